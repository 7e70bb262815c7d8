"""A parameter's curves, the decision graph, and the curve of a replay's criterion."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter

from cluster_gui.charts.coloring import by_labels
from cluster_gui.charts.drawing import color, draw_markers, draw_text, pen, polygon, text_box
from cluster_gui.charts.figure import Axis, Figure, Frame, Handle, Limits, padded
from cluster_gui.charts.labels import LabelPlacer
from cluster_gui.charts.points import PointCloud
from cluster_gui.charts.scatter import scene_slots
from cluster_gui.core.arrays import Floats, Ints
from cluster_gui.core.charts import Curve, DecisionGraph
from cluster_gui.core.parameters import Integer, Number
from cluster_gui.core.text import Text, format_number
from cluster_gui.data.dataset import TABLE_ROWS
from cluster_gui.methods.result import Result
from cluster_gui.methods.steps import Scene
from cluster_gui.workspace.clustering import Clustering
from cluster_gui.workspace.replay import Replay

_MOST_RINGED = 200
_NUMBERS_SHARE = 0.2  # Of a criterion's range, added below it for the rounds' numbers.
_DOT = 7  # A diameter.
_MOST_VALUES = 8
_FEWEST_PLACES = 4  # Along a criterion's axis, which so holds still through a short exercise.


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
    point_names: Sequence[str] = ()

    def draw(self, painter: QPainter, frame: Frame) -> None:
        super().draw(painter, frame)
        colors = self.coloring.color_table(frame.style)
        painter.setPen(pen(frame.style.theme.text, frame.style.scale))
        for peak in self.peaks[:_MOST_RINGED].tolist():
            painter.setBrush(color(colors[self.coloring.codes[peak]]))
            painter.drawEllipse(
                frame.point(self.x[peak], self.y[peak]), 5 * frame.style.scale, 5 * frame.style.scale
            )
        if self.point_names:
            rows = self.visible_rows(frame)
            rows = rows[np.argsort(-self.y[rows], kind="stable")].tolist()  # The high ones matter most.
            labels = LabelPlacer(painter, frame, [frame.point(self.x[row], self.y[row]) for row in rows])
            for row, point in zip(rows, labels.points, strict=True):
                labels.write(self.point_names[row], point)


def decision_figure(
    clustering: Clustering, chart: DecisionGraph, scene: Scene | None = None
) -> DecisionFigure:
    """With a `scene`, only the points that are measured by then, and no peak before it is chosen."""
    result = clustering.result
    labels, delta = scene.labels if scene else result.labels, chart.delta
    if scene and scene.revealed is not None:
        known = np.isin(np.arange(len(delta)), scene.revealed)
        delta = np.where(result.reading.values(known), delta, np.nan)
    is_decided = not scene or scene.revealed is None
    count = Text("{count} {count:center|centers}", count=result.cluster_count)
    coloring = by_labels(labels, scene_slots(clustering, scene), clustering.name)
    return DecisionFigure(
        name=Text("Decision graph"),
        bounds=Limits(*_range(chart.density, 0.06), *_range(chart.delta, 0.12)),
        x_axis=Axis(Text("Density ρ"), fixed=True),
        y_axis=Axis(Text("Distance δ"), fixed=True),
        handle=Handle(count, *chart.corner, *chart.parameters) if is_decided else None,
        subject=result.unfinished,
        x=chart.density,
        y=delta,
        coloring=coloring,
        peaks=chart.peaks if is_decided else chart.peaks[:0],
        point_names=result.data.names() if len(result.data) <= TABLE_ROWS else (),
    )


@dataclass(frozen=True, eq=False, kw_only=True)
class CriterionFigure(CurveFigure):
    """It has no axes. Its dots are counted below, and have their values; of many, the two ends do."""

    places: int

    def draw(self, painter: QPainter, frame: Frame) -> None:
        style, latest = frame.style, slice(None, -_MOST_VALUES - 1, -1)
        x, y, accent = frame.x(self.x), frame.y(self.y), style.theme.accent
        points = [QPointF(across, down) for across, down in zip(x[latest], y[latest], strict=True)]
        labels = LabelPlacer(painter, frame, points)
        for later, earlier in pairwise(points):
            labels.avoid_line(earlier, later)
        painter.setPen(pen(accent, 1.5 * style.scale))
        painter.drawPolyline(polygon(x, y))
        painter.setBrush(color(style.theme.surface))
        if frame.x_zoom > _DOT * style.scale:
            draw_markers(painter, x, y, "circle", _DOT * style.scale)
        painter.setBrush(color(accent))
        draw_markers(painter, x[-1:], y[-1:], "circle", _DOT * style.scale)
        stride = math.ceil(2 * style.font_pixels / frame.x_zoom)
        for number in range(self.places, 0, -stride):
            below = QPointF(frame.x(number), frame.area.bottom() - style.font_pixels)
            draw_text(painter, style, str(number), below)
            labels.reserve(text_box(style, str(number), below))
        values = [*map(format_number, self.y[latest])]
        if len(self.y) > _MOST_VALUES:
            values, points = [values[0], format_number(self.y[0])], [points[0], QPointF(x[0], y[0])]
        for value in dict.fromkeys(values):
            labels.write(value, points[values.index(value)], ink=style.theme.text)


def criterion_figure(replay: Replay, step: int) -> CriterionFigure | None:
    """The criterion up to this step. The axes tell nothing of the values to come."""
    if not (criteria := replay.criteria(len(replay))):
        return None
    so_far = replay.criteria(step)
    y = np.array([each.value for each in so_far])
    x, known = np.arange(1.0, len(y) + 1), np.isfinite(y)
    if len({*map(format_number, y[known])}) == 1:  # A curve must not swing between figures that read alike.
        y[known] = y[known][-1]
    bottom, top = _range(y[known], 0.3)
    places = max(len(y), _FEWEST_PLACES)
    return CriterionFigure(
        name=(so_far or criteria)[0].name,
        bounds=Limits(1 - 0.12 * places, 1.15 * places, bottom - _NUMBERS_SHARE * (top - bottom), top),
        x_axis=Axis(hidden=True, fixed=True),
        y_axis=Axis(hidden=True, fixed=True),
        x=x[known],
        y=y[known],
        dotted=True,
        bare=True,
        places=places,
        note="" if known.any() else Text("No value yet"),
    )
