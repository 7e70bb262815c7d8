"""Points that are given as the names of rows."""

import re
from collections.abc import Sequence
from itertools import chain

import numpy as np

from cluster_gui.core.arrays import Floats, Ints, as_floats, as_ints
from cluster_gui.core.errors import UserError
from cluster_gui.core.progress import checkpoint
from cluster_gui.core.table import Measure, Role, Table
from cluster_gui.core.text import tr
from cluster_gui.data.dataset import Dataset

_ROWS_BETWEEN_CHECKS = 10_000


def rows_named(table: Table, points: Sequence[Sequence[float | str]]) -> Ints | None:
    """The table's rows, if the points are names rather than coordinates. A UserError if one is unknown."""
    cells, features = [cell for point in points for cell in point], table.having(Role.FEATURE)
    is_text = any(isinstance(cell, str) for cell in cells)
    if not (is_text or (table.layout.is_matrix and len(cells) == len(points))):
        return None
    if len(cells) > len(points):
        if all(isinstance(cell, str) for cell in cells) and all(
            each.measure is Measure.NUMBER for each in features
        ):
            raise UserError(tr("Put a semicolon between the names of rows, as in A1; B1."))
        return None
    names = [cell if isinstance(cell, str) else f"{cell:.15g}" for cell in cells]
    rows = _find(table, names)
    missing = [name for name in names if name not in rows]
    if missing and len(features) == 1 and features[0].measure is not Measure.NUMBER:
        return None  # They are values of that one feature.
    if missing:
        raise UserError(tr("No row is called “{name}”.", name=missing[0]))
    return as_ints([rows[name] for name in names])


def _find(table: Table, names: list[str]) -> dict[str, int]:
    wanted = set(names)
    found: dict[str, int] = {}
    numbered = (re.search(r"^x(\d+)$|\((\d+)\)$", name) for name in names)
    likely = [int(match[1] or match[2]) - 1 for match in numbered if match]
    for row in chain(likely, range(len(table) if table.having(Role.NAME) else 0)):
        if row % _ROWS_BETWEEN_CHECKS == 0:
            checkpoint()
        if not 0 <= row < len(table):
            continue
        name, label = table.row_name(row), table.row_label(row)
        if name in wanted and found.setdefault(name, row) != row:
            raise UserError(
                tr("Several rows are called “{name}”. Name one as “{label}”.", name=name, label=label)
            )
        if label in wanted:
            found[label] = row
        if len(found) == len(wanted) and all(table.row_label(each) in wanted for each in found.values()):
            break  # Labels are unique. A bare name may yet come again.
    return found


def points_named(data: Dataset, points: Sequence[Sequence[float | str]]) -> Floats | None:
    """The same as encoded points. A row need not be clustered itself, so a start holds for a sample too."""
    rows = rows_named(data.table, points)
    return None if rows is None else np.array([_encoded(data, row) for row in rows.tolist()])


def _encoded(data: Dataset, row: int) -> Floats:
    for point in np.flatnonzero(data.rows == row):
        return as_floats(data.points[point])
    columns = [data.table.by_name[feature] for feature in data.features]
    point = data.encoding.encode(data.encoding.read(columns, as_ints([row])))[0]
    if np.isnan(point).any():
        raise UserError(tr("{name} is left out, so it cannot be a center.", name=data.table.row_label(row)))
    return as_floats(point)
