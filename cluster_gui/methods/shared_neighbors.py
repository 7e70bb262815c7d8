"""The graph of shared neighbors, and the modularity of a division of it."""

from functools import partial
from typing import NamedTuple, Self

import numpy as np

from cluster_gui.core.arrays import Floats, Ints, as_floats, as_ints
from cluster_gui.data.geometry import Geometry
from cluster_gui.kernels.jit import kernel
from cluster_gui.kernels.parallel import in_parts

_WORK_IN_A_PART = 5_000_000
RESOLUTIONS = (0.03, 0.06, 0.12, 0.25, 0.5, 1.0)  # From a few long clusters to the usual modularity.
_MOST_DIMENSIONS = 10  # Data in more columns seldom fills them.
_POINTS_PER_NEIGHBOR = 6  # Among few points, more neighbors would reach across every gap.


class Network(NamedTuple):
    """Weighted links in compressed rows, each listed from both ends. Loops count in degrees only."""

    starts: Ints
    targets: Ints
    weights: Floats
    degrees: Floats


class SharedNeighbors(NamedTuple):
    """A node for each distinct point. A link weighs the Jaccard index of its ends' neighborhoods."""

    rows: Ints  # The first row of each node.
    node_of_row: Ints
    graph: Network

    @classmethod
    def of(cls, geometry: Geometry, n_neighbors: int) -> Self:
        from scipy import sparse

        firsts, groups, _ = geometry.distinct()
        nodes = len(firsts)
        linked = min(n_neighbors, nodes - 1)
        search = geometry.take(firsts).search()
        slots = np.argsort(search.order)  # In the search's order, neighbors are near in memory too.
        neighbors = as_ints(slots[search.neighbors(linked + 1, search.order)[1]])
        size = max(1, _WORK_IN_A_PART // (linked + 1) ** 2)
        weights = np.concatenate(in_parts(partial(_overlaps, neighbors), nodes, size))
        starts = np.arange(nodes + 1) * (linked + 1)
        links = sparse.csr_array((weights.ravel(), neighbors.ravel(), starts), (nodes, nodes))
        links = (links + links.T) / 2
        graph = Network(
            as_ints(links.indptr), as_ints(links.indices), as_floats(links.data), as_floats(links.sum(axis=1))
        )
        return cls(firsts[search.order], slots[groups], graph)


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


@kernel
def _overlaps(neighbors: Ints, start: int, stop: int) -> Floats:
    """For some nodes, the Jaccard index of their neighbors and each neighbor's; 0 for the node itself."""
    width = neighbors.shape[1]
    indices, is_neighbor = np.zeros((stop - start, width)), np.zeros(len(neighbors), np.uint8)
    for node in range(start, stop):
        for place in range(width):
            is_neighbor[neighbors[node, place]] = 1
        for place in range(width):
            other, shared = neighbors[node, place], 0
            if other != node:
                for further in range(width):
                    shared += is_neighbor[neighbors[other, further]]
                indices[node - start, place] = shared / (2 * width - shared)
        for place in range(width):
            is_neighbor[neighbors[node, place]] = 0
    return indices


@kernel
def inward_weights(graph: Network, communities: Ints) -> Floats:
    """Each node's weight to the rest of its community."""
    inward = np.zeros(len(communities))
    for node in range(len(communities)):
        for link in range(graph.starts[node], graph.starts[node + 1]):
            if communities[graph.targets[link]] == communities[node]:
                inward[node] += graph.weights[link]
    return inward
