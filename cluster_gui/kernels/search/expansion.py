"""DBSCAN's growth of clusters from core points, through a queue, without neighbor lists.

A claimed point leaves the search, and so does a node once all its points have. The order in which a
cluster's queue is served changes no label, so on large data the queued points of one leaf go together.
"""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np

from cluster_gui.core.arrays import NOISE, UNREAD, Flags, Floats, Ints
from cluster_gui.core.progress import checkpoint
from cluster_gui.kernels.blocks import count_up_to
from cluster_gui.kernels.distances import reduced_to_block
from cluster_gui.kernels.jit import borrowing_kernel, inline_kernel
from cluster_gui.kernels.lanes import lowest_bit
from cluster_gui.kernels.search.kdtree import MAX_DEPTH, ROOT, KDTree
from cluster_gui.kernels.search.vicinity import NO_LEAF, count_neighbors, leaf_to_box, next_leaf, start_walk

_WORK_IN_A_CALL = 300_000  # Leaves searched, times columns.


class _State(NamedTuple):
    """All by slot, but `has_unclaimed` by node and `slots` by row."""

    core: Flags
    claimable: Flags  # In no cluster yet, and not alone in its neighborhood.
    waiting: Flags  # In the queue.
    labels: Ints
    queue: Ints
    has_unclaimed: Flags
    slots: Ints
    mates: Ints  # Its neighbors in its own leaf, as a mask.


class _Scratch(NamedTuple):
    stack: Ints
    block: Floats
    near: Ints
    group: Floats  # The core points being expanded, with a row for each axis.


class _Cursor(NamedTuple):
    head: int
    tail: int
    seed_row: int  # Every core point before this row is in a cluster.
    clusters: int
    expanded: int


class Expansion(ABC):
    """The clusters so far. Its answers are by row."""

    def __init__(self, core: Flags) -> None:
        self.core = core
        self.core_count = int(np.count_nonzero(core))
        self.expanded = 0
        self.cluster_count = 0

    @abstractmethod
    def advance(self, expanded: int) -> None:
        """Go on until at least this many core points have been expanded."""

    @abstractmethod
    def last_served(self) -> int: ...

    @abstractmethod
    def frontier(self) -> Ints:
        """The rows in the queue, next first."""

    @abstractmethod
    def _claims(self) -> Ints:
        """The cluster that has claimed each row, or NOISE."""

    def labels(self, finished: bool = True) -> Ints:
        labels = self._claims()
        return labels if finished else np.where(labels == NOISE, UNREAD, labels)


class TreeExpansion(Expansion):
    """For the reduced radius `limit`. Unless `one_by_one`, a leaf has MASK_BITS points at most."""

    def __init__(self, tree: KDTree, p: float, limit: float, min_samples: int, one_by_one: bool) -> None:
        self._tree, self._p, self._limit, self._one_by_one = tree, p, limit, one_by_one
        count = len(tree.order)
        neighbors, mates = count_neighbors(tree, p, limit, max(min_samples, 2))
        core = neighbors >= min_samples
        slots = np.empty(count, np.int64)
        slots[tree.order] = np.arange(count)
        self._state = _State(
            core=core,
            claimable=core | (neighbors > 1),
            waiting=np.zeros(count, np.bool_),
            labels=np.full(count, NOISE),
            queue=neighbors,  # Its memory is free now.
            has_unclaimed=np.ones(len(tree.start), np.bool_),
            slots=slots,
            mates=mates,
        )
        leaf_size = count // tree.first_leaf + 1
        self._scratch = _Scratch(
            np.empty(MAX_DEPTH, np.int64),
            np.empty(leaf_size),
            np.empty(leaf_size, np.int64),
            np.empty((len(tree.axes), leaf_size)),
        )
        self._cursor = _Cursor(0, 0, 0, 0, 0)
        super().__init__(core[slots])

    def advance(self, expanded: int) -> None:
        while self.expanded < expanded:
            checkpoint()
            self._cursor = _grow(
                self._tree,
                self._state,
                self._scratch,
                self._cursor,
                self._p,
                self._limit,
                self._one_by_one,
                expanded,
            )
            self.expanded, self.cluster_count = self._cursor.expanded, self._cursor.clusters

    def _claims(self) -> Ints:
        return self._state.labels[self._state.slots]

    def last_served(self) -> int:
        return int(self._tree.order[self._state.queue[self._cursor.head - 1]])

    def frontier(self) -> Ints:
        slots = self._state.queue[self._cursor.head : self._cursor.tail]
        return self._tree.order[slots[self._state.waiting[slots]]]


@borrowing_kernel
def _grow(
    tree: KDTree,
    state: _State,
    scratch: _Scratch,
    cursor: _Cursor,
    p: float,
    limit: float,
    one_by_one: bool,
    goal: int,
) -> _Cursor:
    """Each point within reach of an expanded one is claimed, or is the mate of one that is waiting."""
    _, points, axes, start, stop, low, high, first_leaf = tree
    core, claimable, waiting, labels, queue, has_unclaimed, slots, mates = state
    head, tail, seed_row, clusters, expanded = cursor
    stack, block, near, group = scratch
    work = 0
    while expanded < goal and work < _WORK_IN_A_CALL:
        while head < tail and not waiting[queue[head]]:
            head += 1
        if head == tail:
            while not (core[slots[seed_row]] and claimable[slots[seed_row]]):
                seed_row += 1
            seed = slots[seed_row]
            labels[seed], claimable[seed], waiting[seed], queue[tail] = clusters, False, True, seed
            clusters, tail = clusters + 1, tail + 1
        served, head = queue[head], head + 1
        home = _leaf_of(start, first_leaf, served)
        depth = start_walk(stack, home)
        if one_by_one:
            size = _gather(axes, waiting, served, served + 1, group)
        else:
            if not _spread_within(state, start[home], stop[home], clusters - 1):
                _close(has_unclaimed, home)
            size, depth = _gather(axes, waiting, start[home], stop[home], group), depth - 1
        while True:
            work += len(axes)
            leaf, depth = next_leaf(low, high, has_unclaimed, home, p, limit, stack, depth)
            if leaf == NO_LEAF:
                break
            left, candidates = _claimable_near(tree, claimable, home, leaf, p, limit, block, near)
            promised = 0  # The mates of a queued point need no test: they join when it is served.
            for candidate in range(candidates):
                slot = near[candidate]
                if promised and promised >> (slot - start[leaf]) & 1:
                    continue
                reduced_to_block(points, slot, group, 0, size, p, block)
                if count_up_to(block, size, limit):
                    labels[slot], claimable[slot], waiting[slot] = clusters - 1, False, core[slot]
                    left -= 1
                    if core[slot]:
                        queue[tail], tail = slot, tail + 1
                        promised |= 0 if one_by_one else mates[slot]
            if not left:
                _close(has_unclaimed, leaf)
        expanded += size
    return _Cursor(head, tail, seed_row, clusters, expanded)


@inline_kernel
def _spread_within(state: _State, start: int, stop: int, label: int) -> bool:
    """Claim all that a leaf's waiting points reach without leaving it. Gives whether any is left to claim."""
    first, count = np.uint64(start), stop - start
    fresh = free = cores = 0
    for place in range(count):
        slot = first + np.uint64(place)
        fresh |= (1 if state.waiting[slot] else 0) << place
        free |= (1 if state.claimable[slot] else 0) << place
        cores |= (1 if state.core[slot] else 0) << place
    claimed = 0
    while fresh and free:
        reached = 0
        while fresh:
            reached, fresh = reached | state.mates[start + lowest_bit(fresh)], fresh & (fresh - 1)
        reached &= free
        claimed, free, fresh = claimed | reached, free & ~reached, reached & cores
    while claimed:
        slot, claimed = first + np.uint64(lowest_bit(claimed)), claimed & (claimed - 1)
        state.labels[slot], state.waiting[slot], state.claimable[slot] = label, state.core[slot], False
    return free != 0


@inline_kernel
def _claimable_near(
    tree: KDTree, claimable: Flags, home: int, leaf: int, p: float, limit: float, block: Floats, near: Ints
) -> tuple[int, int]:
    """How many of the leaf's points are claimable, and how many of those `near` lists as close to `home`.

    Nothing branches on a point here, since such branches cannot be predicted.
    """
    first, count = np.uint64(tree.start[leaf]), np.uint64(tree.stop[leaf] - tree.start[leaf])
    leaf_to_box(tree, leaf, home, p, block)
    left = listed = 0
    for place in range(count):
        near[listed] = first + place
        listed += claimable[first + place] & (block[place] <= limit)
        left += claimable[first + place]
    return left, listed


@inline_kernel
def _leaf_of(start: Ints, first_leaf: int, slot: int) -> int:
    node = ROOT
    while node < first_leaf:
        node = 2 * node + (slot >= start[2 * node + 1])
    return node


@inline_kernel
def _gather(axes: Floats, waiting: Flags, first: int, last: int, group: Floats) -> int:
    """Make the waiting points among these slots the group, and give its size."""
    size = 0
    for slot in range(first, last):
        for axis in range(len(axes)):
            group[axis, np.uint64(size)] = axes[axis, np.uint64(slot)]
        size += 1 if waiting[np.uint64(slot)] else 0
        waiting[np.uint64(slot)] = False
    return size


@inline_kernel
def _close(has_unclaimed: Flags, node: int) -> None:
    has_unclaimed[node] = False
    while node > ROOT and not has_unclaimed[node ^ 1]:
        node //= 2
        has_unclaimed[node] = False
