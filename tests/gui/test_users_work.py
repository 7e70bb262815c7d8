"""Ordinary use loses no work, changes no values by accident, and hides nothing about the data."""

import os
import signal
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from cluster_gui.core.text import Text
from cluster_gui.files.reading.opening import read_table
from cluster_gui.gui.pages.profiles import ComparisonPage
from cluster_gui.gui.pages.quality import StabilityPage
from cluster_gui.gui.window import MainWindow
from cluster_gui.workspace import live_document
from cluster_gui.workspace.clustering import cluster_document
from cluster_gui.workspace.document import Document
from cluster_gui.workspace.project.contents import load_project
from tests.gui.test_projects import answer, draw, modified, question
from tests.gui.test_window import IRIS, TEN_POINTS

CTRL = Qt.KeyboardModifier.ControlModifier


def rows_in(path):
    return len(load_project(path).document.table)


def shortcut(user, key, modifiers=CTRL):
    user.key(QApplication.focusWidget(), key, modifiers)


def add_points(user, count):
    user.press("point")
    for step in range(count):
        user.drag(user.canvas, (3 + step, 5))


def start_typing_a_name(user, name):
    grid = user.bench.clusters.list
    user.click(grid.viewport(), grid.visualRect(grid.model().index(0, 0)).center())
    user.key(grid, Qt.Key.Key_F2)
    user.qtbot.keyClicks(QApplication.focusWidget(), name)


@pytest.fixture
def overtaken(user, name_file):
    """A project of 5 rows, opened again and saved with 8, while its first work waits unsaved with 6."""
    draw(user)
    path = name_file("a.cgproj")
    user.press("save")
    add_points(user, 1)
    user.open(path)
    add_points(user, 3)
    user.press("save")
    assert not question(user) and rows_in(path) == 8
    return path


def test_saving_on_quit_asks_before_it_replaces_a_newer_file(user, overtaken, name_file):
    shortcut(user, Qt.Key.Key_Q)
    answer(user, "Save")
    assert "has changed" in question(user).text()
    answer(user, "Cancel")
    assert user.window.isVisible() and modified(user) and rows_in(overtaken) == 8

    user.press("quit")
    answer(user, "Save")
    other = name_file("b.cgproj")
    user.key(question(user), Qt.Key.Key_Return)  # The default keeps both.
    user.qtbot.waitUntil(user.window.isHidden)
    assert (rows_in(overtaken), rows_in(other)) == (8, 6)


def test_older_work_reached_by_undo_replaces_the_file_only_when_told(user, overtaken):
    for _ in range(4):
        user.press("undo")
    user.press("save")
    assert rows_in(overtaken) == 8
    answer(user, "Replace")
    assert rows_in(overtaken) == 6 and not modified(user)
    user.press("redo")
    user.press("save")
    assert question(user) and rows_in(overtaken) == 6


def test_two_windows_on_one_project_do_not_overwrite_each_other(user, name_file, qtbot):
    draw(user)
    path = name_file("a.cgproj")
    user.press("save")
    other = type(user)(qtbot, MainWindow())
    qtbot.addWidget(other.window)
    other.window.show()
    other.open(path)
    add_points(other, 2)
    other.press("save")
    add_points(user, 1)
    user.press("save")
    assert question(user) and rows_in(path) == 7


@pytest.mark.parametrize("pasted", [False, True])
def test_a_drag_from_a_point_of_a_table_pans_unless_ctrl_is_held(user, tmp_path, pasted):
    text = "x,y\n0,0\n1,1\n5,5\n6,7\n9,9\n"
    (tmp_path / "t.csv").write_text(text, "utf-8")
    user.paste(text) if pasted else user.open(tmp_path / "t.csv")
    table = user.workspace.table
    user.drag(user.canvas, (5, 5))
    assert user.workspace.selection.tolist() == [2]
    user.drag(user.canvas, (5, 5), (5.5, 5), (6, 5), (7, 5))
    assert user.workspace.table is table and user.canvas.limits
    assert "to move points" in user.window.status.hint.text()
    user.drag(user.canvas, (5, 5), (6, 5), (7, 5), modifier=CTRL)
    assert user.workspace.table.find("x").numbers[2] == pytest.approx(7, abs=0.1)
    assert "1 row edited" in user.bench.data.notes.text()


def test_a_name_still_being_typed_is_saved(user, name_file):
    user.open(IRIS)
    path = name_file("a.cgproj")
    start_typing_a_name(user, "Small")
    shortcut(user, Qt.Key.Key_S)
    assert load_project(path).clustering.name(0) == "Small"


@pytest.mark.parametrize("by_keys", [True, False])
def test_a_name_still_being_typed_is_asked_about_on_closing(user, by_keys):
    user.open(IRIS)
    start_typing_a_name(user, "Small")
    shortcut(user, Qt.Key.Key_Q) if by_keys else user.window.close()
    assert question(user) and user.workspace.clustering.name(0) == "Small"


def test_an_export_has_the_name_and_the_value_still_being_typed(user, name_file, qtbot):
    user.paste(TEN_POINTS)
    path = name_file("out.csv")
    start_typing_a_name(user, "Small")
    shortcut(user, Qt.Key.Key_E, CTRL | Qt.KeyboardModifier.ShiftModifier)
    assert "Small" in path.read_text("utf-8-sig")
    user.bench.algorithm.fields["k"].setFocus()
    qtbot.keyClicks(QApplication.focusWidget(), "7")
    shortcut(user, Qt.Key.Key_E, CTRL | Qt.KeyboardModifier.ShiftModifier)
    assert pd.read_csv(path)["cluster"].nunique() == 7


def test_a_value_that_was_just_erased_is_saved_as_auto(user, name_file):
    user.paste(TEN_POINTS)
    user.set("k", 4)
    user.bench.algorithm.fields["k"].selectAll()
    user.key(QApplication.focusWidget(), Qt.Key.Key_Backspace)
    path = name_file("a.cgproj")
    shortcut(user, Qt.Key.Key_S)
    assert load_project(path).document.algorithm.k is None


def test_every_note_is_written_out(user):
    notes = tuple(Text("{count} selected", count=count) for count in range(5))
    user.workspace.open(Document(replace(read_table(IRIS), notes=notes)))
    user.wait()
    assert user.bench.data.notes.isVisible() and not user.bench.clusters.notes.isVisible()
    assert user.bench.data.notes.text().splitlines() == list(map(str, notes))


def test_another_sheet_is_one_choice_away(user, tmp_path):
    with pd.ExcelWriter(tmp_path / "t.xlsx") as book:
        for name, rows in [("春", 5), ("秋 & 冬", 8)]:
            pd.DataFrame({"a": np.arange(rows) / 3, "b": np.sin(range(rows))}).to_excel(
                book, sheet_name=name, index=False
            )
    user.open(tmp_path / "t.xlsx")
    picker = user.bench.data.sheet
    assert picker.isVisible() and picker.currentText() == "春"
    user.choose(picker, "秋 & 冬")
    assert len(user.workspace.table) == 8 and picker.currentText() == "秋 & 冬"
    user.open(IRIS)
    assert not picker.isVisible()


def test_a_run_that_is_out_of_memory_says_so_plainly(user, monkeypatch):
    user.paste(TEN_POINTS)
    monkeypatch.setattr(live_document, "cluster_document", lambda *_: np.empty(2**59))
    user.set("k", 4)
    assert "not enough memory" in user.bench.plot_page.problem.text()


@pytest.mark.parametrize(("edits", "ending"), [(False, "closed"), (True, "Save")])
def test_ctrl_c_in_the_terminal_closes_as_quit_would(tmp_path, edits, ending):
    program = f"""
import signal, sys
import numpy as np
from PySide6.QtCore import QSettings, QTimer
from PySide6.QtWidgets import QApplication
from cluster_gui.gui import app
from cluster_gui.gui.dialogs.messages import open_messages
from cluster_gui.workspace.document import Document
from cluster_gui.workspace.examples import generate

def watch(window):
    if messages := open_messages(window):
        print(*messages, flush=True)
        QApplication.exit()
    QTimer.singleShot(50, lambda: watch(window))

def start(window):
    window.workspace.open(Document(generate("blobs", 20)))
    if {edits}:
        window.workspace.select(np.arange(1))
        window.workspace.delete_selection()
    QTimer.singleShot(100, lambda: (signal.raise_signal({signal.SIGINT:d}), watch(window)))

QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, {str(tmp_path)!r})
app.start_warm_up = lambda: None
app.launch(start)
print("closed")
"""
    english = os.environ | {"LANGUAGE": "en", "PYTHONUTF8": "1"}
    ended = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, encoding="utf-8", timeout=120, env=english
    )
    assert ended.stdout.startswith(ending) and "Traceback" not in ended.stderr


def test_a_change_of_theme_forgets_nothing(user):
    user.open(IRIS)
    user.use("dbscan", eps=0.7)
    user.use("kmeans")
    user.click(user.bench.quality.more)
    user.click(user.bench.plot_page.charts.tabs, user.bench.plot_page.charts.tabs.tabRect(1).center())
    user.key(user.canvas, Qt.Key.Key_Plus)
    zoom, old = user.canvas.limits, user.bench
    old.turn_to(old.findChild(ComparisonPage))
    user.press("theme:dark")
    user.wait()
    assert user.bench is not old and user.bench.findChild(ComparisonPage).isVisible()
    user.bench.turn_to(user.bench.plot_page)
    user.wait()
    assert zoom and user.canvas.limits == zoom
    assert user.bench.quality.more.isChecked() and user.bench.plot_page.charts.tabs.currentIndex() == 1
    user.use("dbscan")
    assert user.workspace.document.algorithm.eps == 0.7


def test_the_start_button_is_not_the_start_of_k_means(user):
    user.press("language:zh_CN")
    user.wait()
    assert user.bench.findChild(StabilityPage).start_button.text() == "开始"


def test_the_fixture_notices_a_kernel_on_the_gui_thread(user, blocking_kernels):
    user.paste(TEN_POINTS)
    user.workspace.edit_table(lambda document: cluster_document(document).document.table)
    assert blocking_kernels
    blocking_kernels.clear()


def test_charts_import_no_widgets():
    program = """
import importlib, pkgutil, sys, cluster_gui.charts as charts
for module in pkgutil.iter_modules(charts.__path__, "cluster_gui.charts."):
    importlib.import_module(module.name)
sys.exit("PySide6.QtWidgets" in sys.modules)
"""
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
