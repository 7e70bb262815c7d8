"""The scatter under the mouse: hovering, drawing, erasing, moving and selecting."""

from PySide6.QtCore import QEvent, QPointF, Qt, QTimer
from PySide6.QtGui import QMouseEvent, QPainter
from PySide6.QtWidgets import QToolTip

from cluster_gui.charts.drawing import color, draw_markers, pen
from cluster_gui.charts.figure import Figure, Frame, Limits
from cluster_gui.charts.scatter import Scatter
from cluster_gui.core.arrays import Ints
from cluster_gui.core.errors import UserError
from cluster_gui.core.table import Role
from cluster_gui.core.text import format_number
from cluster_gui.gui.bridge import Worker
from cluster_gui.gui.canvas.picking import Placement
from cluster_gui.gui.canvas.strokes import BRUSH_RADIUS, Stroke, begin_stroke
from cluster_gui.gui.canvas.view import PlotView
from cluster_gui.gui.controller import Controller, Tool
from cluster_gui.gui.widgets.controls import plain_tip

_SPRAY_MS = 30
_HOVER_COLUMNS = 8


class Canvas(PlotView):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.known_class: str | None = None  # What new points are painted with.
        self.awaited_zoom: tuple[object, Limits] | None = None  # For the first figure of that lineage.
        self._controller = controller
        self._stroke: Stroke | None = None
        self._ended: list[Stroke] = []  # Still drawn, until the figure shows what they did.
        self._mouse: QPointF | None = None
        self._finder = Worker(self)
        self._holding = QTimer(self, interval=_SPRAY_MS)
        self._holding.timeout.connect(self._hold)
        self.clicked.connect(self._pick)
        controller.document_changed.connect(self._finder.cancel)

    def show_figure(self, figure: Figure | None) -> None:
        if (
            isinstance(figure, Scatter)
            and figure.document is self._controller.document
            and not self._controller.editing
        ):
            self._ended.clear()
        super().show_figure(figure)
        if self.awaited_zoom and self.shows(self.awaited_zoom[0]):
            self.show_limits(self.awaited_zoom[1])
            self.awaited_zoom = None

    def shows(self, lineage: object) -> bool:
        return isinstance(self.figure, Scatter) and self.figure.document.lineage is lineage

    def placement(self) -> Placement | None:
        """None while the figure still shows another table."""
        if (
            isinstance(self.figure, Scatter)
            and self.frame
            and self.figure.document.lineage is self._controller.document.lineage
        ):
            return Placement(self.figure.document, self.figure.plane, self.frame)
        return None

    def draw_overlay(self, painter: QPainter, frame: Frame) -> None:
        painter.save()
        painter.setClipRect(frame.area)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if (placement := self.placement()) and not (self._stroke and self._stroke.moves_given_points):
            painter.setPen(pen(frame.style.theme.surface))
            painter.setBrush(color(frame.style.theme.text))
            for places in placement.given_places(self._controller.document).values():
                draw_markers(painter, places[:, 0], places[:, 1], "star", 11)
        for stroke in filter(None, [*self._ended, self._stroke]):
            stroke.preview(painter)
        if self._mouse and self._controller.tool in (Tool.SPRAY, Tool.ERASE):
            painter.setPen(pen(frame.style.theme.muted, dashed=True))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawEllipse(self._mouse, BRUSH_RADIUS, BRUSH_RADIUS)
        painter.restore()

    def cursor_at(self, position: QPointF) -> Qt.CursorShape:
        if not (self.frame and self.frame.area.contains(position)):
            return Qt.CursorShape.ArrowCursor
        return (
            Qt.CursorShape.OpenHandCursor
            if self._controller.tool is Tool.MOVE
            else Qt.CursorShape.CrossCursor
        )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        QToolTip.hideText()
        self.setFocus()
        placement = self.placement()
        if (
            event.button() == Qt.MouseButton.LeftButton
            and placement
            and placement.frame.area.contains(event.position())
        ):
            self._stroke = begin_stroke(self._controller, placement, event, self.known_class)
            if self._stroke:
                self._holding.start()
                self._move_to(event.position())
            if self._stroke or self._controller.tool is not Tool.MOVE:
                return
        if not self._stroke:
            super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self._controller.tool is Tool.MOVE:
            self.fit()
        else:
            self.mousePressEvent(event)  # Quick clicks are still points.

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._move_to(event.position())
        if not self._stroke:
            super().mouseMoveEvent(event)
        if (
            not event.buttons()
            and self._controller.tool in (Tool.MOVE, Tool.SELECT)
            and (placement := self.placement())
        ):
            position = event.position()
            self._finder.start(lambda: placement.nearest_row(position), self._show_tip)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        stroke = self._stroke
        if stroke is None:
            super().mouseReleaseEvent(event)
        elif event.button() == Qt.MouseButton.LeftButton:
            self._holding.stop()
            self._stroke, before = None, self._controller.document
            if stroke.placement.document.lineage is before.lineage:
                try:
                    stroke.finish()
                except UserError as refusal:
                    self._controller.said.emit(str(refusal))
            if self._controller.document.table is not before.table or self._controller.editing:
                self._ended.append(stroke)
                self.show_limits(
                    stroke.placement.frame.limits
                )  # The plot must hold still while it is drawn on.
            self.viewport().update()

    def leaveEvent(self, event: QEvent) -> None:
        self._mouse = None
        self.viewport().update()
        super().leaveEvent(event)

    def _move_to(self, position: QPointF) -> None:
        self._mouse = position
        if self._stroke:
            self._stroke.extend(position)
        if self._stroke or self._controller.tool in (Tool.SPRAY, Tool.ERASE):
            self.viewport().update()

    def _hold(self) -> None:
        if self._stroke:
            self._stroke.hold()
            self.viewport().update()

    def _pick(self, x: float, y: float) -> None:
        if (
            (placement := self.placement())
            and self._controller.tool is Tool.MOVE
            and placement.is_current(self._controller.document)
        ):
            position = placement.frame.point(x, y)
            self._controller.select_found(lambda: placement.nearest_row(position))

    def _show_tip(self, found: Ints) -> None:
        placement = self.placement()
        if not (len(found) and placement and self._mouse and placement.is_current(self._controller.document)):
            QToolTip.hideText()
            return
        row, table, clustering = int(found[0]), placement.document.table, self._controller.clustering
        lines = [table.row_name(row)]
        if clustering and not self._controller.scene:
            lines[0] += f" · {clustering.name(int(clustering.row_labels[row]))}"
        plotted = [
            table.find(key) for key in (placement.plane.x.key, placement.plane.y.key) if isinstance(key, str)
        ]
        shown = list(dict.fromkeys([*plotted, *table.having(Role.CLASS), *table.having(Role.FEATURE)]))
        for column in shown[:_HOVER_COLUMNS]:
            value = column.cell(row) if column.numbers is None else format_number(column.numbers[row], 7)
            lines.append(f"{column.name}: {value}")
        lines += ["…"] * (len(shown) > _HOVER_COLUMNS)
        QToolTip.showText(
            self.mapToGlobal(self._mouse.toPoint()), plain_tip("\n".join(lines), wrap=False), self
        )
