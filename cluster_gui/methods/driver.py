"""The one loop that advances an algorithm, and so gives progress, cancellation and replay to all."""

import time
from bisect import bisect_left
from collections.abc import Callable
from functools import partial

import numpy as np

from cluster_gui.core.arrays import Ints
from cluster_gui.core.errors import UserError
from cluster_gui.core.progress import checkpoint
from cluster_gui.core.text import Text, tr
from cluster_gui.data.dataset import Dataset
from cluster_gui.kernels.labels import size_order
from cluster_gui.methods.algorithm import Algorithm
from cluster_gui.methods.captions import listing
from cluster_gui.methods.model import Model
from cluster_gui.methods.reading import Reading
from cluster_gui.methods.result import Result, with_points_encoded
from cluster_gui.methods.steps import Scene, Step, Steps

ALWAYS_FITS = 2**28  # Bytes for which it is not worth asking the system.


def run(
    algorithm: Algorithm,
    data: Dataset,
    *,
    previous: Result | None = None,
    watch: Callable[[Step], None] | None = None,
    order: Ints | None = None,
) -> Result:
    """Cluster `data`. The costly part of `previous` is reused if only late parameters differ.

    `order` repeats an earlier reading, which another version of NumPy may have shuffled differently.
    """
    started = time.perf_counter()
    suited = algorithm.suited_to(data.usual_distance)
    encoded = with_points_encoded(suited, data)
    if previous and previous.data.points is data.points and suited.shares_work_with(previous.suited):
        data, reading, unfinished = previous.data, previous.reading, previous.unfinished
    else:
        _check_runnable(suited, data)
        data = data.under(suited.distance())
        reading = Reading.of(data, order)
        unfinished = _advance(_numbered_steps(encoded, reading.data), reading, watch)
    model = encoded.finish(reading.data, unfinished)
    return Result(algorithm, data, reading, model, unfinished, time.perf_counter() - started)


def _advance(steps: Steps[Model], reading: Reading, watch: Callable[[Step], None] | None) -> Model:
    while True:
        try:
            step = next(steps)
        except StopIteration as finished:
            model: Model = finished.value
            return model
        checkpoint(step.progress)
        if watch:
            watch(Step(step.progress, partial(reading.scene, step.scene)))


def _numbered_steps(algorithm: Algorithm, data: Dataset) -> Steps[Model]:
    """The algorithm's steps, and then one that numbers the clusters of a random start by size."""
    model: Model = yield from algorithm.steps(data)
    if algorithm.starts_at_random(data):
        order = size_order(np.bincount(model.labels), lambda: model.labels)
        if (order != np.arange(len(order))).any():
            model = model.renumbered(order)
            yield Step(1.0, partial(_numbering_scene, algorithm, data, model, order))
    return model


def _numbering_scene(algorithm: Algorithm, data: Dataset, model: Model, order: Ints) -> Scene:
    moved = np.flatnonzero(order != np.arange(len(order)))
    caption = Text(
        "The start was random, so the clusters are numbered by size, largest first: {changes}.",
        changes=listing(moved, lambda cluster: f"{order[cluster] + 1} → {cluster + 1}"),
    )
    line = len(algorithm.about.pseudocode) - 1
    return Scene(Text("Number the clusters"), caption, model.labels, line, algorithm.marks(data, model))


def _check_runnable(algorithm: Algorithm, data: Dataset) -> None:
    name = algorithm.about.name
    if refusal := algorithm.refusal(data.usual_distance):
        raise UserError(str(refusal))
    if algorithm.about.needs_classes and data.classes is None:
        raise UserError(
            tr("{name} needs known classes. Choose a class column, or draw points with a class.", name=name)
        )
    rows, columns = data.points.shape
    _, needed, advice = algorithm.cost(rows, columns)
    if needed <= ALWAYS_FITS:
        return
    import psutil

    free = float(psutil.virtual_memory().available)
    if needed > free:
        fitting = bisect_left(range(1, rows), free, key=lambda count: algorithm.cost(count, columns).memory)
        if not fitting:
            raise UserError(
                tr(
                    "{name} needs about {needed} GB for {columns} columns, and {free} GB is free. {advice}",
                    name=name,
                    needed=round(needed / 1e9, 1),
                    columns=columns,
                    free=round(free / 1e9, 1),
                    advice=advice or Text("Use fewer columns."),
                )
            )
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
