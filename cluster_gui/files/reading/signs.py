"""What a sample of one column's values shows. No single sign decides its role."""

import re
from functools import cached_property

import numpy as np

from cluster_gui.core.arrays import Floats, Ints
from cluster_gui.core.table import Column
from cluster_gui.files.reading.cells import YEARS
from cluster_gui.files.reading.vocabulary import Cue, cue_of

_FEWEST_FILLED = 0.2  # As a feature, an emptier column would leave out most rows.
_NEARLY_ALL = 0.9  # Real lists of ids have a few repeats and a few short ones.
_SHORTEST_SERIES = 5  # Shorter runs, such as visits 1, 2, 3, 1, 2, 3, measure something.
_EXPECTED_TIES = 4  # Where chance would give this many ties, it gives none in 2% of columns.
_NARROW = 0.02  # Serial numbers share their first digits: their range is this small beside their size.
_UNEVEN = 1.63  # Kolmogorov's statistic, which evenly drawn values exceed in 1% of samples.
_ROUND_ENDINGS = (0, 95, 98, 99)  # Those of limits and prices.
_YEAR = r"(?:19|20)\d\d"
_MONTH = rf"{_YEAR}(?:0[1-9]|1[0-2])"
_DAY = re.compile(rf"{_MONTH}(?:0[1-9]|[12]\d|3[01])(?:[0-2]\d(?:[0-5]\d){{0,2}})?")
# From 1968 to 2036 in a spreadsheet's days, and from 2001 to 2039 in Unix seconds and milliseconds.
_CLOCKS = ((25_000, 50_000), (1e9, 2.2e9), (1e12, 2.2e12))


class Signs:
    """What speaks for or against each role of one column, whose name is empty if the file gives none."""

    def __init__(self, column: Column, place: int, rows: Ints) -> None:
        self.name = "" if column.name == f"V{place + 1}" else column.name  # The stand-in name, ours and R's.
        self.cue = cue_of(self.name) if self.name else Cue.NONE
        self.rows = rows
        self.column = column.take(rows) if len(rows) < len(column.values) else column
        self.is_text = column.numbers is None
        self.values = self.column.values[~self.column.missing]
        self.sparse = len(self.values) < _FEWEST_FILLED * len(rows)

    @cached_property
    def written(self) -> list[str]:
        """The cells that a number would not give back: padded, very long, or with letters."""
        return [] if self.column.texts is None else list(filter(None, self.column.texts))

    @cached_property
    def distinct(self) -> int:
        if self.written and not self.is_text:  # Long codes may be equal as floats.
            return len(set(map(self.column.cell, np.flatnonzero(~self.column.missing).tolist())))
        return len(set(self.values.tolist()))

    @cached_property
    def whole(self) -> bool:
        if self.is_text or not len(self.values) or not self.values[0].is_integer():
            return False
        return bool((np.isfinite(self.values) & (np.floor(self.values) == self.values)).all())

    @property
    def unique(self) -> bool:
        return self.distinct == len(self.values) > max(1, _NEARLY_ALL * len(self.rows))

    @property
    def nearly_unique(self) -> bool:
        return self.distinct > max(1, _NEARLY_ALL * len(self.rows))

    @property
    def repeats(self) -> bool:
        """Whether it holds a few labels, each several times."""
        return (self.is_text or self.whole) and 0 < 2 * self.distinct <= len(self.values)

    @property
    def tells_rows_apart(self) -> bool:
        return self.is_text and 2 * self.distinct > len(self.rows)

    # The signs below are those of numbers.

    @cached_property
    def digits(self) -> int:
        """How many digits the middle value has. Ids are never negative, so such a column has one."""
        middle = np.sort(self.values)[len(self.values) // 2] if self.values.min() >= 0 else 0
        return len(f"{middle:.0f}")

    @property
    def span(self) -> float:
        return float(self.values.max() - self.values.min())

    @property
    def one_width(self) -> bool:
        fitting = (self.values >= 10.0 ** (self.digits - 1)) & (self.values / 10 < 10.0 ** (self.digits - 1))
        return bool(fitting.mean() >= _NEARLY_ALL)

    @property
    def rounded(self) -> bool:
        return bool(np.isin(self.values % 100, _ROUND_ENDINGS).mean() > 0.5 or (self.values % 5 == 0).all())

    @property
    def ascending(self) -> bool:
        return bool((np.diff(self.values) >= 0).all())

    @property
    def narrow(self) -> bool:
        return bool(self.span < _NARROW * self.values.min())

    @property
    def evenly_spread(self) -> bool:
        """Whether it looks drawn by lot. Measurements heap up."""
        shares = (np.sort(self.values) - self.values.min()) / self.span
        return bool(np.abs(shares - np.linspace(0, 1, len(shares))).max() * len(shares) ** 0.5 < _UNEVEN)

    @property
    def unique_by_design(self) -> bool:
        """Whether there are no ties among so many values, so close together, that chance would give some."""
        return self.unique and len(self.values) ** 2 / 2 >= _EXPECTED_TIES * (self.span + 1)

    @property
    def is_schedule(self) -> bool:
        """Whether the values were laid out, as years of observation are: all equally often, and in order."""
        counts = np.unique(self.values, return_counts=True)[1]
        if len(counts) < 2 or len(self.values) < _SHORTEST_SERIES or np.ptp(counts) > 0:
            return False
        steps = np.diff(self.values)
        repeats_a_round = counts[0] > 1 and (self.values[len(counts) :] == self.values[: -len(counts)]).all()
        return bool((steps >= 0).all() or (steps <= 0).all() or repeats_a_round)

    @cached_property
    def _in_step(self) -> Floats:
        """1 where a value rises by as much as its row's number, else 0."""
        return np.asarray(np.diff(self.values) == np.diff(self.rows[~self.column.missing]), np.float64)

    @property
    def counts_rows(self) -> bool:
        return self.unique and bool(self._in_step.all())

    @property
    def counts_in_series(self) -> bool:
        """Whether it counts the rows, perhaps starting again in each batch."""
        return len(self.values) >= _SHORTEST_SERIES and self._in_step.mean() >= 1 - 1 / _SHORTEST_SERIES

    @property
    def holds_years(self) -> bool:
        return bool(YEARS[0] <= self.values.min() and self.values.max() <= YEARS[-1])

    @property
    def holds_days(self) -> bool:
        """Whether all values are such as 20190304, perhaps with a time of day."""
        return self.whole and all(_DAY.fullmatch(f"{value:.0f}") for value in self.values)

    @property
    def may_hold_moments(self) -> bool:
        """Whether all values are months such as 201903, or the readings of a computer's clock."""
        if self.whole and all(re.fullmatch(_MONTH, f"{value:.0f}") for value in self.values):
            return True
        return any(low <= self.values.min() and self.values.max() <= high for low, high in _CLOCKS)
