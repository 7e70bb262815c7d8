"""A lattice over the points, and its occupied cells."""

import math
from typing import NamedTuple, Self

import numpy as np

from cluster_gui.core.arrays import NOISE, Floats, Ints, as_floats, sample_rows
from cluster_gui.core.errors import UserError
from cluster_gui.core.text import tr
from cluster_gui.kernels.distances import TOLERANCE
from cluster_gui.kernels.distinct import distinct_rows
from cluster_gui.kernels.jit import kernel
from cluster_gui.kernels.labels import find_root, number_by_first_row

FEW_ROWS = 300  # With no more rows than this, a lone point may be a cluster.
TYPICAL_SHARE = 0.1  # Unless told, a cell is dense with this share of the count in a typical point's cell.


class Lattice(NamedTuple):
    """Cells are counted from the one that holds `anchor`, so a far outlier costs the others no digits."""

    lowest: Floats
    anchor: Floats
    size: float

    @classmethod
    def over(cls, points: Floats, size: float) -> Self:
        sample = points[sample_rows(len(points), 101)]
        lowest = np.array([column.min() for column in points.T])
        return cls(lowest, np.quantile(sample, 0.5, axis=0, method="lower"), size)

    @property
    def _inset(self) -> Floats:
        return as_floats(np.fmod(self.anchor, self.size) - np.fmod(self.lowest, self.size))

    def cells(self, points: Floats) -> Floats:
        with np.errstate(over="ignore"):
            return np.floor((points - self.anchor + self._inset) / self.size + TOLERANCE)

    def corners(self, cells: Floats) -> Floats:
        return cells * self.size - self._inset + self.anchor

    def address(self, cell: Floats) -> Floats:
        """As people count: the lowest cell is (1, 1)."""
        return cell - self.cells(self.lowest) + 1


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
        for axis in range(cells.shape[1]):
            shifted = cells.copy()
            shifted[:, axis] += 1
            _join(parents, look_up(cells, shifted))
        clusters = np.full(len(dense), NOISE)
        clusters[dense] = parents
        return number_by_first_row(clusters)


def look_up(known: Floats, wanted: Floats) -> Ints:
    """The first row of `known` that equals each row of `wanted`, or a negative number."""
    firsts, groups, _ = distinct_rows(np.vstack([known, wanted]))
    rows = firsts[groups[len(known) :]]
    return np.where(rows < len(known), rows, -1)


@kernel
def _join(parents: Ints, neighbors: Ints) -> None:
    """Unite each cell with its neighbor, if it has one; afterwards every parent is a root."""
    for cell, neighbor in enumerate(neighbors):
        if neighbor >= 0:
            parents[find_root(parents, neighbor)] = find_root(parents, cell)
    for cell in range(len(parents)):
        parents[cell] = find_root(parents, cell)
