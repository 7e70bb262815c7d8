"""Following the nearest centers as they move, a whole box of points at a time (Kanungo et al. 2002).

The boxes form a balanced tree over the points in Z-order, numbered like a k-d tree's. They overlap a little,
but take one counting sort to build, where a k-d tree would cost more than all the rounds together.
"""

import math
from functools import partial
from typing import NamedTuple

import numpy as np

from cluster_gui.core.arrays import Floats, Ints
from cluster_gui.kernels.distances import TOLERANCE, is_nearer
from cluster_gui.kernels.jit import inline_kernel, kernel
from cluster_gui.kernels.parallel import in_parts
from cluster_gui.kernels.search.kdtree import MAX_DEPTH, fit_inner_boxes

MIXED = -1
AXES = 3  # Boxes and centers are padded with zeros to this many, as loops of a fixed length are faster.
_LEAST_ROWS = 20_000
_LEAF_SIZE = 64
_MOST_CELL_BITS = 20
_ROWS_IN_A_PART = 1 << 17
_PAIRS_IN_A_PART = 15_000_000


class _Boxes(NamedTuple):
    low: Floats
    high: Floats
    owners: Ints  # The label of all a node's points, or MIXED. It holds if every ancestor is MIXED.
    labels: Ints
    changed: Ints  # Room for the slots that change,
    former: Ints  # and the labels that they had.


class BoxFilter:
    """Like `hamerly.Bounds`, but its `points` and `labels` are in an order of its own."""

    @staticmethod
    def suits(points: Floats) -> bool:
        return len(points) >= _LEAST_ROWS and points.shape[1] <= AXES

    def __init__(self, points: Floats) -> None:
        count = len(points)
        self._leaves = leaves = 1 << math.ceil(math.log2(count / _LEAF_SIZE))
        self._slots = _z_order(points)
        self.labels = np.empty(count, np.int64)
        self.points = np.empty_like(points)
        low, high = np.zeros((2, 2 * leaves, AXES))
        owners, (changed, former) = np.empty(2 * leaves, np.int64), np.empty((2, count), np.int64)
        self._boxes = _Boxes(low, high, owners, self.labels, changed, former)
        in_parts(partial(_place, points, self._slots, self.points), count, _ROWS_IN_A_PART)
        in_parts(partial(_fit_leaves, self.points, low, high), leaves, _ROWS_IN_A_PART // _LEAF_SIZE)
        fit_inner_boxes(low, high)

    def restart(self, centers: Floats) -> None:
        self.labels[:] = self._boxes.owners[:] = MIXED

    def labels_by_row(self) -> Ints:
        return self.labels[self._slots]

    def in_own_order(self, values: Ints) -> Ints:
        ordered = np.empty_like(values)
        ordered[self._slots] = values
        return ordered

    def follow(self, centers: Floats) -> list[tuple[Ints, Ints]]:
        padded = np.zeros((len(centers), AXES))
        padded[:, : centers.shape[1]] = centers
        level = min(self._leaves, 1 << (len(self.points) * len(centers) // _PAIRS_IN_A_PART).bit_length())

        def filter_subtree(index: int, _: int) -> tuple[Ints, Ints]:
            start, stop = _filter(self.points, self._boxes, padded, level + index, level)
            return self._boxes.changed[start:stop], self._boxes.former[start:stop]

        return in_parts(filter_subtree, level, 1)


def _z_order(points: Floats) -> Ints:
    """Each row's slot along a Z-shaped curve through a grid."""
    count, columns = points.shape
    bits = min(_MOST_CELL_BITS, count.bit_length() - 2) // columns
    sample = np.sort(points[:: count // 2000], axis=0)
    low, high = sample[2], sample[-3]  # A far outlier must not squeeze the rest into one cell.
    scale = (1 << bits) / max(float((high - low).max()), 1e-300)
    steps = np.arange(1 << bits)
    spaced = sum(((steps >> bit & 1) << bit * columns for bit in range(bits)), np.zeros_like(steps))
    cells = np.empty(count, np.int64)
    in_parts(partial(_find_cells, points, low, scale, spaced, cells), count, _ROWS_IN_A_PART)
    _rank(cells, 1 << bits * columns)
    return cells


@kernel
def _find_cells(
    points: Floats, low: Floats, scale: float, spaced: Ints, cells: Ints, start: int, stop: int
) -> None:
    """`spaced` spreads the bits of a position on one axis, so that the other axes' bits fit between them."""
    for row in range(start, stop):
        cell = 0
        for axis in range(points.shape[1]):
            position = min(max((points[row, axis] - low[axis]) * scale, 0.0), len(spaced) - 1.0)
            cell |= spaced[int(position)] << axis
        cells[row] = cell


@kernel
def _rank(keys: Ints, limit: int) -> None:
    """Replace each key by its place in sorted order."""
    next_slot = np.zeros(limit + 1, np.uint32)
    for key in keys:
        next_slot[key + 1] += 1
    for key in range(limit):
        next_slot[key + 1] += next_slot[key]
    for row, key in enumerate(keys):
        keys[row] = next_slot[key]
        next_slot[key] += 1


@kernel
def _place(points: Floats, slots: Ints, slotted: Floats, start: int, stop: int) -> None:
    for row in range(np.uint64(start), np.uint64(stop)):
        slot = np.uint64(slots[row])
        for axis in range(points.shape[1]):
            slotted[slot, axis] = points[row, axis]


@inline_kernel
def _slots(node: int, level: int, count: int) -> tuple[int, int]:
    """The slots of a node, given the first node of its depth."""
    return count * (node - level) // level, count * (node - level + 1) // level


@kernel
def _fit_leaves(points: Floats, low: Floats, high: Floats, first: int, last: int) -> None:
    leaves = len(low) // 2
    for leaf in range(leaves + first, leaves + last):
        start, stop = _slots(leaf, leaves, len(points))
        for axis in range(points.shape[1]):
            least, greatest = math.inf, -math.inf
            for slot in range(start, stop):
                least, greatest = min(least, points[slot, axis]), max(greatest, points[slot, axis])
            low[leaf, axis], high[leaf, axis] = least, greatest


@inline_kernel
def _prune(low: Floats, high: Floats, node: int, centers: Floats, lists: Ints, first: int, last: int) -> int:
    """Append to `lists` those of its entries `first` to `last` that may be nearest somewhere in the box.

    A center is out if it loses to the one nearest the middle even at the corner that favors it most.
    """
    leader, least = 0, math.inf
    for entry in range(first, last):
        reduced = 0.0
        for axis in range(AXES):
            reduced += (0.5 * (low[node, axis] + high[node, axis]) - centers[lists[entry], axis]) ** 2
        if reduced < least:
            leader, least = lists[entry], reduced
    end = last
    for entry in range(first, last):
        center, to_center, to_leader = lists[entry], 0.0, 0.0
        for axis in range(AXES):
            corner = high[node, axis] if centers[center, axis] > centers[leader, axis] else low[node, axis]
            to_center += (corner - centers[center, axis]) ** 2
            to_leader += (corner - centers[leader, axis]) ** 2
        lists[end] = center
        end += to_center <= to_leader * (1.0 + TOLERANCE)
    return end


@inline_kernel
def _nearest_in_block(
    block: Floats, centers: Floats, lists: Ints, first: int, last: int, least: Floats, found: Ints
) -> None:
    for slot in range(_LEAF_SIZE):
        least[slot] = math.inf
    for entry in range(first, last):
        center = lists[entry]
        x, y, z = centers[center, 0], centers[center, 1], centers[center, 2]
        for slot in range(_LEAF_SIZE):
            new = (x - block[0, slot]) ** 2 + (y - block[1, slot]) ** 2 + (z - block[2, slot]) ** 2
            best, label = least[slot], found[slot]
            wins = is_nearer(new, best)
            found[slot] = center if wins else label
            least[slot] = new if wins else best


@kernel
def _filter(points: Floats, boxes: _Boxes, centers: Floats, top: int, level: int) -> tuple[int, int]:
    """Relabel the points under node `top`; returns the range of `changed` that lists the changes."""
    low, high, owners, labels, changed, former = boxes
    # The candidates of each node on the path from `top`, end to end and each in ascending order.
    lists, starts = np.empty(MAX_DEPTH * len(centers), np.int64), np.empty(MAX_DEPTH, np.int64)
    block, least, found = np.zeros((AXES, _LEAF_SIZE)), np.empty(_LEAF_SIZE), np.empty(_LEAF_SIZE, np.int64)
    for center in range(len(centers)):
        lists[center] = center
    starts[0], starts[1], node, depth = 0, len(centers), top, 0
    first_change = next_change = _slots(top, level, len(points))[0]
    while True:
        first = starts[depth + 1]
        last = starts[depth + 2] = _prune(low, high, node, centers, lists, starts[depth], first)
        owner = lists[first] if last == first + 1 else MIXED
        if owner == MIXED and 2 * node < len(owners):
            if owners[node] != MIXED:
                owners[2 * node] = owners[2 * node + 1] = owners[node]
            owners[node], node, depth = MIXED, 2 * node, depth + 1
            continue
        if owner == MIXED or owner != owners[node]:
            start, stop = _slots(node, level << depth, len(points))
            if owner == MIXED:
                for axis in range(points.shape[1]):
                    for slot in range(np.uint64(stop - start)):
                        block[axis, slot] = points[np.uint64(start) + slot, axis]
                _nearest_in_block(block, centers, lists, first, last, least, found)
            for slot in range(np.uint64(start), np.uint64(stop)):
                label = found[slot - np.uint64(start)] if owner == MIXED else owner
                if labels[slot] != label:
                    changed[next_change], former[next_change], labels[slot] = slot, labels[slot], label
                    next_change += 1
            owners[node] = owner
        while depth and node % 2:
            node, depth = node // 2, depth - 1
        if not depth:
            return first_change, next_change
        node += 1
