"""The evidence for k: a small chart for each criterion, and the gap statistic with its standard errors."""

import math
from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QPainter

from cluster_gui.analysis.choice_of_k import Criterion, choice_of_k, present_k
from cluster_gui.charts.drawing import (
    color,
    draw_lines,
    draw_markers,
    draw_text,
    elided,
    metrics,
    pen,
    polygon,
)
from cluster_gui.charts.figure import Axis, Figure, Frame, Handle, Limits, padded
from cluster_gui.charts.ticks import ticks
from cluster_gui.core.arrays import Floats, as_floats
from cluster_gui.core.errors import UserError
from cluster_gui.core.text import Text, tr
from cluster_gui.methods.result import Result

_FULL_ROW = 3  # Panels in a row; there is one more if two such rows cannot hold them.


@dataclass(frozen=True, eq=False, kw_only=True)
class CriteriaFigure(Figure):
    """Panels that share the axis of k. A band marks the k in use, and a filled dot each preference."""

    ks: Floats
    criteria: list[Criterion]
    present: int

    def k_at(self, frame: Frame, x: float, y: float) -> int | None:
        position = frame.point(x, y)
        for _, card, panel in self.panels(frame):
            if card.contains(position):
                return int(self.ks[np.abs(panel.x(self.ks) - position.x()).argmin()])
        return None

    def panels(self, frame: Frame) -> list[tuple[Criterion, QRectF, Frame]]:
        """Each criterion's card, and the plot within it."""
        area, em, count = frame.area, frame.style.font_pixels, len(self.criteria)
        across = min(count, max(_FULL_ROW, math.ceil(count / 2)))
        down, gap = math.ceil(count / across), 0.7 * em
        width, height = (area.width() + gap) / across, (area.height() + gap) / down
        step, found = (self.ks[1] - self.ks[0]) / 2, []
        for place, criterion in enumerate(self.criteria):
            line, column = divmod(place, across)
            card = QRectF(area.left() + column * width, area.top() + line * height, width - gap, height - gap)
            card.adjust(1, 1, -1, -1)
            plot = card.adjusted(3.6 * em, 2.2 * em, -0.7 * em, -1.7 * em)
            plot.setSize(plot.size().expandedTo(QSizeF(em, em)))
            limits = Limits(self.ks[0] - step, self.ks[-1] + step, *_value_range(criterion))
            found.append((criterion, card, Frame(frame.page, plot, limits, frame.style)))
        return found

    def draw(self, painter: QPainter, frame: Frame) -> None:
        for criterion, card, panel in self.panels(frame):
            _draw_card(painter, panel, card, criterion)
            if self.ks[0] <= self.present <= self.ks[-1]:
                band = QRectF(
                    panel.point(self.present - 0.42, panel.limits.top),
                    panel.point(self.present + 0.42, panel.limits.bottom),
                )
                painter.fillRect(band, color(frame.style.theme.tint))
            _draw_scales(painter, panel, self.ks)
            _draw_values(painter, panel, self.ks, criterion)


@dataclass(frozen=True, eq=False, kw_only=True)
class GapFigure(Figure):
    ks: Floats
    gap: Criterion

    def draw(self, painter: QPainter, frame: Frame) -> None:
        _draw_values(painter, frame, self.ks, self.gap)


def criteria_figure(result: Result) -> CriteriaFigure | None:
    """For workers. A UserError says why k cannot be weighed."""
    choice = choice_of_k(result)
    criteria = [each for each in choice.criteria if each.votes and each.is_defined]
    if not criteria:
        return None
    hidden = Axis(hidden=True, fixed=True)
    return CriteriaFigure(
        name=Text("The criteria against k"),
        bounds=Limits(0, 1, 0, 1),
        x_axis=hidden,
        y_axis=hidden,
        bare=True,
        ks=as_floats(choice.ks),
        criteria=criteria,
        present=present_k(result),
    )


def gap_figure(result: Result) -> GapFigure:
    """For workers. A UserError says why there is none."""
    choice = choice_of_k(result)
    gap, ks = choice.criterion("gap"), as_floats(choice.ks)
    if not gap.is_defined:
        raise UserError(tr("There is no gap statistic. {reason}", reason=gap.reason))
    rule = Text("One-standard-error rule: k = {k}", k=gap.preferred)
    return GapFigure(
        name=Text("Gap statistic"),
        bounds=Limits(*padded(ks[0], ks[-1], 0.04), *_value_range(gap)),
        x_axis=Axis(Text("Clusters k"), whole=True, fixed=True),
        y_axis=Axis(Text("Gap ± standard error"), fixed=True),
        handle=Handle(rule, x=gap.preferred) if gap.preferred else None,
        note=Text("sample of {rows} rows", rows=gap.sampled_rows) if gap.sampled_rows else "",
        ks=ks,
        gap=gap,
    )


def _value_range(criterion: Criterion) -> tuple[float, float]:
    errors = 0 if criterion.errors is None else criterion.errors
    return padded(np.nanmin(criterion.values - errors), np.nanmax(criterion.values + errors), 0.12)


def _draw_card(painter: QPainter, panel: Frame, card: QRectF, criterion: Criterion) -> None:
    style, em = panel.style, panel.style.font_pixels
    painter.setPen(pen(style.theme.border, style.scale))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRoundedRect(card, 0.5 * em, 0.5 * em)
    preferred = f"k = {criterion.preferred}" if criterion.preferred else ""
    room = card.width() - 1.8 * em - metrics(style).horizontalAdvance(preferred)
    title = elided(style, str(criterion.spoken_name), room)
    draw_text(
        painter, style, title, card.topLeft() + QPointF(0.7 * em, 1.1 * em), (0, 0.5), ink=style.theme.text
    )
    corner = card.topRight() + QPointF(-0.7 * em, 1.1 * em)
    draw_text(painter, style, preferred, corner, (1, 0.5), ink=style.theme.accent)


def _draw_scales(painter: QPainter, panel: Frame, ks: Floats) -> None:
    style, area = panel.style, panel.area
    small, (_, _, bottom, top) = replace(style, font_pixels=0.85 * style.font_pixels), panel.limits
    found = ticks(Axis(), bottom, top, 0.8 * area.height(), small, across=False)
    if len(found) < 2:  # One number gives no scale.
        found = ticks(Axis(), bottom, top, 2 * area.height(), small, across=False)
    painter.setPen(pen(style.theme.grid, style.scale))
    for value, text in found:
        at = QPointF(area.left(), panel.y(value))
        painter.drawLine(at, QPointF(area.right(), at.y()))
        fits = metrics(small).horizontalAdvance(text) < 3.2 * style.font_pixels
        label = text if fits else f"{value:.2g}".replace("e+0", "e").replace("e+", "e").replace("e-0", "e-")
        draw_text(painter, small, label, at - QPointF(3 * style.scale, 0), (1, 0.5))
    room = metrics(small).horizontalAdvance(f"{ks[-1]:.0f}") * 1.1
    for k in ks[:: math.ceil(room * len(ks) / area.width())].tolist():
        draw_text(painter, small, f"{k:.0f}", QPointF(panel.x(k), area.bottom() + 2 * style.scale), (0.5, 0))


def _draw_values(painter: QPainter, frame: Frame, ks: Floats, criterion: Criterion) -> None:
    style, known = frame.style, np.isfinite(criterion.values)
    x, y = frame.x(ks[known]), frame.y(criterion.values[known])
    if criterion.errors is not None:
        reach, cap = criterion.errors[known] * frame.y_zoom, 2.5 * style.scale
        painter.setPen(pen(style.theme.muted, style.scale))
        draw_lines(painter, x, y - reach, x, y + reach)
        for end in y - reach, y + reach:
            draw_lines(painter, x - cap, end, x + cap, end)
    painter.setPen(pen(style.theme.accent, 1.5 * style.scale))
    painter.drawPolyline(polygon(x, y))
    painter.setPen(pen(style.theme.accent, 1.2 * style.scale))
    painter.setBrush(color(style.theme.surface))
    draw_markers(painter, x, y, "circle", 4.5 * style.scale)
    preferred = ks[known] == criterion.preferred
    painter.setPen(pen(style.theme.surface, 1.2 * style.scale))
    painter.setBrush(color(style.theme.accent))
    draw_markers(painter, x[preferred], y[preferred], "circle", 11 * style.scale)
