"""Starting the background compilation, and saying so in the status bar while it lasts."""

from subprocess import Popen

from PySide6.QtCore import QObject, QTimer

from cluster_gui.core.text import tr
from cluster_gui.gui.bridge import Worker
from cluster_gui.gui.window import MainWindow
from cluster_gui.workspace.warmup import start_warm_up

_POLL_MS = 500


class WarmUpNote(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window = window
        self._process: Popen[bytes] | None = None
        self._poll = QTimer(self, interval=_POLL_MS)
        self._poll.timeout.connect(self._show)
        # Without a warm-up, kernels still compile on first use, so its failure is no news to the user.
        Worker(self).start(start_warm_up, self._follow, lambda _: None)

    def _follow(self, process: Popen[bytes] | None) -> None:
        self._process = process
        self._poll.start()

    def _show(self) -> None:
        """Each time anew, since a change of language replaces the status bar."""
        running = self._process is not None and self._process.poll() is None
        self._window.status.note.setText(tr("Preparing the algorithms, once…") if running else "")
        if not running:
            self._poll.stop()
