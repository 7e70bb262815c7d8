"""A sheet on screen: any number of lines, which can be sorted, narrowed down, picked and copied."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QEvent, QSize, Qt, Signal
from PySide6.QtGui import QColor, QGuiApplication, QKeyEvent, QKeySequence, QMouseEvent, QResizeEvent
from PySide6.QtWidgets import (
    QAbstractItemDelegate,
    QAbstractItemView,
    QHeaderView,
    QSizePolicy,
    QTableView,
    QWidget,
)

from cluster_gui.charts.drawing import color
from cluster_gui.charts.looks import font
from cluster_gui.core.arrays import Flags, Ints
from cluster_gui.core.sheet import Field, Sheet
from cluster_gui.core.text import tr
from cluster_gui.gui.bridge import worker_of
from cluster_gui.gui.theme import text_pixels, theme
from cluster_gui.gui.widgets.controls import ALIGN_LEFT, ALIGN_RIGHT, NO_PARENT, Index, dot, plain_tip

Role = Qt.ItemDataRole
TypeOver = Callable[[Field, int, str], object]  # The field, the line, and what was typed.

LINE_HEIGHT = 22
_INSTANT_LINES = 2_000_000  # More are numbered in a worker.
_MEASURED_LINES = 30
_MEASURED_FIELDS = 60
_WIDEST = 260
_DOT_WIDTH = 22
_TYPING_ROOM = 64
_SPARE_ROOM = 10  # What a field can give up before its text is cut.
_dot = lru_cache(maxsize=256)(dot)


class _Model(QAbstractTableModel):
    def __init__(self, parent: "SheetGrid") -> None:
        super().__init__(parent)
        self.sheet = Sheet(0, [])
        self.lines: Ints = np.arange(0)  # The sheet's lines, in the order shown.
        self.sorting: tuple[int, bool] | None = None  # A field's place, and whether it descends.
        self.marked: Flags | None = None
        self.type_over: TypeOver | None = None

    def rowCount(self, parent: Index = NO_PARENT) -> int:
        return 0 if parent.isValid() else len(self.lines)

    def columnCount(self, parent: Index = NO_PARENT) -> int:
        return 0 if parent.isValid() else len(self.sheet.fields)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        field, line = self.sheet.fields[index.column()], int(self.lines[index.row()])
        if role == Role.DisplayRole:
            return field.cell(line)
        if role == Role.EditRole:
            return (field.written or field.cell)(line)
        if role == Role.TextAlignmentRole:
            return self._alignment(index.column())
        if role == Role.BackgroundRole and field.shade:
            return color(theme().accent, 0.4 * field.shade(line))
        if role == Role.BackgroundRole and self.marked is not None and self.marked[line]:
            return QColor(theme().tint)
        if role == Role.ForegroundRole and line in field.lit:
            return QColor(theme().accent)
        if role == Role.FontRole and line in field.lit:
            return font(text_pixels(), bold=True)
        if role == Role.DecorationRole and field.color and (ink := field.color(line)) is not None:
            return _dot(ink)
        return plain_tip((field.line_tip or field.cell)(line)) if role == Role.ToolTipRole else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation is Qt.Orientation.Vertical or section >= len(self.sheet.fields):
            return None
        field = self.sheet.fields[section]
        if role == Role.TextAlignmentRole:
            return self._alignment(section)
        if role == Role.ToolTipRole:
            return plain_tip(field.tip or field.title)
        return self.heading(section) if role == Role.DisplayRole else None

    def heading(self, place: int) -> str:
        arrow = {(place, False): " ▴", (place, True): " ▾"}.get(self.sorting or (-1, False), "")
        return f"{self.sheet.fields[place].title}{arrow}"

    def flags(self, index: Index) -> Qt.ItemFlag:
        if self.type_over and index.isValid() and self.sheet.fields[index.column()].written:
            return Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsEditable
        return Qt.ItemFlag.ItemIsEnabled

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        if self.type_over and value != self.data(index, Role.EditRole):
            self.type_over(self.sheet.fields[index.column()], int(self.lines[index.row()]), str(value))
        return True

    def _alignment(self, place: int) -> Qt.AlignmentFlag:
        return ALIGN_RIGHT if self.sheet.fields[place].is_numeric else ALIGN_LEFT


class TypedGrid(QTableView):
    """A plain grid of any length, in which cells may be typed over."""

    def __init__(self, name: object, line_height: int) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setAccessibleName(str(name))
        self.setTabKeyNavigation(False)
        self.setEditTriggers(self.EditTrigger.DoubleClicked | self.EditTrigger.EditKeyPressed)
        self.setHorizontalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(line_height)
        self.verticalHeader().setDefaultSectionSize(line_height)
        self.horizontalHeader().setMinimumSectionSize(24)
        self.horizontalHeader().setFixedHeight(LINE_HEIGHT + 2)

    def takes(self, event: QKeyEvent) -> bool:
        """Whether a key is the grid's own, and not the window's shortcut."""
        raise NotImplementedError

    def take_typed(self) -> None:
        """Take what is being typed, as Enter would."""
        if self.state() is self.State.EditingState and (editor := self.viewport().focusWidget()):
            self.commitData(editor)
            self.closeEditor(editor, QAbstractItemDelegate.EndEditHint.NoHint)

    def event(self, event: QEvent) -> bool:
        if (
            event.type() == QEvent.Type.ShortcutOverride
            and isinstance(event, QKeyEvent)
            and self.takes(event)
        ):
            event.accept()
            return True
        return super().event(event)

    def keyboardSearch(self, search: str) -> None:
        """Qt's would read every line on the GUI thread."""


class SheetGrid(TypedGrid):
    """A view of a sheet, whose owner marks the chosen lines: Qt's selection would visit each of a million."""

    picked = Signal(object)  # The sheet's lines that the user wants marked.
    arranged = Signal()
    typed_past_end = Signal()  # Tab was pressed in the last cell that takes typing.
    gave_up_typing = Signal()  # Esc was pressed in a cell.

    def __init__(
        self, name: object, *, most_lines: int | None = None, stretch: int | None = None, spread: bool = False
    ) -> None:
        """With `most_lines` it is only as tall as its lines.

        Field number `stretch` takes the spare width; with `spread`, all share it.
        """
        super().__init__(name, LINE_HEIGHT)
        self.setIconSize(QSize(16, 16))
        self._most_lines, self._stretch = most_lines, stretch
        self._spread = spread
        self._model, self._arranger, self._copier = _Model(self), worker_of(self), worker_of(self)
        self._sheet, self._anchor = self._model.sheet, 0
        self._sorting: tuple[int, bool] | None = None
        self._narrow: Callable[[Sheet], Flags] | None = None
        self.setModel(self._model)
        if most_lines:
            self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.horizontalHeader().sectionClicked.connect(self._sort_by)
        self.addAction(tr("Copy"), self.copy)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)

    @property
    def sheet(self) -> Sheet:
        return self._model.sheet

    @property
    def lines(self) -> Ints:
        return self._model.lines

    def show_sheet(self, sheet: Sheet) -> None:
        """The sorting stays for as long as the sheet has the same fields."""
        if _titles(sheet) != _titles(self._sheet):
            self._sorting = None
        self._sheet = sheet
        self._arrange()

    def limit_lines(self, most_lines: int) -> None:
        self._most_lines = most_lines
        self._fit_height()

    def narrow(self, keep: Callable[[Sheet], Flags] | None) -> None:
        """Show only some lines. `keep` is called in a worker."""
        self._narrow = keep
        self._arrange()

    def allow_typing(self, type_over: TypeOver) -> None:
        self._model.type_over = type_over

    def type_in(self, line: int) -> None:
        """Start typing in the first cell of a line that takes it."""
        place = next(place for place, field in enumerate(self.sheet.fields) if field.written)
        for row in np.flatnonzero(self.lines == line).tolist():
            self.updateGeometries()  # After a reset, the scroll bars would learn of the line too late.
            self.setCurrentIndex(self._model.index(row, place))
            self.scrollTo(self.currentIndex(), self.ScrollHint.PositionAtCenter)
            self.edit(self.currentIndex())

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        """Tab at the end of a line goes on to the next, past the cells that take no typing."""
        at = self.currentIndex()
        is_last = not any(field.written for field in self.sheet.fields[at.column() + 1 :])
        ends_line = hint is QAbstractItemDelegate.EndEditHint.EditNextItem and is_last
        following = self.lines[at.row() + 1 : at.row() + 2].tolist()
        super().closeEditor(editor, QAbstractItemDelegate.EndEditHint.NoHint if ends_line else hint)
        if self._sheet is not self.sheet:
            self._arrange()
        if ends_line and following:
            self.type_in(following[0])
        elif ends_line:
            self.typed_past_end.emit()
        elif hint is QAbstractItemDelegate.EndEditHint.RevertModelCache:
            self.gave_up_typing.emit()

    def mark(self, lines: Ints, *, reveal: bool = False) -> None:
        marked = self._model.marked = np.zeros(max(self._sheet.count, self.sheet.count), np.bool_)
        if len(marked):
            marked[lines if lines.max(initial=0) < len(marked) else lines[lines < len(marked)]] = True
        self.viewport().update()
        if reveal and len(lines) and not self.hasFocus() and (shown := marked[self.lines]).any():
            self.scrollTo(self._model.index(int(shown.argmax()), max(0, self.columnAt(0))))

    def copy(self) -> None:
        """The marked lines of a long sheet; otherwise all."""
        sheet, lines, marked = self.sheet, self.lines, self._model.marked
        if self._most_lines is None and marked is not None and marked[lines].any():
            lines = lines[marked[lines]]
        self._copier.start(lambda: sheet.as_text(lines), QGuiApplication.clipboard().setText)

    def _sort_by(self, place: int) -> None:
        """Up, then down, then as it was."""
        self._sorting = {(place, False): (place, True), (place, True): None}.get(
            self._sorting or (-1, False), (place, False)
        )
        self._arrange()

    def _arrange(self) -> None:
        sheet, sorting, keep = self._sheet, self._sorting, self._narrow

        def arrange() -> Ints:
            lines = np.flatnonzero(keep(sheet)) if keep else np.arange(sheet.count)
            return sheet.sorted_by(sorting[0], lines, descending=sorting[1]) if sorting else lines

        if sorting or keep or sheet.count > _INSTANT_LINES:
            self._arranger.start(arrange, lambda lines: self._show_lines(sheet, lines))
        else:
            self._arranger.cancel()
            self._show_lines(sheet, arrange())

    def _show_lines(self, sheet: Sheet, lines: Ints) -> None:
        model, before = self._model, self.sheet
        alike = len(lines) == len(model.lines) and _titles(sheet) == _titles(before)
        if not alike and self._model.type_over and self.state() is self.State.EditingState:
            return  # A reset would lose what is being typed, so it waits for `closeEditor`.
        if not alike:
            model.beginResetModel()
        resorted = model.sorting != self._sorting
        model.sheet, model.lines, model.sorting = sheet, lines, self._sorting
        if model.marked is not None and len(model.marked) < sheet.count:
            model.marked = None
        if not alike:
            model.endResetModel()
        if sheet is not before or resorted:
            self._fit_fields()
        self._fit_height()
        self.viewport().update()
        self.horizontalHeader().viewport().update()
        self.arranged.emit()

    def _fit_height(self) -> None:
        if self._most_lines:
            fits = self._spread and self.horizontalHeader().length() <= self.viewport().width()
            bar = 0 if fits or self._stretch is not None else self.horizontalScrollBar().sizeHint().height()
            self.setFixedHeight(height_of(min(len(self.lines), self._most_lines)) + bar)

    def _fit_fields(self) -> None:
        sheet, header, width_of = self.sheet, self.horizontalHeader(), self.fontMetrics().horizontalAdvance
        measured = np.linspace(0, sheet.count - 1, min(sheet.count, _MEASURED_LINES)).astype(int).tolist()
        room = 16 if self._stretch == 0 else 26
        for place, field in enumerate(sheet.fields[:_MEASURED_FIELDS]):
            widest = max((width_of(field.cell(line)) for line in measured), default=0)
            widest = max(widest + _DOT_WIDTH if field.color else widest, width_of(self._model.heading(place)))
            least = _TYPING_ROOM if field.written else 0
            header.resizeSection(place, min(_WIDEST, max(least, widest + room)))
        if self._spread and sheet.fields:
            share = max(-_SPARE_ROOM, (self.viewport().width() - header.length()) // len(sheet.fields))
            for place in range(len(sheet.fields)):
                header.resizeSection(place, header.sectionSize(place) + share)
        if self._stretch is not None and sheet.fields:
            header.setSectionResizeMode(self._stretch, QHeaderView.ResizeMode.Stretch)

    def _pick(self, row: int, modifiers: Qt.KeyboardModifier, *, dragged: bool = False) -> None:
        marked = self._model.marked
        if row < 0:
            self.picked.emit(self.lines[:0])
        elif dragged or modifiers & Qt.KeyboardModifier.ShiftModifier:
            self.picked.emit(np.sort(self.lines[min(row, self._anchor) : max(row, self._anchor) + 1]))
        else:
            self._anchor, lines = row, self.lines[row : row + 1]
            if modifiers & Qt.KeyboardModifier.ControlModifier and marked is not None:
                lines = np.setxor1d(np.flatnonzero(marked), lines, assume_unique=True)
            self.picked.emit(lines)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._spread:
            self._fit_fields()
            self._fit_height()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        if event.button() is Qt.MouseButton.LeftButton:
            self._pick(self.rowAt(int(event.position().y())), event.modifiers())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        before = self.currentIndex().row()
        super().mouseMoveEvent(event)
        if event.buttons() & Qt.MouseButton.LeftButton and self.currentIndex().row() != before:
            self._pick(self.currentIndex().row(), event.modifiers(), dragged=True)

    def takes(self, event: QKeyEvent) -> bool:
        return event.matches(QKeySequence.StandardKey.Copy)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
            return
        before = self.currentIndex().row()
        super().keyPressEvent(event)
        if self.currentIndex().row() != before or event.key() == Qt.Key.Key_Space:
            self._pick(self.currentIndex().row(), event.modifiers() & Qt.KeyboardModifier.ShiftModifier)


def height_of(lines: int) -> int:
    """The height of a list with its heading and frame."""
    return (1 + max(1, lines)) * LINE_HEIGHT + 5


def _titles(sheet: Sheet) -> list[str]:
    return [str(field.title) for field in sheet.fields]
