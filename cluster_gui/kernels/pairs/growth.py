"""DBSCAN's growth of clusters, by measuring the queued points against those that are still free.

A border point with few neighbors is not searched for: counting them has listed them all.
"""

import numpy as np

from cluster_gui.core.arrays import NOISE, Flags, Ints, as_ints
from cluster_gui.core.progress import checkpoint, portion
from cluster_gui.kernels.jit import borrowing_kernel, inline_kernel
from cluster_gui.kernels.pairs.tiles import SHUT, Band, Pairs, Tile, gate_for, measured, passing, sweep
from cluster_gui.kernels.parallel import in_parts, one_blas_thread
from cluster_gui.kernels.search.expansion import Expansion

_NARROWING = 4  # The queue is often short, so its tiles are this much lower and wider than the usual ones.
_STALE_SHARE = 0.2  # The bands of free points are cut anew once this share of them is claimed.
_MOST_LISTED = 32  # Neighbors of a point, which keeps the memory linear.


class PairExpansion(Expansion):
    def __init__(self, pairs: Pairs, limit: float, min_samples: int, one_by_one: bool) -> None:
        neighbors, lists = _count_neighbors(pairs, limit, max(min_samples, 2))
        super().__init__(neighbors >= min_samples)
        self._pairs, self._limit = pairs, limit
        self._batch = 1 if one_by_one else max(1, pairs.width // _NARROWING)
        self._accompanied = neighbors > 1
        is_listed = self._accompanied & ~self.core & (neighbors <= lists.shape[1])
        self._listed, self._lists = np.flatnonzero(is_listed), lists[is_listed]
        self._free = self._accompanied & ~is_listed
        self._labels = np.full(len(pairs), NOISE)
        self._queue = np.empty(self.core_count, np.int64)
        self._queued = 0
        self._seeds = (row for row in np.flatnonzero(self.core) if self._labels[row] == NOISE)
        self._cut_bands()

    def advance(self, expanded: int) -> None:
        with one_blas_thread():
            self._serve(expanded)

    def _serve(self, expanded: int) -> None:
        while self.expanded < expanded:
            checkpoint()
            if self.expanded == self._queued:
                self.cluster_count += 1
                self._claim(np.array([next(self._seeds)]))
            served = self._queue[self.expanded : min(self._queued, self.expanded + self._batch)]
            self.expanded += len(served)
            if self._accompanied[served[0]] and self._bands:
                self._claim(self._reached_from(self._pairs.band(served)))

    def last_served(self) -> int:
        return int(self._queue[self.expanded - 1])

    def frontier(self) -> Ints:
        return self._queue[self.expanded : self._queued].copy()

    def _claims(self) -> Ints:
        """Clusters grow one after another, so the lowest that is near a listed point reached it first."""
        labels, offers = self._labels.copy(), np.full(len(self._labels), self.cluster_count)
        served = self._queue[: self.expanded]
        offers[served] = labels[served]
        lowest = offers[self._lists].min(axis=1)
        labels[self._listed] = np.where(lowest < self.cluster_count, lowest, NOISE)
        return labels

    def _reached_from(self, served: Band) -> Ints:
        def reached(band: int, _: int) -> Ints:
            tile = self._pairs.tile(served, self._bands[band])
            was_free = self._free[tile.those]
            _take_within(tile, self._limit, self._free)
            return as_ints(tile.those[was_free & ~self._free[tile.those]])

        return np.concatenate(in_parts(reached, len(self._bands), 1))

    def _claim(self, rows: Ints) -> None:
        self._labels[rows], self._free[rows] = self.cluster_count - 1, False
        cores = rows[self.core[rows]]
        self._queue[self._queued : self._queued + len(cores)] = cores
        self._queued += len(cores)
        self._claims_to_recut -= np.count_nonzero(self._accompanied[rows])
        if self._claims_to_recut < 0:
            self._cut_bands()

    def _cut_bands(self) -> None:
        rows = np.flatnonzero(self._free)
        self._bands = self._pairs.bands(rows, self._pairs.width * _NARROWING)
        self._claims_to_recut = _STALE_SHARE * len(rows)


def _count_neighbors(pairs: Pairs, limit: float, enough: int) -> tuple[Ints, Ints]:
    """For each point, those within the reduced distance `limit`, itself included, or at least `enough`.

    Also a list of the first few, filled up with the point itself.
    """
    counts = np.zeros(len(pairs), np.int64)
    lists = np.repeat(np.arange(len(pairs))[:, None], min(enough - 1, _MOST_LISTED), axis=1)

    def visit(these: Band, those: Band) -> None:
        short = [band.rows[counts[band.rows] < enough] for band in (these, those)]
        if these is those or len(short[0]) + len(short[1]) > 0.8 * len(these.rows):
            _count(pairs.tile(these, those), these is not those, limit, enough, counts, lists)
            return
        for rows, others in zip(short, (those, these), strict=True):
            if len(rows):
                _count(pairs.tile(pairs.band(rows), others), False, limit, enough, counts, lists)

    with portion(0.0, 0.0):
        sweep(pairs.bands(pairs.order), visit)
    return counts, lists


@borrowing_kernel
def _count(tile: Tile, mutual: bool, limit: float, enough: int, counts: Ints, lists: Ints) -> None:
    gate = gate_for(tile, limit)
    for column, other in enumerate(tile.those):
        tile.gates[column] = gate if mutual and counts[other] < enough else SHUT
    for row, point in enumerate(tile.these):
        for hit in range(passing(tile, row, gate if counts[point] < enough else SHUT)):
            column = tile.passed[hit]
            if (counts[point] < enough or tile.gates[column] != SHUT) and measured(
                tile, row, column
            ) <= limit:
                other = tile.those[column]
                _add_neighbor(counts, lists, point, other)
                if mutual:
                    _add_neighbor(counts, lists, other, point)
                    if counts[other] >= enough:
                        tile.gates[column] = SHUT


@inline_kernel
def _add_neighbor(counts: Ints, lists: Ints, point: int, neighbor: int) -> None:
    if counts[point] < lists.shape[1]:
        lists[point, counts[point]] = neighbor
    counts[point] += 1


@borrowing_kernel
def _take_within(tile: Tile, limit: float, free: Flags) -> None:
    """The columns' points that are within `limit` of some row's cease to be free."""
    for column, other in enumerate(tile.those):
        tile.gates[column] = gate_for(tile, limit) if free[other] else SHUT
    for row in range(len(tile.these)):
        for hit in range(passing(tile, row, SHUT)):
            column = tile.passed[hit]
            if measured(tile, row, column) <= limit:
                free[tile.those[column]], tile.gates[column] = False, SHUT
