"""The cutoff and the number of density peaks, from the data alone."""

import math
from functools import partial

import numpy as np

from cluster_gui.algorithms.density_peaks.graph import Graph
from cluster_gui.core.arrays import Floats, as_floats, sample_rows
from cluster_gui.kernels.distances import Norm, distance_table
from cluster_gui.kernels.distinct import FEW_PILES, distinct_rows
from cluster_gui.kernels.merges import snapped
from cluster_gui.kernels.parallel import in_parts
from cluster_gui.kernels.search.kdtree import build_tree
from cluster_gui.kernels.search.neighbors import nearest_neighbors
from cluster_gui.methods.estimate_scale import lumping, trial_rows

_NEIGHBOR_SHARE = 0.02
_FEWEST_NEIGHBORS, _MOST_NEIGHBORS = 3, 150
_MOST_PEAKS = 100
_ORDINARY_PRODUCT = 0.3  # In mean densities times the cutoff. Drops among smaller products say nothing.
_DROP_WEIGHT, _CUT_WEIGHT = 0.2, 3.0


def estimate_peak_count(graph: Graph, points: Floats, norm: Norm, cutoff: float) -> int:
    """The k after which the sorted products drop, whose clusters are of some balance and part few neighbors.

    The drop alone misleads where clusters differ in density or in distance from each other.
    """
    peaks, labels = graph.top(min(_MOST_PEAKS, max(2, len(points) // 3)) + 1)
    if len(peaks) < 2:
        return 1
    products = np.append(graph.density[peaks] * graph.delta[peaks], 0.0)
    products += _ORDINARY_PRODUCT * max(graph.density.mean(), 1e-9) * cutoff
    drops = np.minimum(np.log(products[:-1] / products[1:]), 1.0)
    drops[0] = 0.0  # The densest point's delta is only a convention.
    rows = trial_rows(points)
    rows = rows[sample_rows(len(rows), 4000)]
    if len(firsts := distinct_rows(points[rows]).firsts) > FEW_PILES:
        rows = rows[firsts]  # On rounded data, a point's nearest neighbors would all be its duplicates.
    sample, count = points[rows], min(11, max(2, len(rows) // 8))
    neighbors = rows[nearest_neighbors(build_tree(sample), sample, count, norm)[1][:, 1:]]
    own, theirs = labels[rows], labels[neighbors]
    scores, owners = np.empty(len(peaks)), np.arange(len(peaks))
    for last in reversed(range(len(peaks))):
        cut = np.mean(owners[own][:, None] != owners[theirs])
        scores[last] = _DROP_WEIGHT * drops[last] - lumping(owners[own]) - _CUT_WEIGHT * cut
        owners[owners == last] = owners[labels[graph.parent[peaks[last]]]]  # As if it were no peak.
    if np.count_nonzero(graph.delta) > len(peaks) or graph.delta.all():
        scores = scores[:-1]  # What follows the last candidate is unknown, unless it is only duplicates.
    return 1 + int(snapped(scores).argmax())


def estimate_cutoff(points: Floats, norm: Norm) -> float:
    """The distance within which a point has, on average, 2% of the rows; duplicates are not counted."""
    rows = len(points)
    share = min(1.0, np.clip(_NEIGHBOR_SHARE * rows, _FEWEST_NEIGHBORS, _MOST_NEIGHBORS) / rows)
    sample = points[sample_rows(rows, max(700, int(math.sqrt(600 / share))))]
    distances = np.concatenate(in_parts(partial(_positive_distances, sample, norm), len(sample), 64))
    if not len(distances):
        return 1.0
    return float(np.quantile(distances, min(share, 0.25), method="lower"))


def _positive_distances(points: Floats, norm: Norm, start: int, stop: int) -> Floats:
    """From rows `start` to `stop` to the rows before them, so that each pair is measured once."""
    table = distance_table(points[start:stop], points[:stop], norm)
    return as_floats(table[(table > 0) & np.tri(stop - start, stop, start, dtype=bool)])
