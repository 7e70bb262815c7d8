"""Each point's nearest neighbors. Of equally near ones, the lower rows are taken."""

import math
from functools import partial
from typing import NamedTuple

import numpy as np

from cluster_gui.core.arrays import Floats, Ints
from cluster_gui.kernels.jit import borrowing_kernel, inline_kernel
from cluster_gui.kernels.pairs.tiles import SHUT, Band, Pairs, Tile, cross, gate_for, measured, passing, sweep
from cluster_gui.kernels.parallel import in_parts
from cluster_gui.kernels.tournament import precedes

_SORTED_IN_A_PART = 200_000


class Neighbors(NamedTuple):
    """A row for each point asked about. During the search, each is a heap with the farthest on top."""

    reduced: Floats
    rows: Ints


def neighbor_lists(pairs: Pairs, count: int, points: Ints) -> Neighbors:
    """The `count` nearest to each of `points`, itself included, nearest first."""
    everyone = 2 * len(points) > len(pairs)  # Then it is quicker to let each pair serve both its ends.
    shape = len(pairs) if everyone else len(points), count
    lists, bands = Neighbors(np.full(shape, math.inf), np.full(shape, len(pairs))), pairs.bands(pairs.order)

    def offer_both_ways(these: Band, those: Band) -> None:
        _offer(pairs.tile(these, those), these.rows, these is not those, lists)

    def offer(these: Band, those: Band) -> None:
        _offer(pairs.tile(these, those), np.arange(len(these.rows)) + these.start, False, lists)

    if everyone:
        sweep(bands, offer_both_ways)
    else:
        cross(pairs, points, bands, offer)
    in_parts(partial(_sort_heaps, lists), shape[0], 1 + _SORTED_IN_A_PART // count)
    return Neighbors(lists.reduced[points], lists.rows[points]) if everyone else lists


@borrowing_kernel
def _offer(tile: Tile, places: Ints, mutual: bool, lists: Neighbors) -> None:
    """Offer the columns' points to the lists at `places`, and if `mutual` the rows' points to theirs."""
    reduced, count = lists.reduced, lists.reduced.shape[1]
    for column, other in enumerate(tile.those):
        tile.gates[column] = gate_for(tile, reduced[other, 0]) if mutual else SHUT
    for row, place in enumerate(places):
        gate = gate_for(tile, reduced[place, 0])
        for hit in range(passing(tile, row, gate)):
            column = tile.passed[hit]
            if tile.bounds[row, column] > max(gate, tile.gates[column]):
                continue
            distance, other = measured(tile, row, column), tile.those[column]
            if precedes(distance, other, reduced[place, 0], lists.rows[place, 0]):
                _replace_top(lists, place, count, distance, other)
                gate = gate_for(tile, reduced[place, 0])
            if mutual and precedes(distance, place, reduced[other, 0], lists.rows[other, 0]):
                _replace_top(lists, other, count, distance, place)
                tile.gates[column] = gate_for(tile, reduced[other, 0])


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
