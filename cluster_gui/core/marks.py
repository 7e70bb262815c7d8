"""What an algorithm may draw over the scatter.

Positions are rows of coordinates in the dataset's scaled units. `clusters` gives the cluster whose color
each item takes, with NOISE for a neutral one.
"""

from dataclasses import dataclass
from typing import Literal

from cluster_gui.core.arrays import Floats, Ints
from cluster_gui.core.text import Text

# A mark with more items would be slow to draw, and is left out.
MOST_MARKS = 3000
MOST_SYMBOLS = 20_000


@dataclass(frozen=True, eq=False)
class Centers:
    """Large rings with the cluster's number in them, or with `names`, such as a prototype's class."""

    positions: Floats
    clusters: Ints
    names: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Symbols:
    """Small markers that the legend explains by `meaning`, such as representatives or border points."""

    positions: Floats
    clusters: Ints
    shape: Literal["diamond", "square", "triangle", "cross", "hollow"]
    meaning: Text


@dataclass(frozen=True, eq=False)
class Circles:
    """Everything within `radius` of each position, under the Minkowski norm of power `p`."""

    positions: Floats
    clusters: Ints
    radius: float
    p: float = 2.0


@dataclass(frozen=True, eq=False)
class Ellipses:
    """Gaussians, drawn at `deviations`. `covariances` is (k, d, d), or (k, d) for variances alone."""

    positions: Floats
    clusters: Ints
    covariances: Floats
    deviations: float = 2.0


@dataclass(frozen=True, eq=False)
class Cells:
    """Cubes of side `size`; a position is a cube's lowest corner."""

    positions: Floats
    clusters: Ints
    size: float


@dataclass(frozen=True, eq=False)
class Links:
    """Lines: dashed for a measurement, with its value if `lengths` is given; solid for a trail or an edge."""

    starts: Floats
    ends: Floats
    clusters: Ints
    lengths: Floats | None = None
    dashed: bool = True
    faint: bool = False  # As for a trail, which must not be taken for a tie between points.


@dataclass(frozen=True, eq=False)
class Highlight:
    """Rings around the points that the step is about."""

    positions: Floats


Mark = Centers | Symbols | Circles | Ellipses | Cells | Links | Highlight
