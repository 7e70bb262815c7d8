"""The internal validity indices. Labels are consecutive from 0, without noise."""

import math
from functools import partial
from typing import NamedTuple, Self

import numpy as np

from cluster_gui.core.arrays import Floats, Ints, as_floats
from cluster_gui.core.text import Text
from cluster_gui.data.geometry import Geometry
from cluster_gui.data.mds import classical_mds, fits_a_flat_space
from cluster_gui.kernels.distances import reduced_distance
from cluster_gui.kernels.jit import kernel
from cluster_gui.kernels.labels import cluster_means
from cluster_gui.kernels.pairs.sums import cluster_totals
from cluster_gui.kernels.pairs.tiles import MeasuredPairs
from cluster_gui.kernels.parallel import in_parts

_ROUNDING = 1e-12  # Centers this close, relative to their clusters' spread, coincide.
_COLUMNS_IN_A_PART = 32  # So that a wide table is not copied whole.
_NO_SPREAD = Text("The points of each cluster coincide.")


class Undefined(Exception):
    """An index has no value for this clustering."""

    def __init__(self, reason: Text) -> None:
        super().__init__(reason)
        self.reason = reason


def comparable_clusters(labels: Ints) -> int:
    """The number of clusters, if an index can weigh them against each other."""
    count = int(labels.max(initial=-1)) + 1
    if count < 2:
        raise Undefined(Text("It needs at least two clusters."))
    if count == len(labels):
        raise Undefined(Text("Every point is a cluster of its own."))
    return count


def silhouettes(geometry: Geometry, labels: Ints) -> Floats:
    """Each point's silhouette (Rousseeuw 1987)."""
    comparable_clusters(labels)
    own, nearest = geometry.distance_sums(labels)
    return silhouette_widths(own, np.bincount(labels)[labels] - 1, nearest)


def estimated_silhouettes(geometry: Geometry, labels: Ints, wanted: Ints, references: Ints) -> Floats:
    """The silhouettes of the points `wanted`, with mean distances taken to the `references` alone.

    Those must include two points of every cluster that has two.
    """
    comparable_clusters(labels)
    own, nearest = geometry.distance_sums_to(labels, wanted, references)
    companions = np.bincount(labels[references])[labels[wanted]] - np.isin(wanted, references)
    return silhouette_widths(own, companions, nearest)


def silhouette_widths(own_total: Floats, companions: Ints, nearest: Floats) -> Floats:
    """A point that is alone in its cluster scores 0."""
    own = own_total / np.maximum(companions, 1)
    larger = np.maximum(own, nearest)
    return as_floats(
        np.divide(nearest - own, larger, out=np.zeros(len(own)), where=(companions > 0) & (larger > 0))
    )


def dunn(geometry: Geometry, labels: Ints) -> float:
    comparable_clusters(labels)
    separation, diameter = geometry.separation_and_diameter(labels)
    if diameter == 0:
        raise Undefined(_NO_SPREAD)
    return separation / diameter


class Dispersion(NamedTuple):
    """How the points lie about their clusters' means."""

    labels: Ints
    means: Floats  # Only their distances from each other count.
    sizes: Ints
    squares: Floats  # Each point's squared distance to its mean.

    @classmethod
    def of(cls, points: Floats, labels: Ints) -> Self:
        sizes = np.bincount(labels)

        def along(start: int, stop: int) -> tuple[Floats, Floats]:
            shifted = points[:, start:stop] - points[0, start:stop]
            means = cluster_means(shifted, labels, len(sizes))[0]
            return means, _squares(shifted, labels, means)

        means, squares = zip(*in_parts(along, points.shape[1], _COLUMNS_IN_A_PART), strict=True)
        return cls(labels, np.hstack(means), sizes, np.sum(squares, axis=0))

    @classmethod
    def of_matrix(cls, geometry: Geometry, labels: Ints) -> Self:
        """From mean squared distances, which tell all of it if the matrix is Euclidean."""
        if not fits_a_flat_space(geometry.between, len(geometry)):
            raise Undefined(Text("It needs cluster means, and these distances are not Euclidean."))
        pairs = MeasuredPairs(
            lambda these, those: geometry.between(these, those) ** 2, len(labels), geometry.pair_cost
        )
        sizes = np.bincount(labels)
        to_members = as_floats((cluster_totals(pairs, labels) / sizes[:, None]).T)
        between = cluster_means(to_members, labels, len(sizes))[0]
        variances = between.diagonal() / 2
        apart = (between + between.T) / 2 - (variances + variances[:, None])
        apart[apart <= _ROUNDING * between] = 0.0
        squares = to_members[np.arange(len(labels)), labels] - variances[labels]
        return cls(labels, classical_mds(np.sqrt(apart), len(sizes)), sizes, squares.clip(0.0))


def sse(dispersion: Dispersion) -> float:
    return float(dispersion.squares.sum())


def calinski_harabasz(dispersion: Dispersion) -> float:
    labels, means, sizes, squares = dispersion
    count = comparable_clusters(labels)
    if not squares.any():
        raise Undefined(_NO_SPREAD)
    between = sizes @ ((means - np.average(means, axis=0, weights=sizes)) ** 2).sum(axis=1)
    return float(between / (count - 1) / (squares.sum() / (len(labels) - count)))


def davies_bouldin(dispersion: Dispersion, clusters: Ints) -> float:
    """The mean over `clusters` of the worst ratio of spread to distance between centers."""
    labels, means, sizes, squares = dispersion
    spreads, worst = np.bincount(labels, np.sqrt(squares)) / sizes, np.zeros(len(clusters))
    work = partial(_worst_ratios, means, as_floats(spreads), clusters, worst)
    in_parts(work, len(clusters), max(1, 5_000_000 // means.size))
    if worst.max() * _ROUNDING > 1:
        raise Undefined(Text("Two clusters have the same center."))
    return float(worst.mean())


@kernel
def _squares(points: Floats, labels: Ints, means: Floats) -> Floats:
    squares = np.empty(len(points))
    for row, label in enumerate(labels):
        squares[row] = reduced_distance(points, row, means, label, 2.0)
    return squares


@kernel
def _worst_ratios(
    means: Floats, spreads: Floats, clusters: Ints, worst: Floats, first: int, last: int
) -> None:
    for slot in range(first, last):
        cluster = clusters[slot]
        for other in range(len(means)):
            if other != cluster:
                apart = math.sqrt(reduced_distance(means, cluster, means, other, 2.0))
                ratio = (spreads[cluster] + spreads[other]) / apart if apart else math.inf
                worst[slot] = max(worst[slot], ratio)
