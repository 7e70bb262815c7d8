"""The tables that are exported: the rows with their clusters, and the sheets that describe the result."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path

import numpy as np

from cluster_gui.analysis.assignment import Assignment
from cluster_gui.analysis.naming import NamedResult
from cluster_gui.analysis.profiles import center_columns, profile
from cluster_gui.analysis.remoteness import remoteness
from cluster_gui.analysis.sweep import labels_for_each_k
from cluster_gui.core.arrays import NOISE, UNREAD, Ints, as_floats
from cluster_gui.core.errors import UserError
from cluster_gui.core.progress import checkpoint, portion
from cluster_gui.core.sheet import Sheet
from cluster_gui.core.table import Column, Role, Table
from cluster_gui.core.text import tr
from cluster_gui.data.dataset import Dataset
from cluster_gui.files.writing.delimited import write_csv
from cluster_gui.files.writing.newick import write_newick
from cluster_gui.files.writing.workbook import check_fits, write_workbook
from cluster_gui.methods.result import Result
from cluster_gui.summary.portraits import DESCRIPTIVE, LEGEND, MOST_CLUSTERS, ROUGH, comparison_sheet
from cluster_gui.summary.settings import settings_sheet
from cluster_gui.summary.sheets import by_row, index_sheet

TABLE_SUFFIXES = (".csv", ".xlsx")


def save_table(table: Table, path: Path, beside: Iterable[Table] = ()) -> None:
    """Write the table as CSV, or as a workbook that also has the sheets `beside` it."""
    if path.suffix.lower() == ".csv":
        write_csv(table, path)
    elif path.suffix.lower() == ".xlsx":
        check_fits(table)
        with portion(0, 0.1):
            sheets = [replace(table, title=tr("Data")), *beside]
        with portion(0.1, 1):
            write_workbook(sheets, path)
    else:
        message = tr("A table is saved as .csv or .xlsx. Give “{name}” one of these endings.", name=path.name)
        raise UserError(message)


def save_labels(named: NamedResult, path: Path, coordinates: Sequence[Column] = ()) -> None:
    """Write every column, the cluster (from 1; 0 is noise), what is known of it, and coordinates."""
    result = named.result
    added = [*_label_columns(named, named.row_labels), *_parent_columns(named.result.data)]
    for number, shares in enumerate(() if result.memberships is None else result.memberships.T, 1):
        added.append(Column(f"membership_{number}", Role.IGNORED, by_row(result, shares)))
    with portion(0, 0.1):
        remote = remoteness(result)
    added.append(Column("cluster_distance", Role.IGNORED, by_row(result, remote.distances)))
    added.append(Column("cluster_outlier", Role.IGNORED, by_row(result, as_floats(remote.outliers))))
    columns = result.data.table.columns
    added = [*_named_apart(added, columns), *_named_apart(coordinates, columns)]
    with portion(0.1, 1):
        save_table(Table((*columns, *added)), path, _descriptions(named))


def save_memberships(result: Result, ks: range, path: Path) -> None:
    """Write every row and column, then its cluster for each k, under the names that SPSS gives them."""
    with portion(0, 0.7):
        found = labels_for_each_k(result, ks)
    added = [
        Column(f"CLU{k}_1", Role.IGNORED, by_row(result, as_floats(labels + 1)))
        for k, labels in found.items()
    ]
    columns = result.data.table.columns
    with portion(0.7, 1):
        save_table(Table((*columns, *_named_apart(added, columns))), path)


def save_newick(result: Result, path: Path) -> None:
    if result.tree is None:
        name = result.algorithm.about.name
        raise UserError(tr("{name} makes no tree. Choose a hierarchical method.", name=name))
    names = Table(tuple(result.data.table.having(Role.NAME)[:1]))
    write_newick(result.tree, lambda leaf: names.row_name(int(result.rows[leaf])), path)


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


def _parent_columns(data: Dataset) -> Iterator[Column]:
    """Beside a sub-cluster, the cluster that each row had on each level above it."""
    named = [subset for subset in data.preparation.subsets if subset.name]
    for level, subset in enumerate(named, 1):
        names = np.full(len(data.table), None)
        for part in (*subset.beside, subset):
            names[data.table.rows_of(part.rows.ids)] = part.name
        yield Column(
            "parent_cluster" if len(named) == 1 else f"parent_cluster_{level}", Role.IGNORED, texts=names
        )


def _named_apart(added: Sequence[Column], others: Sequence[Column]) -> list[Column]:
    """The user's columns keep their names, so beside a `cluster` ours are `cluster (2)` and so on."""
    taken = {column.name for column in others}
    endings = (f" ({number})" if number > 1 else "" for number in count(1))
    ending = next(ending for ending in endings if taken.isdisjoint(column.name + ending for column in added))
    return [replace(column, name=column.name + ending) for column in added]


def _descriptions(named: NamedResult) -> Iterator[Table]:
    """A workbook's other sheets. A method without centers gets its clusters' means."""
    sizes = named.result.sizes
    features = [column.take(np.arange(len(sizes))) for column in center_columns(named.result)]
    leading = _label_columns(named, np.arange(len(sizes)))
    leading.append(Column("cluster_size", Role.IGNORED, as_floats(sizes)))
    yield Table((*_named_apart(leading, features), *features), tr("Cluster centers"))
    for sheet in index_sheet(named.result), settings_sheet(named.result):
        columns = (Column(str(each.title), Role.IGNORED, each.numbers, each.texts) for each in sheet.fields)
        yield Table(tuple(columns), str(sheet.title))
    if len(sizes) and (portraits := profile(named.result).portraits):
        yield _as_shown(comparison_sheet(named, portraits), tr("Profiles"), [LEGEND, DESCRIPTIVE, ROUGH])
    if 0 < len(sizes) <= MOST_CLUSTERS:
        points = remoteness(named.result).typical_points
        own = [column.take(named.result.rows[points]) for column in named.result.data.table.columns]
        leading = _label_columns(named, named.result.labels[points])
        yield Table((*_named_apart(leading, own), *own), tr("Typical rows"))


def _as_shown(sheet: Sheet, title: str, notes: Sequence[object]) -> Table:
    """A sheet's cells as texts, with notes below its first column."""
    columns: list[Column] = []
    for field in sheet.fields:
        checkpoint()
        below = [None, *(None if columns else str(note) for note in notes)]
        cells = [*(field.cell(line) or None for line in sheet.lines), *below]
        columns.append(Column(str(field.title), Role.IGNORED, texts=np.array(cells, object)))
    return Table(tuple(columns), title)
