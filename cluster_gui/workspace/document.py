"""What the user is working on, as immutable values."""

import threading
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cached_property, lru_cache
from typing import Any, NamedTuple, Self

import numpy as np

from cluster_gui.algorithms import find_algorithm
from cluster_gui.analysis.naming import Name
from cluster_gui.core.errors import UserError
from cluster_gui.core.parameters import Points, Purpose
from cluster_gui.core.table import Column, Layout, Measure, Role, Table
from cluster_gui.core.text import Text
from cluster_gui.data.dataset import Dataset, Distance
from cluster_gui.data.embedding.atlas import Atlas, Embedded, Recipe
from cluster_gui.data.ground_map import GroundMap
from cluster_gui.data.preparation import prepare, usual_distance
from cluster_gui.data.projection import (
    STRIP,
    AxisKey,
    EmbeddedAxis,
    Plane,
    axis_choices,
    choose_axes,
    project,
    recipes_for,
    usual_depth,
)
from cluster_gui.data.settings import Preparation, Subset
from cluster_gui.methods.algorithm import Algorithm
from cluster_gui.workspace.edits import rename_column

DEFAULT_ALGORITHM = "kmeans"

MATRIX_ALGORITHM = "agglomerative"
EXERCISE_ROWS = 50  # A table of no more is taken for an exercise, which asks for a textbook's method.
UNASKED_SECONDS = 20  # A run that is expected to take longer waits for the Run button.


# The columns in a chart of the profiles: their order, and which of them.
ORDERS = {"file": Text("As in the file"), "importance": Text("By importance")}
PROFILED = {
    "telling": Text("The most telling"),
    "features": Text("All that were clustered on"),
    "all": Text("All columns"),
}


class Chooser(Enum):
    """Who says which algorithm a document has."""

    NOBODY = auto()  # It came with the document, or was only adjusted.
    USER = auto()  # Then it stays for the next table.
    SUGGEST = auto()  # At the next run. Until then the algorithm only stands in.
    SUGGESTED = auto()  # Until the preparation changes.
    ADOPTED = auto()  # The user has taken or adjusted a suggestion, for this table alone.

    @property
    def is_automatic(self) -> bool:
        return self in (Chooser.SUGGEST, Chooser.SUGGESTED)


class Turn(NamedTuple):
    """From where a 3-D view is seen, in degrees."""

    azimuth: float = -30.0  # Around the z axis. At 0, x runs to the right and y away.
    elevation: float = 20.0  # Above the floor, from -90 to 90.

    def by(self, around: float, up: float) -> "Turn":
        return Turn((self.azimuth + around + 180) % 360 - 180, min(max(self.elevation + up, -90.0), 90.0))


@dataclass(frozen=True)
class View:
    """How the charts show a document. None, or a column that is gone, means the usual choice."""

    x: AxisKey | None = None
    y: AxisKey | None = None
    color: str | None = None  # A column's name; otherwise the color is the cluster's.
    regions: bool = False
    z: AxisKey | None = None  # With one, the view is 3-D.
    turn: Turn = Turn()
    directions: bool = False  # Of the features, among principal components.
    order: str = "file"  # One of ORDERS.
    profiled: str = "telling"  # One of PROFILED.

    def axes(self, table: Table) -> tuple[AxisKey, ...]:
        """The two or three on show."""
        x = self.x
        if x is None and self.y is None and isinstance(self.z, EmbeddedAxis):
            x = replace(self.z, number=2 if self.z.number == 1 else 1)
        across, up = choose_axes(table, x, self.y)
        if self.z is None or up == STRIP or self.z not in axis_choices(table):
            return across, up
        return across, up, self.z

    def with_axis(self, table: Table, place: int, key: AxisKey) -> Self:
        """A new choice for one axis. An embedding's axes come together, and leave together."""
        keys: list[AxisKey | None] = list(self.axes(table))
        left, keys[place] = keys[place], key
        if isinstance(key, EmbeddedAxis) and not (
            isinstance(left, EmbeddedAxis) and left.method == key.method
        ):
            keys = [replace(key, number=number) for number in range(1, len(keys) + 1)]
        elif isinstance(left, EmbeddedAxis) and not isinstance(key, EmbeddedAxis) and place == 0:
            across, up = choose_axes(table, key, None)
            keys = [across, up, usual_depth(table, across, up)][: len(keys)]
        return replace(self, x=keys[0], y=keys[1], z=keys[2] if len(keys) == 3 else None)


@dataclass(frozen=True, eq=False)
class Document:
    table: Table = field(default_factory=Table)
    preparation: Preparation = field(default_factory=Preparation)
    algorithm: Algorithm = field(default_factory=lambda: find_algorithm(DEFAULT_ALGORITHM)())
    names: Mapping[int, Name] = field(default_factory=dict)  # By color slot, the latest naming last.
    lineage: object = field(default_factory=object)  # Shared by everything edited from one opened table.
    atlas: Atlas = field(default_factory=Atlas)  # And so is this.
    chooser: Chooser = Chooser.NOBODY
    reason: Text | None = None  # Why Suggest chose the algorithm, until anything changes the clusters.

    def opening(self, table: Table) -> "Document":
        """A document for a new table, with the same method if that will give a result unasked.

        The method for a table of points is left to Suggest, unless the user has picked one.
        """
        if table.picture:
            return Document(table)
        preparation = Preparation(scale="auto" if len(table) else "none")  # A drawing keeps its proportions.
        if table.layout.is_matrix:
            return Document(table, Preparation(), plain_algorithm(table))
        is_picked = self.chooser is Chooser.USER
        is_left_open = len(table) > EXERCISE_ROWS and table.layout is Layout.POINTS
        chooser = Chooser.SUGGEST if is_left_open else Chooser.NOBODY
        usual = Document(table, preparation, chooser=chooser)
        if not is_picked and (is_left_open or self.chooser is not Chooser.NOBODY):
            return usual
        document = Document(
            table, preparation, type(self.algorithm)(), chooser=self.chooser if is_picked else chooser
        )
        lacks_classes = self.algorithm.about.needs_classes and not table.having(Role.CLASS)
        return usual if lacks_classes or document.is_slow else document

    def with_table(self, table: Table) -> Self:
        """Given centers belong to the features that they were given for."""
        same = _measures(table) == _measures(self.table)
        declared = self.algorithm.parameters()
        dropped = {name: None for name in declared if isinstance(declared[name], Points) and not same}
        algorithm = self.algorithm.with_values(**dropped)
        if len(table) != len(self.table):
            algorithm = algorithm.with_value_for(Purpose.STARTING_PARTITION, None)
        if table.layout is not self.table.layout:
            algorithm = algorithm.with_value_for(Purpose.DISTANCE, None)
        return self._changed(table=table, algorithm=algorithm)

    def with_values(self, **values: Any) -> Self:
        """Points and the parameter that counts them never contradict: the one just set wins."""
        merged = self.algorithm.values() | values
        for name, parameter in self.algorithm.parameters().items():
            counter = parameter.counted_by if isinstance(parameter, Points) else None
            if counter and merged[name] is not None and merged.get(counter) not in (None, len(merged[name])):
                values[counter if name in values else name] = None
        partition, count = map(self.algorithm.name_for, (Purpose.STARTING_PARTITION, Purpose.CLUSTER_COUNT))
        if (
            partition
            and count
            and merged[partition]
            and merged[count] not in (None, len(set(merged[partition])))
        ):
            values[count if partition in values else partition] = None
        changed = self._changed(algorithm=self.algorithm.with_values(**values))
        return changed.with_algorithm(changed.algorithm.with_values(**values))

    def with_algorithm(self, algorithm: Algorithm) -> Self:
        """Suggest does not overrule it."""
        chooser = Chooser.ADOPTED if self.chooser.is_automatic else self.chooser
        return replace(self, algorithm=algorithm, chooser=chooser, reason=None)

    def with_preparation(self, **values: Any) -> Self:
        return self.prepared_by(replace(self.preparation, **values))

    def prepared_by(self, preparation: Preparation) -> Self:
        return self._changed(preparation=preparation)

    def with_data(self, table: Table, preparation: Preparation) -> Self:
        """Both at once, as a check's remedy gives them."""
        return self.with_table(table).prepared_by(preparation)

    def within(self, subset: Subset) -> Self:
        """Cluster only these rows. Centers that were given for all rows would not suit them."""
        declared = self.algorithm.parameters()
        given = {name: None for name in declared if isinstance(declared[name], Points)}
        return self._changed(
            preparation=self.preparation.within(subset), algorithm=self.algorithm.with_values(**given)
        )

    def with_column_renamed(self, column: Column, name: str) -> Self:
        """The units stay the same, and so do all settings."""
        table = rename_column(self.table, column, name)
        return replace(self, table=table, preparation=self.preparation.renaming(column.name, name.strip()))

    @property
    def units(self) -> Hashable:
        """What distances are measured in. A threshold or a radius holds only while this stays the same."""
        return self._point_units, self._distance_units

    @cached_property
    def _point_units(self) -> Hashable:
        if self.table.layout.has_own_units:
            return self.table.layout, self.preparation.signed
        features, preparation = self.table.having(Role.FEATURE), self.preparation
        treatments = [(preparation.transform_of(each), preparation.weight_of(each)) for each in features]
        # Spreads, ranks and Gower's ranges are those of the rows that are clustered.
        is_fitted = preparation.scale != "none" or self.table.has_categories
        is_fitted |= any(kind == "rank" for kind, _ in treatments)
        return (
            frozenset(zip(_measures(self.table), treatments, strict=True)),
            (preparation.scale, preparation.per_row, preparation.components),
            (preparation.where, preparation.subsets) if is_fitted else None,
        )

    @property
    def _distance_units(self) -> Hashable:
        distance = self.algorithm.suited_to(self.usual_distance).distance()
        return distance.in_data_units or distance

    @property
    def _question(self) -> Hashable:
        """What a suggestion answers. The cells are no part of it, so drawing and typing keep the method."""
        return self.table.layout, frozenset(_measures(self.table)), replace(self.preparation, row_order=0)

    def _changed(self, **changes: Any) -> Self:
        changed = replace(self, **changes)
        if not changed.clusters_like(self):
            changed = replace(changed, reason=None)
        if self.chooser.is_automatic and changed._question != self._question:
            changed = replace(changed, chooser=Chooser.SUGGEST)
        same_points = changed.prepares_like(self) or changed._point_units == self._point_units
        if same_points and changed._distance_units == self._distance_units:
            return changed
        return replace(changed, algorithm=changed.algorithm.without_data_units())

    @property
    def usual_distance(self) -> str:
        return usual_distance(self.table, self.preparation)

    def obstacle(self, kind: type[Algorithm]) -> Text | None:
        """Why an algorithm cannot run on this kind of data, if it cannot."""
        return kind().refusal(self.usual_distance)

    def clusters_like(self, other: "Document") -> bool:
        return self.prepares_like(other) and self.algorithm == other.algorithm

    def prepares_like(self, other: "Document") -> bool:
        return self.table is other.table and self.preparation == other.preparation

    @property
    def expected_seconds(self) -> float:
        algorithm = plain_algorithm(self.table) if self.chooser is Chooser.SUGGEST else self.algorithm
        suited = algorithm.suited_to(self.usual_distance)
        return suited.cost(max(1, len(self.table)), max(1, len(_feature_names(self.table)))).seconds

    @property
    def is_slow(self) -> bool:
        return self.expected_seconds > UNASKED_SECONDS

    def dataset(self) -> Dataset:
        """For workers. The latest is remembered, outside the document so that undo does not hoard them."""
        with _preparing:
            return _prepared(self.table, self.preparation)

    def plane(self, view: View, *, wait: bool = True) -> Plane:
        """For workers, like `dataset`. Without `wait`, an embedding is shown as far as it has come."""
        recipes = self.recipes(view)
        embedded = [self.embedding(recipe) if wait else self.glimpse(recipe) for recipe in recipes]
        return _projected(self.table, self.preparation, view.axes(self.table), tuple(filter(None, embedded)))

    @property
    def chosen_distance(self) -> Distance | None:
        """The one that the user has set, if any. Embeddings follow it, and no other part of the algorithm."""
        return self.algorithm.distance() if self.algorithm.value_for(Purpose.DISTANCE) else None

    def recipes(self, view: View) -> list[Recipe]:
        """The embeddings that the view shows."""
        return recipes_for(view.axes(self.table), self.chosen_distance)

    def embedding(self, recipe: Recipe) -> Embedded:
        """For workers."""
        return self.atlas.embed(self.dataset(), recipe)

    def glimpse(self, recipe: Recipe) -> Embedded | None:
        return self.atlas.glimpse(self.table, self.preparation, recipe)


_preparing = threading.Lock()
_prepared = lru_cache(maxsize=1)(prepare)


@lru_cache(maxsize=2)
def _projected(
    table: Table, preparation: Preparation, keys: tuple[AxisKey, ...], embedded: tuple[Embedded, ...]
) -> Plane:
    try:
        with _preparing:
            data = _prepared(table, preparation)
    except UserError:
        data = None  # The run reports the cause; the columns can still be plotted.
    with np.errstate(all="ignore"):
        depth = keys[2] if len(keys) == 3 else None
        return GroundMap.of(data, keys) or project(table, data, keys[0], keys[1], depth, embedded)


def plain_algorithm(table: Table) -> Algorithm:
    """The one for a table where neither the user nor Suggest chooses."""
    return find_algorithm(MATRIX_ALGORITHM if table.layout.is_matrix else DEFAULT_ALGORITHM)()


def _feature_names(table: Table) -> list[str]:
    return [column.name for column in table.having(Role.FEATURE)]


def _measures(table: Table) -> list[tuple[str, Measure, tuple[str, ...]]]:
    return [(column.name, column.measure, column.order) for column in table.having(Role.FEATURE)]
