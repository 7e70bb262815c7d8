"""Following the nearest centers as they move, by distance bounds (Hamerly 2010)."""

import math
from functools import partial

import numpy as np

from cluster_gui.core.arrays import Floats, Ints
from cluster_gui.kernels.centers.assignment import center_gaps, rows_in_a_part, two_nearest
from cluster_gui.kernels.centers.screening import Datum, Rounded, Screen
from cluster_gui.kernels.distances import EUCLIDEAN, TOLERANCE
from cluster_gui.kernels.jit import kernel
from cluster_gui.kernels.parallel import in_parts, products_in_parts

_DOUBTFUL_ONE_IN = 6  # Typically; parts are this much larger than those of a full scan.
_ROWS_LOOSENED_AT_ONCE = 100_000


class Bounds:
    """A point is at most `upper` from its center and at least `lower` from every other."""

    def __init__(self, points: Floats) -> None:
        self.points = points
        self.labels = np.empty(len(points), np.int64)
        self._upper, self._lower = np.empty((2, len(points)))

    def restart(self, centers: Floats) -> None:
        self._centers = centers
        self.labels[:], self._upper[:], self._lower[:] = -1, math.inf, 0.0

    def labels_by_row(self) -> Ints:
        return self.labels

    def in_own_order(self, values: Ints) -> Ints:
        return values

    def follow(self, centers: Floats) -> list[tuple[Ints, Ints]]:
        """Relabel the points. Returns batches of those that changed, each with the labels that they had."""
        shifts = np.sqrt(np.square(centers - self._centers).sum(axis=1))
        self._centers = centers
        return self._relabel(shifts)

    def _relabel(self, shifts: Floats) -> list[tuple[Ints, Ints]]:
        bounds, centers = (self.labels, self._upper, self._lower), self._centers
        gaps = center_gaps(centers)

        def relabel(start: int, stop: int) -> tuple[Ints, Ints]:
            rows = _loosen(*bounds, shifts, gaps, start, stop)
            return _tighten(*bounds, rows, *two_nearest(self.points, rows, centers, EUCLIDEAN))

        return in_parts(relabel, len(self.points), _DOUBTFUL_ONE_IN * rows_in_a_part(centers))


class ScreenedBounds(Bounds):
    """For many columns: the points in doubt go through a screen."""

    def __init__(self, points: Floats) -> None:
        super().__init__(points)
        self._datum = Datum.around(points)
        self._rounded = Rounded.of(points, self._datum)

    def _relabel(self, shifts: Floats) -> list[tuple[Ints, Ints]]:
        bounds, screen = (self.labels, self._upper, self._lower), Screen(self._centers, self._datum)
        loosen = partial(_loosen, *bounds, shifts, np.zeros_like(shifts))
        doubtful = np.concatenate(in_parts(loosen, len(self.points), _ROWS_LOOSENED_AT_ONCE))

        def relabel(start: int, stop: int) -> tuple[Ints, Ints]:
            rows = doubtful[start:stop]
            return _tighten(*bounds, rows, *screen.bounds(self.points, self._rounded, rows))

        return products_in_parts(relabel, len(doubtful), screen.tile_rows)


@kernel
def _loosen(
    labels: Ints, upper: Floats, lower: Floats, shifts: Floats, gaps: Floats, start: int, stop: int
) -> Ints:
    """Widen the bounds by the centers' moves, with room for rounding; returns the rows where they meet.

    `gaps` holds each center's distance to the next, of which a point has covered at most `upper`.
    """
    fastest, greatest, next_greatest = 0, 0.0, 0.0
    for center, shift in enumerate(shifts):
        if shift > greatest:
            fastest, greatest, next_greatest = center, shift, greatest
        elif shift > next_greatest:
            next_greatest = shift
    doubtful, count, margin = np.empty(stop - start, np.int64), 0, 1.0 + TOLERANCE
    for row in range(np.uint64(start), np.uint64(stop)):
        label = labels[row]
        upper[row] += shifts[label]
        lower[row] -= (next_greatest if label == fastest else greatest) * margin
        doubtful[count] = row
        count += upper[row] * margin >= max(lower[row], 0.5 * gaps[label])
    return doubtful[:count]


@kernel
def _tighten(
    labels: Ints, upper: Floats, lower: Floats, rows: Ints, found: Ints, nearest: Floats, second: Floats
) -> tuple[Ints, Ints]:
    """Store what was measured; returns the rows that changed, and their former labels."""
    changed, former, count = np.empty(len(rows), np.int64), np.empty(len(rows), np.int64), 0
    for slot, row in enumerate(rows):
        changed[count], former[count] = row, labels[row]
        count += labels[row] != found[slot]
        labels[row], upper[row], lower[row] = found[slot], nearest[slot], second[slot]
    return changed[:count], former[:count]
