"""Merging in linear memory: nearest clusters are looked up in a k-d tree of their centers.

Each cluster waits in the queue with the nearest cluster that it last found, and looks again only if that one
has changed by the time it comes to the top. Of any two clusters, the one that looked later has seen the
other, so an unchanged top is the closest pair of all, for inverting linkages too.

Under any norm, the greatest and the mean distance between two clusters' members are at least the distance
between their centers. So the same tree picks the few clusters that are worth measuring point by point.
"""

import math
from typing import NamedTuple

import numpy as np

from cluster_gui.core.arrays import Floats, Ints
from cluster_gui.kernels.all_pairs import pair_cost
from cluster_gui.kernels.blocks import count_up_to, first_up_to, least_value
from cluster_gui.kernels.distances import (
    TOLERANCE,
    Norm,
    reduced_to_block,
    to_distance,
    to_distances,
    to_reduced,
)
from cluster_gui.kernels.jit import borrowing_kernel, inline_kernel, summing_kernel
from cluster_gui.kernels.lanes import (
    WIDTH,
    at_most,
    greater,
    greatest_lane,
    least_lane,
    lesser,
    load,
    spread,
    store,
    where,
)
from cluster_gui.kernels.linkage.linkages import (
    COMPLETE,
    END,
    WARD,
    Clusters,
    MemberLists,
    share,
    uses_centers,
    ward_factor,
)
from cluster_gui.kernels.merges import Merges, pair_rank, pair_ranks, snap, snapped
from cluster_gui.kernels.parallel import in_parts
from cluster_gui.kernels.search.kdtree import MAX_DEPTH, ROOT, KDTree, build_tree, reduced_to_box
from cluster_gui.kernels.search.vicinity import descend, start_walk
from cluster_gui.kernels.tournament import TOP, Tournament, build_tournament, precedes, set_key

_WORK_IN_A_CALL = 20_000_000


class _Index(NamedTuple):
    """What is known of the cluster in each slot of the tree, and of each node."""

    firsts: Ints
    sizes: Floats
    leaves: Ints
    nearest: Ints
    nearest_size: Floats  # As it was when found: any other size means that the nearest has changed.
    distances: Floats
    smallest: Floats  # For each node, the least size in it.


class _SearchScratch(NamedTuple):
    stack: Ints
    bounds: Floats  # For the slots of one leaf.
    axes: Floats  # The members of the cluster that is looking, with a row for each axis.
    shares: Floats
    block: Floats


def compared(count: int, columns: int) -> float:
    """Roughly how many clusters one search meets. Every column lets the tree rule out fewer."""
    return min(count, 100 * math.pow(1.6, min(columns, 30)))


class SearchMerger:
    def __init__(self, clusters: Clusters, members: MemberLists, linkage: int, norm: Norm) -> None:
        count, columns = clusters.centers.shape
        self.tree = tree = build_tree(clusters.centers, 32 if columns <= 4 else 128)
        leaves = np.arange(tree.first_leaf, len(tree.start))
        self.index = _Index(
            clusters.firsts[tree.order],
            clusters.sizes[tree.order],
            np.repeat(leaves, (tree.stop - tree.start)[leaves]),
            np.zeros(count, np.int64),
            np.zeros(count),
            np.zeros(count),
            np.full(len(tree.start), math.inf),
        )
        self.members, self.linkage, self.norm = members, linkage, norm
        _refit(tree, self.index, tree.first_leaf, len(tree.start))
        self._pair_cost = pair_cost(columns, norm)
        in_parts(self._look, count, 1 + int(_WORK_IN_A_CALL / self._pair_cost / compared(count, columns)))
        firsts, nearest = self.index.firsts, self.index.nearest
        self.queue = build_tournament(snapped(self.index.distances), pair_ranks(firsts, firsts[nearest]))
        self.scratch = self._scratch()

    @property
    def clusters(self) -> Clusters:
        remaining = np.flatnonzero(self.index.sizes)
        return Clusters(
            self.index.firsts[remaining], self.index.sizes[remaining], self.tree.points[remaining]
        )

    def merge(self, merges: Merges, done: int, stop: int) -> int:
        """Go on toward merge number `stop` for a moment. Returns how many merges are made by then."""
        rules = (self.members, self.linkage, self.norm)
        most = _WORK_IN_A_CALL // self._pair_cost
        return _merge(self.tree, self.index, *rules, self.scratch, self.queue, merges, done, stop, most)

    def _look(self, first: int, last: int) -> None:
        _look(self.tree, self.index, self.members, self.linkage, self.norm, self._scratch(), first, last)

    def _scratch(self) -> _SearchScratch:
        rows, columns = self.members.points.shape
        leaf = len(self.tree.order) // self.tree.first_leaf + 1
        stack = np.empty(MAX_DEPTH, np.int64)
        return _SearchScratch(
            stack, np.empty(leaf), np.empty((columns, rows)), np.empty(rows), np.empty(rows)
        )


@borrowing_kernel
def _merge(
    tree: KDTree,
    index: _Index,
    members: MemberLists,
    linkage: int,
    norm: Norm,
    scratch: _SearchScratch,
    queue: Tournament,
    merges: Merges,
    done: int,
    stop: int,
    most_distances: int,
) -> int:
    firsts, sizes, centers, work = index.firsts, index.sizes, tree.points, 0
    while done < stop and work < most_distances:
        one = queue.items[TOP]
        other = index.nearest[one]
        if sizes[other] == index.nearest_size[one]:
            lower, higher = min(firsts[one], firsts[other]), max(firsts[one], firsts[other])
            merges.these[done], merges.those[done] = lower, higher
            merges.heights[done] = index.distances[one]
            done += 1
            if sizes[one] < sizes[other]:  # The union stays in the slot that it is nearer to.
                one, other = other, one
            weight = share(linkage, sizes[other], sizes[one])
            if not uses_centers(linkage):
                _weigh_members(members, firsts[one], 1.0 - weight, higher if firsts[one] == lower else END)
                _weigh_members(members, firsts[other], weight, higher if firsts[one] == higher else END)
            for axis in range(centers.shape[1]):
                centers[one, axis] += weight * (centers[other, axis] - centers[one, axis])
                tree.axes[axis, one] = centers[one, axis]
            firsts[one], sizes[one], sizes[other] = lower, sizes[one] + sizes[other], 0.0
            tree.axes[0, other] = math.inf
            set_key(queue, other, math.inf, other)
            _refit(tree, index, index.leaves[one], index.leaves[one] + 1)
            if index.leaves[other] != index.leaves[one]:
                _refit(tree, index, index.leaves[other], index.leaves[other] + 1)
        work += _look(tree, index, members, linkage, norm, scratch, one, one + 1)
        set_key(queue, one, snap(index.distances[one]), pair_rank(firsts[one], firsts[index.nearest[one]]))
    return done


@inline_kernel
def _weigh_members(members: MemberLists, row: int, weight: float, then: int) -> None:
    """Scale the shares in the chain from `row`, and let the chain go on with row `then`."""
    while members.following[row] != END:
        members.shares[row] *= weight
        row = members.following[row]
    members.shares[row] *= weight
    members.following[row] = then


@borrowing_kernel
def _refit(tree: KDTree, index: _Index, first: int, last: int) -> None:
    """Fit the boxes and least sizes of leaves `first` to `last`, and their ancestors, to what is left."""
    low, high, sizes, smallest = tree.low, tree.high, index.sizes, index.smallest
    for node in range(first, last):
        start, stop = tree.start[node], tree.stop[node]
        for axis in range(low.shape[1]):
            low[node, axis], high[node, axis] = _range_of_present(tree.axes[axis], sizes, start, stop)
        smallest[node], changed = _range_of_present(sizes, sizes, start, stop)[0], True
        while changed and node > ROOT:
            parent, least_size = node >> 1, min(smallest[node], smallest[node ^ 1])
            changed, smallest[parent] = least_size != smallest[parent], least_size
            for axis in range(low.shape[1]):
                least = min(low[node, axis], low[node ^ 1, axis])
                greatest = max(high[node, axis], high[node ^ 1, axis])
                changed |= (least != low[parent, axis]) | (greatest != high[parent, axis])
                low[parent, axis], high[parent, axis] = least, greatest
            node = parent


@inline_kernel
def _range_of_present(values: Floats, sizes: Floats, start: int, stop: int) -> tuple[float, float]:
    least, greatest = spread(math.inf), spread(-math.inf)
    for first in range(start, stop, WIDTH):
        gone = at_most(load(sizes, (first,), stop - first, 0.0), spread(0.0))
        present = where(gone, spread(math.nan), load(values, (first,), stop - first, 0.0))
        least, greatest = lesser(present, least), greater(present, greatest)
    return least_lane(least), greatest_lane(greatest)


@borrowing_kernel
def _look(
    tree: KDTree,
    index: _Index,
    members: MemberLists,
    linkage: int,
    norm: Norm,
    scratch: _SearchScratch,
    first: int,
    last: int,
) -> int:
    """Find the nearest cluster of each slot from `first` to `last`. Returns how many distances it took."""
    stack, bounds, firsts, sizes, work = scratch.stack, scratch.bounds, index.firsts, index.sizes, 0
    for own in range(first, last):
        size, count = sizes[own], 0 if uses_centers(linkage) else _gather(members, firsts[own], scratch)
        nearest, key, limit = own, math.inf, math.inf  # No cluster with a bound above `limit` can win.
        depth = start_walk(stack, index.leaves[own])
        while depth:
            depth -= 1
            node = stack[depth]
            if index.smallest[node] == math.inf:
                continue
            bound = reduced_to_box(tree.low, tree.high, node, tree.points, own, norm.p)
            if linkage == WARD and bound <= limit:
                bound *= ward_factor(size, index.smallest[node])
            if bound > limit:
                continue
            if node < tree.first_leaf:
                depth = descend(stack, depth, tree.low, tree.high, node, tree.points, own, norm.p)
                continue
            start, stop = tree.start[node], tree.stop[node]
            reduced_to_block(tree.points, own, tree.axes, start, stop, norm.p, bounds)
            work += stop - start
            if start <= own < stop:
                bounds[own - start] = math.inf
            if linkage == WARD:
                for slot in range(0, stop - start, WIDTH):
                    left = stop - start - slot
                    others = greater(load(sizes, (start + slot,), left, 1.0), spread(1.0))
                    squares = load(bounds, (slot,), left, 0.0)
                    store(bounds, (slot,), left, squares * ward_factor(spread(size), others))
            while True:  # Best bound first, so that few candidates are measured.
                bound = least_value(bounds, stop - start)
                if bound > limit or bound == math.inf:
                    break
                best = first_up_to(bounds, stop - start, bound)
                other, bounds[best] = start + best, math.inf
                distance = to_distance(bound, norm)
                if count and size + sizes[other] > 2:
                    distance = _over_members(members, firsts[other], scratch, count, linkage, norm, limit)
                    work += count * int(sizes[other])
                if precedes(snap(distance), firsts[other], key, firsts[nearest]):
                    nearest, key, index.distances[own] = other, snap(distance), distance
                    limit = to_reduced(distance * (1.0 + TOLERANCE), norm)
        index.nearest[own], index.nearest_size[own] = nearest, sizes[nearest]
    return work


@inline_kernel
def _gather(members: MemberLists, row: int, scratch: _SearchScratch) -> int:
    count = 0
    while row != END:
        for axis in range(len(scratch.axes)):
            scratch.axes[axis, count] = members.points[row, axis]
        scratch.shares[count], row = members.shares[row], members.following[row]
        count += 1
    return count


@summing_kernel
def _over_members(
    members: MemberLists,
    row: int,
    scratch: _SearchScratch,
    count: int,
    linkage: int,
    norm: Norm,
    limit: float,
) -> float:
    """From the `count` gathered points to the chain from `row`. It may stop early once beyond `limit`."""
    block, shares, greatest, mean = scratch.block, scratch.shares, 0.0, 0.0
    while row != END and greatest <= limit:
        reduced_to_block(members.points, row, scratch.axes, 0, count, norm.p, block)
        if linkage == COMPLETE:
            if count_up_to(block, count, greatest) < count:  # Counting is vectorized, unlike a maximum.
                for slot in range(count):
                    greatest = max(greatest, block[slot])
        else:
            total = 0.0
            to_distances(block, count, norm)
            for slot in range(count):
                total += shares[slot] * block[slot]
            mean += members.shares[row] * total
        row = members.following[row]
    return to_distance(greatest, norm) if linkage == COMPLETE else mean
