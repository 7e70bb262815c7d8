"""Opening data, choosing settings, and the life of a run."""

import subprocess
import sys
import threading

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QMimeData, QPoint, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QPalette
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QApplication,
    QComboBox,
    QFileDialog,
    QLabel,
    QMessageBox,
)

from cluster_gui import UserError
from cluster_gui.algorithms import algorithm_ids
from cluster_gui.analysis.colors import NOISE_COLOR
from cluster_gui.core.progress import checkpoint
from cluster_gui.core.resources import RESOURCES
from cluster_gui.core.text import speaking
from cluster_gui.gui.dialogs.messages import report_error
from cluster_gui.gui.settings import recent_files, settings
from cluster_gui.gui.window import MainWindow
from cluster_gui.workspace import live_document
from cluster_gui.workspace.examples import generate
from cluster_gui.workspace.topics import Topic
from tests.support import groups, shared_file

IRIS, WINE = RESOURCES / "samples" / "iris.csv", RESOURCES / "samples" / "wine.csv"
TEN_POINTS = "[[0,0],[3,8],[1,1],[2,2],[5,3],[4,8],[6,3],[5,4],[6,4],[7,5]]"


def tick(user, name):
    user.click_column(user.bench.data.columns, name)


@pytest.fixture
def held_runs(monkeypatch):
    """Runs wait, as a long one would, until the event is set."""
    release, real = threading.Event(), live_document.cluster_document

    def slow(*arguments):
        while not release.wait(0.005):
            checkpoint(0.5)
        return real(*arguments)

    monkeypatch.setattr(live_document, "cluster_document", slow)
    release.set()
    yield release
    release.set()


def test_a_dropped_file_shows_colored_clusters_at_once(user):
    assert user.bench.welcome.isVisible()
    mime = QMimeData()
    mime.setUrls([QUrl.fromLocalFile(str(IRIS))])
    rest = Qt.DropAction.CopyAction, mime, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    QApplication.sendEvent(user.window, QDragEnterEvent(QPoint(600, 300), *rest))
    QApplication.sendEvent(user.window, QDropEvent(QPointF(600, 300), *rest))
    user.wait()
    figure = user.canvas.figure
    lone = int(figure.x.argmax())
    assert user.result.cluster_count > 1
    assert user.color_at(user.canvas, figure.x[lone], figure.y[lone]) == user.workspace.clustering.color(
        user.result.labels[lone]
    )
    assert recent_files() == [IRIS]


def test_unlike_spreads_open_standardized(user):
    user.open(WINE)
    assert user.bench.data.scale.currentText() == "Auto (z-score)"
    user.open(IRIS)
    assert user.bench.data.scale.currentText() == "Auto (None)"


def test_the_temperature_map_by_mouse(user):
    user.open(shared_file("tables/c2.txt"))
    names = [column.name for column in user.workspace.document.table.columns]
    for name in set(user.result.data.features) ^ set(names[3:5]):
        tick(user, name)
    user.choose(user.bench.data.scale, "none")
    user.use("one_pass", threshold=9)
    user.choose(user.bench.plot_page.x_axis, names[8])
    user.choose(user.bench.plot_page.y_axis, names[9])
    assert user.result.sizes.tolist() == [295, 609, 314, 36, 817, 10, 64, 19, 94, 35]
    assert user.canvas.figure.x[0] == pytest.approx(116.0574327)


def test_one_column_plots_as_a_strip_and_none_says_why(user):
    user.paste(TEN_POINTS)
    first, second = user.result.data.features
    tick(user, second)
    assert user.canvas.figure.y_axis.hidden
    tick(user, first)
    assert "No column is a feature" in user.bench.plot_page.problem.text()
    user.press("undo")
    assert user.result.data.features == (first,)


@pytest.mark.parametrize("algorithm_id", algorithm_ids())
def test_every_algorithm_runs_replays_and_explains(user, algorithm_id):
    user.open(IRIS)
    tick(user, "sepal length")
    tick(user, "sepal width")
    user.use(algorithm_id)
    assert user.result.algorithm.id() == algorithm_id
    assert user.bench.algorithm.fields.keys() == user.result.parameters.keys()
    user.click(user.bench.plot_page.timeline.first)
    for step in np.linspace(0, len(user.window.workspace.player.replay) - 2, 4).astype(int).tolist():
        user.bench.plot_page.timeline.slider.setValue(step)
        user.wait()
        user.canvas.grab()
        assert user.bench.step.caption.text() == str(user.window.workspace.player.replay[step].caption)
    user.click(user.bench.plot_page.timeline.last)
    user.drag(user.canvas, (6.9, 2.3))
    assert "x119" in user.bench.why.reason.text()


def test_a_bad_value_is_refused_in_the_form(user):
    user.paste(TEN_POINTS)
    user.use("nearest_neighbor", threshold=4.5)
    user.set("threshold", "-1")
    assert "-1" in user.bench.algorithm.refusal.text()
    assert groups(user.result.labels) == [[1, 3, 4], [2, 6], [5, 7, 8, 9, 10]]


def test_arrow_keys_step_from_the_estimate(user):
    user.open(IRIS)
    estimate, field = user.result.parameters["k"], user.bench.algorithm.fields["k"]
    assert str(estimate) in field.lineEdit().placeholderText()
    user.key(field, Qt.Key.Key_Up)
    assert user.result.cluster_count == estimate + 1


def test_colors_stay_with_their_clusters(user):
    user.paste(TEN_POINTS)
    user.set("centers", "0,0; 3,8; 6,4")
    before = user.canvas.figure.coloring.codes
    user.set("centers", "6,4; 0,0; 3,8")
    assert user.result.labels[0] == 1
    np.testing.assert_array_equal(user.canvas.figure.coloring.codes, before)


def test_without_run_on_change_the_old_result_is_not_shown(user):
    user.paste(TEN_POINTS)
    user.click(user.bench.algorithm.automatic, QPoint(8, 10))
    user.set("k", 4)
    assert user.workspace.clustering is None
    assert user.color_at(user.canvas, 7, 5) == NOISE_COLOR
    user.click(user.bench.algorithm.run)
    assert user.result.cluster_count == 4


def test_a_long_run_shows_progress_hides_old_colors_and_cancels(user, qtbot, held_runs):
    user.paste(TEN_POINTS)
    held_runs.clear()
    user.workspace.change(user.workspace.document.with_values(k=4))
    qtbot.waitUntil(lambda: user.window.status.progress.value() == 500)
    qtbot.waitUntil(lambda: user.color_at(user.canvas, 7, 5) == NOISE_COLOR)
    user.click(user.window.status.cancel)
    assert user.workspace.clustering is None
    assert "Canceled" in user.bench.plot_page.problem.text()


def test_a_new_run_supersedes_the_old(user, held_runs):
    user.paste(TEN_POINTS)
    held_runs.clear()
    seen = []
    user.workspace.observe(Topic.RESULT, lambda: seen.append(user.workspace.clustering))
    for k in (4, 5, 2):
        user.workspace.change(user.workspace.document.with_values(k=k))
    held_runs.set()
    user.wait()
    assert [clustering.result.cluster_count for clustering in seen if clustering] == [2]


def test_a_run_of_minutes_waits_to_be_asked(user):
    user.window.opener.load(lambda: user.workspace.document.opening(generate("blobs", 400_000)))
    user.wait()
    user.use("divisive")
    assert "Press Run" in user.bench.plot_page.problem.text()
    assert user.workspace.clustering is None


def test_an_unexpected_error_is_reported_and_the_points_survive(user, qtbot, monkeypatch):
    user.paste(TEN_POINTS)
    monkeypatch.setattr(live_document, "cluster_document", lambda *_: 1 / 0)
    with qtbot.captureExceptions() as raised:
        user.set("k", 4)
    report_error(user.window, raised[0][1])
    assert "ZeroDivisionError" in user.window.findChild(QMessageBox).detailedText()
    assert len(user.canvas.figure.x) == 10


def test_a_bad_file_leaves_the_document_as_it_was(user, qtbot, tmp_path):
    user.paste(TEN_POINTS)
    before = user.workspace.clustering
    (tmp_path / "empty.csv").touch()
    with qtbot.captureExceptions() as raised:
        user.open(tmp_path / "empty.csv")
    assert isinstance(raised[0][1], UserError)
    assert user.workspace.clustering is before


def test_switching_language_keeps_the_work(user, qtbot):
    user.paste(TEN_POINTS)
    before = user.workspace.clustering
    user.press("language:zh_CN")
    qtbot.waitUntil(lambda: user.bench.algorithm.run.text() == "运行")
    user.wait()
    assert user.workspace.clustering is before
    assert str(user.canvas.figure.legend[0].label) == "簇 1"


def test_folded_panels_and_size_are_remembered(user, qtbot):
    user.open(IRIS)
    user.press("right_panel")
    assert not user.bench.right_panel.isVisible()
    user.window.resize(790, 640)
    size = user.window.size()
    user.window.close()
    again = MainWindow()
    qtbot.addWidget(again)
    assert again.folded == {"right_panel"}
    assert again.height() == size.height()


@pytest.mark.parametrize("language", ["en", "zh_CN"])
def test_it_fits_a_small_laptop_and_every_control_has_a_name(user, language):
    user.open(WINE)
    user.press(f"language:{language}")
    user.wait()
    for tab in range(user.bench.tabs.count()):
        user.bench.tabs.setCurrentIndex(tab)
        user.wait()
        assert (user.window.width(), user.window.height()) == (1366, 700)
        controls = [
            each
            for kind in (QAbstractButton, QComboBox, QAbstractSlider)
            for each in user.bench.findChildren(kind)
        ]
        ours = [
            each for each in controls if each.isVisible() and each.focusPolicy() != Qt.FocusPolicy.NoFocus
        ]
        assert [each for each in ours if not (each.accessibleName() or getattr(each, "text", str)())] == []


def test_closing_mid_run_exits_cleanly(tmp_path):
    program = f"""
import sys
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QLabel
from PySide6.QtCore import QEvent
from PySide6.QtCore import QSettings, QTimer
from cluster_gui.algorithms import find_algorithm
from cluster_gui.gui import app
from cluster_gui.gui.app import launch
from cluster_gui.workspace.document import Document
from cluster_gui.workspace.examples import generate

def start(window):
    window.workspace.open(Document(generate("noise", 60_000), algorithm=find_algorithm("divisive")()))
    window.workspace.run()
    QTimer.singleShot(700, lambda: (print(window.workspace.runner.busy), window.close()))

QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, {str(tmp_path)!r})
app.start_warm_up = lambda: None
sys.exit(launch(start))
"""
    ended = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, timeout=120)
    assert (ended.returncode, ended.stdout.strip()) == (0, "True")
    assert "Traceback" not in ended.stderr


def test_the_linkage_follows_the_distance_until_it_is_chosen(user):
    user.paste("x,y\n0,0\n1,0\n5,5\n6,5\n9,1")
    user.use("agglomerative")
    fields = user.bench.algorithm.fields
    assert fields["linkage"].currentText() == "Auto (Ward)"
    user.choose(fields["metric"], "dtw")
    assert fields["linkage"].currentText() == "Auto (Average)"
    assert user.result.parameters["linkage"] == "average"
    assert fields["window"].isVisible()
    user.choose(fields["linkage"], "complete")
    user.choose(fields["metric"], None)
    assert (user.result.parameters["metric"], user.result.parameters["linkage"]) == ("euclidean", "complete")


def test_a_new_window_has_the_chosen_font_and_colors_throughout(qtbot, profile):
    settings().setValue("theme", "dark")
    settings().setValue("text_size", "larger")
    window = MainWindow()
    window.show()
    labels = [each for each in window.findChildren(QLabel) if each.isVisible()]
    sizes, backdrop = (
        {each.font().pixelSize() for each in labels},
        window.palette().color(QPalette.ColorRole.Base),
    )
    window.shut_down()
    window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert min(sizes) >= 16
    assert backdrop.lightness() < 100


def test_a_click_on_a_tab_arms_no_button_and_the_plot_gets_its_keys_back(user):
    user.open(IRIS)
    bar = user.bench.tabs.tabBar()
    user.click(bar, bar.tabRect(bar.count() - 1).center())
    assert not user.bench.page.isAncestorOf(user.window.focusWidget())
    user.click(bar, bar.tabRect(user.bench.pages.index(user.bench.plot_page)).center())
    assert user.window.focusWidget() is user.canvas


@pytest.mark.parametrize(
    ("before", "after"), [("Quality", "Plot"), ("Compare", "Plot"), ("Data", "Data"), ("Rows", "Rows")]
)
def test_new_data_comes_into_view(user, before, after):
    user.paste("a(0,0), b(1,0), c(9,9), d(9,8)")
    bar = user.bench.tabs.tabBar()
    user.click(bar, bar.tabRect([str(page.title) for page in user.bench.pages].index(before)).center())
    user.set("k", 3)
    assert str(user.bench.page.title) == before
    user.paste("e(0,0), f(2,0), g(7,7), h(7,8)")
    assert str(user.bench.page.title) == after


def test_qts_own_file_dialog_is_in_chinese(user):
    seen = []

    def read_and_cancel():
        dialog = user.window.findChild(QFileDialog)
        seen.extend(each.text() for each in dialog.findChildren(QLabel))
        dialog.reject()

    with speaking("zh_CN"):
        # Behind whatever the command itself puts in the queue.
        QTimer.singleShot(0, lambda: QTimer.singleShot(0, read_and_cancel))
        user.window.opener.choose_file()
    assert {"查找范围(&L)：", "文件类型(&T)："} <= set(seen)
