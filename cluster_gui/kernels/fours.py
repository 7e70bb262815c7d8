"""The pieces of a product on tiles of four by four.

A tile does sixteen multiplications for each eight numbers that it reads, which keeps the processor busy.
"""

from cluster_gui.core.arrays import AnyArray
from cluster_gui.kernels.jit import inline_kernel

TILE = 4

Four = tuple[float, float, float, float]


@inline_kernel
def across(table: AnyArray, row: int, first: int) -> Four:
    return table[row, first], table[row, first + 1], table[row, first + 2], table[row, first + 3]


@inline_kernel
def down(table: AnyArray, first: int, slot: int) -> Four:
    return table[first, slot], table[first + 1, slot], table[first + 2, slot], table[first + 3, slot]


@inline_kernel
def plus_dot(total: float, these: Four, those: Four) -> float:
    return total + these[0] * those[0] + these[1] * those[1] + these[2] * those[2] + these[3] * those[3]


@inline_kernel
def plus_multiple(sums: Four, factor: float, values: Four) -> Four:
    a, b, c, d = sums
    return a + factor * values[0], b + factor * values[1], c + factor * values[2], d + factor * values[3]
