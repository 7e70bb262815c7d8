"""Matrices, places and tables with a sample in each column: what is recognized, and what must not be."""

from itertools import product

import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform

from cluster_gui import UserError, read_table
from cluster_gui.core.table import Role
from cluster_gui.files.memory import as_table
from cluster_gui.files.reading import AmbiguousTable, read_text
from cluster_gui.files.reading.assembly import transposed
from tests.files.reading.helpers import cells, names, notes, roles, saved


def distances(count, seed=0):
    return squareform(pdist(np.random.default_rng(seed).normal(size=(count, 3)) * 40).round(1) + 2)


def square_of(table):
    return np.column_stack([column.values for column in table.having(Role.FEATURE)])


def typed(matrix, labels, part, diagonal, filler, separator):
    """`filler` stands in the other triangle. With None, rows are ragged and the empty row and column go."""
    count = len(matrix)

    def is_given(row, column):
        return diagonal if row == column else part == "full" or (row > column) == (part == "lower")

    rows = [row for row in range(count) if filler is not None or any(is_given(row, c) for c in range(count))]
    columns = [c for c in range(count) if filler is not None or any(is_given(r, c) for r in range(count))]
    lines = [["", *(labels[column] for column in columns)]] if labels else []
    for row in rows:
        line = [f"{matrix[row, column]:g}" if is_given(row, column) else filler for column in columns]
        lines.append(([labels[row]] if labels else []) + [cell for cell in line if cell is not None])
    return "\n".join(map(separator.join, lines))


FORMS = [
    (part, diagonal, filler, separator)
    for part, diagonal, filler, separator in product(
        ["full", "lower", "upper"], [True, False], [None, "", "-"], [",", "\t", "  "]
    )
    if (filler, separator) != ("", "  ") and (part, diagonal, filler) != ("full", False, None)
]


@pytest.mark.parametrize("labels", [None, list("ABCDEF"), list("123456"), list("京沪穗汉陕蓉")])
def test_every_way_to_type_a_matrix_gives_the_same_table(labels):
    matrix = distances(6)
    for form in FORMS:
        table = read_text(typed(matrix, labels, *form))
        assert table.layout == "distances", form
        assert np.array_equal(square_of(table), matrix), form
        assert [table.row_name(row) for row in range(6)] == (labels or [f"x{n}" for n in range(1, 7)]), form
        assert "matrix of distances between 6 objects" in notes(table)


@pytest.mark.parametrize("part", ["full", "lower", "upper"])
def test_similarities_have_their_greatest_on_the_diagonal(part):
    matrix = (1 - distances(5) / 500).round(3)
    table = read_text(typed(matrix, list("abcde"), part, True, None, " "))
    assert table.layout == "similarities"
    assert np.array_equal(square_of(table), matrix)


@pytest.mark.parametrize(
    "text",
    [
        "0,1,2,3\n1,0,1,2\n2,1,0,1\n3,2,1,0",  # Its first row could be a header.
        "Table 3: road distances\n\n,A,B,C,D\nA,0,1,2,3\nB,1,0,1,2\nC,2,1,0,1\nD,3,2,1,0\nSource: an atlas",
        "4\nA 0\nB 1 0\nC 2 1 0\nD 3 2 1 0",
        "D,C,B,A,town\n3,2,1,0,A\n2,1,0,1,B\n1,0,1,2,C\n0,1,2,3,D",
        ",A,B,C\nA,0,1,2\nB,1,0,1\nC,2,1,0\nD,3,2,1",
        ",A,B,C,D\n,km,km,km,km\nA,0\nB,1,0\nC,2,1,0\nD,3,2,1,0",
        ",A,B,C,D\nA,0,1,2,3\nB,1,0,1,2\nC,2,1,0,1\nD,3,2,1,0\nTotal,6,4,4,6",
        ",A,B,C,D\n,-,-,-,-\nA,0\nB,1,0\nC,2,1,0\nD,3,2,1,0",
        "A\nB 1\nC 2 1\nD 3 2 1",
        "A,B,C,D\n0,1,2,3\n1,0,1,2\n2,1,0,1\n3,2,1,0",
        "0 0 0 0\n1 0 0 0\n2 1 0 0\n3 2 1 0",
        "km;A;B;C;D\nA;x;1,0;2,0;3,0\nB;1,0;x;1,0;2,0\nC;2,0;1,0;x;1,0\nD;3,0;2,0;1,0;x",
        "| |A|B|C|D|\n|-|-|-|-|-|\n|A|0|1|2|3|\n|B|1|0|1|2|\n|C|2|1|0|1|\n|D|3|2|1|0|",
        "[[0, 1, 2, 3], [1, 0, 1, 2], [2, 1, 0, 1], [3, 2, 1, 0]]",
        "name,A,B,C,D,class\nA,0,1,2,3,u\nB,1,0,1,2,u\nC,2,1,0,1,v\nD,3,2,1,0,v",
    ],
)
def test_four_points_on_a_line(text):
    table = read_text(text)
    assert table.layout == "distances"
    assert np.array_equal(square_of(table), np.abs(np.subtract.outer(range(4), range(4))))


def test_named_rows_need_no_header():
    matrix = distances(6)
    for form in FORMS:
        table = read_text(typed(matrix, list("ABCDEF"), *form).partition("\n")[2])
        assert np.array_equal(square_of(table), matrix), form


def test_three_objects_need_names_that_agree():
    assert read_text(",A,B,C\nA,0,2,3\nB,2,0,4\nC,3,4,0").layout == "distances"
    assert read_text("0,2,3\n2,0,4\n3,4,0").layout == "points"
    assert read_text("0,2,3\n2,0,4\n3,4,0", layout="distances").layout == "distances"


@pytest.mark.parametrize(
    "text",
    [
        "0,1\n1,0",
        "(0, 1), (1, 0)",
        "1,0,0,0\n0,1,0,0\n0,0,1,0\n0,0,0,1",
        "0,0,0,1\n0,0,1,0\n0,1,0,0\n1,0,0,0",
        "3,3,3,3\n3,3,3,3\n3,3,3,3\n3,3,3,3",
        "0,6,8,2\n7,0,4,5\n4,5,0,3\n2,7,2,0",
        "4,1,2,3\n1,9,1,2\n2,1,5,1\n3,2,1,7",
        "2,5,1,3\n5,2,1,2\n1,1,2,1\n3,2,1,2",
    ],
)
def test_other_square_tables_are_points(text):
    assert read_text(text).layout == "points"


def test_a_note_tells_of_a_square_that_is_nearly_a_matrix():
    table = read_text("0,6,8,2\n7,0,4,5\n8,4,0,3\n2,5,3,0")
    assert (table.layout, "too many pairs differ" in notes(table)) == ("points", True)


def test_an_array_is_never_guessed_to_be_a_matrix():
    assert as_table(distances(6)).layout == "points"


@pytest.mark.parametrize("text", ["0,1,1,0\n1,0,1,0\n1,1,0,1\n0,0,1,0", "0.5\n0.2 0.3\n0.9 0.1 0.4"])
def test_a_matrix_that_could_be_either_is_asked_about(text):
    with pytest.raises(AmbiguousTable, match="distances, similarities or points"):
        read_text(text)
    assert square_of(read_text(text, layout="distances")).diagonal().tolist() == [0] * 4
    assert square_of(read_text(text, layout="similarities")).diagonal().tolist() == [1] * 4


def test_the_layout_can_be_overridden():
    assert read_text(typed(distances(5), None, "full", True, "", ","), layout="points").layout == "points"
    with pytest.raises(UserError, match="3 rows and 2 columns"):
        read_text("1,2\n3,4\n5,7", layout="distances")
    with pytest.raises(UserError, match="no layout “map”"):
        read_text("1,2\n3,4", layout="map")


def test_matrices_in_other_formats_and_large_ones(tmp_path):
    import openpyxl

    matrix = distances(5)
    book = openpyxl.Workbook()
    for line in typed(matrix, list("ABCDE"), "upper", False, "", ",").split("\n"):
        book.active.append([None, *(float(c) if c[:1].isdigit() else c or None for c in line.split(","))])
    book.save(tmp_path / "m.xlsx")
    np.save(tmp_path / "m.npy", matrix)
    for name in "m.xlsx", "m.npy":
        assert np.array_equal(square_of(read_table(tmp_path / name)), matrix)
    matrix = distances(700)
    for part in "full", "lower":
        table = read_table(saved(tmp_path, typed(matrix, None, part, True, None, ",")))
        assert table.layout == "distances"
        assert np.array_equal(square_of(table), matrix)


@pytest.mark.parametrize(
    "header", ["latitude,longitude", "Lat,Long", "pickupLat,pickup_lng", "任务gps 纬度,任务gps经度"]
)
def test_places_in_either_order(header):
    rows = [header.split(","), ["30.25", "120.16"], ["31.23", "121.47"], ["-33.87", "151.21"]]
    for step in 1, -1:
        table = read_text("\n".join(",".join(row[::step]) for row in rows))
        assert table.layout == "places"
        assert [column.name for column in table.coordinates] == rows[0]


@pytest.mark.parametrize(
    "text",
    [
        "Latitude,Longitude\n4321.5,5120.2\n4410.1,5333.9\n4002.7,5001.3",
        "age,score\n30,120\n31,95\n45,101",
        "plate,salon\n30.5,120.1\n31.5,95.2\n45.5,101.3",
        "pressure,age\n120 80,31\n135 85,45\n110 70,52",
        "pair,age\n0.123 0.456,31\n0.223 0.156,45\n0.923 0.856,52",
    ],
)
def test_other_pairs_of_numbers_are_no_places(text):
    table = read_text(text)
    assert (table.layout, table.coordinates, len(table.columns)) == ("points", None, 2)


def test_places_come_and_go_with_the_features():
    text = "lat,lon,price\n30.25,120.16,5.5\n31.23,121.47,7.5\n39.91,116.39,6.5"
    table = read_text(text)
    assert table.layout == "points"
    assert table.with_features(table.columns[:2]).layout == "places"
    asked = read_text(text, layout="places")
    assert (asked.layout, roles(asked)) == ("places", "ffi")
    assert asked.with_role(asked.columns[2:], Role.FEATURE).layout == "points"
    plain = read_text(text, layout="points")
    assert plain.with_features(plain.columns[:2]).layout == "points"
    assert read_text("120.16,30.25\n121.47,31.23", layout="places").coordinates[0].name == "V2"
    with pytest.raises(UserError, match="latitude from -90 to 90"):
        read_text("120.5,130.5\n121.5,131.5", layout="places")


@pytest.mark.parametrize("cell", ["{lat} {lon}", '"{lat},{lon}"', '"({lat}, {lon})"', '"{lon},{lat}"'])
def test_a_place_in_one_cell(cell):
    places = [[30.251, 120.162], [31.233, 121.474], [39.915, 116.396]]
    lines = [f"S{row},{cell.format(lat=lat, lon=lon)}" for row, (lat, lon) in enumerate(places)]
    table = read_text("\n".join(["shop,location", *lines]))
    assert (table.layout, names(table)) == ("places", ["shop", "latitude", "longitude"])
    assert square_of(table).tolist() == places


def test_transposing():
    text = "gene,liver,lung,skin\ng1,1.5,2.5,3.5\ng2,4.5,,6.5"
    table = read_text(text, transpose=True)
    assert (names(table), roles(table)) == (["gene", "g1", "g2"], "nff")
    assert cells(table) == [["liver", 1.5, 4.5], ["lung", 2.5, None], ["skin", 3.5, 6.5]]
    assert cells(transposed(table)) == cells(read_text(text))
    assert cells(read_text("1.5,2.5,3.5\n4.5,5.5,7.5", transpose=True)) == [
        [1.5, 4.5],
        [2.5, 5.5],
        [3.5, 7.5],
    ]


def test_wavelengths_in_the_first_column_name_the_new_columns():
    text = "nm,red,blue\n" + "\n".join(f"{400 + 10 * row},{row / 7:.3f},{row**2 / 3:.3f}" for row in range(6))
    assert names(read_text(text, transpose=True)) == ["nm", "400", "410", "420", "430", "440", "450"]


def test_the_readers_own_transposing_can_be_undone():
    text = "sample,1,2,3,4\nx1,0.5,1.5,2.5,7.5\nx2,3.5,1.5,4.5,9.5"
    assert (len(read_text(text)), read_text(text).source.used.transpose) == (4, True)
    assert len(read_text(text, transpose=False)) == 2
    assert len(read_text(text, transpose=True)) == 4
