"""The silhouette plot: a bar for each point, sorted within its cluster."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPainter

from cluster_gui.analysis.scores import silhouettes_of
from cluster_gui.charts.coloring import Coloring, by_labels
from cluster_gui.charts.drawing import color, draw_text, pen
from cluster_gui.charts.figure import Axis, Figure, Frame, Limits
from cluster_gui.charts.scatter import NO_ROWS
from cluster_gui.core.arrays import Floats, Ints
from cluster_gui.core.sheet import decimals
from cluster_gui.core.text import Text
from cluster_gui.summary.portraits import largest_clusters
from cluster_gui.workspace.clustering import Clustering

MOST_BARS, MOST_CLUSTERS = 1000, 100
_NAMED_BARS = 200


@dataclass(frozen=True, eq=False, kw_only=True)
class SilhouettePlot(Figure):
    levels: Ints  # Each bar's place, from the bottom.
    widths: Floats
    rows: Ints  # Each bar's table row.
    coloring: Coloring  # A code for each bar.
    mean: float

    def row_at(self, level: float) -> Ints:
        return self.rows[np.flatnonzero(self.levels == round(level))]

    def draw(self, painter: QPainter, frame: Frame) -> None:
        style, colors = frame.style, self.coloring.color_table(frame.style)
        # Thin bars overlap a little, or antialiasing would leave seams between them.
        height = 0.8 * frame.y_zoom if frame.y_zoom > 6 * style.scale else frame.y_zoom + 0.8
        zero, tops = frame.x(0.0), frame.y(self.levels.astype(float)) - height / 2
        for top, end, code in zip(
            tops.tolist(), frame.x(self.widths).tolist(), self.coloring.codes, strict=True
        ):
            painter.fillRect(QRectF(zero, top, end - zero, height).normalized(), color(colors[code]))
        painter.setPen(pen(style.theme.text, 1.2 * style.scale, dashed=True))
        painter.drawLine(
            QLineF(frame.x(self.mean), frame.area.top(), frame.x(self.mean), frame.area.bottom())
        )
        at = QPointF(frame.x(self.mean) + 6, frame.area.bottom() - 3)
        text = str(Text("mean {value}", value=decimals(self.mean, 3)))
        at, anchor = (at - QPointF(12, 0), (1, 1)) if self.mean > 0.8 else (at, (0, 1))
        draw_text(painter, style, text, at, anchor, ink=style.theme.text, backed=True)


def silhouette_plot(clustering: Clustering, selection: Ints = NO_ROWS) -> SilhouettePlot | None:
    """The result's silhouettes, for workers. With too many points, the bars are evenly spaced quantiles."""
    result, found = clustering.result, silhouettes_of(clustering.result)
    if found is None:
        return None
    labels = result.labels[found.points]
    order = np.lexsort((-found.values, labels))
    clusters = largest_clusters(np.where(np.isnan(found.by_cluster), 0, result.sizes), MOST_CLUSTERS)
    thinning = min(1.0, MOST_BARS / result.sizes[clusters].sum())
    starts, stops = (np.searchsorted(labels[order], clusters, side) for side in ("left", "right"))
    counts = np.minimum(stops - starts, np.ceil(result.sizes[clusters] * thinning)).astype(int)
    spans = zip(starts, stops - 1, counts, strict=True)
    bars = order[np.concatenate([np.linspace(*span) for span in spans]).round().astype(int)]
    gap = max(1, len(bars) // (15 * len(clusters)))
    depths = np.arange(len(bars)) + gap * np.repeat(np.arange(len(clusters)), counts)
    levels, rows = depths[-1] - depths, result.rows[found.points[bars]]
    row_names = map(clustering.document.table.row_name, rows[:_NAMED_BARS].tolist())
    names = dict(zip(levels.tolist(), row_names, strict=False))
    coloring = by_labels(
        labels[bars],
        clustering.slots,
        lambda cluster: f"{clustering.name(cluster)} ({decimals(found.by_cluster[cluster])})",
        numbered=clustering.is_renamed,
    )
    partial_note = Text("The {count} largest clusters", count=MOST_CLUSTERS)
    note = partial_note if result.cluster_count > MOST_CLUSTERS else ""
    return SilhouettePlot(
        name=Text("Silhouette plot"),
        bounds=Limits(min(-0.1, found.values.min() - 0.03), 1.0, -gap - 0.5, levels[0] + 0.5 + gap / 2),
        x_axis=Axis(Text("Silhouette"), fixed=True),
        y_axis=Axis(
            name_of=lambda level: names.get(level, ""),
            count=levels[0] + 1,
            spare_names=True,
            hidden=len(bars) > _NAMED_BARS,
        ),
        legend=coloring.legend,
        note=Text("sample of {rows} rows", rows=found.sampled_rows) if found.sampled_rows else note,
        subject=result.model,
        levels=levels,
        widths=found.values[bars],
        rows=rows,
        coloring=coloring.with_selection(np.flatnonzero(np.isin(rows, selection))),
        mean=found.mean,
    )
