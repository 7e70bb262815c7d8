"""Necks: places where the graph of shared neighbors narrows between two clusters.

A method that merely tiles the data cuts as many links between two clusters as a cut through the middle of
either would. Between real groups it cuts far fewer, in any number of columns and whatever their shapes.
"""

import numpy as np

from cluster_gui.core.arrays import Floats, Ints, as_floats
from cluster_gui.data.geometry import Geometry
from cluster_gui.kernels.jit import kernel, summing_kernel
from cluster_gui.kernels.labels import cluster_means
from cluster_gui.methods.shared_neighbors import Network, SharedNeighbors, inward_weights, neighbors_among

_MOST_COLUMNS = 50
_POWER_STEPS = 10  # Enough to find an axis that is clearly the longest; otherwise any will do.
_NEIGHBORS = 15
_FEW_COLUMNS = 3
# A neck counts for nothing once it is this many times as wide as the cut through the middle. In many columns
# a cluster touches its neighbors on every side, so real necks are wider there.
_NO_NECK_IN_FEW, _NO_NECK_IN_MANY = 0.9, 1.5
WORTH_OF_A_SPECK = 1.3  # A point is worth this, less its cluster's share of the points.
_LOPSIDED = 0.45  # Below this entropy of its sizes, a clustering does little but set a few outliers aside.


class Necks:
    """Measures any number of clusterings of the same points."""

    def __init__(self, geometry: Geometry) -> None:
        self._shared = SharedNeighbors.of(
            geometry, neighbors_among(len(geometry.distinct().firsts), _NEIGHBORS)
        )
        self._nodes = condensed(geometry.points[self._shared.rows])
        self._no_neck = _NO_NECK_IN_MANY if has_many_columns(self._nodes) else _NO_NECK_IN_FEW

    def narrowness(self, labels: Ints) -> Floats:
        """For each cluster, from 0 to 1, that of its widest neck. `labels` has no noise."""
        count, own = int(labels.max()) + 1, labels[self._shared.rows]
        means, sizes = cluster_means(self._nodes, own, count)
        order = np.lexsort((_along_longest_axes(self._nodes - means[own], own, count), own))
        halves = np.empty_like(own)
        halves[order] = np.arange(len(own)) >= np.repeat(sizes.cumsum() - sizes // 2, sizes)
        between = _cut_weights(self._shared.graph, own, halves, count)
        middles = between.diagonal() / 2
        ratios = between / np.minimum.outer(middles, middles).clip(np.finfo(float).eps)
        np.fill_diagonal(ratios, 0)
        return as_floats(np.interp(ratios.max(axis=1), (0, self._no_neck), (1, 0)))

    def normalized_cut(self, labels: Ints) -> float:
        """The weight of the links that leave a cluster, for each of its points, summed over the clusters."""
        graph, own = self._shared.graph, labels[self._shared.rows]
        leaving = np.bincount(own, graph.degrees - inward_weights(graph, own))
        return float((leaving / np.maximum(np.bincount(own), 1)).sum())

    def merit(self, labels: Ints) -> float:
        return merit_of(self.narrowness(labels), np.bincount(labels) / len(labels))


def merit_of(clarity: Floats, shares: Floats, speck: float = WORTH_OF_A_SPECK) -> float:
    """A clustering's, from how clearly each cluster is set off: of equally clear ones, the finest is best."""
    parts = shares[shares > 0] / shares.sum()
    entropy = -parts @ np.log(parts)
    worth = speck - shares / shares.sum()
    return float(shares @ (clarity * worth) * min(1, entropy / _LOPSIDED))


def has_many_columns(points: Floats) -> bool:
    return bool(np.count_nonzero(np.ptp(points, axis=0)) > _FEW_COLUMNS)


def condensed(points: Floats, seed: int = 0) -> Floats:
    """The points about their mean. Many columns are projected onto roughly their leading principal axes."""
    points = points - points[0]
    points -= points.mean(axis=0)
    if points.shape[1] <= _MOST_COLUMNS:
        return as_floats(points)
    mixed = points @ np.random.default_rng(seed).normal(size=(points.shape[1], _MOST_COLUMNS))
    return as_floats(points @ np.linalg.qr(points.T @ np.linalg.qr(mixed)[0])[0])


@summing_kernel
def _along_longest_axes(offsets: Floats, labels: Ints, count: int) -> Floats:
    """Each point's place along its cluster's first principal axis, in no particular unit."""
    along: Floats = np.sin(np.arange(1.0, len(offsets) + 1))  # A start with no pattern of the rows.
    for _ in range(_POWER_STEPS):
        axes, greatest = np.zeros((count, offsets.shape[1])), np.zeros(count)
        for row, label in enumerate(labels):
            for column in range(offsets.shape[1]):
                axes[label, column] += along[row] * offsets[row, column]
        for row, label in enumerate(labels):
            place = 0.0
            for column in range(offsets.shape[1]):
                place += axes[label, column] * offsets[row, column]
            along[row] = place
            greatest[label] = max(greatest[label], abs(place))
        for row, label in enumerate(labels):
            if greatest[label] > 0:
                along[row] /= greatest[label]
    return along


@kernel
def _cut_weights(graph: Network, labels: Ints, halves: Ints, count: int) -> Floats:
    """The weight between each two clusters; on the diagonal, twice that between a cluster's halves."""
    between = np.zeros((count, count))
    for node, label in enumerate(labels):
        for link in range(graph.starts[node], graph.starts[node + 1]):
            other = graph.targets[link]
            if labels[other] != label or halves[other] != halves[node]:
                between[label, labels[other]] += graph.weights[link]
    return between
