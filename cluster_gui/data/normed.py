"""The geometry of a Minkowski norm on mapped points, in which trees and bounds work."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from cluster_gui.core.arrays import NOISE, Floats, Ints, as_floats
from cluster_gui.core.marks import Circles, Mark
from cluster_gui.data.geometry import Geometry, Search
from cluster_gui.kernels import all_pairs
from cluster_gui.kernels.centers.assignment import nearest_centers
from cluster_gui.kernels.distances import EUCLIDEAN, Norm, distance_table, reach, to_distance
from cluster_gui.kernels.distinct import Distinct, distinct_rows
from cluster_gui.kernels.search.expansion import Expansion
from cluster_gui.kernels.search.kdtree import build_tree
from cluster_gui.kernels.search.neighbors import nearest_neighbors
from cluster_gui.kernels.search.spanning_tree import SpanningTree

_LEAF_SIZE = 64
_ONE_LEAF = 300  # So few points stay in order, and a queue of them is the one that a student would write.


@dataclass(frozen=True, eq=False)
class Normed(Geometry):
    points: Floats  # Mapped.
    norm: Norm = EUCLIDEAN
    linear_map: Callable[[Floats], Floats] | None = None

    @classmethod
    def over(
        cls, positions: Floats, norm: Norm, linear_map: Callable[[Floats], Floats] | None = None
    ) -> Self:
        unmapped = cls(positions, norm, linear_map)
        return replace(unmapped, points=unmapped.map(positions))

    def straighten(self, positions: Floats) -> Floats:
        """The linear part of the map: means taken after it are the means of the positions."""
        return as_floats(self.linear_map(positions) if self.linear_map else positions)

    def map(self, positions: Floats) -> Floats:
        """Where the norm measures encoded positions. One without a direction is NaN under an angular norm."""
        straight = self.straighten(positions)
        if not self.norm.angular:
            return straight
        with np.errstate(invalid="ignore"):
            return as_floats(straight / np.linalg.norm(straight, axis=1, keepdims=True))

    def distances(self, these: Floats, those: Floats) -> Floats:
        """The table of distances between two sets of encoded positions."""
        return distance_table(self.map(these), self.map(those), self.norm)

    def place(self, new: Floats, centers: Floats, threshold: float = np.inf) -> Ints:
        """Each position's nearest center; NOISE beyond the threshold, or where the distance is undefined."""
        labels, distances = replace(self, points=np.nan_to_num(self.map(centers))).nearest_to_new(new)
        return np.where(distances <= self.limit(threshold), labels, NOISE)

    def take(self, points: Ints) -> Self:
        return replace(self, points=self.points[points])

    def between(self, these: Ints | list[int], those: Ints | None = None) -> Floats:
        others = self.points if those is None else self.points[those]
        return distance_table(self.points[these], others, self.norm)

    def table(self) -> Floats:
        return all_pairs.full_table(self.points, self.norm)

    def limit(self, threshold: float) -> float:
        return to_distance(reach(threshold, self.norm), self.norm)

    def distinct(self) -> Distinct:
        return distinct_rows(self.points)

    def nearest(self, centers: Ints) -> tuple[Ints, Floats]:
        return nearest_centers(self.points, self.points[centers], self.norm)

    def nearest_to_new(self, new: Floats) -> tuple[Ints, Floats]:
        mapped = self.map(new)
        undefined = np.isnan(mapped[:, 0])
        nearest, distances = nearest_centers(
            np.nan_to_num(mapped) if undefined.any() else mapped, self.points, self.norm
        )
        distances[undefined] = np.nan
        return nearest, distances

    def search(self) -> Search:
        return _TreeSearch(self)

    def spanning_tree(self, distinct: Distinct, min_samples: int) -> SpanningTree:
        return SpanningTree(self.points, distinct, min_samples, self.norm)

    def distance_sums(self, labels: Ints) -> tuple[Floats, Floats]:
        return all_pairs.distance_sums(all_pairs.group(self.points, labels), self.norm)

    def distance_sums_to(self, labels: Ints, wanted: Ints, references: Ints) -> tuple[Floats, Floats]:
        grouped = all_pairs.group(self.points[references], labels[references])
        return all_pairs.distance_sums_to(grouped, self.points[wanted], labels[wanted], self.norm)

    def separation_and_diameter(self, labels: Ints) -> tuple[float, float]:
        return all_pairs.separation_and_diameter(all_pairs.group(self.points, labels), self.norm)

    @property
    def pair_cost(self) -> int:
        return all_pairs.pair_cost(self.points.shape[1], self.norm)

    def balls(self, positions: Floats, clusters: Ints, radius: float) -> list[Mark]:
        if self.linear_map or self.norm.angular:
            return []
        return [Circles(positions, clusters, radius, self.norm.p)]


class _TreeSearch(Search):
    def __init__(self, geometry: Normed) -> None:
        self._points, self._norm = geometry.points, geometry.norm
        self._tree = build_tree(geometry.points, _ONE_LEAF if len(geometry) <= _ONE_LEAF else _LEAF_SIZE)
        self.order = self._tree.order

    def neighbors(self, count: int, points: Ints) -> tuple[Floats, Ints]:
        return nearest_neighbors(self._tree, self._points[points], count, self._norm)

    def expansion(self, radius: float, min_samples: int, *, one_by_one: bool = False) -> Expansion:
        return Expansion(self._tree, self._norm.p, reach(radius, self._norm), min_samples, one_by_one)
