"""The walk of OPTICS, in which the point of least reachability always comes next.

A k-d tree knows the least and greatest reachability that waits below each node. The first finds the next
point, and the second spares every box that a point cannot improve. With a table of distances, all boxes are
the same and only the core distance prunes.

Most of what a point offers to far ones is undercut before it counts. So it makes offers up to a *horizon*
only, and widens that when the walk is about to take a step as long as the least offer that it postponed.
"""

import math
from typing import NamedTuple

import numpy as np

from cluster_gui.core.arrays import NOISE, Floats, Ints, as_ints
from cluster_gui.core.progress import checkpoint
from cluster_gui.data.geometry import Geometry
from cluster_gui.kernels.blocks import lowest_up_to
from cluster_gui.kernels.distances import (
    TIE,
    Norm,
    is_nearer,
    reduced_to_block,
    slowness,
    to_distance,
    to_reduced,
)
from cluster_gui.kernels.distinct import distinct_rows
from cluster_gui.kernels.jit import borrowing_kernel, inline_kernel, kernel
from cluster_gui.kernels.lanes import (
    MASK_BITS,
    WIDTH,
    at_most,
    greater,
    greatest_lane,
    least_lane,
    lesser,
    load,
    lowest_bit,
    spread,
)
from cluster_gui.kernels.merges import snap
from cluster_gui.kernels.search.kdtree import MAX_DEPTH, ROOT, KDTree, build_tree, reduced_to_box
from cluster_gui.kernels.tournament import TOP, Tournament, build_tournament, precedes, set_key

_WORK_IN_A_CALL = 300_000  # Nodes visited, times columns.
_NEIGHBORS_AT_ONCE = 2_000_000
_LEAF_SIZE = 32
_WIDENING = 4.0  # A horizon is this many times the least offer within it, in reduced distances.
_NONE = -1.0  # Less than any distance.
_WALKED = math.nan  # A reachability that every comparison passes over.


class _Waiting(NamedTuple):
    """Reduced reachabilities: of each slot, and then the extremes of each node."""

    reach: Floats
    sources: Ints  # The place in the order of the slot's predecessor. Of equal offers, the earliest holds.
    least: Floats
    first_row: Ints  # The lowest row that has the least.
    greatest: Floats


class _Walked(NamedTuple):
    """By place in the order."""

    order: Ints
    horizons: Floats
    postponed: Tournament  # No offer beyond the horizon is less than this.


class _Points(NamedTuple):
    """By row."""

    slots: Ints
    least_offers: Floats  # The reduced core distance; infinite for a repeat, which has nothing new to offer.
    reach: Floats
    predecessors: Ints


class Walk:
    """The first `done` of `order` are walked. The other arrays are by point.

    If it `postpones`, they are final for the walked points, but may be too high for the waiting ones.
    """

    def __init__(self, geometry: Geometry, min_samples: int, *, postpones: bool) -> None:
        count = len(geometry)
        points, self._norm, self._table = geometry.space()
        self.cores = _core_distances(geometry, min_samples)
        if len(self._table):
            points, self._norm, firsts = np.zeros((count, 1)), Norm(1.0), np.arange(count)
        else:
            firsts = distinct_rows(points).firsts
        self.order, self.done = np.zeros(count, np.int64), 0
        self.reach, self.predecessors = np.full(count, math.inf), np.full(count, NOISE)
        self._tree = build_tree(points, _LEAF_SIZE if 1 < points.shape[1] <= 4 else MASK_BITS)
        self._first_horizon = 0.0 if postpones else math.inf
        least_offers = _least_offers(self.cores, firsts, self._norm)
        self._points = _Points(np.argsort(self._tree.order), least_offers, self.reach, self.predecessors)
        self._walked = _Walked(
            self.order, np.full(count, _NONE), build_tournament(self.reach, np.arange(count))
        )
        nodes = len(self._tree.start)
        least, greatest = np.zeros((2, nodes))
        self._waiting = _Waiting(
            self.reach.copy(), np.zeros(count, np.int64), least, np.zeros(nodes, np.int64), greatest
        )
        _refit_all(self._tree, self._waiting)

    def advance(self, stop: int) -> None:
        scratch = np.empty(2 * MAX_DEPTH, np.int64), np.empty(MASK_BITS)
        state = self._tree, self._table, self._norm, self._waiting, self._walked, self._points, *scratch
        most = _WORK_IN_A_CALL // slowness(self._norm.p)
        while self.done < stop:
            checkpoint()
            self.done = _walk(*state, self._first_horizon, self.done, stop, most)


def _core_distances(geometry: Geometry, min_samples: int) -> Floats:
    cores = np.full(len(geometry), math.inf)
    if min_samples <= len(geometry):
        search = geometry.search()
        for points in np.array_split(search.order, 1 + len(geometry) * min_samples // _NEIGHBORS_AT_ONCE):
            cores[points] = search.neighbors(min_samples, as_ints(points))[0][:, -1]
    return cores


@kernel
def _least_offers(cores: Floats, firsts: Ints, norm: Norm) -> Floats:
    offers = np.full(len(cores), math.inf)
    for row in firsts:
        offers[row] = to_reduced(cores[row], norm)
    return offers


@inline_kernel
def _refit(tree: KDTree, waiting: _Waiting, node: int) -> None:
    if node < tree.first_leaf:
        least, first_row = waiting.least, waiting.first_row
        left, right = 2 * node, 2 * node + 1
        winner = right if precedes(least[right], first_row[right], least[left], first_row[left]) else left
        least[node], first_row[node] = least[winner], first_row[winner]
        waiting.greatest[node] = max(waiting.greatest[left], waiting.greatest[right])
        return
    start, stop = tree.start[node], tree.stop[node]
    lows, highs = spread(math.inf), spread(_NONE)
    for first in range(start, stop, WIDTH):
        values = load(waiting.reach, (first,), stop - first, _WALKED)
        lows, highs = lesser(values, lows), greater(values, highs)
    lowest, highest = least_lane(lows), greatest_lane(highs)
    slot = lowest_up_to(waiting.reach, start, stop, lowest, tree.order, start)
    waiting.least[node], waiting.greatest[node] = lowest, highest
    waiting.first_row[node] = len(tree.order) if highest == _NONE else tree.order[slot]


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
    walked: _Walked,
    points: _Points,
    stack: Ints,
    block: Floats,
    first_horizon: float,
    done: int,
    stop: int,
    most_work: int,
) -> int:
    """Gives how many points are walked by then."""
    work = 0
    while done < stop and work < most_work:
        place, due = walked.postponed.items[TOP], walked.postponed.keys[TOP]
        is_new = due == math.inf or is_nearer(waiting.least[ROOT], due)
        if is_new:
            place, done = done, done + 1
            walked.order[place] = waiting.first_row[ROOT]
        row = walked.order[place]
        own, core = points.slots[row], points.least_offers[row]
        if is_new:
            waiting.reach[own], due = _WALKED, max(core, first_horizon)
        served, horizon, postponed = walked.horizons[place], _WIDENING * due, math.inf
        stack[0], depth = ROOT, 1
        while depth:
            depth -= 1
            node = stack[depth]
            if node < 0:  # Its children have been visited.
                _refit(tree, waiting, -node)
                continue
            work += len(tree.axes)
            bound = max(core, reduced_to_box(tree.low, tree.high, node, tree.points, own, norm.p))
            if not (is_new and tree.start[node] <= own < tree.stop[node]):
                greatest = waiting.greatest[node]
                if not is_nearer(bound, greatest) if is_new else is_nearer(greatest, bound):
                    continue
                if bound > horizon:
                    postponed = min(postponed, bound)
                    continue
            if node < tree.first_leaf:
                stack[depth], stack[depth + 1], stack[depth + 2] = -node, 2 * node, 2 * node + 1
                depth += 3
            elif bound > served:
                _offer(tree, table, norm, waiting, points, row, place, node, block)
                stack[depth], depth = -node, depth + 1
        walked.horizons[place] = horizon
        set_key(walked.postponed, place, postponed, place)
    return done


@inline_kernel
def _offer(
    tree: KDTree,
    table: Floats,
    norm: Norm,
    waiting: _Waiting,
    points: _Points,
    row: int,
    place: int,
    leaf: int,
    block: Floats,
) -> None:
    """From the row at this place in the order, to the waiting points of a leaf."""
    start, stop, core = tree.start[leaf], tree.stop[leaf], points.least_offers[row]
    if len(table):
        for slot in range(start, stop):
            block[slot - start] = table[row, tree.order[slot]]
    else:
        reduced_to_block(tree.points, points.slots[row], tree.axes, start, stop, norm.p, block)
    takers = 0
    for first in range(0, stop - start if core < math.inf else 0, WIDTH):
        left = stop - start - first
        offers = greater(load(block, (first,), left, 0.0), spread(core)) * spread(1.0 - TIE)
        takers |= at_most(offers, load(waiting.reach, (start + first,), left, _WALKED)) << first
    while takers:
        slot, takers = start + lowest_bit(takers), takers & (takers - 1)
        offered, other = max(core, block[slot - start]), tree.order[slot]
        if is_nearer(offered, waiting.reach[slot]) or place < waiting.sources[slot]:
            waiting.reach[slot], waiting.sources[slot] = snap(offered), place
            points.reach[other], points.predecessors[other] = to_distance(offered, norm), row
