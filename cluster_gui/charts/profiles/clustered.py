"""The clustered heat map: every row on every feature, with a dendrogram for each of the two."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QMarginsF, QPointF, QRectF
from PySide6.QtGui import QPainter

from cluster_gui.analysis.colors import NOISE_COLOR, PALETTE_SIZE, palette
from cluster_gui.analysis.memo import once_per_result
from cluster_gui.analysis.naming import NamedResult
from cluster_gui.analysis.two_way import cluster_both_ways
from cluster_gui.charts.coloring import by_labels
from cluster_gui.charts.dendrogram import branches
from cluster_gui.charts.drawing import color, draw_lines, pen
from cluster_gui.charts.figure import Axis, Figure, Frame, Limits, Style
from cluster_gui.charts.profiles.shades import REACH, draw_scale, shades
from cluster_gui.core.arrays import AnyArray, Flags, Ints
from cluster_gui.core.progress import checkpoint
from cluster_gui.core.table import ABSENT
from cluster_gui.core.text import Text, show
from cluster_gui.kernels.drawing.raster import Pixels
from cluster_gui.kernels.drawing.tree_layout import TreeLayout, lay_out

_MOST_BRANCHES = 2000
_FINEST_BRANCH = 0.75  # In page units. A narrower one is drawn as a single stem.
# In font sizes.
_ROW_TREE, _COLUMN_TREE, _STRIP, _GAP = 7, 4.5, 0.9, 0.25
_AROUND = 18  # The height of all but the rows.
_LIGHT_BRANCHES = 150  # With more, the pen is a hairline.
_SHADES = 255
_FEW_COLUMNS = 40  # All of them have their names, so only the rows zoom.
_both_ways = once_per_result(cluster_both_ways)


@dataclass(frozen=True, eq=False, kw_only=True)
class ClusteredHeatMap(Figure):
    """Cell (x, y) is the leaves at these places of the two trees."""

    scores: AnyArray  # By y and x.
    rows: Ints  # The table row at each y, and `inks` its cluster's color.
    inks: Ints
    row_tree: TreeLayout
    column_tree: TreeLayout

    def surroundings(self, style: Style) -> QMarginsF:
        em = style.font_pixels
        return QMarginsF(0, (_COLUMN_TREE + _GAP) * em, (_STRIP + _ROW_TREE + 2 * _GAP) * em, 0)

    def height_for(self, width: float, style: Style) -> float:
        return min(width, (_AROUND + 2 * len(self.rows)) * style.font_pixels)

    def needs_raster(self, style: Style) -> bool:
        return True

    def raster(self, frame: Frame) -> Pixels:
        """Where cells share a pixel, it has their mean."""
        port, (left, right, bottom, top) = frame.viewport(), frame.limits
        pooled, rows_inside = _pooled(self.scores, bottom, top, port.height)
        checkpoint()
        pooled, columns_inside = _pooled(pooled.T, left, right, port.width)
        inks = shades(np.linspace(-REACH, REACH, _SHADES), frame.style.theme).astype(np.uint32) | 0xFF000000
        steps = (pooled.T.clip(-REACH, REACH) + REACH) * ((_SHADES - 1) / 2 / REACH) + 0.5
        pixels = np.where(rows_inside[:, None] & columns_inside, inks[steps.astype(np.uint8)], np.uint32(0))
        return np.ascontiguousarray(pixels[::-1])

    def draw_around(self, painter: QPainter, frame: Frame) -> None:
        area, em = frame.area, frame.style.font_pixels
        strip = QRectF(area.right() + _GAP * em, area.top(), _STRIP * em, area.height())
        self._draw_strip(painter, frame, strip)
        beside = QRectF(strip.right() + _GAP * em, area.top(), _ROW_TREE * em, area.height())
        above = QRectF(area.left(), area.top() - (_COLUMN_TREE + _GAP) * em, area.width(), _COLUMN_TREE * em)
        _draw_tree(painter, frame, self.row_tree, beside, sideways=True)
        _draw_tree(painter, frame, self.column_tree, above, sideways=False)
        if frame.style.legend:
            corner = QRectF(QPointF(strip.left(), above.top()), QPointF(frame.page.right(), above.bottom()))
            draw_scale(painter, frame.style, corner.center(), min(9 * em, corner.width() - 7 * em))

    def _draw_strip(self, painter: QPainter, frame: Frame, strip: QRectF) -> None:
        """The cluster of the row at each pixel, in runs."""
        count = frame.viewport().height
        edges = np.linspace(frame.limits.top, frame.limits.bottom, count + 1)
        places = np.floor((edges[:-1] + edges[1:]) / 2 + 0.5).clip(-1, len(self.inks)).astype(np.int64)
        inks = np.append(self.inks, ABSENT)[places]
        starts = np.flatnonzero(np.diff(inks, prepend=ABSENT - 1)).tolist()
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        for start, stop in zip(starts, [*starts[1:], count], strict=True):
            if inks[start] != ABSENT:
                corner = QPointF(strip.left(), frame.y(float(edges[start])))
                painter.fillRect(
                    QRectF(corner, QPointF(strip.right(), frame.y(float(edges[stop])))), color(inks[start])
                )
        painter.restore()


def clustered_heat_map(named: NamedResult) -> ClusteredHeatMap | None:
    result, data = named.result, named.result.data
    if not (found := _both_ways(result)):
        return None
    row_tree, column_tree = lay_out(found.row_tree), lay_out(found.column_tree)
    points, axes = found.points[row_tree.leaves], found.axes[column_tree.leaves]
    rows, labels = data.rows[points], result.labels[points]
    sizes = np.append(result.sizes, result.noise_count)
    coloring = by_labels(
        labels,
        named.slots,
        lambda label: f"{named.name(label)} ({show(sizes[label])})",
        numbered=named.is_renamed,
    )
    sampled = len(points) < len(data)
    return ClusteredHeatMap(
        name=Text("Clustered heat map"),
        bounds=Limits(-0.5, len(axes) - 0.5, -0.5, len(points) - 0.5),
        x_axis=Axis(
            name_of=lambda place: data.axes[axes[place]],
            count=len(axes),
            spare_names=True,
            fixed=len(axes) <= _FEW_COLUMNS,
        ),
        y_axis=Axis(
            Text("sample of {rows} rows", rows=len(points)) if sampled else "",
            lambda place: data.table.row_name(int(rows[place])),
            len(points),
            spare_names=True,
        ),
        legend=coloring.legend,
        subject=result.model,
        scores=found.scores[np.ix_(row_tree.leaves, column_tree.leaves)],
        rows=rows,
        inks=np.append(palette()[named.slots % PALETTE_SIZE], NOISE_COLOR)[labels],
        row_tree=row_tree,
        column_tree=column_tree,
    )


def _pooled(cells: AnyArray, low: float, high: float, pixels: int) -> tuple[AnyArray, Flags]:
    """The mean of the lines in each pixel from `low` to `high`, and whether a pixel has any."""
    edges = np.floor(np.linspace(low, high, pixels + 1) + 0.5)
    inside = (edges[:-1] < len(cells)) & (edges[1:] >= 0)
    starts = edges[:-1].clip(0, len(cells) - 1).astype(np.int64)
    stop = int(np.clip(edges[-1], starts[-1] + 1, len(cells)))
    counts = np.diff(starts, append=stop).clip(1).astype(np.float32)
    return np.add.reduceat(cells[:stop], starts) / counts[:, None], inside


def _draw_tree(painter: QPainter, frame: Frame, tree: TreeLayout, box: QRectF, *, sideways: bool) -> None:
    """The highest merges among those in view that are wide enough to see."""
    count, style = len(tree.leaves), frame.style
    places = frame.y(tree.places) if sideways else frame.x(tree.places)
    start, stop = (box.top(), box.bottom()) if sideways else (box.left(), box.right())
    ends = np.sort(places[tree.children], axis=1)
    wide = ends[:, 1] - ends[:, 0] >= _FINEST_BRANCH
    merges = np.flatnonzero(wide & (ends[:, 1] >= start) & (ends[:, 0] <= stop))[-_MOST_BRANCHES:]
    drawn = np.zeros(len(places), np.bool_)
    drawn[count:] = wide
    reach = np.where(drawn, tree.heights, 0.0) / (tree.heights.max() or 1.0)
    heights = (
        box.left() + reach * (box.width() - 1) if sideways else box.bottom() - reach * (box.height() - 1)
    )
    painter.save()
    painter.setClipRect(box)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, not style.interactive)
    thin = len(merges) > _LIGHT_BRANCHES and not style.interactive
    painter.setPen(pen(style.theme.muted, (0.5 if thin else 1.0) * style.scale))
    draw_lines(painter, *branches(tree._replace(places=places, heights=heights), merges, sideways=sideways))
    painter.restore()
