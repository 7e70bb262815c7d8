"""A table that is written in any combination of forms reads back equal, by either parser."""

import gzip
import random

import numpy as np
import pytest

from cluster_gui import UserError, read_table
from cluster_gui.core.errors import Cancelled
from cluster_gui.core.progress import Monitor, monitored
from cluster_gui.files.reading import blocks, formats, problems
from tests.files.reading.helpers import cells, names, notes, saved

WORDS = {
    "gbk": (
        ["地区", "收入", "支出", "人口", "面积", "2020年产值"],
        ["北京市", "内蒙古 东部", "河北,南部", "天津"],
    ),
    "cp1252": (
        ["ville", "durée", "coût", "âge", "x", "y"],
        ["Orléans", "Saint Denis", "Sète, port", "Nîmes"],
    ),
}


def spelled(value, decimal, thousands):
    return f"{value:_}".replace(".", decimal).replace("_", thousands)


def written_table(seed):
    """The bytes of a file in a random combination of forms, its column names or None, and its rows."""
    pick = random.Random(seed)
    alphabet = pick.choice(list(WORDS))
    encoding = pick.choice([alphabet, "utf-8", "utf-8-sig", "utf-16"])
    separator = pick.choice([",", ", ", ";", "\t", " ", "   ", "|"] + ["，"] * (encoding != "cp1252"))
    blanks = not separator.strip(" ")
    decimal = "." if separator == "，" else pick.choice(".,")
    thousands = pick.choice(["", "", ",."[decimal == ","], "" if blanks else " "])
    gap = pick.choice(["NA", "?", "NaN", "#N/A", "null", "-"] + [""] * (not blanks))
    width, named = pick.randint(2, 5), pick.random() < 0.5
    header = pick.choice([None, "words", "words", "years"] + ["short"] * named)
    headings, places = WORDS[alphabet]

    def number(row, column):
        if row > 1 and column and pick.random() < 0.1:
            return None
        if row == 1 or column % 2 == 0:
            return pick.choice([pick.uniform(-1, 1), pick.randint(-(10**7), 10**7) + 0.25])
        return pick.randint(-999, 999)

    def line(row):
        texts = [
            gap if cell is None else cell if isinstance(cell, str) else spelled(cell, decimal, thousands)
            for cell in row
        ]
        marks = " " if blanks else ",，" if separator == "，" else separator.strip(" ")
        quoted = [f'"{text}"' if quote_all or set(marks) & set(text) else text for text in texts]
        return separator.join(quoted) + trailing

    quote_all, trailing = pick.random() < 0.2, separator * (pick.random() < 0.2)
    rows = [
        [pick.choice(places)] * named + [number(row, column) for column in range(width)]
        for row in range(pick.choice([3, 8, 40]))
    ]
    columns = {
        None: None,
        "words": headings[1 - named : width + 1],
        "short": headings[1 : width + 1],
        "years": headings[:named] + [str(2000 + 5 * column) for column in range(width)],
    }[header]
    lines = [line(row) for row in rows]
    if pick.random() < 0.3:
        lines.insert(
            pick.randrange(1, len(lines)), pick.choice(["", "  ", separator * (width - 1), "# a remark"])
        )
    above = pick.choice(
        [
            "",
            "",
            "# Exported in 2020, by hand\n#",
            "Table of the results of our own small survey",
            str(len(rows)),
        ]
    )
    if len(separator) == 1 and pick.random() < 0.1:
        above = f"sep={separator}"
    lines = [*above.splitlines(), *([line(columns)] if columns else []), *lines, *[""] * pick.randint(0, 2)]
    if separator == "，" and encoding == "gbk" and header != "words" and not named:
        encoding = "utf-8"  # Commas alone do not tell an encoding.
    content = pick.choice(["\n", "\r\n", "\r"]).join(lines).encode(encoding)
    return gzip.compress(content) if pick.random() < 0.1 else content, columns, rows


@pytest.fixture(params=["rows", "pandas"])
def parser(request, monkeypatch):
    if request.param == "pandas":
        monkeypatch.setattr(blocks, "PANDAS_BYTES", 0)
        monkeypatch.setattr(formats, "CHUNK_BYTES", 700)


def test_random_combinations_of_forms(tmp_path, parser):
    for seed in range(150):
        content, columns, rows = written_table(seed)
        table = read_table(saved(tmp_path, content))
        assert cells(table) == rows, seed
        assert columns is None or names(table)[-len(columns) :] == columns, seed


@pytest.mark.parametrize(
    "odd",
    [
        *("a,oops,1", "a,inf,1", "a,1", ",,", ",NA,NA", "a,,", "# 1,2,3", "A remark", "n,x,y", "a,True,1"),
        *('"a\nb",1,2', '5" nail,1,2', "a,2,12345678901234567891", 'a,"1,234.5",2', "a, 1 ,2", "NA,1,2,"),
    ],
)
def test_both_parsers_agree_on_a_late_odd_line(tmp_path, monkeypatch, odd):
    path = saved(tmp_path, "n,x,y\n" + "b,0.5,7\n" * 300 + f"{odd}\n" + "c,1.5,8\n" * 200)
    by_rows = read_table(path)
    monkeypatch.setattr(blocks, "PANDAS_BYTES", 0)
    monkeypatch.setattr(formats, "CHUNK_BYTES", 401)
    by_pandas = read_table(path)
    assert (cells(by_pandas), notes(by_pandas)) == (cells(by_rows), notes(by_rows))
    assert [column.cell(300) for column in by_pandas.columns] == [
        column.cell(300) for column in by_rows.columns
    ]


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    random = np.random.default_rng(0)
    points = random.normal(size=(30_000, 4)) * 10.0 ** random.integers(-20, 12, (30_000, 4))
    text = "".join(",".join(map(repr, row)) + "\n" for row in points.tolist())
    return saved(tmp_path_factory.mktemp("large"), text), points


def test_numbers_written_with_repr_read_back_exactly(large):
    path, points = large
    assert np.array_equal(np.transpose([column.numbers for column in read_table(path).columns]), points)


def test_progress_rises_and_cancel_stops_it(large, monkeypatch):
    monkeypatch.setattr(formats, "CHUNK_BYTES", 400_000)
    seen = []
    with monitored(Monitor(seen.append)):
        read_table(large[0])
    assert len(set(seen)) > 5
    assert seen == sorted(seen)
    assert 0.9 < seen[-1] <= 1
    monitor = Monitor(lambda fraction: setattr(monitor, "cancelled", fraction > 0.2))
    with monitored(monitor), pytest.raises(Cancelled):
        read_table(large[0])
    assert monitor.fraction < 0.5


def test_the_limits(tmp_path, large, monkeypatch):
    with pytest.raises(UserError, match="100,001 columns"):
        read_table(saved(tmp_path, "1," * 100_000 + "1\n"))
    with pytest.raises(UserError, match="line is longer"):
        read_table(saved(tmp_path, gzip.compress(b"1" * 20_000_000, 1)))
    monkeypatch.setattr(problems, "MAX_CELLS", 100_000)
    with pytest.raises(UserError, match="100,000 cells"):
        read_table(large[0])
    monkeypatch.setattr(formats, "MAX_STREAMED_BYTES", 2**20)
    with pytest.raises(UserError, match="more than 1 MB"):
        read_table(saved(tmp_path, gzip.compress(b"1,2\n" * 500_000)))
