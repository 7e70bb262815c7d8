"""The nearest-neighbor threshold method, also called the leader algorithm. Its centers never move."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from cluster_gui.core.arrays import Floats, Ints
from cluster_gui.core.marks import Highlight
from cluster_gui.core.parameters import Choice, Point
from cluster_gui.core.text import Text
from cluster_gui.data.dataset import TABLE_ROWS, Dataset
from cluster_gui.data.normed import Space, measure
from cluster_gui.kernels.centers.sequential import SequentialPass
from cluster_gui.methods.algorithm import About, Family
from cluster_gui.methods.captions import OUTPUT
from cluster_gui.methods.center_scenes import center_name
from cluster_gui.methods.common_parameters import METRIC, POWER
from cluster_gui.methods.estimate_threshold import estimate_threshold
from cluster_gui.methods.measuring import (
    FIRST,
    distances_table,
    first_center,
    nearest_center_reason,
    threshold_marks,
)
from cluster_gui.methods.steps import Outcome, Scene, Step, Steps
from cluster_gui.methods.stored import POINT_PER_CLUSTER, Stored
from cluster_gui.methods.threshold_method import THRESHOLD, Arrivals, ThresholdMethod

REASSIGN = 4  # The line of the pseudocode.
ASSIGN = Choice(
    Text("Assign rows"),
    Text(
        "Give a row to the nearest center that exists when it is read, or to the nearest of all at the end."
    ),
    options={"on_arrival": Text("On arrival"), "final": Text("At the end")},
)


@dataclass(frozen=True, kw_only=True)
class NearestNeighbor(ThresholdMethod):
    about = About(
        Text("Nearest-neighbor threshold"),
        Family.THRESHOLD,
        Text("Reads the rows in order. A row farther than T from every center becomes a new center."),
        "Tou, J. T. and Gonzalez, R. C. (1974). Pattern Recognition Principles, chapter 3. Addison-Wesley.",
        (
            Text("Choose the first center Z1"),
            Text("For each row, find the nearest center"),
            Text("    Within T: join it"),
            Text("    Beyond T: become a new center"),
            Text("If assigning at the end: give each row to its nearest center"),
            OUTPUT,
        ),
    )
    stored = Stored(parts=("centers",), settled=("threshold",), details={"center_rows": POINT_PER_CLUSTER})

    threshold: float | None = THRESHOLD.default(None)
    first: Point | None = FIRST.default(None)
    assign: str = ASSIGN.default("on_arrival")
    metric: str = METRIC.default("euclidean")
    p: float = POWER.default(2.0)

    def steps(self, data: Dataset) -> Steps:
        space, points = measure(data, self.metric, self.p)
        first = first_center(data, space, self.first)
        threshold = self.threshold
        if threshold is None:
            threshold = estimate_threshold(points, space.norm, first)
        reader = SequentialPass(points, space.norm, threshold, first)
        arrivals = _arrivals(data, space, threshold, reader.labels, lambda: reader.founders)
        passes = 2 if self.assign == "final" else 1
        yield Step(0.0, arrivals.opening_scene)
        for start, stop in data.spans(len(data)):
            reader.read(start, stop)
            if (start, stop) != (first, first + 1):
                yield Step(stop / len(data) / passes, partial(arrivals.scene, start, stop))
        centers = data.points[reader.founders]
        if self.assign == "final":
            on_arrival = reader.labels.copy()
            reader.read(0, len(data))  # Every row is now within T of a center, so none is added.
            yield Step(1.0, partial(_reassignment_scene, arrivals, centers, on_arrival))
        return Outcome(
            reader.labels,
            centers,
            estimates=self.estimated(threshold=threshold),
            details={"center_rows": reader.founders.copy()},
            marks=threshold_marks(space, centers, threshold),
        )

    def explain(self, data: Dataset, outcome: Outcome, point: int) -> Text:
        assert self.threshold is not None and outcome.centers is not None
        space, _ = measure(data, self.metric, self.p)
        founders = outcome.details["center_rows"]
        if self.assign == "final" and point not in founders:
            return nearest_center_reason(data, space, outcome.centers, point, outcome.labels[point])
        reason = _arrivals(data, space, self.threshold, outcome.labels, lambda: founders).reason(point)
        return Text("When it was read: {reason}", reason=reason)


def _arrivals(
    data: Dataset, space: Space, threshold: float, labels: Ints, founders: Callable[[], Ints]
) -> Arrivals:
    def centers_before(row: int) -> Floats:
        rows = founders()
        return data.points[rows[: 1 + np.searchsorted(rows[1:], row)]]

    return Arrivals(data, space, threshold, labels, centers_before, int(founders()[0]))


def _reassignment_scene(arrivals: Arrivals, centers: Floats, on_arrival: Ints) -> Scene:
    data, space, labels = arrivals.data, arrivals.space, arrivals.labels
    moved = np.flatnonzero(labels != on_arrival)
    marks = threshold_marks(space, centers, arrivals.threshold)
    if 0 < len(moved) <= TABLE_ROWS:
        moves = [f"{data.name(row)} → {center_name(labels[row])}" for row in moved.tolist()]
        caption = Text("A later center is nearer to some rows: {moves}.", moves=moves)
        marks.append(Highlight(data.points[moved]))
    else:
        caption = Text("A later center is nearer to {count} of the rows.", count=len(moved))
    title = Text("Give each row to its nearest center")
    return Scene(title, caption, labels, REASSIGN, marks, distances_table(data, space, centers, labels))
