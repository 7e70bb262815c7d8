"""Fisher's dynamic program over the segments of rows in their order.

A segment's diameter is at least the sum of those of its two parts. So the least loss that a run of starts
once gave, plus the diameter of the rows read since, is a floor under it today, and most runs are skipped.
"""

import math
from typing import NamedTuple

import numpy as np

from cluster_gui.core.arrays import Floats, Ints, as_floats
from cluster_gui.core.progress import checkpoint
from cluster_gui.kernels.distances import TOLERANCE, is_nearer
from cluster_gui.kernels.jit import inline_kernel, kernel

_WORK_IN_A_CALL = 20_000_000
_RUN = 128  # Starts.


class _Floors(NamedTuple):
    """By layer and run of starts: the least loss when it was last tried, and the first row read since."""

    losses: Floats
    since: Ints


class Segmentation:
    """The best division of each run of first rows into 1 to `most` segments.

    `losses[c, j]` is the least loss of rows 0 to j in c + 1 segments. The last starts at `starts[c, j]`.
    """

    def __init__(self, points: Floats, most: int) -> None:
        self._axes = as_floats((points - points[0]).T)
        self._means = self._axes.copy()
        self.diameters = np.zeros(len(points))  # Of the segment from each row to the last that was read.
        self.losses = np.empty((most, len(points)))
        for layer in self.losses:
            checkpoint()
            layer[:] = math.inf
        self.starts = np.zeros((most, len(points)), np.int64)
        shape = most, len(points) // _RUN + 1
        self._floors = _Floors(np.zeros(shape), np.zeros(shape, np.int64))

    def read(self, start: int, stop: int) -> None:
        part = max(1, _WORK_IN_A_CALL // (stop * (len(self.losses) + len(self._axes))))
        for first in range(start, stop, part):
            checkpoint()
            last = min(first + part, stop)
            _read(
                self._axes, self._means, self.diameters, self.losses, self.starts, self._floors, first, last
            )

    def bounds(self, count: int, rows: int) -> list[int]:
        """For the first `rows` in `count` segments: the first row of each, and then `rows`."""
        bounds = [rows]
        for layer in reversed(range(count)):
            bounds.insert(0, int(self.starts[layer, bounds[0] - 1]))
        return bounds


def segment_labels(bounds: list[int]) -> Ints:
    return np.repeat(np.arange(len(bounds) - 1), np.diff(bounds))


def squared_error(points: Floats) -> float:
    return float((points - points[0]).var(axis=0).sum() * len(points))


@kernel
def _read(
    axes: Floats,
    means: Floats,
    diameters: Floats,
    losses: Floats,
    starts: Ints,
    floors: _Floors,
    first: int,
    last: int,
) -> None:
    for end in range(first, last):
        for axis in range(len(axes)):  # Welford's update of every segment that ends here.
            value = axes[axis, end]
            for start in range(np.uint64(end)):
                gap = value - means[axis, start]
                shift = gap / (end - np.int64(start) + 1)
                means[axis, start] += shift
                diameters[start] += gap * (gap - shift)
        losses[0, end] = diameters[0]
        for layer in range(1, min(len(losses), end + 1)):
            losses[layer, end], starts[layer, end] = _best_start(
                diameters, losses[layer - 1], floors, layer, max(layer, starts[layer, end - 1]), end
            )


@inline_kernel
def _best_start(
    diameters: Floats, before: Floats, floors: _Floors, layer: int, likely: int, end: int
) -> tuple[float, int]:
    """The least loss, and the first start of the last segment that gives it. `before` is the layer below."""
    ceiling = (before[likely - 1] + diameters[likely]) * (1.0 + TOLERANCE)
    least, best = math.inf, layer
    for run in range(layer // _RUN, end // _RUN + 1):
        since = floors.since[layer, run]
        floor = floors.losses[layer, run] + diameters[since] if since else 0.0
        if floor > ceiling or floor >= least:
            continue
        floor, stop = math.inf, min(end + 1, (run + 1) * _RUN)
        for start in range(max(layer, run * _RUN), stop):
            loss = before[start - 1] + diameters[start]
            floor = min(floor, loss)
            if is_nearer(loss, least):
                least, best = loss, start
        if not stop % _RUN:  # The run is whole.
            floors.losses[layer, run], floors.since[layer, run] = floor, end + 1
    return least, best
