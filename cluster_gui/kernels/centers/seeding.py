"""Choosing the rows that centers start from."""

import math
from collections.abc import Iterator
from itertools import islice, repeat

import numpy as np

from cluster_gui.core.arrays import Floats, Ints, sample_rows
from cluster_gui.core.progress import checkpoint
from cluster_gui.kernels.centers.assignment import nearest_centers
from cluster_gui.kernels.centers.farthest_first import FarthestFirst
from cluster_gui.kernels.distances import EUCLIDEAN, TOLERANCE, reduced_to_block
from cluster_gui.kernels.jit import fusing_kernel, summing_kernel

RANDOM_INITS = ("kmeans++", "random")
POOL = 10_000  # Above this many rows, or ten for each center, k-means++ draws from a weighted sample.
_MOST_CANDIDATES = 10
_BLOCK = 512
_TERMS_IN_A_CALL = 50_000_000


def starting_rows(points: Floats, k: int, init: str, seed: int) -> Iterator[Ints]:
    """An endless supply of starts, each of at most `k` rows. Only `RANDOM_INITS` give different ones."""
    k, random = min(k, len(points)), np.random.default_rng(seed)
    if init not in RANDOM_INITS:
        yield from repeat(np.arange(k) if init == "first" else _farthest_first(points, k))
    while init == "random":
        yield random.choice(len(points), k, replace=False)
    rows, weights = weighted_sample(points, max(POOL, 10 * k), k, random)
    pool = points[rows]
    while True:
        yield rows[_greedy_kmeans_plus_plus(pool, weights, k, random)]


def _farthest_first(points: Floats, k: int) -> Ints:
    chosen = FarthestFirst(points, EUCLIDEAN)
    chosen.extend(k)
    return chosen.rows


def _farthest_rows(points: Floats, centers: Floats) -> Iterator[int]:
    """Each time the row farthest from the centers and the rows so far, while any is apart from them."""
    closest = nearest_centers(points, centers)[1]
    while closest[row := int(closest.argmax())] > 0:
        yield row
        np.minimum(closest, nearest_centers(points, points[row : row + 1])[1], out=closest)


def without_twins(points: Floats, centers: Floats) -> Floats:
    """Centers that coincide would never part, so far rows replace the repeats, as long as there are any."""
    distinct = centers[np.sort(np.unique(centers, axis=0, return_index=True)[1])]
    rows = list(islice(_farthest_rows(points, distinct), len(centers) - len(distinct)))
    return np.vstack([distinct, points[rows]])


def weighted_sample(points: Floats, size: int, k: int, random: np.random.Generator) -> tuple[Ints, Floats]:
    """Rows that stand for all, and how many each stands for.

    Half the chance of being drawn goes by squared distance from a rough set of centers, so a handful of
    distant points, which a uniform sample would miss, can still get a center.
    """
    if len(points) <= 2 * size:
        return np.arange(len(points)), np.ones(len(points))
    sample = points[sample_rows(len(points), max(POOL, 10 * k), int(random.integers(2**31)))]
    rough = sample[_greedy_kmeans_plus_plus(sample, np.ones(len(sample)), k, random)]
    chances = np.square(nearest_centers(points, rough)[1])
    chances += chances.mean() or 1.0
    cumulative = chances.cumsum()
    draws = np.sort(random.random(size)) * cumulative[-1]
    rows, times = np.unique(cumulative[:-1].searchsorted(draws), return_counts=True)
    return rows, times * (cumulative[-1] / size / chances[rows])


def _greedy_kmeans_plus_plus(points: Floats, weights: Floats, k: int, random: np.random.Generator) -> Ints:
    """Arthur and Vassilvitskii 2007, with several candidates for each center."""
    draws = random.random((k, min(_MOST_CANDIDATES, 2 + int(2 * math.log(k)))))
    draws[0] = draws[0, 0]  # The best of several first centers would be near the mean every time.
    rows, closest, axes = np.empty(k, np.int64), np.full(len(points), math.inf), points.T.copy()
    stride = max(1, _TERMS_IN_A_CALL // (points.size * draws.shape[1]))
    for first in range(0, k, stride):
        checkpoint()
        _add_centers(points, axes, weights, draws, closest, rows, first, min(first + stride, k))
    return rows


@summing_kernel
def _potential(weights: Floats, closest: Floats, reduced: Floats) -> float:
    """A kernel of its own, so that its caller shares the helpers that `two_nearest` compiles anyway."""
    potential = 0.0
    for slot in range(len(weights)):
        new, old = reduced[slot], closest[slot]
        potential += weights[slot] * (new if new < old else old)
    return potential


@fusing_kernel
def _add_centers(
    points: Floats,
    axes: Floats,
    weights: Floats,
    draws: Floats,
    closest: Floats,
    rows: Ints,
    first: int,
    last: int,
) -> None:
    """`closest` is each point's squared distance to the centers so far, and its chance to be a candidate.

    The candidate that leaves the least weighted sum of them becomes the next center.
    """
    count, tries = len(points), draws.shape[1]
    cumulative, reduced = np.empty(count), np.empty(count)
    candidates, potentials = np.empty(tries, np.int64), np.empty(tries)
    for center in range(first, last):
        total = 0.0
        for row in range(count):
            total += weights[row] * (closest[row] if center else 1.0)
            cumulative[row] = total
        for each in range(tries):
            low, high = 0, count - 1
            while low < high:
                middle = (low + high) // 2
                if cumulative[middle] > draws[center, each] * total:
                    high = middle
                else:
                    low = middle + 1
            candidates[each], potentials[each] = low, 0.0
        for start in range(0, count, _BLOCK):
            stop = min(start + _BLOCK, count)
            block_weights, block_closest = weights[start:stop], closest[start:stop]
            for each in range(tries):
                reduced_to_block(points, candidates[each], axes, start, stop, 2.0, reduced)
                potentials[each] += _potential(block_weights, block_closest, reduced)
        best = 0
        for each in range(tries):
            if potentials[each] < potentials[best] * (1.0 - TOLERANCE):
                best = each
        rows[center] = candidates[best]
        reduced_to_block(points, rows[center], axes, 0, count, 2.0, reduced)
        for row in range(count):
            closest[row] = min(closest[row], reduced[row])
