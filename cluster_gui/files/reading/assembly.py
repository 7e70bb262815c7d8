"""From the columns of any format to a table: without what is not data, and with names, roles and notes."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from cluster_gui.core.progress import checkpoint
from cluster_gui.core.table import Column, Layout, Measure, Role, Table
from cluster_gui.core.text import Text, tr
from cluster_gui.files.reading.attempt import Attempt
from cluster_gui.files.reading.cells import has_repeats
from cluster_gui.files.reading.columns import stray_rows
from cluster_gui.files.reading.listing import few
from cluster_gui.files.reading.margins import without_margins
from cluster_gui.files.reading.oddities import notes_on_cells, without_gap_codes
from cluster_gui.files.reading.pictures import picture_table
from cluster_gui.files.reading.positions import with_positions_split
from cluster_gui.files.reading.problems import AmbiguousTable, NoNumbers
from cluster_gui.files.reading.roles import guess_roles
from cluster_gui.files.reading.squares import matrix_among
from cluster_gui.files.reading.turning import has_samples_in_columns, turned_columns

_MOST_COORDINATES = 3  # A lone line of more numbers is a list of values, and no point.
_MOST_NOTES_ON_CELLS = 30
_SAMPLED_TEXTS = 5000
_NUMBER_IN_TEXT = re.compile(r"^\W*\d|\d\W+\d|[,;\t]\s*\d")


def assemble(columns: Sequence[Column], attempt: Attempt) -> Table:
    if attempt.pixels is not None:
        return picture_table(attempt.pixels, None, attempt)
    if not columns or not len(columns[0].values):
        raise NoNumbers
    if attempt.asked.layout == Layout.PICTURE:  # Each cell is a gray pixel.
        return picture_table(
            np.column_stack([column.values for column in columns])[:, :, None], None, attempt
        )
    if matrix := columns if attempt.used.layout else matrix_among(columns, attempt):
        return _matrix_table(matrix, attempt)
    if attempt.asked.layout and Layout(attempt.asked.layout).is_matrix and not attempt.preview:
        raise AmbiguousTable(
            tr(
                "A matrix needs a column of numbers for each row, but the table has {rows} {rows:row|rows} "
                "and {columns} {columns:column|columns}.",
                rows=len(columns[0].values),
                columns=len(columns),
            )
        )
    if not attempt.roles:
        columns = with_positions_split(columns, attempt)
    if attempt.used.skip is not None:  # Text and sheets, where people write around the table.
        columns = without_margins(columns, attempt)
        if _is_one_list(columns) and attempt.asked.header is None:
            columns = [Column("", Role.FEATURE, np.concatenate([column.values for column in columns]))]
            attempt.notes.append(Text("The one line of numbers was read as a column."))
    kept = {place: column for place, column in enumerate(columns) if not _is_empty(column)}
    has_numbers = any(each.numbers is not None and not each.missing.all() for each in kept.values())
    if not (has_numbers or _hold_categories(list(kept.values()))):
        raise NoNumbers
    if empty := [column.name for place, column in enumerate(columns) if column.name and place not in kept]:
        attempt.notes.append(Text("Empty columns were left out: {names}.", names=few(empty)))
    declared = {new: attempt.roles[old] for new, old in enumerate(kept) if old in attempt.roles}
    columns = list(kept.values())
    is_guessed = attempt.asked.transpose is None and not declared and has_samples_in_columns(columns)
    if is_guessed:
        attempt.notes.append(Text("The numbered columns were read as samples, and the rows as variables."))
    table = finish(columns, declared)
    if is_guessed or attempt.asked.transpose:
        attempt.use(transpose=True)
        table = transposed(table)
    table = replace(table, notes=(*table.notes, *attempt.notes))
    asked = attempt.asked.layout
    return table.with_layout(Layout(asked)) if asked and not Layout(asked).is_matrix else table


def transposed(table: Table) -> Table:
    """A new table with a row for each feature, and a column for each row."""
    columns, left_out = turned_columns(table)
    declared = {0: Role.NAME} if columns[0].role is Role.NAME else {}
    turned = finish(columns, declared)
    turned = turned.with_role(turned.columns[: len(declared)], Role.NAME)
    notes = [
        Text(
            "Columns that are no features were left out of the transposed table: {names}.",
            names=few(left_out),
        )
    ]
    return replace(turned, title=table.title, notes=(*turned.notes, *(notes if left_out else ())))


def _matrix_table(columns: Sequence[Column], attempt: Attempt) -> Table:
    """The objects keep their names, even if the corner has one of them."""
    names = distinct_names([column.name for column in (*columns[1:], columns[0])])
    names = (
        [names[-1], *names[:-1]]
        if columns[0].role is Role.NAME
        else distinct_names([each.name for each in columns])
    )
    named = tuple(replace(column, name=name) for column, name in zip(columns, names, strict=True))
    return Table(named, notes=tuple(attempt.notes), declared_layout=Layout(str(attempt.used.layout)))


@np.errstate(all="ignore")  # Values near the largest float overflow in spreads, and then pass no test.
def finish(columns: Sequence[Column], declared: Mapping[int, Role]) -> Table:
    """A table of the columns, with guessed roles, distinct names and notes on odd cells."""
    names = distinct_names([column.name for column in columns])
    notes: list[Text] = []
    cleared = [without_gap_codes(column, name, notes) for column, name in zip(columns, names, strict=True)]
    roles, dates, role_notes = guess_roles(cleared, names, declared)
    final = []
    for column, name, role in zip(cleared, names, roles, strict=True):
        checkpoint()
        if name in dates:
            column = replace(column, declared=Measure.DATE)
        is_labels = role in (Role.CLASS, Role.NAME) and len(stray_rows(column))
        cells = column.as_texts() if is_labels else column
        final.append(Column(name, role, cells.numbers, cells.texts, cells.declared, cells.order))
        if not is_labels:
            notes += notes_on_cells(final[-1])
    if len(notes) > _MOST_NOTES_ON_CELLS:
        more = Text("{count} more columns have such cells.", count=len(notes) - _MOST_NOTES_ON_CELLS)
        notes = [*notes[:_MOST_NOTES_ON_CELLS], more]
    return Table(tuple(final), notes=(*role_notes, *notes))


def distinct_names(names: Sequence[str]) -> list[str]:
    """An unnamed third column is V3, and a second "x" is "x (2)"."""
    given, taken = set(names), dict[str, None]()
    copies: dict[str, int] = {}
    for place, written in enumerate(names, 1):
        name = stem = written or f"V{place}"
        while name in taken or (name != written and name in given):
            copies[stem] = copies.get(stem, 1) + 1
            name = f"{stem} ({copies[stem]})"
        taken[name] = None
    return list(taken)


def _is_one_list(columns: Sequence[Column]) -> bool:
    """Whether a lone line holds the values of one feature, as exercises give them, rather than one point."""
    return len(columns) > _MOST_COORDINATES and all(
        len(column.values) == 1 and not column.name and column.texts is None and not column.missing[0]
        for column in columns
    )


def _hold_categories(columns: Sequence[Column]) -> bool:
    """Whether some column's words repeat. Texts full of numbers rather come of a wrong separator."""
    samples = (each.values[~each.missing][:_SAMPLED_TEXTS] for each in columns if each.numbers is None)
    return any(
        has_repeats(texts) and 2 * sum(bool(_NUMBER_IN_TEXT.search(text)) for text in texts) < len(texts)
        for texts in samples
    )


def _is_empty(column: Column) -> bool:
    checkpoint()
    return not column.cell(0) and bool(column.missing.all())
