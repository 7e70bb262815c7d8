"""Tables of the distances that are no norms, from each of `these` rows to each of `those`."""

import math

import numpy as np

from cluster_gui.core.arrays import Floats, Ints
from cluster_gui.kernels.jit import fusing_kernel, inline_kernel, kernel
from cluster_gui.kernels.scratch import block_rows

_LANES = 32  # Rows of `those` that are measured side by side, by vector instructions.
NO_WEIGHTS = np.empty(0)


@kernel
def cells_of(table: Floats, rows: Ints, columns: Ints) -> Floats:
    cells = np.empty((len(rows), len(columns)))
    for place, row in enumerate(rows):
        for slot, column in enumerate(columns):
            cells[place, slot] = table[np.uint64(row), np.uint64(column)]
    return cells


@inline_kernel
def _fill_lanes(those: Floats, first: int, axes: Floats) -> int:
    """Copy rows from `first` on into `axes`, which has a row for each axis. Gives their number."""
    count = min(_LANES, len(those) - first)
    for lane in range(count):
        for axis in range(those.shape[1]):
            axes[axis, lane] = those[first + lane, axis]
    return count


@kernel
def relative_table(these: Floats, those: Floats, weights: Floats) -> Floats:
    """Canberra's weighted sum of ratios; with NO_WEIGHTS, Bray and Curtis's ratio of sums. 0 / 0 is 0."""
    by_axis = len(weights) > 0
    table, axes = np.empty((len(these), len(those))), block_rows(those.shape[1], _LANES)
    gaps, sizes = np.empty(_LANES), np.empty(_LANES)
    for first in range(0, len(those), _LANES):
        count = _fill_lanes(those, first, axes)
        for row in range(len(these)):
            for lane in range(count):
                gaps[lane], sizes[lane] = 0.0, 1.0 if by_axis else 0.0
            for axis in range(these.shape[1]):
                own, others = these[row, axis], axes[axis]
                if by_axis:
                    weight = weights[axis]
                    for lane in range(np.uint64(count)):
                        size = abs(own) + abs(others[lane])
                        gaps[lane] += weight * abs(own - others[lane]) / (size if size else 1.0)
                else:
                    for lane in range(np.uint64(count)):
                        gaps[lane] += abs(own - others[lane])
                        sizes[lane] += abs(own + others[lane])
            for lane in range(count):
                table[row, first + lane] = gaps[lane] / sizes[lane] if gaps[lane] else 0.0
    return table


@kernel
def mean_gap_table(these: Floats, those: Floats, terms: Floats, shares: Floats, counts: bool) -> Floats:
    """The sum of each gap times its term, over the sum of the shares. If it `counts`, any gap is 1.

    An axis on which either row is infinite is skipped, and rows with no axis in common are 1 apart.
    """
    table, axes = np.empty((len(these), len(those))), block_rows(those.shape[1], _LANES)
    gaps, sizes = np.empty(_LANES), np.empty(_LANES)
    for first in range(0, len(those), _LANES):
        count = _fill_lanes(those, first, axes)
        for row in range(len(these)):
            for lane in range(count):
                gaps[lane], sizes[lane] = 0.0, 0.0
            for axis in range(these.shape[1]):
                own, others, term, share = these[row, axis], axes[axis], terms[axis], shares[axis]
                for lane in range(np.uint64(count)):
                    gap = abs(own - others[lane])
                    known = gap < math.inf
                    gaps[lane] += term * (1.0 if counts and gap > 0.0 else gap) if known else 0.0
                    sizes[lane] += share if known else 0.0
            for lane in range(count):
                table[row, first + lane] = gaps[lane] / sizes[lane] if sizes[lane] else 1.0
    return table


@fusing_kernel
def warping_table(these: Floats, those: Floats, window: int) -> Floats:
    """The root of the least sum of squared gaps along a path that matches values at most `window` apart."""
    length = these.shape[1]
    table, memory = np.empty((len(these), len(those))), block_rows(3, (length + 1) * _LANES)
    # In each lane, place j + 1 has the least sum of a path to value j: before this step, and after it.
    values, before, after = memory[0], memory[1], memory[2]
    for slot in range(len(values)):
        values[slot] = 0.0
    for first in range(0, len(those), _LANES):
        count = _fill_lanes(those, first, values[: length * _LANES].reshape((length, _LANES)))
        for row in range(len(these)):
            for slot in range(len(before)):
                before[slot], after[slot] = math.inf if slot >= _LANES else 0.0, math.inf
            for step in range(length):
                start, stop = max(0, step - window) * _LANES, min(length, step + window + 1) * _LANES
                _warp_step(these[row, step], values[start:stop], before[start:], after[start:])
                before, after = after, before
            for lane in range(count):
                table[row, first + lane] = math.sqrt(before[length * _LANES + lane])
    return table


@inline_kernel
def _warp_step(own: float, values: Floats, before: Floats, after: Floats) -> None:
    """One loop over places and lanes, in which each sum depends on one that is `_LANES` back."""
    for lane in range(_LANES):
        after[lane] = math.inf
    for slot in range(np.uint64(len(values))):
        following = slot + np.uint64(_LANES)
        corner, above, left = before[slot], before[following], after[slot]
        least, gap = above if above < corner else corner, own - values[slot]
        after[following] = gap * gap + (left if left < least else least)
