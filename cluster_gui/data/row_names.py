"""Points that are given as the names of rows."""

import re
import unicodedata
from collections.abc import Callable, Sequence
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
    are_numbers = all(each.measure is Measure.NUMBER for each in features)
    if len(cells) > len(points):
        is_on_a_line = len(points) == 1 and (table.layout.is_matrix or len(features) == 1)
        if is_on_a_line or (are_numbers and all(isinstance(cell, str) for cell in cells)):
            raise UserError(tr("Put a semicolon between the centers, as in A1; B1 or 2; 4."))
        return None
    are_names = table.layout.is_matrix or any(isinstance(cell, str) for cell in cells)
    if not (are_names or (len(features) > 1 and table.having(Role.NAME))):  # Rows may be called 1, 2, ...
        return None
    names = [cell if isinstance(cell, str) else f"{cell:.15g}" for cell in cells]
    rows = _find(table, names, str)
    if unmatched := [name for name in names if name not in rows]:
        alike = _find(table, list(map(_folded, unmatched)), _folded)
        rows |= {name: alike[_folded(name)] for name in unmatched if _folded(name) in alike}
    missing = [name for name in names if name not in rows]
    if missing and (not are_names or (len(features) == 1 and not are_numbers)):
        return None  # They are coordinates, or values of that one feature.
    if missing:
        raise UserError(tr("No row is called “{name}”.", name=missing[0]))
    return as_ints([rows[name] for name in names])


def _folded(name: str) -> str:
    """X1, x₁ and x_1 are all x1."""
    return unicodedata.normalize("NFKC", name).casefold().replace("_", "")


def _find(table: Table, names: list[str], spelling: Callable[[str], str]) -> dict[str, int]:
    wanted = set(names)
    found: dict[str, int] = {}
    numbered = (re.search(r"^x(\d+)$|\((\d+)\)$", name) for name in names)
    likely = [int(match[1] or match[2]) - 1 for match in numbered if match]
    for row in chain(likely, range(len(table) if table.having(Role.NAME) else 0)):
        if row % _ROWS_BETWEEN_CHECKS == 0:
            checkpoint()
        if not 0 <= row < len(table):
            continue
        name, label = spelling(table.row_name(row)), spelling(table.row_label(row))
        if name in wanted and found.setdefault(name, row) != row:
            raise UserError(
                tr(
                    "Several rows are called “{name}”. Name one as “{label}”.",
                    name=name,
                    label=table.row_label(row),
                )
            )
        if label in wanted:
            found[label] = row
        labels = (spelling(table.row_label(each)) for each in found.values())
        if len(found) == len(wanted) and wanted.issuperset(labels):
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
