"""Amounts for sentences and charts: 76k, 7.6万, 3.9."""

import math

from cluster_gui.core.text import DASH, language

SHORTENED_FROM = 10_000  # So that years stay whole.
_MOST_SHORT_DIGITS = 4  # 101.33k is no easier to read than 101,325.
_STEPS_IN_A_SPREAD = 5  # A fifth of a standard deviation is the least difference that is mentioned.
_PLAIN_POWERS = range(-5, 15)
_FLOAT_DIGITS = 15
# By their powers of ten.
_UNITS = {"en": {3: "k", 6: "M", 9: "B", 12: "T"}, "zh_CN": {4: "万", 8: "亿", 12: "万亿"}}


def brief(value: float, spread: float) -> str:
    """A value with the digits that matter among others of this standard deviation."""
    if not math.isfinite(value):
        return DASH
    if not value:
        return "0"
    first = _power(value)
    measured = 0 < spread < math.inf
    last = max(_power(spread / _STEPS_IN_A_SPREAD) if measured else first - 3, first - _FLOAT_DIGITS + 1)
    if abs(value) >= SHORTENED_FROM:
        return _large(value, last)
    last = min(last, 0)
    if first <= last:  # A single digit gets a second, but a trace of rounding stays 0.
        last -= 1
    if not (rounded := round(value, -last)):
        return "0"
    if first not in _PLAIN_POWERS or not measured:
        return f"{rounded:.{max(1, first - last + 1)}g}"
    text = f"{rounded:.{-last}f}"
    return text.removesuffix(".0") if spread >= _STEPS_IN_A_SPREAD else text


def _large(value: float, needed: int) -> str:
    """`needed` is the power of ten of the last digit that matters."""
    last = min(needed, _power(value) - 1)
    if _power(value) not in _PLAIN_POWERS:
        return f"{value:.{_power(value) - last + 1}g}"
    units, first = _UNITS[language()], _power(round(value, -last))
    if first - last >= _MOST_SHORT_DIGITS:
        return f"{value:,.{max(0, -last)}f}"
    unit = max(power for power in units if power <= first)
    text = f"{value / 10**unit:.{max(0, unit - last)}f}"
    return (text.removesuffix(".0") if needed >= unit else text) + units[unit]


def _power(value: float) -> int:
    return math.floor(math.log10(abs(value) or math.ulp(0)))
