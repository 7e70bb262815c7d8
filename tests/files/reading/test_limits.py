"""Small files that claim to be huge, and copies that broke off."""

import importlib
import io
import json
import pickle
import pkgutil
import struct
import subprocess
import sys
import zipfile

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
import scipy.io
import scipy.sparse
import xlsxwriter
from pyarrow import parquet

import cluster_gui
from cluster_gui import UserError, read_table
from cluster_gui.files.reading import formats
from tests.files.reading.helpers import cells, saved
from tests.files.reading.writers import ods, packed, sav, xls, xlsb, zipped

POINTS = {(row, column): row + column / 4 + 0.1 for row in range(20) for column in range(2)}
ODS_POINTS = [(1, (1, row + 0.1), (1, row + 0.35), (1022, None)) for row in range(20)]
FRAME = pd.DataFrame({"x": np.arange(77) / 2, "y": 1.5})
CAPPED = """
import json, resource, sys
resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31))
from cluster_gui import UserError, read_table
for path in sys.argv[1:]:
    try:
        table = read_table(path)
        answer = f"{len(table)} x {len(table.columns)}. " + " ".join(map(str, table.notes))
    except UserError as error:
        answer = str(error)
    print(json.dumps(answer), flush=True)
"""


def xlsx(values, bold=()):
    def write(file):
        with xlsxwriter.Workbook(file) as book:
            sheet = book.add_worksheet()
            for place, value in values.items():
                sheet.write(*place, value)
            for address in bold:
                sheet.write(address, None, book.add_format({"bold": True}))

    return packed(write)


def changed(content, part, old, new):

    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    assert old in parts[part]
    return zipped(parts | {part: parts[part].replace(old, new)})


def claiming(content, rows, form="<i"):
    """A file of FRAME, with another number of rows in its header."""
    return content.replace(struct.pack(form, len(FRAME)), struct.pack(form, rows), 1)


def mat(value):
    return packed(lambda file: scipy.io.savemat(file, {"X": value}))


def repeated_parquet():

    def write(file):
        part = pa.table({f"c{place}": pa.nulls(1_000_000, pa.int8()) for place in range(26)})
        with parquet.ParquetWriter(file, part.schema) as writer:
            for _ in range(20):
                writer.write_table(part)

    return packed(write)


SHEET = "xl/worksheets/sheet1.xml"
HUGE = scipy.sparse.csc_array(([1.0], ([10**8], [9])))
CASES = {
    "stray.xlsx": (
        lambda: xlsx(POINTS | {(1_048_575, 89): "x"}),
        "20 x 2. Cells far from the table were left out: CL1048576.",
    ),
    "strays.xlsx": (
        lambda: xlsx(POINTS | {(0, 16_383): 1, (999_999, 0): 2}),
        "20 x 2. Cells far from the table were left out: XFD1, A1000000.",
    ),
    "undeclared.xlsx": (
        lambda: changed(xlsx(POINTS | {(1_048_575, 89): 1}), SHEET, b"A1:CL1048576", b"A1"),
        "20 x 2.",
    ),
    "bold.xlsx": (lambda: xlsx(POINTS, bold=["XFD1", "A1048576"]), "20 x 2."),
    "corners.xlsx": (lambda: xlsx({(0, 0): 1, (1_048_575, 16_383): 1}), "XFD1048576, past the limit"),
    "diagonal.xlsx": (lambda: xlsx({(9 * step, step): 1 for step in range(4000)}), "past the limit"),
    "strings.xlsx": (
        lambda: changed(
            xlsx(POINTS | {(0, 0): "x", (0, 1): "y"}),
            "xl/sharedStrings.xml",
            b'uniqueCount="2"',
            b'uniqueCount="2000000000"',
        ),
        "19 x 2.",
    ),
    "filler.xlsx": (
        lambda: changed(xlsx(POINTS), SHEET, b"<sheetData>", b"<sheetData>" + b" " * 190_000_000),
        "limit",
    ),
    "stray.xls": (lambda: xls(*[POINTS | {(65_535, 255): 1}] * 5), "IV65536, past the limit"),
    "stray.xlsb": (lambda: xlsb(POINTS | {(1_048_575, 89): 1}), "CL1048576, past the limit"),
    "padded.ods": (lambda: ods(*ODS_POINTS, (1_048_556, (1024, None))), "20 x 2."),
    "stray.ods": (lambda: ods(*ODS_POINTS, (1_000_000, (1024, None)), (1, (89, None), (1, 5))), "20 x 2."),
    "repeated.ods": (lambda: ods((1_000_000, (90, 1.5))), "CL1000000, past the limit"),
    "twice.arff": (lambda: "@attribute a real\n" * 10_000 + "@data\n" + "{1 2}\n" * 100_000, "limit"),
    "keys.json": (lambda: json.dumps([{f"k{row}": row} for row in range(9000)]), "hardly any keys"),
    "nested.json": (
        lambda: json.dumps({f"r{row}": {f"k{row}": row} for row in range(9000)}),
        "hardly any keys",
    ),
    "index.libsvm": (lambda: "1 1:0.5 2000000000:1\n", "limit"),
    "cells.libsvm": (lambda: "1 1:0.5 90000:1\n" * 12_000, "limit"),
    "sparse.npz": (lambda: packed(lambda file: scipy.sparse.save_npz(file, HUGE)), "limit"),
    "sparse.mat": (lambda: mat({"inside": HUGE}), "limit"),
    "struct.mat": (
        lambda: mat({"a": 1.5}).replace(
            struct.pack("<3I", 8, 1, 1), struct.pack("<3I", 8, 20_000, 20_000), 1
        ),
        "damaged",
    ),
    "rows.mat": (lambda: claiming(mat(FRAME.to_numpy()), 200_000_000), "damaged"),
    "rows.octave": (
        lambda: "# name: X\n# type: sparse matrix\n# nnz: 1\n# rows: 900000000\n# columns: 9\n1 1 1\n",
        "limit",
    ),
    "rows.sav": (lambda: claiming(sav(FRAME), 200_000_000), "damaged"),
    "rows.dta": (
        lambda: claiming(packed(lambda file: FRAME.to_stata(file, write_index=False)), 200_000_000),
        "damaged",
    ),
    "rows.parquet": (repeated_parquet, "limit"),
    "plain.parquet": (FRAME.to_parquet, "77 x 2."),
}


@pytest.mark.skipif(sys.platform != "linux", reason="needs a cap on the address space")
def test_each_opens_or_is_refused_within_two_gigabytes(tmp_path):
    paths = [saved(tmp_path, write(), name) for name, (write, _) in CASES.items()]
    done = subprocess.run([sys.executable, "-c", CAPPED, *paths], capture_output=True, timeout=120)
    answers = dict(zip(CASES, map(json.loads, done.stdout.splitlines()), strict=False))
    wrong = {name: answers.get(name) for name, (_, due) in CASES.items() if due not in answers.get(name, "")}
    assert not wrong, done.stderr


@pytest.mark.parametrize("encoding", ["ascii", "utf-16", "gbk"])
@pytest.mark.parametrize(("zeros", "after"), [(6, 0), (100, 0), (5000, 0), (4096, 50)])
def test_a_half_copied_file_is_refused(tmp_path, monkeypatch, encoding, zeros, after):
    monkeypatch.setattr(formats, "CHUNK_BYTES", 1000)
    content = ("身高,体重\n" + "1.5,2\n" * 300).encode(encoding, "replace")
    with pytest.raises(UserError, match="zero bytes"):
        read_table(saved(tmp_path, content + bytes(zeros) + content[len(content) - after :]))


def test_zero_bytes_that_are_no_damage(tmp_path):
    assert cells(read_table(saved(tmp_path, b"x,y\n1.5,2\n3,4\n\0"))) == [[1.5, 2], [3, 4]]
    with pytest.raises(UserError, match="binary"):
        read_table(saved(tmp_path, b"\x7fELF" + bytes(range(256)) + bytes(1000)))


def test_every_user_error_crosses_between_processes():
    for module in pkgutil.walk_packages(cluster_gui.files.__path__, "cluster_gui.files."):
        importlib.import_module(module.name)
    kinds = [UserError]
    for kind in kinds:
        kinds += kind.__subclasses__()
        error = kind("what happened")
        copy = pickle.loads(pickle.dumps(error))
        assert (type(copy), str(copy), vars(copy)) == (kind, str(error), vars(error))
    assert "NoNumbers" in [kind.__name__ for kind in kinds]
