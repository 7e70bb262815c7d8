"""Icons drawn from the Material Design font that QtAwesome ships.

Its code is slow to import, and on Windows it installs twelve fonts for the user.
"""

import json
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtGui import QColor, QIcon, QIconEngine, QPainter, QPainterPath, QPixmap, QRawFont

_EM = 512  # The outlines' size in pixels.
_FILLED_SHARE = 0.875


class Glyph(QIconEngine):
    """An icon that is sharp at every size."""

    def __init__(self, name: str, color: str, disabled_color: str) -> None:
        super().__init__()
        self._name, self._color, self._disabled_color = name, color, disabled_color
        self._outline = _outline(name)

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        scale = round(_FILLED_SHARE * rect.height()) / _EM
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(rect.toRectF().center())
        painter.scale(scale, scale)
        color = self._disabled_color if mode is QIcon.Mode.Disabled else self._color
        painter.fillPath(self._outline, QColor(color))
        painter.restore()

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        pixmap = QPixmap(size)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            self.paint(painter, QRect(QPoint(), size), mode, state)
        return pixmap

    def clone(self) -> QIconEngine:
        return Glyph(self._name, self._color, self._disabled_color)


@cache
def _outline(name: str) -> QPainterPath:
    """Centered on the origin."""
    font, codes = _font()
    [index] = font.glyphIndexesForString(chr(int(codes[name], 16)))
    return font.pathForGlyph(index).translated(-_EM / 2, (font.ascent() - font.descent()) / 2)


@cache
def _font() -> tuple[QRawFont, dict[str, str]]:
    folder = Path(str(distribution("QtAwesome").locate_file("qtawesome/fonts")))
    [glyphs], [names] = (folder.glob(f"materialdesignicons6-*.{suffix}") for suffix in ("ttf", "json"))
    return QRawFont(glyphs.read_bytes(), _EM), json.loads(names.read_bytes())
