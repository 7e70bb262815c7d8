"""The clusters' sizes and means, kept up to date as points change cluster."""

from functools import partial

import numpy as np

from cluster_gui.core.arrays import Floats, Ints
from cluster_gui.kernels.jit import inline_kernel, kernel
from cluster_gui.kernels.parallel import in_parts

UNWEIGHTED: Ints = np.empty(0, np.int64)
_VALUES_IN_A_SUM = 500_000


@inline_kernel
def weight_of(weights: Ints, row: int) -> int:
    return weights[row] if len(weights) else 1


def rows_in_a_sum(centers: Floats) -> int:
    """How many points a part adds up. All parts' sums together take far less memory than the points."""
    return max(32 * len(centers), _VALUES_IN_A_SUM // centers.shape[1])


class Tally:
    """Counts `labels`, which its owner changes in place. Point i stands for `weights[i]` equal ones.

    Sums run from a point of each cluster, so a large offset costs no digits and equal points give exactly
    themselves.
    """

    def __init__(self, points: Floats, labels: Ints, weights: Ints, centers: Floats) -> None:
        self._members = points, labels, weights
        firsts = _first_rows(labels, len(centers))
        self._anchors = np.where(firsts[:, None] >= 0, points[firsts], centers)
        self._sums = np.zeros_like(self._anchors)
        self.sizes = np.zeros(len(centers), np.int64)
        work = partial(_add_up, *self._members, self._anchors)
        self._add(in_parts(work, len(points), rows_in_a_sum(self._anchors)))
        self.is_fresh = True  # Free of the rounding that transfers leave in the sums.

    def transfer(self, rows: Ints, former: Ints) -> None:
        """Take note that these rows have left their `former` clusters."""
        work = partial(_add_up_changes, *self._members, self._anchors, rows, former)
        self._add(in_parts(work, len(rows), rows_in_a_sum(self._anchors)))
        self.is_fresh &= not len(rows)

    def means(self, otherwise: Floats) -> Floats:
        """An empty cluster gets its row of `otherwise`."""
        sizes = self.sizes[:, None]
        return np.where(sizes > 0, self._anchors + self._sums / np.maximum(sizes, 1), otherwise)

    def _add(self, parts: list[tuple[Floats, Ints]]) -> None:
        for sums, sizes in parts:
            self._sums += sums
            self.sizes += sizes


def means_of(points: Floats, labels: Ints, centers: Floats, weights: Ints = UNWEIGHTED) -> Floats:
    """Each cluster's mean, or its center if it is empty."""
    return Tally(points, labels, weights, centers).means(centers)


@kernel
def _first_rows(labels: Ints, count: int) -> Ints:
    """Of each cluster; -1 for an empty one."""
    firsts, missing = np.full(count, -1), count
    for row, label in enumerate(labels):
        if firsts[label] < 0:
            firsts[label] = row
            missing -= 1
            if not missing:
                break
    return firsts


@inline_kernel
def _count_in(
    points: Floats, row: int, label: int, weight: int, anchors: Floats, sums: Floats, sizes: Ints
) -> None:
    point, cluster = np.uint64(row), np.uint64(label)
    sizes[cluster] += weight
    for axis in range(points.shape[1]):
        sums[cluster, axis] += weight * (points[point, axis] - anchors[cluster, axis])


@kernel
def _add_up(
    points: Floats, labels: Ints, weights: Ints, anchors: Floats, start: int, stop: int
) -> tuple[Floats, Ints]:
    sums, sizes = np.zeros(anchors.shape), np.zeros(len(anchors), np.int64)
    for row in range(start, stop):
        _count_in(points, row, labels[row], weight_of(weights, row), anchors, sums, sizes)
    return sums, sizes


@kernel
def _add_up_changes(
    points: Floats,
    labels: Ints,
    weights: Ints,
    anchors: Floats,
    rows: Ints,
    former: Ints,
    start: int,
    stop: int,
) -> tuple[Floats, Ints]:
    sums, sizes = np.zeros(anchors.shape), np.zeros(len(anchors), np.int64)
    for slot in range(start, stop):
        row = rows[slot]
        _count_in(points, row, former[slot], -weight_of(weights, row), anchors, sums, sizes)
        _count_in(points, row, labels[row], weight_of(weights, row), anchors, sums, sizes)
    return sums, sizes
