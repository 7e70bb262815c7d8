"""Euclidean pairs in many columns, from matrix products: |a - b|² = |a|² + |b|² - 2 a·b.

A product is many times faster than differences are, but cancels digits. For a bound, the worst such loss is
taken off. For a value, the few pairs that may have lost too much are measured again.
"""

import math
import threading
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from cluster_gui.core.arrays import AnyArray, Floats, Ints, as_floats, sample_rows
from cluster_gui.kernels.all_pairs import LONG_ROW, pair_cost
from cluster_gui.kernels.distances import Norm, reach, to_distances
from cluster_gui.kernels.jit import kernel, summing_kernel
from cluster_gui.kernels.pairs.shadows import shadows, useful_axes
from cluster_gui.kernels.pairs.tiles import (
    NOTHING,
    Band,
    Pairs,
    Tile,
    band_width,
    cross,
    new_tile,
    squared_distance,
)
from cluster_gui.kernels.parallel import one_blas_thread

_SINGLE_ROUNDING = 2.0**-24
_LARGEST_EXPONENT = 48  # Points are scaled to below this power of two, so that no sum of squares overflows.
_MOST_SCALING = 500  # As a power of two. Its square is a float too.
_UNDERFLOW = 1e-25  # More than all that single precision can lose near 0.
_MOST_CANCELLED = 2.0**-10  # A squared distance below this share of the squared lengths is measured again.
_FEW_ROWS = 300  # They take no time, and their ties should fall exactly as on paper.
_ORIGIN_ROWS = 63
_ROWS_OF_A_PIVOT = 48
_buffers = threading.local()


def product_cost(columns: int) -> int:
    """The work of one distance, in the units of `pair_cost`."""
    return 12 + columns // 3


def products_pay(rows: int, columns: int, norm: Norm) -> bool:
    """Whether they are the faster way to every distance."""
    are_many = rows > _FEW_ROWS or columns >= LONG_ROW
    return are_many and norm.p == 2.0 and product_cost(columns) < pair_cost(columns, norm)


def bulk_cost(rows: int, columns: int, norm: Norm) -> int:
    """The work of one distance among those of all rows, by the faster way."""
    return product_cost(columns) if products_pay(rows, columns, norm) else pair_cost(columns, norm)


class _Outline(NamedTuple):
    """What bounds are taken from: the points or their shadows."""

    points: Floats
    origin: Floats
    factor: float  # A power of two, which changes no digit.


class ProductPairs(Pairs):
    def __init__(self, points: Floats, norm: Norm, *, briefly: bool = False) -> None:
        """Pairs that serve only `briefly` are of points around 0, and are not worth any preparation."""
        self.points = points
        self.norm = norm
        self.width = band_width(product_cost(points.shape[1]))
        self.origin = np.zeros(points.shape[1]) if briefly else middle_value(points)
        self._briefly = briefly

    def __len__(self) -> int:
        return len(self.points)

    @cached_property
    def order(self) -> Ints:
        """By the nearest of some sampled points, which are in turn chained, each to its nearest."""
        everyone = np.arange(len(self))
        if len(self) <= self.width:
            return everyone
        pivots = self.band(sample_rows(len(self), min(self.width, 1 + len(self) // _ROWS_OF_A_PIVOT)))
        cells = np.empty(len(self), np.int64)

        def assign(these: Band, those: Band) -> None:
            cells[these.span] = self.tile(these, those).bounds.argmin(axis=1)

        with one_blas_thread():
            gaps = self.tile(pivots, pivots).bounds.copy()
            cross(self, everyone, [pivots], assign)
        places, last = np.empty(len(gaps), np.int64), 0
        for place in range(len(gaps)):
            places[last], gaps[:, last] = place, math.inf
            last = int(gaps[last].argmin())
        return np.argsort(places[cells], kind="stable")

    @cached_property
    def outline(self) -> _Outline:
        points, origin = self.points, self.origin
        axes = None if self._briefly else useful_axes(points, origin)
        if axes is not None:
            points, origin = shadows(points, origin, axes), np.zeros(axes.shape[1] + 1)
        size = max(points.max(), -points.min()) + np.abs(origin).max()
        factor = math.ldexp(1.0, min(_LARGEST_EXPONENT - math.frexp(size)[1], _MOST_SCALING))
        return _Outline(points, origin, factor)

    @property
    def scale(self) -> float:
        return self.outline.factor**2

    def band(self, rows: Ints, start: int = 0) -> Band:
        return _ProductBand(rows, start, self)

    def tile(self, these: Band, those: Band) -> Tile:
        assert isinstance(these, _ProductBand)
        assert isinstance(those, _ProductBand)
        scale = self.scale
        bounds = np.matmul(these.left, those.right.T, out=_buffer(these, those, np.float32))
        return new_tile(these.rows, those.rows, bounds, scale, NOTHING, self.points)

    def distances(self, these: Band, those: Band) -> Floats:
        assert isinstance(these, _ProductBand)
        assert isinstance(those, _ProductBand)
        table: Floats = np.matmul(these.centered, those.centered.T, out=_buffer(these, those, np.float64))
        _to_distances(table, self.points, these.rows, those.rows, these.squares, those.squares, self.norm)
        return table


@dataclass(frozen=True, eq=False)
class _ProductBand(Band):
    """The product of one band's `left` and another's `right` is their tile of bounds."""

    pairs: ProductPairs

    @cached_property
    def left(self) -> AnyArray:
        return _lifted(self.pairs.outline, self.rows, True)

    @cached_property
    def right(self) -> AnyArray:
        return _lifted(self.pairs.outline, self.rows, False)

    @cached_property
    def centered(self) -> Floats:
        return self.pairs.points[self.rows] - self.pairs.origin

    @cached_property
    def squares(self) -> Floats:
        return as_floats(np.einsum("ij,ij->i", self.centered, self.centered))


def middle_value(points: Floats) -> Floats:
    """For each column, one of its own values near the median. Measured from it, an offset costs no digits."""
    sample = np.sort(points[sample_rows(len(points), _ORIGIN_ROWS)], axis=0)
    return as_floats(sample[(len(sample) - 1) // 2].copy())


def _buffer(these: Band, those: Band, kind: type[np.floating]) -> AnyArray:
    """The thread's own, since fresh memory takes longer to touch than a product to fill it."""
    shape = len(these.rows), len(those.rows)
    if len(getattr(_buffers, "memory", ())) < math.prod(shape):
        _buffers.memory = np.empty(math.prod(shape))
    return np.ndarray(shape, kind, _buffers.memory)


@summing_kernel
def _lifted(outline: _Outline, rows: Ints, left: bool) -> AnyArray:
    """Rows (a, |a|², 1) on the left and (-2b, 1, |b|²) on the right.

    Rounding the points and summing their product errs by less than 2 columns + 16 roundings of |a|² + |b|².
    """
    points, origin, factor = outline
    columns = points.shape[1]
    lifted = np.empty((len(rows), columns + 2), np.float32)
    kept, sign = 1.0 - (2 * columns + 16) * _SINGLE_ROUNDING, 1.0 if left else -2.0
    for place, row in enumerate(rows):
        square = 0.0
        for axis in range(np.uint64(columns)):
            coordinate = (points[np.uint64(row), axis] - origin[axis]) * factor
            lifted[place, axis] = sign * coordinate
            square += coordinate * coordinate
        square = square * kept - _UNDERFLOW
        lifted[place, columns] = square if left else 1.0
        lifted[place, columns + 1] = 1.0 if left else square
    return lifted


@kernel
def _to_distances(
    table: Floats, points: Floats, these: Ints, those: Ints, row_squares: Floats, squares: Floats, norm: Norm
) -> None:
    """From inner products, in place."""
    rounding = reach(0.0, norm)
    for row, point in enumerate(these):
        values, doubtful = table[row], 0
        for column in range(np.uint64(len(those))):
            both = row_squares[row] + squares[column]
            values[column] = both - 2.0 * values[column]
            doubtful += values[column] <= both * _MOST_CANCELLED + rounding
        if doubtful:
            for column, other in enumerate(those):
                if values[column] <= (row_squares[row] + squares[column]) * _MOST_CANCELLED + rounding:
                    reduced = squared_distance(points, point, other)
                    values[column] = reduced if reduced > rounding else 0.0
        to_distances(values, len(those), norm)
