"""DIANA's splinter groups, in linear memory.

A part inherits its members' distance totals and bounds from the cluster that it came from, so a split costs
one pass over the cluster for each point that moves. Peeling off one outlier after another stays quadratic.
"""

import math
from functools import partial
from typing import Self

import numpy as np

from cluster_gui.core.arrays import Flags, Floats, Ints
from cluster_gui.core.progress import checkpoint
from cluster_gui.kernels.all_pairs import pair_cost
from cluster_gui.kernels.distances import TIE, Norm, reduced_to_block, to_distance, to_distances, to_reduced
from cluster_gui.kernels.jit import kernel, summing_kernel
from cluster_gui.kernels.parallel import in_parts

_WORK_IN_A_CALL = 20_000_000
_MOST_SHRINKAGE = 1e3  # Totals that subtraction has shrunk by more have lost too many digits.


class Group:
    """One cluster. Its arrays follow `rows`, which are in order."""

    def __init__(self, rows: Ints, points: Floats, norm: Norm, reaches: Floats) -> None:
        self.rows, self.points, self.axes, self.norm = rows, points, points.T.copy(), norm
        self._reaches = reaches  # No member is farther from a point than this, in the plain norm.
        self._totals = np.zeros(len(rows))  # Of the distances from each point to all members.
        self._summed = math.inf  # The greatest total when they were last summed afresh.
        self._passes = 1 + _WORK_IN_A_CALL // (len(rows) * pair_cost(points.shape[1], norm))
        widest, self.diameter, settled = 0.0, 0.0, len(rows) == 1
        while not settled:
            checkpoint()
            widest, self.diameter, settled = _widen(points, self.axes, norm, reaches, widest, self._passes)

    @classmethod
    def of(cls, points: Floats, norm: Norm) -> Self:
        return cls(np.arange(len(points)), points, norm, np.full(len(points), math.inf))

    def split(self) -> tuple[Ints, "Group", "Group"]:
        """The rows that leave, in the order in which they do; the splinter group; and the rest."""
        count = len(self.rows)
        if self._totals.max() * _MOST_SHRINKAGE < self._summed:
            in_parts(
                partial(_sum_distances, self.points, self.axes, self.norm, self._totals), count, self._passes
            )
            self._summed = self._totals.max()
        to_splinter, stays, movers = np.zeros(count), np.ones(count, np.bool_), np.empty(count, np.int64)
        moved, stop = 0, 0
        while moved == stop:
            checkpoint()
            stop += self._passes
            arrays = (self._totals, to_splinter, stays, movers)
            moved = _move(self.points, self.axes, self.norm, *arrays, self.diameter * TIE, moved, stop)
        splinter, rest = self._part(~stays, to_splinter), self._part(stays, self._totals - to_splinter)
        splinter._summed, rest._summed = splinter._totals.max(), self._summed
        return self.rows[movers[:moved]], splinter, rest

    def _part(self, chosen: Flags, totals: Floats) -> "Group":
        part = Group(self.rows[chosen], self.points[chosen], self.norm, self._reaches[chosen])
        part._totals = totals[chosen]
        return part


@kernel
def _widen(
    points: Floats, axes: Floats, norm: Norm, reaches: Floats, widest: float, passes: int
) -> tuple[float, float, bool]:
    """Measure from the points that may reach beyond `widest`; the triangle inequality rules out the others.

    Returns the widest pair so far, in the plain norm and in true distance, and whether it is the diameter.
    """
    count, plain, point = len(points), Norm(norm.p, False), 0
    block = np.empty(count)
    for _ in range(passes):
        for other in range(count):
            if reaches[other] > reaches[point]:
                point = other
        if reaches[point] <= widest:
            return widest, to_distance(to_reduced(widest, plain), norm) if norm.angular else widest, True
        reduced_to_block(points, point, axes, 0, count, norm.p, block)
        farthest = 0.0
        for other in range(count):
            farthest = max(farthest, block[other])
        farthest = to_distance(farthest, plain)
        to_distances(block, count, plain)
        for other in range(count):
            reaches[other] = min(reaches[other], farthest + block[other])
        widest = max(widest, farthest)
    return widest, 0.0, False


@summing_kernel
def _sum_distances(points: Floats, axes: Floats, norm: Norm, totals: Floats, first: int, last: int) -> None:
    block = np.empty(len(points))
    for point in range(first, last):
        reduced_to_block(points, point, axes, 0, len(points), norm.p, block)
        total = 0.0
        to_distances(block, len(points), norm)
        for other in range(len(points)):
            total += block[other]
        totals[point] = total


@kernel
def _move(
    points: Floats,
    axes: Floats,
    norm: Norm,
    totals: Floats,
    to_splinter: Floats,
    stays: Flags,
    movers: Ints,
    tie: float,
    moved: int,
    stop: int,
) -> int:
    """Move the point that is, on average, nearest to the splinter group compared with the rest, while any is.

    Returns how many have moved, which is `stop` if there may be more.
    """
    count = len(points)
    block = np.empty(count)
    while moved < min(stop, count - 1):
        per_staying, per_moved = 1.0 / (count - moved - 1), 1.0 / max(moved, 1)
        for point in range(count):
            gain = (totals[point] - to_splinter[point]) * per_staying - to_splinter[point] * per_moved
            block[point] = gain if stays[point] else 0.0
        mover, to_beat = -1, tie if moved else -math.inf
        for point in range(count):
            if block[point] > to_beat:
                mover, to_beat = point, block[point] + tie
        if mover < 0:
            break
        reduced_to_block(points, mover, axes, 0, count, norm.p, block)
        to_distances(block, count, norm)
        for point in range(count):
            to_splinter[point] += block[point]
        stays[mover], movers[moved] = False, mover
        moved += 1
    return moved
