"""Lloyd's rounds: give each point to its nearest center, move each center to its points' mean."""

from collections.abc import Iterator
from enum import Enum, auto

import numpy as np

from cluster_gui.core.arrays import Floats, Ints, as_floats
from cluster_gui.kernels.centers.assignment import nearest_centers, squared_deviations
from cluster_gui.kernels.centers.filtering import BoxFilter
from cluster_gui.kernels.centers.hamerly import Bounds, ScreenedBounds
from cluster_gui.kernels.centers.screening import Screen
from cluster_gui.kernels.centers.tally import UNWEIGHTED, Tally, means_of
from cluster_gui.kernels.distinct import heavy_repeats
from cluster_gui.kernels.merges import snapped

MAX_ROUNDS = 300
_FRESH_MEANS_SIZE = 10_000  # Up to this many values, every round takes its means from scratch.


class Phase(Enum):
    STARTED = auto()
    ASSIGNED = auto()
    MOVED = auto()


class Lloyd:
    """Runs on one set of points. Between phases, the attributes tell the state of the current run.

    Where rows repeat heavily, as a photo's colors do, it works on the distinct ones and their counts.
    """

    def __init__(self, points: Floats, weights: Ints = UNWEIGHTED) -> None:
        self.points = points
        self._row_weights = weights
        self._repeats = None if len(weights) else heavy_repeats(points)
        if self._repeats:
            points, weights = points.take(self._repeats.firsts, axis=0), self._repeats.counts
        self._search = _search_for(points)
        self._weights = self._search.in_own_order(weights) if len(weights) else UNWEIGHTED

    @property
    def labels(self) -> Ints:
        labels = self._search.labels_by_row()
        return self._repeats.for_each_row(labels) if self._repeats else labels

    @property
    def sizes(self) -> Ints:
        return self._tally.sizes

    def phases(self, centers: Floats, max_iter: int, negligible: int = 0) -> Iterator[Phase]:
        """Rounds until at most `negligible` points change cluster. The last phase is always an assignment."""
        self.centers = as_floats(centers)
        self.rounds, self.converged = 0, False
        self.refills: list[
            tuple[int, int]
        ] = []  # Each emptied cluster of the last move, and the row it took.
        self._search.restart(self.centers)
        yield Phase.STARTED
        while True:
            self.changed = self._assign()
            if not self.changed and not self._tally.is_fresh and not self.refills:
                # Shed the rounding of the running sums, so that the centers depend on the labels alone.
                self._recount()
                self.centers = self._tally.means(self.centers)
                self.changed = self._assign()
            if self.rounds and self.changed <= negligible:
                self.converged = not self._rows_for_empty_clusters() and not self.refills
            last = self.converged or self.rounds == max_iter
            self.rounds = min(self.rounds + 1, max_iter)
            yield Phase.ASSIGNED
            if last:
                return
            self._move()
            yield Phase.MOVED

    def run(self, centers: Floats, max_iter: int = MAX_ROUNDS, negligible: int = 0) -> None:
        for _ in self.phases(centers, max_iter, negligible):
            pass

    def sse(self) -> float:
        search = self._search
        return float(squared_deviations(search.points, search.labels, self.centers, self._weights).sum())

    def clusters(self) -> tuple[Ints, Floats]:
        """The labels and centers, without any cluster that stayed empty."""
        filled = self.sizes > 0
        return self.labels if filled.all() else (filled.cumsum() - 1)[self.labels], self.centers[filled]

    def _assign(self) -> int:
        changes = self._search.follow(self.centers) or [(np.empty(0, np.int64),) * 2]
        changed = sum(len(rows) for rows, _ in changes)
        if self.points.size <= _FRESH_MEANS_SIZE or 2 * changed > len(self._search.points):
            self._recount()
        else:
            self._tally.transfer(*map(np.concatenate, zip(*changes, strict=True)))
        return sum(int(self._weights[rows].sum()) for rows, _ in changes) if len(self._weights) else changed

    def _recount(self) -> None:
        self._tally = Tally(self._search.points, self._search.labels, self._weights, self.centers)

    def _move(self) -> None:
        self.refills = self._rows_for_empty_clusters()
        if not self.refills:
            self.centers = self._tally.means(self.centers)
            return
        labels = self.labels.copy()
        for cluster, row in self.refills:
            labels[row] = cluster
        self.centers = means_of(self.points, labels, self.centers, self._row_weights)
        self._recount()

    def _rows_for_empty_clusters(self) -> list[tuple[int, int]]:
        """The points farthest from their centers. One that lies on its center would gain nothing."""
        if self.sizes.all():
            return []
        empty, distances = np.flatnonzero(self.sizes == 0), nearest_centers(self.points, self.centers)[1]
        distances, rank = snapped(distances), max(0, len(distances) - len(empty))
        far = np.flatnonzero((distances >= np.partition(distances, rank)[rank]) & (distances > 0))
        farthest = far[np.argsort(-distances[far], kind="stable")[: len(empty)]]
        return list(zip(empty.tolist(), farthest.tolist(), strict=False))


def _search_for(points: Floats) -> BoxFilter | Bounds:
    if BoxFilter.suits(points):
        return BoxFilter(points)
    return ScreenedBounds(points) if Screen.suits(points) else Bounds(points)
