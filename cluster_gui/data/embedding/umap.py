"""UMAP (McInnes, Healy and Melville 2018). Each round reads the last one's places, so points move at once."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np

from cluster_gui.core.arrays import Floats, Ints, as_floats
from cluster_gui.core.parameters import Integer, Number
from cluster_gui.core.progress import checkpoint
from cluster_gui.core.text import Text
from cluster_gui.data.embedding.arranging import NeighborEmbedding
from cluster_gui.data.embedding.graph import Affinities, Singles, neighbor_graph
from cluster_gui.data.geometry import Search
from cluster_gui.kernels.jit import inline_kernel, kernel, summing_kernel
from cluster_gui.kernels.parallel import in_parts

_MANY_POINTS = 10_000  # More than these settle in fewer rounds.
_FIRST_SPREAD = 2.5
_PUSHES_PER_PULL = 15  # The usual 5 leave more false neighbors, and save little time.
_STRONGEST = 4.0
_NODES_IN_A_PART = 1000
_BATCH = 128  # Pushes that are worked out together.
_TABLE_SHIFT = 18  # The forces are tabled by the leading bits of a squared distance: 32 steps to a doubling.


@dataclass(frozen=True)
class Umap(NeighborEmbedding):
    name = Text("UMAP")
    word = "UMAP"

    n_neighbors: int = Integer(
        Text("Neighbors"), Text("About how many neighbors each point keeps near."), minimum=2, maximum=200
    ).default(15)
    min_dist: float = Number(
        Text("Least distance"), Text("How tightly neighbors may be packed."), maximum=1.0
    ).default(0.1)

    def rounds(self, search: Search, start: Floats, random: np.random.Generator) -> Iterator[Singles]:
        return _settle(_memberships(search, self.n_neighbors), start, self.min_dist, random)


def _memberships(search: Search, neighbors: int) -> Affinities:
    """How surely each edge exists. A point counts among its own `neighbors`."""
    neighbors = min(neighbors, len(search.order))

    def weigh(distances: Floats) -> Singles:
        beyond = distances - distances[:, :1]
        return _fading_weights(beyond / beyond[:, -1:].clip(np.finfo(float).tiny), math.log2(neighbors))

    return neighbor_graph(search, neighbors - 1, weigh, lambda one, other: one + other - one * other)


def _settle(
    graph: Affinities, start: Floats, min_dist: float, random: np.random.Generator
) -> Iterator[Singles]:
    """The places after each round, in arrays that later rounds change. `start` has unit spread."""
    places = (start * _FIRST_SPREAD).astype(np.float32)
    moved = np.empty_like(places)
    size = len(places)
    rounds = 500 if size <= _MANY_POINTS else 200
    laws = _force_laws(min_dist)
    for done in range(rounds):
        checkpoint(done / rounds)
        # A run of a shuffled copy is a random sample that lies together in memory.
        shuffled = np.take(places, np.resize(random.permutation(size), size + _BATCH), axis=0).T.copy()
        firsts = random.integers(size, size=size)
        move = partial(_move, graph, laws, places, shuffled, firsts, done, 1 - done / rounds, moved)
        in_parts(move, size, _NODES_IN_A_PART)
        places, moved = moved, places
        yield places


def _closeness_curve(min_dist: float) -> tuple[float, float]:
    """The a and b that come nearest to a closeness of 1 up to `min_dist`, and an exponential fall beyond.

    Gauss and Newton's steps are taken here, as importing SciPy's takes longer than a small picture does.
    """
    lengths = np.linspace(0, 3, 300)[1:]
    wanted = np.exp(np.minimum(min_dist - lengths, 0))
    terms = np.column_stack([np.ones_like(lengths), 2 * np.log(lengths)])
    log_a_and_b = np.array([0.0, 1.0])
    for _ in range(20):
        closeness = 1 / (1 + np.exp(terms @ log_a_and_b))
        slopes = terms * (closeness * (closeness - 1))[:, None]
        log_a_and_b += np.linalg.lstsq(slopes, wanted - closeness)[0]
    return math.exp(log_a_and_b[0]), float(log_a_and_b[1])


@lru_cache(maxsize=1)
def _force_laws(min_dist: float) -> Singles:
    """The pull and the push for each unit of distance, where closeness is 1 / (1 + a * distance**(2 * b))."""
    a, b = _closeness_curve(min_dist)
    bits = (np.arange(1 << (31 - _TABLE_SHIFT), dtype=np.uint32) * 2 + 1) << (_TABLE_SHIFT - 1)
    squares = as_floats(bits.clip(*np.array([1e-12, 1e12], np.float32).view(np.uint32)).view(np.float32))
    closeness = 1 / (1 + a * squares**b)
    pull = -2 * a * b * squares ** (b - 1) * closeness
    push = 2 * b * closeness / (squares + 0.001)
    return np.array([pull, push], np.float32)


@kernel
def _fading_weights(beyond: Floats, total: float) -> Singles:
    """For each row, exp(-sharpness * distance past the nearest), with the sharpness for this total."""
    weights = np.empty(beyond.shape, np.float32)
    for row in range(len(beyond)):
        sharpness = 0.0
        for _ in range(64):  # The sum is convex, so Newton's steps rise to the answer without passing it.
            excess, slope = -total, 0.0
            for rank in range(beyond.shape[1]):
                weight = weights[row, rank] = np.exp(np.float32(-sharpness * beyond[row, rank]))
                excess += weight
                slope += weight * beyond[row, rank]
            if excess < 1e-4 or slope < 1e-9:  # With many tied for nearest, the total cannot be reached.
                break
            sharpness += excess / slope
    return weights


@inline_kernel
def _limited(force: np.float32) -> np.float32:
    return min(max(force, np.float32(-_STRONGEST)), np.float32(_STRONGEST))


@summing_kernel
def _move(
    graph: Affinities,
    laws: Singles,
    places: Singles,
    shuffled: Singles,
    firsts: Ints,
    done: int,
    rate: float,
    moved: Singles,
    first: int,
    last: int,
) -> None:
    """An edge pulls in the share of the rounds that is its weight, and brings pushes from random points."""
    starts, ends, weights = graph
    scratch = np.empty(_BATCH, np.float32)
    bits = scratch.view(np.uint32)
    step = np.float32(rate)
    for node in range(first, last):
        x, y, z = places[node, 0], places[node, 1], places[node, 2]
        pushes = 0
        for edge in range(starts[node], starts[node + 1]):
            if int(weights[edge] * (done + 1)) == int(weights[edge] * done):
                continue
            other = ends[edge]
            dx, dy, dz = x - places[other, 0], y - places[other, 1], z - places[other, 2]
            scratch[0] = dx * dx + dy * dy + dz * dz
            force = laws[0, bits[0] >> _TABLE_SHIFT]
            # Twice, as the same edge is listed at its other end, where it cannot move this one.
            x += (step + step) * _limited(force * dx)
            y += (step + step) * _limited(force * dy)
            z += (step + step) * _limited(force * dz)
            pushes += _PUSHES_PER_PULL
        for begun in range(0, pushes, _BATCH):
            sample, count = np.uint64((firsts[node] + begun) % len(places)), min(_BATCH, pushes - begun)
            for entry in range(count):
                other = sample + np.uint64(entry)
                dx, dy, dz = x - shuffled[0, other], y - shuffled[1, other], z - shuffled[2, other]
                scratch[entry] = dx * dx + dy * dy + dz * dz
            sum_x = sum_y = sum_z = np.float32(0)
            for entry in range(count):
                other, force = sample + np.uint64(entry), laws[1, bits[entry] >> _TABLE_SHIFT]
                sum_x += _limited(force * (x - shuffled[0, other]))
                sum_y += _limited(force * (y - shuffled[1, other]))
                sum_z += _limited(force * (z - shuffled[2, other]))
            x, y, z = x + step * sum_x, y + step * sum_y, z + step * sum_z
        moved[node, 0], moved[node, 1], moved[node, 2] = x, y, z
