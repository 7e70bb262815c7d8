"""The replay of a small run, written out as a student would hand it in."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from cluster_gui.core.arrays import as_floats
from cluster_gui.core.progress import checkpoint
from cluster_gui.core.sheet import Sheet, number_field, text_field
from cluster_gui.core.text import show, tr
from cluster_gui.data.dataset import TABLE_ROWS, Dataset
from cluster_gui.files.writing.report import Block, Heading, Paragraph, Picture
from cluster_gui.methods.result import Result
from cluster_gui.methods.steps import Scene, StepTable
from cluster_gui.summary.sections import MOST_FEATURES, cut_short
from cluster_gui.summary.sheets import step_sheet

_FIRST_STEPS, _LAST_STEPS = 140, 10
_MOST_CELLS = 15_000  # Enough for every distance matrix of 34 rows.
_MOST_ILLUSTRATED = 24


def has_worked_solution(result: Result) -> bool:
    return len(result.data) <= TABLE_ROWS


def worked_solution(
    data: Dataset, replay: Sequence[Scene], illustrate: Callable[[Scene], Picture] | None
) -> Iterator[Block]:
    if not replay:
        return
    steps = listed_steps(len(replay))
    tabled = steps_with_tables({step: replay[step].table for step in steps})
    yield points_sheet(data)
    yield from cut_short(len(data.features))
    for place, step in enumerate(steps):
        checkpoint(place / len(steps))
        scene = replay[step]
        if place == _FIRST_STEPS != step:
            gap = tr("Steps {first} to {last} are not listed.", first=place + 1, last=step)
            yield Paragraph(gap, note=True)
        yield Heading(tr("Step {number}: {title}", number=step + 1, title=scene.title), level=2)
        yield Paragraph(str(scene.caption))
        if scene.table and step in tabled:
            yield step_sheet(scene.table)
        elif scene.table:
            yield Paragraph(tr("This step's table is left out for length. The replay shows it."), note=True)
        if illustrate and len(replay) <= _MOST_ILLUSTRATED and step < len(replay) - 1:
            yield illustrate(scene)


def listed_steps(count: int) -> list[int]:
    """Of a long replay, only the first and the last."""
    return [step for step in range(count) if not _FIRST_STEPS <= step < count - _LAST_STEPS]


def steps_with_tables(tables: dict[int, StepTable | None]) -> set[int]:
    """The steps whose tables fit the budget, from both ends: they show the method and its answer."""
    sizes = {step: table.values.size for step, table in tables.items() if table}
    last = max(tables)
    order = sorted(sizes, key=lambda step: min(step, last - step))
    totals = np.cumsum([sizes[step] for step in order])
    return {step for step, total in zip(order, totals, strict=True) if total <= _MOST_CELLS}


def points_sheet(data: Dataset) -> Sheet:
    """The points as the captions name them, or the matrix."""
    fields = [text_field("", data.names())]
    names, cells = data.encoding.shown(data.points)
    for name, values in zip(names[:MOST_FEATURES], cells.T, strict=False):
        is_text = isinstance(values[0], str)
        fields.append(
            text_field(name, list(values)) if is_text else number_field(name, as_floats(values), _exact)
        )
    if data.is_matrix:
        return Sheet(len(data), fields, tr("The distances"))
    title = tr("The points") if data.encoding.keeps_units else tr("The points, after scaling")
    return Sheet(len(data), fields, title)


def _exact(value: float) -> str:
    """A coordinate, whole if someone could have typed it."""
    typed = repr(float(value) + 0.0).removesuffix(".0")
    return typed if len(typed) <= 14 else show(value)
