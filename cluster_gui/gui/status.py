"""The status bar: what is shown, what is running, and how to stop it."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QStatusBar, QToolButton

from cluster_gui.core.text import Text, tr
from cluster_gui.gui.bridge import Worker
from cluster_gui.gui.controller import Controller, Tool
from cluster_gui.gui.player import Player
from cluster_gui.gui.widgets.controls import ProgressBar, describe, label

_POLL_MS = 100
_REMARK_MS = 8000
_TOOL_HINTS = {
    Tool.POINT: Text("Click to add a point"),
    Tool.SPRAY: Text("Hold the button to spray points"),
    Tool.ERASE: Text("Drag over points to erase them"),
    Tool.SELECT: Text("Draw around points to select them; hold Shift to add more"),
    Tool.CENTERS: Text("Click to place a center, drag one to move it, click one to remove it; Esc ends"),
}


class StatusBar(QStatusBar):
    def __init__(self, controller: Controller, player: Player) -> None:
        super().__init__()
        self._controller, self._player = controller, player
        self.summary, self.hint, self.note = label(), label(), label()
        self.progress = ProgressBar()
        self.progress.setFixedWidth(160)
        self.cancel = QToolButton()
        self.cancel.setText(tr("Cancel"))
        describe(self.cancel, tr("Cancel"), tr("Stop what is running (Esc)"))
        self.cancel.clicked.connect(self.stop_work)
        self.setFixedHeight(23)
        self.addWidget(self.summary)
        for widget in (self.hint, self.note, self.progress, self.cancel):
            self.addPermanentWidget(widget)
        self._poll = QTimer(self, interval=_POLL_MS)
        self._poll.timeout.connect(self._show_progress)
        for worker in (controller.runner, controller.loader, player.recorder):
            worker.busy_changed.connect(self._watch)
        player.changed.connect(self._watch)
        controller.watched_changed.connect(self._watch)
        for signal in (
            controller.document_changed,
            controller.result_changed,
            controller.selection_changed,
            controller.tool_changed,
        ):
            signal.connect(self._refresh)
        controller.said.connect(self._say)
        self._refresh()
        self._show_progress()

    def working(self) -> Worker | None:
        awaited = [
            self._controller.loader,
            self._controller.runner,
            *[self._player.recorder] * self._player.waiting,
            *self._controller.watched,
        ]
        return next((worker for worker in awaited if worker.busy), None)

    def stop_work(self) -> None:
        self._controller.cancel()
        self._player.stop()

    def _say(self, remark: str) -> None:
        self.showMessage(remark, _REMARK_MS)

    def _watch(self) -> None:
        """The bar appears at the first poll, so quick jobs never flash it."""
        if not self.working():
            self._show_progress()
        elif not self._poll.isActive():
            self._poll.start()

    def _show_progress(self) -> None:
        worker = self.working()
        self.progress.setVisible(worker is not None)
        self.cancel.setVisible(worker is not None)
        if worker is None:
            self._poll.stop()
        else:
            self.progress.show_fraction(worker.progress)
            self._poll.start()

    def _refresh(self) -> None:
        controller, clustering = self._controller, self._controller.clustering
        parts = [tr("{count} {count:row|rows}", count=len(controller.document.table))]
        if clustering:
            result = clustering.result
            parts.append(tr("{count} {count:cluster|clusters}", count=result.cluster_count))
            if result.noise_count:
                parts.append(tr("{count} noise", count=result.noise_count))
        elif controller.runner.busy:
            parts.append(tr("Clustering…"))
        if len(controller.selection):
            parts.append(tr("{count} selected", count=len(controller.selection)))
        self.summary.setText(" · ".join(parts) if controller.document.table.columns else "")
        self.hint.setText(str(_TOOL_HINTS.get(controller.tool, "")))
