"""What an algorithm yields on its way, and what it returns."""

import math
from collections.abc import Callable, Generator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from cluster_gui.core.arrays import UNREAD, AnyArray, Floats, Ints
from cluster_gui.core.charts import Chart
from cluster_gui.core.marks import Mark
from cluster_gui.core.text import Text, format_number
from cluster_gui.data.dataset import Dataset


@dataclass(frozen=True, eq=False)
class StepTable:
    """The figures that a student would write down. NaN is an empty cell; `lit` cells are (row, column)."""

    title: Text
    row_names: Sequence[Text | str]
    column_names: Sequence[Text | str]
    values: Floats
    lit: Sequence[tuple[int, int]] = ()

    def cells(self) -> list[list[str]]:
        return [
            ["" if math.isnan(value) else format_number(value) for value in row]
            for row in self.values.tolist()
        ]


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


class Step(NamedTuple):
    """`scene` is called only when someone watches, and only before the generator advances."""

    progress: float
    scene: Callable[[], Scene]


@dataclass(frozen=True, eq=False)
class Outcome:
    """An algorithm's answer, in scaled units. It holds plain values only, so a project file can store it."""

    labels: Ints
    centers: Floats | None = None
    tree: Floats | None = None
    memberships: Floats | None = None
    estimates: Mapping[str, float] = field(default_factory=dict)  # Values found for parameters left out.
    figures: Mapping[str, float] = field(default_factory=dict)  # Reported beside the indices, such as "bic".
    details: Mapping[str, AnyArray] = field(default_factory=dict)  # Such as DBSCAN's "core" flags.
    notes: Sequence[Text] = ()
    marks: Sequence[Mark] = ()
    charts: Sequence[Chart] = ()


Steps = Generator[Step, None, Outcome]


def unread(data: Dataset) -> Ints:
    """The labels of a scene in which no point has been reached yet."""
    return np.full(len(data), UNREAD)
