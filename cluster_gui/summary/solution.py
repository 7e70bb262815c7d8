"""The replay of a small run, written out as a student would hand it in."""

from collections.abc import Callable, Iterator

import numpy as np

from cluster_gui.core.progress import checkpoint, portion
from cluster_gui.core.table import Role
from cluster_gui.core.text import show, tr
from cluster_gui.data.dataset import TABLE_ROWS
from cluster_gui.files.writing.report import Block, Grid, Heading, Paragraph, Picture
from cluster_gui.methods.steps import Scene, StepTable
from cluster_gui.summary.procedure import MOST_FEATURES, cut_short
from cluster_gui.workspace.clustering import Clustering
from cluster_gui.workspace.replay import record

_FIRST_STEPS, _LAST_STEPS = 140, 10
_MOST_CELLS = 15_000  # Enough for every distance matrix of 34 rows.
_MOST_ILLUSTRATED = 24


def has_worked_solution(clustering: Clustering) -> bool:
    return len(clustering.result.data) <= TABLE_ROWS


def worked_solution(clustering: Clustering, illustrate: Callable[[Scene], Picture] | None) -> Iterator[Block]:
    if not has_worked_solution(clustering):
        return
    with portion(0, 0.1):
        replay = record(clustering.result)
    steps = [step for step in range(len(replay)) if not _FIRST_STEPS <= step < len(replay) - _LAST_STEPS]
    tabled = _steps_with_tables({step: replay[step].table for step in steps})
    yield Heading(tr("Worked solution"))
    yield from _points(clustering)
    for place, step in enumerate(steps):
        checkpoint(place / len(steps))
        scene = replay[step]
        if place == _FIRST_STEPS != step:
            yield Paragraph(
                tr("Steps {first} to {last} are not listed.", first=place + 1, last=step), note=True
            )
        yield Heading(tr("Step {number}: {title}", number=step + 1, title=scene.title), level=2)
        yield Paragraph(str(scene.caption))
        if scene.table and step in tabled:
            yield _grid(scene.table)
        elif scene.table:
            yield Paragraph(tr("This step's table is left out for length. The replay shows it."), note=True)
        if illustrate and len(replay) <= _MOST_ILLUSTRATED and step < len(replay) - 1:
            yield illustrate(scene)


def _steps_with_tables(tables: dict[int, StepTable | None]) -> set[int]:
    """As many as the budget holds, from both ends: the start shows the method, and the end its answer."""
    sizes = {step: table.values.size for step, table in tables.items() if table}
    last = max(tables)
    order = sorted(sizes, key=lambda step: min(step, last - step))
    totals = np.cumsum([sizes[step] for step in order])
    return {step for step, total in zip(order, totals, strict=True) if total <= _MOST_CELLS}


def _points(clustering: Clustering) -> Iterator[Block]:
    """They tie the captions' x1, x2, ... to the rows' own names."""
    data, table = clustering.result.data, clustering.document.table
    named = [column.name for column in table.having(Role.NAME)[:1]]
    rows = [
        [
            data.name(point),
            *[table.row_name(row)] * len(named),
            *(_exact(value) for value in values[:MOST_FEATURES]),
        ]
        for point, (row, values) in enumerate(zip(data.rows.tolist(), data.points.tolist(), strict=True))
    ]
    caption = tr("The points, after scaling") if not data.encoding.keeps_units else tr("The points")
    yield Grid(caption, ["", *named, *data.features[:MOST_FEATURES]], rows, words=range(1 + len(named)))
    yield from cut_short(MOST_FEATURES, len(data.features))


def _exact(value: float) -> str:
    """A value that someone typed is given whole."""
    typed = repr(value + 0.0).removesuffix(".0")
    return typed if len(typed) <= 14 else show(value)


def _grid(table: StepTable) -> Grid:
    rows = [[str(name), *cells] for name, cells in zip(table.row_names, table.cells(), strict=True)]
    lit = {(row, column + 1) for row, column in table.lit}
    return Grid(str(table.title), ["", *map(str, table.column_names)], rows, lit=lit)
