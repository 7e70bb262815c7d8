"""The heat map of the clusters' means."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from cluster_gui.analysis.profiles import Profiles, profile
from cluster_gui.charts.drawing import color, draw_text, metrics
from cluster_gui.charts.figure import Axis, Figure, Frame, LegendEntry, Limits
from cluster_gui.core.arrays import Floats, Ints
from cluster_gui.core.text import Text, format_number
from cluster_gui.workspace.clustering import Clustering

MOST_FEATURES, MOST_CLUSTERS = 25, 40
# Purple to orange reads alike with any color vision, and neither end is a cluster's blue.
_SCORES = (-2, -1, 0, 1, 2)
_INKS = np.array(
    [(0x5E, 0x4F, 0xA2), (0xB2, 0xAB, 0xD2), (0xF5, 0xF5, 0xF5), (0xFD, 0xB8, 0x63), (0xC4, 0x51, 0x0A)]
)
_DARK_FROM = 1.55
_BAND = 6  # The height of the strip in each cluster's color.


@dataclass(frozen=True, eq=False, kw_only=True)
class HeatMap(Figure):
    """A column for each of `clusters`, then the overall means and F. Features count from the bottom."""

    clusters: Ints
    colors: list[int]
    scores: Floats  # By cluster and feature.
    figures: Floats  # The same, with the two further columns.

    def draw(self, painter: QPainter, frame: Frame) -> None:
        style, gap = frame.style, frame.style.scale
        # A feature shows all of its figures or none.
        widths = [
            max(map(metrics(style).horizontalAdvance, map(format_number, row))) for row in self.figures.T
        ]
        for (place, level), figure in np.ndenumerate(self.figures):
            cell = QRectF(frame.point(place - 0.5, level + 0.5), frame.point(place + 0.5, level - 0.5))
            ink, text = style.theme.text, format_number(figure)
            if place < len(self.clusters):
                score = float(self.scores[place, level])
                painter.fillRect(cell.adjusted(gap, gap, -gap, -gap), QColor(shade(score)))
                ink = "#ffffff" if abs(score) > _DARK_FROM else "#1c2128"
            if widths[level] + 2 < cell.width() and cell.height() > style.font_pixels:
                draw_text(painter, style, text, cell.center(), ink=ink)
        for place, ink_code in enumerate(self.colors):
            corner = QPointF(frame.x(place + 0.5) - gap, frame.area.bottom())
            band = QRectF(QPointF(frame.x(place - 0.5) + gap, corner.y() - _BAND * gap), corner)
            painter.fillRect(band, color(ink_code))


def shade(score: float) -> int:
    red, green, blue = (round(float(np.interp(score, _SCORES, channel))) for channel in _INKS.T)
    return red << 16 | green << 8 | blue


def _score_name(score: int) -> Text:
    signed = f"{score:+}"
    return Text("{score} sd", score=signed) if score else Text("average")


def largest_clusters(sizes: Ints, most: int) -> Ints:
    return np.sort(np.argsort(-sizes, kind="stable")[:most])


def heat_map(clustering: Clustering) -> HeatMap | None:
    """The clusters' means, for workers. The features that tell the clusters apart best are on top."""
    profiles = profile(clustering.result)
    clusters = largest_clusters(profiles.sizes, MOST_CLUSTERS)
    features = profiles.ranking[:MOST_FEATURES][::-1]
    if not len(clusters):
        return None
    names: list[object] = [*map(clustering.name, clusters.tolist()), Text("All rows"), "F"]
    return HeatMap(
        name=Text("Cluster profiles"),
        bounds=Limits(-0.5, len(names) - 0.5, -0.5 - len(features) * 0.02, len(features) - 0.5),
        x_axis=Axis(
            _left_out(profiles), name_of=lambda place: str(names[place]), count=len(names), fixed=True
        ),
        y_axis=Axis(
            name_of=lambda level: profiles.features[features[level]], count=len(features), fixed=True
        ),
        legend=[LegendEntry(_score_name(score), shade(score), "square") for score in _SCORES[::-1]],
        clusters=clusters,
        colors=[clustering.color(cluster) for cluster in clusters],
        scores=profiles.standardized[np.ix_(clusters, features)],
        figures=np.vstack([profiles.means[clusters], profiles.overall, profiles.f])[:, features],
    )


def _left_out(profiles: Profiles) -> Text:
    parts = []
    if len(profiles.sizes) > MOST_CLUSTERS:
        parts.append(Text("The {count} largest clusters", count=MOST_CLUSTERS))
    if len(profiles.features) > MOST_FEATURES:
        parts.append(Text("The {count} features with the greatest F", count=MOST_FEATURES))
    return Text("{sentences}", sentences=parts)
