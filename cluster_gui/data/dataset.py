"""The prepared points that an algorithm sees."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from cluster_gui.core.arrays import NOISE, Floats, Ints, as_floats, as_ints, sample_rows
from cluster_gui.core.errors import UserError
from cluster_gui.core.progress import checkpoint
from cluster_gui.core.table import Column, Role, Table
from cluster_gui.core.text import Text, tr
from cluster_gui.data.encoding import Encoding
from cluster_gui.data.geometry import Geometry, Need
from cluster_gui.data.matrix_checks import checked_matrix
from cluster_gui.data.normed import Normed
from cluster_gui.data.pairwise import Pairwise
from cluster_gui.data.settings import Preparation
from cluster_gui.data.sphere import Sphere
from cluster_gui.data.stages import Filling
from cluster_gui.kernels.all_pairs import pair_cost
from cluster_gui.kernels.distances import Norm
from cluster_gui.kernels.labels import cluster_means
from cluster_gui.kernels.pairs.products import bulk_cost
from cluster_gui.kernels.search.choice import search_seconds

DETAILED_ROWS = 300  # Up to here, a step is one point or one merge.
TABLE_ROWS = 50  # A step shows its table only on data of at most this many rows.
BATCHES = 200
_LEAST_SAMPLE, _LARGEST_SAMPLE = 1500, 10_000


@dataclass(frozen=True)
class Distance(ABC):
    """A way to measure between points. Those that users can choose are in `distances.py`."""

    name: ClassVar[Text]
    offers: ClassVar[Need] = Need.NORM
    in_data_units: ClassVar[bool] = True
    ignores_scale: ClassVar[bool] = False  # Scaling the features has no effect on it.
    skips_gaps: ClassVar[bool] = False
    needs_classes: ClassVar[bool] = False
    settings: ClassVar[tuple[str, ...]] = ()  # Its fields that the user sets.
    is_given: ClassVar[bool] = False  # The data are the distances.
    suits_places: ClassVar[bool] = False  # It has a meaning on the ground.

    p: float = 2.0  # The power of its norm.

    @abstractmethod
    def fit(self, data: "Dataset") -> Geometry:
        """Its geometry on this data, or a UserError that names a row for which it is undefined."""

    def pair_cost(self, columns: int) -> int:
        return pair_cost(columns, Norm(self.p))

    def table_seconds(self, rows: int, columns: int) -> float:
        """A rough time for measuring every pair once, on two cores."""
        normed = self.offers >= Need.NORM
        return (
            rows**2 * (bulk_cost(rows, columns, Norm(self.p)) if normed else self.pair_cost(columns)) * 3e-11
        )

    def search_seconds(self, rows: int, columns: int, neighbors: int) -> float:
        """The same for finding every row's neighbors."""
        if self.offers >= Need.NORM:
            return search_seconds(rows, columns, neighbors, Norm(self.p))
        return self.table_seconds(rows, columns) + rows * (1e-5 + rows * 2e-9)

    def coordinates(self, columns: int) -> int:
        """The columns that a method copies and works through. Those of a matrix are only looked up."""
        return 1 if self.is_given else columns

    def table_bytes(self, rows: int) -> int:
        """The memory of `Geometry.space`."""
        return 8 * rows**2 if self.offers < Need.NORM else 0


class Excluded(NamedTuple):
    """How many of a table's rows the user has set aside. Each counts for the first reason that applies."""

    outside: int = 0  # Of the subset that is clustered.
    unmet: int = 0
    by_hand: int = 0

    def notes(self, preparation: Preparation) -> list[Text]:
        notes = [
            Text("{count} {count:row lies|rows lie} outside the part that is clustered.", count=self.outside),
            Text(
                "{count} {count:row is|rows are} left out by the condition {conditions}.",
                count=self.unmet,
                conditions=list(map(str, preparation.where)),
            ),
            Text("{count} {count:row is|rows are} left out by hand.", count=self.by_hand),
        ]
        return [note for note in notes if note.values["count"]]


@dataclass(frozen=True, eq=False)
class Dataset:
    """At least one row of finite, encoded points. They may be the caller's own array: never write to them."""

    points: Floats
    rows: Ints  # The table row of each point.
    table: Table
    encoding: Encoding
    preparation: Preparation = Preparation()
    gaps: int = 0  # Table rows that are left out for missing values.
    excluded: Excluded = Excluded()
    remarks: tuple[Text, ...] = ()  # On how a matrix or places were understood.
    classes: Ints | None = None  # An index into `class_names` for each point, or NO_CLASS.
    class_names: tuple[str, ...] = ()
    usual_distance: str = "euclidean"  # The key in DISTANCES of the one that suits this kind of data.
    own_columns: Ints | None = None  # In a matrix of distances, the coordinate that measures to each point.
    distance: Distance | None = None  # The driver sets the algorithm's. Until then it is Euclidean.
    batch: int | None = None  # Items in a step, if not the usual number. No result depends on it.

    @classmethod
    def of(cls, points: ArrayLike) -> Self:
        """Points that are already clean and two-dimensional."""
        matrix = as_floats(points)
        table = Table(
            tuple(Column(f"V{axis}", Role.FEATURE, values) for axis, values in enumerate(matrix.T, 1))
        )
        return cls(matrix, np.arange(len(matrix)), table, Encoding(tuple(table.by_name)))

    @property
    def features(self) -> tuple[str, ...]:
        return self.encoding.features

    @property
    def axes(self) -> tuple[str, ...]:
        """The names of the points' coordinates. A category has several, and components replace them all."""
        return self.encoding.axes

    @property
    def applied_scale(self) -> str:
        """The scaling that has an effect on its distances."""
        is_undone = self.distance and self.distance.ignores_scale and not self.preparation.components
        return "none" if is_undone else self.encoding.scale

    @property
    def notes(self) -> list[Text]:
        """What there is to say of the rows, beyond what the reader said of the file."""
        notes = [edit_note] if (edit_note := self.table.edit_note) else []
        notes += [*self.remarks, *self.excluded.notes(self.preparation)]
        if self.gaps:
            notes.append(
                Text("{count} {count:row is|rows are} left out for missing values.", count=self.gaps)
            )
        return notes

    @cached_property
    def geometry(self) -> Geometry:
        if self.own_columns is not None:
            return Pairwise.of(self.points, self.own_columns)
        return self.distance.fit(self) if self.distance else Normed(self.points)

    @property
    def normed(self) -> Normed:
        """The geometry, for a method that needs a norm. Gower's distance is none while it skips gaps."""
        if not isinstance(self.geometry, Normed):
            raise UserError(
                tr("This method takes means, so it cannot skip gaps. Fill them, or leave those rows out.")
            )
        return self.geometry

    @property
    def is_matrix(self) -> bool:
        return self.own_columns is not None

    @property
    def sphere(self) -> Sphere | None:
        """How places were made points."""
        return self.encoding.stage(Sphere)

    def as_matrix(self) -> Self:
        """The same numbers, checked, as the distances from each point to every other."""
        if self.is_matrix:
            return self
        cells = checked_matrix(
            self.points, self.rows, whole=len(self) == len(self.table), scaled=not self.encoding.keeps_units
        )
        return replace(
            self, points=cells, usual_distance="precomputed", own_columns=np.arange(len(self)), distance=None
        )

    def under(self, distance: Distance) -> Self:
        if distance == self.distance:
            return self
        return replace(self.as_matrix() if distance.is_given else self, distance=distance)

    def values_of(self, feature: str) -> Floats:
        """The table's own value for each point, or what filled its gap. A category gives its code."""
        column, lexicon = self.table.by_name[feature], self.encoding.lexicons.get(feature)
        values = lexicon.read(column, self.rows) if lexicon else as_floats(column.values[self.rows])
        if filling := self.encoding.stage(Filling):
            values[np.isnan(values)] = filling.values[self.encoding.place_of(feature)]
        if self.sphere and self.encoding.place_of(feature) != self.sphere.latitude:
            return self.sphere.unwrapped(values)  # So that a mean across 180 degrees is right.
        return values

    def values_at(self, centers: Floats, labels: Ints) -> Floats:
        """The centers of these clusters in the original units.

        Where points do not tell their values, a center that is a point has that row's, and any other its
        cluster's means and modes.
        """
        if self.encoding.reversible:
            return self.encoding.decode(centers)
        own = np.flatnonzero(labels != NOISE)
        at_center = own[(self.points[own] == centers[labels[own]]).all(axis=1)]
        standing = np.where(np.isin(labels, labels[at_center]), NOISE, labels)
        standing[at_center] = labels[at_center]
        return self.typical_values(standing, len(centers))

    def typical_values(self, labels: Ints, count: int) -> Floats:
        """Each cluster's mean of the table's own values; for a category, the code of its mode."""
        typical, own = np.empty((count, len(self.features))), labels != NOISE
        for place, feature in enumerate(self.features):
            checkpoint()
            values, levels = self.values_of(feature), self.encoding.levels.get(feature)
            if levels and not levels.ordered:
                pairs = labels[own] * len(levels.names) + as_ints(values[own])
                tally = np.bincount(pairs, minlength=count * len(levels.names))
                typical[:, place] = tally.reshape(count, len(levels.names)).argmax(axis=1)
            else:
                typical[:, place] = cluster_means(as_floats(values[:, None]), labels, count)[0][:, 0]
        return typical

    def __len__(self) -> int:
        return len(self.points)

    def name(self, point: int) -> str:
        """What captions and charts call a point."""
        return self.table.row_label(self.rows[point])

    def names(self) -> list[str]:
        return [self.name(point) for point in range(len(self))]

    def located(self, point: int, name: str | None = None) -> Text | str:
        """For a title: the point's name, or this one, and where it is. A matrix has only names to give."""
        if self.is_matrix:
            return f"{name} = {self.name(point)}" if name else self.name(point)
        return Text("{name} = {value}", name=name or self.name(point), value=self.points[point])

    def take(self, points: Ints) -> Self:
        classes = None if self.classes is None else self.classes[points]
        columns = None if self.own_columns is None else self.own_columns[points]
        return replace(
            self, points=self.points[points], rows=self.rows[points], classes=classes, own_columns=columns
        )

    def sample(self, cells: int) -> Self:
        """For trial runs: rows that hold about this many values, or the dataset itself if it is small."""
        limit = min(max(cells // self.points.shape[1], _LEAST_SAMPLE), _LARGEST_SAMPLE)
        return self if len(self) <= limit else self.take(sample_rows(len(self), limit))

    def spans(self, total: int) -> Iterator[tuple[int, int]]:
        """Cut `total` points or merges into steps: one each on small data, batches on large."""
        size = self.batch or (1 if len(self) <= DETAILED_ROWS else max(1, -(-total // BATCHES)))
        for start in range(0, total, size):
            yield start, min(start + size, total)
