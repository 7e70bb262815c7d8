"""Whether a square of numbers is a matrix of distances or similarities, and the table that it makes."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cluster_gui.core.arrays import Floats
from cluster_gui.core.table import Column, Layout, Role
from cluster_gui.core.text import Text, tr
from cluster_gui.files.reading.attempt import Attempt
from cluster_gui.files.reading.problems import AmbiguousTable
from cluster_gui.files.reading.vocabulary import Cue, cue_of

_FEWEST_OBJECTS = 4  # Fewer points are too easily symmetric by chance,
_FEWEST_NAMED_OBJECTS = 3  # unless the rows are named as the columns are.
_SYMMETRIC_SHARE = 0.9
_ROUNDING = 1e-6  # Of the greatest value.
_LABELS = (Cue.CLASS, Cue.GROUP, Cue.RESULT, Cue.BESIDE_RESULT)
_IDS = (Cue.ID, Cue.NUMBERING)


def may_be_matrix(attempt: Attempt) -> bool:
    asked = attempt.asked
    return Layout(asked.layout).is_matrix if asked.layout else not asked.transpose


def guess_layout(square: Floats, *, names_agree: bool) -> Layout | None:
    """Distances or similarities, if the square is plainly either. It raises if it could be both."""
    if len(square) < (_FEWEST_NAMED_OBJECTS if names_agree else _FEWEST_OBJECTS) or not has_diagonal(square):
        return None
    diagonal = np.fmax.reduce(square.diagonal())
    below, above = _triangles(square)
    values = _filled_triangle(below, above, zeros_are_empty=names_agree or diagonal == 0)
    if values is None and _symmetric_share(below, above) >= _SYMMETRIC_SHARE:
        values = np.fmax(below, above)
    if values is None or 2 * np.count_nonzero(np.isnan(values)) > len(values):
        return None
    values = values[~np.isnan(values)]
    if np.isnan(diagonal):
        if np.abs(values).max() <= 1:
            raise _unsure(tr("Its diagonal is empty, and its values lie between -1 and 1."))
        return Layout.DISTANCES
    if (values == diagonal).all() or (np.count_nonzero(square, axis=1) <= 1).all():  # Unit vectors.
        return None
    if np.isin(values, (0, 1)).all() and diagonal in (0, 1):
        raise _unsure(tr("All its values are 0 or 1."))
    if diagonal == 0:
        return Layout.DISTANCES if 2 * np.count_nonzero(values < 0) < len(values) else None
    return Layout.SIMILARITIES if values.max() <= diagonal * (1 + _ROUNDING) else None


def has_diagonal(square: Floats) -> bool:
    """Whether the diagonal is empty, or holds one value in most of its cells and no other."""
    known = square.diagonal()[~np.isnan(square.diagonal())]
    if not len(known):
        return True
    slack = _ROUNDING * np.fmax.reduce(np.abs(square[-1]), initial=abs(known[0]))
    return 2 * len(known) > len(square) and bool(np.ptp(known) <= slack)


def _triangles(square: Floats) -> tuple[Floats, Floats]:
    """Each pair's cell below the diagonal, and its cell above."""
    lower = np.tri(len(square), k=-1, dtype=np.bool_)
    return square[lower], square.T[lower]


def _filled_triangle(below: Floats, above: Floats, *, zeros_are_empty: bool) -> Floats | None:
    """One triangle, if the other is empty. Programs fill the empty one with zeros."""
    for one, other in (below, above), (above, below):
        if np.isnan(other).all() or (zeros_are_empty and not other.any() and one.all()):
            return one
    return None


def _symmetric_share(below: Floats, above: Floats) -> float:
    gaps = np.abs(below - above)
    gaps = gaps[~np.isnan(gaps)]
    slack = _ROUNDING * np.fmax.reduce(np.abs(below))
    return float(np.mean(gaps <= slack)) if len(gaps) else 0.0


def _unsure(reason: str) -> AmbiguousTable:
    return AmbiguousTable(
        tr(
            "This may be a matrix. {reason} Choose the layout: distances, similarities or points.",
            reason=reason,
        )
    )


def matrix_columns(
    square: Floats, names: Sequence[str], corner: str, layout: Layout, attempt: Attempt
) -> list[Column]:
    """The names, if there are any, and the whole matrix. `attempt` then knows its layout."""
    below, above = _triangles(square)
    lower, whole = np.tri(len(square), k=-1, dtype=np.bool_), square.copy()
    if (values := _filled_triangle(below, above, zeros_are_empty=True)) is not None:
        below = above = values
    whole[lower] = np.where(np.isnan(below), above, below)
    whole.T[lower] = np.where(np.isnan(above), below, above)
    diagonal = np.fmax.reduce(square.diagonal())
    if layout is Layout.SIMILARITIES and not diagonal > 0:
        np.fill_diagonal(whole, np.fmax.reduce(whole, axis=None, initial=1))
    else:
        np.fill_diagonal(whole, np.nan_to_num(square.diagonal(), nan=np.nan_to_num(diagonal)))
    attempt.use(layout=layout.value)
    attempt.notes.append(
        Text("The table was read as a matrix of distances between {count} objects.", count=len(whole))
        if layout is Layout.DISTANCES
        else Text("The table was read as a matrix of similarities between {count} objects.", count=len(whole))
    )
    columns = [
        Column(name or f"x{place + 1}", Role.FEATURE, values)
        for place, (name, values) in enumerate(zip(names, np.ascontiguousarray(whole.T), strict=True))
    ]
    if not any(names):
        return columns
    labels = np.array([column.name for column in columns], object)
    return [Column(corner or attempt.name_heading, Role.NAME, texts=labels), *columns]


def matrix_among(columns: Sequence[Column], attempt: Attempt) -> list[Column] | None:
    """The matrix in columns of any format: perhaps names, a column for each row, and perhaps labels."""
    count = len(columns[0].values)
    if not may_be_matrix(attempt) or len(columns) < count:
        return None
    columns = _in_order_of_rows(columns)
    is_named = columns[0].numbers is None or (len(columns) > count and _heads_columns(columns))
    first = 1 if is_named else 0
    inner, labels = columns[first : first + count], columns[first + count :]
    if len(inner) < count or any(column.numbers is None and not column.missing.all() for column in inner):
        return None
    if any(each.numbers is not None and cue_of(each.name) not in (*_LABELS, *_IDS) for each in labels):
        return None
    empty = np.full(count, np.nan)
    square = np.array([empty if column.numbers is None else column.numbers for column in inner]).T
    headers = [column.name for column in inner]
    names = [columns[0].cell(row) for row in range(count)] if is_named else headers
    asked = attempt.asked.layout
    layout = Layout(asked) if asked else guess_layout(square, names_agree=is_named and names == headers)
    if layout is None:
        if count >= _FEWEST_OBJECTS and not square.diagonal().any() and np.count_nonzero(square) > 2 * count:
            attempt.notes.append(
                Text(
                    "The diagonal is 0, as in a matrix of distances, but too many pairs differ. "
                    "The rows were read as points; the layout “distances” takes each pair's mean."
                )
            )
        return None
    known = next((column for column in labels if cue_of(column.name) not in _IDS), None)
    return [
        *matrix_columns(square, names, columns[0].name if is_named else "", layout, attempt),
        *(replace(column, role=Role.CLASS if column is known else Role.IGNORED) for column in labels),
    ]


def _in_order_of_rows(columns: Sequence[Column]) -> Sequence[Column]:
    """If a column of names lists the others, it goes first and they follow its order. One may be absent."""
    by_name = {column.name: column for column in columns}
    for listing in (column for column in columns if column.numbers is None):
        names = listing.values.tolist()
        if len(set(names)) == len(names) and sum(name not in by_name for name in names) <= 1 < len(names) - 2:
            absent = Column("", Role.FEATURE, np.full(len(names), np.nan))
            listed = [by_name.get(name) or replace(absent, name=name) for name in names]
            taken = {listing, *listed}
            return [listing, *listed, *(column for column in columns if column not in taken)]
    return columns


def _heads_columns(columns: Sequence[Column]) -> bool:
    """Whether the first column repeats the names of those after it."""
    return all(columns[0].cell(row) == columns[row + 1].name for row in range(len(columns[0].values)))
