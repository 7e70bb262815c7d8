"""The two products of a round that grow with the square of the columns, on tiles of four axes by four.

Points come as `gaps` from a mean, with a row for each axis and a slot for each point.
"""

from cluster_gui.core.arrays import Floats
from cluster_gui.kernels.fours import TILE, across, down, plus_dot, plus_multiple
from cluster_gui.kernels.jit import inline_kernel, summing_kernel
from cluster_gui.kernels.scratch import block_rows

SLOTS = 256  # Points in a block.
LANES = 16  # Slots that vector instructions take at once.
_STRIDE = SLOTS + 8  # Rows at a fixed distance, which the compiler can see do not overlap.


@summing_kernel
def subtract_whitened_squares(whitener: Floats, gaps: Floats, count: int, logs: Floats) -> None:
    """Take from `logs` half the squares of the first `count` whitened axes, a multiple of `TILE`."""
    whitened = block_rows(1, TILE * _STRIDE)[0]
    for axis in range(0, count, TILE):
        for slot in range(TILE * _STRIDE):
            whitened[slot] = 0.0
        for other in range(0, axis + TILE, TILE):
            a, b = across(whitener, axis, other), across(whitener, axis + 1, other)
            c, d = across(whitener, axis + 2, other), across(whitener, axis + 3, other)
            for slot in range(SLOTS):
                values = down(gaps, other, slot)
                whitened[slot] = plus_dot(whitened[slot], a, values)
                whitened[_STRIDE + slot] = plus_dot(whitened[_STRIDE + slot], b, values)
                whitened[2 * _STRIDE + slot] = plus_dot(whitened[2 * _STRIDE + slot], c, values)
                whitened[3 * _STRIDE + slot] = plus_dot(whitened[3 * _STRIDE + slot], d, values)
        for line in range(TILE):
            for slot in range(SLOTS):
                logs[slot] -= 0.5 * whitened[line * _STRIDE + slot] ** 2


@summing_kernel
def add_products(gaps: Floats, shares: Floats, count: int, firsts: Floats, seconds: Floats) -> None:
    """Add the moments of the first `count` slots. Of `seconds`, only the lower triangle is meant."""
    columns, weighted = len(gaps), block_rows(TILE, SLOTS)
    tiled = columns // TILE * TILE
    for axis in range(columns):
        line, total = weighted[axis % TILE], 0.0
        for slot in range(count):
            line[slot] = shares[slot] * gaps[axis, slot]
            total += line[slot]
        firsts[axis] += total
        if axis >= tiled:
            for other in range(axis + 1):
                total = 0.0
                for slot in range(count):
                    total += line[slot] * gaps[other, slot]
                seconds[axis, other] += total
        elif axis % TILE == TILE - 1:
            for other in range(0, axis, TILE):
                _add_tile(weighted, gaps, count, axis + 1 - TILE, other, seconds)


@inline_kernel
def _add_tile(weighted: Floats, gaps: Floats, count: int, axis: int, other: int, seconds: Floats) -> None:
    a = b = c = d = (0.0, 0.0, 0.0, 0.0)
    for slot in range(count):
        values = down(gaps, other, slot)
        a, b = plus_multiple(a, weighted[0, slot], values), plus_multiple(b, weighted[1, slot], values)
        c, d = plus_multiple(c, weighted[2, slot], values), plus_multiple(d, weighted[3, slot], values)
    for line, sums in enumerate((a, b, c, d)):
        for step in range(TILE):
            seconds[axis + line, other + step] += sums[step]
