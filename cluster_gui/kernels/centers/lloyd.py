"""Lloyd's rounds: give each point to its nearest center, move each center to its points' mean."""

import math
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from itertools import islice
from typing import NamedTuple

import numpy as np

from cluster_gui.core.arrays import Floats, Ints, as_floats
from cluster_gui.kernels.centers.assignment import nearest_centers, squared_deviations
from cluster_gui.kernels.centers.filtering import AXES, BoxFilter
from cluster_gui.kernels.centers.hamerly import Bounds
from cluster_gui.kernels.centers.seeding import POOL, RANDOM_INITS, starting_rows
from cluster_gui.kernels.distances import TOLERANCE
from cluster_gui.kernels.jit import kernel
from cluster_gui.kernels.labels import cluster_means, size_order
from cluster_gui.kernels.merges import snapped

MAX_ROUNDS = 300
N_INIT = 10
_TRIAL_ROWS_PER_CHANGE = 1000  # A trial ends once no more than one point in this many changes cluster.
_FRESH_MEANS_SIZE = 10_000  # Up to this many values, every round takes its means from scratch.


class Phase(Enum):
    STARTED = auto()
    ASSIGNED = auto()
    MOVED = auto()


class Lloyd:
    """Runs on one set of points. Between phases, the attributes tell the state of the current run."""

    def __init__(self, points: Floats) -> None:
        self.points = points
        self._search = BoxFilter(points) if BoxFilter.suits(points) else Bounds(points)

    @property
    def labels(self) -> Ints:
        return self._search.labels_by_row()

    def phases(self, centers: Floats, max_iter: int, negligible: int = 0) -> Iterator[Phase]:
        """Rounds until at most `negligible` points change cluster. The last phase is always an assignment."""
        self.centers = as_floats(centers)
        self.rounds, self.converged = 0, False
        self.refills: list[
            tuple[int, int]
        ] = []  # Each emptied cluster of the last move, and the row it took.
        self._search.restart(self.centers)
        self._transfers = 0
        yield Phase.STARTED
        while True:
            self.changed = self._assign()
            if not self.changed and self._transfers and not self.refills:
                # Shed the rounding of the running sums, so that the centers depend on the labels alone.
                self._take_fresh_means()
                self.centers = self._means()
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
        return float(squared_deviations(self._search.points, self._search.labels, self.centers).sum())

    def clusters(self) -> tuple[Ints, Floats]:
        """The labels and centers, without any cluster that stayed empty."""
        filled = self.sizes > 0
        return self.labels if filled.all() else (filled.cumsum() - 1)[self.labels], self.centers[filled]

    def _assign(self) -> int:
        search = self._search
        changes = search.follow(self.centers)
        changed = sum(len(rows) for rows, _ in changes)
        if self.points.size <= _FRESH_MEANS_SIZE or 2 * changed > len(self.points):
            self._take_fresh_means()
        else:
            for rows, former in changes:
                _transfer(search.points, rows, former, search.labels, self._anchors, self._sums, self.sizes)
            self._transfers += changed
        return changed

    def _take_fresh_means(self) -> None:
        means, self.sizes = cluster_means(self._search.points, self._search.labels, len(self.centers))
        self._anchors = np.where(self.sizes[:, None] > 0, means, self.centers)
        self._sums, self._transfers = np.zeros_like(means), 0

    def _means(self) -> Floats:
        sizes = self.sizes[:, None]
        return np.where(sizes > 0, self._anchors + self._sums / np.maximum(sizes, 1), self.centers)

    def _move(self) -> None:
        self.refills = self._rows_for_empty_clusters()
        if not self.refills:
            self.centers = self._means()
            return
        labels = self.labels.copy()
        for cluster, row in self.refills:
            labels[row] = cluster
        means, sizes = cluster_means(self.points, labels, len(self.centers))
        self.centers = np.where(sizes[:, None] > 0, means, self.centers)
        self._take_fresh_means()

    def _rows_for_empty_clusters(self) -> list[tuple[int, int]]:
        """The points farthest from their centers. One that lies on its center would gain nothing."""
        if self.sizes.all():
            return []
        empty, distances = np.flatnonzero(self.sizes == 0), nearest_centers(self.points, self.centers)[1]
        distances, rank = snapped(distances), max(0, len(distances) - len(empty))
        far = np.flatnonzero((distances >= np.partition(distances, rank)[rank]) & (distances > 0))
        farthest = far[np.argsort(-distances[far], kind="stable")[: len(empty)]]
        return list(zip(empty.tolist(), farthest.tolist(), strict=False))


@kernel
def _transfer(
    points: Floats, rows: Ints, former: Ints, labels: Ints, anchors: Floats, sums: Floats, sizes: Ints
) -> None:
    """Move rows between clusters. `sums` holds each cluster's total offset from an earlier mean."""
    for slot, row in enumerate(rows):
        source, target = former[slot], labels[row]
        sizes[source] -= 1
        sizes[target] += 1
        for axis in range(points.shape[1]):
            sums[source, axis] -= points[row, axis] - anchors[source, axis]
            sums[target, axis] += points[row, axis] - anchors[target, axis]


class Start(NamedTuple):
    rows: Ints  # Where the centers started.
    sse: float
    rows_by_size: Ints  # In the order that spares the clusters a new numbering.


def tried_starts(lloyd: Lloyd, k: int, init: str, n_init: int, max_iter: int, seed: int) -> Iterator[Start]:
    """The starts, tried one by one, with `lloyd` at the end of each. A lone one wins without a run."""
    starts = starting_rows(lloyd.points, k, init, seed)
    if n_init == 1 or k == 1 or init not in RANDOM_INITS:
        yield Start(rows := next(starts), np.nan, rows)
        return
    for rows in islice(starts, n_init):
        lloyd.run(lloyd.points[rows], max_iter, len(lloyd.points) // _TRIAL_ROWS_PER_CHANGE)
        yield Start(rows, lloyd.sse(), rows[size_order(lloyd.sizes, lambda: lloyd.labels)])


def least_error(tried: Iterable[Start]) -> Start:
    """The first of those with the least error; rounding does not decide."""
    tried = list(tried)
    least = min(trial.sse for trial in tried)
    return next(trial for trial in tried if not trial.sse > least * (1.0 + TOLERANCE))


def best_start(lloyd: Lloyd, k: int, init: str, seed: int, n_init: int = N_INIT) -> Floats:
    """The starting centers from which k-means does best."""
    return lloyd.points[least_error(tried_starts(lloyd, k, init, n_init, MAX_ROUNDS, seed)).rows_by_size]


def kmeans_seconds(rows: int, columns: int, k: int, runs: int = N_INIT + 1) -> float:
    """A rough upper estimate. On few columns, whole boxes of points skip most centers."""
    work_per_row = 8 * math.sqrt(k) if columns <= AXES else (k + 16) * columns
    seeding = min(rows, 2 * max(POOL, 10 * k)) * k * columns
    return runs * (rows * work_per_row + seeding) * 2e-9


def kmeans_labels(
    points: Floats, k: int, seed: int = 0, n_init: int = N_INIT, init: str = "kmeans++"
) -> tuple[Ints, Floats]:
    """The labels and centers that the k-means algorithm gives; fewer than `k` if distinct points run out."""
    lloyd = Lloyd(as_floats(points))
    lloyd.run(best_start(lloyd, k, init, seed, n_init))
    return lloyd.clusters()
