"""A figure on screen: a pyqtgraph scene that pans and zooms it, and lets its handle be dragged."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QResizeEvent

from cluster_gui.charts.drawing import pen
from cluster_gui.charts.figure import NARROWEST, Axis, Figure, Frame, Handle, Limits, Style
from cluster_gui.charts.handles import grip_position
from cluster_gui.charts.page import Raster, lay_out, paint_page
from cluster_gui.gui.bridge import worker_of
from cluster_gui.gui.theme import text_pixels, theme

GRAB_PIXELS = 8
CLICK_PIXELS = 4  # A hand that means to click moves less than this.
Key = Qt.Key
_ZOOMS: dict[int, float] = {Key.Key_Plus: 0.8, Key.Key_Equal: 0.8, Key.Key_Minus: 1.25}
_PANS: dict[int, tuple[int, int]] = {
    Key.Key_Left: (-1, 0),
    Key.Key_Right: (1, 0),
    Key.Key_Down: (0, -1),
    Key.Key_Up: (0, 1),
}


class _FigureItem(pg.GraphicsWidget):
    """The scene's one drawn item, however many points the figure has."""

    def __init__(self, paint: Callable[[QPainter], None]) -> None:
        super().__init__()
        self._paint = paint

    def paint(self, painter: QPainter, *_: object) -> None:
        self._paint(painter)


class PlotView(pg.GraphicsView):
    handle_moved = Signal(dict, bool)  # Parameter values, and whether the drag has ended.
    clicked = Signal(float, float)  # In the figure's coordinates.

    def __init__(self) -> None:
        super().__init__(background=theme().surface)
        self.figure: Figure | None = None
        self.frame: Frame | None = None
        self.limits: Limits | None = None  # The part that the user has zoomed to; None for the whole figure.
        self.font_pixels = text_pixels() - 1
        self._raster: Raster | None = None
        self._rastered: tuple[Figure, Frame] | None = None
        self._rasterizer = worker_of(self)
        self._dragged: Handle | None = None
        self._pressed_at = QPointF()
        self._tabbed_to = False
        self._item = _FigureItem(self._paint)
        self.setCentralItem(self._item)
        self._box = pg.ViewBox(self._item, enableMenu=False, defaultPadding=0)
        self._box.disableAutoRange()
        self._box.sigRangeChangedManually.connect(self._follow_box)
        self.setMinimumSize(200, 110)

    def show_figure(self, figure: Figure | None) -> None:
        if not (
            figure and self.figure and figure.subject is not None and figure.subject == self.figure.subject
        ):
            self.limits = self._raster = self._rastered = None
            self._rasterizer.cancel()
        elif self.limits and figure.equal_units != self.figure.equal_units:
            figure = replace(figure, equal_units=self.figure.equal_units)  # An edit must not move the view.
        self.figure = figure
        if figure:
            self.setAccessibleName(str(figure.name))
            self._box.setMouseEnabled(not figure.x_axis.fixed, not figure.y_axis.fixed)
        self._lay_out()

    def offer_raster(self, figure: Figure, frame: Frame, raster: Raster) -> None:
        """Take a raster that was made with the figure about to be shown, so that both appear together."""
        self._rasterizer.cancel()
        self._raster, self._rastered = raster, (figure, frame)

    def fit(self) -> None:
        self.show_limits(None)

    def show_limits(self, limits: Limits | None) -> None:
        self.limits = limits
        self._lay_out()

    def in_plot(self, position: QPointF) -> bool:
        return bool(self.frame and self.frame.area.contains(position))

    def in_motion(self, figure: Figure) -> Figure:
        """The figure as it is painted at this moment."""
        return figure

    def set_font_pixels(self, pixels: int) -> None:
        self.font_pixels = pixels
        self._lay_out()

    def draw_overlay(self, painter: QPainter, frame: Frame) -> None:
        """For what belongs to the mouse rather than to the figure."""

    def _lay_out(self) -> None:
        self.frame = None
        if self.figure:
            style = Style(theme(), self.font_pixels, interactive=True, pixel_ratio=self.devicePixelRatioF())
            self.frame = lay_out(self.figure, QRectF(self.rect()), style, self.limits or self.figure.bounds)
            left, right, bottom, top = self.frame.limits
            self._box.setGeometry(self.frame.area)
            self._box.setRange(xRange=(left, right), yRange=(bottom, top), padding=0)
            self._box.updateMatrix()
            self._update_raster()
        self._item.update()

    def _follow_box(self) -> None:
        (left, right), (bottom, top) = self._box.viewRange()
        # Past this, floats could no longer tell the two edges of the plot apart.
        usable = all(
            max(abs(low) * 1e-13, abs(high) * 1e-13, NARROWEST) < high - low < 1e151
            for low, high in [(left, right), (bottom, top)]
        )
        self.show_limits(Limits(left, right, bottom, top) if usable else self.limits)

    def _update_raster(self) -> None:
        """The raster in hand is finished rather than superseded, so that a long pan still gets fresh ones."""
        figure, frame = self.figure, self.frame
        if not (figure and frame and figure.needs_raster(frame.style)):
            self._raster = self._rastered = None
            self._rasterizer.cancel()
        elif self._rastered != (figure, frame) and not self._rasterizer.busy:
            self._rastered = figure, frame
            self._rasterizer.start(lambda: Raster(figure.raster(frame), frame.limits), self._take_raster)

    def _take_raster(self, raster: Raster) -> None:
        self._raster = raster
        self._item.update()
        self._update_raster()

    def _paint(self, painter: QPainter) -> None:
        if self.figure and self.frame:
            paint_page(painter, self.in_motion(self.figure), self.frame, self._raster, self._dragged)
            self.draw_overlay(painter, self.frame)
        if self._tabbed_to and self.hasFocus():
            painter.setPen(pen(theme().accent, 1))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(1.5, 1.5, -1.5, -1.5), 5, 5)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self._tabbed_to = event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason)
        self._item.update()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self._item.update()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if hasattr(self, "_box"):  # pyqtgraph resizes while it is being built.
            self._lay_out()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed_at = event.position()
        if event.button() == Qt.MouseButton.LeftButton and self._grabs_handle(event.position()):
            self._drag_handle(event.position(), ended=False)
        else:
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._dragged:
            self._drag_handle(event.position(), ended=False)
            return
        if not event.buttons():
            self.viewport().setCursor(self.cursor_at(event.position()))
        super().mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._dragged:
            self._drag_handle(event.position(), ended=True)
            return
        super().mouseReleaseEvent(event)
        still = (event.position() - self._pressed_at).manhattanLength() < CLICK_PIXELS
        if (
            still
            and event.button() == Qt.MouseButton.LeftButton
            and self.frame
            and self.in_plot(event.position())
        ):
            self.clicked.emit(*self.frame.data_at(event.position()))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.fit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not self.frame or event.key() not in _ZOOMS | _PANS:
            event.ignore()
            return
        left, right, bottom, top = self.frame.limits
        zoom, (across, up) = _ZOOMS.get(event.key(), 1.0), _PANS.get(event.key(), (0, 0))
        free_x, free_y = self._box.mouseEnabled()
        self._box.scaleBy(x=zoom if free_x else 1, y=zoom if free_y else 1)
        self._box.translateBy(x=free_x * across * (right - left) / 10, y=free_y * up * (top - bottom) / 10)
        self._follow_box()

    def cursor_at(self, position: QPointF) -> Qt.CursorShape:
        if not (self.figure and self.figure.handle and self._grabs_handle(position)):
            return Qt.CursorShape.ArrowCursor
        if self.figure.handle.x is None:
            return Qt.CursorShape.SizeVerCursor
        return Qt.CursorShape.SizeHorCursor if self.figure.handle.y is None else Qt.CursorShape.SizeAllCursor

    def _grabs_handle(self, position: QPointF) -> bool:
        """Near the handle; or anywhere, on a chart that has no panning to do."""
        if not (self.figure and self.frame and self.figure.handle):
            return False
        if not self.frame.area.adjusted(-4, -4, 4, 4).contains(position):
            return False
        handle, away = self.figure.handle, position - grip_position(self.frame, self.figure.handle)
        return (
            (self.figure.x_axis.fixed and self.figure.y_axis.fixed)
            or (handle.x is not None and abs(away.x()) <= GRAB_PIXELS)
            or (handle.y is not None and abs(away.y()) <= GRAB_PIXELS)
        )

    def _drag_handle(self, position: QPointF, *, ended: bool) -> None:
        handle = self.figure and self.figure.handle
        self._dragged = None
        if not (self.figure and self.frame and handle):
            self.handle_moved.emit({}, True)
            return
        (x, y), bounds = self.frame.data_at(position), self.figure.bounds
        if handle.positive:
            x, y = max(x, 1 / self.frame.x_zoom), max(y, 1 / self.frame.y_zoom)
        values: dict[str, Any] = {}
        if handle.x_parameter:
            x = _snapped(min(max(x, bounds.left), bounds.right), self.figure.x_axis, self.frame.x_zoom)
            values[handle.x_parameter], handle = x, replace(handle, x=x)
        if handle.y_parameter:
            y = _snapped(min(max(y, bounds.bottom), bounds.top), self.figure.y_axis, self.frame.y_zoom)
            values[handle.y_parameter], handle = y, replace(handle, y=y)
        if (top := handle.top) is not None:
            values = {name: round(top - position, 12) for name, position in values.items()}
        self._dragged = None if ended else handle
        self._item.update()
        self.handle_moved.emit(values, ended)


def _snapped(value: float, axis: Axis, zoom: float) -> float:
    return round(value) if axis.whole else to_pixel(value, zoom)


def to_pixel(value: float, zoom: float) -> float:
    """The shortest decimal that is still within a pixel of the value."""
    return round(float(value), math.ceil(math.log10(zoom)))
