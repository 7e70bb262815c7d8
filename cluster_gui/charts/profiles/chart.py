"""What the profile charts share: their choice of columns, and a caption above and a key below the picture."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from cluster_gui.analysis.naming import NamedResult
from cluster_gui.analysis.profiles import Portrait, Profiles, Quantity, Tallies
from cluster_gui.charts.figure import Axis, Figure, Frame, Limits, Style
from cluster_gui.charts.lettering import draw_block, sized, wrapped
from cluster_gui.charts.profiles.segments import Cards, Key, Segment, Strip, segments_of
from cluster_gui.core.arrays import Floats, Ints
from cluster_gui.core.text import Text, show
from cluster_gui.workspace.document import View

Item = TypeVar("Item", Quantity, Portrait)

_MOST_LEVELS = 2  # Of one category, in a chart of means.
_LEAST_PICTURE = 0.6  # Of its usual height. A row of cards that would leave less gives way to a strip.
_CAPTION = 2.5  # Its height, in font sizes.
_STILL = Axis(hidden=True, fixed=True)


@dataclass(frozen=True)
class Shortlist(Generic[Item]):
    """What a chart shows if it has the room. With less, the least telling go."""

    ranked: Sequence[Item]
    places: Sequence[int]  # They sort the items for showing.
    columns: int  # How many it was chosen from.

    def first(self, count: float) -> list[Item]:
        ranks = range(min(max(1, int(count)), len(self.ranked)))
        return [self.ranked[rank] for rank in sorted(ranks, key=self.places.__getitem__)]

    def remark(self, shown: Sequence[Item]) -> Text | str:
        count = len({each.portrait if isinstance(each, Quantity) else each for each in shown})
        if count == self.columns:
            return ""
        return Text("The {count} most telling of {total} columns.", count=count, total=self.columns)


def shortlist(
    profiles: Profiles,
    view: View,
    items_of: Callable[[Portrait], Sequence[Item]],
    limits: tuple[int, int],
    ranking: Sequence[Portrait] | None = None,
) -> Shortlist[Item]:
    """`limits` are for the most telling, and for all. A chart may bring a `ranking` of its own."""
    places = {portrait: place for place, portrait in enumerate(profiles.portraits)}
    if ranking is None:
        ranking = [each for each in profiles.ranking if each.clustered or view.profiled == "all"]
    offered = [(places[portrait], items) for portrait in ranking if (items := items_of(portrait))]
    pairs = [(place, item) for place, items in offered for item in items]
    pairs = pairs[: limits[0] if view.profiled == "telling" else limits[1]]
    order = [place for place, _ in pairs] if view.order == "file" else range(len(pairs))
    return Shortlist([item for _, item in pairs], order, len(offered))


def telling_quantities(portrait: Portrait) -> list[Quantity]:
    """A mean, or the shares of the values that differ most between the clusters."""
    if not isinstance(portrait, Tallies):
        return portrait.quantities
    weights = portrait.counts[:-1]
    ranked = sorted(portrait.quantities, key=lambda each: -np.nansum(weights * np.square(each.scores[:-1])))
    return ranked[: min(_MOST_LEVELS, max(1, len(ranked) - 1))]


def scores_of(quantities: Sequence[Quantity], segments: Sequence[Segment]) -> Floats:
    """By segment and quantity; NaN where a cluster has no value."""
    clusters = [segment.cluster for segment in segments]
    return np.array([quantity.scores[clusters] for quantity in quantities]).T


class Regions(NamedTuple):
    caption: QRectF
    picture: QRectF
    key: Key
    key_corner: QPointF


@dataclass(frozen=True, eq=False, kw_only=True)
class ProfileChart(Figure):
    """It lays itself out on the page, and neither pans nor zooms."""

    keyed: ClassVar[bool] = True  # Otherwise the picture itself gives names and sizes.
    carded: ClassVar[bool] = False

    segments: Sequence[Segment]
    cluster_count: int
    listed: Shortlist[Any]
    bounds: Limits = field(default=Limits(0, 1, 0, 1))
    x_axis: Axis = _STILL
    y_axis: Axis = _STILL
    bare: bool = True

    def draw_picture(self, painter: QPainter, style: Style, area: QRectF) -> tuple[Text | str, ...]:
        """It returns the sentences of the caption."""
        raise NotImplementedError

    def picture_height(self, width: float, style: Style) -> float:
        """What suits it on paper."""
        raise NotImplementedError

    def height_for(self, width: float, style: Style) -> float:
        picture = self.picture_height(width - 2 * _margin(style), style)
        roomy = QRectF(0, 0, width, 100 * picture)
        return picture + roomy.height() - self._regions(roomy, style).picture.height()

    def draw(self, painter: QPainter, frame: Frame) -> None:
        style = frame.style
        caption, picture, key, corner = self._regions(frame.area, style)
        said = list(self.draw_picture(painter, style, picture))
        if len(self.segments) < self.cluster_count:
            said.append(
                Text(
                    "The {count} largest of {total} clusters.",
                    count=len(self.segments),
                    total=self.cluster_count,
                )
            )
        small = sized(style, 0.92 if style.interactive else 0.84)
        lines = wrapped(small, show(tuple(filter(None, said))), caption.width(), 2)
        draw_block(painter, small, lines, caption.topLeft(), (0, 0))
        for segment, box in zip(key.segments, key.boxes, strict=True):
            key.draw_one(painter, segment, box.translated(corner))

    def cluster_at(self, frame: Frame, position: QPointF) -> int | None:
        _, picture, key, corner = self._regions(frame.area, frame.style)
        places = [
            *zip(key.segments, (box.translated(corner) for box in key.boxes), strict=True),
            *self.places_in(picture, frame.style),
        ]
        return next((segment.cluster for segment, box in places if box.contains(position)), None)

    def places_in(self, picture: QRectF, style: Style) -> list[tuple[Segment, QRectF]]:
        """The parts of the picture that belong to one cluster."""
        return []

    def _regions(self, page: QRectF, style: Style) -> Regions:
        em, margin = style.font_pixels, _margin(style)
        area = page.adjusted(margin, margin, -margin, -margin)
        key: Key = Strip(self.segments if self.keyed and style.legend else [], area.width(), style)
        cards = Cards(key.segments, area.width(), style)
        if self.carded and key.segments and cards.are_few:
            needed = self.picture_height(area.width(), style) * (_LEAST_PICTURE if cards.rows == 1 else 1)
            key = cards if cards.height + needed + _CAPTION * em <= area.height() else key
        caption = QRectF(area.left(), area.top(), area.width(), _CAPTION * em)
        picture = area.adjusted(0, caption.height(), 0, -key.height - 0.8 * em if key.segments else 0)
        picture.setHeight(max(picture.height(), em))
        return Regions(caption, picture, key, QPointF(area.left(), area.bottom() - key.height))


Drawn = TypeVar("Drawn", bound=ProfileChart)


def profile_chart(
    kind: type[Drawn], name: Text, named: NamedResult, listed: Shortlist[Any], most: int, selection: Ints
) -> Drawn | None:
    """Of the `most` largest clusters. None if there is nothing to show."""
    if not (listed.ranked and named.result.cluster_count):
        return None
    segments = segments_of(named, most, selection)
    return kind(name=name, segments=segments, cluster_count=named.result.cluster_count, listed=listed)


def _margin(style: Style) -> float:
    return 1.5 if style.interactive else 0.8 * style.font_pixels
