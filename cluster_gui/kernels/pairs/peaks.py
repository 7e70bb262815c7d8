"""The searches of density-peak clustering, over all pairs. Their answers are those of `Search`."""

import math

import numpy as np

from cluster_gui.core.arrays import Floats, Ints, as_floats
from cluster_gui.kernels.distances import TOLERANCE, reach, to_distance, true_distances
from cluster_gui.kernels.jit import borrowing_kernel, summing_kernel
from cluster_gui.kernels.merges import snap
from cluster_gui.kernels.pairs.tiles import SHUT, Band, Pairs, Tile, cross, gate_for, measured, passing, sweep
from cluster_gui.kernels.search.peaks import NO_PARENT, decay
from cluster_gui.kernels.tournament import precedes


def pair_densities(pairs: Pairs, counts: Ints, cutoff: float, gaussian: bool) -> Floats:
    sums, weights = as_floats(counts - 1), as_floats(counts)
    limit = to_distance(reach(cutoff, pairs.norm), pairs.norm)

    def visit(these: Band, those: Band) -> None:
        table = pairs.distances(these, those)
        if these is those:
            table[np.tri(len(table), dtype=np.bool_)] = math.inf
        arrays = weights[these.span], weights[those.span], sums[these.span], sums[those.span]
        _add_weights(table, 1 / cutoff, limit, gaussian, *arrays)

    sweep(pairs.bands(np.arange(len(pairs))), visit)
    return sums


def pair_nearest_denser(pairs: Pairs, ranks: Ints) -> tuple[Floats, Ints]:
    reduced, parents = np.full(len(pairs), math.inf), np.full(len(pairs), NO_PARENT)
    densest_first = np.argsort(ranks)

    def visit(these: Band, those: Band) -> None:
        if those.start <= these.start:
            _find_denser(pairs.tile(these, those), ranks, reduced, parents)

    cross(pairs, densest_first, pairs.bands(densest_first), visit)
    return true_distances(reduced, pairs.norm), parents


def pair_border_densities(pairs: Pairs, density: Floats, labels: Ints, cutoff: float) -> Floats:
    borders, limit = np.zeros(len(pairs)), reach(cutoff, pairs.norm)
    sweep(
        pairs.bands(pairs.order),
        lambda these, those: _raise_borders(pairs.tile(these, those), density, labels, limit, borders),
    )
    return borders


@summing_kernel
def _add_weights(
    table: Floats,
    inverse_cutoff: float,
    limit: float,
    gaussian: bool,
    row_counts: Floats,
    column_counts: Floats,
    row_sums: Floats,
    column_sums: Floats,
) -> None:
    for row in range(len(table)):
        total, count, distances = 0.0, row_counts[row], table[row]
        for column in range(np.uint64(len(distances))):
            distance = distances[column]
            weight = (
                decay((distance * inverse_cutoff) ** 2) if gaussian else 1.0 if distance <= limit else 0.0
            )
            total += weight * column_counts[column]
            column_sums[column] += weight * count
        row_sums[row] += total


@borrowing_kernel
def _find_denser(tile: Tile, ranks: Ints, reduced: Floats, parents: Ints) -> None:
    for column in range(len(tile.those)):
        tile.gates[column] = SHUT
    for row, point in enumerate(tile.these):
        gate = gate_for(tile, reduced[point] * (1 + TOLERANCE))
        for hit in range(passing(tile, row, gate)):
            column = tile.passed[hit]
            other = tile.those[column]
            if ranks[other] < ranks[point] and tile.bounds[row, column] <= gate:
                distance, parent = measured(tile, row, column), parents[point]
                if parent == NO_PARENT or precedes(snap(distance), other, snap(reduced[point]), parent):
                    reduced[point], parents[point] = distance, other
                    gate = gate_for(tile, distance * (1 + TOLERANCE))


@borrowing_kernel
def _raise_borders(tile: Tile, density: Floats, labels: Ints, limit: float, borders: Floats) -> None:
    for column in range(len(tile.those)):
        tile.gates[column] = SHUT
    for row, point in enumerate(tile.these):
        for hit in range(passing(tile, row, gate_for(tile, limit))):
            other = tile.those[tile.passed[hit]]
            if labels[other] != labels[point] and measured(tile, row, tile.passed[hit]) <= limit:
                mean = (density[point] + density[other]) / 2
                borders[point], borders[other] = max(borders[point], mean), max(borders[other], mean)
