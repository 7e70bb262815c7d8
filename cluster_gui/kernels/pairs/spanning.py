"""Borůvka's edges from lists of nearest neighbors. Only points whose lists prove nothing search further.

The bands are grouped in a few sectors. A point's *floor* for a sector is a bound on its edges into it, so
that it searches few of them. Floors are kept as integers, which are in the order of their floats unless
negative, and whose least is found by vector instructions.
"""

import math

import numpy as np

from cluster_gui.core.arrays import AnyArray, Floats, Ints, as_floats
from cluster_gui.core.progress import checkpoint, portion
from cluster_gui.kernels.distinct import Distinct
from cluster_gui.kernels.jit import borrowing_kernel, kernel
from cluster_gui.kernels.pairs.nearest import Neighbors, all_neighbor_lists, neighbor_lists
from cluster_gui.kernels.pairs.tiles import OPEN, Band, Pairs, Tile, gate_for, measured
from cluster_gui.kernels.parallel import products_in_parts
from cluster_gui.kernels.search.spanning_tree import NO_EDGE, Forest, SpanningTree
from cluster_gui.kernels.tournament import precedes

_SHORTEST_LIST, _LONGEST_LIST = 6, 64
_BEYOND_THE_CORE = 3  # Neighbors that are listed beyond those that settle the core distance.
_LISTED_AT_ONCE = 4_000_000
_MOST_SECTORS = 64
_FAR = int(OPEN.view(np.int32))
_MIXED = -1


class PairSpanningTree(SpanningTree):
    """`pairs` are those of the distinct points."""

    def __init__(self, pairs: Pairs, distinct: Distinct, min_samples: int) -> None:
        everyone = np.arange(len(pairs))
        listed = min(len(pairs), _LONGEST_LIST, max(_SHORTEST_LIST, min_samples + _BEYOND_THE_CORE))
        bands = pairs.bands(pairs.order)
        size = -(-len(bands) // _MOST_SECTORS)
        self._pairs, self._sectors = (
            pairs,
            [bands[first : first + size] for first in range(0, len(bands), size)],
        )
        self._floors = np.full((len(self._sectors), len(pairs)), _FAR, np.int32)

        def lower_floors(tile: Tile, these: Band, those: Band) -> None:
            of_rows, of_columns = (
                self._floors[band.start // (size * pairs.width)] for band in (those, these)
            )
            _lower_floors(tile, tile.bounds.view(np.int32), of_rows, of_columns)

        with portion(0.0, 0.3):
            self._lists = all_neighbor_lists(pairs, listed, bands, lower_floors)
        wanted = min(min_samples, len(pairs))
        if wanted <= listed:
            cores = _core_distances(self._lists, distinct.counts, min_samples)
        else:
            batches = np.array_split(everyone, 1 + len(pairs) * wanted // _LISTED_AT_ONCE)
            longer = (neighbor_lists(pairs, wanted, batch) for batch in batches)
            cores = np.concatenate([_core_distances(each, distinct.counts, min_samples) for each in longer])
        super().__init__(distinct, distinct.firsts, cores, pairs.norm)

    def _find_edges(self) -> None:
        forest, pairs = self.forest, self._pairs
        _, _, components, nearest, weights, limits = forest
        _edges_from_lists(self._lists, forest)
        unsure = pairs.order[((nearest == NO_EDGE) & (weights <= limits[components]))[pairs.order]]
        if not len(unsure):
            return
        ceilings = np.full(len(pairs), math.inf)
        owners = [[components[band.rows].astype(np.int32) for band in sector] for sector in self._sectors]
        sole_owners = [_sole_owner(np.concatenate(each)) for each in owners]

        def search(start: int, stop: int) -> None:
            for sector, floors, by_band, owner in zip(
                self._sectors, self._floors, owners, sole_owners, strict=True
            ):
                due = _due(unsure[start:stop], floors.view(np.float32), owner, pairs.scale, forest, ceilings)
                floors[due] = _FAR
                for these in pairs.bands(due):
                    for those, theirs in zip(sector, by_band, strict=True):
                        checkpoint()
                        tile = pairs.tile(these, those)
                        _search_tile(tile, tile.bounds.view(np.int32), theirs, forest, ceilings, floors)

        products_in_parts(search, len(unsure), 4 * pairs.width)
        weights[unsure] = np.maximum(weights[unsure], ceilings[unsure])


def _sole_owner(owners: AnyArray) -> int:
    return int(owners[0]) if (owners == owners[0]).all() else _MIXED


def _core_distances(lists: Neighbors, counts: Ints, min_samples: int) -> Floats:
    """A listed point stands for `counts` rows."""
    last = (np.cumsum(counts[lists.rows], axis=1) >= min_samples).argmax(axis=1)
    return as_floats(lists.reduced[np.arange(len(last)), last])


@kernel
def _lower_floors(tile: Tile, bits: AnyArray, of_rows: AnyArray, of_columns: AnyArray) -> None:
    by_column = np.full(len(tile.those), _FAR, np.int32)
    for row, point in enumerate(tile.these):
        least = of_rows[point]
        for column in range(np.uint64(len(by_column))):
            bound = bits[np.uint64(row), column]
            least, by_column[column] = min(least, bound), min(by_column[column], bound)
        of_rows[point] = least
    for column, point in enumerate(tile.those):
        of_columns[point] = min(of_columns[point], by_column[column])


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
def _due(points: Ints, floors: AnyArray, owner: int, scale: float, forest: Forest, ceilings: Floats) -> Ints:
    """Those that may have an edge into a sector within their ceiling: their own edge, or a limit."""
    due, count = np.empty_like(points), 0
    for point in points:
        component = forest.components[point]
        if forest.nearest[point] == NO_EDGE:
            ceilings[point] = min(ceilings[point], forest.limits[component])
        due[count] = point
        count += component != owner and floors[point] <= np.float32(ceilings[point] * scale)
    return due[:count]


@kernel
def _search_tile(
    tile: Tile, bits: AnyArray, owners: AnyArray, forest: Forest, ceilings: Floats, floors: AnyArray
) -> None:
    """Look for each row's lightest edge out of its component, up to its ceiling."""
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
        least_bits[0], floors[own] = least, min(floors[own], least)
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
