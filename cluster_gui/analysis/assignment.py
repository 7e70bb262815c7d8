"""Placing the rows of another table in a result's clusters."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cluster_gui.core.arrays import UNREAD, Floats, Ints, as_floats
from cluster_gui.core.errors import UserError
from cluster_gui.core.table import Table
from cluster_gui.core.text import tr
from cluster_gui.data.dataset import Dataset
from cluster_gui.data.preparation import check_magnitude
from cluster_gui.methods.driver import in_scaled_units
from cluster_gui.methods.result import Result


@dataclass(frozen=True, eq=False)
class Assignment:
    table: Table
    rows: Ints  # The table's rows that could be placed.
    labels: Ints

    @cached_property
    def row_labels(self) -> Ints:
        """For each table row; UNREAD where it lacks a value."""
        labels = np.full(len(self.table), UNREAD)
        labels[self.rows] = self.labels
        return labels


def assign_table(result: Result, table: Table, missing: str = "drop") -> Assignment:
    """Columns are found by name. They are scaled, and their gaps filled, as the clustered rows were."""
    data = result.data
    points = np.column_stack([_numbers(table, name) for name in data.features])
    if missing != "drop":
        points = np.where(np.isnan(points), _typical(data, missing), points)
    rows = np.flatnonzero(~np.isnan(points).any(axis=1))
    if not len(rows):
        raise UserError(tr("No row of the new table has a value for every feature."))
    points = points[rows]
    for axis, name in enumerate(data.features):
        check_magnitude(points[:, axis], rows, name)
    algorithm = in_scaled_units(result.settled, data)
    return Assignment(table, rows, algorithm.predict(data, result.outcome, as_floats(data.to_scaled(points))))


def _numbers(table: Table, name: str) -> Floats:
    for column in table.columns:
        if column.name == name and column.numbers is not None:
            return column.numbers
    raise UserError(
        tr(
            "The new table has no column of numbers named “{name}”, which the clusters were built on. "
            "Its columns are: {names}.",
            name=name,
            names=[column.name for column in table.columns[:30]],
        )
    )


def _typical(data: Dataset, missing: str) -> Floats:
    """Filling gaps with a column's mean or median leaves that figure as it was."""
    return data.to_original(data.points.mean(axis=0) if missing == "mean" else np.median(data.points, axis=0))
