"""A table of many columns, seen along its few directions of greatest spread (Halko et al. 2011).

Clusters' means differ mostly along those, so k-means' starts can be tried there at a fraction of the cost.
The noise of the other directions is gone as well, which makes for better starts.
"""

import numpy as np

from cluster_gui.core.arrays import Floats, sample_rows
from cluster_gui.core.progress import checkpoint
from cluster_gui.kernels.centers.assignment import nearest_centers
from cluster_gui.kernels.centers.screening import Datum
from cluster_gui.kernels.parallel import one_blas_thread, products_in_parts

_LEAST_VALUES = 1_000_000  # A smaller table is quick as it is.
_FEWEST_AXES = 32
_MOST_AXES = 64
_SAMPLE_ROWS = 2000
_SAMPLE_VALUES = 4_000_000
_REFINEMENTS = 2
_VALUES_IN_A_PART = 200_000


def sketch_columns(rows: int, columns: int, k: int) -> int:
    """How many columns the starts are tried on. It takes half of them or fewer to be worth a sketch."""
    axes = min(max(2 * k, _FEWEST_AXES), _MOST_AXES)
    return axes if rows * columns >= _LEAST_VALUES and columns > 2 * axes else columns


def sketch(points: Floats, count: int, seed: int) -> Floats:
    """The points' positions along about their `count` leading principal axes."""
    origin = Datum.around(points).origin
    axes = _leading_axes(_telling_rows(points, origin, count, seed) - origin, count, seed)

    def project(start: int, stop: int) -> Floats:
        return (points[start:stop] - origin) @ axes

    return np.concatenate(products_in_parts(project, len(points), max(16, _VALUES_IN_A_PART // len(origin))))


def _telling_rows(points: Floats, origin: Floats, count: int, seed: int) -> Floats:
    """A sample, and the farthest rows, which may lie in directions of their own."""
    size = min(_SAMPLE_ROWS, max(2 * count, _SAMPLE_VALUES // len(origin)))
    distances = nearest_centers(points, origin[None])[1]
    farthest = np.argpartition(-distances, min(count, len(points) - 1))[:count]
    return points[np.union1d(sample_rows(len(points), size, seed), farthest)]


def _leading_axes(offsets: Floats, count: int, seed: int) -> Floats:
    """Orthonormal columns, by subspace iteration."""
    axes = np.random.default_rng(seed).normal(size=(offsets.shape[1], count))
    with one_blas_thread():
        for table in (offsets, offsets.T) * _REFINEMENTS:
            checkpoint()
            axes = np.linalg.svd(table @ axes, full_matrices=False).U  # Numpy's QR would hold the GIL.
    return axes
