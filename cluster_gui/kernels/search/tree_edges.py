"""Borůvka's edges, found on a k-d tree."""

import math
from typing import NamedTuple

import numpy as np

from cluster_gui.core.arrays import Floats, Ints
from cluster_gui.kernels.blocks import lowest_up_to
from cluster_gui.kernels.distances import Norm, reduced_to_block
from cluster_gui.kernels.distinct import Distinct
from cluster_gui.kernels.jit import borrowing_kernel, inline_kernel, kernel
from cluster_gui.kernels.lanes import WIDTH, equal_to, greater, least_lane, lesser, load, spread, store, where
from cluster_gui.kernels.parallel import in_parts
from cluster_gui.kernels.search.core_distances import reduced_core_distances
from cluster_gui.kernels.search.kdtree import (
    MAX_DEPTH,
    KDTree,
    build_tree,
    reduced_between_boxes,
)
from cluster_gui.kernels.search.spanning_tree import NO_EDGE, Forest, SpanningTree
from cluster_gui.kernels.search.vicinity import (
    descend,
    leaf_to_box,
    leaves_in_a_part,
    start_walk,
)

_MIXED = -1


class _Scratch(NamedTuple):
    stack: Ints
    seekers: Ints  # The slots of a leaf that look for an edge,
    near: Ints  # and those of them that may find it in another.
    gaps: Floats
    block: Floats


class KDSpanningTree(SpanningTree):
    """`points` are the distinct ones."""

    def __init__(self, points: Floats, distinct: Distinct, min_samples: int, norm: Norm) -> None:
        self._tree = tree = build_tree(points, 48 if points.shape[1] <= 4 else 128)
        cores = reduced_core_distances(tree, distinct.counts[tree.order], min_samples, norm.p)
        super().__init__(distinct, distinct.firsts[tree.order], cores, norm)

    def _find_edges(self) -> None:
        tree, p = self._tree, self.norm.p
        owners, least_cores = np.empty(len(tree.start), np.int64), np.empty(len(tree.start))
        _survey(tree, self.forest, owners, least_cores)

        def search(first: int, last: int) -> None:
            size = len(tree.order) // tree.first_leaf + 2
            seekers, near = np.empty((2, size), np.int64)
            gaps, block = np.empty((2, size))
            scratch = _Scratch(np.empty(MAX_DEPTH, np.int64), seekers, near, gaps, block)
            _search_leaves(tree, self.forest, owners, least_cores, p, scratch, first, last)

        in_parts(search, tree.first_leaf, leaves_in_a_part(tree, p))


@kernel
def _survey(tree: KDTree, forest: Forest, owners: Ints, least_cores: Floats) -> None:
    """For each node, the component that has all its slots, if one has, and its least core distance."""
    cores, components = forest.cores, forest.components
    for node in range(len(owners) - 1, 0, -1):
        if node < tree.first_leaf:
            owners[node] = owners[2 * node] if owners[2 * node] == owners[2 * node + 1] else _MIXED
            least_cores[node] = min(least_cores[2 * node], least_cores[2 * node + 1])
            continue
        owner, least = components[tree.start[node]], math.inf
        for slot in range(tree.start[node], tree.stop[node]):
            owner, least = owner if components[slot] == owner else _MIXED, min(least, cores[slot])
        owners[node], least_cores[node] = owner, least


@borrowing_kernel
def _search_leaves(
    tree: KDTree,
    forest: Forest,
    owners: Ints,
    least_cores: Floats,
    p: float,
    scratch: _Scratch,
    first: int,
    last: int,
) -> None:
    """Find the edge of each slot in these leaves, unless it is heavier than its component's limit.

    The slots of a leaf walk the tree together. Threads share the limits: whichever write lands is the weight
    of a real edge, so the lightest is found.
    """
    _, _, components, nearest, weights, limits = forest
    stack, seekers, near, gaps, _ = scratch
    for home in range(tree.first_leaf + first, tree.first_leaf + last):
        count, reach = 0, 0.0
        for own in range(tree.start[home], tree.stop[home]):
            seekers[count] = own
            count += (nearest[own] == NO_EDGE) & (weights[own] <= limits[components[own]])
        for own in seekers[:count]:
            weights[own] = limits[components[own]]  # A ceiling, until the walk ends.
            reach = max(reach, weights[own])
        depth = start_walk(stack, home) if count else 0
        while depth:
            depth -= 1
            node = stack[depth]
            if owners[node] == owners[home] != _MIXED or least_cores[node] > reach:
                continue
            if reduced_between_boxes(tree.low, tree.high, home, node, p) > reach:
                continue
            if node < tree.first_leaf:
                depth = descend(stack, depth, tree.low, tree.high, node, tree.points, seekers[0], p)
                continue
            leaf_to_box(tree, home, node, p, gaps)
            listed = 0
            for own in seekers[:count]:
                gap = max(gaps[own - tree.start[home]], least_cores[node])
                near[listed] = own
                listed += (gap <= weights[own]) & (components[own] != owners[node])
            for own in near[:listed]:
                _search_leaf(tree, forest, own, node, p, scratch)
            if listed:
                reach = 0.0
                for own in seekers[:count]:
                    limit = limits[components[own]] if nearest[own] == NO_EDGE else math.inf
                    weights[own] = min(weights[own], limit)
                    reach = max(reach, weights[own])


@inline_kernel
def _search_leaf(tree: KDTree, forest: Forest, own: int, leaf: int, p: float, scratch: _Scratch) -> None:
    rows, cores, components, nearest, weights, limits = forest
    start, stop, block, component = tree.start[leaf], tree.stop[leaf], scratch.block, components[own]
    reduced_to_block(tree.points, own, tree.axes, start, stop, p, block)
    least = far = spread(math.inf)
    for first in range(start, stop, WIDTH):
        left = stop - first
        edges = greater(load(block, (first - start,), left, math.inf), load(cores, (first,), left, 0.0))
        edges = where(equal_to(load(components, (first,), left, 0.0), component), far, edges)
        store(block, (first - start,), left, edges)
        least = lesser(edges, least)
    edge = max(least_lane(least), cores[own])
    if edge > weights[own] or edge == math.inf:
        return
    other = start + lowest_up_to(block, 0, stop - start, edge, rows, start)
    if edge < weights[own] or nearest[own] == NO_EDGE or rows[other] < rows[nearest[own]]:
        nearest[own], weights[own] = other, edge
        limits[component] = min(limits[component], edge)
