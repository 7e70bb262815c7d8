"""Excel and OpenDocument workbooks."""

import datetime
import re
import zipfile
from collections.abc import Iterator
from itertools import chain, islice
from typing import IO, Any

from cluster_gui.core.errors import UserError
from cluster_gui.core.progress import checkpoint, portion
from cluster_gui.core.table import Column, Table
from cluster_gui.core.text import tr
from cluster_gui.files.reading.assembly import assemble
from cluster_gui.files.reading.attempt import PREVIEW_ROWS, Attempt
from cluster_gui.files.reading.cells import Cell, Row, is_content, to_text
from cluster_gui.files.reading.columns import BATCH_CELLS, Piece, compact, to_pieces
from cluster_gui.files.reading.decimals import decimal_marks
from cluster_gui.files.reading.grids import join_columns, lay_out
from cluster_gui.files.reading.problems import (
    MAX_SHEET_CELLS,
    NoNumbers,
    check_shape,
    unpacking,
)

_Range = tuple[tuple[int, int], tuple[int, int]]  # The first and the last cell, as row and column.

_SAMPLE_ROWS = 120
_LAST_CELL = re.compile(rb'<(?:\w+:)?dimension ref="[A-Z]+\d+:([A-Z]{1,3})(\d{1,9})"')


def read_workbook(stream: IO[bytes], attempt: Attempt, *, has_merges: bool = True) -> Table:
    """The sheet that was asked for, else the first that holds a table of numbers.

    `has_merges` is whether the library can tell this format's merged cells.
    """
    from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

    with unpacking("Excel"):
        try:
            book = CalamineWorkbook.from_filelike(stream)
        except PasswordError as error:
            raise UserError(tr("The workbook has a password. Save a copy without one.")) from error
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    hidden = {sheet.name for sheet in sheets if sheet.visible != SheetVisibleEnum.Visible}
    names = sorted(attempt.candidates([sheet.name for sheet in sheets]), key=hidden.__contains__)
    fallback = None  # A cover sheet with a year on it is a table only if no other sheet is.
    for name in names:
        with unpacking("Excel"):
            sheet = book.get_sheet_by_name(name, load_merged_cells=has_merges)
        attempt.notes, attempt.roles = [], {}
        attempt.use(sheet=name)
        try:
            table = assemble(
                _read_sheet(sheet, sheet.merged_cell_ranges if has_merges else [], attempt), attempt
            )
        except NoNumbers:
            continue
        if sum((~column.missing).sum() for column in table.columns if column.numbers is not None) > 3:
            return table
        fallback = fallback or (table, attempt.used, attempt.lines)
    if fallback is None:
        raise NoNumbers
    table, attempt.used, attempt.lines = fallback
    return table


def check_sheet_extents(archive: zipfile.ZipFile) -> None:
    """The library lays a sheet out in full, so one stray cell in a far corner would exhaust the memory."""
    for name in archive.namelist():
        if name.startswith("xl/worksheets/") and name.endswith(".xml"):
            with archive.open(name) as sheet:
                corner = _LAST_CELL.search(sheet.read(4096))
            if corner:
                columns = sum(
                    (letter - ord("A") + 1) * 26**place for place, letter in enumerate(corner[1][::-1])
                )
                check_shape(int(corner[2]), columns, MAX_SHEET_CELLS)


def _read_sheet(sheet: Any, merges: list[_Range], attempt: Attempt) -> list[Column]:
    check_shape(sheet.height, sheet.width, MAX_SHEET_CELLS)
    skip = attempt.asked.skip or 0
    rows = _filled_down(_rows(sheet), merges, sheet.start[1] if sheet.height else 0)
    above = list(islice(rows, skip))
    sample: list[Row] = []
    content = 0
    for row in rows:
        sample.append(row)
        content += is_content(row)
        if content >= (PREVIEW_ROWS if attempt.preview else _SAMPLE_ROWS):
            break
    attempt.lines = ["\t".join(map(to_text, row)).rstrip() for row in (above + sample)[:PREVIEW_ROWS]]
    layout = lay_out(sample, attempt)
    marks = decimal_marks(sample[layout.body :], None, attempt.asked.decimal)
    attempt.use(skip=skip + layout.top, decimal=marks[0])
    width = len(layout.names)
    body = filter(is_content, chain(sample[layout.body :], () if attempt.preview else rows))
    parts: list[list[Piece]] = []
    size = BATCH_CELLS // width + 1
    while batch := list(islice(body, size)):
        checkpoint(0.8 * min(1, len(parts) * size / sheet.height))
        pieces = to_pieces([row[:width] for row in batch], width)
        parts.append([piece if _holds_text(piece) else compact(piece) for piece in pieces])
    with portion(0.8, 1):
        return join_columns(layout.names, parts, marks)


def _holds_text(piece: Piece) -> bool:
    return str in map(type, piece[piece != ""])


def _rows(sheet: Any) -> Iterator[Row]:
    if sheet.height:
        rows = sheet.iter_rows()
        while True:
            with unpacking("Excel"):
                batch = list(islice(rows, BATCH_CELLS // sheet.width + 1))
            if not batch:
                return
            checkpoint()
            for row in batch:
                blank = row.count("") == len(row)
                yield () if blank else [cell if type(cell) in (float, str) else _cell(cell) for cell in row]


def _filled_down(rows: Iterator[Row], merges: list[_Range], first_column: int) -> Iterator[Row]:
    """A cell that is merged down its column holds its value in each of those rows."""
    ends = {(top, left - first_column): bottom for (top, left), (bottom, right) in merges if left == right}
    if not ends:
        yield from rows
        return
    spans: dict[int, tuple[int, Cell]] = {}  # For a column, the last row of its latest merge and the value.
    for place, row in enumerate(rows):
        cells = list(row)
        for column, cell in enumerate(row):
            if (place, column) in ends:
                spans[column] = ends[place, column], cell
            elif column in spans and place <= spans[column][0]:
                cells[column] = spans[column][1]
        yield cells


def _cell(value: object) -> Cell:
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return str(value.date())
    return float(value) if type(value) is int else str(value)
