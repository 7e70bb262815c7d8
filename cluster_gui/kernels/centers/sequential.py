"""Reading rows in order: each joins the nearest center within a threshold, or becomes a center itself."""

import math
from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np

from cluster_gui.core.arrays import UNREAD, Floats, Ints
from cluster_gui.core.progress import checkpoint
from cluster_gui.kernels.distances import Norm, reach, slowness
from cluster_gui.kernels.jit import borrowing_kernel, inline_kernel
from cluster_gui.kernels.search.center_index import (
    FEW_CENTERS,
    NONE,
    CenterIndex,
    Scratch,
    add_center,
    few_centers_index,
    grown_index,
    move_center,
    nearest_within,
    new_scratch,
)

_WORK_IN_A_CALL = 20_000_000  # Coordinates compared between two chances to cancel.
_WORK_OF_A_ROW = 100


class _Means(NamedTuple):
    """Sums run from each cluster's founder, so that a large offset costs no digits."""

    straight: Floats  # The rows whose means the centers follow; empty if centers stay where they are.
    sums: Floats
    sizes: Ints
    position: Floats  # One row of working space.


class Pass(ABC):
    labels: Ints

    @property
    @abstractmethod
    def founders(self) -> Ints:
        """The row that started each cluster."""

    @abstractmethod
    def read(self, start: int, stop: int) -> None: ...

    @abstractmethod
    def _advance(self, start: int, stop: int) -> int:
        """Read some of these rows. Gives the next."""

    def read_while_few(self) -> bool:
        """Read every row, unless the clusters become too many to be a summary. True if all were read."""
        start, rows = 0, len(self.labels)
        while start < rows and len(self.founders) < FEW_CENTERS:
            start = self._advance(start, rows)
        return start == rows


class SequentialPass(Pass):
    """One pass over mapped `points`, whose first center is row `first`.

    With `straight`, the same rows after `Normed.straighten`, each center follows its cluster's mean.
    """

    def __init__(
        self, points: Floats, norm: Norm, threshold: float, first: int = 0, straight: Floats | None = None
    ) -> None:
        rows, columns = points.shape
        self.labels = np.full(rows, UNREAD)
        self.count = 1
        self._points, self._norm, self._limit = points, norm, reach(threshold, norm)
        self._index, self._scratch = few_centers_index(columns), new_scratch()
        followed = np.empty((0, columns)) if straight is None else straight
        self._means = _Means(
            followed, np.zeros(followed.shape), np.zeros(len(followed), np.int64), np.empty((1, columns))
        )
        add_center(self._index, 0, first, points, first)
        self.labels[first] = 0

    @property
    def founders(self) -> Ints:
        return self._index.founder[: self.count]

    def read(self, start: int, stop: int) -> None:
        while start < stop:
            if self.count == len(self._index.founder) < len(self._points):
                self._index = grown_index(self._index, self._points)
            start = self._advance(start, stop)

    def _advance(self, start: int, stop: int) -> int:
        checkpoint()
        state = self._index, self._scratch, self._means, self.labels, self.count
        reached, self.count = _read(self._points, self._norm, self._limit, *state, start, stop)
        return reached


@borrowing_kernel
def _read(
    points: Floats,
    norm: Norm,
    limit: float,
    index: CenterIndex,
    scratch: Scratch,
    means: _Means,
    labels: Ints,
    count: int,
    start: int,
    stop: int,
) -> tuple[int, int]:
    """Returns the next row and the number of centers; early if the index is full or the work is long."""
    work = 0
    for row in range(start, stop):
        center, measured = nearest_within(index, scratch, points, row, limit, norm.p)
        if center == NONE:
            center = count
            count += 1
            add_center(index, center, row, points, row)
        labels[row] = center
        if len(means.straight) and _take_into_mean(means, center, index.founder[center], row, norm.angular):
            move_center(index, center, means.position, 0)
        work += (measured + _WORK_OF_A_ROW) * points.shape[1] * slowness(norm.p)
        if work > _WORK_IN_A_CALL or count == len(index.founder):
            return row + 1, count
    return stop, count


@inline_kernel
def _take_into_mean(means: _Means, center: int, founder: int, row: int, angular: bool) -> bool:
    """Leaves the new mean, or its direction, in `means.position`. False if it has no direction."""
    straight, sums, sizes, position = means
    sizes[center] += 1
    squared_length = 0.0
    for axis in range(straight.shape[1]):
        sums[center, axis] += straight[row, axis] - straight[founder, axis]
        position[0, axis] = straight[founder, axis] + sums[center, axis] / sizes[center]
        squared_length += position[0, axis] ** 2
    if angular:
        for axis in range(straight.shape[1]):
            position[0, axis] /= math.sqrt(squared_length)
    return squared_length > 0.0 or not angular
