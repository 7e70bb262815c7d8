"""Giving points to their nearest centers. Ties go to the lowest center."""

import math
from functools import partial

import numpy as np

from cluster_gui.core.arrays import Floats, Ints, as_floats
from cluster_gui.kernels.centers.screening import Datum, Rounded, Screen, squared_distance
from cluster_gui.kernels.centers.tally import UNWEIGHTED, rows_in_a_sum, weight_of
from cluster_gui.kernels.distances import (
    EUCLIDEAN,
    TIE,
    Norm,
    is_nearer,
    reduced_to_block,
    slowness,
    to_distance,
)
from cluster_gui.kernels.jit import fusing_kernel, inline_kernel, kernel
from cluster_gui.kernels.parallel import in_parts, products_in_parts
from cluster_gui.kernels.scratch import block_rows
from cluster_gui.kernels.search.kdtree import build_tree
from cluster_gui.kernels.search.neighbors import nearest_neighbors

BLOCK = 128  # Points compared with a center at once; they stay in the fastest cache.
_TERMS_IN_A_PART = 4_000_000
_SCREENED_COLUMNS = 24  # On fewer, rounding the points for a single use costs more than it saves.
_TREE_CENTERS = 128  # A tree of the centers pays above this many, doubled for each column.


def nearest_centers(points: Floats, centers: Floats, norm: Norm = EUCLIDEAN) -> tuple[Ints, Floats]:
    """Each point's nearest center, and its distance to it."""
    points, centers = as_floats(points), as_floats(centers)
    if norm.p == 2.0 and points.shape[1] >= _SCREENED_COLUMNS and Screen.suits(points):
        return _nearest_by_screen(points, centers, norm)
    labels, distances = np.empty(len(points), np.int64), np.empty(len(points))
    unsettled = np.arange(len(points))
    if min(len(points), len(centers)) > _TREE_CENTERS << points.shape[1]:
        near, which = nearest_neighbors(build_tree(centers), points, 2, norm)
        labels[:], distances[:] = which[:, 0], near[:, 0]
        # The tree breaks ties its own way.
        unsettled = np.flatnonzero(near[:, 0] >= near[:, 1] * (1.0 - TIE))

    def scan(start: int, stop: int) -> None:
        rows = unsettled[start:stop]
        labels[rows], distances[rows], _ = two_nearest(points, rows, centers, norm)

    in_parts(scan, len(unsettled), rows_in_a_part(centers, norm))
    return labels, distances


def _nearest_by_screen(points: Floats, centers: Floats, norm: Norm) -> tuple[Ints, Floats]:
    labels, distances = np.empty(len(points), np.int64), np.empty(len(points))
    datum = Datum.around(points)
    screen = Screen(centers, datum)

    def scan(start: int, stop: int) -> None:
        tile = points[start:stop]
        labels[start:stop] = screen.bounds(tile, Rounded.of(tile, datum), np.arange(len(tile)))[0]
        _measure(points, labels, centers, norm, distances, start, stop)

    products_in_parts(scan, len(points), screen.tile_rows)
    return labels, distances


@kernel
def _measure(
    points: Floats, labels: Ints, centers: Floats, norm: Norm, distances: Floats, start: int, stop: int
) -> None:
    for row in range(start, stop):
        distances[row] = to_distance(squared_distance(points[row], centers[labels[row]]), norm)


def center_gaps(centers: Floats) -> Floats:
    """Each center's Euclidean distance to the nearest other."""

    def scan(start: int, stop: int) -> Floats:
        return two_nearest(centers, np.arange(start, stop), centers, EUCLIDEAN)[2]

    return np.concatenate(in_parts(scan, len(centers), rows_in_a_part(centers)))


def rows_in_a_part(centers: Floats, norm: Norm = EUCLIDEAN) -> int:
    """How many points to compare with all these centers between two chances to cancel."""
    return max(BLOCK, _TERMS_IN_A_PART // (slowness(norm.p) * (len(centers) + 16) * centers.shape[1]))


@inline_kernel
def gather_block(points: Floats, rows: Ints, first: int, count: int, axes: Floats) -> None:
    """Copy `count` of the rows into `axes`, which has a row for each axis."""
    for slot in range(count):
        row = rows[first + slot]
        for axis in range(points.shape[1]):
            axes[axis, slot] = points[row, axis]


@fusing_kernel
def two_nearest(points: Floats, rows: Ints, centers: Floats, norm: Norm) -> tuple[Ints, Floats, Floats]:
    """For each of `rows`: its nearest center, the distance to it, and the distance to the runner-up."""
    labels, nearest, second = np.empty(len(rows), np.int64), np.empty(len(rows)), np.empty(len(rows))
    axes, scratch, leader = (
        block_rows(points.shape[1], BLOCK),
        block_rows(3, BLOCK),
        np.empty(BLOCK, np.int64),
    )
    reduced, least, next_least = scratch[0], scratch[1], scratch[2]
    for first in range(0, len(rows), BLOCK):
        count = min(BLOCK, len(rows) - first)
        gather_block(points, rows, first, count, axes)
        for slot in range(count):
            leader[slot], least[slot], next_least[slot] = 0, math.inf, math.inf
        for center in range(len(centers)):
            reduced_to_block(centers, center, axes, 0, count, norm.p, reduced)
            for slot in range(count):
                new, best, runner_up, label = reduced[slot], least[slot], next_least[slot], leader[slot]
                wins = is_nearer(new, best)
                loser = best if wins else new
                leader[slot] = center if wins else label
                least[slot] = new if wins else best
                next_least[slot] = loser if loser < runner_up else runner_up
        for slot in range(count):
            labels[first + slot] = leader[slot]
            nearest[first + slot] = to_distance(least[slot], norm)
            second[first + slot] = to_distance(next_least[slot], norm)
    return labels, nearest, second


def squared_deviations(points: Floats, labels: Ints, centers: Floats, weights: Ints = UNWEIGHTED) -> Floats:
    """For each cluster and axis, the sum of its points' squared deviations from its center."""
    work = partial(_squared_deviations, points, labels, centers, weights)
    return sum(in_parts(work, len(points), rows_in_a_sum(centers)), np.zeros_like(centers))


@kernel
def _squared_deviations(
    points: Floats, labels: Ints, centers: Floats, weights: Ints, start: int, stop: int
) -> Floats:
    squares = np.zeros(centers.shape)
    for row in range(start, stop):
        label, weight = np.uint64(labels[row]), weight_of(weights, row)
        for axis in range(points.shape[1]):
            gap = points[np.uint64(row), axis] - centers[label, axis]
            squares[label, axis] += weight * gap * gap
    return squares
