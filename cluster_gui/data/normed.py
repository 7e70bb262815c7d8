"""Distances as one Minkowski norm over suitably mapped points."""

import math
from dataclasses import dataclass

import numpy as np

from cluster_gui.core.arrays import Floats, as_floats
from cluster_gui.core.errors import UserError
from cluster_gui.core.text import tr
from cluster_gui.data.dataset import Dataset
from cluster_gui.kernels.distances import EUCLIDEAN, Norm, distance_table, reach, to_distance

_SAFE_GAPS = (1e-37, 1e37)  # Their eighth powers neither vanish nor overflow.


@dataclass(frozen=True, eq=False)
class Space:
    """How one dataset's points are mapped so that `norm` measures the chosen distance between them."""

    metric: str
    norm: Norm
    origin: Floats | None = None
    whitening: Floats | None = None

    def straighten(self, points: Floats) -> Floats:
        """The linear part of the map: means taken after it are the means of the points."""
        if self.whitening is not None and self.origin is not None:
            return as_floats((points - self.origin) @ self.whitening)
        if self.metric == "correlation":
            shifted = points - points[:, :1]  # Makes a constant row exactly zero.
            return as_floats(shifted - shifted.mean(axis=1, keepdims=True))
        return points

    def map(self, points: Floats) -> Floats:
        """A point without a direction becomes NaN under cosine and correlation."""
        straight = self.straighten(points)
        if not self.norm.angular:
            return straight
        with np.errstate(invalid="ignore"):
            return as_floats(straight / np.linalg.norm(straight, axis=1, keepdims=True))

    def distances(self, these: Floats, those: Floats) -> Floats:
        """The table of distances between two sets of unmapped points."""
        return distance_table(self.map(as_floats(these)), self.map(as_floats(those)), self.norm)

    def limit(self, threshold: float) -> float:
        """The greatest true distance that counts as within `threshold`."""
        return to_distance(reach(threshold, self.norm), self.norm)

    @property
    def has_round_balls(self) -> bool:
        """Whether a `Circles` mark of power `norm.p` shows a threshold truly."""
        return self.whitening is None and not self.norm.angular


def measure(data: Dataset, metric: str = "euclidean", p: float = 2.0) -> tuple[Space, Floats]:
    """The space of this distance, and the data's points mapped into it."""
    if metric == "mahalanobis":
        space = _whitened_space(data.points)
    elif metric in ("cosine", "correlation"):
        space = Space(metric, Norm(2.0, angular=True))
    else:
        powers = {
            "euclidean": 2.0,
            "manhattan": 1.0,
            "chebyshev": math.inf,
        }
        space = Space(metric, Norm(powers.get(metric) or _safe_power(data.points, float(p))))
    mapped = space.map(data.points)
    if space.norm.angular and (undefined := np.flatnonzero(np.isnan(mapped[:, 0]))).size:
        row = data.rows[undefined[0]] + 1
        if metric == "cosine":
            raise UserError(
                tr(
                    "Row {row} is all zeros, so its cosine distance is undefined. "
                    "Remove it or choose another distance.",
                    row=row,
                )
            )
        raise UserError(
            tr(
                "Row {row} has the same value in every feature, so its correlation is undefined. "
                "Remove it or choose another distance.",
                row=row,
            )
        )
    return space, mapped


def _safe_power(points: Floats, p: float) -> float:
    """On data of extreme size, the float after a whole power takes the slow path that cannot overflow."""
    if p <= 2:
        return p
    sizes = np.abs(points[points != 0])
    is_safe = not sizes.size or (_SAFE_GAPS[0] < sizes.min() * 1e-16 and sizes.max() < _SAFE_GAPS[1])
    return p if is_safe else math.nextafter(p, math.inf)


def _whitened_space(points: Floats) -> Space:
    """Directions without variance, such as a constant column, are left out, as a pseudo-inverse does."""
    rows, columns = points.shape
    if rows <= columns:
        raise UserError(
            tr(
                "The Mahalanobis distance needs more rows than features. "
                "Choose fewer features or another distance."
            )
        )
    shifted = points - points[0]
    centered = shifted - shifted.mean(axis=0)
    spread = centered.std(axis=0, ddof=1)
    spread[spread == 0] = 1.0
    standard = centered / spread  # So that no column is lost for its small units.
    variances, directions = np.linalg.eigh(standard.T @ standard / (rows - 1))
    variances[variances <= variances[-1] * 1e-12] = math.inf
    return Space("mahalanobis", EUCLIDEAN, points[0], directions / np.sqrt(variances) / spread[:, None])
