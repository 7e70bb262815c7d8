"""Fisher's optimal partition of ordered samples."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from cluster_gui.algorithms.ordered.kernels import Segmentation, segment_labels, squared_error
from cluster_gui.algorithms.ordered.story import chain, cut_scene, diameters_scene, losses_scene
from cluster_gui.core.arrays import Floats
from cluster_gui.core.charts import Chart, RowOrder
from cluster_gui.core.marks import Mark
from cluster_gui.core.text import Text
from cluster_gui.data.dataset import DETAILED_ROWS, Dataset
from cluster_gui.methods.algorithm import About, Algorithm, Cost, Family
from cluster_gui.methods.captions import LISTED_ITEMS, FormulaLine
from cluster_gui.methods.common_parameters import K
from cluster_gui.methods.model import Model, reported
from cluster_gui.methods.steps import Step, Steps

_MOST_GUESSED = 20
_ROWS_IN_A_GUESSED_SEGMENT = 3
_HANDFUL = 6
_BEND = 2.0  # At a bend of the losses, a cut gains this many times as much as the next.


@dataclass(frozen=True, eq=False, kw_only=True)
class SegmentModel(Model):
    loss: float = reported(Text("Loss"))


@dataclass(frozen=True, kw_only=True)
class Ordered(Algorithm[SegmentModel]):
    about = About(
        Text("Ordered samples (Fisher)"),
        Family.PROTOTYPE,
        Text(
            "Cuts the rows, in their order, into the k segments of least squared error. For years or depths."
        ),
        "W. D. Fisher (1958). On grouping for maximum homogeneity. JASA 53(284), 789-798.",
        (
            FormulaLine(
                Text("Compute the diameter of every segment"), "D(i, j) = Σ_{i≤t≤j} |x_t − m_{ij}|^2"
            ),
            FormulaLine(
                Text("Fill in the table of least losses"), "L(n, k) = min_j {L(j − 1, k − 1) + D(j, n)}"
            ),
            Text("Read the cuts off the table, from the last segment to the first"),
        ),
    )

    k: int | None = K.default(None)

    def steps(self, data: Dataset) -> Steps[SegmentModel]:
        runs = 1 + int((data.points[1:] != data.points[:-1]).any(axis=1).sum())  # Of equal rows.
        most = self.k or min(_MOST_GUESSED, max(2, len(data) // _ROWS_IN_A_GUESSED_SEGMENT))
        run = Segmentation(data.points, min(most, runs))
        yield Step(0.0, partial(diameters_scene, data))
        for start, stop in data.spans(len(data)):
            run.read(start, stop)
            yield Step((stop / len(data)) ** 2, partial(losses_scene, data, run, stop))
        count = len(run.losses) if self.k else _likeliest_count(run.losses[:, -1], *data.points.shape)
        bounds, notes = run.bounds(count, len(data)), []
        for segment in reversed(range(min(count, LISTED_ITEMS))):
            yield Step(1.0, partial(cut_scene, data, run, bounds, segment))
        if self.k and count < self.k:
            notes.append(
                Text("Equal rows stay together, which leaves {count} for k = {k}.", count=count, k=self.k)
            )
        return SegmentModel(
            labels=segment_labels(bounds),
            loss=float(run.losses[count - 1, -1]),
            estimates=self.estimated(k=count),
            notes=notes,
        )

    def explain(self, data: Dataset, model: SegmentModel, point: int) -> Text:
        members = np.flatnonzero(model.labels == model.labels[point])
        return Text(
            "{point} lies in segment {number}, from {start} to {end}, whose diameter is {diameter}.",
            point=data.name(point),
            number=model.labels[point] + 1,
            start=data.name(members[0]),
            end=data.name(members[-1]),
            diameter=squared_error(data.points[members]),
        )

    def marks(self, data: Dataset, model: SegmentModel) -> Sequence[Mark]:
        return chain(data, model.labels) if len(data) <= DETAILED_ROWS else ()

    def charts(self, data: Dataset, model: SegmentModel) -> Sequence[Chart]:
        """The feature that varies most, as it weighs most in the loss."""
        axis = int(data.points.var(axis=0).argmax())
        name = data.axes[axis]
        title = name if data.encoding.keeps_units else Text("{name}, scaled", name=name)
        return [RowOrder(np.arange(len(data)), data.points[:, axis].copy(), title)]

    def cost(self, rows: int, columns: int) -> Cost:
        layers = min(self.k or _MOST_GUESSED, rows)
        seconds = rows**2 * (layers * 3e-11 + columns * 4e-10) + rows * layers * 2e-7
        return Cost(seconds, memory=rows * (layers * 16 + columns * 32))


def _likeliest_count(losses: Floats, rows: int, columns: int) -> int:
    """From 2 on, by BIC: each segment costs a mean, and its cut as much as two numbers more.

    A series that drifts gains by every cut, so more than a handful must also be a bend of the losses.
    """
    if len(losses) == 1 or not losses[-1]:
        return len(losses)
    counts = np.arange(1, len(losses) + 1)
    criterion = rows * columns * np.log(losses) + counts * (columns + 2) * math.log(rows)
    likeliest = int(criterion[1:].argmin()) + 2
    if likeliest <= _HANDFUL:
        return likeliest
    gains = -np.diff(losses)
    bends = counts[1:-1][gains[:-1] >= _BEND * gains[1:]]
    return int(bends[bends <= likeliest].max(initial=2))
