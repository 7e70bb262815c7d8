"""A column at a glance: a small histogram, its range in words, and its gaps."""

import re
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from cluster_gui.core.arrays import Floats, as_floats, sample_rows
from cluster_gui.core.dates import format_days, has_day_first, to_days
from cluster_gui.core.readable import brief
from cluster_gui.core.table import Column, Measure, Role
from cluster_gui.core.text import Text
from cluster_gui.data.lexicons import NO_CLASS, encode_classes, gaps_of
from cluster_gui.data.stages import TRANSFORMS, Unfit

BINS = 20
_SAMPLED_ROWS = 100_000  # Of texts and of a histogram. The range of numbers and the gaps are exact.
_SAMPLED_DATES = 5000
_MOST_SHARES = 12
_ZEROS = re.compile(r"\.0+$")


@dataclass(frozen=True, eq=False)
class Digest:
    words: Text | str
    gaps: int
    bars: Floats | None = None  # A histogram, with 1 for its tallest bar.
    shares: Floats | None = None  # Of the commonest categories.


def digest(column: Column, transform: str = "none") -> Digest:
    """The histogram shows the transformed values, and the words the column's own. For workers."""
    gaps = int(np.count_nonzero(gaps_of(column)))
    if gaps == len(column.values):
        return Digest("", gaps)
    if column.is_categorical or (column.role is Role.NAME and column.measure is not Measure.DATE):
        return _categories(column, gaps)
    return _dates(column, gaps) if column.numbers is None else _amounts(column.numbers, gaps, transform)


def _amounts(numbers: Floats, gaps: int, transform: str) -> Digest:
    known = numbers[np.isfinite(numbers)]
    if not len(known):
        return Digest("", gaps)
    low, high = float(known.min()), float(known.max())
    ends = [_ZEROS.sub("", brief(end, high / 4 - low / 4)) for end in (low, high)]
    if stage := TRANSFORMS.get(transform):
        values = known[sample_rows(len(known), _SAMPLED_ROWS), None]
        with suppress(Unfit):  # The run names the row.
            known = stage.fit(values, np.arange(1)).apply(values)[:, 0]
    return Digest(_span(*ends), gaps, _histogram(known))


def _dates(column: Column, gaps: int) -> Digest:
    rows = np.flatnonzero(~column.missing)
    cells = column.values[rows[sample_rows(len(rows), _SAMPLED_DATES)]]
    day_first = has_day_first(cells)
    days = as_floats([to_days(cell, day_first=day_first) for cell in cells])
    if not len(days := np.floor(days[np.isfinite(days)])):
        return Digest("", gaps)
    return Digest(_span(*(format_days(end)[:7] for end in (days.min(), days.max()))), gaps, _histogram(days))


def _categories(column: Column, gaps: int) -> Digest:
    codes, names = encode_classes(column.take(sample_rows(len(column.values), _SAMPLED_ROWS)))
    counts = np.bincount(codes[codes != NO_CLASS])
    if len(column.values) > _SAMPLED_ROWS and (counts == 1).any():  # Then the sample has missed some.
        return Digest(Text("over {count} values", count=len(names)), gaps)
    words = Text("{count} {count:value|values}", count=len(names))
    if not len(counts) or counts.max() == 1:
        return Digest(words, gaps)
    return Digest(words, gaps, shares=np.sort(counts)[::-1][:_MOST_SHARES] / counts.sum())


def _histogram(values: Floats) -> Floats:
    low, high = values.min() / 2, values.max() / 2  # Halved, so that no range overflows.
    places = (values[sample_rows(len(values), _SAMPLED_ROWS)] / 2 - low) / (high - low or 1)
    counts = np.bincount(np.minimum((places * BINS).astype(np.int64), BINS - 1), minlength=BINS)
    return as_floats(counts / counts.max())


def _span(low: str, high: str) -> Text | str:
    return low if low == high else Text("{low} to {high}", low=low, high=high)
