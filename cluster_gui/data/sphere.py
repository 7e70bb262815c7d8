"""Places as points on the Earth, in kilometers."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from cluster_gui.core.arrays import Floats, as_floats
from cluster_gui.data.stages import Stage
from cluster_gui.kernels.distances import EARTH_RADIUS

_DECIMALS = 11  # Of a degree. A place comes back as it was typed, and moves by a micrometer at most.
_SLICES = 72  # Of the globe, among which the widest empty stretch is sought.

_NARROWEST_CUT = (
    45  # Degrees. Places that leave no more empty are all over the world, which has its usual edge.
)


@dataclass(frozen=True, eq=False)
class Sphere(Stage):
    """Kilometers east, north and up from the middle of the places, so that near it the axes are a map's."""

    latitude: int  # Its place among the two features.
    frame: Floats  # The three directions, in rows.
    west: float  # The longitude, in an empty stretch, at which a map of the places is cut open.
    least_longitude: float  # -180, or 0 if the table counts to 360.

    @classmethod
    def fit(cls, values: Floats, latitude: int) -> Self:
        latitudes, longitudes = values[:, latitude], values[:, 1 - latitude]
        middle = _degrees(_directions(latitudes, longitudes).mean(axis=0, keepdims=True))
        frame = np.vstack([*_east_and_north(*middle), _directions(*middle)])
        least = 0.0 if longitudes.max() > 180 else -180.0
        return cls(latitude, frame, _cut(longitudes, least), least)

    def apply(self, values: Floats) -> Floats:
        return self.points_at(values[:, self.latitude], values[:, 1 - self.latitude])

    def undo(self, values: Floats) -> Floats:
        """A mean lies under the ground, and gives the place above it."""
        latitudes, longitudes = self.degrees(values)
        longitudes = np.where(longitudes < self.least_longitude, longitudes + 360, longitudes)
        pair = (longitudes, latitudes) if self.latitude else (latitudes, longitudes)
        return np.column_stack(pair).round(_DECIMALS)

    def points_at(self, latitudes: Floats, longitudes: Floats) -> Floats:
        return as_floats((_directions(latitudes, longitudes) - self.frame[2]) @ self.frame.T * EARTH_RADIUS)

    def degrees(self, points: Floats) -> tuple[Floats, Floats]:
        """The latitudes and longitudes."""
        return _degrees(from_core(points) @ self.frame)

    def unwrapped(self, longitudes: Floats) -> Floats:
        """The same longitudes without a jump among the places, even if that takes them past 180."""
        return as_floats(longitudes - 360 * np.floor((longitudes - self.west) / 360).clip(-1, 1))

    def around(self, point: Floats, offsets: Floats) -> tuple[Floats, Floats]:
        """The latitudes and longitudes that lie so many kilometers east and north of a point."""
        center = self.degrees(point[None])
        angles = np.hypot(*offsets.T)[:, None] / EARTH_RADIUS
        sideways = offsets @ np.vstack(_east_and_north(*center)) / EARTH_RADIUS
        return _degrees(np.cos(angles) * _directions(*center) + np.sinc(angles / np.pi) * sideways)


def from_core(points: Floats) -> Floats:
    """The points as seen from the Earth's center."""
    return as_floats(points + np.array([0.0, 0.0, EARTH_RADIUS]))


def _directions(latitudes: Floats, longitudes: Floats) -> Floats:
    """Unit vectors. All spellings of a place, such as 180 and -180, give exactly the same."""
    north, east = np.radians(latitudes), np.radians(np.where(longitudes >= 180, longitudes - 360, longitudes))
    radii = np.where(np.abs(latitudes) == 90, 0.0, np.cos(north))
    return np.column_stack([radii * np.cos(east), radii * np.sin(east), np.sin(north)])


def _degrees(directions: Floats) -> tuple[Floats, Floats]:
    x, y, z = directions.T
    return np.degrees(np.arctan2(z, np.hypot(x, y))), np.degrees(np.arctan2(y, x))


def _east_and_north(latitudes: Floats, longitudes: Floats) -> tuple[Floats, Floats]:
    return _directions(0 * latitudes, longitudes + 90), _directions(latitudes + 90, longitudes)


def _cut(longitudes: Floats, least: float) -> float:
    """The table's own edge, unless the places leave a much wider stretch empty elsewhere."""
    width = 360 / _SLICES
    taken = np.flatnonzero(np.bincount(((longitudes - least) // width).astype(np.int64).clip(0, _SLICES - 1)))
    gaps = np.diff(taken, prepend=taken[-1] - _SLICES)
    widest = int(gaps.argmax())
    if gaps[widest] <= max(2 * gaps[0], _NARROWEST_CUT / width):
        return float(least + width * (taken[0] - (gaps[0] - 1) / 2) - 1e-9)
    return float(least + width * (taken[widest] - (gaps[widest] - 1) / 2))
