"""Fisher's dynamic program over the segments of rows in their order."""

import math

import numpy as np

from cluster_gui.core.arrays import Floats, Ints, as_floats
from cluster_gui.core.progress import checkpoint
from cluster_gui.kernels.distances import is_nearer
from cluster_gui.kernels.jit import kernel

_WORK_IN_A_CALL = 20_000_000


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

    def read(self, start: int, stop: int) -> None:
        part = max(1, _WORK_IN_A_CALL // (stop * (len(self.losses) + len(self._axes))))
        for first in range(start, stop, part):
            checkpoint()
            last = min(first + part, stop)
            _read(self._axes, self._means, self.diameters, self.losses, self.starts, first, last)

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
    axes: Floats, means: Floats, diameters: Floats, losses: Floats, starts: Ints, first: int, last: int
) -> None:
    for end in range(first, last):
        for axis in range(len(axes)):  # Welford's update of every segment that ends here.
            value = axes[axis, end]
            for start in range(end):
                gap = value - means[axis, start]
                shift = gap / (end - start + 1)
                means[axis, start] += shift
                diameters[start] += gap * (gap - shift)
        losses[0, end] = diameters[0]
        for layer in range(1, min(len(losses), end + 1)):
            least, best = math.inf, layer
            for start in range(layer, end + 1):
                loss = losses[layer - 1, start - 1] + diameters[start]
                if is_nearer(loss, least):
                    least, best = loss, start
            losses[layer, end], starts[layer, end] = least, best
