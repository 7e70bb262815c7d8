"""Nearest centers on many columns, by a matrix product in single precision.

The product bounds every squared distance from both sides. Where the bounds leave more than one center in
question, those are measured in double precision, so the answer is that of measuring them all.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cluster_gui.core.arrays import Floats, Ints
from cluster_gui.kernels.distances import is_nearer
from cluster_gui.kernels.fours import TILE, across, down, plus_dot
from cluster_gui.kernels.jit import inline_kernel, kernel, summing_kernel
from cluster_gui.kernels.parallel import in_parts
from cluster_gui.kernels.scratch import block_rows

Singles = NDArray[np.float32]

_LEAST_COLUMNS = 6
_LEAST_VALUES = 50_000
_ROWS_FOR_THE_DATUM = 31
_FAR = 1e15  # Coordinates are clipped to this many typical ones, so that no square overflows.
_UNDERFLOW = 1e-30  # More than a product can lose to numbers that are too small for single precision.
_VALUES_IN_A_TILE = 200_000  # Its points and their products stay in the cache.
_LEAST_TILE, _MOST_TILE = 32, 16_384
_BLOCK = 256
_STRIDE = _BLOCK + 16  # Between the rows of a block, which the compiler can then see do not overlap.
# Up to here a product is so brief that threads would queue to ask the matrix library for it.
_FEW_CENTERS, _FEW_COLUMNS = 128, 32
_TERMS_IN_A_PART = 10_000_000


class Datum(NamedTuple):
    """An origin amid the points and their typical distance from it, which make the most of few digits."""

    origin: Floats
    unit: float

    @classmethod
    def around(cls, points: Floats) -> "Datum":
        sample = points[:: max(1, len(points) // _ROWS_FOR_THE_DATUM)]
        origin = np.sort(sample, axis=0)[len(sample) // 2]
        reaches = np.sort(np.abs(sample - origin).max(axis=1))
        return cls(origin, max(float(reaches[len(sample) // 2] or reaches[-1] or 1.0), 1e-300))


class Rounded(NamedTuple):
    """Points within a datum, in single precision."""

    values: Singles
    squares: Singles  # Of each row's length.

    @classmethod
    def of(cls, points: Floats, datum: Datum) -> "Rounded":
        rounded = cls(np.empty(points.shape, np.float32), np.empty(len(points), np.float32))

        def fill(start: int, stop: int) -> None:
            _round(points, *datum, *rounded, start, stop)

        in_parts(fill, len(points), max(1, 4 * _VALUES_IN_A_TILE // points.shape[1]))
        return rounded


class _Centers(NamedTuple):
    exact: Floats
    values: Singles
    squares: Singles
    unit: float


class Screen:
    """Centers, ready to be compared with rounded points. Use it within `products_in_parts`."""

    @staticmethod
    def suits(points: Floats) -> bool:
        return points.shape[1] >= _LEAST_COLUMNS and points.size >= _LEAST_VALUES

    def __init__(self, centers: Floats, datum: Datum) -> None:
        self._centers = _Centers(centers, *Rounded.of(centers, datum), datum.unit)
        self._is_brief = len(centers) <= _FEW_CENTERS and centers.shape[1] <= _FEW_COLUMNS
        rows = _TERMS_IN_A_PART // centers.size if self._is_brief else _VALUES_IN_A_TILE // sum(centers.shape)
        self.tile_rows = max(_LEAST_TILE, min(rows, _MOST_TILE))

    def bounds(self, points: Floats, rounded: Rounded, rows: Ints) -> tuple[Ints, Floats, Floats]:
        """For ascending `rows`: the nearest center, how far it is at most, and others at least."""
        found = np.empty_like(rows), np.empty(len(rows)), np.empty(len(rows))
        if self._is_brief:
            _multiply_and_judge(points, rounded.values, rounded.squares, rows, self._centers, *found)
            return found
        first, last = rows[0], rows[-1]
        tile = rounded.values[first : last + 1] if last - first < len(rows) else rounded.values.take(rows, 0)
        _judge(self._centers.values @ tile.T, points, rounded.squares, rows, self._centers, *found)
        return found


@summing_kernel
def _round(
    points: Floats, origin: Floats, unit: float, values: Singles, squares: Singles, start: int, stop: int
) -> None:
    """Clipping brings points nearer to each other, if anything, so it leaves lower bounds true."""
    scale = 1.0 / unit
    for row in range(start, stop):
        point, rounded, square = points[row], values[row], 0.0
        for axis in range(len(origin)):
            value = (point[axis] - origin[axis]) * scale
            value = value if value < _FAR else _FAR
            value = value if value > -_FAR else -_FAR
            rounded[axis] = value
            square += value * value
        squares[row] = square


@summing_kernel
def squared_distance(point: Floats, center: Floats) -> float:
    square = 0.0
    for axis in range(len(point)):
        square += (point[axis] - center[axis]) ** 2
    return square


@inline_kernel
def _two_least(
    products: Singles,
    first: int,
    count: int,
    offsets: Singles,
    leader: Singles,
    least: Singles,
    second: Singles,
) -> None:
    """For `count` columns from `first`: the two least of offset - product, and the row of the least."""
    for slot in range(count):
        leader[slot], least[slot], second[slot] = 0.0, math.inf, math.inf
    last = len(products) - 1
    for center in range(0, len(products), 2):  # Two at a time, which halves the loads and stores.
        other = min(center + 1, last)
        offset, other_offset = offsets[center], offsets[other] if center < last else np.float32(math.inf)
        line, other_line = products[center, first : first + count], products[other, first : first + count]
        for slot in range(count):
            ranking = _ranked(offset - line[slot], center, (leader[slot], least[slot], second[slot]))
            ranking = _ranked(other_offset - other_line[slot], other, ranking)
            leader[slot], least[slot], second[slot] = ranking


@inline_kernel
def _ranked(new: float, center: int, ranking: tuple[Any, Any, Any]) -> tuple[Any, Any, Any]:
    """The leader, the least and the second least, once this center has had its turn."""
    leader, least, second = ranking
    loser = least if new < least else new
    return (
        np.float32(center) if new < least else leader,
        new if new < least else least,
        loser if loser < second else second,
    )


@inline_kernel
def _multiply(centers: Singles, axes: Singles, products: Singles) -> None:
    """For a block of points with a row for each axis. The centers' sides are multiples of TILE."""
    for center in range(0, len(centers), TILE):
        sums = products[center * _STRIDE :]
        for slot in range(TILE * _STRIDE):
            sums[slot] = 0.0
        for axis in range(0, len(axes), TILE):
            a, b = across(centers, center, axis), across(centers, center + 1, axis)
            c, d = across(centers, center + 2, axis), across(centers, center + 3, axis)
            for slot in range(_BLOCK):
                values = down(axes, axis, slot)
                sums[slot] = plus_dot(sums[slot], a, values)
                sums[_STRIDE + slot] = plus_dot(sums[_STRIDE + slot], b, values)
                sums[2 * _STRIDE + slot] = plus_dot(sums[2 * _STRIDE + slot], c, values)
                sums[3 * _STRIDE + slot] = plus_dot(sums[3 * _STRIDE + slot], d, values)


@kernel
def _zero_block(rows: int) -> Singles:
    """At least so many rows, for whole tiles."""
    block = block_rows(rows + -rows % TILE, _BLOCK // 2).view(np.float32)
    block.fill(0.0)
    return block


@summing_kernel
def _multiply_and_judge(
    points: Floats,
    values: Singles,
    squares: Singles,
    rows: Ints,
    centers: _Centers,
    labels: Ints,
    upper: Floats,
    lower: Floats,
) -> None:
    count, columns = centers.values.shape
    padded, axes, products = _zero_block(count), _zero_block(columns), _zero_block(count)
    for center in range(count):
        for axis in range(columns):
            padded[center, axis] = centers.values[center, axis]
    for first in range(0, len(rows), _BLOCK):
        run = slice(first, first + _BLOCK)
        block = rows[run]
        for axis in range(columns):
            for slot in range(np.uint64(len(block))):
                axes[axis, slot] = values[np.uint64(block[slot]), axis]
        _multiply(padded, axes, products.ravel())
        _judge(products[:count], points, squares, block, centers, labels[run], upper[run], lower[run])


@kernel
def _judge(
    products: Singles,
    points: Floats,
    squares: Singles,
    rows: Ints,
    given: _Centers,
    labels: Ints,
    upper: Floats,
    lower: Floats,
) -> None:
    """|x - c|² = |x|² + 2 (|c|² / 2 - x·c), to within `error` times |x|² + |c|²."""
    centers, _, center_squares, unit = given
    error = (points.shape[1] + 16) * 2.0**-23.5
    offsets = np.empty(len(centers), np.float32)
    for center in range(len(centers)):
        offsets[center] = 0.5 * (1.0 - error) * center_squares[center]
    scratch = np.empty((3, _BLOCK), np.float32)
    leader, least, second = scratch[0], scratch[1], scratch[2]
    for first in range(0, len(rows), _BLOCK):
        count = min(_BLOCK, len(rows) - first)
        _two_least(products, first, count, offsets, leader, least, second)
        for slot in range(np.uint64(count)):
            at = np.uint64(first) + slot
            label, square = np.uint32(leader[slot]), np.float64(squares[np.uint64(rows[at])])
            base, both = (1.0 - error) * square - _UNDERFLOW, square + center_squares[label]
            slack = 2.0 * (error * both + _UNDERFLOW) if both < 0.5 * _FAR**2 else math.inf
            labels[at], upper[at], lower[at] = (
                label,
                base + 2.0 * least[slot] + slack,
                base + 2.0 * second[slot],
            )
    for place in range(len(rows)):
        if lower[place] <= upper[place]:
            limit, best = 0.5 * (upper[place] - (1.0 - error) * squares[rows[place]] + _UNDERFLOW), math.inf
            for center in range(len(centers)):
                if offsets[center] - products[center, place] <= limit:
                    exact = squared_distance(points[rows[place]], centers[center])
                    if is_nearer(exact, best):
                        labels[place], best = center, exact
            lower[place] = 0.0
    for place in range(len(rows)):
        upper[place], lower[place] = unit * math.sqrt(upper[place]), unit * math.sqrt(lower[place])
