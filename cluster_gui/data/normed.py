"""The geometry of a Minkowski norm on mapped points, in which trees and bounds work."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from cluster_gui.core.arrays import NOISE, Floats, Ints, as_floats, as_ints
from cluster_gui.core.marks import Circles, Mark
from cluster_gui.data.geometry import Geometry, Search
from cluster_gui.data.searches import NormedSearch
from cluster_gui.kernels import all_pairs
from cluster_gui.kernels.centers.assignment import nearest_centers
from cluster_gui.kernels.centers.farthest_first import FarthestFirst, Traversal
from cluster_gui.kernels.centers.sequential import Pass, SequentialPass
from cluster_gui.kernels.distances import EUCLIDEAN, Norm, Space, distance_table, reach, to_distance
from cluster_gui.kernels.distinct import Distinct, distinct_rows
from cluster_gui.kernels.labels import cluster_means
from cluster_gui.kernels.pairs.products import ProductPairs, bulk_cost, products_pay
from cluster_gui.kernels.pairs.spanning import PairSpanningTree
from cluster_gui.kernels.pairs.sums import cross_table, pair_extremes, pair_sums, pair_sums_to, pair_table
from cluster_gui.kernels.search import choice
from cluster_gui.kernels.search.spanning_tree import SpanningTree
from cluster_gui.kernels.search.tree_edges import KDSpanningTree

_FEW_ROWS = 32  # Distances from no more than these are not worth a matrix product.


@dataclass(frozen=True, eq=False)
class Normed(Geometry):
    mapped: Floats
    norm: Norm = EUCLIDEAN
    linear_map: Callable[[Floats], Floats] | None = None

    @classmethod
    def over(
        cls, positions: Floats, norm: Norm, linear_map: Callable[[Floats], Floats] | None = None
    ) -> Self:
        unmapped = cls(positions, norm, linear_map)
        return replace(unmapped, mapped=unmapped.map(positions))

    @property
    def points(self) -> Floats:
        return self.mapped

    def __len__(self) -> int:
        return len(self.mapped)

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
        return distance_table(self.map(these), self.map(those), self.norm)

    def place(self, new: Floats, centers: Floats, threshold: float = np.inf) -> Ints:
        labels, distances = replace(self, mapped=np.nan_to_num(self.map(centers))).nearest_to_new(new)
        return np.where(distances <= self.limit(threshold), labels, NOISE)

    def middles(self, encoded: Floats, labels: Ints) -> Floats:
        return cluster_means(encoded, labels, int(labels.max()) + 1)[0]

    def take(self, points: Ints) -> Self:
        return replace(self, mapped=self.points[points])

    def between(self, these: Ints | list[int], those: Ints | None = None) -> Floats:
        if len(these) > _FEW_ROWS and self._products:
            return cross_table(
                self._products, as_ints(these), np.arange(len(self)) if those is None else those
            )
        others = self.points if those is None else self.points[those]
        return distance_table(self.points[these], others, self.norm)

    def table(self) -> Floats:
        return pair_table(self._products) if self._products else all_pairs.full_table(self.points, self.norm)

    def space(self) -> Space:
        return Space(self.points, self.norm)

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
        return NormedSearch(self.points, self.norm)

    def spanning_tree(self, distinct: Distinct, min_samples: int) -> SpanningTree:
        points = self.points if len(distinct.firsts) == len(self) else self.points[distinct.firsts]
        if choice.lag_of_products(points, self.norm) < choice.SPANNING:
            return PairSpanningTree(ProductPairs(points, self.norm), distinct, min_samples)
        return KDSpanningTree(points, distinct, min_samples, self.norm)

    def farthest_first(self, first: int) -> Traversal:
        return FarthestFirst(self.points, self.norm, first)

    def leaders(self, threshold: float, first: int) -> Pass:
        return SequentialPass(self.points, self.norm, threshold, first)

    def distance_sums(self, labels: Ints) -> tuple[Floats, Floats]:
        if self._products:
            return pair_sums(self._products, labels)
        return all_pairs.distance_sums(all_pairs.group(self.points, labels), self.norm)

    def distance_sums_to(self, labels: Ints, wanted: Ints, references: Ints) -> tuple[Floats, Floats]:
        if self._products:
            return pair_sums_to(self._products, labels, wanted, references)
        grouped = all_pairs.group(self.points[references], labels[references])
        return all_pairs.distance_sums_to(grouped, self.points[wanted], labels[wanted], self.norm)

    def separation_and_diameter(self, labels: Ints) -> tuple[float, float]:
        if self._products:
            return pair_extremes(self._products, labels)
        return all_pairs.separation_and_diameter(all_pairs.group(self.points, labels), self.norm)

    @property
    def pair_cost(self) -> int:
        return bulk_cost(len(self), self.points.shape[1], self.norm)

    def balls(self, positions: Floats, clusters: Ints, radius: float) -> list[Mark]:
        if (self.linear_map or self.norm.angular) and not self.norm.arc:
            return []
        return [Circles(positions, clusters, radius**0.5 if self.norm.squared else radius, self.norm.p)]

    @cached_property
    def _products(self) -> ProductPairs | None:
        """For work that needs every distance, if this is the faster way."""
        pays = products_pay(len(self), self.points.shape[1], self.norm)
        return ProductPairs(self.points, self.norm) if pays else None
