"""The table of a step. It shows whole columns and rows only, so that no number is cut."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QSize
from PySide6.QtGui import QColor, QFont, QFontMetrics, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

from cluster_gui.charts.looks import font
from cluster_gui.core.text import tr
from cluster_gui.gui.theme import theme
from cluster_gui.gui.widgets.controls import ALIGN_RIGHT
from cluster_gui.methods.steps import StepTable
from cluster_gui.summary.sheets import step_sheet

_LINE = 1.5  # The height of a row, in font sizes.
_PADDING = 8  # Around a cell's text, in pixels.


class StepGrid(QTableWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setAccessibleName(tr("Figures of this step"))
        self.setTabKeyNavigation(False)
        self.setHorizontalScrollMode(QTableWidget.ScrollMode.ScrollPerItem)
        self.setVerticalScrollMode(QTableWidget.ScrollMode.ScrollPerItem)
        self.horizontalHeader().setDefaultAlignment(ALIGN_RIGHT)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
            header.setMinimumSectionSize(1)
        self._longest: list[tuple[str, str]] = []  # Each column's heading and its longest cell.
        self._row_names: list[str] = []
        self._lit: list[tuple[int, int]] = []

    def show_table(self, table: StepTable) -> None:
        sheet, names = step_sheet(table), [str(name) for name in table.column_names]
        cells = [sheet.row(down)[1:] for down in sheet.lines]
        self._row_names, self._lit = [str(name) for name in table.row_names], sorted(table.lit)
        self._longest = [
            (name, max((line[across] for line in cells), key=len, default=""))
            for across, name in enumerate(names)
        ]
        self.setRowCount(0)
        self.setRowCount(len(cells))
        self.setColumnCount(len(names))
        self.setVerticalHeaderLabels(self._row_names)
        self.verticalHeader().setVisible(any(self._row_names))
        self.setHorizontalHeaderLabels(names)
        lit = set(table.lit)
        for down, line in enumerate(cells):
            for across, text in enumerate(line):
                item = QTableWidgetItem(text)
                item.setTextAlignment(ALIGN_RIGHT)
                if (down, across) in lit:
                    item.setBackground(QColor(theme().tint))
                    item.setFont(_bold())
                self.setItem(down, across, item)
        self._fit()

    def size_at(self, pixels: int) -> QSize:
        """What the whole table would take in type of this size."""
        names = max(map(QFontMetrics(font(pixels)).horizontalAdvance, self._row_names), default=0)
        width = names + sum(self._widths(pixels)) + pixels + 2 * _PADDING
        return QSize(width, round(_LINE * pixels) * (self.rowCount() + 1) + 2 * _PADDING)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _widths(self, pixels: int) -> list[int]:
        width_of = QFontMetrics(font(pixels, bold=True)).horizontalAdvance
        return [max(map(width_of, texts)) + _PADDING + pixels // 2 for texts in self._longest]

    def _fit(self) -> None:
        """Size the columns and rows for the present font and room."""
        pixels, room = self.font().pixelSize(), self.viewport().size()
        widths, line = self._widths(pixels), round(_LINE * pixels)
        self.horizontalHeader().setFixedHeight(line + 4)
        for across, width in enumerate(_filling(widths, room.width(), 3 * pixels)):
            self.setColumnWidth(across, width)
        for down, height in enumerate(_filling([line] * self.rowCount(), room.height(), 0)):
            self.setRowHeight(down, height)
        self.updateGeometries()
        is_one_place = len(self._lit) <= 2 or self._lit[0][0] == self._lit[-1][0]
        if self._lit and is_one_place and (item := self.item(*self._lit[-1])):
            self.scrollToItem(item)
        # Qt keeps the pixels that it had scrolled by under the old sizes.
        self.horizontalHeader().setOffsetToSectionPosition(self.horizontalScrollBar().value())
        self.verticalHeader().setOffsetToSectionPosition(self.verticalScrollBar().value())
        self.viewport().update()


def folded(table: StepTable, parts: int) -> StepTable:
    """A long table in parts side by side, each with the names of its rows."""
    count, width = table.values.shape
    height = -(-count // parts)
    if parts == 1:
        return table
    values = np.full((parts * height, 1 + width), np.nan)
    values[:count, 1:] = table.values
    texts = {0: table.row_names, **{1 + column: words for column, words in table.words.items()}}
    words = {
        part * (1 + width) + column: [*map(str, cells), *[""] * parts][part * height :][:height]
        for part in range(parts)
        for column, cells in texts.items()
    }
    lit = [(row % height, row // height * (1 + width) + 1 + column) for row, column in table.lit]
    names = ["", *table.column_names] * parts
    return StepTable(table.title, [""] * height, names, np.hstack(np.split(values, parts)), lit, words)


def _bold() -> QFont:
    """Of whatever size the table has."""
    bold = QFont()
    bold.setBold(True)
    return bold


def _filling(needs: Sequence[int], room: int, most_spare: int) -> list[int]:
    """Sizes that share out the spare room; or, if there is none, equal ones of which a whole number fit."""
    if sum(needs) <= room or not needs:
        return [need + min(most_spare, (room - sum(needs)) // len(needs)) for need in needs]
    return [max(room // max(1, room // max(needs)), *needs)] * len(needs)
