"""Fixed-radius searches, made for all the points of one leaf of a k-d tree at once."""

from functools import partial

import numpy as np

from cluster_gui.core.arrays import Flags, Floats, Ints
from cluster_gui.kernels.blocks import count_up_to, mask_up_to
from cluster_gui.kernels.distances import add_axis_to_lanes, reduced_to_block, slowness
from cluster_gui.kernels.jit import inline_kernel, kernel
from cluster_gui.kernels.lanes import MASK_BITS, WIDTH, count_bits, greater, load, spread, store
from cluster_gui.kernels.parallel import in_parts
from cluster_gui.kernels.search.kdtree import MAX_DEPTH, ROOT, KDTree, reduced_between_boxes, reduced_to_box

NO_LEAF = 0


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
    """`reduced_to_box` from each of the leaf's points to a node."""
    start, stop, zeros = tree.start[leaf], tree.stop[leaf], spread(0.0)
    for first in range(start, stop, WIDTH):
        reduced = zeros
        for axis in range(len(tree.axes) if leaf != node else 0):
            at = load(tree.axes, (axis, first), stop - first, 0.0)
            gaps = greater(
                greater(spread(tree.low[node, axis]) - at, at - spread(tree.high[node, axis])), zeros
            )
            reduced = add_axis_to_lanes(reduced, gaps, p)
        store(block, (first - start,), stop - first, reduced)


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
                if leaf == home or reduced_to_box(low, high, leaf, points, slot, p) <= limit:
                    reduced_to_block(points, slot, axes, start[leaf], stop[leaf], p, block)
                    size = stop[leaf] - start[leaf]
                    mask = mask_up_to(block, 0, size, limit)
                    counts[slot] += count_bits(mask) if size <= MASK_BITS else count_up_to(block, size, limit)
                    if leaf == home:
                        masks[slot] = mask
                short[kept] = slot
                kept += counts[slot] < enough
            remaining = kept
