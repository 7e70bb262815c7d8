"""Opening the window."""

import gc
import signal
import sys
from collections.abc import Callable
from functools import partial
from subprocess import Popen

from PySide6.QtCore import QTimer
from PySide6.QtGui import QIcon

from cluster_gui.core.resources import RESOURCES
from cluster_gui.core.text import tr
from cluster_gui.gui.application import application
from cluster_gui.gui.bridge import follow, gui_thread, worker_of
from cluster_gui.gui.dialogs.messages import report_error
from cluster_gui.gui.window import MainWindow
from cluster_gui.workspace.jobs import Worker
from cluster_gui.workspace.right_of_way import RightOfWay
from cluster_gui.workspace.topics import Topic
from cluster_gui.workspace.warmup import preload, start_warm_up

_SWITCH_SECONDS = 0.0005  # The GUI thread takes the GIL many times a frame, and must not wait long for it.
_POLL_MS = 250
_IDLE_MS = 300  # By then the window has been painted.


def launch(start: Callable[[MainWindow], object] | None = None) -> int:
    """Show the window, let `start` put something in it, and run until it closes."""
    from pyqtgraph.util.garbage_collector import GarbageCollector

    qt = application(on_screen=True)
    qt.setWindowIcon(QIcon(str(RESOURCES / "icons" / "app.svg")))
    sys.setswitchinterval(_SWITCH_SECONDS)
    Worker.give_way = RightOfWay(gui_thread()).give
    # It collects on the GUI thread only, as elsewhere that crashes Qt. Its timer also lets Python see Ctrl+C.
    collector = GarbageCollector()
    window = MainWindow()
    _age_all_objects()
    sys.excepthook = lambda _kind, error, _trace: report_error(window, error)
    signal.signal(signal.SIGINT, lambda *_: QTimer.singleShot(0, window, window.close))
    window.show()
    if start:
        start(window)
    window.projects.offer_recovery()
    # Without a warm-up, kernels still compile on first use, so its failure is no news to the user.
    worker_of(window).start(start_warm_up, partial(_note_warm_up, window), lambda _: None)
    QTimer.singleShot(_IDLE_MS, window, partial(_preload, window))
    status = qt.exec()
    collector.timer.stop()
    return status


def _preload(window: MainWindow) -> None:
    """Use the seconds in which the user looks for a file. As with the warm-up, a failure is no news."""
    if not len(window.workspace.table):
        worker = worker_of(window)
        follow(window, window.workspace, Topic.DOCUMENT, worker.abandon)
        worker.start(preload, lambda _: _age_all_objects(), lambda _: None)


def _age_all_objects() -> None:
    """Those of the libraries live for ever. In the oldest generation, the frequent collections skip them."""
    gc.freeze()
    gc.unfreeze()


def _note_warm_up(window: MainWindow, process: Popen[bytes] | None) -> None:
    """Say that kernels are being compiled, each time anew, since a change of language replaces the bar."""
    running = process is not None and process.poll() is None
    window.status.note.setText(tr("Preparing the algorithms, once…") if running else "")
    if running:
        QTimer.singleShot(_POLL_MS, window, partial(_note_warm_up, window, process))
