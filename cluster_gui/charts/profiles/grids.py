"""The means as a table with a column for each cluster: the heat map, and bars."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPainter

from cluster_gui.analysis.naming import NamedResult
from cluster_gui.analysis.profiles import ALL_ROWS, Quantity, profile
from cluster_gui.charts.drawing import cell_of, draw_text, fill_rounded, pen
from cluster_gui.charts.figure import Style
from cluster_gui.charts.lettering import (
    BADGE,
    LEADING,
    block_height,
    draw_block,
    draw_standing,
    ink_on,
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
from cluster_gui.charts.profiles.shades import draw_scale, shades
from cluster_gui.charts.scatter import NO_ROWS
from cluster_gui.core.arrays import Ints
from cluster_gui.core.text import Text, show, tr
from cluster_gui.workspace.document import View

_MOST_SHADED, _MOST_BARRED = 40, 8  # Clusters.
_SHADED_LIMITS, _BAR_LIMITS = (25, 60), (12, 60)
# In font sizes.
_LOWEST_ROW, _USUAL_ROW, _HIGHEST_ROW = 1.3, 1.9, 6
_WIDEST_NAMES, _WIDEST_COLUMN, _NARROWEST_HEADING, _STANDING_HEADING = 15, 16, 5, 11
_HEADING_LINES = 3


class Ruling(NamedTuple):
    """Where the parts of the table go."""

    shown: Sequence[Quantity]
    body: QRectF  # The clusters' cells. Names are on its left, and the overall means on its right.
    names: float  # Their width, and so is `overall`.
    overall: float
    headings: Sequence[Sequence[str]]  # Empty if they stand on end.
    heading_height: float


@dataclass(frozen=True, eq=False, kw_only=True)
class MeanTable(ProfileChart):
    keyed: ClassVar[bool] = False
    foot: ClassVar[float] = 0.0  # In font sizes.

    def draw_cells(self, painter: QPainter, style: Style, ruling: Ruling) -> Text:
        """It returns what they mean."""
        raise NotImplementedError

    def picture_height(self, width: float, style: Style) -> float:
        ruling = self._ruling(QRectF(0, 0, width, 1e5), style)
        wraps = any(width_of(style, each.name) > ruling.names for each in ruling.shown)
        row = 2 * LEADING + 0.1 if wraps else _USUAL_ROW
        return ruling.heading_height + (len(ruling.shown) * row + self.foot) * style.font_pixels

    def places_in(self, picture: QRectF, style: Style) -> list[tuple[Segment, QRectF]]:
        ruling = self._ruling(picture, style)
        whole = ruling.body.adjusted(0, -ruling.heading_height, 0, 0)
        return [
            (each, cell_of(whole, len(self.segments), 1, place, 0))
            for place, each in enumerate(self.segments)
        ]

    def cell(self, ruling: Ruling, place: int, line: int) -> QRectF:
        return cell_of(ruling.body, len(self.segments), len(ruling.shown), place, line)

    def draw_picture(self, painter: QPainter, style: Style, area: QRectF) -> tuple[Text | str, ...]:
        em, ruling = style.font_pixels, self._ruling(area, style)
        body, small = ruling.body, sized(style, 0.84)
        height, middle = body.height() / len(ruling.shown), body.right() + ruling.overall / 2
        for line, quantity in enumerate(ruling.shown):
            level = body.top() + (line + 0.5) * height
            written = style if width_of(style, quantity.name) <= ruling.names or height > 2.6 * em else small
            lines = wrapped(
                written, quantity.name, ruling.names, 2 if height >= block_height(written, 2) else 1
            )
            draw_block(
                painter, written, lines, QPointF(body.left() - 0.6 * em, level), (1, 0.5), style.theme.text
            )
            draw_text(painter, style, quantity.cell(ALL_ROWS), QPointF(middle, level))
        draw_text(painter, small, tr("overall"), QPointF(middle, body.top() - 0.3 * em), (0.5, 1))
        for place, segment in enumerate(self.segments):
            top = QPointF(self.cell(ruling, place, 0).center().x(), body.top() - ruling.heading_height)
            painter.setOpacity(max(0.4, segment.opacity))
            self._draw_heading(painter, style, ruling, place, top)
        painter.setOpacity(1)
        return self.draw_cells(painter, style, ruling), self.listed.remark(ruling.shown)

    def _draw_heading(
        self, painter: QPainter, style: Style, ruling: Ruling, place: int, top: QPointF
    ) -> None:
        segment, width, small = self.segments[place], self.cell(ruling, place, 0).width(), sized(style, 0.84)
        badge = sized(style, min(1.0, max(0.5, width / (BADGE + 0.1) / style.font_pixels)))
        segment.draw_badge(painter, badge, top + QPointF(0, BADGE * style.font_pixels / 2))
        at = top + QPointF(0, (BADGE + 0.25) * style.font_pixels)
        foot = QPointF(top.x(), ruling.body.top() - 0.3 * style.font_pixels)
        if ruling.headings:
            draw_block(
                painter, sized(style, bold=True), ruling.headings[place], at, (0.5, 0), style.theme.text
            )
            size = segment.size if width_of(small, segment.size) < width else show(segment.rows)
            draw_text(painter, small, size, foot, (0.5, 1))
        else:
            size = show(segment.rows)
            draw_standing(
                painter,
                small,
                segment.name,
                at,
                foot.y() - at.y() - width_of(small, f"  {size}"),
                style.theme.text,
            )
            draw_text(painter, small, size, foot, (0, 0.5), upright=True)

    def _ruling(self, area: QRectF, style: Style) -> Ruling:
        em, count, listed = style.font_pixels, len(self.segments), self.listed.ranked
        names = min(
            width_of(style, *(each.name for each in listed)) + 1, _WIDEST_NAMES * em, area.width() / 3.5
        )
        overall = width_of(style, tr("overall"), *(each.cell(ALL_ROWS) for each in listed)) + em
        room = area.width() - names - 0.6 * em - overall
        width = max(1.0, min(room / count, _WIDEST_COLUMN * em))
        bold = sized(style, bold=True)
        headings = [wrapped(bold, each.name, width - 0.5 * em, _HEADING_LINES) for each in self.segments]
        if width >= _NARROWEST_HEADING * em or all(map(is_whole, headings)):
            above = (BADGE + 1.9) * em + block_height(bold, max(map(len, headings)))
        else:
            longest = standing_length(
                sized(style, 0.84), *(f"{each.name}  {show(each.rows)}" for each in self.segments)
            )
            headings, above = [], (BADGE + 0.7) * em + min(longest, _STANDING_HEADING * em)
        height = max(em, area.height() - above - self.foot * em)
        shown = self.listed.first(height / (_LOWEST_ROW * em))
        left = area.left() + names + 0.6 * em + (room - count * width) / 2
        body = QRectF(left, area.top() + above, count * width, min(height, len(shown) * _HIGHEST_ROW * em))
        return Ruling(shown, body, names, overall, headings, above)


@dataclass(frozen=True, eq=False, kw_only=True)
class HeatMap(MeanTable):
    foot: ClassVar[float] = 2.2

    def draw_cells(self, painter: QPainter, style: Style, ruling: Ruling) -> Text:
        gap, inks = style.scale, shades(scores_of(ruling.shown, self.segments), style.theme)
        width = self.cell(ruling, 0, 0).width() - 3 * gap
        for line, quantity in enumerate(ruling.shown):
            texts = [quantity.cell(segment.cluster) for segment in self.segments]
            # A line shows all of its figures or none.
            written = next(
                (each for each in (style, sized(style, 0.75)) if width_of(each, *texts) < width), None
            )
            for place, text in enumerate(texts):
                cell = self.cell(ruling, place, line)
                fill_rounded(painter, cell.adjusted(gap, gap, -gap, -gap), inks[place, line], 2 * gap)
                if written:
                    draw_text(painter, written, text, cell.center(), ink=ink_on(inks[place, line]))
        if style.legend:
            below = QPointF(ruling.body.center().x(), ruling.body.bottom() + 1.4 * style.font_pixels)
            draw_scale(painter, style, below, 12 * style.font_pixels)
        return Text("Means and shares, colored by their distance from all rows in standard deviations (sd).")


@dataclass(frozen=True, eq=False, kw_only=True)
class Bars(MeanTable):
    def draw_cells(self, painter: QPainter, style: Style, ruling: Ruling) -> Text:
        em, body = style.font_pixels, ruling.body
        scores = np.nan_to_num(scores_of(ruling.shown, self.segments))
        width = self.cell(ruling, 0, 0).width()
        written = style if width > 8 * em else sized(style, 0.75)
        texts = [[quantity.cell(segment.cluster) for quantity in ruling.shown] for segment in self.segments]
        # A figure stands across the axis from its bar, so each side needs room for one.
        figure = min(max(width_of(written, *each) for each in texts) + 0.4 * em, width / 2 - 0.3 * em)
        low, high, inner = -scores.min(initial=-0.5), scores.max(initial=0.5), width - 0.6 * em
        before = min(max(inner * low / (low + high), figure), inner - figure)
        zoom = min(before / low, (inner - before) / high)
        for line in range(0, len(ruling.shown), 2):
            stripe = cell_of(body, 1, len(ruling.shown), 0, line)
            fill_rounded(painter, stripe, style.theme.panel, 0.25 * em)
        for place, segment in enumerate(self.segments):
            axis = self.cell(ruling, place, 0).left() + 0.3 * em + before
            for line, score in enumerate(scores[place].tolist()):
                cell = self.cell(ruling, place, line)
                middle, thickness = cell.center().y(), min(0.64 * cell.height(), 2.4 * em)
                bar = QRectF(axis, middle - thickness / 2, score * zoom, thickness).normalized()
                fill_rounded(painter, bar, segment.color, 0.15 * em, segment.opacity)
                at = QPointF(axis + (0.35 * em if score < 0 else -0.35 * em), middle)
                draw_text(
                    painter, written, texts[place][line], at, (float(score >= 0), 0.5), ink=style.theme.text
                )
            painter.setPen(pen(style.theme.faint, style.scale))
            painter.drawLine(QLineF(axis, body.top(), axis, body.bottom()))
        return Text("Means and shares. A bar is the distance from all rows, in standard deviations.")


def heat_map(named: NamedResult, view: View, selection: Ints = NO_ROWS) -> HeatMap | None:
    listed = shortlist(profile(named.result), view, telling_quantities, _SHADED_LIMITS)
    return profile_chart(HeatMap, Text("Heat map of the means"), named, listed, _MOST_SHADED, selection)


def bar_chart(named: NamedResult, view: View, selection: Ints = NO_ROWS) -> Bars | None:
    listed = shortlist(profile(named.result), view, telling_quantities, _BAR_LIMITS)
    return profile_chart(Bars, Text("Bars of the means"), named, listed, _MOST_BARRED, selection)
