"""Names that must fit: wrapped, standing on end, or as a numbered badge."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter, qGray

from cluster_gui.charts.drawing import Ink, color, draw_text, elided, metrics
from cluster_gui.charts.figure import Style
from cluster_gui.charts.looks import LIGHT
from cluster_gui.core.text import language, printable

LEADING = 1.3  # From one line of a name to the next, in font sizes.
BADGE = 1.4  # A badge's diameter, in font sizes.
ELLIPSIS = "…"
_WIDE = "\u2e80-\u9fff\uf900-\ufaff\uff00-\uff60"
_CLOSING = "，。、：；！？）》”"
# A line may end after a blank or a joining sign, before a capital in a word, and by a Chinese character.
_BREAKS = re.compile(
    rf"(?<=[ _/])(?! )|(?<=[^\W\d][.-])(?=\w)|(?<=\.\.)(?=\w)|(?<=[a-z])(?=[A-Z][a-z])"
    rf"|(?:(?<=[{_WIDE}])|(?=[{_WIDE}]))(?<![（《“])(?![{_CLOSING} ])"
)
_CHINESE = re.compile(f"([{_WIDE}])")
_TURNED = "（）《》"  # These lie on their side in upright writing, as Latin letters do.
_UPRIGHT_PITCH = 1.15  # Small characters would touch if they stood a width apart.
_LONGEST = 300  # Characters. No chart has room for more.
# The grays above which text is dark. A badge's bold digit can stay white for longer.
_PALE, _PALE_BADGE = 140, 185
LINE = 1.5  # A line of text, in font sizes.
_LONGEST_NAME = 12  # In font sizes, on screen; an export has no tooltips, and allows twice that.


def longest_name(style: Style) -> float:
    return _LONGEST_NAME * style.font_pixels * (1 if style.interactive else 2)


def sized(style: Style, factor: float = 1.0, *, bold: bool = False) -> Style:
    return replace(style, font_pixels=round(style.font_pixels * factor), bold=bold)


def width_of(style: Style, *texts: str) -> float:
    """That of the widest."""
    return max(map(metrics(style).horizontalAdvance, texts), default=0.0)


def wrapped(style: Style, text: str, width: float, most: int, taken: float = 0) -> tuple[str, ...]:
    """Up to `most` lines, of which the first is `taken` shorter. What has no room ends in an ellipsis."""
    plain = re.sub(" +", " ", printable(text[:_LONGEST])).strip()
    return _wrapped(style, plain, (round(width - taken) + 1, *[round(width) + 1] * (most - 1)), language())


@lru_cache(maxsize=2000)
def _wrapped(style: Style, text: str, widths: tuple[int, ...], _language: str) -> tuple[str, ...]:
    lines, measure = [""], metrics(style).horizontalAdvance
    for piece in _BREAKS.split(text):
        if (
            lines[-1]
            and len(lines) < len(widths)
            and measure((lines[-1] + piece).rstrip()) > widths[len(lines) - 1]
        ):
            lines.append("")
        lines[-1] += piece
    if len(lines) > 1 and _CHINESE.fullmatch(lines[-1]) and _CHINESE.match(lines[-2][-1]):
        lines[-2:] = lines[-2][:-1], lines[-2][-1] + lines[-1]  # No character stands alone on the last line.
    return tuple(elided(style, line, width) for line, width in zip(lines, widths, strict=False))


def is_whole(lines: Sequence[str]) -> bool:
    """Whether nothing was cut. Where not even an ellipsis has room, a line is empty."""
    return all(line and not line.endswith(ELLIPSIS) for line in lines)


def block_height(style: Style, lines: int) -> float:
    return lines * LEADING * style.font_pixels


def draw_block(
    painter: QPainter,
    style: Style,
    lines: Sequence[str],
    at: QPointF,
    anchor: tuple[float, float] = (0.5, 0.5),
    ink: Ink | None = None,
) -> None:
    """Lines below one another, anchored as a whole."""
    top = at.y() - anchor[1] * block_height(style, len(lines))
    for place, line in enumerate(lines):
        corner = QPointF(at.x(), top + block_height(style, place))
        draw_text(painter, style, line, corner, (anchor[0], 0), ink=ink)


def standing_length(style: Style, *texts: str) -> float:
    """That of the longest, as `draw_standing` writes them."""
    lengths = (width_of(style, text) * (_UPRIGHT_PITCH if _CHINESE.search(text) else 1) for text in texts)
    return max(lengths, default=0.0)


def draw_standing(
    painter: QPainter, style: Style, text: str, top: QPointF, room: float, ink: Ink | None = None
) -> None:
    """A name that hangs from `top`. Chinese is written downward with each character upright."""
    if not _CHINESE.search(text):
        draw_text(painter, style, elided(style, text, room), top, (1, 0.5), ink=ink, upright=True)
        return
    at = QPointF(top)
    for run in filter(None, _CHINESE.split(elided(style, text, room / _UPRIGHT_PITCH))):
        length = width_of(style, run) * _UPRIGHT_PITCH
        painter.save()
        painter.translate(at.x(), at.y() + length / 2)
        if not _CHINESE.match(run) or run in _TURNED:
            painter.rotate(90)
        draw_text(painter, style, run, QPointF(), ink=ink)
        painter.restore()
        at += QPointF(0, length)


def draw_badge(painter: QPainter, style: Style, number: str, ink: int, center: QPointF) -> None:
    """A cluster's number on its color."""
    radius = BADGE * style.font_pixels / 2
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(color(ink))
    painter.drawEllipse(center, radius, radius)
    digits = sized(style, min(0.92, 1.7 / max(1, len(number))), bold=True)
    draw_text(painter, digits, number, center - QPointF(0, 0.3 * style.scale), ink=ink_on(ink, _PALE_BADGE))


def ink_on(background: int, pale: int = _PALE) -> str:
    return LIGHT.text if qGray(int(background)) > pale else LIGHT.surface
