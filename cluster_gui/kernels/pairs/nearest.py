"""Each point's nearest neighbors. Of equally near ones, the lower rows are taken."""

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from cluster_gui.core.arrays import Floats, Ints
from cluster_gui.kernels.jit import borrowing_kernel, inline_kernel
from cluster_gui.kernels.pairs.tiles import (
    OPEN,
    SHUT,
    Band,
    Pairs,
    Tile,
    cross,
    gate_for,
    measured,
    passing,
    sweep,
)
from cluster_gui.kernels.parallel import in_parts
from cluster_gui.kernels.tournament import precedes

_SORTED_IN_A_PART = 200_000
_HALVINGS = 12


class Neighbors(NamedTuple):
    """A row for each point asked about. During the search, each is a heap with the farthest on top."""

    reduced: Floats
    rows: Ints


def neighbor_lists(pairs: Pairs, count: int, points: Ints) -> Neighbors:
    """The `count` nearest to each of `points`, itself included, nearest first."""
    if 2 * len(points) > len(pairs):  # Then it is quicker to let each pair serve both its ends.
        reduced, rows = all_neighbor_lists(pairs, count, pairs.bands(pairs.order))
        return Neighbors(reduced[points], rows[points])
    lists = _empty_lists(len(points), count)

    def offer(these: Band, those: Band) -> None:
        _offer(pairs.tile(these, those), np.arange(len(these.rows)) + these.start, False, lists)

    cross(pairs, points, pairs.bands(np.arange(len(pairs))), offer)
    return _sorted(lists)


def all_neighbor_lists(
    pairs: Pairs, count: int, bands: list[Band], watch: Callable[[Tile, Band, Band], None] | None = None
) -> Neighbors:
    """Those of every point, from bands that hold them all. `watch` sees each tile on the way."""
    lists = _empty_lists(len(pairs), count)

    def offer(these: Band, those: Band) -> None:
        tile = pairs.tile(these, those)
        _offer(tile, these.rows, these is not those, lists)
        if watch:
            watch(tile, these, those)

    sweep(bands, offer)
    return _sorted(lists)


def _empty_lists(points: int, count: int) -> Neighbors:
    return Neighbors(np.full((points, count), math.inf), np.full((points, count), np.iinfo(np.int64).max))


def _sorted(lists: Neighbors) -> Neighbors:
    points, count = lists.rows.shape
    in_parts(partial(_sort_heaps, lists), points, 1 + _SORTED_IN_A_PART // count)
    return lists


@borrowing_kernel
def _offer(tile: Tile, places: Ints, mutual: bool, lists: Neighbors) -> None:
    """Offer the columns' points to the lists at `places`, and if `mutual` the rows' points to theirs."""
    reduced, count = lists.reduced, lists.reduced.shape[1]
    for column, other in enumerate(tile.those):
        tile.gates[column] = gate_for(tile, reduced[other, 0]) if mutual else SHUT
    for row, place in enumerate(places):
        # An empty list takes the likeliest first, or most of what it took would be pushed out again.
        offered, cap = SHUT, OPEN
        if not mutual and reduced[place, 0] == math.inf:
            cap = _gate_for_about(tile, row, count)
        while offered < OPEN:
            gate = min(cap, gate_for(tile, reduced[place, 0]))
            for hit in range(passing(tile, row, gate)):
                column = tile.passed[hit]
                if not offered < tile.bounds[row, column] <= max(gate, tile.gates[column]):
                    continue
                distance, other = measured(tile, row, column), tile.those[column]
                if precedes(distance, other, reduced[place, 0], lists.rows[place, 0]):
                    _replace_top(lists, place, count, distance, other)
                    gate = min(cap, gate_for(tile, reduced[place, 0]))
                if mutual and precedes(distance, place, reduced[other, 0], lists.rows[other, 0]):
                    _replace_top(lists, other, count, distance, place)
                    tile.gates[column] = gate_for(tile, reduced[other, 0])
            offered, cap = cap, OPEN


@inline_kernel
def _gate_for_about(tile: Tile, row: int, count: int) -> np.float32:
    """One that not many more than `count` of the row's bounds pass, if halving finds it soon."""
    bounds = tile.bounds[row]
    low, high = np.float32(0.0), max(bounds[0], bounds[len(bounds) // 2], bounds[-1], np.float32(0.0))
    for _ in range(_HALVINGS):
        middle, passed = np.float32((low + high) / 2), np.int32(0)
        for column in range(np.uint64(len(bounds))):
            passed = np.int32(passed + (bounds[column] <= middle))
        if count <= passed <= count + 2:
            return middle
        low, high = (middle, high) if passed < count else (low, middle)
    return high


@inline_kernel
def _replace_top(lists: Neighbors, place: int, size: int, distance: float, row: int) -> None:
    reduced, rows = lists.reduced[place], lists.rows[place]
    hole = 0
    while 2 * hole + 1 < size:
        child = 2 * hole + 1
        if child + 1 < size:
            child += precedes(reduced[child], rows[child], reduced[child + 1], rows[child + 1])
        if not precedes(distance, row, reduced[child], rows[child]):
            break
        reduced[hole], rows[hole] = reduced[child], rows[child]
        hole = child
    reduced[hole], rows[hole] = distance, row


@borrowing_kernel
def _sort_heaps(lists: Neighbors, first: int, last: int) -> None:
    reduced, rows = lists
    for place in range(first, last):
        for end in range(reduced.shape[1] - 1, 0, -1):
            distance, row = reduced[place, end], rows[place, end]
            reduced[place, end], rows[place, end] = reduced[place, 0], rows[place, 0]
            _replace_top(lists, place, end, distance, row)
