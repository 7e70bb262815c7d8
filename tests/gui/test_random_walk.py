"""A seeded user who does anything that the window allows, often without waiting for the last thing to end.

The seed also decides when answers arrive, so a walk can be repeated.
For a long one, set WALK_ACTIONS and WALK_SEED.
"""

import gc
import os
import random
import sys
from collections import Counter, deque
from concurrent.futures import wait
from contextlib import suppress
from functools import partial
from itertools import cycle, product, starmap
from weakref import ref

import numpy as np
from PIL import Image
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QLineEdit,
    QMenu,
    QSlider,
    QTabBar,
    QToolButton,
)

from cluster_gui import UserError
from cluster_gui.charts.scatter import Scatter
from cluster_gui.gui.canvas.view import PlotView
from cluster_gui.gui.columns.view import ColumnList
from cluster_gui.gui.dialogs.saving import Progress
from cluster_gui.gui.lecture import Lecture
from cluster_gui.gui.widgets.grid import TypedGrid
from cluster_gui.gui.workbench import Workbench
from cluster_gui.methods.driver import run
from cluster_gui.workspace import jobs
from cluster_gui.workspace.clustering import Clustering
from cluster_gui.workspace.document import Document
from cluster_gui.workspace.examples import generate
from cluster_gui.workspace.jobs import Alarm, Worker

ACTIONS, SEED = int(os.environ.get("WALK_ACTIONS", 240)), int(os.environ.get("WALK_SEED", 0))
TABLES = [
    "name,a,b,c,class\n"
    + "\n".join(f"<i>{n}&,{n % 7},{n * n % 31},{'' if n == 3 else n / 3},{n % 2}" for n in range(40)),
    "[[0,0],[3,8],[1,1],[2,2],[5,3],[4,8],[6,3],[5,4],[6,4],[7,5]]",
    "t,v\n" + "\n".join(f"{1_700_000_000 + n * n},{n % 5}e-9" for n in range(30)),
    "x,y\n" + "\n".join(f"{n * 37 % 101 / 7},{n * n % 103 / 3}" for n in range(1800)),
    "1,1\n1,1\n1,1",
    "5,2",
    "nothing here",
]
KINDS = {
    "categories": "id,city,size,paid,day,age,spend\n"
    + "\n".join(
        f"S{n},{'京沪穗'[n % 3]},{'SML'[n * n % 3]},{'yn'[n % 2]},"
        f"2024-03-{n + 1:02},{20 + n * 7 % 31},{2 ** (n % 9)}"
        for n in range(24)
    ),
    "matrix": ",A,B,C,D,E,F\n"
    + "\n".join(
        ",".join([name, *(str(abs(a * a - b * b)) for b in range(6))]) for a, name in enumerate("ABCDEF")
    ),
    "places": "boat,latitude,longitude\n"
    + "\n".join(f"b{n},{n * 7 % 23 - 9.125},{(n * 5 % 17 + 352.375) % 360 - 180}" for n in range(30)),
    "curves": "shop,"
    + ",".join(map(str, range(2001, 2013)))
    + "".join(f"\ns{n}," + ",".join(str((n + 2) * year % 19) for year in range(12)) for n in range(20)),
}
TYPED = ["", "0", "1", "2", "3", "7", "0.3", "40", "-1", "1e-12", "x", "0,0; 5,5", "1,2,3"]
KEYS = [Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Home, Qt.Key.Key_End]
SKIPPED = ("quit", "example:A million", "example:一百万")
LEG = 40  # Actions on one kind of data, before the next is opened.


class Mail:
    """The answers of jobs and the rings of alarms, held back until the walker takes them."""

    def __init__(self, monkeypatch):
        self.answers, self.rings = deque(), deque()
        start, self._deliver = Worker.start, Worker._deliver

        def started(worker, *arguments):
            start(worker, *arguments)
            self.answers.append(ref(worker))

        def set_alarm(alarm, _seconds):
            if alarm._due is None:
                alarm._due = object()
                self.rings.append(partial(alarm._go_off, alarm._due))

        monkeypatch.setattr(Worker, "start", started)
        monkeypatch.setattr(Worker, "_deliver", lambda *_: None)
        monkeypatch.setattr(Alarm, "set", set_alarm)
        # Nothing else is left to the clock either.
        monkeypatch.setattr(Progress, "show", lambda _: None)
        monkeypatch.setattr("cluster_gui.gui.widgets.lazy._GRACE_MS", 0)
        monkeypatch.setattr("cluster_gui.gui.panels.fields._TYPING_MS", 0)
        monkeypatch.setattr("cluster_gui.gui.pages.table._TYPING_MS", 0)

    def take_answer(self):
        if self.answers and (worker := self.answers.popleft()()) and worker.job:
            wait([worker.job.future])
            with suppress(UserError):  # The application shows it in a box.
                self._deliver(worker, worker.job.monitor)
        QApplication.processEvents()

    def take_answers(self):
        QApplication.processEvents()
        while self.answers:
            self.take_answer()

    def ring(self):
        for _ in range(len(self.rings)):
            self.rings.popleft()()


class Walker:
    def __init__(self, user, mail, folder):
        self.user, self.mail, self.folder = user, mail, folder
        self.random = random.Random(SEED)
        for number, text in enumerate(TABLES):
            (folder / f"表 {number}.csv").write_text(text, "utf-8")
        for kind, text in KINDS.items():
            (folder / f"{kind}.csv").write_text(text, "utf-8")
        pixels = np.random.default_rng(0).integers(0, 4, (9, 12, 4), np.uint8) * 85  # Some are transparent.
        Image.fromarray(pixels).save(folder / "picture.png")

    def stops(self):
        """The files that the walk is sure to come by."""
        return [
            self.folder / name for name in ["表 0.csv", *(f"{kind}.csv" for kind in KINDS), "picture.png"]
        ]

    def file_to_open(self, *_):
        files = [file for suffix in ("csv", "cgproj") for file in self.folder.glob(f"*.{suffix}")]
        return str(self.random.choice(sorted([*files, self.folder / "picture.png"]))), ""

    def file_to_save(self, _parent, _title, offered, *_):
        return str(self.folder / f"out.{offered.rpartition('.')[2]}"), ""

    def pick(self, kind):
        """A control that the user could reach: in the dialog on top, if there is one."""
        dialogs = open_dialogs(self.user)
        found = (dialogs[-1] if dialogs else self.user.window).findChildren(kind)
        usable = [each for each in found if each.isVisible() and each.isEnabled()]
        return self.random.choice(usable) if usable else None

    def somewhere_in(self, widget):
        return QPoint(
            self.random.randrange(max(1, widget.width())), self.random.randrange(max(1, widget.height()))
        )

    def command(self):
        if dialogs := open_dialogs(self.user):
            return dialogs[0].close()
        QApplication.clipboard().setText(self.random.choice([*TABLES, *KINDS.values()]))
        menu = self.random.choice(
            [
                self.user.window.commands.menus[name]
                for name in ("file", "edit", "edit", "tools", "cluster", "cluster", "view", "export")
            ]
        )
        return self.choose_from(menu)

    def choose_from(self, menu):
        menu.aboutToShow.emit()
        skipped = [
            action for name, action in self.user.window.commands.by_id.items() if name.startswith(SKIPPED)
        ]
        usable = [
            each
            for each in menu.actions()
            if each.isEnabled() and not each.isSeparator() and each not in skipped
        ]
        if usable:
            action = self.random.choice(usable)
            submenus = [each for each in self.user.window.findChildren(QMenu) if each.menuAction() is action]
            self.choose_from(submenus[0]) if submenus else action.trigger()

    def button(self):
        button = self.pick(QAbstractButton)
        if (
            isinstance(button, QToolButton)
            and button.popupMode() == QToolButton.ToolButtonPopupMode.InstantPopup
        ):
            self.choose_from(button.menu()) if button.menu() else button.defaultAction().trigger()
        elif button:
            button.click()

    def list_choice(self):
        if picker := self.pick(QComboBox):
            rows = [
                row for row in range(picker.count()) if picker.model().flags(picker.model().index(row, 0))
            ]
            picker.setCurrentIndex(self.random.choice(rows or [0]))

    def algorithm(self):
        QTest.keyClick(self.user.bench.algorithm.picker, self.random.choice(KEYS))

    def typing(self):
        if (line := self.pick(QLineEdit)) and not line.isReadOnly():
            line.selectAll()
            QTest.keyClicks(line, self.random.choice(TYPED))
            line.editingFinished.emit()

    def key(self):
        if widget := self.pick(self.random.choice([QSlider, QAbstractSpinBox, PlotView, QAbstractItemView])):
            QTest.keyClick(widget, self.random.choice(KEYS))

    def tab(self):
        if bar := self.pick(QTabBar):
            QTest.mouseClick(bar, Qt.MouseButton.LeftButton, pos=self.somewhere_in(bar))

    def item(self):
        if view := self.pick(QAbstractItemView):
            at = self.somewhere_in(view.viewport())
            at.setX(self.random.choice([10, at.x()]))
            QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=at)
        self.answer_popup()

    def answer_popup(self):
        if isinstance(menu := QApplication.activePopupWidget(), QMenu):
            self.choose_from(menu)
            menu.close()

    def stroke(self):
        if plot := self.pick(PlotView):
            path = [self.somewhere_in(plot) for _ in range(self.random.choice([1, 1, 4]))]
            QTest.mousePress(plot.viewport(), Qt.MouseButton.LeftButton, pos=path[0])
            for position in path[1:]:
                QTest.mouseMove(plot.viewport(), position)
            QTest.mouseRelease(plot.viewport(), Qt.MouseButton.LeftButton, pos=path[-1])

    def press(self, *action_ids):
        """One of these commands, if any is on offer and no dialog is in the way."""
        actions = [self.user.window.commands.by_id[name] for name in action_ids]
        if (
            usable := [each for each in actions if each.isEnabled()]
        ) and not QApplication.activeModalWidget():
            self.random.choice(usable).trigger()

    def turn_to(self, page):
        tabs = self.user.bench.tabs
        if (
            tabs.isVisible()
            and tabs.isTabVisible(tabs.indexOf(page))
            and not QApplication.activeModalWidget()
        ):
            tabs.setCurrentWidget(page)
            QApplication.processEvents()

    def column(self):
        """Change some columns from their menu, in the Data tab if there is one."""
        self.turn_to(self.user.bench.data_page)
        if view := self.pick(ColumnList):
            for modifier in (Qt.KeyboardModifier.NoModifier, Qt.KeyboardModifier.ShiftModifier):
                at = QPoint(60, self.random.randrange(120))
                QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, modifier, at)
                self.answer_popup()
            QApplication.sendEvent(view.viewport(), QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at, at))
            self.answer_popup()

    def cell(self):
        """Type in a cell that takes it, and sometimes walk off without Enter."""
        bench = self.user.bench
        self.turn_to(self.random.choice([bench.pages[-1], bench.pages[-1], bench.data_page]))
        self.user.wait()
        grids = [each for each in bench.page.findChildren(TypedGrid) if each.isVisible()]
        if not grids or QApplication.activeModalWidget():
            return
        grid, model = grids[0], grids[0].model()
        cells = starmap(model.index, product(range(model.rowCount())[:30], range(model.columnCount())[:12]))
        if editable := [cell for cell in cells if cell.flags() & Qt.ItemFlag.ItemIsEditable]:
            grid.setCurrentIndex(self.random.choice(editable))
            QTest.keyClick(grid, Qt.Key.Key_F2)
            for editor in grid.viewport().findChildren(QLineEdit)[-1:]:
                editor.selectAll()
                QTest.keyClicks(editor, self.random.choice(TYPED))
                if self.random.random() < 0.7:
                    QTest.keyClick(editor, Qt.Key.Key_Return)

    def subset(self):
        """Leave out some rows or a cluster, or cluster within them, or go back."""
        workspace = self.user.workspace
        rows = np.flatnonzero([self.random.random() < 0.5 for _ in range(min(len(workspace.table), 500))])
        if workspace.clustering and self.random.random() < 0.5:
            result = workspace.clustering.result
            rows = result.rows[result.labels == self.random.choice(result.labels)]
        workspace.select(rows)
        self.press("leave_out", "take_back", "only", "up")

    def axes(self):
        """Go into or out of 3-D, or choose one of the last axes, which are the embeddings."""
        self.turn_to(self.user.bench.plot_page)
        picker = self.user.bench.plot_page.x_axis
        if self.random.random() < 0.4:
            self.press("depth")
        elif picker.isVisible() and picker.count() and not QApplication.activeModalWidget():
            picker.setCurrentIndex(self.random.choice(range(picker.count())[-8:]))

    def teach(self):
        """Begin a lecture or practice, or press a key in the lecture."""
        if lecture := self.user.window.findChild(Lecture):
            QTest.keyClick(lecture, self.random.choice([*KEYS, Qt.Key.Key_PageDown, Qt.Key.Key_Escape]))
        else:
            self.press("lecture", "practice")

    def step(self):
        moves = {
            self.command: 5,
            self.button: 4,
            self.list_choice: 3,
            self.algorithm: 1,
            self.typing: 2,
            self.key: 2,
            self.tab: 2,
            self.item: 1,
            self.stroke: 4,
            self.column: 2,
            self.cell: 2,
            self.subset: 2,
            self.axes: 2,
            self.teach: 1,
        }
        self.random.choices(list(moves), list(moves.values()))[0]()
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        for _ in range(self.random.randrange(4)):
            self.random.choice([self.mail.take_answer, self.mail.take_answer, self.mail.ring])()
        if self.random.random() < 0.4:
            self.user.wait()
            self.check()

    def check(self):
        """What is shown is what a fresh run of the document gives."""
        workspace, canvas = self.user.workspace, self.user.canvas
        if clustering := workspace.clustering:
            fresh = run(workspace.document.algorithm, workspace.document.dataset())
            np.testing.assert_array_equal(clustering.result.labels, fresh.labels)
        else:
            assert workspace.problem or not len(workspace.document.table)
            assert workspace.scene is None
        if canvas.isVisible():
            assert canvas.figure.document.clusters_like(workspace.document)
            assert clustering or not len(canvas.figure.slots)
        assert workspace.selection.max(initial=-1) < len(workspace.document.table)


def open_dialogs(user):
    found = [*user.window.findChildren(Lecture), *user.window.findChildren(QDialog)]
    return [each for each in found if each.isVisible()]


def close_dialogs(user):
    user.wait()  # A job may yet open one.
    while dialogs := open_dialogs(user):
        dialogs[-1].close()
        user.wait()


def lineage(widget):
    """The classes of a widget and of its parents, which say where a leak is."""
    parent = widget.parentWidget()
    return f"{lineage(parent)} > {type(widget).__name__}" if parent else type(widget).__name__


def census(user):
    """How many things of each kind are alive beyond those that the workspace keeps on purpose."""
    close_dialogs(user)
    sys.last_value = sys.last_traceback = None  # The last refusal's frames hold a result.
    user.workspace.choices.clear()
    user.workspace.set_runs_on_change(True)
    user.workspace.open(Document(generate("blobs", 50)))
    user.press("theme:light")  # Builds the contents anew.
    for _ in range(2):
        user.wait()
        # A canceled job holds its data until it has unwound. Most workers have never had a thread.
        wait([worker._thread.submit(int) for worker in list(jobs._workers) if worker._thread._threads])
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        gc.collect()
    alive = gc.get_objects()
    counts = {
        kind.__name__: sum(type(each) is kind for each in alive) for kind in (Workbench, Scatter, Worker)
    }
    unsaved = [work.unsaved.clustering for work in user.workspace.keeper.unsaved]
    kept = {*unsaved, *(run.clustering for run in user.workspace.runs._runs), user.workspace.previous}
    results = {each.result for each in alive if type(each) is Clustering} - {
        each.result for each in kept if each
    }
    return (
        counts
        | {
            "results": len(results),
            "observers": len(user.workspace._observers),
        }
        | Counter(map(lineage, QApplication.allWidgets()))
    )


def test_a_random_walk_meets_no_fault(user, qtbot, tmp_path, monkeypatch):
    user.wait()
    mail = Mail(monkeypatch)
    monkeypatch.setattr(user, "wait", mail.take_answers)
    walker = Walker(user, mail, tmp_path)
    monkeypatch.setattr(QFileDialog, "getOpenFileName", walker.file_to_open)
    monkeypatch.setattr(QFileDialog, "getSaveFileName", walker.file_to_save)
    before = census(user)
    stops = cycle(walker.stops())
    for number in range(ACTIONS):
        with qtbot.captureExceptions() as raised:
            if number % LEG == 0:
                close_dialogs(user)
                user.open(next(stops))
            walker.step()
        if faults := [error for _, error, _ in raised if not isinstance(error, UserError)]:
            raise faults[0]
        raised.clear()
        if number % 50 == 0:
            gc.collect()

    assert Counter(census(user)) - Counter(before) == {}
