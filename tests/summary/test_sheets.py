import numpy as np
import pytest

from cluster_gui.core.sheet import Field
from cluster_gui.core.table import Column, Role, Table
from cluster_gui.summary.sheets import table_sheet

LABELS = np.array([0, 11, 0, 1])
SHEET = table_sheet(
    Table(
        (
            Column("name", Role.NAME, texts=np.array(["beta", None, "Al\tpha", "北京"], object)),
            Column("x", Role.FEATURE, np.array([7.46, np.nan, -20, 7.46])),
        )
    ),
    [Field("Cluster", str, LABELS, names=lambda label: f"Cluster {label + 1}")],
)


@pytest.mark.parametrize(
    ("place", "descending", "lines"),
    [(1, False, [2, 0, 3, 1]), (1, True, [3, 0, 2, 1]), (3, False, [2, 0, 3, 1]), (3, True, [0, 3, 2, 1])],
)
def test_empty_cells_sort_last_and_ties_keep_their_order(place, descending, lines):
    assert SHEET.sorted_by(place, np.arange(4), descending=descending).tolist() == lines


@pytest.mark.parametrize(
    ("query", "lines"),
    [("BET", [0]), ("京", [3]), ("7.5", [0, 3]), ("7", []), ("-20", [2]), ("cluster 1", [0, 2]), ("inf", [])],
)
def test_search(query, lines):
    assert np.flatnonzero(SHEET.search(query)).tolist() == lines


def test_a_copied_cell_stays_one_cell():
    assert SHEET.as_text(np.array([2])) == 'Row\tname\tCluster\tx\n3\t"Al\tpha"\t2\t-20\n'
