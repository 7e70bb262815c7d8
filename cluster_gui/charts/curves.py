"""The charts whose handle sets a parameter: curves and the decision graph."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter

from cluster_gui.charts.coloring import by_labels
from cluster_gui.charts.drawing import color, draw_markers, pen, polygon
from cluster_gui.charts.figure import Axis, Figure, Frame, Handle, Limits, padded
from cluster_gui.charts.points import PointCloud
from cluster_gui.core.arrays import Floats, Ints
from cluster_gui.core.charts import Curve, DecisionGraph
from cluster_gui.core.parameters import Integer, Number
from cluster_gui.core.text import Text
from cluster_gui.methods.result import Result
from cluster_gui.workspace.clustering import Clustering

_MOST_RINGED = 200


@dataclass(frozen=True, eq=False, kw_only=True)
class CurveFigure(Figure):
    x: Floats
    y: Floats
    dotted: bool

    def draw(self, painter: QPainter, frame: Frame) -> None:
        style, x, y = frame.style, frame.x(self.x), frame.y(self.y)
        painter.setPen(pen(style.theme.muted, 1.5 * style.scale))
        painter.drawPolyline(polygon(x, y))
        if self.dotted:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(color(style.theme.muted))
            draw_markers(painter, x, y, "circle", 6 * style.scale)


def curve_figure(curve: Curve, result: Result) -> CurveFigure:
    """The handle stands at the value that `result` used, and the axis reaches it."""
    parameter = result.algorithm.parameters()[curve.parameter]
    whole = isinstance(parameter, Integer) and not curve.handle_on_y
    positive = isinstance(parameter, Number) and parameter.above_minimum
    value = result.parameters[curve.parameter]
    value = result.cluster_count if value is None else value
    label = Text("{name} = {value}", name=parameter.label, value=value)
    known = np.isfinite(curve.y)
    x, y = curve.x[known], curve.y[known]
    if curve.stepped:
        x, y = np.repeat(x, 2)[1:], np.repeat(y, 2)[:-1]
    across, up = _range(curve.x, 0.025), _range(y, 0.1)
    if curve.handle_on_y and not up[0] <= value <= up[1]:
        up = _range(np.append(y, value), 0.1)
    if not curve.handle_on_y and not across[0] <= value <= across[1]:
        across = _range(np.append(curve.x, value), 0.025)
    return CurveFigure(
        name=curve.title,
        bounds=Limits(*across, *up),
        x_axis=Axis(curve.x_label, whole=whole, fixed=True),
        y_axis=Axis(curve.y_label, whole=curve.stepped, fixed=True),
        handle=Handle(label, y=value, y_parameter=curve.parameter, positive=positive)
        if curve.handle_on_y
        else Handle(label, x=value, x_parameter=curve.parameter, positive=positive),
        note=Text("sample of {rows} rows", rows=curve.sampled_rows) if curve.sampled_rows else "",
        x=x,
        y=y,
        dotted=whole,
    )


def _range(values: Floats, share: float) -> tuple[float, float]:
    return padded(float(values.min()), float(values.max()), share) if len(values) else (0.0, 1.0)


@dataclass(frozen=True, eq=False, kw_only=True)
class DecisionFigure(PointCloud):
    peaks: Ints

    def draw(self, painter: QPainter, frame: Frame) -> None:
        super().draw(painter, frame)
        colors = self.coloring.color_table(frame.style)
        painter.setPen(pen(frame.style.theme.text, frame.style.scale))
        for peak in self.peaks[:_MOST_RINGED].tolist():
            painter.setBrush(color(colors[self.coloring.codes[peak]]))
            painter.drawEllipse(
                frame.point(self.x[peak], self.y[peak]), 5 * frame.style.scale, 5 * frame.style.scale
            )


def decision_figure(clustering: Clustering, chart: DecisionGraph) -> DecisionFigure:
    count = clustering.result.cluster_count
    return DecisionFigure(
        name=Text("Decision graph"),
        bounds=Limits(*_range(chart.density, 0.03), *_range(chart.delta, 0.1)),
        x_axis=Axis(Text("Density ρ"), fixed=True),
        y_axis=Axis(Text("Distance δ"), fixed=True),
        handle=Handle(Text("{count} {count:center|centers}", count=count), *chart.corner, *chart.parameters),
        subject=clustering.result.unfinished,
        x=chart.density,
        y=chart.delta,
        coloring=by_labels(clustering.result.labels, clustering.slots, clustering.name),
        peaks=chart.peaks,
    )
