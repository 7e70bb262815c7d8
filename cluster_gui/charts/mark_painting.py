"""Drawing an algorithm's marks on a plane, each only in views where it is true."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter

from cluster_gui.charts.drawing import (
    color,
    draw_lines,
    draw_markers,
    draw_text,
    metrics,
    pen,
    polygon,
    text_box,
)
from cluster_gui.charts.figure import Frame, Style
from cluster_gui.charts.labels import LabelPlacer
from cluster_gui.charts.pinning import plotted
from cluster_gui.charts.points import rows_within
from cluster_gui.core.arrays import Floats, Ints
from cluster_gui.core.marks import Cells, Centers, Circles, Ellipses, Highlight, Links, Mark, Symbols
from cluster_gui.core.text import format_number
from cluster_gui.data.projection import STRIP, Plane

_TURN = np.linspace(0, 2 * np.pi, 96, endpoint=False)
_UNIT_CIRCLE = np.column_stack([np.cos(_TURN), np.sin(_TURN)])
_UNIT_SQUARE = np.array([[0.0, 0], [1, 0], [1, 1], [0, 1]])
_UNFILLED = Qt.BrushStyle.NoBrush
_MOST_OUTLINES = 60
_MOST_NUMBERED = 40
_MOST_LENGTHS = 12
_MOST_AVOIDED = 60  # Among more lines, a name has no clear place anyway.
_MOST_KEPT_CLEAR = 20  # Symbols. More would leave the names no room.
_FAINT = 0.4
_RING = 11  # The radius of a center's.


@dataclass(frozen=True, eq=False)
class MarkPainter:
    painter: QPainter
    frame: Frame
    style: Style
    plane: Plane
    color_of: Callable[[int], int]
    point_diameter: float
    labels: LabelPlacer

    def draw_under(self, marks: Sequence[Mark]) -> None:
        for mark in marks:
            match mark:
                case Circles() if self.plane.shows_everything and len(mark.positions) <= _MOST_OUTLINES:
                    ball = _UNIT_CIRCLE / np.linalg.norm(_UNIT_CIRCLE, mark.p, axis=1, keepdims=True)
                    self._outlines(mark, ball * mark.radius, 0.07, dashed=True)
                case Cells() if self.plane.shows_everything:
                    self._outlines(mark, _UNIT_SQUARE * mark.size, 0.16, dashed=None)
                case Ellipses() if len(mark.positions) <= _MOST_OUTLINES:
                    self._ellipses(mark)

    def draw(self, marks: Sequence[Mark]) -> None:
        for mark in sorted(marks, key=lambda mark: not isinstance(mark, Links)):
            match mark:
                case Links():
                    self._links(mark)
                case Symbols():
                    self._symbols(mark)
                case Centers():
                    self._centers(mark)
                case Highlight():
                    self._highlight(mark)

    def _on_page(self, positions: Floats) -> tuple[Floats, Floats]:
        x, y = plotted(positions, self.plane)
        return self.frame.x(x), self.frame.y(y)

    def _visible(self, positions: Floats) -> tuple[Ints, Floats, Floats]:
        """Which positions are in the plot, and where; none if they are too many to draw or to read."""
        (x, y), area = self._on_page(positions), self.frame.area
        inside = rows_within(x, y, area.left(), area.right(), area.top(), area.bottom())
        inside = inside if len(inside) <= self.style.most_vectors else inside[:0]
        return inside, x[inside], y[inside]

    def _outlines(self, mark: Circles | Cells, shape: Floats, opacity: float, *, dashed: bool | None) -> None:
        if len(mark.positions) > 2 * self.style.most_vectors:
            return
        for position, cluster in zip(mark.positions, mark.clusters.tolist(), strict=True):
            self._region(self.plane.outline(position, shape), cluster, opacity, dashed)

    def _ellipses(self, mark: Ellipses) -> None:
        """A Gaussian seen along two linear axes is again a Gaussian, so these are true in any view."""
        for position, spread, cluster in zip(
            mark.positions, mark.covariances, mark.clusters.tolist(), strict=True
        ):
            center, weights = self.plane.place(position), self.plane.weights_at(position)
            seen = weights.T @ (spread @ weights if spread.ndim == 2 else spread[:, None] * weights)
            variances, directions = np.linalg.eigh(seen)
            radii = mark.deviations * np.sqrt(variances.clip(0))
            self._region(center + (_UNIT_CIRCLE * radii) @ directions.T, cluster, 0.07, False)

    def _region(self, outline: Floats, cluster: int, opacity: float, dashed: bool | None) -> None:
        x, y = outline.T
        if self.plane.y.key == STRIP:  # On one axis, a region is an interval.
            x, y = x.min() + np.ptp(x) * _UNIT_SQUARE[:, 0], 1.3 * (_UNIT_SQUARE[:, 1] - 0.5)
        ink = self.color_of(cluster)
        self.painter.setPen(
            Qt.PenStyle.NoPen if dashed is None else pen(ink, self.style.scale, dashed=dashed)
        )
        self.painter.setBrush(color(ink, opacity))
        self.painter.drawPolygon(polygon(self.frame.x(x), self.frame.y(y)))

    def _links(self, mark: Links) -> None:
        if len(mark.starts) > 2 * self.style.most_vectors:
            return
        (x1, y1), (x2, y2) = self._on_page(mark.starts), self._on_page(mark.ends)
        width = self.style.scale * (1.4 if len(x1) <= 100 else 1.0)
        for cluster in np.unique(mark.clusters).tolist():
            alike = mark.clusters == cluster
            ink = self.color_of(cluster) if cluster >= 0 else self.style.theme.muted
            self.painter.setPen(pen(ink, width, dashed=mark.dashed, opacity=_FAINT if mark.faint else 1))
            draw_lines(self.painter, x1[alike], y1[alike], x2[alike], y2[alike])
        if self.labels.points and len(x1) <= _MOST_AVOIDED:
            for start, end in zip(map(QPointF, x1, y1), map(QPointF, x2, y2), strict=True):
                self.labels.avoid_line(start, end)
        if mark.lengths is not None and len(mark.lengths) <= _MOST_LENGTHS:
            for link in np.flatnonzero(np.hypot(x2 - x1, y2 - y1) > 4.5 * self.style.font_pixels):
                middle = QPointF((x1[link] + x2[link]) / 2, (y1[link] + y2[link]) / 2)
                length = format_number(mark.lengths[link])
                draw_text(self.painter, self.style, length, middle, ink=self.style.theme.text, backed=True)
                self.labels.reserve(text_box(self.style, length, middle))

    def _highlight(self, mark: Highlight) -> None:
        _, x, y = self._visible(mark.positions)
        diameter = self.point_diameter + 7 * self.style.scale
        self.painter.setPen(pen(self.style.theme.text, 1.4 * self.style.scale))
        self.painter.setBrush(_UNFILLED)
        draw_markers(self.painter, x, y, "circle", diameter)
        for across, down in zip(x, y, strict=True) if self.labels.points else ():
            self.labels.reserve_ring(QPointF(across, down), diameter / 2 / self.style.scale)

    def _symbols(self, mark: Symbols) -> None:
        inside, x, y = self._visible(mark.positions)
        hollow = mark.shape == "hollow"
        theme, scale = self.style.theme, self.style.scale
        diameter = self.point_diameter if hollow else max(self.point_diameter, 7 * scale)
        ring = min(1.3 * scale, diameter / 4)
        for cluster in np.unique(mark.clusters[inside]).tolist():
            alike, ink = mark.clusters[inside] == cluster, self.color_of(cluster)
            self.painter.setPen(pen(ink, ring) if hollow else pen(theme.text, scale))
            self.painter.setBrush(color(theme.surface if hollow else ink))
            draw_markers(
                self.painter, x[alike], y[alike], mark.shape, diameter - scale if hollow else diameter
            )
        if self.labels.points and not hollow and len(inside) <= _MOST_KEPT_CLEAR:
            for at in map(QPointF, x, y):
                self.labels.reserve_ring(at, diameter / 2 / scale)

    def _centers(self, mark: Centers) -> None:
        inside, x, y = self._visible(mark.positions)
        numbered = len(inside) <= _MOST_NUMBERED
        for across, down in zip(x, y, strict=True) if numbered else ():
            self.labels.reserve_ring(QPointF(across, down), _RING)
        for index, across, down in zip(inside.tolist(), x, y, strict=True):
            cluster, at = int(mark.clusters[index]), QPointF(across, down)
            ink = self.color_of(cluster)
            if not numbered:
                self.painter.setPen(pen(self.style.theme.text, self.style.scale))
                self.painter.setBrush(color(ink))
                self.painter.drawEllipse(at, 3 * self.style.scale, 3 * self.style.scale)
                continue
            label = mark.names[index] if mark.names else str(cluster + 1)
            narrow = metrics(self.style).horizontalAdvance(label) < 17 * self.style.scale
            inside_ring = narrow and not self.labels.points  # A ring must not cover a named point.
            self.painter.setPen(pen(ink, 2 * self.style.scale))
            self.painter.setBrush(color(self.style.theme.surface, 0.92) if inside_ring else _UNFILLED)
            self.painter.drawEllipse(at, _RING * self.style.scale, _RING * self.style.scale)
            if inside_ring:
                draw_text(self.painter, self.style, label, at, ink=self.style.theme.text)
            else:
                label = mark.names[index] if mark.names else f"Z{label}"
                self.labels.write_near(label, at, _RING, ink, bold=True)
