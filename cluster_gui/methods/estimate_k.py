"""A quick guess at the number of clusters, from the elbow of k-means' error on a sample."""

import math

import numpy as np

from cluster_gui.core.arrays import Floats, Ints, as_floats, sample_rows
from cluster_gui.core.errors import UserError
from cluster_gui.core.parameters import PointList
from cluster_gui.core.progress import checkpoint
from cluster_gui.core.text import tr
from cluster_gui.data.normed import Normed
from cluster_gui.kernels.centers.lloyd import Lloyd
from cluster_gui.kernels.centers.seeding import starting_rows
from cluster_gui.kernels.distances import EUCLIDEAN, TOLERANCE, distance_table
from cluster_gui.kernels.distinct import distinct_rows
from cluster_gui.methods.necks import condensed, has_many_columns
from cluster_gui.methods.shared_neighbors import SharedNeighbors, modularity

_SAMPLE = 3000
_MOST_CLUSTERS = 80
_FEWEST_LINKED = 50  # Fewer points make too coarse a graph.
_FEWEST_NEIGHBORS, _MOST_NEIGHBORS = 15, 60
_POINTS_PER_NEIGHBOR = 30  # Neighborhoods grow with the rows, or cuts would get ever cheaper.
_AS_GOOD = 1.05  # Fewer clusters win unless they fall short of the best possible by this much more.
_RESOLUTION = 0.3  # Of the modularity. At more, one blob would be worth cutting in several.
_ROUNDS = 10
_SHARP = 1.8  # At a sharp elbow, the error falls this many times faster before than after,
_SHARP_PER_CLUSTER = 0.05  # and more at high k, where chance alone makes such elbows.
_MOST_VAGUE_CLUSTERS = 30
_PREFERENCE_FOR_FEW = 0.15
_HANDFUL = 6  # More clusters need evidence: a sharp elbow, or valleys between them.
_BAND = 0.15  # Of the way from one center to another: how near to a center or a border points are counted.
_VALLEY = 0.35  # A border is a valley if it is at most this crowded, compared with the sparser center.


def settle_k(points: Floats, k: int | None, centers: PointList | None, seed: int) -> int:
    """The number of clusters for a method that grows exactly one from each starting center."""
    if centers is None:
        return k or estimate_k(points, seed)
    if k not in (None, len(centers)):
        raise UserError(
            tr(
                "k is {k}, but {count} {count:center is|centers are} given. Leave out one or the other.",
                k=k,
                count=len(centers),
            )
        )
    return len(centers)


def estimate_k(points: Floats, seed: int = 0) -> int:
    """The k with the best Calinski-Harabasz index, if that is a sharp elbow; at most the distinct points.

    Without any clusters the error falls like 1 / k in a plane and 1 / k² on a line. The index allows for the
    first only, so a vague choice is corrected by the trend that the data show at high k. If it is still more
    than a handful, k-means is probably tiling some shape, and clusters that no valley parts count as one.
    In many columns, the points' neighbors decide instead of a vague index.
    """
    sample = as_floats(points[sample_rows(len(points), _SAMPLE, seed)])
    values = distinct_rows(sample)
    distinct = len(values.firsts)
    if values.are_clusters:
        return distinct
    sample = condensed(sample, seed)
    most = min(_MOST_CLUSTERS, 2 * math.isqrt(distinct) + 2, max(2, distinct // 2))
    errors, solutions = _solutions_up_to(sample, most, seed)
    if not errors.all():  # Some points are too close together for their distance to be represented.
        return int(errors.argmin()) + 1
    counts, half = np.arange(1, most + 1), most // 2
    variances = errors / (distinct - counts)
    index = (errors[0] - errors[1:]) / (counts[1:] - 1) / variances[1:]  # From k = 2.
    slopes = -np.diff(np.log(errors)) / np.diff(np.log(counts))
    best = int(index.argmax())
    sharp = _SHARP + _SHARP_PER_CLUSTER * best
    if best + 1 < len(slopes) and slopes[best] > sharp * slopes[best + 1 : best + 3].max():
        return best + 2
    if distinct >= _FEWEST_LINKED and has_many_columns(sample):
        return _count_by_neighbors(sample, solutions)
    trend = math.log(variances[half - 1] / variances[-1]) / math.log(most / half)
    index /= counts[1:] ** (min(max(trend, 1.0), 2.0) - 1.0 + _PREFERENCE_FOR_FEW)
    vague = int(index[: _MOST_VAGUE_CLUSTERS - 1].argmax()) + 2
    handful = min(_HANDFUL, max(3, math.isqrt(distinct)))
    if vague <= handful:
        return vague
    parted = _count_parted(sample, solutions[vague])
    return parted if parted > 1 else int(index[: handful - 1].argmax()) + 2


def _count_by_neighbors(points: Floats, solutions: dict[int, Floats]) -> int:
    """The least k whose clusters have about the greatest modularity in the graph of shared neighbors."""
    wanted = min(max(len(points) // _POINTS_PER_NEIGHBOR, _FEWEST_NEIGHBORS), _MOST_NEIGHBORS)
    shared = SharedNeighbors.of(Normed(points), wanted)
    nodes = points[shared.rows]

    def shortfall(k: int) -> float:
        checkpoint()
        labels = distance_table(nodes, solutions[k], EUCLIDEAN).argmin(axis=1)
        return 1 - modularity(shared.graph, labels, _RESOLUTION)

    shortfalls = as_floats([shortfall(k) for k in range(2, min(len(solutions), _MOST_VAGUE_CLUSTERS) + 1)])
    return int(np.argmax(shortfalls <= _AS_GOOD * shortfalls.min())) + 2


def _count_parted(points: Floats, centers: Floats) -> int:
    """How many sizable groups the centers' clusters form, when those without a valley between them join."""
    squares = np.square(distance_table(points, centers, EUCLIDEAN))
    labels, each = squares.argmin(axis=1), np.arange(len(centers))
    spans = np.square(distance_table(centers, centers, EUCLIDEAN))[labels]
    # How far each point is along the way from its own center to each other: the border is at a half.
    along = (squares.min(axis=1, keepdims=True) - squares + spans) / (2 * np.where(spans > 0, spans, np.inf))
    members = as_floats(labels == each[:, None])
    at_center, at_border = members @ (np.abs(along) < _BAND), members @ (along > 0.5 - _BAND)
    joined = at_border + at_border.T > _VALLEY * np.minimum(at_center, at_center.T)
    groups = each
    for _ in each:
        groups = np.where(joined, groups, groups[:, None]).min(axis=1)
    return int(np.count_nonzero(np.bincount(groups[labels]) >= max(5, len(points) / 100)))


def _solutions_up_to(points: Floats, most: int, seed: int) -> tuple[Floats, dict[int, Floats]]:
    """The squared errors for k = 1 to `most`, and the centers by k.

    Merging down from too many centers avoids most poor optima.
    """
    lloyd, errors, solutions = Lloyd(points), np.zeros(most), {}
    centers = points[next(starting_rows(points, most + most // 4, "kmeans++", seed))]
    while True:
        lloyd.run(centers, _ROUNDS, negligible=len(points) // 200)
        if len(centers) <= most:
            errors[len(centers) - 1], solutions[len(centers)] = lloyd.sse(), lloyd.centers
        if len(centers) == 1:
            return errors, solutions
        centers = _merge_cheapest(lloyd.centers, np.maximum(lloyd.sizes, 1))


def _merge_cheapest(centers: Floats, sizes: Ints) -> Floats:
    """By Ward's rule: the pair whose union adds least to the error."""
    costs = np.square(centers[:, None] - centers).sum(axis=2) / (1 / sizes[:, None] + 1 / sizes)
    np.fill_diagonal(costs, math.inf)
    kept, gone = divmod(int((costs <= costs.min() * (1.0 + TOLERANCE)).argmax()), len(centers))
    merged = centers.copy()
    merged[kept] += (centers[gone] - centers[kept]) * sizes[gone] / (sizes[kept] + sizes[gone])
    return np.delete(merged, gone, axis=0)
