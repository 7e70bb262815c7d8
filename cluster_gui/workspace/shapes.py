"""Generated point sets with known classes, about ten units across."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from cluster_gui.core.arrays import Floats, Ints, as_floats
from cluster_gui.core.table import Column, Role, Table
from cluster_gui.core.text import Text

Random = np.random.Generator


def _polar(radius: Floats | float, angle: Floats) -> Floats:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def _blobs(classes: Ints, groups: int, random: Random) -> Floats:
    """Centers on a sunflower spiral, which keeps any number of them apart."""
    places = np.arange(groups) + 0.5
    centers = _polar(5 * np.sqrt(places / groups), places * 2.39996 + random.uniform(0, 2 * np.pi))
    return centers[classes] + random.normal(0, 0.9 / np.sqrt(groups), (len(classes), 2))


def _moons(classes: Ints, groups: int, random: Random) -> Floats:
    arcs = _polar(3.0, random.uniform(0, np.pi, len(classes)))
    flipped = classes % 2
    return np.column_stack([arcs[:, 0] + 3.5 * classes, np.where(flipped, 1.2 - arcs[:, 1], arcs[:, 1])])


def _rings(classes: Ints, groups: int, random: Random) -> Floats:
    return _polar(5 * (classes + 0.7) / groups, random.uniform(0, 2 * np.pi, len(classes)))


def _spirals(classes: Ints, groups: int, random: Random) -> Floats:
    along = np.sqrt(random.uniform(0.04, 1, len(classes)))
    return _polar(5 * along, 2 * np.pi * (along + classes / groups))


def _streaks(classes: Ints, groups: int, random: Random) -> Floats:
    along, across = random.normal(0, 2.0, len(classes)), 1.6 * classes
    return np.column_stack([along + across, 0.6 * along - 0.5 * across])


def _noise(classes: Ints, groups: int, random: Random) -> Floats:
    return random.uniform(-5, 5, (len(classes), 2))


@dataclass(frozen=True)
class PointShape:
    name: Text
    outline: Callable[[Ints, int, Random], Floats]
    groups: int  # The usual number; 0 if the shape has no classes.


SHAPES = {
    "blobs": PointShape(Text("Blobs"), _blobs, 4),
    "moons": PointShape(Text("Moons"), _moons, 2),
    "rings": PointShape(Text("Rings"), _rings, 2),
    "spirals": PointShape(Text("Spirals"), _spirals, 2),
    "streaks": PointShape(Text("Streaks"), _streaks, 3),
    "noise": PointShape(Text("Noise"), _noise, 0),
}


def generate(
    shape_id: str, rows: int, groups: int | None = None, jitter: float = 0.15, seed: int = 0
) -> Table:
    shape, random = SHAPES[shape_id], np.random.default_rng(seed)
    groups = groups or shape.groups or 1
    classes = random.permutation(rows) % groups
    points = as_floats(
        (shape.outline(classes, groups, random) + random.normal(0, jitter, (rows, 2))).round(5)
    )
    columns = [Column(name, Role.FEATURE, points[:, axis].copy()) for axis, name in enumerate("xy")]
    if shape.groups:
        columns.append(Column("class", Role.CLASS, as_floats(classes + 1)))
    return Table(tuple(columns), str(shape.name))
