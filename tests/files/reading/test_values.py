"""Cells that are not what they seem: marks, bounds and codes for a gap."""

import numpy as np
import pandas as pd
import pytest

from cluster_gui.files.memory import as_table
from cluster_gui.files.reading import AmbiguousTable, read_text
from tests.files.reading.helpers import cells, notes, roles


def side_by_side(separator, *columns):
    rows = zip(*(column.split() for column in columns), strict=True)
    return read_text("\n".join(separator.join(f'"{cell}"' for cell in row) for row in rows))


def first(table):
    return [row[0] for row in cells(table)]


@pytest.mark.parametrize(
    ("separator", "column", "beside", "expected"),
    [
        (",", "a 1,234 950 2,400", "b 1,2 3,1 2", [1234, 950, 2400]),
        ("\t", "a 1,234 950 2,400", "b 1,2 3,1 2", [1234, 950, 2400]),
        (",", "a 1,234 3,950 2,400", "b 1,2 1,2,3 2", [1234, 3950, 2400]),
        (",", "a 1.234 3.951 2.407", "b 1,2 2,3 2", [1.234, 3.951, 2.407]),
        ("\t", "a 1,234 3,951 2,407", "b 0,25 17,5 2", [1.234, 3.951, 2.407]),
        ("\t", "a 1,234 3,951 2,407", "b 0.25 17.5 2", [1234, 3951, 2407]),
        (";", "a 1.234 950 2.407", "b 1,5 2,5 2", [1234, 950, 2407]),
        ("\t", "a 1,234 1,234,567 2,407", "b 0,25 17,5 2,75", [1234, 1234567, 2407]),
    ],
)
def test_a_columns_marks_are_settled_on_proper_evidence(separator, column, beside, expected):
    assert first(side_by_side(separator, column, beside)) == expected


@pytest.mark.parametrize(
    ("separator", "column", "beside"),
    [
        (";", "a 1,234 950 2,400", "b 1,2 2,3 1"),
        (",", "a 1,234 950 2,400", "b 14,15 2,30 1"),
        ("\t", "a 1,234 3,950 2,400", "b 1,2 2,3 1"),
        ("\t", "a 1.234 3.950 2.400", "b 1,2 2,3 1"),
    ],
)
def test_without_such_evidence_the_reader_asks(separator, column, beside):
    with pytest.raises(AmbiguousTable, match="decimals or thousands"):
        side_by_side(separator, column, beside)


@pytest.mark.parametrize("separator", [";", "\t", ","])
@pytest.mark.parametrize(
    "column", ["1.957 850 12.400", "1.957 2.345 640 3.781", "120.500 340.200 850", "7 " * 200 + "850 12.400"]
)
def test_points_beside_whole_numbers_below_a_thousand_may_set_off_thousands(separator, column):
    text = "\n".join(f"{cell}{separator}4" for cell in column.split())
    with pytest.raises(AmbiguousTable, match="decimals or thousands"):
        read_text(text)
    if separator != ",":
        assert first(read_text(text, decimal=",")) == [int(cell.replace(".", "")) for cell in column.split()]


@pytest.mark.parametrize("separator", [";", "\t"])
@pytest.mark.parametrize("before", [2, 500])
def test_a_cell_with_two_points_settles_the_file_however_late_it_comes(separator, before):
    rows = [("1.957", "12.400")] * before + [("1.234.567", "3.100")] + [("2.000", "4.500")] * before
    table = read_text("\n".join(map(separator.join, rows)))
    assert cells(table) == [[int(cell.replace(".", "")) for cell in row] for row in rows]


@pytest.mark.parametrize("separator", [";", "\t", ","])
def test_three_decimals_stay_decimals(separator):
    for seed in range(60):
        random = np.random.default_rng(seed)
        values = random.uniform(1, random.choice([9, 99, 999]), (random.choice([3, 10, 150]), 2)).round(3)
        values[0, 1] = random.choice([values[0, 1], 0, 999])
        spell = random.choice(["{:.3f}".format, "{:g}".format])
        lines = ([f"{each:.0f}" if each in (0, 999) else spell(each) for each in row] for row in values)
        text = "\n".join(separator.join([*line, "850"]) for line in lines)
        assert cells(read_text(text)) == [[*row, 850] for row in values.tolist()], seed


def test_a_note_names_the_doubt_where_only_semicolons_speak_for_thousands():
    assert "“1.957” was read as a decimal mark" in notes(side_by_side(";", "a 1.957 12.400", "b 3 4"))
    assert "decimal" not in notes(side_by_side(";", "a 1.957 12.400", "b 0.5 4"))
    assert "decimal" not in notes(side_by_side(",", "a 1.957 12.400", "b 3 4"))


@pytest.mark.parametrize(
    ("column", "beside"), [("a 1,234 950 2,400", "b 1,2 3 1"), ("a 5 6 7", "b 1,2 1,2,3 1")]
)
def test_lists_of_choices_are_no_numbers(column, beside):
    table = side_by_side(",", column, beside)
    assert table.columns[1].numbers is None
    assert "“b” was read as text, as it holds cells such as “1,2”" in notes(table)


@pytest.mark.parametrize(
    ("bound", "number"),
    [("<0.01", 0.01), ("≥3", 3), ("5+", 5), ("> 1,000", 1000), ("＜2", 2), ("<=-4", -4), ("3及以上", 3)],
)
def test_a_bound_counts_as_its_number(bound, number):
    table = read_text(f"a\tb\n1\t2.5\n{bound}\t3.5\n2\t1.5\n{bound}\t4.5")
    assert (first(table), roles(table)) == ([1, number, 2, number], "ff")
    assert "2 bounds" in notes(table)
    assert table.columns[0].cell(1) == bound


def test_a_bound_has_its_columns_decimal_mark():
    assert first(read_text("a;b\n0,5;1\n<0,01;2\n>1.000;3\n2,25;4")) == [0.5, 0.01, 1000, 2.25]


@pytest.mark.parametrize("column", ["a <=30 31...40 >40 <=30", "a 0 1 2 1 3-5 6+", "a <1 <1 <1 2"])
def test_ranges_and_their_open_ends_are_categories(column):
    table = side_by_side(",", column, "b" + " 1.5" * column.count(" "))
    assert first(table) == column.split()[1:]


@pytest.mark.parametrize(
    ("column", "codes"),
    [
        ("21.5 -999 18 -3.5 25", 1),
        ("21.5 -99 18 -9999.0 25", 2),
        ("52000 -99 180000 -99 3000", 2),
        ("120 -99 -340 75 -20", 0),
        ("-80.5 -99 -77.2 -81 -79", 0),
        ("1200 -99 -30 5600 800", 0),
        ("-999 -999 -999", 0),
    ],
)
def test_a_code_far_outside_the_other_values_is_missing(column, codes):
    table = read_text("a\n" + column.replace(" ", "\n"))
    assert first(table).count(None) == codes
    assert ("-99" in notes(table)) == bool(codes)
    assert float(table.columns[0].cell(1)) == float(column.split()[1])


def test_a_positive_999_is_only_questioned():
    table = read_text("age\n21\n999\n35\n48")
    assert (first(table), "999 lies far outside" in notes(table)) == ([21, 999, 35, 48], True)
    assert notes(read_text("price\n799\n999\n350")) == ""


def test_a_frame_keeps_its_own_codes():
    frame = pd.DataFrame({"a": [21.5, -999, 18, 25]})
    assert np.isnan(as_table(frame).columns[0].numbers[1])
    assert frame["a"][1] == -999
