"""Principal components of all rows, from the smaller of the two Gram matrices."""

from dataclasses import dataclass

import numpy as np

from cluster_gui.core.arrays import AnyArray, Floats, as_floats
from cluster_gui.core.progress import checkpoint
from cluster_gui.kernels.parallel import in_parts, one_blas_thread

_CACHED_VALUES = 100_000  # A block of this many stays in the cache between centering and multiplying.
_LEAST_DEPTH = 1536  # A product of fewer lines spends its time on writing the answer.
_PANEL = 1024  # The Gram matrix is made in squares of this side, each of them quickly.
_PARTIAL_SUMS = 4
_WHOLE_SPECTRUM = 800  # Up to this side, all eigenvectors come within about 100 ms.
_FEW = 10  # Iteration pays while at most one eigenvector in this many is wanted.
_ROUNDING = 1e-14  # An eigenvalue this small beside the greatest is zero.
_ROUGH_SIDES = range(256, 2049)  # Below, single precision saves nothing; above, a correction takes too long.
_ROUGH_COUNT, _ROUGH_ROWS = 5, 20  # The most components, and the least rows for a column, at which it pays.
_ROUGH_RANGE = 1e10  # Values within this factor of 1 have squares that single precision holds well.
_MOST_CORRECTION = 1e-6  # The error that is left after a correction is about its square.


@dataclass(frozen=True, eq=False)
class Components:
    """The directions in which some points vary most, the greatest first."""

    mean: Floats
    directions: Floats  # A unit row for each, its largest entry positive; zeros if the points give none.
    shares: Floats  # Of the total variance, for each.

    def scores(self, points: Floats) -> Floats:
        """The coordinates of points along the directions."""
        scores = np.empty((len(points), len(self.directions)))

        def fill(start: int, stop: int) -> None:
            scores[start:stop] = (points[start:stop] - self.mean) @ self.directions.T

        with one_blas_thread():
            in_parts(fill, len(points), _block_rows(points))
        return scores


def principal_components(points: Floats, count: int | None = None, share: float = 1.0) -> Components:
    """The first `count` components (at most one for each column), or the fewest that hold this share."""
    rows, columns = points.shape
    mean = _mean(points)
    with one_blas_thread():
        variances, vectors, total = _corrected_axes(points, mean, count) or _axes(points, mean, count, share)
        count = len(variances) if count is None else min(count, columns)
        if rows < columns:
            vectors = _across_columns(points, mean, variances, vectors)
    directions = np.zeros((count, columns))
    directions[: len(vectors)] = vectors
    directions *= np.sign(directions[np.arange(count), np.abs(directions).argmax(axis=1)])[:, None]
    return Components(mean, directions, np.pad(variances.clip(0) / total, (0, count - len(variances))))


def _axes(points: Floats, mean: Floats, count: int | None, share: float) -> tuple[Floats, Floats, float]:
    """The Gram matrix's leading eigenvalues and eigenvectors, and its trace."""
    gram = _gram(points, mean, np.float64)
    total = np.trace(gram) or 1.0
    if count is None:
        return *_holding(gram, share * total), total
    return *leading_eigenvectors(gram, min(count, len(gram))), total


def _corrected_axes(points: Floats, mean: Floats, count: int | None) -> tuple[Floats, Floats, float] | None:
    """`_axes` in half the time: found in single precision, and corrected by a step of Newton's method.

    None if that would not pay, or if the step is too large to trust, as it is between equal eigenvalues.
    """
    rows, columns = points.shape
    if not count or count > _ROUGH_COUNT or columns not in _ROUGH_SIDES or rows < _ROUGH_ROWS * columns:
        return None
    if not 1 / _ROUGH_RANGE < np.abs(points[:: rows // _ROUGH_ROWS] - mean).max() < _ROUGH_RANGE:
        return None
    with np.errstate(all="ignore"):
        rough = _gram(points, mean, np.float32)
    if not np.isfinite(rough).all():
        return None
    vectors = _iterated_eigenvectors(rough, count)[1]
    images, total = _times_gram(vectors, points, mean)
    variances = np.einsum("ij,ij->i", vectors, images)
    for vector, image, variance in zip(vectors, images, variances, strict=True):
        checkpoint()
        shifted = rough + np.outer(variances[0] * vector, vector)  # Or it would be singular along the vector.
        shifted.flat[:: columns + 1] -= variance
        try:
            step = np.linalg.solve(shifted, variance * vector - image)
        except np.linalg.LinAlgError:
            return None
        if not np.linalg.norm(step) < _MOST_CORRECTION:
            return None
        vector += step - vector * (vector @ step)
    return variances, vectors, total


def _times_gram(vectors: Floats, points: Floats, mean: Floats) -> tuple[Floats, float]:
    """The vectors times the columns' Gram matrix, and its trace, without making it."""

    def part(start: int, stop: int) -> tuple[Floats, float]:
        block = points[start:stop] - mean
        return (block @ vectors.T).T @ block, float(np.vdot(block, block))

    images, squares = zip(*in_parts(part, len(points), _block_rows(points)), strict=True)
    return as_floats(sum(images)), sum(squares)


def leading_eigenvectors(matrix: Floats, count: int) -> tuple[Floats, Floats]:
    """The greatest eigenvalues of a symmetric matrix, in falling order, and a unit row for each."""
    if len(matrix) <= _WHOLE_SPECTRUM or count * _FEW > len(matrix):
        values, vectors = np.linalg.eigh(matrix)
        return _greatest(values, vectors, count)
    return _iterated_eigenvectors(matrix, count)


def _iterated_eigenvectors(matrix: Floats, count: int) -> tuple[Floats, Floats]:
    from scipy.sparse.linalg import LinearOperator, eigsh

    def times(vector: Floats) -> Floats:
        checkpoint()
        return matrix @ vector

    if not matrix.any():
        return np.zeros(count), np.eye(count, len(matrix))
    operator = LinearOperator(matrix.shape, times, dtype=np.float64)
    start = np.random.default_rng(0).normal(size=len(matrix))
    values, vectors = eigsh(operator, count, which="LA", v0=start)
    return _greatest(values, vectors, count)


def _greatest(values: Floats, vectors: Floats, count: int) -> tuple[Floats, Floats]:
    return as_floats(values[::-1][:count]), as_floats(vectors.T[::-1][:count])


def _holding(gram: Floats, variance: float) -> tuple[Floats, Floats]:
    """The fewest leading eigenvalues that add up to the variance, and their eigenvectors."""
    side = len(gram)
    for count in (side,) if side <= _WHOLE_SPECTRUM else (side // _FEW, side):
        values, vectors = leading_eigenvectors(gram, count)
        enough = np.flatnonzero(np.cumsum(values) >= variance * (1 - side * _ROUNDING))
        if len(enough):
            return values[: enough[0] + 1], vectors[: enough[0] + 1]
    return values[:1], vectors[:1]  # The points are all equal.


def _block_rows(points: Floats) -> int:
    return max(1, _CACHED_VALUES // points.shape[1])


def _mean(points: Floats) -> Floats:
    """Measured from the first point, so that a constant column has exactly its own value."""

    def total(start: int, stop: int) -> Floats:
        return as_floats(np.einsum("ij->j", points[start:stop] - points[0]))

    return as_floats(points[0] + sum(in_parts(total, len(points), _block_rows(points))) / len(points))


def _gram(points: Floats, mean: Floats, precision: type[np.floating]) -> Floats:
    """The products of the centered columns with each other, or of the rows if those are fewer."""
    side, length = sorted(points.shape)
    depth = max(_LEAST_DEPTH, _CACHED_VALUES // side)

    def centered(start: int, stop: int) -> AnyArray:
        if len(points) < len(mean):
            return (points[:, start:stop] - mean[start:stop]).T
        block = np.empty((stop - start, side), precision)
        return np.subtract(points[start:stop], mean, out=block)

    def lower_half(first: int, last: int) -> Floats:
        gram = np.zeros((side, side))
        for start in range(first, last, depth):
            block = centered(start, min(start + depth, last))
            for row in range(0, side, _PANEL):
                for column in range(0, row + 1, _PANEL):
                    checkpoint()
                    down, across = slice(row, row + _PANEL), slice(column, column + _PANEL)
                    gram[down, across] += block[:, down].T @ block[:, across]
        return gram

    # Together the partial sums are never larger than the points.
    gram, *others = in_parts(lower_half, length, max(depth, side, -(-length // _PARTIAL_SUMS)))
    for other in others:
        gram += other
    for row in range(_PANEL, side, _PANEL):
        checkpoint()
        gram[:row, row : row + _PANEL] = gram[row : row + _PANEL, :row].T
    return gram


def _across_columns(points: Floats, mean: Floats, variances: Floats, vectors: Floats) -> Floats:
    """The directions that belong to eigenvectors of the rows' Gram matrix."""
    real = variances > variances[0] * _ROUNDING
    weights = np.zeros_like(vectors)
    weights[real] = vectors[real] / np.sqrt(variances[real, None])

    def part(start: int, stop: int) -> Floats:
        return weights @ (points[:, start:stop] - mean[start:stop])

    return np.hstack(in_parts(part, len(mean), _block_rows(points.T)))
