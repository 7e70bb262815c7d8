"""An export as it will look, painted in a worker at the size of the widget."""

from PySide6.QtCore import QRect, QRectF, QSizeF, Qt
from PySide6.QtGui import QBrush, QImage, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from cluster_gui.charts.drawing import color, pen
from cluster_gui.charts.figure import Figure
from cluster_gui.charts.images import picture
from cluster_gui.charts.looks import LIGHT
from cluster_gui.charts.paper import Paper
from cluster_gui.core.text import tr
from cluster_gui.gui.bridge import worker_of
from cluster_gui.gui.theme import theme

_MARGIN, _CHECK = 14, 8


class ImagePreview(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.image: QImage | None = None
        self._shown: tuple[Figure, Paper] | None = None
        self._worker = worker_of(self)
        self.setAccessibleName(tr("Preview"))
        self.setMinimumSize(360, 260)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def show_figure(self, figure: Figure, paper: Paper) -> None:
        self._shown = figure, paper
        magnified = (
            self._place(QSizeF(paper.width, paper.height)).width() * self.devicePixelRatioF() / paper.width
        )
        self._worker.start(lambda: picture(figure, paper, magnified), self._take)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._shown:
            self.show_figure(*self._shown)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), color(theme().panel))
            if self.image is None:
                return
            place = self._place(QSizeF(self.image.size())).toRect()
            painter.fillRect(place, _checkers())
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(place, self.image)
            painter.setPen(pen(theme().border))
            painter.drawRect(place.adjusted(-1, -1, 0, 0))

    def _take(self, image: QImage) -> None:
        self.image = image
        self.update()

    def _place(self, size: QSizeF) -> QRectF:
        room = QRectF(self.rect()).adjusted(_MARGIN, _MARGIN, -_MARGIN, -_MARGIN)
        place = QRectF(room.topLeft(), size.scaled(room.size(), Qt.AspectRatioMode.KeepAspectRatio))
        place.moveCenter(room.center())
        return place


def _checkers() -> QBrush:
    """What shows through a transparent background."""
    tile = QImage(2 * _CHECK, 2 * _CHECK, QImage.Format.Format_RGB32)
    tile.fill(LIGHT.surface)
    with QPainter(tile) as painter:
        for corner in (0, _CHECK):
            painter.fillRect(QRect(corner, corner, _CHECK, _CHECK), color(LIGHT.grid))
    return QBrush(tile)
