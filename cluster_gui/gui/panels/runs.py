"""The history of runs: click one to return to it, or its pin to keep it."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QHeaderView, QSizePolicy, QTreeWidget, QTreeWidgetItem

from cluster_gui.core.text import Text, show, tr
from cluster_gui.gui.theme import icon, theme
from cluster_gui.gui.widgets.controls import ALIGN_RIGHT, label, plain_tip
from cluster_gui.gui.widgets.grid import LINE_HEIGHT, height_of
from cluster_gui.gui.widgets.layouts import column
from cluster_gui.gui.widgets.lazy import LazyWidget
from cluster_gui.workspace.runs import Run, run_name
from cluster_gui.workspace.topics import Topic
from cluster_gui.workspace.workspace import Workspace

_MOST_LINES = 5
_PIN_WIDTH = 26
_TIP = Text("Click to return to this run. Click its pin, or press Space, to keep it.")


class RunList(QTreeWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self._workspace = workspace
        self.runs: list[Run] = []
        self.setAccessibleName(tr("Runs"))
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setHeaderLabels([tr("Algorithm"), "k"])
        self.headerItem().setTextAlignment(1, ALIGN_RIGHT)
        self.header().setFixedHeight(LINE_HEIGHT + 2)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        place = self.indexAt(event.position().toPoint()).row()
        if place >= 0 and event.button() is Qt.MouseButton.LeftButton:
            (self._pin if event.position().x() < _PIN_WIDTH else self._return_to)(place)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        """Dragging would move the highlight off the run that is shown."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        before = self.currentIndex().row()
        if event.key() == Qt.Key.Key_Space and before >= 0:
            self._pin(before)
            return
        super().keyPressEvent(event)
        if self.currentIndex().row() != before:
            self._return_to(self.currentIndex().row())

    def _pin(self, place: int) -> None:
        self._workspace.toggle_pin(self.runs[place])

    def _return_to(self, place: int) -> None:
        if (clustering := self.runs[place].clustering) is not self._workspace.clustering:
            self._workspace.adopt(clustering.document, clustering)


class RunPanel(LazyWidget):
    follows = Topic.RESULT | Topic.PINS

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.list = RunList(workspace)
        self.setLayout(column(label(tr("Runs"), "heading"), self.list, spacing=5))

    def refresh(self) -> None:
        runs = self.list.runs = self.workspace.runs.of(self.workspace.document)
        scrolled = self.list.verticalScrollBar().value()
        self.list.clear()
        for run in runs:
            name = run_name(run, runs, with_count=False)
            item = QTreeWidgetItem(self.list, [name, show(run.clustering.result.cluster_count)])
            item.setIcon(0, icon("pin", theme().accent) if run.pinned else icon("pin-outline", theme().faint))
            item.setTextAlignment(1, ALIGN_RIGHT)
            item.setToolTip(0, plain_tip(f"{name}\n{_TIP}"))
        self.list.setFixedHeight(height_of(min(len(runs), _MOST_LINES)))
        self.list.verticalScrollBar().setValue(scrolled)
        for place, run in enumerate(runs):
            if run.clustering is self.workspace.clustering:
                self.list.setCurrentIndex(self.list.model().index(place, 0))
