"""A preparation fitted to one table: the way from its values to points, and back.

*Cells* are what the user sees. *Values* are a number for each feature, with a category as its code. *Points*
have a number for each axis.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from cluster_gui.core.arrays import AnyArray, Floats, Ints, as_floats
from cluster_gui.core.errors import UserError
from cluster_gui.core.progress import checkpoint
from cluster_gui.core.table import LARGEST_VALUE, Column, Measure
from cluster_gui.core.text import tr
from cluster_gui.data.components import principal_components
from cluster_gui.data.lexicons import UNSEEN, Cell, Levels, Lexicon, lexicon_of
from cluster_gui.data.settings import Preparation
from cluster_gui.data.sphere import Sphere
from cluster_gui.data.stages import (
    ONE_HOT,
    PER_ROW_STAGES,
    TRANSFORMS,
    Coding,
    Filling,
    Reduction,
    Scaling,
    Stage,
    Transform,
    Unfit,
    Weighting,
)
from cluster_gui.data.units import shares_one_unit

Kind = TypeVar("Kind", bound=Stage)

_MOST_CODED_CELLS = 250_000_000  # 2 GB.
_COPIED_CELLS = 1_000_000  # At once: neighboring columns share the cache lines of the matrix.
_COPIED_COLUMNS = 2000


@dataclass(frozen=True, eq=False)
class Encoding:
    """The features by name, and the stages that make points of their values."""

    features: tuple[str, ...]
    stages: tuple[Stage, ...] = ()
    lexicons: Mapping[str, Lexicon] = field(default_factory=dict)  # Of the features that are no amounts.
    scale: str = "none"  # What "auto" came to.

    @classmethod
    def fit(
        cls, columns: Sequence[Column], rows: Ints, preparation: Preparation, latitude: Column | None = None
    ) -> tuple[Self, Floats]:
        """The encoding of these rows, and their points. Each stage is fitted to the output of the last.

        With a `latitude` among the columns, the rows are places.
        """
        names, as_zero = tuple(column.name for column in columns), preparation.missing == "zero"
        found = {column.name: lexicon_of(column, rows, gaps_are_zero=as_zero) for column in columns}
        bare = cls(names, lexicons={name: lexicon for name, lexicon in found.items() if lexicon})
        values, stages = bare.read(columns, rows), list[Stage]()
        levels = {bare.place_of(name): each for name, each in bare.levels.items()}
        counts = {feature: len(each.names) for feature, each in levels.items() if not each.ordered}

        def take(stage: Stage) -> None:
            nonlocal values
            with bare._naming_unfit(rows):
                values = stage.apply(values)
            stages.append(stage)

        if preparation.missing != "drop":
            take(Filling.fit(values, preparation.missing, levels))
        if latitude:
            take(Sphere.fit(values, columns.index(latitude)))
            return cls(names, tuple(stages)), values
        transforms = np.array([preparation.transform_of(column) for column in columns])
        for name, kind in TRANSFORMS.items():
            if (transforms == name).any():
                take(kind.fit(values, np.flatnonzero(transforms == name)))
        if preparation.per_row != "none":
            take(PER_ROW_STAGES[preparation.per_row].fit(values, _amounts(columns)))
        scale = preparation.scale
        if scale == "auto":
            scale = "none" if shares_one_unit(columns, values, preparation) else "zscore"
        scaled = np.flatnonzero([feature not in counts for feature in range(len(columns))])
        if scale != "none" and len(scaled):
            take(Scaling.fit(values, scale, scaled))
        coding = Coding(counts, len(columns))
        if counts:
            _check_size(coding, names, len(rows))
            take(coding)
        if ((weights := _weights(columns, preparation)) != 1).any():
            take(Weighting(np.sqrt(weights).repeat(coding.widths)))
        if wanted := preparation.components:
            take(Reduction(principal_components(values, None if wanted < 1 else int(wanted), wanted)))
        return cls(names, tuple(stages), bare.lexicons, scale if len(scaled) else "none"), values

    def read(self, columns: Sequence[Column], rows: Ints) -> Floats:
        """The values of these rows, which are in order, from a column for each feature."""
        matrix = np.empty((len(rows), len(columns)))
        step = max(1, min(_COPIED_CELLS // max(1, len(rows)), _COPIED_COLUMNS))
        for start in range(0, len(columns), step):
            checkpoint()
            part = slice(start, start + step)
            values = list(map(partial(self._read_column, rows), self.features[part], columns[part]))
            block = np.array(values, np.float64) if len(values) > 1 else values[0][None]
            _refuse_huge(block, columns[part], rows)
            matrix[:, part] = block.T
        return matrix

    def _read_column(self, rows: Ints, feature: str, column: Column) -> Floats:
        if lexicon := self.lexicons.get(feature):
            return lexicon.read(column, rows)
        return np.asarray(column.values if len(rows) == len(column.values) else column.values[rows], float)

    def encode_cells(self, cells: Iterable[Iterable[Cell]]) -> Floats:
        """The points of a few rows that were typed, with a cell for each feature."""
        return self.encode([list(map(self._value, self.features, row)) for row in cells])

    def cells(self, values: Floats) -> AnyArray:
        """With each category's name in place of its code. It is an array of objects if any is a text."""
        if not self.lexicons:
            return values
        cells = values.astype(object)
        for name, lexicon in self.lexicons.items():
            cells[:, self.place_of(name)] = list(map(lexicon.cell, values[:, self.place_of(name)]))
        return cells if any(isinstance(cell, str) for cell in cells[:1].flat) else as_floats(cells)

    def encode(self, values: ArrayLike, rows: Ints | None = None) -> Floats:
        """Points from values in the original units. A gap that is not filled stays NaN."""
        points = np.array(values, np.float64, order="C", ndmin=2)
        with self._naming_unfit(np.arange(len(points)) if rows is None else rows):
            for stage in self.stages:
                points = stage.apply(points)
        return points[0] if np.ndim(values) == 1 else points

    def decode(self, points: Floats) -> Floats:
        """Values that lead to the points. Unless it is `reversible`, others do too."""
        values = np.atleast_2d(points)
        for stage in reversed(self.stages):
            values = stage.undo(values)
        return values[0] if points.ndim == 1 else values

    def shown(self, points: Floats) -> tuple[Sequence[str], AnyArray]:
        """Headers and cells of a few points for the working: encoded, but with categories by name."""
        if self.stage(Sphere):
            return self.features, self.decode(points)
        if not self.levels or self.stage(Reduction):
            return self.axes, points
        cells = points[:, self.coding.starts].astype(object)
        places = list(map(self.place_of, self.levels))
        cells[:, places] = self.cells(self.decode(points))[:, places]
        return self.features, cells

    @cached_property
    def reversible(self) -> bool:
        return all(stage.reversible for stage in self.stages) and bool(self.weights.all())

    @property
    def keeps_units(self) -> bool:
        return all(isinstance(stage, Filling | Coding | Sphere) for stage in self.stages)

    def stage(self, kind: type[Kind]) -> Kind | None:
        return next((stage for stage in self.stages if isinstance(stage, kind)), None)

    @cached_property
    def levels(self) -> dict[str, Levels]:
        """The values of each category and ordinal feature."""
        return {name: each for name, each in self.lexicons.items() if isinstance(each, Levels)}

    def place_of(self, feature: str) -> int:
        return self._places[feature]

    @cached_property
    def _places(self) -> dict[str, int]:
        return {name: place for place, name in enumerate(self.features)}

    @cached_property
    def axes(self) -> tuple[str, ...]:
        """A name for each coordinate of the points: age, city = west, PC1."""
        if reduction := self.stage(Reduction):
            return tuple(f"PC{number + 1}" for number in range(len(reduction.components.directions)))
        if self.stage(Sphere):
            return "east", "north", "up"
        names: list[str] = []
        for feature, name in enumerate(self.features):
            if feature in self.coding.counts:
                shown = self.levels[name].names[-self.coding.widths[feature] :]
                names += [f"{name} = {level}" for level in shown]
            else:
                names.append(name)
        return tuple(names)

    @cached_property
    def coding(self) -> Coding:
        """Which axes of the points belong to which feature. Each component counts as a feature of its own."""
        if self.stage(Reduction) or self.stage(Sphere):
            return Coding({}, len(self.axes))
        return self.stage(Coding) or Coding({}, len(self.features))

    @cached_property
    def weights(self) -> Floats:
        """The weight of each axis. The points hold its root already."""
        weighting = None if self.stage(Reduction) else self.stage(Weighting)
        return np.square(weighting.roots) if weighting else np.ones(self.coding.widths.sum())

    @cached_property
    def steps(self) -> Floats:
        """How far a unit, or another category, moves a point along each axis."""
        return np.sqrt(self.weights) * np.where(self.coding.one_hot, ONE_HOT, 1.0)

    @cached_property
    def mismatch_weights(self) -> Floats:
        """The weight of a difference on each axis. Two categories among several differ on two."""
        return self.weights * np.where(self.coding.one_hot, 0.5, 1.0)

    def factors(self, p: float) -> Floats:
        """What to multiply points by, so that under this power too a weight multiplies its term and two
        categories lie 1 apart."""
        wanted = self.weights if p == np.inf else self.mismatch_weights ** (1 / p)
        return as_floats(np.divide(wanted, self.steps, out=np.ones(len(wanted)), where=self.steps > 0))

    @property
    def is_unweighted(self) -> bool:
        """Whether its points serve any distance as they are."""
        return bool((self.steps == 1).all())

    def line(self, feature: str) -> tuple[Floats, float] | None:
        """The weights and offset that give a feature's value from a point, if it is linear in the point."""
        place = self.place_of(feature)
        return None if self._transform_of(place) or feature in self.lexicons else self._line(place)

    def decoder(self, feature: str) -> Callable[[Floats], Floats] | None:
        """`decode` for one feature, if the points tell its values."""
        place = self.place_of(feature)
        if (line := self._line(place)) is None:
            return None
        if place in self.coding.counts:
            root = np.sqrt(self.weights[self.coding.starts[place]])
            return lambda points: self.coding.modes(points / root, place)
        (weights, offset), transform = line, self._transform_of(place)
        back = transform.inverse(place) if transform else as_floats
        return lambda points: back(points @ weights + offset)

    def _transform_of(self, place: int) -> Transform | None:
        return next(
            (each for each in self.stages if isinstance(each, Transform) and place in each.features), None
        )

    def _line(self, place: int) -> tuple[Floats, float] | None:
        """The way back through the weights and the scaling."""
        if self.stage(Sphere) or not all(stage.reversible for stage in self.stages):
            return None
        axis, scaling = self.coding.starts[place], self.stage(Scaling)
        if not self.weights[axis]:
            return None
        weights = np.zeros(len(self.weights))
        weights[axis] = (scaling.spread[place] if scaling else 1.0) / np.sqrt(self.weights[axis])
        return weights, float(scaling.shift[place]) if scaling else 0.0

    def _value(self, feature: str, cell: Cell) -> float:
        lexicon = self.lexicons.get(feature)
        if lexicon is None and (not isinstance(cell, str) or cell.isdecimal()):
            return float(cell)
        text = cell if isinstance(cell, str) else repr(float(cell)).removesuffix(".0")
        if lexicon is None or (feature in self.levels and lexicon.number(text) == UNSEEN):
            raise UserError(tr("“{value}” is no value of column “{name}”.", value=text, name=feature))
        return lexicon.number(text)

    @contextmanager
    def _naming_unfit(self, rows: Ints) -> Iterator[None]:
        try:
            yield
        except Unfit as unfit:
            row, problem = rows[unfit.point] + 1, unfit.problem
            if unfit.feature is None:
                raise UserError(tr("Row {row}: {problem}", row=row, problem=problem)) from unfit
            name = self.features[unfit.feature]
            raise UserError(
                tr("Row {row} of column “{name}”: {problem}", row=row, name=name, problem=problem)
            ) from unfit


def _refuse_huge(block: Floats, columns: Sequence[Column], rows: Ints) -> None:
    """The block has a row for each of the columns."""
    if max(np.fmax.reduce(block, None, initial=0), -np.fmin.reduce(block, None, initial=0)) > LARGEST_VALUE:
        place = int((np.abs(block) > LARGEST_VALUE).any(axis=1).argmax())
        worst = np.nanargmax(np.abs(block[place]))
        raise UserError(
            tr(
                "Row {row} of column “{name}” holds {value}, which is too large to measure distances with.",
                row=rows[worst] + 1,
                name=columns[place].name,
                value=block[place, worst],
            )
        )


def _amounts(columns: Sequence[Column]) -> Ints:
    features = np.flatnonzero([column.measure is Measure.NUMBER for column in columns])
    if len(features) < 2:
        raise UserError(tr("Comparing the values within each row takes at least two features of numbers."))
    return features


def _weights(columns: Sequence[Column], preparation: Preparation) -> Floats:
    weights = as_floats([preparation.weight_of(column) for column in columns])
    if not weights.any():
        raise UserError(tr("Every feature has a weight of 0. Give at least one a greater weight."))
    return weights


def _check_size(coding: Coding, names: Sequence[str], rows: int) -> None:
    if rows * (int(coding.widths.sum()) - len(names)) > _MOST_CODED_CELLS:
        raise UserError(
            tr(
                "The categories have too many different values for {rows} rows. “{name}” has most: {count}.",
                rows=rows,
                name=names[int(coding.widths.argmax())],
                count=coding.widths.max(),
            )
        )
