"""Merging on a distance matrix, for as few clusters as make one worthwhile (Müllner 2011, "generic").

Clusters are in the order of their first rows, and only the upper triangle is stored. The queue holds a
lower bound on each row's least entry, which is made exact only when it comes to the top.
"""

import math
from functools import partial
from typing import NamedTuple

import numpy as np

from cluster_gui.core.arrays import Floats, Ints, as_floats
from cluster_gui.core.progress import portion
from cluster_gui.kernels.all_pairs import pair_cost
from cluster_gui.kernels.distances import Norm, reduced_to_block, to_distances
from cluster_gui.kernels.jit import inline_kernel, kernel
from cluster_gui.kernels.linkage.linkages import (
    COMPLETE,
    END,
    WARD,
    Clusters,
    MemberLists,
    distance_to_union,
    uses_centers,
    ward_factor,
)
from cluster_gui.kernels.merges import Merges, snap
from cluster_gui.kernels.pairs.products import ProductPairs, products_pay
from cluster_gui.kernels.pairs.tiles import Band, sweep
from cluster_gui.kernels.parallel import in_parts
from cluster_gui.kernels.tournament import TOP, Tournament, build_tournament, set_key

_UNKNOWN = -1
_WORK_IN_A_STRIPE = 60_000_000
_CLUSTERS_IN_A_PART = 512
_CELLS_IN_A_CALL = 2_000_000


class _Lineup(NamedTuple):
    """Points in the order of their clusters: cluster c has those from `starts[c]` to `starts[c + 1]`."""

    points: Floats
    axes: Floats
    shares: Floats
    starts: Ints


class MatrixMerger:
    def __init__(
        self, clusters: Clusters, members: MemberLists, linkage: int, norm: Norm, table: Floats
    ) -> None:
        """`table`, unless it is empty, has the distances between the clusters."""
        order = np.argsort(clusters.firsts)
        self.clusters = Clusters(clusters.firsts[order], clusters.sizes[order], clusters.centers[order])
        self.linkage = linkage
        count = len(order)
        self.cells = np.zeros(count * (count - 1) // 2)
        if len(table):
            in_parts(
                lambda start, stop: _copy_cells(self.cells, count, table[start:stop], start, 0, np.empty(0)),
                count,
                1 + _CELLS_IN_A_CALL // count,
            )
        else:
            self._measure_cells(self._line_up(members), norm)
        self.nearest = np.full(count, _UNKNOWN)
        self.queue = build_tournament(np.zeros(count), np.arange(count))

    def merge(self, merges: Merges, done: int, stop: int) -> int:
        """Go on toward merge number `stop` for a moment. Returns how many merges are made by then."""
        return _merge(self.cells, self.clusters, self.linkage, self.nearest, self.queue, merges, done, stop)

    def distances(self) -> Floats:
        """Between the remaining clusters, in the order of their first rows; NaN above the diagonal."""
        count = len(self.nearest)
        table = np.full((count, count), math.nan)
        table.T[np.triu_indices(count, 1)] = self.cells
        np.fill_diagonal(table, 0.0)
        remaining = np.flatnonzero(self.clusters.sizes)
        return table[np.ix_(remaining, remaining)]

    def _measure_cells(self, lineup: _Lineup, norm: Norm) -> None:
        (total, columns), sizes = lineup.points.shape, self.clusters.sizes
        if total == len(sizes) and products_pay(total, columns, norm):
            pairs = ProductPairs(lineup.points, norm)
            weights = sizes if self.linkage == WARD else np.empty(0)

            def fill(these: Band, those: Band) -> None:
                _copy_cells(
                    self.cells, total, pairs.distances(these, those), these.start, those.start, weights
                )

            with portion(0.0, 0.0):
                sweep(pairs.bands(np.arange(total)), fill)
            return
        stripe = max(1, _WORK_IN_A_STRIPE // (total * pair_cost(columns, norm)))
        for start in range(0, total, stripe):
            arguments = (lineup, sizes, self.linkage, norm, start, min(start + stripe, total))
            in_parts(partial(_measure, self.cells, *arguments), len(sizes), _CLUSTERS_IN_A_PART)

    def _line_up(self, members: MemberLists) -> _Lineup:
        firsts, _, points = self.clusters
        shares, starts = np.ones(len(firsts)), np.arange(len(firsts) + 1)
        if not uses_centers(self.linkage):
            rows = _list_members(firsts, members.following, starts)
            points, shares = members.points[rows], members.shares[rows]
        return _Lineup(points, as_floats(points.T), shares, starts)


@kernel
def _list_members(firsts: Ints, following: Ints, starts: Ints) -> Ints:
    rows, count = np.empty_like(following), 0
    for cluster, row in enumerate(firsts):
        while row != END:
            rows[count], row = row, following[row]
            count += 1
        starts[cluster + 1] = count
    return rows[:count]


@inline_kernel
def _cell(count: int, lower: int, higher: int) -> int:
    return lower * (2 * count - lower - 3) // 2 + higher - 1


@kernel
def _copy_cells(cells: Floats, count: int, table: Floats, top: int, left: int, ward_sizes: Floats) -> None:
    """`table` has the distances from the clusters from `top` on to those from `left` on."""
    for row in range(top, top + len(table)):
        first = max(left, row + 1)
        source, target = table[row - top, first - left :], cells[_cell(count, row, first) :]
        for place in range(np.uint64(len(source))):
            target[place] = source[place]
        if len(ward_sizes):
            for place in range(len(source)):
                target[place] *= math.sqrt(ward_factor(ward_sizes[row], ward_sizes[first + place]))


@kernel
def _measure(
    cells: Floats,
    lineup: _Lineup,
    sizes: Floats,
    linkage: int,
    norm: Norm,
    start: int,
    stop: int,
    first: int,
    last: int,
) -> None:
    """Add what points `start` to `stop` contribute to the distances to clusters `first` to `last`."""
    points, axes, shares, starts = lineup
    block, totals = np.empty(starts[last] - starts[first]), np.zeros(starts[last] - starts[first])
    cluster = 0
    for point in range(start, min(stop, starts[last - 1])):
        while starts[cluster + 1] <= point:
            cluster += 1
        later = max(first, cluster + 1)
        offset, weight = starts[later], shares[point]
        reduced_to_block(points, point, axes, offset, starts[last], norm.p, block)
        to_distances(block, starts[last] - offset, norm)
        for slot in range(starts[last] - offset):
            distance = block[slot]
            totals[slot] = (
                max(totals[slot], distance) if linkage == COMPLETE else totals[slot] + weight * distance
            )
        if point + 1 < min(stop, starts[cluster + 1]):
            continue
        for other in range(later, last):
            cell = _cell(len(sizes), cluster, other)
            value = cells[cell] if point > starts[cluster] else 0.0  # Reading fresh memory is slow.
            for member in range(starts[other], starts[other + 1]):
                total, totals[member - offset] = totals[member - offset], 0.0
                value = max(value, total) if linkage == COMPLETE else value + shares[member] * total
            cells[cell] = value
            if linkage == WARD:
                cells[cell] *= math.sqrt(ward_factor(sizes[cluster], sizes[other]))


@kernel
def _merge(
    cells: Floats,
    clusters: Clusters,
    linkage: int,
    nearest: Ints,
    queue: Tournament,
    merges: Merges,
    done: int,
    stop: int,
) -> int:
    firsts, sizes, _ = clusters
    count = len(sizes)
    bounds = queue.keys[count:]
    thirds, to_one, to_other = np.empty(count, np.int64), np.empty(count), np.empty(count)
    for _ in range(1 + _CELLS_IN_A_CALL // count):
        if done == stop:
            break
        one = queue.items[TOP]
        other = nearest[one]
        if other == _UNKNOWN:
            least, row = math.inf, _cell(count, one, 0)
            for later in range(one + 1, count):
                if cells[row + later] < least and sizes[later] and snap(cells[row + later]) < least:
                    least, nearest[one] = snap(cells[row + later]), later
            set_key(queue, one, least, one)
            continue
        between = cells[_cell(count, one, other)]
        merges.these[done], merges.those[done], merges.heights[done] = firsts[one], firsts[other], between
        done += 1
        size, other_size = sizes[one], sizes[other]
        sizes[one], sizes[other] = 0.0, 0.0
        remaining = 0
        for third in range(count):
            thirds[remaining] = third
            remaining += sizes[third] > 0
        for place in range(remaining):  # On their own, these reads wait for memory many at a time.
            third = thirds[place]
            to_one[place] = cells[np.uint64(_cell(count, min(third, one), max(third, one)))]
            to_other[place] = cells[np.uint64(_cell(count, min(third, other), max(third, other)))]
        for place in range(remaining):
            third = thirds[place]
            distance = distance_to_union(
                linkage, to_one[place], to_other[place], between, size, other_size, sizes[third]
            )
            cells[np.uint64(_cell(count, min(third, one), max(third, one)))] = distance
            if third < one and snap(distance) <= bounds[third]:
                set_key(queue, third, snap(distance), third)
                nearest[third] = _UNKNOWN
            elif nearest[third] == one or nearest[third] == other:
                nearest[third] = _UNKNOWN
        sizes[one], nearest[one] = size + other_size, _UNKNOWN
        set_key(queue, one, 0.0, one)
        set_key(queue, other, math.inf, other)
    return done
