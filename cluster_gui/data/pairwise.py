"""The geometry of mere dissimilarities, given as a table or measured pair by pair.

They are symmetric, not negative and 0 from a point to itself. Nothing here assumes the triangle inequality.
"""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from cluster_gui.core.arrays import NOISE, AnyArray, Floats, Ints, as_floats, as_ints
from cluster_gui.core.errors import UserError
from cluster_gui.core.text import tr
from cluster_gui.data.geometry import Geometry, Search
from cluster_gui.data.mds import landmark_mds
from cluster_gui.data.searches import PairSearch
from cluster_gui.kernels.centers.farthest_first import Traversal
from cluster_gui.kernels.centers.sequential import Pass
from cluster_gui.kernels.dissimilarities import cells_of
from cluster_gui.kernels.distances import EUCLIDEAN, TIE, TOLERANCE, Space
from cluster_gui.kernels.distinct import Distinct, distinct_rows
from cluster_gui.kernels.merges import snapped
from cluster_gui.kernels.pairs.coverage import Coverage, CoveringPass, CoveringTraversal
from cluster_gui.kernels.pairs.spanning import PairSpanningTree
from cluster_gui.kernels.pairs.sums import cross_table, pair_extremes, pair_sums, pair_sums_to, pair_table
from cluster_gui.kernels.pairs.tiles import MeasuredPairs, Pairs
from cluster_gui.kernels.parallel import in_parts
from cluster_gui.kernels.search.spanning_tree import SpanningTree

Measure = Callable[[Floats, Floats], Floats]  # The table of distances between two sets of encoded rows.

MOST_TABLE_ROWS = 15_000  # Their table takes 1.8 GB.
LOOKUP_COST = 20  # In the units of `pair_cost`.
_SMALL_TABLE_ROWS = 2000  # A table of 32 MB is kept whatever it cost,
_COSTLY_TABLE_ROWS, _COSTLY_PAIR = 8000, 2000  # and one of 512 MB if a pair takes 200 ns.
_QUICK_TABLE = 5e10  # Work that takes a second or two.
_WORK_IN_A_PART = 200_000_000
_ROWS_IN_A_PART = 1000


class Pairwise(Geometry):
    @staticmethod
    def of(table: Floats, columns: Ints | None = None) -> "Pairwise":
        """From a row of distances for each point, in which `columns`, by default all, are the points' own."""
        everyone = np.arange(len(table))
        return _Stored(as_floats(table), everyone, everyone if columns is None else columns)

    @staticmethod
    def measuring(rows: Floats, measure: Measure, pair_cost: int) -> "Pairwise":
        """From encoded rows. `measure` may be called from several threads, and gives NaN where undefined."""
        return _Measured(rows, measure, pair_cost)

    @abstractmethod
    def _cells(self, these: Ints, those: Ints) -> Floats:
        """A part of the table that is small enough to take a moment."""

    @abstractmethod
    def _from_new(self, new: Floats) -> Floats:
        """The distances from a few encoded rows to every point."""

    @property
    def _measuring_cost(self) -> int:
        """The work of one distance from an encoded row."""
        return LOOKUP_COST

    @property
    def _cell_cost(self) -> int:
        """The work of one of `_cells`, at present."""
        return LOOKUP_COST

    def pairs(self) -> Pairs:
        """For work that will visit all of them."""
        return self._tiles()

    def _tiles(self) -> Pairs:
        return MeasuredPairs(self._cells, len(self), self._cell_cost)

    @cached_property
    def points(self) -> Floats:
        """A picture by classical scaling, for drawing and estimates only."""
        firsts, groups, _ = self.distinct()
        return landmark_mds(self.take(firsts).between, len(firsts))[groups]

    def between(self, these: Ints | list[int], those: Ints | None = None) -> Floats:
        return cross_table(
            self._tiles(), as_ints(these), np.arange(len(self)) if those is None else as_ints(those)
        )

    def table(self) -> Floats:
        if len(self) > MOST_TABLE_ROWS:
            raise UserError(
                tr(
                    "Under this distance the method keeps a table of all pairs, which is limited to {limit} "
                    "rows, and there are {rows}. Use fewer rows, or k-medoids, HDBSCAN or single linkage.",
                    limit=MOST_TABLE_ROWS,
                    rows=len(self),
                )
            )
        return pair_table(self.pairs())

    def space(self) -> Space:
        return Space(np.empty((len(self), 0)), EUCLIDEAN, self.table())

    def place(self, new: Floats, centers: Floats, threshold: float = np.inf) -> Ints:
        labels, distances = self._least(lambda rows: self.distances(rows, centers), new, len(centers))
        return np.where(distances <= self.limit(threshold), labels, NOISE)

    def middles(self, encoded: Floats, labels: Ints) -> Floats:
        order = np.lexsort((snapped(self.distance_sums(labels)[0]), labels))
        return encoded[order[np.unique(labels[order], return_index=True)[1]]]

    def limit(self, threshold: float) -> float:
        return threshold * (1.0 + TOLERANCE)

    def nearest(self, centers: Ints) -> tuple[Ints, Floats]:
        return self._least(lambda rows: self.between(rows, centers), np.arange(len(self)), len(centers))

    def nearest_to_new(self, new: Floats) -> tuple[Ints, Floats]:
        return self._least(self._from_new, new, len(self))

    def search(self) -> Search:
        return PairSearch(self.pairs())

    def spanning_tree(self, distinct: Distinct, min_samples: int) -> SpanningTree:
        return PairSpanningTree(self.take(distinct.firsts).pairs(), distinct, min_samples)

    def farthest_first(self, first: int) -> Traversal:
        return CoveringTraversal(self._coverage(first))

    def leaders(self, threshold: float, first: int) -> Pass:
        return CoveringPass(self._coverage(first), threshold)

    def distance_sums(self, labels: Ints) -> tuple[Floats, Floats]:
        return pair_sums(self.pairs(), labels)

    def distance_sums_to(self, labels: Ints, wanted: Ints, references: Ints) -> tuple[Floats, Floats]:
        return pair_sums_to(self._tiles(), labels, wanted, references)

    def separation_and_diameter(self, labels: Ints) -> tuple[float, float]:
        return pair_extremes(self.pairs(), labels)

    def _coverage(self, first: int) -> Coverage:
        return Coverage(lambda point: self.between([point])[0], first)

    def _least(
        self, measure: Callable[[AnyArray], Floats], rows: AnyArray, width: int
    ) -> tuple[Ints, Floats]:
        """The first place of the least in each row's `width` distances, and that distance if it is finite."""
        places, least = np.empty(len(rows), np.int64), np.empty(len(rows))

        def scan(start: int, stop: int) -> None:
            table = measure(rows[start:stop])
            least[start:stop] = np.fmin.reduce(table, axis=1)
            places[start:stop] = (table * (1.0 - TIE) <= least[start:stop, None]).argmax(axis=1)

        in_parts(scan, len(rows), 1 + _WORK_IN_A_PART // (width * (self._measuring_cost + 4 * LOOKUP_COST)))
        return places, np.where(np.isfinite(least), least, np.nan)


@dataclass(frozen=True, eq=False)
class _Stored(Pairwise):
    cells: Floats
    rows: Ints  # Each point's row of `cells`,
    columns: Ints  # and its column.

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def pair_cost(self) -> int:
        return LOOKUP_COST

    def take(self, points: Ints) -> Self:
        return replace(self, rows=self.rows[points], columns=self.columns[points])

    def distinct(self) -> Distinct:
        """Only points with a second 0 can be equal, and they may yet differ in their distances to a third."""

        def zeros(start: int, stop: int) -> list[int]:
            return [int(np.count_nonzero(self.cells[row] == 0)) for row in self.rows[start:stop]]

        twins = np.flatnonzero(np.concatenate(in_parts(zeros, len(self), _ROWS_IN_A_PART)) > 1)
        firsts = np.arange(len(self))
        if len(twins):
            among = distinct_rows(self.between(twins))
            firsts[twins] = twins[among.firsts[among.groups]]
        return distinct_rows(as_floats(firsts[:, None]))

    def distances(self, these: Floats, those: Floats) -> Floats:
        return as_floats(these[:, [self._column_of(row) for row in those]])

    def _column_of(self, row: Floats) -> int:
        near = row[self.columns]
        twins = np.flatnonzero(near == near.min())
        equal = (twin for twin in twins if np.array_equal(self.cells[self.rows[twin]], row))
        return int(self.columns[next(equal, twins[0])])

    def _cells(self, these: Ints, those: Ints) -> Floats:
        return cells_of(self.cells, self.rows[these], self.columns[those])

    def _from_new(self, new: Floats) -> Floats:
        return new[:, self.columns]


@dataclass(eq=False)
class _Measured(Pairwise):
    rows: Floats
    measure: Measure
    cost: int
    kept: Pairwise | None = None  # Every distance, once they have all been needed and if they fit.

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def pair_cost(self) -> int:
        """It sizes samples, which must not depend on whether the table happens to be there yet."""
        is_quick = len(self) ** 2 * self.cost <= _QUICK_TABLE
        return LOOKUP_COST if is_quick and _keeps_table(len(self), self.cost) else self.cost

    @property
    def _measuring_cost(self) -> int:
        return self.cost

    @property
    def _cell_cost(self) -> int:
        return self.cost if self.kept is None else LOOKUP_COST

    def take(self, points: Ints) -> Self:
        if np.array_equal(points, np.arange(len(self))):
            return self  # So that what either measures serves both.
        return replace(self, rows=self.rows[points], kept=self.kept and self.kept.take(points))

    def pairs(self) -> Pairs:
        if self.kept is None and _keeps_table(len(self), self.cost):
            self.kept = Pairwise.of(pair_table(self._tiles()))
        return self._tiles()

    def distinct(self) -> Distinct:
        return distinct_rows(self.rows)

    def distances(self, these: Floats, those: Floats) -> Floats:
        return self.measure(as_floats(these), as_floats(those))

    def _cells(self, these: Ints, those: Ints) -> Floats:
        if self.kept is None:
            return self.measure(self.rows[these], self.rows[those])
        return self.kept._cells(these, those)

    def _from_new(self, new: Floats) -> Floats:
        return self.distances(new, self.rows)


def _keeps_table(rows: int, pair_cost: int) -> bool:
    """Whether measured distances are kept, rather than measured again for each use."""
    return rows <= (_COSTLY_TABLE_ROWS if pair_cost >= _COSTLY_PAIR else _SMALL_TABLE_ROWS)
