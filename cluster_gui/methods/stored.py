"""What an algorithm's outcomes hold. A project file stores that much, and checks it on reading."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from cluster_gui.methods.steps import Outcome


class Shape(NamedTuple):
    """Sizes are letters: n points, N = n + 1, d features, k clusters, c classes, and 1.

    Any other letter is what it first is.
    """

    kind: str  # NumPy's: f, i, b, or O for texts.
    sizes: str  # One letter for each dimension; "kdd kd" allows either.
    below: str = ""  # Integers are less than this size,
    least: int = 0  # and at least this.
    gaps: bool = False  # Floats may be NaN or infinite.


NUMBER_PER_POINT = Shape("f", "n")
FLAG_PER_POINT = Shape("b", "n")
POINT_PER_CLUSTER = Shape("i", "k", below="n")


@dataclass(frozen=True, kw_only=True)
class Stored:
    """What the algorithm's own methods count on. It is part of the project format, so it may only grow."""

    parts: tuple[Literal["centers", "memberships", "tree"], ...] = ()  # With centers, there is no noise.
    settled: tuple[str, ...] = ()  # Parameters that are always either given or estimated.
    details: Mapping[str, Shape] = field(default_factory=dict)  # Each of `Outcome.details`.
    check: Callable[[Outcome], bool] = lambda outcome: True  # What shapes cannot say. Asked once they hold.
