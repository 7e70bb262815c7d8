"""The two ways to search: on a k-d tree, which rules out most pairs, or through all of them."""

from functools import cached_property

import numpy as np

from cluster_gui.core.arrays import AnyArray, Floats, Ints
from cluster_gui.core.progress import portion
from cluster_gui.data.geometry import Search
from cluster_gui.kernels.distances import Norm, reach, true_distances
from cluster_gui.kernels.lanes import MASK_BITS
from cluster_gui.kernels.pairs.growth import PairExpansion
from cluster_gui.kernels.pairs.nearest import neighbor_lists
from cluster_gui.kernels.pairs.peaks import pair_border_densities, pair_densities, pair_nearest_denser
from cluster_gui.kernels.pairs.products import ProductPairs
from cluster_gui.kernels.pairs.tiles import Pairs
from cluster_gui.kernels.search import choice
from cluster_gui.kernels.search.expansion import Expansion, TreeExpansion
from cluster_gui.kernels.search.kdtree import KDTree, build_tree
from cluster_gui.kernels.search.neighbors import nearest_neighbors
from cluster_gui.kernels.search.peaks import tree_border_densities, tree_densities, tree_nearest_denser

_LEAF_SIZE = MASK_BITS
_ONE_LEAF = 300  # So few points stay in order, and a queue of them is the one that a student would write.


class TreeSearch(Search):
    def __init__(self, points: Floats, norm: Norm) -> None:
        self._points, self._norm = points, norm
        self.tree = build_tree(points, _ONE_LEAF if len(points) <= _ONE_LEAF else _LEAF_SIZE)

    @property
    def order(self) -> Ints:
        return self.tree.order

    def neighbors(self, count: int, points: Ints) -> tuple[Floats, Ints]:
        return nearest_neighbors(self.tree, self._points[points], count, self._norm)

    def expansion(self, radius: float, min_samples: int, *, one_by_one: bool = False) -> Expansion:
        tree = self.tree if one_by_one else self._split_tree
        return TreeExpansion(tree, self._norm.p, reach(radius, self._norm), min_samples, one_by_one)

    def densities(self, counts: Ints, cutoff: float, gaussian: bool) -> Floats:
        return self._by_point(tree_densities(self.tree, counts[self.order], self._norm, cutoff, gaussian))

    def nearest_denser(self, ranks: Ints) -> tuple[Floats, Ints]:
        deltas, parents = tree_nearest_denser(self.tree, ranks[self.order], self._norm)
        return self._by_point(deltas), self._by_point(parents)

    def border_densities(self, density: Floats, labels: Ints, cutoff: float) -> Floats:
        by_slot = density[self.order], labels[self.order]
        return self._by_point(tree_border_densities(self.tree, *by_slot, self._norm, cutoff))

    @cached_property
    def _split_tree(self) -> KDTree:
        return build_tree(self._points, _LEAF_SIZE) if len(self._points) <= _ONE_LEAF else self.tree

    def _by_point(self, by_slot: AnyArray) -> AnyArray:
        values = np.empty_like(by_slot)
        values[self.order] = by_slot
        return values


class PairSearch(Search):
    def __init__(self, pairs: Pairs) -> None:
        self._pairs = pairs

    @property
    def order(self) -> Ints:
        return self._pairs.order

    def neighbors(self, count: int, points: Ints) -> tuple[Floats, Ints]:
        with portion(0.0, 0.0):
            reduced, rows = neighbor_lists(self._pairs, count, points)
        return true_distances(reduced.ravel(), self._pairs.norm).reshape(rows.shape), rows

    def expansion(self, radius: float, min_samples: int, *, one_by_one: bool = False) -> Expansion:
        return PairExpansion(self._pairs, reach(radius, self._pairs.norm), min_samples, one_by_one)

    def densities(self, counts: Ints, cutoff: float, gaussian: bool) -> Floats:
        return pair_densities(self._pairs, counts, cutoff, gaussian)

    def nearest_denser(self, ranks: Ints) -> tuple[Floats, Ints]:
        return pair_nearest_denser(self._pairs, ranks)

    def border_densities(self, density: Floats, labels: Ints, cutoff: float) -> Floats:
        return pair_border_densities(self._pairs, density, labels, cutoff)


class NormedSearch(Search):
    """It takes each question to whichever of the two answers it sooner."""

    def __init__(self, points: Floats, norm: Norm) -> None:
        self._points, self._norm = points, norm
        self._lag = choice.lag_of_products(points, norm, lambda: self._by_tree.tree)

    @property
    def order(self) -> Ints:
        return self._usual.order

    def neighbors(self, count: int, points: Ints) -> tuple[Floats, Ints]:
        return self._usual.neighbors(count, points)

    def expansion(self, radius: float, min_samples: int, *, one_by_one: bool = False) -> Expansion:
        return self._engine(choice.RADII).expansion(radius, min_samples, one_by_one=one_by_one)

    def densities(self, counts: Ints, cutoff: float, gaussian: bool) -> Floats:
        return self._usual.densities(counts, cutoff, gaussian)

    def nearest_denser(self, ranks: Ints) -> tuple[Floats, Ints]:
        return self._usual.nearest_denser(ranks)

    def border_densities(self, density: Floats, labels: Ints, cutoff: float) -> Floats:
        return self._usual.border_densities(density, labels, cutoff)

    @property
    def _usual(self) -> Search:
        return self._engine(choice.NEIGHBORS)

    def _engine(self, most_lag: float) -> Search:
        return self._by_products if self._lag < most_lag else self._by_tree

    @cached_property
    def _by_tree(self) -> TreeSearch:
        return TreeSearch(self._points, self._norm)

    @cached_property
    def _by_products(self) -> Search:
        return PairSearch(ProductPairs(self._points, self._norm))
