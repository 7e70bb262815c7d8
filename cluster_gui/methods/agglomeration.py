"""Merging the closest two clusters again and again, by whichever method suits the number that remain."""

import numpy as np

from cluster_gui.core.arrays import Floats
from cluster_gui.core.progress import checkpoint
from cluster_gui.data.geometry import Geometry
from cluster_gui.kernels.distinct import distinct_rows
from cluster_gui.kernels.linkage.by_matrix import MatrixMerger
from cluster_gui.kernels.linkage.by_rounds import merge_in_rounds
from cluster_gui.kernels.linkage.by_search import SearchMerger
from cluster_gui.kernels.linkage.linkages import (
    CENTROID,
    END,
    MEDIAN,
    SINGLE,
    WARD,
    Clusters,
    MemberLists,
)
from cluster_gui.kernels.merges import empty_merges, in_order, linkage_matrix, merge_duplicates
from cluster_gui.kernels.pairs.products import middle_value
from cluster_gui.kernels.search import choice

FEW_CLUSTERS = 1000  # A matrix of this many takes no time.
MOST_IN_A_MATRIX = 12_000  # 576 MB.


def matrix_size(linkage: int, columns: int) -> int:
    """The number of clusters from which on a distance matrix is faster than searching. It calls no kernel."""
    if linkage == SINGLE or columns <= (64 if linkage <= MEDIAN else 4):
        return FEW_CLUSTERS
    return MOST_IN_A_MATRIX // 3 if columns <= 24 else MOST_IN_A_MATRIX


class Agglomeration:
    """The first `done` of `merges` are made."""

    def __init__(self, geometry: Geometry, linkage: int) -> None:
        count = len(geometry)
        self.linkage = linkage
        self.merges, self.done = empty_merges(count - 1), 0
        firsts, sizes = np.arange(count), np.ones(count)
        if count > FEW_CLUSTERS and linkage == SINGLE:
            self.merges, self.done = geometry.spanning_tree(geometry.distinct(), 1).grown(), count - 1
            return
        points, self.norm, self._table = geometry.space()
        if count > FEW_CLUSTERS and not len(self._table):
            points = points - middle_value(points)
            firsts, groups, counts = distinct_rows(points)
            self.done, sizes = merge_duplicates(firsts[groups], self.merges), counts.astype(np.float64)
        self._members = MemberLists(points, np.full(count, END), np.ones(count))
        clusters = Clusters(firsts, sizes, points[firsts])
        if (
            linkage == WARD
            and len(firsts) > FEW_CLUSTERS
            and choice.lag_of_products(clusters.centers, self.norm) < choice.NEIGHBORS
        ):
            self._merge_out_of_order(clusters)
        else:
            self._begin_stage(clusters)

    def advance(self, stop: int) -> None:
        """Make at least `stop` merges in all."""
        while self.done < stop:
            checkpoint()
            if self.done == self._stage_end:
                self._begin_stage(self._merger.clusters)
            self.done = self._merger.merge(self.merges, self.done, min(stop, self._stage_end))

    def distances(self) -> Floats:
        """Between the remaining clusters, on data of few rows."""
        assert isinstance(self._merger, MatrixMerger)
        return self._merger.distances()

    def tree(self) -> Floats:
        if self.linkage not in (CENTROID, MEDIAN):  # Only rounding can lower the others' heights.
            np.maximum.accumulate(self.merges.heights, out=self.merges.heights)
        return linkage_matrix(self.merges)

    def _merge_out_of_order(self, clusters: Clusters) -> None:
        clusters, self.done = merge_in_rounds(clusters, self.merges, self.done, FEW_CLUSTERS)
        self._begin_stage(clusters)
        self.advance(len(self.merges.heights))
        self.merges = in_order(self.merges)

    def _begin_stage(self, clusters: Clusters) -> None:
        """A search tree serves until half of its clusters are gone, and a matrix to the end."""
        count, columns = clusters.centers.shape
        few = max(matrix_size(self.linkage, columns), len(self._table))
        self._merger: MatrixMerger | SearchMerger
        if count <= few:
            self._merger = MatrixMerger(clusters, self._members, self.linkage, self.norm, self._table)
            self._stage_end = self.done + count - 1
        else:
            self._merger = SearchMerger(clusters, self._members, self.linkage, self.norm)
            self._stage_end = self.done + count - max(count // 2, few)
