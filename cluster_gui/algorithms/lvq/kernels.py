"""The prototypes of LVQ while they learn."""

import math

import numpy as np

from cluster_gui.core.arrays import Floats, Ints
from cluster_gui.core.progress import checkpoint
from cluster_gui.data.dataset import Dataset
from cluster_gui.kernels.centers.assignment import rows_in_a_part
from cluster_gui.kernels.distances import is_nearer, reduced_to_block
from cluster_gui.kernels.jit import kernel
from cluster_gui.methods.steps import unread


class Codebook:
    """The prototypes while they learn. `winners` is the prototype that each row last moved."""

    def __init__(self, data: Dataset, positions: Floats, classes: Ints) -> None:
        self.data, self.classes, self.winners = data, classes, unread(data)
        self._axes = positions.T.copy()
        self._box = data.points.min(axis=0), data.points.max(axis=0)

    def positions(self) -> Floats:
        return self._axes.T.copy()

    def learn(self, rows: Ints, rate: float) -> int:
        """Returns how many of the rows pulled their prototype."""
        assert self.data.classes is not None
        pulls, size = 0, rows_in_a_part(self._axes.T)
        for start in range(0, len(rows), size):
            checkpoint()
            # Gathering first lets the processor fetch many scattered rows at once.
            part = rows[start : start + size]
            points, classes = self.data.points.take(part, axis=0), self.data.classes.take(part)
            winners = _learn(points, classes, self._axes, self.classes, *self._box, rate)
            self.winners[part] = winners
            pulls += int(np.count_nonzero(self.classes[winners] == classes))
        return pulls


@kernel
def _learn(
    points: Floats, classes: Ints, axes: Floats, stands_for: Ints, low: Floats, high: Floats, rate: float
) -> Ints:
    """Each row in turn moves its nearest prototype, a column of `axes`, within the box `low` to `high`."""
    winners, reduced = np.empty(len(points), np.int64), np.empty(len(stands_for))
    for row in range(len(points)):
        reduced_to_block(points, row, axes, 0, len(stands_for), 2.0, reduced)
        winner, least = 0, math.inf
        for prototype in range(len(stands_for)):
            if is_nearer(reduced[prototype], least):
                winner, least = prototype, reduced[prototype]
        share = rate if stands_for[winner] == classes[row] else -rate
        for axis in range(len(axes)):
            moved = axes[axis, winner] + share * (points[row, axis] - axes[axis, winner])
            axes[axis, winner] = min(max(moved, low[axis]), high[axis])
        winners[row] = winner
    return winners
