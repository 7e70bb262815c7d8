"""Working the window with mouse events, while a heartbeat notes how long its event loop stalls."""

import sys
import time
from typing import NamedTuple

from PySide6.QtCore import QEvent, QEventLoop, QPointF, QSettings, Qt, QTimer
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication

from cluster_gui.gui.app import launch
from cluster_gui.gui.settings import settings
from cluster_gui.workspace.jobs import any_busy

LONGEST_FREEZE = 0.1


class Reading(NamedTuple):
    work: str
    seconds: float
    target: float | None
    freeze: float
    freeze_limit: float | None


def drive(script, profile, started):
    """Launch as the command does, and return what `script(driver)` does."""
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(profile))
    settings().setValue("language", "en")
    answers, errors = [], []

    def play(window):
        sys.excepthook = lambda _kind, error, _trace: errors.append(error)
        try:
            answers.append(script(Driver(window, started, errors)))
        except Exception as error:
            errors.append(error)
        window.shut_down()
        QApplication.exit()

    launch(lambda window: QTimer.singleShot(0, lambda: play(window)))
    if errors:
        raise errors[0]
    return answers[0]


class Driver:
    def __init__(self, window, started, errors):
        self.window, self.workspace, self.bench = window, window.workspace, window.workbench
        self.canvas = self.bench.plot_page.canvas
        self._started, self._errors = started, errors
        self._last_beat, self._freeze = time.perf_counter(), 0.0
        self._heart = QTimer(window, interval=2, timerType=Qt.TimerType.PreciseTimer)
        self._heart.timeout.connect(self._beat)
        self._heart.start()
        self.wait(window.windowHandle().isExposed)

    def since_launch(self):
        return time.time() - self._started

    def wait(self, condition=lambda: not any_busy()):
        """Run the event loop until the condition holds, and then once more, which paints."""
        while not condition():
            QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
            if self._errors:
                raise self._errors[0]
        QApplication.processEvents()

    def rest(self, seconds):
        end = time.perf_counter() + seconds
        self.wait(lambda: time.perf_counter() > end)

    def settle(self):
        self.rest(0.05)
        self.wait()

    def timed(self, act, done=lambda: not any_busy()):
        started = time.perf_counter()
        act()
        self.wait(done)
        return time.perf_counter() - started

    def begin(self):
        """Start afresh from an idle window."""
        self.settle()
        self._last_beat, self._freeze = time.perf_counter(), 0.0

    def reading(self, work, seconds, target=None, freeze_limit=LONGEST_FREEZE):
        """With the longest freeze since the last reading, counting all the work that has followed."""
        self.settle()
        freeze, self._freeze = self._freeze, 0.0
        return Reading(work, seconds, target, freeze, freeze_limit)

    def is_drawn(self, plot):
        """Whether no newer figure or raster is on its way to the plot."""
        page = self.bench.page
        return bool(plot.figure) and not (page.worker.busy or plot._rasterizer.busy)

    def is_colored(self, plot=None):
        if self.workspace.problem:
            raise RuntimeError(str(self.workspace.problem))
        pending = self.workspace.editing or self.workspace.loader.busy
        return not pending and self.workspace.clustering and self.is_drawn(plot or self.canvas)

    def press(self, plot, at):
        _send(plot, QEvent.Type.MouseButtonPress, at, Qt.MouseButton.LeftButton, Qt.MouseButton.LeftButton)

    def move(self, plot, at):
        _send(plot, QEvent.Type.MouseMove, at, Qt.MouseButton.NoButton, Qt.MouseButton.LeftButton)

    def release(self, plot, at):
        _send(plot, QEvent.Type.MouseButtonRelease, at, Qt.MouseButton.LeftButton, Qt.MouseButton.NoButton)

    def _beat(self):
        now = time.perf_counter()
        self._last_beat, self._freeze = now, max(self._freeze, now - self._last_beat)


def _send(plot, kind, at, button, held):
    on_screen = QPointF(plot.viewport().mapToGlobal(at))
    event = QMouseEvent(kind, at, on_screen, button, held, Qt.KeyboardModifier.NoModifier)
    QApplication.sendEvent(plot.viewport(), event)
