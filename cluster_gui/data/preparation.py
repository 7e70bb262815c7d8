"""From a table to the points that are clustered: which rows, their encoding, and their classes."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cluster_gui.core.arrays import Flags, Ints
from cluster_gui.core.errors import UserError
from cluster_gui.core.progress import checkpoint
from cluster_gui.core.table import Column, Role, Table
from cluster_gui.core.text import show, tr
from cluster_gui.data.dataset import Dataset, Excluded
from cluster_gui.data.encoding import Encoding
from cluster_gui.data.lexicons import encode_classes, gaps_of
from cluster_gui.data.settings import Preparation, RowSet


def usual_distance(table: Table) -> str:
    """The key in DISTANCES of the one that suits this kind of data."""
    return "gower" if table.has_categories else "euclidean"


def prepare(table: Table, preparation: Preparation) -> Dataset:
    """The table's features as points. The table itself is never changed."""
    features = table.having(Role.FEATURE)
    if not len(table):
        raise UserError(tr("There are no rows to cluster."))
    if not features:
        raise UserError(tr("No column is a feature. Choose at least one column to cluster on."))
    chosen, excluded = choose_rows(table, preparation)
    if not chosen.any():
        raise UserError(show((tr("There are no rows to cluster."), *excluded.notes(preparation))))
    rows = _usable_rows(features, chosen, preparation.missing)
    encoding, points = Encoding.fit(features, rows, preparation)
    gaps = int(np.count_nonzero(chosen)) - len(rows)
    data = Dataset(points, rows, table, encoding, preparation, gaps=gaps, excluded=excluded)
    if not preparation.components:  # Components are plain numbers.
        data = replace(data, usual_distance=usual_distance(table))
    for column in table.having(Role.CLASS):
        classes, class_names = encode_classes(column)
        return replace(data, classes=classes[rows], class_names=class_names)
    return data


def choose_rows(table: Table, preparation: Preparation) -> tuple[Flags, Excluded]:
    """The rows that the user wants clustered, whether they have gaps or not."""
    chosen = np.ones(len(table), np.bool_)
    for subset in preparation.subsets:
        chosen &= _among(table, subset.rows)
    inside = int(np.count_nonzero(chosen))
    for condition in preparation.where:
        chosen &= condition.holds(table.find(condition.column))
    meeting = int(np.count_nonzero(chosen))
    if preparation.left_out:
        chosen &= ~_among(table, preparation.left_out)
    return chosen, Excluded(len(table) - inside, inside - meeting, meeting - int(np.count_nonzero(chosen)))


def _among(table: Table, rows: RowSet) -> Flags:
    among = np.zeros(len(table), np.bool_)
    among[table.rows_of(rows.ids)] = True
    return among


def _usable_rows(features: Sequence[Column], chosen: Flags, missing: str) -> Ints:
    complete, has_any = chosen.copy(), np.zeros_like(chosen)
    for column in features if missing != "zero" else ():
        checkpoint()
        known = chosen & ~gaps_of(column)
        if not known.any():
            raise UserError(tr("Column “{name}” is empty, so it cannot be a feature.", name=column.name))
        if missing == "drop":
            complete &= known
        has_any |= known
    if missing == "keep":  # A row of gaps alone cannot be compared with any.
        complete &= has_any
    if not complete.any():
        raise UserError(
            tr("Every row lacks some value. Fill the gaps, count them as zero, or choose fewer features.")
        )
    return np.flatnonzero(complete)
