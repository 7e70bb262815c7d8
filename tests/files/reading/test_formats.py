"""Workbooks, arrays, declared headers, JSON and points from code."""

import datetime
import io
import pickle
import zipfile

import numpy as np
import pandas as pd
import pytest
import scipy.io
import scipy.sparse
import xlsxwriter

from cluster_gui import UserError, read_table
from cluster_gui.core.table import ReadOptions
from cluster_gui.files.reading import AmbiguousTable, describe, preview, read_text
from tests.files.reading.helpers import cells, names, notes, roles, saved
from tests.files.reading.writers import xls, xlsb

POINTS = [[0, 0], [3, 8], [2.5, -2]]
FRAME = pd.DataFrame({"city": ["北京", "Oslo", "Rome"], "x": [0, 3, 2.5], "y": [0, 8, None]})
FRAME_CELLS = [["北京", 0, 0], ["Oslo", 3, 8], ["Rome", 2.5, None]]


def workbook(path, **sheets):
    with xlsxwriter.Workbook(path, {"default_date_format": "yyyy-mm-dd"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for place, row in enumerate(rows):
                sheet.write_row(place, 0, row)
    return path


@pytest.mark.parametrize("suffix", ["xlsx", "ods"])
def test_workbooks_under_any_name(tmp_path, suffix):
    FRAME.to_excel(tmp_path / f"a.{suffix}", index=False, startrow=2, startcol=1)
    table = read_table((tmp_path / f"a.{suffix}").rename(tmp_path / "表.csv"))
    assert (names(table), cells(table), table.source.used.skip) == (["city", "x", "y"], FRAME_CELLS, 2)


def test_the_first_sheet_with_data_is_the_default(tmp_path):
    path = workbook(
        tmp_path / "a.xlsx", blank=[], cover=[["Report"], ["Year", 2020]], 数据=POINTS, more=[[1, 2]]
    )
    table = read_table(path)
    assert (cells(table), table.source.used.sheet) == (POINTS, "数据")
    assert table.source.sheets == ("blank", "cover", "数据", "more")
    assert cells(read_table(path, sheet="more")) == cells(read_table(path, sheet="4")) == [[1, 2]]
    assert preview(path, ReadOptions(sheet="blank")).sheets == table.source.sheets
    with pytest.raises(AmbiguousTable, match="The file has: blank, cover"):
        read_table(path, sheet="other")


def test_a_sheet_as_people_lay_it_out(tmp_path):
    day = datetime.date(2020, 1, 2)
    rows = [
        ["表 1 各地区指标"],
        [None, None, None, "单位：万元"],
        ["地区", "日期", 2019, 2020],
        ["北京", day, 1.234, "1,5"],
        ["天津", day, 3.5, " 2,25 ", None, "2019", "first year"],
        [],
        ["河北", day, 5.5, "—"],
        ["合计", None, 10.234, 3.75],
        ["注：数据来自年鉴"],
    ]
    table = read_table(workbook(tmp_path / "a.xlsx", data=rows))
    assert names(table) == ["地区", "日期", "2019", "2020"]
    assert cells(table) == [
        ["北京", "2020-01-02", 1.234, 1.5],
        ["天津", "2020-01-02", 3.5, 2.25],
        ["河北", "2020-01-02", 5.5, None],
    ]
    assert "beside the table" in notes(table)


def test_the_first_sheet_with_measurements_opens_and_a_note_names_the_others(tmp_path):
    ids = [["样品编号", "产地"], *([number, "东西"[number % 2]] for number in range(1, 9))]
    table = read_table(workbook(tmp_path / "a.xlsx", 说明=ids, 成分=POINTS, blank=[], more=POINTS))
    assert cells(table) == POINTS
    assert notes(table) == "Sheet “成分” was read. The workbook also has: 说明, more."
    assert describe(table)["sheets"] == ["说明", "成分", "blank", "more"]
    assert not read_table(workbook(tmp_path / "b.xlsx", data=POINTS, blank=[])).notes
    assert read_table(workbook(tmp_path / "c.xlsx", words=[["a"]], ids=ids)).source.used.sheet == "ids"


@pytest.mark.parametrize("suffix", ["xlsx", "ods"])
def test_a_cell_merged_down_fills_its_rows(tmp_path, suffix):
    frame = pd.DataFrame({"region": list("NNSSS"), "town": list("abcde"), "x": [1.5, 2, 3, 4, 5]})
    frame.set_index(["region", "town"]).to_excel(tmp_path / f"a.{suffix}", startrow=2, startcol=1)
    assert cells(read_table(tmp_path / f"a.{suffix}")) == frame.to_numpy().tolist()


def test_choices_typed_into_a_sheet_are_no_decimals(tmp_path):
    rows = [["age", "likes"], [20, "1,2"], [31, 3], [45, "2,4"]]
    path = workbook(tmp_path / "a.xlsx", data=rows)
    assert cells(read_table(path)) == [[20, "1,2"], [31, "3"], [45, "2,4"]]
    assert cells(read_table(path, decimal=",")) == [[20, 1.2], [31, 3], [45, 2.4]]


@pytest.mark.parametrize("write", [xls, xlsb])
def test_binary_workbooks(tmp_path, write):
    assert cells(read_table(saved(tmp_path, write(dict(np.ndenumerate(POINTS)))))) == POINTS


def test_another_archive_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("word/document.xml", "")
    with pytest.raises(UserError, match="archive or a document"):
        read_table(tmp_path / "a.zip")


@pytest.mark.parametrize(
    ("array", "expected"),
    [
        (np.array(POINTS), POINTS),
        (np.asfortranarray(POINTS, ">f4"), POINTS),
        (np.array([POINTS]), POINTS),
        (np.array([1, 2], np.uint8), [[1], [2]]),
        (np.array([("a", 1.5), ("b", 2)], [("name", "U1"), ("x", float)]), [["a", 1.5], ["b", 2]]),
    ],
)
def test_npy(tmp_path, array, expected):
    np.save(tmp_path / "a.npy", array)
    assert cells(read_table(tmp_path / "a.npy")) == expected


@pytest.mark.parametrize(
    ("array", "message"),
    [
        (np.zeros((2, 3, 4, 5)), "2 × 3 × 4 × 5"),
        (np.ones((2, 2), complex), "Complex"),
        (np.zeros((0, 2)), "No column"),
    ],
)
def test_arrays_that_are_no_table(tmp_path, array, message):
    np.save(tmp_path / "a.npy", array)
    with pytest.raises(UserError, match=message):
        read_table(tmp_path / "a.npy")


def test_nothing_is_unpickled(tmp_path, monkeypatch):
    np.save(tmp_path / "a.npy", np.array([{"a": 1}, None]))
    monkeypatch.delattr(pickle, "load")
    with pytest.raises(UserError, match="Python objects"):
        read_table(tmp_path / "a.npy")


@pytest.mark.parametrize("suffix", ["npz", "mat"])
def test_the_largest_numeric_variable_is_the_default(tmp_path, suffix):
    path = tmp_path / f"a.{suffix}"
    variables = {
        "y": np.array([1, 2, 1]),
        "X": np.array(POINTS),
        "about": "words" * 9,
        "cube": np.ones((3, 3, 3)),
    }
    np.savez_compressed(path, **variables) if suffix == "npz" else scipy.io.savemat(path, variables)
    table = read_table(path)
    assert (cells(table), table.source.used.sheet, table.source.sheets) == (POINTS, "X", ("y", "X", "cube"))
    assert cells(read_table(path, sheet="y")) == [[1], [2], [1]]


@pytest.mark.parametrize(
    ("matrix", "version"), [(scipy.sparse.csc_array(POINTS), "5"), (np.array(POINTS), "4")]
)
def test_sparse_and_old_mat_files(tmp_path, matrix, version):
    scipy.io.savemat(tmp_path / "a.mat", {"X": matrix}, format=version)
    assert cells(read_table(tmp_path / "a.mat")) == POINTS


def test_arff():
    table = read_text(
        "% It's a test\n@RELATION r\n@attribute 'the name' string\n@ATTRIBUTE x REAL\n@attribute y {1.5,2}\n"
        "@attribute kind {0,noise}\n\n@data\n'O\\'Hara, J.',1,1.5,0\n% between\nb,?,2,noise\nc, 3, 2, 0\n"
    )
    assert (names(table), roles(table)) == (["the name", "x", "y", "kind"], "nffc")
    assert cells(table) == [["O'Hara, J.", 1, 1.5, "0"], ["b", None, 2, "noise"], ["c", 3, 2, "0"]]


def test_sparse_arff():
    text = "@relation r\n@attribute x numeric\n@attribute y numeric\n@data\n{}\n{0 3, 1 8}\n{1 2}"
    assert cells(read_text(text)) == [[0, 0], [3, 8], [0, 2]]


@pytest.mark.parametrize(
    "header",
    [
        "m#n\tcD#k\tx\ti#w",
        "n\tk\tx\tw\nstring\ta b\tc\tcontinuous\nmeta\tclass\t\tignore",
        "mS#n\tcD#k\tC#x\ti#w",
    ],
)
def test_orange(header):
    table = read_text(header + "\np\ta\t1\t5\nq\tb\t2\t6")
    assert (names(table), roles(table), len(table)) == (["n", "k", "x", "w"], "ncfi", 2)


def test_one_orange_prefix_counts_but_a_number_sign_is_none():
    table = read_text("a\tb\tc\ti#secret\n1.5\t2\t3\t750\n2.5\t1\t4\t707")
    assert (names(table), roles(table)) == (["a", "b", "c", "secret"], "fffi")
    assert names(read_text("x,y,z,S#1,C# skill\n1.5,2,3,4,5\n2.5,1,4,6,7"))[3:] == ["S#1", "C# skill"]


@pytest.mark.parametrize(
    "text",
    [
        *(FRAME.to_json(orient=orient) for orient in ("records", "columns", "index", "split")),
        FRAME.to_json(orient="records", lines=True),
        '{"count": 3, "result": {"rows": ' + FRAME.to_json(orient="records", indent=2) + "}}",
        '[["city", "x", "y"], ["北京", 0, 0], ["Oslo", 3, 8], ["Rome", 2.5, null]]',
        "// places\n" + FRAME.to_json(orient="records").replace("}]", "},]"),
        f"frame = pd.DataFrame({FRAME.to_dict('list')})\nprint(frame)",
    ],
)
def test_json(text):
    table = read_text(text)
    assert (names(table), cells(table)) == (["city", "x", "y"], FRAME_CELLS)


def test_nested_records_are_flattened():
    table = read_text('[{"at": [1, 2], "size": {"w": 3}}, {"at": [4, 5]}]')
    assert (names(table), cells(table)) == (["at.1", "at.2", "size.w"], [[1, 2, 3], [4, 5, None]])


@pytest.mark.parametrize(
    "text",
    [
        "[[0, 0], [3, 8], [2.5, -2]]",
        "[0, 0]\n[3, 8]\n[2.5, -2]",
        "data = [[0, 0], [3, 8], [2.5, -2]]",
        "import numpy as np\nX = np.array([\n  [0, 0],  # 1st (of 3)\n  [3, 8],\n  [2.5, "
        "-2],\n]).reshape(-1, 2)",
        "[[ 0.   0. ]\n [ 3.   8. ]\n [ 2.5 -2. ]]",
        "[(np.float64(0.0), np.int64(0)), (3, 8), (2.5, -2)]",
        "(0, 0)\n(3, 8)\n(2.5, -2)",
        "1. (0, 0)\n2. (3, 8)\n3. (2.5, -2)",
        "（0，0）、（3，8）、（2.5，−2）",
        "0,0; 3,8; 2.5,-2",
        "data = [[0, 0], [3, 8], [2.5, -2]]\nlabels = [0, 1, 0]\nshow(data, 2)",
        "X = [0 0; 3 8; 2.5 -2];",
        "X = [0, 0\n     3, 8\n     2.5, -2]  % three points",
        "double p[3][2] = {{0, 0}, {3, 8}, {2.5, -2}};",
        "Point(0, 0), Point(3, 8), Point(2.5, -2)",
        "x = [0, 3, 2.5]\ny = [0, 8, -2]",
        "x <- c(0, 3, 2.5)\ny <- c(0, 8, -2)",
    ],
)
def test_points_from_code(text):
    table = read_text(text)
    assert (cells(table), roles(table)) == (POINTS, "ff")


@pytest.mark.parametrize(
    "text",
    [
        "x1 = (0, 0), x2 = (3, 8), x3 = (2.5, -2)",
        "x1: 0, 0\nx2: 3, 8\nx3: 2.5, -2",
        "{x1(0 0), x2(3 8), x3(2.5 -2)}",
        "已知 3 个样本 x₁=(0,0)ᵀ，x₂=(3,8)ᵀ，x₃=(2.5,-2)ᵀ，取阈值 T=3",
        "x1 = [0, 0]^T\nx2 = [3, 8]^T\nx3 = [2.5, -2]^T",
        "{'x1': (0, 0), 'x2': (3, 8), 'x3': (2.5, -2)}",
    ],
)
def test_named_points_from_a_slide(text):
    table = read_text(text)
    assert cells(table) == [[f"x{place}", *point] for place, point in enumerate(POINTS, 1)]
    assert roles(table) == "nff"
    assert [column.name for column in table.columns] == ["name", "V1", "V2"]


@pytest.mark.parametrize(
    "text", ["[1, 2, 5, 9]", "data = [1, 2,\n 5, 9]", "{1, 2, 5, 9}", "[[1], [2], [5], [9]]"]
)
def test_a_flat_list_is_one_column(text):
    assert cells(read_text(text)) == [[1], [2], [5], [9]]


def test_brackets_in_a_table_do_not_make_it_points():
    assert cells(read_text("a (1, 2);1;2\nb (3, 4);3;(4)")) == [["a (1, 2)", 1, 2], ["b (3, 4)", 3, -4]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[[0, 0], [3, 8], [2", "never closes"),
        ("[[0, 0], [3, 8, 1]]", "Row 2 has a length of 3"),
        ('[{"x": 1},\n{"x": ', "truncated at line 2"),
        ('{"a": ' * 100_000, "nested too deeply"),
        ("@relation r\n@attribute x real\n", "no @data"),
    ],
    ids=range(5),
)
def test_broken_text_names_its_cause(text, message):
    with pytest.raises(UserError, match=message):
        read_text(text)


@pytest.mark.parametrize("suffix", ["npy", "npz", "mat", "xlsx"])
def test_a_truncated_file_is_called_so(tmp_path, suffix):
    whole, array = io.BytesIO(), np.arange(600.0).reshape(-1, 2)
    writers = {"npy": np.save, "npz": np.savez, "mat": lambda file, rows: scipy.io.savemat(file, {"X": rows})}
    writers.get(suffix, lambda file, rows: workbook(file, data=rows))(whole, array)
    with pytest.raises(UserError, match="truncated"):
        read_table(saved(tmp_path, whole.getvalue()[:-200], f"a.{suffix}"))


def test_a_mat_file_with_an_unknown_type_is_refused_before_scipy_crashes_on_it(tmp_path):
    scipy.io.savemat(tmp_path / "a.mat", {"X": np.ones((2, 2))})
    content = (tmp_path / "a.mat").read_bytes().replace(b"X\0\0\0\x09", b"X\0\0\0\xf0")
    with pytest.raises(UserError, match="damaged"):
        read_table(saved(tmp_path, content, "a.mat"))
