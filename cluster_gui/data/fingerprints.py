"""Knowing a dataset's points again by their values."""

import hashlib
from functools import cached_property

import numpy as np

from cluster_gui.core.arrays import AnyArray, Floats, Ints, as_floats
from cluster_gui.core.memo import once_per_object
from cluster_gui.data.dataset import Dataset
from cluster_gui.kernels.parallel import in_parts

_VALUES_IN_A_PART = 200_000


class Fingerprints:
    """A 64-bit hash of each point."""

    def __init__(self, points: Floats) -> None:
        self._points = points
        self._hashes = _hashes(points)

    @cached_property
    def digest(self) -> bytes:
        """Of all the points, in order."""
        return hashlib.sha256(self._hashes.data).digest()

    @cached_property
    def _order(self) -> Ints:
        return np.argsort(self._hashes)

    def find(self, positions: Floats) -> Ints | None:
        """A point at each position; None unless every position has one."""
        ranks = np.searchsorted(self._hashes, _hashes(positions), sorter=self._order)
        points = self._order[ranks.clip(max=len(self._order) - 1)]
        return points if np.array_equal(self._points[points], positions) else None


@once_per_object
def fingerprints_of(data: Dataset) -> Fingerprints:
    return Fingerprints(data.points)


def _hashes(points: Floats) -> AnyArray:
    factors = np.random.default_rng(0).integers(2**64, size=points.shape[1], dtype=np.uint64) | np.uint64(1)
    hashes = np.empty(len(points), np.uint64)

    def fill(start: int, stop: int) -> None:
        bits = as_floats(points[start:stop] + 0.0).view(np.uint64)  # Adding zero turns -0 into 0.
        # Whole numbers differ in their top bits only, which a product would push out.
        hashes[start:stop] = (bits ^ (bits >> np.uint64(32))) @ factors

    in_parts(fill, len(points), max(1, _VALUES_IN_A_PART // points.shape[1]))
    return hashes
