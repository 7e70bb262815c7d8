"""How far two labelings of the same points agree: the external validity indices."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from cluster_gui.analysis.indices import Undefined
from cluster_gui.core.arrays import Ints
from cluster_gui.core.text import Text

_ONE_GROUP = Text("There is only one class and one cluster.")
_NO_PAIRS = Text("No two points share a class, or none share a cluster.")


@dataclass(frozen=True, eq=False)
class Contingency:
    """The cells of the table of classes against clusters that are not empty. Noise is one more label."""

    classes: Ints
    clusters: Ints
    counts: Ints

    @classmethod
    def of(cls, classes: Ints, labels: Ints) -> Self:
        """Both count from 0, or from -1 with noise."""
        width = int(labels.max(initial=0)) + 2
        cells, counts = np.unique((classes + 1) * width + labels + 1, return_counts=True)
        return cls(cells // width - 1, cells % width - 1, counts)

    def totals(self, side: Ints) -> Ints:
        """For each cell, the size of its class or of its cluster, as `side` is one or the other."""
        return np.bincount(side + 1, self.counts).astype(np.int64)[side + 1]

    def pairs(self) -> tuple[int, int, int, int]:
        """How many pairs of points share class and cluster, a class, a cluster; and how many there are."""
        points = int(self.counts.sum())
        if points < 2:
            raise Undefined(Text("It needs at least two points with a known class."))
        both, by_class, by_cluster = (
            int(self.counts @ (sizes - 1)) // 2
            for sizes in (self.counts, self.totals(self.classes), self.totals(self.clusters))
        )
        return both, by_class, by_cluster, math.comb(points, 2)


def rand(table: Contingency) -> float:
    both, by_class, by_cluster, every = table.pairs()
    return (every - by_class - by_cluster + 2 * both) / every


def adjusted_rand(table: Contingency) -> float:
    both, by_class, by_cluster, every = table.pairs()
    room = every * (by_class + by_cluster) - 2 * by_class * by_cluster
    if not room:
        raise Undefined(_ONE_GROUP if both else _NO_PAIRS)
    return 2 * (every * both - by_class * by_cluster) / room


def jaccard(table: Contingency) -> float:
    both, by_class, by_cluster, _ = table.pairs()
    if not by_class + by_cluster:
        raise Undefined(_NO_PAIRS)
    return both / (by_class + by_cluster - both)


def fowlkes_mallows(table: Contingency) -> float:
    both, by_class, by_cluster, _ = table.pairs()
    if not by_class * by_cluster:
        raise Undefined(_NO_PAIRS)
    return both / math.sqrt(by_class * by_cluster)


def nmi(table: Contingency) -> float:
    """Mutual information over the arithmetic mean of the two entropies."""
    table.pairs()
    points = table.counts.sum()
    joint, of_classes, of_clusters = (
        float(table.counts @ np.log(points / sizes))
        for sizes in (table.counts, table.totals(table.classes), table.totals(table.clusters))
    )
    if not joint:
        raise Undefined(_ONE_GROUP)
    return max(0.0, 2 - 2 * joint / (of_classes + of_clusters))


def purity(table: Contingency) -> float:
    if not len(table.counts):
        raise Undefined(Text("No point has a known class."))
    largest = np.zeros(table.clusters.max() + 2, np.int64)
    np.maximum.at(largest, table.clusters + 1, table.counts)
    return float(largest.sum() / table.counts.sum())
