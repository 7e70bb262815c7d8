"""Similarities from distances, and back. Each falls as its distance grows, so single linkage orders both."""

from typing import NamedTuple

import numpy as np

from cluster_gui.core.arrays import Floats
from cluster_gui.core.errors import UserError
from cluster_gui.core.text import tr
from cluster_gui.data.dataset import Dataset
from cluster_gui.data.geometry import Geometry
from cluster_gui.data.matrices import Dissimilarity
from cluster_gui.data.normed import Normed
from cluster_gui.kernels.distances import TOLERANCE, distance_table


class Scale(NamedTuple):
    """A tree's heights are `top` minus the similarities."""

    top: float = 1.0
    unit: float = 1.0  # The distance at a height of 1.
    is_max_min: bool = False

    def heights(self, distances: Floats) -> Floats:
        if self.is_max_min:  # Bray-Curtis gives (Σmax − Σmin) / (Σmax + Σmin).
            return 2 * distances / (1 + distances)
        return distances / self.unit


def fit_scale(data: Dataset, similarity: str) -> Scale:
    if given := data.encoding.stage(Dissimilarity):
        return Scale(top=given.diagonal)
    if data.is_matrix or similarity == "distance":
        return Scale(unit=_greatest_distance(data.geometry) or 1.0)
    if similarity == "max_min":
        for point in np.flatnonzero((data.points < 0).any(axis=1))[:1]:
            raise UserError(
                tr(
                    "The max-min similarity takes no negative values, but {point} has one. "
                    "Scale to the range 0 to 1 first.",
                    point=data.name(point),
                )
            )
    return Scale(is_max_min=similarity == "max_min")


def _greatest_distance(geometry: Geometry) -> float:
    """Under a plain norm, only points far from the middle can be the ends of it."""
    if isinstance(geometry, Normed) and not (geometry.norm.angular or geometry.norm.squared):
        points = geometry.points
        middle = (points.min(axis=0, keepdims=True) + points.max(axis=0, keepdims=True)) / 2
        [radii] = distance_table(middle, points, geometry.norm)
        known = geometry.between([int(radii.argmax())]).max()
        geometry = geometry.take(np.flatnonzero(radii + radii.max() >= known * (1 - TOLERANCE)))
    return geometry.separation_and_diameter(np.zeros(len(geometry), np.int64))[1]
