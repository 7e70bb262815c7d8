"""Rows that sum or average other rows, wherever they stand."""

import re
from collections.abc import Sequence

import numpy as np

from cluster_gui.core.arrays import Flags, Floats, Ints
from cluster_gui.core.progress import checkpoint
from cluster_gui.core.table import Column
from cluster_gui.files.reading.columns import find_texts

# Nothing else is called so, and the name suffices.
_SUBTOTAL = re.compile(r"(?i)sub-?\s?totals?\b|小\s*计(?![\u4e00-\u9fff])|zwischensumme")
_TOTAL = re.compile(
    _SUBTOTAL.pattern + r"|\b(?:totals?|sum|summe|gesamt|mean|average)\b|[合总共]\s*计|汇总|总和|平均|均值"
)
_WHOLE = re.compile(r"(?i)全\s*[国省市区县]|national|world|all|(?:grand )?totals?|[合总]\s*计")
_TRACES = ("total", "sum", "gesamt", "mean", "average", "计", "总", "均")
_LABEL_COLUMNS = 3
_CHECKED_COLUMNS = 50
_ROUNDING = 0.005  # How far a total may be from the sum of its rounded parts.
_PUBLISHED = 0.1  # The provinces of a yearbook seldom add up to the nation.
_FEWEST_PARTS = 3  # Of a total that has no name, or a vague one.
# Sums are known by their values alone only in a table that is printed, and is no exercise of small numbers.
_GROUPED_ROWS = range(6, 2001)
_LEAST_SUM = 100
_EXACT = 0.001


@np.errstate(all="ignore")  # An empty run has no mean, and huge values have no sum.
def find_totals(columns: Sequence[Column], keep: Flags) -> list[int]:
    """The kept rows that add up, and are named like a total or account for all other rows."""
    labels = [column for column in columns if column.numbers is None or column is columns[0]][:_LABEL_COLUMNS]
    numbers = [column.numbers for column in columns if column.numbers is not None][:_CHECKED_COLUMNS]
    found = (find_texts(column, _TRACES, _TOTAL.search) for column in labels)
    named = {row: text for texts in found for row, text in texts.items() if keep[row]}
    totals = {row for row, text in named.items() if _SUBTOTAL.search(text)}
    parts = keep.copy()
    if named:
        rows = np.array(sorted(named))
        parts[rows] = False
        totals.update(rows[_sum_their_neighbors(numbers, parts, rows)].tolist())
    texts = next((column for column in columns if column.numbers is None), None)
    last = len(keep) - 1 - int(keep[::-1].argmax())
    ends = {row: texts.cell(row) for row in (int(keep.argmax()), last)} if texts else {}
    if numbers and len(keep) in _GROUPED_ROWS:
        grouped = parts.copy()
        grouped[[row for row, name in ends.items() if _WHOLE.fullmatch(name)]] = False
        rows = np.flatnonzero(grouped)
        grid = np.nan_to_num(np.column_stack(numbers))
        for order in rows, rows[::-1]:
            heads = order[_heads_of_groups(grid[order])]
            totals.update(heads.tolist())
            parts[heads] = False
    totals.update(row for row, name in ends.items() if _sums_all(numbers, parts, row, name))
    return sorted(totals)


def _heads_of_groups(grid: Floats) -> list[int]:
    """The rows that sum a run of rows below them, as a region does its provinces, if no row is left over."""
    running = grid.cumsum(axis=0)
    heads = []
    head = 0
    while head < len(grid):
        telling = grid[head] != 0
        sums = running[head + _FEWEST_PARTS :, telling] - running[head, telling]
        if not len(sums) or np.abs(grid[head]).max() < _LEAST_SUM:
            return []
        agreeing = np.isclose(sums, grid[head, telling], rtol=_EXACT, atol=0).sum(axis=1)
        if agreeing.max() < max(2, telling.sum() / 2):  # Rates do not add up.
            return []
        heads.append(head)
        head += _FEWEST_PARTS + int(np.flatnonzero(agreeing == agreeing.max())[-1]) + 1
    return heads


def _sum_their_neighbors(numbers: list[Floats], parts: Flags, rows: Ints) -> Flags:
    """Whether each row is the sum or mean of the parts just above it, just below it, or all of them."""
    edges = np.concatenate([[0], rows, [len(parts)]])

    def runs(values: Floats) -> Floats:
        sums = np.add.reduceat(np.append(values, 0), edges[:-1])
        return np.stack([sums[:-1], sums[1:], np.full(len(rows), sums.sum())])

    agreeing = np.zeros((2, 3, len(rows)))
    filled = np.zeros(len(rows))
    for values in numbers:
        checkpoint()
        present = parts & ~np.isnan(values)
        sums = runs(np.where(present, values, 0))
        means = sums / runs(present.astype(np.float64))
        telling = np.abs(values[rows]) > 0
        agreeing += telling & np.isclose([sums, means], values[rows], rtol=_ROUNDING, atol=0)
        filled += telling
    # Rates do not add up, so half of the columns will do. A lone part, or a mean, may agree by chance.
    several = runs(parts.astype(np.float64)) > 1
    is_sum = np.where(several, 2 * agreeing[0] >= filled, (agreeing[0] == filled) & (filled > 1))
    is_mean = several & (agreeing[1] == filled)
    return np.asarray((is_sum | is_mean).any(axis=0) & (filled > 0))


def _sums_all(numbers: list[Floats], parts: Flags, row: int, name: str) -> bool:
    """Whether a first or last row is the whole, as the nation is in a yearbook, or a total without a name."""
    if name and not _WHOLE.fullmatch(name):
        return False
    others = parts.copy()
    others[row] = False
    adds_up = [
        np.count_nonzero(addends := np.nan_to_num(values[others])) >= _FEWEST_PARTS
        and np.isclose(addends.sum(), values[row], rtol=_PUBLISHED if name else 1e-9, atol=0)
        for values in numbers
        if not np.isnan(values[row])
    ]
    return any(adds_up) if name else len(adds_up) > 1 and all(adds_up)
