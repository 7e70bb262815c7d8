"""The cutoff and the number of density peaks, from the data alone."""

import math
from functools import partial

import numpy as np

from cluster_gui.algorithms.density_peaks.graph import Graph
from cluster_gui.core.arrays import Floats, Ints, as_floats, sample_rows
from cluster_gui.core.progress import portion
from cluster_gui.data.dataset import TABLE_ROWS
from cluster_gui.data.geometry import Geometry
from cluster_gui.kernels.distinct import FEW_PILES
from cluster_gui.kernels.labels import number_by_first_row
from cluster_gui.kernels.merges import snapped
from cluster_gui.kernels.parallel import in_parts
from cluster_gui.methods.estimate_scale import lumping, trial_rows
from cluster_gui.methods.necks import Necks, has_many_columns

_NEIGHBOR_SHARES = (0.02, 0.05, 0.1, 0.2)
_AS_CLEAR = 0.95  # Of the best merit.
_JUDGED_ROWS = 4000
_MOST_JOINED = 14  # Shapes with several peaks each are looked for up to so many.
_FEWEST_NEIGHBORS, _MOST_NEIGHBORS = 3, 150
_MOST_PEAKS = 100
_ORDINARY_PRODUCT = 0.3  # In mean densities times the cutoff. Drops among smaller products say nothing.
_DROP_WEIGHT, _CUT_WEIGHT = 0.2, 3.0


def estimate_peak_count(graph: Graph, geometry: Geometry, cutoff: float) -> int:
    count = _count_by_drop(graph, geometry, cutoff)
    if count <= 2 or not _is_for_necks(geometry):
        return count
    rows = sample_rows(len(geometry), _JUDGED_ROWS)
    return _best_parted(graph, Necks(geometry.take(rows)), rows, count)[0]


def _count_by_drop(graph: Graph, geometry: Geometry, cutoff: float) -> int:
    """The k after which the sorted products drop, whose clusters are of some balance and part few neighbors.

    The drop alone misleads where clusters differ in density or in distance from each other.
    """
    peaks, labels = graph.top(min(_MOST_PEAKS, max(2, len(geometry) // 3)) + 1)
    if len(peaks) < 2:
        return 1
    products = np.append(graph.density[peaks] * graph.delta[peaks], 0.0)
    products += _ORDINARY_PRODUCT * max(graph.density.mean(), 1e-9) * cutoff
    drops = np.minimum(np.log(products[:-1] / products[1:]), 1.0)
    drops[0] = 0.0  # The densest point's delta is only a convention.
    rows = trial_rows(geometry.points)
    rows = rows[sample_rows(len(rows), _JUDGED_ROWS)]
    if len(firsts := geometry.take(rows).distinct().firsts) > FEW_PILES:
        rows = rows[firsts]  # On rounded data, a point's nearest neighbors would all be its duplicates.
    nearest = min(11, max(2, len(rows) // 8))
    neighbors = rows[geometry.take(rows).search().neighbors(nearest, np.arange(len(rows)))[1][:, 1:]]
    own, theirs = labels[rows], labels[neighbors]
    scores, owners = np.empty(len(peaks)), np.arange(len(peaks))
    for last in reversed(range(len(peaks))):
        cut = np.mean(owners[own][:, None] != owners[theirs])
        scores[last] = _DROP_WEIGHT * drops[last] - lumping(owners[own]) - _CUT_WEIGHT * cut
        owners[owners == last] = owners[labels[graph.parent[peaks[last]]]]  # As if it were no peak.
    if np.count_nonzero(graph.delta) > len(peaks) or graph.delta.all():
        scores = scores[:-1]  # What follows the last candidate is unknown, unless it is only duplicates.
    return 1 + int(snapped(scores).argmax())


def _is_for_necks(geometry: Geometry) -> bool:
    """In few columns a long cluster has several chance peaks, which only the lack of a neck shows up."""
    return len(geometry) > TABLE_ROWS and not has_many_columns(geometry.points)


def _best_parted(graph: Graph, necks: Necks, rows: Ints, count: int) -> tuple[int, float]:
    """Of `count` and fewer peaks, the number whose clusters have the best necks, and their merit."""
    counts = [count, *range(2, min(count, _MOST_JOINED))]
    merits = [necks.merit(number_by_first_row(graph.top(k).labels[rows])) for k in counts]
    return counts[int(np.argmax(merits))], max(merits)


def estimate_cutoff(geometry: Geometry, gaussian: bool) -> float:
    """That for 2% of the rows, or a wider one if its peaks' clusters are clearly better parted."""
    if len(geometry) > _JUDGED_ROWS or not _is_for_necks(geometry):
        return _cutoff_for(geometry, _NEIGHBOR_SHARES[0], _MOST_NEIGHBORS)
    necks, rows = Necks(geometry), np.arange(len(geometry))
    cutoffs = sorted({_cutoff_for(geometry, share, 2 * _MOST_NEIGHBORS) for share in _NEIGHBOR_SHARES})
    merits = []
    for cutoff in cutoffs:
        with portion(0.0, 0.0):
            graph = Graph.of(geometry, cutoff, gaussian)
        merits.append(_best_parted(graph, necks, rows, _count_by_drop(graph, geometry, cutoff))[1])
    return cutoffs[int(np.argmax(np.array(merits) >= _AS_CLEAR * max(merits)))]


def _cutoff_for(geometry: Geometry, wanted: float, most: int) -> float:
    """The distance within which a point has, on average, this share of the rows, duplicates not counted."""
    rows = len(geometry)
    share = min(1.0, np.clip(wanted * rows, _FEWEST_NEIGHBORS, most) / rows)
    sample = geometry.take(sample_rows(rows, max(700, int(math.sqrt(600 / share)))))
    distances = np.concatenate(in_parts(partial(_positive_distances, sample), len(sample), 64))
    if not len(distances):
        return 1.0
    return float(np.quantile(distances, min(share, 0.25), method="lower"))


def _positive_distances(geometry: Geometry, start: int, stop: int) -> Floats:
    """From rows `start` to `stop` to the rows before them, so that each pair is measured once."""
    table = geometry.between(np.arange(start, stop), np.arange(stop))
    return as_floats(table[(table > 0) & np.tri(stop - start, stop, start, dtype=bool)])
