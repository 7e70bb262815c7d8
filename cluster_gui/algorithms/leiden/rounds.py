"""Leiden's rounds on a graph: move, refine, and shrink."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from cluster_gui.algorithms.leiden.kernels import (
    Parts,
    link_parts,
    move_nodes,
    refine,
    sorted_by_part,
)
from cluster_gui.core.arrays import Ints, as_floats
from cluster_gui.core.progress import checkpoint
from cluster_gui.kernels.labels import number_by_first_row
from cluster_gui.methods.shared_neighbors import Network, inward_weights, nodes_in_a_part

PASSES = 2  # The second starts from the first's communities. More gain next to nothing.
_NEARBY_NODES = 4096  # The links of this many stay in the cache.


class Round(NamedTuple):
    """Where a round ended, for each node of the first graph."""

    number_of_pass: int
    nodes: int  # In the graph that it worked on.
    moves: int
    communities: Ints
    parts: Ints


def rounds(first: Network, resolution: float, seed: int) -> Iterator[Round]:
    """A pass ends when no part grows. Its parts are then its communities, so each is connected."""
    random, total = np.random.default_rng(seed), first.degrees.sum()
    price = float(resolution / total) if total else 0.0
    found = np.arange(len(first.degrees))
    for number in range(PASSES):
        graph, communities, holders = first, found, np.arange(len(found))
        while True:
            nodes = len(communities)
            communities, moves = _move(graph, communities, price, random)
            parts = _refine(graph, communities, price, random)
            count, found = int(parts.max()) + 1, parts[holders]
            yield Round(number, nodes, moves, communities[holders], found)
            if count == nodes:
                break
            graph, firsts = _shrink(graph, parts)
            communities, holders = communities[firsts], found


def _move(graph: Network, start: Ints, price: float, random: np.random.Generator) -> tuple[Ints, int]:
    communities, moves = start.copy(), 0
    totals = as_floats(np.bincount(communities, graph.degrees, 2 * len(communities)))
    stale = np.ones(len(communities), np.bool_)
    while stale.any():
        for nodes in _batches(graph, np.flatnonzero(stale), random):
            moves += move_nodes(graph, nodes, communities, totals, price, stale)
    return number_by_first_row(communities), moves


def _refine(graph: Network, communities: Ints, price: float, random: np.random.Generator) -> Ints:
    count, inward = len(communities), inward_weights(graph, communities)
    parts = Parts(np.arange(count), graph.degrees.copy(), inward, np.zeros(count, np.bool_))
    totals = as_floats(np.bincount(communities, graph.degrees))
    for nodes in _batches(graph, np.arange(count), random):
        refine(graph, nodes, communities, totals, price, parts)
    return number_by_first_row(parts.of_node)


def _shrink(graph: Network, parts: Ints) -> tuple[Network, Ints]:
    """The graph whose nodes are the parts, and the first node of each."""
    bounds = np.append(0, np.bincount(parts).cumsum())
    members = sorted_by_part(parts, bounds)
    starts, degrees = np.zeros_like(bounds), as_floats(np.bincount(parts, graph.degrees))
    shrunk = Network(starts, np.empty_like(graph.targets), np.empty_like(graph.weights), degrees)
    cuts = np.unique(bounds[parts[members[:: nodes_in_a_part(graph)]]])
    for batch in np.split(members, cuts[1:]):
        checkpoint()
        link_parts(graph, parts, batch, shrunk)
    links = slice(starts[-1])
    return shrunk._replace(targets=shrunk.targets[links], weights=shrunk.weights[links]), members[bounds[:-1]]


def _batches(graph: Network, nodes: Ints, random: np.random.Generator) -> Iterator[Ints]:
    """The nodes in a random order, but for keeping together those that are near in memory."""
    runs = [nodes[start : start + _NEARBY_NODES] for start in range(0, len(nodes), _NEARBY_NODES)]
    shuffled = np.concatenate([random.permutation(runs[run]) for run in random.permutation(len(runs))])
    size = nodes_in_a_part(graph)
    for start in range(0, len(nodes), size):
        checkpoint()
        yield shuffled[start : start + size]
