"""Borůvka's minimum spanning tree on a k-d tree, for single linkage and HDBSCAN.

In each round, every component takes its lightest edge to another. An edge weighs the greatest of its length
and its ends' core distances. Equal edges are ordered by their rows, so there is exactly one such tree.
"""

import math
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from cluster_gui.core.arrays import Floats, Ints
from cluster_gui.core.progress import checkpoint
from cluster_gui.kernels.distances import Norm, reduced_to_block, to_distance
from cluster_gui.kernels.distinct import Distinct
from cluster_gui.kernels.jit import inline_kernel, kernel
from cluster_gui.kernels.labels import find_root
from cluster_gui.kernels.merges import (
    Merges,
    empty_merges,
    merge_duplicates,
    pair_rank,
    pair_ranks,
    snapped,
)
from cluster_gui.kernels.parallel import in_parts
from cluster_gui.kernels.search.core_distances import reduced_core_distances
from cluster_gui.kernels.search.kdtree import (
    MAX_DEPTH,
    KDTree,
    build_tree,
    reduced_between_boxes,
    reduced_to_box,
)
from cluster_gui.kernels.search.vicinity import descend, leaves_in_a_part, start_walk
from cluster_gui.kernels.tournament import precedes

_NONE = -1


class _Forest(NamedTuple):
    """By slot of the k-d tree, in reduced distances. A component is named by one of its slots."""

    rows: Ints
    cores: Floats
    components: Ints
    nearest: Ints  # The other end of the slot's lightest edge out of its component, if known.
    weights: Floats  # That edge's weight, or else a lower bound on it.
    limits: Floats  # For each component, the weight of some edge out of it.
    owners: Ints  # For each node, the component that has all its slots, if one has.
    least_cores: Floats  # For each node.


class SpanningTree:
    """The first `done` of `edges` are known, in no order of weight. `cores` is in true distances, by row."""

    def __init__(self, points: Floats, distinct: Distinct, min_samples: int, norm: Norm) -> None:
        self.tree = tree = build_tree(points[distinct.firsts], 32 if points.shape[1] <= 4 else 64)
        rows, nodes = distinct.firsts[tree.order], len(tree.start)
        reduced = reduced_core_distances(tree, distinct.counts[tree.order], min_samples, norm.p)
        firsts = distinct.firsts[distinct.groups]
        self.cores = _true_distances(reduced, rows, len(points), norm)[firsts]
        self.edges, self.norm = empty_merges(len(points) - 1), norm
        self.done = merge_duplicates(firsts, self.edges)
        self.edges.heights[: self.done] = self.cores[self.edges.these[: self.done]]
        self.forest = _Forest(
            rows,
            reduced,
            np.arange(len(rows)),
            np.full(len(rows), _NONE),
            reduced.copy(),
            np.empty(len(rows)),
            np.empty(nodes, np.int64),
            np.empty(nodes),
        )

    @property
    def progress(self) -> float:
        """After a round. Each divides the number of components by about the same factor."""
        count = len(self.edges.heights) + 1
        return 1.0 - math.log(count - self.done, count)

    def rounds(self) -> Iterator[int]:
        """Yields the number of edges that were known before each round."""
        tree, total = self.tree, len(self.edges.heights)
        while self.done < total:
            _begin_round(tree, self.forest)
            part = leaves_in_a_part(tree, self.norm.p)
            in_parts(partial(_find_edges, tree, self.forest, self.norm.p), tree.first_leaf, part)
            known, self.done = self.done, _join(self.forest, self.norm, self.edges, self.done)
            yield known

    def grown(self) -> Merges:
        """`merges`, after all the rounds."""
        for _ in self.rounds():
            checkpoint(self.progress)
        return self.merges()

    def merges(self) -> Merges:
        """The finished tree's edges from the lightest on, equal ones by their rows."""
        these, those, heights = self.edges
        keys = snapped(heights)
        order = np.argsort(keys)
        checkpoint()
        ranked = keys[order]
        repeated = np.r_[False, ranked[1:] == ranked[:-1]]
        tied = np.flatnonzero(repeated | np.roll(repeated, -1))[: len(order)]
        edges = order[tied]
        order[tied] = edges[np.lexsort((pair_ranks(these[edges], those[edges]), keys[edges]))]
        checkpoint()
        return Merges(these[order], those[order], np.maximum.accumulate(heights[order]))


@kernel
def _true_distances(reduced: Floats, rows: Ints, count: int, norm: Norm) -> Floats:
    distances = np.empty(count)
    for slot, row in enumerate(rows):
        distances[row] = to_distance(reduced[slot], norm)
    return distances


@kernel
def _begin_round(tree: KDTree, forest: _Forest) -> None:
    _, cores, components, nearest, weights, limits, owners, least_cores = forest
    for slot in range(len(limits)):
        limits[slot] = math.inf
    for slot, component in enumerate(components):
        if nearest[slot] == _NONE or components[nearest[slot]] == component:
            nearest[slot] = _NONE
        else:
            limits[component] = min(limits[component], weights[slot])
    for node in range(len(owners) - 1, 0, -1):
        if node < tree.first_leaf:
            owners[node] = owners[2 * node] if owners[2 * node] == owners[2 * node + 1] else _NONE
            least_cores[node] = min(least_cores[2 * node], least_cores[2 * node + 1])
            continue
        owner, least = components[tree.start[node]], math.inf
        for slot in range(tree.start[node], tree.stop[node]):
            owner, least = owner if components[slot] == owner else _NONE, min(least, cores[slot])
        owners[node], least_cores[node] = owner, least


@kernel
def _find_edges(tree: KDTree, forest: _Forest, p: float, first: int, last: int) -> None:
    """Find the edge of each slot in these leaves, unless it is heavier than its component's limit.

    Threads share the limits. Whichever write lands is the weight of a real edge, so the lightest is found.
    """
    rows, cores, components, nearest, weights, limits, owners, least_cores = forest
    stack, block = np.empty(MAX_DEPTH, np.int64), np.empty(len(rows) // tree.first_leaf + 1)
    for home in range(tree.first_leaf + first, tree.first_leaf + last):
        if owners[home] != _NONE and _is_inland(tree, owners, home, limits[owners[home]], p, stack):
            continue
        for own in range(tree.start[home], tree.stop[home]):
            component = components[own]
            found, weight = _NONE, limits[component]
            if nearest[own] != _NONE or weights[own] > weight:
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
                            edge == weight and (found == _NONE or rows[other] < rows[found])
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


@kernel
def _join(forest: _Forest, norm: Norm, edges: Merges, done: int) -> int:
    """Add each component's lightest edge to `edges`. Returns how many there are by then."""
    rows, _, components, nearest, weights, _, _, _ = forest
    lightest, ranks = np.full(len(rows), _NONE), np.empty(len(rows), np.int64)
    for slot, other in enumerate(nearest):
        if other != _NONE:
            component, rank = components[slot], pair_rank(rows[slot], rows[other])
            rival = lightest[component]
            if rival == _NONE or precedes(weights[slot], rank, weights[rival], ranks[component]):
                lightest[component], ranks[component] = slot, rank
    for slot in lightest:
        if slot != _NONE:
            one, other = find_root(components, slot), find_root(components, nearest[slot])
            if one != other:
                components[max(one, other)] = min(one, other)
                ends = rows[slot], rows[nearest[slot]]
                edges.these[done], edges.those[done] = min(ends), max(ends)
                edges.heights[done] = to_distance(weights[slot], norm)
                done += 1
    for slot in range(len(rows)):
        components[slot] = components[components[slot]]
    return done
