"""Saving, reopening, the question on closing, recovery, and the table and script exports."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, Qt, QUrl
from PySide6.QtWidgets import QApplication, QMessageBox

from cluster_gui import UserError, read_table
from cluster_gui.charts.figure import Limits
from cluster_gui.cli import main
from cluster_gui.gui.settings import recent_files, recovery_folder
from cluster_gui.workspace.edits import remove_rows
from cluster_gui.workspace.project import load_project, save_project
from cluster_gui.workspace.recovery import Recovery, orphans
from tests.workspace.project.support import plain, project_of

PLACES = [(1, 1), (2, 1), (1, 2), (8, 8), (9, 8)]


def draw(user):
    user.press("new")
    for place in PLACES:
        user.drag(user.canvas, place)


def rename(user, name):
    user.workspace.change(user.workspace.clustering.naming({0: name}))


def modified(user):
    return "* – " in user.window.windowTitle()


def question(user):
    user.wait()
    return next((box for box in user.window.findChildren(QMessageBox) if box.isVisible()), None)


def answer(user, text):
    user.click(next(button for button in question(user).buttons() if button.text() == text))
    user.qtbot.wait(20)
    user.wait()


def copies():
    return list(recovery_folder().glob("*/work.cgproj"))


def leave_orphan(project):
    recovery = Recovery(recovery_folder() / "left")
    assert recovery.claim()
    save_project(project, recovery.path)
    recovery.release()
    return recovery.path


def test_a_drawn_scaled_and_renamed_clustering_reopens_identical(user, name_file):
    draw(user)
    user.workspace.change(user.workspace.document.with_preparation(scale="zscore").with_values(k=2))
    user.wait()
    rename(user, "左下")
    user.workspace.set_view(x="y", y="x", regions=True)
    user.wait()
    user.canvas.show_limits(Limits(0.0, 4.0, 0.5, 3.0))
    before, view, path = user.workspace.clustering, user.workspace.view, name_file("点.cgproj")
    assert modified(user)
    user.press("save")
    assert user.window.windowTitle() == "点.cgproj – Cluster Workbench" and recent_files() == [path]

    user.example("Iris")
    dropped = QMimeData()
    dropped.setUrls([QUrl.fromLocalFile(str(path))])
    user.window.opener.open_mime(dropped)
    user.wait()
    assert user.workspace.clustering is not before
    assert plain(user.workspace.clustering) == plain(before)  # Even its seconds, so nothing ran again.
    assert (user.workspace.view, user.canvas.limits, modified(user)) == (view, (0, 4, 0.5, 3), False)
    assert user.window.close()


def test_trying_settings_is_no_work_except_in_a_project(user, name_file):
    user.example("Iris")
    user.use("dbscan")
    assert not modified(user)
    path = name_file("iris.cgproj")
    user.press("save")
    user.set("eps", 0.7)
    assert modified(user)
    user.press("undo")
    assert not modified(user)
    user.press("redo")
    name_file("")
    user.press("save")
    assert not modified(user) and load_project(path).document.algorithm.eps == 0.7


def test_pinned_runs_are_work_and_reopen_pinned(user, name_file):
    user.example("Iris")
    for algorithm in ("dbscan", "agglomerative"):
        user.use(algorithm)
        user.bench.runs.list.setCurrentItem(user.bench.runs.list.topLevelItem(0))
        user.key(user.bench.runs.list, Qt.Key.Key_Space)
    before = user.workspace.runs.pinned(user.workspace.document)
    assert len(before) == 2 and modified(user)
    path = name_file("a.cgproj")
    user.press("save")
    user.open(path)
    assert plain(user.workspace.runs.pinned(user.workspace.document)) == plain(before)
    assert [run.pinned for run in user.bench.runs.list.runs] == [True, True] and not modified(user)


def test_closing_asks_and_goes_on_only_once_the_work_is_safe(user, name_file):
    draw(user)
    assert not user.window.close()
    user.key(question(user), Qt.Key.Key_Escape)
    assert user.window.isVisible() and not question(user)
    name_file("")
    user.window.close()
    answer(user, "Save")
    assert user.window.isVisible() and modified(user)
    path = name_file("kept.cgproj")
    user.window.close()
    answer(user, "Save")
    user.qtbot.waitUntil(user.window.isHidden)
    assert len(load_project(path).document.table) == len(PLACES)


def test_a_failed_save_leaves_the_work_unsaved(user, name_file):
    draw(user)
    name_file("absent/a.cgproj")
    user.window.close()
    with user.qtbot.capture_exceptions() as raised:
        answer(user, "Save")
    assert raised[0][0] is UserError and user.window.isVisible() and modified(user)


def test_work_left_behind_by_opening_is_asked_about_on_closing(user):
    draw(user)
    user.example("Iris")
    rename(user, "setosa")
    user.example("Wine")
    assert not question(user) and not modified(user)
    user.window.close()
    assert "Iris" in question(user).text() and user.workspace.document.names
    assert "Discard all 2" in [button.text() for button in question(user).buttons()]
    answer(user, "Don't save")
    assert "Drawing" in question(user).text() and len(user.workspace.document.table) == len(PLACES)
    answer(user, "Don't save")
    assert user.window.isHidden() and not copies()


def test_a_recovery_copy_is_the_windows_own_until_the_work_is_saved(user, name_file):
    draw(user)
    user.qtbot.waitUntil(lambda: any(len(load_project(each).document.table) == 5 for each in copies()))
    for lock in recovery_folder().glob("*/lock"):
        os.utime(lock, (0, 0))  # However long the window has been open.
    assert orphans(recovery_folder()) == [] and copies()
    name_file("a.cgproj")
    user.press("save")
    assert not list(recovery_folder().iterdir())


def test_work_is_recovered_after_the_process_is_killed_while_saving(user, tmp_path):
    save_project(project := project_of("kmeans", k=3), tmp_path / "a.cgproj")
    code = """
import pathlib, sys, time
from cluster_gui.core.progress import Monitor, monitored
from cluster_gui.workspace.recovery import Recovery
from cluster_gui.workspace.project import load_project, save_project
recovery, project = Recovery(pathlib.Path(sys.argv[2])), load_project(pathlib.Path(sys.argv[1]))
recovery.claim()
save_project(project, recovery.path)
with monitored(Monitor(lambda done: done > 0.5 and (print(flush=True), time.sleep(60)))):
    save_project(project, recovery.path)
"""
    arguments = [sys.executable, "-c", code, tmp_path / "a.cgproj", recovery_folder() / "other"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, cwd=Path(__file__).parents[2]) as other:
        assert other.stdout.readline() and len(list((recovery_folder() / "other").glob("*.cgproj"))) == 2
        user.window.projects.offer_recovery()
        assert not question(user)
        other.kill()
    user.window.projects.offer_recovery()
    answer(user, "Recover")
    assert plain(user.workspace.clustering) == plain(project.clustering) and modified(user) and copies()


@pytest.mark.parametrize(("choice", "kept"), [("Not now", True), ("Discard", False)])
@pytest.mark.parametrize("damaged", [False, True])
def test_recovery_can_be_put_off_or_declined(user, choice, kept, damaged):
    path = leave_orphan(project_of("kmeans", k=3))
    if damaged:
        path.write_bytes(b"PK")
    user.window.projects.offer_recovery()
    answer(user, choice)
    user.window.shut_down()
    assert path.exists() == kept and not len(user.workspace.document.table)


def test_tables_and_trees_are_exported_but_never_over_the_source(user, name_file):
    source = name_file("in.csv")
    source.write_text("x,y\n0,0.5\n1,0\n9,9\n", "utf-8")
    user.open(source)
    user.workspace.edit_table(lambda document: remove_rows(document.table, np.arange(3, len(document.table))))
    user.wait()
    assert not user.window.commands.by_id["export_newick"].isEnabled()
    with user.qtbot.capture_exceptions() as raised:
        user.press("export_labels")
    assert raised[0][0] is UserError and "cluster" not in source.read_text("utf-8")
    user.use("agglomerative", k=2)
    labels = name_file("out.xlsx")
    user.press("export_labels")
    data = name_file("data.csv")
    user.press("export_data")
    tree = name_file("out.nwk")
    user.press("export_newick")
    assert read_table(labels).find("cluster").numbers.tolist() == [1, 1, 2]
    assert data.read_text("utf-8-sig") == source.read_text("utf-8")
    assert tree.read_text("utf-8").startswith("(x3:")


def test_the_copied_script_and_command_repeat_a_drawing(user, name_file):
    draw(user)
    user.press("copy_script")
    exec(QApplication.clipboard().text(), script := {})
    np.testing.assert_array_equal(script["labels"], user.result.labels)
    data = name_file("drawn.csv")
    user.press("copy_command")
    user.qtbot.waitUntil(lambda: QApplication.clipboard().text().startswith("cluster-gui run"))
    words = [
        word.strip('"') for word in shlex.split(QApplication.clipboard().text(), posix=os.name == "posix")
    ]
    assert words[3] == str(data) and main(words[1:]) == 0
    np.testing.assert_array_equal(read_table(words[-1]).find("cluster").numbers - 1, user.result.labels)
