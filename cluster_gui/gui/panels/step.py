"""The step being replayed, in words, pseudocode and figures; and why a chosen point is in its cluster."""

import numpy as np
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QGuiApplication, QResizeEvent
from PySide6.QtWidgets import QLabel, QScrollArea, QWidget

from cluster_gui.charts.scatter import scene_slots
from cluster_gui.core.arrays import UNREAD
from cluster_gui.core.text import Text, tr
from cluster_gui.gui.bridge import follow, worker_of
from cluster_gui.gui.theme import text_pixels
from cluster_gui.gui.widgets.controls import (
    label,
    show_text,
    tool_button,
    verdict_label,
)
from cluster_gui.gui.widgets.layouts import STRETCH, card, column, row
from cluster_gui.gui.widgets.lazy import LazyWidget
from cluster_gui.gui.widgets.pseudocode import Pseudocode
from cluster_gui.gui.widgets.step_grid import StepGrid
from cluster_gui.methods.steps import Scene
from cluster_gui.summary.sheets import step_sheet
from cluster_gui.workspace.clustering import Clustering
from cluster_gui.workspace.topics import Topic
from cluster_gui.workspace.workspace import Workspace

_LEAST_TABLE_HEIGHT = 130
_MARGINS, _GAPS = 40, 64  # Those of the panel and its cards, across and down.


class StepPanel(LazyWidget):
    follows = Topic.SCENE

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.title = verdict_label()
        self.caption = label(wrap=True, selectable=True)
        self.caption.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.code = Pseudocode()
        self.table_title = label(kind="heading", wrap=True)
        self.table = StepGrid()
        self.table.setMinimumHeight(_LEAST_TABLE_HEIGHT)
        self.copy = tool_button("content-copy", tr("Copy this step with its table"), self._copy)
        heading = row(label(tr("Current step"), "heading"), STRETCH, self.copy)
        self._code_card = card(self.code)
        cards = card(self.title, self.caption), self._code_card
        layout = column(heading, *cards, self.table_title, self.table, STRETCH, spacing=5)
        layout.setStretchFactor(self.table, 1)
        self.setLayout(layout)

    @property
    def lines(self) -> list[QLabel]:
        return self.code.lines

    def refresh(self) -> None:
        scene, clustering = self.workspace.scene, self.workspace.clustering
        if scene is None or clustering is None:
            return
        self.title.setText(str(scene.title))
        self.caption.setText(str(scene.caption))
        self.code.show_code(clustering.result.pseudocode, scene.line)
        self._code_card.setVisible(
            not self.workspace.practice.is_on
        )  # A question and its table need the room.
        show_text(self.table_title, scene.table.title if scene.table else "")
        self.table.setVisible(scene.table is not None)
        if scene.table:
            self.table.slots = scene_slots(clustering, scene)
            self.table.show_table(scene.table)
            whole = (
                self.table.size_at(text_pixels()).height()
                + self.table.horizontalScrollBar().sizeHint().height()
            )
            self.table.setMaximumHeight(max(_LEAST_TABLE_HEIGHT, whole))
        self._fit_code()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_code()

    def _fit_code(self) -> None:
        """Long pseudocode gives way, so that its lit line and the table's top are both in view."""
        scene, area = self.workspace.scene, self.parentWidget()
        while area and not isinstance(area, QScrollArea):
            area = area.parentWidget()
        if not (scene and area):
            return
        width = area.width() - _MARGINS  # Not the viewport's, which a scroll bar would change in turn.
        words = [self.title, self.caption, *([self.table_title] if scene.table else [])]
        taken = self.y() + self.copy.sizeHint().height() + _GAPS
        taken += sum(each.heightForWidth(width) for each in words)
        taken += _LEAST_TABLE_HEIGHT if scene.table else 0
        self.code.keep_within(QSize(width, area.height() - taken), scene.line)

    def _copy(self) -> None:
        if scene := self.workspace.scene:
            QGuiApplication.clipboard().setText(scene_text(scene))


def scene_text(scene: Scene) -> str:
    """With tabs between the figures, so that they paste into a spreadsheet or a word processor's table."""
    lines = [str(scene.title), str(scene.caption)]
    if figures := scene.table:
        sheet = step_sheet(figures)
        lines += [str(sheet.title), sheet.as_text(np.arange(sheet.count)).removesuffix("\n")]
    return "\n".join(lines)


class WhyPanel(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._worker = worker_of(self)
        self.title = verdict_label()
        self.reason = label(wrap=True, selectable=True)
        self.setLayout(
            column(label(tr("Selected point"), "heading"), card(self.title, self.reason), spacing=5)
        )
        follow(self, workspace, Topic.SELECTION | Topic.RESULT | Topic.DOCUMENT, self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        clustering, selection = self._workspace.clustering, self._workspace.selection
        self._worker.cancel()
        if clustering is None or len(selection) != 1:
            self.hide()
            return
        row_number = int(selection[0])
        name = clustering.document.table.row_name(row_number)
        title = f"{name} · {clustering.name(int(clustering.row_labels[row_number]))}"
        self._worker.start(lambda: _explain(clustering, row_number), lambda reason: self._show(title, reason))

    def _show(self, title: str, reason: Text) -> None:
        self.title.setText(title)
        self.reason.setText(str(reason))
        self.show()


def _explain(clustering: Clustering, table_row: int) -> Text:
    result = clustering.result
    if clustering.row_labels[table_row] == UNREAD:
        if result.data.is_matrix:
            return Text("This row was left out.")
        return Text("This row lacks a feature's value, so it was left out.")
    point = int((result.rows == table_row).argmax())
    return result.explain(point)
