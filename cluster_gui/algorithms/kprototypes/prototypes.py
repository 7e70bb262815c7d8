"""Huang's rounds. Once the categories' axes are stretched by the root of gamma, a squared distance between
coded points is the squared error of the numbers plus gamma for each mismatch."""

from collections.abc import Iterator
from enum import Enum, auto

import numpy as np

from cluster_gui.core.arrays import UNREAD, Floats, sample_rows
from cluster_gui.core.progress import checkpoint
from cluster_gui.data.dataset import Dataset
from cluster_gui.data.encoding import Encoding
from cluster_gui.kernels.centers.assignment import nearest_centers
from cluster_gui.kernels.labels import cluster_means

MOST_ROUNDS = 300
_GAMMA_SHARE = 0.5  # Of the numbers' mean variance. Beside z-scores, it is Huang's usual 0.5.


class Move(Enum):
    ASSIGNED = auto()
    UPDATED = auto()


def usual_gamma(data: Dataset) -> float:
    numbers = data.points[sample_rows(len(data), 20_000)][:, ~data.encoding.coding.categorical]
    variances = (numbers - numbers[0]).var(axis=0)
    return _GAMMA_SHARE * float(variances[variances > 0].mean()) if variances.any() else 1.0


def stretched(encoding: Encoding, points: Floats, gamma: float) -> Floats:
    categorical = encoding.coding.categorical
    return points * np.where(categorical, np.sqrt(gamma), 1.0) if categorical.any() else points


def costs(encoding: Encoding, points: Floats, centers: Floats) -> tuple[Floats, Floats]:
    """For a few points and each center, the squared error of the numbers, and the weighted mismatches."""
    squares, categorical = np.square(points[:, None] - centers), encoding.coding.categorical
    return squares[..., ~categorical].sum(axis=2), squares[..., categorical].sum(axis=2).round(9)


class Prototypes:
    """The state of a run on some points, which it may repeat from other starts."""

    def __init__(self, data: Dataset, gamma: float) -> None:
        self.data = data
        self.gamma = gamma
        self.points = stretched(data.encoding, data.points, gamma)
        self.centers = data.points[:0]
        self.labels = np.full(len(data), UNREAD)
        self.cost = np.inf
        self.rounds = 0
        self.changed = 0

    def moves(self, start: Floats) -> Iterator[Move]:
        """It ends with the points assigned to the centers as they are."""
        self.centers = start
        self.labels = np.full(len(self.data), UNREAD)
        for self.rounds in range(1, MOST_ROUNDS + 1):
            checkpoint()
            labels, distances = nearest_centers(
                self.points, stretched(self.data.encoding, self.centers, self.gamma)
            )
            self.changed = int(np.count_nonzero(labels != self.labels))
            self.labels = labels
            self.cost = float(np.square(distances).sum())
            yield Move.ASSIGNED
            if not self.changed or self.rounds == MOST_ROUNDS:
                return
            self.centers = self._updated(distances)
            yield Move.UPDATED

    def _updated(self, distances: Floats) -> Floats:
        """Means and modes. An emptied cluster starts again at the point that is farthest from its center."""
        centers, sizes = cluster_means(self.data.points, self.labels, len(self.centers))
        if len(empty := np.flatnonzero(sizes == 0)):
            centers[empty] = self.centers[empty]
            farthest = np.argsort(-distances, kind="stable")[: len(empty)]
            farthest = farthest[distances[farthest] > 0]
            centers[empty[: len(farthest)]] = self.data.points[farthest]
        coding, roots = self.data.encoding.coding, np.sqrt(self.data.encoding.weights)
        if coding.counts:
            modes = coding.apply(coding.undo(centers / np.where(roots > 0, roots, 1.0))) * roots
            centers[:, coding.categorical] = modes[:, coding.categorical]
        return centers
