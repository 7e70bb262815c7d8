"""ISODATA's measures of a clustering, and its rules for splitting and merging."""

import math
from functools import partial
from typing import NamedTuple

import numpy as np

from cluster_gui.core.arrays import Flags, Floats, Ints
from cluster_gui.core.progress import checkpoint
from cluster_gui.kernels.centers.assignment import center_gaps, squared_deviations
from cluster_gui.kernels.distances import EUCLIDEAN, TOLERANCE, distance_table, reduced_distance
from cluster_gui.kernels.jit import kernel
from cluster_gui.kernels.labels import cluster_means
from cluster_gui.kernels.parallel import in_parts

_VALUES_IN_A_PART = 500_000


class Spreads(NamedTuple):
    centers: Floats
    sizes: Ints
    deviations: Floats  # The standard deviation on each axis.
    mean_distances: Floats  # The textbook's Dj,
    mean_distance: float  # and its D.

    @property
    def widest(self) -> Floats:
        return np.asarray(self.deviations.max(axis=1))

    @property
    def widest_axes(self) -> Ints:
        return np.asarray((~exceeds(self.widest[:, None], self.deviations)).argmax(axis=1))


class Pair(NamedTuple):
    kept: int
    gone: int
    distance: float
    center: Floats


def exceeds(values: Floats, limit: Floats | float) -> Flags:
    """By more than rounding."""
    return values > limit * (1.0 + TOLERANCE)


def describe(points: Floats, labels: Ints, count: int) -> Spreads:
    centers, sizes = cluster_means(points, labels, count)
    deviations = np.sqrt(squared_deviations(points, labels, centers) / sizes[:, None])
    size = max(count, _VALUES_IN_A_PART // points.shape[1])
    totals = np.sum(in_parts(partial(_total_distances, points, labels, centers), len(points), size), axis=0)
    return Spreads(centers, sizes, deviations, totals / sizes, totals.sum() / len(points))


@kernel
def _total_distances(points: Floats, labels: Ints, centers: Floats, start: int, stop: int) -> Floats:
    totals = np.zeros(len(centers))
    for row in range(start, stop):
        totals[labels[row]] += math.sqrt(reduced_distance(points, row, centers, labels[row], 2.0))
    return totals


def split(clusters: Spreads, chosen: Ints, factor: float) -> Floats:
    """The centers afterwards. Each upper half keeps its cluster's number, and the lower halves come last."""
    offsets = np.zeros_like(clusters.centers)
    offsets[chosen, clusters.widest_axes[chosen]] = factor * clusters.widest[chosen]
    return np.vstack([clusters.centers + offsets, (clusters.centers - offsets)[chosen]])


def closest_pairs(clusters: Spreads, within: float, most: int) -> list[Pair]:
    """Closest first, with each center in one pair at most."""
    centers, sizes = clusters.centers, clusters.sizes
    gaps, used = center_gaps(centers), np.zeros(len(centers), np.bool_)  # Too low once a partner is used.
    pairs: list[Pair] = []
    while len(pairs) < most and not exceeds(gaps.min(), within):
        checkpoint()
        one = int((~exceeds(gaps, gaps.min())).argmax())
        [distances] = distance_table(centers[one : one + 1], centers, EUCLIDEAN)
        distances[used] = distances[one] = math.inf
        if distances.min() > gaps[one]:
            gaps[one] = distances.min()
            continue
        kept, gone = sorted((one, int((~exceeds(distances, gaps[one])).argmax())))
        center = centers[kept] + (centers[gone] - centers[kept]) * sizes[gone] / (sizes[kept] + sizes[gone])
        pairs.append(Pair(kept, gone, gaps[one], center))
        used[[kept, gone]], gaps[[kept, gone]] = True, math.inf
    return pairs


def merge(centers: Floats, pairs: list[Pair]) -> tuple[Floats, Ints]:
    """The centers afterwards, and the new number of each old one."""
    merged, heirs = centers.copy(), np.arange(len(centers))
    for pair in pairs:
        merged[pair.kept], heirs[pair.gone] = pair.center, pair.kept
    survivors, numbers = np.unique(heirs, return_inverse=True)
    return merged[survivors], numbers
