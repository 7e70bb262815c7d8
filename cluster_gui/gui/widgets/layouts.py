"""Small builders of layouts, and of the widgets that only hold others."""

from collections.abc import Iterable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QFormLayout,
    QFrame,
    QHBoxLayout,
    QLayout,
    QScrollArea,
    QStackedWidget,
    QVBoxLayout,
    QWidget,
)

from cluster_gui.charts.looks import FONT_PIXELS
from cluster_gui.gui.theme import text_pixels

STRETCH = None
Margins = tuple[int, int, int, int]
LayoutItem = QWidget | QLayout | int | None  # An int is a gap; STRETCH takes up the slack.


def _filled(
    kind: type[QHBoxLayout | QVBoxLayout],
    *items: LayoutItem,
    margins: Margins = (0, 0, 0, 0),
    spacing: int = 6,
) -> QBoxLayout:
    layout = kind()
    layout.setContentsMargins(*margins)
    layout.setSpacing(spacing)
    for item in items:
        match item:
            case QWidget():
                layout.addWidget(item)
            case QLayout():
                layout.addLayout(item)
            case int():
                layout.addSpacing(item)
            case None:
                layout.addStretch()
    return layout


row = partial(_filled, QHBoxLayout)
column = partial(_filled, QVBoxLayout)


def form(*fields: QWidget, gaps: tuple[int, int] = (12, 7)) -> QFormLayout:
    """The fields one below another, each beside its accessible name."""
    layout = QFormLayout(horizontalSpacing=gaps[0], verticalSpacing=gaps[1])
    for field in fields:
        layout.addRow(field.accessibleName(), field)
    return layout


def stack(*widgets: QWidget) -> QStackedWidget:
    made = QStackedWidget()
    for widget in widgets:
        made.addWidget(widget)
    return made


def holding(layout: QLayout) -> QWidget:
    made = QWidget()
    made.setLayout(layout)
    return made


def refill(layout: QBoxLayout, widgets: Iterable[QWidget]) -> None:
    """Replace the widgets of a layout."""
    while (item := layout.takeAt(0)) and (old := item.widget()):
        old.hide()
        old.deleteLater()
    for widget in widgets:
        layout.addWidget(widget)
        widget.show()


def card(*items: LayoutItem, spacing: int = 4) -> QFrame:
    frame = QFrame()
    frame.setProperty("kind", "card")
    frame.setLayout(column(*items, margins=(9, 7, 9, 7), spacing=spacing))
    return frame


def side_panel(*items: LayoutItem, filled: bool = False) -> QScrollArea:
    """The items keep to the top, unless they are to fill the height."""
    layout = column(*items, margins=(10, 8, 10, 8), spacing=10)
    if not filled:
        layout.addStretch(1)
    area = scrolling("panel", layout)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setMinimumWidth(250 * text_pixels() // FONT_PIXELS)
    return area


def scrolling(name: str, layout: QLayout) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setObjectName(name)
    area.setWidget(holding(layout))
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    return area
