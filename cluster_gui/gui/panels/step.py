"""The step being replayed, in words, pseudocode and figures; and why a chosen point is in its cluster."""

import html

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QGuiApplication
from PySide6.QtWidgets import QHeaderView, QLabel, QTableWidget, QTableWidgetItem, QWidget

from cluster_gui.charts.looks import font
from cluster_gui.core.arrays import UNREAD
from cluster_gui.core.text import Text, tr
from cluster_gui.gui.bridge import follow, worker_of
from cluster_gui.gui.theme import theme
from cluster_gui.gui.widgets.controls import (
    ALIGN_RIGHT,
    label,
    set_kind,
    show_text,
    tool_button,
    verdict_label,
)
from cluster_gui.gui.widgets.layouts import STRETCH, card, column, row
from cluster_gui.gui.widgets.lazy import LazyWidget
from cluster_gui.methods.algorithm import About
from cluster_gui.methods.steps import Scene, StepTable
from cluster_gui.summary.sheets import step_sheet
from cluster_gui.workspace.clustering import Clustering
from cluster_gui.workspace.topics import Topic
from cluster_gui.workspace.workspace import Workspace

_ROW_HEIGHT = 20


class StepPanel(LazyWidget):
    follows = Topic.SCENE

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._about: About | None = None
        self.title = verdict_label()
        self.caption = label(wrap=True, selectable=True)
        self.caption.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.lines: list[QLabel] = []
        self._code = column(spacing=0)
        self.table_title = label(kind="heading", wrap=True)
        self.table = QTableWidget()
        self.table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.table.setShowGrid(False)
        self.table.setAccessibleName(tr("Figures of this step"))
        self.table.setTabKeyNavigation(False)
        self.table.setMinimumHeight(130)
        self.table.setHorizontalScrollMode(QTableWidget.ScrollMode.ScrollPerPixel)
        self.table.verticalHeader().setMinimumSectionSize(_ROW_HEIGHT)
        self.table.verticalHeader().setDefaultSectionSize(_ROW_HEIGHT)
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.table.horizontalHeader().setDefaultAlignment(ALIGN_RIGHT)
        self.copy = tool_button("content-copy", tr("Copy this step with its table"), self._copy)
        heading = row(label(tr("Current step"), "heading"), STRETCH, self.copy)
        cards = card(self.title, self.caption), card(self._code)
        layout = column(heading, *cards, self.table_title, self.table, STRETCH, spacing=5)
        layout.setStretchFactor(self.table, 1)
        self.setLayout(layout)

    def refresh(self) -> None:
        scene, about = self.workspace.scene, self.workspace.document.algorithm.about
        if scene is None:
            return
        self.title.setText(str(scene.title))
        self.caption.setText(str(scene.caption))
        if about is not self._about:
            self._about = about
            for line in self.lines:
                line.hide()
                line.deleteLater()
            self.lines = [_code_line(number, str(line)) for number, line in enumerate(about.pseudocode, 1)]
            for line in self.lines:
                self._code.addWidget(line)
        for index, line in enumerate(self.lines):
            set_kind(line, "lit" if index == scene.line else "code")
        show_text(self.table_title, scene.table.title if scene.table else "")
        self.table.setVisible(scene.table is not None)
        if scene.table:
            self._fill_table(scene.table)

    def _fill_table(self, figures: StepTable) -> None:
        table, lit, sheet = self.table, set(figures.lit), step_sheet(figures)
        table.setRowCount(0)
        table.setRowCount(len(figures.row_names))
        table.setColumnCount(len(figures.column_names))
        table.setVerticalHeaderLabels([str(name) for name in figures.row_names])
        table.setHorizontalHeaderLabels([str(name) for name in figures.column_names])
        for down in sheet.lines:
            for across, text in enumerate(sheet.row(down)[1:]):
                item = QTableWidgetItem(text)
                item.setTextAlignment(ALIGN_RIGHT)
                if (down, across) in lit:
                    item.setBackground(QColor(theme().tint))
                    item.setFont(font(bold=True))
                table.setItem(down, across, item)
        table.setMaximumHeight(max(130, _ROW_HEIGHT * len(figures.row_names) + 44))
        if len(lit) <= 2 and lit and (item_to_show := table.item(*max(lit))):
            table.scrollToItem(item_to_show)

    def _copy(self) -> None:
        if scene := self.workspace.scene:
            QGuiApplication.clipboard().setText(scene_text(scene))


def _code_line(number: int, text: str) -> QLabel:
    """The number hangs to the left, and a line that wraps keeps its indentation."""
    line = label(kind="code", wrap=True)
    em, words = line.fontMetrics().horizontalAdvance("m"), text.lstrip()
    indent = (len(text) - len(words)) * em // 4
    line.setTextFormat(Qt.TextFormat.RichText)
    cell = f"line-height: {line.fontMetrics().height() + 2}px; -qt-line-height-type: fixed"
    line.setText(
        f"<table cellspacing=0><tr><td width={3 * em // 2 + indent} style='{cell}'>{number}.</td>"
        f"<td style='{cell}'>{html.escape(words)}</td></tr></table>"
    )
    line.setAccessibleName(f"{number}. {words}")
    return line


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
