"""A cloud of colored points: markers while they are few, pixels when they are many."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QBrush, QPainter

from cluster_gui.charts.coloring import Coloring
from cluster_gui.charts.drawing import color, draw_markers, pen
from cluster_gui.charts.figure import Figure, Frame, Style
from cluster_gui.core.arrays import Floats, Ints, as_floats
from cluster_gui.kernels.drawing.raster import BEHIND, Pixels, count_deep_points, count_points, paint_points

_OUTLINED = 600
_SHADED = 30_000
_SHRINKING = 0.14  # Of a marker, for each unit of depth.
_CROWDINGS, _DIAMETERS = [1.3, 2.3, 3.3, 4.3, 5.3], [10.5, 8.5, 5.5, 3.0, 1.7]  # Powers of ten, and pixels.


def rows_within(x: Floats, y: Floats, left: float, right: float, low: float, high: float) -> Ints:
    return np.flatnonzero((x >= left) & (x <= right) & (y >= low) & (y <= high))


def marker_diameter(count: int, frame: Frame) -> float:
    """Smaller as the plot gets more crowded, but never too small to see."""
    style = frame.style
    crowding = max(count, 1) * 300_000 * style.scale**2 / (frame.area.width() * frame.area.height())
    return style.scale * float(np.interp(np.log10(crowding), _CROWDINGS, _DIAMETERS))


@dataclass(frozen=True, eq=False, kw_only=True)
class PointCloud(Figure):
    x: Floats
    y: Floats
    coloring: Coloring
    depth: Floats | None = None  # In a 3-D view, from -2 to 2: near points cover far ones.

    def is_crowded(self, style: Style) -> bool:
        return len(self.x) > style.most_vectors

    def needs_raster(self, style: Style) -> bool:
        return self.is_crowded(style)

    def raster(self, frame: Frame) -> Pixels:
        x, y, codes = as_floats(self.x), as_floats(self.y), self.coloring.codes
        if self.depth is None:
            cells, far_first = count_points(x, y, codes, frame.viewport()), None
        else:
            cells, far_first = count_deep_points(x, y, as_floats(self.depth), codes, frame.viewport())
        visible = int((cells >> 8).sum())
        diameter = marker_diameter(visible, frame) * frame.style.pixel_ratio
        return paint_points(
            cells, self.coloring.color_table(frame.style), diameter, visible > _SHADED, far_first
        )

    def visible_rows(self, frame: Frame) -> Ints:
        return rows_within(self.x, self.y, *frame.limits)

    def draw(self, painter: QPainter, frame: Frame) -> None:
        style = frame.style
        if self.is_crowded(style):
            return
        rows = self.visible_rows(frame)
        codes, colors = self.coloring.codes[rows], self.coloring.color_table(style)
        diameter = marker_diameter(len(rows), frame)
        painter.setPen(
            pen(style.theme.surface, 0.8 * style.scale) if len(rows) <= _OUTLINED else Qt.PenStyle.NoPen
        )
        across, down = frame.x(self.x[rows]), frame.y(self.y[rows])
        if self.depth is None:
            for code in sorted(np.unique(codes).tolist(), key=lambda code: code < BEHIND):
                alike, shape = codes == code, self.coloring.shape(code, style)
                painter.setBrush(color(colors[code]))
                draw_markers(painter, across[alike].tolist(), down[alike].tolist(), shape, diameter)
            return
        brushes = {code: QBrush(color(colors[code])) for code in np.unique(codes).tolist()}
        far_first = np.lexsort((-self.depth[rows], codes < BEHIND))
        markers = codes, across, down, diameter * (1 - _SHRINKING * self.depth[rows])
        for code, x, y, size in zip(*(each[far_first].tolist() for each in markers), strict=True):
            painter.setBrush(brushes[code])
            draw_markers(painter, [x], [y], self.coloring.shape(code, style), size)
