"""Each cluster's means as one line: across the page, or around a radar."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from cluster_gui.analysis.naming import NamedResult
from cluster_gui.analysis.profiles import ALL_ROWS, Averages, Profiles, Quantity, profile
from cluster_gui.charts.coloring import mixed, print_shape
from cluster_gui.charts.drawing import color, draw_lines, draw_markers, draw_text, pen, polygon
from cluster_gui.charts.figure import Frame, Limits, Style, padded
from cluster_gui.charts.lettering import (
    BADGE,
    block_height,
    draw_block,
    draw_standing,
    is_whole,
    sized,
    standing_length,
    width_of,
    wrapped,
)
from cluster_gui.charts.profiles.chart import (
    ProfileChart,
    profile_chart,
    scores_of,
    shortlist,
    telling_quantities,
)
from cluster_gui.charts.profiles.segments import Segment
from cluster_gui.charts.profiles.shades import deviations
from cluster_gui.charts.scatter import NO_ROWS
from cluster_gui.charts.ticks import round_ticks
from cluster_gui.core.arrays import Floats, Ints, as_floats
from cluster_gui.core.text import Text, tr
from cluster_gui.workspace.document import View

_MOST_LINES, _MOST_RINGS = 12, 8  # Clusters.
_LINE_LIMITS, _SPOKE_LIMITS = (8, 500), (8, 16)
_FEWEST_SPOKES = 3
_MOST_BANDS = 4
_MOST_MARKED = 30  # With more columns, a line is a plain curve.
_BAND_ERRORS = 2
_LEAST_REACH = 0.5  # In standard deviations, so that tiny differences look tiny.
# In font sizes.
_END_NAMES, _STANDING_NAMES = 9, 10
_NAME_LINES = 3


@dataclass(frozen=True, eq=False, kw_only=True)
class Lines(ProfileChart):
    carded: ClassVar[bool] = True

    def picture_height(self, width: float, style: Style) -> float:
        return 22 * style.font_pixels

    def draw_picture(self, painter: QPainter, style: Style, area: QRectF) -> tuple[Text | str, ...]:
        em, shown = style.font_pixels, self.listed.first(len(self.listed.ranked))
        scores = scores_of(shown, self.segments)
        banded = len(self.segments) <= _MOST_BANDS and len(shown) <= _MOST_MARKED
        low, high = padded(*_reach(scores), 0.1)
        ticks = [value for value, _ in round_ticks(low, high, area.height() / (4.5 * em), whole=False)]
        left = width_of(style, tr("mean"), *map(deviations, ticks)) + 0.6 * em
        names = _end_names(style, self.segments, area.height() * 0.7, min(_END_NAMES * em, area.width() / 5))
        right = max(width_of(sized(style, bold=True), *name) for name in names) + (BADGE + 0.6) * em
        # The outer names may reach into the margins, so the lines get more of the width.
        pitch = (area.width() - left - right) / max(1.0, len(shown) - 0.6)
        start = area.left() + left + (0.3 if len(shown) > 1 else 0.5) * pitch
        x = start + pitch * np.arange(len(shown), dtype=np.float64)
        below = _name_columns(painter, style, shown, x, pitch, area)
        plot = QRectF(
            area.left() + left, area.top(), area.width() - left - right, max(em, area.height() - below)
        )
        frame = Frame(area, plot, Limits(0, 1, low, high), style)
        for tick in ticks:
            painter.setPen(_rule(style, tick))
            painter.drawLine(QLineF(frame.point(0, tick), frame.point(1, tick)))
            draw_text(painter, style, deviations(tick), frame.point(0, tick) - QPointF(0.5 * em, 0), (1, 0.5))
        if banded:
            self._draw_bands(painter, frame, shown, x)
        for segment, own in _back_to_front(self.segments, scores):
            _draw_line(painter, style, segment, x, frame.y(own), marked=len(shown) <= _MOST_MARKED)
        _name_ends(painter, frame, self.segments, names, frame.y(np.nan_to_num(scores[:, -1])))
        bands = Text("Bands reach two standard errors.") if banded else ""
        return Text("Means, in standard deviations (sd) from all rows."), bands, self.listed.remark(shown)

    def _draw_bands(self, painter: QPainter, frame: Frame, shown: Sequence[Quantity], x: Floats) -> None:
        scores, errors = scores_of(shown, self.segments), _errors(shown, self.segments)
        painter.setPen(Qt.PenStyle.NoPen)
        for segment, own, error in zip(self.segments, scores, errors, strict=True):
            known = np.isfinite(own)
            edges = np.append((own + error)[known], (own - error)[known][::-1])
            levels = frame.y(edges.clip(frame.limits.bottom, frame.limits.top))
            painter.setBrush(color(segment.color, 0.16 * segment.opacity))
            painter.drawPolygon(polygon(np.append(x[known], x[known][::-1]), levels))


@dataclass(frozen=True, eq=False, kw_only=True)
class Radar(ProfileChart):
    carded: ClassVar[bool] = True

    def picture_height(self, width: float, style: Style) -> float:
        return 26 * style.font_pixels

    def draw_picture(self, painter: QPainter, style: Style, area: QRectF) -> tuple[Text | str, ...]:
        em, small = style.font_pixels, sized(style, 0.84)
        radius = max(em, min(area.height() / 2 - 1.9 * em, area.width() / 2 - 8 * em))
        shown = self.listed.first(max(_SPOKE_LIMITS[0], 1.3 * radius / em))
        scores = scores_of(shown, self.segments)
        least, most = _reach(scores)
        low, high = least - 0.25 * (most - least), most + 0.05 * (most - least)
        angles = np.linspace(0, 2 * np.pi, len(shown), endpoint=False)
        across, down, center = np.sin(angles), -np.cos(angles), area.center()

        def corners(score: Floats | float) -> tuple[Floats, Floats]:
            reach = (score - low) / (high - low) * radius
            return center.x() + across * reach, center.y() + down * reach

        ticks = [value for value, _ in round_ticks(least, high, radius / (3.5 * em), whole=False)]
        painter.setPen(pen(style.theme.border, style.scale))
        draw_lines(painter, *corners(low), *corners(high))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for tick in (*ticks, high):
            painter.setPen(pen(style.theme.border, style.scale) if tick == high else _rule(style, tick))
            painter.drawPolygon(polygon(*corners(tick)))
        for tick in ticks:
            gap = _clearest_gap(scores, tick)
            x, y = corners(tick)
            draw_text(painter, small, deviations(tick), QPointF(x[gap].mean(), y[gap].mean()), backed=True)
        for segment, own in _back_to_front(self.segments, scores):
            x, y = corners(own)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(color(segment.color, 0.09 * segment.opacity))
            painter.drawPolygon(polygon(x[np.isfinite(own)], y[np.isfinite(own)]))
            _draw_line(painter, style, segment, np.append(x, x[0]), np.append(y, y[0]), marked=True)
        for quantity, x, y, side, level in zip(shown, *corners(high), across, down, strict=True):
            at = QPointF(x + side * 0.6 * em, y + level * 0.4 * em)
            upright = abs(side) < 0.1  # A name above or below has one line, and any width.
            room = area.width() / 2 if upright else area.width() / 2 - abs(at.x() - center.x())
            name = f"{quantity.name} ({quantity.cell(ALL_ROWS)})"
            lines = wrapped(style, name, room, 1 if upright else 2)
            anchor = (0.5 if upright else float(side < 0), 0.5 - level / 2)
            draw_block(painter, style, lines, at, anchor, style.theme.text)
        meaning = (
            Text("Means, in standard deviations (sd) from all rows."),
            Text("The overall mean is in brackets."),
        )
        return *meaning, self.listed.remark(shown)


def line_chart(named: NamedResult, view: View, selection: Ints = NO_ROWS) -> Lines | None:
    listed = shortlist(profile(named.result), view, telling_quantities, _LINE_LIMITS)
    return profile_chart(Lines, Text("Cluster profiles"), named, listed, _MOST_LINES, selection)


def has_radar(profiles: Profiles) -> bool:
    """Whether the features alone give enough spokes."""
    features = [each for each in profiles.portraits if each.clustered][:_FEWEST_SPOKES]
    return sum(len(telling_quantities(each)) for each in features) >= _FEWEST_SPOKES


def radar_chart(named: NamedResult, view: View, selection: Ints = NO_ROWS) -> Radar | None:
    listed = shortlist(profile(named.result), view, telling_quantities, _SPOKE_LIMITS)
    if len(listed.ranked) < _FEWEST_SPOKES:
        return None
    return profile_chart(Radar, Text("Radar of the means"), named, listed, _MOST_RINGS, selection)


def _reach(scores: Floats) -> tuple[float, float]:
    known = np.nan_to_num(scores)
    return float(known.min(initial=-_LEAST_REACH)), float(known.max(initial=_LEAST_REACH))


def _clearest_gap(scores: Floats, tick: float) -> list[int]:
    """The two neighboring spokes between which the lines keep farthest from this ring."""
    known = np.nan_to_num(scores)
    after = int(np.abs((known + np.roll(known, 1, axis=1)) / 2 - tick).min(axis=0).argmax())
    return [after - 1, after]


def _rule(style: Style, score: float) -> QPen:
    return pen(style.theme.grid, style.scale) if score else pen(style.theme.faint, style.scale, dashed=True)


def _errors(quantities: Sequence[Quantity], segments: Sequence[Segment]) -> Floats:
    """The half width of the bands, by segment and quantity."""

    def error(quantity: Quantity) -> Floats:
        portrait = quantity.portrait
        spreads = (
            portrait.deviations
            if isinstance(portrait, Averages)
            else np.sqrt(quantity.means * (1 - quantity.means))
        )
        with np.errstate(divide="ignore", invalid="ignore"):
            return as_floats(
                np.nan_to_num(_BAND_ERRORS * spreads / spreads[ALL_ROWS] / np.sqrt(portrait.counts))
            )

    clusters = [segment.cluster for segment in segments]
    return np.array([error(quantity)[clusters] for quantity in quantities]).T


def _back_to_front(segments: Sequence[Segment], scores: Floats) -> list[tuple[Segment, Floats]]:
    return sorted(zip(segments, scores, strict=True), key=lambda pair: not pair[0].faded)


def _draw_line(
    painter: QPainter, style: Style, segment: Segment, x: Floats, y: Floats, *, marked: bool
) -> None:
    known = np.isfinite(x) & np.isfinite(y)
    painter.save()
    painter.setOpacity(segment.opacity)
    painter.setPen(pen(segment.color, (2.2 if marked else 1.0) * style.scale))
    x, y = x[known], y[known]
    draw_lines(painter, x[:-1], y[:-1], x[1:], y[1:])  # Qt is far slower on one long zigzag.
    if marked:
        shape = print_shape(segment.cluster) if style.for_print else "circle"
        painter.setPen(pen(style.theme.surface, style.scale))
        painter.setBrush(color(segment.color))
        draw_markers(painter, x, y, shape, 8 * style.scale)
    painter.restore()


def _name_columns(
    painter: QPainter, style: Style, shown: Sequence[Quantity], x: Floats, pitch: float, area: QRectF
) -> float:
    """Write the names and overall means at the foot of the area, and return the height that they take."""
    em, small = style.font_pixels, sized(style, 0.84)
    means = [each.cell(ALL_ROWS) for each in shown] if pitch > 2 * em else []
    bottom = area.bottom()
    if means and width_of(small, *means) + 0.3 * em < pitch:
        for across, mean in zip(x, means, strict=True):
            draw_text(painter, small, mean, QPointF(across, bottom), (0.5, 1))
        if (end := x[0] - width_of(small, means[0]) / 2 - 0.8 * em) - width_of(
            small, tr("mean")
        ) > area.left():
            draw_text(painter, small, tr("mean"), QPointF(end, bottom), (1, 1))
        bottom -= 1.3 * em
    for written in (style, small) if pitch > 2 * em else ():
        names = [wrapped(written, each.name, pitch - 0.4 * em, _NAME_LINES) for each in shown]
        if all(map(is_whole, names)) or (written is small and pitch > 5 * em):
            top = bottom - block_height(written, max(map(len, names)))
            for across, lines in zip(x, names, strict=True):
                draw_block(painter, written, lines, QPointF(across, top), (0.5, 0), style.theme.text)
            return area.bottom() - top + 0.4 * em
    places = range(0, len(shown), math.ceil(1.05 * small.font_pixels / pitch))
    room = min(
        standing_length(small, *(shown[place].name for place in places)),
        _STANDING_NAMES * em,
        area.height() / 3,
    )
    for place in places:
        draw_standing(
            painter, small, shown[place].name, QPointF(x[place], bottom - room), room, style.theme.text
        )
    return area.bottom() - bottom + room + 0.4 * em


def _end_names(style: Style, segments: Sequence[Segment], height: float, width: float) -> list[Sequence[str]]:
    """On as many lines as the height allows. Where that is none, the badges alone name the lines."""
    bold = sized(style, bold=True)
    most = min(_NAME_LINES, int(height / len(segments) / block_height(bold, 1)))
    names: list[Sequence[str]] = [wrapped(bold, segment.name, width, max(1, most)) for segment in segments]
    return names if most and (all(map(is_whole, names)) or not style.legend) else [()] * len(segments)


def _name_ends(
    painter: QPainter, frame: Frame, segments: Sequence[Segment], names: list[Sequence[str]], ends: Floats
) -> None:
    style, em, plot = frame.style, frame.style.font_pixels, frame.area
    heights = np.array([max(block_height(style, len(name)), BADGE * em) + 0.25 * em for name in names])
    levels = kept_apart(ends, heights, plot.top(), plot.bottom())
    for segment, name, level in zip(segments, names, levels.tolist(), strict=True):
        painter.setOpacity(max(0.4, segment.opacity))
        segment.draw_badge(painter, style, QPointF(plot.right() + (0.2 + BADGE / 2) * em, level))
        start = QPointF(plot.right() + (BADGE + 0.55) * em, level)
        ink = int(mixed(np.array([segment.color]), int(style.theme.text[1:], 16), 0.78)[0])
        draw_block(painter, sized(style, bold=True), name, start, (0, 0.5), ink)
    painter.setOpacity(1)


def kept_apart(wanted: Floats, heights: Floats, top: float, bottom: float) -> Floats:
    """Centers near those wanted and in their order, for labels that must not overlap or leave the range."""
    order = np.argsort(wanted, kind="stable")
    stacked = np.cumsum(heights[order]) - heights[order] / 2
    shifts = wanted[order] - stacked  # No two overlap as long as these never fall.
    shifts = (np.maximum.accumulate(shifts) + np.minimum.accumulate(shifts[::-1])[::-1]) / 2
    centers = np.empty(len(wanted))
    centers[order] = stacked + shifts.clip(top, bottom - heights.sum())
    return centers
