"""How convincing a clustering is, by one measure that is fair to round clusters and to winding ones.

A cluster is *distinct* if the density falls between it and its neighbors. That shows in one of two ways: as
a dip along the line between two centers, or as a gap that every path out of the cluster must cross. A neck
in the graph of neighbors counts as much, and still shows in many columns, where density does not. There,
two overlapping bells count too. Of clusterings whose clusters are all clearly set off, the finest tells most.
"""

import math
from dataclasses import dataclass

import numpy as np

from cluster_gui.algorithms import find_algorithm
from cluster_gui.analysis.bells import Bells, bell_figures, entropy, surprise
from cluster_gui.analysis.indices import silhouette_widths
from cluster_gui.core.arrays import NOISE, Floats, Ints, as_floats, sample_rows
from cluster_gui.data.dataset import Dataset
from cluster_gui.data.normed import Normed
from cluster_gui.kernels.all_pairs import group
from cluster_gui.kernels.distances import EUCLIDEAN, distance_table
from cluster_gui.kernels.drawing.tree_layout import lay_out
from cluster_gui.kernels.jit import kernel, summing_kernel
from cluster_gui.kernels.labels import cluster_means
from cluster_gui.kernels.search.kdtree import build_tree
from cluster_gui.kernels.search.neighbors import nearest_neighbors
from cluster_gui.methods.driver import run
from cluster_gui.methods.necks import WORTH_OF_A_SPECK, Necks, has_many_columns, merit_of

# Each kind of evidence counts for nothing up to its first figure, and in full from its second.
_PATH_SILHOUETTE = (0.15, 0.45)
_DIP_DEVIATIONS = (0.5, 2.5)
_DIP_DEPTH = (0.0, 0.8)
_NECK_WEIGHT = 0.55
_BELL_WEIGHT = 0.7  # Bells assume a shape, so they remove at most this much of the doubt that the rest leave.
# In many columns the groups come in families, and those are always the clearer. So fineness counts for more:
# a point is worth just the share of the points from which it is set off.
_SPECK_IN_MANY_COLUMNS = 1.0
_SILHOUETTE_WEIGHT = 0.02  # The silhouettes decide where nothing else does.
# The best division of one cloud has evidence that adds up to this, and to more in small clusters.
_BY_CHANCE, _MORE_BY_CHANCE, _MOST_BY_CHANCE = 0.5, 1.5, 0.9
_MOST_MISFIT = 0.08  # In log-likelihood for each point. Bells that tile some other shape lose more.
_CLEARLY_LIKELIER = 0.02  # In the same unit.
_ROWS_IN_A_COLUMN = (5, 20)  # Among fewer, some line parts any two clusters.

_WITNESSES = 800  # Points on which the two silhouettes are taken.
_CORE_NEIGHBORS = 5
_NEIGHBOR_CLUSTERS = 5
_MOST_WHITENED_COLUMNS = 32
_STATIONS = np.array([0.0, 1.0, 0.33, 0.42, 0.5, 0.58, 0.67])  # Two centers, then places between them.
_WINDOW = 1 / 3


@dataclass(frozen=True, eq=False)
class Evidence:
    by_gap: Floats  # For each cluster, from 0 to 1.
    by_dip: Floats
    by_neck: Floats
    by_bell: Floats
    shares: Floats  # Of all points.
    rows: int
    merit: float
    are_bells: bool  # With tails, and centers of their own.

    @property
    def distinct(self) -> Floats:
        return np.maximum(self.by_gap, self.by_dip)

    @property
    def mean_neck(self) -> float:
        return float(np.average(self.by_neck, weights=self.shares))

    @property
    def shows_groups(self) -> bool:
        """Whether there is more to it than the best division of one cloud of points would show."""
        chance = min(_BY_CHANCE + _MORE_BY_CHANCE / math.sqrt(self.rows / len(self.shares)), _MOST_BY_CHANCE)
        shown = self.by_neck + np.maximum(self.distinct, self.by_bell)
        return bool(np.average(shown, weights=self.shares) > chance)


class Judge:
    """Weighs any number of clusterings of the same points, of which there must be at least three."""

    def __init__(self, points: Floats) -> None:
        self._points = points = _unrounded(points)
        self._witnesses = witnesses = sample_rows(len(points), _WITNESSES)
        self._straight = distance_table(points[witnesses], points[witnesses], EUCLIDEAN)
        self._by_path = _path_distances(points, witnesses)
        self._necks = Necks(Normed(points))
        self._varying = as_floats(points[:, np.ptp(points, axis=0) > 0])
        self.has_many_columns = has_many_columns(points)

    def weigh(self, labels: Ints) -> Evidence:
        """`labels` has at least two clusters. Noise earns nothing."""
        sizes = np.bincount(labels - NOISE)[1:]
        straight, by_path = (
            _mean_silhouettes(table, labels[self._witnesses], len(sizes))
            for table in (self._straight, self._by_path)
        )
        filled = self._without_noise(labels)
        by_gap = np.interp(by_path, _PATH_SILHOUETTE, (0, 1))
        pairs, dips, bells = self._compare_neighbors(labels, filled, len(sizes))
        by_dip, by_bell = _weakest(pairs, dips), np.zeros(len(sizes))
        if self.has_many_columns:  # In few, dips show as much, and flat shapes are common.
            trust = np.interp(len(labels) / self._varying.shape[1], _ROWS_IN_A_COLUMN, (0, 1))
            by_bell = _weakest(pairs, bells.strength * trust)
        by_neck = self._necks.narrowness(filled)
        clarity = (1 - _NECK_WEIGHT) * np.maximum(by_gap, by_dip) + _NECK_WEIGHT * by_neck
        clarity += (1 - clarity) * _BELL_WEIGHT * by_bell + _SILHOUETTE_WEIGHT * (straight + by_path)
        shares = sizes / len(labels)
        merit = merit_of(
            clarity, shares, _SPECK_IN_MANY_COLUMNS if self.has_many_columns else WORTH_OF_A_SPECK
        )
        return Evidence(by_gap, by_dip, by_neck, by_bell, shares, len(labels), merit, bells.are_separate)

    def normalized_cut(self, labels: Ints) -> float:
        return self._necks.normalized_cut(self._without_noise(labels))

    def bic(self, labels: Ints) -> float:
        """Halved and for each point, of a normal curve for each cluster."""
        return surprise(self._varying, self._without_noise(labels), math.log(len(labels)) / 2)

    def is_true_mixture(self, labels: Ints, rival: Ints) -> bool:
        """Whether bells describe the points about as well as anything could, and need these clusters to."""
        plainer = min(self.bic(rival), self.bic(np.zeros_like(labels)))
        if self.bic(labels) > plainer - _CLEARLY_LIKELIER:
            return False
        # A fitted parameter flatters the likelihood by a half.
        return surprise(self._varying, labels, 0.5) < entropy(self._varying) + _MOST_MISFIT

    def _compare_neighbors(self, labels: Ints, filled: Ints, count: int) -> tuple[Ints, Floats, Bells]:
        """The pairs of neighboring clusters, with the dip and the bells of each."""
        means, _ = cluster_means(self._points, labels, count)
        grouped = group(self._points, filled)
        nearest = np.argsort(
            distance_table(means, means, EUCLIDEAN) + np.diag(np.full(count, np.inf)), axis=1
        )
        nearest = nearest[:, : min(_NEIGHBOR_CLUSTERS, count - 1)]
        pairs = np.column_stack([np.repeat(np.arange(count), nearest.shape[1]), nearest.ravel()])
        pairs = np.unique(np.sort(pairs, axis=1), axis=0)
        directions = _discriminants(np.split(grouped.points, grouped.bounds[1:-1]), means, pairs)
        counts = _counts_along(grouped.points, grouped.bounds, means, pairs, directions)
        peak, saddle = counts[:, :2].min(axis=1), counts[:, 2:].min(axis=1)
        with np.errstate(all="ignore"):
            # A count under a triangular window has two thirds of a Poisson count's variance.
            deviations, depth = (peak - saddle) / np.sqrt((peak + saddle) * 2 / 3), 1 - saddle / peak
        dips = np.nan_to_num(
            np.interp(deviations, _DIP_DEVIATIONS, (0, 1)) * np.interp(depth, _DIP_DEPTH, (0, 1))
        )
        return pairs, dips, Bells(*bell_figures(grouped.points, grouped.bounds, means, pairs, directions))

    def _without_noise(self, labels: Ints) -> Ints:
        """Noise joins its nearest cluster, or leaving points out would dig a dip anywhere."""
        noise = labels == NOISE
        if not noise.any():
            return labels
        _, nearest = nearest_neighbors(build_tree(self._points[~noise]), self._points[noise], 1, EUCLIDEAN)
        filled = labels.copy()
        filled[noise] = labels[~noise][nearest[:, 0]]
        return filled


def _weakest(pairs: Ints, values: Floats) -> Floats:
    """For each cluster, the least value of its pairs."""
    weakest = np.ones(pairs.max() + 1)
    np.minimum.at(weakest, pairs, values[:, None])
    return weakest


def _unrounded(points: Floats) -> Floats:
    """Spread each value over its column's least step, so that the gaps between integers are no evidence."""
    steps = np.diff(np.sort(points, axis=0), axis=0)
    least = np.where(steps > 0, steps, steps.max(axis=0)).min(axis=0)
    return as_floats(points - points[0] + least * np.random.default_rng(0).uniform(-0.5, 0.5, points.shape))


def _path_distances(points: Floats, witnesses: Ints) -> Floats:
    """The sparsest place on the densest path between two witnesses: their height in HDBSCAN's tree."""
    neighbors = min(_CORE_NEIGHBORS, max(2, len(points) // 4))
    if np.count_nonzero(np.ptp(points, axis=0)) == 1:  # On a line, no path leads around a chance gap.
        neighbors = max(neighbors, min(len(points) // 8, 4 * _CORE_NEIGHBORS + len(points) // 100))
    tree = run(find_algorithm("hdbscan")().with_values(min_samples=neighbors), Dataset.of(points)).tree
    assert tree is not None
    layout = lay_out(tree)
    places = np.argsort(layout.leaves)
    rightmost, gap_after = places.tolist(), np.zeros(len(points))
    for (left, right), height in zip(layout.children.tolist(), tree[:, 2], strict=True):
        gap_after[rightmost[left]] = height
        rightmost.append(rightmost[right])
    gaps = np.maximum.reduceat(gap_after, np.sort(places[witnesses]))
    table = np.maximum.accumulate(np.triu(np.tile(np.roll(gaps, 1), (len(gaps), 1)), 1), axis=1)
    ranks = np.argsort(np.argsort(places[witnesses]))
    return as_floats((table + table.T)[np.ix_(ranks, ranks)])


def _mean_silhouettes(table: Floats, labels: Ints, count: int) -> Floats:
    """Each cluster's, from a table of distances; 0 for a cluster without witnesses."""
    clustered = np.flatnonzero(labels != NOISE)
    own, sizes = labels[clustered], np.bincount(labels[clustered], minlength=count)
    if np.count_nonzero(sizes) < 2:
        return np.zeros(count)
    totals = _totals_by_cluster(table, labels, count)[:, clustered]
    others = (sizes > 0)[:, None] & (np.arange(count)[:, None] != own)
    nearest = (totals / np.maximum(sizes, 1)[:, None]).min(axis=0, where=others, initial=np.inf)
    widths = silhouette_widths(totals[own, np.arange(len(own))], sizes[own] - 1, nearest)
    return as_floats(np.bincount(own, widths, count) / np.maximum(sizes, 1))


def _discriminants(members: list[Floats], means: Floats, pairs: Ints) -> Floats:
    """Fisher's direction for each pair, shrunk toward the line of centers where points are few."""
    columns, apart = means.shape[1], means[pairs[:, 1]] - means[pairs[:, 0]]
    if columns > _MOST_WHITENED_COLUMNS:
        return apart
    centered = [points - mean for points, mean in zip(members, means, strict=True)]
    pooled = np.array([each.T @ each for each in centered])[pairs].sum(axis=1)
    pooled /= np.maximum(np.trace(pooled, axis1=1, axis2=2), np.finfo(float).tiny)[:, None, None] / columns
    sizes = np.array([len(each) for each in members])[pairs].sum(axis=1)
    shrinkage = np.minimum(1, 0.02 + 5 * columns / sizes)[:, None, None]
    shrunk = (1 - shrinkage) * pooled + shrinkage * np.eye(columns)
    return as_floats(np.linalg.solve(shrunk, apart[:, :, None])[:, :, 0])


@kernel
def _totals_by_cluster(table: Floats, labels: Ints, count: int) -> Floats:
    totals = np.zeros((count, len(table)))
    for row, label in enumerate(labels):
        if label != NOISE:
            for other in range(len(table)):
                totals[label, other] += table[row, other]
    return totals


@summing_kernel
def _counts_along(points: Floats, bounds: Ints, means: Floats, pairs: Ints, directions: Floats) -> Floats:
    """For each pair of clusters, how many of their points project near each station.

    A point's own pull on its cluster's mean is taken off, or in many dimensions any split would show a dip.
    """
    counts = np.zeros((len(pairs), len(_STATIONS)))
    for pair in range(len(pairs)):
        start, end, length = pairs[pair, 0], pairs[pair, 1], 0.0
        for axis in range(points.shape[1]):
            length += (means[end, axis] - means[start, axis]) * directions[pair, axis]
        for cluster in (start, end):
            for row in range(bounds[cluster], bounds[cluster + 1]):
                along = squared = 0.0
                for axis in range(points.shape[1]):
                    along += (points[row, axis] - means[start, axis]) * directions[pair, axis]
                    squared += (points[row, axis] - means[cluster, axis]) ** 2
                pull = squared / max(1, bounds[cluster + 1] - bounds[cluster] - 1)
                along += pull if cluster == start else -pull
                for station in range(len(_STATIONS)):
                    counts[pair, station] += max(
                        0.0, 1.0 - abs(along / length - _STATIONS[station]) / _WINDOW
                    )
    return counts
