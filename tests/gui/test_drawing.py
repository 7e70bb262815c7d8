"""The tools, and the charts' handles, under a real mouse."""

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QHelpEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QDialogButtonBox, QToolTip
from scipy.cluster.hierarchy import fcluster, linkage

from cluster_gui.core.table import Role
from cluster_gui.gui.dialogs.generate import GenerateDialog
from cluster_gui.gui.pages.charts import TreePage
from cluster_gui.workspace.examples import generate
from cluster_gui.workspace.topics import Topic
from cluster_gui.workspace.workspace import Tool
from tests.support import groups

TEN_POINTS = "[[0,0],[3,8],[1,1],[2,2],[5,3],[4,8],[6,3],[5,4],[6,4],[7,5]]"


def points(user):
    return np.column_stack([column.numbers for column in user.workspace.document.table.having(Role.FEATURE)])


def scroll(user, plot, x, y, notches):
    at = plot.frame.point(x, y)
    no_keys = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier
    wheel = QWheelEvent(
        at,
        QPointF(plot.viewport().mapToGlobal(at)),
        QPoint(),
        QPoint(0, 120 * notches),
        *no_keys,
        Qt.ScrollPhase.NoScrollPhase,
        False,
    )
    QApplication.sendEvent(plot.viewport(), wheel)
    user.wait()


def test_twenty_clicked_points_and_a_dragged_cut(user):
    random = np.random.default_rng(0)
    clicked = np.repeat([[1, 2], [2, 8], [8, 7], [9, 4]], 5, axis=0) + random.uniform(-0.7, 0.7, (20, 2))
    user.click(user.bench.welcome.tiles[2])
    for point in clicked:
        user.drag(user.canvas, point)
    np.testing.assert_allclose(points(user), clicked, atol=0.05)

    user.use("agglomerative", k=2)
    tree, plot, built = (
        linkage(points(user), "ward"),
        user.bench.plot_page.charts.plot,
        user.result.unfinished,
    )
    target = tree[-4:-2, 2].mean()
    user.drag(plot, (5, plot.figure.handle.y), (5, tree[-2, 2]), (5, target))
    assert sorted(groups(user.result.labels)) == sorted(groups(fcluster(tree, target, "distance") - 1))
    assert user.result.cluster_count == 4
    assert user.result.unfinished is built
    user.press("undo")
    assert user.result.cluster_count == 2


def test_a_spray_is_one_undo_and_paints_a_class(user):
    user.press("spray")
    user.choose(user.bench.plot_page.known_class, "2")
    user.drag(user.canvas, (2, 2), (3, 2), (4, 2))
    count = len(points(user))
    assert count >= 6
    assert np.abs(points(user)[:, 1] - 2).max() < 2.5
    assert user.result.data.class_names == ("2",)
    user.press("undo")
    assert len(points(user)) == 0
    user.press("redo")
    assert len(points(user)) == count


def test_erasing_keeps_the_other_points_and_their_colors(user):
    user.paste(TEN_POINTS)
    user.use("nearest_neighbor", threshold=4.5)
    before = user.canvas.figure.coloring.codes
    user.press("erase")
    user.drag(user.canvas, (3, 8), (4, 8))
    assert points(user)[:, 1].max() == 5
    np.testing.assert_array_equal(user.canvas.figure.coloring.codes, np.delete(before, [1, 5]))


def test_select_move_and_delete_in_the_datas_own_units(user):
    user.paste(
        "t,v\n" + "\n".join(f"{1_700_000_000 + t},{v}" for t, v in [(0, 1), (10, 2), (900, 8), (1000, 9)])
    )
    start = 1_700_000_000
    user.press("select")
    user.drag(user.canvas, (start + 800, 7), (start + 1040, 7), (start + 1040, 9.4), (start + 800, 9.4))
    assert user.workspace.selection.tolist() == [2, 3]
    user.press("move")
    user.drag(
        user.canvas,
        (start + 900, 8),
        (start + 600, 6),
        (start + 400, 5),
        modifier=Qt.KeyboardModifier.ControlModifier,
    )
    np.testing.assert_allclose(points(user)[:, 0] - start, [0, 10, 400, 500], atol=4)
    np.testing.assert_allclose(points(user)[:, 1], [1, 2, 5, 6], atol=0.1)
    user.key(user.canvas, Qt.Key.Key_Delete)
    assert points(user)[:, 1].tolist() == [1, 2]


def test_points_are_not_added_where_features_are_hidden(user):
    user.example("Iris")
    user.press("point")
    user.drag(user.canvas, (0, 0))
    assert len(points(user)) == 150
    assert "To add points" in user.window.status.currentMessage()


def test_hover_names_the_row_and_keeps_markup_as_text(user, qtbot):
    user.paste("city,a,b\n<b>Rome</b>,1,2\nOslo,5,7.25\nLima,9,3")
    qtbot.mouseMove(user.canvas.viewport(), user.canvas.frame.point(1, 2).toPoint())
    qtbot.waitUntil(lambda: "b: 2" in QToolTip.text())
    assert "&lt;b&gt;Rome" in QToolTip.text()
    resting = QHelpEvent(QEvent.Type.ToolTip, QPoint(5, 5), QPoint(5, 5))
    QApplication.sendEvent(user.canvas.viewport(), resting)
    assert resting.isAccepted(), "Qt hides a tip that nothing answers for."


def test_generated_noise_joins_the_present_points(user):
    user.paste(TEN_POINTS)
    user.example("generate")
    dialog = user.window.findChild(GenerateDialog)
    user.choose(dialog.shape, "noise")
    dialog.rows.setValue(40)
    user.click(dialog.adds, QPoint(8, 10))
    user.click(dialog.buttons.button(QDialogButtonBox.StandardButton.Ok))
    assert points(user).shape == (50, 2)
    assert points(user).max(axis=0).tolist() == [7, 8]


def test_many_points_are_pixels_that_follow_a_zoom_and_take_edits(user):
    user.window.opener.load(lambda: user.workspace.document.opening(generate("blobs", 120_000)))
    user.wait()
    center = user.result.centers[0]
    scroll(user, user.canvas, *center, 12)
    left, right, bottom, top = user.canvas.frame.limits
    assert right - left < 1
    figure = user.canvas.figure
    near = np.hypot(figure.x - (left + right) / 2, figure.y - (bottom + top) / 2).argmin()
    assert user.color_at(user.canvas, figure.x[near], figure.y[near]) == user.workspace.clustering.color(0)
    user.press("point")
    user.drag(user.canvas, center)
    np.testing.assert_allclose(points(user)[120_000], center, atol=0.01)


def test_the_dendrogram_zooms_to_named_leaves(user):
    user.example("Wine")
    user.bench.turn_to(user.bench.findChild(TreePage))
    user.wait()
    plot = user.bench.page.plot
    assert plot.frame.limits.left < 0 < 177 < plot.frame.limits.right
    unnamed = plot.frame.area.bottom()
    scroll(user, plot, 90, 5, 8)
    assert plot.frame.area.bottom() < unnamed
    assert plot.figure.x_axis.name_of(0) == f"x{plot.figure.layout.leaves[0] + 1}"


def test_dragging_the_threshold_recolors_on_the_way(user, qtbot):
    user.example("Ten points: Nearest-neighbor threshold")
    plot, counts = user.bench.plot_page.charts.plot, []
    user.workspace.observe(Topic.RESULT, lambda: counts.append(user.result.cluster_count))
    user.drag(plot, (4.5, 5), (2, 5), (2.1, 5), (7, 5))
    assert 5 in counts
    assert user.result.cluster_count == 2
    assert user.result.parameters["threshold"] == pytest.approx(7, abs=0.05)


def test_clicking_a_k_takes_it(user):
    user.example("Iris")
    user.drag(user.bench.plot_page.charts.plot, (5.2, 100))
    assert user.result.cluster_count == 5


def test_the_decision_graphs_box_encloses_the_centers(user):
    user.example("Blobs: k-means wins")
    user.use("density_peaks")
    plot = user.bench.plot_page.charts.plot
    deltas = np.sort(plot.figure.y)
    user.drag(plot, (1, deltas[-1] / 2), (1, deltas[-2:].mean()))
    assert user.result.algorithm.k is None
    assert user.result.cluster_count == 1


def test_starting_centers_are_placed_dragged_and_taken_from_a_result(user):
    user.paste(TEN_POINTS)
    field = user.bench.algorithm.fields["centers"]
    field.menu.aboutToShow.emit()
    field.menu.actions()[0].trigger()
    user.drag(user.canvas, (3.05, 8))
    user.drag(user.canvas, (1, 4))
    np.testing.assert_allclose(user.result.algorithm.centers, [[3, 8], [1, 4]], atol=0.04)
    user.press("move")
    user.drag(user.canvas, (1, 4), (3, 5), (6, 1))
    np.testing.assert_allclose(user.result.algorithm.centers[1], [6, 1], atol=0.04)

    user.use("max_min")
    user.use("kmeans")
    field = user.bench.algorithm.fields["centers"]
    field.menu.aboutToShow.emit()
    next(action for action in field.menu.actions() if "Max-min" in action.text()).trigger()
    user.wait()
    assert user.result.algorithm.centers == ((0, 0), (4, 8), (6, 3))


def test_regions_take_their_centers_colors(user):
    user.example("Twenty points: k-means")
    user.click(user.bench.plot_page.regions)
    blue, orange = (user.color_at(user.canvas, *place) for place in [(0.3, 4.5), (9.3, 4.5)])
    assert blue & 255 > blue >> 16
    assert orange & 255 < orange >> 16


def test_shuffling_shows_that_the_order_matters(user):
    user.paste("[[0],[3],[6],[9],[12],[15]]")
    user.use("nearest_neighbor", threshold=4)
    seen = set()
    for _ in range(4):
        user.press("shuffle")
        seen.add(str(sorted(groups(user.workspace.clustering.row_labels))))
    assert len(seen) > 1
    assert points(user).ravel().tolist() == [0, 3, 6, 9, 12, 15]


def test_a_center_must_be_a_row_where_features_are_hidden(user):
    user.example("Iris")
    user.workspace.set_tool(Tool.CENTERS, "centers")
    user.drag(user.canvas, (-1.5, 1))
    assert "click a point" in user.window.status.currentMessage()
    assert user.result.algorithm.centers is None


def test_placed_centers_snap_to_the_grid(user):
    user.paste(TEN_POINTS)
    field, snap = user.bench.algorithm.fields["centers"], user.bench.plot_page.snap
    field.menu.aboutToShow.emit()
    field.menu.actions()[0].trigger()
    assert snap.isVisible()
    user.click(snap)
    user.drag(user.canvas, (1.2, 4.3))
    user.drag(user.canvas, (5.8, 0.8))
    assert user.result.algorithm.centers == ((1, 4), (6, 1))
