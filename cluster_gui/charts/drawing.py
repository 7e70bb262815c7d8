"""Strokes that figures share, in page coordinates."""

import math
from collections.abc import Iterable
from functools import cache

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPen, QPolygonF

from cluster_gui.charts.figure import Style
from cluster_gui.charts.looks import font
from cluster_gui.core.arrays import Floats
from cluster_gui.core.text import printable

Ink = int | str | QColor

PRINT_SHAPES = ("circle", "square", "triangle", "diamond", "wedge", "plus", "star", "cross")
_FAR = 1e5  # Qt's rasterizer crawls, or overflows, on coordinates far off the page.


def color(ink: Ink, opacity: float = 1.0) -> QColor:
    mixed = QColor(ink if isinstance(ink, str | QColor) else int(ink))
    mixed.setAlphaF(opacity)
    return mixed


def pen(ink: Ink, width: float = 1.0, *, dashed: bool = False, opacity: float = 1.0) -> QPen:
    stroke = QPen(color(ink, opacity), width, c=Qt.PenCapStyle.FlatCap, j=Qt.PenJoinStyle.RoundJoin)
    if dashed:
        stroke.setDashPattern([4, 3])
    return stroke


def polygon(x: Floats, y: Floats) -> QPolygonF:
    corners = zip(np.clip(x, -_FAR, _FAR).tolist(), np.clip(y, -_FAR, _FAR).tolist(), strict=True)
    return QPolygonF([QPointF(across, down) for across, down in corners])


def draw_lines(painter: QPainter, x1: Floats, y1: Floats, x2: Floats, y2: Floats) -> None:
    ends = np.clip(np.column_stack([x1, y1, x2, y2]), -_FAR, _FAR)
    if len(ends):
        painter.drawLines([QLineF(*line) for line in ends.tolist()])


def fill_rounded(painter: QPainter, box: QRectF, ink: Ink, radius: float, opacity: float = 1.0) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(color(ink, opacity))
    painter.drawRoundedRect(box, radius, radius)


def cell_of(area: QRectF, across: int, down: int, place: int, line: int) -> QRectF:
    """One of the equal parts of an area."""
    width, height = area.width() / across, area.height() / down
    return QRectF(area.left() + place * width, area.top() + line * height, width, height)


def draw_markers(
    painter: QPainter, x: Iterable[float], y: Iterable[float], shape: str, diameter: float
) -> None:
    """With the painter's pen and brush."""
    radius = diameter / 2
    if shape in ("circle", "hollow"):
        for across, down in zip(x, y, strict=True):
            painter.drawEllipse(QPointF(across, down), radius, radius)
        return
    outline = polygon(*(_outline(shape) * radius))
    for across, down in zip(x, y, strict=True):
        painter.drawPolygon(outline.translated(across, down))


@cache
def _outline(shape: str) -> Floats:
    """Corners around the origin, of about the same area as the unit circle."""
    arm = [(1.3, -17), (1.3, 17), (0.55, 45)]
    repeated, times, turn = {
        "square": ([(1.25, 0)], 4, 45),
        "diamond": ([(1.3, 0)], 4, 0),
        "triangle": ([(1.4, 0)], 3, -90),
        "wedge": ([(1.4, 0)], 3, 90),
        "star": ([(1.5, 0), (0.65, 36)], 5, -90),
        "plus": (arm, 4, 0),
        "cross": (arm, 4, 45),
    }[shape]
    radii, degrees = np.array(
        [(radius, angle + turn + 360 * n / times) for n in range(times) for radius, angle in repeated]
    ).T
    return np.array([radii * np.cos(np.radians(degrees)), radii * np.sin(np.radians(degrees))])


def text_font(style: Style, size: float = 1.0, *, bold: bool = False) -> QFont:
    """An export is magnified and goes to other screens, so its letters ignore this one's pixels."""
    chosen = font(style.font_pixels * size, bold=bold or style.bold)
    if not style.interactive:
        chosen.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
        chosen.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    return chosen


def metrics(style: Style) -> QFontMetricsF:
    return QFontMetricsF(text_font(style))


def text_box(style: Style, text: str, at: QPointF, anchor: tuple[float, float] = (0.5, 0.5)) -> QRectF:
    """Where `draw_text` puts the text: `anchor` is the point of the box, from 0 to 1, that lies at `at`."""
    width, height = metrics(style).horizontalAdvance(text), style.font_pixels * 1.3
    return QRectF(at.x() - anchor[0] * width, at.y() - anchor[1] * height, width, height)


def draw_text(
    painter: QPainter,
    style: Style,
    text: str,
    at: QPointF,
    anchor: tuple[float, float] = (0.5, 0.5),
    *,
    ink: Ink | None = None,
    upright: bool = False,
    backed: bool = False,
) -> None:
    """Plain text, never markup. `upright` reads from the bottom; `backed` clears what is behind."""
    if not (math.isfinite(at.x()) and math.isfinite(at.y())):
        return
    painter.save()
    if upright:
        painter.translate(at)
        painter.rotate(-90)
        at = QPointF()
    box = text_box(style, text, at, anchor)
    if backed:
        painter.fillRect(box.adjusted(-3, 0, 3, 0), color(style.theme.surface, 0.85))
    painter.setFont(text_font(style))
    painter.setPen(color(style.theme.muted if ink is None else ink))
    painter.drawText(QPointF(box.left(), box.top() + style.font_pixels * 1.02), printable(text))
    painter.restore()


def elided(style: Style, text: str, width: float) -> str:
    return metrics(style).elidedText(
        " ".join(printable(text).split()), Qt.TextElideMode.ElideRight, width + 1
    )
