"""Sums and extremes of the distances between all pairs of points, in linear memory.

Points are sorted by cluster, and cluster c holds slots `bounds[c]` to `bounds[c + 1]`.
"""

import math
from functools import partial
from typing import NamedTuple

import numpy as np

from cluster_gui.core.arrays import Floats, Ints, as_floats
from cluster_gui.core.progress import checkpoint
from cluster_gui.kernels.distances import Norm, reach, reduced_to_block, to_distance, to_distances
from cluster_gui.kernels.jit import kernel, summing_kernel
from cluster_gui.kernels.parallel import in_parts
from cluster_gui.kernels.scratch import block_rows

LONG_ROW = 1000  # In so many columns, even the pairs of a few rows take time.
_TILE = 512  # Points whose coordinates stay in the cache while a band of rows passes them.
_WORK_IN_A_PART = 60_000_000
_BANDS_IN_A_WAVE = 16


class Grouped(NamedTuple):
    order: Ints  # The original row in each slot.
    points: Floats
    axes: Floats  # The same with a row for each axis, for `reduced_to_block`.
    bounds: Ints


def group(points: Floats, labels: Ints) -> Grouped:
    """`labels` are consecutive from 0."""
    order = np.argsort(labels, kind="stable")
    ordered = as_floats(points[order])
    return Grouped(order, ordered, ordered.T.copy(), np.append(0, np.cumsum(np.bincount(labels))))


def pair_cost(columns: int, norm: Norm) -> int:
    """The work of one distance, in units of about a tenth of a nanosecond. It calls no kernel."""
    per_axis = {2.0: 1, 1.0: 2, math.inf: 4}.get(norm.p, 40 if norm.p in range(3, 9) else 300)
    return 2 + columns * per_axis


def full_table(points: Floats, norm: Norm) -> Floats:
    """Every true distance, with 0 for those that are only rounding."""
    count, columns = points.shape
    table = np.empty((count, count))
    fill = partial(_fill_rows, points, points.T.copy(), norm, table)
    in_parts(fill, count, max(1, _WORK_IN_A_PART // (count * 3 * pair_cost(columns + 6, norm))))
    return table


@kernel
def _fill_rows(points: Floats, axes: Floats, norm: Norm, table: Floats, first: int, last: int) -> None:
    rounding = reach(0.0, norm)
    for row in range(first, last):
        distances = table[row]
        reduced_to_block(points, row, axes, 0, len(points), norm.p, distances)
        for other in range(len(points)):
            distances[other] = to_distance(distances[other], norm) if distances[other] > rounding else 0.0


def distance_sums(grouped: Grouped, norm: Norm) -> tuple[Floats, Floats]:
    """For each row, its total distance to its own cluster and its least mean distance to another.

    Each pair is measured once, by the band of its earlier slot.
    """
    count, bounds = len(grouped.order), grouped.bounds
    own, nearest, from_cluster = np.zeros(count), np.full(count, math.inf), np.zeros(count)
    edges = _band_edges(bounds, _rows_in_a_part(grouped, norm))

    def measure_band(wave: int, band: int, _: int) -> tuple[Floats, Floats, Floats]:
        return _band_sums(grouped, norm, edges[wave + band], edges[wave + band + 1])

    for wave in range(0, len(edges) - 1, _BANDS_IN_A_WAVE):
        checkpoint(1 - (1 - edges[wave] / count) ** 2)
        bands = in_parts(partial(measure_band, wave), min(_BANDS_IN_A_WAVE, len(edges) - 1 - wave), 1)
        for band, (band_own, band_nearest, from_last_cluster) in enumerate(bands, wave):
            first, last = edges[band], edges[band + 1]
            own[first:last] += band_own
            np.minimum(nearest[first:], band_nearest, out=nearest[first:])
            from_cluster[first:] += from_last_cluster
            following = np.searchsorted(bounds, last)
            if bounds[following] == last:
                _close_cluster(from_cluster, bounds[following - 1], last, own, nearest)
    slots = np.argsort(grouped.order)
    return own[slots], nearest[slots]


def distance_sums_to(grouped: Grouped, queries: Floats, labels: Ints, norm: Norm) -> tuple[Floats, Floats]:
    """The same two figures for other points, whose own clusters are `labels`."""
    own, nearest = np.zeros(len(queries)), np.full(len(queries), math.inf)
    work = partial(_query_sums, grouped, queries, labels, norm, own, nearest)
    in_parts(work, len(queries), _rows_in_a_part(grouped, norm))
    return own, nearest


def separation_and_diameter(grouped: Grouped, norm: Norm) -> tuple[float, float]:
    """The least distance between two clusters, and the greatest within one."""
    parts = in_parts(partial(_extremes, grouped, norm), len(grouped.order), _rows_in_a_part(grouped, norm))
    return min(separation for separation, _ in parts), max(diameter for _, diameter in parts)


def _rows_in_a_part(grouped: Grouped, norm: Norm) -> int:
    count, columns = grouped.points.shape
    return max(8, _WORK_IN_A_PART // (count * pair_cost(columns, norm)))


def _band_edges(bounds: Ints, rows: int) -> list[int]:
    """Cuts the slots into bands of at most `rows`, each either whole clusters or a piece of one."""
    edges = [0]
    while (first := edges[-1]) < bounds[-1]:
        cluster, farthest = np.searchsorted(bounds, [first, first + rows], side="right") - 1
        if farthest == cluster:
            edges.append(first + rows)
        else:
            edges.append(int(bounds[farthest if bounds[cluster] == first else cluster + 1]))
    return edges


@kernel
def _close_cluster(from_cluster: Floats, start: int, stop: int, own: Floats, nearest: Floats) -> None:
    """Book and clear each slot's total distance from the earlier slots of the cluster `start` to `stop`."""
    for slot in range(start, len(from_cluster)):
        if slot < stop:
            own[slot] += from_cluster[slot]
        else:
            nearest[slot] = min(nearest[slot], from_cluster[slot] / (stop - start))
        from_cluster[slot] = 0.0


@summing_kernel
def _band_sums(grouped: Grouped, norm: Norm, first: int, last: int) -> tuple[Floats, Floats, Floats]:
    """What the pairs of a slot in the band and any later slot add to `own`, `nearest` and `from_cluster`.

    All three count from `first`. The band's last cluster is left open, as it may go on in the next band.
    """
    points, axes, bounds = grouped.points, grouped.axes, grouped.bounds
    own, to_other, block = np.zeros(last - first), np.zeros(last - first), block_rows(1, _TILE)[0]
    nearest, from_cluster = np.full(len(points) - first, math.inf), np.zeros(len(points) - first)
    for cluster in range(len(bounds) - 1):
        top, bottom = max(first, bounds[cluster]), min(last, bounds[cluster + 1])
        if top >= bottom:
            continue
        for other in range(cluster, len(bounds) - 1):
            for tile in range(max(top, bounds[other]), bounds[other + 1], _TILE):
                stop = min(tile + _TILE, bounds[other + 1])
                for row in range(top, min(bottom, stop)):
                    start = max(tile, row + 1)
                    reduced_to_block(points, row, axes, start, stop, norm.p, block)
                    total, offset = 0.0, np.uint64(start - first)
                    to_distances(block, stop - start, norm)
                    for slot in range(np.uint64(stop - start)):
                        total += block[slot]
                        from_cluster[offset + np.uint64(slot)] += block[slot]
                    to_other[row - first] += total
            for row in range(top - first, bottom - first):
                if other == cluster:
                    own[row] += to_other[row]
                else:
                    nearest[row] = min(nearest[row], to_other[row] / (bounds[other + 1] - bounds[other]))
                to_other[row] = 0.0
        if bottom < last:
            _close_cluster(from_cluster, top - first, bottom - first, own, nearest)
    return own, nearest, from_cluster


@summing_kernel
def _query_sums(
    grouped: Grouped,
    queries: Floats,
    labels: Ints,
    norm: Norm,
    own: Floats,
    nearest: Floats,
    first: int,
    last: int,
) -> None:
    axes, bounds, block = grouped.axes, grouped.bounds, block_rows(1, _TILE)[0]
    for query in range(first, last):
        for cluster in range(len(bounds) - 1):
            total = 0.0
            for start in range(bounds[cluster], bounds[cluster + 1], _TILE):
                stop = min(start + _TILE, bounds[cluster + 1])
                reduced_to_block(queries, query, axes, start, stop, norm.p, block)
                to_distances(block, stop - start, norm)
                for slot in range(np.uint64(stop - start)):
                    total += block[slot]
            if cluster == labels[query]:
                own[query] = total
            else:
                nearest[query] = min(nearest[query], total / (bounds[cluster + 1] - bounds[cluster]))


@kernel
def _extremes(grouped: Grouped, norm: Norm, first: int, last: int) -> tuple[float, float]:
    """Extremes are kept for each place in a tile, which lets the loops use vector instructions."""
    points, axes, bounds = grouped.points, grouped.axes, grouped.bounds
    least, greatest, block = np.full(_TILE, math.inf), np.zeros(_TILE), block_rows(1, _TILE)[0]
    cluster = 0
    for row in range(first, last):
        while bounds[cluster + 1] <= row:
            cluster += 1
        for start in range(row + 1, bounds[cluster + 1], _TILE):
            stop = min(start + _TILE, bounds[cluster + 1])
            reduced_to_block(points, row, axes, start, stop, norm.p, block)
            for slot in range(np.uint64(stop - start)):
                greatest[slot] = max(greatest[slot], block[slot])
        for start in range(bounds[cluster + 1], len(points), _TILE):
            stop = min(start + _TILE, len(points))
            reduced_to_block(points, row, axes, start, stop, norm.p, block)
            for slot in range(np.uint64(stop - start)):
                least[slot] = min(least[slot], block[slot])
    separation, diameter = math.inf, 0.0
    for slot in range(_TILE):
        separation, diameter = min(separation, least[slot]), max(diameter, greatest[slot])
    return to_distance(separation, norm), to_distance(diameter, norm)
