"""A table's columns as the lines of a list, which costs only what is in sight."""

from collections.abc import Sequence
from enum import Enum
from typing import Any
from weakref import WeakKeyDictionary

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QColor

from cluster_gui.analysis.digests import Digest, digest
from cluster_gui.core.table import Column, Measure, Role
from cluster_gui.core.text import Text, format_number, show
from cluster_gui.data.settings import TRANSFORM, WEIGHT, Preparation
from cluster_gui.gui.bridge import worker_of
from cluster_gui.gui.theme import theme
from cluster_gui.gui.widgets.controls import ALIGN_LEFT, ALIGN_RIGHT, Index, plain_tip

ROLE_NAMES = {
    Role.FEATURE: Text("feature"),
    Role.NAME: Text("name"),
    Role.CLASS: Text("class"),
    Role.IGNORED: Text("ignored"),
}
MEASURE_NAMES = {
    Measure.NUMBER: Text("number", context="a measure"),
    Measure.CATEGORY: Text("category", context="a measure"),
    Measure.ORDINAL: Text("ordinal", context="a measure"),
    Measure.DATE: Text("date", context="a measure"),
}
_TRANSFORM_NAMES = {
    "none": Text("none", context="a transform"),
    "log": Text("log", context="a transform"),
    "sqrt": Text("root", context="a transform"),
    "rank": Text("rank", context="a transform"),
}
_NO_PARENT = QModelIndex()
_DIGESTED_AT_ONCE = 40  # The latest that were asked for, which are those in sight.
Asked = Qt.ItemDataRole


class Aspect(Enum):
    """What a list can say of a column."""

    NAME = "name"
    ROLE = "role"
    MEASURE = "measure"
    VALUES = "values"
    GAPS = "gaps"
    TRANSFORM = "transform"
    WEIGHT = "weight"
    REMARK = "remark"  # Whatever of the others is unusual.


CHOICES = Aspect.ROLE, Aspect.MEASURE, Aspect.TRANSFORM
_HEADINGS = {
    Aspect.NAME: (Text("Column"), Text("Tick the columns to cluster on. Double-click one to rename it.")),
    Aspect.ROLE: (Text("Role"), Text("Features are clustered on. A class is only compared with.")),
    Aspect.MEASURE: (Text("Measure"), Text("Amounts, categories, or categories in an order")),
    Aspect.VALUES: (Text("Values"), ""),
    Aspect.GAPS: (Text("Gaps"), Text("Empty cells")),
    Aspect.TRANSFORM: (TRANSFORM.label, TRANSFORM.help),
    Aspect.WEIGHT: (WEIGHT.label, WEIGHT.help),
    Aspect.REMARK: ("", ""),
}


class ColumnModel(QAbstractTableModel):
    typed = Signal(QModelIndex, str)
    ticked = Signal(QModelIndex, bool)
    digested = Signal()

    def __init__(self, parent: QObject, aspects: Sequence[Aspect]) -> None:
        super().__init__(parent)
        self.aspects = aspects
        self.columns: Sequence[Column] = ()
        self._preparation = Preparation()
        self._digests: WeakKeyDictionary[Column, dict[str, Digest]] = WeakKeyDictionary()
        self._wanted: dict[Column, str] = {}  # Each with its transform.
        self._worker = worker_of(self)
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._digest_wanted)

    def show_columns(self, columns: Sequence[Column], preparation: Preparation) -> None:
        """As many as before keep the list's selection and place."""
        alike = len(columns) == len(self.columns)
        if not alike:
            self.beginResetModel()
        self.columns, self._preparation = columns, preparation
        if not alike:
            self.endResetModel()

    def rowCount(self, parent: Index = _NO_PARENT) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def columnCount(self, parent: Index = _NO_PARENT) -> int:
        return 0 if parent.isValid() else len(self.aspects)

    def digest(self, column: Column) -> Digest | None:
        """None until a worker has made it."""
        transform = self._preparation.transform_of(column) if column.role is Role.FEATURE else "none"
        made = self._digests.setdefault(column, {})
        if transform not in made:
            self._wanted.pop(column, None)
            self._wanted[column] = transform
            self._soon.start()
        return made.get(transform)

    def data(self, index: Index, role: int = Asked.DisplayRole) -> Any:
        column, aspect = self.columns[index.row()], self.aspects[index.column()]
        if role == Asked.DisplayRole:
            text = str(self._words(column, aspect))
            return f"{text} ▾" if text and aspect in CHOICES else text
        if role == Asked.EditRole:
            return str(self._words(column, aspect))
        if role == Asked.CheckStateRole and aspect is Aspect.NAME:
            return Qt.CheckState.Checked if column.role is Role.FEATURE else Qt.CheckState.Unchecked
        if role == Asked.ForegroundRole:
            return QColor(self._ink(column, aspect))
        if role == Asked.ToolTipRole and aspect in (Aspect.NAME, Aspect.VALUES):
            return plain_tip(self._words(column, aspect))
        return _alignment(aspect) if role == Asked.TextAlignmentRole else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Asked.DisplayRole) -> Any:
        if orientation is Qt.Orientation.Vertical:
            return None
        title, tip = _HEADINGS[self.aspects[section]]
        if role == Asked.TextAlignmentRole:
            return _alignment(self.aspects[section])
        return (
            str(title) if role == Asked.DisplayRole else plain_tip(tip) if role == Asked.ToolTipRole else None
        )

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags, aspect = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable, self.aspects[index.column()]
        if aspect is Aspect.NAME:
            return flags | Qt.ItemFlag.ItemIsUserCheckable | Qt.ItemFlag.ItemIsEditable
        is_weight = aspect is Aspect.WEIGHT and self.columns[index.row()].role is Role.FEATURE
        return flags | Qt.ItemFlag.ItemIsEditable if is_weight else flags

    def setData(self, index: Index, value: Any, role: int = Asked.EditRole) -> bool:
        if role == Asked.CheckStateRole:
            self.ticked.emit(index, Qt.CheckState(value) is Qt.CheckState.Checked)
        elif value != self.data(index, Asked.EditRole):
            self.typed.emit(index, str(value))
        return True

    def _words(self, column: Column, aspect: Aspect) -> object:
        is_feature = column.role is Role.FEATURE
        match aspect:
            case Aspect.NAME:
                return column.name
            case Aspect.ROLE:
                return ROLE_NAMES[column.role]
            case Aspect.MEASURE if column.role is not Role.NAME:
                return MEASURE_NAMES[column.measure]
            case Aspect.VALUES if found := self.digest(column):
                return found.words
            case Aspect.GAPS if (found := self.digest(column)) and found.gaps:
                return show(found.gaps)
            case Aspect.TRANSFORM if is_feature and column.measure is Measure.NUMBER:
                return _TRANSFORM_NAMES[self._preparation.transform_of(column)]
            case Aspect.WEIGHT if is_feature:
                return format_number(self._preparation.weight_of(column))
            case Aspect.REMARK:
                return self._remark(column)
        return ""

    def _remark(self, column: Column) -> object:
        if column.role in (Role.NAME, Role.CLASS):
            return ROLE_NAMES[column.role]
        if column.measure is not Measure.NUMBER:
            return MEASURE_NAMES[column.measure]
        if column.role is Role.IGNORED:
            return ""
        transform, weight = self._preparation.transform_of(column), self._preparation.weight_of(column)
        if transform != "none":
            return _TRANSFORM_NAMES[transform]
        return "" if weight == 1 else f"× {format_number(weight)}"

    def _ink(self, column: Column, aspect: Aspect) -> str:
        if column.role is not Role.FEATURE or aspect in (Aspect.VALUES, Aspect.REMARK):
            return theme().muted
        if aspect is Aspect.GAPS:
            return theme().warning
        is_usual = (aspect is Aspect.TRANSFORM and self._preparation.transform_of(column) == "none") or (
            aspect is Aspect.WEIGHT and self._preparation.weight_of(column) == 1
        )
        return theme().muted if is_usual else theme().text

    def _digest_wanted(self) -> None:
        if self._worker.busy or not self._wanted:
            return
        wanted, self._wanted = list(self._wanted.items())[-_DIGESTED_AT_ONCE:], {}
        self._worker.start(lambda: {asked: digest(*asked) for asked in wanted}, self._take)

    def _take(self, digests: dict[tuple[Column, str], Digest]) -> None:
        for (column, transform), made in digests.items():
            self._digests[column][transform] = made
        self._wanted.clear()  # Those that are still in sight will be asked for again.
        self.digested.emit()


def _alignment(aspect: Aspect) -> Qt.AlignmentFlag:
    return ALIGN_RIGHT if aspect in (Aspect.GAPS, Aspect.WEIGHT, Aspect.REMARK) else ALIGN_LEFT
