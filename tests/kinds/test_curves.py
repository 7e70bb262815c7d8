"""Which tables are curves, and how many curves are painted."""

import numpy as np
import pytest

from cluster_gui.data.sequences import is_sequence
from cluster_gui.files.memory import as_table
from cluster_gui.kernels.drawing.raster import Viewport
from cluster_gui.kernels.drawing.strands import paint_strands


@pytest.mark.parametrize(
    "names, expected",
    [
        ("2019,2020,2021,2022", True),
        ("4000,3990,3975,3950", True),
        ("400 nm,410 nm,420 nm,430 nm", True),
        ("week1,week2,week3,week4", True),
        ("Jan,Feb,Mar,Apr", True),
        ("1月,2月,3月,4月", True),
        ("08:00,08:30,09:00,09:30", True),
        ("2024-01-30,2024-01-31,2024-02-01,2024-02-02", True),
        (",".join(f"V{n}" for n in range(1, 25)), True),
        ("x1,x2,x3,x4,x5", False),
        ("length,width,height,weight", False),
        ("2019,2020", False),
    ],
)
def test_columns_that_form_a_sequence(names, expected):
    assert is_sequence(as_table({name: [1.5, 2.5, 4.0] for name in names.split(",")})) == expected


def test_strands_lie_where_their_curves_do():
    values = np.array([[10.5, 90.0], [10.5, 30.0], [10.5, 90.0]])
    inks = np.array([[255.0, 0, 0, 1], [0, 0, 255, 1]])
    pixels = paint_strands(
        np.array([0.0, 20, 80]), values, inks, 1.0, Viewport(0.0, 100.0, 1.0, -1.0, 100, 100)
    )
    red, blue = (pixels >> 16 & 255) > 0, (pixels & 255) > 0
    assert np.argwhere(red).tolist() == [[89, column] for column in range(80)]
    rows, columns = np.nonzero(blue)
    assert set(columns) == set(range(80))
    assert set(rows) == set(range(10, 70))
    assert np.abs(100 - rows - 0.5 - np.interp(columns + 0.5, [0, 20, 80], values[:, 1])).max() <= 1.5
