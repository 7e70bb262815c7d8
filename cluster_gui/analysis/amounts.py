"""A sample of a table's features of numbers, and the figures by which the checks judge them."""

from collections.abc import Collection, Sequence
from functools import cached_property

import numpy as np

from cluster_gui.core.arrays import Flags, Floats, Ints, as_floats, as_ints, sample_rows
from cluster_gui.core.errors import UserError
from cluster_gui.core.progress import cancelable, checkpoint
from cluster_gui.core.table import LARGEST_VALUE, Column, Measure, Role, Table
from cluster_gui.data.dataset import Dataset
from cluster_gui.data.lexicons import gaps_of
from cluster_gui.data.preparation import prepare
from cluster_gui.data.settings import Preparation
from cluster_gui.data.units import fill_one_range, shares_one_unit

_SAMPLE_CELLS = 1_000_000
_FEWEST_SAMPLED, _MOST_SAMPLED = 200, 20_000
_TAIL = 0.02  # The share of the values at each end, beyond the bulk.
_FEWEST_IN_A_TAIL = 2
_ENOUGH_ROWS = 100  # In fewer, the bulk is so uncertain that a far value must be twice as far.
_COLUMNS_THAT_DILUTE = 30  # Among more, one value must be farther out to make its row far.
_GAP = 0.25  # Of the bulk's range, between the far values and all others.
_BENDS = {"none": np.positive, "log": np.log, "sqrt": np.sqrt}  # Ranks have no outliers.


class Amounts:
    """Each figure has an entry for each of `columns`. Gaps, and values too large to measure with, are NaN."""

    def __init__(self, table: Table, preparation: Preparation, rows: Ints) -> None:
        self.table = table
        self.preparation = preparation
        self.rows = rows  # All that are to be clustered, with gaps or not.
        self.features = table.having(Role.FEATURE)
        self.columns = [column for column in self.features if column.measure is Measure.NUMBER]
        size = min(max(_SAMPLE_CELLS // len(self.features), _FEWEST_SAMPLED), _MOST_SAMPLED)
        self.sample = rows[sample_rows(len(rows), size)]
        self.values = np.empty((len(self.sample), len(self.columns)), order="F")
        for place in range(len(self.columns)):
            checkpoint()
            self.values[:, place] = self.columns[place].values[self.sample]
        self.values = self._usable(self.values)

    def read(self, place: int, rows: Ints) -> Floats:
        return self._usable(as_floats(self.columns[place].values[rows]))

    def _usable(self, values: Floats) -> Floats:
        if self.preparation.missing == "zero":
            values[np.isnan(values)] = 0.0
        return np.where(np.abs(values) <= LARGEST_VALUE, values, np.nan)

    def named(self, places: Sequence[int] | Ints) -> list[str]:
        return [self.columns[place].name for place in places]

    @cached_property
    def transforms(self) -> list[str]:
        return [self.preparation.transform_of(column) for column in self.columns]

    @cached_property
    def ordered(self) -> Floats:
        """Each column sorted, with its gaps last."""
        return np.sort(self.values, axis=0)

    @cached_property
    def counts(self) -> Ints:
        return as_ints(np.count_nonzero(~np.isnan(self.values), axis=0))

    def ranked(self, ranks: Ints) -> Floats:
        """Each column's value at a rank, counted from 0."""
        return as_floats(self.ordered[ranks.clip(0, len(self.sample) - 1), np.arange(len(self.columns))])

    def quantile(self, share: float) -> Floats:
        return self.ranked(as_ints(np.round(share * (self.counts - 1))))

    @cached_property
    def distinct(self) -> Ints:
        return as_ints(
            np.count_nonzero(np.diff(self.ordered, axis=0) > 0, axis=0) + np.minimum(self.counts, 1)
        )

    @cached_property
    def whole(self) -> Flags:
        return np.asarray(~(self.values % 1 > 0).any(axis=0))

    def centered(self, values: Floats) -> Floats:
        """Values like `values`, less their means. A gap is 0."""
        shifted = values - np.fmin.reduce(values, axis=0)
        return as_floats(np.nan_to_num(shifted - np.nansum(shifted, axis=0) / self.counts.clip(1)))

    def skewness(self, values: Floats) -> Floats:
        centered = self.centered(values)
        centered /= np.abs(centered).max(axis=0)
        squares = np.square(centered)
        return as_floats((squares * centered).sum(axis=0) * np.sqrt(self.counts) / squares.sum(axis=0) ** 1.5)

    @cached_property
    def sampled(self) -> tuple[Column, ...]:
        """All features, with only the rows of the sample."""
        if len(self.sample) == len(self.table):
            return tuple(self.features)
        return tuple(column.take(self.sample) for column in cancelable(self.features))

    @cached_property
    def gaps(self) -> Flags:
        """Those of `sampled`, with a column for each."""
        return np.array([gaps_of(column) for column in cancelable(self.sampled)]).T

    @cached_property
    def prepared(self) -> Dataset | None:
        """The sample as it is just before scaling, with its gaps filled; None if it cannot be prepared."""
        sample = Table(self.sampled, declared_layout=self.table.layout)  # Not guessed anew from the names.
        own = self.preparation
        missing = "zero" if own.missing == "zero" else "median" if self.gaps.any() else "drop"
        try:
            return prepare(sample, Preparation(missing=missing, transform=own.transform, per_row=own.per_row))
        except UserError:
            return None

    @cached_property
    def share_a_unit(self) -> bool:
        return bool(self.prepared and shares_one_unit(self.features, self.prepared.points, self.preparation))

    @property
    def are_bounded(self) -> bool:
        """Whether all fill one scale, as pixels do, so that no value is extreme however rare it is."""
        reaches_the_top = bool(self.quantile(0.95).max() >= 0.9 * self.quantile(1).max())
        return len(self.columns) > 2 and fill_one_range(self.values) and reaches_the_top


def far_rows(amounts: Amounts, passed_over: Collection[int]) -> dict[int, Column]:
    """Each row that lies beyond the bulk of a column by more than the bulk's range, and after a gap.

    The farthest comes first, each with that column. There are none if they would make a cluster.
    """
    tail = np.maximum(as_ints(_TAIL * amounts.counts), _FEWEST_IN_A_TAIL)
    bulks = np.column_stack([amounts.ranked(tail), amounts.ranked(amounts.counts - 1 - tail)])
    reach = max(1.0, (len(amounts.features) / _COLUMNS_THAT_DILUTE) ** 0.5)
    found: list[tuple[float, int, int]] = []
    for place in np.flatnonzero(
        (amounts.distinct > 4 * _FEWEST_IN_A_TAIL) & (bulks[:, 0] < bulks[:, 1])
    ).tolist():
        checkpoint()
        if place in passed_over or amounts.transforms[place] not in _BENDS:
            continue
        values, bend = amounts.read(place, amounts.rows), _BENDS[amounts.transforms[place]]
        if bend is np.log and (values == 0).any():
            bend = np.log1p
        values, (low, high) = bend(values), bend(bulks[place])
        least = reach if amounts.counts[place] >= _ENOUGH_ROWS else 2 * reach
        for beyond in (values - high) / (high - low), (low - values) / (high - low):
            if (beyond > least).any():
                near = np.flatnonzero(beyond > least - _GAP)
                rising = np.append(np.fmax.reduce(beyond[beyond <= least - _GAP]), np.sort(beyond[near]))
                firsts = rising[1:][(np.diff(rising) >= _GAP) & (rising[1:] > least)]
                far = near[beyond[near] >= firsts.min(initial=np.inf)]
                found += [(-beyond[each], int(amounts.rows[each]), place) for each in far]
    rows: dict[int, Column] = {}
    for _, row, place in sorted(found):
        rows.setdefault(row, amounts.columns[place])
    return rows if len(rows) <= max(_FEWEST_IN_A_TAIL, _TAIL * len(amounts.rows)) else {}
