"""How far each row lies from its cluster's center: the outliers, and the most typical rows."""

from dataclasses import dataclass

import numpy as np

from cluster_gui.analysis.memo import once_per_result
from cluster_gui.core.arrays import NOISE, Flags, Floats, Ints, as_floats
from cluster_gui.core.progress import checkpoint
from cluster_gui.core.table import ABSENT
from cluster_gui.methods.model import CenterModel
from cluster_gui.methods.result import Result

MOST_TYPICAL = 5
_FENCE = 3.0  # Interquartile ranges above the third quartile: what Tukey calls far out.
_CELLS_IN_A_PART = 2_000_000


@dataclass(frozen=True, eq=False)
class Remoteness:
    """For each of a result's points, in its distance and prepared units."""

    distances: Floats  # NaN for the noise.
    outliers: Flags  # The noise too.
    nearest: Ints  # For each cluster, its MOST_TYPICAL points nearest the center, padded with ABSENT.

    @property
    def typical_points(self) -> Ints:
        """Those of all clusters in turn."""
        return np.extract(self.nearest != ABSENT, self.nearest)

    def typical(self, cluster: int) -> Ints:
        return np.compress(self.nearest[cluster] != ABSENT, self.nearest[cluster])


@once_per_result
def remoteness(result: Result) -> Remoteness:
    """The center is the method's own; else the mean, or the medoid where the distance has no means."""
    data, labels, sizes = result.data, result.labels, result.sizes
    distances, fences = np.full(len(data), np.nan), np.full(len(sizes) + 1, np.inf)
    nearest = np.full((len(sizes), MOST_TYPICAL), ABSENT)
    members = np.argsort(labels, kind="stable")[result.noise_count :]
    centers, step = _centers(result), max(1, _CELLS_IN_A_PART // data.points.shape[1])
    for cluster, own in enumerate(np.split(members, np.cumsum(sizes))[:-1]):
        for start in range(0, len(own), step):
            checkpoint(cluster / len(sizes))
            part = own[start : start + step]
            distances[part] = data.geometry.distances(data.points[part], centers[cluster : cluster + 1])[:, 0]
        order = own[np.argsort(distances[own], kind="stable")]
        nearest[cluster, : len(own)] = order[:MOST_TYPICAL]
        fences[cluster] = _fence(distances[order])
    return Remoteness(distances, (labels == NOISE) | (distances > fences[labels]), nearest)


def _centers(result: Result) -> Floats:
    data, clustered = result.data, np.flatnonzero(result.labels != NOISE)
    if isinstance(result.model, CenterModel):
        return as_floats(result.model.centers)
    if not len(clustered):
        return data.points[:0]
    return data.geometry.take(clustered).middles(data.points[clustered], result.labels[clustered])


def _fence(rising: Floats) -> float:
    """It is at least twice the third quartile: among nearly equal distances, a hair more is no outlier."""
    if not len(rising):
        return np.inf
    low, high = np.interp(np.array([0.25, 0.75]) * (len(rising) - 1), np.arange(len(rising)), rising)
    return float(max(high + _FENCE * ((high - low) or rising.std()), 2 * high))
