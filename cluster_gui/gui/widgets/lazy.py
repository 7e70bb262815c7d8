"""Views of the workspace that work only while they are shown."""

import time
from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QAbstractButton, QWidget

from cluster_gui.core.progress import checkpoint
from cluster_gui.gui.bridge import follow, worker_of
from cluster_gui.workspace.jobs import Answer
from cluster_gui.workspace.topics import Topic
from cluster_gui.workspace.workspace import Workspace

_GRACE_MS = 150
_SLOWLY_DRAWN_ROWS = 20_000
_HEAD_START_SECONDS = 0.06  # About what the plot needs for new colors.


class LazyWidget(QWidget):
    """A view that is refreshed after the changes that it `follows`, or else when it is next shown."""

    follows = Topic.RESULT

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self.worker = worker_of(self, partial(workspace.notify, Topic.JOBS))
        self._outdated = True
        follow(self, workspace, self.follows, self.outdate)

    def keep(self, key: str, box: QAbstractButton) -> None:
        """Have the workspace keep a box's state, and refresh when it is ticked or cleared."""
        box.setCheckable(True)
        box.setChecked(self.workspace.choices.get(key, False))
        box.toggled.connect(partial(self.choose, key))

    def choose(self, key: str, value: object) -> None:
        self.workspace.choices[key] = value
        self.outdate()

    def refresh(self) -> None:
        """Bring the view up to date, with anything slow in `worker`."""
        raise NotImplementedError

    def outdate(self) -> None:
        self._outdated = not self.isVisible()
        if self.isVisible():
            self.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        if self._outdated:
            self._outdated = False
            self.refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous() and self.worker.busy:  # Minimizing the window lets the work go on.
            self.worker.cancel()
            self._outdated = True


class LiveWidget(LazyWidget):
    """A view that follows drags and replays.

    Its work is short, and is finished rather than superseded: otherwise a steady stream of changes would
    leave it nothing to show.
    """

    _again = False

    def rebuild(self, work: Callable[[], Answer], show: Callable[[Answer], Any]) -> None:
        self._again = self.worker.busy
        if self._again:
            return
        lineage = self.workspace.document.lineage

        def done(answer: Answer) -> None:
            if lineage is self.workspace.document.lineage:
                show(answer)
            if self._again:
                self.outdate()

        self.worker.start(work, done)


class PatientWidget(LazyWidget):
    """A view that keeps its old content for a moment, so that quick work causes no flicker."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._grace = QTimer(self, singleShot=True, interval=_GRACE_MS)
        self._grace.timeout.connect(self._lose_patience)

    def show_waiting(self) -> None:
        """Replace the old content with what can be shown without the answer."""
        raise NotImplementedError

    def wait_for(
        self,
        work: Callable[[], Answer],
        show: Callable[[Answer], Any],
        failed: Callable[[Exception], Any] | None = None,
    ) -> None:
        def done(answer: Answer) -> None:
            self._grace.stop()
            show(answer)

        self.worker.start(work, done, failed)
        if not self._grace.isActive():
            self._grace.start()

    def behind_the_plot(self, work: Callable[[], Answer]) -> Callable[[], Answer]:
        """The same work, begun so late that it takes no core from a large table's new colors."""

        def delayed() -> Answer:
            time.sleep(_HEAD_START_SECONDS)
            checkpoint()
            return work()

        return delayed if len(self.workspace.table) > _SLOWLY_DRAWN_ROWS else work

    def _lose_patience(self) -> None:
        if self.worker.busy:
            self.show_waiting()
