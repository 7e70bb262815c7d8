"""Tables with no column of measurements."""

import pandas as pd
import pytest

from cluster_gui import UserError, cluster, read_table
from cluster_gui.core.table import Role
from cluster_gui.files.memory import as_table
from cluster_gui.files.reading import describe, read_text

HEADER = ["who", "home town", "age", "smokes"]
ROWS = [
    ["Ann", "New York", "<=30", "no"],
    ["Bo", "Wuhan", "31...40", "yes"],
    ["Cy", "New York", ">40", ""],
    ["Di", "Wuhan", "<=30", "no"],
    ["Ed", "Wuhan", "31...40", "3"],
    ["Flo", "New York", ">40", "yes"],
]


def features(table):
    return [column.name for column in table.having(Role.FEATURE)]


@pytest.mark.parametrize("separator", [",", ";", "\t", "，", "|"])
@pytest.mark.parametrize("title", ["", "A survey\n\n"])
def test_text_alone_opens(separator, title):
    table = read_text(title + "\n".join(map(separator.join, [HEADER, *ROWS])))
    assert features(table) == HEADER[1:]
    assert [table.row_name(row) for row in range(len(table))] == [row[0] for row in ROWS]
    assert {column["measure"] for column in describe(table)["columns"]} == {"category"}


@pytest.mark.parametrize("suffix", ["xlsx", "json", "parquet"])
def test_in_other_formats(tmp_path, suffix):
    frame, path = pd.DataFrame(ROWS, columns=HEADER), tmp_path / f"survey.{suffix}"
    writers = {"xlsx": frame.to_excel, "parquet": frame.to_parquet}
    writers[suffix](path, index=False) if suffix in writers else frame.to_json(path, orient="records")
    assert features(read_table(path)) == features(as_table(frame)) == HEADER[1:]


@pytest.mark.parametrize(
    ("text", "expected", "rows"),
    [
        ("x s n\nx y n\nb s w\nb y w\n", ["V1", "V2", "V3"], 4),
        ("color\nred\nblue\nred\n", ["color"], 3),
        (
            "编号,色泽,根蒂,类别\n1,青绿,蜷缩,是\n2,乌黑,蜷缩,是\n3,乌黑,硬挺,否\n4,青绿,硬挺,否\n",
            ["色泽", "根蒂"],
            4,
        ),
        ("a,b,cluster,cluster_name\nu,x,1,One\nu,y,1,One\nv,y,2,Two\n", ["a", "b"], 3),
        ("a,b,mass\nu,x,1.5\nu,y,2.5\nv,y,9\n", ["mass"], 3),
    ],
)
def test_roles(text, expected, rows):
    table = read_text(text)
    assert (features(table), len(table)) == (expected, rows)
    assert cluster(table, "kprototypes", k=2).cluster_count == 2


@pytest.mark.parametrize("text", ["name,town\nAnn,Rome\nBo,Oslo\n", "1:2:3\n4:5:6\n1:2:3\n4:5:6\n"])
def test_names_alone_are_refused(text):
    with pytest.raises(UserError, match="No column of numbers"):
        read_text(text)


def test_measures():
    sizes = pd.Categorical(["L", "S", "M"], ["S", "M", "L"], ordered=True)
    frame = pd.DataFrame({"x": [1.5, 2, 4], "size": sizes, "date": [20190304, 20190305, 20190401]})
    table = as_table(frame.assign(day=pd.to_datetime(["2020-01-02"] * 3), word=list("aab")))
    assert [column.measure for column in table.columns] == ["number", "ordinal", "date", "date", "category"]
    assert table.find("size").order == ("S", "M", "L")
