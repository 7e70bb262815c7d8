"""The pairs of some points, as tiles between two bands of them.

A tile bounds each distance from below in single precision. A search sets a *gate* for each point, and
measures only the pairs whose bounds pass one. So its answers are exact, however loose the bounds are.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from cluster_gui.core.arrays import AnyArray, Floats, Ints
from cluster_gui.core.progress import checkpoint
from cluster_gui.kernels.distances import Norm
from cluster_gui.kernels.jit import inline_kernel, summing_kernel
from cluster_gui.kernels.lanes import lowest_bit
from cluster_gui.kernels.parallel import products_in_parts

SHUT, OPEN = np.float32(-math.inf), np.float32(math.inf)  # The gates that nothing and everything passes.
NOTHING = np.empty((0, 0))
_WIDEST_BAND = 512  # A tile of bounds then stays in the cache.
_WORK_IN_A_TILE = 300_000_000  # In the units of `pair_cost`.
_MARKS_IN_A_STRIDE = 32


class Tile(NamedTuple):
    """A row for each of `these` points, and a column for each of `those`."""

    these: Ints
    those: Ints
    bounds: AnyArray  # None is above its reduced distance times `scale`, rounded to single precision.
    scale: float
    known: Floats  # The reduced distances; or nothing, if they are the squares of those between `points`.
    points: Floats
    gates: AnyArray  # For each column. The rest is the working memory of `passing`.
    passed: Ints
    marks: AnyArray
    words: AnyArray  # The marks, eight at a time.


def new_tile(these: Ints, those: Ints, bounds: AnyArray, scale: float, known: Floats, points: Floats) -> Tile:
    marks = np.zeros((len(those) // _MARKS_IN_A_STRIDE + 1) * _MARKS_IN_A_STRIDE, np.uint8)
    gates, passed = np.empty(len(those), np.float32), np.empty(len(marks), np.int64)
    return Tile(these, those, bounds, scale, known, points, gates, passed, marks, marks.view(np.int64))


@dataclass(frozen=True, eq=False)
class Band:
    rows: Ints
    start: int  # Its place among the rows from which it was cut.

    @property
    def span(self) -> slice:
        return slice(self.start, self.start + len(self.rows))


class Pairs(ABC):
    """A source of tiles. One may be overwritten by the next that its thread asks for."""

    norm: Norm  # It turns reduced distances into true ones.
    width: int  # Of a band.

    @abstractmethod
    def __len__(self) -> int: ...

    @cached_property
    def order(self) -> Ints:
        """The points, with near ones together if that is known."""
        return np.arange(len(self))

    @property
    def scale(self) -> float:
        """That of its tiles."""
        return 1.0

    @abstractmethod
    def tile(self, these: Band, those: Band) -> Tile: ...

    @abstractmethod
    def distances(self, these: Band, those: Band) -> Floats:
        """Every true distance, for a search that needs them all."""

    def band(self, rows: Ints, start: int = 0) -> Band:
        return Band(rows, start)

    def bands(self, rows: Ints, width: int | None = None) -> list[Band]:
        width = width or self.width
        return [self.band(rows[start : start + width], start) for start in range(0, len(rows), width)]


class MeasuredPairs(Pairs):
    """Pairs of which nothing is known but what `between` measures."""

    def __init__(self, between: Callable[[Ints, Ints], Floats], count: int, pair_cost: int) -> None:
        self._between = between
        self._count = count
        self.norm = Norm(1.0)
        self.width = band_width(pair_cost)

    def __len__(self) -> int:
        return self._count

    def tile(self, these: Band, those: Band) -> Tile:
        known = self.distances(these, those)
        with np.errstate(over="ignore", under="ignore"):
            return new_tile(these.rows, those.rows, known.astype(np.float32), self.scale, known, NOTHING)

    def distances(self, these: Band, those: Band) -> Floats:
        return self._between(these.rows, those.rows)


def band_width(pair_cost: int) -> int:
    """The most points in a band whose tiles take a moment each."""
    return max(1, min(_WIDEST_BAND, math.isqrt(_WORK_IN_A_TILE // pair_cost)))


def sweep(bands: list[Band], visit: Callable[[Band, Band], object]) -> None:
    """Visit each band with itself, and each two once, those that are near in the list first.

    No band is in two visits at a time, and each has its visits in the same order on any number of cores.
    """

    def visit_one(meetings: list[tuple[Band, Band]], meeting: int, _: int) -> None:
        visit(*meetings[meeting])

    rounds = 1 << (len(bands) - 1).bit_length()
    for turn in range(rounds):
        checkpoint(turn / rounds)
        partners = ((one, one ^ turn) for one in range(len(bands)))
        meetings = [(bands[one], bands[other]) for one, other in partners if one <= other < len(bands)]
        products_in_parts(partial(visit_one, meetings), len(meetings), 1)


def cross(pairs: Pairs, rows: Ints, bands: list[Band], visit: Callable[[Band, Band], object]) -> None:
    """Visit each band of `rows` with all of `bands` in turn."""

    def visit_all(start: int, stop: int) -> None:
        these = pairs.band(rows[start:stop], start)
        for those in bands:
            checkpoint()
            visit(these, those)

    products_in_parts(visit_all, len(rows), pairs.width)


@inline_kernel
def gate_for(tile: Tile, reduced: float) -> np.float32:
    """The gate that every pair within this reduced distance passes."""
    return np.float32(reduced * tile.scale)


@inline_kernel
def passing(tile: Tile, row: int, gate: np.float32) -> int:
    """List in `tile.passed` the columns whose bounds pass the row's gate or their own. Gives their number.

    Few do, so they are marked by vector instructions, and the marks are skipped many at a time.
    """
    bounds, gates, marks, words = tile.bounds, tile.gates, tile.marks, tile.words
    for column in range(np.uint64(len(gates))):
        bound = bounds[np.uint64(row), column]
        marks[column] = (bound <= gate) | (bound <= gates[column])
    count = 0
    for first in range(0, len(words), _MARKS_IN_A_STRIDE // 8):
        if words[first] | words[first + 1] | words[first + 2] | words[first + 3]:
            for word in range(first, first + _MARKS_IN_A_STRIDE // 8):
                marked = words[word]
                while marked:
                    tile.passed[np.uint64(count)] = 8 * word + (lowest_bit(marked) >> 3)
                    count, marked = count + 1, marked & (marked - 1)
    return count


@inline_kernel
def measured(tile: Tile, row: int, column: int) -> float:
    """The reduced distance of one pair."""
    if len(tile.known):
        return float(tile.known[row, column])
    return squared_distance(tile.points, tile.these[row], tile.those[column])


@summing_kernel
def squared_distance(points: Floats, one: int, other: int) -> float:
    """Summed in an order that depends on the number of columns alone, so a pair always has one value."""
    total = 0.0
    for axis in range(np.uint64(points.shape[1])):
        gap = points[np.uint64(one), axis] - points[np.uint64(other), axis]
        total += gap * gap
    return total
