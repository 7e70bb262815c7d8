"""Placing the rows of another table in a result's clusters."""

from dataclasses import dataclass

import numpy as np

from cluster_gui.core.arrays import UNREAD, Ints
from cluster_gui.core.errors import UserError
from cluster_gui.core.table import Table
from cluster_gui.core.text import tr
from cluster_gui.data.new_rows import encode_new_rows
from cluster_gui.methods.result import Result


@dataclass(frozen=True, eq=False)
class Assignment:
    table: Table
    row_labels: Ints  # For each of its rows; UNREAD where it lacks a value or fails a condition.


def assign_table(result: Result, table: Table) -> Assignment:
    points, complete = encode_new_rows(result.data, table)
    if not len(points):
        if not result.data.preparation.where:
            raise UserError(tr("No row of the new table has a value for every feature."))
        raise UserError(tr("No row of the new table meets the conditions and has a value for every feature."))
    labels = np.full(len(table), UNREAD)
    labels[complete] = result.place(points)
    return Assignment(table, labels)
