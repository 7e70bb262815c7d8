"""The weighted graph of near neighbors that t-SNE and UMAP lay out."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cluster_gui.core.arrays import Floats, Ints, as_floats
from cluster_gui.core.progress import checkpoint
from cluster_gui.data.geometry import Search
from cluster_gui.kernels.jit import kernel
from cluster_gui.kernels.parallel import in_parts

Singles = NDArray[np.float32]  # Precise enough for a picture, and twice as many fit a vector instruction.
Nodes = NDArray[np.uint32]

_EDGES_IN_A_PART = 100_000
_ONE_WAY = -1.0


class Affinities(NamedTuple):
    """Node i has the edges `starts[i]` to `starts[i + 1]`. Every edge is listed at both of its ends."""

    starts: Ints
    ends: Nodes
    weights: Singles


def neighbor_graph(
    search: Search,
    count: int,
    weigh: Callable[[Floats], Singles],
    join: Callable[[Singles, Singles], Singles],
) -> Affinities:
    """Edges to each point's `count` nearest. Node i is point `search.order[i]`, so neighbors share the cache.

    `weigh` turns rows of rising distances into weights. `join` makes one weight of those that an edge has
    from its two ends, and must leave one alone if the other is zero.
    """
    size, part = len(search.order), max(1, _EDGES_IN_A_PART // count)
    distances, found = search.neighbors(count + 1, search.order)
    node_of = np.empty(size, np.uint32)
    node_of[search.order] = np.arange(size)
    neighbors = np.empty((size, count), np.uint32)
    outward, inward = np.empty((2, size, count), np.float32)

    def weigh_edges(start: int, stop: int) -> None:
        nodes = node_of[found[start:stop]]
        # A point need not come first among those that are no distance from it.
        itself = nodes[:, 1:] == np.arange(start, stop)[:, None]
        neighbors[start:stop] = np.where(itself, nodes[:, :1], nodes[:, 1:])
        outward[start:stop] = weigh(as_floats(distances[start:stop, 1:]))

    in_parts(weigh_edges, size, part)
    in_parts(partial(_weights_back, neighbors, outward, inward), size, part)
    spans = [slice(start, start + part) for start in range(0, size, part)]
    starts = np.full(size + 1, count)
    starts[0] = 0
    for span in spans:
        checkpoint()
        np.add.at(starts[1:], neighbors[span][inward[span] == _ONE_WAY], 1)
    starts = starts.cumsum()
    graph = Affinities(starts, np.empty(starts[-1], np.uint32), np.empty(starts[-1], np.float32))
    free = starts[:-1] + count
    for span in spans:
        checkpoint()
        joined = join(outward[span], inward[span].clip(0))
        _list_edges(span.start, neighbors[span], joined, inward[span], graph, free)
    return graph


@kernel
def _weights_back(neighbors: Nodes, outward: Singles, inward: Singles, first: int, last: int) -> None:
    """The weight that each neighbor gives to the node, if it counts the node among its own."""
    for node in range(first, last):
        for rank in range(neighbors.shape[1]):
            other, found = neighbors[node, rank], np.int32(-1)
            for place in range(neighbors.shape[1]):  # Without an early exit, so that it is vectorized.
                found = max(found, np.int32(place if neighbors[other, place] == node else -1))
            inward[node, rank] = outward[other, found] if found >= 0 else _ONE_WAY


@kernel
def _list_edges(
    first: int, neighbors: Nodes, weights: Singles, inward: Singles, graph: Affinities, free: Ints
) -> None:
    """A node's own neighbors come first; `free` is where the next edge that only arrives there goes."""
    starts, ends, listed = graph
    for row in range(len(neighbors)):
        for rank in range(neighbors.shape[1]):
            other, edge = neighbors[row, rank], starts[first + row] + rank
            ends[edge], listed[edge] = other, weights[row, rank]
            if inward[row, rank] == _ONE_WAY:
                ends[free[other]], listed[free[other]] = first + row, weights[row, rank]
                free[other] += 1
