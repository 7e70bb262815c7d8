"""The nearest-neighbor threshold method, also called the leader algorithm. Its centers never move."""

from dataclasses import dataclass
from functools import partial

from cluster_gui.algorithms.nearest_neighbor.story import leader_arrivals, reassignment_scene
from cluster_gui.core.parameters import Choice, Point
from cluster_gui.core.text import Text
from cluster_gui.data.dataset import Dataset
from cluster_gui.data.geometry import Need
from cluster_gui.methods.algorithm import About, Family
from cluster_gui.methods.captions import OUTPUT, FormulaLine
from cluster_gui.methods.common_parameters import METRIC, POWER, WINDOW
from cluster_gui.methods.estimate_threshold import estimate_threshold
from cluster_gui.methods.measuring import (
    FIRST,
    first_center,
    nearest_center_reason,
)
from cluster_gui.methods.model import PointPerCluster
from cluster_gui.methods.steps import Step, Steps
from cluster_gui.methods.threshold_method import THRESHOLD, ThresholdMethod, ThresholdModel

ASSIGN = Choice(
    Text("Assign rows"),
    Text(
        "Give a row to the nearest center that exists when it is read, or to the nearest of all at the end."
    ),
    options={"on_arrival": Text("On arrival"), "final": Text("At the end")},
)


@dataclass(frozen=True, eq=False, kw_only=True)
class LeaderModel(ThresholdModel):
    center_rows: PointPerCluster


@dataclass(frozen=True, kw_only=True)
class NearestNeighbor(ThresholdMethod[LeaderModel]):
    about = About(
        Text("Nearest-neighbor threshold"),
        Family.THRESHOLD,
        Text("Reads the rows in order. A row farther than T from every center becomes a new center."),
        "Tou, J. T. and Gonzalez, R. C. (1974). Pattern Recognition Principles, chapter 3. Addison-Wesley.",
        (
            Text("Choose the first center Z1"),
            FormulaLine(Text("For each row, find the nearest center"), "min_j d(x, Z_j)"),
            Text("    Within T: join it"),
            Text("    Beyond T: become a new center"),
            Text("If assigning at the end: give each row to its nearest center"),
            OUTPUT,
        ),
        needs=Need.DISSIMILARITIES,
    )

    threshold: float | None = THRESHOLD.default(None)
    first: Point | None = FIRST.default(None)
    assign: str = ASSIGN.default("on_arrival")
    metric: str | None = METRIC.default(None)
    p: float = POWER.default(2.0)
    window: int | None = WINDOW.default(None)

    def steps(self, data: Dataset) -> Steps[LeaderModel]:
        geometry = data.geometry
        first = first_center(data, self.first)
        threshold = self.threshold
        if threshold is None:
            threshold = estimate_threshold(geometry, first)
        reader = geometry.leaders(threshold, first)
        arrivals = leader_arrivals(data, threshold, reader.labels, lambda: reader.founders)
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
            yield Step(1.0, partial(reassignment_scene, arrivals, centers, on_arrival))
        return LeaderModel(
            labels=reader.labels,
            centers=centers,
            center_rows=reader.founders.copy(),
            threshold=threshold,
            estimates=self.estimated(threshold=threshold),
        )

    def explain(self, data: Dataset, model: LeaderModel, point: int) -> Text:
        founders = model.center_rows
        if self.assign == "final" and point not in founders:
            return nearest_center_reason(data, model.centers, point, model.labels[point])
        reason = leader_arrivals(data, model.threshold, model.labels, lambda: founders).reason(point)
        return Text("When it was read: {reason}", reason=reason)
