"""Arrows that show which way each feature grows among the principal components: a biplot."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QLineF, QPointF
from PySide6.QtGui import QPainter

from cluster_gui.charts.drawing import draw_text, elided, pen, text_box
from cluster_gui.charts.figure import Frame
from cluster_gui.charts.labels import LabelPlacer
from cluster_gui.core.arrays import Floats
from cluster_gui.data.projection import Plane, are_components, components_of

_MOST_ARROWS = 15
_FILL = 0.8  # The arrows reach this share of the way to the outermost points.
_NUDGES = (0, -1, 1, -2, 2, -3, 3)  # In half lines: where a name is tried, until it covers no other.


@dataclass(frozen=True, eq=False)
class Directions:
    """Each arrow is the same step along one feature, from the mean. Positions are the dataset's."""

    mean: Floats
    tips: Floats
    names: list[str]

    def draw(self, painter: QPainter, frame: Frame, plane: Plane, labels: LabelPlacer) -> None:
        """An arrow whose name finds no room among the other `labels` waits for a zoom."""
        style, start = frame.style, frame.point(*plane.place(self.mean))
        arrows = []
        for place, name in zip(plane.place(self.tips), self.names, strict=True):
            arrow, shown = QLineF(frame.point(*place), start), elided(style, name, 12 * style.font_pixels)
            leftward = arrow.dx() > 0
            for nudge in _NUDGES:
                at = arrow.p1() + QPointF(-6 if leftward else 6, 8 * nudge) * style.scale
                box = text_box(style, shown, at, (leftward, 0.5)).adjusted(0, 1, 0, -1)
                if labels.is_free(box):
                    labels.reserve(box)
                    arrows.append(arrow)
                    draw_text(painter, style, shown, at, (leftward, 0.5), ink=style.theme.text, backed=True)
                    break
        painter.setPen(pen(style.theme.text, 1.1 * style.scale))
        for arrow in arrows:
            painter.drawLine(arrow)
            for bend in (-22, 22):
                barb = QLineF.fromPolar(min(8 * style.scale, arrow.length() / 2), arrow.angle() + bend)
                painter.drawLine(barb.translated(arrow.p1()))


def directions_in(plane: Plane) -> Directions | None:
    """Those of the features that the plane shows best; None unless all its axes are components."""
    weights = [axis.weights for axis in plane.axes if axis.weights is not None]
    if plane.data is None or not are_components(plane.keys) or not np.any(weights):
        return None
    loadings = np.column_stack(weights)
    lengths = np.linalg.norm(loadings, axis=1)
    longest = np.argsort(-lengths, kind="stable")[: min(_MOST_ARROWS, np.count_nonzero(lengths))]
    low, high = np.array([axis.extent for axis in plane.axes]).T
    room = np.abs(np.where(loadings[longest] > 0, high, low))
    with np.errstate(all="ignore"):
        steps = room / np.abs(loadings[longest])
    spread = (high - low) > 1e-9 * (high - low).max()  # An axis along which nothing varies sets no limit.
    if not spread.any():
        return None
    mean = components_of(plane.data).mean
    tips = np.tile(mean, (len(longest), 1))
    tips[np.arange(len(longest)), longest] += _FILL * np.nanmin(steps[:, spread])
    return Directions(mean, tips, [plane.data.axes[feature] for feature in longest])
