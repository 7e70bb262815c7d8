"""The seven linkages, and the clusters that they measure."""

import math
from typing import NamedTuple

from cluster_gui.core.arrays import Floats, Ints
from cluster_gui.kernels.jit import inline_kernel

LINKAGES = ("ward", "centroid", "median", "single", "complete", "average", "weighted")

EUCLIDEAN_ONLY = ("ward", "centroid", "median")
WARD, CENTROID, MEDIAN, SINGLE, COMPLETE, AVERAGE, WEIGHTED = range(len(LINKAGES))
END = -1


class Clusters(NamedTuple):
    firsts: Ints  # The first row, which names a cluster and decides ties.
    sizes: Floats  # 0 once it has been absorbed.
    centers: Floats


class MemberLists(NamedTuple):
    """The distinct points of each cluster, chained from its first row until END."""

    points: Floats
    following: Ints
    shares: Floats  # A point's weight in its cluster. They add up to 1.


@inline_kernel
def uses_centers(linkage: int) -> bool:
    """Whether it measures between two centers, rather than over all pairs of members."""
    return linkage <= MEDIAN


@inline_kernel
def share(linkage: int, size: float, other_size: float) -> float:
    """The weight of a cluster in its union with another."""
    return 0.5 if linkage in (MEDIAN, WEIGHTED) else size / (size + other_size)


@inline_kernel
def ward_factor(size: float, other_size: float) -> float:
    """Times the centers' squared distance, this is twice the rise in the sum of squared errors."""
    return (size + size) * other_size / (size + other_size)


@inline_kernel
def distance_to_union(
    linkage: int, to_one: float, to_other: float, between: float, one: float, other: float, size: float
) -> float:
    """Lance and Williams: from a cluster of `size` points to the union of two with `one` and `other`."""
    if linkage == SINGLE:
        return min(to_one, to_other)
    if linkage == COMPLETE:
        return max(to_one, to_other)
    if linkage == WARD:
        squared = (one + size) * to_one**2 + (other + size) * to_other**2 - size * between**2
        return math.sqrt(max(squared, 0.0) / (one + other + size))
    weight = share(linkage, other, one)
    if uses_centers(linkage):
        squared = (1.0 - weight) * (to_one**2 - weight * between**2) + weight * to_other**2
        return math.sqrt(max(squared, 0.0))
    return (1.0 - weight) * to_one + weight * to_other
