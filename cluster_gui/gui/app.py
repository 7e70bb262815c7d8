"""Opening the window."""

import sys
from collections.abc import Callable

from PySide6.QtGui import QIcon

from cluster_gui.core.resources import RESOURCES
from cluster_gui.gui.application import application
from cluster_gui.gui.dialogs.messages import report_error
from cluster_gui.gui.warmup import WarmUpNote
from cluster_gui.gui.window import MainWindow

_SWITCH_SECONDS = 0.0005  # The GUI thread takes the GIL many times a frame, and must not wait long for it.


def launch(start: Callable[[MainWindow], object] | None = None) -> int:
    """Show the window, let `start` put something in it, and run until it closes."""
    from pyqtgraph.util.garbage_collector import GarbageCollector

    qt = application(on_screen=True)
    qt.setWindowIcon(QIcon(str(RESOURCES / "icons" / "app.svg")))
    sys.setswitchinterval(_SWITCH_SECONDS)
    collector = GarbageCollector()  # Collects on the GUI thread only: elsewhere it crashes Qt.
    window = MainWindow()
    sys.excepthook = lambda _kind, error, _trace: report_error(window, error)
    window.show()
    if start:
        start(window)
    window.projects.offer_recovery()
    WarmUpNote(window)
    status = qt.exec()
    collector.timer.stop()
    return status
