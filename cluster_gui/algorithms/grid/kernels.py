"""A lattice over the points, and its occupied cells."""

import math
from typing import NamedTuple, Self

import numpy as np

from cluster_gui.core.arrays import NOISE, AnyArray, Floats, Ints, as_floats, sample_rows
from cluster_gui.core.errors import UserError
from cluster_gui.core.progress import checkpoint
from cluster_gui.core.text import show, tr
from cluster_gui.kernels.distances import TOLERANCE
from cluster_gui.kernels.distinct import distinct_rows, scrambled
from cluster_gui.kernels.jit import inline_kernel, kernel
from cluster_gui.kernels.labels import find_root, number_by_first_row

FEW_ROWS = 300  # With no more rows than this, a lone point may be a cluster.
TYPICAL_SHARE = 0.1  # Unless told, a cell is dense with this share of the count in a typical point's cell.
_FACES_IN_A_CALL = 200_000
_NARROW = 8  # Up to this many columns, numpy finds their least values faster one by one.


class Lattice(NamedTuple):
    """Cells are counted from the one that holds `anchor`, so a far outlier costs the others no digits."""

    lowest: Floats
    anchor: Floats
    size: float

    @classmethod
    def over(cls, points: Floats, size: float) -> Self:
        sample = points[sample_rows(len(points), 101)]
        is_narrow = points.shape[1] <= _NARROW
        lowest = np.array([column.min() for column in points.T]) if is_narrow else points.min(axis=0)
        return cls(lowest, np.quantile(sample, 0.5, axis=0, method="lower"), size)

    @property
    def _inset(self) -> Floats:
        return as_floats(np.fmod(self.anchor, self.size) - np.fmod(self.lowest, self.size))

    def cells(self, points: Floats) -> Floats:
        with np.errstate(over="ignore"):
            return np.floor((points - self.anchor + self._inset) / self.size + TOLERANCE)

    def corners(self, cells: Floats) -> Floats:
        return cells * self.size - self._inset + self.anchor

    def address(self, cell: Floats) -> str:
        """As people count: the lowest cell is (1, 1)."""
        return show(cell - self.cells(self.lowest) + 1)


class Census(NamedTuple):
    """The occupied cells, in the order of their first rows."""

    cells: Floats
    counts: Ints
    cell_of_point: Ints

    @classmethod
    def of(cls, points: Floats, lattice: Lattice) -> Self:
        cells = lattice.cells(points)
        if not np.isfinite(cells).all():
            raise UserError(tr("The cell size is too small for these values. Choose a larger one."))
        firsts, groups, counts = distinct_rows(cells)
        return cls(cells[firsts], counts, groups)

    def usual_min_samples(self) -> int:
        least = 1 if len(self.cell_of_point) <= FEW_ROWS else 2
        return max(least, math.ceil(TYPICAL_SHARE * np.median(self.counts[self.cell_of_point])))

    def clusters(self, min_samples: int) -> Ints:
        """The cluster of each cell, or NOISE."""
        dense = self.counts >= min_samples
        cells = self.cells[dense]
        parents = np.arange(len(cells))
        codes = _codes(cells)
        order = np.argsort(codes)
        ranked = codes[order]
        size = max(1, _FACES_IN_A_CALL // cells.shape[1])
        for start in range(0, len(cells), size):
            checkpoint()
            _join(cells, codes, order, ranked, parents, start, min(start + size, len(cells)))
        while not np.array_equal(parents, parents[parents]):
            parents = parents[parents]
        clusters = np.full(len(dense), NOISE)
        clusters[dense] = parents
        return number_by_first_row(clusters)


def look_up(known: Floats, wanted: Floats) -> Ints:
    """The first row of `known` that equals each row of `wanted`, or a negative number."""
    firsts, groups, _ = distinct_rows(np.vstack([known, wanted]))
    rows = firsts[groups[len(known) :]]
    return np.where(rows < len(known), rows, -1)


@inline_kernel
def _term(axis: int, position: float) -> np.uint64:
    bits = np.float64(position + 0.0).view(np.uint64)  # Adding zero turns -0 into 0.
    return scrambled(scrambled(np.uint64(axis + 1)) ^ scrambled(bits))


@kernel
def _codes(cells: Floats) -> AnyArray:
    """Hashes that add up a term for each axis, so that a neighbor's takes one step however many there are."""
    codes = np.zeros(len(cells), np.uint64)
    for cell in range(len(cells)):
        for axis in range(cells.shape[1]):
            codes[cell] += _term(axis, cells[cell, axis])
    return codes


@inline_kernel
def _is_next(cells: Floats, cell: int, other: int, along: int) -> bool:
    for axis in range(cells.shape[1]):
        if cells[other, axis] != cells[cell, axis] + (1.0 if axis == along else 0.0):
            return False
    return True


@kernel
def _join(
    cells: Floats, codes: AnyArray, order: Ints, ranked: AnyArray, parents: Ints, start: int, stop: int
) -> None:
    """Unite each cell with the next along every axis. `ranked` holds the codes in ascending `order`."""
    for cell in range(start, stop):
        for axis in range(cells.shape[1]):
            wanted = codes[cell] - _term(axis, cells[cell, axis]) + _term(axis, cells[cell, axis] + 1.0)
            rank = np.searchsorted(ranked, wanted)
            while rank < len(ranked) and ranked[rank] == wanted:
                if _is_next(cells, cell, order[rank], axis):
                    parents[find_root(parents, order[rank])] = find_root(parents, cell)
                    break
                rank += 1
