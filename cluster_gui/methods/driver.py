"""The one loop that advances an algorithm, and so gives progress, cancellation and replay to all."""

import time
from bisect import bisect_left
from collections.abc import Callable

import numpy as np

from cluster_gui.core.errors import UserError
from cluster_gui.core.parameters import Points
from cluster_gui.core.progress import checkpoint
from cluster_gui.core.text import tr
from cluster_gui.data.dataset import Dataset
from cluster_gui.methods.algorithm import Algorithm
from cluster_gui.methods.result import Result
from cluster_gui.methods.steps import Outcome, Step, Steps

ALWAYS_FITS = 2**28  # Bytes for which it is not worth asking the system.


def run(
    algorithm: Algorithm,
    data: Dataset,
    *,
    previous: Result | None = None,
    watch: Callable[[Step], None] | None = None,
) -> Result:
    """Cluster `data`. The costly part of `previous` is reused if only late parameters differ."""
    started = time.perf_counter()
    scaled = in_scaled_units(algorithm, data)
    if previous and previous.data is data and algorithm.shares_work_with(previous.algorithm):
        unfinished = previous.unfinished
    else:
        _check_runnable(algorithm, data)
        unfinished = advance(scaled.steps(data), watch)
    outcome = scaled.finish(data, unfinished)
    return Result(algorithm, data, outcome, unfinished, time.perf_counter() - started)


def advance(steps: Steps, watch: Callable[[Step], None] | None = None) -> Outcome:
    while True:
        try:
            step = next(steps)
        except StopIteration as finished:
            outcome: Outcome = finished.value
            return outcome
        checkpoint(step.progress)
        if watch:
            watch(step)


def in_scaled_units(algorithm: Algorithm, data: Dataset) -> Algorithm:
    """The algorithm as its own methods need it, with any points among its parameters scaled like the data."""
    scaled = {}
    for name, parameter in algorithm.parameters().items():
        if isinstance(parameter, Points) and (points := getattr(algorithm, name)) is not None:
            given, needed = np.shape(points)[-1], len(data.features)
            if given != needed:
                raise UserError(
                    tr(
                        "Each point of {name} needs {needed} {needed:coordinate|coordinates}, one for each "
                        "feature, but has {given}.",
                        name=name,
                        needed=needed,
                        given=given,
                    )
                )
            scaled[name] = data.to_scaled(points)
    return algorithm.with_values(**scaled) if scaled else algorithm


def _check_runnable(algorithm: Algorithm, data: Dataset) -> None:
    name = algorithm.about.name
    if algorithm.about.needs_classes and data.classes is None:
        raise UserError(
            tr("{name} needs known classes. Choose a class column, or draw points with a class.", name=name)
        )
    rows, columns = data.points.shape
    needed = algorithm.cost(rows, columns).memory
    if needed <= ALWAYS_FITS:
        return
    import psutil

    free = float(psutil.virtual_memory().available)
    if needed > free:
        fitting = bisect_left(range(1, rows), free, key=lambda count: algorithm.cost(count, columns).memory)
        raise UserError(
            tr(
                "{name} needs about {needed} GB for {rows} rows, and {free} GB is free. "
                "About {fitting} rows would fit.",
                name=name,
                needed=round(needed / 1e9, 1),
                rows=rows,
                free=round(free / 1e9, 1),
                fitting=fitting,
            )
        )
