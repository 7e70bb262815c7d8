"""The status bar: what is shown, what is running, and how to stop it."""

import sys

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QStatusBar

from cluster_gui.core.text import Text, tr
from cluster_gui.gui.actions import Actions
from cluster_gui.gui.bridge import follow
from cluster_gui.gui.widgets.controls import ProgressBar, label, text_button
from cluster_gui.workspace.runs import count_facts
from cluster_gui.workspace.topics import Topic
from cluster_gui.workspace.workspace import Tool, Workspace

_POLL_MS = 100
_REMARK_MS = 8000
_SUMMARIZED = Topic.DOCUMENT | Topic.RESULT | Topic.VIEW | Topic.SELECTION | Topic.TOOL
TOOL_HINTS = {
    Tool.POINT: Text("Click to add a point"),
    Tool.SPRAY: Text("Hold the button to spray points"),
    Tool.ERASE: Text("Drag over points to erase them"),
    Tool.SELECT: Text("Draw around points to select them; hold Shift to add more"),
    Tool.CENTERS: Text("Click to place a center, drag one to move it, click one to remove it; Esc ends"),
}


class StatusBar(QStatusBar):
    def __init__(self, workspace: Workspace, actions: Actions) -> None:
        super().__init__()
        self._workspace = workspace
        self.summary, self.hint, self.note = label(), label(), label()
        self.progress = ProgressBar()
        self.progress.setFixedWidth(160)
        self.cancel = text_button("", tr("Cancel"), tr("Stop what is running (Esc)"))
        self.cancel.clicked.connect(lambda: workspace.cancel())
        self.setFixedHeight(23)
        self.addWidget(self.summary)
        self.for_selection = {
            name: text_button("", actions.by_id[name].text()) for name in ("leave_out", "only")
        }
        for name, button in self.for_selection.items():
            actions.bind(name, button)
            self.addWidget(button)
        for widget in (self.hint, self.note, self.progress, self.cancel):
            self.addPermanentWidget(widget)
        self._poll = QTimer(self, interval=_POLL_MS)
        self._poll.timeout.connect(self._show_progress)
        follow(self, workspace, Topic.JOBS | Topic.REPLAY, self._watch)
        follow(self, workspace, _SUMMARIZED, self._refresh)
        follow(self, workspace, Topic.REMARK, lambda: self.showMessage(workspace.remark, _REMARK_MS))
        self._refresh()
        self._show_progress()

    def _watch(self) -> None:
        """The bar appears at the first poll, so quick jobs never flash it."""
        if not self._workspace.awaited:
            self._show_progress()
        elif not self._poll.isActive():
            self._poll.start()

    def _show_progress(self) -> None:
        worker = self._workspace.awaited
        self.progress.setVisible(worker is not None)
        self.cancel.setVisible(worker is not None)
        if worker is None:
            self._poll.stop()
        else:
            self.progress.show_fraction(worker.progress)
            self._poll.start()

    def _refresh(self) -> None:
        workspace, clustering = self._workspace, self._workspace.clustering
        parts = [tr("{count} {count:row|rows}", count=len(workspace.table))]
        if clustering and len(clustering.result.data) < len(workspace.table):
            parts = [
                tr("{count} of {rows} rows", count=len(clustering.result.data), rows=len(workspace.table))
            ]
        if clustering:
            parts += count_facts(clustering.result)
        elif workspace.runner.busy:
            parts.append(tr("Clustering…"))
        if len(workspace.selection):
            parts.append(tr("{count} selected", count=len(workspace.selection)))
        self.summary.setText(" · ".join(parts) if workspace.table.columns else "")
        for button in self.for_selection.values():
            button.setVisible(bool(len(workspace.selection)))
        key = "⌘" if sys.platform == "darwin" else "Ctrl"
        movable = workspace.table.source and isinstance(workspace.axes[0], str)
        moving = tr("Drag to pan; hold {key} to move points", key=key) if movable else ""
        if len(workspace.axes) == 3:
            moving = tr("Drag to turn; hold Shift to pan")
        self.hint.setText(str(TOOL_HINTS.get(workspace.tool, moving)))
