"""Eight floats at a time, for kernels that work on short runs such as the leaves of a tree.

The compiler gives a loop vector instructions only from a few dozen items on, and never for a minimum. Here
each operation is defined in NumPy; in a kernel, its counterpart in `instructions.py` takes its place. Each
lane's arithmetic is that of a single float, digit for digit.
"""

from typing import Any

import numpy as np

from cluster_gui.core.arrays import AnyArray

WIDTH = 8
MASK_BITS = 64

Lanes = Any  # WIDTH floats, which have + - * and /. They cannot be passed into or out of compiled code.


def load(array: AnyArray, index: tuple[int, ...], count: int, padding: float) -> Lanes:
    """The array's values from `index` on, along its last axis; past `count`, the `padding`.

    Integers keep their bits, for `equal_to`.
    """
    values = _run(array, index, count).view(np.float64)
    return np.append(values, np.full(WIDTH - len(values), padding))


def store(array: AnyArray, index: tuple[int, ...], count: int, lanes: Lanes) -> None:
    """The inverse of `load`. Nothing is written past `count`."""
    _run(array, index, count)[:] = lanes[:count]


def _run(array: AnyArray, index: tuple[int, ...], count: int) -> AnyArray:
    line: AnyArray = array[index[:-1]]
    return line[index[-1] : index[-1] + min(count, WIDTH)]


def spread(value: float) -> Lanes:
    return np.full(WIDTH, value)


def lane_of(lanes: Lanes, place: int) -> float:
    return float(lanes[place])


def lesser(one: Lanes, other: Lanes) -> Lanes:
    """The `other` where `one` is NaN."""
    return np.where(one < other, one, other)


def greater(one: Lanes, other: Lanes) -> Lanes:
    """The `other` where `one` is NaN."""
    return np.where(one > other, one, other)


def least_lane(lanes: Lanes) -> float:
    return float(lanes.min())


def greatest_lane(lanes: Lanes) -> float:
    return float(lanes.max())


def at_most(lanes: Lanes, limits: Lanes) -> int:
    """A mask with a bit for each lane that is within its limit. A NaN never is."""
    return int(np.packbits(lanes <= limits, bitorder="little")[0])


def equal_to(lanes: Lanes, integer: int) -> int:
    """A mask with a bit for each lane that was loaded from this integer."""
    return int(np.packbits(lanes.view(np.int64) == integer, bitorder="little")[0])


def where(mask: int, chosen: Lanes, other: Lanes) -> Lanes:
    """The `chosen` lanes where the mask has a bit, and the `other` elsewhere."""
    return np.where(mask >> np.arange(WIDTH) & 1, chosen, other)


def lowest_bit(mask: int) -> int:
    """Its place, in a mask that is not empty."""
    return (mask & -mask).bit_length() - 1


def count_bits(mask: int) -> int:
    return (mask % (1 << MASK_BITS)).bit_count()
