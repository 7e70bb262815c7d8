"""The colors of heat maps. Purple to orange reads alike with any color vision, and neither is a cluster's."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from cluster_gui.charts.drawing import cell_of, draw_text, fill_rounded
from cluster_gui.charts.figure import Style
from cluster_gui.charts.lettering import sized
from cluster_gui.charts.looks import DARK, Theme
from cluster_gui.core.arrays import AnyArray, Ints
from cluster_gui.core.text import tr

REACH = 2  # In standard deviations. The colors go no further.
_ON_LIGHT = 0x5E4FA2, 0xB2ABD2, 0xF5F5F5, 0xFDB863, 0xC4510A
_ON_DARK = 0xA99BF0, 0x5B4F9C, 0x2B2F36, 0x96551C, 0xFBA954


def shades(scores: AnyArray, theme: Theme) -> Ints:
    """0xRRGGBB for each score. A gap has the color of the mean."""
    inks = np.array(_ON_DARK if theme is DARK else _ON_LIGHT)
    stops, known = np.linspace(-REACH, REACH, len(inks)), np.nan_to_num(scores)
    channels = [
        np.interp(known, stops, inks >> shift & 0xFF).round().astype(np.int64) << shift
        for shift in (16, 8, 0)
    ]
    return np.asarray(channels[0] | channels[1] | channels[2])


def deviations(score: float) -> str:
    return tr("{score} sd", score=f"{score:+g}".replace("-", "−")) if score else tr("overall")


def draw_scale(painter: QPainter, style: Style, center: QPointF, width: float) -> None:
    """A bar of the colors, between what its ends stand for."""
    em, small = style.font_pixels, sized(style, 0.84)
    inks = shades(np.linspace(-REACH, REACH, 9), style.theme)
    bar = QRectF(center.x() - width / 2, center.y() - 0.35 * em, width, 0.7 * em)
    for place, ink in enumerate(inks):
        fill_rounded(painter, cell_of(bar, len(inks), 1, place, 0).adjusted(0.5, 0, -0.5, 0), ink, 1)
    beyond = QPointF(width / 2 + 0.4 * em, 0)
    draw_text(painter, small, deviations(-REACH), center - beyond, (1, 0.5))
    draw_text(painter, small, deviations(REACH), center + beyond, (0, 0.5))
