"""Practice and the exports of a course, with real clicks and keys."""

import docx
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog

from cluster_gui.core.marks import Circles
from cluster_gui.gui.dialogs.exercises import ExerciseDialog

POINTS = "name,x,y\nA&B,0,0\n<i>b</i>,1,0\nc,3,1\nd,10,5\ne,14,6"


def begin(user, algorithm, text=POINTS, **settings):
    user.paste(text)
    user.use(algorithm, **settings)
    user.bench.tabs.setCurrentWidget(user.bench.profiles)
    user.press("practice")
    assert user.canvas.isVisible()
    return user.bench.practice


def option(panel, name):
    return next(button for button in panel.options if button.accessibleName() == name)


def test_a_round_of_kmeans(user):
    panel = begin(user, "kmeans", centers="0,0; 14,6")
    table = user.workspace.table
    assert panel.prompt.text() == "Which center does <i>b</i> join?"
    assert (user.workspace.scene.labels < 0).all()
    assert not user.bench.plot_page.charts.isVisible()
    user.drag(user.canvas, (14, 6))
    assert (
        panel.verdict.text()
        == "Not quite. <i>b</i> is 14.32 from Z2. The answer is Z1. <i>b</i> is 1 from Z1."
    )
    user.key(panel.next, Qt.Key.Key_Return)
    user.key(option(panel, "Z1"), Qt.Key.Key_Space)
    assert panel.verdict.text() == "Right. c is 3.162 from Z1."
    assert (user.workspace.scene.labels < 0).all()
    user.click(panel.next)
    user.click(panel.give_up)
    assert user.workspace.scene.labels.tolist() == [0, 0, 0, 1, 1]
    user.click(panel.next)
    user.type(panel.typed, "4/3")
    assert panel.verdict.text().startswith("Type 2 numbers")
    user.type(panel.typed, "4/3, 0.33")
    assert panel.verdict.text() == "Right. Z1 = (4, 1) / 3 = (1.333, 0.3333)."
    assert panel.score.text() == "2 of 4 right"
    user.press("cancel")
    assert (user.workspace.scene, user.workspace.table) == (None, table)
    assert user.bench.plot_page.charts.isVisible()


def test_merges_from_a_matrix_to_the_result(user):
    matrix = "name,P,Q,R,S\nP,0,1,5,9\nQ,1,0,4,8\nR,5,4,0,6\nS,9,8,6,0"
    panel = begin(user, "agglomerative", matrix, linkage="single")
    for rows in [0, 1], [1, 2]:
        assert not user.workspace.scene.table.lit
        for row in rows:
            user.drag(user.canvas, (user.canvas.figure.x[row], user.canvas.figure.y[row]))
        assert panel.verdict.text().startswith("Right.")
        user.click(panel.next)
    assert (user.workspace.scene, user.workspace.practice.is_on) == (None, False)


def test_core_points_then_the_timeline_and_a_new_setting(user):
    panel = begin(user, "dbscan", eps=2.5, min_samples=3)
    assert option(panel, "A&B").text() == "A&&B"
    for name in "A&B", "<i>b</i>", "A&B":
        user.click(option(panel, name))
    user.click(panel.check)
    assert panel.verdict.text().startswith("Right. The answer is <i>b</i>.")
    user.click(panel.next)
    user.press("first")
    assert user.workspace.scene is user.workspace.player.scene
    user.click(panel.next)
    assert "is expanded" in panel.prompt.text()
    user.set("eps", 5)
    assert (user.workspace.scene, user.workspace.practice.is_on) == (None, False)


def test_iris_shows_none_of_it(user):
    user.example("Iris")
    user.press("first")
    actions = user.window.commands.by_id
    assert not any(actions[key].isVisible() for key in ("practice", "export_solution", "export_exercises"))
    assert not user.bench.practice.begin.isVisible()


def test_the_exports(user, name_file, monkeypatch, tmp_path):
    user.paste(POINTS)
    solution = name_file("solution.docx")
    user.press("export_solution")
    assert "<i>b</i>" in [cell.text for cell in docx.Document(solution).tables[0].rows[0].cells]
    page = name_file("steps.html")
    user.press("export_animation")
    assert page.read_text("utf-8").count("<section>") == len(user.workspace.player.replay)
    names = iter(["sheets.html", "key.html"])
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / next(names)), ""))
    user.press("export_exercises")
    dialog = user.window.findChild(ExerciseDialog)
    user.type(dialog.problems, "2")
    sheets, key = ((tmp_path / name).read_text("utf-8") for name in ("sheets.html", "key.html"))
    assert (sheets.count("Student number"), sheets.count("S1 = "), key.count(">Problem 2")) == (2, 0, 2)


def test_a_question_keeps_no_neighborhood_of_the_step_before(user):
    user.paste("a(0,0), b(1,0), c(9,9), d(9,8)")
    user.use("dbscan", eps=2, min_samples=2)
    user.workspace.player.go(2)
    user.press("practice")
    assert user.bench.practice.prompt.text().startswith("Core point c")
    assert not any(isinstance(mark, Circles) for mark in user.canvas.figure.marks)
