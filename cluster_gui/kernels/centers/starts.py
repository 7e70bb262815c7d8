"""Trying several starts of k-means, to go on from the best."""

import math
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from typing import NamedTuple

import numpy as np

from cluster_gui.core.arrays import Floats, Ints, as_floats
from cluster_gui.kernels.centers.assignment import nearest_centers
from cluster_gui.kernels.centers.filtering import AXES
from cluster_gui.kernels.centers.lloyd import MAX_ROUNDS, Lloyd
from cluster_gui.kernels.centers.seeding import POOL, RANDOM_INITS, starting_rows, weighted_sample
from cluster_gui.kernels.centers.sketch import sketch, sketch_columns
from cluster_gui.kernels.centers.tally import means_of
from cluster_gui.kernels.distances import TOLERANCE
from cluster_gui.kernels.labels import size_order

N_INIT = 10
_LEAST_SAMPLE = 25_000
_SAMPLE_PER_CLUSTER = 1000
_SAMPLED_ONE_IN = 3  # A larger share of the rows would save too little.
_TRIAL_ROWS_PER_CHANGE = 1000  # A trial ends once no more than one point in this many changes cluster.


class Start(NamedTuple):
    rows: Ints  # Where the centers started.
    sse: float  # Not a number for a lone start, which wins without a run.
    centers: Callable[[], Floats]  # To go on from, in the order that spares the clusters a new numbering.


class Trials:
    """The starts for a run, tried one by one.

    On a large table they are rough: they see a sketch of its columns, a weighted sample of its rows, or both.
    The winner then goes on from the means that it reached, and otherwise begins again.
    """

    def __init__(self, lloyd: Lloyd, k: int, init: str, seed: int, n_init: int) -> None:
        self.points = lloyd.points
        self.lloyd = lloyd  # At the end of each trial in turn.
        is_random = init in RANDOM_INITS and k > 1
        self._count = n_init if is_random else 1
        rows, columns = self.points.shape
        if is_random:
            rows, columns = trial_shape(rows, columns, k)
        self._sketch = sketch(self.points, columns, seed) if columns < self.points.shape[1] else self.points
        self._starts = starting_rows(self._sketch, k, init, seed)
        if self._count > 1 and rows < len(self.points):
            sample, weights = weighted_sample(self._sketch, rows, k, np.random.default_rng(seed))
            self.lloyd = Lloyd(self._sketch[sample], np.maximum(weights.round(), 1).astype(np.int64))
        elif self._count > 1 and self._sketch is not self.points:
            self.lloyd = Lloyd(self._sketch)
        self.are_rough = self.lloyd is not lloyd

    def run(self, max_iter: int = MAX_ROUNDS) -> Iterator[Start]:
        lloyd = self.lloyd
        for rows in islice(self._starts, self._count):
            if self._count == 1:
                yield Start(rows, np.nan, partial(self._centers, rows, lloyd.points[:0]))
                return
            lloyd.run(self._sketch[rows], max_iter, len(self.points) // _TRIAL_ROWS_PER_CHANGE)
            order = size_order(lloyd.sizes, lambda: lloyd.labels)
            yield Start(rows, lloyd.sse(), partial(self._centers, rows[order], lloyd.centers[order]))

    def in_full(self, rows: Ints, reached: Floats) -> tuple[Ints, Floats]:
        """All rows' labels and the centers in all columns, for a trial from `rows` to `reached`."""
        labels = nearest_centers(self._sketch, reached)[0]
        return labels, means_of(self.points, labels, self.points[rows]) if self.are_rough else reached

    def _centers(self, rows: Ints, reached: Floats) -> Floats:
        if not self.are_rough:
            return self.points[rows]
        return reached if self._sketch is self.points else self.in_full(rows, reached)[1]


def trial_shape(rows: int, columns: int, k: int) -> tuple[int, int]:
    """The rows and columns that random starts are tried on."""
    sample = max(_LEAST_SAMPLE, _SAMPLE_PER_CLUSTER * k)
    return sample if rows > _SAMPLED_ONE_IN * sample else rows, sketch_columns(rows, columns, k)


def least_error(tried: Iterable[Start]) -> Start:
    """The first of those with the least error; rounding does not decide."""
    tried = list(tried)
    least = min(trial.sse for trial in tried)
    return next(trial for trial in tried if not trial.sse > least * (1.0 + TOLERANCE))


def best_start(lloyd: Lloyd, k: int, init: str, seed: int, n_init: int = N_INIT) -> Floats:
    """The starting centers from which k-means does best."""
    return least_error(Trials(lloyd, k, init, seed, n_init).run()).centers()


def kmeans_seconds(rows: int, columns: int, k: int, trials: int = N_INIT) -> float:
    """A rough estimate of the trials and the run that follows."""
    trial_rows, trial_columns = trial_shape(rows, columns, k)
    seeding = min(rows, 2 * max(POOL, 10 * k)) * k * (trial_columns + 4) * 5e-10
    return _run_seconds(rows, columns, k) + trials * (seeding + _run_seconds(trial_rows, trial_columns, k))


def _run_seconds(rows: int, columns: int, k: int) -> float:
    """On few columns, whole boxes of points skip most centers."""
    return rows * ((2 + math.sqrt(k)) * 1.5e-8 if columns <= AXES else columns * (k + 60) * 2.5e-10)


def kmeans_labels(
    points: Floats, k: int, seed: int = 0, n_init: int = N_INIT, init: str = "kmeans++"
) -> tuple[Ints, Floats]:
    """The labels and centers that the k-means algorithm gives; fewer than `k` if distinct points run out."""
    lloyd = Lloyd(as_floats(points))
    lloyd.run(best_start(lloyd, k, init, seed, n_init))
    return lloyd.clusters()
