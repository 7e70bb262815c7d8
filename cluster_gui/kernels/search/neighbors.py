"""Nearest-neighbor searches on a k-d tree."""

import math
from functools import partial

import numpy as np

from cluster_gui.core.arrays import Floats, Ints
from cluster_gui.kernels.blocks import first_up_to, least_value
from cluster_gui.kernels.distances import Norm, reduced_to_block, to_distance
from cluster_gui.kernels.jit import kernel
from cluster_gui.kernels.parallel import in_parts
from cluster_gui.kernels.search.kdtree import MAX_DEPTH, ROOT, KDTree, reduced_to_box, stack_children

_TERMS_IN_A_PART = 50_000_000


def nearest_neighbors(tree: KDTree, queries: Floats, count: int, norm: Norm) -> tuple[Floats, Ints]:
    """Distances to, and rows of, each query's `count` nearest points, nearest first.

    A query that is in the tree finds itself. Queries in the tree's own order (`tree.points`) are fastest.
    """
    distances, rows = np.full((len(queries), count), math.inf), np.zeros((len(queries), count), np.int64)
    least = min(16, 1 + _TERMS_IN_A_PART // tree.points.size)  # Even if the tree rules nothing out.
    part = max(least, 8192 // queries.shape[1] ** 2)
    in_parts(partial(_search, tree, queries, norm, distances, rows), len(queries), part)
    return distances, rows


@kernel
def _search(
    tree: KDTree, queries: Floats, norm: Norm, best: Floats, rows: Ints, first: int, last: int
) -> None:
    nodes, bounds = np.empty(MAX_DEPTH, np.int64), np.empty(MAX_DEPTH)
    block = np.empty(len(tree.order) // tree.first_leaf + 1)
    worst = best.shape[1] - 1
    for query in range(first, last):
        nodes[0], bounds[0], depth = ROOT, 0.0, 1
        while depth:
            depth -= 1
            node = nodes[depth]
            if bounds[depth] >= best[query, worst]:
                continue
            if node < tree.first_leaf:
                left = reduced_to_box(tree.low, tree.high, 2 * node, queries, query, norm.p)
                right = reduced_to_box(tree.low, tree.high, 2 * node + 1, queries, query, norm.p)
                depth = stack_children(nodes, bounds, depth, node, left, right)
                continue
            start, stop = tree.start[node], tree.stop[node]
            reduced_to_block(queries, query, tree.axes, start, stop, norm.p, block)
            while True:  # Nearest first, so that few are listed only to be pushed out.
                reduced, rank = least_value(block, stop - start), worst
                if reduced >= best[query, worst]:
                    break
                while rank and best[query, rank - 1] > reduced:
                    best[query, rank], rows[query, rank] = best[query, rank - 1], rows[query, rank - 1]
                    rank -= 1
                slot = first_up_to(block, stop - start, reduced)
                best[query, rank], rows[query, rank] = reduced, tree.order[start + slot]
                block[slot] = math.inf
        for rank in range(worst + 1):
            best[query, rank] = to_distance(best[query, rank], norm)
