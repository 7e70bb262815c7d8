"""What an algorithm yields on its way."""

from collections.abc import Callable, Generator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

import numpy as np
from typing_extensions import TypeVar

from cluster_gui.core.arrays import UNREAD, Floats, Ints
from cluster_gui.core.marks import Mark
from cluster_gui.core.text import Text
from cluster_gui.data.dataset import Dataset
from cluster_gui.methods.model import Model


@dataclass(frozen=True, eq=False)
class StepTable:
    """The figures that a student would write down. NaN is an empty cell; `lit` cells are (row, column)."""

    title: Text
    row_names: Sequence[Text | str]
    column_names: Sequence[Text | str]
    values: Floats
    lit: Sequence[tuple[int, int]] = ()
    words: Mapping[int, Sequence[str]] = field(default_factory=dict)  # By column, in place of its values.
    cluster_columns: int = 0  # This many columns, from the first, are the clusters and take their colors.


class Objective(NamedTuple):
    """The figure that a method improves, as it stands at one step."""

    name: Text
    value: float


@dataclass(frozen=True, eq=False, kw_only=True)
class Question:
    """What a student is asked while a step is hidden. Its kinds are in `questions.py`."""

    prompt: Text
    given: StepTable  # The figures to work from.
    marks: Sequence[Mark] = ()  # Drawn over the step before.
    is_tied: bool = False  # The algorithm had to break a tie here.

    def solution(self) -> Text:
        """The answer, with its figures."""
        raise NotImplementedError

    def __deepcopy__(self, copies: object) -> Self:
        """Unlike a scene, it must refer to no live array, so the recorder keeps it as it is."""
        return self


@dataclass(frozen=True, eq=False)
class Scene:
    """One step as the replay shows it. It may refer to live arrays: the recorder copies it."""

    title: Text  # A few words: "Read x5 = (5, 3)".
    caption: Text  # What happened, with the actual figures.
    labels: Ints  # For each point: its cluster so far, NOISE or UNREAD.
    line: int  # The line of pseudocode that is lit, from 0.
    marks: Sequence[Mark] = ()
    table: StepTable | None = None
    tree_row: int | None = None  # The row of the final tree that this step makes.
    phase: Text | None = None  # Its part of the timeline, such as a round. None goes on with the last.
    criterion: Objective | None = None
    group_names: Mapping[int, str] = field(default_factory=dict)  # By label, for the plot.
    merge_names: Mapping[int, str] = field(default_factory=dict)  # By row of the tree.
    # Where the labels are no clusters yet: those that the legend explains, if any.
    legend: Mapping[int, Text] | None = None
    # The rows of a tree, or the points of another chart, that are known by now. The recorder fills it in for
    # a step that does not say; in a closing scene, None is all of them.
    revealed: range | Ints | None = None
    shows_cut: bool = False
    questions: Sequence[Question] = ()  # For practice, on small data.


class Step(NamedTuple):
    """A pause in an algorithm. `scene` is called only if someone watches, before the algorithm goes on."""

    progress: float
    scene: Callable[[], Scene]


Fitted = TypeVar("Fitted", bound=Model, default=Any)
Steps = Generator[Step, None, Fitted]


def unread(data: Dataset) -> Ints:
    """The labels of a scene in which no point has been reached yet."""
    return np.full(len(data), UNREAD)
