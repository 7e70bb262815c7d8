"""A feature along the order of the rows, with each segment's mean: the picture of an ordered partition."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtGui import QPainter

from cluster_gui.charts.coloring import by_labels
from cluster_gui.charts.drawing import draw_lines, pen, polygon
from cluster_gui.charts.figure import Axis, Frame, Limits, padded
from cluster_gui.charts.points import PointCloud
from cluster_gui.charts.scatter import scene_slots
from cluster_gui.core.arrays import Floats, Ints, as_floats
from cluster_gui.core.charts import RowOrder
from cluster_gui.core.text import Text
from cluster_gui.methods.steps import Scene
from cluster_gui.workspace.clustering import Clustering

_MOST_JOINED = 300  # Through more points, a line only smears them.
_MOST_SEGMENTS = 200
_OVERHANG = 0.4  # Of a mean's line beyond its first and last row, which leaves a gap at each cut.


@dataclass(frozen=True, eq=False, kw_only=True)
class RowOrderFigure(PointCloud):
    starts: Ints
    ends: Ints
    means: Floats

    def draw_under(self, painter: QPainter, frame: Frame) -> None:
        style = frame.style
        if len(self.x) <= _MOST_JOINED:
            painter.setPen(pen(style.theme.muted, style.scale, opacity=0.5))
            painter.drawPolyline(polygon(frame.x(self.x), frame.y(self.y)))

    def draw(self, painter: QPainter, frame: Frame) -> None:
        super().draw(painter, frame)
        style, is_few = frame.style, len(self.x) <= _MOST_JOINED
        inks = self.coloring.color_table(style)[self.coloring.codes[self.starts]]
        lefts, rights = frame.x(as_floats(self.starts - _OVERHANG)), frame.x(as_floats(self.ends + _OVERHANG))
        heights = frame.y(self.means)
        for segment, ink in enumerate(inks[:_MOST_SEGMENTS].tolist()):
            own = slice(segment, segment + 1)
            painter.setPen(pen(ink if is_few else style.theme.text, 1.5 * style.scale))
            draw_lines(painter, lefts[own], heights[own], rights[own], heights[own])


def row_order_figure(clustering: Clustering, chart: RowOrder, scene: Scene | None = None) -> RowOrderFigure:
    """With a `scene`, the segments are that step's."""
    result, count = clustering.result, len(chart.order)
    labels = (scene.labels if scene else result.labels)[chart.order]
    starts = np.append(0, np.flatnonzero(np.diff(labels)) + 1)
    sizes = np.diff(starts, append=count)
    placed = labels[starts] >= 0
    margin = 0.6 + count * 0.01
    return RowOrderFigure(
        name=Text("The rows in order"),
        bounds=Limits(
            -margin, count - 1 + margin, *padded(float(chart.values.min()), float(chart.values.max()), 0.15)
        ),
        x_axis=Axis(
            name_of=lambda place: result.data.name(chart.order[place]),
            count=count,
            spare_names=True,
            fixed=True,
        ),
        y_axis=Axis(chart.title, fixed=True),
        x=np.arange(float(count)),
        y=chart.values,
        coloring=by_labels(labels, scene_slots(clustering, scene), clustering.name),
        starts=starts[placed],
        ends=(starts + sizes - 1)[placed],
        means=(np.add.reduceat(chart.values, starts) / sizes)[placed],
    )
