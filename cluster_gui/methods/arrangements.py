"""Other ways to lay out a step's table, for a screen on which it does not fit as it is."""

from collections.abc import Iterator

import numpy as np

from cluster_gui.methods.steps import StepTable

_MOST_FOLDS = 4


def arrangements(table: StepTable) -> Iterator[StepTable]:
    """The table itself, and then a wide one turned or a long one folded."""
    yield table
    rows, columns = table.values.shape
    if rows > columns:
        yield from (folded(table, parts) for parts in range(2, _MOST_FOLDS + 1))
    elif rows < columns and not table.words:
        lit = [(column, row) for row, column in table.lit]
        yield StepTable(table.title, table.column_names, table.row_names, table.values.T, lit)


def folded(table: StepTable, parts: int) -> StepTable:
    """A long table in parts side by side, each with the names of its rows."""
    count, width = table.values.shape
    height = -(-count // parts)
    values = np.full((parts * height, 1 + width), np.nan)
    values[:count, 1:] = table.values
    texts = {0: table.row_names, **{1 + column: words for column, words in table.words.items()}}
    words = {
        part * (1 + width) + column: [*map(str, cells), *[""] * parts][part * height :][:height]
        for part in range(parts)
        for column, cells in texts.items()
    }
    lit = [(row % height, row // height * (1 + width) + 1 + column) for row, column in table.lit]
    names = ["", *table.column_names] * parts
    return StepTable(table.title, [""] * height, names, np.hstack(np.split(values, parts)), lit, words)
