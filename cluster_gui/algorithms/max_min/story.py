"""How the replay shows the max-min distance method."""

from dataclasses import dataclass, replace

import numpy as np

from cluster_gui.core.arrays import Floats, Ints
from cluster_gui.core.marks import Highlight, Mark
from cluster_gui.core.text import Text
from cluster_gui.data.dataset import Dataset
from cluster_gui.kernels.centers.farthest_first import Traversal
from cluster_gui.methods.asking import farthest_questions, nearest_questions
from cluster_gui.methods.captions import ASSIGN_PHASE
from cluster_gui.methods.center_scenes import center_name, nearest_caption
from cluster_gui.methods.measuring import distances_table, measuring_marks, threshold_marks
from cluster_gui.methods.steps import Scene, StepTable, unread

START, SECOND, ADD, STOP, ASSIGN = range(5)


@dataclass(frozen=True, eq=False)
class MaxMinStory:
    data: Dataset
    chosen: Traversal
    threshold: float

    def first_center(self) -> Scene:
        row = int(self.chosen.rows[0])
        name, point = self.data.name(row), self.data.points[[row]]
        title = Text("Start from {point}", point=self.data.located(row))
        marks = [*threshold_marks(self.data, point), Highlight(point)]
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
            "{point} is the farthest from its nearest center: "
            "{gap} > T = {threshold}, so it becomes center {center}.",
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
            "{point} is the farthest from its nearest center: "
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
            distances_table(self.data, self.data.points[self.chosen.rows], labels),
            questions=nearest_questions(self.data, self.data.points[self.chosen.rows], labels),
            phase=ASSIGN_PHASE,
        )

    def _title(self, center: int) -> Text:
        return Text(
            "Choose {center}", center=self.data.located(self.chosen.rows[center], center_name(center))
        )

    def _choice(self, title: Text, caption: Text, line: int, row: int, count: int) -> Scene:
        """The row is the farthest from the first `count` centers."""
        point, centers = self.data.points[row], self.data.points[self.chosen.rows[:count]]
        marks = self._marks() + measuring_marks(
            point, centers, self.data.geometry.distances(point[None], centers)[0]
        )
        chosen = None if line == STOP else row
        questions = farthest_questions(self.data, self.chosen.rows[:count], chosen, self.threshold)
        return Scene(
            title,
            caption,
            self._labels(),
            line,
            marks,
            self._table(centers, row),
            phase=Text("Centers", context="a phase"),
            questions=questions,
        )

    def _table(self, centers: Floats, row: int) -> StepTable | None:
        table = distances_table(self.data, centers, self._labels())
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
        return threshold_marks(self.data, self.data.points[self.chosen.rows], self.threshold)
