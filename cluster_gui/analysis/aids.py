"""Curves that help to choose a parameter. They derive from an algorithm's declaration alone."""

import heapq
import math
from collections.abc import Hashable, Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

from cluster_gui.analysis.scores import Scorer
from cluster_gui.core.arrays import Floats, Ints, as_floats, sample_rows
from cluster_gui.core.charts import Aid, Curve
from cluster_gui.core.errors import UserError
from cluster_gui.core.parameters import Number, Purpose
from cluster_gui.core.progress import checkpoint, portion
from cluster_gui.core.text import Text
from cluster_gui.data.dataset import Dataset
from cluster_gui.kernels.labels import number_by_first_row
from cluster_gui.methods.algorithm import Algorithm
from cluster_gui.methods.driver import run
from cluster_gui.methods.result import Result

# Samples are sized by the algorithms' cost estimates, never by a clock, so that curves can be repeated.
_SECONDS = 1.5
_SECONDS_OF_ANY_RUN = 0.002
_LEAST_ROWS = 200
_COARSE_VALUES = 60
_MOST_CLUSTERS = 60  # More would flatten the part of the curve that matters.
_SWEPT_ROWS = 10_000
_RESOLUTION = 1e-4  # Of a step's position, relative to its value.
_USUAL_TOP_K = 20
_MOST_KS = 40
_SCORED_ROWS = 5000
_RECUT_ROWS = 200_000
_SILHOUETTE_BUDGET = 6e7


def parameter_curves(result: Result) -> list[Curve]:
    """The algorithm's own curves, the cluster count against each swept number, and indices against k."""
    algorithm, data = result.algorithm, result.data
    curves = list(result.curves())
    for name, parameter in _swept(algorithm).items():
        curves += _count_curves(algorithm, data, name, parameter)
    if count := algorithm.name_for(Purpose.CLUSTER_COUNT):
        curves += _k_curves(result, count)
    return curves


def aid_key(result: Result) -> Hashable:
    """Equal for two results on one dataset that have the same curves, as while a handle is dragged.

    An algorithm's own curves are for choosing its distances, so they must not depend on them.
    """
    algorithm = result.algorithm
    declared = algorithm.parameters()
    parts: list[Hashable] = [_settings_besides(algorithm, name) for name in _swept(algorithm)]
    if type(algorithm).curves is not Algorithm.curves:
        distances = [name for name, each in declared.items() if isinstance(each, Number) and each.data_units]
        parts.append(_settings_besides(result.settled, *distances))
    if count := algorithm.name_for(Purpose.CLUSTER_COUNT):
        unstarted = algorithm.with_value_for(Purpose.STARTING_CENTERS, None)
        parts.append((_top_k(result), _settings_besides(unstarted, count)))
    return algorithm.id(), *parts


def _settings_besides(algorithm: Algorithm, *names: str) -> Hashable:
    declared = algorithm.parameters()
    ignored = {each for name in names for each in (name, *declared[name].clears)}
    return tuple(item for item in algorithm.values().items() if item[0] not in ignored)


def _swept(algorithm: Algorithm) -> dict[str, Number]:
    return {
        name: parameter
        for name, parameter in algorithm.parameters().items()
        if isinstance(parameter, Number) and parameter.sweep and algorithm.applies(name)
    }


def _affordable(data: Dataset, runs: list[Algorithm], most: int, least: int = _LEAST_ROWS) -> Dataset:
    """As many of the rows as these runs can take in the time allowed, with each run a single step."""
    rows, columns = min(len(data), most), len(data.axes)
    while rows > least and sum(each.cost(rows, columns).seconds for each in runs) > _SECONDS:
        rows = max(least, rows * 4 // 5)
    return replace(data.take(sample_rows(len(data), rows)), batch=rows)


def _size_if_sampled(sample: Dataset, data: Dataset) -> int | None:
    return len(sample) if len(sample) < len(data) else None


def _count_curves(algorithm: Algorithm, data: Dataset, name: str, parameter: Number) -> list[Curve]:
    def at(value: float) -> Algorithm:
        return algorithm.with_values(**{name: value})

    values = _values_to_try(data, parameter).tolist()
    if not values:
        return []
    typical = at(values[len(values) // 8])
    sample = _affordable(data, [typical] * _COARSE_VALUES, _SWEPT_ROWS)
    runs = int(_SECONDS / (typical.cost(*sample.points.shape).seconds + _SECONDS_OF_ANY_RUN))
    counts: dict[float, int] = {}

    def count_at(value: float) -> int:
        checkpoint(min(1.0, len(counts) / max(runs, _COARSE_VALUES)))
        with portion(0.0, 0.0):
            counts[value] = run(at(value), sample).cluster_count
        return counts[value]

    try:
        for value in values:
            if count_at(value) > _MOST_CLUSTERS:
                break
        for value in _midpoints_of_steps(counts, max(runs - len(counts), _COARSE_VALUES // 4)):
            count_at(value)
    except UserError:
        pass  # The curve keeps the values that the algorithm accepts.
    shown = sorted(value for value, count in counts.items() if count <= _MOST_CLUSTERS)
    if len(shown) < 2:
        return []
    x, y = as_floats(shown), as_floats([counts[value] for value in shown])
    title, sampled_rows = Text("Number of clusters"), _size_if_sampled(sample, data)
    return [
        Curve(
            title, x, y, parameter.label, Text("Cluster count"), name, stepped=True, sampled_rows=sampled_rows
        )
    ]


def _values_to_try(data: Dataset, parameter: Number) -> Floats:
    """Downward through the parameter's range, or else through the distances between rows."""
    if math.isfinite(parameter.maximum):
        return np.linspace(parameter.maximum, parameter.minimum, _COARSE_VALUES, endpoint=False)
    sample = sample_rows(len(data), _LEAST_ROWS)
    table = data.geometry.between(sample, sample)
    apart = table[table > data.geometry.limit(0.0)]
    if not apart.size:
        return np.empty(0)
    # A far outlier must not squeeze every other distance into a corner of the chart.
    high = 1.1 * min(apart.max(), 2 * np.quantile(apart, 0.9))
    return as_floats(np.geomspace(high, max(apart.min() / 2, high / 1000), _COARSE_VALUES))


def _midpoints_of_steps(counts: dict[float, int], limit: int) -> Iterator[float]:
    """Bisect the widest interval whose ends differ. The caller adds each value's count before the next."""
    intervals: list[tuple[float, float, float]] = []

    def consider(low: float, high: float) -> None:
        ends = counts[low], counts[high]
        if ends[0] != ends[1] and min(ends) <= _MOST_CLUSTERS and high - low > _RESOLUTION * high:
            heapq.heappush(intervals, (low - high, low, high))

    for low, high in pairwise(sorted(counts)):
        consider(low, high)
    for _ in range(limit):
        if not intervals:
            return
        _, low, high = heapq.heappop(intervals)
        yield (middle := (low + high) / 2)
        consider(low, middle)
        consider(middle, high)


def _top_k(result: Result) -> int:
    """It grows by doubling, so that taking another k from the curve seldom changes the curve."""
    k = (
        result.settled.value_for(Purpose.CLUSTER_COUNT) or 1
    )  # A cut by height must not change the curve as it moves.
    doublings = max(0, math.ceil(math.log2(k / _USUAL_TOP_K)))
    return min(_USUAL_TOP_K << doublings, len(result.data) - 1)


def _k_curves(result: Result, parameter: str) -> list[Curve]:
    algorithm, data, top = result.algorithm, result.data, _top_k(result)
    if top < 2:
        return []
    algorithm = algorithm.with_value_for(Purpose.STARTING_CENTERS, None)
    stride = math.ceil(top / _MOST_KS)
    trials = {k: algorithm.with_values(**{parameter: k}) for k in range(stride, top + 1, stride)}
    late, least = algorithm.parameters()[parameter].late, max(_LEAST_ROWS, 3 * top)
    if late and len(data) <= _RECUT_ROWS:
        clustered = data
    else:
        clustered = _affordable(
            data, list(trials.values())[-1 if late else 0 :], max(_SCORED_ROWS, least), least
        )
    scored = sample_rows(len(clustered), max(_SCORED_ROWS, least))
    sample, previous = clustered.take(scored), result
    sampled_rows = _size_if_sampled(sample, data)
    silhouette_rows = sampled_rows
    figures: dict[int, tuple[float, float, float]] = {}
    for place, (k, trial) in enumerate(trials.items()):
        try:
            with portion(place / len(trials), (place + 1) / len(trials)):
                previous = run(trial, clustered, previous=previous)
        except UserError:
            continue
        scorer = _scorer_of_rows(previous, sample, scored)
        silhouette = scorer.score("silhouette")
        silhouette_rows = silhouette.sampled_rows or silhouette_rows
        sse = scorer.score("sse").value * len(data) / len(sample)
        criterion = next((each.value for each in previous.model.figures() if each.chooses_k), math.nan)
        figures[k] = sse, silhouette.value, criterion
    kinds = [
        (Aid.ELBOW, Text("Elbow"), Text("SSE"), sampled_rows),
        (Aid.SILHOUETTE, Text("Silhouette"), Text("Silhouette"), silhouette_rows),
        (Aid.CRITERION, Text("BIC"), Text("BIC"), _size_if_sampled(clustered, data)),
    ]
    ks, curves = as_floats(list(figures)), []
    for values, (aid, title, label, rows) in zip(as_floats(list(figures.values())).T, kinds, strict=False):
        if (defined := np.isfinite(values)).sum() >= 2:
            curves.append(
                Curve(
                    title,
                    ks[defined],
                    values[defined],
                    Text("Clusters k"),
                    label,
                    parameter,
                    sampled_rows=rows,
                    aid=aid,
                )
            )
    return curves


def _scorer_of_rows(result: Result, sample: Dataset, rows: Ints) -> Scorer:
    """A sample may miss some clusters, so its labels are made consecutive again."""
    labels = number_by_first_row(result.labels[rows])
    return replace(Scorer.of(result, _SILHOUETTE_BUDGET), data=sample, labels=labels)
