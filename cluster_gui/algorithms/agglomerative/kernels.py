"""Merging the closest two clusters again and again, by whichever method suits the number that remain."""

import numpy as np

from cluster_gui.algorithms.agglomerative.by_matrix import MatrixMerger
from cluster_gui.algorithms.agglomerative.by_search import SearchMerger
from cluster_gui.algorithms.agglomerative.linkages import (
    CENTROID,
    END,
    MEDIAN,
    SINGLE,
    Clusters,
    MemberLists,
)
from cluster_gui.core.arrays import Floats, sample_rows
from cluster_gui.core.progress import checkpoint
from cluster_gui.kernels.distances import Norm
from cluster_gui.kernels.distinct import distinct_rows
from cluster_gui.kernels.merges import empty_merges, linkage_matrix, merge_duplicates
from cluster_gui.kernels.search.spanning_tree import SpanningTree

FEW_CLUSTERS = 1000  # A matrix of this many takes no time.
MOST_IN_A_MATRIX = 12_000  # 576 MB.


def matrix_size(linkage: int, columns: int) -> int:
    """The number of clusters from which on a distance matrix is faster than searching. It calls no kernel."""
    if linkage == SINGLE or columns <= (64 if linkage <= MEDIAN else 4):
        return FEW_CLUSTERS
    return MOST_IN_A_MATRIX // 3 if columns <= 24 else MOST_IN_A_MATRIX


class Agglomeration:
    """The first `done` of `merges` are made."""

    def __init__(self, points: Floats, linkage: int, norm: Norm) -> None:
        count = len(points)
        self.linkage, self.norm = linkage, norm
        self.merges, self.done = empty_merges(count - 1), 0
        firsts, sizes = np.arange(count), np.ones(count)
        if count > FEW_CLUSTERS and linkage == SINGLE:
            self.merges, self.done = SpanningTree(points, distinct_rows(points), 1, norm).grown(), count - 1
            return
        if count > FEW_CLUSTERS:
            # Centers lose no digits to an offset when measured from a middle value.
            points = points - np.quantile(points[sample_rows(count, 101)], 0.5, axis=0, method="lower")
            firsts, groups, counts = distinct_rows(points)
            self.done, sizes = merge_duplicates(firsts[groups], self.merges), counts.astype(np.float64)
        self._members = MemberLists(points, np.full(count, END), np.ones(count))
        self._begin_stage(Clusters(firsts, sizes, points[firsts]))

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

    def _begin_stage(self, clusters: Clusters) -> None:
        """A search tree serves until half of its clusters are gone, and a matrix to the end."""
        count, columns = clusters.centers.shape
        few = matrix_size(self.linkage, columns)
        merger = MatrixMerger if count <= few else SearchMerger
        self._merger: MatrixMerger | SearchMerger = merger(clusters, self._members, self.linkage, self.norm)
        self._stage_end = self.done + count - (1 if count <= few else max(count // 2, few))
