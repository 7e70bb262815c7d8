"""What a chart is: plain values that know how to draw themselves into a frame.

A figure holds no widget, so a worker can build it, the screen can show it, and an export can paint it at
another size, all through `page.paint_page`.
"""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

import numpy as np
from PySide6.QtCore import QMarginsF, QPointF, QRectF
from PySide6.QtGui import QPainter

from cluster_gui.charts.looks import LIGHT, Theme
from cluster_gui.core.arrays import Floats
from cluster_gui.core.text import Text
from cluster_gui.kernels.drawing.raster import Pixels, Viewport

Values = TypeVar("Values", float, Floats)

SCREEN_VECTORS = 1500
PAGE_VECTORS = 20_000
# Beyond these a plot's scale would overflow, and Qt crashes on painting with it.
NARROWEST, _FARTHEST = 1e-150, 1e150


class Limits(NamedTuple):
    left: float
    right: float
    bottom: float
    top: float


@dataclass(frozen=True)
class Style:
    theme: Theme = LIGHT
    font_pixels: float = 12
    bold: bool = False
    title: str = ""
    legend: bool = True
    transparent: bool = False
    for_print: bool = False  # Clusters differ in marker shape too, which survives grayscale.
    interactive: bool = False  # Shows grips, and turns to pixels sooner.
    animated: bool = False  # One frame of many, which turns to pixels as soon as the screen does.
    pixel_ratio: float = 1.0  # Device pixels to a page unit.

    @property
    def scale(self) -> float:
        """Pens, markers and gaps keep their proportion to the text."""
        return self.font_pixels / 12

    @property
    def most_vectors(self) -> int:
        return SCREEN_VECTORS if self.interactive or self.animated else PAGE_VECTORS

    @property
    def smallest_name(self) -> float:
        """Crowded names on an axis are set smaller than the other text before they are dropped."""
        return self.font_pixels * (3 / 4 if self.interactive else 2 / 3)


@dataclass(frozen=True)
class Axis:
    """Numbered ticks; or, with `name_of`, a name at each of 0 to `count` - 1 when there is room for them."""

    title: Text | str = ""
    name_of: Callable[[int], str] | None = None
    count: int = 0
    spare_names: bool = False  # The chart reads without them, so an export does not outgrow a page for them.
    label_of: Callable[[float], str] | None = None  # What a numbered tick says, if not its number.
    whole: bool = False  # Ticks at whole numbers only.
    hidden: bool = False
    fixed: bool = False  # Neither pans nor zooms.


@dataclass(frozen=True)
class LegendEntry:
    label: Text | str
    color: int  # 0xRRGGBB
    shape: str = "circle"
    print_shape: str | None = None
    badge: str = ""  # The number of a cluster whose label does not give it.


@dataclass(frozen=True)
class Handle:
    """A line at `x`, a line at `y`, or the corner of a box at both. Dragging it sets the named parameters."""

    label: Text | str
    x: float | None = None
    y: float | None = None
    x_parameter: str | None = None
    y_parameter: str | None = None
    positive: bool = False  # It stops a pixel short of 0, which its parameter refuses.
    top: float | None = None  # If given, the parameter is this minus the position.


@dataclass(frozen=True)
class Frame:
    """The plot area of a page, and the part of the data that it shows."""

    page: QRectF
    area: QRectF
    limits: Limits
    style: Style

    @property
    def x_zoom(self) -> float:
        return self.area.width() / (self.limits.right - self.limits.left)

    @property
    def y_zoom(self) -> float:
        return self.area.height() / (self.limits.top - self.limits.bottom)

    def x(self, values: Values) -> Values:
        return self.area.left() + (values - self.limits.left) * self.x_zoom

    def y(self, values: Values) -> Values:
        return self.area.top() + (self.limits.top - values) * self.y_zoom

    def point(self, x: float, y: float) -> QPointF:
        return QPointF(self.x(x), self.y(y))

    def data_at(self, position: QPointF) -> tuple[float, float]:
        return (
            self.limits.left + (position.x() - self.area.left()) / self.x_zoom,
            self.limits.top - (position.y() - self.area.top()) / self.y_zoom,
        )

    def viewport(self) -> Viewport:
        """The plot area in device pixels."""
        left, right, bottom, top = map(float, self.limits)
        width = max(1, round(self.area.width() * self.style.pixel_ratio))
        height = max(1, round(self.area.height() * self.style.pixel_ratio))
        return Viewport(left, top, width / (right - left), height / (bottom - top), width, height)


@dataclass(frozen=True, eq=False, kw_only=True)
class Figure:
    """Draws in page coordinates with ordinary pens, which every output format keeps exactly."""

    name: Text
    bounds: Limits  # What it shows when it opens.
    x_axis: Axis = field(default_factory=Axis)
    y_axis: Axis = field(default_factory=Axis)
    legend: Sequence[LegendEntry] = ()
    keeps_legend_room: bool = False  # Even while the legend is empty.
    handle: Handle | None = None
    note: Text | str = ""  # Small print, such as "sample of 5000 rows".
    note_above: bool = False  # Within the plot, it could hide a point.
    equal_units: bool = False
    x_unit: float = 1.0  # With equal units, the length of one across in those up.
    bare: bool = False  # It draws its own axes, and so gets no lines and all the page but the legend's.
    subject: Hashable = None  # The user's zoom is kept while this stays the same.

    def draw_under(self, painter: QPainter, frame: Frame) -> None:
        """Beneath the raster layer."""

    def draw(self, painter: QPainter, frame: Frame) -> None:
        """Above the raster layer. It runs on the GUI thread, so it must be quick and call no kernel."""

    def line_boxes(self, frame: Frame) -> Floats:
        """The left, top, right and bottom on the page of each line that a handle's label must keep off."""
        return np.empty((4, 0))

    def surroundings(self, style: Style) -> QMarginsF:
        """The room that `draw_around` needs above and to the right of the plot."""
        return QMarginsF()

    def draw_around(self, painter: QPainter, frame: Frame) -> None:
        """Outside the plot."""

    def height_for(self, width: float, style: Style) -> float | None:
        """The height that suits a page of this width, if the figure knows it."""
        return None

    def needs_raster(self, style: Style) -> bool:
        return False

    def raster(self, frame: Frame) -> Pixels:
        """What is too much for `draw`, at the size of `frame.viewport()`. It runs in a worker."""
        raise NotImplementedError


def padded(low: float, high: float, share: float = 0.05) -> tuple[float, float]:
    """A range with room at both ends, and some width even for a single value."""
    low, high = (min(max(end, -_FARTHEST), _FARTHEST) for end in (low, high))
    margin = max((high - low) * share or abs(high) * 1e-3 or 1.0, NARROWEST)
    return low - margin, high + margin
