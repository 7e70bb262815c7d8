"""A preparation fitted to one table: the way from its values to points, and back."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from cluster_gui.core.arrays import Floats, Ints, as_floats
from cluster_gui.core.errors import UserError
from cluster_gui.core.progress import checkpoint
from cluster_gui.core.table import LARGEST_VALUE, Column
from cluster_gui.core.text import tr
from cluster_gui.data.settings import Preparation


class Stage(ABC):
    """One fitted step of an encoding. Its arrays have a row for each row and a column for each feature."""

    @abstractmethod
    def apply(self, values: Floats) -> None:
        """Take the step, in place."""

    def undo(self, values: Floats) -> Floats:
        return values


@dataclass(frozen=True, eq=False)
class Filling(Stage):
    """The value that takes the place of a gap, for each feature."""

    values: Floats

    @classmethod
    def fit(cls, values: Floats, missing: str) -> Self:
        def typical(known: Floats) -> float:
            # Measured from a known value, so that a constant column stays exactly constant.
            return float(known[0] + (known - known[0]).mean() if missing == "mean" else np.median(known))

        return cls(as_floats([typical(column[~np.isnan(column)]) for column in _columns(values)]))

    def apply(self, values: Floats) -> None:
        np.copyto(values, self.values, where=np.isnan(values))


@dataclass(frozen=True, eq=False)
class Scaling(Stage):
    """A shift and a spread for each feature: scaled = (original - shift) / spread."""

    shift: Floats
    spread: Floats

    @classmethod
    def fit(cls, values: Floats, scale: str) -> Self:
        return cls(*as_floats([_shift_and_spread(column, scale) for column in _columns(values)]).T.copy())

    def apply(self, values: Floats) -> None:
        values -= self.shift
        values /= self.spread

    def undo(self, values: Floats) -> Floats:
        return values * self.spread + self.shift


@dataclass(frozen=True, eq=False)
class Encoding:
    """The features by name, and the stages that make points of their values."""

    features: tuple[str, ...]
    stages: tuple[Stage, ...] = ()

    @classmethod
    def fit(cls, features: tuple[str, ...], values: Floats, preparation: Preparation) -> Self:
        """Each stage is fitted to what those before it leave, so `values` become the points on the way."""
        stages: list[Stage] = []
        if preparation.missing != "drop":
            stages.append(Filling.fit(values, preparation.missing))
            stages[-1].apply(values)
        if preparation.scale != "none":
            stages.append(Scaling.fit(values, preparation.scale))
            stages[-1].apply(values)
        return cls(features, tuple(stages))

    def encode(self, values: ArrayLike) -> Floats:
        """Points from values in the original units. A gap that is not filled stays NaN."""
        points = np.array(values, np.float64, order="C")
        for stage in self.stages:
            stage.apply(points)
        return points

    def decode(self, points: Floats) -> Floats:
        for stage in reversed(self.stages):
            points = stage.undo(points)
        return points

    @property
    def keeps_units(self) -> bool:
        return not any(isinstance(stage, Scaling) for stage in self.stages)

    def line(self, feature: str) -> tuple[Floats, float]:
        """The weights and offset that give a feature's original value from a point."""
        axis, weights, offset = self.features.index(feature), np.zeros(len(self.features)), 0.0
        weights[axis] = 1.0
        for stage in self.stages:
            if isinstance(stage, Scaling):
                weights[axis], offset = stage.spread[axis], float(stage.shift[axis])
        return weights, offset


def feature_values(features: Sequence[Column], rows: Ints) -> Floats:
    """These rows, which are in order, of columns of numbers, as a new matrix."""
    matrix = np.empty((len(rows), len(features)))
    for axis, column in enumerate(features):
        checkpoint()
        values = as_floats(column.values if len(rows) == len(column.values) else column.values[rows])
        if max(np.fmax.reduce(values, initial=0), -np.fmin.reduce(values, initial=0)) > LARGEST_VALUE:
            worst = np.nanargmax(np.abs(values))
            raise UserError(
                tr(
                    "Row {row} of column “{name}” holds {value}, which is too large to measure distances "
                    "with.",
                    row=rows[worst] + 1,
                    name=column.name,
                    value=values[worst],
                )
            )
        matrix[:, axis] = values
    return matrix


def _columns(values: Floats) -> Iterator[Floats]:
    for axis in range(values.shape[1]):
        checkpoint()
        yield values[:, axis].copy()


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
