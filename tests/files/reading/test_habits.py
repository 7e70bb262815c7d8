"""The habits of yearbooks, spreadsheets and consoles."""

import pytest
import xlsxwriter

from cluster_gui import UserError, read_table
from cluster_gui.files.reading import read_text
from tests.files.reading.helpers import cells, names, notes, roles


def test_a_total_above_its_parts_is_left_out():
    table = read_text("地区,GDP,增速\n全国,275,5\n北京,100,6\n天津,50,4\n河北,120,5")
    assert cells(table) == [["北京", 100, 6], ["天津", 50, 4], ["河北", 120, 5]]
    assert "sum up others were left out: “全国 275 5”" in notes(table)


def test_a_first_row_that_is_only_named_like_a_total_stays():
    assert len(read_text("brand,price\nTotal,3\nShell,4\nBP,5\nEni,3")) == 4


def test_the_accounting_format():
    table = read_text('x,y\n" $1,200.50 ",1\n $(7.00),2\n $-   ,4')
    assert cells(table) == [[1200.5, 1], [-7, 2], [0, 4]]


@pytest.mark.parametrize("name", ["联系电话", "Phone number", "postal_code"])
def test_phone_numbers_and_postal_codes_are_no_features(name):
    assert roles(read_text(f"who,{name},age\nA,5550134,20\nB,5550171,31\nC,5550102,25")) == "nif"


@pytest.mark.parametrize(
    "text",
    [
        "X =\n\n    1200    3\n    -3400    8\n    2000    2\n",
        ">> X\r\n\r\nX =\r\n\r\n   1.0e+03 *\r\n\r\n  1.2000  0.0030\r\n -3.4000  0.0080\r\n  2.0000  0.0020",
        "X = [1200 -3400 2000; 3 8 2]';",
        "X = np.array([[1200, -3400, 2000], [3, 8, 2]]).T",
    ],
)
def test_printed_and_transposed_matrices(text):
    assert cells(read_text(text)) == [[1200, 3], [-3400, 8], [2000, 2]]


def test_one_line_of_numbers_is_a_column():
    assert cells(read_text("2, 4, 10, 12, 3")) == [[2], [4], [10], [12], [3]]
    assert cells(read_text("2, 4, 10, 12, 3", header=False)) == [[2, 4, 10, 12, 3]]
    assert cells(read_text("2, 4")) == [[2, 4]]


def test_a_short_frame_with_numbered_columns():
    assert cells(read_text("0,1,2\n1.5,2.5,3.5\n5.5,4.5,0.5")) == [[1.5, 2.5, 3.5], [5.5, 4.5, 0.5]]


def test_merged_cells(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        for area, text in {
            "B2:B3": "类别",
            "C2:D2": "收入",
            "E2:F2": "支出",
            "B4:B5": "东",
            "B6:B7": "西",
        }.items():
            sheet.merge_range(area, text)
        for place, row in enumerate(
            [["城", "乡"] * 2, [1, 2, 3, 9], [5, 4, 1, 7], [2, 9, 4, 1], [3, 3, 8, 2]], 2
        ):
            sheet.write_row(place, 2, row)
    table = read_table(tmp_path / "a.xlsx")
    assert names(table) == ["类别", "收入 城", "收入 乡", "支出 城", "支出 乡"]
    assert [row[:2] for row in cells(table)] == [["东", 1], ["东", 5], ["西", 2], ["西", 3]]


def test_numbers_with_a_unit_are_not_dropped_in_silence():
    assert "such as “170cm”" in notes(read_text("height,age\n170cm,20\n181cm,31\n165cm,25"))


@pytest.mark.parametrize("wrong", [{"path": None}, {"skip": "1"}, {"separator": 1}, {"header": 0}])
def test_arguments_of_the_wrong_type(wrong):
    with pytest.raises(UserError, match=next(iter(wrong))):
        read_table(**{"path": "a.csv"} | wrong)


@pytest.mark.parametrize(
    "below",
    ["平均值,3,5\n标准差,2,3.6", "Mean,3,5\nSD,2,3.6\nMin,1,2\nMax,5,9", ",9,15", "全国,9,16\n注：略,,"],
)
def test_statistics_below_the_table_are_left_out(below):
    assert cells(read_text(f"n,a,b\nA,1,2\nB,5,4\nC,3,9\n{below}")) == [["A", 1, 2], ["B", 5, 4], ["C", 3, 9]]


@pytest.mark.parametrize("last", ["Max,5,9", ",9,14", "D,9,15"])
def test_a_last_row_that_only_resembles_a_statistic_stays(last):
    assert len(read_text(f"n,a,b\nA,1,2\nB,5,4\nC,3,9\n{last}")) == 4


def test_the_membership_that_spss_saves_is_no_feature():
    assert roles(read_text("a,b,QCL_1\n1.5,2,1\n5,4,2\n3,9,1")) == "ffc"


def test_a_frame_as_pandas_prints_it():
    table = read_text("     a    b\n0  1.5  2.0\n1  5.0  NaN\n2  2.0  9.0\n\n[3 rows x 2 columns]")
    assert (names(table), roles(table)) == (["V1", "a", "b"], "iff")
    assert cells(table) == [[0, 1.5, 2], [1, 5, None], [2, 2, 9]]
