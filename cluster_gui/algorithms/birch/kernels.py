"""The CF tree.

An entry keeps its count, mean and squared error. Unlike N, LS and SS, those lose no digits to an offset.
"""

import math
from typing import NamedTuple

import numpy as np

from cluster_gui.core.arrays import Floats, Ints, as_floats
from cluster_gui.core.progress import checkpoint
from cluster_gui.kernels.blocks import first_nearest
from cluster_gui.kernels.distances import EUCLIDEAN, is_nearer, reach, short_squares
from cluster_gui.kernels.jit import inline_kernel, kernel

LEAF = -1  # The child of an entry in a leaf.
_ROOT, _NODES = range(2)
_WORK_IN_A_CALL = 20_000_000


class _Nodes(NamedTuple):
    """By node and then by slot. A node has one slot to spare, for the moment before it splits."""

    fill: Ints
    counts: Floats
    errors: Floats
    children: Ints
    means: Floats  # By node, axis and slot.


class Entry(NamedTuple):
    path: tuple[int, ...]  # The slot at each level, from 1.
    size: float
    mean: Floats
    error: float


class FeatureTree:
    def __init__(self, points: Floats, threshold: float, branching: int) -> None:
        self._points, self._origin, self._limit = points, points[0].copy(), reach(threshold, EUCLIDEAN)
        slots = min(branching, len(points)) + 1
        counts, errors = np.zeros((2, 1, slots))
        children, means = np.zeros((1, slots), np.int64), np.zeros((1, points.shape[1], slots))
        self._nodes = _Nodes(np.zeros(1, np.int64), counts, errors, children, means)
        self._state = np.array([0, 1], np.int64)
        self._last_square = 0.0  # Of the radius of its nearest entry, with the last row in it.
        self.last_made_split = False

    @property
    def node_count(self) -> int:
        return int(self._state[_NODES])

    @property
    def last_radius(self) -> float:
        return math.sqrt(self._last_square)

    @property
    def last_was_absorbed(self) -> bool:
        return self._last_square <= self._limit

    def insert(self, start: int, stop: int) -> None:
        part = max(1, _WORK_IN_A_CALL // (4 * self._nodes.means[0].size))
        before = self.node_count
        while start < stop:
            checkpoint()
            last = min(start + part, stop)
            start, self._last_square = _insert(
                self._nodes, self._state, self._points, self._origin, self._limit, start, last
            )
            if start < last:
                self._nodes = _Nodes._make(
                    np.concatenate([each, np.zeros_like(each)]) for each in self._nodes
                )
        self.last_made_split = self.node_count > before

    def leaves(self) -> Floats:
        """The mean of each entry in a leaf."""
        fill, _, _, children, means = self._nodes
        used = (np.arange(children.shape[1]) < fill[:, None]) & (children == LEAF)
        return as_floats(means.transpose(0, 2, 1)[used] + self._origin)

    def entries(self, node: int | None = None, above: tuple[int, ...] = ()) -> list[Entry]:
        """All of them, each before those below it."""
        fill, counts, errors, children, means = self._nodes
        node, found = self._state[_ROOT] if node is None else node, []
        for slot in range(fill[node]):
            path = (*above, slot + 1)
            found.append(
                Entry(path, counts[node, slot], means[node, :, slot] + self._origin, errors[node, slot])
            )
            if children[node, slot] != LEAF:
                found += self.entries(children[node, slot], path)
        return found


@inline_kernel
def _absorb(nodes: _Nodes, node: int, slot: int, count: float, mean: Floats, error: float) -> None:
    before = nodes.counts[node, slot]
    share, square = count / (before + count), 0.0
    for axis in range(len(mean)):
        gap = mean[axis] - nodes.means[node, axis, slot]
        nodes.means[node, axis, slot] += gap * share
        square += gap * gap
    nodes.counts[node, slot] = before + count
    nodes.errors[node, slot] += error + square * before * share


@kernel
def _put(nodes: _Nodes, node: int, slot: int, count: float, mean: Floats, error: float, child: int) -> None:
    nodes.counts[node, slot], nodes.errors[node, slot], nodes.children[node, slot] = count, error, child
    for axis in range(len(mean)):
        nodes.means[node, axis, slot] = mean[axis]
    nodes.fill[node] = max(nodes.fill[node], slot + 1)


@kernel
def _sum_up(nodes: _Nodes, parent: int, slot: int, child: int) -> None:
    _put(nodes, parent, slot, 0.0, nodes.means[child, :, 0].copy(), 0.0, child)
    for each in range(nodes.fill[child]):
        mean = nodes.means[child, :, each].copy()
        _absorb(nodes, parent, slot, nodes.counts[child, each], mean, nodes.errors[child, each])


@kernel
def _split(nodes: _Nodes, node: int, fresh: int) -> None:
    """The farthest two entries part, and the others follow the nearer."""
    fill = nodes.fill[node]
    entries = nodes.means[node].T.copy()
    squares, one, other = np.empty((fill, fill)), 0, 1
    for slot in range(fill):
        short_squares(entries, slot, nodes.means[node], 0, fill, squares[slot])
        for later in range(slot + 1, fill):
            if is_nearer(squares[one, other], squares[slot, later]):
                one, other = slot, later
    nodes.fill[node] = 0
    for slot in range(fill):
        home = node if slot == one or is_nearer(squares[one, slot], squares[other, slot]) else fresh
        count, error, child = nodes.counts[node, slot], nodes.errors[node, slot], nodes.children[node, slot]
        _put(nodes, home, nodes.fill[home], count, nodes.means[node, :, slot].copy(), error, child)


@kernel
def _insert(
    nodes: _Nodes, state: Ints, points: Floats, origin: Floats, limit: float, start: int, stop: int
) -> tuple[int, float]:
    """Gives the row at which it stopped, early if the nodes might run out, and the last squared radius."""
    fill, counts, errors, children, means = nodes
    shifted, squares = np.empty((1, len(origin))), np.empty(counts.shape[1])
    point = shifted[0]
    path, slots = np.empty(len(fill), np.int64), np.empty(len(fill), np.int64)
    square = 0.0
    for row in range(start, stop):
        for axis in range(len(point)):
            point[axis] = points[row, axis] - origin[axis]
        node, depth = state[_ROOT], 0
        while True:
            short_squares(shifted, 0, means[node], 0, fill[node], squares)
            nearest = first_nearest(squares, fill[node])
            if not fill[node] or children[node, nearest] == LEAF:
                break
            path[depth], slots[depth] = node, nearest
            node, depth = children[node, nearest], depth + 1
        if state[_NODES] + depth + 2 > len(fill):
            return row, square
        count, least = counts[node, nearest], squares[nearest]
        square = (errors[node, nearest] + least * count / (count + 1)) / (count + 1) if count else math.inf
        if fill[node] and square <= limit:
            _absorb(nodes, node, nearest, 1.0, point, 0.0)
        else:
            _put(nodes, node, fill[node], 1.0, point, 0.0, LEAF)
        while fill[node] == counts.shape[1]:
            fresh = state[_NODES]
            state[_NODES] += 1
            _split(nodes, node, fresh)
            if not depth:
                state[_ROOT] = path[0] = state[_NODES]
                state[_NODES] += 1
                slots[0], depth = 0, 1
            depth -= 1
            _sum_up(nodes, path[depth], slots[depth], node)
            node = path[depth]
            _sum_up(nodes, node, fill[node], fresh)
        for level in range(depth):
            _absorb(nodes, path[level], slots[level], 1.0, point, 0.0)
    return stop, square
