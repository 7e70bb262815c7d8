"""Laying a figure out on a page and painting it: the one path to the screen and to every export."""

import math
from dataclasses import dataclass, replace

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QImage, QPainter

from cluster_gui.charts.drawing import color, draw_markers, draw_text, elided, metrics, pen, text_font
from cluster_gui.charts.figure import Axis, Figure, Frame, Handle, LegendEntry, Limits, Style
from cluster_gui.charts.lettering import (
    block_height,
    draw_badge,
    draw_block,
    draw_standing,
    is_whole,
    standing_length,
    width_of,
    wrapped,
)
from cluster_gui.core.text import printable, tr
from cluster_gui.kernels.drawing.raster import Pixels

_LINE = 1.5  # A line of text, in font sizes.
_LONGEST_NAME = 12  # In font sizes, on screen; an export has no tooltips, and allows twice that.
_NAME_LINES, _LEGEND_LINES = 3, 5
_FIRST_ENTRIES = 10  # Enough to get past the noise and the symbols that may head a legend.
_NARROWEST_WRAPPED = 3.5  # In font sizes. In less, a name is easier to read on end than in pieces.
Ticks = list[tuple[float, str]]


@dataclass(frozen=True, eq=False)
class Raster:
    """A figure's raster layer, which can be painted under other limits until a fresh one is ready."""

    pixels: Pixels
    limits: Limits


def render(painter: QPainter, figure: Figure, width: float, height: float, style: Style) -> None:
    """Paint the whole figure at once, as an export does. Safe in a worker."""
    paint_frame(painter, figure, lay_out(figure, QRectF(0, 0, width, height), style, figure.bounds))


def paint_frame(painter: QPainter, figure: Figure, frame: Frame) -> None:
    raster = Raster(figure.raster(frame), frame.limits) if figure.needs_raster(frame.style) else None
    paint_page(painter, figure, frame, raster)


def lay_out(figure: Figure, page: QRectF, style: Style, limits: Limits) -> Frame:
    """Make room for the ticks, titles and legend. With equal units, `limits` grow to fill the area."""
    em = style.font_pixels
    line = _LINE * em
    legend = _legend_width(figure, page, style)
    if figure.bare:
        area = page.adjusted(0, 2 * line if style.title else 0, -legend - 1.2 * em if legend else 0, 0)
        return _framed(figure, page, area, style, limits)
    above = 0.8 * em + 1.5 * line * bool(style.title) + 0.8 * line * _has_key(figure.handle, style)
    area = page.adjusted(4 * em, above, -legend - 1.2 * em, -2 * line).marginsRemoved(
        figure.surroundings(style)
    )
    for _ in range(2):  # The ticks and the room for them depend on each other.
        frame = _framed(figure, page, area, style, limits)
        x_ticks, y_ticks = _ticks(figure, frame)
        widest = _widest(y_ticks, _tick_style(figure.y_axis, frame.y_zoom, style))
        left = (
            min(widest, _longest_name(style), page.width() / 3) + em + line * bool(str(figure.y_axis.title))
        )
        below = line * bool(x_ticks)
        if level := _level_names(figure, x_ticks, frame):
            below += block_height(style, max(map(len, level)) - 1)
        elif x_ticks:
            longest = standing_length(
                _tick_style(figure.x_axis, frame.x_zoom, style), *(label for _, label in x_ticks)
            )
            below = min(longest, _longest_name(style), page.height() / 3) + 0.5 * em
        if style.interactive and not figure.y_axis.hidden:  # The margin holds still as the ticks change.
            left = math.ceil(max(left, 4.5 * em) / em) * em
        area.setLeft(page.left() + max(math.ceil(left), 2 * em))
        area.setBottom(page.bottom() - below - 0.6 * em - line * bool(str(figure.x_axis.title)))
    return _framed(figure, page, area, style, limits)


def _framed(figure: Figure, page: QRectF, area: QRectF, style: Style, limits: Limits) -> Frame:
    snapped = QRectF(
        round(area.left()), round(area.top()), max(10, round(area.width())), max(10, round(area.height()))
    )
    frame = Frame(page, snapped, limits, style)
    if not figure.equal_units:
        return frame
    zoom = min(frame.x_zoom / figure.x_unit, frame.y_zoom)
    x, y = (limits.left + limits.right) / 2, (limits.bottom + limits.top) / 2
    across, up = snapped.width() / (zoom * figure.x_unit) / 2, snapped.height() / zoom / 2
    return replace(frame, limits=Limits(x - across, x + across, y - up, y + up))


def paint_page(
    painter: QPainter, figure: Figure, frame: Frame, raster: Raster | None, handle: Handle | None = None
) -> None:
    """`handle` stands in for the figure's own while it is dragged."""
    style = frame.style
    painter.save()
    if not style.transparent:
        painter.fillRect(frame.page, color(style.theme.surface))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, not style.interactive)
    if not figure.bare:
        _draw_axes(painter, figure, frame)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    if style.title:
        _draw_title(painter, frame)
    if style.legend:
        _draw_legend(painter, figure, frame)
    if figure.handle and _has_key(figure.handle, style):
        _draw_key(painter, frame, figure.handle)
    figure.draw_around(painter, frame)
    painter.setClipRect(frame.area)
    figure.draw_under(painter, frame)
    if raster:
        draw_raster(painter, frame, raster)
    figure.draw(painter, frame)
    if shown := handle or figure.handle:
        _draw_handle(painter, frame, shown)
    if note := str(figure.note):
        draw_text(painter, style, note, frame.area.topRight() + QPointF(-4, 1), (1, 0), backed=True)
    painter.restore()


def draw_raster(painter: QPainter, frame: Frame, raster: Raster) -> None:
    height, width = raster.pixels.shape
    image = QImage(raster.pixels.data, width, height, 4 * width, QImage.Format.Format_ARGB32_Premultiplied)
    left, right, bottom, top = raster.limits
    # A vector device may read the image later, when the array is gone.
    place = QRectF(frame.point(left, top), frame.point(right, bottom))
    painter.drawImage(place, image if frame.style.interactive else image.copy())


def _ticks(figure: Figure, frame: Frame) -> tuple[Ticks, Ticks]:
    left, right, bottom, top = frame.limits
    return (
        ticks(figure.x_axis, left, right, frame.area.width(), frame.style, across=True),
        ticks(figure.y_axis, bottom, top, frame.area.height(), frame.style, across=False),
    )


def _tick_style(axis: Axis, spacing: float, style: Style) -> Style:
    size = min(style.font_pixels, max(style.smallest_name, math.floor(spacing / 1.05)))
    return replace(style, font_pixels=size) if axis.name_of else style


def _widest(found: Ticks, style: Style) -> float:
    return max(map(metrics(style).horizontalAdvance, (label for _, label in found)), default=0)


def _longest_name(style: Style) -> float:
    return _LONGEST_NAME * style.font_pixels * (1 if style.interactive else 2)


def _level_names(figure: Figure, x_ticks: Ticks, frame: Frame) -> list[tuple[str, ...]]:
    """The lines of each tick's label, or nothing if the names have room only standing on end."""
    if not figure.x_axis.name_of:
        return [(label,) for _, label in x_ticks]
    style, room = frame.style, frame.x_zoom - 6
    most = _NAME_LINES if room > _NARROWEST_WRAPPED * style.font_pixels else 1
    names = [wrapped(style, label, room, most) for _, label in x_ticks]
    return (
        names
        if all(is_whole(lines) for lines, (_, label) in zip(names, x_ticks, strict=True) if label)
        else []
    )


def _draw_title(painter: QPainter, frame: Frame) -> None:
    """Centered over the plot, unless it needs the margins too."""
    style, area, page = frame.style, frame.area, frame.page
    bold, gap = text_font(style, 1.2, bold=True), style.font_pixels / 2
    title = QFontMetricsF(bold).elidedText(
        printable(style.title), Qt.TextElideMode.ElideRight, page.width() - 2 * gap
    )
    width = QFontMetricsF(bold).horizontalAdvance(title)
    left = max(page.left() + gap, min(area.center().x() - width / 2, page.right() - gap - width))
    painter.setFont(bold)
    painter.setPen(color(style.theme.text))
    painter.drawText(QPointF(left, page.top() + 2 * style.font_pixels), title)


def _draw_axes(painter: QPainter, figure: Figure, frame: Frame) -> None:
    style, area, page = frame.style, frame.area, frame.page
    em, gap = style.font_pixels, 0.4 * style.font_pixels
    x_title, y_title = str(figure.x_axis.title), str(figure.y_axis.title)
    x_ticks, y_ticks = _ticks(figure, frame)
    x_style = _tick_style(figure.x_axis, frame.x_zoom, style)
    y_style = _tick_style(figure.y_axis, frame.y_zoom, style)
    level = _level_names(figure, x_ticks, frame)
    painter.setPen(pen(style.theme.grid, style.scale))
    for place, (value, label) in enumerate(x_ticks):
        at = QPointF(frame.x(value), area.bottom() + gap)
        if not figure.x_axis.name_of:
            painter.drawLine(QLineF(at.x(), area.top(), at.x(), area.bottom()))
        if not level:
            room = page.bottom() - at.y() - _LINE * em * bool(x_title)
            draw_standing(painter, x_style, label, at, room)
        elif at.x() + width_of(style, *level[place]) / 2 <= page.right():
            draw_block(painter, style, level[place], at, (0.5, 0))
    for value, label in y_ticks:
        at = QPointF(area.left() - gap, frame.y(value))
        if not figure.y_axis.name_of:
            painter.drawLine(QLineF(area.left(), at.y(), area.right(), at.y()))
        room = at.x() - page.left() - _LINE * em * bool(y_title)
        lines = int(frame.y_zoom / block_height(y_style, 1)) if figure.y_axis.name_of else 1
        draw_block(
            painter, y_style, wrapped(y_style, label, room, min(max(lines, 1), _NAME_LINES)), at, (1, 0.5)
        )
    painter.setPen(pen(style.theme.muted, style.scale))
    painter.drawPolyline([area.topLeft(), area.bottomLeft(), area.bottomRight()])
    below = QPointF(area.center().x(), page.bottom() - gap)
    beside = QPointF(page.left() + gap, area.center().y())
    draw_text(painter, style, elided(style, x_title, area.width()), below, (0.5, 1))
    draw_text(painter, style, elided(style, y_title, area.height()), beside, (0.5, 0), upright=True)


def _legend_rows(figure: Figure, page: QRectF, style: Style) -> int:
    return max(2, int(page.height() / (_LINE * style.font_pixels)) - 3 - 2 * bool(style.title))


def _legend_width(figure: Figure, page: QRectF, style: Style) -> float:
    if not (style.legend and (figure.legend or figure.keeps_legend_room)):
        return 0
    labels = [str(entry.label) for entry in figure.legend[: _legend_rows(figure, page, style)]]
    # On screen the width holds still as clusters come and go, so that the plot does not jump under the mouse.
    widest = max([7 * style.font_pixels * style.interactive, *map(metrics(style).horizontalAdvance, labels)])
    return (
        min(widest, _longest_name(style), page.width() / 4)
        + _legend_indent(figure, style)
        + 0.8 * style.font_pixels
    )


def _legend_indent(figure: Figure, style: Style) -> float:
    """From the center of a marker to its label. In print, a badge follows the marker's shape."""
    if not any(entry.badge for entry in figure.legend[:_FIRST_ENTRIES]):
        return 0.8 * style.font_pixels
    return (2.4 if style.for_print else 1.1) * style.font_pixels


def _draw_legend(painter: QPainter, figure: Figure, frame: Frame) -> None:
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
        at += QPointF(0, _LINE * em + block_height(style, len(lines) - 1))
        spare -= len(lines) - 1
    if hidden := len(figure.legend) - len(shown):
        draw_text(painter, style, tr("{count} more", count=hidden), at - QPointF(0.4 * em, 0), (0, 0.5))


def draw_legend_marker(painter: QPainter, style: Style, entry: LegendEntry, at: QPointF) -> None:
    shape = (style.for_print and entry.print_shape) or entry.shape
    painter.setPen(pen(entry.color, 1.3 * style.scale) if shape == "hollow" else Qt.PenStyle.NoPen)
    painter.setBrush(Qt.BrushStyle.NoBrush if shape == "hollow" else color(entry.color))
    draw_markers(painter, [at.x()], [at.y()], shape, 0.72 * style.font_pixels)


def grip_position(frame: Frame, handle: Handle) -> QPointF:
    """Kept inside the plot, so that a value off the chart can still be dragged back."""
    inset = 1 if frame.style.interactive else -10  # An export must not show a line where it is not.
    area = frame.area.adjusted(inset, inset, -inset, -inset)
    x = area.right() - 8 if handle.x is None else min(max(frame.x(handle.x), area.left()), area.right())
    y = area.top() + 8 if handle.y is None else min(max(frame.y(handle.y), area.top()), area.bottom())
    return QPointF(x, y)


def _has_key(handle: Handle | None, style: Style) -> bool:
    """An export explains a line above the plot, where the words hide no branch of a tree."""
    return handle is not None and (handle.x is None or handle.y is None) and not style.interactive


def _draw_key(painter: QPainter, frame: Frame, handle: Handle) -> None:
    style, em = frame.style, frame.style.font_pixels
    start = frame.area.topLeft() - QPointF(0, em)
    painter.setPen(pen(style.theme.accent, 1.3 * style.scale, dashed=True))
    painter.drawLine(start, start + QPointF(2 * em, 0))
    at = start + QPointF(2.4 * em, 0)
    draw_text(painter, style, str(handle.label), at, (0, 0.5), ink=style.theme.accent)


def _draw_handle(painter: QPainter, frame: Frame, handle: Handle) -> None:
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
    if _has_key(handle, style):
        return
    leftward = grip.x() + metrics(style).horizontalAdvance(label) + 14 > area.right()
    below = grip.y() - _LINE * style.font_pixels < area.top()
    corner = grip
    if boxed:  # Points crowd the box's lower edge, and the highest one is at the far right.
        corner, below = QPointF(grip.x(), area.top()), True
    at = corner + QPointF(-10 if leftward else 10, 2 if below else -2)
    draw_text(painter, style, label, at, (leftward, not below), ink=style.theme.accent, backed=True)
    if style.interactive:
        painter.setPen(pen(style.theme.accent, 2))
        painter.setBrush(color(style.theme.surface))
        painter.drawEllipse(grip, 5, 5)


def ticks(axis: Axis, low: float, high: float, length: float, style: Style, *, across: bool) -> Ticks:
    """For the range `low` to `high`, drawn `length` long: `across` the page or up it."""
    if axis.hidden:
        return []
    if axis.name_of:
        if length / (high - low) < style.smallest_name * 0.95:
            return []
        places = range(max(0, math.ceil(low)), min(axis.count - 1, math.floor(high)) + 1)
        return [(place, axis.name_of(place)) for place in places]
    font_pixels = style.font_pixels
    found = _labeled_ticks(axis, low, high, length / (font_pixels * (4.5 if across else 2.6)))
    widest = max((len(label) for _, label in found), default=0)
    if across and widest > 4:
        return _labeled_ticks(axis, low, high, length / (font_pixels * (0.6 * widest + 2)))
    return found


def _labeled_ticks(axis: Axis, low: float, high: float, most: float) -> Ticks:
    found = round_ticks(low, high, most, axis.whole)
    return [(value, axis.label_of(value)) for value, _ in found] if axis.label_of else found


def round_ticks(low: float, high: float, most: float, whole: bool) -> Ticks:
    """Multiples of 1, 2 or 5 times a power of ten, with the digits that it takes to tell them apart."""
    least = max((high - low) / min(max(most, 2), 9), 1.0 if whole else 0.0)
    power = math.floor(math.log10(least))
    step = next(factor * 10.0**power for factor in (1, 2, 5, 10) if factor * 10.0**power >= least)
    decimals = -math.floor(math.log10(step) + 1e-9)
    largest = max(abs(low), abs(high))
    plain = 1e-4 < largest < 1e9 or (largest >= 1e9 and step < largest / 1000 and largest < 1e15)
    digits = max(1, math.floor(math.log10(largest)) + decimals + 1)
    values = [index * step for index in range(math.ceil(low / step), math.floor(high / step) + 1)]
    return [(value, f"{value:.{max(0, decimals)}f}" if plain else f"{value:.{digits}g}") for value in values]
