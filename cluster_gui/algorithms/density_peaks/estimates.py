"""The cutoff and the number of density peaks, from the data alone."""

import math
from functools import partial

import numpy as np

from cluster_gui.algorithms.density_peaks.graph import Graph
from cluster_gui.core.arrays import Floats, as_floats, sample_rows
from cluster_gui.data.geometry import Geometry
from cluster_gui.kernels.distinct import FEW_PILES
from cluster_gui.kernels.merges import snapped
from cluster_gui.kernels.parallel import in_parts
from cluster_gui.methods.estimate_scale import lumping, trial_rows

_NEIGHBOR_SHARE = 0.02
_FEWEST_NEIGHBORS, _MOST_NEIGHBORS = 3, 150
_MOST_PEAKS = 100
_ORDINARY_PRODUCT = 0.3  # In mean densities times the cutoff. Drops among smaller products say nothing.
_DROP_WEIGHT, _CUT_WEIGHT = 0.2, 3.0


def estimate_peak_count(graph: Graph, geometry: Geometry, cutoff: float) -> int:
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
    rows = rows[sample_rows(len(rows), 4000)]
    if len(firsts := geometry.take(rows).distinct().firsts) > FEW_PILES:
        rows = rows[firsts]  # On rounded data, a point's nearest neighbors would all be its duplicates.
    count = min(11, max(2, len(rows) // 8))
    neighbors = rows[geometry.take(rows).search().neighbors(count, np.arange(len(rows)))[1][:, 1:]]
    own, theirs = labels[rows], labels[neighbors]
    scores, owners = np.empty(len(peaks)), np.arange(len(peaks))
    for last in reversed(range(len(peaks))):
        cut = np.mean(owners[own][:, None] != owners[theirs])
        scores[last] = _DROP_WEIGHT * drops[last] - lumping(owners[own]) - _CUT_WEIGHT * cut
        owners[owners == last] = owners[labels[graph.parent[peaks[last]]]]  # As if it were no peak.
    if np.count_nonzero(graph.delta) > len(peaks) or graph.delta.all():
        scores = scores[:-1]  # What follows the last candidate is unknown, unless it is only duplicates.
    return 1 + int(snapped(scores).argmax())


def estimate_cutoff(geometry: Geometry) -> float:
    """The distance within which a point has, on average, 2% of the rows; duplicates are not counted."""
    rows = len(geometry)
    share = min(1.0, np.clip(_NEIGHBOR_SHARE * rows, _FEWEST_NEIGHBORS, _MOST_NEIGHBORS) / rows)
    sample = geometry.take(sample_rows(rows, max(700, int(math.sqrt(600 / share)))))
    distances = np.concatenate(in_parts(partial(_positive_distances, sample), len(sample), 64))
    if not len(distances):
        return 1.0
    return float(np.quantile(distances, min(share, 0.25), method="lower"))


def _positive_distances(geometry: Geometry, start: int, stop: int) -> Floats:
    """From rows `start` to `stop` to the rows before them, so that each pair is measured once."""
    table = geometry.between(np.arange(start, stop), np.arange(stop))
    return as_floats(table[(table > 0) & np.tri(stop - start, stop, start, dtype=bool)])
