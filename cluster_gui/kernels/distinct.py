"""Finding equal rows by hashing, in linear time."""

import math
from functools import partial
from typing import NamedTuple

import numpy as np

from cluster_gui.core.arrays import AnyArray, Floats, Ints, as_floats, sample_rows
from cluster_gui.kernels.jit import inline_kernel, kernel
from cluster_gui.kernels.parallel import in_parts

FEW_PILES = 20
_ROWS_IN_A_PILE = 5
_VALUES_IN_A_PART = 30_000
_PARTS_IN_A_BATCH = 8
_LEAST_ROWS_TO_MERGE = 50_000
_HEAVY = 4  # Rows for each distinct one, from which on merging them pays.


class Distinct(NamedTuple):
    """Groups of equal rows, numbered by their first rows."""

    firsts: Ints  # The first row of each group.
    groups: Ints  # The group of each row.
    counts: Ints

    def for_each_row(self, values: Ints) -> Ints:
        """From a value for each group."""
        spread = np.empty_like(self.groups)

        def fill(start: int, stop: int) -> None:
            spread[start:stop] = values[self.groups[start:stop]]

        in_parts(fill, len(spread), _PARTS_IN_A_BATCH * _VALUES_IN_A_PART)
        return spread

    @property
    def are_clusters(self) -> bool:
        """Whether these are just two points, or a few that are each often repeated."""
        return len(self.firsts) <= max(2, min(FEW_PILES, len(self.groups) // _ROWS_IN_A_PILE))


def distinct_rows(points: Floats) -> Distinct:
    """Batch by batch, all cores look up the rows that were seen before, and one enters the rest."""
    count, columns = points.shape
    bits = as_floats(points).view(np.uint64)
    table = np.zeros(2 << count.bit_length(), np.uint32)
    firsts, groups = np.empty((2, count), np.int64)
    known = np.zeros(bits.shape, np.uint64)  # A row for each group: close together, they stay in the cache.
    found, size = 0, max(1, _VALUES_IN_A_PART // columns)
    for start in range(0, count, _PARTS_IN_A_BATCH * size):
        stop = min(start + _PARTS_IN_A_BATCH * size, count)
        in_parts(partial(_look_up, bits, known, table, groups, start), stop - start, size)
        found = _enter(bits, known, table, firsts, groups, found, start, stop)
    return Distinct(firsts[:found], groups, np.bincount(groups))


def heavy_repeats(points: Floats) -> Distinct | None:
    """The groups of equal rows, if there are many rows and a sample promises far fewer groups.

    The rows seen once and twice tell how many groups the sample missed (Chao 1984).
    """
    if len(points) < _LEAST_ROWS_TO_MERGE:
        return None
    counts = distinct_rows(points[sample_rows(len(points), 4 * math.isqrt(len(points)))]).counts
    missed = np.count_nonzero(counts == 1) ** 2 / (2 * np.count_nonzero(counts == 2) + 1)
    return distinct_rows(points) if _HEAVY * (len(counts) + missed) <= len(points) else None


@inline_kernel
def scrambled(code: np.uint64) -> np.uint64:
    for _ in range(2):  # Whole numbers differ in their top bits only, which must reach the bottom.
        code = (code ^ (code >> np.uint64(32))) * np.uint64(0x9E3779B97F4A7C15)
    return code


@inline_kernel
def _unsigned_zero(bits: np.uint64) -> np.uint64:
    """The same number, with -0 as 0."""
    return bits if bits << np.uint64(1) else np.uint64(0)


@inline_kernel
def _are_equal(bits: AnyArray, row: int, known: AnyArray, group: int) -> bool:
    differences = np.uint64(0)
    for axis in range(bits.shape[1]):
        differences |= _unsigned_zero(bits[row, axis]) ^ known[group, axis]
    return not differences


@kernel
def _look_up(
    bits: AnyArray, known: AnyArray, table: AnyArray, groups: Ints, offset: int, start: int, stop: int
) -> None:
    """Give a row its group if that is at its place in the table, and otherwise the place's complement.

    Each loop's reads do not wait for each other, which makes them several times faster.
    """
    rows, seen = range(offset + start, offset + stop), np.empty(stop - start, np.int64)
    for row in rows:
        code = np.uint64(0)
        for axis in range(bits.shape[1]):
            code = scrambled(code ^ _unsigned_zero(bits[row, axis]))
        groups[row] = ~(np.int64(code >> np.uint64(32)) & (len(table) - 1))
    for slot, row in enumerate(rows):
        seen[slot] = np.int64(table[~groups[row]]) - 1
    for slot, row in enumerate(rows):
        is_found = _are_equal(bits, row, known, max(seen[slot], 0)) & (seen[slot] >= 0)
        groups[row] = seen[slot] if is_found else groups[row]


@kernel
def _enter(
    bits: AnyArray,
    known: AnyArray,
    table: AnyArray,
    firsts: Ints,
    groups: Ints,
    found: int,
    start: int,
    stop: int,
) -> int:
    """`table` holds groups, counted from 1, by open addressing. It is never more than half full."""
    for row in range(start, stop):
        if groups[row] >= 0:
            continue
        place = ~groups[row]
        while table[place] and not _are_equal(bits, row, known, int(table[place]) - 1):
            place = (place + 1) & (len(table) - 1)
        if table[place]:
            groups[row] = int(table[place]) - 1
        else:
            table[place], firsts[found], groups[row] = found + 1, row, found
            for axis in range(bits.shape[1]):
                known[found, axis] = _unsigned_zero(bits[row, axis])
            found += 1
    return found
