"""Every line with content becomes a row, or a note names it."""

import random

import pytest
import xlsxwriter

from cluster_gui import read_table
from cluster_gui.files.reading import AmbiguousTable, blocks, read_text
from tests.files.reading.helpers import cells, names, notes

BODY = "Ann,1.5,2.25\nBob,3.5,4.75\nCy,5.25,6.5\nDi,7.5,1.25"


def labels(table):
    return [row[0] for row in cells(table)]


def untidy_table(pick):
    """The lines of a file, the labels that must be rows, and those that may be in a note instead."""
    separator = pick.choice([",", ";", "\t", " "])
    width = pick.randint(2, 4)
    tags = (f"{first}{second}q" for first in "KLMNPRSTVW" for second in "aeiou")
    samples, others = [], []

    def line(kept, label, values=()):
        kept.append(tag := next(tags))
        return separator.join([label.format(tag), *values])

    def numbers():
        return [f"{pick.uniform(1, 99):.2f}" for _ in range(width)]

    def sample():
        word = pick.choice(["ND", "缺考", "NA", "<0.01", "absent", *([] if separator == " " else [""])])
        if pick.random() < 0.3:
            return line(samples, "{}", [word] * width)
        return line(
            samples, pick.choice(["{}"] if separator == " " else ["{}", "% {}", "# of {}"]), numbers()
        )

    def other():
        if pick.random() < 0.4:
            return line(others, pick.choice(["#{}", "//{}", "小计{}"]), numbers())
        return line(others, pick.choice(["# {} was here, as we were all week", "{}", "Note: {}", "% {}"]))

    lines = [
        line(others, pick.choice(["Survey by {} for the past year", "# {}"]))
        for _ in range(pick.randint(0, 2))
    ]
    if pick.random() < 0.7:
        lines.append(separator.join(["who", *"abcd"[:width]]))
    body = [sample() for _ in range(pick.randint(0, 4))] + [other() for _ in range(pick.randint(0, 3))]
    pick.shuffle(body)
    cut = pick.randint(0, len(body))
    lines += body[:cut] + [line(samples, "{}", numbers()) for _ in range(12)] + body[cut:]
    return lines, samples, others


@pytest.mark.parametrize("pandas_bytes", [0, blocks.PANDAS_BYTES])
def test_no_line_is_lost_in_silence(monkeypatch, pandas_bytes):
    monkeypatch.setattr(blocks, "PANDAS_BYTES", pandas_bytes)
    for seed in range(200):
        lines, samples, others = untidy_table(random.Random(seed))
        table = read_text("\n".join(lines))
        rows = " ".join(map(str, labels(table)))
        assert [tag for tag in samples if tag not in rows] == [], seed
        assert [tag for tag in others if tag not in rows + notes(table)] == [], seed
        assert names(table)[1] in ("a", "V2"), seed


@pytest.mark.parametrize("header", ["who,a,b\n", "A title\n\nwho,a,b\n", "who,a,b\n\n", ""])
@pytest.mark.parametrize(
    "leading",
    ["张三,缺考,缺考", "S1,ND,ND\nS2,ND,ND\nS3,ND,ND\nS4,ND,ND", "Ed,,", "Ed,<0.01,<0.01", "Ed,NA,NA"],
)
def test_leading_rows_without_numbers_are_rows(header, leading):
    table = read_text(f"{header}{leading}\n{BODY}")
    assert labels(table) == [line.split(",")[0] for line in f"{leading}\n{BODY}".split("\n")]
    assert names(table)[1:] == (["a", "b"] if header else ["V2", "V3"])
    assert labels(read_text(f"{header}{leading}\n{BODY}", **_as_used(table))) == labels(table)


def _as_used(table):
    return {"skip": table.source.used.skip, "header": table.source.used.header}


@pytest.mark.parametrize("leading", ["Ed,sick,away", "Ed,sick,sick", "张三,缺考,请假", "Ed,oops,"])
def test_any_words_under_a_full_header_are_a_row(leading):
    table = read_text(f"who,a,b\n{leading}\n{BODY}")
    assert (names(table), len(table)) == (["who", "a", "b"], 5)


@pytest.mark.parametrize(
    ("above", "expected", "left_out"),
    [
        ("who,a,b\n,mg/L,mg/L", "who a b", "mg/L mg/L"),
        ("who,a,b\n单位,万元,万元", "who a b", "单位 万元 万元"),
        ("who,a,b\n姓名,身高,体重", "姓名 身高 体重", "who a b"),
        ("Class of 2020,,\nwho,a,b", "who a b", "Class of 2020"),
        ("# Copyright Acme,1999,2020\nwho,a,b", "who a b", "# Copyright Acme 1999 2020"),
        ("Heights of our class,,", "V1 V2 V3", "Heights of our class"),
    ],
)
def test_what_is_no_row_above_the_data_is_named(above, expected, left_out):
    table = read_text(f"{above}\n{BODY}")
    assert (names(table), len(table)) == (expected.split(), 4)
    assert notes(table) == f"Left out above the data: “{left_out}”."


@pytest.mark.parametrize("separator", [",", "\t", " ", "   "])
@pytest.mark.parametrize("name", ["% urban", "# of beds"])
@pytest.mark.parametrize("place", [1, 3, 5])
def test_a_name_may_start_with_a_sign(separator, name, place):
    lines = f"who,a,b\n{BODY}".split("\n")
    lines.insert(place, f"{name},8,9")
    assert cells(read_text("\n".join(lines).replace(",", separator)))[place - 1] == [name, 8, 9]


@pytest.mark.parametrize("line", ["#S3,1.2,3.4", "# S3,1.2,3.4", "# see page,12", "% a remark", "who,a,b"])
def test_a_comment_or_a_repeated_header_is_named_and_no_row(line):
    table = read_text(f"who,a,b\n{BODY}\n{line}\nEd,1,2")
    assert len(table) == 5
    assert f"“{line.replace(',', ' ')}”" in notes(table)


def test_a_commented_point_is_no_row():
    assert cells(read_text("# dimension 2\n1 2\n#3 4\n5 6\n7 8")) == [[1, 2], [5, 6], [7, 8]]


def test_a_header_may_start_with_a_sign():
    assert names(read_text("% urban,# of beds\n1,2\n3,4")) == ["% urban", "# of beds"]


@pytest.mark.parametrize(
    ("count", "row", "rows"),
    [
        ("12 2 0", "{}.5 7.25", 12),
        ("12 2 0", "{} 7", 12),
        ("150 2 3", "{} 7", 150),
        ("12 2 2", "{}.5 7.25 u", 12),
        ("12 3", "{}.5 7.25", 12),
        ("40 2", "5{}00 7000", 40),
    ],
)
def test_a_count_line_is_no_row(count, row, rows):
    table = read_text("\n".join([count, *map(row.format, range(rows))]))
    assert len(table) == rows
    assert f"“{count}”" in notes(table)


@pytest.mark.parametrize("others", ["1 3,2 5,9 1,4 4,7 7,3 8,6 2,5 5", "1 3,2.5 5,9 1,4 4.5,7 7,3 8,6 2,5 5"])
def test_nine_typed_points_may_start_with_8_and_2(others):
    assert len(read_text("8 2\n" + others.replace(",", "\n"))) == 9


def test_a_first_line_that_is_only_too_long_is_no_count():
    with pytest.raises(AmbiguousTable, match="Line 1 has more"):
        read_text("7 2 0\n1 2\n3 4\n5 6")


@pytest.mark.parametrize("name", ["小计", "华北小计", "Subtotal", "East Total", "东部 汇总", "合计", "Total"])
@pytest.mark.parametrize("form", ["{0}\n{1},4,7\n{2}\n{1},13,9", "{1},4,7\n{0}\n{1},13,9\n{2}\n总计,17,16"])
def test_subtotals_are_named_and_no_rows(name, form):
    table = read_text("who,a,b\n" + form.format("A,1,2\nB,3,5", name, "C,6,1\nD,7,8"))
    assert labels(table) == list("ABCD")
    assert f"“{name} 4 7”, “{name} 13 9”" in notes(table)


def test_subtotals_in_a_second_column_or_among_ids():
    assert len(read_text("a,b,c,d,who\n1,2,3,4,A\n2,2,2,2,B\n3,4,5,6,小计\n9,1,1,1,C")) == 3
    assert len(read_text("区,市,a\n东,A,1\n东,B,3\n东,合计,4\n西,C,6\n西,D,7\n西,合计,13")) == 4
    assert labels(read_text("id,a\n1,2\n2,3\n小计,5\n3,6\n4,8")) == [1, 2, 3, 4]
    assert len(read_text("who,a,b\nA,1,2\nB,3,6\n平均,2,4\nC,6,1\nD,8,9\n平均,7,5")) == 4


@pytest.mark.parametrize("name", ["Total", "Total Recall", "会计", "Mean Girls", "Summer"])
def test_a_row_that_is_only_named_like_a_total_stays(name):
    assert len(read_text(f"who,a,b\nA,1,2\nB,3,5\n{name},9,3\nC,6,1\nD,7,8")) == 5


@pytest.mark.parametrize("corner", ["编号", "样本", "Sample", "No."])
@pytest.mark.parametrize("variables", [("x1", "x2"), ("密度", "含糖率"), ("height", "weight")])
def test_numbered_samples_in_columns(corner, variables):
    table = read_text(f"{corner},1,2,3,4\n{variables[0]},5,7,2,9\n{variables[1]},3,8,6,1")
    assert names(table) == [corner, *variables]
    assert cells(table) == [[1, 5, 3], [2, 7, 8], [3, 2, 6], [4, 9, 1]]
    assert [column.role for column in table.columns] == ["name", "feature", "feature"]
    assert "read as samples" in notes(table)


@pytest.mark.parametrize("samples", ["x1 x2 x3 x4", "A1 A2 B1 B2", "A B C D", "样本1 样本2 样本3 样本4"])
@pytest.mark.parametrize(
    ("corner", "first", "second"), [("", "V1", "V2"), ("点", "x", "y"), ("", "特征1", "特征2")]
)
def test_an_exercise_s_named_samples_in_columns(samples, corner, first, second):
    table = read_text(f"{corner} {samples}\n{first} 5 7 2 9\n{second} 3 8 6 1".replace(" ", "\t"))
    assert names(table)[1:] == [first, second]
    assert [row[1:] for row in cells(table)] == [[5, 3], [7, 8], [2, 6], [9, 1]]
    assert [table.row_name(row) for row in range(4)] == samples.split()


@pytest.mark.parametrize(
    "text",
    [
        ",A,B,C\nx1,5,7,2\nx2,3,8,6",
        ",Q1,Q2,Q3\nF1,5,7,2\nF2,3,8,6",
        ",V1,V2,V3\nx,5,7,2\ny,3,8,6",
        "run,400,410,420,430\nV1,5.5,7.1,2.2,1.5\nV2,3.5,8.1,6.2,2.5",
    ],
)
def test_rows_that_may_be_samples_stay_rows(text):
    assert len(read_text(text)) == 2


@pytest.mark.parametrize(
    "text",
    [
        "已知3个样本A1(2,10)，A2(2,5)和B1(5,8)。",
        "3个点A1(2,10)，A2(2,5)，B1(5,8)",
        "Cluster A1(2, 10), A2(2, 5) and B1(5, 8), starting from A1(2, 10) and B1(5, 8).",
        "样本为A1(2,10)、A2(2,5)、B1(5,8)，初始中心取A1(2,10)与B1(5,8)。",
    ],
)
def test_a_problem_s_sentence_gives_its_points_alone(text):
    assert cells(read_text(text)) == [["A1", 2, 10], ["A2", 2, 5], ["B1", 5, 8]]


def test_chinese_names_and_unnamed_repeats_are_kept():
    assert cells(read_text("城市A(2,10)，城市B(2,5)"))[0] == ["城市A", 2, 10]
    assert len(read_text("P(2,10), P(2,10), P(5,8)")) == len(read_text("(1,2), (1,2), (5,8)")) == 3


@pytest.mark.parametrize(("corner", "shop"), [("shop", "x"), ("ID", "S"), ("编号", "门店")])
def test_months_over_shops_stay_columns(corner, shop):
    months = list(map(str, range(1, 13)))
    rows = [[f"{shop}{row}", *(str(50 + row * month) for month in range(12))] for row in range(1, 4)]
    table = read_text("\n".join(map(",".join, [[corner, *months], *rows])))
    assert (names(table)[1:], len(table)) == (months, 3)


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("X1=[1,0,3,4]T，X2=[4,3,2,0]T", 2),
        ("a = [1,0,3,4]^T\nb = [4,3,2,0]^T", 2),
        ("x1 = [1,0,3,4]; x2 = [4,3,2,0]; x3 = [2,1,1,3]", 3),
        ("x1: 1, 0, 3, 4 x2: 4, 3, 2, 0 x3: 2, 1, 1, 3", 3),
        ("x1=1,0,3,4；x2=4,3,2,0", 2),
    ],
)
def test_vectors_that_are_samples(text, rows):
    table = read_text(text)
    assert (len(table), cells(table)[0][1:]) == (rows, [1, 0, 3, 4])


@pytest.mark.parametrize(
    ("variables", "length"), [("x1 x2", 50), ("x1 x2 x3", 50), ("x1 x2", 5), ("a b c", 5)]
)
def test_vectors_that_are_variables(variables, length):
    table = read_text("\n".join(f"{name} = {list(range(length))}" for name in variables.split()))
    assert (names(table), len(table)) == (variables.split(), length)


def test_a_line_among_points_is_named():
    assert "“x3 = (a, b)”" in notes(read_text("x1 = (1, 2)\nx2 = (3, 4)\nx3 = (a, b)\nx4 = (5, 6)"))


@pytest.mark.parametrize("copied", [str, str.lstrip])
def test_a_frame_as_r_prints_it(copied):
    text = (
        "                mpg cyl  disp\n"
        "Mazda RX4 Wag  21.0   6 160.0\n"
        "Datsun 710     22.8   4 108.0\n"
        "Hornet 4 Drive 21.4   6 258.0\n"
        "Valiant        18.1   6 225.0\n"
    )
    table = read_text(copied(text))
    assert names(table)[1:] == ["mpg", "cyl", "disp"]
    assert cells(table)[1:3] == [["Datsun 710", 22.8, 4, 108], ["Hornet 4 Drive", 21.4, 6, 258]]


def test_a_sheet_follows_the_same_rules(tmp_path):
    rows = [
        "Survey",
        "who,a,b",
        "S0,缺考,缺考",
        "% urban,1,2",
        "# checked: yes",
        "S1,3,5",
        "小计,4,7",
        "S2,6,1",
    ]
    with xlsxwriter.Workbook(tmp_path / "a.xlsx", {"strings_to_numbers": True}) as book:
        sheet = book.add_worksheet()
        for place, row in enumerate(rows):
            sheet.write_row(place, 0, row.split(","))
    table = read_table(tmp_path / "a.xlsx")
    assert labels(table) == ["S0", "% urban", "S1", "S2"]
    assert all(text in notes(table) for text in ("“Survey”", "“# checked: yes”", "“小计 4 7”"))
