"""Expectation and maximization for Gaussian mixtures, fused so that a round stores no memberships."""

import math
from typing import NamedTuple

import numpy as np

from cluster_gui.algorithms.gaussian_mixture.tiles import (
    LANES,
    SLOTS,
    add_products,
    subtract_whitened_squares,
)
from cluster_gui.core.arrays import Floats, Ints, as_floats
from cluster_gui.core.progress import checkpoint
from cluster_gui.kernels.centers.assignment import squared_deviations
from cluster_gui.kernels.fours import TILE
from cluster_gui.kernels.jit import inline_kernel, summing_kernel
from cluster_gui.kernels.labels import cluster_means
from cluster_gui.kernels.parallel import in_parts, one_blas_thread
from cluster_gui.kernels.scratch import block_rows

FLOOR = 1e-6  # Of the variance within clusters, added to every variance.
_ROUNDING = 1e-12  # Of a second moment: more than subtracting the squared mean can lose.
_TOTALS_IN_A_LOGARITHM = 32  # Each lies between 1 and k, so their product cannot overflow.
_TERMS_IN_A_PART = 8_000_000
_NEGLIGIBLE = 1e-18  # Of a component's greatest share in a block. On many columns most shares are.
_SIFTED_COLUMNS = 12  # From this many on, it pays to leave those out of the moments.
_MOMENTS_AT_ONCE = 16_000_000  # Each part has moments of its own, which are large on many columns.
_LEAST_EXPONENT = -300.0  # Smaller terms count as zero, which keeps slow subnormal numbers out of the sums.
_WHOLE_FACTOR = 128  # Columns.
_LOG_OF_TWO = math.log(2.0)
_EXPONENT_BIAS, _MANTISSA_BITS = 1023, 52  # Of a float.
_SERIES = tuple(1.0 / math.factorial(power) for power in range(11, -1, -1))


class Mixture(NamedTuple):
    weights: Floats
    means: Floats
    covariances: Floats  # (k, d, d), or (k, d) for variances alone.


class Moments(NamedTuple):
    """Sums over the points, weighted by their memberships and taken around the present means."""

    masses: Floats
    firsts: Floats
    seconds: Floats  # Lower triangles, or with a last axis of length 1 the diagonals alone.


class _Densities(NamedTuple):
    means: Floats
    whiteners: Floats  # Inverse Cholesky factors, laid out like `Moments.seconds`.
    log_peaks: Floats  # The log of each weighted density at its mean.


def variance_floor(points: Floats, labels: Ints, count: int) -> Floats:
    """For each axis. It follows a typical cluster's spread, as the whole spread may be one outlier's.

    Where no cluster has any spread, it follows the smallest step between their means.
    """
    means, sizes = cluster_means(points, labels, count)
    within = squared_deviations(points, labels, means)[sizes > 0] / sizes[sizes > 0, None]
    steps = np.square(np.diff(np.sort(means[sizes > 0], axis=0), axis=0))
    spread = np.count_nonzero(within, axis=0)
    medians = np.sort(within, axis=0)[len(within) - 1 - spread // 2, np.arange(len(spread))]  # Zeros aside.
    least_steps = np.min(steps, axis=0, initial=np.inf, where=steps > 0)
    variances = np.where(spread > 0, medians, np.where(steps.any(axis=0), least_steps, 0.0))
    return as_floats(FLOOR * np.where(variances > 0, variances, min(variances[variances > 0], default=1.0)))


def expect(points: Floats, mixture: Mixture, given: Ints | None = None) -> tuple[Moments, float]:
    """The moments and the log-likelihood. Labels that are `given` stand in for the memberships."""
    densities, labels = _densities(mixture), np.empty(0, np.int64) if given is None else given
    size, log_likelihood = _rows_in_a_part(densities), 0.0
    total = _no_moments(densities)
    batch = size * max(2, _MOMENTS_AT_ONCE // total.seconds.size)
    for offset in range(0, len(points), batch):

        def sum_part(start: int, stop: int, offset: int = offset) -> tuple[Moments, float]:
            moments = _no_moments(densities)
            return moments, _sum_moments(points, densities, labels, moments, offset + start, offset + stop)

        for moments, part in in_parts(sum_part, min(len(points) - offset, batch), size):
            log_likelihood += part
            for sums, more in zip(total, moments, strict=True):
                sums += more
    return total, log_likelihood


def maximize(mixture: Mixture, moments: Moments, kind: str, floor: Floats) -> Mixture:
    """The mixture that fits the moments best. A component without any mass stays where it is."""
    weights = moments.masses / moments.masses.sum()
    masses = np.where(weights > 0, moments.masses, 1.0)[:, None]
    shifts, seconds = moments.firsts / masses, moments.seconds / masses[:, :, None]
    if mixture.covariances.ndim == 2:
        covariances = seconds[:, :, 0] * (1.0 + _ROUNDING) - np.square(shifts) + floor
        if kind == "spherical":
            covariances[:] = covariances.mean(axis=1, keepdims=True)
    else:
        covariances = np.tril(seconds) + np.tril(seconds, -1).mT - shifts[:, :, None] * shifts[:, None, :]
        axes = np.arange(len(floor))
        covariances[:, axes, axes] += floor + _ROUNDING * seconds[:, axes, axes]
        if kind == "tied":
            covariances[:] = (covariances * weights[:, None, None]).sum(axis=0)
    return Mixture(weights, mixture.means + shifts, covariances)


def classify(points: Floats, mixture: Mixture, *, keep: bool = True) -> tuple[Ints, Floats, float]:
    """Each point's likeliest component, its memberships if they are to be kept, and the log-likelihood."""
    densities = _densities(mixture)
    labels = np.empty(len(points), np.int64)
    memberships = np.empty((len(points) if keep else 0, len(mixture.means)))

    def classify_part(start: int, stop: int) -> float:
        return _classify(points, densities, labels, memberships, start, stop)

    return labels, memberships, sum(in_parts(classify_part, len(points), _rows_in_a_part(densities)))


def _densities(mixture: Mixture) -> _Densities:
    if mixture.covariances.ndim == 2:
        scales = 1.0 / np.sqrt(mixture.covariances)
        whiteners = scales[:, :, None]
    else:
        whiteners = np.empty_like(mixture.covariances)
        stride = max(1, _TERMS_IN_A_PART // whiteners.shape[1] ** 3)
        for start in range(0, len(whiteners), stride):
            covariances = mixture.covariances[start : start + stride]
            # By way of the correlations, so that columns in very different units lose no digits.
            spreads = np.sqrt(covariances.diagonal(axis1=1, axis2=2))[:, None, :]
            with one_blas_thread():
                whiteners[start : start + stride] = (
                    _inverse_factors(covariances / spreads / spreads.mT) / spreads
                )
        scales = whiteners.diagonal(axis1=1, axis2=2)
    with np.errstate(divide="ignore"):
        log_peaks = np.log(mixture.weights) + np.log(scales / math.sqrt(2.0 * math.pi)).sum(axis=1)
    return _Densities(as_floats(mixture.means), as_floats(whiteners), log_peaks)


def _inverse_factors(matrices: Floats) -> Floats:
    """The inverses of the Cholesky factors. Large ones go by halves, with chances to cancel in between."""
    checkpoint()
    half = matrices.shape[1] // 2
    if half <= _WHOLE_FACTOR // 2:
        return np.tril(np.linalg.inv(np.linalg.cholesky(matrices)))
    inverses = np.zeros_like(matrices)
    inverses[:, :half, :half] = upper = _inverse_factors(matrices[:, :half, :half])
    corner = matrices[:, half:, :half] @ upper.mT
    inverses[:, half:, half:] = lower = _inverse_factors(matrices[:, half:, half:] - corner @ corner.mT)
    inverses[:, half:, :half] = -lower @ (corner @ upper)
    return inverses


def _no_moments(densities: _Densities) -> Moments:
    return Moments(
        *(np.zeros(like.shape) for like in (densities.log_peaks, densities.means, densities.whiteners))
    )


def _rows_in_a_part(densities: _Densities) -> int:
    terms = densities.whiteners.size + 16 * len(densities.means)
    return SLOTS * max(1, _TERMS_IN_A_PART // (terms * SLOTS))


@inline_kernel
def _exp(exponent: float) -> float:
    """For exponents up to 0, to about 13 digits. Unlike the library's, it runs on vector instructions.

    It is a power of two times a series, whose odd and even terms do not wait for each other.
    """
    bounded = max(exponent, _LEAST_EXPONENT)
    twos = np.rint(bounded * (1.0 / _LOG_OF_TWO))
    rest = bounded - twos * _LOG_OF_TWO
    square, odd, even = rest * rest, _SERIES[0], _SERIES[1]
    for term in range(2, len(_SERIES), 2):
        odd, even = odd * square + _SERIES[term], even * square + _SERIES[term + 1]
    power = np.int64((np.int32(twos) + _EXPONENT_BIAS) << _MANTISSA_BITS).view(np.float64)
    return float((even + odd * rest) * power) if exponent > _LEAST_EXPONENT else 0.0


@inline_kernel
def _load_block(points: Floats, start: int, count: int, axes: Floats) -> None:
    """A row for each axis. A short block is filled up with its first point, so that all loops are whole."""
    for axis in range(len(axes)):
        for slot in range(np.uint64(count)):
            axes[axis, slot] = points[np.uint64(start) + slot, axis]
        for padding in range(count, SLOTS):
            axes[axis, padding] = axes[axis, 0]


@inline_kernel
def _subtract_mean(axes: Floats, means: Floats, component: int, gaps: Floats) -> None:
    for axis in range(len(axes)):
        mean = means[component, axis]
        for slot in range(SLOTS):
            gaps[axis, slot] = axes[axis, slot] - mean


@inline_kernel
def _planar_logs(axes: Floats, densities: _Densities, component: int, logs: Floats, top: Floats) -> None:
    """On two columns, one pass gives the log of the weighted density and raises `top` to it."""
    means, whiteners, log_peaks = densities
    mean_x, mean_y, log_peak = means[component, 0], means[component, 1], log_peaks[component]
    xx, yx, yy = whiteners[component, 0, 0], whiteners[component, 1, 0], whiteners[component, 1, 1]
    for slot in range(SLOTS):
        x, y = axes[0, slot] - mean_x, axes[1, slot] - mean_y
        logs[component, slot] = log = log_peak - 0.5 * ((xx * x) ** 2 + (yx * x + yy * y) ** 2)
        top[slot] = max(top[slot], log)


@summing_kernel
def _share_block(axes: Floats, count: int, densities: _Densities, gaps: Floats, shares: Floats) -> float:
    """Fill `shares` with the memberships, a row for each component; returns the block's log-likelihood."""
    means, whiteners, log_peaks = densities
    scratch = block_rows(3, SLOTS)
    whitened, top, total = scratch[0], scratch[1], scratch[2]
    for slot in range(SLOTS):
        top[slot], total[slot] = -math.inf, 0.0
    tiled = whiteners.shape[2] // TILE * TILE
    for component, log_peak in enumerate(log_peaks):
        if whiteners.shape[2] == 2:
            _planar_logs(axes, densities, component, shares, top)
            continue
        _subtract_mean(axes, means, component, gaps)
        for slot in range(SLOTS):
            shares[component, slot] = log_peak
        if tiled:
            subtract_whitened_squares(whiteners[component], gaps, tiled, shares[component])
        for axis in range(tiled, len(axes)):
            first = axis if whiteners.shape[2] == 1 else 0
            for slot in range(SLOTS):
                whitened[slot] = 0.0
            for other in range(first, axis):
                factor = whiteners[component, axis, other]
                for slot in range(SLOTS):
                    whitened[slot] += factor * gaps[other, slot]
            factor = whiteners[component, axis, axis - first]
            for slot in range(SLOTS):
                shares[component, slot] -= 0.5 * (whitened[slot] + factor * gaps[axis, slot]) ** 2
        for slot in range(SLOTS):
            top[slot] = max(top[slot], shares[component, slot])
    for component in range(len(means)):
        for slot in range(SLOTS):
            shares[component, slot] = share = _exp(shares[component, slot] - top[slot])
            total[slot] += share
    for padding in range(count, SLOTS):
        top[padding], total[padding] = 0.0, 1.0
    log_likelihood = 0.0
    for first in range(0, SLOTS, _TOTALS_IN_A_LOGARITHM):
        product = 1.0
        for slot in range(np.uint64(first), np.uint64(first + _TOTALS_IN_A_LOGARITHM)):
            log_likelihood, product = log_likelihood + top[slot], product * total[slot]
        log_likelihood += math.log(product)
    for slot in range(SLOTS):
        total[slot] = 1.0 / total[slot] if slot < count else 0.0
    for component in range(len(means)):
        for slot in range(SLOTS):
            shares[component, slot] *= total[slot]
    return log_likelihood


@summing_kernel
def _sift(points: Floats, mean: Floats, shares: Floats, gaps: Floats, kept: Floats) -> int:
    """Fill `gaps` and `kept` for the points whose shares count. Returns how many slots that takes."""
    greatest, count = 0.0, 0
    for slot in range(SLOTS):
        greatest = max(greatest, shares[slot])
    for slot in range(SLOTS):
        if shares[slot] > _NEGLIGIBLE * greatest:
            kept[count] = shares[slot]
            for axis in range(len(mean)):
                gaps[axis, np.uint64(count)] = points[slot, axis] - mean[axis]
            count += 1
    while count % LANES:
        kept[count] = 0.0
        for axis in range(len(mean)):
            gaps[axis, count] = 0.0
        count += 1
    return count


@inline_kernel
def _add_planar_moments(
    axes: Floats, means: Floats, component: int, shares: Floats, moments: Moments
) -> None:
    """On two columns all five sums fit in the registers, and so take one pass."""
    mean_x, mean_y = means[component, 0], means[component, 1]
    sum_x = sum_y = sum_xx = sum_xy = sum_yy = 0.0
    for slot in range(SLOTS):
        x, y, share = axes[0, slot] - mean_x, axes[1, slot] - mean_y, shares[component, slot]
        sum_x, sum_y = sum_x + share * x, sum_y + share * y
        sum_xx, sum_xy, sum_yy = sum_xx + share * x * x, sum_xy + share * x * y, sum_yy + share * y * y
    moments.firsts[component, 0] += sum_x
    moments.firsts[component, 1] += sum_y
    moments.seconds[component, 0, 0] += sum_xx
    moments.seconds[component, 1, 0] += sum_xy
    moments.seconds[component, 1, 1] += sum_yy


@summing_kernel
def _sum_moments(
    points: Floats, densities: _Densities, given: Ints, moments: Moments, start: int, stop: int
) -> float:
    (masses, firsts, seconds), (components, columns) = moments, densities.means.shape
    axes, gaps = block_rows(columns, SLOTS), block_rows(columns, SLOTS)
    shares, weighted, log_likelihood = block_rows(components, SLOTS), block_rows(1, SLOTS)[0], 0.0
    for block in range(start, stop, SLOTS):
        count = min(SLOTS, stop - block)
        _load_block(points, block, count, axes)
        if len(given):
            for component in range(components):
                for slot in range(SLOTS):
                    shares[component, slot] = slot < count and given[block + slot] == component
        else:
            log_likelihood += _share_block(axes, count, densities, gaps, shares)
        for component in range(components):
            mass = 0.0
            for slot in range(SLOTS):
                mass += shares[component, slot]
            masses[component] += mass
            if seconds.shape[2] >= _SIFTED_COLUMNS:
                used = _sift(points[block:], densities.means[component], shares[component], gaps, weighted)
                add_products(gaps, weighted, used, firsts[component], seconds[component])
                continue
            if seconds.shape[2] == 2:
                _add_planar_moments(axes, densities.means, component, shares, moments)
                continue
            _subtract_mean(axes, densities.means, component, gaps)
            for axis in range(columns):
                total = 0.0
                for slot in range(SLOTS):
                    weighted[slot] = shares[component, slot] * gaps[axis, slot]
                    total += weighted[slot]
                firsts[component, axis] += total
                first = axis if seconds.shape[2] == 1 else 0
                for other in range(first, axis + 1):
                    total = 0.0
                    for slot in range(SLOTS):
                        total += weighted[slot] * gaps[other, slot]
                    seconds[component, axis, other - first] += total
    return log_likelihood


@summing_kernel
def _classify(
    points: Floats, densities: _Densities, labels: Ints, memberships: Floats, start: int, stop: int
) -> float:
    components, columns = densities.means.shape
    axes, gaps = block_rows(columns, SLOTS), block_rows(columns, SLOTS)
    shares, log_likelihood = block_rows(components, SLOTS), 0.0
    for block in range(start, stop, SLOTS):
        count = min(SLOTS, stop - block)
        _load_block(points, block, count, axes)
        log_likelihood += _share_block(axes, count, densities, gaps, shares)
        for slot in range(count):
            label, greatest = 0, 0.0
            for component in range(components):
                if shares[component, slot] > greatest:
                    label, greatest = component, shares[component, slot]
            labels[block + slot] = label
            for component in range(components if len(memberships) else 0):
                memberships[block + slot, component] = shares[component, slot]
    return log_likelihood
