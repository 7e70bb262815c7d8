"""Borůvka's minimum spanning tree, for single linkage and HDBSCAN.

In each round, every component takes its lightest edge to another. An edge weighs the greatest of its length
and its ends' core distances. Equal edges are ordered by their rows, so there is exactly one such tree.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from cluster_gui.core.arrays import Floats, Ints
from cluster_gui.core.progress import checkpoint
from cluster_gui.kernels.distances import Norm, to_distance, true_distances
from cluster_gui.kernels.distinct import Distinct
from cluster_gui.kernels.jit import kernel
from cluster_gui.kernels.labels import find_root
from cluster_gui.kernels.merges import (
    Merges,
    empty_merges,
    in_order,
    merge_duplicates,
    pair_rank,
)
from cluster_gui.kernels.tournament import precedes

NO_EDGE = -1


class Forest(NamedTuple):
    """By slot, one for each distinct point, in reduced distances. A component is named by a slot."""

    rows: Ints
    cores: Floats
    components: Ints
    nearest: Ints  # The other end of the slot's lightest edge out of its component, if known.
    weights: Floats  # That edge's weight, or else a lower bound on it.
    limits: Floats  # For each component, the weight of some edge out of it.


class SpanningTree(ABC):
    """The first `done` of `edges` are known, in no order of weight. `cores` is in true distances, by row."""

    def __init__(self, distinct: Distinct, rows: Ints, reduced_cores: Floats, norm: Norm) -> None:
        """`rows` has the first row of each slot's point, and `reduced_cores` its core distance."""
        firsts = distinct.firsts[distinct.groups]
        cores = np.empty(len(firsts))
        cores[rows] = true_distances(reduced_cores, norm)
        self.cores = cores[firsts]
        self.edges, self.norm = empty_merges(len(firsts) - 1), norm
        self.done = merge_duplicates(firsts, self.edges)
        self.edges.heights[: self.done] = self.cores[self.edges.these[: self.done]]
        count = len(rows)
        self.forest = Forest(
            rows,
            reduced_cores,
            np.arange(count),
            np.full(count, NO_EDGE),
            reduced_cores.copy(),
            np.empty(count),
        )

    @abstractmethod
    def _find_edges(self) -> None:
        """Fill in the edge of each slot, unless it is heavier than its component's limit."""

    @property
    def progress(self) -> float:
        """After a round. Each divides the number of components by about the same factor."""
        count = len(self.edges.heights) + 1
        return 1.0 - math.log(count - self.done, count)

    def rounds(self) -> Iterator[int]:
        """Yields the number of edges that were known before each round."""
        while self.done < len(self.edges.heights):
            _begin_round(self.forest)
            self._find_edges()
            known, self.done = self.done, _join(self.forest, self.norm, self.edges, self.done)
            yield known

    def grown(self) -> Merges:
        """`merges`, after all the rounds."""
        for _ in self.rounds():
            checkpoint(self.progress)
        return self.merges()

    def merges(self) -> Merges:
        """The finished tree's edges from the lightest on, equal ones by their rows."""
        return in_order(self.edges)


@kernel
def _begin_round(forest: Forest) -> None:
    _, _, components, nearest, weights, limits = forest
    for slot in range(len(limits)):
        limits[slot] = math.inf
    for slot, component in enumerate(components):
        if nearest[slot] == NO_EDGE or components[nearest[slot]] == component:
            nearest[slot] = NO_EDGE
        else:
            limits[component] = min(limits[component], weights[slot])


@kernel
def _join(forest: Forest, norm: Norm, edges: Merges, done: int) -> int:
    """Add each component's lightest edge to `edges`. Returns how many there are by then."""
    rows, _, components, nearest, weights, _ = forest
    lightest, ranks = np.full(len(rows), NO_EDGE), np.empty(len(rows), np.int64)
    for slot, other in enumerate(nearest):
        if other != NO_EDGE:
            component, rank = components[slot], pair_rank(rows[slot], rows[other])
            rival = lightest[component]
            if rival == NO_EDGE or precedes(weights[slot], rank, weights[rival], ranks[component]):
                lightest[component], ranks[component] = slot, rank
    for slot in lightest:
        if slot != NO_EDGE:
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
