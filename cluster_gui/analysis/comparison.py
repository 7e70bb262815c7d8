"""A clustering set against the known classes, or against another clustering of the same table."""

import math
from dataclasses import dataclass

import numpy as np

from cluster_gui.analysis.agreement import Contingency, adjusted_rand
from cluster_gui.analysis.indices import Undefined
from cluster_gui.core.arrays import NOISE, Flags, Ints
from cluster_gui.data.lexicons import NO_CLASS
from cluster_gui.methods.result import Result

MOST_GROUPS = 500  # Classes or clusters on one side of a dense table.
NO_PARTNER = -2


@dataclass(frozen=True, eq=False)
class Confusion:
    classes: Ints
    class_names: tuple[str, ...]
    clusters: Ints  # NOISE comes last, if there is any.
    counts: Ints  # A row for each class and a column for each cluster.
    complete: bool  # False if only the largest classes or clusters are listed.


@dataclass(frozen=True, eq=False)
class Disagreement:
    """Over the table rows that both results used, once their clusters are paired as well as can be."""

    rows: Ints
    differs: Flags
    adjusted_rand: float


def confusion(result: Result) -> Confusion | None:
    """None without known classes. Rows whose class is missing are left out."""
    classes = result.data.classes
    if classes is None or not (known := classes != NO_CLASS).any():
        return None
    table = Contingency.of(classes[known], result.labels[known])
    listed_classes, clusters, counts = _dense(table)
    order = np.argsort(clusters == NOISE, kind="stable")
    names = tuple(result.data.class_names[each] for each in listed_classes)
    return Confusion(
        listed_classes, names, clusters[order], counts[:, order], bool(counts.sum() == known.sum())
    )


def disagreement(one: Result, other: Result) -> Disagreement:
    theirs = np.full(max(one.rows.max(), other.rows.max()) + 1, NO_PARTNER)
    theirs[other.rows] = other.labels
    shared = theirs[one.rows] != NO_PARTNER
    rows, labels = one.rows[shared], one.labels[shared]
    table = Contingency.of(labels, theirs[rows])
    differs = partners(table, one.cluster_count)[labels] != theirs[rows]
    return Disagreement(rows, differs, agreement_of(table))


def agreement_of(table: Contingency) -> float:
    """The adjusted Rand index, which is undefined only where the two labelings are trivially equal."""
    try:
        return adjusted_rand(table)
    except Undefined:
        return 1.0 if len(table.counts) else math.nan


def partners(table: Contingency, count: int) -> Ints:
    """For each of `count` classes the cluster paired with it, one to one, so that most points agree.

    Indexing the answer with NOISE gives NOISE. Beyond the largest groups, pairs are taken greedily.
    """
    from scipy.optimize import linear_sum_assignment

    clustered = (table.classes != NOISE) & (table.clusters != NOISE)
    table = Contingency(table.classes[clustered], table.clusters[clustered], table.counts[clustered])
    classes, clusters, counts = _dense(table)
    paired = np.append(np.full(count, NO_PARTNER), NOISE)
    these, those = linear_sum_assignment(counts, maximize=True)
    overlapping = counts[these, those] > 0
    paired[classes[these[overlapping]]] = clusters[those[overlapping]]
    free = np.flatnonzero((paired[table.classes] == NO_PARTNER) & ~np.isin(table.clusters, paired))
    free = free[np.argsort(-table.counts[free], kind="stable")]
    for side in (table.classes, table.clusters):
        free = free[np.sort(np.unique(side[free], return_index=True)[1])]
    paired[table.classes[free]] = table.clusters[free]
    return paired


def _dense(table: Contingency) -> tuple[Ints, Ints, Ints]:
    """The largest classes and clusters, in order, and the counts between them."""
    classes, clusters = (_largest(side, table.counts) for side in (table.classes, table.clusters))
    listed = np.isin(table.classes, classes) & np.isin(table.clusters, clusters)
    counts = np.zeros((len(classes), len(clusters)), np.int64)
    cells = np.searchsorted(classes, table.classes[listed]), np.searchsorted(clusters, table.clusters[listed])
    counts[cells] = table.counts[listed]
    return classes, clusters, counts


def _largest(side: Ints, counts: Ints) -> Ints:
    sizes = np.bincount(side - NOISE, counts)
    return np.sort(np.argsort(-sizes, kind="stable")[: min(MOST_GROUPS, np.count_nonzero(sizes))]) + NOISE
