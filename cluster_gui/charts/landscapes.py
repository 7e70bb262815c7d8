"""Charts in which clusters are valleys: the reachability plot and the U-matrix."""

from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from cluster_gui.charts.drawing import color, pen
from cluster_gui.charts.figure import Axis, Figure, Frame, Handle, LegendEntry, Limits
from cluster_gui.charts.ordered_matrix import distance_inks
from cluster_gui.core.arrays import NOISE, Floats, Ints, as_ints
from cluster_gui.core.charts import Reachability, UMatrix
from cluster_gui.core.text import Text, format_number
from cluster_gui.methods.steps import Scene
from cluster_gui.workspace.clustering import Clustering

_MOST_BARS = 1500
_SPIKE = 4  # A bar is cut off at this many times the height that most stay under.
_MOST = 0.95


@dataclass(frozen=True, eq=False, kw_only=True)
class ReachabilityFigure(Figure):
    edges: Floats
    heights: Floats
    inks: Ints

    def draw(self, painter: QPainter, frame: Frame) -> None:
        edges, tops, floor = frame.x(self.edges), frame.y(self.heights), frame.point(0, 0).y()
        gap = 1.0 if frame.x_zoom > 5 else -0.6  # Thin bars overlap, so that no seam shows.
        for left, right, top, ink in zip(edges[:-1], edges[1:], tops, self.inks.tolist(), strict=True):
            painter.fillRect(QRectF(left + gap / 2, top, right - left - gap, floor - top), color(ink))


def reachability_figure(
    clustering: Clustering, chart: Reachability, scene: Scene | None = None
) -> ReachabilityFigure:
    """Where the points outnumber the bars, a bar shows the highest of its run.

    With a `scene`, the bars end where the walk has come to, and tell no cluster before it is found.
    """
    result, count = clustering.result, len(chart.order)
    known = np.append(chart.heights[np.isfinite(chart.heights)], 0.0)
    highest = min(known.max(), _SPIKE * np.quantile(known, _MOST) or np.inf)
    top = 1.15 * float(max(highest, chart.line or 0.0)) or 1.0
    runs = np.array_split(np.arange(count), min(count, _MOST_BARS))
    shown = as_ints([run[chart.heights[run].argmax()] for run in runs])
    handle = Handle(Text("Drag to cut at a radius"), y=top / 1.15, y_parameter=chart.parameter, positive=True)
    if chart.line is not None:
        label = Text(
            "cut at {height}: {count} {count:cluster|clusters}", height=chart.line, count=result.cluster_count
        )
        handle = replace(handle, label=label, y=chart.line)
    is_whole = scene is None or scene.revealed is None
    walked = count if scene is None or scene.revealed is None else len(scene.revealed)
    labels = result.labels[chart.order[shown]] if is_whole else np.full(len(shown), NOISE)
    return ReachabilityFigure(
        name=Text("Reachability plot"),
        bounds=Limits(-0.5, count - 0.5, 0.0, top),
        x_axis=Axis(
            Text("Points in the order of the walk"),
            name_of=lambda place: result.data.name(chart.order[place]) if place < walked else "",
            count=count,
            spare_names=True,
            fixed=True,
        ),
        y_axis=Axis(Text("Reachability"), fixed=True),
        handle=handle if is_whole else None,
        edges=np.append([run[0] for run in runs], count) - 0.5,
        heights=np.where(shown < walked, chart.heights[shown].clip(max=top), 0.0),
        inks=as_ints([*map(clustering.color, labels.tolist())]),
    )


@dataclass(frozen=True, eq=False, kw_only=True)
class UMatrixFigure(Figure):
    shades: Ints
    dots: dict[tuple[int, int], int]  # The color of each unit that has points.

    def draw(self, painter: QPainter, frame: Frame) -> None:
        for (row, col), shade in np.ndenumerate(self.shades):
            cell = QRectF(frame.point(col + 0.5, row + 1.5), frame.point(col + 1.5, row + 0.5))
            painter.fillRect(cell.adjusted(0.3, 0.3, -0.3, -0.3), color(int(shade)))
        radius = 0.28 * min(frame.x_zoom, frame.y_zoom)
        painter.setPen(pen(frame.style.theme.surface, min(frame.style.scale, radius / 3)))
        for (row, col), ink in self.dots.items():
            painter.setBrush(color(ink))
            painter.drawEllipse(frame.point(col + 1, row + 1), radius, radius)


def u_matrix_figure(clustering: Clustering, chart: UMatrix) -> UMatrixFigure:
    """Dark ridges part the clusters."""
    (rows, cols), widest, shares = chart.gaps.shape, float(chart.gaps.max()) or 1.0, np.linspace(0, 1, 3)
    return UMatrixFigure(
        name=Text("U-matrix"),
        bounds=Limits(0.5, cols + 0.5, 0.5, rows + 0.5),
        x_axis=Axis(Text("Map units, shaded by the distance to their neighbors"), whole=True, fixed=True),
        y_axis=Axis(whole=True, fixed=True),
        legend=[
            LegendEntry(format_number(share * widest), int(ink), "square")
            for share, ink in zip(shares, distance_inks(1 - shares), strict=True)
        ],
        shades=distance_inks(1 - chart.gaps / widest),
        dots={
            (row, col): clustering.color(int(cluster))
            for (row, col), cluster in np.ndenumerate(chart.clusters)
            if cluster != NOISE
        },
    )
