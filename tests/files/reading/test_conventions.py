"""Conventions of yearbooks, journals, atlases and toolboxes, each beside a file that only resembles it."""

import numpy as np
import pytest
from scipy.io import savemat

from cluster_gui import read_table
from cluster_gui.files.reading import read_text
from tests.files.reading.helpers import cells, notes, roles

DISTANCES = [[0, 7, 12, 30], [7, 0, 9, 25], [12, 9, 0, 16], [30, 25, 16, 0]]
PARTS = np.random.default_rng(0).integers(100, 900, (8, 3))
POINTS = np.random.default_rng(1).normal(size=(40, 3)).round(3)


def _text(rows):
    return "\n".join(",".join(map(str, row)) for row in rows)


def _named(rows, start=0):
    return [[f"地{number}", *row] for number, row in enumerate(rows.tolist(), start)]


@pytest.mark.parametrize(
    "text",
    [
        "距离,,,,,\n,,A,B,C,D\n,A,0,,,\n,B,7,0,,\n,C,12,9,0,\n,D,30,25,16,0",
        ",A,B,C,D\nA,0,,,\nB,7,0,,\nC,12,9,0,\nD,30,25,16,0\n* p < .05",
        "A,0,,,\nB,7,0,,\nC,12,9,0,\nD,30,25,16,0\n,A,B,C,D",
        "Variable,1,2,3,4\nA,0,,,\nB,7,0,,\nC,12,9,0,\nD,30,25,16,0",
        "A\n7,B\n12,9,C\n30,25,16,D",
        "No,City,A,B,C,D\n1,A,0,7,12,30\n2,B,7,0,9,25\n3,C,12,9,0,16\n4,D,30,25,16,0",
        "A,7,12,30\nB,9,25\nC,16\nD",
    ],
)
def test_a_matrix_is_found_however_it_is_framed(text):
    table = read_text(text)
    assert table.layout == "distances"
    assert "c" not in roles(table)
    assert [row[:5] for row in cells(table)] == [
        [name, *row] for name, row in zip("ABCD", DISTANCES, strict=True)
    ]


def test_a_first_object_at_distances_1_2_3_is_no_header():
    assert len(read_text("A,1,2,3\nB,9,25\nC,16\nD")) == 4


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize(
    "rows",
    [
        [["湖北省", *PARTS.sum(0)], *_named(PARTS)],
        [["东部", *PARTS[:3].sum(0)], *_named(PARTS[:3]), ["西部", *PARTS[3:].sum(0)], *_named(PARTS[3:], 3)],
    ],
)
def test_sums_that_account_for_every_row_need_no_name(rows, step):
    table = read_text(_text([["地区", "a", "b", "c"], *rows[::step]]))
    assert cells(table) == _named(PARTS)[::step]
    assert rows[0][0] in notes(table)


def test_the_nation_goes_with_its_regions():
    east, west = PARTS[:4], PARTS[4:]
    rows = [
        ["全国", *PARTS.sum(0)],
        ["东", *east.sum(0)],
        *_named(east),
        ["西", *west.sum(0)],
        *_named(west, 4),
    ]
    assert cells(read_text(_text([["地区", "a", "b", "c"], *rows]))) == _named(PARTS)


@pytest.mark.parametrize(
    "rows",
    [
        [[3, 1500], [1, 500], [1, 500], [1, 500], [2, 700], [1, 350], [5, 20]],
        [[0, 0], [1, 0], [0, 1], [1, 1], [2, 2], [4, 4]],
        [[PARTS[:, 0].sum(), 5, 7], *PARTS.tolist()],
    ],
)
def test_a_row_that_is_a_sum_by_chance_stays(rows):
    assert cells(read_text(_text(rows))) == rows


@pytest.mark.parametrize("line", ["甲,1,2,3", ",(1),(2),(3)", "栏次,1,2,3"])
def test_the_numbers_of_a_forms_columns_are_no_row(line):
    table = read_text(f"地区,a,b,c\n{line}\n{_text(_named(PARTS))}")
    assert cells(table) == _named(PARTS)
    assert "Left out above the data" in notes(table)


def test_a_sample_may_be_called_jia():
    assert len(read_text("样本,a,b,c\n甲,1,2,3\n乙,4,5,6\n丙,7,9,8")) == 3


def _role(name, values, *, first):
    rows = [[name, "a", "b"], *([value, *point[:2]] for value, point in zip(values, POINTS, strict=False))]
    return read_text(_text(rows if first else [row[::-1] for row in rows])).find(name).role


@pytest.mark.parametrize(
    ("name", "is_feature"),
    [
        ("Customer ID (CRM)", False),
        ("用户编号（必填）", False),
        ("Zip code (5 digits)", False),
        ("Pipe ID (mm)", True),
        ("Code (lines)", True),
        ("id_count", True),
    ],
)
def test_a_remark_in_brackets_is_no_unit(name, is_feature):
    assert (_role(name, PARTS.ravel(), first=False) == "feature") == is_feature


@pytest.mark.parametrize(
    ("name", "values", "is_feature"),
    [
        ("年份", [2019, 2020, 2021] * 4, False),
        ("年份", [2019] * 4 + [2020] * 4, False),
        ("year", [1978, 1980, 1990, 2000, 2005, 2006], False),
        ("year", [2011, 2016, 2009, 2016, 2020, 2013], True),
        ("用户", [number for number in range(1001, 1060) if number % 3], False),
        ("weight", [number for number in range(1001, 1060) if number % 3], True),
        ("Mileage", range(20017, 99000, 2003), True),
    ],
)
def test_a_first_column_that_was_laid_out_is_no_measurement(name, values, is_feature):
    assert (_role(name, values, first=True) == "feature") == is_feature


@pytest.mark.parametrize(("corner", "rows"), [("", 5), ("i", 5), ("Shop", 2)])
def test_x_and_y_under_counted_columns(corner, rows):
    assert len(read_text(f"{corner},1,2,3,4,5\nx,1.5,2.5,0.5,7.5,3.5\ny,4.5,0.5,6.5,2.5,1.5")) == rows


def test_degrees_are_numbers():
    table = read_text("站,纬度,经度\na,30°15′N,114°7′30″E\nb,12.5°S,70.25°W\nc,-3°30',8°")
    assert table.layout == "places"
    assert cells(table) == [["a", 30.25, 114.125], ["b", -12.5, -70.25], ["c", -3.5, 8]]


def test_a_temperature_is_no_angle():
    assert roles(read_text("t,a\n21°C,1\n25°C,4\n19°C,2")) == "nf"


@pytest.mark.parametrize(
    ("other", "is_data"),
    [
        (np.eye(5)[np.arange(40) % 5], False),
        (np.arange(200).reshape(40, 5) % 40, False),
        (np.arange(210).reshape(70, 3) % 40 + 1, False),
        (np.arange(200).reshape(40, 5) % 17, True),
        (np.arange(200).reshape(40, 5) % 2, True),
    ],
)
def test_a_larger_table_of_classes_or_indices_is_passed_over(tmp_path, other, is_data):
    np.savez(tmp_path / "a.npz", other, POINTS)
    assert cells(read_table(tmp_path / "a.npz")) == (other if is_data else POINTS).tolist()


@pytest.mark.parametrize(
    ("name", "transpose", "rows"),
    [("gnd", None, 40), ("gnd", True, 40), ("gnd", False, 3), ("mask", None, 3)],
)
def test_a_class_for_each_column_makes_the_columns_samples(tmp_path, name, transpose, rows):
    savemat(tmp_path / "a.mat", {"X": POINTS.T, name: np.arange(40) % 2})
    assert (
        cells(read_table(tmp_path / "a.mat", transpose=transpose))
        == (POINTS if rows == 40 else POINTS.T).tolist()
    )


@pytest.mark.parametrize("corner", ["", "station"])
@pytest.mark.parametrize("ending", ["", ".0"])
def test_objects_may_be_named_by_numbers_in_no_order(corner, ending):
    ids = [f"{number}{ending}" for number in (205, 101, 633, 412)]
    rows = [[name, *row] for name, row in zip(ids, DISTANCES, strict=True)]
    table = read_text(_text([[corner, *ids], *rows]))
    assert (table.layout, cells(table)) == ("distances", rows)


def test_a_bare_matrix_with_no_diagonal_has_no_header():
    assert len(read_text(",30,12,7\n30,,9,25\n12,9,,16\n7,25,16,")) == 4


def test_a_triangle_of_covariances_gains_no_object():
    table = read_text(",A,B,C,D\nA,4,,,\nB,2,9,,\nC,1,3,5,\nD,2,1,3,7")
    assert (table.layout, len(table)) == ("points", 4)


@pytest.mark.parametrize("cell", ["{0}° S, {1}° W", "{1}°W {0}°S"])
def test_letters_say_which_number_of_a_cell_is_the_latitude(cell):
    places = [(33.449, 70.669), (12.046, 77.043), (34.604, 58.382)]
    table = read_text("city;at\n" + "\n".join(f"c{row};{cell.format(*at)}" for row, at in enumerate(places)))
    assert [row[1:] for row in cells(table)] == (-np.array(places)).tolist()


@pytest.mark.parametrize("title", ["Road survey,,,,", "From,To,,,", "sep=,"])
def test_a_title_does_not_displace_the_header_of_a_matrix(title):
    rows = [[name, *row] for name, row in zip("ABCD", DISTANCES, strict=True)]
    table = read_text(f"{title}\ntown,A,B,C,D\n{_text(rows)}")
    assert (table.layout, table.columns[0].name, cells(table)) == ("distances", "town", rows)
