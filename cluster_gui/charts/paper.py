"""How large an exported figure is, and how large its text: what the user asked for, or what suits it."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

from PySide6.QtCore import QRectF

from cluster_gui.charts.figure import Axis, Figure, Frame, Style
from cluster_gui.charts.looks import LIGHT
from cluster_gui.charts.page import lay_out
from cluster_gui.charts.points import PointCloud
from cluster_gui.core.errors import UserError
from cluster_gui.core.text import tr

POINTS_PER_INCH = 72
SIDES = (100, 20_000)  # In pixels.
DPIS = (30, 2400)
FONT_POINTS = (2, 72)
_MOST_PIXELS = 150_000_000

_EM = Style().font_pixels  # Every figure is laid out at this text size, and then magnified.
_USUAL_DPI, _SCREEN_DPI = 300, 96
_USUAL_WIDTH, _USUAL_HEIGHT = 16 / 2.54, 10.5 / 2.54  # Inches: the text width of an A4 page.
_TALLEST = 22 / 2.54
_USUAL_POINTS = 9.0
_LEGIBLE_PIXELS, _COMFORTABLE_PIXELS = 7, 12
_REDUCTIONS = 1, 0.9, 0.8, 0.7, 0.62
_FEWEST_EMS_ACROSS, _FEWEST_EMS_UP = 30, 18  # With fewer, ticks and legend leave the plot no room.
_MOST_EMS = 60  # Along the shorter side; with more, the text looks lost.
_ROOMY_NAME, _TIGHT_NAME = 1.25 * _EM, 1.05 * Style().smallest_name  # From one name on an axis to the next.
_LOOSEST_NAME = 3.5 * _EM
_MOST_NAMES, _MOST_SPARE_NAMES = 300, 80
_THEME = replace(LIGHT, muted="#363c45")  # Print needs more contrast than a screen.


@dataclass(frozen=True)
class ImageSettings:
    """None leaves a value to be chosen for the figure."""

    size: tuple[int, int] | None = None  # In pixels.
    dpi: int | None = None
    font_points: float | None = None
    title: str = ""
    legend: bool = True
    transparent: bool = False
    for_print: bool = False

    def __post_init__(self) -> None:
        width, height = self.size or (None, None)
        for name, value, (low, high) in [
            (tr("The width in pixels"), width, SIDES),
            (tr("The height in pixels"), height, SIDES),
            ("DPI", self.dpi, DPIS),
            (tr("The font size"), self.font_points, FONT_POINTS),
        ]:
            if value is not None and not low <= value <= high:
                raise UserError(
                    tr(
                        "{name} must be from {low} to {high}, not {value}.",
                        name=name,
                        low=low,
                        high=high,
                        value=value,
                    )
                )
        if self.size and math.prod(self.size) > _MOST_PIXELS:
            raise UserError(
                tr(
                    "An image can have {count} pixels at most. Choose a smaller size or DPI.",
                    count=_MOST_PIXELS,
                )
            )

    @property
    def style(self) -> Style:
        return Style(
            _THEME,
            title=self.title,
            legend=self.legend,
            transparent=self.transparent,
            for_print=self.for_print,
        )


@dataclass(frozen=True)
class Paper:
    width: int  # In pixels.
    height: int
    dpi: int
    font_points: float
    style: Style

    @property
    def zoom(self) -> float:
        """Pixels to a page unit."""
        return self.font_points / POINTS_PER_INCH * self.dpi / _EM

    @property
    def page(self) -> QRectF:
        return QRectF(0, 0, self.width / self.zoom, self.height / self.zoom)

    @property
    def inches(self) -> tuple[float, float]:
        return self.width / self.dpi, self.height / self.dpi

    @property
    def fits_a_page(self) -> bool:
        return self.width <= math.ceil(_USUAL_WIDTH * self.dpi) and self.height <= math.ceil(
            _TALLEST * self.dpi
        )


def paper_for(figure: Figure, settings: ImageSettings) -> Paper:
    if settings.size:
        return _of_given_size(figure, settings, *settings.size)
    return _of_own_size(figure, settings)


def hides_names(figure: Figure, paper: Paper) -> bool:
    """Whether an axis has names, such as a tree's leaves, that are too close together to be written."""
    return max(_needs(figure, paper, 0.95 * paper.style.smallest_name, math.inf)) > 1


def _of_given_size(figure: Figure, settings: ImageSettings, width: int, height: int) -> Paper:
    """The text is as near to the usual size as the page, and the names on its axes, allow."""
    dpi = settings.dpi or min(max(round(width / _USUAL_WIDTH), _SCREEN_DPI), _USUAL_DPI)
    if settings.font_points:
        return Paper(width, height, dpi, settings.font_points, settings.style)
    pixel = POINTS_PER_INCH / dpi
    points = max(_USUAL_POINTS, min(width, height) * pixel / _MOST_EMS)
    points = min(points, width * pixel / _FEWEST_EMS_ACROSS, height * pixel / _FEWEST_EMS_UP)
    paper = _high_enough(figure, Paper(width, height, dpi, _in_tenths(points), settings.style))
    points = paper.font_points
    smaller = replace(paper, font_points=_in_tenths(points / max(_needs(figure, paper, _TIGHT_NAME))))
    legible = (
        paper.style.smallest_name * smaller.zoom >= _LEGIBLE_PIXELS and smaller.font_points >= FONT_POINTS[0]
    )
    return smaller if legible else paper


def _high_enough(figure: Figure, paper: Paper) -> Paper:
    """With smaller text, if that gives a figure that knows its height the room for it, as on a slide."""
    fitted = paper
    for share in _REDUCTIONS:
        tried = replace(paper, font_points=_in_tenths(max(share * paper.font_points, FONT_POINTS[0])))
        if _EM * tried.zoom < _COMFORTABLE_PIXELS:
            break
        fitted = tried
        if (figure.height_for(tried.page.width(), tried.style) or 0) <= tried.page.height():
            break
    return fitted


def _of_own_size(figure: Figure, settings: ImageSettings) -> Paper:
    """As wide as a page's text. Many names first fill a page, then get smaller, and then outgrow it."""
    dpi = settings.dpi or _USUAL_DPI
    size = round(_USUAL_WIDTH * dpi), round(_USUAL_HEIGHT * dpi)
    paper = Paper(*size, dpi, settings.font_points or _USUAL_POINTS, settings.style)
    left, right, bottom, top = figure.bounds
    if suited := figure.height_for(paper.page.width(), paper.style):
        paper = replace(paper, height=round(suited * paper.zoom))
    elif figure.equal_units:
        paper = _with_plot_height(
            figure,
            paper,
            lambda area: area.width() * min(max((top - bottom) / (right - left) / figure.x_unit, 0.45), 0.9),
        )
    elif figure.y_axis.name_of and not isinstance(figure, PointCloud):  # A few rows must not fill a page.
        paper = _with_plot_height(
            figure, paper, lambda area: min(area.height(), max(3, top - bottom) * _LOOSEST_NAME)
        )
    across, up = _needs(figure, paper, _TIGHT_NAME)
    roomy = min(paper.height * _needs(figure, paper, _ROOMY_NAME)[1], _TALLEST * dpi)
    width, height = paper.width * across, max(roomy, paper.height * max(up, math.sqrt(across)))
    width, height = min(math.ceil(width), SIDES[1]), min(math.ceil(height), SIDES[1])
    return replace(paper, width=width, height=min(height, _MOST_PIXELS // width))


def _with_plot_height(figure: Figure, paper: Paper, wanted: Callable[[QRectF], float]) -> Paper:
    area = _frame(figure, paper).area
    return replace(paper, height=round(paper.height + (wanted(area) - area.height()) * paper.zoom))


def _needs(figure: Figure, paper: Paper, spacing: float, names: float = _MOST_NAMES) -> tuple[float, float]:
    """How many times wider and higher the page must be for up to `names` names on each axis; at least 1."""

    def need(axis: Axis, span: float, room: float, whole: float) -> float:
        most = _MOST_SPARE_NAMES if axis.spare_names else names
        named = axis.name_of and not axis.hidden and min(axis.count, span) <= most
        return max(1.0, (whole - room + span * spacing) / whole) if named else 1.0

    frame = _frame(figure, paper)
    left, right, bottom, top = frame.limits
    return (
        need(figure.x_axis, right - left, frame.area.width(), frame.page.width()),
        need(figure.y_axis, top - bottom, frame.area.height(), frame.page.height()),
    )


def _frame(figure: Figure, paper: Paper) -> Frame:
    return lay_out(figure, paper.page, paper.style, figure.bounds)


def _in_tenths(points: float) -> float:
    return max(math.floor(points * 10 + 1e-9), 1) / 10
