"""The graph of shared neighbors, and the modularity of a division of it."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple, Self

import numpy as np

from cluster_gui.core.arrays import AnyArray, Flags, Floats, Ints
from cluster_gui.core.progress import checkpoint
from cluster_gui.data.geometry import Geometry
from cluster_gui.kernels.jit import inline_kernel, kernel
from cluster_gui.kernels.parallel import in_parts

_WORK_IN_A_PART = 5_000_000
_LINKS_IN_A_PART = 1_000_000
_LISTED_AT_ONCE = 5_000_000
NODE = np.uint32  # Links take most of the memory, and unsigned indices need no check.
RESOLUTIONS = (0.03, 0.06, 0.12, 0.25, 0.5, 1.0)  # From a few long clusters to the usual modularity.
_MOST_DIMENSIONS = 10  # Data in more columns seldom fills them.
_POINTS_PER_NEIGHBOR = 6  # Among few points, more neighbors would reach across every gap.


class Network(NamedTuple):
    """Weighted links in compressed rows, each listed from both ends. Loops count in degrees only."""

    starts: Ints
    targets: AnyArray  # Of type NODE.
    weights: Floats
    degrees: Floats


class _Lists(NamedTuple):
    """A row for each node, and a column for each of its neighbors."""

    neighbors: AnyArray
    shared: AnyArray  # How many neighbors the two have in common; 0 for the node itself.
    mutual: Flags


class SharedNeighbors(NamedTuple):
    """A node for each distinct point. A link weighs the Jaccard index of its ends' neighborhoods."""

    rows: Ints  # The first row of each node.
    node_of_row: Ints
    graph: Network

    @classmethod
    def of(cls, geometry: Geometry, n_neighbors: int) -> Self:
        firsts, groups, _ = geometry.distinct()
        nodes = len(firsts)
        width = min(n_neighbors + 1, nodes)
        search = geometry.take(firsts).search()
        slots = np.argsort(search.order)  # In the search's order, neighbors are near in memory too.
        neighbors, shared = np.zeros((2, nodes, width), NODE)
        lists = _Lists(neighbors, shared, np.zeros((nodes, width), np.bool_))
        for batch in _runs(lists, _LISTED_AT_ONCE):
            lists.neighbors[batch] = slots[search.neighbors(width, search.order[batch])[1]]
        in_parts(partial(_compare_lists, lists), nodes, max(1, _WORK_IN_A_PART // width**2))
        return cls(firsts[search.order], slots[groups], _linked(lists))


def neighbors_among(distinct: int, wanted: int) -> int:
    return max(2, min(wanted, distinct // _POINTS_PER_NEIGHBOR))


def resolution_for_more_rows(resolution: float, ratio: float, columns: int) -> float:
    """Among more points a smaller share of the links crosses any cut, so less resolution does as much."""
    return float(f"{resolution / ratio ** (1 / min(max(columns, 2), _MOST_DIMENSIONS)):.2g}")


def owners(graph: Network) -> Ints:
    """The node from which each link starts."""
    return np.repeat(np.arange(len(graph.degrees)), np.diff(graph.starts))


def modularity(graph: Network, communities: Ints, resolution: float) -> float:
    """The share of weight inside communities, less `resolution` times what chance would put there.

    The graph must have no loops.
    """
    total = graph.degrees.sum()
    if not total:
        return 0.0
    inside = inward_weights(graph, communities).sum()
    shares = np.bincount(communities, graph.degrees) / total
    return float(inside / total - resolution * shares @ shares)


def weight_table(graph: Network) -> Floats:
    table = np.zeros((len(graph.degrees), len(graph.degrees)))
    table[owners(graph), graph.targets] = graph.weights
    return table


def _runs(lists: _Lists, links: int) -> Iterator[slice]:
    nodes, width = lists.neighbors.shape
    size = max(1, links // width)
    for start in range(0, nodes, size):
        checkpoint()
        yield slice(start, min(start + size, nodes))


def _linked(lists: _Lists) -> Network:
    """Two nodes are linked if either lists the other, and half as strongly if only one does."""
    starts = np.zeros(len(lists.neighbors) + 1, np.int64)
    for run in _runs(lists, _LINKS_IN_A_PART):
        _count_links(lists, starts[1:], run.start, run.stop)
    np.cumsum(starts, out=starts)
    graph = Network(starts, np.empty(starts[-1], NODE), np.empty(starts[-1]), np.zeros(len(starts) - 1))
    ends = starts[:-1].copy()
    for run in _runs(lists, _LINKS_IN_A_PART):
        _add_links(lists, graph, ends, run.start, run.stop)
    return graph


@kernel
def _compare_lists(lists: _Lists, start: int, stop: int) -> None:
    neighbors, width = lists.neighbors, lists.neighbors.shape[1]
    is_neighbor = np.zeros(len(neighbors), np.uint8)
    for node in range(start, stop):
        for place in range(width):
            is_neighbor[neighbors[node, place]] = 1
        for place in range(width):
            other, shared, mutual = neighbors[node, place], 0, False
            if other != node:
                for further in range(width):
                    shared += is_neighbor[neighbors[other, further]]
                    mutual |= neighbors[other, further] == node
                lists.shared[node, place], lists.mutual[node, place] = shared, mutual
        for place in range(width):
            is_neighbor[neighbors[node, place]] = 0


@kernel
def _count_links(lists: _Lists, counts: Ints, start: int, stop: int) -> None:
    for node in range(start, stop):
        for place in range(lists.neighbors.shape[1]):
            if lists.shared[node, place]:
                counts[node] += 1
                if not lists.mutual[node, place]:
                    counts[lists.neighbors[node, place]] += 1


@kernel
def _add_links(lists: _Lists, graph: Network, ends: Ints, start: int, stop: int) -> None:
    """`ends` has the place of each node's next link."""
    width = lists.neighbors.shape[1]
    for node in range(start, stop):
        for place in range(width):
            other, shared = int(lists.neighbors[node, place]), lists.shared[node, place]
            if shared:
                weight = shared / (2 * width - shared)
                if not lists.mutual[node, place]:
                    weight /= 2
                    _add_link(graph, ends, other, node, weight)
                _add_link(graph, ends, node, other, weight)


@inline_kernel
def _add_link(graph: Network, ends: Ints, node: int, other: int, weight: float) -> None:
    graph.targets[ends[node]], graph.weights[ends[node]] = other, weight
    graph.degrees[node] += weight
    ends[node] += 1


def inward_weights(graph: Network, communities: Ints) -> Floats:
    """Each node's weight to the rest of its community."""
    inward = np.empty(len(communities))
    in_parts(partial(_sum_inward, graph, communities, inward), len(inward), nodes_in_a_part(graph))
    return inward


def nodes_in_a_part(graph: Network) -> int:
    """As many as can be worked through between two chances to cancel."""
    return max(1, _LINKS_IN_A_PART * len(graph.degrees) // max(1, len(graph.targets)))


@inline_kernel
def links_of(graph: Network, node: int) -> range:
    return range(np.uint64(graph.starts[node]), np.uint64(graph.starts[node + 1]))


@kernel
def _sum_inward(graph: Network, communities: Ints, inward: Floats, start: int, stop: int) -> None:
    for node in range(start, stop):
        total = 0.0
        for link in links_of(graph, node):
            weight = graph.weights[link]
            total += weight if communities[graph.targets[link]] == communities[node] else 0.0
        inward[node] = total
