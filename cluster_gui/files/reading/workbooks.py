"""Excel and OpenDocument workbooks."""

import datetime
import io
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import IO, Any
from xml.etree import ElementTree

import numpy as np

from cluster_gui.core.errors import UserError
from cluster_gui.core.progress import checkpoint, portion
from cluster_gui.core.table import Column, Role, Table
from cluster_gui.core.text import Text, tr
from cluster_gui.files.reading import extents
from cluster_gui.files.reading.assembly import assemble, finish
from cluster_gui.files.reading.attempt import PREVIEW_ROWS, Attempt
from cluster_gui.files.reading.cells import Cell, Row, has_number, is_content, to_text
from cluster_gui.files.reading.columns import BATCH_CELLS, CHOICES, Piece, to_typed_pieces
from cluster_gui.files.reading.decimals import decimal_marks
from cluster_gui.files.reading.extents import Merge
from cluster_gui.files.reading.grids import content_rows, join_columns, lay_out
from cluster_gui.files.reading.listing import few
from cluster_gui.files.reading.problems import (
    MAX_LOADED_BYTES,
    MAX_SHEET_CELLS,
    MEGABYTE,
    NoNumbers,
    check_shape,
    check_size,
    unpacking,
)
from cluster_gui.files.reading.squares import may_be_matrix
from cluster_gui.files.reading.triangles import MOST_OTHER_LINES, matrix_in_rows

OTHER_SHEETS = Text("Sheet “{name}” was read. The workbook also has: {others}.")
_SAMPLE_ROWS = 120
_COVER_NUMBERS = 3  # A cover sheet may hold a year or a version.
_BLANK_SHEET_BYTES = 4096  # At most.
# The most repetitive sheets shrink about 200 times, so a file that grows far more is mostly filler.
_FREE_BYTES = 100 * MEGABYTE
_MOST_GROWTH = 400


def read_workbook(stream: IO[bytes], archive: zipfile.ZipFile | None, attempt: Attempt) -> Table:
    """The sheet that was asked for, else the first that has measurements. An .xls file is no `archive`."""
    with unpacking("Excel"):
        book = _Workbook(stream, archive)
    names = sorted(attempt.candidates(book.names), key=book.hidden.__contains__)
    found = []
    for name in names:
        attempt.notes, attempt.roles = [], {}
        attempt.use(sheet=name, layout=None, transpose=None)
        with unpacking("Excel"):
            sheet, merges = book.load(name, attempt.notes)
        try:
            table = assemble(_read_sheet(sheet, merges, attempt), attempt)
        except NoNumbers:
            continue
        numbers = sum((~column.missing).sum() for column in table.columns if column.numbers is not None)
        merit = (
            numbers > _COVER_NUMBERS,
            len(names) == 1 or table.layout.is_matrix or _has_measurements(table),
        )
        found.append((merit, table, attempt.used, attempt.lines))
        if all(merit):
            break
    if not found:
        raise NoNumbers
    _, table, attempt.used, attempt.lines = max(found, key=lambda reading: reading[0])
    with unpacking("Excel"):
        others = [name for name in names if name != attempt.used.sheet and book.shows_something(name)]
    if not others:
        return table
    note = Text(OTHER_SHEETS.template, name=attempt.used.sheet, others=few(others))
    return replace(table, notes=(note, *table.notes))


class _Workbook:
    """A workbook whose sheets are measured before the library loads them."""

    def __init__(self, stream: IO[bytes], archive: zipfile.ZipFile | None) -> None:
        from python_calamine import SheetTypeEnum, SheetVisibleEnum

        self._archive = archive
        self._merges: dict[str, list[Merge]] | None = None  # Of .ods, where the library cannot tell them.
        parts: list[zipfile.ZipInfo] = []  # Of .xlsx and .xlsb, whose sheets it loads one by one.
        if archive is None:
            extents.check_xls(stream)
        else:
            limit = min(MAX_LOADED_BYTES, _FREE_BYTES + _MOST_GROWTH * stream.seek(0, io.SEEK_END))
            check_size(sum(part.file_size for part in archive.infolist()), limit)
            if "content.xml" in archive.namelist():
                content, self._merges = extents.ods_without_gaps(archive.read("content.xml"))
                stream = stream if content is None else _repacked(archive, "content.xml", content)
            else:
                parts = _sheet_parts(archive)
        self._book = _opened(stream)
        self._parts = dict(zip(self._book.sheet_names, parts, strict=bool(parts)))
        sheets = [sheet for sheet in self._book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        self.names = [sheet.name for sheet in sheets]
        self.hidden = {sheet.name for sheet in sheets if sheet.visible != SheetVisibleEnum.Visible}

    def load(self, name: str, notes: list[Text]) -> tuple[Any, list[Merge]]:
        book = self._book
        if self._archive and (part := self._parts.get(name)):
            if part.filename.endswith(".bin"):
                extents.check_xlsb(self._archive.read(part), name)
            else:
                xml, strays = extents.xlsx_without_strays(self._archive.read(part), name)
                if strays:
                    book = _opened(_repacked(self._archive, part.filename, xml))
                    notes.append(Text("Cells far from the table were left out: {cells}.", cells=few(strays)))
                del xml
        sheet = book.get_sheet_by_name(name, load_merged_cells=self._merges is None)
        return sheet, sheet.merged_cell_ranges if self._merges is None else self._merges.get(name, [])

    def shows_something(self, name: str) -> bool:
        if name in self.hidden:
            return False
        if self._archive and (part := self._parts.get(name)):
            return part.file_size > _BLANK_SHEET_BYTES or extents.has_cells(
                self._archive.read(part), part.filename
            )
        return bool(self._book.get_sheet_by_name(name, load_merged_cells=False).height)


def _opened(stream: IO[bytes]) -> Any:
    from python_calamine import CalamineWorkbook, PasswordError

    stream.seek(0)
    try:
        return CalamineWorkbook.from_filelike(stream)
    except PasswordError as error:
        raise UserError(tr("The workbook has a password. Save a copy without one.")) from error


def _sheet_parts(archive: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
    """The part of the archive that holds each sheet, in the workbook's order."""
    parts = {part.filename.lower().replace("\\", "/"): part for part in archive.infolist()}
    if index := parts.get("xl/workbook.bin"):
        ids = list(extents.xlsb_relations(archive.read(index)))
    else:
        index = parts["xl/workbook.xml"]
        sheets = ElementTree.fromstring(archive.read(index)).iterfind(".//{*}sheet")
        ids = [value for sheet in sheets for key, value in sheet.items() if key.endswith("}id")]
    relations = ElementTree.fromstring(archive.read(parts[f"xl/_rels/{index.filename[3:].lower()}.rels"]))
    targets = {relation.get("Id"): relation.get("Target", "").lower() for relation in relations}
    return [parts["xl/" + targets[key].lstrip("/").removeprefix("xl/")] for key in ids]


def _repacked(archive: zipfile.ZipFile, changed: str, content: bytes) -> IO[bytes]:
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as copy:
        for name in archive.namelist():
            checkpoint()
            copy.writestr(name, content if name == changed else archive.read(name))
    return stream


def _has_measurements(table: Table) -> bool:
    """An id is a feature only for want of another, so it stops being one beside a sure measurement."""
    sure = Column("measurement", Role.FEATURE, np.sqrt(np.arange(len(table)) + 0.5))
    return any(column.role is Role.FEATURE for column in finish([*table.columns, sure], {}).columns[:-1])


def _read_sheet(sheet: Any, merges: list[Merge], attempt: Attempt) -> list[Column]:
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
    if may_be_matrix(attempt) and abs(sheet.height - skip - sheet.width) <= MOST_OTHER_LINES:
        rest = list(rows)
        if matrix := matrix_in_rows(sample + rest, attempt):
            return matrix
        rows = iter(rest)
    outline = lay_out(sample, attempt)
    point = "." if _lists_choices(sample[outline.body :]) else None
    marks = decimal_marks(sample[outline.body :], None, attempt.asked.decimal or point, attempt.notes)
    attempt.use(skip=skip + outline.top, decimal=marks[0])
    width = len(outline.names)
    body = content_rows(chain(sample[outline.body :], () if attempt.preview else rows), attempt)
    parts: list[list[Piece]] = []
    size = BATCH_CELLS // width + 1
    while batch := list(islice(body, size)):
        checkpoint(0.8 * min(1, len(parts) * size / sheet.height))
        parts.append(to_typed_pieces([row if len(row) <= width else row[:width] for row in batch], width))
    with portion(0.8, 1):
        return join_columns(outline.names, parts, marks)


def _lists_choices(rows: list[Row]) -> bool:
    """Whether texts such as 1,3 are answers: the sheet stores its numbers as numbers, and has no 2,25."""
    cells = list(chain.from_iterable(rows))
    texts = [cell.strip() for cell in cells if isinstance(cell, str) and "," in cell and has_number([cell])]
    return bool(texts) and all(map(CHOICES.fullmatch, texts)) and float in map(type, cells)


def _rows(sheet: Any) -> Iterator[Row]:
    if sheet.height:
        rows = sheet.iter_rows()
        while True:
            with unpacking("Excel"):
                batch = list(islice(rows, BATCH_CELLS // sheet.width + 1))
            if not batch:
                return
            checkpoint()
            if set(map(type, chain.from_iterable(batch))) == {float}:
                yield from batch
                continue
            for row in batch:
                blank = row.count("") == len(row)
                yield () if blank else [cell if type(cell) in (float, str) else _cell(cell) for cell in row]


def _filled_down(rows: Iterator[Row], merges: list[Merge], first_column: int) -> Iterator[Row]:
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
