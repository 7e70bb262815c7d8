"""The max-min distance method: centers are chosen as far from one another as they can be."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from cluster_gui.core.arrays import Floats, Ints
from cluster_gui.core.marks import Highlight, Mark
from cluster_gui.core.parameters import Number, Point
from cluster_gui.core.text import Text
from cluster_gui.data.dataset import DETAILED_ROWS, Dataset
from cluster_gui.data.normed import Space, measure
from cluster_gui.kernels.centers.farthest_first import FarthestFirst
from cluster_gui.kernels.distances import reach
from cluster_gui.methods.algorithm import About, Algorithm, Cost, Family
from cluster_gui.methods.center_scenes import center_name, nearest_caption
from cluster_gui.methods.common_parameters import METRIC, POWER
from cluster_gui.methods.measuring import (
    FIRST,
    distances_table,
    first_center,
    measuring_marks,
    nearest_center_reason,
    place_new_rows,
    threshold_marks,
)
from cluster_gui.methods.steps import Outcome, Scene, Step, Steps, StepTable, unread
from cluster_gui.methods.stored import Stored

THETA = Number(
    Text("Ratio θ"),
    Text("The threshold T is θ times the distance between the first two centers."),
    above_minimum=True,
    maximum=1.0,
    sweep=True,
)
START, SECOND, ADD, STOP, ASSIGN = range(5)
_BATCH_GROWTH = 15  # On large data, a step adds one center for this many that exist.


@dataclass(frozen=True, kw_only=True)
class MaxMin(Algorithm):
    about = About(
        Text("Max-min distance"),
        Family.THRESHOLD,
        Text("Makes the row farthest from all centers the next center, while it is farther than T."),
        "B. G. Batchelor and B. R. Wilkins, Method for location of clusters of patterns to initialise a "
        "learning machine, Electronics Letters 5 (1969).",
        (
            Text("Choose the first center Z1"),
            Text("Z2 is the row farthest from Z1; T = θ × their distance"),
            Text("While the greatest least distance exceeds T, make that row a center"),
            Text("Stop once every row is within T of a center"),
            Text("Give each row to its nearest center"),
        ),
    )
    stored = Stored(parts=("centers",))

    theta: float = THETA.default(0.5)
    first: Point | None = FIRST.default(None)
    metric: str = METRIC.default("euclidean")
    p: float = POWER.default(2.0)

    def steps(self, data: Dataset) -> Steps:
        space, points = measure(data, self.metric, self.p)
        chosen = FarthestFirst(points, space.norm, first_center(data, space, self.first))
        span = chosen.candidate[1]
        threshold = self.theta * span
        replay = _Replay(data, space, chosen, threshold)
        yield Step(0.0, replay.first_center)
        if chosen.is_beyond(reach(0.0, space.norm)):
            chosen.extend(2)
            yield Step(0.0, partial(replay.second_center, self.theta, span))
        limit = reach(threshold, space.norm)
        while chosen.is_beyond(limit):
            before, gap = chosen.count, chosen.candidate[1]
            batch = data.batch or (1 if len(data) <= DETAILED_ROWS else max(1, before // _BATCH_GROWTH))
            chosen.extend(before + batch, limit)
            progress = max((threshold / gap) ** 2, chosen.count / len(data))
            yield Step(progress, partial(replay.new_centers, before, gap))
        yield Step(1.0, replay.stop)
        labels, centers = chosen.labels(), data.points[chosen.rows]
        yield Step(1.0, partial(replay.assignment, labels))
        return Outcome(labels, centers, marks=threshold_marks(space, centers, threshold))

    def explain(self, data: Dataset, outcome: Outcome, point: int) -> Text:
        assert outcome.centers is not None
        space, _ = measure(data, self.metric, self.p)
        return nearest_center_reason(data, space, outcome.centers, point, outcome.labels[point])

    def predict(self, data: Dataset, outcome: Outcome, points: Floats) -> Ints:
        assert outcome.centers is not None
        return place_new_rows(measure(data, self.metric, self.p)[0], points, outcome.centers)

    def cost(self, rows: int, columns: int) -> Cost:
        # With many columns all distances are alike, and nearly every row may become a center.
        centers = min(rows, 16 + (1.5 / max(self.theta, 0.1)) ** min(columns / 3, 30))
        return Cost(seconds=rows * columns * (1e-7 + centers * 8e-10), memory=rows * (3 * columns + 6) * 8)


@dataclass(frozen=True, eq=False)
class _Replay:
    data: Dataset
    space: Space
    chosen: FarthestFirst
    threshold: float

    def first_center(self) -> Scene:
        row = int(self.chosen.rows[0])
        name, point = self.data.name(row), self.data.points[[row]]
        title = Text("Start from {point} = {position}", point=name, position=point[0])
        marks = [*threshold_marks(self.space, point), Highlight(point)]
        return Scene(
            title, Text("{point} is the first center, Z1.", point=name), self._labels(), START, marks
        )

    def second_center(self, theta: float, span: float) -> Scene:
        caption = Text(
            "{point} is the farthest from Z1, at {span}, so it becomes center Z2. "
            "T = {theta} × {span} = {threshold}.",
            point=self.data.name(self.chosen.rows[1]),
            span=span,
            theta=theta,
            threshold=self.threshold,
        )
        return self._choice(self._title(1), caption, SECOND, self.chosen.rows[1], 1)

    def new_centers(self, before: int, gap: float) -> Scene:
        row, added = self.chosen.rows[before], self.chosen.count - before
        caption = Text(
            "Of the rows' distances to their nearest centers, the greatest is {point}'s. "
            "{gap} > T = {threshold}, so {point} becomes center {center}.",
            point=self.data.name(row),
            gap=gap,
            threshold=self.threshold,
            center=center_name(before),
        )
        if added > 1:
            caption = Text("{first} {count} more follow in the same way.", first=caption, count=added - 1)
        return self._choice(self._title(before), caption, ADD, row, before)

    def stop(self) -> Scene:
        row, gap = self.chosen.candidate
        caption = Text(
            "Of the rows' distances to their nearest centers, the greatest is {point}'s. "
            "{gap} ≤ T = {threshold}, so there are no more centers.",
            point=self.data.name(row),
            gap=gap,
            threshold=self.threshold,
        )
        return self._choice(Text("No further center"), caption, STOP, row, self.chosen.count)

    def assignment(self, labels: Ints) -> Scene:
        return Scene(
            Text("Give each row to its nearest center"),
            nearest_caption(self.data, labels, self.chosen.count),
            labels,
            ASSIGN,
            self._marks(),
            distances_table(self.data, self.space, self.data.points[self.chosen.rows], labels),
        )

    def _title(self, center: int) -> Text:
        position = self.data.points[self.chosen.rows[center]]
        return Text("Choose {center} = {position}", center=center_name(center), position=position)

    def _choice(self, title: Text, caption: Text, line: int, row: int, count: int) -> Scene:
        """The row is the farthest from the first `count` centers."""
        point, centers = self.data.points[row], self.data.points[self.chosen.rows[:count]]
        marks = self._marks() + measuring_marks(point, centers, self.space.distances(point[None], centers)[0])
        return Scene(title, caption, self._labels(), line, marks, self._table(centers, row))

    def _table(self, centers: Floats, row: int) -> StepTable | None:
        table = distances_table(self.data, self.space, centers, self._labels())
        return table and replace(
            table,
            column_names=[*table.column_names, Text("Least")],
            values=np.column_stack([table.values, table.values.min(axis=1)]),
            lit=[(int(row), len(centers))],
        )

    def _labels(self) -> Ints:
        labels = unread(self.data)
        labels[self.chosen.rows] = np.arange(self.chosen.count)
        return labels

    def _marks(self) -> list[Mark]:
        return threshold_marks(self.space, self.data.points[self.chosen.rows], self.threshold)
