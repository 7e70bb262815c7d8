"""The contract of an algorithm: a frozen dataclass of parameters with one generator method."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from enum import Enum
from functools import cache
from typing import Any, ClassVar, Generic, NamedTuple, Self, get_args

import numpy as np

from cluster_gui.core.arrays import NOISE, Floats, Ints
from cluster_gui.core.charts import Chart, Curve
from cluster_gui.core.errors import UserError
from cluster_gui.core.marks import Mark
from cluster_gui.core.parameters import Choice, Number, Parameter, Purpose
from cluster_gui.core.text import Text, tr
from cluster_gui.data.dataset import Dataset, Distance
from cluster_gui.data.distances import DISTANCES, find_distance, misfit
from cluster_gui.data.geometry import Need
from cluster_gui.kernels.centers.seeding import RANDOM_INITS
from cluster_gui.methods.equivalent import Equivalent
from cluster_gui.methods.model import Model
from cluster_gui.methods.steps import Fitted, Scene, Steps

HAND_ROUNDS = 5  # The most rounds that a student is asked to work.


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
    needs: Need = Need.MEANS  # Of the distance.
    needs_classes: bool = False
    seeks_least_sse: bool = False  # So a greater error with more clusters is only a poor start.


class Cost(NamedTuple):
    """A rough upper estimate for two cores."""

    seconds: float
    memory: float  # Bytes.
    advice: Text | None = None  # What to do if the columns alone take too much memory.


@dataclass(frozen=True, kw_only=True)
class Algorithm(ABC, Generic[Fitted]):
    """A method with its settings. Its type's argument is its model. Positions in its methods are encoded."""

    about: ClassVar[About]

    @abstractmethod
    def steps(self, data: Dataset) -> Steps[Fitted]:
        """The textbook's outer loop. Neither it nor its scenes may read late parameters."""

    def finish(self, data: Dataset, model: Fitted) -> Fitted:
        """The model with the late parameters applied, cheaply. It may have had others applied before."""
        return model

    @abstractmethod
    def explain(self, data: Dataset, model: Fitted, point: int) -> Text:
        """Why the point is in its cluster. Here and below, `self` has its estimates filled in."""

    def marks(self, data: Dataset, model: Fitted) -> Sequence[Mark]:
        """What to draw over the result's points."""
        return ()

    def charts(self, data: Dataset, model: Fitted) -> Sequence[Chart]:
        """The result's own charts, such as a dendrogram."""
        return ()

    def curves(self, data: Dataset, model: Fitted) -> Sequence[Curve]:
        """Parameter aids of the algorithm's own. They are computed after the result is shown."""
        return ()

    def formulas(self, data: Dataset) -> Mapping[int, str]:
        """By line of the pseudocode, the formulas that these settings put in place of the usual ones."""
        return {}

    def closing_scenes(self, data: Dataset, model: Fitted) -> Sequence[Callable[[], Scene]]:
        """How a replay shows what `finish` did. The window makes each scene on its own thread: no kernels."""
        return ()

    def predict(self, data: Dataset, model: Fitted, points: Floats) -> Ints:
        """The clusters of new points: those of their nearest points, unless the method has its own rule."""
        nearest, distances = data.geometry.nearest_to_new(points)
        return np.where(np.isnan(distances), NOISE, model.labels[nearest])

    def merge_coefficients(self, heights: Floats) -> tuple[Floats, Text]:
        """For a method with a tree, the figures that SPSS prints for its merges, and what they mean."""
        return heights, Text("The coefficient is the height of the merge in the tree.")

    def in_library_terms(self, data: Dataset, model: Fitted) -> Self:
        """Settings for the same clusters that `equivalent` can express."""
        return self

    def equivalent(self, data: Dataset) -> Equivalent | None:
        """The same run in scikit-learn or SciPy, if either has the method. A UserError says what it lacks."""
        return None

    def suited_to(self, usual_distance: str) -> Self:
        """A copy whose left-out choices follow the kind of data, which is known by its usual distance."""
        if self.value_for(Purpose.DISTANCE):
            return self
        usual = DISTANCES[usual_distance]
        serves = usual.is_given or usual.offers >= self.needs()
        return self.with_value_for(Purpose.DISTANCE, usual_distance if serves else "euclidean")

    def usual_choices(self, usual_distance: str) -> dict[str, str]:
        """What `suited_to` would make of each choice that may be left out, if that one were."""
        defaults = type(self)().values()
        names = [
            name
            for name, each in self.parameters().items()
            if isinstance(each, Choice) and defaults[name] is None
        ]
        return {
            name: getattr(self.with_values(**{name: None}).suited_to(usual_distance), name) for name in names
        }

    def needs(self) -> Need:
        """What it needs of a distance, with these settings."""
        return self.about.needs

    def refusal(self, usual_distance: str = "euclidean") -> Text | None:
        """Why it cannot run on data of this usual distance, if it cannot."""
        name, distance = self.about.name, self.suited_to(usual_distance).distance()
        on_matrix = DISTANCES[usual_distance].is_given
        if (on_matrix or distance.is_given) and self.about.needs > Need.DISSIMILARITIES:
            return Text("{name} needs coordinates, which a matrix of distances does not have.", name=name)
        if problem := misfit(distance, usual_distance):
            return problem
        if self.about.needs > distance.offers:
            return Text("{name} cannot use the {distance} distance.", name=name, distance=distance.name)
        return None

    def why_not_by_hand(self) -> Text | None:
        """Why it gives no exercises with these settings, if it gives none."""
        if self.about.needs_classes:
            return Text(
                "{name} needs known classes, which exercise sheets do not have.", name=self.about.name
            )
        return None

    def starts_at_random(self, data: Dataset) -> bool:
        """Whether its clusters come in no meaningful order, so that the driver numbers them by size."""
        return self.value_for(Purpose.START) in RANDOM_INITS and not self.given_count()

    def given_count(self) -> int:
        """The number of clusters in a start that the user gave, or 0."""
        partition = self.value_for(Purpose.STARTING_PARTITION)
        return max(partition) if partition else len(self.value_for(Purpose.STARTING_CENTERS) or ())

    def cost(self, rows: int, columns: int) -> Cost:
        """Its time and memory; the default suits a linear method. The window asks, so it calls no kernel."""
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
    def model_type(cls) -> type[Model]:
        bases = [base for kind in cls.__mro__ for base in vars(kind).get("__orig_bases__", ())]
        return next(argument for base in bases for argument in get_args(base) if isinstance(argument, type))

    @classmethod
    def name_for(cls, purpose: Purpose) -> str | None:
        """Its parameter for this purpose, if it has one."""
        return next((name for name, each in cls.parameters().items() if each.purpose is purpose), None)

    def value_for(self, purpose: Purpose) -> Any:
        return getattr(self, name) if (name := self.name_for(purpose)) else None

    def with_value_for(self, purpose: Purpose, value: object) -> Self:
        """A copy with that parameter set, or itself if it has none."""
        return self.with_values(**{name: value}) if (name := self.name_for(purpose)) else self

    def values(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.parameters()}

    def distance(self) -> Distance:
        """The chosen distance. It is Euclidean if there is no choice, or `suited_to` has yet to make it."""
        metric = self.value_for(Purpose.DISTANCE) or "euclidean"
        return find_distance(metric, self.value_for(Purpose.POWER), self.value_for(Purpose.WINDOW))

    def estimated(self, **used: float) -> dict[str, float]:
        """For `Model.estimates`: of the values that a run used, those that nothing given had settled."""
        implied = self.implied()
        return {
            name: value for name, value in used.items() if getattr(self, name) is None and name not in implied
        }

    def implied(self) -> dict[str, int]:
        """The values that are left out but follow from others, as k does from given centers."""
        count, given = self.name_for(Purpose.CLUSTER_COUNT), self.given_count()
        return {count: given} if count and given and getattr(self, count) is None else {}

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

    def without_data_units(self) -> Self:
        """A copy in which the values that are measured in the data's units are left to be estimated."""
        measured = [
            name for name, each in self.parameters().items() if isinstance(each, Number) and each.data_units
        ]
        return replace(self, **dict.fromkeys(measured))

    def shares_work_with(self, other: "Algorithm") -> bool:
        """Whether the two differ in late parameters at most."""
        early = [name for name, parameter in self.parameters().items() if not parameter.late]
        return type(other) is type(self) and all(
            getattr(self, name) == getattr(other, name) for name in early
        )
