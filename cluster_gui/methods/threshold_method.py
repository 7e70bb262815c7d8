"""What the methods share that read the rows once, and start a cluster at each row beyond a threshold."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from cluster_gui.core.arrays import Floats, Ints
from cluster_gui.core.marks import MOST_MARKS, Highlight, Links, Mark
from cluster_gui.core.parameters import Number
from cluster_gui.core.text import Text
from cluster_gui.data.dataset import TABLE_ROWS, Dataset
from cluster_gui.methods.algorithm import Algorithm, Cost
from cluster_gui.methods.asking import arrival_questions
from cluster_gui.methods.center_scenes import center_name, center_names
from cluster_gui.methods.measuring import measuring_marks, quote_distances, threshold_marks
from cluster_gui.methods.model import CenterModel
from cluster_gui.methods.steps import Question, Scene, StepTable

_START, _MEASURE, _JOIN, _FOUND = range(4)  # The first lines of such a method's pseudocode.

THRESHOLD = Number(
    Text("Threshold T"),
    Text("A row farther than this from every center starts a new cluster."),
    data_units=True,
    sweep=True,
)


@dataclass(frozen=True, eq=False, kw_only=True)
class ThresholdModel(CenterModel):
    threshold: float


Thresholded = TypeVar("Thresholded", bound=ThresholdModel)


class ThresholdMethod(Algorithm[Thresholded]):
    def marks(self, data: Dataset, model: Thresholded) -> Sequence[Mark]:
        return threshold_marks(data, model.centers, model.threshold)

    def predict(self, data: Dataset, model: Thresholded, points: Floats) -> Ints:
        return data.geometry.place(points, model.centers, model.threshold)

    def cost(self, rows: int, columns: int) -> Cost:
        """For a threshold that gives up to some hundreds of clusters, or any number in a few columns."""
        distance = self.distance()
        pair = distance.pair_cost(columns)
        estimate = math.sqrt(min(rows, 4000)) * (pair + 200) * 3e-6
        return Cost(estimate + rows * pair * 4e-8, memory=rows * (5 * distance.coordinates(columns) + 10) * 8)


@dataclass(frozen=True, eq=False)
class Arrivals:
    """Tells a sequential pass, row by row or in batches."""

    data: Dataset
    threshold: float
    labels: Ints
    centers_before: Callable[[int], Floats]  # The centers as they stood when a row was read.
    first: int = 0
    moving: bool = False

    def opening_scene(self) -> Scene:
        point = self.data.points[[self.first]]
        return Scene(
            Text("Start from {point}", point=self.data.located(self.first)),
            self.reason(self.first),
            self.labels,
            _START,
            [*threshold_marks(self.data, point, self.threshold), Highlight(point)],
        )

    def scene(self, start: int, stop: int) -> Scene:
        before, after = self.centers_before(start), self.centers_before(stop)
        marks, table = threshold_marks(self.data, after, self.threshold), self._table(stop)
        if self.moving and len(before) <= MOST_MARKS:
            moved = np.flatnonzero((before != after[: len(before)]).any(axis=1))
            marks.append(Links(before[moved], after[moved], moved, dashed=False))
        questions: Sequence[Question] = ()
        if stop - start > 1:
            title = Text("Read a batch of {count} rows", count=stop - start)
            caption = Text(
                "{read} of {rows} rows are read. In this batch, {new} {new:was|were} farther than "
                "T = {threshold} from every center, which makes {count} {count:cluster|clusters} so far.",
                read=stop,
                rows=len(self.data),
                new=len(after) - len(before),
                threshold=self.threshold,
                count=len(after),
            )
        else:
            point = self.data.points[start]
            title = Text("Read {point}", point=self.data.located(start))
            caption = self.reason(start)
            marks += measuring_marks(point, before, self._distances(start))
            questions = arrival_questions(self.data, start, before, int(self.labels[start]), self.threshold)
        line = _FOUND if len(after) > len(before) else _JOIN
        return Scene(
            title,
            caption,
            self.labels,
            line,
            marks,
            table,
            phase=Text("Row by row", context="a phase"),
            questions=questions,
        )

    def reason(self, row: int) -> Text:
        """What happened to the row when it was read."""
        name, threshold = self.data.name(row), self.threshold
        if row == self.first:
            return Text("{point} is the first center, Z1. T = {threshold}.", point=name, threshold=threshold)
        distances, center = self._distances(row), int(self.labels[row])
        facts = {
            "measured": quote_distances(name, distances),
            "nearest": np.nan_to_num(distances, nan=np.inf).min(),
            "threshold": threshold,
            "point": name,
            "center": center_name(center),
        }
        if center == len(distances):
            return Text(
                "{measured} {nearest} > T = {threshold}, so {point} becomes center {center}.", **facts
            )
        joins = Text("{measured} {nearest} ≤ T = {threshold}, so {point} joins {center}.", **facts)
        if not self.moving:
            return joins
        return Text(
            "{joins} {center} moves to the mean of its {size} rows, {position}.",
            joins=joins,
            center=center_name(center),
            size=np.count_nonzero(self.labels[: row + 1] == center),
            position=self.centers_before(row + 1)[center],
        )

    def _distances(self, row: int) -> Floats:
        return self.data.geometry.distances(self.data.points[[row]], self.centers_before(row)).ravel()

    def _table(self, stop: int) -> StepTable | None:
        if len(self.data) > TABLE_ROWS:
            return None
        values = np.full((stop, len(self.centers_before(stop))), np.nan)
        for row in range(stop):
            values[row, self.labels[row]] = 0.0  # Stays only where the row became that center.
            distances = self._distances(row)
            values[row, : len(distances)] = distances
        return StepTable(
            Text("Distances to the centers on arrival"),
            [self.data.name(row) for row in range(stop)],
            center_names(values.shape[1]),
            values,
            list(enumerate(self.labels[:stop].tolist())),
            cluster_columns=values.shape[1],
        )
