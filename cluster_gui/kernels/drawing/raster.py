"""Drawing more points or lines than a painter could, into premultiplied ARGB pixels."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cluster_gui.core.arrays import Floats, Ints
from cluster_gui.kernels.jit import borrowing_kernel, inline_kernel, kernel
from cluster_gui.kernels.parallel import in_parts

Pixels = NDArray[np.uint32]
Codes = NDArray[np.uint8]  # Indices into a table of 256 colors.

BEHIND = 128  # Codes from here on, such as noise, never cover the others.
_POINTS_IN_A_PART = 4_000_000
_DEEP_POINTS_IN_A_PART = 500_000
_DEEPEST, _DEPTH_STEPS = 2.0, 2**16  # No depth is greater, to either side of 0; and the steps to a unit.
_LOW_HALF = 2**32 - 1
_FAINTEST = 0.5  # A lone point in a crowded plot is still this opaque.


class Viewport(NamedTuple):
    """pixel = (value - origin) * zoom, with y counted from the top."""

    left: float
    top: float
    x_zoom: float
    y_zoom: float
    width: int
    height: int


def count_points(x: Floats, y: Floats, codes: Codes, viewport: Viewport) -> Ints:
    """For each pixel, 256 times the number of points in it, plus the code that shows."""

    def count(start: int, stop: int) -> Ints:
        cells = np.zeros((viewport.height, viewport.width), np.int64)
        _count(x[start:stop], y[start:stop], codes[start:stop], viewport, cells)
        return cells

    cells, *others = in_parts(count, max(1, len(x)), max(_POINTS_IN_A_PART, -(-len(x) // 4)))
    for other in others:
        merge_counts(cells, other)
    return cells


def count_deep_points(
    x: Floats, y: Floats, depth: Floats, codes: Codes, viewport: Viewport
) -> tuple[Ints, Ints]:
    """`count_points` in which a pixel shows its nearest point, and the occupied pixels from far to near."""

    def count(start: int, stop: int) -> Ints:
        deep = np.zeros((viewport.height, viewport.width), np.int64)
        _count_deep(x[start:stop], y[start:stop], depth[start:stop], codes[start:stop], viewport, deep)
        return deep

    cells, *others = in_parts(count, max(1, len(x)), max(_DEEP_POINTS_IN_A_PART, -(-len(x) // 4)))
    for other in others:
        merge_deep(cells, other)
    pixels = np.empty(min(len(x), cells.size), np.int64)
    occupied = _flatten(cells, pixels)
    return cells, np.sort(pixels[:occupied]) & _LOW_HALF


def paint_points(
    cells: Ints, colors: Ints, diameter: float, shaded: bool, far_first: Ints | None = None
) -> Pixels:
    """A disc for each occupied pixel; if `shaded`, the more opaque the more points it holds.

    With the pixels listed `far_first`, near discs cover far ones.
    """
    reach = math.ceil(diameter / 2 - 0.5)
    across, down = np.ogrid[-reach : reach + 1, -reach : reach + 1]
    disc = np.clip(diameter / 2 + 0.5 - np.hypot(across, down), 0, 1)
    crowd = max(2, int(cells.max()) >> 8)
    shade = np.log(np.arange(min(crowd, 4095) + 1).clip(1)) / math.log(min(crowd, 4095))
    opacities = _FAINTEST + (1 - _FAINTEST) * shade if shaded else np.ones(1)
    image = np.zeros(cells.shape, np.uint32)
    if far_first is None:
        _stamp(cells, colors, disc, opacities, image)
    else:
        _stamp_in_order(far_first, cells, colors, disc, opacities, image)
    return image


@inline_kernel
def _joined(cell: int, arriving: int) -> int:
    hidden = arriving & BEHIND and cell and not cell & BEHIND
    return (cell & ~255) + (arriving & ~255) + ((cell if hidden else arriving) & 255)


@inline_kernel
def _pixel(x: float, y: float, viewport: Viewport) -> tuple[bool, np.uint32, np.uint32]:
    """Whether the point is in view, and if so its row and column."""
    across, down = (x - viewport.left) * viewport.x_zoom, (y - viewport.top) * viewport.y_zoom
    inside = (across >= 0) & (across < viewport.width) & (down >= 0) & (down < viewport.height)
    return inside, np.uint32(down), np.uint32(across)


@kernel
def _count(x: Floats, y: Floats, codes: Codes, viewport: Viewport, cells: Ints) -> None:
    for point in range(len(x)):
        inside, row, column = _pixel(x[point], y[point], viewport)
        if inside:
            cells[row, column] = _joined(cells[row, column], 256 + codes[point])


@inline_kernel
def _joined_deep(cell: int, arriving: int) -> int:
    """From the top, a deep cell holds its nearest point's nearness, that point's code, and a count."""
    return (max(cell, arriving) & ~_LOW_HALF) + ((cell + arriving) & _LOW_HALF)


@kernel
def _count_deep(x: Floats, y: Floats, depth: Floats, codes: Codes, viewport: Viewport, cells: Ints) -> None:
    for point in range(len(x)):
        inside, row, column = _pixel(x[point], y[point], viewport)
        if inside:
            layer = 1 if codes[point] & BEHIND else 2
            nearness = int((2 * _DEEPEST * layer - depth[point]) * _DEPTH_STEPS)
            cells[row, column] = _joined_deep(cells[row, column], (nearness << 8 | codes[point]) << 32 | 1)


@kernel
def merge_deep(cells: Ints, other: Ints) -> None:
    for row in range(cells.shape[0]):
        for column in range(cells.shape[1]):
            cells[row, column] = _joined_deep(cells[row, column], other[row, column])


@kernel
def _flatten(cells: Ints, pixels: Ints) -> int:
    """Make deep cells plain ones, and list each occupied pixel's number under its nearness."""
    occupied = 0
    for row in range(cells.shape[0]):
        for column in range(cells.shape[1]):
            cell = cells[row, column]
            if cell:
                cells[row, column] = (cell & _LOW_HALF) << 8 | cell >> 32 & 255
                pixels[occupied] = cell & ~_LOW_HALF | row * cells.shape[1] + column
                occupied += 1
    return occupied


@kernel
def merge_counts(cells: Ints, other: Ints) -> None:
    for row in range(cells.shape[0]):
        for column in range(cells.shape[1]):
            if other[row, column]:
                cells[row, column] = _joined(cells[row, column], other[row, column])


@inline_kernel
def _blend(under: int, color: int, opacity: int) -> int:
    """Two channels at a time; `opacity` is out of 256."""
    red_blue = (color & 0xFF00FF) * opacity + (under & 0xFF00FF) * (256 - opacity)
    alpha_green = (color >> 8 & 0xFF | 0xFF0000) * opacity + (under >> 8 & 0xFF00FF) * (256 - opacity)
    return red_blue >> 8 & 0xFF00FF | alpha_green & 0xFF00FF00


@inline_kernel
def _stamp_disc(
    cell: int, row: int, column: int, colors: Ints, disc: Floats, opacities: Floats, image: Pixels
) -> None:
    height, width = image.shape
    reach = len(disc) // 2
    color, opacity = colors[cell & 255], 256 * opacities[min(cell >> 8, len(opacities) - 1)]
    for down in range(max(0, row - reach), min(height, row + reach + 1)):
        for across in range(max(0, column - reach), min(width, column + reach + 1)):
            cover = int(opacity * disc[down - row + reach, across - column + reach])
            image[down, across] = _blend(image[down, across], color, cover)


@borrowing_kernel
def _stamp(cells: Ints, colors: Ints, disc: Floats, opacities: Floats, image: Pixels) -> None:
    for layer in (BEHIND, 0):
        for row in range(cells.shape[0]):
            for column in range(cells.shape[1]):
                cell = cells[row, column]
                if cell and cell & BEHIND == layer:
                    _stamp_disc(cell, row, column, colors, disc, opacities, image)


@borrowing_kernel
def _stamp_in_order(
    pixels: Ints, cells: Ints, colors: Ints, disc: Floats, opacities: Floats, image: Pixels
) -> None:
    for pixel in pixels:
        row, column = divmod(pixel, cells.shape[1])
        _stamp_disc(cells[row, column], row, column, colors, disc, opacities, image)


@kernel
def paint_rules(
    levels: Floats, starts: Floats, stops: Floats, colors: Ints, weight: int, image: Pixels
) -> None:
    """Lines along the image's rows, `weight` thick, given in pixels.

    Only the longest line from each pixel is kept, and one sweep then draws them all, so the time does not
    depend on their lengths.
    """
    height, width = image.shape
    ends, inks = np.zeros((height, width), np.int32), np.zeros((height, width), np.uint32)
    for line in range(len(levels)):
        low, high = min(starts[line], stops[line]), max(starts[line], stops[line])
        if 0 <= levels[line] < height and high >= 0 and low < width:
            row = int(levels[line])
            first = int(max(low - weight // 2, 0))
            end = int(min(high, width)) + (weight + 1) // 2
            if end >= ends[row, first]:
                ends[row, first], inks[row, first] = end, colors[line] | 0xFF000000
    for row in range(height):
        end, ink = 0, np.uint32(0)
        for column in range(width):
            if ends[row, column] > end:
                end, ink = ends[row, column], inks[row, column]
            if column < end:
                for thick in range(max(0, row - weight // 2), min(height, row + (weight + 1) // 2)):
                    image[thick, column] = ink
