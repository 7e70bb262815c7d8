"""Minkowski norms, written once for every inner loop.

Inner loops compare *reduced* distances, which order pairs as true ones do but skip the root.
"""

import math
from typing import NamedTuple

import numpy as np

from cluster_gui.core.arrays import Floats
from cluster_gui.kernels.jit import inline_kernel, kernel
from cluster_gui.kernels.lanes import WIDTH, Lanes, greater, lane_of, load, spread, store, where

TOLERANCE = 1e-9  # A distance this close to a threshold, relatively, is inside it.
TIE = 1e-11  # Distances this close to each other, relatively, are equal: typed decimals tie as on paper.
ANGLE_ROUNDING = 1e-30  # Parallel rows differ by this much once rounded to unit vectors.

_SHORT_BLOCK = 64  # Up to here, the compiler's own vector loops leave too many points over.

EARTH_RADIUS = 6371.0088  # The mean, in kilometers.


class Norm(NamedTuple):
    p: float
    angular: bool = False
    squared: bool = False  # The distance is the square of the Euclidean one.
    arc: bool = False  # Of an angular norm: the distance is the way over the Earth, in kilometers.


EUCLIDEAN = Norm(2.0)


class Space(NamedTuple):
    """Distances in the form that a kernel can read: a norm on points, or else a table of them all."""

    points: Floats  # Without columns, if there is a table.
    norm: Norm
    table: Floats = np.empty((0, 0))


@inline_kernel
def _is_summed(p: float) -> bool:
    """Whether the reduced distance is the sum of the gaps' powers, which small whole ones make cheap."""
    return 3.0 <= p <= 8.0 and p == int(p)


@inline_kernel
def _whole_power(base: float, p: float) -> float:
    """For p from 3 to 8, without a loop or a call, so that it runs on vector instructions."""
    square = base * base
    rest = (base if int(p - 3) & 1 else 1.0) * (square if int(p - 3) & 2 else 1.0)
    return square * base * rest * (square * square if p >= 7.0 else 1.0)


@inline_kernel
def add_axis(reduced: float, gap: float, p: float) -> float:
    """The reduced distance after one more axis, on which the two points are `gap` apart."""
    if p == 2.0:
        return reduced + gap * gap
    if p == 1.0:
        return reduced + abs(gap)
    if _is_summed(p):
        return reduced + _whole_power(abs(gap), p)
    larger, smaller = max(reduced, abs(gap)), min(reduced, abs(gap))
    if p == math.inf or smaller == 0.0:
        return larger
    # Like hypot, this cannot overflow or vanish, whatever the power.
    return larger * math.pow(1.0 + math.pow(smaller / larger, p), 1.0 / p)


@inline_kernel
def add_axis_to_lanes(reduced: Lanes, gaps: Lanes, p: float) -> Lanes:
    """`add_axis`, for gaps that are not negative."""
    if p == 2.0:
        return reduced + gaps * gaps
    if p == 1.0:
        return reduced + gaps
    if p == math.inf:
        return greater(reduced, gaps)
    for lane in range(WIDTH):
        reduced = where(1 << lane, spread(add_axis(lane_of(reduced, lane), lane_of(gaps, lane), p)), reduced)
    return reduced


@inline_kernel
def reduced_distance(these: Floats, this: int, those: Floats, that: int, p: float) -> float:
    """Between row `this` of `these` and row `that` of `those`."""
    reduced = 0.0
    for axis in range(these.shape[1]):
        reduced = add_axis(reduced, these[this, axis] - those[that, axis], p)
    return reduced


@inline_kernel
def is_planar(points: Floats, p: float) -> bool:
    """The commonest case. Given these as constants, a helper is compiled without its loop and its choices."""
    return points.shape[1] == 2 and p == 2.0


@inline_kernel
def short_squares(these: Floats, this: int, axes: Floats, start: int, stop: int, out: Floats) -> None:
    """`reduced_to_block` for a few points and the Euclidean norm."""
    if is_planar(these, 2.0):
        _short_squares(these, this, axes, start, stop, out, 2)
    else:
        _short_squares(these, this, axes, start, stop, out, these.shape[1])


@inline_kernel
def _short_squares(
    these: Floats, this: int, axes: Floats, start: int, stop: int, out: Floats, columns: int
) -> None:
    for first in range(np.int64(start), np.int64(stop), WIDTH):
        squares = spread(0.0)
        for axis in range(columns):
            gaps = spread(these[np.uint64(this), axis]) - load(axes, (axis, first), stop - first, 0.0)
            squares = squares + gaps * gaps
        store(out, (first - start,), stop - first, squares)


@inline_kernel
def reduced_to_block(
    these: Floats, this: int, axes: Floats, start: int, stop: int, p: float, out: Floats
) -> None:
    """From one row to points `start` to `stop` of `axes`, which has a row for each axis; fills `out` from 0.

    That layout lets the loop use vector instructions, which also needs the unsigned indices.
    """
    if p == 2.0 and stop - start <= _SHORT_BLOCK:
        short_squares(these, this, axes, start, stop, out)
        return
    first, count = np.uint64(start), np.uint64(stop - start)
    for slot in range(count):
        out[slot] = 0.0
    done = these.shape[1] // 4 * 4 if p == 2.0 else 0
    for axis in range(0, done, 4):  # Four axes to a pass spare most of the loads and stores of `out`.
        a, b, c, d = these[this, axis], these[this, axis + 1], these[this, axis + 2], these[this, axis + 3]
        for slot in range(count):
            at = first + np.uint64(slot)
            reduced = out[slot] + (a - axes[axis, at]) ** 2 + (b - axes[axis + 1, at]) ** 2
            out[slot] = reduced + (c - axes[axis + 2, at]) ** 2 + (d - axes[axis + 3, at]) ** 2
    for axis in range(done, these.shape[1]):
        coordinate = these[this, axis]
        if p == 2.0:  # Spelled out so that the compiler gives the usual case a loop of its own.
            for slot in range(count):
                out[slot] = add_axis(out[slot], coordinate - axes[axis, first + np.uint64(slot)], 2.0)
        elif _is_summed(p):
            for slot in range(count):
                out[slot] += _whole_power(abs(coordinate - axes[axis, first + np.uint64(slot)]), p)
        else:
            for slot in range(count):
                out[slot] = add_axis(out[slot], coordinate - axes[axis, first + np.uint64(slot)], p)


@inline_kernel
def is_nearer(distance: float, other: float) -> bool:
    """By more than rounding."""
    return distance < other * (1.0 - TIE)


@inline_kernel
def slowness(p: float) -> int:
    """Roughly how many times longer an axis takes under this power than under the usual ones."""
    return 1 if p in (1.0, 2.0, math.inf) else 4 if _is_summed(p) else 30


@inline_kernel
def is_euclidean(norm: Norm) -> bool:
    return norm.p == 2.0 and not norm.angular and not norm.squared


@inline_kernel
def to_distance(reduced: float, norm: Norm) -> float:
    if norm.arc:  # Beyond the antipode it keeps rising, so that any threshold has its reduced form.
        return 2.0 * EARTH_RADIUS * math.asin(math.sqrt(min(reduced, 4.0)) / 2.0) + max(reduced - 4.0, 0.0)
    if norm.angular:
        return reduced / 2.0
    if norm.squared:
        return reduced
    if norm.p == 2.0:
        return math.sqrt(reduced)
    return math.pow(reduced, 1.0 / norm.p) if _is_summed(norm.p) else reduced


@inline_kernel
def to_distances(block: Floats, count: int, norm: Norm) -> None:
    """`to_distance` on the first `count` values, in place. The usual root gets a vectorized loop."""
    if is_euclidean(norm):
        for slot in range(np.uint64(count)):
            block[slot] = math.sqrt(block[slot])
    elif norm.angular and not norm.arc:
        for slot in range(np.uint64(count)):
            block[slot] /= 2.0
    elif norm.arc or _is_summed(norm.p):
        for slot in range(count):
            block[slot] = to_distance(block[slot], norm)


@inline_kernel
def to_reduced(distance: float, norm: Norm) -> float:
    if norm.arc:
        way = min(distance, math.pi * EARTH_RADIUS)
        return (2.0 * math.sin(way / (2.0 * EARTH_RADIUS))) ** 2 + (distance - way)
    if norm.angular:
        return distance * 2.0
    if norm.squared:
        return distance
    if norm.p == 2.0:
        return distance * distance
    return _whole_power(distance, norm.p) if _is_summed(norm.p) else distance


@kernel
def true_distances(reduced: Floats, norm: Norm) -> Floats:
    distances = reduced.copy()
    to_distances(distances, len(distances), norm)
    return distances


@kernel
def reach(threshold: float, norm: Norm) -> float:
    """The greatest reduced distance that counts as within `threshold`."""
    return to_reduced(threshold * (1.0 + TOLERANCE), norm) + (ANGLE_ROUNDING if norm.angular else 0.0)


@kernel
def distance_table(these: Floats, those: Floats, norm: Norm) -> Floats:
    """Every true distance between two sets of mapped points, of which at least one should be small."""
    table = np.empty((len(these), len(those)))
    for this in range(len(these)):
        for that in range(len(those)):
            table[this, that] = to_distance(reduced_distance(these, this, those, that, norm.p), norm)
    return table
