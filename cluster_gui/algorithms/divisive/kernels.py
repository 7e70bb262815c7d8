"""DIANA's splinter groups, in linear memory unless the distances are a table.

A part inherits its members' distance totals and bounds from the cluster that it came from, so a split costs
one pass over the cluster for each point that moves. Peeling off one outlier after another stays quadratic.
"""

import math
from functools import partial
from typing import NamedTuple, Self

import numpy as np

from cluster_gui.core.arrays import Flags, Floats, Ints
from cluster_gui.core.progress import checkpoint
from cluster_gui.kernels.all_pairs import pair_cost
from cluster_gui.kernels.distances import (
    TIE,
    Norm,
    Space,
    reduced_to_block,
    to_distance,
    to_distances,
    to_reduced,
)
from cluster_gui.kernels.jit import inline_kernel, kernel, summing_kernel
from cluster_gui.kernels.parallel import in_parts

_WORK_IN_A_CALL = 20_000_000
_LEAST_COST = 4  # Of a pair, even if it is only looked up.
_MOST_SHRINKAGE = 1e3  # Totals that subtraction has shrunk by more have lost too many digits.


class _Members(NamedTuple):
    rows: Ints
    points: Floats
    axes: Floats  # The same with a row for each axis.
    table: Floats  # Of all rows. If there is one, it stands for the points.


class Group:
    """One cluster. Its arrays follow `rows`, which are in order."""

    def __init__(self, rows: Ints, space: Space, reaches: Floats) -> None:
        points, norm = space.points[rows], space.norm
        self.rows, self._space, self._members = (
            rows,
            space,
            _Members(rows, points, points.T.copy(), space.table),
        )
        self._reaches = reaches  # No member is farther from a point than this, in the plain norm.
        self._totals = np.zeros(len(rows))  # Of the distances from each point to all members.
        self._summed = math.inf  # The greatest total when they were last summed afresh.
        self._passes = 1 + _WORK_IN_A_CALL // (len(rows) * max(_LEAST_COST, pair_cost(points.shape[1], norm)))
        widest, self.diameter, settled = 0.0, 0.0, len(rows) == 1
        while not settled:
            checkpoint()
            widest, self.diameter, settled = _widen(self._members, norm, reaches, widest, self._passes)

    @classmethod
    def of(cls, space: Space) -> Self:
        return cls(np.arange(len(space.points)), space, np.full(len(space.points), math.inf))

    def split(self) -> tuple[Ints, "Group", "Group"]:
        """The rows that leave, in the order in which they do; the splinter group; and the rest."""
        count = len(self.rows)
        if self._totals.max() * _MOST_SHRINKAGE < self._summed:
            in_parts(
                partial(_sum_distances, self._members, self._space.norm, self._totals), count, self._passes
            )
            self._summed = self._totals.max()
        to_splinter, stays, movers = np.zeros(count), np.ones(count, np.bool_), np.empty(count, np.int64)
        moved, stop = 0, 0
        while moved == stop:
            checkpoint()
            stop += self._passes
            arrays = (self._totals, to_splinter, stays, movers)
            moved = _move(self._members, self._space.norm, *arrays, self.diameter * TIE, moved, stop)
        splinter, rest = self._part(~stays, to_splinter), self._part(stays, self._totals - to_splinter)
        splinter._summed, rest._summed = splinter._totals.max(), self._summed
        return self.rows[movers[:moved]], splinter, rest

    def _part(self, chosen: Flags, totals: Floats) -> "Group":
        part = Group(self.rows[chosen], self._space, self._reaches[chosen])
        part._totals = totals[chosen]
        return part


@inline_kernel
def _measure_from(members: _Members, point: int, norm: Norm, block: Floats) -> None:
    rows, table = members.rows, members.table
    if len(table):
        for other in range(len(rows)):
            block[other] = table[rows[point], np.uint64(rows[other])]
    else:
        reduced_to_block(members.points, point, members.axes, 0, len(rows), norm.p, block)
        to_distances(block, len(rows), norm)


@kernel
def _widen(
    members: _Members, norm: Norm, reaches: Floats, widest: float, passes: int
) -> tuple[float, float, bool]:
    """Measure from the points that may reach beyond `widest`. Under a norm, each bounds the others too.

    Returns the widest pair so far, in the plain norm and in true distance, and whether it is the diameter.
    """
    count, plain, point = len(members.rows), Norm(norm.p, False, False, False), 0
    block = np.empty(count)
    for _ in range(passes):
        for other in range(count):
            if reaches[other] > reaches[point]:
                point = other
        if reaches[point] <= widest:
            return (
                widest,
                to_distance(to_reduced(widest, plain), norm) if norm.angular or norm.squared else widest,
                True,
            )
        _measure_from(members, point, plain, block)
        farthest = 0.0
        for other in range(count):
            farthest = max(farthest, block[other])
        reaches[point] = farthest
        if not len(members.table):
            for other in range(count):
                reaches[other] = min(reaches[other], farthest + block[other])
        widest = max(widest, farthest)
    return widest, 0.0, False


@summing_kernel
def _sum_distances(members: _Members, norm: Norm, totals: Floats, first: int, last: int) -> None:
    block = np.empty(len(members.rows))
    for point in range(first, last):
        _measure_from(members, point, norm, block)
        total = 0.0
        for other in range(len(members.rows)):
            total += block[other]
        totals[point] = total


@kernel
def _move(
    members: _Members,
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
    count = len(members.rows)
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
        _measure_from(members, mover, norm, block)
        for point in range(count):
            to_splinter[point] += block[point]
        stays[mover], movers[moved] = False, mover
        moved += 1
    return moved
