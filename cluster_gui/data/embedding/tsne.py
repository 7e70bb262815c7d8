"""t-SNE (van der Maaten and Hinton 2008), with far points summed by boxes as Barnes and Hut do."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from cluster_gui.core.arrays import Floats, Ints, as_floats
from cluster_gui.core.parameters import Number
from cluster_gui.core.progress import checkpoint
from cluster_gui.core.text import Text
from cluster_gui.data.embedding.arranging import NeighborEmbedding
from cluster_gui.data.embedding.graph import Affinities, Singles, neighbor_graph
from cluster_gui.data.geometry import Search
from cluster_gui.kernels.jit import kernel, summing_kernel
from cluster_gui.kernels.parallel import in_parts
from cluster_gui.kernels.search.kdtree import MAX_DEPTH, ROOT, KDTree, build_tree

_NEIGHBORS_PER_PERPLEXITY = 3  # Beyond so many the weights are next to nothing.
# For each round, how much the attraction is exaggerated. Groups gather first, and keep more of their
# neighbors if they are let go by degrees.
_EXAGGERATIONS = np.r_[np.full(100, 12.0), np.geomspace(12, 1, 200), np.ones(450)]
_ROUNDS_FOR_A_TREE = 8  # Its boxes are fitted anew in each round, so an old tree is only slower.
_FIRST_SPREAD = 1e-4
_MOMENTUM = 0.8
_LONGEST_STEP = 5.0  # Keeps a point with few ties from being flung away.

_LEAF_SIZE = 8
_GROUP_LEVELS = 3  # The points of 2**3 leaves share one list of what repels them.
_GROUPS_IN_A_PART = 16
_OPENING = 0.5**2  # A box counts as one mass if its side is under half its distance.
_FLAT = 0.1  # Within this squared distance the force is nearly linear, so a small box is one mass even there.
_LANES = 32  # Lists are padded to a multiple of this, which spares the vector loop a slow remainder.
_LOW, _HIGH, _MIDDLE, _MASS, _SIDE = 0, 3, 6, 9, 10  # The columns of a box; its side is squared.


@dataclass(frozen=True)
class Tsne(NeighborEmbedding):
    name = Text("t-SNE")
    word = "TSNE"

    perplexity: float = Number(
        Text("Perplexity"),
        Text("About how many neighbors each point keeps near."),
        minimum=1.0,
        maximum=200.0,
    ).default(30.0)

    def rounds(self, search: Search, start: Floats, random: np.random.Generator) -> Iterator[Singles]:
        return _descend(_affinities(search, self.perplexity), start)


def _affinities(search: Search, perplexity: float) -> Affinities:
    """Gaussian weights that add up to 1 around each point, summed over the two ends of each edge."""
    others = len(search.order) - 1
    count = min(others, math.ceil(_NEIGHBORS_PER_PERPLEXITY * perplexity))
    perplexity = min(perplexity, max(others / _NEIGHBORS_PER_PERPLEXITY, math.sqrt(others)))

    def weigh(distances: Floats) -> Singles:
        squares = (distances / distances[:, -1:].clip(np.finfo(float).tiny)) ** 2
        return _gaussian_weights(squares - squares[:, :1], math.log(perplexity))

    return neighbor_graph(search, count, weigh, np.add)


def _descend(graph: Affinities, start: Floats) -> Iterator[Singles]:
    """The places after each round, in one array that the next round changes. `start` has unit spread."""
    places = np.zeros((len(start), 4), np.float32)  # With a fourth number, a place is copied in one move.
    places[:, :3] = start * _FIRST_SPREAD
    pull, push, velocity = np.zeros((3, *places.shape), np.float32)
    gains = np.ones_like(places)
    for done, exaggeration in enumerate(_EXAGGERATIONS):
        checkpoint(done / len(_EXAGGERATIONS))
        if done % _ROUNDS_FOR_A_TREE == 0:
            tree = build_tree(as_floats(places[:, :3]), _LEAF_SIZE)
        closeness = _forces(graph, tree, places, pull, push)
        # The learning rate is the number of points over the exaggeration (Belkina and others 2019).
        _step(places, pull, push, len(places) / exaggeration / closeness, gains, velocity)
        yield places


def _forces(graph: Affinities, tree: KDTree, places: Singles, pull: Singles, push: Singles) -> float:
    """Fill in the pull and the push on each point, and give the total closeness of all pairs."""
    slotted = np.take(places, tree.order, axis=0)
    boxes = np.empty((len(tree.start), _SIDE + 1), np.float32)
    _fit_boxes(slotted, tree.start, tree.stop, boxes)
    groups = max(1, tree.first_leaf >> _GROUP_LEVELS)

    def part(first: int, last: int) -> float:
        _attract(graph, places, pull, first * len(places) // groups, last * len(places) // groups)
        return _repel(slotted, tree.order, tree.start, tree.stop, boxes, groups, push, first, last)

    return sum(in_parts(part, groups, _GROUPS_IN_A_PART))


@kernel
def _gaussian_weights(squares: Floats, entropy: float) -> Singles:
    """For each row, exp(-sharpness * square), adding up to 1, with the sharpness that gives this entropy."""
    weights = np.empty(squares.shape, np.float32)
    for row in range(len(squares)):
        low, high = 0.0, math.inf
        sharpness = 3.0 / max(squares[row, squares.shape[1] // 2], 1e-12)
        for _ in range(64):
            total = mean = spread = 0.0
            for rank in range(squares.shape[1]):
                weight = weights[row, rank] = np.exp(np.float32(-sharpness * squares[row, rank]))
                total += weight
                mean += weight * squares[row, rank]
                spread += weight * squares[row, rank] ** 2
            mean /= total
            excess = math.log(total) + sharpness * mean - entropy
            if abs(excess) < 1e-5:
                break
            low, high = (sharpness, high) if excess > 0 else (low, sharpness)
            newton = sharpness + excess / (sharpness * (spread / total - mean**2))
            if low < newton < min(high, 8 * sharpness):
                sharpness = newton
            else:
                sharpness = min((low + high) / 2, 8 * sharpness)
        for rank in range(squares.shape[1]):
            weights[row, rank] /= total
    return weights


@summing_kernel
def _attract(graph: Affinities, places: Singles, pull: Singles, first: int, last: int) -> None:
    starts, ends, weights = graph
    most = 0
    for node in range(first, last):
        most = max(most, starts[node + 1] - starts[node])
    whole, copied = places.view(np.complex128), np.zeros(most + _LANES, np.complex128)
    near = copied.view(np.float32)
    for node in range(first, last):
        x, y, z = places[node, 0], places[node, 1], places[node, 2]
        start, count = np.uint64(starts[node]), starts[node + 1] - starts[node]
        for rank in range(count):
            copied[rank] = whole[ends[start + np.uint64(rank)], 0]
        sum_x = sum_y = sum_z = np.float32(0)
        for rank in range((count + _LANES - 1) // _LANES * _LANES):
            weight = weights[start + np.uint64(rank)] if rank < count else np.float32(0)
            dx, dy, dz = x - near[4 * rank], y - near[4 * rank + 1], z - near[4 * rank + 2]
            zero = near[4 * rank + 3]  # Read too, as a loop that skips numbers is vectorized poorly.
            force = weight / (np.float32(1) + dx * dx + dy * dy + dz * dz + zero)
            sum_x += force * dx
            sum_y += force * dy
            sum_z += force * dz
        pull[node, 0], pull[node, 1], pull[node, 2] = sum_x, sum_y, sum_z


@kernel
def _fit_boxes(slotted: Singles, start: Ints, stop: Ints, boxes: Singles) -> None:
    for node in range(len(boxes) - 1, 0, -1):
        mass, side = stop[node] - start[node], 0.0
        for axis in range(3):
            low, high, total = math.inf, -math.inf, 0.0
            if 2 * node >= len(boxes):
                for slot in range(start[node], stop[node]):
                    low, high = min(low, slotted[slot, axis]), max(high, slotted[slot, axis])
                    total += slotted[slot, axis]
            else:
                for child in (2 * node, 2 * node + 1):
                    low, high = min(low, boxes[child, _LOW + axis]), max(high, boxes[child, _HIGH + axis])
                    total += boxes[child, _MIDDLE + axis] * boxes[child, _MASS]
            boxes[node, _LOW + axis], boxes[node, _HIGH + axis] = low, high
            boxes[node, _MIDDLE + axis] = total / mass
            side = max(side, high - low)
        boxes[node, _MASS], boxes[node, _SIDE] = mass, side**2


@summing_kernel
def _repel(
    slotted: Singles,
    order: Ints,
    start: Ints,
    stop: Ints,
    boxes: Singles,
    groups: int,
    push: Singles,
    first: int,
    last: int,
) -> float:
    """The push on the points of some groups, and their total closeness to all other points."""
    masses = np.empty((4, len(slotted) + _LANES), np.float32)
    stack = np.empty(MAX_DEPTH, np.uint64)
    closeness = np.float64(0)
    for group in range(groups + first, groups + last):
        stack[0], depth, count = ROOT, 1, np.uint64(0)
        while depth:
            depth -= 1
            node, gap = stack[depth], np.float32(_FLAT)
            for axis in range(3):
                middle = boxes[node, _MIDDLE + axis]
                beyond = max(boxes[group, _LOW + axis] - middle, middle - boxes[group, _HIGH + axis])
                gap += max(beyond, np.float32(0)) ** 2
            if boxes[node, _SIDE] < np.float32(_OPENING) * gap:
                for axis in range(4):
                    masses[axis, count] = boxes[node, _MIDDLE + axis]
                count += np.uint64(1)
            elif 2 * node < len(boxes):
                stack[depth], stack[depth + 1] = node + node, node + node + np.uint64(1)
                depth += 2
            else:
                for slot in range(start[node], stop[node]):
                    for axis in range(3):
                        masses[axis, count] = slotted[slot, axis]
                    masses[3, count] = 1
                    count += np.uint64(1)
        while count % np.uint64(_LANES):
            masses[0, count] = masses[1, count] = masses[2, count] = masses[3, count] = 0
            count += np.uint64(1)
        for slot in range(start[group], stop[group]):
            x, y, z = slotted[slot, 0], slotted[slot, 1], slotted[slot, 2]
            sum_x = sum_y = sum_z = total = np.float32(0)
            for entry in range(count):
                dx, dy, dz = x - masses[0, entry], y - masses[1, entry], z - masses[2, entry]
                near = np.float32(1) / (np.float32(1) + dx * dx + dy * dy + dz * dz)
                force = near * masses[3, entry]
                total += force
                force *= near
                sum_x += force * dx
                sum_y += force * dy
                sum_z += force * dz
            push[order[slot], 0], push[order[slot], 1], push[order[slot], 2] = sum_x, sum_y, sum_z
            closeness += total - 1  # The point itself was among the masses.
    return float(closeness)


@kernel
def _step(
    places: Singles, pull: Singles, push: Singles, repulsion: float, gains: Singles, velocity: Singles
) -> None:
    """Descent with momentum, in which a coordinate gains speed for as long as it keeps its direction."""
    for node in range(len(places)):
        for axis in range(3):
            slope = pull[node, axis] / 2 - repulsion * push[node, axis]
            gain, speed = gains[node, axis], velocity[node, axis]
            gains[node, axis] = gain + 0.2 if slope * speed < 0 else gain * 0.8 + 0.01
            speed = _MOMENTUM * speed - gains[node, axis] * slope
            velocity[node, axis] = min(max(speed, -_LONGEST_STEP), _LONGEST_STEP)
            places[node, axis] += velocity[node, axis]
