"""How far the sheets of a workbook reach, found before the library loads them.

It lays a sheet out in full, so one stray cell in a far corner would exhaust the memory and end the process.
"""

import math
import re
import struct
from array import array
from collections.abc import Iterator
from html import unescape
from itertools import chain, pairwise
from typing import IO

import numpy as np

from cluster_gui.core.arrays import Flags, Ints
from cluster_gui.core.errors import UserError
from cluster_gui.core.progress import checkpoint
from cluster_gui.core.text import tr
from cluster_gui.files.reading.problems import MAX_SHEET_CELLS, check_shape, is_too_sparse

Merge = tuple[tuple[int, int], tuple[int, int]]  # The first and the last cell, as row and column.

_FAR = 100  # So many empty rows or columns part a stray cell from the table.
_MOST_STRAYS = 100
_SMALL_SHEET = 100_000  # Cells that are laid out in no time.
_WINDOW_BYTES = 2**23  # Searched between checkpoints.
_XLSX_REFERENCE = re.compile(rb""" r=["'][A-Z]*(\d+)""")
_XLSX_FILLED = re.compile(
    rb"""(?s)<((?:\w+:)?c)(?=\s)[^>]*? r=["']([A-Z]{1,3})(\d{1,9})["'][^>]*+(?<!/)>(?!\s*</).*?</\1>"""
)
_ODS_SHEET = re.compile(rb"<table:table(?=\s)")
_ODS_NAME = re.compile(rb"""table:name=(["'])(.*?)\1""")
_ODS_VALUE = b"office:value"
_ODS_CELL_BYTES = 60  # A cell with a value takes at least so many.
_ODS_ROW = re.compile(rb"<table:table-row(?=[\s/>])")
_ODS_ROWS = re.compile(rb"""number-rows-repeated=["'](\d+)""")
_ODS_COLUMNS = re.compile(rb"""number-columns-repeated=["'](\d+)""")
_ODS_MERGE = re.compile(rb"""number-rows-spanned=["'](\d+)""")
_ODS_WIDE = re.compile(rb"""number-columns-spanned=["'](?!1["'])""")
_XLS_CELLS = {0x06, 0xD6, 0xFD, 0x203, 0x204, 0x205, 0x27E}  # The records of cells that hold a value.
_XLS_RUN = 0xBD  # Neighboring numbers, of six bytes each.
_XLS_END = 0x0A
_XLSB_ROW = 0
_XLSB_CELLS = range(2, 12)
_XLSB_SHEET = 156


def xlsx_without_strays(xml: bytes, name: str) -> tuple[bytes, list[str]]:
    """A sheet's XML without the few cells that lie far from the others, and their addresses."""
    if _is_compact(xml):
        return xml, []
    rows = array("q")
    columns = array("q")
    for cell in _XLSX_FILLED.finditer(xml):
        checkpoint()
        rows.append(int(cell[3]) - 1)
        columns.append(sum((letter - 64) * 26**place for place, letter in enumerate(cell[2][::-1])) - 1)
    places = np.array([rows, columns])
    if not rows:
        return xml, []
    is_stray = _is_far(places[0]) | _is_far(places[1])
    if is_stray.sum() > min(_MOST_STRAYS, (len(rows) - 1) // 2):
        is_stray[:] = False
    _check_cells(name, *places[:, ~is_stray])
    strays = [_address(row, column) for row, column in places.T[is_stray].tolist()]
    if strays:
        verdicts = iter(is_stray.tolist())
        xml = _XLSX_FILLED.sub(lambda cell: b"" if next(verdicts) else cell[0], xml)
    return xml, strays


def ods_without_gaps(xml: bytes) -> tuple[bytes | None, dict[str, list[Merge]]]:
    """The XML with long runs of empty rows cut short, if it has any, and the merged cells of each sheet."""
    merges: dict[str, list[Merge]] = {}
    gaps = []  # Where the XML counts a long run.
    spanned = written = 0  # The library loads all sheets at once.
    for sheet_start, sheet_end in _spans(_ODS_SHEET, xml, 0, len(xml)):
        named = _ODS_NAME.search(xml, sheet_start)
        name = unescape(named[2].decode()) if named else ""
        merges[name] = []
        has_merges = xml.find(b"number-rows-spanned", sheet_start, sheet_end) >= 0
        height = width = 0
        last_value = xml.rfind(_ODS_VALUE, sheet_start, sheet_end)
        for start, end in _spans(_ODS_ROW, xml, sheet_start, last_value + 1):
            checkpoint()
            row = xml[start : xml.find(b">", end - 1) + 1]  # The last one ends with its last value.
            count = int(repeat[1]) if (repeat := _ODS_ROWS.search(row, 0, row.find(b">"))) else 1
            if (last := row.rfind(_ODS_VALUE)) >= 0:
                width = max(width, _ods_cells(row, row.find(b">", last)))
                written += len(row) // _ODS_CELL_BYTES
                merges[name] += _ods_merges(row, height) if has_merges else ()
            elif repeat and count > _FAR and b"covered" not in row:
                count = _FAR
                gaps.append((start + repeat.start(1), start + repeat.end(1)))
            height += count
        spanned += height * width
        _check_span(name, height - 1, width - 1, spanned, written)
    if not gaps:
        return None, merges
    cuts = [0, *chain.from_iterable(gaps), len(xml)]
    return (b"%d" % _FAR).join(
        xml[start:end] for start, end in zip(cuts[::2], cuts[1::2], strict=True)
    ), merges


def check_xls(stream: IO[bytes]) -> None:
    import olefile

    file = olefile.OleFileIO(stream)
    data = next((file.openstream(name).read() for name in ("Workbook", "Book") if file.exists(name)), b"")
    record = struct.Struct("<4H")
    end = len(data)
    data += bytes(record.size)
    rows = array("q")
    columns = array("q")
    start = sheet = spanned = written = 0
    while start < end:
        kind, size, row, column = record.unpack_from(data, start)
        start += 4 + size
        if kind in _XLS_CELLS:
            rows.append(row)
            columns.append(column)
        elif kind == _XLS_RUN:
            places = range(column, column + size // 6 - 1)
            rows.extend([row] * len(places))
            columns.extend(places)
        elif kind == _XLS_END:
            checkpoint()
            spanned += _check_cells(str(sheet), np.array(rows), np.array(columns), spanned, written)
            written += len(rows)
            sheet += 1
            del rows[:], columns[:]


def check_xlsb(data: bytes, name: str) -> None:
    rows = array("q")
    columns = array("q")
    row = 0
    for kind, start in _xlsb_records(data):
        if kind in _XLSB_CELLS:
            rows.append(row)
            columns.append(int.from_bytes(data[start : start + 4], "little"))
        elif kind == _XLSB_ROW:
            checkpoint()
            row = int.from_bytes(data[start : start + 4], "little")
    _check_cells(name, np.array(rows), np.array(columns))


def has_cells(part: bytes, filename: str) -> bool:
    """Whether a sheet of an .xlsx or .xlsb file holds any value."""
    if filename.endswith(".bin"):
        return any(kind in _XLSB_CELLS for kind, _ in _xlsb_records(part))
    return bool(re.search(rb"</(?:\w+:)?(?:v|is)>", part))


def xlsb_relations(workbook: bytes) -> Iterator[str]:
    """For each sheet, the id under which the archive lists its part."""
    for kind, start in _xlsb_records(workbook):
        if kind == _XLSB_SHEET:
            (length,) = struct.unpack_from("<I", workbook, start + 8)
            yield workbook[start + 12 : start + 12 + 2 * length].decode("utf-16-le")


def _xlsb_records(data: bytes) -> Iterator[tuple[int, int]]:
    """Each record's type and where its content starts. Types and sizes have seven bits to a byte."""
    start = 0
    while start < len(data):
        kind = data[start]
        if kind > 127:
            start += 1
            kind += 128 * (data[start] - 1)
        size = 0
        for shift in (0, 7, 14, 21):
            start += 1
            size += (data[start] & 127) << shift
            if data[start] < 128:
                break
        yield kind, start + 1
        start += 1 + size


def _is_compact(xml: bytes) -> bool:
    """A quick proof that a sheet spans no more cells than it has bytes, from the lengths of its addresses."""
    if not (last := _XLSX_REFERENCE.match(xml, max(0, xml.rfind(b" r=")))):
        return b" r=" not in xml
    letters = int(math.log(min(_SMALL_SHEET + len(xml), MAX_SHEET_CELLS) / (int(last[1]) + 1), 26))
    beyond = re.compile(rb""" r=["'](?:[A-Z]{%d}|[A-Z]+\d{%d})""" % (max(0, letters) + 1, len(last[1]) + 1))
    for start in range(0, len(xml), _WINDOW_BYTES):
        checkpoint()
        if beyond.search(xml, start, start + _WINDOW_BYTES + 20):
            return False
    return True


def _is_far(places: Ints) -> Flags:
    """Which of these rows, or columns, a wide gap parts from the middle one."""
    used = np.unique(places)
    islands = np.searchsorted(used[1:][np.diff(used) > _FAR], places, side="right")
    return np.asarray(islands != np.bincount(islands).argmax())


def _spans(tag: re.Pattern[bytes], xml: bytes, start: int, end: int) -> Iterator[tuple[int, int]]:
    """From each of these tags to the next."""
    return pairwise(chain((match.start() for match in tag.finditer(xml, start, end)), [end]))


def _ods_cells(row: bytes, end: int) -> int:
    """How many columns the cells before `end` take."""
    cells = row.count(b"<table:table-cell", 0, end) + row.count(b"<table:covered-table-cell", 0, end)
    return cells + sum(int(count) - 1 for count in _ODS_COLUMNS.findall(row, 0, end))


def _ods_merges(row: bytes, top: int) -> Iterator[Merge]:
    """The cells that are merged down one column."""
    for merge in _ODS_MERGE.finditer(row):
        start = row.rfind(b"<", 0, merge.start())
        if not _ODS_WIDE.search(row, start, row.find(b">", start)):
            column = _ods_cells(row, start)
            yield (top, column), (top + int(merge[1]) - 1, column)


def _check_cells(name: str, rows: Ints, columns: Ints, spanned: int = 0, written: int = 0) -> int:
    """How many cells these span. `spanned` and `written` count those of the sheets loaded with them."""
    if not len(rows):
        return 0
    span = (int(np.ptp(rows)) + 1) * (int(np.ptp(columns)) + 1)
    _check_span(name, int(rows.max()), int(columns.max()), spanned + span, written + len(rows))
    return span


def _check_span(name: str, last_row: int, last_column: int, spanned: int, written: int) -> None:
    if is_too_sparse(spanned, written):
        raise UserError(
            tr(
                "Sheet “{name}” reaches to cell {cell}, past the limit for a sheet of almost only empty or "
                "repeated cells. Delete the cells far from the table, or copy it to a new workbook.",
                name=name,
                cell=_address(last_row, last_column),
            )
        )
    check_shape(spanned, 1, MAX_SHEET_CELLS)


def _address(row: int, column: int) -> str:
    letters = ""
    while column >= 0:
        letters = chr(ord("A") + column % 26) + letters
        column = column // 26 - 1
    return f"{letters}{row + 1}"
