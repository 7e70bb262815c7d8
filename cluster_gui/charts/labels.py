"""Labels beside the points of a plot, placed so that they cover neither a point nor one another."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPainter, QPainterPath

from cluster_gui.charts.drawing import Ink, draw_text, text_box
from cluster_gui.charts.figure import Frame

# The way from a point to its label: to a corner, or else to a side.
_WAYS = [(1, -1), (1, 1), (-1, -1), (-1, 1), (1, 0), (-1, 0), (0, -1), (0, 1)]
_POINT = 4  # The radius that is kept clear around a named point.


class LabelPlacer:
    def __init__(self, painter: QPainter, frame: Frame, points: Sequence[QPointF]) -> None:
        self._painter, self._frame = painter, frame
        self.points = points  # Those that have names.
        self._taken = [self._around(point, _POINT) for point in points]
        self._rings: list[tuple[QPointF, float]] = []
        self._lines = QPainterPath()

    def is_free(self, box: QRectF) -> bool:
        return not any(map(box.intersects, self._taken))

    def reserve(self, box: QRectF) -> None:
        self._taken.append(box)

    def reserve_ring(self, point: QPointF, radius: float) -> None:
        self.reserve(self._around(point, 0.8 * radius))
        self._rings.append((point, radius))

    def avoid_line(self, start: QPointF, end: QPointF) -> None:
        """A label goes across it only where it has no other place."""
        self._lines.moveTo(start)
        self._lines.lineTo(end)

    def name(self, text: str, point: QPointF, ink: Ink | None = None) -> None:
        """Beside a point; if it is in a ring, as near as the ring allows."""
        scale = self._frame.style.scale
        rings = [radius for center, radius in self._rings if QLineF(point, center).length() < radius * scale]
        radii = (min(rings) + 1, max(rings) + 1, max(rings) + 6) if rings else (_POINT,)
        any(self.write(text, point, radius, ink) for radius in radii)

    def write(
        self, text: str, point: QPointF, radius: float = _POINT, ink: Ink | None = None, *, bold: bool = False
    ) -> bool:
        """In the first free place around a marker of this radius; False if there is none."""
        style = replace(self._frame.style, bold=True) if bold else self._frame.style
        free = []
        for across, down in _WAYS:
            reach = (0.8 * radius if across and down else radius) * style.scale
            at = point + QPointF(across * (reach + 3 * style.scale), down * reach)
            anchor = (1 - across) / 2, (1 - down) / 2
            box = text_box(style, text, at, anchor).adjusted(-1, 2, 1, -2)
            if self._frame.area.contains(box) and self.is_free(box):
                free.append((box, at, anchor))
        if not free:
            return False
        box, at, anchor = next((each for each in free if not self._lines.intersects(each[0])), free[0])
        self.reserve(box)
        draw_text(self._painter, style, text, at, anchor, ink=ink)
        return True

    def write_near(self, text: str, point: QPointF, radius: float, ink: Ink, *, bold: bool = False) -> None:
        """If there is no room by the marker, then farther out."""
        any(self.write(text, point, radius + gap, ink, bold=bold) for gap in (1, 11, 22))

    def _around(self, point: QPointF, radius: float) -> QRectF:
        reach = radius * self._frame.style.scale
        return QRectF(point.x() - reach, point.y() - reach, 2 * reach, 2 * reach)
