"""The prepared points that an algorithm sees."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from cluster_gui.core.arrays import Floats, Ints, as_floats, sample_rows

DETAILED_ROWS = 300  # Up to here, a step is one point or one merge.
TABLE_ROWS = 50  # A step shows its table only on data of at most this many rows.
BATCHES = 200
NO_CLASS = -1
_LEAST_SAMPLE, _LARGEST_SAMPLE = 1500, 10_000


@dataclass(frozen=True, eq=False)
class Scaling:
    """scaled = (original - shift) / spread, column by column."""

    shift: Floats
    spread: Floats


@dataclass(frozen=True, eq=False)
class Dataset:
    """At least one row of finite, scaled points. They may be the caller's own array: never write to them."""

    points: Floats
    rows: Ints  # The table row of each point.
    features: tuple[str, ...]
    scaling: Scaling | None = None
    classes: Ints | None = None  # An index into `class_names` for each point, or NO_CLASS.
    class_names: tuple[str, ...] = ()
    batch: int | None = None  # Items in a step, if not the usual number. No result depends on it.

    @classmethod
    def of(cls, points: ArrayLike) -> Self:
        """Points that are already clean, two-dimensional and scaled."""
        matrix = as_floats(points)
        return cls(matrix, np.arange(len(matrix)), tuple(str(axis + 1) for axis in range(matrix.shape[1])))

    def __len__(self) -> int:
        return len(self.points)

    def name(self, point: int) -> str:
        """What captions call a point: x5 is the table's fifth row."""
        return f"x{self.rows[point] + 1}"

    def names(self) -> list[str]:
        return [self.name(point) for point in range(len(self))]

    def to_scaled(self, original: ArrayLike) -> Floats:
        points = as_floats(original)
        return points if self.scaling is None else (points - self.scaling.shift) / self.scaling.spread

    def to_original(self, scaled: Floats) -> Floats:
        return scaled if self.scaling is None else scaled * self.scaling.spread + self.scaling.shift

    def take(self, points: Ints) -> Self:
        classes = None if self.classes is None else self.classes[points]
        return replace(self, points=self.points[points], rows=self.rows[points], classes=classes)

    def sample(self, cells: int) -> Self:
        """For trial runs: rows that hold about this many values, or the dataset itself if it is small."""
        limit = min(max(cells // len(self.features), _LEAST_SAMPLE), _LARGEST_SAMPLE)
        return self if len(self) <= limit else self.take(sample_rows(len(self), limit))

    def spans(self, total: int) -> Iterator[tuple[int, int]]:
        """Cut `total` points or merges into steps: one each on small data, batches on large."""
        size = self.batch or (1 if len(self) <= DETAILED_ROWS else max(1, -(-total // BATCHES)))
        for start in range(0, total, size):
            yield start, min(start + size, total)
