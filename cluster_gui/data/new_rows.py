"""Rows that were not clustered, encoded as the clustered ones were."""

import re
from typing import Any

import numpy as np

from cluster_gui.core.arrays import Flags, Floats
from cluster_gui.core.errors import UserError
from cluster_gui.core.table import Column, Role, Table
from cluster_gui.core.text import tr
from cluster_gui.data.dataset import Dataset
from cluster_gui.data.encoding import feature_values
from cluster_gui.files.memory import as_table


def encode_new_rows(data: Dataset, given: Any) -> tuple[Floats, Flags]:
    """The points of the rows that have, or are given, a value for every feature; and which rows those are.

    Columns are found by name, or by place if either side has no names.
    """
    table = as_table(given)
    if len(table.columns) == 1 < len(table) == len(data.features) and np.ndim(given) == 1:
        table = as_table([table.columns[0].values])  # A flat list that can only be one row.
    columns = _by_place(table, data) if _is_unnamed(table) or _is_unnamed(data.table) else table.by_name
    for name in data.features:
        if name not in columns or columns[name].numbers is None:
            raise UserError(
                tr(
                    "The new table has no column of numbers named “{name}”, which the clusters were built "
                    "on. Its columns are: {names}.",
                    name=name,
                    names=list(table.by_name)[:30],
                )
            )
    values = feature_values([columns[name] for name in data.features], np.arange(len(table)))
    points = data.encoding.encode(values)
    complete = ~np.isnan(points).any(axis=1)
    return points[complete], np.asarray(complete)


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
