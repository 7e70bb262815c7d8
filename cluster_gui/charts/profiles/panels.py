"""A small panel for each column: boxes for amounts, and stacked shares for categories."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPainter

from cluster_gui.analysis.attributes import Form
from cluster_gui.analysis.colors import NOISE_COLOR
from cluster_gui.analysis.naming import NamedResult
from cluster_gui.analysis.profiles import ALL_ROWS, Averages, Portrait, Tallies, profile
from cluster_gui.charts.coloring import mixed
from cluster_gui.charts.drawing import cell_of, color, draw_text, elided, fill_rounded, pen
from cluster_gui.charts.figure import Frame, Limits, Style, padded
from cluster_gui.charts.lettering import BADGE, block_height, draw_block, ink_on, sized, width_of, wrapped
from cluster_gui.charts.profiles.chart import ProfileChart, profile_chart, shortlist
from cluster_gui.charts.scatter import NO_ROWS
from cluster_gui.charts.ticks import Ticks, round_ticks
from cluster_gui.core.arrays import Floats, Ints
from cluster_gui.core.progress import checkpoint, portion
from cluster_gui.core.readable import SHORTENED_FROM, brief
from cluster_gui.core.sheet import percent
from cluster_gui.core.table import LARGEST_VALUE
from cluster_gui.core.text import Text, tr
from cluster_gui.workspace.document import View

_MOST_CLUSTERS = 12
_BOX_LIMITS, _SHARE_LIMITS = (6, 24), (6, 24)
_QUANTILES = 0.05, 0.25, 0.5, 0.75, 0.95
# Softer than the clusters' colors, and unlike them in hue or lightness. Rarer values are pooled.
_PART_COLORS = 0x44608C, 0x9DBAD9, 0xD9B779, 0x8A6A9E, 0x8FBFA8, 0xA9574F, 0xC9B8DC, 0x4E7F6C, 0xE5ABA0
_LOWEST_COLOR, _HIGHEST_COLOR = 0xD3E1F1, 0x2F4B7C  # Of an ordinal column.
_REST_COLOR = 0xC4C9D0
_MOST_NAMED = 12
_FEWEST_TICKS = 5  # To ask for. Round ones may be less than half as many.
_GAP = 1.4  # Between panels, in font sizes.


@dataclass(frozen=True, eq=False, kw_only=True)
class Panels(ProfileChart):
    def least_size(self) -> tuple[float, float]:
        """A panel's width and height, in font sizes."""
        raise NotImplementedError

    def draw_panel(self, painter: QPainter, style: Style, portrait: Portrait, area: QRectF) -> None:
        raise NotImplementedError

    def meaning(self) -> Text:
        raise NotImplementedError

    def picture_height(self, width: float, style: Style) -> float:
        rows = math.ceil(len(self.listed.ranked) / self._most_across(width, style))
        return rows * (1.15 * self.least_size()[1] + _GAP) * style.font_pixels

    def draw_picture(self, painter: QPainter, style: Style, area: QRectF) -> tuple[Text | str, ...]:
        em, least = style.font_pixels, self.least_size()[1]
        whole = area.adjusted(0, 0, _GAP * em, _GAP * em / 2)
        across = self._most_across(area.width(), style)
        shown = self.listed.first(across * max(1, whole.height() // ((least + _GAP / 2) * em)))
        down = math.ceil(len(shown) / across)
        across = math.ceil(len(shown) / down)
        whole.setHeight(min(whole.height(), down * 2.2 * least * em))
        bold = sized(style, bold=True)
        for place, portrait in enumerate(shown):
            panel = cell_of(whole, across, down, place % across, place // across)
            panel.adjust(0, 0, -_GAP * em, -_GAP * em / 2)
            title = wrapped(bold, portrait.name, panel.width(), 2)
            draw_block(painter, bold, title, panel.topLeft(), (0, 0), style.theme.text)
            panel.setTop(min(panel.top() + block_height(bold, len(title)) + 0.3 * em, panel.bottom() - em))
            self.draw_panel(painter, style, portrait, panel)
        return self.meaning(), self.listed.remark(shown)

    def _most_across(self, width: float, style: Style) -> int:
        return max(1, int((width / style.font_pixels + _GAP) / (self.least_size()[0] + _GAP)))


@dataclass(frozen=True, eq=False, kw_only=True)
class Boxes(Panels):
    quantiles: dict[Portrait, Floats] = field(default_factory=dict)  # By segment, and last for all rows.

    def least_size(self) -> tuple[float, float]:
        return max(12, 4 + 1.7 * len(self.segments)), 11

    def meaning(self) -> Text:
        return Text(
            "A box holds the middle half of a cluster, and its whiskers the middle 90%. "
            "The dashed line is the median of all rows."
        )

    def draw_panel(self, painter: QPainter, style: Style, portrait: Portrait, area: QRectF) -> None:
        assert isinstance(portrait, Averages)
        em, small, quantiles = style.font_pixels, sized(style, 0.84), self.quantiles[portrait]
        if not np.isfinite(quantiles).any():
            return
        low, high = padded(np.nanmin(quantiles), np.nanmax(quantiles))
        ticks = _value_ticks(portrait, low, high, area.height() / (3 * em))
        left = width_of(small, *(label for _, label in ticks)) + 0.5 * em
        plot = area.adjusted(left, 0.2 * em, 0, -min((BADGE + 0.3) * em, area.height() / 2))
        frame = Frame(area, plot, Limits(-0.5, len(self.segments) - 0.5, low, high), style)
        for value, label in ticks:
            level = frame.y(value)
            painter.setPen(pen(style.theme.grid, style.scale))
            painter.drawLine(QLineF(plot.left(), level, plot.right(), level))
            draw_text(painter, small, label, QPointF(plot.left() - 0.4 * em, level), (1, 0.5))
        painter.setPen(pen(style.theme.faint, style.scale, dashed=True))
        median = frame.y(float(quantiles[ALL_ROWS, 2]))
        painter.drawLine(QLineF(plot.left(), median, plot.right(), median))
        half = min(0.3 * frame.x_zoom, 2 * em)
        for place, segment in enumerate(self.segments):
            x, levels = frame.x(float(place)), frame.y(quantiles[place])
            painter.setOpacity(segment.opacity)
            segment.draw_badge(painter, style, QPointF(x, area.bottom() - BADGE * em / 2))
            if np.isfinite(levels).all():
                _draw_box(painter, style, segment.color, x, half, levels.tolist())
        painter.setOpacity(1)


class Part(NamedTuple):
    """One color of a stacked bar."""

    label: str
    color: int
    shares: Floats  # By cluster, and last for all rows.


@dataclass(frozen=True, eq=False, kw_only=True)
class Shares(Panels):
    def least_size(self) -> tuple[float, float]:
        return 22, 4.2 + 1.5 * (len(self.segments) + 1)

    def meaning(self) -> Text:
        return Text("The share of each value in each cluster.")

    def draw_panel(self, painter: QPainter, style: Style, portrait: Portrait, area: QRectF) -> None:
        em, small, parts = style.font_pixels, sized(style, 0.84), _parts(portrait)
        left = max(BADGE * em, width_of(small, tr("overall"))) + 0.5 * em
        bars = area.adjusted(left, _draw_part_names(painter, small, parts, area), 0, 0)
        bars.setHeight(max(em, min(bars.height(), 2.6 * em * (len(self.segments) + 1))))
        for place, segment in enumerate([*self.segments, None]):
            line = cell_of(bars, 1, len(self.segments) + 1, 0, place)
            bar = line.adjusted(0, 0.08 * line.height(), 0, -0.08 * line.height())
            end = QPointF(bar.left() - 0.5 * em, bar.center().y())
            painter.setOpacity(segment.opacity if segment else 1)
            if segment:
                badge = style if line.height() > 1.5 * em else small
                segment.draw_badge(painter, badge, end - QPointF(BADGE * em / 2, 0))
            else:
                draw_text(painter, small, tr("overall"), end, (1, 0.5))
            fill_rounded(painter, bar, style.theme.grid, 0.15 * em)
            # A lone part needs no color of its own.
            inked = (
                parts
                if len(parts) > 1
                else [parts[0]._replace(color=segment.color if segment else NOISE_COLOR)]
            )
            _draw_stack(painter, small, bar, inked, segment.cluster if segment else ALL_ROWS)


def box_chart(named: NamedResult, view: View, selection: Ints = NO_ROWS) -> Boxes | None:
    def amounts(portrait: Portrait) -> list[Portrait]:
        return [portrait] if portrait.attribute.form in (Form.AMOUNT, Form.DATE) else []

    result = named.result
    listed = shortlist(profile(result), view, amounts, _BOX_LIMITS)
    if not (chart := profile_chart(Boxes, Text("Box plots"), named, listed, _MOST_CLUSTERS, selection)):
        return None
    groups = [np.flatnonzero(result.labels == segment.cluster) for segment in chart.segments]
    quantiles = {}
    for place, portrait in enumerate(listed.ranked):
        values = portrait.attribute.at(result.data)
        with portion(place / len(listed.ranked), (place + 1) / len(listed.ranked)):
            quantiles[portrait] = np.array([*(_quantiles(values[own]) for own in groups), _quantiles(values)])
    return replace(chart, quantiles=quantiles)


def share_chart(named: NamedResult, view: View, selection: Ints = NO_ROWS) -> Shares | None:
    """Of all categories, clustered on or not, and then of the flags."""
    profiles = profile(named.result)
    ranking = [
        each
        for form in (Form.CATEGORY, Form.FLAG)
        for each in profiles.ranking
        if each.attribute.form is form
    ]
    listed = shortlist(profiles, view, lambda portrait: [portrait], _SHARE_LIMITS, ranking)
    return profile_chart(Shares, Text("Shares of each category"), named, listed, _MOST_CLUSTERS, selection)


def _quantiles(values: Floats) -> Floats:
    checkpoint()
    known = values[np.abs(values) <= LARGEST_VALUE]
    return np.quantile(known, _QUANTILES) if len(known) else np.full(len(_QUANTILES), np.nan)


def _value_ticks(portrait: Averages, low: float, high: float, most: float) -> Ticks:
    ticks = round_ticks(low, high, max(_FEWEST_TICKS, most), whole=False)
    if portrait.attribute.form is Form.DATE:
        return [(value, portrait.write(value)) for value, _ in ticks]
    if len(ticks) > 1 and max(abs(low), abs(high)) >= SHORTENED_FROM:
        return [(value, brief(value, 6 * (ticks[1][0] - ticks[0][0]))) for value, _ in ticks]
    return ticks


def _draw_box(painter: QPainter, style: Style, ink: int, x: float, half: float, levels: list[float]) -> None:
    lowest, lower, median, upper, highest = levels
    painter.setPen(pen(ink, 1.3 * style.scale))
    painter.setBrush(color(ink, 0.3))
    painter.drawRect(QRectF(x - half, upper, 2 * half, lower - upper))
    for edge, end in ((lower, lowest), (upper, highest)):
        painter.drawLines([QLineF(x, edge, x, end), QLineF(x - half / 2, end, x + half / 2, end)])
    painter.setPen(pen(ink, 2.6 * style.scale))
    painter.drawLine(QLineF(x - half, median, x + half, median))


def _parts(portrait: Portrait) -> list[Part]:
    quantities = portrait.quantities
    if not isinstance(portrait, Tallies):
        return [Part("", _PART_COLORS[0], quantities[0].means)]
    if portrait.attribute.ordered:
        steps = np.linspace(0, 1, len(quantities)).tolist()
        inks = [int(mixed(np.array([_HIGHEST_COLOR]), _LOWEST_COLOR, step)[0]) for step in steps]
        return [Part(str(each.level), ink, each.means) for each, ink in zip(quantities, inks, strict=True)]
    parts = [
        Part(str(each.level), ink, each.means) for each, ink in zip(quantities, _PART_COLORS, strict=False)
    ]
    if rest := quantities[len(parts) :]:
        label = str(rest[0].level) if len(rest) == 1 else tr("others")
        parts.append(Part(label, _REST_COLOR, np.sum([each.means for each in rest], axis=0)))
    return parts


def _draw_part_names(painter: QPainter, style: Style, parts: Sequence[Part], area: QRectF) -> float:
    """They run on like text from the top of the area. It returns the height that they take."""
    em, at = style.font_pixels, area.topLeft()
    named = [part for part in parts if part.label]
    # The colors between the ends of a long scale speak for themselves.
    for part in named if len(named) <= _MOST_NAMED else [named[0], named[-1]]:
        label = elided(style, part.label, area.width() - 1.2 * em)
        width = width_of(style, label) + 1.2 * em
        if at.x() > area.left() and at.x() + width > area.right():
            at = QPointF(area.left(), at.y() + 1.4 * em)
        fill_rounded(painter, QRectF(at.x(), at.y() + 0.25 * em, 0.85 * em, 0.85 * em), part.color, 0.15 * em)
        draw_text(painter, style, label, at + QPointF(1.2 * em, 0), (0, 0), ink=style.theme.text)
        at += QPointF(width + em, 0)
    return at.y() - area.top() + 1.7 * em if named else 0.0


def _draw_stack(painter: QPainter, style: Style, bar: QRectF, parts: Sequence[Part], cluster: int) -> None:
    left = bar.left()
    for part in parts:
        share = float(np.nan_to_num(part.shares[cluster]))
        piece, text = (
            QRectF(left, bar.top(), share * bar.width(), bar.height()),
            percent(part.shares[cluster]),
        )
        painter.fillRect(piece, color(part.color))
        if width_of(style, text) + 0.3 * style.font_pixels < piece.width():
            draw_text(painter, style, text, piece.center(), ink=ink_on(part.color))
        elif len(parts) == 1:
            after = QPointF(piece.right() + 0.4 * style.font_pixels, piece.center().y())
            draw_text(painter, style, text, after, (0, 0.5), ink=style.theme.text)
        left = piece.right()
