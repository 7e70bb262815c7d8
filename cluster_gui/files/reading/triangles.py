"""Finding a matrix in rows of cells as people type it: whole or a triangle, ragged, named or not."""

import io
import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np

from cluster_gui.core.arrays import Floats
from cluster_gui.core.progress import checkpoint
from cluster_gui.core.table import Column, Layout
from cluster_gui.core.text import Text
from cluster_gui.files.reading.attempt import Attempt
from cluster_gui.files.reading.cells import (
    REMARK,
    Cell,
    Kind,
    Row,
    has_number,
    is_content,
    kind_of,
    to_number,
    to_text,
)
from cluster_gui.files.reading.decimals import decimal_marks
from cluster_gui.files.reading.dialect import sample_rows
from cluster_gui.files.reading.listing import few, quoted
from cluster_gui.files.reading.margins import SUMMARY
from cluster_gui.files.reading.splitting import SPLITTERS, Splitter, splitters_for
from cluster_gui.files.reading.squares import guess_layout, has_diagonal, matrix_columns, may_be_matrix

MOST_OTHER_LINES = 12  # Titles, remarks and blank lines around a matrix.
_MOST_TITLES = 3
_FILLERS = frozenset({"x", "×", "\\", "inf", "∞"})  # Beside dashes, what people put where no distance is.
_STAIRS = 8  # So many lines, each a cell longer or shorter than the last, start a triangle.
_SAMPLED_ROWS = 30


class _Square(NamedTuple):
    cells: Floats
    names: list[str]
    names_agree: bool  # Those of the rows with those of the columns.


def is_ragged(text: str) -> bool:
    """Whether a text starts like a triangle without its empty cells, which is no table of even rows."""
    lines = text.split("\n", _MOST_TITLES + _STAIRS + 1)[_MOST_TITLES + 1 : -1]
    for separator in (None, ",", ";"):
        steps = {len(b.split(separator)) - len(a.split(separator)) for a, b in pairwise(lines)}
        if len(lines) == _STAIRS and steps in ({1}, {-1}):
            return True
    return False


def matrix_in_text(text: str, attempt: Attempt) -> list[Column] | None:
    """The columns of the matrix that a whole text spells, if it does."""
    if not may_be_matrix(attempt) or text.count("\n") > 2 * (math.isqrt(len(text)) + MOST_OTHER_LINES):
        return None
    lines = io.StringIO(text, newline="").readlines()[attempt.asked.skip :]
    longest = max(lines[-MOST_OTHER_LINES:] + lines[:MOST_OTHER_LINES], key=len, default="")
    count = sum(map(bool, map(str.strip, lines)))
    for splitter in _splitters(longest, attempt.asked.separator):
        width = max(map(len, sample_rows(splitter, [longest])[1]), default=0)
        if abs(width - count) <= MOST_OTHER_LINES + count // 2:  # The longest line may not be the widest.
            starts, rows = sample_rows(splitter, lines)
            if columns := matrix_in_rows(rows, attempt, splitter.separator, starts):
                attempt.use(separator=splitter.separator)
                return columns
    return None


def _splitters(line: str, separator: str | None) -> list[Splitter]:
    if separator:
        return splitters_for(separator)
    return [each for each in SPLITTERS if each.separator in line or (each.separator == " " and "\t" in line)]


def matrix_in_rows(
    given: Sequence[Row], attempt: Attempt, separator: str | None = None, starts: Sequence[int] = ()
) -> list[Column] | None:
    """`starts` has the line of each row, where that is not its place."""
    places = [place for place, row in enumerate(given) if is_content(row)]
    rows = _without_margin([_trimmed(given[place]) for place in places])
    remarks: list[Row] = []
    while rows and (_is_footer(rows[-1]) or _ends_in_words(rows)):
        remarks.insert(0, rows.pop())
    rows = _with_names_first(rows)
    for top, has_header, has_names in _beginnings(rows, attempt.asked.header):
        body = rows[top + 1 :] if has_header else rows[top:]
        units = body[:1] if has_header and _is_under_header(body, has_names) else []
        body = body[len(units) :]
        values = [row[1:] for row in body] if has_names else body
        if len(body) < 2 or abs(max(map(len, values)) - len(body)) > 1:
            continue
        if any(_is_word(cell) for cell in (*values[0], *values[1])):
            continue
        notes: list[Text] = []
        decimal = decimal_marks(values[:_SAMPLED_ROWS], separator, attempt.asked.decimal, notes)[0]
        if (grid := _grid(values, decimal)) is None:
            continue
        header = list(map(to_text, rows[top])) if has_header else []
        names = [to_text(row[0]) for row in body] if has_names else []
        if found := _judged(grid, header, names, attempt.asked.layout):
            square, layout = found
            attempt.notes += notes
            line = starts[places[top]] if starts else places[top]
            attempt.use(header=has_header, decimal=decimal, skip=(attempt.asked.skip or 0) + line)
            if others := [*rows[:top], *units, *remarks]:
                attempt.notes.append(
                    Text("Left out around the matrix: {lines}.", lines=few(list(map(quoted, others))))
                )
            corner = header[0] if has_names and header and header[0] not in square.names else ""
            return matrix_columns(square.cells, square.names, corner, layout, attempt)
        if _lists_the_rows(header, names):  # So it is no title, and no other beginning is right.
            break
    return None


def _lists_the_rows(header: list[str], names: list[str]) -> bool:
    """Whether a header has just the rows' names, so that no object is left to be made up."""
    return bool(names) and header in (names, ["", *names])


def _trimmed(row: Row) -> Row:
    return (
        row[: next(end for end in range(len(row), 0, -1) if to_text(row[end - 1]))]
        if any(map(to_text, row))
        else []
    )


def _without_margin(rows: list[Row]) -> list[Row]:
    """Without the columns on the left that are empty, but for titles and remarks."""
    rows = [row for row in rows if row]
    starts = [next(place for place, cell in enumerate(row) if to_text(cell)) for row in rows]
    margin = min(
        (start for start, row in zip(starts, rows, strict=True) if len(row) > start + 1 or has_number(row)),
        default=0,
    )
    return [row[min(start, margin) :] for start, row in zip(starts, rows, strict=True)] if margin else rows


def _with_names_first(rows: list[Row]) -> list[Row]:
    """A road atlas writes the names on the diagonal, so that each ends its row."""
    if all(len(row) == count and _is_word(row[-1]) for count, row in enumerate(rows, 1)):
        return [[row[-1], *row[:-1]] for row in rows]
    return rows


def _ends_in_words(rows: Sequence[Row]) -> bool:
    """Whether the last line is no object: it has no values, though the matrix has not tapered to its tip."""
    *above, last = rows
    if has_number(last) and not to_text(last[0]).startswith("*"):  # As in `* p < .05`.
        return False
    before = next(filter(has_number, reversed(above)), [])
    headings = (to_text(cell) for row in above[: _MOST_TITLES + 1] for cell in row)
    is_named = bool(to_text(last[0])) and to_text(last[0]) in headings
    return not is_named and sum(kind_of(cell) is Kind.NUMBER for cell in before[1:]) > 1


def _is_footer(row: Row) -> bool:
    is_remark = not has_number(row[1:]) and REMARK.match(" ".join(map(to_text, row)))
    return bool(is_remark or SUMMARY.fullmatch(to_text(row[0])))


def _is_under_header(body: Sequence[Row], has_names: bool) -> bool:
    """Whether the first row gives units, or is a rule. One that names the other rows is the header itself."""
    row, *others = body
    if has_names and others and [to_text(other[0]) for other in others] == list(map(to_text, row[1:])):
        return False
    return not has_number(row) and (sum(map(_is_word, row[1:])) > 1 or (has_names and not _is_word(row[0])))


def _is_word(cell: Cell) -> bool:
    return kind_of(cell) is Kind.WORD and to_text(cell).lower() not in _FILLERS


def _beginnings(rows: Sequence[Row], header: bool | None) -> Iterator[tuple[int, bool, bool]]:
    """The ways to start: the number of titles, whether a header follows, and whether rows have names."""
    for top in range(min(_MOST_TITLES + 1, len(rows) - 1)):
        first, *others = rows[top:]
        is_worded = Kind.WORD in map(kind_of, first)
        are_named = any(_is_word(row[0]) for row in others[:3])
        if header is not False and len(first) > 1:
            is_heading = any(map(_is_word, first[1:])) or not is_worded
            if is_heading if are_named else _are_numbered(others, first):
                yield top, True, True
            if not are_named and (is_worded or header or _counts(first)):
                yield top, True, False
        if not header and (not are_named or kind_of(first[0]) is Kind.WORD):
            yield top, False, are_named
        if header is not False and are_named and is_worded and len(first) > 1 and _counts(first[1:]):
            yield top, True, True  # As journals number the variables; tried last, as it may be data.
        is_count = len(first) == 1 and to_text(first[0]) == str(len(others))
        if not (is_count or (is_worded and not has_number(first[2:]))):
            return


def _are_numbered(rows: Sequence[Row], header: Row) -> bool:
    """Whether the rows start with numbers that name them: they count, or they head the columns too."""
    firsts = [row[0] for row in rows]
    if kind_of(header[0]) is Kind.NUMBER:
        return _counts(header) and _counts(firsts) and (to_text(header[0]), to_text(firsts[0])) != ("0", "1")
    ids = [int(text) for text in map(_as_id, firsts) if text.isdecimal()]
    # A bare matrix repeats its first row in its first column too, but its corner is like its diagonal.
    has_corner = _is_word(header[0]) or has_number(rows[0][1:2])
    are_ids = len(set(ids)) == len(firsts) and (has_corner or ids == sorted(ids))
    return _counts(firsts) or (are_ids and {*map(_as_id, firsts[1:-1])} <= {*map(_as_id, header)})


def _as_id(cell: Cell) -> str:
    """A program that held the ids as floats writes 205 as 205.0."""
    return to_text(cell).removesuffix(".0")


def _counts(cells: Row) -> bool:
    """Whether they run 1, 2, 3, or from 0 or 2."""
    texts = list(map(to_text, cells))
    return any(texts == list(map(str, range(start, start + len(texts)))) for start in range(3))


def _grid(rows: Sequence[Row], decimal: str) -> Floats | None:
    """The cells as numbers; None if one is a word. Rows that get shorter end at the same column."""
    grid = np.full((len(rows), max(map(len, rows))), np.nan)
    shrinks = all(len(row) == len(rows[0]) - place for place, row in enumerate(rows))
    for place, row in enumerate(rows):
        checkpoint()
        if (numbers := _numbers(row, decimal)) is None:
            return None
        start = place if shrinks else 0
        grid[place, start : start + len(row)] = numbers
    return np.where(np.isinf(grid), np.nan, grid)


def _numbers(row: Row, decimal: str) -> Floats | None:
    if decimal == ".":
        with suppress(ValueError):
            return np.array(row, np.float64)
    # Journals star the correlations that are significant.
    numbers = [to_number(cell.rstrip("* ") if isinstance(cell, str) else cell, decimal) for cell in row]
    if any(number is None and _is_word(cell) for number, cell in zip(numbers, row, strict=True)):
        return None
    return np.array(numbers, np.float64)


def _judged(
    grid: Floats, header: list[str], names: list[str], asked: str | None
) -> tuple[_Square, Layout] | None:
    squares = list(_squares(grid, header, names))
    squares = [square for square in squares if square.names_agree] or squares
    if _lists_the_rows(header, names):
        squares = [square for square in squares if len(square.cells) == len(names)]
    for square in squares:
        if asked and _suits(square.cells, Layout(asked)):
            return square, Layout(asked)
        if not asked and (layout := guess_layout(square.cells, names_agree=square.names_agree)):
            return square, layout
    return None


def _suits(square: Floats, layout: Layout) -> bool:
    return has_diagonal(square) and (
        layout is Layout.SIMILARITIES or not np.nan_to_num(square.diagonal()).any()
    )


def _squares(grid: Floats, header: list[str], names: list[str]) -> Iterator[_Square]:
    """The squares that the grid may be a part of. A triangle may lack its empty row and its empty column."""
    height, width = grid.shape
    for size in (height, height + 1):
        if not size - 1 <= width <= size:
            continue
        for top, left in product(range(size - height + 1), range(size - width + 1)):
            cells = np.full((size, size), np.nan)
            cells[top : top + height, left : left + width] = grid
            known = ~np.isnan(cells)
            if (height, width) != (size, size) and np.triu(known, 1).any() and np.tril(known, -1).any():
                continue
            yield _Square(cells, *_names(size, [""] * top + names, header, left, has_names=bool(names)))


def _names(
    size: int, of_rows: list[str], header: list[str], left: int, *, has_names: bool
) -> tuple[list[str], bool]:
    """Each object's name, and whether rows and columns agree on them. A header may have a corner."""
    of_rows = of_rows + [""] * (size - len(of_rows))
    headers = [header, header[1:]] if has_names else [header]
    placed = [
        ([""] * start + each + [""] * size)[:size]
        for each in headers
        for start in (0, left)
        if start + len(each) <= size
    ]
    for of_columns in placed:
        both = [(row, column) for row, column in zip(of_rows, of_columns, strict=True) if row and column]
        if len(both) >= max(2, size - 2) and all(row.casefold() == column.casefold() for row, column in both):
            return [row or column for row, column in zip(of_rows, of_columns, strict=True)], True
    of_columns = placed[-1] if placed else [""] * size
    return [row or column for row, column in zip(of_rows, of_columns, strict=True)], False
