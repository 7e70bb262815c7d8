"""What practice asks of DBSCAN."""

import numpy as np

from cluster_gui.core.arrays import UNREAD, Flags, Ints
from cluster_gui.core.marks import Highlight
from cluster_gui.core.text import Text
from cluster_gui.data.dataset import Dataset
from cluster_gui.methods.asking import is_askable, pair_distances, row_options
from cluster_gui.methods.questions import PickAll
from cluster_gui.methods.steps import Question, StepTable


def core_questions(data: Dataset, eps: float, min_samples: int, core: Flags) -> list[Question]:
    if not is_askable(data):
        return []
    given = pair_distances(data)
    counts = (given.values <= data.geometry.limit(eps)).sum(axis=1)

    def fact(row: int) -> Text:
        return Text(
            "{point} has {count} {count:point|points} within ε.",
            point=given.row_names[row],
            count=counts[row],
        )

    question = PickAll(
        prompt=Text(
            "ε = {eps} and MinPts = {least}; a point counts itself. Which are the core points?",
            eps=eps,
            least=min_samples,
        ),
        given=given,
        options=row_options(data, np.arange(len(data))),
        answer=np.flatnonzero(core).tolist(),
        fact=fact,
    )
    return [question]


def expansion_questions(data: Dataset, eps: float, point: int, before: Ints, after: Ints) -> list[Question]:
    """Which points a core point brings in. It is a tie if an earlier cluster took a neighbor of it."""
    if not is_askable(data):
        return []
    name, [distances] = data.name(point), data.geometry.between([point])
    near = distances <= data.geometry.limit(eps)
    is_tied = bool((near & (after != after[point])).any())
    rows = np.setdiff1d(np.flatnonzero(before == UNREAD), [point])
    if not (len(rows) and (near[rows].any() or is_tied)):
        return []
    options = row_options(data, rows)

    def fact(option: int) -> Text:
        return Text(
            "{point} is {distance} from {core}, and {distance} {sign} ε.",
            point=options[option].name,
            distance=distances[rows[option]],
            core=name,
            sign="≤" if near[rows[option]] else ">",
        )

    question = PickAll(
        prompt=Text(
            "Core point {point} is expanded, with ε = {eps}. Which points does it bring in?",
            point=name,
            eps=eps,
        ),
        given=StepTable(
            Text("The distances"), [each.name for each in options], [name], distances[rows, None]
        ),
        marks=[Highlight(data.points[[point]])],
        is_tied=is_tied,
        options=options,
        answer=np.flatnonzero(near[rows]).tolist(),
        fact=fact,
    )
    return [question]
