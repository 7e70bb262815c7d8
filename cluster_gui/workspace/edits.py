"""Edits of a table's rows. Each returns a new table."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from cluster_gui.core.arrays import Floats, Ints, as_floats
from cluster_gui.core.table import Column, Edits, Role, Table
from cluster_gui.core.text import tr


def blank_table() -> Table:
    return Table(tuple(Column(name, Role.FEATURE, np.empty(0)) for name in "xy"), tr("Drawing"))


def add_rows(table: Table, values: Mapping[str, Floats], known_class: str | None = None) -> Table:
    """Append rows with these values by column name, and with `known_class`; their other cells are empty."""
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
    if not len(rows):
        return table
    kept = np.ones(len(table), np.bool_)
    kept[rows] = False
    columns, edits = tuple(column.take(kept) for column in table.columns), _edits(table)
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

    edits = _edits(table)
    edits = replace(edits, changed=np.union1d(edits.changed, edits.ids[rows]))
    return replace(table, columns=tuple(map(moved, table.columns)), edits=edits)


def _with_class_column(table: Table) -> Table:
    name = "class"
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
