"""A figure's legend in one line, which leaves the whole width to the plot."""

from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from cluster_gui.charts.drawing import draw_text, metrics
from cluster_gui.charts.figure import Figure, Style
from cluster_gui.charts.legend import draw_legend_marker
from cluster_gui.gui.theme import theme

_MOST_ENTRIES = 20  # More never fit.


class LegendStrip(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._figure: Figure | None = None

    def explain(self, figure: Figure) -> None:
        self._figure = figure
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        """Shapes come first, as colors explain themselves. An ellipsis stands for what has no room."""
        if self._figure is None:
            return
        style = Style(theme(), self.font().pixelSize(), interactive=True)
        em, width_of = style.font_pixels, metrics(style).horizontalAdvance
        at, end = QPointF(2 * em, self.height() / 2), self.width() - em
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for entry in sorted(self._figure.legend[:_MOST_ENTRIES], key=lambda each: each.shape == "circle"):
                text = str(entry.label)
                if at.x() + em + width_of(text) > end - em:
                    draw_text(painter, style, "…", at - QPointF(em, 0), (0, 0.5))
                    break
                draw_legend_marker(painter, style, entry, at)
                draw_text(painter, style, text, at + QPointF(0.7 * em, 0), (0, 0.5))
                at += QPointF(2.2 * em + width_of(text), 0)
