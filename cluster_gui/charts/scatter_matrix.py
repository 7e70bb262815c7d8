"""The scatter matrix: each pair of a few features, with each one's distribution on the diagonal."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from cluster_gui.analysis.profiles import profile
from cluster_gui.charts.coloring import by_labels
from cluster_gui.charts.drawing import color, draw_text, pen, polygon
from cluster_gui.charts.figure import Axis, Frame, Limits
from cluster_gui.charts.points import PointCloud
from cluster_gui.charts.scatter import NO_ROWS
from cluster_gui.core.arrays import Floats, Ints, sample_rows
from cluster_gui.core.text import Text, show
from cluster_gui.data.dataset import Dataset
from cluster_gui.summary.portraits import largest_clusters
from cluster_gui.workspace.clustering import Clustering

USUAL_FEATURES, MOST_FEATURES = 4, 7
_MOST_ROWS = 50_000
_MOST_OUTLINES = 10
_CELL, _FILLED = 0.96, 0.84  # Of a cell's pitch: its frame, and the range of its points.


@dataclass(frozen=True, eq=False, kw_only=True)
class ScatterMatrix(PointCloud):
    """The cell of features i across and j down is centered on (i, last - j)."""

    features: Sequence[str]
    ranges: Sequence[str]
    outlines: Sequence[tuple[int, Floats]]  # A cluster's color, and its histogram of each feature.

    def features_at(self, x: float, y: float) -> tuple[str, str]:
        across, up = np.clip([round(x), round(y)], 0, len(self.features) - 1)
        return self.features[across], self.features[-1 - up]

    def draw_under(self, painter: QPainter, frame: Frame) -> None:
        style, count, half = frame.style, len(self.features), _CELL / 2
        painter.setPen(pen(style.theme.border, style.scale))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for x, y in np.ndindex(count, count):
            painter.drawRect(QRectF(frame.point(x - half, y + half), frame.point(x + half, y - half)))
        for place, text in enumerate(self.ranges):
            level = count - 1 - place
            for ink, histograms in self.outlines:
                edges = np.linspace(-_FILLED / 2, _FILLED / 2, histograms.shape[1] + 1).repeat(2)
                heights = np.pad(histograms[place].repeat(2), 1) * 0.7 - half
                painter.setPen(pen(ink, style.scale))
                painter.setBrush(color(ink, 0.3))
                painter.drawPolygon(polygon(frame.x(place + edges), frame.y(level + heights)))
            draw_text(painter, style, text, frame.point(place, level + half) + QPointF(0, 2), (0.5, 0))


def scatter_matrix(
    clustering: Clustering, features: Sequence[str] = (), selection: Ints = NO_ROWS
) -> ScatterMatrix | None:
    """The matrix of these features, by default of the ones that tell the clusters apart best. For workers."""
    result, data = clustering.result, clustering.result.data
    features = features or profile(result).features[:USUAL_FEATURES]
    if (count := len(features)) < 2:
        return None
    sample = sample_rows(len(data), _MOST_ROWS)
    values = np.column_stack([data.values_of(name)[sample] for name in features])
    low, high, labels = np.nanmin(values, axis=0), np.nanmax(values, axis=0), result.labels[sample]
    shares = np.divide(values - low, high - low, out=np.full(values.shape, 0.5), where=high > low)
    offsets = (shares - 0.5) * _FILLED
    cells = [(across, down) for across, down in np.ndindex(count, count) if across != down]
    coloring = by_labels(labels, clustering.slots, clustering.name, numbered=clustering.is_renamed)
    coloring = coloring.with_selection(np.flatnonzero(np.isin(data.rows[sample], selection)))
    clusters, bins = largest_clusters(result.sizes, _MOST_OUTLINES), int(np.clip(np.sqrt(len(sample)), 8, 30))
    spreads = [column for cluster in clusters for column in shares[labels == cluster].T]
    histograms = np.reshape([np.histogram(column, bins, (0, 1))[0] for column in spreads], (-1, count, bins))
    sampled = Text("sample of {rows} rows", rows=len(sample)) if len(sample) < len(data) else ""
    tallest = histograms.max(axis=(0, 2), initial=1)[:, None]
    return ScatterMatrix(
        name=Text("Scatter matrix"),
        bounds=Limits(-0.5, count - 0.5, -0.5, count - 0.5),
        x_axis=Axis(sampled, features.__getitem__, count, fixed=True),
        y_axis=Axis(name_of=lambda level: features[-1 - level], count=count, fixed=True),
        legend=coloring.legend,
        x=np.concatenate([across + offsets[:, across] for across, _ in cells]),
        y=np.concatenate([count - 1 - down + offsets[:, down] for _, down in cells]),
        coloring=replace(coloring, codes=np.tile(coloring.codes, len(cells))),
        features=features,
        ranges=[_range(data, *each) for each in zip(features, low, high, strict=True)],
        outlines=[
            (clustering.color(cluster), each / tallest)
            for cluster, each in zip(clusters, histograms, strict=True)
        ],
    )


def _range(data: Dataset, feature: str, low: float, high: float) -> str:
    lexicon = data.encoding.lexicons.get(feature)
    return " – ".join(show(lexicon.cell(end) if lexicon else end) for end in (low, high))
