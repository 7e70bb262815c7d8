import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import scipy.sparse

from cluster_gui import UserError
from cluster_gui.data.preparation import prepare
from cluster_gui.data.settings import Preparation
from cluster_gui.files.memory import as_table, clean_points
from tests.files.reading.helpers import cells, names, notes, roles


@pytest.mark.parametrize(
    ("points", "expected"),
    [
        ([[1, None], [3, 4]], [[1, None], [3, 4]]),
        (np.ma.masked_equal([[1, 2], [3, 4]], 2), [[1, None], [3, 4]]),
        (zip([1, 3], [2, 4], strict=True), [[1, 2], [3, 4]]),
        (scipy.sparse.csr_array([[1, 0], [0, 4]]), [[1, 0], [0, 4]]),
        (np.array([[True, False]]), [[1, 0]]),
        (range(3), [[0], [1], [2]]),
        (pd.Series([1, None, 3], dtype="Int64"), [[1], [None], [3]]),
    ],
)
def test_what_counts_as_points(points, expected):
    assert clean_points(points) is None
    assert cells(as_table(points)) == expected


def test_every_column_of_an_array_is_a_feature():
    array = np.column_stack(
        [np.arange(60), np.linspace(0, 1, 60), np.linspace(1, 3, 60), np.arange(60) // 30]
    )
    assert roles(as_table(array)) == "ffff"


@pytest.mark.parametrize(
    ("points", "message"),
    [
        ([[1, 2], [3]], "same length"),
        ([[{}, "b"]], "rows of numbers"),
        (np.zeros((2, 2, 2, 2)), "rows of numbers"),
        (5, "rows of numbers"),
        ([[10**400]], "rows of numbers"),
        (np.array(["2020-01-01"], "datetime64[D]"), "rows of numbers"),
        ([[1 + 2j, 3]], "Complex"),
        (pd.DataFrame({"z": [1j, 2j]}), "Complex"),
        ("points.csv", "read_table"),
        ([[1, 2], [3, -np.inf]], "Row 2 of column “V2” holds -inf"),
        (pd.DataFrame({"x": [np.inf, 1]}), "Row 1 of column “x” holds inf"),
        ([], "no rows"),
        (pd.DataFrame({"x": []}), "no rows"),
        (pd.DataFrame({"x": ["a", "b"]}), "No column is a feature"),
    ],
)
def test_what_is_refused(points, message):
    with pytest.raises(UserError, match=message):
        prepare(as_table(points), Preparation())


def test_a_data_frame_keeps_its_names_and_gets_roles():
    frame = pd.DataFrame(
        {
            "id": [110101199003070011, 110101199003070012, 110101199003070013],
            "count": pd.array([1, None, 3], "Int64"),
            "flag": pd.array([True, False, None], "boolean"),
            "typed": ["1.5", "oops", "2"],
            "day": pd.to_datetime(["2020-01-01", None, "2020-01-01"]),
            "label": pd.Categorical(["a", None, "a"]),
        },
        index=["北京", "天津", "河北"],
    )
    table = as_table(frame)
    assert (names(table), roles(table)) == ([*frame.columns, "index"], "ifffic" + "n")
    assert cells(table)[1][1:] == [None, 0, None, None, None, "天津"]
    assert (table.columns[0].cell(2), table.row_name(2)) == ("110101199003070013", "河北")
    assert "“oops” in row 2" in notes(table)


def test_columns_and_classes_can_be_chosen():
    frame = pd.DataFrame([[1, 2, 0], [3, 4, 1]], columns=["x", "x", "class"])
    table = as_table(frame, columns=["x (2)"], classes=pd.Series(["a", pd.NA], dtype="string"))
    assert (names(table), roles(table)) == (["x", "x (2)", "class", "class (2)"], "ific")
    assert prepare(table, Preparation()).class_names == ("a",)
    assert roles(as_table(frame, classes="x")) == "cfi"
    with pytest.raises(UserError, match="one class for each"):
        as_table(frame, classes=[1])


def test_arrays_and_small_files_do_not_import_pandas():
    program = (
        "import sys; from cluster_gui.files import memory, reading;"
        "memory.as_table([[1, 2]], classes=['a']); reading.read_text('x,y\\n1,2');"
        "sys.exit('pandas' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0
