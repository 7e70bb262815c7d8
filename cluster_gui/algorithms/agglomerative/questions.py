"""What practice asks before a merge."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from cluster_gui.core.arrays import Floats, Ints
from cluster_gui.core.text import Text
from cluster_gui.data.dataset import Dataset
from cluster_gui.kernels.distances import TOLERANCE
from cluster_gui.methods.questions import Option, PickPair
from cluster_gui.methods.steps import Question, StepTable


def merge_questions(
    data: Dataset, firsts: Ints, names: Mapping[int, str], pair: tuple[int, int], matrix: StepTable | None
) -> list[Question]:
    """`firsts`, `names` and `pair` know a cluster by its first row. All is as before the merge."""
    if matrix is None or len(names) < 3:
        return []
    answer = sorted(list(names).index(first) for first in pair)
    options = [Option(name, data.points[firsts == first]) for first, name in names.items()]
    values: Floats = matrix.values.copy()
    best = np.tril(np.isclose(values, values[answer[1], answer[0]], rtol=TOLERANCE, atol=0), -1)

    def fact(one: int, other: int) -> Text:
        return Text(
            "The entry for {a} and {b} is {value}.",
            a=options[one].name,
            b=options[other].name,
            value=values[other, one],
        )

    question = PickPair(
        prompt=Text("Which two clusters merge next?"),
        given=replace(matrix, values=values, lit=()),
        is_tied=int(best.sum()) > 1,
        options=options,
        answer=answer,
        is_best=lambda one, other: bool(best[other, one]),
        fact=fact,
    )
    return [question]
