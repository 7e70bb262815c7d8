"""Delimited text: its dialects, what stands around the table, and lines that do not fit."""

import gzip

import pytest

from cluster_gui import UserError, read_table
from cluster_gui.core.table import ReadOptions
from cluster_gui.files.reading import AmbiguousTable, describe, formats, preview, read_text
from cluster_gui.files.reading.cells import to_number
from tests.files.reading.helpers import cells, names, notes, roles, saved

XY = [[1.5, 2], [3, 4.25], [-5, 6]]


@pytest.mark.parametrize(
    "text",
    [
        "x,y\n1.5,2\n3,4.25\n-5,6",
        "x, y\r1.5, 2\r3, 4.25\r-5, 6\r",
        "x,y\r\r\n1.5,2\r\r\n3,4.25\r\r\n-5,6\r\r\n",
        "x;y\n1,5;2\n3;4,25\n-5;6",
        "x y\n1,5 2\n3 4,25\n-5 6",
        'x,y\n"1,5",2\n3,"4,25"\n-5,6',
        "x，y\n1.5，2\n3,4.25\n－５，６",
        "x\u3000y\n1.5\u30002\n3\xa04.25\n−5 6",
        "x\t\ty\t\n1.5\t\t2\t\n3\t4.25\n-5\t\t\t6",
        "x,y\n1.5,2,\n3,4.25,\n-5,6,",
        "x,y,\n1.5,2\n3,4.25\n-5,6",
        ",,\n,x,y\n,1.5,2\n,,\n,3,4.25\n,-5,6\n,,",
        "sep=|\nx|y\n1.5|2\n3|4.25\n-5|6",
        "| x | y |\n|---|:-:|\n| 1.5 | 2 |\n| 3 | 4.25 |\n| -5 | 6 |",
        "```csv\nx,y\n1.5,2\n3,4.25\n-5,6\n```",
        "# x y\n1.5 2\n3 4.25\n-5 6",
        '# made by "someone\nx,y\n1.5,2\n# 7,8\n3,4.25\n-5,6',
        "Survey of 2020, part 2\n\nx,y\n1.5,2\n3,4.25\n-5,6",
        "My data\nx y\n1.5 2\n3 4.25\n-5 6",
        "Year,2020\nRows,3\n\nx,y\n1.5,2\n3,4.25\n-5,6",
        "3\nx,y\n1.5,2\n3,4.25\n-5,6",
        "x,y\n(cm),(kg)\n1.5,2\n3,4.25\n-5,6",
        "x,y\n,cm\n1.5,2\n3,4.25\n-5,6",
        "x    y\n---  ---\n1.5  2\n3  4.25\n-5  6",
        "Size,\nx,y\n1.5,2\n3,4.25\n-5,6",
        "x,y\n1.5,2\n3,4.25\nx,y\n-5,6",
        "x,y\n1.5,2\n3,4.25\n-5,6\n数据来源：统计局,\n",
        "x y\n1.5 2 # the first\n3 4.25\n-5 6\nSource: survey of 2020",
    ],
)
def test_forms_of_one_table(text):
    table = read_text(text)
    assert (names(table), cells(table)) == (["x", "y"], XY)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1,5\n2,7\n3,1", [[1, 5], [2, 7], [3, 1]]),
        ("1 2", [[1, 2]]),
        ("7\n8\n9", [[7], [8], [9]]),
        ("100 200\n300 400", [[100, 200], [300, 400]]),
        ("1,5\n2\n3,25\n4", [[1.5], [2], [3.25], [4]]),
        ("2\n1,2,3\n4,5,6", [[1, 2, 3], [4, 5, 6]]),
        ("2,,\n1,2,3\n4,5,6", [[1, 2, 3], [4, 5, 6]]),
        ("6 2\n" + "0.5 1\n" * 6, [[0.5, 1]] * 6),
        ("2 3\n1 2 3\n4 5 6", [[1, 2, 3], [4, 5, 6]]),
        ("1,2\n4,5,6\n6,7,8", [[1, 2, None], [4, 5, 6], [6, 7, 8]]),
        ("2 2\n0 1\n1 0", [[2, 2], [0, 1], [1, 0]]),
        ("0,1\n2.5,3.5\n4.5,5.5", [[0, 1], [2.5, 3.5], [4.5, 5.5]]),
        ("1,2,3,4\n5,6,7,8", [[1, 2, 3, 4], [5, 6, 7, 8]]),
        ("2001,2005\n1999,2010\n1987,1990", [[2001, 2005], [1999, 2010], [1987, 1990]]),
        ("?,?,3\n4,5,6\n7,8,9", [[None, None, 3], [4, 5, 6], [7, 8, 9]]),
        ("#N/A,3\n4,5\nNA,NA\n6,7", [[None, 3], [4, 5], [None, None], [6, 7]]),
        ("1.5,oops,3\n4,5,6\n7,8,9", [[1.5, None, 3], [4, 5, 6], [7, 8, 9]]),
        ("New York 1 2\nOslo 3 4\nSan Jose 5 6", [["New York", 1, 2], ["Oslo", 3, 4], ["San Jose", 5, 6]]),
        ("Site 1\t1.5\t2\nSite 2\t3\t4", [["Site 1", 1.5, 2], ["Site 2", 3, 4]]),
        ('"a" "1,234,567" "2"\n"b" "7,654,321" "3"', [["a", 1234567, 2], ["b", 7654321, 3]]),
        ("#1,5,6\n#2,7,8", [["#1", 5, 6], ["#2", 7, 8]]),
        ('"a\nb",1\n"c ""d""",2\n5" nail,3', [["a\nb", 1], ['c "d"', 2], ['5" nail', 3]]),
        ("NA,1\nNO,2\nDE,3", [["NA", 1], ["NO", 2], ["DE", 3]]),
        ("1,234\t5\n987\t6", [[1234, 5], [987, 6]]),
        ("1,234;5,678\n2,345;6,789", [[1.234, 5.678], [2.345, 6.789]]),
        ("1.234,5;1.500\n2,5;7", [[1234.5, 1500], [2.5, 7]]),
        ("1,5;0.25;2,5\n2,5;0.75;3,5", [[1.5, 0.25, 2.5], [2.5, 0.75, 3.5]]),
    ],
)
def test_tables_without_a_header(text, expected):
    table = read_text(text)
    assert cells(table) == expected
    assert not table.source.used.header


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("地区,2018,2019,2020\n北京,5,6,7\n天津,8,9,1", ["地区", "2018", "2019", "2020"]),
        ("2020,2015,2010\n5,6,7\n8,9,1", ["2020", "2015", "2010"]),
        ("city,2019,2020,growth\nOslo,5,6,1\nRome,8,9,1", ["city", "2019", "2020", "growth"]),
        (",0,1\n0,5,6\n1,8,9", ["V1", "0", "1"]),
        ("0,1\n" + "0.5,1.5\n" * 10, ["0", "1"]),
        ("sample,400,402,404,406\na,.1,.2,.3,.5\nb,.2,.3,.4,.1", ["sample", "400", "402", "404", "406"]),
        ("name,x\nA,oops\nB,2\nC,3", ["name", "x"]),
        ("Na,K,None\n1,2,3", ["Na", "K", "None"]),
        ("x y\na 1 2\nb 3 4", ["V1", "x", "y"]),
        ("x,y\n0.5,2,a\n0.25,4,b", ["x", "y", "V3"]),
        ("#,Name,HP\n1,Ivy,45\n2,Bud,60", ["#", "Name", "HP"]),
        ("x,x,,V3\n1,2,3,4", ["x", "x (2)", "V3 (2)", "V3"]),
        ("City name  Mean income\nNew York   5\nOslo       6", ["City name", "Mean income"]),
        ("Income (k$),Score (1-100)\n1,2\n3,4", ["Income (k$)", "Score (1-100)"]),
        ('"two\nlines",b\n1,2', ["two lines", "b"]),
    ],
)
def test_headers(text, expected):
    assert names(read_text(text)) == expected


@pytest.mark.parametrize(
    ("cell", "decimal", "value"),
    [
        ("1,234,567.5", ".", 1234567.5),
        ("12,34,567", ".", 1234567),
        ("1'234.5", ".", 1234.5),
        ("1\u202f234,5", ",", 1234.5),
        ("1.234,5e2", ",", 123450),
        ("(1,200.5)", ".", -1200.5),
        ("12.5-", ".", -12.5),
        ("-$5", ".", -5),
        ("5,5 €", ",", 5.5),
        ("12.3%", ".", 0.123),
        ("1.5D+02", ".", 150),
        ("１２．５", ".", 12.5),
        *[
            (word, ".", None)
            for word in ("1,5", "1_000", "1.2.3", "2020-01", "0,123", "--5", "5kg", "1D2", "e5")
        ],
    ],
)
def test_spellings_of_numbers(cell, decimal, value):
    assert to_number(cell, decimal) == value


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gbk"])
def test_encodings(tmp_path, encoding):
    table = read_table(saved(tmp_path, "地区,收入\r\n北京,5\r\n天津,6\r\n".encode(encoding)))
    assert (names(table), cells(table)) == (["地区", "收入"], [["北京", 5], ["天津", 6]])
    assert table.title == "数据 1.txt"


def test_windows_1252(tmp_path):
    table = read_table(saved(tmp_path, "ville;durée\nOrléans;5,5\nSète;6\n".encode("cp1252")))
    assert (names(table), cells(table)) == (["ville", "durée"], [["Orléans", 5.5], ["Sète", 6]])


@pytest.mark.parametrize("encoding", ["utf-8", "gbk"])
def test_the_first_characters_beyond_ascii_decide_the_encoding(tmp_path, monkeypatch, encoding):
    monkeypatch.setattr(formats, "CHUNK_BYTES", 10_000)
    table = read_table(saved(tmp_path, ("Oslo,1\n" * 5000 + "北京市,2\n").encode(encoding)))
    assert table.columns[0].cell(5000) == "北京市"


def test_a_late_decoding_error_asks(tmp_path, monkeypatch):
    monkeypatch.setattr(formats, "CHUNK_BYTES", 1000)
    with pytest.raises(AmbiguousTable, match="encoding utf-8"):
        read_table(saved(tmp_path, "北京,1\n".encode() * 500 + "天津,2\n".encode("gbk")))


def test_gzip(tmp_path):
    assert cells(read_table(saved(tmp_path, gzip.compress(b"1.5 2\n3 4.25\n-5 6\n"), "a.gz"))) == XY


def test_a_stray_word_is_reported_with_its_row():
    table = read_text("x,y\n1,2\n3,about 4\n5,6\n7,inf\n9,1\n2,n/a")
    assert [row[1] for row in cells(table)] == [2, None, 6, None, 1, None]
    assert "“y” has 2 cells" in notes(table)
    assert "“about 4” in row 2" in notes(table)
    assert (roles(table), table.columns[1].cell(1)) == ("ff", "about 4")


def test_a_column_that_words_take_over_is_reported():
    table = read_text("x,y\n1,2\n3,low\n5,high")
    assert "“y” was read as text" in notes(table)
    assert [row[1] for row in cells(table)] == ["2", "low", "high"]


def test_codes_keep_their_digits():
    table = read_text("a,b,x\n007,110101199003070011,1\n010,110101199003070012,2")
    assert [column.cell(1) for column in table.columns] == ["010", "110101199003070012", "2"]
    assert roles(table) == "nif"


def test_totals_are_no_sample_but_a_row_without_values_is():
    table = read_text("省,x,y\n西藏,,\n北京,1,2\n天津,3,4\n台湾,,\n合计,4,6\n注：单位为万元,,")
    assert [row[0] for row in cells(table)] == ["西藏", "北京", "天津", "台湾"]
    assert "合计" in notes(table)


def test_a_short_line_is_padded_and_reported():
    table = read_text("x,y,z\n1,2,3\n4,5\n6,7,8")
    assert cells(table)[1] == [4, 5, None]
    assert "too few cells were filled up with missing values: 3" in notes(table)


@pytest.mark.parametrize(
    ("text", "message", "override", "expected"),
    [
        (
            "1,234\t5,678\n2,345\t6,789\n",
            "“1,234” may set off",
            {"decimal": ","},
            [[1.234, 5.678], [2.345, 6.789]],
        ),
        (
            "1.200;2\n950;3\n4.100;4\n1.300;5\n",
            "“1.200”",
            {"decimal": ","},
            [[1200, 2], [950, 3], [4100, 4], [1300, 5]],
        ),
        ("height\n1,75\n1,8\n", "“1,75” may be two", {"separator": ";"}, [[1.75], [1.8]]),
        ("x,y\n1,2\n3,4,5\n6,7\n", "Line 3 has more", {"separator": ","}, [[1, 2], [None, None], [6, 7]]),
        ("x,y\n1,2\n3,4\n5", "middle of line 4", {"separator": ","}, [[1, 2], [3, 4], [5, None]]),
    ],
)
def test_an_override_mends_an_ambiguous_file(tmp_path, text, message, override, expected):
    path = saved(tmp_path, text)
    with pytest.raises(AmbiguousTable, match=message):
        read_table(path)
    assert cells(read_table(path, **override)) == expected


def test_overrides_beat_the_guess():
    assert names(read_text("1,2\n3,4", header=True)) == ["1", "2"]
    assert cells(read_text("a,b\n1,2\n3,4", header=False)) == [[None, None], [1, 2], [3, 4]]
    assert cells(read_text("1,2\n3,4\n5,6", skip=2)) == [[5, 6]]
    assert cells(read_text("1::2\n3::4", separator="::")) == [[1, 2], [3, 4]]
    assert cells(read_text("1.500\t2\n2.500\t3", separator="tab", decimal=",")) == [[1500, 2], [2500, 3]]


def test_the_options_used_read_the_file_the_same_way(tmp_path):
    path = saved(tmp_path, "标题\n\n地区;收入\n北京;5,5\n天津;6\n".encode("gbk"))
    table = read_table(path)
    assert table.source.used == ReadOptions("gb18030", ";", ",", True, 2)
    assert describe(read_table(path, **vars(table.source.used))) == describe(table)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        (b" \r\n\n", "empty"),
        (b"\xef\xbb\xbf", "empty"),
        (b"x,y\n", "No column of numbers"),
        (b"a,b\nc,d\n", "No column of numbers"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 4, "picture file is damaged.*header"),
        (b"\x7fELF" + bytes(range(256)) * 4, "binary"),
        (b"\x80\x04\x95\x10\x00\x00\x00\x00\x00\x00\x00]\x94(K\x01K\x02e.", "binary"),
        (b"<html><table><tr><td>1</td></tr></table>", "web page"),
        (b'x,y\n1,2\n3,4\n"5,6\n7,8\n', "quote opens in line 4"),
        (gzip.compress(b"1,2\n" * 500, mtime=0)[:-12], "truncated"),
        ("x,y\n1,2\n".encode("utf-16")[:-1], "truncated"),
    ],
)
def test_bad_input_names_its_cause(tmp_path, content, message):
    with pytest.raises(UserError, match=message):
        read_table(saved(tmp_path, content))


@pytest.mark.parametrize(
    "options", [{"encoding": "zip"}, {"encoding": "?"}, {"separator": ""}, {"decimal": ";"}, {"skip": -1}]
)
def test_bad_options_are_refused(tmp_path, options):
    with pytest.raises(UserError):
        read_table(saved(tmp_path, "1,2\n"), **options)


def test_a_missing_file_or_a_folder_is_refused(tmp_path):
    for path in (tmp_path / "none.csv", tmp_path):
        with pytest.raises(UserError, match="cannot be opened"):
            read_table(path)


def test_a_preview_reads_only_the_head(tmp_path):
    found = preview(saved(tmp_path, "é,y\n".encode() + b"1,2\n" * 1_000_000 + b"\xff"), ReadOptions())
    assert (len(found.table), found.problem, found.lines[0]) == (200, "", "é,y")
