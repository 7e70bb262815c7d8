"""A matrix of distances or similarities in cluster order, so that each cluster is a block on its diagonal."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter

from cluster_gui.charts.drawing import color, draw_text, metrics, pen
from cluster_gui.charts.figure import Axis, Figure, Frame, LegendEntry, Limits, Style
from cluster_gui.core.arrays import NOISE, Floats, Ints, as_ints, sample_rows
from cluster_gui.core.text import Text, format_number
from cluster_gui.data.dataset import Dataset
from cluster_gui.data.matrices import Dissimilarity
from cluster_gui.kernels.drawing.raster import Pixels
from cluster_gui.kernels.drawing.tree_layout import lay_out
from cluster_gui.methods.result import Result
from cluster_gui.workspace.clustering import Clustering

_MOST_CELLS = 900  # More are painted as pixels, and without their figures.
_MOST_OUTLINES = 200
# From the nearest pair to the farthest. It is gray enough for any cluster's color to stand out on it.
_INKS = np.array([(0x1F, 0x2A, 0x44), (0x5B, 0x6F, 0x94), (0xB9, 0xC4, 0xD8), (0xF7, 0xF8, 0xFB)])
_DARK_UNTIL = 0.45

_SHADED_SHARE = 0.97  # Of the distances. An outlier must not leave all the others one shade.
_SAMPLED_ROWS = 500


@dataclass(frozen=True, eq=False, kw_only=True)
class OrderedMatrix(Figure):
    """The first object is at the top left. A cell is one unit wide, around whole coordinates."""

    data: Dataset
    order: Ints
    farthest: float
    blocks: list[tuple[int, int, int]]  # Each cluster's first place in the order, its end and its color.

    def needs_raster(self, style: Style) -> bool:
        return len(self.order) ** 2 > _MOST_CELLS

    def raster(self, frame: Frame) -> Pixels:
        port, count = frame.viewport(), len(self.order)
        across = np.floor(port.left + (np.arange(port.width) + 0.5) / port.x_zoom + 0.5)
        down = count - 1 - np.floor(port.top + (np.arange(port.height) + 0.5) / port.y_zoom + 0.5)
        columns, rows = (self.order[as_ints(places.clip(0, count - 1))] for places in (across, down))
        inks = distance_inks(np.linspace(0, 1, 256)).astype(np.uint32) | np.uint32(0xFF000000)
        pixels = inks[as_ints((self.data.geometry.between(rows, columns) / self.farthest).clip(0, 1) * 255)]
        pixels[(down < 0) | (down >= count)] = 0
        pixels[:, (across < 0) | (across >= count)] = 0
        return pixels

    def draw(self, painter: QPainter, frame: Frame) -> None:
        if not self.needs_raster(frame.style):
            self._draw_cells(painter, frame)
        width = frame.style.scale * 2.5
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for start, stop, ink in self.blocks:
            block = self._cell(frame, start, start).united(self._cell(frame, stop - 1, stop - 1))
            for stroke in pen(frame.style.theme.surface, 1.8 * width), pen(ink, width):
                painter.setPen(stroke)
                painter.drawRect(block.adjusted(width / 2, width / 2, -width / 2, -width / 2))

    def _cell(self, frame: Frame, row: int, column: int) -> QRectF:
        level = len(self.order) - 1 - row
        return QRectF(frame.point(column - 0.5, level + 0.5), frame.point(column + 0.5, level - 0.5))

    def _draw_cells(self, painter: QPainter, frame: Frame) -> None:
        style, own = frame.style, self.data.own_columns
        assert own is not None
        shares = self.data.points[np.ix_(self.order, own[self.order])] / self.farthest
        written = [self.data.table.by_name[self.data.features[place]].values for place in own[self.order]]
        texts = [list(map(format_number, column[self.data.rows[self.order]])) for column in written]
        widest = max(metrics(style).horizontalAdvance(text) for column in texts for text in column)
        has_room = widest + 4 < frame.x_zoom and frame.y_zoom > style.font_pixels + 2
        inks = distance_inks(shares)
        for (row, column), share in np.ndenumerate(shares):
            cell = self._cell(frame, row, column)
            painter.fillRect(cell.adjusted(0.5, 0.5, -0.5, -0.5), color(int(inks[row, column])))
            if has_room:
                ink = "#ffffff" if share < _DARK_UNTIL else "#1c2128"
                draw_text(painter, style, texts[column][row], cell.center(), ink=ink)

    def pair_at(self, x: float, y: float) -> Ints:
        """The two points that a cell lies between; none outside the matrix."""
        places = np.unique([round(x), len(self.order) - 1 - round(y)])
        return self.order[places] if places[0] >= 0 and places[-1] < len(self.order) else places[:0]


def distance_inks(shares: Floats) -> Ints:
    red, green, blue = (as_ints(np.interp(shares, np.linspace(0, 1, len(_INKS)), each)) for each in _INKS.T)
    return red << 16 | green << 8 | blue


def ordered_matrix(clustering: Clustering) -> OrderedMatrix | None:
    """For workers; None unless the data is a matrix."""
    result = clustering.result
    data = result.data
    if not data.is_matrix:
        return None
    order, count = _cluster_order(result), len(data)
    labels = result.labels[order]
    starts = np.flatnonzero(np.diff(labels, prepend=NOISE - 1)).tolist()
    blocks = [
        (start, stop, clustering.color(int(labels[start])))
        for start, stop in pairwise([*starts, count])
        if labels[start] != NOISE
    ]
    sample = data.points[sample_rows(count, _SAMPLED_ROWS)]
    farthest = float(np.quantile(sample, _SHADED_SHARE, method="higher") or sample.max() or 1.0)
    likeness = data.encoding.stage(Dissimilarity)
    shares = np.linspace(0, 1, 5)
    figures = likeness.undo(shares * farthest) if likeness else shares * farthest
    return OrderedMatrix(
        name=Text("Matrix in cluster order"),
        bounds=Limits(-0.5, count - 0.5, -0.5, count - 0.5),
        x_axis=Axis(
            likeness.name if likeness else Text("Distance"),
            name_of=lambda place: data.name(order[place]),
            count=count,
            spare_names=True,
        ),
        y_axis=Axis(name_of=lambda level: data.name(order[-1 - level]), count=count, spare_names=True),
        legend=[
            LegendEntry(format_number(figure), int(ink), "square")
            for figure, ink in zip(figures, distance_inks(shares), strict=True)
        ],
        subject=(clustering.document.lineage, count),
        data=data,
        order=order,
        farthest=farthest,
        blocks=blocks if len(blocks) <= _MOST_OUTLINES else [],
    )


def _cluster_order(result: Result) -> Ints:
    """That of the tree's leaves; else by cluster, along the map's first axis, and noise last."""
    if result.tree is not None and len(result.tree) and not result.noise_count:
        return lay_out(result.tree).leaves
    groups = np.where(result.labels == NOISE, result.cluster_count, result.labels)
    return np.lexsort((result.data.geometry.points[:, 0], groups))
