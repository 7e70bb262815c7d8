"""What ties a workspace, which knows no Qt, to the GUI thread and to the lives of widgets."""

import sys
from collections.abc import Callable
from functools import cache

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from cluster_gui.workspace.jobs import Post, Worker
from cluster_gui.workspace.topics import Topic
from cluster_gui.workspace.workspace import Workspace


class _Courier(QObject):
    """A carrier of calls to the GUI thread. It outlives every worker, so no thread signals what is gone."""

    posted = Signal(object, float)

    def __init__(self) -> None:
        super().__init__()
        self.posted.connect(self._call, Qt.ConnectionType.QueuedConnection)

    def post(self, call: Callable[[], object], seconds: float) -> None:
        self.posted.emit(call, seconds)

    def _call(self, call: Callable[[], object], seconds: float) -> None:
        if seconds:
            QTimer.singleShot(round(1000 * seconds), self, call)
        else:
            call()


@cache
def gui_thread() -> Post:
    return _Courier().post


def worker_of(owner: QObject, changed: Callable[[], object] = lambda: None) -> Worker:
    """A worker whose job ends with its owner. The work must touch no widget."""
    worker = Worker(gui_thread(), changed)
    owner.destroyed.connect(lambda: worker.abandon())
    return worker


def follow(owner: QObject, workspace: Workspace, topics: Topic, observer: Callable[[], object]) -> None:
    """Observe the workspace for as long as the owner lives."""

    def observe() -> None:
        try:
            observer()
        except Exception as error:  # A fault in one view must not leave the others behind.
            sys.excepthook(type(error), error, error.__traceback__)

    stop = workspace.observe(topics, observe)
    owner.destroyed.connect(lambda: stop())
