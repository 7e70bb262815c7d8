"""A grid whose headings are long, such as the names of clusters."""

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QPainter, QResizeEvent
from PySide6.QtWidgets import QHeaderView

from cluster_gui.charts.drawing import color
from cluster_gui.charts.figure import Style
from cluster_gui.charts.lettering import block_height, draw_block, wrapped
from cluster_gui.gui.theme import theme
from cluster_gui.gui.widgets.grid import SheetGrid

_MOST_LINES = 6
_MEASURED_LINES = 200
_NARROWEST, _WIDEST = 36, 190
_PADDING = 4


class _WrappingHeader(QHeaderView):
    def lines_of(self, place: int) -> tuple[str, ...]:
        text = str(self.model().headerData(place, self.orientation()))
        return wrapped(_style(), text, self.sectionSize(place) - 2 * _PADDING, _MOST_LINES)

    def paintSection(self, painter: QPainter, rect: QRect, place: int) -> None:
        box = QRectF(rect).adjusted(_PADDING, 0, -_PADDING, -3)
        painter.fillRect(QRect(rect.left(), rect.bottom(), rect.width(), 1), color(theme().border))
        corner, anchor = (box.bottomRight(), (1, 1)) if place else (box.bottomLeft(), (0, 1))
        draw_block(painter, _style(), self.lines_of(place), corner, anchor)


class WrappingGrid(SheetGrid):
    """Each field is as wide as its cells need, and then all share the spare width. Headings wrap to that."""

    def __init__(self, name: object) -> None:
        super().__init__(name)
        self._header = _WrappingHeader(Qt.Orientation.Horizontal, self)
        self._header.setSectionsClickable(True)
        self._header.sectionClicked.connect(self._sort_by)
        self.setHorizontalHeader(self._header)

    def _fit_fields(self) -> None:
        sheet, measure = self.sheet, self.fontMetrics().horizontalAdvance
        lines, widths = range(min(sheet.count, _MEASURED_LINES)), []
        for field in sheet.fields:
            texts = [*map(field.cell, lines), *str(field.title).split(" ")[-1:]]
            widths.append(min(max(_NARROWEST, *map(measure, texts)), _WIDEST) + 2 * _PADDING)
        spare = max(0, self.viewport().width() - sum(widths)) // max(1, len(widths))
        for place, width in enumerate(widths):
            self._header.resizeSection(place, width + spare)
        most = max((len(self._header.lines_of(place)) for place in range(len(widths))), default=1)
        self._header.setFixedHeight(round(block_height(_style(), most)) + 8)
        self.updateGeometries()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self._fit_fields()


def _style() -> Style:
    return Style(theme(), interactive=True)
