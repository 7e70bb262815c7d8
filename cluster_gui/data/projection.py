"""The two coordinates at which each table row is plotted."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cluster_gui.core.arrays import Floats, Ints, as_floats
from cluster_gui.core.table import Role, Table
from cluster_gui.core.text import Text
from cluster_gui.data.components import principal_components
from cluster_gui.data.dataset import TABLE_ROWS, Dataset

AxisKey = str | int  # A column's name, a principal component counted from 1, or STRIP.
STRIP = 0
MOST_COMPONENTS = 5


@dataclass(frozen=True, eq=False)
class Coordinate:
    """One plot axis. Where it is a linear function of the scaled features, `weights` and `offset` give it."""

    key: AxisKey
    title: Text | str
    values: Floats  # For each table row; NaN where it cannot be plotted.
    weights: Floats | None = None
    offset: float = 0.0

    @cached_property
    def extent(self) -> tuple[float, float] | None:
        low = float(np.fmin.reduce(self.values, initial=np.inf))
        high = float(np.fmax.reduce(self.values, initial=-np.inf))
        return (low, high) if low <= high else None


@dataclass(frozen=True, eq=False)
class Plane:
    x: Coordinate
    y: Coordinate
    data: Dataset | None

    @cached_property
    def weights(self) -> Floats | None:
        """(features, 2); None if an axis does not follow from the features, so marks have no place."""
        if self.x.weights is None or self.y.weights is None:
            return None
        return np.column_stack([self.x.weights, self.y.weights])

    def place(self, scaled: Floats) -> Floats:
        assert self.weights is not None
        return np.asarray(scaled @ self.weights + np.array([self.x.offset, self.y.offset]))

    @cached_property
    def shows_everything(self) -> bool:
        """Whether no feature is hidden, so that circles, cells and regions are true."""
        if self.weights is None or len(self.weights) > 2:
            return False
        return bool(np.linalg.matrix_rank(self.weights / _lengths(self.weights)) == len(self.weights))

    def locate(self, placed: Floats) -> Floats:
        """The inverse of `place`, but for what the plane hides, which is taken as zero."""
        assert self.weights is not None
        lengths = _lengths(self.weights)
        shifted = (placed - np.array([self.x.offset, self.y.offset])) / lengths
        return np.asarray(shifted @ np.linalg.pinv(self.weights / lengths))

    def rows_within(self, left: float, right: float, bottom: float, top: float) -> Ints:
        rows = np.flatnonzero((self.x.values >= left) & (self.x.values <= right))
        heights = self.y.values[rows]
        return rows[(heights >= bottom) & (heights <= top)]


def _lengths(weights: Floats) -> Floats:
    """Dividing by these keeps an axis in tiny units from passing for rounding error."""
    lengths = np.abs(weights).max(axis=0)
    return np.where(lengths, lengths, 1.0)


def axis_choices(table: Table) -> list[AxisKey]:
    features = sum(2 if column.is_categorical else 1 for column in table.having(Role.FEATURE))
    components = range(1, min(features, MOST_COMPONENTS) + 1) if features > 1 else ()
    return [*components, *(column.name for column in table.columns if column.numbers is not None)]


def choose_axes(table: Table, x: AxisKey | None, y: AxisKey | None) -> tuple[AxisKey, AxisKey]:
    """The axes asked for where the table has them; otherwise the features, or their principal components."""
    choices = axis_choices(table)
    features = [column.name for column in table.having(Role.FEATURE)]
    are_plain = len(features) in (1, 2) and set(features) <= set(choices) and not table.has_categories
    usual = [*(features if are_plain else choices), STRIP, STRIP]
    across = x if x is not None and x in choices else usual[1 if y == usual[0] and usual[1] != STRIP else 0]
    if y is not None and y in (*choices, STRIP):
        return across, y
    return across, next(key for key in usual if key != across or key == STRIP)


def axis_name(key: AxisKey) -> Text | str:
    if isinstance(key, str):
        return key
    return Text("None") if key == STRIP else Text("PC {number}", number=key)


def project(table: Table, data: Dataset | None, x: AxisKey, y: AxisKey) -> Plane:
    """`data` is the table prepared, or None if it cannot be."""
    needs_components = data is not None and any(isinstance(key, int) and key != STRIP for key in (x, y))
    components = None
    if data is not None and needs_components:
        components = principal_components(data.points, MOST_COMPONENTS)

    def coordinate(key: AxisKey) -> Coordinate:
        if isinstance(key, str):
            return _column_coordinate(table, data, key)
        if key == STRIP:
            heights = _strip_heights(coordinate(x).values if x != STRIP else np.zeros(len(table)))
            return Coordinate(key, "", heights, None if data is None else np.zeros(len(data.axes)))
        values = np.full(len(table), np.nan)
        if data is None or components is None:
            return Coordinate(key, axis_name(key), values)
        if key > len(components.directions):  # The points have fewer axes.
            values[data.rows] = 0.0
            return Coordinate(key, axis_name(key), values, np.zeros(len(data.axes)))
        weights = components.directions[key - 1]
        offset = -float(components.mean @ components.directions[key - 1])
        values[data.rows] = data.points @ weights + offset
        title = Text("PC {number} ({share}%)", number=key, share=round(100 * components.shares[key - 1]))
        return Coordinate(key, title, values, weights, offset)

    return Plane(coordinate(x), coordinate(y), data)


def _strip_heights(values: Floats) -> Floats:
    """A few points lie on the line, where marks are drawn, with equal ones piled up; many are spread out."""
    if len(values) > TABLE_ROWS:
        # Golden-ratio steps fill the band evenly, and leave each row where it is when more are added.
        return as_floats((np.arange(len(values)) * 0.6180339887498949 + 0.5) % 1 - 0.5)
    equal_before = np.tril(values[:, None] == values, -1).sum(axis=1)
    return as_floats(equal_before * min(0.14, 0.9 / max(1, equal_before.max(initial=0))))


def _column_coordinate(table: Table, data: Dataset | None, name: str) -> Coordinate:
    values = table.find(name).numbers
    assert values is not None
    if data is None or name not in data.features or name in data.encoding.lexicons:
        return Coordinate(name, name, values)
    if data.preparation.missing != "drop" and np.isnan(values).any():  # Plot what filled the gaps.
        values = values.copy()
        values[data.rows] = data.values_of(name)
    return Coordinate(name, name, values, *data.encoding.line(name) or (None, 0.0))
