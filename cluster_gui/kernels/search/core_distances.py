"""The radius around each point that holds a given number of rows, where a point may stand for many."""

import math
from functools import partial

import numpy as np

from cluster_gui.core.arrays import Floats, Ints
from cluster_gui.kernels.distances import reduced_to_block
from cluster_gui.kernels.jit import inline_kernel, kernel
from cluster_gui.kernels.parallel import in_parts
from cluster_gui.kernels.search.kdtree import MAX_DEPTH, KDTree, reduced_to_box
from cluster_gui.kernels.search.vicinity import descend, leaves_in_a_part, start_walk


def reduced_core_distances(tree: KDTree, counts: Ints, wanted: int, p: float) -> Floats:
    """By slot of the tree, as `counts` is. A point counts itself."""
    cores = np.zeros(len(counts))
    if wanted > 1:
        part = max(1, leaves_in_a_part(tree, p) * 8 // max(wanted, 8))
        in_parts(partial(_search, tree, counts, wanted, p, cores), tree.first_leaf, part)
    return cores


@kernel
def _search(tree: KDTree, counts: Ints, wanted: int, p: float, cores: Floats, first: int, last: int) -> None:
    """The nearest points so far are in a heap, farthest on top, which is dropped while the others suffice."""
    stack, block = np.empty(MAX_DEPTH, np.int64), np.empty(len(counts) // tree.first_leaf + 1)
    distances, weights = np.empty(wanted + 1), np.empty(wanted + 1, np.int64)
    for home in range(tree.first_leaf + first, tree.first_leaf + last):
        for own in range(tree.start[home], tree.stop[home]):
            size, held, radius, depth = 0, 0, math.inf, start_walk(stack, home)
            while depth:
                depth -= 1
                node = stack[depth]
                if reduced_to_box(tree.low, tree.high, node, tree.points, own, p) >= radius:
                    continue
                if node < tree.first_leaf:
                    depth = descend(stack, depth, tree.low, tree.high, node, tree.points, own, p)
                    continue
                start, stop = tree.start[node], tree.stop[node]
                reduced_to_block(tree.points, own, tree.axes, start, stop, p, block)
                for other in range(start, stop):
                    if block[other - start] < radius:
                        _push(distances, weights, size, block[other - start], counts[other])
                        size, held = size + 1, held + counts[other]
                        while held - weights[0] >= wanted:
                            size, held = size - 1, held - weights[0]
                            _pop(distances, weights, size)
                        if held >= wanted:
                            radius = distances[0]
            cores[own] = radius


@inline_kernel
def _push(distances: Floats, weights: Ints, place: int, distance: float, weight: int) -> None:
    """Put an entry in the hole at `place`, and let it rise."""
    while place and distances[(place - 1) >> 1] < distance:
        parent = (place - 1) >> 1
        distances[place], weights[place], place = distances[parent], weights[parent], parent
    distances[place], weights[place] = distance, weight


@inline_kernel
def _pop(distances: Floats, weights: Ints, last: int) -> None:
    """Drop the top: its hole sinks to the bottom, where the `last` entry fills it."""
    hole = 0
    while 2 * hole + 1 < last:
        child = 2 * hole + 1 + (distances[2 * hole + 2] > distances[2 * hole + 1])
        distances[hole], weights[hole], hole = distances[child], weights[child], child
    if hole < last:
        _push(distances, weights, hole, distances[last], weights[last])
