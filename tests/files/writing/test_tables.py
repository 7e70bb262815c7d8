import csv
import itertools
from dataclasses import replace

import numpy as np
import openpyxl
import pytest

from cluster_gui import UserError, read_table
from cluster_gui.core.errors import Cancelled
from cluster_gui.core.progress import Monitor, monitored
from cluster_gui.core.table import Column, Role, Table
from cluster_gui.files.writing.workbook import MOST_ROWS
from cluster_gui.summary.tables import save_table
from cluster_gui.workspace.edits import add_rows, blank_table

suffixes = pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
TEXTS = [
    "=1+1",
    "-a",
    "+86 10",
    "@home",
    'say "hi"',
    "a,b",
    "a;b",
    "两\n行",
    "<b>&amp;",
    "_x0041_",
    "😀",
    "-5",
]


def texts(name, cells):
    return Column(name, Role.NAME, texts=np.array(cells, object))


def numbers(name, values):
    return Column(name, Role.FEATURE, np.array(values, float))


def cells(table):
    return {column.name: [column.cell(row) for row in range(len(table))] for column in table.columns}


def reopened(table, path):
    save_table(table, path)
    return read_table(path)


@suffixes
def test_numbers_keep_every_digit(tmp_path, suffix):
    random = np.random.default_rng(0)
    values = random.normal(size=12_000) * 10.0 ** random.integers(-300, 300, 12_000)
    values[:5] = [0.1 + 0.2, 1.7e9 + 0.001, np.nan, 5e-324, 2.0**53 + 2]
    table = Table((numbers("x", values), numbers("y", random.random(12_000)), numbers("z", range(12_000))))
    assert cells(reopened(table, tmp_path / f"数据{suffix}")) == cells(table)


@suffixes
def test_text_reopens_as_it_was(tmp_path, suffix):
    table = Table((texts("=名称", TEXTS), numbers("a,b", np.arange(len(TEXTS)) / 7)))
    assert cells(reopened(table, tmp_path / f"t{suffix}")) == cells(table)


@suffixes
@pytest.mark.parametrize("rows", [1, 2, 3, 40])
@pytest.mark.parametrize("known_class", [None, "2"])
def test_drawn_points_reopen_equal(tmp_path, suffix, rows, known_class):
    points = np.random.default_rng(rows).uniform(-5, 5, (2, rows)).round(3)
    table = add_rows(blank_table(), dict(zip("xy", points, strict=True)), known_class)
    again = reopened(table, tmp_path / f"t{suffix}")
    assert cells(again) == cells(table)
    assert [column.role for column in again.columns] == [column.role for column in table.columns]


@suffixes
def test_ids_stray_words_and_empty_rows_survive(tmp_path, suffix):
    source = tmp_path / "in.csv"
    source.write_text(
        "id,card,x\n007,110101199003071234,1.5\nNA,NA,NA\n010,110101199003071235,<0.1\n011,110101199003071236,4\n",
        "utf-8",
    )
    table = read_table(source)
    assert cells(table)["id"] == ["007", "", "010", "011"]
    assert cells(reopened(table, tmp_path / f"t{suffix}")) == cells(table)


def test_csv_is_marked_as_utf8_and_starts_no_formula(tmp_path):
    save_table(Table((texts("=a", TEXTS), numbers("x", [-1] * len(TEXTS)))), tmp_path / "t.csv")
    assert (tmp_path / "t.csv").read_bytes().startswith(b'\xef\xbb\xbf"\t=a",x\r\n')
    with (tmp_path / "t.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.reader(file))[1:]
    assert rows == [["\t" * (place < 4) + text, "-1"] for place, text in enumerate(TEXTS)]


def test_another_library_reads_the_workbook(tmp_path):
    wide = [numbers(f"v{place}", [place + 0.1 + 0.2, np.inf]) for place in range(30)]
    save_table(Table((texts("name", ["=1+1", " a\x01 "]), *wide)), tmp_path / "t.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "t.xlsx")["Data"]
    assert (sheet["A2"].value, sheet["A2"].data_type, sheet["A3"].value) == ("=1+1", "s", " a_x0001_ ")
    assert (sheet["AE1"].value, sheet["AE2"].value, sheet["AE3"].value) == ("v29", 29 + 0.1 + 0.2, "inf")
    assert sheet["A1"].font.bold and sheet.freeze_panes == "A2"


@pytest.mark.parametrize("text", ["_x0041\x01b", "_x0041\rb", "_x005F_x0041\x02b", "a_x0041"])
def test_text_like_an_escape_reads_back_before_a_control_character(tmp_path, text):
    table = Table((texts("name", [text, "b"]), numbers("x", [0.5, 1.5])))
    assert cells(reopened(table, tmp_path / "t.xlsx")) == cells(table)


def test_the_length_of_a_cell_counts_as_in_excel(tmp_path):
    save_table(Table((texts("x", ["😀" * 16_383 + "a", "字" * 32_767]),)), tmp_path / "t.xlsx")
    with pytest.raises(UserError, match="too long"):
        save_table(Table((texts("x", ["😀" * 16_384]),)), tmp_path / "t.xlsx")


def test_what_a_sheet_cannot_hold_is_refused(tmp_path):
    with pytest.raises(UserError, match="CSV"):
        save_table(Table((numbers("x", np.zeros(MOST_ROWS + 1)),)), tmp_path / "t.xlsx")
    with pytest.raises(UserError, match="too long"):
        save_table(Table((texts("x", ["a" * 40_000]),)), tmp_path / "t.xlsx")
    with pytest.raises(UserError, match="endings"):
        save_table(blank_table(), tmp_path / "t.xls")
    assert not list(tmp_path.iterdir())


@suffixes
def test_an_export_reports_progress_and_can_be_cancelled(tmp_path, suffix):
    seen = []

    def watch(fraction):
        seen.append(fraction)
        monitor.cancelled = fraction > 0.5

    monitor = Monitor(watch)
    with pytest.raises(Cancelled), monitored(monitor):
        save_table(replace(blank_table(), columns=(numbers("x", range(100_000)),)), tmp_path / f"t{suffix}")
    assert max(after - before for before, after in itertools.pairwise(seen)) < 0.2 and seen[-1] < 0.7
    assert not list(tmp_path.iterdir())
