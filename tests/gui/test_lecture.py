import numpy as np
import pytest
from PySide6.QtCore import Qt

from cluster_gui.core.marks import Centers
from cluster_gui.core.text import Text
from cluster_gui.gui.lecture import Lecture
from cluster_gui.methods.arrangements import folded
from cluster_gui.methods.captions import typeset
from cluster_gui.methods.steps import StepTable
from cluster_gui.summary.sheets import step_sheet

Key = Qt.Key


def shows_whole_columns(table):
    edge = table.viewport().width() - 1
    last = table.columnAt(edge)
    return (
        last < 0
        or edge - table.columnViewportPosition(last) < 8
        or (table.columnViewportPosition(last) + table.columnWidth(last) <= edge + 1)
    )


def test_a_clicker_steps_through_a_lecture(user):
    user.example("Twenty points: k-means")
    user.key(user.canvas, Key.Key_F11)
    lecture = user.window.findChild(Lecture)
    assert lecture.isFullScreen()
    assert lecture.title.text() == "Starting centers"
    for key in (Key.Key_PageDown, Key.Key_PageDown, Key.Key_PageUp):
        user.key(lecture, key)
    assert "S1 = {x1, x3}" in lecture.caption.text().replace("\xa0", " ")
    assert lecture.table.item(2, 0).text() == "1"
    assert len(lecture.curve.figure.y) == 1
    user.key(lecture, Key.Key_End)
    assert lecture.title.text() == "Result"
    user.qtbot.keyClick(lecture, Key.Key_Escape)
    user.qtbot.waitUntil(lambda: user.window.findChild(Lecture) is None)


def test_the_class_is_asked_within_the_lecture(user):
    user.paste("a(0,0), b(1,0), c(3,1), d(10,5), e(14,6)")
    user.use("kmeans", centers="a;e")
    user.press("lecture")
    lecture = user.window.findChild(Lecture)
    question = lecture.question
    assert lecture.settings.text().replace("\xa0", " ").endswith("Centers = a, e, Distance = Euclidean")
    user.click(lecture.your_turn)
    assert question.prompt.text() == "Which center does b join?"
    assert not (lecture.caption.isVisible() or lecture.curve.isVisible())
    user.drag(lecture.plot, (0, 0))
    assert question.verdict.text() == "Right. b is 1 from Z1."
    for key in (Key.Key_Return, Key.Key_Space):
        user.key(lecture.focusWidget(), key)
    assert question.verdict.text() == "c is 3.162 from Z1."
    for key in (Key.Key_Right, Key.Key_PageDown, Key.Key_PageDown):
        user.key(lecture.focusWidget(), key)
    user.type(lecture.focusWidget(), "4/3, 1/3")
    assert question.score.text() == "2 of 4 right"
    user.key(lecture.focusWidget(), Key.Key_Escape)
    assert (lecture.isVisible(), question.isVisible(), lecture.code.isVisible()) == (True, False, True)
    user.qtbot.keyClick(lecture, Key.Key_Escape)


def test_a_point_under_a_center_keeps_its_name(user, monkeypatch):
    user.example("Ten points: Max-min")
    written = []
    monkeypatch.setattr(
        "cluster_gui.charts.labels.draw_text", lambda _, __, text, *___, ink: written.append(text)
    )
    user.canvas.viewport().grab()
    assert {"Z1", "x1", "Z2", "x6"} <= set(written)


def test_phases_are_skipped_while_the_criterion_grows_and_centers_glide(user):
    user.example("Twenty points: k-means")
    page, player = user.bench.plot_page, user.workspace.player
    slider = page.timeline.slider
    user.click(slider, slider.box_of(1).center().toPoint())
    assert (player.step, page.charts.tabs.tabText(0), page.charts.tabs.count()) == (1, "Criterion J", 1)
    user.canvas.glide.setDuration(60_000)
    user.key(slider, Key.Key_PageDown)
    assert (player.step, len(page.charts.plot.figure.y)) == (3, 2)
    user.canvas.glide.setCurrentTime(10_000)
    [moving] = [mark for mark in user.canvas.in_motion(user.canvas.figure).marks if isinstance(mark, Centers)]
    assert 1 < moving.positions[1, 0] < 5.6
    user.key(slider, Key.Key_PageUp)
    assert player.step == 1


def test_a_wide_table_is_not_cut_within_a_number_and_the_tree_grows(user):
    user.example("Watermelon 4.0: Agglomerative")
    page = user.bench.plot_page
    user.click(page.timeline.first)
    for _ in range(2):
        user.click(page.timeline.forward)
        assert shows_whole_columns(user.bench.step.table)
    table = user.bench.step.table
    table.scrollToBottom()
    assert table.rowViewportPosition(table.rowAt(0)) == 0
    tree = page.charts.plot.figure
    assert (tree.merges.tolist(), tree.merge_names, tree.handle) == ([0, 1], {0: "G1", 1: "G2"}, None)
    assert [name.text for name in user.canvas.figure.group_names] == ["G1", "G2"]


def test_the_decision_graph_is_named_and_keeps_its_peaks_back(user):
    user.example("Twelve points: Density peaks")
    page = user.bench.plot_page
    assert page.charts.plot.figure.point_names[0] == "x1"
    assert len(page.charts.plot.figure.peaks) == 2
    user.click(page.timeline.first)
    assert not len(page.charts.plot.figure.peaks)
    assert np.isnan(page.charts.plot.figure.y).all()


def test_the_reachability_plot_ends_where_the_walk_has_come_to(user):
    user.example("Ten points: One-pass")
    user.use("optics", min_samples=2)
    page = user.bench.plot_page
    user.click(page.timeline.first)
    for _ in range(3):
        user.click(page.timeline.forward)
    figure = page.charts.plot.figure
    assert (np.flatnonzero(figure.heights).tolist(), figure.handle) == ([0, 1, 2], None)


def test_the_walk_is_no_cluster_and_its_chart_takes_the_place_of_a_table(user):
    user.example("OPTICS")
    user.workspace.player.go(150)
    user.press("lecture")
    lecture = user.window.findChild(Lecture)
    assert [str(entry.label) for entry in user.canvas.figure.legend] == ["Visited", "Unassigned"]
    assert (lecture.criterion.text(), lecture.chart.isVisible()) == ("Reachability plot", False)
    user.qtbot.keyClick(lecture, Key.Key_Escape)


def test_an_empty_canvas_holds_still_and_snaps(user):
    user.press("new")
    user.click(user.bench.plot_page.snap)
    frame = user.canvas.frame
    for place in [(2.2, 2.9), (7.1, 8.3), (4.8, 1.2), (6.3, 5.1)]:
        user.drag(user.canvas, place)
        assert user.canvas.frame.area == frame.area
        assert user.canvas.frame.limits == pytest.approx(frame.limits)
    assert user.result.data.points.tolist() == [[2, 3], [7, 8], [5, 1], [6, 5]]


def test_the_text_can_be_larger(user):
    user.example("Ten points: One-pass")
    for size, pixels in [("larger", 17), ("system", 13)]:
        user.press(f"text_size:{size}")
        user.wait()
        assert (user.bench.step.caption.font().pixelSize(), user.canvas.font_pixels) == (pixels, pixels - 1)


def test_a_formula_has_real_subscripts():
    assert typeset("u_{ij}^m < Z_j") == "<nobr>u<sub>ij</sub><sup>m</sup> &lt; Z<sub>j</sub></nobr>"


def test_a_folded_table_keeps_each_figure_by_its_name():
    table = StepTable(Text("Steps"), list("abc"), ["d"], np.array([[1.0], [2], [3]]), [(2, 0)])
    sheet = step_sheet(folded(table, 2))
    assert [sheet.row(line)[1:] for line in sheet.lines] == [["a", "1", "c", "3"], ["b", "2", "", ""]]
    assert folded(table, 2).lit == [(0, 3)]


@pytest.mark.parametrize(
    ("column", "cells"),
    [
        ([4.6098, 2.5, 14.3178, 5], ["4.610", "2.5", "14.318", "5"]),
        ([0.25, 0.5, np.nan, np.inf], ["0.25", "0.5", "", "∞"]),
        ([2.50004, 3.1416], ["2.500", "3.142"]),
        ([-0.5956, -2.7e-8], ["-0.5956", "0.0000"]),
        ([1.23456e-9, 5e-9], ["1.235e-09", "5e-09"]),
        ([1.7e9 + 0.25, 1.7e9 + 3], ["1700000000", "1700000003"]),
    ],
)
def test_rounded_figures_line_up_and_exact_ones_end_in_no_zero(column, cells):
    sheet = step_sheet(StepTable(Text("Steps"), [""] * len(column), ["d"], np.array(column)[:, None]))
    assert [sheet.row(line)[1] for line in sheet.lines] == cells


def test_the_curve_stays_within_its_card_on_a_laptop(user):
    user.example("Twenty points: k-means")
    user.workspace.player.go(1)
    user.press("lecture")
    lecture = user.window.findChild(Lecture)
    lecture.showNormal()
    lecture.resize(1366, 768)
    user.wait()
    assert lecture.curve.geometry().right() < lecture.curve.parentWidget().width() - 5
    user.qtbot.keyClick(lecture, Key.Key_Escape)
