"""Tables that have a sample in each column."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cluster_gui.core.errors import UserError
from cluster_gui.core.progress import checkpoint
from cluster_gui.core.table import Column, Role, Table
from cluster_gui.core.text import tr
from cluster_gui.files.reading.columns import join, stray_rows
from cluster_gui.files.reading.problems import MAX_COLUMNS
from cluster_gui.files.reading.vocabulary import Cue, cue_of, names_a_variable

_SAMPLE = re.compile(r"(?:样本|样品|点|[A-Za-z])[\d₀-₉]+|[A-Z]")
_SAMPLE_OR_VARIABLE = re.compile(r"(?i)[xyf][ _]?[\d₀-₉]+")  # Textbooks call both so.
_INDEX = re.compile(r"[ijkn]?")  # What an exercise writes before 1, 2, 3, if anything.
_MOST_NAMED_SAMPLES = 50  # Only an exercise is printed that way, to save room.
_MADE_UP = re.compile(r"V\d+")  # What a column without a name is called.
_FEWEST_STEPS = 4  # So many evenly rising values are the times or wavelengths of the rows.


def has_samples_in_columns(columns: Sequence[Column]) -> bool:
    """Whether the rows are named like variables, under a header that numbers or names samples."""
    labels, *samples = columns
    if labels.numbers is not None or len(samples) < 2 or len(labels.values) > MAX_COLUMNS:
        return False
    names = (labels.cell(row) for row in range(len(labels.values)))
    are_counted = all(column.name == str(number) for number, column in enumerate(samples, 1))
    if are_counted and cue_of(labels.name) in (Cue.ID, Cue.NUMBERING):
        variables = [name for name in names if names_a_variable(name) or cue_of(name) is Cue.QUANTITY]
        return 2 * len(variables) > len(labels.values)
    are_indexed = are_counted and _INDEX.fullmatch(labels.name)
    are_named = all(_SAMPLE.fullmatch(each.name) and not _is_surely_a_variable(each.name) for each in samples)
    return (
        len(labels.values) < len(samples) <= _MOST_NAMED_SAMPLES
        and bool(are_indexed or are_named)
        and all(map(_is_surely_a_variable, names))
    )


def _is_surely_a_variable(name: str) -> bool:
    return names_a_variable(name) and not _SAMPLE_OR_VARIABLE.fullmatch(name)


def turned_columns(table: Table) -> tuple[list[Column], list[str]]:
    """The features' names and then each row as a column; and the names of the columns that have no place."""
    labels = _labels(table)
    samples = [
        column
        for column in table.columns
        if column is not labels and column.numbers is not None and column.role is not Role.CLASS
        if column.role is Role.FEATURE or column.name.isdecimal()
    ]
    if not samples:
        raise UserError(tr("Only features of numbers can be transposed, and there are none."))
    if len(table) > MAX_COLUMNS:
        raise UserError(tr("A table of more than {limit} rows cannot be transposed.", limit=MAX_COLUMNS))
    numbers = np.stack([column.values for column in samples], axis=1)
    worded = set(np.concatenate([stray_rows(column) for column in samples]).tolist())
    turned = []
    for row in range(len(table)):
        checkpoint()
        name = labels.cell(row) if labels else ""
        if row in worded:
            turned.append(join(name, [np.array([sample.cell(row) for sample in samples], object)]))
        else:
            turned.append(Column(name, Role.FEATURE, numbers[row]))
    if not all(_MADE_UP.fullmatch(column.name) for column in samples):
        corner = labels.name if labels and not _MADE_UP.fullmatch(labels.name) else "name"
        names = np.array([column.name for column in samples], object)
        turned.insert(0, replace(join(corner, [names]), role=Role.NAME))
    kept = {labels, *samples}
    return turned, [column.name for column in table.columns if column not in kept]


def _labels(table: Table) -> Column | None:
    """What names the rows: a column of names, or a first column of years, times or even steps."""
    first = table.columns[0]
    if names := table.having(Role.NAME):
        return names[0]
    if first.numbers is None or cue_of(first.name) in (Cue.YEAR, Cue.TIME, Cue.DATE):
        return first
    steps = np.diff(first.numbers)
    is_even = (
        len(steps) >= _FEWEST_STEPS and steps[0] != 0 and np.allclose(steps, steps[0], rtol=0.05, atol=0)
    )
    return first if is_even and len(table.columns) > 1 else None
