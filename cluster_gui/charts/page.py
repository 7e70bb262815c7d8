"""Laying a figure out on a page and painting it: the one path to the screen and to every export."""

import math
from dataclasses import dataclass, replace

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QImage, QPainter

from cluster_gui.charts.drawing import color, draw_text, elided, metrics, pen, text_font
from cluster_gui.charts.figure import Axis, Figure, Frame, Handle, Limits, Style
from cluster_gui.charts.handles import draw_handle, draw_key, has_key
from cluster_gui.charts.legend import draw_legend, legend_width
from cluster_gui.charts.lettering import (
    LINE,
    block_height,
    draw_block,
    draw_standing,
    is_whole,
    longest_name,
    standing_length,
    width_of,
    wrapped,
)
from cluster_gui.charts.ticks import Ticks, ticks
from cluster_gui.core.text import printable
from cluster_gui.kernels.drawing.raster import Pixels

_NAME_LINES = 3
_NARROWEST_WRAPPED = 3.5  # In font sizes. In less, a name is easier to read on end than in pieces.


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
    line = LINE * em
    legend = legend_width(figure, page, style)
    if figure.bare:
        area = page.adjusted(0, 2 * line if style.title else 0, -legend - 1.2 * em if legend else 0, 0)
        return _framed(figure, page, area, style, limits)
    has_remark = has_key(figure.handle, style) or _is_note_above(figure)
    above = 0.8 * em + 1.5 * line * bool(style.title) + 0.8 * line * has_remark
    area = page.adjusted(4 * em, above, -legend - 1.2 * em, -2 * line).marginsRemoved(
        figure.surroundings(style)
    )
    for _ in range(2):  # The ticks and the room for them depend on each other.
        frame = _framed(figure, page, area, style, limits)
        x_ticks, y_ticks = _ticks(figure, frame)
        widest = _widest(y_ticks, _tick_style(figure.y_axis, frame.y_zoom, style))
        left = min(widest, longest_name(style), page.width() / 3) + em + line * bool(str(figure.y_axis.title))
        below = line * bool(x_ticks)
        if level := _level_names(figure, x_ticks, frame):
            below += block_height(style, max(map(len, level)) - 1)
        elif x_ticks:
            longest = standing_length(
                _tick_style(figure.x_axis, frame.x_zoom, style), *(label for _, label in x_ticks)
            )
            below = min(longest, longest_name(style), page.height() / 3) + 0.5 * em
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
        draw_legend(painter, figure, frame)
    if figure.handle and has_key(figure.handle, style):
        draw_key(painter, frame, figure.handle)
    if _is_note_above(figure):
        _draw_note_above(painter, frame, str(figure.note))
    figure.draw_around(painter, frame)
    painter.setClipRect(frame.area)
    figure.draw_under(painter, frame)
    if raster:
        draw_raster(painter, frame, raster)
    figure.draw(painter, frame)
    if shown := handle or figure.handle:
        draw_handle(painter, frame, shown, figure.line_boxes(frame))
    if (note := str(figure.note)) and not _is_note_above(figure):
        draw_text(painter, style, note, frame.area.topRight() + QPointF(-4, 1), (1, 0), backed=True)
    painter.restore()


def _is_note_above(figure: Figure) -> bool:
    return figure.note_above and not figure.bare and bool(str(figure.note))


def _draw_note_above(painter: QPainter, frame: Frame, note: str) -> None:
    style, at = frame.style, frame.area.topRight()
    shown = elided(style, note, at.x() - frame.page.left())
    draw_text(painter, style, shown, at - QPointF(0, 0.9 * style.font_pixels), (1, 0.5))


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
            room = page.bottom() - at.y() - LINE * em * bool(x_title)
            draw_standing(painter, x_style, label, at, room)
        elif at.x() + width_of(style, *level[place]) / 2 <= page.right():
            draw_block(painter, style, level[place], at, (0.5, 0))
    for value, label in y_ticks:
        at = QPointF(area.left() - gap, frame.y(value))
        if not figure.y_axis.name_of:
            painter.drawLine(QLineF(area.left(), at.y(), area.right(), at.y()))
        room = at.x() - page.left() - LINE * em * bool(y_title)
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
