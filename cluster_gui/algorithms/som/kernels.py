"""Kohonen's online rule on a rectangular net. Unit r * cols + c lies in row r and column c."""

import math

import numpy as np

from cluster_gui.core.arrays import Floats, Ints, as_floats
from cluster_gui.core.progress import checkpoint
from cluster_gui.kernels.blocks import first_nearest
from cluster_gui.kernels.distances import reduced_to_block
from cluster_gui.kernels.jit import kernel
from cluster_gui.kernels.pairs.products import middle_value

FIRST_RATE, LAST_RATE = 0.5, 0.02
LAST_WIDTH = 0.5  # Of the neighborhood, in steps along the net. The first is half the net's longer side.
_FOLDED = 0.1  # The net starts as a knot, of this share of the data's size.
_NEGLIGIBLE = 1e-12  # A pull that is weaker is none. Far weaker ones would be slow to multiply.
_WORK_IN_A_CALL = 30_000_000


class Net:
    """After `done` of `total` points are shown to it. Each epoch shows all, in a new random order."""

    def __init__(self, points: Floats, rows: int, cols: int, epochs: int, seed: int) -> None:
        self.rows, self.cols = rows, cols
        self.done, self.total = 0, epochs * len(points)
        self.last_point = self.last_winner = 0
        self._points, self._origin, self._random = points, middle_value(points), np.random.default_rng(seed)
        drawn = points[self._random.integers(len(points), size=rows * cols)]
        self._weights = as_floats(_FOLDED * (drawn - self._origin).T)

    @property
    def units(self) -> Floats:
        return as_floats(self._weights.T + self._origin)

    def schedule(self, steps: Ints) -> tuple[Floats, Floats]:
        """The rates and widths at these steps. Both fall geometrically."""
        share, first_width = steps / self.total, max(self.rows, self.cols) / 2
        return FIRST_RATE * (LAST_RATE / FIRST_RATE) ** share, first_width * (
            LAST_WIDTH / first_width
        ) ** share

    def train(self, stop: int) -> None:
        while self.done < stop:
            checkpoint()
            if not (place := self.done % len(self._points)):
                self._order = self._random.permutation(len(self._points))
            part = min(stop - self.done, max(1, _WORK_IN_A_CALL // self._weights.size))
            shown = self._order[place : place + part]
            rates, widths = self.schedule(self.done + np.arange(len(shown)))
            self.last_winner = _train(
                self._weights, self.cols, self._points[shown] - self._origin, rates, widths
            )
            self.last_point, self.done = int(shown[-1]), self.done + len(shown)


def net_edges(rows: int, cols: int) -> tuple[Ints, Ints]:
    """The pairs of units that lie side by side."""
    grid = np.arange(rows * cols).reshape(rows, cols)
    return np.append(grid[:, :-1], grid[:-1]), np.append(grid[:, 1:], grid[1:])


@kernel
def _train(weights: Floats, cols: int, points: Floats, rates: Floats, widths: Floats) -> int:
    """`weights` has a row for each axis. Gives the last winner."""
    count, winner = weights.shape[1], 0
    rows = count // cols
    squares, pulls, bell = np.empty(count), np.empty(count), np.empty(max(rows, cols))
    for step in range(len(points)):
        reduced_to_block(points, step, weights, 0, count, 2.0, squares)
        winner = first_nearest(squares, count)
        for gap in range(len(bell)):
            height = math.exp(-0.5 * (gap / widths[step]) ** 2)
            bell[gap] = height if height > _NEGLIGIBLE else 0.0
        for col in range(cols):
            squares[col] = rates[step] * bell[abs(col - winner % cols)]
        for row in range(rows):
            across = bell[abs(row - winner // cols)]
            for col in range(cols):
                pulls[np.uint64(row * cols + col)] = across * squares[col]
        for axis in range(len(weights)):
            at = points[step, axis]
            for unit in range(count):
                weights[axis, unit] += pulls[unit] * (at - weights[axis, unit])
    return winner
