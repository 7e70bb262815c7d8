"""Bookkeeping on labels: numbering, disjoint sets and means."""

from collections.abc import Callable

import numpy as np

from cluster_gui.core.arrays import Flags, Floats, Ints
from cluster_gui.kernels.jit import inline_kernel, kernel


@kernel
def number_by_first_row(groups: Ints) -> Ints:
    """Consecutive labels in order of first appearance. Negative entries, such as noise, stay as they are."""
    greatest = 0
    for group in groups:
        greatest = max(greatest, group)
    numbers, labels, count = np.full(greatest + 1, -1), np.empty_like(groups), 0
    for row, group in enumerate(groups):
        if group >= 0 and numbers[group] < 0:
            numbers[group] = count
            count += 1
        labels[row] = numbers[group] if group >= 0 else group
    return labels


def size_order(sizes: Ints, labels: Callable[[], Ints]) -> Ints:
    """The clusters, largest first. Equal ones go by their first rows, and only they need the labels."""
    firsts = np.zeros(len(sizes), np.int64)
    if len(np.unique(sizes)) < len(sizes):
        by_row = labels()
        firsts += len(by_row)
        np.minimum.at(firsts, by_row, np.arange(len(by_row)))
    return np.lexsort((firsts, -sizes))


def without_empty(labels: Ints, count: int) -> tuple[Ints, Flags]:
    """The labels made consecutive, and which of the `count` clusters have any points."""
    filled = np.bincount(labels, minlength=count) > 0
    return (filled.cumsum() - 1)[labels], filled


@inline_kernel
def find_root(parents: Ints, item: int) -> int:
    """The name of the item's disjoint set; halves the path on the way."""
    while parents[item] != item:
        parents[item] = parents[parents[item]]
        item = parents[item]
    return item


@kernel
def cluster_means(points: Floats, labels: Ints, count: int) -> tuple[Floats, Ints]:
    """Each cluster's mean (NaN if it is empty) and size. Negative labels are left out.

    Sums run from each cluster's first point, so a large offset costs no digits and equal points give
    exactly themselves.
    """
    columns = points.shape[1]
    means, sizes, firsts = np.zeros((count, columns)), np.zeros(count, np.int64), np.zeros(count, np.int64)
    for row, label in enumerate(labels):
        if label >= 0:
            if sizes[label] == 0:
                firsts[label] = row
            sizes[label] += 1
            for axis in range(columns):
                means[label, axis] += points[row, axis] - points[firsts[label], axis]
    for label in range(count):
        for axis in range(columns):
            means[label, axis] = points[firsts[label], axis] + means[label, axis] / sizes[label]
    return means, sizes
