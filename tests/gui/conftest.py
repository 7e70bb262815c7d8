"""A real window on a scratch profile, and a user who works it with mouse and keys."""

import gc
import sys
import threading
import traceback

import pytest
from PySide6.QtCore import QEvent, QPoint, QSettings, Qt
from PySide6.QtWidgets import QApplication, QFileDialog

from cluster_gui.gui.settings import settings
from cluster_gui.gui.widgets.column_model import Aspect
from cluster_gui.gui.window import MainWindow
from cluster_gui.kernels import parallel
from cluster_gui.kernels.jit import Kernel
from cluster_gui.workspace.document import Chooser, Document
from cluster_gui.workspace.jobs import any_busy

COMPILING_MS = 180_000
# The tests themselves call kernels on the same thread, for their expected answers.
WINDOW_CODE = ("cluster_gui.gui", "cluster_gui.workspace.workspace", "cluster_gui.workspace.live_document")


class User:
    def __init__(self, qtbot, window):
        self.qtbot, self.window, self.workspace = qtbot, window, window.workspace

    @property
    def bench(self):
        return self.window.workbench

    @property
    def canvas(self):
        return self.bench.plot_page.canvas

    @property
    def result(self):
        return self.workspace.clustering.result

    def wait(self):
        """Until every job, and whatever it led to, is done."""
        QApplication.processEvents()
        while any_busy():
            self.qtbot.waitUntil(lambda: not any_busy(), timeout=COMPILING_MS)
            QApplication.processEvents()

    def open(self, path):
        self.window.opener.open_file(path)
        self.wait()

    def paste(self, text):
        QApplication.clipboard().setText(text)
        self.press("paste")

    def example(self, name):
        menu = self.window.commands.menus["examples"]
        menu.aboutToShow.emit()
        for submenu in menu.findChildren(type(menu)):
            submenu.aboutToShow.emit()
        self.press(
            next(key for key in self.window.commands.by_id if key.removeprefix("example:").startswith(name))
        )

    def press(self, action_id):
        """Clicks its toolbar button, or else picks it from its menu."""
        action = self.window.commands.by_id[action_id]
        assert action.isEnabled()
        if button := self.window.toolbar.widgetForAction(action):
            self.click(button)
        else:
            action.trigger()
            self.wait()

    def click(self, widget, at=None):
        self.qtbot.mouseClick(widget, Qt.MouseButton.LeftButton, pos=at or widget.rect().center())
        self.wait()

    def click_column(self, view, name, aspect=Aspect.NAME, modifier=Qt.KeyboardModifier.NoModifier, x=10):
        """In a list of columns. At the name's left edge is its box."""
        line = [column.name for column in view.listed.columns].index(name)
        index = view.listed.index(line, view.listed.aspects.index(aspect))
        view.scrollTo(index)
        area = view.visualRect(index)
        at = QPoint(area.left() + x, area.center().y())
        self.qtbot.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, modifier, at)
        self.wait()

    def key(self, widget, key, modifier=Qt.KeyboardModifier.NoModifier):
        self.qtbot.keyClick(widget, key, modifier)
        self.wait()

    def choose(self, picker, value):
        picker.showPopup()
        index = picker.model().index(picker.findData(value), 0)
        assert index.isValid()
        picker.view().setCurrentIndex(index)
        self.key(picker.view(), Qt.Key.Key_Return)

    def use(self, algorithm_id, **parameters):
        self.choose(self.bench.algorithm.picker, algorithm_id)
        for name, value in parameters.items():
            self.set(name, value)

    def set(self, name, value):
        field = self.bench.algorithm.fields[name]
        if hasattr(field, "showPopup"):
            self.choose(field, value)
        else:
            self.type(getattr(field, "line", field), str(value))

    def type(self, widget, text):
        widget.setFocus()
        widget.selectAll()
        self.qtbot.keyClick(widget, Qt.Key.Key_Delete)
        self.qtbot.keyClicks(widget, text)
        self.key(widget, Qt.Key.Key_Return)

    def drag(self, plot, *places, modifier=Qt.KeyboardModifier.NoModifier):
        """Through places in the plot's own coordinates; a single one is a click."""
        path = [plot.frame.point(*place).toPoint() for place in places]
        self.qtbot.mousePress(plot.viewport(), Qt.MouseButton.LeftButton, modifier, path[0])
        for position in path[1:]:
            self.qtbot.wait(15)
            self.qtbot.mouseMove(plot.viewport(), position)
        self.qtbot.mouseRelease(plot.viewport(), Qt.MouseButton.LeftButton, modifier, path[-1])
        self.wait()

    def color_at(self, plot, x, y):
        return plot.viewport().grab().toImage().pixel(plot.frame.point(x, y).toPoint()) & 0xFFFFFF


@pytest.fixture
def name_file(monkeypatch, tmp_path):
    """What the user will type in the file dialog; nothing is Cancel."""

    def typed(name):
        monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (name and str(tmp_path / name), ""))
        return tmp_path / name

    return typed


@pytest.fixture
def profile(tmp_path):
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path / "profile"))
    settings().setValue("language", "en")


@pytest.fixture
def blocking_kernels(monkeypatch):
    """The kernels that the window's thread has called or handed to the pool. There must be none."""
    found = []

    def watch(owner, name):
        call = getattr(owner, name)

        def watched(callee, *arguments, **keywords):
            # Only its own thread may hold a frame: whoever drops it last frees the Qt objects in it.
            if threading.current_thread() is threading.main_thread():
                modules = [
                    each.f_globals.get("__name__", "") for each, _ in traceback.walk_stack(sys._getframe())
                ]
                if any(module.startswith(WINDOW_CODE) for module in modules):
                    found.append(callee.__name__)
            return call(callee, *arguments, **keywords)

        monkeypatch.setattr(owner, name, watched)

    watch(Kernel, "__call__")
    watch(parallel._pool, "submit")
    yield found
    assert not found, "The GUI thread called kernels."


@pytest.fixture(scope="module", autouse=True)
def quick_collections():
    """What is alive by now is set aside, or each test's collection would walk through all of it."""
    gc.collect()
    gc.freeze()
    yield
    gc.collect()  # The last window, on this thread.


@pytest.fixture
def user(qtbot, profile, blocking_kernels):
    gc.disable()  # As in the application: a collection on a worker thread crashes Qt.
    window = MainWindow()
    window.showNormal()
    window.resize(1366, 700)
    window.activateWindow()
    qtbot.waitExposed(window)
    # As after picking k-means, so that opened tables keep it. test_first_pick.py has a user who has not.
    window.workspace.history.amend(Document(chooser=Chooser.USER))
    yield User(qtbot, window)
    window.shut_down()
    window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
    gc.enable()
