"""The clusters of a profile chart, and the key to them: a card for each, or a strip of their names."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from cluster_gui.analysis.naming import NamedResult
from cluster_gui.analysis.profiles import ALL_ROWS, Quantity, profile
from cluster_gui.charts.drawing import draw_text, elided, fill_rounded, pen
from cluster_gui.charts.figure import Style
from cluster_gui.charts.lettering import (
    BADGE,
    LEADING,
    block_height,
    draw_badge,
    draw_block,
    sized,
    width_of,
    wrapped,
)
from cluster_gui.core.arrays import Ints
from cluster_gui.core.text import tr
from cluster_gui.summary.portraits import largest_clusters, size_phrase

MOST_TRAITS = 4
# In font sizes.
_NARROWEST_CARD, _WIDEST_CARD = 11.5, 24
_GAP, _PADDING, _TRAIT = 0.6, 0.8, 1.6
_NAME_LINES = 3
_MOST_CARD_ROWS = 2
_FADED = 0.25


class Segment(NamedTuple):
    """A cluster as a chart shows it."""

    cluster: int
    name: str
    color: int
    rows: int
    share: float
    size: str  # The count and share in words.
    traits: Sequence[Quantity]
    faded: bool  # Others are selected.

    @property
    def opacity(self) -> float:
        return _FADED if self.faded else 1.0

    def draw_badge(self, painter: QPainter, style: Style, center: QPointF) -> None:
        draw_badge(painter, style, str(self.cluster + 1), self.color, center)


def segments_of(named: NamedResult, most: int, selection: Ints) -> list[Segment]:
    """The largest clusters. Those without any of the selected rows are faded."""
    profiles = profile(named.result)
    clusters = largest_clusters(profiles.sizes, most)
    touched = np.isin(clusters, named.row_labels[selection])
    return [
        Segment(
            cluster,
            named.name(cluster),
            named.color(cluster),
            int(profiles.sizes[cluster]),
            float(profiles.shares[cluster]),
            str(size_phrase(profiles, cluster)),
            profiles.traits(cluster, MOST_TRAITS),
            faded=bool(touched.any() and not lit),
        )
        for cluster, lit in zip(clusters.tolist(), touched, strict=True)
    ]


@dataclass(frozen=True)
class Key(ABC):
    """It says which cluster is which, and how large each is."""

    segments: Sequence[Segment]
    width: float
    style: Style

    @property
    @abstractmethod
    def boxes(self) -> list[QRectF]:
        """The place of each segment, from the key's top left corner."""

    @abstractmethod
    def draw_one(self, painter: QPainter, segment: Segment, box: QRectF) -> None: ...

    @property
    def height(self) -> float:
        return self.boxes[-1].bottom() if self.segments else 0.0


class Strip(Key):
    """Badges with names and sizes, running on like text."""

    @cached_property
    def boxes(self) -> list[QRectF]:
        em, boxes, at = self.style.font_pixels, list[QRectF](), QPointF()
        for segment in self.segments:
            width = (BADGE + 1) * em + width_of(self.style, self._name(segment) + segment.size)
            if at.x() and at.x() + width > self.width:
                at = QPointF(0, at.y() + 1.8 * em)
            boxes.append(QRectF(at.x(), at.y(), width, 1.8 * em))
            at += QPointF(width + 1.2 * em, 0)
        return boxes

    def _name(self, segment: Segment) -> str:
        room = self.width - (BADGE + 1) * self.style.font_pixels - width_of(self.style, segment.size)
        return elided(self.style, segment.name, room)

    def draw_one(self, painter: QPainter, segment: Segment, box: QRectF) -> None:
        style, em, middle = self.style, self.style.font_pixels, box.center().y()
        segment.draw_badge(painter, style, QPointF(box.left() + BADGE * em / 2, middle))
        start = QPointF(box.left() + (BADGE + 0.4) * em, middle)
        draw_text(painter, style, self._name(segment), start, (0, 0.5), ink=style.theme.text)
        draw_text(painter, style, segment.size, QPointF(box.right(), middle), (1, 0.5))


class Cards(Key):
    """Each cluster's name, size and traits, beside those of all rows."""

    @cached_property
    def rows(self) -> int:
        return math.ceil(
            len(self.segments) / max(1, self.width // (_NARROWEST_CARD * self.style.font_pixels))
        )

    @property
    def are_few(self) -> bool:
        return self.rows <= _MOST_CARD_ROWS

    @cached_property
    def boxes(self) -> list[QRectF]:
        em, gap = self.style.font_pixels, _GAP * self.style.font_pixels
        traits = max(sum(map(self._trait_height, self._labels(each))) for each in self.segments)
        height = (2 * _PADDING + 2.3) * em + self._heading_height + traits
        left = (self.width + gap - self._across * (self._card_width + gap)) / 2
        places = (divmod(place, self._across) for place in range(len(self.segments)))
        return [
            QRectF(left + across * (self._card_width + gap), down * (height + gap), self._card_width, height)
            for down, across in places
        ]

    @cached_property
    def _across(self) -> int:
        return math.ceil(len(self.segments) / self.rows)

    @cached_property
    def _card_width(self) -> float:
        em = self.style.font_pixels
        return min((self.width + _GAP * em) / self._across - _GAP * em, _WIDEST_CARD * em)

    @cached_property
    def _inner(self) -> float:
        return self._card_width - 2 * _PADDING * self.style.font_pixels

    @cached_property
    def _heading(self) -> Style:
        return sized(self.style, 1.1 if self.style.interactive else 1.0, bold=True)

    @cached_property
    def _heading_height(self) -> float:
        lines = max(len(self._name(each)) for each in self.segments)
        return block_height(self._heading, lines) + 0.5 * self.style.font_pixels

    def _name(self, segment: Segment) -> Sequence[str]:
        room = self._inner - (BADGE + 0.45) * self.style.font_pixels
        return wrapped(self._heading, segment.name, room, _NAME_LINES)

    @cached_property
    def _body(self) -> Style:
        """Smaller in a narrow card, so that fewer names wrap."""
        return sized(
            self.style,
            1.0
            if self._card_width > (14 if self.style.interactive else 18) * self.style.font_pixels
            else 0.84,
        )

    def _overall_width(self, segment: Segment) -> float:
        cells = (trait.cell(ALL_ROWS) for trait in segment.traits)
        return width_of(self._body, *cells) + 0.9 * self._body.font_pixels

    def _labels(self, segment: Segment) -> list[Sequence[str]]:
        """The figures share the first line of a trait's name."""
        overall, bold = self._overall_width(segment), sized(self._body, bold=True)
        figures = [overall + width_of(bold, f"{trait.cell(segment.cluster)}   ") for trait in segment.traits]
        return [
            wrapped(self._body, trait.name, self._inner, _NAME_LINES, taken)
            for trait, taken in zip(segment.traits, figures, strict=True)
        ]

    def _trait_height(self, label: Sequence[str]) -> float:
        return block_height(self._body, len(label)) + (_TRAIT - LEADING) * self._body.font_pixels

    def draw_one(self, painter: QPainter, segment: Segment, box: QRectF) -> None:
        style, theme, em = self.style, self.style.theme, self.style.font_pixels
        chosen = not segment.faded and any(each.faded for each in self.segments)
        painter.setPen(pen(segment.color, 1.5 * style.scale) if chosen else pen(theme.border, style.scale))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(box, 0.6 * em, 0.6 * em)
        left, right, top = box.left() + _PADDING * em, box.right() - _PADDING * em, box.top() + _PADDING * em
        first_line = top + block_height(self._heading, 1) / 2
        segment.draw_badge(painter, style, QPointF(left + BADGE * em / 2, first_line))
        corner = QPointF(left + (BADGE + 0.45) * em, top)
        draw_block(painter, self._heading, self._name(segment), corner, (0, 0), theme.text)
        bar = QRectF(left, top + self._heading_height, self._inner, 0.45 * em)
        fill_rounded(painter, bar, theme.grid, bar.height() / 2)
        bar.setWidth(max(bar.height(), self._inner * segment.share))
        fill_rounded(painter, bar, segment.color, bar.height() / 2)
        at, small = QPointF(left, bar.bottom() + 1.0 * em), sized(style, 0.84)
        draw_text(painter, self._body, segment.size, at, (0, 0.5))
        if (
            segment.traits
            and width_of(self._body, segment.size) + width_of(small, tr("overall")) < self._inner
        ):
            draw_text(painter, small, tr("overall"), QPointF(right, at.y()), (1, 0.5))
        self._draw_traits(painter, segment, QRectF(left, at.y() + 1.05 * em, self._inner, 0))

    def _draw_traits(self, painter: QPainter, segment: Segment, line: QRectF) -> None:
        body, ink = self._body, self.style.theme.text
        for trait, label in zip(segment.traits, self._labels(segment), strict=True):
            draw_block(painter, body, label, line.topLeft(), (0, 0), ink)
            own = line.topRight() - QPointF(self._overall_width(segment), 0)
            draw_text(painter, sized(body, bold=True), trait.cell(segment.cluster), own, (1, 0), ink=ink)
            draw_text(painter, body, trait.cell(ALL_ROWS), line.topRight(), (1, 0))
            line.translate(0, self._trait_height(label))
