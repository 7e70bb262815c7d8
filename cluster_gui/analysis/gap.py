"""The gap statistic (Tibshirani, Walther and Hastie 2001): how much tighter clusters are than by chance."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from cluster_gui.analysis.indices import Dispersion, Undefined, sse
from cluster_gui.analysis.sweep import (
    LEAST_ROWS,
    affordable_points,
    costly_runs,
    runs_for_each_k,
    seconds_for,
    size_if_sampled,
    sweep_k,
    unwatched,
)
from cluster_gui.core.arrays import NOISE, Floats, Ints, as_floats, as_ints
from cluster_gui.core.progress import portion
from cluster_gui.core.text import Text
from cluster_gui.data.dataset import Dataset
from cluster_gui.data.geometry import Need
from cluster_gui.data.normed import Normed
from cluster_gui.methods.result import Result

GAP_SOURCE = (
    "Tibshirani, Walther and Hastie (2001). Estimating the number of clusters in a data set via the gap "
    "statistic. Journal of the Royal Statistical Society B 63(2), 411-423."
)
_FEWEST_REFERENCES, _MOST_REFERENCES = 10, 50
_GAP_SECONDS = 1.2
_SECONDS_TO_SETTLE = 0.005  # Beyond a run's estimate: data without clusters takes many more rounds.
_MOST_ROWS = 1000  # The standard error is by then far below any gap that matters.
_MOST_CELLS = 2_000_000  # Of a sample, whose principal axes must be quick to find.


@dataclass(frozen=True, eq=False)
class Gap:
    ks: Ints
    observed: Floats  # log W, for each k.
    simulated: Floats  # The same, with a row for each reference set.
    squared: bool  # Whether W sums squared distances, as it does under the Euclidean distance.
    sampled_rows: int | None = None

    @property
    def values(self) -> Floats:
        return as_floats(self.simulated.mean(axis=0) - self.observed)

    @property
    def errors(self) -> Floats:
        return as_floats(self.simulated.std(axis=0, ddof=1) * math.sqrt(1 + 1 / len(self.simulated)))

    @property
    def preferred(self) -> int | None:
        """The least k whose gap is within one standard error of the next. None if it keeps rising."""
        values = self.values
        enough = np.flatnonzero(values[:-1] >= (values - self.errors)[1:])
        return int(self.ks[enough[0]]) if len(enough) else None


def gap_statistic(result: Result, ks: Sequence[int]) -> Gap:
    """The result's own method clusters the data and each reference set. Raises Undefined."""
    algorithm, data = result.suited, result.data
    _check_meaningful(data)
    runs, columns = costly_runs(algorithm, ks), data.points.shape[1]
    least = max(LEAST_ROWS, 3 * ks[-1])
    most = max(least, min(_MOST_ROWS, _MOST_CELLS // columns))
    points = affordable_points(data, runs, most, least, _GAP_SECONDS / _FEWEST_REFERENCES)
    seconds = seconds_for(runs, len(points), columns) + len(runs) * _SECONDS_TO_SETTLE
    count = int(np.clip(_GAP_SECONDS / seconds, _FEWEST_REFERENCES, _MOST_REFERENCES))
    sample, squared = unwatched(data, points), data.distance is None or data.distance.offers is Need.MEANS

    def dispersions(place: int, subject: Dataset) -> list[float]:
        with portion(place / (count + 1), (place + 1) / (count + 1)):
            found = {
                k: log_dispersion(each.data, each.labels, squared=squared)
                for k, each in runs_for_each_k(algorithm, subject, ks)
            }
        return [found.get(k, math.nan) for k in ks]

    sweep = sweep_k(result)
    if sweep.clustered_rows == len(points):
        swept = {each.k: each.labels for each in sweep.partitions}
        observed = [log_dispersion(sample, swept[k], squared=squared) for k in ks]
    else:
        observed = dispersions(0, sample)
    references = enumerate(reference_sets(sample.points, count), 1)
    simulated = [dispersions(place, replace(sample, points=drawn)) for place, drawn in references]
    sampled_rows = size_if_sampled(len(points), data)
    gap = Gap(as_ints(ks), as_floats(observed), as_floats(simulated), squared, sampled_rows)
    if np.isfinite(gap.values).sum() < 2:
        raise Undefined(Text("There are too few distinct points."))
    return gap


def log_dispersion(data: Dataset, labels: Ints, *, squared: bool) -> float:
    """log W, where W adds up each cluster's sum over its pairs, divided by its size. NaN if W is 0."""
    kept = np.flatnonzero(labels != NOISE)
    labels = labels[kept]
    if not len(kept):
        return math.nan
    if squared:
        within = sse(Dispersion.of(data.points[kept], labels))
    else:
        own, _ = data.geometry.take(kept).distance_sums(labels)
        within = float((own / np.bincount(labels)[labels]).sum() / 2)
    return math.log(within) if within > 0 else math.nan


def reference_sets(points: Floats, count: int) -> Iterator[Floats]:
    """Sets without clusters: uniform in the points' box along their principal axes."""
    random, mean = np.random.default_rng(0), points.mean(axis=0)
    axes = np.linalg.svd(points - mean, full_matrices=False)[2]
    turned = (points - mean) @ axes.T
    for _ in range(count):
        yield as_floats(random.uniform(turned.min(axis=0), turned.max(axis=0), turned.shape) @ axes + mean)


def _check_meaningful(data: Dataset) -> None:
    if data.encoding.levels:
        raise Undefined(Text("It compares with uniform data, which has no meaning for categories."))
    if data.usual_distance != "euclidean" or not isinstance(data.geometry, Normed):
        raise Undefined(Text("This distance has no space in which to draw uniform reference data."))
