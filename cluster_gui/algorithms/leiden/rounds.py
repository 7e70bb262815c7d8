"""Leiden's rounds on a graph: move, refine, and shrink."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from cluster_gui.algorithms.leiden.kernels import (
    Parts,
    links_between,
    move_nodes,
    refine,
)
from cluster_gui.core.arrays import Ints, as_floats
from cluster_gui.core.progress import checkpoint
from cluster_gui.kernels.labels import number_by_first_row
from cluster_gui.methods.shared_neighbors import Network, inward_weights

PASSES = 2  # The second starts from the first's communities. More gain next to nothing.
_LINKS_IN_A_PART = 2_000_000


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
            by_part = np.argsort(parts, kind="stable")
            links = links_between(graph, parts, by_part, count)
            graph = Network(*links, as_floats(np.bincount(parts, graph.degrees)))
            communities, holders = communities[np.unique(parts, return_index=True)[1]], found


def _move(graph: Network, start: Ints, price: float, random: np.random.Generator) -> tuple[Ints, int]:
    communities, moves = start.copy(), 0
    totals = as_floats(np.bincount(communities, graph.degrees, 2 * len(communities)))
    stale = np.ones(len(communities), np.bool_)
    while stale.any():
        for nodes in _batches(graph, random.permutation(np.flatnonzero(stale))):
            moves += move_nodes(graph, nodes, communities, totals, price, stale)
    return number_by_first_row(communities), moves


def _refine(graph: Network, communities: Ints, price: float, random: np.random.Generator) -> Ints:
    count, inward = len(communities), inward_weights(graph, communities)
    parts = Parts(np.arange(count), graph.degrees.copy(), inward, np.zeros(count, np.bool_))
    totals = as_floats(np.bincount(communities, graph.degrees))
    for nodes in _batches(graph, random.permutation(count)):
        refine(graph, nodes, communities, totals, price, parts)
    return number_by_first_row(parts.of_node)


def _batches(graph: Network, nodes: Ints) -> Iterator[Ints]:
    size = max(1, _LINKS_IN_A_PART * len(graph.degrees) // max(1, len(graph.targets)))
    for start in range(0, len(nodes), size):
        checkpoint()
        yield nodes[start : start + size]
