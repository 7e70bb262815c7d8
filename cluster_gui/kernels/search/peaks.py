"""The searches of density-peak clustering, on a k-d tree of distinct points.

`counts` says how many rows each slot stands for, so that heavy duplicates cost nothing.
"""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from cluster_gui.core.arrays import Flags, Floats, Ints, as_floats
from cluster_gui.core.progress import checkpoint
from cluster_gui.kernels.distances import (
    TOLERANCE,
    Norm,
    add_axis,
    is_euclidean,
    reach,
    reduced_to_block,
    to_distance,
)
from cluster_gui.kernels.jit import inline_kernel, kernel, summing_kernel
from cluster_gui.kernels.merges import snap
from cluster_gui.kernels.parallel import in_parts
from cluster_gui.kernels.search.kdtree import MAX_DEPTH, ROOT, KDTree, reduced_to_box
from cluster_gui.kernels.search.vicinity import NO_LEAF, descend, leaves_in_a_part, next_leaf, start_walk
from cluster_gui.kernels.tournament import precedes

NO_PARENT = -1
_NEGLIGIBLE = 28.0  # A term of exp(-28) = 7e-13 times the sum so far is left out.
_UNDERFLOW = 700.0
_VECTOR = 16
_TERMS_IN_A_PART = 2_000_000  # For one point of each leaf, if a huge cutoff makes every pair count.


def tree_densities(tree: KDTree, counts: Ints, norm: Norm, cutoff: float, gaussian: bool) -> Floats:
    """By slot. A point leaves itself out, but not its duplicates."""
    sums, wanted = as_floats(counts - 1), np.ones(len(tree.start), np.bool_)
    search = partial(
        _sum_weights, tree, wanted, np.append(counts, np.zeros(_VECTOR)), norm, cutoff, gaussian, sums
    )
    _over_leaves(tree, search, max(1, _TERMS_IN_A_PART // tree.points.size))
    return sums


def tree_nearest_denser(tree: KDTree, ranks: Ints, norm: Norm) -> tuple[Floats, Ints]:
    """By slot: the distance to, and row of, the nearest point of lower rank; the lowest row on a tie."""
    best_ranks = np.empty(len(tree.start), np.int64)
    level = tree.first_leaf
    best_ranks[level:] = np.minimum.reduceat(ranks, tree.start[level:])
    while level > ROOT:
        level //= 2
        best_ranks[level : 2 * level] = best_ranks[2 * level : 4 * level].reshape(-1, 2).min(axis=1)
    deltas, parents = np.empty(len(ranks)), np.empty(len(ranks), np.int64)
    search = partial(_search_denser, tree, ranks, best_ranks, norm, deltas, parents)
    _over_leaves(tree, search, max(1, leaves_in_a_part(tree, norm.p) // 4))
    return deltas, parents


def tree_border_densities(tree: KDTree, density: Floats, labels: Ints, norm: Norm, cutoff: float) -> Floats:
    """By slot: the greatest mean density of the point and one of another cluster within `cutoff`, else 0."""
    borders, wanted = np.zeros(len(labels)), np.ones(len(tree.start), np.bool_)
    firsts = tree.start[tree.first_leaf :]
    lowest, highest = np.minimum.reduceat(labels, firsts), np.maximum.reduceat(labels, firsts)
    search = partial(
        _search_borders, tree, wanted, density, labels, lowest, highest, norm.p, reach(cutoff, norm), borders
    )
    _over_leaves(tree, search, max(1, leaves_in_a_part(tree, norm.p) // 4))
    return borders


def _over_leaves(tree: KDTree, search: Callable[[int, int], None], size: int) -> None:
    def part(first: int, last: int) -> None:
        search(tree.first_leaf + first, tree.first_leaf + last)
        checkpoint(last / tree.first_leaf)

    in_parts(part, tree.first_leaf, size)


@inline_kernel
def decay(x: float) -> float:
    """exp(-x) for x >= 0, as the 1024th power of a short series: unlike `math.exp`, it vectorizes."""
    step = min(x, _UNDERFLOW) * (-1 / 1024)
    value = 1 / 120 + step * (1 / 720 + step * (1 / 5040))
    value = 1.0 + step * (1.0 + step * (1 / 2 + step * (1 / 6 + step * (1 / 24 + step * value))))
    for _ in range(10):
        value *= value
    return value if x < _UNDERFLOW else 0.0


@inline_kernel
def _exponent(reduced: float, norm: Norm, inverse_cutoff: float) -> float:
    """(distance / cutoff) squared."""
    if is_euclidean(norm):
        return reduced * inverse_cutoff * inverse_cutoff
    return (to_distance(reduced, norm) * inverse_cutoff) ** 2


@inline_kernel
def _reduced_across(low: Floats, high: Floats, node: int, other: int, p: float) -> float:
    """No point in one box is farther than this from a point in the other."""
    reduced = 0.0
    for axis in range(low.shape[1]):
        reduced = add_axis(
            reduced, max(high[node, axis] - low[other, axis], high[other, axis] - low[node, axis]), p
        )
    return reduced


@summing_kernel
def _gaussian_sum(
    block: Floats, counts: Floats, start: int, stop: int, norm: Norm, inverse_cutoff: float
) -> float:
    """Runs on into padding, since a remainder that fills no vector would take as long as all the rest."""
    total, padded = 0.0, -(-(stop - start) // _VECTOR) * _VECTOR
    for place in range(stop - start, padded):
        block[place] = math.inf
    for place in range(np.uint64(padded)):
        total += counts[np.uint64(start) + place] * decay(_exponent(block[place], norm, inverse_cutoff))
    return total


@summing_kernel
def _sum_within(block: Floats, counts: Floats, start: int, stop: int, limit: float) -> float:
    total = 0.0
    for place in range(np.uint64(stop - start)):
        total += counts[np.uint64(start) + place] * (block[place] <= limit)
    return total


@kernel
def _sum_weights(
    tree: KDTree,
    wanted: Flags,
    counts: Floats,
    norm: Norm,
    cutoff: float,
    gaussian: bool,
    sums: Floats,
    first: int,
    last: int,
) -> None:
    """Near leaves come first, so the Gaussian's horizon closes in as each sum grows."""
    _, points, axes, start, stop, low, high, first_leaf = tree
    stack, block = np.empty(MAX_DEPTH, np.int64), np.empty(len(points) // first_leaf + 1 + _VECTOR)
    horizons, zeros, within = np.empty(len(block)), np.zeros(len(block)), reach(cutoff, norm)
    for home in range(first, last):
        depth, limit, visited = start_walk(stack, home), math.inf, 0
        horizons[:], shared = math.inf, 0.0  # Rows of leaves that are wholly within reach of all.
        while True:
            leaf, depth = next_leaf(low, high, wanted, home, norm.p, limit, stack, depth)
            if leaf == NO_LEAF:
                break
            if not gaussian and leaf != home and _reduced_across(low, high, home, leaf, norm.p) <= within:
                shared += _sum_within(zeros, counts, start[leaf], stop[leaf], within)
                continue
            limit, visited = 0.0, visited + 1
            for place, slot in enumerate(range(start[home], stop[home])):
                if reduced_to_box(low, high, leaf, points, slot, norm.p) <= horizons[place]:
                    reduced_to_block(points, slot, axes, start[leaf], stop[leaf], norm.p, block)
                    if leaf == home:
                        block[place] = math.inf
                    if not gaussian:
                        sums[slot] += _sum_within(block, counts, start[leaf], stop[leaf], within)
                        horizons[place] = within
                    else:
                        sums[slot] += _gaussian_sum(block, counts, start[leaf], stop[leaf], norm, 1 / cutoff)
                        if visited < 4 or sums[slot] < 1.0:
                            exponent = min(_NEGLIGIBLE - math.log(sums[slot]), _UNDERFLOW)
                            horizons[place] = reach(cutoff * math.sqrt(exponent), norm)
                limit = max(limit, horizons[place])
        for slot in range(start[home], stop[home]):
            sums[slot] += shared


@kernel
def _search_denser(
    tree: KDTree,
    ranks: Ints,
    best_ranks: Ints,
    norm: Norm,
    deltas: Floats,
    parents: Ints,
    first: int,
    last: int,
) -> None:
    order, points, axes, start, stop, low, high, first_leaf = tree
    stack, block = np.empty(MAX_DEPTH, np.int64), np.empty(len(points) // first_leaf + 1)
    for home in range(first, last):
        for slot in range(start[home], stop[home]):
            nearest, limit, parent, depth = math.inf, math.inf, NO_PARENT, start_walk(stack, home)
            while depth:
                depth -= 1
                node = stack[depth]
                if (
                    best_ranks[node] >= ranks[slot]
                    or reduced_to_box(low, high, node, points, slot, norm.p) > limit
                ):
                    continue
                if node < first_leaf:
                    depth = descend(stack, depth, low, high, node, points, slot, norm.p)
                    continue
                reduced_to_block(points, slot, axes, start[node], stop[node], norm.p, block)
                for place, other in enumerate(range(start[node], stop[node])):
                    if (block[place] > limit) | (ranks[other] >= ranks[slot]):
                        continue
                    if parent == NO_PARENT or precedes(
                        snap(block[place]), order[other], snap(nearest), parent
                    ):
                        nearest, parent, limit = block[place], order[other], block[place] * (1 + TOLERANCE)
            deltas[slot], parents[slot] = to_distance(nearest, norm), parent


@kernel
def _search_borders(
    tree: KDTree,
    wanted: Flags,
    density: Floats,
    labels: Ints,
    lowest: Ints,
    highest: Ints,
    p: float,
    limit: float,
    borders: Floats,
    first: int,
    last: int,
) -> None:
    """`lowest` and `highest` are each leaf's range of labels."""
    _, points, axes, start, stop, low, high, first_leaf = tree
    stack, block = np.empty(MAX_DEPTH, np.int64), np.empty(len(points) // first_leaf + 1)
    for home in range(first, last):
        depth = start_walk(stack, home)
        while True:
            leaf, depth = next_leaf(low, high, wanted, home, p, limit, stack, depth)
            if leaf == NO_LEAF:
                break
            for slot in range(start[home], stop[home]):
                if lowest[leaf - first_leaf] == labels[slot] == highest[leaf - first_leaf]:
                    continue
                reduced_to_block(points, slot, axes, start[leaf], stop[leaf], p, block)
                for place, other in enumerate(range(start[leaf], stop[leaf])):
                    if block[place] <= limit and labels[other] != labels[slot]:
                        borders[slot] = max(borders[slot], (density[slot] + density[other]) / 2)
