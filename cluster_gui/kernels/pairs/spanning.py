"""Borůvka's edges from lists of nearest neighbors. Only points whose lists prove nothing search further."""

import math

import numpy as np

from cluster_gui.core.arrays import AnyArray, Floats, Ints, as_floats
from cluster_gui.core.progress import portion
from cluster_gui.kernels.distinct import Distinct
from cluster_gui.kernels.jit import borrowing_kernel, kernel
from cluster_gui.kernels.pairs.nearest import Neighbors, neighbor_lists
from cluster_gui.kernels.pairs.tiles import Band, Pairs, Tile, cross, gate_for, measured
from cluster_gui.kernels.search.spanning_tree import NO_EDGE, Forest, SpanningTree
from cluster_gui.kernels.tournament import precedes

_SHORTEST_LIST, _LONGEST_LIST = 12, 64
_BEYOND_THE_CORE = 5  # Neighbors that are listed beyond those that settle the core distance.
_LISTED_AT_ONCE = 4_000_000
_FAR = int(np.finfo(np.float32).max.view(np.int32))


class PairSpanningTree(SpanningTree):
    """`pairs` are those of the distinct points."""

    def __init__(self, pairs: Pairs, distinct: Distinct, min_samples: int) -> None:
        everyone = np.arange(len(pairs))
        listed = min(len(pairs), _LONGEST_LIST, max(_SHORTEST_LIST, min_samples + _BEYOND_THE_CORE))
        with portion(0.0, 0.3):
            self._lists = neighbor_lists(pairs, listed, everyone)
        wanted = min(min_samples, len(pairs))
        if wanted <= listed:
            cores = _core_distances(self._lists, distinct.counts, min_samples)
        else:
            batches = np.array_split(everyone, 1 + len(pairs) * wanted // _LISTED_AT_ONCE)
            longer = (neighbor_lists(pairs, wanted, batch) for batch in batches)
            cores = np.concatenate([_core_distances(each, distinct.counts, min_samples) for each in longer])
        super().__init__(distinct, distinct.firsts, cores, pairs.norm)
        self._pairs, self._bands = pairs, pairs.bands(pairs.order)

    def _find_edges(self) -> None:
        forest, pairs = self.forest, self._pairs
        _, cores, components, nearest, weights, limits = forest
        _edges_from_lists(self._lists, forest)
        unsure = np.flatnonzero((nearest == NO_EDGE) & (weights <= limits[components]))
        unsure = unsure[np.argsort(components[unsure], kind="stable")]
        ceilings, floors = np.full((2, len(pairs)), math.inf)

        def search(these: Band, those: Band) -> None:
            owners = components[those.rows].astype(np.int32)
            if components[these.rows[0]] == components[these.rows[-1]] == owners.min() == owners.max():
                return
            tile = pairs.tile(these, those)
            _search_tile(tile, tile.bounds.view(np.int32), owners, forest, ceilings, floors)

        cross(pairs, unsure, self._bands, search)
        floors = np.maximum(np.maximum(floors, ceilings), np.maximum(weights, cores))
        weights[unsure] = np.where(nearest == NO_EDGE, floors, ceilings)[unsure]


def _core_distances(lists: Neighbors, counts: Ints, min_samples: int) -> Floats:
    """A listed point stands for `counts` rows."""
    last = (np.cumsum(counts[lists.rows], axis=1) >= min_samples).argmax(axis=1)
    return as_floats(lists.reduced[np.arange(len(last)), last])


@borrowing_kernel
def _edges_from_lists(lists: Neighbors, forest: Forest) -> None:
    """An edge that is lighter than the distance to the last in the list is the lightest of all."""
    _, cores, components, nearest, weights, limits = forest
    count, listed = lists.rows.shape
    for own in range(count):
        if nearest[own] != NO_EDGE:
            continue
        found, weight = NO_EDGE, math.inf
        for rank in range(listed):
            other = lists.rows[own, rank]
            if lists.reduced[own, rank] > weight:
                break
            if components[other] != components[own]:
                edge = max(lists.reduced[own, rank], cores[own], cores[other])
                if precedes(edge, other, weight, found):
                    found, weight = other, edge
        limits[components[own]] = min(limits[components[own]], weight)
        if weight < lists.reduced[own, listed - 1] or listed == count:
            nearest[own], weights[own] = found, weight
        else:
            weights[own] = max(weights[own], lists.reduced[own, listed - 1])


@kernel
def _search_tile(
    tile: Tile, bits: AnyArray, owners: AnyArray, forest: Forest, ceilings: Floats, floors: Floats
) -> None:
    """Look for each row's lightest edge out of its component, up to its ceiling.

    No edge that it has seen is lighter than its floor. `bits` are the bounds as integers, which are in the
    same order unless negative, and whose least is found by vector instructions.
    """
    _, cores, components, nearest, _, limits = forest
    for column, other in enumerate(tile.those):
        tile.gates[column] = gate_for(tile, cores[other])
    core_bits, least_bits = tile.gates.view(np.int32), np.empty(1, np.int32)
    as_bound = least_bits.view(np.float32)
    for row, own in enumerate(tile.these):
        component, least = np.int32(components[own]), np.int32(_FAR)
        for column in range(np.uint64(len(owners))):
            bound = max(bits[np.uint64(row), column], core_bits[column])
            least = min(least, np.int32(_FAR) if owners[column] == component else bound)
        least_bits[0] = least
        # Less what rounding to single precision may have added.
        floors[own] = min(floors[own], (as_bound[0] * (1.0 - 1e-6) - 1e-44) / tile.scale)
        if nearest[own] == NO_EDGE:
            ceilings[own] = min(ceilings[own], limits[component])
        gate = gate_for(tile, ceilings[own])
        if as_bound[0] > gate:
            continue
        for column, other in enumerate(tile.those):
            if max(tile.bounds[row, column], tile.gates[column]) <= gate and owners[column] != component:
                edge = max(measured(tile, row, column), cores[own], cores[other])
                rival = len(cores) if nearest[own] == NO_EDGE else nearest[own]
                if precedes(edge, other, ceilings[own], rival):
                    nearest[own], ceilings[own], gate = other, edge, gate_for(tile, edge)
        limits[component] = min(limits[component], ceilings[own])
