"""The max-min distance method: centers are chosen as far from one another as they can be."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from cluster_gui.algorithms.max_min.story import MaxMinStory
from cluster_gui.core.marks import Mark
from cluster_gui.core.parameters import Number, Point
from cluster_gui.core.text import Text
from cluster_gui.data.dataset import DETAILED_ROWS, Dataset
from cluster_gui.data.geometry import Need
from cluster_gui.methods.algorithm import About, Cost, Family
from cluster_gui.methods.captions import FormulaLine
from cluster_gui.methods.center_method import CenterMethod
from cluster_gui.methods.common_parameters import METRIC, POWER, WINDOW
from cluster_gui.methods.measuring import (
    FIRST,
    first_center,
    nearest_center_reason,
    threshold_marks,
)
from cluster_gui.methods.model import CenterModel
from cluster_gui.methods.steps import Step, Steps

THETA = Number(
    Text("Ratio θ"),
    Text("The threshold T is θ times the distance between the first two centers."),
    above_minimum=True,
    maximum=1.0,
    sweep=True,
)
_BATCH_GROWTH = 15  # On large data, a step adds one center for this many that exist.


@dataclass(frozen=True, kw_only=True)
class MaxMin(CenterMethod[CenterModel]):
    about = About(
        Text("Max-min distance"),
        Family.THRESHOLD,
        Text("Makes the row farthest from all centers the next center, while it is farther than T."),
        "B. G. Batchelor and B. R. Wilkins, Method for location of clusters of patterns to initialise a "
        "learning machine, Electronics Letters 5 (1969).",
        (
            Text("Choose the first center Z1"),
            Text("Z2 is the row farthest from Z1; T = θ × their distance"),
            FormulaLine(
                Text("While the greatest least distance exceeds T, make that row a center"),
                "max_i min_j d(x_i, Z_j) > T",
            ),
            Text("Stop once every row is within T of a center"),
            Text("Give each row to its nearest center"),
        ),
        needs=Need.DISSIMILARITIES,
    )

    theta: float = THETA.default(0.5)
    first: Point | None = FIRST.default(None)
    metric: str | None = METRIC.default(None)
    p: float = POWER.default(2.0)
    window: int | None = WINDOW.default(None)

    def steps(self, data: Dataset) -> Steps[CenterModel]:
        chosen = data.geometry.farthest_first(first_center(data, self.first))
        span = chosen.candidate[1]
        threshold = self.theta * span
        story = MaxMinStory(data, chosen, threshold)
        yield Step(0.0, story.first_center)
        if chosen.is_beyond(0.0):
            chosen.extend(2)
            yield Step(0.0, partial(story.second_center, self.theta, span))
        while chosen.is_beyond(threshold):
            before, gap = chosen.count, chosen.candidate[1]
            batch = data.batch or (1 if len(data) <= DETAILED_ROWS else max(1, before // _BATCH_GROWTH))
            chosen.extend(before + batch, threshold)
            progress = max((threshold / gap) ** 2, chosen.count / len(data))
            yield Step(progress, partial(story.new_centers, before, gap))
        yield Step(1.0, story.stop)
        labels, centers = chosen.labels(), data.points[chosen.rows]
        yield Step(1.0, partial(story.assignment, labels))
        return CenterModel(labels=labels, centers=centers)

    def explain(self, data: Dataset, model: CenterModel, point: int) -> Text:
        return nearest_center_reason(data, model.centers, point, model.labels[point])

    def marks(self, data: Dataset, model: CenterModel) -> Sequence[Mark]:
        span = data.geometry.distances(model.centers[:1], model.centers[:2]).max()
        return threshold_marks(data, model.centers, self.theta * span)

    def cost(self, rows: int, columns: int) -> Cost:
        # With many columns all distances are alike, and nearly every row may become a center.
        centers = min(rows, 16 + (1.5 / max(self.theta, 0.1)) ** min(columns / 3, 30))
        distance = self.distance()
        width = distance.coordinates(columns)
        seconds = rows * (width * 5e-8 + centers * distance.pair_cost(columns) * 1.5e-10)
        return Cost(seconds, memory=rows * (3 * width + 6) * 8)
