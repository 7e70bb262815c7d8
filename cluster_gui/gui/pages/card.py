"""A card: a small picture of one clustering, with its figures."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QSizePolicy, QWidget

from cluster_gui.analysis.colors import PALETTE_SIZE, color_of
from cluster_gui.charts.drawing import pen, polygon
from cluster_gui.charts.scatter import has_equal_units
from cluster_gui.core.arrays import NOISE, Floats, Ints, sample_rows
from cluster_gui.core.sheet import decimals
from cluster_gui.core.text import tr
from cluster_gui.data.projection import STRIP, Plane
from cluster_gui.gui.widgets.controls import hint_label, label, plain_tip, show_text
from cluster_gui.gui.widgets.layouts import STRETCH, column
from cluster_gui.methods.algorithm import Algorithm
from cluster_gui.workspace.alternatives import Alternative
from cluster_gui.workspace.document import Document, View
from cluster_gui.workspace.runs import count_facts, short_name

_PICTURE_HEIGHT = 100
_MOST_POINTS = 1500
_ABBREVIATIONS = {"adjusted_rand": "ARI"}


class Thumbnail(NamedTuple):
    x: Floats  # From 0 to 1, and so is y.
    y: Floats
    slots: Ints
    aspect: float | None  # Width over height, where both axes have one unit.


def thumbnail(alternative: Alternative, document: Document, view: View) -> Thumbnail | None:
    """A sample of the clustered points, as the view plots them. For workers."""
    if alternative.clustering is None:
        return None
    # An embedding is costly, so every card shares the one on show.
    plane = (document if document.recipes(view) else alternative.document).plane(view)
    result = alternative.clustering.result
    sample = sample_rows(len(result.rows), _MOST_POINTS)
    places = np.column_stack([axis.values[result.rows[sample]] for axis in (plane.x, plane.y)])
    plotted = np.isfinite(places).all(axis=1)
    places = places[plotted] - places[plotted].min(axis=0, initial=np.inf)
    extent = places.max(axis=0, initial=0)
    x, y = np.divide(places, extent, out=np.full(places.shape, 0.5), where=extent > 0).T
    slots = np.append(alternative.clustering.slots % PALETTE_SIZE, NOISE)[result.labels[sample][plotted]]
    return Thumbnail(x, y, slots, extent[0] / extent[1] if extent.all() and _has_one_unit(plane) else None)


def _has_one_unit(plane: Plane) -> bool:
    """As in the plot; and components and embeddings are measured alike."""
    are_derived = not any(isinstance(axis.key, str) or axis.key == STRIP for axis in (plane.x, plane.y))
    return are_derived or has_equal_units(plane)


class _Picture(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setFixedHeight(_PICTURE_HEIGHT)
        self.thumbnail: Thumbnail | None = None

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.thumbnail is None:
            return
        x, y, slots, aspect = self.thumbnail
        width, height = self.width() - 10.0, self.height() - 10.0
        if aspect:
            width, height = min(width, height * aspect), min(height, width / aspect)
        x, y = self.width() / 2 + (x - 0.5) * width, self.height() / 2 - (y - 0.5) * height
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for slot in np.unique(slots).tolist():
                stroke = pen(color_of(slot), float(np.interp(len(x), [30, 300, 1500], [7, 4, 2.4])))
                stroke.setCapStyle(Qt.PenCapStyle.RoundCap)
                painter.setPen(stroke)
                painter.drawPoints(polygon(x[slots == slot], y[slots == slot]))


class Card(QFrame):
    chosen = Signal(object)  # Its alternative.

    def __init__(self, algorithm: Algorithm, rank: int | None = None) -> None:
        super().__init__()
        self.algorithm = algorithm
        self.alternative: Alternative | None = None
        self.setProperty("kind", "choice")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.setAccessibleName(short_name(algorithm))
        self._picture, self.heading = _Picture(), label(kind="strong", wrap=True)
        self.heading.setText(f"{rank}. {algorithm.about.name}" if rank else str(algorithm.about.name))
        self.remark, self.figures = label(tr("Waiting…"), wrap=True), hint_label()
        parts = self.heading, self._picture, self.remark, self.figures, STRETCH
        self.setLayout(column(*parts, margins=(9, 6, 9, 6), spacing=2))

    def show_alternative(self, alternative: Alternative, picture: Thumbnail | None) -> None:
        self.alternative, self._picture.thumbnail = alternative, picture
        self._picture.setVisible(picture is not None)
        self._picture.update()
        show_text(self.remark, alternative.remark)
        if alternative.clustering is None:
            return
        result = alternative.clustering.result
        if not alternative.remark:
            time = tr("{milliseconds} ms", milliseconds=max(1, round(1000 * result.seconds)))
            show_text(self.remark, " · ".join([*count_facts(result), time]))
        figures = (
            f"{_ABBREVIATIONS.get(each.id, each.name)} {decimals(each.value)}" for each in alternative.scores
        )
        self.figures.setText(" · ".join(figures))
        scores = [f"{score.name}: {score.reason or decimals(score.value, 3)}" for score in alternative.scores]
        self.setToolTip(
            plain_tip("\n".join([short_name(self.algorithm), str(self.algorithm.about.summary), *scores]))
        )
        self.setAccessibleDescription(self.remark.text())
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() is Qt.MouseButton.LeftButton and self.rect().contains(event.position().toPoint()):
            self._choose()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Space, Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._choose()
        else:
            event.ignore()

    def _choose(self) -> None:
        if self.alternative and self.alternative.clustering:
            self.chosen.emit(self.alternative)
