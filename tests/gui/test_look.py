"""What is on show is true, whole and within reach."""

import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from cluster_gui.algorithms.density_peaks import DensityPeaks
from cluster_gui.core.resources import RESOURCES
from cluster_gui.gui.dialogs.report import ReportDialog
from cluster_gui.summary.report import SOLUTION
from cluster_gui.workspace.examples import generate

GAPPY = "a,b,c\n0,0,0\n1,0,1\n0,1,1\n9,9,8\n8,9,9\n9,8,9\n5,5,\n"


def legend(user):
    return [str(entry.label) for entry in user.canvas.figure.legend]


def test_the_legend_lists_left_out_rows_only_where_they_are_plotted(user):
    user.paste(GAPPY)
    page = user.bench.plot_page
    assert "Left out" not in legend(user)
    user.choose(page.x_axis, "a")
    user.choose(page.y_axis, "b")
    assert "Left out" in legend(user)


@pytest.mark.parametrize("algorithm_id", ["agglomerative", "divisive"])
def test_the_legend_of_a_growing_tree_is_true_and_the_plot_holds_still(user, algorithm_id):
    user.example("Ten points: Max-min distance")
    user.use(algorithm_id)
    area = user.canvas.frame.area
    for step in range(len(user.window.workspace.player.replay) - 1):
        user.window.workspace.player.go(step)
        user.wait()
        assert ("Unassigned" in legend(user)) == (user.workspace.scene.labels < 0).any()
        assert user.canvas.frame.area.right() == area.right()


def test_gray_symbols_do_not_bury_a_large_result(user):
    user.window.opener.load(lambda: user.workspace.document.opening(generate("blobs", 20_000)))
    user.wait()
    user.use("bfr", k=4, radius=1, chunk_size=5000)
    assert max(len(mark.positions) for mark in user.result.marks) > 100
    assert max(len(mark.positions) for mark in user.canvas.figure.marks) <= 100


def test_panes_with_nothing_to_show_give_up_their_room(user):
    assert not user.bench.right_panel.isVisible()
    user.example("Iris")
    charts = user.bench.plot_page.charts
    height = charts.height()
    assert user.bench.right_panel.isVisible() and height > 100
    user.use("lvq")
    assert charts.height() == 0
    user.use("kmeans")
    assert charts.height() == height


@pytest.mark.parametrize("language", ["en", "zh_CN"])
def test_the_column_list_shows_whole_rows(user, language):
    user.open(RESOURCES / "samples" / "wine.csv")
    user.press(f"language:{language}")
    user.wait()
    columns = user.bench.data.columns
    assert columns.viewport().height() // columns.rowHeight(0) == 6
    assert columns.viewport().height() % columns.rowHeight(0) <= 1


def test_closing_scenes_are_worked_out_off_the_gui_thread(user, monkeypatch):
    threads, real = [], DensityPeaks.closing_scenes

    def noted(*arguments):
        threads.append(threading.current_thread())
        return real(*arguments)

    monkeypatch.setattr(DensityPeaks, "closing_scenes", noted)
    user.example("Ten points: Max-min distance")
    user.use("density_peaks", k=2)
    user.click(user.bench.plot_page.timeline.back)
    assert len(threads) >= 2 and threading.main_thread() not in threads


def tab_round(user):
    """Every stop, from the algorithm list back to it."""
    user.window.activateWindow()
    user.wait()
    user.bench.algorithm.picker.setFocus()
    visited = []
    while (focused := QApplication.focusWidget()) not in visited:
        visited.append(focused)
        user.key(focused, Qt.Key.Key_Tab)
    assert focused is visited[0]
    return visited


def test_no_view_traps_the_tab_key(user):
    user.example("Ten points: Max-min distance")
    user.window.workspace.player.go(2)
    assert user.bench.step.table in tab_round(user)
    user.use("agglomerative")
    for page in user.bench.pages:
        for view in getattr(page, "pages", [page]):
            if view.applies() and view is not user.bench.suggestions:
                user.bench.turn_to(view)
                user.wait()
                assert user.bench.runs.list in tab_round(user)


def test_tab_goes_from_left_to_right(user):
    user.example("Iris")
    bench, visited = user.bench, tab_round(user)
    export = user.window.toolbar.widgetForAction(user.window.commands.by_id["export"])
    stops = [bench.algorithm.run, user.canvas, bench.runs.list, export, bench.data.columns]
    assert [each for each in visited if each in stops] == stops


def test_run_and_a_refusal_stay_in_sight_under_the_longest_form(user):
    user.open(RESOURCES / "samples" / "wine.csv")
    form = user.bench.algorithm
    user.use("isodata")
    form.more.setChecked(True)
    user.set("k", "many")
    for part in (form.run, form.refusal):
        assert part.visibleRegion().boundingRect() == part.rect()


def test_a_plot_shows_that_tab_has_reached_it(user):
    user.example("Iris")
    plain = user.canvas.grab().toImage()
    user.key(user.canvas, Qt.Key.Key_Backtab)
    user.key(QApplication.focusWidget(), Qt.Key.Key_Tab)
    assert user.canvas.grab().toImage() != plain
    user.key(user.canvas, Qt.Key.Key_Backtab)
    assert user.canvas.grab().toImage() == plain


def test_a_long_worked_solution_is_ticked_only_during_a_replay(user):
    def ticked():
        return ReportDialog(user.window.exporter, user.workspace.clustering).boxes[SOLUTION].isChecked()

    user.example("Ten points: Max-min distance")
    assert ticked()
    user.example("Watermelon 4.0: k-means")
    assert not ticked()
    user.press("first")
    assert ticked()


def test_a_workbook_is_exported_as_a_workbook(user, name_file):
    user.example("Iris")
    workbook = name_file("flowers.xlsx")
    user.press("export_data")
    user.open(workbook)
    labels = name_file("labels")
    user.press("export_labels")
    assert labels.with_suffix(".xlsx").exists()


def test_the_window_fits_a_small_laptop_at_125_percent(user):
    user.example("Wine")
    least = user.window.minimumSizeHint()
    assert least.width() <= 1093
    assert least.height() <= 540
