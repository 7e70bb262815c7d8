"""Shorter stand-ins for wide points, which are never farther apart than the points are.

A point's *shadow* is its place along the leading principal axes, and its distance from their span.
"""

import numpy as np

from cluster_gui.core.arrays import Floats, Ints, as_floats, sample_rows
from cluster_gui.core.progress import checkpoint
from cluster_gui.kernels.parallel import one_blas_thread, products_in_parts

_FEWEST_COLUMNS = 96
_WORTHWHILE = 4e10  # Rows squared, times columns. Below it, finding the axes takes longer than they save.
_AXIS_COUNTS = (24, 48, 96, 160)
_FITTED_ROWS, _JUDGED_ROWS, _QUERIES, _NEIGHBORS = 1000, 4000, 64, 10
_VALUES_IN_A_PART, _VALUES_IN_A_SAMPLE = 500_000, 4_000_000
# The work of a pair, in columns of a product: of passing over its bound, and of measuring it in full.
_SCANNING, _MEASURING, _MEASURING_A_COLUMN = 60, 8000, 40
_LEAST_GAIN = 1.25


def useful_axes(points: Floats, origin: Floats) -> Floats | None:
    """Orthonormal columns, if shadows on them rule out enough pairs to be quicker than the points."""
    rows, columns = points.shape
    counts = [count for count in _AXIS_COUNTS if 2 * count <= columns <= _VALUES_IN_A_PART // count]
    if not counts or columns < _FEWEST_COLUMNS or rows**2 * columns < _WORTHWHILE:
        return None
    most_rows = _VALUES_IN_A_SAMPLE // columns
    with one_blas_thread():
        axes = _leading_axes(points[sample_rows(rows, min(_FITTED_ROWS, most_rows))] - origin, counts[-1])
        sample = points[sample_rows(rows, min(_JUDGED_ROWS, most_rows), seed=1)]
        queries = sample_rows(len(sample), _QUERIES)
        radii = np.sort(_squares(sample - origin, queries), axis=1)[:, :_NEIGHBORS][:, -1:]
        works = []
        for count in counts:
            passed = np.mean(_squares(shadows(sample, origin, axes[:, :count]), queries) < radii)
            strays = max(0.0, passed - _NEIGHBORS / len(sample))
            works.append(count + _SCANNING + strays * (_MEASURING + _MEASURING_A_COLUMN * columns))
    best = int(np.argmin(works))
    return axes[:, : counts[best]] if works[best] * _LEAST_GAIN < columns + _SCANNING else None


def shadows(points: Floats, origin: Floats, axes: Floats) -> Floats:
    cast = np.empty((len(points), axes.shape[1] + 1))

    def fill(start: int, stop: int) -> None:
        centered = points[start:stop] - origin
        cast[start:stop, :-1] = along = centered @ axes
        centered -= along @ axes.T  # A difference of squared lengths would lose half the digits.
        cast[start:stop, -1] = np.sqrt(np.einsum("ij,ij->i", centered, centered))

    products_in_parts(fill, len(points), 1 + _VALUES_IN_A_PART // points.shape[1])
    return cast


def _leading_axes(sample: Floats, count: int) -> Floats:
    """Roughly, by subspace iteration from some of the rows. Any orthonormal axes give true bounds."""
    sample = sample / (np.abs(sample).max() or 1.0)
    axes = sample[:count].T
    for _ in range(2):
        checkpoint()
        axes = np.linalg.qr(sample.T @ (sample @ axes))[0]
    return as_floats(axes)


def _squares(points: Floats, queries: Ints) -> Floats:
    lengths = np.einsum("ij,ij->i", points, points)
    return as_floats(lengths[queries, None] + lengths - 2 * points[queries] @ points.T)
