"""Matrices, places and curves in the window."""

import math

import numpy as np
import pytest
from PySide6.QtCore import Qt

from cluster_gui.charts.maps import longitude_label
from cluster_gui.core.marks import Circles
from cluster_gui.gui.dialogs.import_options import ImportDialog
from cluster_gui.gui.pages.kinds import CurvesPage, OrderedMatrixPage
from tests.kinds.test_matrices import CORRELATIONS, TOWNS


def turn_to(user, kind):
    page = user.bench.findChild(kind)
    user.click(
        user.bench.tabs.tabBar(), user.bench.tabs.tabBar().tabRect(user.bench.pages.index(page)).center()
    )
    assert page.isVisible()
    return page.plot


def test_a_pasted_matrix_is_a_matrix_until_one_click_says_otherwise(user):
    user.paste(TOWNS)
    panel, picker = user.bench.data, user.bench.algorithm.picker
    assert (user.result.parameters["linkage"], user.result.data.is_matrix) == ("average", True)
    assert "matrix of distances" in panel.notes.text()
    assert "MDS map" in str(user.canvas.figure.note)
    assert list(user.canvas.figure.point_names) == list("ABCDE")
    assert not user.window.commands.by_id["spray"].isVisible()
    means = picker.model().item(picker.findData("kmeans"))
    assert (means.isEnabled(), means.text()) == (False, "k-means (needs coordinates)")
    user.click(panel.layout_choices.other)
    assert not user.result.data.is_matrix
    assert (means.isEnabled(), user.window.commands.by_id["spray"].isVisible()) == (True, True)
    user.click(panel.layout_choices.other)
    assert user.result.data.is_matrix


def test_a_pair_is_picked_from_the_ordered_matrix_and_deleted(user):
    user.paste(TOWNS)
    plot = turn_to(user, OrderedMatrixPage)
    names = [plot.figure.x_axis.name_of(place) for place in range(5)]
    assert abs(names.index("C") - names.index("E")) == 1
    near, far = (user.color_at(plot, names.index(a) + 0.3, 4.25 - names.index(b)) for a, b in ("CE", "AD"))
    assert near < far
    user.drag(plot, (names.index("B"), 4 - names.index("D")))
    user.press("delete")
    assert list(user.workspace.table.by_name) == ["name", "A", "C", "E"]
    assert user.result.tree[:, 2].tolist() == [1, 2.5]


def test_correlations_can_keep_their_sign(user):
    user.paste(CORRELATIONS)
    box = user.bench.data.layout_choices.signed
    user.key(box, Qt.Key.Key_Space)
    assert user.result.tree[0, 2] == 0.3
    assert user.bench.plot_page.charts.plot.figure.y_axis.label_of(0.3) == "0.7"


def test_an_unclear_matrix_is_asked_about(user):
    user.paste("0.5\n0.2 0.3\n0.9 0.1 0.4")
    dialog = user.window.findChild(ImportDialog)
    user.choose(dialog.pickers["layout"], "similarities")
    user.click(dialog.open_button)
    assert user.result.tree[0, 2] == 0.1


def test_typing_searches_the_algorithms(user):
    user.paste(TOWNS)
    picker = user.bench.algorithm.picker
    user.qtbot.keyClick(picker, "k")
    user.qtbot.keyClicks(picker.view(), "me")
    shown = [picker.itemData(row) for row in range(picker.count()) if not picker.view().isRowHidden(row)]
    assert {"kmeans", "kmedoids"} <= set(shown) and "dbscan" not in shown
    user.key(picker.view(), Qt.Key.Key_Return)
    assert user.result.algorithm.id() == "kmedoids"


def test_places_are_a_map_in_one_piece_with_true_circles(user):
    user.example("Places")
    assert user.result.cluster_count == 4
    user.use("nearest_neighbor", threshold=150)
    figure, frame = user.canvas.figure, user.canvas.frame
    assert np.ptp(figure.x) < 7
    assert frame.x_zoom / frame.y_zoom == pytest.approx(math.cos(math.radians(18)), rel=0.01)
    assert [longitude_label(value) for value in (179, 180, 181)] == ["179°E", "180°", "179°W"]
    circles = next(mark for mark in figure.marks if isinstance(mark, Circles))
    ring = figure.plane.outline(
        circles.positions[0], circles.radius * np.array([[1, 0], [0, 1], [-0.6, -0.8]])
    )
    assert user.result.data.geometry.distances(
        circles.positions[:1], figure.plane.locate(ring)
    ) == pytest.approx(150)
    user.press("point")
    user.drag(user.canvas, (181, -18))
    assert user.workspace.table.find("longitude").values[-1] == pytest.approx(-179, abs=0.05)


def test_places_are_one_click_from_plain_numbers(user):
    user.paste("lat,lon,price\n30.25,120.16,5\n31.23,121.47,7\n39.91,116.39,6\n39.13,117.2,9")
    user.use("dbscan", eps=2)
    user.click(user.bench.data.layout_choices.other)
    assert (user.result.parameters["metric"], user.workspace.document.algorithm.eps) == ("haversine", None)
    assert user.canvas.figure.plane.keys == ("lon", "lat")
    user.click(user.bench.data.layout_choices.other)
    assert user.result.parameters["metric"] == "euclidean"


def test_curves_lie_under_their_means_and_can_be_picked(user):
    user.example("Curves")
    plot = turn_to(user, CurvesPage)
    points, labels = user.result.data.points, user.result.labels
    for cluster, (mean, _) in enumerate(plot.figure.means):
        assert mean == pytest.approx(points[labels == cluster].mean(axis=0))
    assert user.color_at(plot, 4, 3.05) != user.color_at(
        plot, 12, 3.5
    )  # Among the thin lines, and above them.
    user.drag(plot, (4, points[:, 4].max()))
    assert points[user.workspace.selection, 4] == pytest.approx([points[:, 4].max()], abs=0.03)


def test_transposing_is_one_click_each_way(user):
    user.paste("sample,1,2,3,4\nx1,0.5,1.5,2.5,7.5\nx2,3.5,1.5,4.5,9.5")
    for rows in 2, 4:
        user.click(user.bench.data.layout_choices.transpose)
        assert len(user.result.labels) == rows
    user.example("Iris")
    choices = user.bench.data.layout_choices
    assert not (choices.transpose.isVisible() or choices.other.isVisible() or choices.signed.isVisible())
    assert not (
        user.bench.findChild(CurvesPage).applies() or user.bench.findChild(OrderedMatrixPage).applies()
    )
