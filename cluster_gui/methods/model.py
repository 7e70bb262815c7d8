"""What an algorithm has learned, as typed arrays and numbers.

Marks, charts and explanations derive from a model. Projects store its fields, and check them by their types.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from enum import Enum, auto
from functools import cache
from typing import Annotated, Any, NamedTuple, Self, get_args, get_type_hints

import numpy as np

from cluster_gui.core.arrays import NOISE, Flags, Floats, Ints
from cluster_gui.core.text import Text


class Size(Enum):
    """The length of an array along one axis."""

    POINTS = auto()
    FEATURES = auto()
    CLUSTERS = auto()
    CLASSES = auto()
    ITEMS = auto()  # Any number, the same in each of the model's arrays that has it.
    OTHER_ITEMS = auto()


class Extent:
    """The sizes of an array. Its integers run from `least` to below the size that it `indexes`."""

    def __init__(
        self, *sizes: Size, indexes: Size | None = None, least: int = 0, finite: bool = True
    ) -> None:
        self.sizes, self.indexes, self.least, self.finite = sizes, indexes, least, finite


TREE = Extent()  # SciPy's linkage matrix, which has rules of its own.

NumberPerPoint = Annotated[Floats, Extent(Size.POINTS)]
FlagPerPoint = Annotated[Flags, Extent(Size.POINTS)]
PointPerCluster = Annotated[Ints, Extent(Size.CLUSTERS, indexes=Size.POINTS)]
PositionPerCluster = Annotated[Floats, Extent(Size.CLUSTERS, Size.FEATURES)]
Positions = Annotated[Floats, Extent(Size.ITEMS, Size.FEATURES)]


class Reported(NamedTuple):
    """A number that is shown beside the indices."""

    key: str
    name: Text | str
    value: float
    chooses_k: bool  # It is least for the best k, as BIC is.


def reported(name: Text | str, *, chooses_k: bool = False) -> Any:
    """The field of a model for such a number."""
    return field(metadata={"name": name, "chooses_k": chooses_k})


@dataclass(frozen=True, eq=False, kw_only=True)
class Model:
    """An algorithm's answer. Positions are encoded, and points are in the order in which they were read."""

    labels: Annotated[Ints, Extent(Size.POINTS, indexes=Size.CLUSTERS, least=NOISE)]
    estimates: Mapping[str, float] = field(default_factory=dict)  # Values found for parameters left out.
    notes: Sequence[Text] = ()

    def is_sound(self) -> bool:
        """Whether a stored model, whose arrays have their extents, is also otherwise safe to use."""
        return True

    def figures(self) -> list[Reported]:
        shown = [each for each in fields(self) if each.metadata]
        return [Reported(each.name, value=getattr(self, each.name), **each.metadata) for each in shown]

    @classmethod
    @cache
    def arrays(cls) -> dict[str, tuple[Any, ...]]:
        """By name, each array's type and then the extents that it may have."""
        hints = get_type_hints(cls, include_extras=True)
        return {name: get_args(hint) for name, hint in hints.items() if hasattr(hint, "__metadata__")}

    def renumbered(self, order: Ints) -> Self:
        """The same clusters, of which `order[0]` comes first."""
        numbers, changed = np.append(np.argsort(order), NOISE), {}
        for name, (_, extent, *_) in self.arrays().items():
            changed[name] = getattr(self, name)
            if Size.CLUSTERS in extent.sizes:
                changed[name] = changed[name].take(order, extent.sizes.index(Size.CLUSTERS))
            if extent.indexes is Size.CLUSTERS:
                changed[name] = numbers[changed[name]]
        return replace(self, **changed)


@dataclass(frozen=True, eq=False, kw_only=True)
class CenterModel(Model):
    centers: PositionPerCluster

    def is_sound(self) -> bool:
        return bool(self.labels.min() > NOISE)


@dataclass(frozen=True, eq=False, kw_only=True)
class SoftModel(CenterModel):
    memberships: Annotated[Floats, Extent(Size.POINTS, Size.CLUSTERS)]


@dataclass(frozen=True, eq=False, kw_only=True)
class TreeModel(Model):
    tree: Annotated[Floats, TREE]
