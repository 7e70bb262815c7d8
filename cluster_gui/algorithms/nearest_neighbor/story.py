"""How the replay shows the nearest-neighbor threshold method."""

from collections.abc import Callable

import numpy as np

from cluster_gui.core.arrays import Floats, Ints
from cluster_gui.core.marks import Highlight
from cluster_gui.core.text import Text
from cluster_gui.data.dataset import TABLE_ROWS, Dataset
from cluster_gui.methods.asking import nearest_questions
from cluster_gui.methods.captions import ASSIGN_PHASE
from cluster_gui.methods.center_scenes import center_name
from cluster_gui.methods.measuring import distances_table, threshold_marks
from cluster_gui.methods.steps import Scene
from cluster_gui.methods.threshold_method import Arrivals

REASSIGN = 4  # The line of the pseudocode.


def leader_arrivals(data: Dataset, threshold: float, labels: Ints, founders: Callable[[], Ints]) -> Arrivals:
    def centers_before(row: int) -> Floats:
        rows = founders()
        return data.points[rows[: 1 + np.searchsorted(rows[1:], row)]]

    return Arrivals(data, threshold, labels, centers_before, int(founders()[0]))


def reassignment_scene(arrivals: Arrivals, centers: Floats, on_arrival: Ints) -> Scene:
    data, labels = arrivals.data, arrivals.labels
    moved = np.flatnonzero(labels != on_arrival)
    marks = threshold_marks(data, centers, arrivals.threshold)
    if 0 < len(moved) <= TABLE_ROWS:
        moves = [f"{data.name(row)} → {center_name(labels[row])}" for row in moved.tolist()]
        caption = Text("A later center is nearer to some rows: {moves}.", moves=moves)
        marks.append(Highlight(data.points[moved]))
    else:
        caption = Text("A later center is nearer to {count} of the rows.", count=len(moved))
    title = Text("Give each row to its nearest center")
    table, questions = distances_table(data, centers, labels), nearest_questions(data, centers, labels)
    return Scene(title, caption, labels, REASSIGN, marks, table, phase=ASSIGN_PHASE, questions=questions)
