"""What every embedding offers."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import ClassVar

from cluster_gui.core.arrays import Floats
from cluster_gui.core.parameters import Integer, Parameter
from cluster_gui.core.text import Text
from cluster_gui.data.geometry import Geometry

Watcher = Callable[[Floats], object]


@dataclass(frozen=True)
class Embedding(ABC):
    """A way to give each point a place in a picture, with its settings."""

    name: ClassVar[Text]
    word: ClassVar[str]  # Before an axis's number, in a command and in a table's header.
    keeps_distances: ClassVar[bool] = True  # Otherwise it keeps only neighbors, and each dimension anew.
    most_dimensions: ClassVar[int] = 1000

    @classmethod
    def parameters(cls) -> dict[str, Parameter]:
        return {each.name: each.metadata["parameter"] for each in fields(cls)}

    def checked_dimensions(self, dimensions: object) -> int:
        declared = Integer(self.name, self.name, maximum=self.most_dimensions)
        return declared.coerce("dimensions", dimensions)

    @abstractmethod
    def places(
        self, geometry: Geometry, dimensions: int, seed: int = 0, watch: Watcher | None = None
    ) -> Floats:
        """A row for each point. `watch` is shown the places on the way, with NaN for those that have none."""
