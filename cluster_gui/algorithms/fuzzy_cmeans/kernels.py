"""Fuzzy memberships and the means that they weight, block by block."""

import math
from functools import partial

import numpy as np

from cluster_gui.core.arrays import Floats
from cluster_gui.kernels.centers.assignment import BLOCK, gather_block, rows_in_a_part
from cluster_gui.kernels.distances import reduced_to_block
from cluster_gui.kernels.jit import kernel, summing_kernel
from cluster_gui.kernels.parallel import in_parts

_POWER_SLOWNESS = 8  # Of a round with any fuzziness but 2, which needs no powers.


def weighted_means(points: Floats, centers: Floats, fuzziness: float) -> tuple[Floats, float, float]:
    """The next centers, the objective J at the present ones, and the clusters' weighted radius."""
    size = max(_rows_in_a_part(centers, fuzziness), 4 * len(centers))
    parts = in_parts(partial(_sum_pulls, points, centers, fuzziness), len(points), size)
    masses, pulls, objective = (np.sum(sums, axis=0) for sums in zip(*parts, strict=True))
    means = centers + pulls / np.where(masses > 0, masses, 1.0)[:, None]
    return means, float(objective), math.sqrt(objective / (masses.sum() or 1.0))


def memberships_of(points: Floats, centers: Floats, fuzziness: float) -> Floats:
    memberships = np.empty((len(points), len(centers)))
    fill = partial(_fill_memberships, points, centers, fuzziness, memberships)
    in_parts(fill, len(points), _rows_in_a_part(centers, fuzziness))
    return memberships


def _rows_in_a_part(centers: Floats, fuzziness: float) -> int:
    return max(BLOCK, rows_in_a_part(centers) // (1 if fuzziness == 2 else _POWER_SLOWNESS))


@kernel
def _share_block(
    axes: Floats, count: int, centers: Floats, fuzziness: float, shares: Floats, weights: Floats
) -> float:
    """Fill `shares` with the memberships u and `weights` with u^m, a row for each center; returns J.

    Distances count relative to the nearest, so nothing overflows, and a point on a center is all its own.
    """
    squared, least, total = np.empty(BLOCK), np.full(BLOCK, math.inf), np.zeros(BLOCK)
    for center in range(len(centers)):
        reduced_to_block(centers, center, axes, 0, BLOCK, 2.0, squared)
        for slot in range(BLOCK):
            shares[center, slot], least[slot] = squared[slot], min(least[slot], squared[slot])
    exponent, damping = 1.0 / (fuzziness - 1.0), np.empty(BLOCK)
    for center in range(len(centers)):
        for slot in range(BLOCK):
            ratio = least[slot] / shares[center, slot] if shares[center, slot] > 0.0 else 1.0
            shares[center, slot] = weights[center, slot] = ratio
        if exponent != 1.0:
            for slot in range(BLOCK):
                shares[center, slot] = math.pow(shares[center, slot], exponent)
        for slot in range(BLOCK):
            total[slot] += shares[center, slot]
    # With r the ratio and T the total, u = r^exponent / T, and so u^m = u r / T^(m - 1): no second power.
    for slot in range(BLOCK):
        total[slot] = damping[slot] = 1.0 / total[slot]
    if exponent != 1.0:
        for slot in range(BLOCK):
            damping[slot] = math.pow(damping[slot], fuzziness - 1.0)
    for center in range(len(centers)):
        for slot in range(BLOCK):
            shares[center, slot] *= total[slot]
            weights[center, slot] *= shares[center, slot] * damping[slot]
    objective = 0.0
    for slot in range(count):
        objective += least[slot] * damping[slot]
    return objective


@summing_kernel
def _sum_pulls(
    points: Floats, centers: Floats, fuzziness: float, start: int, stop: int
) -> tuple[Floats, Floats, float]:
    """For each center the sum of the weights, and of the points' weighted offsets from it; and J."""
    masses, pulls, objective = np.zeros(len(centers)), np.zeros(centers.shape), 0.0
    rows, axes = np.arange(start, stop), np.zeros((points.shape[1], BLOCK))
    shares, weights = np.empty((len(centers), BLOCK)), np.empty((len(centers), BLOCK))
    for first in range(0, len(rows), BLOCK):
        count = min(BLOCK, len(rows) - first)
        gather_block(points, rows, first, count, axes)
        objective += _share_block(axes, count, centers, fuzziness, shares, weights)
        for center in range(len(centers)):
            mass = 0.0
            for slot in range(count):
                mass += weights[center, slot]
            masses[center] += mass
            for axis in range(len(axes)):
                pull, coordinate = 0.0, centers[center, axis]
                for slot in range(count):
                    pull += weights[center, slot] * (axes[axis, slot] - coordinate)
                pulls[center, axis] += pull
    return masses, pulls, objective


@kernel
def _fill_memberships(
    points: Floats, centers: Floats, fuzziness: float, memberships: Floats, start: int, stop: int
) -> None:
    rows, axes = np.arange(start, stop), np.zeros((points.shape[1], BLOCK))
    shares, weights = np.empty((len(centers), BLOCK)), np.empty((len(centers), BLOCK))
    for first in range(0, len(rows), BLOCK):
        count = min(BLOCK, len(rows) - first)
        gather_block(points, rows, first, count, axes)
        _share_block(axes, count, centers, fuzziness, shares, weights)
        for slot in range(count):
            for center in range(len(centers)):
                memberships[rows[first + slot], center] = shares[center, slot]
