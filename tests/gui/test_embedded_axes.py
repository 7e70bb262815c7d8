"""t-SNE, UMAP and MDS as axes, the features' directions, and the 3-D view."""

import threading

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QToolTip
from sklearn.decomposition import PCA
from sklearn.preprocessing import scale

from cluster_gui import embed
from cluster_gui.core.marks import Centers
from cluster_gui.core.progress import checkpoint
from cluster_gui.data.embedding import arranging, tsne
from cluster_gui.data.projection import EmbeddedAxis
from cluster_gui.workspace.document import Turn
from tests.support import blobs

POINTS = blobs(60, 4)[0].round(3)
TSNE = [EmbeddedAxis("tsne", number) for number in (1, 2, 3)]


@pytest.fixture
def page(user, tmp_path):
    pd.DataFrame(POINTS, columns=["p", "q", "r", "s"]).to_csv(tmp_path / "points.csv", index=False)
    user.open(tmp_path / "points.csv")
    return user.bench.plot_page


@pytest.fixture
def descents(monkeypatch):
    """One entry for each t-SNE that is begun. Each waits half way for as long as `gate` is closed."""
    begun, descend = Descents(), tsne._descend

    def gated(graph, start):
        begun.append(start)
        for done, places in enumerate(descend(graph, start)):
            while done == 300 and not begun.gate.wait(0.005):
                checkpoint()
            yield places

    monkeypatch.setattr(tsne, "_descend", gated)
    monkeypatch.setattr(arranging, "_SECONDS_BETWEEN_LOOKS", -1)
    return begun


class Descents(list):
    def __init__(self):
        self.gate = threading.Event()
        self.gate.set()


def pick(user, picker, text):
    user.choose(picker, picker.itemData(picker.findText(text)))


def shown(canvas):
    return np.column_stack([axis.values for axis in canvas.figure.plane.axes])


def test_one_choice_gives_tsne_which_outlasts_clusterings_and_a_saved_project(
    user, page, descents, name_file
):
    pick(user, page.x_axis, "t-SNE 1")
    assert page.y_axis.currentText() == "t-SNE 2"
    assert "far groups mean little" in str(user.canvas.figure.note)
    assert not user.canvas.figure.marks  # A mean has no place here,
    picture = shown(user.canvas)
    user.use("kmedoids", k=3)
    [centers] = [mark for mark in user.canvas.figure.marks if isinstance(mark, Centers)]  # but a medoid has.
    np.testing.assert_array_equal(POINTS[centers.positions[:, 0].astype(int)], user.result.centers)
    table = name_file("table.csv")
    user.press("export_labels")
    np.testing.assert_allclose(pd.read_csv(table)[["TSNE1", "TSNE2"]], picture)
    project = name_file("saved.cgproj")
    user.press("save_as")
    user.example("Iris")
    user.open(project)
    np.testing.assert_array_equal(shown(user.canvas), picture)
    user.choose(page.x_axis, 1)
    assert page.y_axis.currentText() == "PC 2"
    assert len(descents) == 1
    np.testing.assert_array_equal(picture, embed(POINTS, "tsne", scale="auto"))


def test_the_points_settle_in_view_and_cancel_goes_back(user, page, descents, qtbot):
    user.choose(page.y_axis, "r")
    descents.gate.clear()
    page.x_axis.setCurrentText("t-SNE 1")
    qtbot.waitUntil(lambda: "settling" in str(user.canvas.figure.note), timeout=60_000)
    assert np.isfinite(shown(user.canvas)).all()
    qtbot.waitUntil(user.window.statusBar().cancel.isVisible)
    job = user.workspace.embedder.worker.job
    user.workspace.change(user.workspace.document.with_values(k=5))
    assert user.workspace.embedder.worker.job is job
    user.click(user.window.statusBar().cancel)
    qtbot.waitUntil(job.future.done)
    assert user.canvas.figure.plane.keys == (1, "r")


def test_the_picture_follows_the_points_and_the_distance_alone(user, page, descents):
    user.use("agglomerative")
    pick(user, page.x_axis, "t-SNE 1")
    document = user.workspace.document
    user.workspace.change(document.with_column_renamed(document.table.find("p"), "width"))
    user.wait()
    assert len(descents) == 1
    user.set("linkage", "average")
    user.set("metric", "manhattan")
    assert str(user.canvas.figure.x_axis.title) == "t-SNE 1 (Manhattan)"
    user.press("suggest")
    user.bench.turn_to(page)
    user.press("erase")
    gone = shown(user.canvas)[7]
    user.drag(user.canvas, gone)
    assert POINTS[7, 1] not in user.workspace.table.find("q").values
    assert len(shown(user.canvas)) == len(user.workspace.table) > 30
    user.press("undo")
    assert len(descents) == 3


def test_directions_are_the_loadings(user, page):
    user.press("directions")
    directions, plane = user.canvas.figure.directions, user.canvas.figure.plane
    loadings = PCA(2).fit(scale(POINTS)).components_.T[["pqrs".index(name) for name in directions.names]]
    tips = plane.place(directions.tips)
    np.testing.assert_allclose(tips / np.linalg.norm(tips), loadings / np.linalg.norm(loadings), atol=1e-9)
    user.choose(page.x_axis, "p")
    assert user.canvas.figure.directions is None
    assert not user.window.commands.by_id["directions"].isEnabled()


def test_a_3d_view_turns_with_its_centers_and_can_be_picked_from(user, page, qtbot):
    assert not page.z_axis.isVisible()
    user.press("depth")
    assert page.z_axis.currentText() == "PC 3"
    canvas, before = user.canvas, user.canvas.figure.x
    user.drag(canvas, (0, 0), (0.5, 0), (1, -0.3))
    assert canvas.figure.turn.azimuth > Turn().azimuth + 20
    assert canvas.figure.turn.elevation > Turn().elevation + 5
    assert not np.allclose(canvas.figure.x, before)
    on_screen = np.column_stack([canvas.figure.x, canvas.figure.y])
    [centers] = canvas.figure.marks
    means = [on_screen[user.result.labels == cluster].mean(axis=0) for cluster in centers.clusters]
    np.testing.assert_allclose(canvas.figure.plane.place(centers.positions), means, atol=1e-9)
    top = on_screen[:, 1].argmax()
    qtbot.mouseMove(canvas.viewport(), canvas.frame.point(*on_screen[top]).toPoint() - QPoint(0, 2))
    qtbot.waitUntil(lambda: f"p: {POINTS[top, 0]:g}" in QToolTip.text())
    user.drag(canvas, on_screen[top] + [0, 0.02])
    assert user.workspace.selection.tolist() == [top]
    user.press("select")
    user.drag(canvas, (-1.9, -1.7), (0, -1.7), (0, 1.6), (-1.9, 1.6))
    assert user.workspace.selection.tolist() == np.flatnonzero(on_screen[:, 0] < 0).tolist()
    user.workspace.player.go(0)
    user.wait()
    assert user.workspace.scene
    np.testing.assert_array_equal(canvas.figure.x, on_screen[:, 0])


def test_from_above_a_3d_view_is_the_flat_one_and_a_project_keeps_it(user, page, name_file):
    user.choose(page.x_axis, "p")
    user.choose(page.y_axis, "r")
    user.press("depth")
    for key in [Qt.Key.Key_Right] * 3 + [Qt.Key.Key_Down] * 8:
        user.key(user.canvas, key)
    project = name_file("solid.cgproj")
    user.press("save_as")
    user.example("Iris")
    user.open(project)
    figure = user.canvas.figure
    assert figure.plane.keys == ("p", "r", "q")
    for seen, column in [(figure.x, 0), (figure.y, 2), (-figure.depth, 1)]:
        assert np.corrcoef(seen, POINTS[:, column])[0, 1] == pytest.approx(1)
    pick(user, page.z_axis, "t-SNE 3")
    assert user.canvas.figure.plane.keys == tuple(TSNE)
    user.press("depth")
    assert user.canvas.figure.plane.keys == tuple(TSNE[:2])
