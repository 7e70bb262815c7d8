"""What the tabs have in common."""

from collections.abc import Callable
from typing import Any, TypeVar

from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from cluster_gui.gui.bridge import Worker
from cluster_gui.gui.canvas.view import PlotView
from cluster_gui.gui.controller import Controller

Answer = TypeVar("Answer")

_GRACE_MS = 150


class LazyWidget(QWidget):
    """A view that does its work only while it is shown. Connect what outdates it to `outdate`."""

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.controller = controller
        self.worker = Worker(self)
        self._outdated = True
        controller.result_changed.connect(self.outdate)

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


class Page(LazyWidget):
    def title(self) -> str:
        raise NotImplementedError

    def applies(self) -> bool:
        """Whether the tab is offered for the present document."""
        return True

    def plots(self) -> list[PlotView]:
        """The charts on show, which are the ones that can be exported."""
        return [view for view in self.findChildren(PlotView) if view.isVisible() and view.figure]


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
        lineage = self.controller.document.lineage

        def done(answer: Answer) -> None:
            if lineage is self.controller.document.lineage:
                show(answer)
            if self._again:
                self.outdate()

        self.worker.start(work, done)


class PatientWidget(LazyWidget):
    """A view that keeps its old content for a moment, so that quick work causes no flicker."""

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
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

    def _lose_patience(self) -> None:
        if self.worker.busy:
            self.show_waiting()
