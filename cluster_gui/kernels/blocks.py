"""Questions about the first `count` values of a block of distances, answered without a branch on any."""

import math

from cluster_gui.core.arrays import Floats, Ints
from cluster_gui.kernels.distances import TIE
from cluster_gui.kernels.jit import inline_kernel
from cluster_gui.kernels.lanes import (
    MASK_BITS,
    WIDTH,
    at_most,
    count_bits,
    least_lane,
    lesser,
    load,
    lowest_bit,
    spread,
)

_NO_ROW = 1 << 62


@inline_kernel
def least_value(block: Floats, count: int) -> float:
    """Infinity if there are none."""
    least = spread(math.inf)
    for first in range(0, count, WIDTH):
        least = lesser(load(block, (first,), count - first, math.inf), least)
    return least_lane(least)


@inline_kernel
def mask_up_to(block: Floats, start: int, count: int, limit: float) -> int:
    """A bit for each value that is at most `limit`, among the MASK_BITS from `start` on."""
    mask = 0
    for first in range(start, min(count, start + MASK_BITS), WIDTH):
        mask |= at_most(load(block, (first,), count - first, math.nan), spread(limit)) << (first - start)
    return mask


@inline_kernel
def count_up_to(block: Floats, count: int, limit: float) -> int:
    """How many are at most `limit`."""
    within = 0
    for first in range(0, count, WIDTH):
        within += count_bits(at_most(load(block, (first,), count - first, math.nan), spread(limit)))
    return within


@inline_kernel
def first_up_to(block: Floats, count: int, limit: float) -> int:
    """The place of the first that is at most `limit`, or 0 if none is."""
    for start in range(0, count, MASK_BITS):
        mask = mask_up_to(block, start, count, limit)
        if mask:
            return start + lowest_bit(mask)
    return 0


@inline_kernel
def first_nearest(block: Floats, count: int) -> int:
    """The place of the least, or of the first that ties with it."""
    return first_up_to(block, count, least_value(block, count) * (1.0 + TIE))


@inline_kernel
def lowest_up_to(block: Floats, start: int, stop: int, limit: float, rows: Ints, first_row: int) -> int:
    """Of the places with a value of at most `limit`, the one with the lowest row; `start` if there is none.

    The rows of the places are in `rows` from `first_row` on.
    """
    best, lowest = start, _NO_ROW
    for first in range(start, stop, MASK_BITS):
        mask = mask_up_to(block, first, stop, limit)
        while mask:
            place, mask = first + lowest_bit(mask), mask & (mask - 1)
            if rows[first_row + place - start] < lowest:
                best, lowest = place, rows[first_row + place - start]
    return best
