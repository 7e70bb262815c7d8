"""Curves that help to choose a parameter. They derive from an algorithm's declaration alone."""

import heapq
import math
from collections.abc import Hashable, Iterator
from itertools import pairwise

import numpy as np

from cluster_gui.analysis.sweep import (
    AID_SECONDS,
    LEAST_ROWS,
    affordable_points,
    settings_besides,
    size_if_sampled,
    sweep_k,
    sweep_key,
    unwatched,
)
from cluster_gui.core.arrays import Floats, as_floats, sample_rows
from cluster_gui.core.charts import Aid, Curve
from cluster_gui.core.errors import UserError
from cluster_gui.core.parameters import Number, Purpose
from cluster_gui.core.progress import checkpoint, portion
from cluster_gui.core.text import Text
from cluster_gui.data.dataset import Dataset
from cluster_gui.methods.algorithm import Algorithm
from cluster_gui.methods.driver import run
from cluster_gui.methods.result import Result

_SECONDS_OF_ANY_RUN = 0.002
_COARSE_VALUES = 60
_MOST_CLUSTERS = 60  # More would flatten the part of the curve that matters.
_SWEPT_ROWS = 10_000
_RESOLUTION = 1e-4  # Of a step's position, relative to its value.


def parameter_curves(result: Result) -> list[Curve]:
    """The algorithm's own curves, the cluster count against each swept number, and indices against k."""
    algorithm, data = result.suited, result.data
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
    algorithm = result.suited
    declared = algorithm.parameters()
    parts: list[Hashable] = [settings_besides(algorithm, name) for name in _swept(algorithm)]
    if type(algorithm).curves is not Algorithm.curves:
        distances = [name for name, each in declared.items() if isinstance(each, Number) and each.data_units]
        parts.append(settings_besides(result.settled, *distances))
    if algorithm.name_for(Purpose.CLUSTER_COUNT):
        parts.append(sweep_key(result))
    return algorithm.id(), *parts


def _swept(algorithm: Algorithm) -> dict[str, Number]:
    return {
        name: parameter
        for name, parameter in algorithm.parameters().items()
        if isinstance(parameter, Number) and parameter.sweep and algorithm.applies(name)
    }


def _count_curves(algorithm: Algorithm, data: Dataset, name: str, parameter: Number) -> list[Curve]:
    def at(value: float) -> Algorithm:
        return algorithm.with_values(**{name: value})

    values = _values_to_try(data, parameter).tolist()
    if not values:
        return []
    typical = at(values[len(values) // 8])
    sample = unwatched(data, affordable_points(data, [typical] * _COARSE_VALUES, _SWEPT_ROWS))
    runs = int(AID_SECONDS / (typical.cost(*sample.points.shape).seconds + _SECONDS_OF_ANY_RUN))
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
    title, sampled_rows = Text("Number of clusters"), size_if_sampled(len(sample), data)
    return [
        Curve(
            title, x, y, parameter.label, Text("Cluster count"), name, stepped=True, sampled_rows=sampled_rows
        )
    ]


def _values_to_try(data: Dataset, parameter: Number) -> Floats:
    """Downward through the parameter's range, or else through the distances between rows."""
    if math.isfinite(parameter.maximum):
        return np.linspace(parameter.maximum, parameter.minimum, _COARSE_VALUES, endpoint=False)
    sample = sample_rows(len(data), LEAST_ROWS)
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


def _k_curves(result: Result, parameter: str) -> list[Curve]:
    sweep = sweep_k(result)
    partitions, scored = sweep.partitions, size_if_sampled(len(sweep.points), result.data)
    ks = as_floats([each.k for each in partitions])

    def curve(aid: Aid, title: Text, label: Text, values: list[float], rows: int | None) -> Curve:
        defined = np.isfinite(values)
        x, y = ks[defined], as_floats(values)[defined]
        return Curve(title, x, y, Text("Clusters k"), label, parameter, sampled_rows=rows, aid=aid)

    widths = [each.silhouette.value for each in partitions]
    witnesses = min(filter(None, (each.silhouette.sampled_rows for each in partitions)), default=scored)
    criteria = [each.criterion.value if each.criterion else math.nan for each in partitions]
    clustered = size_if_sampled(sweep.clustered_rows, result.data)
    curves = [
        curve(Aid.ELBOW, Text("Elbow"), Text("SSE"), [each.sse.value for each in partitions], scored),
        curve(Aid.SILHOUETTE, Text("Silhouette"), Text("Silhouette"), widths, witnesses),
        curve(Aid.CRITERION, Text("BIC"), Text("BIC"), criteria, clustered),
    ]
    return [each for each in curves if len(each.x) >= 2]
