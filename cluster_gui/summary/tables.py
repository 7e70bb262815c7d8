"""The tables that are exported: the rows with their clusters, and the sheets that describe the result."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import NamedTuple

import numpy as np

from cluster_gui.analysis.assignment import Assignment
from cluster_gui.analysis.profiles import profile
from cluster_gui.analysis.scores import score_result
from cluster_gui.core.arrays import NOISE, UNREAD, Ints, as_floats
from cluster_gui.core.errors import UserError
from cluster_gui.core.parameters import Choice, Integer, Number, Parameter
from cluster_gui.core.progress import checkpoint, portion
from cluster_gui.core.table import Column, Role, Table
from cluster_gui.core.text import show, tr
from cluster_gui.data.settings import MISSING, ROW_ORDER, SCALE
from cluster_gui.files.writing.delimited import write_csv
from cluster_gui.files.writing.newick import write_newick
from cluster_gui.files.writing.workbook import MOST_CHARACTERS, check_fits, write_workbook
from cluster_gui.methods.result import Result
from cluster_gui.workspace.clustering import Clustering

TABLE_SUFFIXES = (".csv", ".xlsx")


def save_table(table: Table, path: Path) -> None:
    if _is_workbook(path):
        write_workbook([replace(table, title=tr("Data"))], path)
    else:
        write_csv(table, path)


def save_labels(clustering: Clustering, path: Path) -> None:
    table = labeled_table(clustering)
    if not _is_workbook(path):
        write_csv(table, path)
        return
    check_fits(table)
    with portion(0, 0.1):
        sheets = [table, _centers(clustering), _indices(clustering.result), _settings(clustering)]
    with portion(0.1, 1):
        write_workbook(sheets, path)


def labeled_table(clustering: Clustering) -> Table:
    """Every row and column, then the cluster (from 1; 0 is noise), its name and any memberships."""
    table, result = clustering.document.table, clustering.result
    added = _label_columns(clustering, clustering.row_labels)
    for number, shares in enumerate(() if result.memberships is None else result.memberships.T, 1):
        checkpoint()
        by_row = np.full(len(table), np.nan)
        by_row[result.rows] = shares
        added.append(Column(f"membership_{number}", Role.IGNORED, by_row))
    return Table((*table.columns, *_named_apart(added, table.columns)), tr("Data"))


def assigned_table(clustering: Clustering, assignment: Assignment) -> Table:
    """Another table's rows, with the clusters that they were placed in."""
    columns = assignment.table.columns
    return Table((*columns, *_named_apart(_label_columns(clustering, assignment.row_labels), columns)))


def _label_columns(clustering: Clustering, labels: Ints) -> list[Column]:
    names = np.array([*_names(clustering), None, clustering.name(NOISE)], object)  # UNREAD is -2, NOISE -1.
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


def _names(clustering: Clustering) -> list[str]:
    return [clustering.name(cluster) for cluster in range(clustering.result.cluster_count)]


def _named_apart(added: Sequence[Column], others: Sequence[Column]) -> list[Column]:
    """The user's columns keep their names, so beside a `cluster` ours are `cluster (2)` and so on."""
    taken = {column.name for column in others}
    endings = (f" ({number})" if number > 1 else "" for number in count(1))
    ending = next(ending for ending in endings if taken.isdisjoint(column.name + ending for column in added))
    return [replace(column, name=column.name + ending) for column in added]


def _centers(clustering: Clustering) -> Table:
    """In the original units. A method without centers gets its clusters' means."""
    result = clustering.result
    centers = profile(result).centers[: result.cluster_count]
    features = [
        Column(name, Role.FEATURE, as_floats(values))
        for name, values in zip(result.data.features, centers.T, strict=True)
    ]
    leading = [
        Column("cluster", Role.IGNORED, np.arange(1.0, len(centers) + 1)),
        Column("cluster_name", Role.NAME, texts=np.array(_names(clustering), object)),
        Column("cluster_size", Role.IGNORED, as_floats(result.sizes)),
    ]
    return Table((*_named_apart(leading, features), *features), tr("Cluster centers"))


def _indices(result: Result) -> Table:
    scores = [(score.name, score.value, score.reason or score.sample_note) for score in score_result(result)]
    return _listing(
        tr("Indices"),
        [
            *scores,
            *(
                (name, value, None)
                for name, value in [(each.name, each.value) for each in result.model.figures()]
            ),
        ],
    )


def _settings(clustering: Clustering) -> Table:
    document, result = clustering.document, clustering.result
    preparation, about = document.preparation, result.algorithm.about
    lines: list[tuple[object, object, object]] = [
        (tr("Data"), document.table.title, None),
        (tr("Rows used"), len(result.rows), None),
        (tr("Features"), show(list(result.data.features))[:MOST_CHARACTERS], None),
        (SCALE.label, _shown(SCALE, preparation.scale), None),
        (MISSING.label, _shown(MISSING, preparation.missing), None),
        (ROW_ORDER.label, preparation.row_order, None),
        (tr("Algorithm"), about.name, about.source),
    ]
    for parameter, value, estimated in settings_of(result):
        note = tr("Estimated from the data") if estimated else None
        lines.append((parameter.label, _shown(parameter, value), note))
    lines += [(tr("Note"), None, note) for note in result.notes]
    return _listing(tr("Settings"), lines)


def _shown(parameter: Parameter, value: object) -> object:
    if isinstance(parameter, Choice):
        return parameter.options[str(value)]
    return value if isinstance(parameter, Integer | Number) else parameter.format(value)[:MOST_CHARACTERS]


def _listing(title: str, lines: Sequence[tuple[object, object, object]]) -> Table:
    """A sheet of names, values and notes, in which a number stays a number."""

    def column(name: str, cells: Sequence[object]) -> Column:
        numbers = np.full(len(cells), np.nan)
        texts = np.full(len(cells), None, object)
        for row, cell in enumerate(cells):
            if isinstance(cell, int | float | np.number) and not np.isinf(cell):
                numbers[row] = cell
            elif cell:
                texts[row] = str(cell)
        return Column(name, Role.IGNORED, numbers, texts)

    return Table(tuple(map(column, [tr("Name"), tr("Value"), tr("Note")], zip(*lines, strict=True))), title)


class Setting(NamedTuple):
    parameter: Parameter
    value: object
    estimated: bool


def settings_of(result: Result) -> Iterator[Setting]:
    for name, parameter in result.algorithm.parameters().items():
        if (value := result.parameters[name]) is not None and result.settled.applies(name):
            yield Setting(parameter, value, name in result.model.estimates)


def save_newick(result: Result, path: Path) -> None:
    if result.tree is None:
        raise UserError(
            tr("{name} makes no tree. Choose a hierarchical method.", name=result.algorithm.about.name)
        )
    names = Table(tuple(result.data.table.having(Role.NAME)[:1]))
    write_newick(result.tree, lambda leaf: names.row_name(int(result.rows[leaf])), path)
