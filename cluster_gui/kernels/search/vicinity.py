"""Fixed-radius searches, made for all the points of one leaf of a k-d tree at once."""

from functools import partial

import numpy as np

from cluster_gui.core.arrays import Flags, Floats, Ints
from cluster_gui.kernels.distances import add_axis, reduced_to_block, slowness
from cluster_gui.kernels.jit import inline_kernel, kernel
from cluster_gui.kernels.parallel import in_parts
from cluster_gui.kernels.search.kdtree import MAX_DEPTH, ROOT, KDTree, reduced_between_boxes, reduced_to_box

NO_LEAF = 0
MASK_BITS = 64


@inline_kernel
def start_walk(stack: Ints, home: int) -> int:
    """Stack nodes that cover the tree, with the leaf `home` on top and its nearer relatives next."""
    levels = 0
    while home >> levels > ROOT:
        levels += 1
    for level in range(levels):
        stack[levels - 1 - level] = (home >> level) ^ 1
    stack[levels] = home
    return levels + 1


@inline_kernel
def descend(
    stack: Ints, depth: int, low: Floats, high: Floats, node: int, points: Floats, point: int, p: float
) -> int:
    """Stack the node's children, with the one nearer to the point on top. Returns the new depth."""
    left = reduced_to_box(low, high, 2 * node, points, point, p)
    nearer = 2 * node + (reduced_to_box(low, high, 2 * node + 1, points, point, p) < left)
    stack[depth], stack[depth + 1] = nearer ^ 1, nearer
    return depth + 2


@inline_kernel
def next_leaf(
    low: Floats, high: Floats, wanted: Flags, home: int, p: float, limit: float, stack: Ints, depth: int
) -> tuple[int, int]:
    """The walk's next leaf within reduced distance `limit` of `home`, or NO_LEAF; and the stack's new depth.

    Nothing below a node that is not `wanted` is visited.
    """
    while depth:
        depth -= 1
        node = stack[depth]
        if wanted[node] and reduced_between_boxes(low, high, home, node, p) <= limit:
            if 2 * node >= len(wanted):
                return node, depth
            stack[depth], stack[depth + 1] = 2 * node + 1, 2 * node
            depth += 2
    return NO_LEAF, 0


@inline_kernel
def leaf_to_box(tree: KDTree, leaf: int, node: int, p: float, block: Floats) -> None:
    """`reduced_to_box` from each of the leaf's points to a node, by vector instructions."""
    first, count = np.uint64(tree.start[leaf]), np.uint64(tree.stop[leaf] - tree.start[leaf])
    for place in range(count):
        block[place] = 0.0
    for axis in range(len(tree.axes) if leaf != node else 0):
        low, high = tree.low[node, axis], tree.high[node, axis]
        for place in range(count):
            coordinate = tree.axes[axis, first + place]
            gap = max(low - coordinate, coordinate - high, 0.0)
            block[place] = block[place] + gap * gap if p == 2.0 else add_axis(block[place], gap, p)


@inline_kernel
def count_up_to(block: Floats, count: int, limit: float) -> int:
    """How many of the first `count` values are at most `limit`."""
    within = 0
    for slot in range(np.uint64(count)):
        within += block[slot] <= limit
    return within


@inline_kernel
def _mask_up_to(block: Floats, count: int, limit: float) -> int:
    mask = 0
    for slot in range(count):
        mask |= (1 if block[np.uint64(slot)] <= limit else 0) << slot
    return mask


def leaves_in_a_part(tree: KDTree, p: float) -> int:
    """Few enough for `in_parts`, even with so many columns that the tree rules nothing out."""
    count, columns = tree.points.shape
    return max(1, (256 if columns <= 3 else min(256, 10**7 // (count * columns))) // slowness(p))


def count_neighbors(tree: KDTree, p: float, limit: float, enough: int) -> tuple[Ints, Ints]:
    """For each slot, the points within reduced distance `limit`, itself included, or at least `enough`.

    Also which of its own leaf's first MASK_BITS they are, as the bits of a mask.
    """
    counts, masks = np.zeros((2, len(tree.order)), np.int64)
    wanted = np.ones(len(tree.start), np.bool_)
    in_parts(
        partial(_count, tree, wanted, p, limit, enough, counts, masks),
        tree.first_leaf,
        leaves_in_a_part(tree, p),
    )
    return counts, masks


@kernel
def _count(
    tree: KDTree,
    wanted: Flags,
    p: float,
    limit: float,
    enough: int,
    counts: Ints,
    masks: Ints,
    first: int,
    last: int,
) -> None:
    _, points, axes, start, stop, low, high, first_leaf = tree
    stack, block = np.empty(MAX_DEPTH, np.int64), np.empty(len(points) // first_leaf + 1)
    short = np.empty(len(block), np.int64)  # The home leaf's slots that do not have enough yet.
    for home in range(first_leaf + first, first_leaf + last):
        remaining, depth = stop[home] - start[home], start_walk(stack, home)
        for place in range(remaining):
            short[place] = start[home] + place
        while remaining:
            leaf, depth = next_leaf(low, high, wanted, home, p, limit, stack, depth)
            if leaf == NO_LEAF:
                break
            kept = 0
            for place in range(remaining):
                slot = short[place]
                if reduced_to_box(low, high, leaf, points, slot, p) <= limit:
                    reduced_to_block(points, slot, axes, start[leaf], stop[leaf], p, block)
                    counts[slot] += count_up_to(block, stop[leaf] - start[leaf], limit)
                    if leaf == home:
                        masks[slot] = _mask_up_to(block, min(MASK_BITS, stop[leaf] - start[leaf]), limit)
                short[kept] = slot
                kept += counts[slot] < enough
            remaining = kept
