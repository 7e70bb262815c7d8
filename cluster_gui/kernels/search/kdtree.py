"""A balanced k-d tree in plain arrays. Node 1 is the root, and the children of node v are 2v and 2v + 1."""

import math
from functools import partial
from typing import NamedTuple

import numpy as np

from cluster_gui.core.arrays import Floats, Ints, as_floats
from cluster_gui.core.progress import checkpoint
from cluster_gui.kernels.distances import add_axis, is_planar
from cluster_gui.kernels.jit import inline_kernel, kernel
from cluster_gui.kernels.parallel import in_parts

ROOT = 1
MAX_DEPTH = 64  # Enough for the stack of any depth-first search.
_CACHED_POINTS = 8192  # A subtree this small is finished at once, while its rows are in the cache.
_AXIS_SAMPLE = 32


class KDTree(NamedTuple):
    """Node v holds slots `start[v]` to `stop[v]`, within the box `low[v]` to `high[v]`."""

    order: Ints  # The original row in each slot.
    points: Floats  # A row for each slot.
    axes: Floats  # The same with a row for each axis, for `reduced_to_block`.
    start: Ints
    stop: Ints
    low: Floats
    high: Floats
    first_leaf: int  # Nodes from here on are leaves; none is empty.


def build_tree(points: Floats, leaf_size: int = 32) -> KDTree:
    """`leaf_size`, at least 2, is the most points in a leaf."""
    checkpoint()
    count, columns = points.shape
    leaves = 1 << max(0, math.ceil(math.log2(count / leaf_size)))
    start, stop = np.zeros(2 * leaves, np.int64), np.full(2 * leaves, count)
    points, order, keys = as_floats(points), np.arange(count), np.empty(count)
    slotted, axes = np.empty((count, columns)), np.empty((columns, count))
    low, high = np.empty((2, 2 * leaves, columns))
    tree = KDTree(order, slotted, axes, start, stop, low, high, leaves)
    level = ROOT
    while level < leaves and count > _CACHED_POINTS * level:
        in_parts(partial(_split_nodes, points, tree, keys, level, 2 * level), level, 1)
        level *= 2

    def finish_subtrees(first: int, last: int) -> None:
        _split_nodes(points, tree, keys, level, leaves, first, last)
        _fill_leaves(points, tree, leaves + first * leaves // level, leaves + last * leaves // level)

    in_parts(finish_subtrees, level, 1)
    fit_inner_boxes(low, high)
    return tree


@inline_kernel
def reduced_to_box(low: Floats, high: Floats, node: int, points: Floats, point: int, p: float) -> float:
    """No point in the node's box is nearer than this."""
    return _between(low, high, node, points, points, point, p)


@inline_kernel
def reduced_between_boxes(low: Floats, high: Floats, node: int, other: int, p: float) -> float:
    """No point in one box is nearer than this to a point in the other."""
    return _between(low, high, node, low, high, other, p)


@inline_kernel
def _between(
    low: Floats, high: Floats, box: int, other_low: Floats, other_high: Floats, other: int, p: float
) -> float:
    this, that = np.uint64(box), np.uint64(other)

    def gap(axis: int) -> float:
        return float(
            max(low[this, axis] - other_high[that, axis], other_low[that, axis] - high[this, axis], 0.0)
        )

    if is_planar(low, p):
        return gap(0) ** 2 + gap(1) ** 2
    reduced = 0.0
    for axis in range(low.shape[1]):
        reduced = add_axis(reduced, gap(axis), p)
    return reduced


@inline_kernel
def stack_children(
    nodes: Ints, bounds: Floats, depth: int, node: int, to_left: float, to_right: float
) -> int:
    """Stack the node's children with the distances to their boxes, the nearer on top. Gives the new depth."""
    nearer = 2 * node + (to_right < to_left)
    nodes[depth], bounds[depth] = nearer ^ 1, max(to_left, to_right)
    nodes[depth + 1], bounds[depth + 1] = nearer, min(to_left, to_right)
    return depth + 2


@kernel
def _split_nodes(
    points: Floats, tree: KDTree, keys: Floats, level: int, end: int, first: int, last: int
) -> None:
    """Halve nodes `level + first` to `level + last` and their descendants before node `end`."""
    order, _, _, start, stop, _, _, _ = tree
    first, last = level + first, level + last
    while first < end:
        for node in range(first, last):
            rows, values = order[start[node] : stop[node]], keys[start[node] : stop[node]]
            axis = _widest_axis(points, rows)
            for slot in range(len(rows)):
                values[slot] = points[np.uint64(rows[slot]), axis]
            _select_median(values, rows)
            middle = start[node] + len(rows) // 2
            start[2 * node], stop[2 * node] = start[node], middle
            start[2 * node + 1], stop[2 * node + 1] = middle, stop[node]
        first, last = 2 * first, 2 * last


@inline_kernel
def _widest_axis(points: Floats, rows: Ints) -> int:
    widest, greatest = 0, -1.0
    for axis in range(points.shape[1]):
        low, high = math.inf, -math.inf
        for slot in range(0, len(rows), 1 + len(rows) // _AXIS_SAMPLE):
            low, high = min(low, points[rows[slot], axis]), max(high, points[rows[slot], axis])
        if high - low > greatest:
            widest, greatest = axis, high - low
    return widest


@inline_kernel
def _select_median(keys: Floats, rows: Ints) -> None:
    """Quickselect: afterwards no key in the first half is greater than any in the second."""
    first, last, middle, draw = 0, len(keys), len(keys) // 2, 1
    while first < middle < last:
        # Of a few scattered keys, so that no order of rows is slow, the one likeliest to be the median.
        size = last - first
        draw = (draw * 1103515245 + 12345) & 0x7FFFFFFF
        offset = (draw * (size // 3)) >> 31
        one, two, three = keys[first + offset], keys[first + size // 3 + offset], keys[last - 1 - offset]
        least, most = min(one, two), max(one, two)
        if 4 * (middle - first) < size:
            pivot = min(least, three)
        elif 4 * (last - middle) < size:
            pivot = max(most, three)
        else:
            pivot = max(least, min(most, three))
        split = _move_forward(keys, rows, first, last, pivot, False)
        if split > middle:
            last = split
        elif split > first:
            first = split
        else:
            first = _move_forward(keys, rows, first, last, pivot, True)


@inline_kernel
def _move_forward(keys: Floats, rows: Ints, first: int, last: int, pivot: float, or_equal: bool) -> int:
    """Lomuto's partition, with no branch to mispredict. Gives the end of the keys below `pivot`."""
    end = first
    for slot in range(np.uint64(first), np.uint64(last)):
        key, row = keys[slot], rows[slot]
        keys[slot], rows[slot] = keys[np.uint64(end)], rows[np.uint64(end)]
        keys[np.uint64(end)], rows[np.uint64(end)] = key, row
        end += key <= pivot if or_equal else key < pivot
    return end


@kernel
def _fill_leaves(points: Floats, tree: KDTree, first: int, last: int) -> None:
    order, slotted, axes, start, stop, low, high, _ = tree
    for leaf in range(first, last):
        for axis in range(len(axes)):
            least, greatest = math.inf, -math.inf
            for slot in range(start[leaf], stop[leaf]):
                coordinate = slotted[slot, axis] = axes[axis, slot] = points[order[slot], axis]
                least, greatest = min(least, coordinate), max(greatest, coordinate)
            low[leaf, axis], high[leaf, axis] = least, greatest


@kernel
def fit_inner_boxes(low: Floats, high: Floats) -> None:
    for node in range(len(low) // 2 - 1, 0, -1):
        for axis in range(low.shape[1]):
            low[node, axis] = min(low[2 * node, axis], low[2 * node + 1, axis])
            high[node, axis] = max(high[2 * node, axis], high[2 * node + 1, axis])
