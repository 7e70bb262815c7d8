"""Where an axis has its ticks, and what they say."""

import math

from cluster_gui.charts.figure import Axis, Style

Ticks = list[tuple[float, str]]
_ENOUGH_FOR_TWO = 5  # With at most this many steps of a round size, two ticks always fall in the range.


def ticks(axis: Axis, low: float, high: float, length: float, style: Style, *, across: bool) -> Ticks:
    """For the range `low` to `high`, drawn `length` long: `across` the page or up it."""
    if axis.hidden:
        return []
    if axis.name_of:
        if length / (high - low) < style.smallest_name * 0.95:
            return []
        places = range(max(0, math.ceil(low)), min(axis.count - 1, math.floor(high)) + 1)
        return [(place, axis.name_of(place)) for place in places]
    font_pixels = style.font_pixels
    found = _labeled_ticks(axis, low, high, length / (font_pixels * (4.5 if across else 2.6)))
    if len(found) < 2:  # One number gives no scale.
        found = _labeled_ticks(
            axis, low, high, min(_ENOUGH_FOR_TWO, length / (font_pixels * (3 if across else 1.2)))
        )
    widest = max((len(label) for _, label in found), default=0)
    if across and widest > 4:
        return _labeled_ticks(axis, low, high, length / (font_pixels * (0.6 * widest + 2)))
    return found


def _labeled_ticks(axis: Axis, low: float, high: float, most: float) -> Ticks:
    found = round_ticks(low, high, most, axis.whole)
    return [(value, axis.label_of(value)) for value, _ in found] if axis.label_of else found


def round_ticks(low: float, high: float, most: float, whole: bool) -> Ticks:
    """Multiples of 1, 2 or 5 times a power of ten, with the digits that it takes to tell them apart."""
    least = max((high - low) / min(max(most, 2), 9), 1.0 if whole else 0.0)
    power = math.floor(math.log10(least))
    step = next(factor * 10.0**power for factor in (1, 2, 5, 10) if factor * 10.0**power >= least)
    decimals = -math.floor(math.log10(step) + 1e-9)
    largest = max(abs(low), abs(high))
    plain = 1e-4 < largest < 1e9 or (largest >= 1e9 and step < largest / 1000 and largest < 1e15)
    digits = max(1, math.floor(math.log10(largest)) + decimals + 1)
    values = [index * step for index in range(math.ceil(low / step), math.floor(high / step) + 1)]
    return [(value, f"{value:.{max(0, decimals)}f}" if plain else f"{value:.{digits}g}") for value in values]
