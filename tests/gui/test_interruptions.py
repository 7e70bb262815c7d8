"""What is shown and kept when one action cuts into another."""

import threading

import numpy as np
from PySide6.QtCore import Qt

from cluster_gui.core.progress import checkpoint
from cluster_gui.core.table import Role
from cluster_gui.gui.pages.table import RowsPage
from cluster_gui.workspace import live_document
from cluster_gui.workspace.edits import remove_rows
from tests.gui.test_window import IRIS, TEN_POINTS

LEFT = Qt.MouseButton.LeftButton


def held(release, work):
    def slow(*arguments):
        while not release.wait(0.005):
            checkpoint()
        checkpoint()
        return work(*arguments)

    return slow


def tree_of_ten(user):
    user.paste(TEN_POINTS)
    user.use("agglomerative")
    return user.bench.plot_page.charts.plot


def grip(plot):
    return plot.frame.point(4, plot.figure.handle.y).toPoint()


def test_a_slow_run_after_a_drag_shows_no_old_result(user, qtbot, monkeypatch):
    plot = tree_of_ten(user)
    monkeypatch.setattr(live_document, "cluster_document", held(threading.Event(), None))
    qtbot.mousePress(plot.viewport(), LEFT, pos=grip(plot))
    qtbot.mouseRelease(plot.viewport(), LEFT, pos=plot.frame.point(4, 1.2).toPoint())
    qtbot.waitUntil(lambda: user.bench.clusters.list.sheet.count == 0)
    qtbot.waitUntil(lambda: not len(user.canvas.figure.slots))


def test_the_replay_is_recorded_after_a_drag_that_rests_before_it_ends(user, qtbot):
    plot = tree_of_ten(user)
    place = grip(plot)
    qtbot.mousePress(plot.viewport(), LEFT, pos=place)
    user.wait()
    qtbot.mouseRelease(plot.viewport(), LEFT, pos=place)
    user.wait()
    assert user.window.workspace.player.replay.result is user.result


def test_a_drag_ends_when_its_handle_goes(user, qtbot):
    plot = tree_of_ten(user)
    place = grip(plot)
    qtbot.mousePress(plot.viewport(), LEFT, pos=place)
    user.wait()
    user.press("first")
    qtbot.mouseRelease(plot.viewport(), LEFT, pos=place)
    assert not user.workspace.dragging


def test_a_radius_dragged_to_the_floor_is_tiny_rather_than_ignored(user):
    user.paste(str([[0, 0]] * 9 + [[step, step % 3] for step in range(30)]))
    user.use("dbscan")
    plot = user.bench.plot_page.charts.plot
    left, right, bottom, top = plot.frame.limits
    user.drag(plot, ((left + right) / 2, bottom + (top - bottom) / 50))
    assert 0 < user.workspace.document.algorithm.eps < (top - bottom) / 20


def test_delete_spares_rows_that_an_edit_in_hand_renumbers(user, monkeypatch):
    user.open(IRIS)
    monkeypatch.setattr(live_document, "_INSTANT_CELLS", 0)
    release = threading.Event()
    user.workspace.select(np.array([20]))
    user.workspace.edit_table(held(release, lambda document: remove_rows(document.table, np.arange(30))))
    user.window.commands.by_id["delete"].trigger()
    release.set()
    user.wait()
    assert len(user.workspace.document.table) == 120


def test_returning_to_a_run_on_other_rows_drops_the_edit_in_hand(user, monkeypatch):
    user.open(IRIS)
    whole, release = user.workspace.clustering, threading.Event()
    user.workspace.edit_table(lambda document: remove_rows(document.table, np.arange(30)))
    monkeypatch.setattr(live_document, "_INSTANT_CELLS", 0)
    user.workspace.edit_table(held(release, lambda document: remove_rows(document.table, np.arange(5))))
    user.workspace.adopt(whole.document, whole)
    release.set()
    user.wait()
    assert user.workspace.clustering is whole


def test_selected_only_forgets_deleted_rows(user):
    user.open(IRIS)
    [page] = user.bench.findChildren(RowsPage)
    user.bench.turn_to(page)
    user.workspace.select(np.arange(5))
    user.key(page.selected_only, Qt.Key.Key_Space)
    assert len(page.grid.lines) == 5
    user.press("delete")
    assert len(page.grid.lines) == 0


def test_a_click_on_a_line_that_was_just_deleted_selects_nothing(user):
    user.open(IRIS)
    user.workspace.edit_table(lambda document: remove_rows(document.table, np.arange(30)))
    user.bench.findChild(RowsPage).grid.picked.emit(np.array([149]))
    user.wait()
    assert not len(user.workspace.selection)


def test_closing_waits_for_an_export(user, qtbot, tmp_path):
    release, path = threading.Event(), tmp_path / "out.txt"
    user.window.exporter.write(path, held(release, lambda path: path.write_text("done", "utf-8")))
    user.window.close()
    release.set()
    qtbot.waitUntil(lambda: not user.window.isVisible())
    user.wait()
    assert path.exists()


def test_a_refusal_goes_once_the_value_is_typed_again(user):
    user.paste(TEN_POINTS)
    user.set("k", 3)
    user.set("k", "x")
    assert user.bench.algorithm.refusal.isVisible()
    user.set("k", 3)
    assert not user.bench.algorithm.refusal.isVisible()


def test_an_emptied_field_shows_its_default(user):
    user.paste(TEN_POINTS)
    user.click(user.bench.algorithm.more)
    user.set("seed", "")
    assert user.bench.algorithm.fields["seed"].text() == str(user.workspace.document.algorithm.seed)


def test_a_command_takes_the_value_that_was_just_typed(user, qtbot):
    user.paste(TEN_POINTS)
    user.workspace.set_runs_on_change(False)
    field = user.bench.algorithm.fields["k"]
    field.setFocus()
    qtbot.keyClicks(field, "7")
    user.press("run")
    assert user.result.cluster_count == 7


def test_a_refused_run_is_explained_in_the_new_language(user):
    user.paste(TEN_POINTS)
    document = user.workspace.document
    user.workspace.change(document.with_table(document.table.with_role(document.table.columns, Role.IGNORED)))
    user.wait()
    english = user.bench.plot_page.problem.text()
    user.press("language:zh_CN")
    user.wait()
    assert english and user.bench.plot_page.problem.text() not in ("", english)
