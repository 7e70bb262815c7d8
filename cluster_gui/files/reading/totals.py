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


@np.errstate(all="ignore")  # An empty run has no mean, and huge values have no sum.
def find_totals(columns: Sequence[Column], keep: Flags) -> list[int]:
    """The kept rows that are named like a total and add up."""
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
    if texts := next((column for column in columns if column.numbers is None), None):
        last = len(keep) - 1 - int(keep[::-1].argmax())
        ends = {int(keep.argmax()), last}
        totals.update(row for row in ends if _sums_all(numbers, parts, row, texts.cell(row)))
    return sorted(totals)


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
