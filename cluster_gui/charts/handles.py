"""The line or box on a chart that stands for a parameter, and can be dragged."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPainter

from cluster_gui.charts.drawing import color, draw_text, metrics, pen, text_box
from cluster_gui.charts.figure import Frame, Handle, Style
from cluster_gui.charts.lettering import (
    LINE,
)
from cluster_gui.core.arrays import Floats

_CLEARANCE = 5  # Between a label and a line beside it, and between the places that are tried for it.


def grip_position(frame: Frame, handle: Handle) -> QPointF:
    """Kept inside the plot, so that a value off the chart can still be dragged back."""
    inset = 1 if frame.style.interactive else -10  # An export must not show a line where it is not.
    area = frame.area.adjusted(inset, inset, -inset, -inset)
    x = area.right() - 8 if handle.x is None else min(max(frame.x(handle.x), area.left()), area.right())
    y = area.top() + 8 if handle.y is None else min(max(frame.y(handle.y), area.top()), area.bottom())
    return QPointF(x, y)


def has_key(handle: Handle | None, style: Style) -> bool:
    """An export explains a line above the plot, where the words hide no branch of a tree."""
    return handle is not None and (handle.x is None or handle.y is None) and not style.interactive


def draw_key(painter: QPainter, frame: Frame, handle: Handle) -> None:
    style, em = frame.style, frame.style.font_pixels
    start = frame.area.topLeft() - QPointF(0, em)
    painter.setPen(pen(style.theme.accent, 1.3 * style.scale, dashed=True))
    painter.drawLine(start, start + QPointF(2 * em, 0))
    at = start + QPointF(2.4 * em, 0)
    draw_text(painter, style, str(handle.label), at, (0, 0.5), ink=style.theme.accent)


def draw_handle(painter: QPainter, frame: Frame, handle: Handle, lines: Floats) -> None:
    """Its label keeps off the `lines`, which are a figure's `line_boxes`."""
    style, area, grip = frame.style, frame.area, grip_position(frame, handle)
    boxed = handle.x is not None and handle.y is not None
    if boxed:
        painter.fillRect(QRectF(grip, area.topRight()).normalized(), color(style.theme.accent, 0.07))
    painter.setPen(pen(style.theme.accent, 1.3 * style.scale, dashed=True))
    if handle.x is not None:
        painter.drawLine(QLineF(grip.x(), area.top(), grip.x(), grip.y() if boxed else area.bottom()))
    if handle.y is not None:
        painter.drawLine(QLineF(grip.x() if boxed else area.left(), grip.y(), area.right(), grip.y()))
    label = str(handle.label)
    if has_key(handle, style):
        return
    leftward = grip.x() + metrics(style).horizontalAdvance(label) + 14 > area.right()
    below = grip.y() - LINE * style.font_pixels < area.top()
    corner = grip
    if boxed:  # Points crowd the box's lower edge, and the highest one is at the far right.
        corner, below = QPointF(grip.x(), area.top()), True
    at = corner + QPointF(-10 if leftward else 10, 2 if below else -2)
    box = text_box(style, label, at, (leftward, not below))
    if lines.size:
        box = _clear_place(box, grip, area, lines, is_level=handle.x is None)
    draw_text(painter, style, label, box.topLeft(), (0, 0), ink=style.theme.accent, backed=True)
    if style.interactive:
        painter.setPen(pen(style.theme.accent, 2))
        painter.setBrush(color(style.theme.surface))
        painter.drawEllipse(grip, 5, 5)


def _clear_place(usual: QRectF, grip: QPointF, area: QRectF, lines: Floats, *, is_level: bool) -> QRectF:
    """The first gap along either side of the handle's line; if there is none, the plot's far edge."""
    if is_level:
        sides = [usual.top(), 2 * grip.y() - usual.bottom(), area.top()]
        along = np.arange(usual.left(), area.left() + _CLEARANCE, -_CLEARANCE)
        tops, lefts = np.reshape(np.meshgrid(sides, along, indexing="ij"), (2, -1))
    else:
        sides = [usual.left(), 2 * grip.x() - usual.right(), area.right() - usual.width() - _CLEARANCE]
        along = np.arange(usual.top(), area.bottom(), _CLEARANCE)
        lefts, tops = np.reshape(np.meshgrid(sides, along, indexing="ij"), (2, -1))
    left, top, right, bottom = lines[:, :, None]
    is_beside = (right < lefts - _CLEARANCE) | (left > lefts + usual.width() + _CLEARANCE)
    is_clear = (is_beside | (bottom < tops) | (top > tops + usual.height())).all(axis=0)
    gaps = (QRectF(QPointF(x, y), usual.size()) for x, y in zip(lefts[is_clear], tops[is_clear], strict=True))
    return next(filter(area.contains, gaps), usual)
