"""Edits of a table's rows, cells and columns. Each returns a new table."""

import unicodedata
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from cluster_gui.core.arrays import Floats, Ints, as_floats
from cluster_gui.core.dates import is_date
from cluster_gui.core.errors import UserError
from cluster_gui.core.table import Column, Edits, Measure, Role, Table
from cluster_gui.core.text import tr
from cluster_gui.data.matrices import own_columns
from cluster_gui.data.preparation import prepare
from cluster_gui.data.settings import Preparation


def blank_table() -> Table:
    return Table(tuple(Column(name, Role.FEATURE, np.empty(0)) for name in "xy"), tr("Drawing"))


def add_rows(table: Table, values: Mapping[str, Floats], known_class: str | None = None) -> Table:
    """Append rows with these values by column name, and with `known_class`; their other cells are empty."""
    if table.layout.is_matrix:
        raise UserError(tr("A matrix takes no new rows. Add the object to the file, and open that again."))
    count = len(next(iter(values.values())))
    if known_class is not None and not table.having(Role.CLASS):
        table = _with_class_column(table)

    def extended(column: Column) -> Column:
        if column.role is Role.CLASS and known_class is not None:
            return _joined(column, _class_cells(column, known_class, count))
        return _joined(column, Column("", column.role, values.get(column.name, np.full(count, np.nan))))

    edits = _edits(table)
    ids = np.append(edits.ids, np.arange(edits.issued, edits.issued + count))
    edits = replace(edits, ids=ids, issued=edits.issued + count)
    return replace(table, columns=tuple(map(extended, table.columns)), edits=edits)


def _class_cells(column: Column, name: str, count: int) -> Column:
    """A class is a number in a column of numbers, unless only a text can spell it, as `noise` or `01`."""
    number = np.nan
    with suppress(ValueError):
        number = float(name)
    cells = replace(column, numbers=np.full(count, number if np.isfinite(number) else np.nan), texts=None)
    if column.numbers is None or cells.cell(0) != name:
        return replace(cells, texts=np.full(count, name, object))
    return cells


def _joined(column: Column, more: Column) -> Column:
    numbers = None if column.numbers is None else np.append(column.numbers, as_floats(more.values))
    if column.texts is None and more.texts is None:
        return replace(column, numbers=numbers)
    texts = [np.full(len(each.values), None) if each.texts is None else each.texts for each in (column, more)]
    return replace(column, numbers=numbers, texts=np.concatenate(texts))


def _edits(table: Table) -> Edits:
    return table.edits or Edits(table.ids, len(table), len(table), np.empty(0, np.int64))


def remove_rows(table: Table, rows: Ints) -> Table:
    """A matrix loses their columns too."""
    if not len(rows):
        return table
    kept = np.ones(len(table), np.bool_)
    kept[rows] = False
    gone = {column for column, stays in zip(own_columns(table), kept, strict=False) if not stays}
    columns, edits = tuple(column.take(kept) for column in table.columns if column not in gone), _edits(table)
    return replace(table, columns=columns, edits=replace(edits, ids=edits.ids[kept]))


def move_rows(table: Table, rows: Ints, shifts: Mapping[str, float]) -> Table:
    def moved(column: Column) -> Column:
        if column.numbers is None or not shifts.get(column.name):
            return column
        numbers, texts = column.numbers.copy(), None if column.texts is None else column.texts.copy()
        numbers[rows] += shifts[column.name]
        if texts is not None:
            texts[rows] = None  # The old spelling would no longer be the value.
        return replace(column, numbers=numbers, texts=texts)

    return replace(table, columns=tuple(map(moved, table.columns)), edits=_changing(table, rows))


def _changing(table: Table, rows: Ints) -> Edits:
    edits = _edits(table)
    return replace(edits, changed=np.union1d(edits.changed, edits.ids[rows]))


def add_blank_row(table: Table) -> Table:
    table = table if table.columns else blank_table()
    return add_rows(table, {table.columns[0].name: np.full(1, np.nan)})


def without_blank_last_row(table: Table) -> Table:
    last = len(table) - 1
    if last < 0 or any(column.cell(last) for column in table.columns):
        return table
    return remove_rows(table, np.array([last]))


def set_cell(table: Table, row: int, column: Column, typed: str) -> Table:
    """Put what was typed into a cell. A feature's amounts take only a number, or nothing for a gap."""
    text = typed.strip()
    if text == column.cell(row):
        return table
    if text and column.order and text not in column.order:
        raise UserError(
            tr("“{value}” is not in the order {order}.", value=text, order=" < ".join(column.order[:30]))
        )
    if text and column.numbers is None and column.measure is Measure.DATE and not is_date(text):
        raise UserError(tr("“{value}” is not a date.", value=text))
    edited, own = {column: _with_cell(column, row, text)}, own_columns(table)
    if column in own:  # A pair has one value, in two cells.
        edited[own[row]] = _with_cell(own[row], own.index(column), text)
    columns = tuple(edited.get(each, each) for each in table.columns)
    return replace(table, columns=columns, edits=_changing(table, np.array([row])))


def _with_cell(column: Column, row: int, text: str) -> Column:
    texts = np.full(len(column.values), None) if column.texts is None else column.texts.copy()
    texts[row] = text or None
    number = _typed_number(text)
    is_word = bool(text) and np.isnan(number)
    if column.numbers is None or (is_word and np.delete(column.missing, row).all() and column.texts is None):
        return replace(
            column, numbers=None, texts=texts
        )  # The first entry decides what an empty column holds.
    is_amount = column.role is Role.FEATURE and not column.is_categorical
    if is_word and is_amount:
        raise UserError(
            tr("Column “{name}” holds numbers, and “{value}” is none.", name=column.name, value=text)
        )
    numbers = column.numbers.copy()
    numbers[row] = number
    if is_amount or replace(column, numbers=numbers, texts=None).cell(row) == text:
        texts[row] = None
    return replace(
        column, numbers=numbers, texts=None if column.texts is None and texts[row] is None else texts
    )


def _typed_number(text: str) -> float:
    """NaN unless it is a finite number. An input method may have typed it in wide characters."""
    with suppress(ValueError):
        number = float(unicodedata.normalize("NFKC", text).replace("−", "-").replace("。", "."))
        return number if np.isfinite(number) else np.nan
    return np.nan


def rename_column(table: Table, column: Column, name: str) -> Table:
    if not (name := name.strip()):
        raise UserError(tr("A column needs a name."))
    if name == column.name:
        return table
    if name in table.by_name:
        raise UserError(tr("There is already a column “{name}”.", name=name))
    return replace(
        table,
        columns=tuple(replace(each, name=name) if each is column else each for each in table.columns),
        feature_order=tuple(name if each == column.name else each for each in table.feature_order),
        edits=_edits(table),  # Reading the file again would give the old name.
    )


def keep_most_variable(table: Table, preparation: Preparation, count: int) -> Table:
    """Of the features of numbers, keep those with the greatest variance after their transform."""
    amounts = [column for column in table.having(Role.FEATURE) if column.measure is Measure.NUMBER]
    if count >= len(amounts):
        return table
    # A row with a gap counts in the columns that it has.
    missing = "zero" if preparation.missing == "zero" else "mean"
    unscaled = replace(preparation, scale="none", weights=(), components=None, missing=missing)
    spreads = prepare(table.with_features(amounts), unscaled).points.std(axis=0)
    dropped = np.argsort(-spreads, kind="stable")[max(count, 1) :]
    return table.with_role([amounts[place] for place in dropped], Role.IGNORED)


def _with_class_column(table: Table) -> Table:
    name = tr("class")
    while name in table.by_name:
        name += "_"
    return replace(table, columns=(*table.columns, Column(name, Role.CLASS, np.full(len(table), np.nan))))


def add_shape(table: Table, shape: Table, names: Sequence[str]) -> Table:
    """Append generated points to the named columns, stretched over the range of those already there."""
    values = {}
    for name, made in zip(names, shape.having(Role.FEATURE), strict=True):
        new, old = as_floats(made.values), as_floats(table.find(name).values)
        old = old[np.isfinite(old)]
        spread_out = len(old) and np.ptp(old) and np.ptp(new)
        values[name] = np.interp(new, [new.min(), new.max()], [old.min(), old.max()]) if spread_out else new
    return add_rows(table, values)
