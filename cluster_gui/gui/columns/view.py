"""The list of a table's columns. A change made on one of the selected lines is made on all of them."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QItemSelectionModel, QModelIndex, QPoint, QRectF, Qt
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QKeySequence, QMouseEvent, QPainter
from PySide6.QtWidgets import (
    QHeaderView,
    QMenu,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

from cluster_gui.analysis.digests import Digest
from cluster_gui.charts.drawing import color
from cluster_gui.core.errors import UserError
from cluster_gui.core.table import Column, Role
from cluster_gui.core.text import tr
from cluster_gui.gui.columns.changes import ColumnChanges
from cluster_gui.gui.dialogs.messages import report_error
from cluster_gui.gui.theme import theme
from cluster_gui.gui.widgets.column_model import CHOICES, Aspect, ColumnModel
from cluster_gui.gui.widgets.controls import Index
from cluster_gui.gui.widgets.grid import TypedGrid
from cluster_gui.workspace.workspace import Workspace

_TICK_ROOM = 24
_SKETCH_WIDTH, _SKETCH_HEIGHT = 80, 18
_WIDTHS = {
    Aspect.ROLE: 82,
    Aspect.MEASURE: 90,
    Aspect.VALUES: 216,
    Aspect.GAPS: 50,
    Aspect.TRANSFORM: 84,
    Aspect.WEIGHT: 58,
    Aspect.REMARK: 70,
}
_LEAST_NAME_WIDTH = 150


class ColumnList(TypedGrid):
    def __init__(self, workspace: Workspace, aspects: Sequence[Aspect], line_height: int) -> None:
        super().__init__(tr("Columns"), line_height)
        self._workspace = workspace
        self.listed = ColumnModel(self, aspects)
        self.setModel(self.listed)
        self.listed.ticked.connect(self._tick)
        self.listed.typed.connect(self._type)
        self.listed.digested.connect(self.viewport().update)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setItemDelegate(_Delegate(self))
        header = self.horizontalHeader()
        header.setSelectionModel(QItemSelectionModel(self.listed, self))  # Ours would have it visit all.
        header.setSectionsClickable(False)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.clicked.connect(self._click)

    def show_columns(self, columns: Sequence[Column]) -> None:
        before = self.listed.columns
        if len(columns) == len(before) and columns is not before:
            renamed = sum(new.name != old.name for new, old in zip(columns, before, strict=True))
            if renamed > 1:  # They are other columns.
                self.clearSelection()
        self.listed.show_columns(columns, self._workspace.document.preparation)
        self._fit_aspects()
        self.viewport().update()

    def changes_at(self, index: Index) -> ColumnChanges:
        selection = self.selectionModel().selection()
        spans = [(part.top(), part.bottom() + 1) for part in map(selection.at, range(selection.count()))]
        if not any(start <= index.row() < end for start, end in spans):
            spans = [(index.row(), index.row() + 1)]
        names = [column.name for start, end in spans for column in self.listed.columns[start:end]]
        return ColumnChanges(self, self._workspace, list(dict.fromkeys(names)))

    def _fit_aspects(self) -> None:
        """The names take the spare width."""
        widths = [_WIDTHS[aspect] for aspect in self.listed.aspects[1:]]
        for place, width in enumerate(
            [max(_LEAST_NAME_WIDTH, self.viewport().width() - sum(widths)), *widths]
        ):
            self.setColumnWidth(place, width)

    def _tick(self, index: QModelIndex, ticked: bool) -> None:
        self.changes_at(index).set_role(Role.FEATURE if ticked else Role.IGNORED)

    def _type(self, index: QModelIndex, text: str) -> None:
        try:
            if self.listed.aspects[index.column()] is Aspect.WEIGHT:
                self.changes_at(index).set_weight(text)
            else:
                column = self.listed.columns[index.row()]
                self._workspace.change(self._workspace.document.with_column_renamed(column, text))
        except UserError as error:
            report_error(self, error)

    def _click(self, index: QModelIndex) -> None:
        aspect = self.listed.aspects[index.column()]
        if aspect is Aspect.WEIGHT and index.data():
            self.edit(index)
        elif aspect in CHOICES and index.data():
            self._pop_up(self.changes_at(index).menu(aspect), self.visualRect(index).bottomLeft())

    def _pop_up(self, menu: QMenu, at: QPoint) -> None:
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.popup(self.viewport().mapToGlobal(at))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        by_mouse = event.reason() is QContextMenuEvent.Reason.Mouse
        index = self.indexAt(event.pos()) if by_mouse else self.currentIndex()
        if index.isValid():
            menu = self.changes_at(index).whole_menu()
            menu.addAction(tr("Rename"), lambda: self.edit(self.listed.index(index.row(), 0)))
            self._pop_up(menu, event.pos())

    def selectionCommand(
        self, index: Index, event: QEvent | None = None
    ) -> QItemSelectionModel.SelectionFlag:
        """Using a control of a selected line keeps the selection."""
        if (
            isinstance(event, QMouseEvent)
            and not event.modifiers()
            and self.selectionModel().isSelected(index)
        ):
            is_control = self.listed.aspects[index.column()] in (*CHOICES, Aspect.WEIGHT)
            if is_control or event.position().x() < _TICK_ROOM:
                return QItemSelectionModel.SelectionFlag.NoUpdate
        return super().selectionCommand(index, event)

    def takes(self, event: QKeyEvent) -> bool:
        return event.matches(QKeySequence.StandardKey.SelectAll)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        index = self.currentIndex()
        if event.key() != Qt.Key.Key_Space or not index.isValid():
            super().keyPressEvent(event)
        elif self.listed.aspects[index.column()] in (*CHOICES, Aspect.WEIGHT):
            self._click(index)
        else:
            self._tick(index, self.listed.columns[index.row()].role is not Role.FEATURE)

    def updateGeometries(self) -> None:
        super().updateGeometries()
        if self.model():
            self._fit_aspects()


class _Delegate(QStyledItemDelegate):
    """It draws a column's histogram before its range."""

    def __init__(self, view: ColumnList) -> None:
        super().__init__(view)
        self._model = view.listed

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        if self._model.aspects[index.column()] is not Aspect.VALUES:
            super().paint(painter, option, index)
            return
        cell, column = option.rect, self._model.columns[index.row()]
        blank = QStyleOptionViewItem(option)
        blank.text = ""
        option.widget.style().drawControl(
            QStyle.ControlElement.CE_ItemViewItem, blank, painter, option.widget
        )
        words = QStyleOptionViewItem(option)
        words.rect = cell.adjusted(_SKETCH_WIDTH + 6, 0, 0, 0)
        super().paint(painter, words, index)
        if found := self._model.digest(column):
            box = QRectF(
                cell.left() + 4, cell.center().y() - _SKETCH_HEIGHT / 2, _SKETCH_WIDTH, _SKETCH_HEIGHT
            )
            _sketch(painter, box, found, theme().accent if column.role is Role.FEATURE else theme().faint)


def _sketch(painter: QPainter, box: QRectF, found: Digest, ink: str) -> None:
    if found.bars is not None:
        step = box.width() / len(found.bars)
        for place, share in enumerate(found.bars.tolist()):
            height = max(1, round(share * box.height())) if share else 0
            bar = QRectF(box.left() + place * step, box.bottom() - height, step - 1, height)
            painter.fillRect(bar, color(ink, 0.6))
    elif found.shares is not None:
        strip = box.adjusted(0, 4, -1, -2)
        painter.fillRect(strip, color(ink, 0.12))
        for place, share in enumerate(found.shares.tolist()):
            strip.setWidth(max(0.0, share * box.width() - 1))
            painter.fillRect(strip, color(ink, max(0.2, 0.55 - 0.1 * place)))
            strip.translate(share * box.width(), 0)
