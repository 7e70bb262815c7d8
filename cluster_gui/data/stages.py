"""The fitted steps of an encoding, in the order in which they are taken."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from typing import ClassVar, Self

import numpy as np

from cluster_gui.core.arrays import Flags, Floats, Ints, as_floats, as_ints
from cluster_gui.core.progress import checkpoint
from cluster_gui.core.text import Text
from cluster_gui.data.components import Components
from cluster_gui.data.lexicons import UNSEEN, Levels

ONE_HOT = 0.5**0.5  # Two categories differ on two axes, and so lie 1 apart.
ZERO_SHARE = 0.65  # Of the least value that was detected: the usual stand-in for a zero in a composition.
_RANK_DECIMALS = 6  # Ranks are halves, and scaling them back must not move them off their values.


@dataclass
class Unfit(Exception):
    """A value that a stage cannot take. The encoding says in which row and column it is."""

    point: int
    feature: int | None
    problem: Text


class Stage(ABC):
    """One fitted step. Its arrays have a row for each row, and a column for each feature or axis."""

    reversible: ClassVar[bool] = True  # Otherwise `undo` gives just one of the rows that lead to a point.

    @abstractmethod
    def apply(self, values: Floats) -> Floats:
        """The values after this step. It may overwrite those that it is given."""

    def undo(self, values: Floats) -> Floats:
        return values


@dataclass(frozen=True, eq=False)
class Filling(Stage):
    """The value that takes the place of a gap, for each feature."""

    values: Floats

    @classmethod
    def fit(cls, values: Floats, missing: str, levels: Mapping[int, Levels]) -> Self:
        def typical(feature: int, column: Floats) -> float:
            if missing == "zero":
                return levels[feature].zero if feature in levels else 0.0
            known = column[~np.isnan(column)]
            if feature in levels and levels[feature].ordered:
                return float(np.quantile(known, 0.5, method="lower"))
            if feature in levels:
                return float(np.bincount(known.astype(np.int64)).argmax())
            # Measured from a known value, so that a constant column stays exactly constant.
            return float(np.median(known) if missing == "median" else known[0] + (known - known[0]).mean())

        return cls(as_floats([typical(*each) for each in _columns(values, range(values.shape[1]))]))

    def apply(self, values: Floats) -> Floats:
        np.copyto(values, self.values, where=np.isnan(values))
        return values


@dataclass(frozen=True, eq=False)
class Transform(Stage):
    """A rising function of each of some features."""

    features: Ints

    def apply(self, values: Floats) -> Floats:
        for place, (feature, column) in enumerate(_columns(values, self.features.tolist())):
            values[:, feature] = self._forward(place, column)
        return values

    def undo(self, values: Floats) -> Floats:
        values = values.copy()
        for place, (feature, column) in enumerate(_columns(values, self.features.tolist())):
            values[:, feature] = self._back(place, column)
        return values

    def inverse(self, feature: int) -> Callable[[Floats], Floats]:
        """The way back for one of its features."""
        return partial(self._back, int(np.searchsorted(self.features, feature)))

    @abstractmethod
    def _forward(self, place: int, column: Floats) -> Floats: ...

    @abstractmethod
    def _back(self, place: int, column: Floats) -> Floats: ...


@dataclass(frozen=True, eq=False)
class Logarithms(Transform):
    """ln x, or ln(1 + x) for a feature that has zeros."""

    least: Floats

    @classmethod
    def fit(cls, values: Floats, features: Ints) -> Self:
        return cls(features, as_floats([column.min() for _, column in _columns(values, features.tolist())]))

    def _forward(self, place: int, column: Floats) -> Floats:
        _refuse_negative(column, self.features[place], Text("A negative value has no logarithm."))
        if self.least[place] <= 0:
            return np.log1p(column)
        return np.log(np.where(column == 0, self.least[place], column))  # Only a new row can hold a zero.

    def _back(self, place: int, column: Floats) -> Floats:
        return np.exp(column) if self.least[place] > 0 else np.expm1(column.clip(0))


class Roots(Transform):
    @classmethod
    def fit(cls, values: Floats, features: Ints) -> Self:
        return cls(features)

    def _forward(self, place: int, column: Floats) -> Floats:
        _refuse_negative(column, self.features[place], Text("A negative value has no square root."))
        return np.sqrt(column)

    def _back(self, place: int, column: Floats) -> Floats:
        return as_floats(np.square(column.clip(0)))


@dataclass(frozen=True, eq=False)
class Ranks(Transform):
    """Ranks from 1, of which equal values share the mean. A new value lies between its neighbors."""

    knots: list[tuple[Floats, Floats]]  # Each feature's distinct values, and their ranks.

    @classmethod
    def fit(cls, values: Floats, features: Ints) -> Self:
        counted = (np.unique(column, return_counts=True) for _, column in _columns(values, features.tolist()))
        return cls(features, [(distinct, counts.cumsum() - (counts - 1) / 2) for distinct, counts in counted])

    def _forward(self, place: int, column: Floats) -> Floats:
        order, ranks = np.argsort(column), np.empty(len(column))  # In order, the search stays in the cache.
        ranks[order] = np.interp(column[order], *self.knots[place])
        return np.where(np.isnan(column), np.nan, ranks)

    def _back(self, place: int, column: Floats) -> Floats:
        distinct, ranks = self.knots[place]
        return as_floats(np.interp(column.round(_RANK_DECIMALS), ranks, distinct))


@dataclass(frozen=True, eq=False)
class PerRow(Stage):
    """Each row's numbers, measured against each other."""

    reversible = False

    features: Ints

    @classmethod
    def fit(cls, values: Floats, features: Ints) -> Self:
        return cls(features)

    def apply(self, values: Floats) -> Floats:
        values[:, self.features] = self._relative(values[:, self.features])
        return values

    @abstractmethod
    def _relative(self, rows: Floats) -> Floats: ...


class RowScores(PerRow):
    """A row of equal values has no shape, and becomes zeros."""

    def _relative(self, rows: Floats) -> Floats:
        rows = rows - rows[:, :1]
        rows /= _or_one(np.abs(rows).max(axis=1, keepdims=True))  # The squares of tiny values would vanish.
        rows -= rows.mean(axis=1, keepdims=True)
        return rows / _or_one(rows.std(axis=1, keepdims=True))


class RowShares(PerRow):
    def _relative(self, rows: Floats) -> Floats:
        sums = rows.sum(axis=1)
        if (empty := np.abs(sums) <= np.abs(rows).max(axis=1) * 1e-12).any():
            raise Unfit(int(empty.argmax()), None, Text("Its values sum to zero, so it has no shares."))
        return as_floats(rows / sums[:, None])


@dataclass(frozen=True, eq=False)
class LogRatios(PerRow):
    zeros: Floats  # What stands in for a zero, for each of the features.

    @classmethod
    def fit(cls, values: Floats, features: Ints) -> Self:
        least = np.min(values, axis=0, initial=np.inf, where=values > 0)[features]
        least[np.isinf(least)] = min(least.min(), 1.0)
        return cls(features, ZERO_SHARE * least)

    def _relative(self, rows: Floats) -> Floats:
        if (negative := np.argwhere(rows < 0)).size:
            point, place = negative[0]
            raise Unfit(int(point), int(self.features[place]), Text("A negative value has no logarithm."))
        logarithms = np.log(np.where(rows == 0, self.zeros, rows))
        return as_floats(logarithms - logarithms.mean(axis=1, keepdims=True))

    def undo(self, values: Floats) -> Floats:
        values = values.copy()
        values[:, self.features] = np.exp(values[:, self.features])
        return values


@dataclass(frozen=True, eq=False)
class Scaling(Stage):
    """A shift and a spread for each feature: scaled = (original - shift) / spread."""

    shift: Floats
    spread: Floats

    @classmethod
    def fit(cls, values: Floats, scale: str, features: Ints) -> Self:
        shift, spread = np.zeros(values.shape[1]), np.ones(values.shape[1])
        for feature, column in _columns(values, features.tolist()):
            shift[feature], spread[feature] = _shift_and_spread(column, scale)
        return cls(shift, spread)

    def apply(self, values: Floats) -> Floats:
        values -= self.shift
        values /= self.spread
        return values

    def undo(self, values: Floats) -> Floats:
        original = values * self.spread + self.shift
        original[np.abs(original) < 8 * np.spacing(np.abs(self.shift))] = 0.0  # A zero, but for rounding.
        return original


@dataclass(frozen=True, eq=False)
class Coding(Stage):
    """An axis for each value of a category, so that any two lie 1 apart. Two values need only one axis."""

    counts: Mapping[int, int]  # Of the values, by the category's place among the features.
    features: int

    @cached_property
    def widths(self) -> Ints:
        """The number of axes of each feature."""
        counts = np.array([self.counts.get(feature, 1) for feature in range(self.features)])
        return np.where(counts > 2, counts, 1)

    @cached_property
    def starts(self) -> Ints:
        return as_ints(self.widths.cumsum() - self.widths)

    @cached_property
    def categorical(self) -> Flags:
        """For each axis, whether it is a category's."""
        return np.isin(np.arange(self.features), list(self.counts)).repeat(self.widths)

    @cached_property
    def one_hot(self) -> Flags:
        """For each axis, whether it is one of several."""
        return np.repeat(self.widths > 1, self.widths)

    def apply(self, values: Floats) -> Floats:
        """A value that was never seen is equally far from all that were."""
        points = np.repeat(values, self.widths, axis=1)
        for feature, codes in _columns(values, self.counts):
            start, width = self.starts[feature], self.widths[feature]
            if width == 1:
                points[codes == UNSEEN, start] = 0.5 if self.counts[feature] == 2 else 1.0
            else:
                points[:, start : start + width] = np.where(codes[:, None] == np.arange(width), ONE_HOT, 0.0)
                points[np.isnan(codes), start] = np.nan
        return points

    def undo(self, values: Floats) -> Floats:
        """A mean of points gives their mode. Of equally common values, it is the first."""
        codes = values[:, self.starts]
        for feature in self.counts:
            codes[:, feature] = self.modes(values, feature)
        return codes

    def modes(self, points: Floats, feature: int) -> Floats:
        shares = points[:, self.starts[feature] :][:, : self.widths[feature]].round(12)
        return as_floats(shares.argmax(axis=1) if self.widths[feature] > 1 else shares[:, 0] > 0.5)


@dataclass(frozen=True, eq=False)
class Weighting(Stage):
    """Each axis times the root of its weight, which so multiplies its term in the Euclidean distance."""

    roots: Floats

    def apply(self, values: Floats) -> Floats:
        values *= self.roots
        return values

    def undo(self, values: Floats) -> Floats:
        return values / _or_one(self.roots)


@dataclass(frozen=True, eq=False)
class Reduction(Stage):
    """The leading principal components: centered, and not whitened."""

    reversible = False

    components: Components

    def apply(self, values: Floats) -> Floats:
        return self.components.scores(values)

    def undo(self, values: Floats) -> Floats:
        return values @ self.components.directions + self.components.mean


TRANSFORMS: dict[str, type[Logarithms | Roots | Ranks]] = {"log": Logarithms, "sqrt": Roots, "rank": Ranks}
PER_ROW_STAGES: dict[str, type[PerRow]] = {"zscore": RowScores, "share": RowShares, "clr": LogRatios}


def _columns(values: Floats, features: Iterable[int]) -> Iterator[tuple[int, Floats]]:
    for feature in features:
        checkpoint()
        yield feature, values[:, feature].copy()


def _refuse_negative(column: Floats, feature: int, problem: Text) -> None:
    if (negative := column < 0).any():
        raise Unfit(int(negative.argmax()), feature, problem)


def _or_one(divisors: Floats) -> Floats:
    return np.where(divisors == 0, 1.0, divisors)


def _shift_and_spread(values: Floats, scale: str) -> tuple[float, float]:
    low, high = values.min(), values.max()
    if low == high:
        return low, 1.0
    if scale == "minmax":
        return low, high - low
    # Measured on a range of 1, as the squares of tiny values would vanish.
    deviation = ((values - low) / (high - low)).std() * (high - low)
    if scale == "zscore":
        return values.mean(), deviation
    lower, median, upper = np.percentile(values, [25, 50, 75])
    # A column that is mostly one value has no quartile range, yet its units must still not matter.
    return median, (upper - lower) or deviation
