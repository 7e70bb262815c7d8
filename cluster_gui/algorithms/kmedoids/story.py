"""How the replay shows PAM."""

from typing import NamedTuple

import numpy as np

from cluster_gui.algorithms.kmedoids.kernels import Pam, Swap, swap_changes
from cluster_gui.core.arrays import Ints
from cluster_gui.core.marks import Highlight, Links, Mark
from cluster_gui.core.text import Text
from cluster_gui.data.dataset import TABLE_ROWS, Dataset
from cluster_gui.kernels.distances import TOLERANCE
from cluster_gui.methods.asking import medoid_questions, nearest_questions, swap_questions
from cluster_gui.methods.captions import ASSIGN_PHASE
from cluster_gui.methods.center_scenes import (
    center_marks,
    center_name,
    list_central_rows,
    nearest_caption,
    spokes,
)
from cluster_gui.methods.measuring import distances_table
from cluster_gui.methods.steps import Objective, Scene, StepTable

BUILD, SWAP, STOP, ASSIGN, SAMPLE = range(5)
_SWAPS = Text("Swaps")
_COST = Text("Total distance")


class Medoids(NamedTuple):
    medoids: Ints
    labels: Ints
    total: float


def _marks(data: Dataset, medoids: Ints, labels: Ints) -> list[Mark]:
    centers = data.points[medoids]
    return spokes(data, labels, centers) + center_marks(centers)


def _swap_table(data: Dataset, pam: Pam, medoids: Ints, made: Swap | None = None) -> StepTable | None:
    """A line for each row that could come in, and a column for each medoid that could go."""
    others = np.setdiff1d(np.arange(len(data)), medoids).tolist() if len(data) <= TABLE_ROWS else []
    if not others:
        return None
    changes = swap_changes(pam.table, medoids)
    changes[np.abs(changes) <= TOLERANCE * pam.total] = 0.0
    lit = [(others.index(made.new), made.cluster)] if made else []
    title = Text("Change in the total if the row replaces the medoid")
    return StepTable(title, [*map(data.name, others)], [*map(data.name, medoids)], changes[others], lit)


def build_scene(data: Dataset, pam: Pam, before: int) -> Scene:
    row = pam.medoids[before]
    facts = {"point": data.name(row), "center": center_name(before), "total": pam.total}
    if len(pam.medoids) > before + 1:
        caption = Text(
            "With {count} medoids, the total distance is {total}.", count=len(pam.medoids), **facts
        )
    elif before:
        caption = Text(
            "Adding {point} as medoid {center} lowers the total distance most, to {total}.", **facts
        )
    else:
        caption = Text(
            "{point} has the least total distance to all rows, {total}, so it is medoid Z1.", **facts
        )
    return Scene(
        Text("Choose {center}", center=data.located(row, center_name(before))),
        caption,
        pam.labels,
        BUILD,
        [*_marks(data, pam.medoids, pam.labels), Highlight(data.points[[row]])],
        distances_table(data, data.points[pam.medoids], pam.labels),
        criterion=Objective(_COST, pam.total),
        questions=medoid_questions(data, pam.medoids[:before], row),
    )


def given_scene(data: Dataset, pam: Pam) -> Scene:
    caption = Text(
        "The given medoids {medoids} have a total distance of {total}. "
        "Each round makes the best swap of all.",
        medoids=list_central_rows(data, pam.medoids),
        total=pam.total,
    )
    marks, table = (
        _marks(data, pam.medoids, pam.labels),
        distances_table(data, data.points[pam.medoids], pam.labels),
    )
    return Scene(
        Text("Starting medoids"),
        caption,
        pam.labels,
        BUILD,
        marks,
        table,
        criterion=Objective(_COST, pam.total),
    )


def swap_scene(data: Dataset, pam: Pam, swap: Swap) -> Scene:
    old, new, before = data.points[[swap.old]], data.points[[swap.new]], pam.medoids.copy()
    before[swap.cluster] = swap.old
    names = {"old": data.name(swap.old), "new": data.name(swap.new)}
    caption = Text(
        "With {new} in place of {old} as medoid {center}, the total distance falls by {gain}, "
        "from {before} to {total}.",
        center=center_name(swap.cluster),
        gain=-swap.change,
        before=pam.total - swap.change,
        total=pam.total,
        **names,
    )
    trail = Links(old, new, np.array([swap.cluster]), dashed=False)
    marks = [*_marks(data, pam.medoids, pam.labels), trail, Highlight(new)]
    table = _swap_table(data, pam, before, swap)
    return Scene(
        Text("Swap {old} for {new}", **names),
        caption,
        pam.labels,
        SWAP,
        marks,
        table,
        phase=_SWAPS,
        criterion=Objective(_COST, pam.total),
        questions=swap_questions(data, before, swap.cluster, swap.new),
    )


def stop_scene(data: Dataset, pam: Pam) -> Scene:
    caption = Text(
        "No swap lowers the total distance of {total}. The medoids are {medoids}.",
        total=pam.total,
        medoids=list_central_rows(data, pam.medoids),
    )
    marks, table = _marks(data, pam.medoids, pam.labels), _swap_table(data, pam, pam.medoids)
    return Scene(Text("No better swap"), caption, pam.labels, STOP, marks, table, phase=_SWAPS)


def sample_scene(data: Dataset, number: int, samples: int, size: int, found: Medoids, best: Medoids) -> Scene:
    caption = Text(
        "The medoids of this sample of {size} rows give all rows a total distance of {total}. "
        "The least so far is {least}.",
        size=size,
        total=found.total,
        least=best.total,
    )
    title = Text("Sample {number} of {samples}", number=number + 1, samples=samples)
    criterion = Objective(Text("Total distance of each sample"), found.total)
    marks = _marks(data, found.medoids, found.labels)
    return Scene(title, caption, found.labels, SAMPLE, marks, phase=Text("Trials"), criterion=criterion)


def polish_scene(data: Dataset, best: Medoids, polished: Medoids) -> Scene:
    if polished.total < best.total * (1 - TOLERANCE):
        caption = Text(
            "The best sample's medoids move to more central rows of their clusters. "
            "The total distance falls from {before} to {total}.",
            before=best.total,
            total=polished.total,
        )
    else:
        caption = Text("No more central rows were found, so the best sample's medoids stay.")
    marks = _marks(data, polished.medoids, polished.labels)
    return Scene(Text("Improve among all rows"), caption, polished.labels, SAMPLE, marks, phase=ASSIGN_PHASE)


def assignment_scene(data: Dataset, solution: Medoids) -> Scene:
    medoids, labels, _ = solution
    return Scene(
        Text("Give each row to its nearest medoid"),
        nearest_caption(data, labels, len(medoids)),
        labels,
        ASSIGN,
        _marks(data, medoids, labels),
        distances_table(data, data.points[medoids], labels),
        questions=nearest_questions(data, data.points[medoids], labels),
    )
