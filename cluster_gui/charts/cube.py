"""The box of a 3-D view: its points as seen from some side, and its walls, ticks and titles."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QLineF, QPointF
from PySide6.QtGui import QPainter

from cluster_gui.charts.drawing import color, draw_text, elided, metrics, pen
from cluster_gui.charts.figure import Axis, Frame, Limits, Style, padded
from cluster_gui.charts.ticks import Ticks, ticks
from cluster_gui.core.arrays import Floats, as_floats
from cluster_gui.data.projection import Coordinate, Plane
from cluster_gui.kernels.parallel import products_in_parts
from cluster_gui.workspace.document import Turn

CUBE_BOUNDS = Limits(-2.0, 2.0, -1.85, 1.65)  # Room for the box from any side, and for its labels.
_HALF_SIDES = np.array([1.0, 1.0, 0.8])
_TURNED = -1  # The key of a direction on the screen.
_POINTS_IN_A_PART = 100_000
# Labels need less room along a slanting edge than along a level one, and a single one gives no scale.
_SLANT_ROOMS = (1.6, 3.2)
_SHORTEST_EDGE = 5  # In font sizes. An axis that is seen more nearly end on has no labels.


@dataclass(frozen=True, eq=False)
class Cube:
    """A plane's three axes, each from `middle - reach` to `middle + reach`, as the edges of a box."""

    plane: Plane
    middle: Floats
    reach: Floats
    inside: Floats  # (3, rows): where each row lies in the box, whose middle is 0.

    def seen(self, turn: Turn) -> Plane:
        """The parallel projection, which keeps a linear axis linear, and so marks true."""
        rotation, turned = _rotation(turn), np.empty_like(self.inside)

        def rotate(start: int, stop: int) -> None:
            np.matmul(rotation, self.inside[:, start:stop], out=turned[:, start:stop])

        products_in_parts(rotate, turned.shape[1], _POINTS_IN_A_PART)
        x, y, depth = map(self._coordinate, rotation * (_HALF_SIDES / self.reach), turned)
        return Plane(x, y, self.plane.data, depth, self.plane.embedded, self.plane)

    def _coordinate(self, shares: Floats, values: Floats) -> Coordinate:
        weights = [axis.weights for axis in self.plane.axes if axis.weights is not None]
        if len(weights) < 3:
            return Coordinate(_TURNED, "", values)
        offsets = np.array([axis.offset for axis in self.plane.axes])
        return Coordinate(_TURNED, "", values, shares @ weights, float(shares @ (offsets - self.middle)))

    def draw(self, painter: QPainter, frame: Frame, turn: Turn) -> None:
        """The three far walls with their grids, and labels along the edges that are in the open."""
        style, rotation = frame.style, _rotation(turn)
        far = np.where(rotation[2] > 0, 1.0, -1.0)

        def on_page(corner: Floats) -> QPointF:
            return frame.point(*rotation[:2] @ (corner * _HALF_SIDES))

        for wall in range(3):
            outline = np.roll(
                [[far[wall], *corner] for corner in [(-1, -1), (-1, 1), (1, 1), (1, -1)]], wall, 1
            )
            painter.setPen(pen(style.theme.border, style.scale))
            painter.setBrush(color(style.theme.panel, 0.6))
            painter.drawPolygon(list(map(on_page, outline)))
        sideways = -far[0] * rotation[0, 0] + far[1] * rotation[0, 1]
        upright_edge = np.array([-far[0], far[1], 0]) * (1 if sideways < 0 else -1)  # The one at the left.
        for axis, edge in enumerate([far * [0, -1, 1], far * [-1, 0, 1], upright_edge]):
            along = np.eye(3)[axis]
            line = QLineF(on_page(edge - along), on_page(edge + along))
            marked = [(along * place, label) for place, label in self._ticks(axis, line.length(), style)]
            painter.setPen(pen(style.theme.border, 0.5 * style.scale))
            for shift, _ in marked:
                corner = far * (1 - along) + shift
                for flip in np.delete(1 - 2 * np.eye(3), axis, axis=0):
                    painter.drawLine(on_page(corner), on_page(corner * flip))
            painter.setPen(pen(style.theme.muted, style.scale))
            painter.drawLine(line)
            if line.length() > _SHORTEST_EDGE * style.font_pixels:
                labels = [(on_page(edge + shift), label) for shift, label in marked]
                _label_edge(painter, frame, line, labels, str(self.plane.axes[axis].title))

    def _ticks(self, axis: int, length: float, style: Style) -> Ticks:
        """Each with its place along the edge, from -1 to 1."""
        middle, reach = self.middle[axis], self.reach[axis]
        declared = Axis(hidden=not self.plane.axes[axis].has_scale)
        for room in _SLANT_ROOMS:
            found = ticks(declared, middle - reach, middle + reach, length * room, style, across=True)
            if len(found) > 1:
                break
        return [((value - middle) / reach, label) for value, label in found]


@lru_cache(maxsize=1)
def cube_of(plane: Plane) -> Cube:
    low, high = np.array([padded(*(axis.extent or (0.0, 10.0)), 0.04) for axis in plane.axes]).T
    middle, reach = (low + high) / 2, (high - low) / 2
    if plane.is_map:  # Its distances are the same in every direction.
        reach = (reach / _HALF_SIDES).max() * _HALF_SIDES
    inside = np.array([axis.values for axis in plane.axes])
    inside -= middle[:, None]
    inside *= (_HALF_SIDES / reach)[:, None]
    return Cube(plane, middle, reach, inside)


def _rotation(turn: Turn) -> Floats:
    """Its rows are the directions across the screen, up it and into it."""
    import pyqtgraph

    camera = pyqtgraph.Transform3D()
    camera.scale(1, 1, -1)
    camera.rotate(turn.elevation - 90, 1, 0, 0)
    camera.rotate(turn.azimuth, 0, 0, 1)
    return as_floats(camera.matrix()[:3, :3])


def _label_edge(
    painter: QPainter, frame: Frame, edge: QLineF, labels: list[tuple[QPointF, str]], title: str
) -> None:
    """The ticks' labels and then the title, on the side of the edge that faces away from the box."""
    style, em = frame.style, frame.style.font_pixels
    out = QPointF(-edge.dy(), edge.dx()) / edge.length()
    if QPointF.dotProduct(out, edge.center() - frame.point(0, 0)) < 0:
        out = -out
    steepest = max(abs(out.x()), abs(out.y()))
    anchor = (1 - out.x() / steepest) / 2, (1 - out.y() / steepest) / 2
    for at, label in labels:
        painter.drawLine(at, at + out * 0.3 * em)
        draw_text(painter, style, label, at + out * 0.45 * em, anchor)
    widest = max((metrics(style).horizontalAdvance(label) for _, label in labels), default=0)
    clear = abs(out.x()) * widest + abs(out.y()) * 1.3 * em if labels else 0
    slope = (math.degrees(math.atan2(edge.dy(), edge.dx())) + 90.5) % 180 - 90.5  # Upright text reads upward.
    painter.save()
    painter.translate(edge.center() + out * (clear + 1.3 * em))
    painter.rotate(slope)
    draw_text(painter, style, elided(style, title, max(edge.length(), 10 * em)), QPointF())
    painter.restore()
