"""Each row as a thin line across the features, under the mean of its cluster."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPen

from cluster_gui.analysis.colors import color_of
from cluster_gui.charts.coloring import Coloring
from cluster_gui.charts.drawing import color, pen, polygon
from cluster_gui.charts.figure import Axis, Figure, Frame, Limits, Style, padded
from cluster_gui.charts.scatter import NO_ROWS, cluster_coloring
from cluster_gui.core.arrays import Floats, Ints, as_floats
from cluster_gui.core.memo import once_per_object
from cluster_gui.core.progress import checkpoint
from cluster_gui.core.table import Layout
from cluster_gui.core.text import Text
from cluster_gui.data.dataset import Dataset
from cluster_gui.data.sequences import curve_columns, numbers_in
from cluster_gui.data.settings import PER_ROW
from cluster_gui.data.stages import PER_ROW_STAGES, Unfit
from cluster_gui.kernels.drawing.raster import BEHIND, Pixels
from cluster_gui.kernels.drawing.strands import paint_strands
from cluster_gui.methods.steps import Scene
from cluster_gui.summary.portraits import largest_clusters
from cluster_gui.workspace.clustering import Clustering

_MOST_MEANS = 30
_JAGGED = 30  # Pixels up and down for each one across.
_SEGMENTS_FOR_A_MARKER = 2  # So many take as long to draw.
_FADED_WEIGHT = 0.3
_SELECTED_WEIGHT = 8.0
_FEW_CURVES = 30  # Up to here each is drawn at the greatest opacity.
_OPACITIES = (0.12, 0.55)
_DASHES: tuple[list[float], ...] = (
    [],
    [4, 1.5],
    [1, 1],
    [5, 1.5, 1, 1.5],
)  # In print, so that the means differ without color too.


class _Curves(NamedTuple):
    axis: Axis
    places: Floats
    values: Floats  # A row for each place, and a column for each point.
    title: Text | str


@dataclass(frozen=True, eq=False, kw_only=True)
class RowCurves(Figure):
    places: Floats
    values: Floats
    coloring: Coloring  # A code for each point.
    has_selection: bool
    means: list[tuple[Floats, int]]  # Each with its color.

    def needs_raster(self, style: Style) -> bool:
        return self.values.size > _SEGMENTS_FOR_A_MARKER * style.most_vectors

    def raster(self, frame: Frame) -> Pixels:
        codes, style = self.coloring.codes, frame.style
        colors = self.coloring.color_table(style)[codes]
        weights = np.where(codes < BEHIND, _SELECTED_WEIGHT if self.has_selection else 1.0, _FADED_WEIGHT)
        if self.has_selection:  # However few they are, the selected show through the others.
            weights[codes < BEHIND] *= max(1.0, len(codes) / np.count_nonzero(codes < BEHIND) / 20)
        inks = as_floats(np.column_stack([colors >> 16, colors >> 8 & 255, colors & 255, weights]))
        thickness = max(1.0, 0.8 * style.pixel_ratio * style.scale)
        return paint_strands(self.places, self.values, inks, thickness, frame.viewport())

    def draw(self, painter: QPainter, frame: Frame) -> None:
        style, across = frame.style, frame.x(self.places)
        if not self.needs_raster(style):
            self._draw_rows(painter, frame, across)
        travel = max((np.abs(np.diff(frame.y(mean))).sum() for mean, _ in self.means), default=0.0)
        if min(len(across), travel / _JAGGED) > frame.area.width() and not style.for_print:
            self._draw_dense_means(painter, frame, across)
            return
        lines = [(polygon(across, frame.y(mean)), ink) for mean, ink in self.means]
        painter.setPen(pen(style.theme.surface, 5 * style.scale))
        for line, _ in lines:
            painter.drawPolyline(line)
        for place, (line, ink) in enumerate(lines):
            stroke = pen(ink, 2.6 * style.scale)
            if style.for_print and (dashes := _DASHES[place % len(_DASHES)]):
                stroke.setDashPattern(dashes)
            painter.setPen(stroke)
            painter.drawPolyline(line)

    def _draw_dense_means(self, painter: QPainter, frame: Frame, across: Floats) -> None:
        """Hairlines through each pixel column's extremes. Thick lines this dense take seconds to draw."""
        firsts = np.flatnonzero(np.diff(np.clip(across, -1, frame.area.right() + 1) // 1, prepend=np.inf))
        for mean, ink in self.means:
            extremes = np.column_stack([np.minimum.reduceat(mean, firsts), np.maximum.reduceat(mean, firsts)])
            painter.setPen(pen(ink, 0))
            painter.drawPolyline(polygon(across[firsts].repeat(2), frame.y(extremes.ravel())))

    def _draw_rows(self, painter: QPainter, frame: Frame, across: Floats) -> None:
        codes, colors = self.coloring.codes, self.coloring.color_table(frame.style)
        opacity = float(np.clip(_OPACITIES[1] * (_FEW_CURVES / len(codes)) ** 0.4, *_OPACITIES))
        for point in np.argsort(codes < BEHIND, kind="stable").tolist():
            is_selected = self.has_selection and codes[point] < BEHIND
            ink = color(colors[codes[point]], 1.0 if is_selected else opacity)
            painter.setPen(QPen(ink, frame.style.scale, c=Qt.PenCapStyle.FlatCap))
            painter.drawPolyline(polygon(across, frame.y(self.values[:, point])))

    def nearest(self, x: float, y: float, reach: float) -> Ints:
        """The point whose curve passes nearest above or below a position, if within `reach`."""
        at = float(np.interp(x, self.places, np.arange(len(self.places))))
        before = min(int(at), len(self.places) - 2)
        low, high = self.values[before : before + 2]
        gaps = np.abs(low + (at - before) * (high - low) - y)
        return np.flatnonzero(gaps <= min(gaps.min(), reach))[:1]


def row_curves(
    clustering: Clustering, scene: Scene | None = None, selection: Ints = NO_ROWS
) -> RowCurves | None:
    """For workers; None unless there are two features of numbers, each with a meaning of its own."""
    result = clustering.result
    table = result.data.table
    if table.layout is not Layout.POINTS or len(curve_columns(table)) < 2:
        return None
    axis, places, values, title = _curves_of(result.data)
    listed = np.zeros(len(table), np.bool_)
    listed[result.rows] = True
    slots, coloring = cluster_coloring(clustering, scene, (), listed)
    labels = scene.labels if scene else result.labels
    sizes = np.bincount(labels[labels >= 0])
    means = [
        (values @ (labels == cluster) / sizes[cluster], color_of(int(slots[cluster])))
        for cluster in largest_clusters(sizes, _MOST_MEANS).tolist()
        if sizes[cluster]
    ]
    coloring = coloring.with_selection(selection)
    return RowCurves(
        name=Text("Curves", context="of the rows"),
        bounds=Limits(*padded(places[0], places[-1], 0.015), *padded(values.min(), values.max())),
        x_axis=axis,
        y_axis=Axis(title),
        legend=coloring.legend,
        keeps_legend_room=scene is not None,
        subject=(clustering.document.lineage, result.data.features, title),
        places=places,
        values=values,
        coloring=replace(coloring, codes=coloring.codes[result.rows]),
        has_selection=bool(len(np.intersect1d(selection, result.rows))) if len(selection) else False,
        means=means,
    )


@once_per_object
def _curves_of(data: Dataset) -> _Curves:
    """In the table's own units, unless the rows are compared by their shapes."""
    names = [column.name for column in curve_columns(data.table)]
    places, per_row = numbers_in(names), data.preparation.per_row
    if places is not None and places[0] > places[-1]:
        names, places = names[::-1], places[::-1]
    values = np.empty((len(names), len(data)))
    for place, name in enumerate(names):
        checkpoint()
        values[place] = data.values_of(name)
    title: Text | str = ""
    if per_row != "none":
        rows = as_floats(values.T)
        with suppress(Unfit):  # Only a transform made them fit.
            values = as_floats(PER_ROW_STAGES[per_row].fit(rows, np.arange(len(names))).apply(rows).T)
            title = PER_ROW.options[per_row]
    if places is None:
        axis = Axis(label_of=lambda place: names[int(place)] if 0 <= place < len(names) else "", whole=True)
        return _Curves(axis, np.arange(len(names), dtype=np.float64), values, title)
    unit = re.sub(r"[-\d.]+", "", names[0]).strip(" _")
    return _Curves(Axis(unit, whole=not (places % 1).any()), as_floats(places), values, title)
