"""Choosing rows as centers, where each new center is measured against every row."""

from collections.abc import Callable

import numpy as np

from cluster_gui.core.arrays import UNREAD, Floats, Ints
from cluster_gui.core.progress import checkpoint
from cluster_gui.kernels.centers.farthest_first import Traversal
from cluster_gui.kernels.centers.sequential import Pass
from cluster_gui.kernels.distances import TIE, TOLERANCE


class Coverage:
    """The centers so far, and each row's nearest. Ties go to the earlier center."""

    def __init__(self, distances_from: Callable[[int], Floats], first: int) -> None:
        self._distances_from = distances_from
        self.centers = np.array([first], np.int64)
        self.closest = distances_from(first)
        self.owners = np.zeros(len(self.closest), np.int64)

    def add(self, row: int) -> None:
        checkpoint()
        distances = self._distances_from(row)
        won = distances < self.closest * (1.0 - TIE)
        self.closest[won], self.owners[won] = distances[won], len(self.centers)
        self.centers = np.append(self.centers, row)

    def beyond(self, threshold: float, start: int = 0, stop: int | None = None) -> Ints:
        """Those of these rows that are farther than the threshold from every center."""
        return start + np.flatnonzero(self.closest[start:stop] > threshold * (1.0 + TOLERANCE))


class CoveringTraversal(Traversal):
    def __init__(self, coverage: Coverage) -> None:
        self._coverage = coverage

    @property
    def rows(self) -> Ints:
        return self._coverage.centers

    @property
    def candidate(self) -> tuple[int, float]:
        closest = self._coverage.closest
        row = int((closest >= closest.max() * (1.0 - TIE)).argmax())
        return row, float(closest[row])

    def labels(self) -> Ints:
        return self._coverage.owners.copy()

    def is_beyond(self, threshold: float) -> bool:
        return bool(len(self._coverage.beyond(threshold)))

    def extend(self, count: int, threshold: float = 0.0) -> None:
        while len(self.rows) < count and self.is_beyond(threshold):
            self._coverage.add(self.candidate[0])


class CoveringPass(Pass):
    def __init__(self, coverage: Coverage, threshold: float) -> None:
        self._coverage, self._threshold = coverage, threshold
        self.labels = np.full(len(coverage.owners), UNREAD)
        self.labels[coverage.centers] = 0

    @property
    def founders(self) -> Ints:
        return self._coverage.centers

    def read(self, start: int, stop: int) -> None:
        while start < stop:
            start = self._advance(start, stop)

    def _advance(self, start: int, stop: int) -> int:
        coverage = self._coverage
        beyond = coverage.beyond(self._threshold, start, stop)
        if not len(beyond):
            self.labels[start:stop] = coverage.owners[start:stop]
            return stop
        founder = int(beyond[0])
        self.labels[start:founder] = coverage.owners[start:founder]
        self.labels[founder] = len(coverage.centers)
        coverage.add(founder)
        return founder + 1
