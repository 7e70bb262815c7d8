"""From a table that is a matrix to the distances between the rows that are clustered."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cluster_gui.core.arrays import Flags, Floats, Ints, as_floats
from cluster_gui.core.errors import UserError
from cluster_gui.core.memo import once_per_object
from cluster_gui.core.progress import checkpoint
from cluster_gui.core.table import Column, Layout, Measure, Role, Table
from cluster_gui.core.text import Text, format_number, tr
from cluster_gui.data.encoding import Encoding
from cluster_gui.data.stages import Stage

_ROUNDING = 1e-6  # Of the greatest value. Programs that work in single precision leave this much.
_NAMED = 5  # In one note.
_MOST_TRIALS = 2000  # The search for the fewest rows then ends with the best that it has found.
_MOST_SEARCHED = 200  # Among more rows with unknown distances, the worst go first.
_DIGITS = 14  # Of the diagonal. So 1 - 0.98 is 0.02, as on paper.


@dataclass(frozen=True, eq=False)
class Dissimilarity(Stage):
    """The diagonal minus each similarity."""

    reversible = False

    diagonal: float
    unsigned: bool  # Opposite correlations count as alike.

    @property
    def name(self) -> Text:
        return Text("Similarity |r|") if self.unsigned else Text("Similarity")

    @property
    def formula(self) -> str:
        return f"{format_number(self.diagonal)} − {'|s|' if self.unsigned else 's'}"

    def apply(self, values: Floats) -> Floats:
        distances = self.diagonal - (np.abs(values) if self.unsigned else values)
        return distances.round(_DIGITS - int(np.log10(self.diagonal))).clip(0)

    def undo(self, values: Floats) -> Floats:
        return (self.diagonal - values).round(_DIGITS - int(np.log10(self.diagonal)))


class MatrixPart(NamedTuple):
    rows: Ints
    distances: Floats
    encoding: Encoding
    notes: tuple[Text, ...]


def own_columns(table: Table) -> list[Column]:
    """The column of each row, if the table is a matrix."""
    return (
        [column for column in table.columns if column.role is Role.FEATURE] if table.layout.is_matrix else []
    )


@once_per_object
def holds_correlations(table: Table) -> bool:
    """Whether a matrix of similarities has a diagonal of 1 and a negative entry."""
    columns = own_columns(table) if table.layout is Layout.SIMILARITIES else []
    is_unit = bool(columns) and abs(columns[0].values[0] - 1) <= _ROUNDING
    return is_unit and any((column.values < 0).any() for column in columns)


def matrix_part(table: Table, chosen: Ints, *, signed: bool) -> MatrixPart:
    """The chosen rows, less the fewest that leave no distance unknown. A pair that differs gets its mean."""
    columns = own_columns(table)
    if len(columns) != len(table) or any(column.measure is not Measure.NUMBER for column in columns):
        raise UserError(
            tr(
                "A matrix needs a feature of numbers for each of its {rows} rows. "
                "To choose among the columns, read it as points.",
                rows=len(table),
            )
        )
    names = [columns[row].name for row in chosen.tolist()]
    square = Encoding(tuple(names)).read([columns[row] for row in chosen.tolist()], chosen)
    stages: tuple[Stage, ...] = ()
    if table.layout is Layout.DISTANCES:
        square[square < -_slack(square)] = np.nan
    square, uneven = _symmetric(square)
    notes = [_uneven_note(table, columns, chosen[uneven])] if len(uneven) else []
    diagonal = _diagonal(table, chosen, square)
    np.fill_diagonal(square, diagonal)
    if table.layout is Layout.SIMILARITIES:
        stages = (Dissimilarity(diagonal, unsigned=holds_correlations(table) and not signed),)
        square = stages[0].apply(square)
        if holds_correlations(table):
            formula = "1 − r" if signed else "1 − |r|"
            notes.append(
                Text("The similarities are correlations, so the distance is {formula}.", formula=formula)
            )
    if len(lost := fewest_covering(np.isnan(square))):
        notes.append(_lost_note(table, chosen[lost]))
        kept = np.delete(np.arange(len(chosen)), lost)
        square, chosen = square[np.ix_(kept, kept)], chosen[kept]
    encoding = Encoding(tuple(columns[row].name for row in chosen.tolist()), stages)
    return MatrixPart(chosen, as_floats(square.clip(0, out=square)), encoding, tuple(notes))


def _slack(square: Floats) -> float:
    return _ROUNDING * float(np.fmax.reduce(square, axis=None, initial=0))


def _symmetric(square: Floats) -> tuple[Floats, Ints]:
    """The square with one value for each pair, and the pairs that had two."""
    checkpoint()
    mirrored = np.ascontiguousarray(square.T)
    if np.array_equal(square, mirrored):
        return square, np.empty((0, 2), np.int64)
    checkpoint()
    low, high = np.fmin(square, mirrored), np.fmax(square, mirrored)
    checkpoint()
    return (low + high) / 2, np.argwhere(np.triu(high - low > _slack(high)))


def _diagonal(table: Table, chosen: Ints, square: Floats) -> float:
    """What an object is from itself: 0 apart, or as similar as can be."""
    is_distance = table.layout is Layout.DISTANCES
    expected = 0.0 if is_distance else float(np.fmax.reduce(np.abs(square), axis=None, initial=0)) or 1.0
    for place in np.flatnonzero(np.abs(square.diagonal() - expected) > _slack(square))[:1]:
        found = {"name": table.row_label(chosen[place]), "value": square[place, place]}
        raise UserError(
            tr("The distance from {name} to itself must be 0, but is {value}.", **found)
            if is_distance
            else tr(
                "The similarity of {name} to itself must be the greatest of all, but is {value}.", **found
            )
        )
    return expected


def _uneven_note(table: Table, columns: list[Column], pairs: Ints) -> Text:
    named = [
        Text(
            "{one} to {other} is {value}, and back {mirrored}",
            one=table.row_label(row),
            other=table.row_label(column),
            value=columns[column].values[row],
            mirrored=columns[row].values[column],
        )
        for row, column in pairs[:_NAMED].tolist()
    ]
    return Text(
        "The matrix is not symmetric in {count} {count:pair|pairs}, where the mean is used: {pairs}.",
        count=len(pairs),
        pairs=named if len(pairs) <= _NAMED else [*named, "…"],
    )


def _lost_note(table: Table, rows: Ints) -> Text:
    names = list(map(table.row_label, rows[: 4 * _NAMED].tolist()))
    return Text(
        "Some distances are unknown, so {count} {count:row is|rows are} left out: {names}.",
        count=len(rows),
        names=names if len(rows) == len(names) else [*names, "…"],
    )


def fewest_covering(unknown: Flags) -> Ints:
    """The fewest rows that are in all unknown pairs. Of equal choices, the later rows go."""
    unknown, degrees, lost = unknown.copy(), unknown.sum(axis=1), []
    while np.count_nonzero(degrees) > _MOST_SEARCHED:
        checkpoint()
        loners = np.flatnonzero(degrees == 1)  # The partner of one is never a worse choice than itself.
        row = (
            int(unknown[loners[0]].argmax())
            if len(loners)
            else len(degrees) - 1 - int(degrees[::-1].argmax())
        )
        lost.append(row)
        degrees -= unknown[row]
        degrees[row] = 0
        unknown[:, row] = False
    graph = {
        row: frozenset(np.flatnonzero(unknown[row]).tolist()) for row in np.flatnonzero(degrees).tolist()
    }
    return np.array(sorted([*lost, *_least_cover(graph)]), np.int64)


def _least_cover(graph: dict[int, frozenset[int]]) -> frozenset[int]:
    """Branch and bound: either the row with the most unknowns goes, or all its partners do."""
    best = frozenset(graph)
    pending = [frozenset[int]()]
    for _ in range(_MOST_TRIALS):
        if not pending:
            break
        checkpoint()
        gone = pending.pop()
        left = {row: rest for row, partners in graph.items() if row not in gone and (rest := partners - gone)}
        if not left:
            best = min(best, gone, key=len)
            continue
        worst = max(left, key=lambda row: (len(left[row]), row))
        if len(gone) + sum(map(len, left.values())) / 2 / len(left[worst]) > len(best) - 1:
            continue
        loner = next((row for row, partners in left.items() if len(partners) == 1), None)
        pending += [gone | left[worst], gone | {worst}] if loner is None else [gone | left[loner]]
    return best
