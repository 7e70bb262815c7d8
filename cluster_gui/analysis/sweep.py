"""A result's method run for each k: the work that the elbow, the table of indices and the gap all share."""

import math
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

import numpy as np

from cluster_gui.analysis.memo import once_per_key
from cluster_gui.analysis.scores import Score, Scorer
from cluster_gui.core.arrays import Floats, Ints, sample_rows
from cluster_gui.core.errors import UserError
from cluster_gui.core.parameters import Purpose
from cluster_gui.core.progress import checkpoint, portion
from cluster_gui.core.text import tr
from cluster_gui.data.dataset import Dataset
from cluster_gui.data.geometry import Need
from cluster_gui.kernels.centers.lloyd import Lloyd
from cluster_gui.kernels.labels import cluster_means, number_by_first_row
from cluster_gui.methods.algorithm import Algorithm
from cluster_gui.methods.driver import run
from cluster_gui.methods.model import Reported
from cluster_gui.methods.result import Result

# Samples are sized by the algorithms' cost estimates, never by a clock, so that curves can be repeated.
AID_SECONDS = 1.5
LEAST_ROWS = 200
MOST_KS = 40
USUAL_LAST_K = 10
_USUAL_TOP_K = 20
_SCORED_ROWS = 5000
_RECUT_ROWS = 200_000
_BUDGET_OF_AN_INDEX = 6e7


class Partition(NamedTuple):
    """The clustering for one k."""

    k: int
    labels: Ints  # Of the sweep's `points`.
    sse: Score  # Scaled up to all rows.
    silhouette: Score
    criterion: Reported | None  # The method's own, such as BIC.


@dataclass(frozen=True, eq=False)
class Sweep:
    points: Ints  # The dataset's points that are scored.
    clustered_rows: int
    partitions: Sequence[Partition]


def settings_besides(algorithm: Algorithm, *names: str) -> Hashable:
    declared = algorithm.parameters()
    ignored = {each for name in names for each in (name, *declared[name].clears)}
    return tuple(item for item in algorithm.values().items() if item[0] not in ignored)


def with_k(algorithm: Algorithm, k: int) -> Algorithm:
    """The same method for this k. A given start suits one k only, so it is dropped."""
    for start in (Purpose.STARTING_CENTERS, Purpose.STARTING_PARTITION):
        algorithm = algorithm.with_value_for(start, None)
    return algorithm.with_value_for(Purpose.CLUSTER_COUNT, k)


def count_parameter(algorithm: Algorithm) -> str:
    """The name of its k, or a UserError if it has none."""
    if name := algorithm.name_for(Purpose.CLUSTER_COUNT):
        return name
    raise UserError(
        tr("{name} finds the number of clusters itself, so there is no k to vary.", name=algorithm.about.name)
    )


def sweep_key(result: Result) -> Hashable:
    algorithm = with_k(result.suited, 1)
    return algorithm.id(), _top_k(result), settings_besides(algorithm, count_parameter(algorithm))


def costly_runs(algorithm: Algorithm, ks: Sequence[int]) -> list[Algorithm]:
    """The runs that these values of k take. A tree is built once, and then cut for each."""
    late = algorithm.parameters()[count_parameter(algorithm)].late
    return [with_k(algorithm, k) for k in (ks[-1:] if late else ks)]


def seconds_for(runs: Iterable[Algorithm], rows: int, columns: int) -> float:
    return sum(each.cost(rows, columns).seconds for each in runs)


def affordable_points(
    data: Dataset, runs: Sequence[Algorithm], most: int, least: int = LEAST_ROWS, seconds: float = AID_SECONDS
) -> Ints:
    """As many of the points as these runs can take in the time allowed."""
    rows = min(len(data), most)
    while rows > least and seconds_for(runs, rows, data.points.shape[1]) > seconds:
        rows = max(least, rows * 4 // 5)
    return sample_rows(len(data), rows)


def unwatched(data: Dataset, points: Ints) -> Dataset:
    """These points, on which a run is a single step."""
    return replace(data.take(points), batch=len(points))


def runs_for_each_k(
    algorithm: Algorithm, data: Dataset, ks: Sequence[int], previous: Result | None = None
) -> Iterator[tuple[int, Result]]:
    """A k that the method refuses is passed over."""
    for place, k in enumerate(ks):
        try:
            with portion(place / len(ks), (place + 1) / len(ks)):
                checkpoint(0)
                previous = run(with_k(algorithm, k), data, previous=previous)
        except UserError:
            continue
        yield k, previous


def usual_ks(result: Result) -> range:
    """The values of k to export unless others are asked for: up to 10, or else those around the result's."""
    last = min(max(USUAL_LAST_K, result.cluster_count + 2), len(result.data))
    return range(min(last, max(2, last - USUAL_LAST_K + 2)), last + 1)


def labels_for_each_k(result: Result, ks: Iterable[int]) -> dict[int, Ints]:
    """The cluster of every point for each k, never sampled. For the result's own k they are its labels."""
    algorithm, found, previous = result.suited, {}, result
    own = getattr(result.settled, count_parameter(algorithm))
    wanted = list(islice(ks, MOST_KS + 1))
    if len(wanted) > MOST_KS:
        raise UserError(tr("Ask for at most {count} values of k at a time.", count=MOST_KS))
    for place, k in enumerate(wanted):
        with portion(place / len(wanted), (place + 1) / len(wanted)):
            checkpoint(0)
            previous = result if k == own else run(with_k(algorithm, k), result.data, previous=previous)
        found[k] = previous.labels
    return found


@once_per_key(sweep_key)
def sweep_k(result: Result) -> Sweep:
    # From one fixed start, a poor optimum would put a false elbow in the curve.
    algorithm = result.suited.with_value_for(Purpose.START, "kmeans++")
    data, top = result.data, _top_k(result)
    stride = max(1, math.ceil(top / MOST_KS))
    ks, least = range(stride, top + 1, stride), max(LEAST_ROWS, 3 * top)
    most = max(_SCORED_ROWS, least)
    if algorithm.parameters()[count_parameter(algorithm)].late and len(data) <= _RECUT_ROWS:
        points, clustered = np.arange(len(data)), data
    else:
        points = affordable_points(data, costly_runs(algorithm, ks), most, least)
        clustered = unwatched(data, points)
    scored = sample_rows(len(clustered), most)
    sample = clustered.take(scored)
    partitions: list[Partition] = []
    for k, found in runs_for_each_k(algorithm, clustered, ks, result):
        labels = number_by_first_row(found.labels[scored])  # A sample may miss some clusters.
        if partitions and algorithm.about.seeks_least_sse and algorithm.distance().offers is Need.MEANS:
            labels = _no_worse_than(partitions[-1].labels, labels, sample.points, k)
        scorer = quick_scorer(sample, labels)
        sse = scorer.score("sse")
        sse = replace(sse, value=sse.value * len(data) / len(sample))
        criterion = next((each for each in found.model.figures() if each.chooses_k), None)
        partitions.append(Partition(k, labels, sse, scorer.score("silhouette"), criterion))
    return Sweep(points[scored], len(clustered), partitions)


def _no_worse_than(coarser: Ints, labels: Ints, points: Floats, k: int) -> Ints:
    """The labels, unless their error is greater: then k-means goes on from `coarser` and its worst points."""

    def fit(clusters: Ints) -> tuple[Floats, Floats]:
        means, _ = cluster_means(points, clusters, int(clusters.max()) + 1)
        return means, np.square(points - means[clusters]).sum(axis=1)

    means, errors = fit(coarser)
    if fit(labels)[1].sum() <= errors.sum():
        return labels
    lloyd = Lloyd(points)
    lloyd.run(np.vstack([means, points[np.argsort(-errors, kind="stable")[: k - len(means)]]]))
    return number_by_first_row(lloyd.labels)


def quick_scorer(sample: Dataset, labels: Ints) -> Scorer:
    return Scorer(sample, labels, _BUDGET_OF_AN_INDEX)


def size_if_sampled(rows: int, data: Dataset) -> int | None:
    return rows if rows < len(data) else None


def _top_k(result: Result) -> int:
    """It grows by doubling, so that taking another k from the curve seldom changes the curve."""
    # A cut by height must not change the curve as it moves.
    k = result.settled.value_for(Purpose.CLUSTER_COUNT) or 1
    doublings = max(0, math.ceil(math.log2(k / _USUAL_TOP_K)))
    return min(_USUAL_TOP_K << doublings, len(result.data) - 1)
