"""The plane on which places are plotted."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from cluster_gui.core.arrays import Floats, as_floats
from cluster_gui.data.dataset import Dataset
from cluster_gui.data.projection import AxisKey, Plane, choose_axes, column_coordinate
from cluster_gui.data.sphere import Sphere


class GroundMap(Plane):
    """Places by longitude and latitude, in one piece even across 180 degrees."""

    @classmethod
    def of(cls, data: Dataset | None, keys: tuple[AxisKey, ...]) -> "GroundMap | None":
        """None unless the axes are those of a map. Its weights hold near the middle only."""
        if not (data and data.sphere and keys == choose_axes(data.table, None, None)):
            return None
        weights = _slopes(data.sphere, np.zeros(3))
        x, y = (column_coordinate(data.table, data, str(key)) for key in keys)
        across = replace(x, values=data.sphere.unwrapped(x.values), weights=weights[:, 0])
        return cls(across, replace(y, weights=weights[:, 1]), data)

    @property
    def _sphere(self) -> Sphere:
        assert self.data is not None and self.data.sphere is not None
        return self.data.sphere

    @cached_property
    def shows_everything(self) -> bool:
        return True

    def place(self, scaled: Floats) -> Floats:
        latitudes, longitudes = self._sphere.degrees(np.atleast_2d(scaled))
        placed = np.column_stack([self._sphere.unwrapped(longitudes), latitudes])
        return placed if scaled.ndim == 2 else placed[0]

    def locate(self, placed: Floats) -> Floats:
        longitudes, latitudes = np.atleast_2d(placed).T
        points = self._sphere.points_at(latitudes.clip(-90, 90), longitudes)
        return points if placed.ndim == 2 else points[0]

    def outline(self, position: Floats, shape: Floats) -> Floats:
        """On the ground. A shape that holds a pole spans the map."""
        latitudes, longitudes = self._sphere.around(position, np.vstack([shape, shape[:1]]))
        middle, longitudes = self.place(position), np.unwrap(longitudes, period=360)
        longitudes -= 360 * np.round((longitudes.mean() - middle[0]) / 360)
        corners = np.column_stack([longitudes, latitudes])
        if abs(longitudes[-1] - longitudes[0]) < 180:
            return corners
        pole = np.copysign(90, middle[1])
        turn = corners[-1] - corners[0]
        thrice = np.vstack([corners - turn, corners, corners + turn])
        return np.vstack([thrice, [thrice[-1, 0], pole], [thrice[0, 0], pole]])

    def weights_at(self, position: Floats) -> Floats:
        return _slopes(self._sphere, position)

    def as_cells(self, x: float, y: float) -> tuple[float, float]:
        least = self._sphere.least_longitude
        return (x - least) % 360 + least, min(max(y, -90), 90)


def _slopes(sphere: Sphere, position: Floats) -> Floats:
    """The degrees of longitude and latitude to a kilometer along each axis."""
    latitudes, longitudes = sphere.degrees(position + np.eye(4, 3, k=-1))
    moved = np.column_stack([np.unwrap(longitudes, period=360), latitudes])
    return as_floats(moved[1:] - moved[0])
