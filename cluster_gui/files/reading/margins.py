"""What people write around and among the rows: a legend, a count, comments, totals and remarks."""

import re
from collections.abc import Sequence

import numpy as np

from cluster_gui.core.arrays import Flags
from cluster_gui.core.table import Column
from cluster_gui.core.text import Text
from cluster_gui.files.reading.attempt import Attempt
from cluster_gui.files.reading.cells import (
    COMMENT_MARK,
    REMARK,
    Kind,
    has_comment_mark,
    is_signed_name,
    kind_of,
)
from cluster_gui.files.reading.columns import filled, find_texts, stray_rows
from cluster_gui.files.reading.listing import few, quoted
from cluster_gui.files.reading.problems import NoNumbers
from cluster_gui.files.reading.totals import find_totals

SUMMARY = re.compile(
    r"""(?ix) (?: (?:grand\ )?totals? | sum | mean | average | avg | median | (?:min|max)imum | variance
    | std?\.?\ ?dev(?:iation)? | std | standard\ deviation
    | summe | (?:ins)?gesamt | gesamtergebnis | mittelwert | durchschnitt | standardabweichung
    | 合\s*计 | 总\s*计 | 总和 | 汇总 | 平均[值数分]? | 均值
    | 中位数 | 标准差 | 方差 | 最[大小]值 | 最[高低]分 ) [:：]?"""
)
_MAYBE_SUMMARY = re.compile(r"(?i)min|max|sd|count")  # Also the names of people and states.
_NUMBERS_LABEL = re.compile(r"[(（]?甲[)）]?|栏\s*次|")
_FEWEST_NUMBERED_COLUMNS = 3
_FOOTER_ROWS = 20
_SAMPLE_ROWS = 1000
_QUOTED_CELLS = 8
_MOSTLY = 0.75
# A first row of integers may be a point that happens to start with the number of the others.
_FEWEST_COUNTED_FRACTIONS = 6
_FEWEST_COUNTED_INTEGERS = 30


def without_margins(columns: Sequence[Column], attempt: Attempt) -> list[Column]:
    """The columns without the cells that are no data. A note names each row that goes."""
    keep = np.ones(len(columns[0].values), np.bool_)
    if (width := _width_before_legend(columns)) < len(columns):
        legend = [
            column.cell(row) for column in columns[width:] for row in np.flatnonzero(filled(column))[:3]
        ]
        attempt.notes.append(Text("The cells beside the table were left out: {text}.", text=quoted(legend)))
        columns = columns[:width]
        keep = np.any([filled(column) for column in columns], axis=0)

    def drop(rows: list[int]) -> list[object]:
        keep[rows] = False
        return few([quoted([column.cell(row) for column in columns[:_QUOTED_CELLS]]) for row in rows])

    if rows := _comments(columns):
        attempt.notes.append(Text("Lines that are commented out were skipped: {lines}.", lines=drop(rows)))
    if rows := _repeated_headers(columns):
        attempt.notes.append(Text("Repeats of the header were left out: {lines}.", lines=drop(rows)))
    if attempt.used.header and (rows := _column_numbers(columns)):
        attempt.notes.append(Text("Left out above the data: {lines}.", lines=drop(rows)))
    if not attempt.preview and (rows := _footers(columns, keep)):
        attempt.notes.append(Text("Left out below the data: {lines}.", lines=drop(rows)))
    is_bare = attempt.asked.skip is None and not attempt.used.header
    if is_bare and not attempt.preview and (rows := _count_line(columns, keep)):
        attempt.notes.append(Text("The line {lines} counts the rows, and was left out.", lines=drop(rows)))
    if rows := find_totals(columns, keep):
        attempt.notes.append(Text("Rows that sum up others were left out: {lines}.", lines=drop(rows)))
    if not keep.any():
        raise NoNumbers
    return list(columns) if keep.all() else [column.take(keep) for column in columns]


def _width_before_legend(columns: Sequence[Column]) -> int:
    """A legend is mostly empty, and an empty, unnamed column parts it from the table."""
    width = len(columns)
    written = False
    for place in range(len(columns) - 1, 0, -1):
        cells = filled(columns[place])
        if 2 * np.count_nonzero(cells) > len(cells):
            return width
        if written and not columns[place].name and not cells.any():
            width = place
        written |= bool(cells.any())
    return width if len(columns) > 1 and not columns[0].missing.all() else len(columns)


def _comments(columns: Sequence[Column]) -> list[int]:
    """The rows that start with a comment mark, unless it is part of a name, as in `% urban` or `#1`."""
    first = columns[0]
    marked = find_texts(first, ("#", "%", "//"), lambda text: has_comment_mark([text]))
    if first.numbers is not None or not marked:
        return list(marked)
    is_usual = 2 * len(marked) > len(first.values)
    are_numbered = any(first.cell(row)[:1].isdecimal() for row in range(min(len(first.values), _SAMPLE_ROWS)))

    def is_name(text: str) -> bool:
        is_number = COMMENT_MARK.sub("", text, 1).isdecimal() and not are_numbered
        return is_usual or is_number or is_signed_name(text)

    return [row for row, text in marked.items() if not is_name(text)]


def _repeated_headers(columns: Sequence[Column]) -> list[int]:
    numeric = [column for column in columns if column.numbers is not None and column.name]
    strays = stray_rows(numeric[0]).tolist() if numeric else []
    return [row for row in strays if all(column.cell(row) == column.name for column in numeric)]


def _column_numbers(columns: Sequence[Column]) -> list[int]:
    """The first row, if it numbers the columns as official forms do: `甲,1,2,3` or `,(1),(2),(3)`."""
    if columns[0].numbers is not None or not _NUMBERS_LABEL.fullmatch(columns[0].cell(0)):
        return []
    numbers = [column.numbers[:_SAMPLE_ROWS] for column in columns if column.numbers is not None]
    if len(numbers) < _FEWEST_NUMBERED_COLUMNS or len(numbers[0]) < 2:
        return []
    # In brackets, they were read as an accountant's negatives.
    if not all(abs(values[0]) == number for number, values in enumerate(numbers, 1)):
        return []
    unlike = sum(np.fmin.reduce(values[1:]) > values[0] for values in numbers)
    return [0] if 2 * unlike > len(numbers) and columns[0].cell(1) not in ("", "乙") else []


def _footers(columns: Sequence[Column], keep: Flags) -> list[int]:
    """The statistics and remarks that end the table."""
    rows: list[int] = []
    for row in np.flatnonzero(keep)[:0:-1][:_FOOTER_ROWS].tolist():
        if not _is_footer(columns, row):
            break
        rows.insert(0, row)
    return rows


def _is_footer(columns: Sequence[Column], row: int) -> bool:
    cells = [(column, cell) for column in columns if (cell := column.cell(row))]
    if not cells:
        return False
    column, text = cells[0]
    beside = [column.cell(other) for other in (row - 1, row + 1) if other < len(column.values)]
    in_block = any(SUMMARY.fullmatch(cell) or _MAYBE_SUMMARY.fullmatch(cell) for cell in beside)
    if SUMMARY.fullmatch(text) or (in_block and _MAYBE_SUMMARY.fullmatch(text)):
        return text not in map(column.cell, range(max(0, row - _SAMPLE_ROWS), row))
    if any(kind_of(cell) is Kind.NUMBER for _, cell in cells):
        return column.numbers is not None and bool(REMARK.match(text))
    alone = len(cells) == 1 and len(columns) > 1 and column is columns[0] and column.numbers is not None
    return alone or bool(REMARK.match(text))


def _count_line(columns: Sequence[Column], keep: Flags) -> list[int]:
    """The first row, if it gives the number of the others and differs from them in kind."""
    first = int(keep.argmax())
    count = np.count_nonzero(keep) - 1
    if columns[0].cell(first) != str(count) or count < 1:
        return []
    cells = [cell for column in columns if (cell := column.cell(first))]
    if not all(map(str.isdecimal, cells)):
        return []
    rows = np.flatnonzero(keep)[1:_SAMPLE_ROWS]
    below = [column.take(rows) for column in columns[: len(cells)]]
    gives_width = len(cells) == 1 or float(cells[1]) in (len(columns), len(columns) - 1)
    if gives_width and len(cells) < len(columns):
        return [first]
    if any(column.numbers is None and not column.cell(0).isdecimal() for column in below):
        return [first]
    numbers = [column.numbers for column in below if column.numbers is not None]
    fractional = [np.mean(values % 1 > 0) >= _MOSTLY for values in numbers]
    if count >= _FEWEST_COUNTED_FRACTIONS and (all(fractional[:2]) or (gives_width and any(fractional))):
        return [first]
    is_outside = any(
        not np.fmin.reduce(values) <= float(cell) <= np.fmax.reduce(values)
        for values, cell in zip(numbers, cells, strict=False)
    )
    is_shape = gives_width and len(cells) > 1
    return [first] if count >= _FEWEST_COUNTED_INTEGERS and is_shape and is_outside else []
