"""Partitioning around medoids on a table of distances: BUILD, then FasterPAM's eager swaps."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from cluster_gui.core.arrays import Floats, Ints
from cluster_gui.core.progress import checkpoint
from cluster_gui.kernels.distances import (
    TIE,
    TOLERANCE,
    is_nearer,
)
from cluster_gui.kernels.jit import inline_kernel, kernel, summing_kernel

_CELLS_IN_A_CALL = 5_000_000
_NO_SWAP = -1


class Swap(NamedTuple):
    cluster: int
    old: int
    new: int
    change: float


class _Ranking(NamedTuple):
    """Each row's nearest medoid, the distance to it, and the distance to the runner-up."""

    owner: Ints
    nearest: Floats
    second: Floats


class Pam:
    def __init__(self, table: Floats) -> None:
        count = len(table)
        self.table = table
        self.medoids = np.empty(0, np.int64)
        self._ranking = _Ranking(
            np.zeros(count, np.int64), np.full(count, math.inf), np.full(count, math.inf)
        )
        self._gains = np.full(count, math.inf)

    @property
    def labels(self) -> Ints:
        return self._ranking.owner

    @property
    def total(self) -> float:
        """The sum of the rows' distances to their medoids."""
        return float(self._ranking.nearest.sum())

    def build(self, k: int) -> None:
        """Add the row that lowers the total most, until there are `k` medoids or no row differs from them."""
        nearest = self._ranking.nearest
        while len(self.medoids) < k and nearest.any():
            checkpoint()
            if len(self.medoids):
                row = _greatest_gain(self.table, nearest, self._gains)
            else:
                totals = self.table.sum(axis=1)
                row = int((totals <= totals.min() * (1.0 + TOLERANCE)).argmax())
            self.add(row)

    def add(self, row: int) -> None:
        owner, nearest, second = self._ranking
        owner[self.table[row] < nearest * (1.0 - TIE)] = len(self.medoids)
        np.minimum(second, np.maximum(nearest, self.table[row]), out=second)
        np.minimum(nearest, self.table[row], out=nearest)
        self.medoids = np.append(self.medoids, row)

    def best_swaps(self) -> Iterator[Swap]:
        """Classic PAM: each round makes the best swap of all. Ties go by medoid, then by row."""
        while True:
            changes, margin = swap_changes(self.table, self.medoids).T, TOLERANCE * self.total
            if changes.min() >= -margin:
                return
            cluster, row = divmod(int((changes <= changes.min() + margin).argmax()), len(self.table))
            swap = Swap(cluster, int(self.medoids[cluster]), row, float(changes[cluster, row]))
            self.medoids[cluster] = row
            _rank_again(self.table, self.medoids, self._ranking, swap.old, swap.new)
            yield swap

    def swaps(self) -> Iterator[Swap]:
        """Go round the rows, making each swap that lowers the total, until a whole round finds none."""
        count = len(self.table)
        row, untried, changes = 0, count, np.empty(len(self.medoids))
        while untried:
            checkpoint()
            most = min(untried, count - row, max(1, _CELLS_IN_A_CALL // count))
            found, cluster = _first_swap(self.table, self._ranking, changes, row, row + most, self.total)
            untried, row = untried - (found + 1 - row), (found + 1) % count
            if cluster != _NO_SWAP:
                swap = Swap(cluster, int(self.medoids[cluster]), found, float(changes[cluster]))
                self.medoids[cluster], untried = found, count - 1
                _rank_again(self.table, self.medoids, self._ranking, swap.old, swap.new)
                yield swap


def swap_changes(table: Floats, medoids: Ints) -> Floats:
    """What putting each row in each medoid's place would add to the total."""
    count = len(table)
    ranking = _Ranking(np.zeros(count, np.int64), np.full(count, math.inf), np.full(count, math.inf))
    _rank_again(table, medoids, ranking, 0, 0)
    changes = np.empty((count, len(medoids)))
    for row in range(count):
        checkpoint()
        _first_swap(table, ranking, changes[row], row, row + 1, 0.0)
    return changes


@kernel
def _greatest_gain(table: Floats, nearest: Floats, gains: Floats) -> int:
    """A row's gain only shrinks as medoids are added, so an old one that is too low needs no update."""
    leader = 0
    for row in range(len(table)):
        if gains[row] > gains[leader]:
            leader = row
    greatest = gains[leader] = _gain(table[leader], nearest)
    for row in range(len(table)):
        if gains[row] >= greatest * (1.0 - TOLERANCE):
            gains[row] = _gain(table[row], nearest)
            greatest = max(greatest, gains[row])
    for row in range(len(table)):
        if gains[row] >= greatest * (1.0 - TOLERANCE):
            return row
    return leader


@summing_kernel
def _gain(distances: Floats, nearest: Floats) -> float:
    gain = 0.0
    for other in range(len(distances)):
        saving = nearest[other] - distances[other]
        gain += saving if saving > 0.0 else 0.0
    return gain


@kernel
def _first_swap(
    table: Floats, ranking: _Ranking, changes: Floats, start: int, stop: int, total: float
) -> tuple[int, int]:
    """The first of the rows that should replace a medoid, and that medoid's cluster; else the last row."""
    margin = TOLERANCE * total
    for row in range(start, stop):
        _changes_of_swaps(table[row], ranking, changes)
        best, least = _NO_SWAP, 0.0
        for cluster in range(len(changes)):
            if changes[cluster] < least - margin:
                best, least = cluster, changes[cluster]
        if best != _NO_SWAP:
            return row, best
    return stop - 1, _NO_SWAP


@inline_kernel
def _changes_of_swaps(distances: Floats, ranking: _Ranking, changes: Floats) -> None:
    """Rows nearer to the newcomer gain whichever medoid leaves; the others lose only if theirs does."""
    owner, nearest, second = ranking
    gain = _gain(distances, nearest)
    for cluster in range(len(changes)):
        changes[cluster] = -gain
    for other in range(len(distances)):
        changes[np.uint64(owner[other])] += max(min(distances[other], second[other]) - nearest[other], 0.0)


@kernel
def _rank_again(table: Floats, medoids: Ints, ranking: _Ranking, old: int, new: int) -> None:
    """Update the rows that had medoid `old`, or have medoid `new`, among their two nearest."""
    owner, nearest, second = ranking
    for row in range(len(table)):
        if not is_nearer(second[row], min(table[old, row], table[new, row])):
            nearest[row], second[row] = math.inf, math.inf
            for cluster in range(len(medoids)):
                distance = table[medoids[cluster], row]
                second[row] = min(second[row], max(nearest[row], distance))
                if is_nearer(distance, nearest[row]):
                    owner[row], nearest[row] = cluster, distance
