"""Farthest-first traversal (Gonzalez 1985): the row farthest from every center so far is the next center."""

import math
from abc import ABC, abstractmethod

import numpy as np

from cluster_gui.core.arrays import Floats, Ints
from cluster_gui.core.progress import checkpoint
from cluster_gui.kernels.distances import Norm, is_nearer, reach, reduced_to_block, slowness, to_distance
from cluster_gui.kernels.jit import inline_kernel, kernel
from cluster_gui.kernels.search.kdtree import ROOT, KDTree, build_tree, reduced_to_box

_LEAF_SIZE = 256
_TERMS_IN_A_CALL = 20_000_000


class Traversal(ABC):
    @property
    @abstractmethod
    def rows(self) -> Ints:
        """The centers, in the order in which they were chosen."""

    @property
    @abstractmethod
    def candidate(self) -> tuple[int, float]:
        """The row that would be next, and its distance to the nearest center."""

    @abstractmethod
    def labels(self) -> Ints: ...

    @abstractmethod
    def is_beyond(self, threshold: float) -> bool:
        """Whether some row is farther than this from every center."""

    @abstractmethod
    def extend(self, count: int, threshold: float = 0.0) -> None:
        """Add centers until there are `count`, or no row is beyond the threshold."""

    @property
    def count(self) -> int:
        return len(self.rows)


class FarthestFirst(Traversal):
    """A new center visits only the boxes of a k-d tree that hold rows it might take over."""

    def __init__(self, points: Floats, norm: Norm, first: int = 0) -> None:
        self._points, self._norm, self._tree = points, norm, build_tree(points, _LEAF_SIZE)
        self._closest = np.full(len(points), math.inf)  # Each slot's reduced distance to its center.
        self._owner = np.zeros(len(points), np.int64)
        self._farthest = self._tree.start.copy()  # Each node's slot that is farthest from its center.
        self._farthest[ROOT] = np.flatnonzero(self._tree.order == first)[0]
        self._rows = np.empty(len(points), np.int64)
        self._count = 0
        self.extend(1)

    @property
    def rows(self) -> Ints:
        return self._rows[: self._count]

    @property
    def candidate(self) -> tuple[int, float]:
        slot = self._farthest[ROOT]
        return int(self._tree.order[slot]), to_distance(self._closest[slot], self._norm)

    def labels(self) -> Ints:
        labels = np.empty_like(self._owner)
        labels[self._tree.order] = self._owner
        return labels

    def is_beyond(self, threshold: float) -> bool:
        return bool(self._closest[self._farthest[ROOT]] > reach(threshold, self._norm))

    def extend(self, count: int, threshold: float = 0.0) -> None:
        count, state = min(count, len(self._rows)), (self._closest, self._owner, self._farthest, self._rows)
        limit = reach(threshold, self._norm)
        while self._count < count and self.is_beyond(threshold):
            checkpoint()
            self._count = _extend(self._points, self._tree, self._norm.p, *state, self._count, count, limit)


@kernel
def _extend(
    points: Floats,
    tree: KDTree,
    p: float,
    closest: Floats,
    owner: Ints,
    farthest: Ints,
    rows: Ints,
    count: int,
    wanted: int,
    limit: float,
) -> int:
    """Returns the number of centers, early if the work is long."""
    visited, block, terms = np.empty(len(farthest), np.int64), np.empty(_LEAF_SIZE + 1), 0
    while count < wanted and closest[farthest[ROOT]] > limit and terms < _TERMS_IN_A_CALL:
        row = rows[count] = tree.order[farthest[ROOT]]
        visited[0], seen, found = ROOT, 0, 1
        while seen < found:
            node = visited[seen]
            seen += 1
            if node < tree.first_leaf:
                for child in range(2 * node, 2 * node + 2):
                    if reduced_to_box(tree.low, tree.high, child, points, row, p) < closest[farthest[child]]:
                        visited[found] = child
                        found += 1
                continue
            start, stop = tree.start[node], tree.stop[node]
            reduced_to_block(points, row, tree.axes, start, stop, p, block)
            terms += (stop - start) * (points.shape[1] + 4) * slowness(p)
            winner = start
            for slot in range(start, stop):
                if is_nearer(block[slot - start], closest[slot]):
                    closest[slot], owner[slot] = block[slot - start], count
                winner = _farther(closest, tree.order, winner, slot)
            farthest[node] = winner
        for place in range(found - 1, -1, -1):  # Children were found after their parents.
            node = visited[place]
            if node < tree.first_leaf:
                farthest[node] = _farther(closest, tree.order, farthest[2 * node], farthest[2 * node + 1])
        count += 1
    return count


@inline_kernel
def _farther(closest: Floats, order: Ints, slot: int, other: int) -> int:
    """Ties go to the lower row."""
    if is_nearer(closest[other], closest[slot]):
        return slot
    return other if is_nearer(closest[slot], closest[other]) or order[other] < order[slot] else slot
