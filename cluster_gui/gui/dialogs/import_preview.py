"""The import dialog's two views: the text as it is written, and the table as it will be read."""

import math

from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView, QTableView

from cluster_gui.core.table import Column, Role, Table
from cluster_gui.core.text import DASH
from cluster_gui.gui.theme import theme
from cluster_gui.gui.widgets.column_model import ROLE_NAMES
from cluster_gui.gui.widgets.controls import ALIGN_LEFT, ALIGN_RIGHT, NO_PARENT, Index


class PreviewGrid(QTableView):
    def __init__(self, name: str) -> None:
        super().__init__(wordWrap=False, cornerButtonEnabled=False)
        self.setTabKeyNavigation(False)
        self.setAccessibleName(name)
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setMinimumSectionSize(1)
        self.verticalHeader().setDefaultSectionSize(22)
        self.verticalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignCenter)
        self.verticalHeader().setFixedWidth(36)
        self.horizontalHeader().setResizeContentsPrecision(30)

    def display(self, model: QAbstractTableModel) -> None:
        self.setModel(model)
        self._model = model
        widest = 4000 if self.horizontalHeader().isHidden() else 220
        for place in range(min(model.columnCount(), 40)):
            wanted = max(self.sizeHintForColumn(place), self.horizontalHeader().sectionSizeHint(place))
            self.setColumnWidth(place, min(widest, max(64, wanted + 14)))


class PreviewLines(QAbstractTableModel):
    """The text, numbered, with the lines above the table faint."""

    def __init__(self, lines: list[str], skipped: int) -> None:
        super().__init__()
        self._lines, self._skipped = lines, skipped

    def rowCount(self, parent: Index = NO_PARENT) -> int:
        return len(self._lines)

    def columnCount(self, parent: Index = NO_PARENT) -> int:
        return 1

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        if role == Qt.ItemDataRole.DisplayRole:
            return self._lines[index.row()].replace("\t", "  ›  ")
        if role == Qt.ItemDataRole.ForegroundRole and index.row() < self._skipped:
            return QColor(theme().faint)
        return None


class PreviewCells(QAbstractTableModel):
    """The table, with each column's role under its name and its stray words marked."""

    def __init__(self, table: Table) -> None:
        super().__init__()
        self._table = table

    def rowCount(self, parent: Index = NO_PARENT) -> int:
        return len(self._table)

    def columnCount(self, parent: Index = NO_PARENT) -> int:
        return len(self._table.columns)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> object:
        if orientation == Qt.Orientation.Vertical:
            return super().headerData(section, orientation, role)
        shown = self._table.columns[section]
        match role:
            case Qt.ItemDataRole.DisplayRole:
                return f"{shown.name}\n{ROLE_NAMES[shown.role]}"
            case Qt.ItemDataRole.TextAlignmentRole:
                return _alignment(shown)
        return None

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        shown = self._table.columns[index.column()]
        text = shown.cell(index.row())
        match role:
            case Qt.ItemDataRole.DisplayRole:
                return text or DASH
            case Qt.ItemDataRole.TextAlignmentRole:
                return _alignment(shown)
            case Qt.ItemDataRole.ForegroundRole if not text or shown.role is Role.IGNORED:
                return QColor(theme().muted if text else theme().faint)
            case Qt.ItemDataRole.BackgroundRole if text and shown.numbers is not None:
                return QColor(theme().warning_tint) if math.isnan(shown.numbers[index.row()]) else None
        return None


def _alignment(shown: Column) -> Qt.AlignmentFlag:
    return ALIGN_LEFT if shown.numbers is None else ALIGN_RIGHT
