"""Columns at the edges of what floats can hold are plotted, colored, worked on and exported."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication

from cluster_gui.charts.coloring import by_column
from cluster_gui.core.table import Column, Role
from cluster_gui.data import lexicons
from cluster_gui.gui.panels.clusters import ClusterPanel
from cluster_gui.gui.widgets import cluster_grid

COLUMNS = {
    "timestamps": [1.7e18 + 256 * row for row in range(12)],
    "subnormal": [1e-320 * row for row in range(12)],
    "huge": [(-1) ** row * 1.5e308 for row in range(12)],
    "equal": [1e100] * 12,
    "infinite": ["inf", "-inf", *range(10)],
}


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("role", [Role.IGNORED, Role.FEATURE])
@pytest.mark.parametrize("kind", COLUMNS)
def test_an_extreme_column_is_plotted(user, qtbot, kind, role):
    user.paste(
        "a,b,c\n" + "\n".join(f"{row**2 % 7}.5,{row % 4}.1,{cell}" for row, cell in enumerate(COLUMNS[kind]))
    )
    document, viewport = user.workspace.document, user.canvas.viewport()
    user.workspace.change(document.with_table(document.table.with_role(document.table.columns[2:], role)))
    user.workspace.set_view(x="c", y="b", color="c")
    user.wait()
    for tool in ("move", "select", "erase"):
        user.press(tool)
        qtbot.mousePress(viewport, Qt.MouseButton.LeftButton, pos=QPoint(200, 100))
        qtbot.mouseMove(viewport, QPoint(260, 140))
        qtbot.mouseRelease(viewport, Qt.MouseButton.LeftButton, pos=QPoint(260, 140))
        user.wait()
    user.key(user.canvas, Qt.Key.Key_Plus)
    assert user.canvas.figure.plane.x.key == "c" and not viewport.grab().isNull()
    QApplication.clipboard().clear()
    user.press("copy_image")
    assert not QApplication.clipboard().image().isNull()


def test_a_column_of_many_names_is_colored_in_order_and_once(monkeypatch):
    monkeypatch.setattr(lexicons, "_SORTED_AT_ONCE", 3)
    column = Column("name", Role.NAME, None, np.array(list("hcafbgeda"), object))
    coloring = by_column(column)
    assert [entry.label for entry in coloring.legend] == list("abcdefgh")
    assert coloring.codes.tolist() == [7, 2, 0, 5, 1, 6, 4, 3, 0]
    assert by_column(column) is coloring


def test_the_clusters_of_a_large_selection_are_marked_when_found(user, monkeypatch):
    monkeypatch.setattr(cluster_grid, "_INSTANT_ROWS", 3)
    user.paste("a,b\n" + "\n".join(f"{row % 3 * 50 + row / 9},{row % 4}.5" for row in range(30)))
    user.use("kmeans", k=3)
    user.press("select_all")
    user.wait()
    assert user.window.findChild(ClusterPanel).list.selected_clusters.tolist() == [0, 1, 2]
