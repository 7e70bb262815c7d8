"""Small builders that keep the window's controls alike. `kind` selects a rule of the style sheet."""

import html
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import (
    QCoreApplication,
    QEvent,
    QModelIndex,
    QPersistentModelIndex,
    QSignalBlocker,
    QSize,
    QStringListModel,
    Qt,
)
from PySide6.QtGui import QColor, QIcon, QPainter, QPaintEvent, QPixmap, QWheelEvent
from PySide6.QtWidgets import (
    QComboBox,
    QLabel,
    QLineEdit,
    QListView,
    QProgressBar,
    QPushButton,
    QSizePolicy,
    QTabBar,
    QToolButton,
    QWidget,
)

from cluster_gui.core.text import tr
from cluster_gui.gui.theme import icon

Index = QModelIndex | QPersistentModelIndex

NO_PARENT = QModelIndex()
_MEASURED_OPTIONS = 2000  # Measuring more would hold up the window.
_LONG_LIST_WIDTH = 260
_PROGRESS_STEPS = 1000
ALIGN_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
ALIGN_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
Widget = TypeVar("Widget", bound=QWidget)


def named(widget: Widget, name: object) -> Widget:
    widget.setAccessibleName(str(name))
    return widget


def set_kind(widget: QWidget, value: object, name: str = "kind") -> None:
    if widget.property(name) != value:
        widget.setProperty(name, value)
        widget.style().unpolish(widget)
        widget.style().polish(widget)
        QCoreApplication.sendEvent(widget, QEvent(QEvent.Type.StyleChange))  # Its padding may differ too.


def label(text: object = "", kind: str = "", *, wrap: bool = False, selectable: bool = False) -> QLabel:
    """Always plain text, so that what users wrote is never taken for markup."""
    made = QLabel(str(text), textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setProperty("kind", kind)
    if wrap:
        made.setMinimumWidth(1)  # One long word must not widen its panel.
    if selectable:
        made.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return made


hint_label = partial(label, kind="muted", wrap=True)
verdict_label = partial(label, kind="strong", wrap=True, selectable=True)


def show_text(target: QLabel, text: object) -> None:
    """A label that takes no room while it has nothing to say."""
    target.setText(str(text))
    target.setVisible(bool(target.text()))


def plain_tip(text: object, *, wrap: bool = True) -> str:
    """Tooltips guess at markup; this makes them show the text as it is."""
    spacing = "pre-wrap" if wrap else "pre"
    return f"<p style='white-space: {spacing}'>{html.escape(str(text))}</p>" if str(text) else ""


def describe(widget: QWidget, name: object, tip: object = "") -> None:
    widget.setAccessibleName(str(name))
    widget.setToolTip(plain_tip(tip or name))


def tool_button(icon_name: str, name: object, act: Callable[[], object] | None = None) -> QToolButton:
    button = QToolButton()
    button.setIcon(icon(icon_name))
    button.setIconSize(QSize(18, 18))
    describe(button, name)
    if act:
        button.clicked.connect(lambda: act())
    return button


def text_button(kind: str, text: str = "", tip: str = "") -> QToolButton:
    button = QToolButton(toolButtonStyle=Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    button.setProperty("kind", kind)
    button.setText(text)
    button.setAccessibleName(text)
    button.setToolTip(plain_tip(tip))
    return button


def link(text: object, act: Callable[[], object]) -> QToolButton:
    button = text_button("link", str(text))
    button.clicked.connect(lambda: act())
    return button


def search_box(name: str, text: str, tip: str = "") -> QLineEdit:
    box = QLineEdit(text, placeholderText=name, clearButtonEnabled=True)
    box.addAction(icon("magnify"), QLineEdit.ActionPosition.LeadingPosition)
    box.setMaximumWidth(220)
    describe(box, name, tip)
    return box


def push_button(text: str, act: Callable[[], object]) -> QPushButton:
    button = QPushButton(text)
    button.clicked.connect(lambda: act())
    return button


def pills(name: object) -> QTabBar:
    bar = QTabBar(expanding=False)
    bar.setProperty("kind", "pills")
    bar.setAccessibleName(str(name))
    return bar


def dot(color: int) -> QIcon:
    pixmap = QPixmap(48, 48)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(color))
        painter.drawEllipse(7, 7, 34, 34)
    made = QIcon(pixmap)
    made.addPixmap(pixmap, QIcon.Mode.Selected)
    return made


class ElidedLabel(QLabel):
    """One line that gives way to its neighbors."""

    def __init__(self, kind: str = "") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setProperty("kind", kind)
        self.setMinimumWidth(1)

    def paintEvent(self, event: QPaintEvent) -> None:
        shown = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideMiddle, self.width() + 1)
        with QPainter(self) as painter:
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter, shown)


class ProgressBar(QProgressBar):
    def __init__(self) -> None:
        super().__init__(maximum=_PROGRESS_STEPS, textVisible=False)
        self.setAccessibleName(tr("Progress"))

    def show_fraction(self, fraction: float) -> None:
        """Until a job reports some progress, the bar only shows that it is busy."""
        self.setMaximum(_PROGRESS_STEPS if fraction else 0)
        self.setValue(round(_PROGRESS_STEPS * fraction))


class _Options(QStringListModel):
    """Names with their values. An item for each of a wide table's columns would take too long to make."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self._values: list[object] = []
        self._names: list[str] = []

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.UserRole and index.isValid():
            return self._values[index.row()]
        return super().data(index, role)

    def replace(self, values: list[object], names: list[str]) -> None:
        if (values, names) != (self._values, self._names):
            self._values, self._names = values, names
            self.setStringList(names)


class Picker(QComboBox):
    """A list of values with names. `picked` is called for the user's own choices only."""

    def __init__(
        self, name: object, picked: Callable[[Any], object] = lambda _: None, tip: object = ""
    ) -> None:
        super().__init__(maxVisibleItems=26, minimumContentsLength=4)
        self._listed = _Options(self)
        self.setModel(self._listed)
        self._list = QListView()
        self.setView(self._list)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        describe(self, name, tip)
        self.currentIndexChanged.connect(lambda: picked(self.currentData()))

    def offer(self, options: Iterable[tuple[object, object]], current: object) -> None:
        pairs = list(options)
        self._list_values([value for value, _ in pairs], [str(name) for _, name in pairs], current)

    def offer_values(self, values: list[Any], current: object, name: Callable[[Any], object]) -> None:
        """For a list as long as a table is wide. A value that is a text is its own name."""
        names = [value if isinstance(value, str) else str(name(value)) for value in values]
        self._list_values(values, names, current)

    def _list_values(self, values: list[object], names: list[str], current: object) -> None:
        self._list.setUniformItemSizes(True)  # Or it would measure each one.
        with QSignalBlocker(self):
            self._listed.replace(values, names)
            self.setCurrentIndex(values.index(current) if current in values else 0)

    def showPopup(self) -> None:
        needed = (
            self.view().sizeHintForColumn(0) + 16 if self.count() <= _MEASURED_OPTIONS else _LONG_LIST_WIDTH
        )
        self.view().setMinimumWidth(min(420, needed))
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # Scrolling a panel past it must not change a setting.
