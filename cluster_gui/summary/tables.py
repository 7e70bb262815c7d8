"""The tables that are exported: the rows with their clusters, and the sheets that describe the result."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count, repeat
from pathlib import Path

import numpy as np

from cluster_gui.analysis.assignment import Assignment
from cluster_gui.analysis.naming import NamedResult
from cluster_gui.analysis.profiles import profile
from cluster_gui.core.arrays import NOISE, UNREAD, Ints, as_floats
from cluster_gui.core.errors import UserError
from cluster_gui.core.progress import portion
from cluster_gui.core.sheet import Sheet
from cluster_gui.core.table import Column, Role, Table
from cluster_gui.core.text import DASH, tr
from cluster_gui.files.writing.delimited import write_csv
from cluster_gui.files.writing.newick import write_newick
from cluster_gui.files.writing.workbook import SAFE_LENGTH, check_fits, write_workbook
from cluster_gui.methods.result import Result
from cluster_gui.summary.settings import settings_sheet
from cluster_gui.summary.sheets import by_row, index_sheet

TABLE_SUFFIXES = (".csv", ".xlsx")


def save_table(table: Table, path: Path) -> None:
    if _is_workbook(path):
        write_workbook([replace(table, title=tr("Data"))], path)
    else:
        write_csv(table, path)


def save_labels(named: NamedResult, path: Path) -> None:
    table, result = labeled_table(named), named.result
    if not _is_workbook(path):
        write_csv(table, path)
        return
    check_fits(table)
    with portion(0, 0.1):
        sheets = [table, _centers(named), *map(_as_table, [index_sheet(result), settings_sheet(result)])]
    with portion(0.1, 1):
        write_workbook(sheets, path)


def save_newick(result: Result, path: Path) -> None:
    if result.tree is None:
        name = result.algorithm.about.name
        raise UserError(tr("{name} makes no tree. Choose a hierarchical method.", name=name))
    names = Table(tuple(result.data.table.having(Role.NAME)[:1]))
    write_newick(result.tree, lambda leaf: names.row_name(int(result.rows[leaf])), path)


def labeled_table(named: NamedResult) -> Table:
    """Every row and column, then the cluster (from 1; 0 is noise), its name and any memberships."""
    table, result = named.result.data.table, named.result
    added = _label_columns(named, named.row_labels)
    for number, shares in enumerate(() if result.memberships is None else result.memberships.T, 1):
        added.append(Column(f"membership_{number}", Role.IGNORED, by_row(result, shares)))
    return Table((*table.columns, *_named_apart(added, table.columns)), tr("Data"))


def assigned_table(named: NamedResult, assignment: Assignment) -> Table:
    """Another table's rows, with the clusters that they were placed in."""
    columns = assignment.table.columns
    return Table((*columns, *_named_apart(_label_columns(named, assignment.row_labels), columns)))


def _label_columns(named: NamedResult, labels: Ints) -> list[Column]:
    clusters = map(named.name, range(named.result.cluster_count))
    names = np.array([*clusters, None, named.name(NOISE)], object)  # UNREAD is -2, NOISE -1.
    return [
        Column("cluster", Role.IGNORED, np.where(labels == UNREAD, np.nan, labels + 1.0)),
        Column("cluster_name", Role.IGNORED, texts=names[labels]),
    ]


def _is_workbook(path: Path) -> bool:
    if path.suffix.lower() not in TABLE_SUFFIXES:
        raise UserError(
            tr("A table is saved as .csv or .xlsx. Give “{name}” one of these endings.", name=path.name)
        )
    return path.suffix.lower() == ".xlsx"


def _named_apart(added: Sequence[Column], others: Sequence[Column]) -> list[Column]:
    """The user's columns keep their names, so beside a `cluster` ours are `cluster (2)` and so on."""
    taken = {column.name for column in others}
    endings = (f" ({number})" if number > 1 else "" for number in count(1))
    ending = next(ending for ending in endings if taken.isdisjoint(column.name + ending for column in added))
    return [replace(column, name=column.name + ending) for column in added]


def _centers(named: NamedResult) -> Table:
    """The centers in the original units. A method without centers gets its clusters' means."""
    profiles = profile(named.result)
    features = list(map(Column, profiles.features, repeat(Role.FEATURE), as_floats(profiles.centers.T)))
    leading = _label_columns(named, np.arange(len(profiles.sizes)))
    leading.append(Column("cluster_size", Role.IGNORED, as_floats(profiles.sizes)))
    return Table((*_named_apart(leading, features), *features), tr("Cluster centers"))


def _as_table(sheet: Sheet) -> Table:
    """A short sheet as a workbook takes it: its numbers with every digit, and its other cells as text."""
    columns = []
    for field in sheet.fields:
        numbers = np.full(sheet.count, np.nan) if field.numbers is None else field.numbers
        cells = [field.cell(line)[:SAFE_LENGTH] for line in range(sheet.count)]
        texts = np.array([None if cell in ("", DASH) else cell for cell in cells], object)
        texts[~np.isnan(numbers)] = None
        columns.append(Column(str(field.title), Role.IGNORED, numbers, texts))
    return Table(tuple(columns), str(sheet.title))
