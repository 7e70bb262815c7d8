"""Tables, sums and extremes of all the distances. Labels are consecutive from 0."""

import math

import numpy as np

from cluster_gui.core.arrays import Floats, Ints
from cluster_gui.core.progress import checkpoint, portion
from cluster_gui.kernels.jit import summing_kernel
from cluster_gui.kernels.pairs.tiles import Band, Pairs, cross, sweep
from cluster_gui.kernels.parallel import products_in_parts

_FEW_CLUSTERS = 128  # Up to here, every point's total to every cluster is kept, so a pair is measured once.


def pair_table(pairs: Pairs) -> Floats:
    table = np.empty((len(pairs), len(pairs)))

    def fill(these: Band, those: Band) -> None:
        distances = pairs.distances(these, those)
        table[these.span, those.span], table[those.span, these.span] = distances, distances.T

    with portion(0.0, 0.0):
        sweep(pairs.bands(np.arange(len(pairs))), fill)
    return table


def cross_table(pairs: Pairs, these: Ints, those: Ints) -> Floats:
    table = np.empty((len(these), len(those)))

    def fill(band: Band, others: Band) -> None:
        table[band.span, others.span] = pairs.distances(band, others)

    cross(pairs, these, pairs.bands(those, pairs.width**2 // max(1, min(len(these), pairs.width))), fill)
    return table


def cluster_totals(pairs: Pairs, labels: Ints) -> Floats:
    """A row for each cluster: every point's total distance to its members."""
    order = np.argsort(labels, kind="stable")
    ordered, totals = labels[order], np.zeros((labels.max() + 1, len(labels)))

    def add(these: Band, those: Band) -> None:
        table = pairs.distances(these, those)
        _add_along_rows(table, ordered[those.span], totals, these.start)
        if these is not those:
            _add_along_columns(table, ordered[these.span], totals, those.start)

    sweep(pairs.bands(order), add)
    return totals[:, np.argsort(order)]


def pair_sums(pairs: Pairs, labels: Ints) -> tuple[Floats, Floats]:
    """For each point, its total distance to its own cluster and its least mean distance to another."""
    if labels.max() < _FEW_CLUSTERS:
        return _own_and_nearest(cluster_totals(pairs, labels), labels, np.bincount(labels))
    everyone = np.arange(len(labels))
    return pair_sums_to(pairs, labels, everyone, everyone)


def pair_sums_to(pairs: Pairs, labels: Ints, wanted: Ints, references: Ints) -> tuple[Floats, Floats]:
    """The same two figures for the points `wanted`, measured to the `references` alone."""
    bands = pairs.bands(references[np.argsort(labels[references], kind="stable")])
    sizes = np.bincount(labels[references])

    def figures(start: int, stop: int) -> tuple[Floats, Floats]:
        these, totals = pairs.band(wanted[start:stop]), np.zeros((len(sizes), stop - start))
        for those in bands:
            checkpoint(start / len(wanted))
            _add_along_rows(pairs.distances(these, those), labels[those.rows], totals, 0)
        return _own_and_nearest(totals, labels[these.rows], sizes)

    own, nearest = zip(*products_in_parts(figures, len(wanted), pairs.width), strict=True)
    return np.concatenate(own), np.concatenate(nearest)


def pair_extremes(pairs: Pairs, labels: Ints) -> tuple[float, float]:
    """The least distance between two clusters, and the greatest within one."""
    separations, diameters = np.full(len(pairs), math.inf), np.zeros(len(pairs))

    def visit(these: Band, those: Band) -> None:
        table, together = pairs.distances(these, those), labels[these.rows, None] == labels[those.rows]
        separations[these.start] = table.min(where=~together, initial=separations[these.start])
        diameters[these.start] = table.max(where=together, initial=diameters[these.start])

    sweep(pairs.bands(np.argsort(labels, kind="stable")), visit)
    return float(separations.min()), float(diameters.max())


def _own_and_nearest(totals: Floats, labels: Ints, sizes: Ints) -> tuple[Floats, Floats]:
    cells = labels, np.arange(len(labels))
    own = totals[cells]
    totals /= sizes[:, None]
    totals[cells] = math.inf
    return own, totals.min(axis=0)


@summing_kernel
def _add_along_rows(table: Floats, column_labels: Ints, totals: Floats, first: int) -> None:
    """The columns are in the order of their labels. The rows' totals are those from `first` on."""
    start = 0
    for stop in range(1, len(column_labels) + 1):
        if stop == len(column_labels) or column_labels[stop] != column_labels[start]:
            for row in range(len(table)):
                total = 0.0
                for column in range(np.uint64(start), np.uint64(stop)):
                    total += table[row, column]
                totals[column_labels[start], first + row] += total
            start = stop


@summing_kernel
def _add_along_columns(table: Floats, row_labels: Ints, totals: Floats, first: int) -> None:
    for row, label in enumerate(row_labels):
        for column in range(np.uint64(table.shape[1])):
            totals[label, np.uint64(first) + column] += table[row, column]
