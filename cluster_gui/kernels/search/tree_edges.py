"""Borůvka's edges, found on a k-d tree."""

import math
from functools import partial

import numpy as np

from cluster_gui.core.arrays import Floats, Ints
from cluster_gui.kernels.distances import Norm, reduced_to_block
from cluster_gui.kernels.distinct import Distinct
from cluster_gui.kernels.jit import inline_kernel, kernel
from cluster_gui.kernels.parallel import in_parts
from cluster_gui.kernels.search.core_distances import reduced_core_distances
from cluster_gui.kernels.search.kdtree import (
    MAX_DEPTH,
    KDTree,
    build_tree,
    reduced_between_boxes,
    reduced_to_box,
)
from cluster_gui.kernels.search.spanning_tree import NO_EDGE, Forest, SpanningTree
from cluster_gui.kernels.search.vicinity import descend, leaves_in_a_part, start_walk

_MIXED = -1


class KDSpanningTree(SpanningTree):
    """`points` are the distinct ones."""

    def __init__(self, points: Floats, distinct: Distinct, min_samples: int, norm: Norm) -> None:
        self._tree = tree = build_tree(points, 32 if points.shape[1] <= 4 else 64)
        cores = reduced_core_distances(tree, distinct.counts[tree.order], min_samples, norm.p)
        super().__init__(distinct, distinct.firsts[tree.order], cores, norm)

    def _find_edges(self) -> None:
        tree, p = self._tree, self.norm.p
        owners, least_cores = np.empty(len(tree.start), np.int64), np.empty(len(tree.start))
        _survey(tree, self.forest, owners, least_cores)
        search = partial(_search_leaves, tree, self.forest, owners, least_cores, p)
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


@kernel
def _search_leaves(
    tree: KDTree, forest: Forest, owners: Ints, least_cores: Floats, p: float, first: int, last: int
) -> None:
    """Find the edge of each slot in these leaves, unless it is heavier than its component's limit.

    Threads share the limits. Whichever write lands is the weight of a real edge, so the lightest is found.
    """
    rows, cores, components, nearest, weights, limits = forest
    stack, block = np.empty(MAX_DEPTH, np.int64), np.empty(len(rows) // tree.first_leaf + 1)
    for home in range(tree.first_leaf + first, tree.first_leaf + last):
        if owners[home] != _MIXED and _is_inland(tree, owners, home, limits[owners[home]], p, stack):
            continue
        for own in range(tree.start[home], tree.stop[home]):
            component = components[own]
            found, weight = NO_EDGE, limits[component]
            if nearest[own] != NO_EDGE or weights[own] > weight:
                continue
            depth = start_walk(stack, home)
            while depth:
                depth -= 1
                node = stack[depth]
                if owners[node] == component or least_cores[node] > weight:
                    continue
                if reduced_to_box(tree.low, tree.high, node, tree.points, own, p) > weight:
                    continue
                if node < tree.first_leaf:
                    depth = descend(stack, depth, tree.low, tree.high, node, tree.points, own, p)
                    continue
                start, stop = tree.start[node], tree.stop[node]
                reduced_to_block(tree.points, own, tree.axes, start, stop, p, block)
                for other in range(start, stop):
                    if block[other - start] <= weight and components[other] != component:
                        edge = max(block[other - start], cores[own], cores[other])
                        if edge < weight or (
                            edge == weight and (found == NO_EDGE or rows[other] < rows[found])
                        ):
                            found, weight = other, edge
            nearest[own], weights[own] = found, weight
            if weight < limits[component]:
                limits[component] = weight


@inline_kernel
def _is_inland(tree: KDTree, owners: Ints, home: int, limit: float, p: float, stack: Ints) -> bool:
    """Whether every leaf within `limit` of the leaf `home` belongs wholly to the same component."""
    depth = start_walk(stack, home)
    while depth:
        depth -= 1
        node = stack[depth]
        if (
            owners[node] != owners[home]
            and reduced_between_boxes(tree.low, tree.high, home, node, p) <= limit
        ):
            if node >= tree.first_leaf:
                return False
            stack[depth], stack[depth + 1] = 2 * node, 2 * node + 1
            depth += 2
    return True
