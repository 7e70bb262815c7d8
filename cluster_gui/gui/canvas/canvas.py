"""The scatter under the mouse: hovering, drawing, erasing, moving and selecting."""

from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QToolTip

from cluster_gui.charts.drawing import draw_markers, pen, polygon
from cluster_gui.charts.figure import Figure, Frame, Limits
from cluster_gui.charts.page import Raster
from cluster_gui.charts.scatter import Scatter
from cluster_gui.core.arrays import Ints
from cluster_gui.core.errors import UserError
from cluster_gui.core.table import Role
from cluster_gui.core.text import format_number
from cluster_gui.gui.bridge import follow, worker_of
from cluster_gui.gui.canvas.answering import Answering
from cluster_gui.gui.canvas.gliding import GlidingView
from cluster_gui.gui.canvas.picking import Placement
from cluster_gui.gui.canvas.snapping import lattice
from cluster_gui.gui.canvas.strokes import BRUSH_RADIUS, STAR_SIZE, Stroke, begin_stroke, stars
from cluster_gui.gui.widgets.controls import plain_tip
from cluster_gui.workspace.document import Turn
from cluster_gui.workspace.topics import Topic
from cluster_gui.workspace.workspace import Tool, Workspace

_SPRAY_MS = 30
_HOVER_COLUMNS = 8
_TURNS: dict[int, tuple[float, float]] = {  # In degrees, as a drag that way would turn a 3-D view.
    Qt.Key.Key_Left: (-10, 0),
    Qt.Key.Key_Right: (10, 0),
    Qt.Key.Key_Up: (0, -10),
    Qt.Key.Key_Down: (0, 10),
}


class Canvas(GlidingView):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._stroke: Stroke | None = None
        self._ended: list[Stroke] = []  # Still drawn, until the figure shows what they did.
        self._mouse: QPointF | None = None
        self._finder = worker_of(self)
        self._turner = worker_of(self)
        self._answering = Answering(workspace, self)
        self._solid: Scatter | None = None  # The latest 3-D figure, from whichever side it was drawn.
        self._holding = QTimer(self, interval=_SPRAY_MS)
        self._holding.timeout.connect(self._hold)
        self.clicked.connect(self._pick)
        follow(self, workspace, Topic.DOCUMENT, self._finder.cancel)
        follow(self, workspace, Topic.TURN, self._turn)
        follow(self, workspace, Topic.TOOL, self._repaint)

    def show_figure(self, figure: Figure | None) -> None:
        self._solid = figure if isinstance(figure, Scatter) and figure.cube else None
        if self._solid and (self._turner.busy or self._solid.turn != self._workspace.view.turn):
            self._turn()
        else:
            self._turner.cancel()
            self._show(figure)

    def _turn(self) -> None:
        """The frame in hand is finished rather than superseded, or a steady drag would show none."""
        solid, turn, frame = self._solid, self._workspace.view.turn, self.frame
        if solid is None or self._turner.busy:
            return

        def show(answer: tuple[Scatter, Raster | None]) -> None:
            figure, raster = answer
            if frame and raster:
                self.offer_raster(figure, frame, raster)
            self._show(figure)
            if self._solid is not solid or self._workspace.view.turn != turn:
                self._turn()

        self._turner.start(partial(_turned, solid, turn, frame), show)

    def _show(self, figure: Figure | None) -> None:
        workspace, arriving = self._workspace, self.placement() is None
        if isinstance(figure, Scatter) and figure.document is workspace.document and not workspace.editing:
            self._ended.clear()
        super().show_figure(figure)
        if self.placement() and arriving and workspace.zoom:
            self.show_limits(Limits(*workspace.zoom))
        elif self.placement():
            workspace.zoom = self.limits

    def show_limits(self, limits: Limits | None) -> None:
        super().show_limits(limits)
        if self.placement():
            self._workspace.zoom = limits

    def placement(self) -> Placement | None:
        """The document as it lies on the page; None while the figure still shows another table."""
        figure, lineage = self.figure, self._workspace.document.lineage
        if isinstance(figure, Scatter) and self.frame and figure.document.lineage is lineage:
            return Placement(figure.document, figure.plane, self.frame)
        return None

    def _current(self) -> Placement | None:
        """The placement, if its row numbers still hold."""
        placement = self.placement()
        return placement if placement and placement.is_current(self._workspace.document) else None

    def draw_overlay(self, painter: QPainter, frame: Frame) -> None:
        painter.save()
        painter.setClipRect(frame.area)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if (placement := self.placement()) and not (self._stroke and self._stroke.moves_given_points):
            painter.setPen(pen(frame.style.theme.text, 1.2))
            painter.setBrush(Qt.BrushStyle.NoBrush)  # The color of a point under a star shows through.
            for places in stars(self._workspace, placement).values():
                draw_markers(painter, places[:, 0], places[:, 1], "star", STAR_SIZE)
        if self._workspace.snaps:
            _draw_lattice(painter, frame)
        for stroke in filter(None, [*self._ended, self._stroke]):
            stroke.preview(painter)
        if self._mouse and self._workspace.tool in (Tool.SPRAY, Tool.ERASE):
            painter.setPen(pen(frame.style.theme.muted, dashed=True))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawEllipse(self._mouse, BRUSH_RADIUS, BRUSH_RADIUS)
        painter.restore()

    def cursor_at(self, position: QPointF) -> Qt.CursorShape:
        if not self.in_plot(position):
            return Qt.CursorShape.ArrowCursor
        pans = self._workspace.tool is Tool.MOVE
        return Qt.CursorShape.OpenHandCursor if pans else Qt.CursorShape.CrossCursor

    def mousePressEvent(self, event: QMouseEvent) -> None:
        QToolTip.hideText()
        self.setFocus()
        placement = self.placement()
        answers = self._workspace.practice.is_on and self._workspace.tool is Tool.MOVE  # It drags no point.
        is_left = event.button() == Qt.MouseButton.LeftButton
        if placement and is_left and not answers and self.in_plot(event.position()):
            self._stroke = begin_stroke(self._workspace, placement, event)
            if self._stroke:
                self._holding.start()
                self._move_to(event.position())
            if self._stroke or self._workspace.tool is not Tool.MOVE:
                return
        if not self._stroke:
            super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self._workspace.tool is Tool.MOVE:
            self.fit()
        else:
            self.mousePressEvent(event)  # Quick clicks are still points.

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._move_to(event.position())
        if not self._stroke:
            super().mouseMoveEvent(event)
        placement = self.placement()
        if placement and not event.buttons() and self._workspace.tool in (Tool.MOVE, Tool.SELECT):
            self._finder.start(partial(placement.nearest_row, event.position()), self._show_tip)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        stroke = self._stroke
        if stroke is None:
            super().mouseReleaseEvent(event)
        elif event.button() == Qt.MouseButton.LeftButton:
            self._holding.stop()
            self._stroke, before = None, self._workspace.document
            if stroke.placement.document.lineage is before.lineage:
                try:
                    stroke.finish()
                except UserError as refusal:
                    self._workspace.say(str(refusal))
            if self._workspace.table is not before.table or self._workspace.editing:
                self._ended.append(stroke)
                self.show_limits(
                    stroke.placement.frame.limits
                )  # The plot must hold still while it is drawn on.
            self.viewport().update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if (
            self._solid
            and event.key() in _TURNS
            and not event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        ):
            self._workspace.turn_view(self._workspace.view.turn.by(*_TURNS[event.key()]))
        else:
            super().keyPressEvent(event)

    def viewportEvent(self, event: QEvent) -> bool:
        """Once the mouse rests, Qt asks the scene for a tip, and would hide the row's for lack of one."""
        if event.type() != QEvent.Type.ToolTip:
            return bool(super().viewportEvent(event))
        event.accept()
        return True

    def leaveEvent(self, event: QEvent) -> None:
        self._mouse = None
        self.viewport().update()
        super().leaveEvent(event)

    def _move_to(self, position: QPointF) -> None:
        self._mouse = position
        if self._stroke:
            self._stroke.extend(position)
        if (self._stroke and self._stroke.has_preview) or self._workspace.tool in (Tool.SPRAY, Tool.ERASE):
            self.viewport().update()

    def _hold(self) -> None:
        if self._stroke and self._stroke.has_preview:
            self._stroke.hold()
            self.viewport().update()

    def _pick(self, x: float, y: float) -> None:
        placement, practice = self._current(), self._workspace.practice
        if placement is None or self._workspace.tool is not Tool.MOVE:
            return
        if practice.is_on:
            self._answering.click(placement, x, y)
        else:
            self._workspace.select_found(partial(placement.nearest_row, placement.frame.point(x, y)))

    def _show_tip(self, found: Ints) -> None:
        if not (len(found) and self._mouse and (placement := self._current())):
            QToolTip.hideText()
            return
        row, table, clustering = int(found[0]), placement.document.table, self._workspace.clustering
        lines = [table.row_name(row)]
        if clustering and not self._workspace.scene:
            lines[0] += f" · {clustering.name(int(clustering.row_labels[row]))}"
        plotted = [table.find(key) for key in placement.plane.keys if isinstance(key, str)]
        shown = list(dict.fromkeys([*plotted, *table.having(Role.CLASS), *table.having(Role.FEATURE)]))
        for column in shown[:_HOVER_COLUMNS]:
            value = column.cell(row) if column.numbers is None else format_number(column.numbers[row], 7)
            lines.append(f"{column.name}: {value}")
        if len(shown) > _HOVER_COLUMNS:
            lines.append("…")
        tip = plain_tip("\n".join(lines), wrap=False)
        QToolTip.showText(self.mapToGlobal(self._mouse.toPoint()), tip, self)


def _draw_lattice(painter: QPainter, frame: Frame) -> None:
    left, right, bottom, top = frame.limits
    across, up = np.meshgrid(lattice(left, right, frame.x_zoom), lattice(bottom, top, frame.y_zoom))
    painter.setPen(pen(frame.style.theme.faint, 2))
    painter.drawPoints(polygon(frame.x(across.ravel()), frame.y(up.ravel())))


def _turned(solid: Scatter, turn: Turn, frame: Frame | None) -> tuple[Scatter, Raster | None]:
    figure = solid.turned(turn)
    if frame is None or not figure.needs_raster(frame.style):
        return figure, None
    return figure, Raster(figure.raster(frame), frame.limits)
