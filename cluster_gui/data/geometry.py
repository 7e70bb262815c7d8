"""What an algorithm may ask about the distances between a dataset's points, which it names by number."""

from abc import ABC, abstractmethod
from enum import IntEnum, auto
from typing import Self

import numpy as np

from cluster_gui.core.arrays import Floats, Ints
from cluster_gui.core.marks import Mark
from cluster_gui.kernels.centers.farthest_first import Traversal
from cluster_gui.kernels.centers.sequential import Pass
from cluster_gui.kernels.distances import Space
from cluster_gui.kernels.distinct import Distinct
from cluster_gui.kernels.search.expansion import Expansion
from cluster_gui.kernels.search.spanning_tree import SpanningTree


class Need(IntEnum):
    """What a method needs of a distance, or a distance offers. Each includes those before it."""

    DISSIMILARITIES = auto()  # A number for each pair of points.
    NORM = auto()  # A norm on positions, so that places between the points can be measured too.
    MEANS = auto()  # The Euclidean norm, under which a mean is the best center.


class Search(ABC):
    """An index for neighbors and radii. It may be large, so a geometry does not keep it."""

    @property
    @abstractmethod
    def order(self) -> Ints:
        """The points, with near ones together. Queries in this order are the fastest."""

    @abstractmethod
    def neighbors(self, count: int, points: Ints) -> tuple[Floats, Ints]:
        """The distances to, and numbers of, each point's `count` nearest, itself included, nearest first."""

    @abstractmethod
    def expansion(self, radius: float, min_samples: int, *, one_by_one: bool = False) -> Expansion:
        """The growth of clusters through the points that have `min_samples` within the radius."""

    @abstractmethod
    def densities(self, counts: Ints, cutoff: float, gaussian: bool) -> Floats:
        """The rows around each point, which stands for `counts` equal ones and leaves one of them out."""

    @abstractmethod
    def nearest_denser(self, ranks: Ints) -> tuple[Floats, Ints]:
        """The distance to, and number of, each point's nearest of lower rank; the lowest number on a tie."""

    @abstractmethod
    def border_densities(self, density: Floats, labels: Ints, cutoff: float) -> Floats:
        """The greatest mean density of each point and one of another cluster within `cutoff`, else 0."""


class Geometry(ABC):
    """A distance fitted to some points."""

    @property
    @abstractmethod
    def points(self) -> Floats:
        """Positions that lie apart much as the points do."""

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def take(self, points: Ints) -> Self:
        """Some of the points, at the same distances."""

    @abstractmethod
    def between(self, these: Ints | list[int], those: Ints | None = None) -> Floats:
        """The table of distances from a few points to others, by default all."""

    @abstractmethod
    def table(self) -> Floats:
        """Every distance. Equal points are exactly 0 apart."""

    @abstractmethod
    def space(self) -> Space:
        """For a kernel that measures pairs as it goes."""

    @abstractmethod
    def distances(self, these: Floats, those: Floats) -> Floats:
        """The table of distances between two sets of encoded rows. On a matrix, `those` must be its own."""

    @abstractmethod
    def place(self, new: Floats, centers: Floats, threshold: float = np.inf) -> Ints:
        """Each encoded row's nearest center; NOISE beyond the threshold, or where no distance is defined."""

    @abstractmethod
    def middles(self, encoded: Floats, labels: Ints) -> Floats:
        """From the points as encoded, each cluster's mean, or its medoid where there are no means."""

    @abstractmethod
    def limit(self, threshold: float) -> float:
        """The greatest distance that counts as within the threshold."""

    @abstractmethod
    def distinct(self) -> Distinct:
        """The groups of points that are equal."""

    @abstractmethod
    def nearest(self, centers: Ints) -> tuple[Ints, Floats]:
        """For each point, the place in `centers` of its nearest, and the distance to it."""

    @abstractmethod
    def nearest_to_new(self, new: Floats) -> tuple[Ints, Floats]:
        """For each encoded new row, the nearest point and the distance to it, which is NaN if undefined."""

    @abstractmethod
    def search(self) -> Search: ...

    @abstractmethod
    def spanning_tree(self, distinct: Distinct, min_samples: int) -> SpanningTree:
        """The minimum spanning tree, yet to be grown, under the mutual reachability for `min_samples`."""

    @abstractmethod
    def farthest_first(self, first: int) -> Traversal:
        """The choice of centers, from `first` on, as far from one another as they can be."""

    @abstractmethod
    def leaders(self, threshold: float, first: int) -> Pass:
        """A pass in which each point beyond the threshold from all centers becomes one."""

    @abstractmethod
    def distance_sums(self, labels: Ints) -> tuple[Floats, Floats]:
        """For each point, its total distance to its own cluster and its least mean distance to another."""

    @abstractmethod
    def distance_sums_to(self, labels: Ints, wanted: Ints, references: Ints) -> tuple[Floats, Floats]:
        """The same two figures for the points `wanted`, measured to the `references` alone."""

    @abstractmethod
    def separation_and_diameter(self, labels: Ints) -> tuple[float, float]:
        """The least distance between two clusters, and the greatest within one."""

    @property
    @abstractmethod
    def pair_cost(self) -> int:
        """The work of one distance, in units of about a tenth of a nanosecond."""

    def balls(self, positions: Floats, clusters: Ints, radius: float) -> list[Mark]:
        """A mark of everything within the radius of each position, where that can be drawn truly."""
        return []
