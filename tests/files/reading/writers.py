"""The bytes of small files in binary formats."""

import io
import struct
import tempfile
import zipfile
from itertools import groupby
from pathlib import Path

import pyreadstat
import xlwt

OCTAVE = """# Created by Octave 8.4.0
# name: y
# type: int32 matrix
# ndims: 2
 3 1
  1
  2
  1


# name: X
# type: matrix
# rows: 3
# columns: 2
 0 0
 3 8
 2.5 NA


# name: about
# type: string
# elements: 1
# length: 3
1 2


# name: S
# type: sparse matrix
# nnz: 1
# rows: 2
# columns: 2
2 1 7.5


# name: k
# type: scalar
2
"""


def packed(write):
    buffer = io.BytesIO()
    write(buffer)
    return buffer.getvalue()


def zipped(parts):
    def write(file):
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in parts.items():
                archive.writestr(name, content)

    return packed(write)


def sav(frame, **options):
    with tempfile.TemporaryDirectory() as folder:
        pyreadstat.write_sav(frame, path := Path(folder, "a.sav"), **options)
        return path.read_bytes()


def xls(*sheets):
    """Each sheet maps rows and columns to numbers."""
    book = xlwt.Workbook()
    for place, values in enumerate(sheets):
        sheet = book.add_sheet(f"s{place}")
        for (row, column), value in values.items():
            sheet.write(row, column, value)
    return packed(book.save)


def xlsb(values):
    """No library writes this format."""

    def record(kind, content=b""):
        return (
            bytes([kind] if kind < 128 else [kind % 128 + 128, kind // 128]) + bytes([len(content)]) + content
        )

    def text(words):
        return struct.pack("<I", len(words)) + words.encode("utf-16-le")

    sheet = record(129) + record(148, bytes(16)) + record(145)
    for row, places in groupby(sorted(values), lambda place: place[0]):
        sheet += record(0, struct.pack("<I21x", row))
        sheet += b"".join(record(5, struct.pack("<I4xd", place[1], values[place])) for place in places)
    listed = record(156, struct.pack("<II", 0, 1) + text("rId1") + text("data"))
    kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    relation = '<Relationships><Relationship Id="rId1" Type="{}/{}" Target="{}"/></Relationships>'.format
    return zipped(
        {
            "_rels/.rels": relation(kind, "officeDocument", "xl/workbook.bin"),
            "xl/workbook.bin": record(131) + record(143) + listed + record(144) + record(132),
            "xl/_rels/workbook.bin.rels": relation(kind, "worksheet", "worksheets/sheet1.bin"),
            "xl/worksheets/sheet1.bin": sheet + record(146) + record(130),
        }
    )


def ods(*rows):
    """Each row is its number of repeats and its cells, and each cell its repeats and a number or None."""

    def cell(repeats, value):
        content = "" if value is None else f' office:value-type="float" office:value="{value}"'
        return f'<table:table-cell table:number-columns-repeated="{repeats}"{content}/>'

    body = "".join(
        f'<table:table-row table:number-rows-repeated="{repeats}">'
        f"{''.join(cell(*each) for each in cells)}</table:table-row>"
        for repeats, *cells in rows
    )
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest:manifest/>",
            "content.xml": "<office:document-content><office:body><office:spreadsheet>"
            f'<table:table table:name="data">{body}<calcext:condition calcext:value="1"/></table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        }
    )
