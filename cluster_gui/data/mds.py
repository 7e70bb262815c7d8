"""Classical multidimensional scaling (Torgerson 1952): positions from a table of distances."""

from collections.abc import Callable

import numpy as np

from cluster_gui.core.arrays import Floats, Ints, as_floats, sample_rows
from cluster_gui.core.progress import checkpoint
from cluster_gui.kernels.parallel import products_in_parts

_SOLVED_OUTRIGHT = 600  # Rows. Beyond them, the leading axes alone are found, in steps that can be cancelled.
_PLACED_AT_ONCE = 2000
_LANDMARKS = 400
_MOST_DIMENSIONS = 50
_ROUNDING = 1e-10  # Of the greatest eigenvalue. Axes below it are none.
_TYPING = 0.01  # Distances that are typed to a few digits leave negative eigenvalues up to this share.


def classical_mds(table: Floats, dimensions: int) -> Floats:
    """A position for each row, with the widest axes first. Those that the table has no room for are 0."""
    if not (unit := table.max()):
        return np.zeros((len(table), dimensions))
    squares = np.square(table / unit)
    outright = len(table) <= max(_SOLVED_OUTRIGHT, 4 * dimensions)
    values, vectors = _all_axes(squares) if outright else _leading_axes(squares, dimensions)
    kept = min(dimensions, np.count_nonzero(values > _ROUNDING * values[0]))
    positions = np.zeros((len(table), dimensions))
    positions[:, :kept] = vectors[:, :kept] * np.sqrt(values[:kept]) * unit
    return positions


def landmark_mds(between: Callable[[Ints, Ints], Floats], count: int) -> Floats:
    """Positions on every axis that stands out, from the distances to a sample alone (de Silva and Tenenbaum).

    An axis stands out if it explains more than the table departs from a Euclidean one.
    """
    landmarks = sample_rows(count, _LANDMARKS)
    table = between(np.arange(count), landmarks)
    unit = table.max() or 1.0
    squares = np.square(table[landmarks] / unit)
    values, vectors = _all_axes(squares)
    real = np.count_nonzero(values > _ROUNDING * values[0])
    if not real:  # The landmarks coincide.
        return as_floats(table[:, :1])
    kept = min(real, _MOST_DIMENSIONS, max(2, np.count_nonzero(values > -values[-1])))
    means, axes = squares.mean(axis=0), vectors[:, :kept] / np.sqrt(values[:kept])

    def place(start: int, stop: int) -> Floats:
        return as_floats((np.square(table[start:stop] / unit) - means) @ axes * (-unit / 2))

    return np.concatenate(products_in_parts(place, count, _PLACED_AT_ONCE))


def fits_a_flat_space(between: Callable[[Ints, Ints], Floats], count: int) -> bool:
    """Whether some points have these as their Euclidean distances, as far as a sample shows."""
    landmarks = sample_rows(count, _LANDMARKS)
    table = between(landmarks, landmarks)
    values, _ = _all_axes(np.square(table / (table.max() or 1.0)))
    return bool(-values[-1] <= _TYPING * values[0])


def _all_axes(squares: Floats) -> tuple[Floats, Floats]:
    means = squares.mean(axis=0)
    return _widest_first(*np.linalg.eigh((means + means[:, None] - means.mean() - squares) / 2))


def _leading_axes(squares: Floats, dimensions: int) -> tuple[Floats, Floats]:
    from scipy.sparse.linalg import LinearOperator, eigsh

    def inner_products_times(vector: Floats) -> Floats:
        checkpoint()
        image = squares @ (vector - vector.mean())
        return as_floats((image.mean() - image) / 2)

    operator = LinearOperator(squares.shape, inner_products_times, dtype=np.float64)
    start = np.random.default_rng(0).normal(size=len(squares))
    return _widest_first(*eigsh(operator, dimensions, which="LA", v0=start, tol=_ROUNDING))


def _widest_first(values: Floats, vectors: Floats) -> tuple[Floats, Floats]:
    """From rising eigenvalues. Each axis points to its farthest row, whichever way the solver left it."""
    farthest = vectors[np.abs(vectors).round(9).argmax(axis=0), np.arange(len(values))]
    return values[::-1], (vectors * np.sign(farthest))[:, ::-1]
