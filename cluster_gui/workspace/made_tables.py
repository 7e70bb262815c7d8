"""An example table for each kind of data that is no cloud of points."""

import numpy as np

from cluster_gui.core.arrays import Floats, as_floats
from cluster_gui.core.table import Column, Layout, Role, Table
from cluster_gui.core.text import Text, tr
from cluster_gui.data.sphere import Sphere, from_core
from cluster_gui.kernels.distances import EARTH_RADIUS

_CITIES = [
    (Text("Beijing"), 39.90, 116.41),
    (Text("Tianjin"), 39.13, 117.20),
    (Text("Jinan"), 36.65, 117.12),
    (Text("Shanghai"), 31.23, 121.47),
    (Text("Nanjing"), 32.06, 118.80),
    (Text("Hangzhou"), 30.27, 120.16),
    (Text("Guangzhou"), 23.13, 113.26),
    (Text("Shenzhen"), 22.54, 114.06),
    (Text("Chengdu"), 30.57, 104.07),
    (Text("Chongqing"), 29.56, 106.55),
]
_GROUNDS = np.array([(-17.2, 177.2), (-16.4, 179.9), (-18.6, 181.6), (-19.4, 178.6)])  # Around Fiji.
MADE_UP = Text("Made up for this example.")


def city_distances() -> Table:
    names, degrees = [str(name) for name, *_ in _CITIES], as_floats([place for _, *place in _CITIES])
    points = from_core(Sphere.fit(degrees, 0).apply(degrees)) / EARTH_RADIUS
    ways = (EARTH_RADIUS * np.arccos((points @ points.T).clip(-1, 1))).round()
    columns = [Column(name, Role.FEATURE, row) for name, row in zip(names, ways, strict=True)]
    return Table(
        (Column(tr("city"), Role.NAME, texts=np.array(names, object)), *columns),
        tr("Ten cities"),
        notes=(Text("A matrix of distances in kilometers, as the crow flies."),),
        declared_layout=Layout.DISTANCES,
    )


def fishing_boats() -> Table:
    """Four fishing grounds on both sides of 180 degrees, and boats on their way."""
    random = np.random.default_rng(0)
    fishing = _GROUNDS.repeat(70, axis=0) + random.normal(0, 0.2, (70 * len(_GROUNDS), 2))
    sailing = random.uniform((-20.2, 176.2), (-15.6, 182.6), (25, 2))
    latitudes, longitudes = random.permutation(np.vstack([fishing, sailing])).T
    columns = (
        Column(tr("latitude"), Role.FEATURE, latitudes.round(4)),
        Column(tr("longitude"), Role.FEATURE, ((longitudes + 180) % 360 - 180).round(4)),
    )
    return Table(columns, tr("Fishing boats"), notes=(MADE_UP,))


def daily_loads() -> Table:
    """The electricity that homes, offices and bakeries draw in each hour."""
    random, hours = np.random.default_rng(0), np.arange(24)

    def peak(hour: float, width: float) -> Floats:
        moved = hour + random.normal(0, 0.5, (80, 1))
        return as_floats(np.exp(-(((hours - moved) / width) ** 2)) * random.uniform(0.8, 1.2, (80, 1)))

    shapes = [
        1.2 * peak(7, 1.4) + 2.6 * peak(20, 2.4),
        2.2 * peak(10, 2.4) + 2.2 * peak(15, 2.4),
        3 * peak(4, 2.6),
    ]
    loads = random.permutation(np.vstack(shapes)) + random.gamma(12, 0.03, (240, 24))
    columns = (Column(f"{hour:02}:00", Role.FEATURE, loads[:, hour].round(2)) for hour in hours)
    return Table(tuple(columns), tr("A day of electricity use"), notes=(MADE_UP,))
