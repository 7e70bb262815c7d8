"""The replay of a small run, written out as a student would hand it in."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from cluster_gui.core.arrays import as_floats
from cluster_gui.core.progress import checkpoint
from cluster_gui.core.sheet import Sheet, number_field, text_field
from cluster_gui.core.text import Text, show, tr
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
    tables = new_tables(data, replay, steps)
    tabled = steps_with_tables(tables)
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
        if (table := tables[step]) and step in tabled:
            yield step_sheet(table)
        elif table:
            yield Paragraph(tr("This step's table is left out for length. The replay shows it."), note=True)
        if illustrate and len(replay) <= _MOST_ILLUSTRATED and step < len(replay) - 1:
            yield illustrate(scene)


def listed_steps(count: int) -> list[int]:
    """Of a long replay, only the first and the last."""
    return [step for step in range(count) if not _FIRST_STEPS <= step < count - _LAST_STEPS]


def new_tables(data: Dataset, scenes: Sequence[Scene], steps: Sequence[int]) -> dict[int, StepTable | None]:
    """Each step's table, unless the given matrix, the last one printed or the next step's has all of it."""
    names, cells = data.names(), data.encoding.shown(data.points)[1]
    given = (
        _cells(StepTable(Text("The distances"), names, names, as_floats(cells))) if data.is_matrix else set()
    )
    tables: dict[int, StepTable | None] = dict.fromkeys(steps)
    printed: dict[str, set[tuple[str, str, float]]] = {}  # By title.
    for step in steps:
        table = scenes[step].table
        if table is None or table.values.size < 2:
            continue
        later = scenes[step + 1].table if step + 1 < len(scenes) else None
        own, title = _cells(table), str(table.title)
        grows = later is not None and str(later.title) == title and own <= _cells(later)
        if table.words or not (grows or own <= given or own <= printed.get(title, set())):
            tables[step], printed[title] = table, own
    return tables


def _cells(table: StepTable) -> set[tuple[str, str, float]]:
    """Each figure with the names of its row and its column."""
    rows, columns = [*map(str, table.row_names)], [*map(str, table.column_names)]
    known = np.argwhere(~np.isnan(table.values)).tolist()
    return {(rows[row], columns[column], float(f"{table.values[row, column]:.12g}")) for row, column in known}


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
