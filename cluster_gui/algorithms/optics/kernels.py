"""The walk of OPTICS, in which the point of least reachability always comes next.

A k-d tree knows the least and greatest reachability that waits below each node. The first finds the next
point, and the second spares every box that a point cannot improve. With a table of distances, all boxes are
the same and only the core distance prunes.
"""

import math
from typing import NamedTuple

import numpy as np

from cluster_gui.core.arrays import NOISE, Floats, Ints, as_ints
from cluster_gui.core.progress import checkpoint
from cluster_gui.data.geometry import Geometry
from cluster_gui.kernels.distances import Norm, is_nearer, reduced_to_block, to_distance, to_reduced
from cluster_gui.kernels.jit import borrowing_kernel, kernel
from cluster_gui.kernels.merges import snap
from cluster_gui.kernels.search.kdtree import MAX_DEPTH, ROOT, KDTree, build_tree, reduced_to_box
from cluster_gui.kernels.tournament import precedes

_WORK_IN_A_CALL = 40_000_000
_NEIGHBORS_AT_ONCE = 2_000_000
_LEAF_SIZE = 64
_DONE = -1.0


class _Waiting(NamedTuple):
    """Reduced reachabilities: of each slot, and then the extremes of each node."""

    reach: Floats
    least: Floats
    first_row: Ints  # The lowest row that has the least.
    greatest: Floats


class Walk:
    """The first `done` of `order` are walked. The other arrays are by point."""

    def __init__(self, geometry: Geometry, min_samples: int) -> None:
        count = len(geometry)
        points, self._norm, self._table = geometry.space()
        if len(self._table):
            points, self._norm = np.zeros((count, 1)), Norm(1.0)
        self.cores = _core_distances(geometry, min_samples)
        self.order, self.done = np.zeros(count, np.int64), 0
        self.reach, self.predecessors = np.full(count, math.inf), np.full(count, NOISE)
        self._tree = build_tree(points, _LEAF_SIZE)
        self._slots, nodes = np.argsort(self._tree.order), len(self._tree.start)
        self._waiting = _Waiting(
            self.reach.copy(), np.zeros(nodes), np.zeros(nodes, np.int64), np.zeros(nodes)
        )
        _refit_all(self._tree, self._waiting)

    @property
    def next_point(self) -> int:
        return int(self._waiting.first_row[ROOT])

    def advance(self, stop: int) -> None:
        part = max(16, _WORK_IN_A_CALL // self._tree.points.size)
        stack, block = np.empty(2 * MAX_DEPTH, np.int64), np.empty(_LEAF_SIZE)
        while self.done < stop:
            checkpoint()
            order = self.order[self.done : min(self.done + part, stop)]
            known = self._slots, self.cores, self.reach, self.predecessors
            _walk(self._tree, self._table, self._norm, self._waiting, *known, order, stack, block)
            self.done += len(order)


def _core_distances(geometry: Geometry, min_samples: int) -> Floats:
    cores = np.full(len(geometry), math.inf)
    if min_samples <= len(geometry):
        search = geometry.search()
        for points in np.array_split(search.order, 1 + len(geometry) * min_samples // _NEIGHBORS_AT_ONCE):
            cores[points] = search.neighbors(min_samples, as_ints(points))[0][:, -1]
    return cores


@borrowing_kernel
def _refit(tree: KDTree, waiting: _Waiting, node: int) -> None:
    least, first_row, greatest = math.inf, len(tree.order), _DONE
    if node >= tree.first_leaf:
        for slot in range(tree.start[node], tree.stop[node]):
            reach = waiting.reach[slot]
            if reach != _DONE and precedes(reach, tree.order[slot], least, first_row):
                least, first_row = reach, tree.order[slot]
            greatest = max(greatest, reach)
    else:
        for child in range(2 * node, 2 * node + 2):
            if precedes(waiting.least[child], waiting.first_row[child], least, first_row):
                least, first_row = waiting.least[child], waiting.first_row[child]
            greatest = max(greatest, waiting.greatest[child])
    waiting.least[node], waiting.first_row[node], waiting.greatest[node] = least, first_row, greatest


@kernel
def _refit_all(tree: KDTree, waiting: _Waiting) -> None:
    for node in range(len(tree.start) - 1, 0, -1):
        _refit(tree, waiting, node)


@borrowing_kernel
def _walk(
    tree: KDTree,
    table: Floats,
    norm: Norm,
    waiting: _Waiting,
    slots: Ints,
    cores: Floats,
    reach: Floats,
    predecessors: Ints,
    order: Ints,
    stack: Ints,
    block: Floats,
) -> None:
    for place in range(len(order)):
        row = order[place] = waiting.first_row[ROOT]
        own, core = slots[row], to_reduced(cores[row], norm)
        waiting.reach[own] = _DONE
        stack[0], depth = ROOT, 1
        while depth:
            depth -= 1
            node = stack[depth]
            if node < 0:  # Its children have been visited.
                _refit(tree, waiting, -node)
                continue
            start, stop = tree.start[node], tree.stop[node]
            is_changed = start <= own < stop
            bound = max(core, reduced_to_box(tree.low, tree.high, node, tree.points, own, norm.p))
            if not (is_changed or is_nearer(bound, waiting.greatest[node])):
                continue
            if node < tree.first_leaf:
                stack[depth], stack[depth + 1], stack[depth + 2] = -node, 2 * node, 2 * node + 1
                depth += 3
                continue
            reduced_to_block(tree.points, own, tree.axes, start, stop, norm.p, block)
            for slot in range(start, stop):
                other = tree.order[slot]
                offered = max(core, table[row, other] if len(table) else block[slot - start])
                if is_nearer(offered, waiting.reach[slot]):
                    waiting.reach[slot], is_changed = snap(offered), True
                    reach[other], predecessors[other] = to_distance(offered, norm), row
            if is_changed:
                _refit(tree, waiting, node)
