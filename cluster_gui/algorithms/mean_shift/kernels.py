"""Moving seeds to the mean of the points around them, with a k-d tree whose nodes know their sums."""

from functools import partial

import numpy as np

from cluster_gui.core.arrays import Floats, Ints, as_floats, as_ints
from cluster_gui.core.progress import checkpoint
from cluster_gui.kernels.distances import EUCLIDEAN, TOLERANCE, distance_table, reach, reduced_to_block
from cluster_gui.kernels.jit import kernel, summing_kernel
from cluster_gui.kernels.pairs.products import middle_value
from cluster_gui.kernels.parallel import in_parts
from cluster_gui.kernels.search.kdtree import MAX_DEPTH, ROOT, KDTree, build_tree, reduced_to_box

SETTLED = 1e-3  # Of the bandwidth. A seed that moves no farther has arrived.
_WORK_IN_A_PART = 20_000_000


class Climb:
    """Seeds on their way uphill. `counts` are the points that each one's last window held."""

    def __init__(self, points: Floats, seeds: Floats, bandwidth: float) -> None:
        self._origin, self._bandwidth = middle_value(points), bandwidth
        self._tree = build_tree(points - self._origin)
        self._sums = _node_sums(self._tree)
        self._seeds = seeds - self._origin
        self.counts = np.zeros(len(seeds), np.int64)
        self.moving = np.arange(len(seeds))

    @property
    def seeds(self) -> Floats:
        return as_floats(self._seeds + self._origin)

    def shift(self) -> None:
        before, limit = self._seeds[self.moving], reach(self._bandwidth, EUCLIDEAN)
        work = partial(_shift, self._tree, self._sums, limit, self._seeds, self.counts, self.moving)
        in_parts(work, len(self.moving), max(1, min(512, _WORK_IN_A_PART // self._tree.points.size)))
        steps = np.linalg.norm(self._seeds[self.moving] - before, axis=1)
        self.moving = self.moving[steps > SETTLED * self._bandwidth]

    def modes(self) -> Ints:
        """The seeds, most crowded first, that have no such seed before them within the bandwidth."""
        waiting, modes = np.lexsort((*-self._seeds.T[::-1], -self.counts)), []
        waiting = waiting[self.counts[waiting] > 0]
        while len(waiting):
            checkpoint()
            modes.append(waiting[0])
            [gaps] = distance_table(self._seeds[waiting[:1]], self._seeds[waiting], EUCLIDEAN)
            waiting = waiting[gaps > self._bandwidth * (1 + TOLERANCE)]
        return as_ints(modes)


@kernel
def _node_sums(tree: KDTree) -> Floats:
    sums = np.zeros_like(tree.low)
    for node in range(len(sums) - 1, 0, -1):
        for axis in range(sums.shape[1]):
            if node < tree.first_leaf:
                sums[node, axis] = sums[2 * node, axis] + sums[2 * node + 1, axis]
            else:
                for slot in range(tree.start[node], tree.stop[node]):
                    sums[node, axis] += tree.axes[axis, slot]
    return sums


@kernel
def _shift(
    tree: KDTree, sums: Floats, limit: float, seeds: Floats, counts: Ints, moving: Ints, first: int, last: int
) -> None:
    columns = seeds.shape[1]
    stack, total = np.empty(MAX_DEPTH, np.int64), np.empty(columns)
    block = np.empty(len(tree.order) // tree.first_leaf + 1)
    for seed in moving[first:last]:
        total[:] = 0.0
        stack[0], depth, count = ROOT, 1, 0
        while depth:
            depth -= 1
            node = stack[depth]
            if reduced_to_box(tree.low, tree.high, node, seeds, seed, 2.0) > limit:
                continue
            start, stop, farthest = tree.start[node], tree.stop[node], 0.0
            for axis in range(columns):
                at = seeds[seed, axis]
                farthest += max(at - tree.low[node, axis], tree.high[node, axis] - at) ** 2
            if farthest <= limit:
                count += stop - start
                for axis in range(columns):
                    total[axis] += sums[node, axis]
            elif node < tree.first_leaf:
                stack[depth], stack[depth + 1] = 2 * node, 2 * node + 1
                depth += 2
            else:
                reduced_to_block(seeds, seed, tree.axes, start, stop, 2.0, block)
                count += _add_within(tree.axes, start, stop, block, limit, total)
        counts[seed] = count
        for axis in range(columns if count else 0):
            seeds[seed, axis] = total[axis] / count


@summing_kernel
def _add_within(axes: Floats, start: int, stop: int, squares: Floats, limit: float, total: Floats) -> int:
    count, size = 0, np.uint64(stop - start)
    for slot in range(size):
        count += 1 if squares[slot] <= limit else 0
    for axis in range(len(total) if count else 0):
        added = 0.0
        for slot in range(size):
            value = axes[axis, np.uint64(start) + np.uint64(slot)]
            added += value if squares[slot] <= limit else 0.0
        total[axis] += added
    return count
