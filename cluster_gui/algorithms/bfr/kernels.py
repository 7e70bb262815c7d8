"""Groups of points kept as counts, means and spreads, as BFR keeps them.

The textbook's SUM and SUMSQ hold the same facts, but lose every digit of the spread under a large offset.
Who belongs to a group is a forest of disjoint sets: `parents` leads from each row to its group's root row.
"""

import math
from typing import NamedTuple, Self

import numpy as np

from cluster_gui.core.arrays import NOISE, UNREAD, Flags, Floats, Ints, as_floats, as_ints
from cluster_gui.core.progress import checkpoint
from cluster_gui.kernels.centers.assignment import nearest_centers
from cluster_gui.kernels.centers.lloyd import Lloyd
from cluster_gui.kernels.centers.starts import best_start
from cluster_gui.kernels.distances import EUCLIDEAN, TOLERANCE
from cluster_gui.kernels.jit import kernel
from cluster_gui.kernels.labels import find_root
from cluster_gui.kernels.search.kdtree import build_tree
from cluster_gui.kernels.search.neighbors import nearest_neighbors

_COMPRESSION_ROUNDS = 5
_ROWS_IN_A_PART = 1 << 16


class Summaries(NamedTuple):
    roots: Ints
    counts: Ints
    means: Floats
    squares: Floats  # On each axis, the sum of squared deviations from the mean.

    @classmethod
    def of_points(cls, rows: Ints, points: Floats) -> Self:
        return cls(rows, np.ones(len(rows), np.int64), as_floats(points), np.zeros(points.shape))

    @property
    def size(self) -> int:
        return len(self.roots)

    @property
    def variances(self) -> Floats:
        return self.squares / self.counts[:, None]

    def take(self, chosen: Ints | Flags | list[int]) -> "Summaries":
        return Summaries(self.roots[chosen], self.counts[chosen], self.means[chosen], self.squares[chosen])

    def joined(self, others: "Summaries") -> "Summaries":
        return Summaries._make(np.concatenate(both) for both in zip(self, others, strict=True))

    def absorbing(self, others: "Summaries", targets: Ints) -> "Summaries":
        """These groups, once each of the others has been added to its target."""
        grown = Summaries(self.roots, self.counts.copy(), self.means.copy(), self.squares.copy())
        _absorb(grown, others, targets)
        return grown

    @property
    def reaches(self) -> Floats:
        """The variances. A group with none on an axis, such as one point, has that of all the groups."""
        pooled = self.squares.sum(axis=0) / max(1, self.counts.sum() - self.size)
        return np.where(self.squares > 0, self.variances, pooled)

    def mahalanobis(self, points: Floats, groups: Ints) -> Floats:
        """From each point to its group. On an axis where no group has spread, any gap is infinitely far."""
        squared = np.square(points - self.means[groups])
        with np.errstate(divide="ignore", over="ignore"):
            np.divide(squared, self.reaches[groups], out=squared, where=squared > 0)
        return as_floats(np.sqrt(squared.sum(axis=1)))


@kernel
def _absorb(into: Summaries, others: Summaries, targets: Ints) -> None:
    """Sums are taken around the old means, which then shift."""
    columns = into.means.shape[1]
    shifts = np.zeros((len(into.means), columns))
    for other, target in enumerate(targets):
        count = others.counts[other]
        into.counts[target] += count
        for axis in range(columns):
            gap = others.means[other, axis] - into.means[target, axis]
            shifts[target, axis] += count * gap
            into.squares[target, axis] += others.squares[other, axis] + count * gap * gap
    for target, count in enumerate(into.counts):
        for axis in range(columns):
            shift = shifts[target, axis] / count
            into.means[target, axis] += shift
            into.squares[target, axis] = max(0.0, into.squares[target, axis] - count * shift * shift)


class Sets:
    """BFR's memory. Of the groups that are `waiting`, single points are retained, and the rest compressed."""

    def __init__(self, rows: int, sample: Summaries, labels: Ints) -> None:
        self.parents = np.full(rows, UNREAD)
        self.discard = _grouped(sample, labels)
        self.waiting = sample.take([])
        self.parents[sample.roots] = self.discard.roots[labels]

    @property
    def compressed(self) -> Summaries:
        return self.waiting.take(self.waiting.counts > 1)

    @property
    def retained(self) -> Summaries:
        return self.waiting.take(self.waiting.counts == 1)

    def read(self, chunk: Summaries, radius: float) -> tuple[Ints, Floats, Flags]:
        """Discard the points within the radius of their nearest cluster, and retain the others.

        Returns each point's nearest cluster, its Mahalanobis distance, and whether it was discarded.
        """
        nearest = nearest_centers(chunk.means, self.discard.means)[0]
        distances = self.discard.mahalanobis(chunk.means, nearest)
        close = distances <= radius * (1.0 + TOLERANCE)
        self.parents[chunk.roots] = chunk.roots
        self._discard(chunk.take(close), nearest[close])
        self.waiting = self.waiting.joined(chunk.take(~close))
        return nearest, distances, close

    def tightness(self) -> float:
        """A compressed group's total variance may be at most this: the mean of the main clusters'."""
        return float(self.discard.squares.sum() / self.discard.counts.sum())

    def compress(self, seed: int) -> None:
        """Cluster the retained points finely and keep the tight groups; then join tight neighbors."""
        compressed, retained = self.compressed, self.retained
        if retained.size > 1:
            lloyd = Lloyd(retained.means)
            count = min(retained.size // 2, 2 * math.isqrt(retained.size))
            lloyd.run(best_start(lloyd, count, "kmeans++", seed, n_init=1), _COMPRESSION_ROUNDS)
            self.waiting = compressed.joined(self._join_if_tight(retained, lloyd.clusters()[0]))
        compressed, retained = self.compressed, self.retained
        if compressed.size > 1:
            partners, own = _partners(compressed.means), np.arange(compressed.size)
            pairs = np.where(partners[partners] == own, np.minimum(own, partners), own)
            labels = np.unique(pairs, return_inverse=True)[1]
            self.waiting = self._join_if_tight(compressed, labels).joined(retained)

    def release(self, keep: int) -> None:
        """Add the waiting groups to their nearest clusters, all but the `keep` that would fit worst."""
        nearest, costs = self._joining_costs()
        order = np.argsort(-costs, kind="stable")
        self._discard(self.waiting.take(order[keep:]), nearest[order[keep:]])
        self.waiting = self.waiting.take(np.sort(order[:keep]))

    def promote(self, k: int) -> int | None:
        """Make a cluster of the waiting group that fits worst, if there is room; returns its number.

        Two clusters merge to make room if that adds less squared error than the new one saves.
        """
        if not self.waiting.size:
            return None
        costs = self._joining_costs()[1]
        worst = int(costs.argmax())
        group, others = self.waiting.take([worst]), self.waiting.take(np.arange(self.waiting.size) != worst)
        savings = np.delete(costs, worst) - _ward_costs(others, group)
        if self.discard.size < k and costs[worst] > 0:
            place = self.discard.size
        elif self.discard.size > 1:
            partners = _partners(self.discard.means)
            prices = _ward_costs(self.discard, self.discard.take(partners))
            cheapest = int(prices.argmin())
            if costs[worst] + savings[savings > 0].sum() <= prices[cheapest]:
                return None
            kept, place = sorted((cheapest, int(partners[cheapest])))
            self._discard(self.discard.take([place]), np.array([kept]))
        else:
            return None
        order = np.arange(max(self.discard.size, place + 1))
        order[place] = self.discard.size
        self.discard, self.waiting = self.discard.joined(group).take(order), others
        return place

    def labels(self, out: Ints | None = None) -> Ints:
        """Each row's cluster; NOISE while it waits. With `parents` as `out`, the run is over."""
        labels = np.empty_like(self.parents) if out is None else out
        order = np.argsort(self.discard.roots)
        roots = self.discard.roots[order]
        parts = [slice(start, start + _ROWS_IN_A_PART) for start in range(0, len(labels), _ROWS_IN_A_PART)]
        for part in parts:
            checkpoint()
            _point_at_roots(self.parents, part.start, min(part.stop, len(labels)))
        for part in parts:
            checkpoint()
            own = self.parents[part]
            places = roots[:-1].searchsorted(own)
            labels[part] = np.where(roots[places] == own, order[places], np.minimum(own, NOISE))
        return labels

    def _discard(self, groups: Summaries, clusters: Ints) -> None:
        self.parents[groups.roots] = self.discard.roots[clusters]
        self.discard = self.discard.absorbing(groups, clusters)

    def _joining_costs(self) -> tuple[Ints, Floats]:
        nearest = nearest_centers(self.waiting.means, self.discard.means)[0]
        return nearest, _ward_costs(self.waiting, self.discard.take(nearest))

    def _join_if_tight(self, groups: Summaries, labels: Ints) -> Summaries:
        unions = _grouped(groups, labels)
        tight = unions.variances.sum(axis=1) <= self.tightness() * (1.0 + TOLERANCE)
        joining = tight[labels]
        self.parents[groups.roots[joining]] = unions.roots[labels[joining]]
        return unions.take(tight).joined(groups.take(~joining))


def _grouped(groups: Summaries, labels: Ints) -> Summaries:
    """The union of the groups under each of the consecutive labels."""
    firsts = np.unique(labels, return_index=True)[1]
    rest = np.delete(np.arange(groups.size), firsts)
    return groups.take(firsts).absorbing(groups.take(rest), labels[rest])


def _ward_costs(these: Summaries, those: Summaries) -> Floats:
    """The squared error that joining each pair would add."""
    return as_floats(np.square(these.means - those.means).sum(axis=1) / (1 / these.counts + 1 / those.counts))


def _partners(means: Floats) -> Ints:
    """The nearest other of each."""
    first, second = nearest_neighbors(build_tree(means), means, 2, EUCLIDEAN)[1].T
    return as_ints(np.where(first == np.arange(len(means)), second, first))


@kernel
def _point_at_roots(parents: Ints, start: int, stop: int) -> None:
    for row in range(start, stop):
        if parents[row] != UNREAD:
            parents[row] = find_root(parents, row)
