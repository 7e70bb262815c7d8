"""What each tool does from press to release. A stroke changes the document once, so it is one undo."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QImage, QMouseEvent, QPainter, QPen

from cluster_gui.charts.drawing import color, draw_markers, pen
from cluster_gui.charts.figure import SCREEN_VECTORS
from cluster_gui.core.arrays import AnyArray, Floats, Ints
from cluster_gui.core.errors import UserError
from cluster_gui.core.table import Role, Table
from cluster_gui.core.text import tr
from cluster_gui.data.projection import STRIP
from cluster_gui.gui.canvas.picking import PICK_RADIUS, Placement
from cluster_gui.gui.canvas.snapping import on_lattice
from cluster_gui.gui.canvas.view import CLICK_PIXELS, to_pixel
from cluster_gui.workspace.document import Document, View
from cluster_gui.workspace.edits import add_rows, move_rows, remove_rows
from cluster_gui.workspace.placing import given_points, points_of_rows, with_points
from cluster_gui.workspace.workspace import Tool, Workspace

BRUSH_RADIUS = 22
STAR_SIZE = 19
_DROPS = 2  # Sprayed at each tick, and at each move of the mouse.
_DEGREES_A_PIXEL = 0.45
_MOST_DRAGGED = 1_000_000


@dataclass(eq=False)
class Stroke:
    workspace: Workspace
    placement: Placement
    path: list[QPointF] = field(default_factory=list, kw_only=True)
    moves_given_points = False
    has_preview = True

    def extend(self, position: QPointF) -> None:
        self.path.append(position)

    def hold(self) -> None:
        """Called steadily while the button is down."""

    def preview(self, painter: QPainter) -> None:
        raise NotImplementedError

    def finish(self) -> None:
        raise NotImplementedError

    @property
    def is_click(self) -> bool:
        return all((position - self.path[0]).manhattanLength() < CLICK_PIXELS for position in self.path)

    def _values(self, position: QPointF) -> dict[str, float]:
        """The plotted columns' values there."""
        plane, frame = self.placement.plane, self.placement.frame
        axes = zip(
            (plane.x.key, plane.y.key),
            plane.as_cells(*frame.data_at(position)),
            (frame.x_zoom, frame.y_zoom),
            strict=True,
        )
        rounded = on_lattice if self.workspace.snaps else to_pixel
        return {key: rounded(value, zoom) for key, value, zoom in axes if isinstance(key, str)}

    def _mask(self) -> QImage:
        mask = QImage(self.placement.frame.page.size().toSize(), QImage.Format.Format_Alpha8)
        mask.fill(0)
        with QPainter(mask) as painter:
            self.preview(painter)
        return mask

    def _draw_dots(self, painter: QPainter, x: Iterable[float], y: Iterable[float], size: float) -> None:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(color(self.placement.frame.style.theme.accent, 0.7))
        draw_markers(painter, x, y, "circle", size)


@dataclass(eq=False)
class Adding(Stroke):
    sprays: bool
    dots: list[QPointF] = field(default_factory=list)

    def extend(self, position: QPointF) -> None:
        super().extend(position)
        if self.sprays:
            self.hold()
        else:
            self.dots = [self.path[0]]

    def hold(self) -> None:
        if self.sprays:
            offsets = np.random.default_rng().normal(0, BRUSH_RADIUS / 2, (_DROPS, 2))
            self.dots += [self.path[-1] + QPointF(*offset) for offset in offsets]

    def preview(self, painter: QPainter) -> None:
        x, y = [dot.x() for dot in self.dots], [dot.y() for dot in self.dots]
        self._draw_dots(painter, x, y, 5 if self.sprays else 9)

    def finish(self) -> None:
        rows = [self._values(dot) for dot in self.dots]
        values = {name: np.array([row[name] for row in rows]) for name in rows[0]}
        known_class = self.workspace.known_class
        self.workspace.edit_table(lambda document: add_rows(document.table, values, known_class))


class Erasing(Stroke):
    def preview(self, painter: QPainter) -> None:
        ink = color(self.placement.frame.style.theme.surface, 0.85)
        painter.setPen(QPen(ink, 2 * BRUSH_RADIUS, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin))
        painter.drawPolyline([self.path[0] + QPointF(0.01, 0), *self.path])

    def finish(self) -> None:
        mask, placement = self._mask(), self.placement
        view = View(placement.plane.x.key, placement.plane.y.key)
        holds_still = all(isinstance(key, str) or key == STRIP for key in (view.x, view.y))

        def erase(document: Document) -> Table:
            if not holds_still:  # Any edit moves all the points, so only those that were seen count.
                seen = placement.document.table.ids_of(placement.rows_under(mask))
                return remove_rows(document.table, document.table.rows_of(seen))
            # An earlier stroke may have renumbered the rows since this one began.
            return remove_rows(
                document.table, replace(placement, plane=document.plane(view)).rows_under(mask)
            )

        self.workspace.edit_table(erase)


@dataclass(eq=False)
class Selecting(Stroke):
    adds: bool

    def preview(self, painter: QPainter) -> None:
        accent = self.placement.frame.style.theme.accent
        painter.setPen(pen(accent, dashed=True))
        painter.setBrush(color(accent, 0.1))
        painter.drawPolygon(self.path, Qt.FillRule.WindingFill)

    def finish(self) -> None:
        placement, start, mask = self.placement, self.path[0], None if self.is_click else self._mask()
        kept = self.workspace.selection if self.adds else self.workspace.selection[:0]

        def find() -> Ints:
            found = placement.nearest_row(start) if mask is None else placement.rows_under(mask)
            return np.union1d(kept, found) if len(kept) else found

        if placement.is_current(self.workspace.document):
            self.workspace.select_found(find)


@dataclass(eq=False)
class Moving(Stroke):
    rows: Ints

    def preview(self, painter: QPainter) -> None:
        x, y = self.placement.on_page(self.rows[:: 1 + len(self.rows) // SCREEN_VECTORS])
        shift = self.path[-1] - self.path[0]
        self._draw_dots(
            painter, x + shift.x(), y if self.placement.plane.y.key == STRIP else y + shift.y(), 8
        )

    def finish(self) -> None:
        if self.is_click:
            self.workspace.select(self.placement.nearest_row(self.path[0], self.rows))
        elif self.placement.is_current(self.workspace.document):
            start, end, rows = self._values(self.path[0]), self._values(self.path[-1]), self.rows
            shifts = {name: end[name] - start[name] for name in start}
            self.workspace.edit_table(lambda document: move_rows(document.table, rows, shifts))


@dataclass(eq=False)
class Placing(Stroke):
    """Adds a point to a parameter, or moves the one at `index`. Near a row, it takes that row's values."""

    name: str
    index: int | None
    moves_given_points = True

    def preview(self, painter: QPainter) -> None:
        others = self.placement.given_places(self.workspace.document).get(self.name, np.empty((0, 2)))
        others = others[np.arange(len(others)) != self.index]
        painter.setPen(pen(self.placement.frame.style.theme.text, 1.2))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        x, y = np.vstack([others, [self.path[-1].x(), self.path[-1].y()]]).T
        draw_markers(painter, x, y, "star", STAR_SIZE)

    def finish(self) -> None:
        document, data = self.workspace.document, self.placement.plane.data
        still_asked = self.placement.is_current(document) and self.name in document.algorithm.parameters()
        if data is None or not still_asked:
            return
        points = given_points(document).get(self.name, np.empty((0, len(data.features))))
        if self.index is None:
            start = data.encoding.encode_cells(points[:1])[0] if len(points) else data.points[0]
            points = np.vstack([points, self._point(start)])
        elif not self.is_click:
            points[self.index] = self._point(data.encoding.encode_cells([points[self.index]])[0])
        elif self.workspace.tool is Tool.CENTERS:
            points = np.delete(points, self.index, axis=0)
        else:
            self.workspace.select(self.placement.nearest_row(self.path[0]))
            return
        self.workspace.change(with_points(document, self.name, points))

    def _point(self, scaled_start: Floats) -> AnyArray:
        """What the plane hides stays as it is in `scaled_start`."""
        plane, placement, end = self.placement.plane, self.placement, self.path[-1]
        assert plane.data is not None
        if len(placement.document.table) <= SCREEN_VECTORS or not plane.shows_everything:
            if len(row := placement.nearest_row(end)):
                return np.asarray(points_of_rows(placement.document, row)[0])
            if self.index is None and not plane.shows_everything:
                raise UserError(
                    tr("This plot does not show every feature, so click a point to use it as a center.")
                )
        if plane.shows_everything and all(name in self._values(end) for name in plane.data.features):
            return np.array([self._values(end)[name] for name in plane.data.features])
        frame = placement.frame
        x, y = frame.data_at(end)
        if self.workspace.snaps:
            x, y = on_lattice(x, frame.x_zoom), on_lattice(y, frame.y_zoom)
        moved = plane.locate(np.array([x, y])) - plane.locate(plane.place(scaled_start))
        encoding = plane.data.encoding
        return np.asarray(encoding.cells(encoding.decode(scaled_start + moved)[None])[0])


class Turning(Stroke):
    """Turns a 3-D view as the mouse moves."""

    has_preview = False

    def extend(self, position: QPointF) -> None:
        super().extend(position)
        if not self.is_click:
            moved = (position - self.path[-2]) * _DEGREES_A_PIXEL
            self.workspace.turn_view(self.workspace.view.turn.by(moved.x(), moved.y()))

    def preview(self, painter: QPainter) -> None:
        """The plot itself follows."""

    def finish(self) -> None:
        if self.is_click and self.placement.is_current(self.workspace.document):
            self.workspace.select_found(partial(self.placement.nearest_row, self.path[0]))


def stars(workspace: Workspace, placement: Placement) -> dict[str, Floats]:
    """Where the given points can be dragged. A replay's step draws them itself, so it has none."""
    if workspace.scene and workspace.tool is not Tool.CENTERS:
        return {}
    return placement.given_places(workspace.document)


def begin_stroke(workspace: Workspace, placement: Placement, press: QMouseEvent) -> Stroke | None:
    """The stroke that a press starts; None if the tool has nothing to do there."""
    plane, position = placement.plane, press.position()
    columns = {key for key in (plane.x.key, plane.y.key) if key != STRIP}
    plots_columns = all(isinstance(key, str) for key in columns) and plane.x.key != plane.y.key
    plots_columns &= not (plane.x.levels or plane.y.levels)
    match workspace.tool:
        case Tool.POINT | Tool.SPRAY:
            features = {column.name for column in placement.document.table.having(Role.FEATURE)}
            if plots_columns and features <= columns:
                return Adding(workspace, placement, workspace.tool is Tool.SPRAY)
            workspace.say(
                tr("To add points, plot the columns that you cluster on; there can be two at most.")
            )
            return None
        case Tool.ERASE:
            return Erasing(workspace, placement)
        case Tool.SELECT:
            return Selecting(workspace, placement, adds=press.modifiers() != Qt.KeyboardModifier.NoModifier)
    for name, places in stars(workspace, placement).items():
        distances = np.hypot(places[:, 0] - position.x(), places[:, 1] - position.y())
        if distances.min() <= PICK_RADIUS:
            return Placing(workspace, placement, name, int(distances.argmin()))
    if workspace.tool is Tool.CENTERS:
        if plane.weights is None:
            workspace.say(
                tr("To place centers, plot principal components, or features of numbers with no transform.")
            )
            return None
        return Placing(workspace, placement, workspace.placing, None)
    if plane.turned_from:
        pans = press.modifiers() & Qt.KeyboardModifier.ShiftModifier
        return None if pans else Turning(workspace, placement)
    deliberate = workspace.table.source is None or press.modifiers() & Qt.KeyboardModifier.ControlModifier
    may_move = (
        deliberate and plots_columns and not workspace.editing and placement.is_current(workspace.document)
    )
    return _grab_rows(workspace, placement, position) if may_move else None


def _grab_rows(workspace: Workspace, placement: Placement, position: QPointF) -> Stroke | None:
    """A move of the rows under the mouse. In a crowd only selected ones move, to leave room for panning."""
    selection = workspace.selection
    if len(selection) <= _MOST_DRAGGED and len(placement.nearest_row(position, selection)):
        return Moving(workspace, placement, selection)
    if len(placement.document.table) <= SCREEN_VECTORS and len(grabbed := placement.nearest_row(position)):
        return Moving(workspace, placement, grabbed)
    return None
