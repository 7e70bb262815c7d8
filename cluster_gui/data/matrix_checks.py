"""What an array must be like to stand for the distances between its rows."""

import numpy as np

from cluster_gui.core.arrays import Floats, Ints, as_floats
from cluster_gui.core.errors import UserError
from cluster_gui.core.progress import checkpoint
from cluster_gui.core.text import tr

_ROUNDING = 1e-6  # Of the greatest distance. Programs that work in single precision leave this much.
_CHECKED_AT_ONCE = 256


def checked_matrix(table: Floats, rows: Ints, *, whole: bool, scaled: bool) -> Floats:
    """The matrix without its rounding errors, or a UserError that names the first fault by `rows`."""
    if not whole:
        raise UserError(
            tr("The matrix of distances has empty cells. Fill them, or leave out their rows and columns.")
        )
    if scaled:
        raise UserError(tr("A matrix of distances cannot be scaled."))
    if len(table) != table.shape[1]:
        raise UserError(
            tr(
                "A matrix of distances must be square, but this has {rows} {rows:row|rows} and {columns} "
                "{columns:column|columns}.",
                rows=len(table),
                columns=table.shape[1],
            )
        )
    slack = _ROUNDING * max(table.max(), 0.0)
    if table.min() < -slack:
        row, column = divmod(int(table.argmin()), len(table))
        raise UserError(
            tr(
                "A distance cannot be negative, but row {row}, column {column} of the matrix holds {value}.",
                row=rows[row] + 1,
                column=rows[column] + 1,
                value=table[row, column],
            )
        )
    for row in np.flatnonzero(table.diagonal() > slack)[:1]:
        raise UserError(
            tr(
                "A matrix of distances has 0 on its diagonal, but row {row} has {value} there. "
                "If these are similarities, subtract them from the greatest.",
                row=rows[row] + 1,
                value=table[row, row],
            )
        )
    exact = table.min() == 0 and not table.diagonal().any()
    for start in range(0, len(table), _CHECKED_AT_ONCE):
        checkpoint()
        strip = slice(start, start + _CHECKED_AT_ONCE)
        differences = np.abs(table[strip, start:] - table[start:, strip].T)
        exact = exact and not differences.any()
        for row, column in start + np.argwhere(differences > slack)[:1]:
            raise UserError(
                tr(
                    "A matrix of distances must be symmetric, but row {row}, column {column} holds {value}, "
                    "and row {column}, column {row} holds {mirrored}.",
                    row=rows[row] + 1,
                    column=rows[column] + 1,
                    value=table[row, column],
                    mirrored=table[column, row],
                )
            )
    if exact:
        return table
    mended = np.triu(table.clip(0.0), 1)
    return as_floats(mended + mended.T)
