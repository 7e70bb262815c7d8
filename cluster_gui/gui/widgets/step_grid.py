"""The table of a step. It shows whole columns and rows only, so that no number is cut."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

from cluster_gui.analysis.colors import color_of
from cluster_gui.charts.looks import font
from cluster_gui.core.arrays import Ints
from cluster_gui.core.text import tr
from cluster_gui.gui.theme import theme
from cluster_gui.gui.widgets.controls import ALIGN_RIGHT
from cluster_gui.methods.steps import StepTable
from cluster_gui.summary.sheets import step_sheet

_LINE = 1.5  # The height of a row, in font sizes.
_PADDING = 8  # Around a cell's text, in pixels.
_CELL_MARGIN = 3  # What Qt adds to a cell's padding.


class _Headings(QHeaderView):
    """Painted here, because a style sheet gives all headings one color."""

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.inks: list[int] = []

    def paintSection(self, painter: QPainter, rect: QRect, index: int) -> None:
        pixels, is_colored = self.font().pixelSize(), index < len(self.inks)
        painter.fillRect(rect.adjusted(0, rect.height() - 1, 0, 0), QColor(theme().grid))
        painter.setFont(font(pixels, bold=is_colored))
        painter.setPen(QColor(self.inks[index] if is_colored else theme().muted))
        heading = self.model().headerData(index, Qt.Orientation.Horizontal)
        painter.drawText(rect.adjusted(0, 0, -_inset(pixels) - _CELL_MARGIN, 0), ALIGN_RIGHT, str(heading))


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
        self._headings = _Headings()
        self.setHorizontalHeader(self._headings)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
            header.setMinimumSectionSize(1)
        self._longest: list[tuple[str, str]] = []  # Each column's heading and its longest cell.
        self.slots: Ints = np.empty(0, np.int64)  # The clusters' places in the palette.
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
        self._headings.inks = [*map(color_of, self.slots[: table.cluster_columns].tolist())]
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

    def set_type(self, pixels: int) -> None:
        """Of a size other than the window's."""
        padding = f"padding: 0 {_inset(pixels)}px"
        sheet = (
            f"QWidget {{ font-size: {pixels}px; }} StepGrid::item {{ {padding}; }} "
            f"QHeaderView::section {{ {padding}; color: {theme().text}; }}"
        )
        if sheet != self.styleSheet():
            self.setStyleSheet(sheet)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def scrollContentsBy(self, across: int, down: int) -> None:
        super().scrollContentsBy(across, down)
        self._align()

    def updateGeometries(self) -> None:
        super().updateGeometries()
        self._align()

    def _widths(self, pixels: int) -> list[int]:
        width_of = QFontMetrics(font(pixels, bold=True)).horizontalAdvance
        return [
            max(map(width_of, texts)) + _PADDING + max(pixels // 2, 2 * _inset(pixels))
            for texts in self._longest
        ]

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
        self._align()

    def _align(self) -> None:
        """Begin at a whole row and column, as Qt does not after a change of sizes or at the very end."""
        self.horizontalHeader().setOffsetToSectionPosition(self.horizontalScrollBar().value())
        self.verticalHeader().setOffsetToSectionPosition(self.verticalScrollBar().value())
        self.viewport().update()


def _inset(pixels: int) -> int:
    """The padding of a cell, which at the window's own sizes is the style sheet's."""
    return max(2, (pixels - 12) // 2)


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
