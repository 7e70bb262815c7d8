"""Whether some features share one unit, so that scaling would only blow up the quiet ones."""

import re
from collections.abc import Sequence

import numpy as np

from cluster_gui.core.arrays import Floats, sample_rows
from cluster_gui.core.table import Column, Measure
from cluster_gui.data.settings import Preparation
from cluster_gui.files.reading.vocabulary import names_a_variable

_SAMPLE_CELLS = 1_000_000
_FEWEST_SAMPLED = 200
_COORDINATE = re.compile(
    r"(?i)[xyz]\d?|v\d|(pos|coord)\w*[ _.]?[xyz]|[xyz][ _.]?(pos|coord|坐标)\w*|[横纵]坐标"
)
_DIMENSIONS = 3
_HAND_ROWS = 20  # So few rows of nameless variables are an exercise's vectors, in any number of dimensions.
_EXTENT = re.compile(r"(?i)length|width|depth|diameter|[长宽]度?\b")
_UNIT = re.compile(r"[(\[（]([^()\[\]（）]+)[)\]）]$")
_COMPONENT = re.compile(r"(?i)(pc|umap|t-?sne|mds|factor)[ _]?\d+")
_BAND = re.compile(r"[RGB]|Band \d+")
# A time, a date or a wavelength, with at most a short prefix or unit: 2019, 08:30, X450, 1200 nm, 3月.
_POSITION = re.compile(
    r"(?i)(x|t|[a-z]{0,5}[ _])?[-+]?\d[\d.:/ -]*(nm|cm-1|hz|h|min|s|ms|am|pm|q\d|[年月日时点])?"
)
_MONTH = re.compile(
    r"(?i)(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?|[一二三四五六七八九十]+月"
    r"|(mon|tue|wed|thu|fri|sat|sun)([a-z]*day)?|(周|星期)[一二三四五六日天]"
)
_ALIKE = 10  # Spreads that differ by more are in different units, whatever their names suggest.
_NEIGHBORLY = 3  # The spreads at neighboring points of a curve differ by less.
_SHORTEST_CURVE = 6
_SMOOTH = 0.8  # The correlation of neighboring points of a curve.
_MANY = 16  # Among so many columns on one scale, such as pixels, some hardly vary.
_NEARLY_FULL = 0.8  # Of the whole range.
_HALF_FULL = 0.5
_LEVEL = 5  # The means of like readings lie within this many spreads.


def shares_one_unit(columns: Sequence[Column], values: Floats, preparation: Preparation) -> bool:
    """For `values` as they are just before scaling."""
    if any(column.measure is not Measure.NUMBER for column in columns):
        return False  # Categories are 1 apart, so the numbers beside them must be of that size.
    if preparation.per_row != "none":
        return True
    if len({preparation.transform_of(column) for column in columns}) > 1:
        return False
    sample = values[sample_rows(len(values), max(_FEWEST_SAMPLED, _SAMPLE_CELLS // len(columns)))]
    varying = np.flatnonzero(np.ptp(sample, axis=0) > 0)
    if len(varying) < 2:
        return True
    sample = sample[:, varying] / np.abs(sample[:, varying]).max()
    names = [columns[feature].name for feature in varying.tolist()]
    return (
        _are_named_alike(names, sample)
        or fill_one_range(sample)
        or _lie_alike(sample)
        or _trace_a_curve(names, sample)
    )


def _are_named_alike(names: list[str], sample: Floats) -> bool:
    """Coordinates, lengths, or columns that state the same unit."""
    if all(map(_COMPONENT.fullmatch, names)) or all(map(_BAND.fullmatch, names)):
        return True
    units = {unit[1] if (unit := _UNIT.search(name)) else None for name in names}
    are_coordinates = len(names) <= _DIMENSIONS and all(map(_COORDINATE.fullmatch, names))
    are_coordinates |= len(sample) <= _HAND_ROWS and all(map(names_a_variable, names))
    agree = len(units) == 1 and (None not in units or are_coordinates or all(map(_EXTENT.search, names)))
    spreads = sample.std(axis=0)
    return bool(agree and spreads.max() <= _ALIKE * spreads.min())


def fill_one_range(sample: Floats) -> bool:
    """Pixels, marks, or answers on one scale. Gaps are passed over."""
    low, high = np.fmin.reduce(sample, axis=0), np.fmax.reduce(sample, axis=0)
    filled = (high - low) / (high.max() - low.min())
    return bool(np.median(filled) >= _NEARLY_FULL and (len(filled) >= _MANY or filled.min() >= _HALF_FULL))


def _lie_alike(sample: Floats) -> bool:
    """Many readings of one kind, such as the expression of genes: all have much the same level and spread."""
    spreads, means = sample.std(axis=0), sample.mean(axis=0)
    is_level = np.ptp(means) <= _LEVEL * np.median(spreads)
    return bool(len(spreads) >= _MANY and is_level and spreads.max() <= _ALIKE * np.quantile(spreads, 0.1))


def names_a_time(name: str) -> bool:
    """Or another position along a curve, such as a wavelength."""
    return bool(_POSITION.fullmatch(name) or _MONTH.fullmatch(name))


def _trace_a_curve(names: list[str], sample: Floats) -> bool:
    """The columns are named by times or places, or else each is much like the next."""
    if len(names) < _SHORTEST_CURVE:
        return False
    spreads, means = sample.std(axis=0), sample.mean(axis=0)
    with np.errstate(all="ignore"):
        steps = np.abs(np.diff(np.log(spreads)))
        scores = (sample - means) / spreads
    if np.quantile(steps, 0.9) > np.log(_NEIGHBORLY):
        return False
    is_level = np.median(np.abs(np.diff(means)) / spreads[1:]) <= 1
    are_positions = all(map(names_a_time, names))
    if are_positions and names[0].lower() != "x1":  # Textbooks call any variables x1, x2, ...
        return True
    is_numbered = len({re.sub(r"\d+", "", name) for name in names}) == 1
    return bool(
        is_numbered and is_level and np.median((scores[:, 1:] * scores[:, :-1]).mean(axis=0)) >= _SMOOTH
    )
