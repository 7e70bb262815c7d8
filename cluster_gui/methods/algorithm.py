"""The contract of an algorithm: a frozen dataclass of parameters with one generator method."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from enum import Enum
from functools import cache
from typing import Any, ClassVar, NamedTuple, Self

from cluster_gui.core.arrays import Floats, Ints
from cluster_gui.core.charts import Curve
from cluster_gui.core.errors import UserError
from cluster_gui.core.parameters import Parameter
from cluster_gui.core.text import Text, tr
from cluster_gui.data.dataset import Dataset
from cluster_gui.methods.steps import Outcome, Scene, Steps
from cluster_gui.methods.stored import Stored


class Family(Enum):
    THRESHOLD = Text("Threshold methods")
    PROTOTYPE = Text("Centers and prototypes")
    HIERARCHY = Text("Hierarchical methods")
    DENSITY = Text("Density methods")
    GRAPH_AND_GRID = Text("Graph and grid methods")


@dataclass(frozen=True)
class About:
    name: Text
    family: Family
    summary: Text  # One or two short sentences under the algorithm list.
    source: str  # The citation that reports quote.
    pseudocode: tuple[Text, ...]
    needs_classes: bool = False
    figures: Mapping[str, Text | str] = field(default_factory=dict)  # What to call `Outcome.figures`.


class Cost(NamedTuple):
    """A rough upper estimate for two cores."""

    seconds: float
    memory: float  # Bytes.


@dataclass(frozen=True, kw_only=True)
class Algorithm(ABC):
    about: ClassVar[About]
    stored: ClassVar[Stored] = Stored()

    @abstractmethod
    def steps(self, data: Dataset) -> Steps:
        """The textbook's outer loop. Neither it nor its scenes may read late parameters."""

    def finish(self, data: Dataset, outcome: Outcome) -> Outcome:
        """Apply the late parameters, cheaply, to what `steps` returned, which stays as it is."""
        return outcome

    @abstractmethod
    def explain(self, data: Dataset, outcome: Outcome, point: int) -> Text:
        """Why the point is in its cluster. Here and below, `self` has its estimates filled in."""

    def closing_scenes(self, data: Dataset, outcome: Outcome) -> Sequence[Callable[[], Scene]]:
        """How a replay shows what `finish` did. The window asks on its own thread, so this must be quick."""
        return ()

    def predict(self, data: Dataset, outcome: Outcome, points: Floats) -> Ints:
        """The clusters of new, scaled points, for a method that has a rule for them."""
        raise UserError(tr("{name} has no rule for placing new rows.", name=self.about.name))

    def curves(self, data: Dataset, outcome: Outcome) -> Sequence[Curve]:
        """Parameter aids of the algorithm's own. They are computed after the result is shown."""
        return ()

    def cost(self, rows: int, columns: int) -> Cost:
        """Override this where time or memory is more than a small multiple of the data's size."""
        return Cost(seconds=rows * columns * 5e-7, memory=rows * (columns + 4) * 32)

    def __post_init__(self) -> None:
        for declared in fields(self):
            value = getattr(self, declared.name)
            if value is None and declared.default is None:
                continue
            parameter = declared.metadata["parameter"]
            object.__setattr__(self, declared.name, parameter.coerce(declared.name, value))
            for rival in parameter.clears:
                if getattr(self, rival) is not None:
                    raise UserError(tr("Give {one} or {other}, not both.", one=declared.name, other=rival))

    @classmethod
    def id(cls) -> str:
        return cls.__module__.rpartition(".")[2]

    @classmethod
    @cache
    def parameters(cls) -> dict[str, Parameter]:
        return {declared.name: declared.metadata["parameter"] for declared in fields(cls)}

    @classmethod
    def can_predict(cls) -> bool:
        return cls.predict is not Algorithm.predict

    def values(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.parameters()}

    def distance(self) -> tuple[str, float]:
        """Its metric and Minkowski power: Euclidean for a method that offers no choice."""
        return getattr(self, "metric", "euclidean"), getattr(self, "p", 2.0)

    def estimated(self, **used: float) -> dict[str, float]:
        """For `Outcome.estimates`: of the values that a run used, those that were left out."""
        return {name: value for name, value in used.items() if getattr(self, name) is None}

    def applies(self, name: str) -> bool:
        """Whether the parameter has any effect beside the others' present values."""
        conditions = self.parameters()[name].when
        return all(getattr(self, other, None) in allowed for other, allowed in conditions.items())

    def with_values(self, **changes: Any) -> Self:
        """A copy with these values, in which the parameters that they exclude are left out."""
        declared = self.parameters()
        for name in changes.keys() - declared.keys():
            raise UserError(
                tr(
                    "{algorithm} has no parameter “{name}”. It has: {names}.",
                    algorithm=self.id(),
                    name=name,
                    names=list(declared),
                )
            )
        given = [name for name, value in changes.items() if value is not None]
        cleared = {rival: None for name in given for rival in declared[name].clears}
        return replace(self, **(cleared | changes))

    def shares_work_with(self, other: "Algorithm") -> bool:
        """Whether the two differ in late parameters at most."""
        early = [name for name, parameter in self.parameters().items() if not parameter.late]
        return type(other) is type(self) and all(
            getattr(self, name) == getattr(other, name) for name in early
        )
