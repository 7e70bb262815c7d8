import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from cluster_gui.workspace.examples import generate


def test_a_student_reads_and_copies_the_textbook_step(user):
    user.example("Ten points: Nearest-neighbor threshold")
    slider, step = user.bench.plot_page.timeline.slider, user.bench.step
    user.key(slider, Qt.Key.Key_Home)
    for _ in range(4):
        user.key(slider, Qt.Key.Key_Right)
    assert step.isVisible()
    assert "x5" in step.title.text()
    assert all(figure in step.caption.text() for figure in ["5.831", "5.385", "4.5", "Z3"])
    assert [line.property("kind") for line in step.lines].count("lit") == 1
    assert user.canvas.figure.point_names[:2] == ["x1", "x2"]
    user.click(step.copy)
    assert "x5\t5.831\t5.385" in QApplication.clipboard().text()
    user.key(slider, Qt.Key.Key_End)
    assert not step.isVisible()


def test_play_runs_to_the_result_and_stops(user, qtbot):
    user.example("Ten points: Max-min distance")
    timeline = user.bench.plot_page.timeline
    user.choose(timeline.speed, 64.0)
    qtbot.mouseClick(timeline.play, Qt.MouseButton.LeftButton)
    assert user.workspace.scene is not None
    qtbot.waitUntil(lambda: not user.window.workspace.player.playing)
    assert user.workspace.scene is None
    assert timeline.slider.value() == timeline.slider.maximum()


def test_the_merge_is_lit_on_the_tree(user):
    user.example("Twenty numbers")
    user.click(user.bench.plot_page.timeline.back)
    assert user.bench.plot_page.charts.plot.figure.handle.y > 0
    user.click(user.bench.plot_page.timeline.back)
    assert user.bench.plot_page.charts.plot.figure.lit_merge == 18


def test_changing_a_setting_leaves_the_replay(user):
    user.example("Ten points: Nearest-neighbor threshold")
    user.click(user.bench.plot_page.timeline.first)
    user.set("threshold", 2)
    assert user.workspace.scene is None
    np.testing.assert_array_equal(user.window.workspace.player.replay[-1].labels, user.result.labels)


def test_large_data_is_recorded_on_request_in_batches(user):
    user.window.opener.load(lambda: user.workspace.document.opening(generate("blobs", 20_000)))
    user.wait()
    user.use("one_pass")
    assert user.window.workspace.player.replay is None
    user.key(user.bench.plot_page.timeline.slider, Qt.Key.Key_Home)
    assert user.bench.plot_page.timeline.position.text().startswith("Batch 1 of")


def test_pseudocode_is_whole_when_there_is_room_and_follows_the_windows_size(user):
    user.paste("a(0,0), b(1,0), c(3,1), d(10,5), e(14,6)")
    user.use("nearest_neighbor", threshold=4)
    user.key(user.bench.plot_page.timeline.slider, Qt.Key.Key_Left)
    lines = user.bench.step.lines
    assert all(line.isVisible() for line in lines)
    user.use("isodata", k=2)
    user.window.resize(1100, 600)
    user.key(user.bench.plot_page.timeline.slider, Qt.Key.Key_Left)
    lines = user.bench.step.lines
    assert not all(line.isVisible() for line in lines)
    user.window.resize(1366, 1200)
    user.qtbot.waitUntil(lambda: all(line.isVisible() for line in lines))


def test_long_pseudocode_leaves_the_lit_line_and_the_table_in_view(user):
    user.window.resize(1100, 600)
    user.paste("a(0,0), b(1,0), c(3,1), d(10,5), e(14,6)")
    user.use("isodata", k=2)
    slider, step = user.bench.plot_page.timeline.slider, user.bench.step
    user.key(slider, Qt.Key.Key_Home)
    for _ in range(3):
        user.key(slider, Qt.Key.Key_Right)
    [lit] = [line for line in step.lines if line.property("kind") == "lit"]
    assert lit.visibleRegion().boundingRect() == lit.rect()
    assert step.table.visibleRegion().boundingRect().height() >= 100


def test_a_cluster_that_is_not_split_yet_hangs_to_the_foot_of_the_tree(user):
    user.paste("a(0,0), b(1,0), c(9,0), d(12,0)")
    user.use("divisive", k=2)
    slider = user.bench.plot_page.timeline.slider
    user.key(slider, Qt.Key.Key_Home)
    while user.workspace.scene.tree_row is None:
        user.key(slider, Qt.Key.Key_Right)
    assert user.bench.plot_page.charts.plot.figure.layout.heights[4:].tolist() == [0, 0, 12]
