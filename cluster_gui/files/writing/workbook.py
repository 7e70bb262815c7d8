"""Excel workbooks (ECMA-376), streamed into the archive.

XlsxWriter rounds numbers to 16 digits, takes several times as long, and cannot be stopped as it packs.
"""

import re
from collections.abc import Iterator, Sequence
from html import escape
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np

from cluster_gui.core.arrays import Ints
from cluster_gui.core.errors import UserError
from cluster_gui.core.progress import portion
from cluster_gui.core.table import Column, Table
from cluster_gui.core.text import shown_width, tr
from cluster_gui.files.saving import replacing
from cluster_gui.files.writing.cells import batches, spelled

MOST_ROWS = 2**20 - 1  # Below the header.
MOST_COLUMNS = 2**14
_MOST_UNITS = 2**15 - 1  # Of UTF-16 in a cell. An emoji or a rare Chinese character takes two.
SAFE_LENGTH = _MOST_UNITS // 2  # A text of this many characters always fits.
_MEASURED_ROWS = 100
_NARROWEST = 12  # Of a column, in digits.
_WIDEST = 70
_ZIP64_CELLS = 15_000_000  # A sheet of more may pass 2 GB. Old programs do not read the larger zip format.

_XML = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f'xmlns="{_SCHEMAS}/spreadsheetml/2006/main"'
_RELATIONS = f"{_SCHEMAS}/officeDocument/2006/relationships"
_BOLD = ' s="1"'
_STYLES = (
    f"<styleSheet {_MAIN}>"
    '<fonts count="2"><font><sz val="11"/><name val="Calibri"/></font>'
    '<font><b/><sz val="11"/><name val="Calibri"/></font></fonts>'
    '<fills count="2"><fill><patternFill patternType="none"/></fill>'
    '<fill><patternFill patternType="gray125"/></fill></fills>'
    '<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>'
    '<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>'
    '<cellXfs count="2"><xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/>'
    '<xf numFmtId="0" fontId="1" fillId="0" borderId="0" xfId="0" applyFont="1"/></cellXfs>'
    '<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>'
    "</styleSheet>"
)
_FROZEN_HEADER = (
    '<sheetViews><sheetView workbookViewId="0">'
    '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>'
)
# What XML cannot hold is written _xHHHH_, and so is the underscore of a text that would then look like that.
_NOT_XML = r"\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff"
_UNWRITABLE = re.compile(rf"[{_NOT_XML}]|_(?=x[0-9A-Fa-f]{{4}}[_{_NOT_XML}])")


def write_workbook(sheets: Sequence[Table], path: Path) -> None:
    """A sheet for each table, named by its title."""
    for table in sheets:
        check_fits(table)
    sizes = [len(table) * len(table.columns) + 1 for table in sheets]
    with replacing(path) as temporary, ZipFile(temporary, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in _package([table.title for table in sheets]).items():
            archive.writestr(name, _XML + content)
        for place, table in enumerate(sheets):
            name = f"xl/worksheets/sheet{place + 1}.xml"
            with (
                portion(sum(sizes[:place]) / sum(sizes), sum(sizes[: place + 1]) / sum(sizes)),
                archive.open(name, "w", force_zip64=sizes[place] > _ZIP64_CELLS) as part,
            ):
                part.writelines(text.encode() for text in _sheet(table))


def check_fits(table: Table) -> None:
    if len(table) > MOST_ROWS or len(table.columns) > MOST_COLUMNS:
        raise UserError(
            tr(
                "A sheet holds at most {most_rows} rows and {most_columns} columns, and this table has "
                "{rows} and {columns}. Save it as CSV, which has no limit.",
                most_rows=MOST_ROWS,
                most_columns=MOST_COLUMNS,
                rows=len(table),
                columns=len(table.columns),
            )
        )


def _package(titles: list[str]) -> dict[str, str]:
    """The parts that tie the sheets together."""
    parts = [(f"worksheets/sheet{place + 1}.xml", "worksheet") for place in range(len(titles))]
    parts.append(("styles.xml", "styles"))
    types = "".join(
        f'<Override PartName="/xl/{name}" '
        f'ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.{kind}+xml"/>'
        for name, kind in [("workbook.xml", "sheet.main"), *parts]
    )
    sheets = "".join(
        f'<sheet name="{escape(title)}" sheetId="{number}" r:id="rId{number}"/>'
        for number, title in enumerate(titles, 1)
    )
    return {
        "[Content_Types].xml": f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
        '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        f'<Default Extension="xml" ContentType="application/xml"/>{types}</Types>',
        "_rels/.rels": _relationships([("xl/workbook.xml", "officeDocument")]),
        "xl/workbook.xml": f'<workbook {_MAIN} xmlns:r="{_RELATIONS}">'
        f"<bookViews><workbookView/></bookViews><sheets>{sheets}</sheets></workbook>",
        "xl/_rels/workbook.xml.rels": _relationships(parts),
        "xl/styles.xml": _STYLES,
    }


def _relationships(parts: list[tuple[str, str]]) -> str:
    listed = "".join(
        f'<Relationship Id="rId{number}" Type="{_RELATIONS}/{kind}" Target="{name}"/>'
        for number, (name, kind) in enumerate(parts, 1)
    )
    return f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{listed}</Relationships>'


def _sheet(table: Table) -> Iterator[str]:
    lettered = {_letters(number): column for number, column in enumerate(table.columns, 1)}
    measured = _measured_rows(table)
    widths = "".join(
        f'<col min="{number}" max="{number}" width="{_width(column, measured)}" customWidth="1"/>'
        for number, column in enumerate(table.columns, 1)
    )
    header = "".join(f'<c r="{at}1"{_BOLD}{_text(column.name)}</c>' for at, column in lettered.items())
    yield (
        f'{_XML}<worksheet {_MAIN}><dimension ref="A1:{_letters(len(lettered))}{len(table) + 1}"/>'
        f'{_FROZEN_HEADER}<cols>{widths}</cols><sheetData><row r="1">{header}</row>'
    )
    for rows in batches(table):
        lines = list(map(str, range(rows.start + 2, rows.stop + 2)))
        cells = [_cells(column, rows, at, lines) for at, column in lettered.items()]
        joined = map("".join, zip(*cells, strict=True))
        yield "".join(
            [
                # As in CSV, a row with nothing in it would be skipped.
                f'<row r="{line}">' + (row or f'<c r="A{line}"{_text("NA")}</c>') + "</row>"
                for line, row in zip(lines, joined, strict=True)
            ]
        )
    yield "</sheetData></worksheet>"


def _cells(column: Column, rows: slice, at: str, lines: list[str]) -> list[str]:
    cells = [""] * len(lines)
    if column.numbers is not None:
        numbers = zip(lines, spelled(column.numbers[rows]), strict=True)
        cells = [number and f'<c r="{at}{line}"><v>{number}</v></c>' for line, number in numbers]
        for row in np.flatnonzero(np.isinf(column.numbers[rows])):  # A sheet has no such number.
            cells[row] = f'<c r="{at}{lines[row]}"{_text(column.cell(rows.start + row))}</c>'
    if column.texts is None:
        return cells
    texts = column.texts[rows].tolist()
    written = {text: _text(text) for text in set(texts) if text is not None}
    return [
        cell if text is None else f'<c r="{at}{line}"{written[text]}</c>'
        for line, text, cell in zip(lines, texts, cells, strict=True)
    ]


def _text(text: str) -> str:
    """The rest of a cell's opening tag, and its content. An inline string is never taken for a formula."""
    if len(text) > SAFE_LENGTH and len(text.encode("utf-16-le", "surrogatepass")) > 2 * _MOST_UNITS:
        raise UserError(
            tr("The text that starts “{text}” is too long for Excel. Save the table as CSV.", text=text[:30])
        )
    safe = _UNWRITABLE.sub(lambda found: f"_x{ord(found[0]):04X}_", escape(text, quote=False))
    keep = "" if text == text.strip() else ' xml:space="preserve"'
    return f' t="inlineStr"><is><t{keep}>{safe}</t></is>'


def _letters(number: int) -> str:
    """Column 1 is A, and column 27 is AA."""
    return _letters((number - 1) // 26) + chr(ord("A") + (number - 1) % 26) if number else ""


def _measured_rows(table: Table) -> Ints:
    """The first rows, but for those with only a first cell, such as a note, which runs on to the right."""
    rows = np.arange(min(len(table), _MEASURED_ROWS))
    filled = [~column.take(rows).missing for column in table.columns[1:]]
    return rows[np.any(filled, axis=0)] if filled else rows


def _width(column: Column, rows: Ints) -> int:
    cells = [] if column.texts is None else [text for text in column.texts[rows] if text]
    longest = max(shown_width(text[:_WIDEST]) for text in [column.name, *cells])
    return min(max(longest + 2, _NARROWEST), _WIDEST)
