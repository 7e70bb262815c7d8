"""What makes a scatter of places a map: degrees on its axes, true proportions and a scale bar."""

import math

from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from cluster_gui.charts.drawing import draw_text, pen
from cluster_gui.charts.figure import Frame, Limits
from cluster_gui.core.text import tr
from cluster_gui.kernels.distances import EARTH_RADIUS

_DEGREE = math.radians(EARTH_RADIUS)  # Of latitude, in kilometers.
_NARROWEST = 0.1  # A degree of longitude is drawn at least this long, even at a pole.
_BAR_SHARE = 0.25  # Of the plot's width, at most.
_EVEN_SPAN = 8  # Over more degrees of latitude than this, the scale changes visibly.


def longitude_label(value: float) -> str:
    east = round((value + 180) % 360 - 180, 9)
    return f"{abs(east):.10g}°{'' if east in (0, 180, -180) else 'E' if east > 0 else 'W'}"


def latitude_label(value: float) -> str:
    north = round(value, 9)
    return f"{abs(north):.10g}°{'N' if north > 0 else 'S' if north else ''}" if abs(north) <= 90 else ""


def longitude_unit(bounds: Limits) -> float:
    """The length of a degree of longitude in those of latitude. An edit seldom changes it."""
    return max(math.cos(math.radians(round(bounds.bottom + bounds.top) / 2)), _NARROWEST)


def draw_scale_bar(painter: QPainter, frame: Frame) -> None:
    """True along the latitude in the middle of the view."""
    style, limits = frame.style, frame.limits
    latitude = min(max((limits.bottom + limits.top) / 2, -85), 85)
    if is_uneven := limits.top - limits.bottom > _EVEN_SPAN:
        latitude = round(latitude)
    per_kilometer = frame.x_zoom / (_DEGREE * math.cos(math.radians(latitude)))
    most = _BAR_SHARE * frame.area.width() / per_kilometer
    power = 10.0 ** math.floor(math.log10(most))
    length = max(factor * power for factor in (1, 2, 5) if factor == 1 or factor * power <= most)
    label = f"{length:g} km" if length >= 1 else f"{length * 1000:g} m"
    if is_uneven:
        label = tr("{length} at {latitude}", length=label, latitude=latitude_label(latitude))
    start = frame.area.bottomLeft() + QPointF(12, -10) * style.scale
    end, tick = start + QPointF(length * per_kilometer, 0), QPointF(0, -4 * style.scale)
    draw_text(
        painter, style, label, start + QPointF(4, -3) * style.scale, (0, 1), ink=style.theme.text, backed=True
    )
    painter.setPen(pen(style.theme.text, 1.3 * style.scale))
    painter.drawPolyline([start + tick, start, end, end + tick])
