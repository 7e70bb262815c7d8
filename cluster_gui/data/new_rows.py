"""Rows that were not clustered, encoded as the clustered ones were."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from cluster_gui.core.arrays import Flags, Floats
from cluster_gui.core.errors import UserError
from cluster_gui.core.table import Column, Role, Table
from cluster_gui.core.text import tr
from cluster_gui.data.dataset import Dataset
from cluster_gui.data.lexicons import gaps_of
from cluster_gui.files.memory import as_table


def encode_new_rows(data: Dataset, given: Any) -> tuple[Floats, Flags]:
    """The points of the rows that meet the conditions and have all their values; and which those are.

    Columns are found by name, or by place if either side has no names. A condition on a column that the new
    rows lack is passed over.
    """
    table = as_table(_listed_if_lone(given, data))
    if len(table.columns) == 1 < len(table) == len(data.features) and np.ndim(given) == 1:
        table = as_table([list(given)])  # A flat list that can only be one row.
    found = _by_place(table, data) if _is_unnamed(table) or _is_unnamed(data.table) else table.by_name
    features = [_feature(data, name, found, table) for name in data.features]
    placed = np.ones(len(table), np.bool_)
    for condition in data.preparation.where:
        old = data.table.find(condition.column)
        if new := found.get(old.name):
            placed &= condition.holds(replace(new, declared=old.declared, order=old.order))
    if data.preparation.missing == "drop":
        for column in features:
            placed &= ~gaps_of(column)
    rows = np.flatnonzero(placed)
    return data.encoding.encode(data.encoding.read(features, rows), rows), placed


def _listed_if_lone(given: Any, data: Dataset) -> Any:
    """A dict or a Series with one value under each feature's name is one row."""
    if not (
        hasattr(given, "keys") and all(name in given and not np.ndim(given[name]) for name in data.features)
    ):
        return given
    conditioned = [data.table.find(condition.column).name for condition in data.preparation.where]
    return {name: [given[name]] for name in (*data.features, *conditioned) if name in given}


def _feature(data: Dataset, name: str, found: Mapping[str, Column], table: Table) -> Column:
    column, is_amount = found.get(name), name not in data.encoding.lexicons
    if column and not (is_amount and column.numbers is None and not column.missing.all()):
        return replace(column, declared=data.table.by_name[name].measure)
    names = list(table.by_name)[:30]
    if is_amount:
        raise UserError(
            tr(
                "The new table has no column of numbers named “{name}”, which the clusters were built "
                "on. Its columns are: {names}.",
                name=name,
                names=names,
            )
        )
    raise UserError(
        tr(
            "The new table has no column named “{name}”, which the clusters were built on. "
            "Its columns are: {names}.",
            name=name,
            names=names,
        )
    )


def _by_place(table: Table, data: Dataset) -> dict[str, Column]:
    """The new columns are the features, or else laid out like the clustered table's."""
    for names in (data.features, _names_but_class(data.table), list(data.table.by_name)):
        if len(names) == len(table.columns):
            return dict(zip(names, table.columns, strict=True))
    raise UserError(
        tr(
            "Each new row needs {needed} {needed:value|values}, one for each feature, but has {given}.",
            needed=len(data.features),
            given=len(table.columns),
        )
    )


def _names_but_class(table: Table) -> list[str]:
    return [column.name for column in table.columns if column.role is not Role.CLASS]


def _is_unnamed(table: Table) -> bool:
    """Whether it was an array, or a file with no header."""
    return all(re.fullmatch(r"V\d+", name) for name in _names_but_class(table))
