"""From a table to the points that are clustered: which rows, their encoding, and their classes."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cluster_gui.core.arrays import Flags, Ints
from cluster_gui.core.errors import UserError
from cluster_gui.core.progress import checkpoint
from cluster_gui.core.table import Column, Layout, Role, Table
from cluster_gui.core.text import Text, show, tr
from cluster_gui.data.dataset import Dataset, Excluded
from cluster_gui.data.encoding import Encoding
from cluster_gui.data.lexicons import encode_classes, gaps_of
from cluster_gui.data.matrices import matrix_part
from cluster_gui.data.settings import Preparation, RowSet

_PLACES = Text("The rows are places on the Earth, so distances and radii are in kilometers.")
_USUAL_DISTANCES = {
    Layout.DISTANCES: "precomputed",
    Layout.SIMILARITIES: "precomputed",
    Layout.PLACES: "haversine",
}


def usual_distance(table: Table, preparation: Preparation) -> str:
    """The key in DISTANCES of the one that suits this kind of data."""
    is_mixed = table.has_categories and not preparation.components
    return _USUAL_DISTANCES.get(table.layout, "gower" if is_mixed else "euclidean")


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
    if table.layout.has_own_units:
        _refuse_reshaping(table, preparation)
    if table.layout.is_matrix:
        rows, points, encoding, remarks = matrix_part(
            table, np.flatnonzero(chosen), signed=preparation.signed
        )
        data = Dataset(
            points, rows, table, encoding, preparation, own_columns=np.arange(len(rows)), remarks=remarks
        )
    else:
        rows = _usable_rows(features, chosen, "drop" if table.picture else preparation.missing)
        coordinates = table.coordinates if table.layout is Layout.PLACES else None
        encoding, points = Encoding.fit(features, rows, preparation, coordinates and coordinates[0])
        gaps = int(np.count_nonzero(chosen)) - len(rows)
        data = Dataset(
            points, rows, table, encoding, preparation, gaps, remarks=(_PLACES,) if coordinates else ()
        )
    data = replace(data, excluded=excluded, usual_distance=usual_distance(table, preparation))
    for column in table.having(Role.CLASS):
        classes, class_names = encode_classes(column)
        return replace(data, classes=classes[rows], class_names=class_names)
    return data


def _refuse_reshaping(table: Table, preparation: Preparation) -> None:
    """Scaling is passed over, as it is a usual setting. The other steps were asked for on purpose."""
    is_reshaped = any(
        preparation.transform_of(column) != "none" or preparation.weight_of(column) != 1
        for column in table.having(Role.FEATURE)
    )
    if is_reshaped or preparation.components or preparation.per_row != "none":
        raise UserError(
            tr(
                "A matrix and places take no transforms, weights or components. "
                "Leave those out, or read the rows as points."
            )
        )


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
