"""A figure's legend: the room that it needs, and its painting."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from cluster_gui.charts.drawing import color, draw_markers, draw_text, metrics, pen
from cluster_gui.charts.figure import Figure, Frame, LegendEntry, Style
from cluster_gui.charts.lettering import (
    LINE,
    block_height,
    draw_badge,
    draw_block,
    longest_name,
    wrapped,
)
from cluster_gui.core.text import tr

_LEGEND_LINES = 5
_FIRST_ENTRIES = 10  # Enough to get past the noise and the symbols that may head a legend.


def legend_width(figure: Figure, page: QRectF, style: Style) -> float:
    if not (style.legend and (figure.legend or figure.keeps_legend_room)):
        return 0
    labels = [str(entry.label) for entry in figure.legend[: _legend_rows(figure, page, style)]]
    # On screen the width holds still as clusters come and go, so that the plot does not jump under the mouse.
    widest = max([7 * style.font_pixels * style.interactive, *map(metrics(style).horizontalAdvance, labels)])
    return (
        min(widest, longest_name(style), page.width() / 4)
        + _legend_indent(figure, style)
        + 0.8 * style.font_pixels
    )


def draw_legend(painter: QPainter, figure: Figure, frame: Frame) -> None:
    """Long labels wrap for as long as that leaves a line for each of those below."""
    style, em, indent = frame.style, frame.style.font_pixels, _legend_indent(figure, frame.style)
    rows = _legend_rows(figure, frame.page, style)
    shown = figure.legend if len(figure.legend) <= rows else figure.legend[: rows - 1]
    at = frame.area.topRight() + QPointF(1.2 * em + figure.surroundings(style).right(), 0.7 * em)
    spare = max(0, rows - len(figure.legend))
    for entry in shown:
        if style.for_print or not entry.badge:
            draw_legend_marker(painter, style, entry, at)
        if entry.badge:
            draw_badge(painter, style, entry.badge, entry.color, at + QPointF(indent - 1.1 * em, 0))
        room = frame.page.right() - at.x() - indent - 0.2 * em
        lines = wrapped(style, str(entry.label), room, 1 + min(spare, _LEGEND_LINES - 1))
        corner = at + QPointF(indent, -block_height(style, 1) / 2)
        draw_block(painter, style, lines, corner, (0, 0), style.theme.text)
        at += QPointF(0, LINE * em + block_height(style, len(lines) - 1))
        spare -= len(lines) - 1
    if hidden := len(figure.legend) - len(shown):
        draw_text(painter, style, tr("{count} more", count=hidden), at - QPointF(0.4 * em, 0), (0, 0.5))


def draw_legend_marker(painter: QPainter, style: Style, entry: LegendEntry, at: QPointF) -> None:
    shape = (style.for_print and entry.print_shape) or entry.shape
    painter.setPen(pen(entry.color, 1.3 * style.scale) if shape == "hollow" else Qt.PenStyle.NoPen)
    painter.setBrush(Qt.BrushStyle.NoBrush if shape == "hollow" else color(entry.color))
    draw_markers(painter, [at.x()], [at.y()], shape, 0.72 * style.font_pixels)


def _legend_rows(figure: Figure, page: QRectF, style: Style) -> int:
    return max(2, int(page.height() / (LINE * style.font_pixels)) - 3 - 2 * bool(style.title))


def _legend_indent(figure: Figure, style: Style) -> float:
    """From the center of a marker to its label. In print, a badge follows the marker's shape."""
    if not any(entry.badge for entry in figure.legend[:_FIRST_ENTRIES]):
        return 0.8 * style.font_pixels
    return (2.4 if style.for_print else 1.1) * style.font_pixels
