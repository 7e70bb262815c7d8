"""The two or three coordinates at which each table row is plotted."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from weakref import WeakKeyDictionary

import numpy as np

from cluster_gui.core.arrays import Floats, Ints, as_floats
from cluster_gui.core.memo import once_per_object
from cluster_gui.core.table import Column, Layout, Role, Table
from cluster_gui.core.text import Text
from cluster_gui.data.components import Components, principal_components
from cluster_gui.data.dataset import TABLE_ROWS, Dataset, Distance
from cluster_gui.data.distances import Euclidean
from cluster_gui.data.embedding import EMBEDDINGS
from cluster_gui.data.embedding.arranging import MOST_ARRANGED
from cluster_gui.data.embedding.atlas import Embedded, Recipe
from cluster_gui.data.embedding.scaling import PrincipalComponents

STRIP = 0
MOST_COMPONENTS = 5
_SPREAD = 0.3  # To each side of a category's place, so that its rows do not hide each other.
PLOTTED_EMBEDDINGS = ("tsne", "umap", "mds")


@dataclass(frozen=True)
class EmbeddedAxis:
    method: str
    number: int  # 1, 2 or 3.


AxisKey = (
    str | int | EmbeddedAxis
)  # A string is a column's name, and a number a principal component or STRIP.


@dataclass(frozen=True, eq=False)
class Coordinate:
    """One plot axis. Where it is a linear function of the scaled features, `weights` and `offset` give it."""

    key: AxisKey
    title: Text | str
    values: Floats  # For each table row; NaN where it cannot be plotted.
    weights: Floats | None = None
    offset: float = 0.0
    decoder: Callable[[Floats], Floats] | None = None  # From points, where it is not linear in them.
    levels: tuple[str, ...] = ()  # A category's values. Its rows are spread out around 0, 1, 2 and so on.

    def place(self, scaled: Floats) -> Floats:
        if self.weights is None:
            assert self.decoder
            return self.decoder(scaled)
        return scaled @ self.weights + self.offset

    @property
    def has_scale(self) -> bool:
        """Whether its numbers mean anything, which those of t-SNE and UMAP do not."""
        return not isinstance(self.key, EmbeddedAxis) or EMBEDDINGS[self.key.method].keeps_distances

    @cached_property
    def extent(self) -> tuple[float, float] | None:
        low = float(np.fmin.reduce(self.values, initial=np.inf))
        high = float(np.fmax.reduce(self.values, initial=-np.inf))
        return (low, high) if low <= high else None


@dataclass(frozen=True, eq=False)
class Plane:
    x: Coordinate
    y: Coordinate
    data: Dataset | None
    z: Coordinate | None = None  # Only in a 3-D view.
    embedded: tuple[Embedded, ...] = ()  # What its embedded axes show.
    turned_from: "Plane | None" = None  # Of a 3-D view as it is seen: x is across, y up and z the depth.

    @property
    def axes(self) -> tuple[Coordinate, ...]:
        """The two or three that were chosen."""
        if self.turned_from:
            return self.turned_from.axes
        return (self.x, self.y) if self.z is None else (self.x, self.y, self.z)

    @property
    def keys(self) -> tuple[AxisKey, ...]:
        return tuple(axis.key for axis in self.axes)

    @property
    def is_map(self) -> bool:
        """Whether all its axes are those of one embedding that keeps distances, so that units are equal."""
        return all(isinstance(axis.key, EmbeddedAxis) and axis.has_scale for axis in self.axes)

    @property
    def caution(self) -> Text | str:
        """What a reader must know so as not to misread the picture."""
        if not self.embedded:
            return Text("The points have no places yet") if EmbeddedAxis in map(type, self.keys) else ""
        if not all(each.settled for each in self.embedded):
            return Text("The points are still settling…")
        if all(axis.has_scale for axis in self.axes):
            is_matrix = self.data and self.data.is_matrix
            return Text("An MDS map of the matrix: its distances are approximate") if is_matrix else ""
        caution = Text("Distances between far groups mean little")
        if max(len(each.places) for each in self.embedded) <= MOST_ARRANGED:
            return caution
        return Text(
            "{caution}; past {count} rows, the rest lie beside their nearest",
            caution=caution,
            count=MOST_ARRANGED,
        )

    def columns(self) -> list[Column]:
        """The axes that the table lacks, for export beside it."""
        derived = {
            axis.key: axis for axis in self.axes if not isinstance(axis.key, str) and axis.key != STRIP
        }
        return [Column(axis_word(key), Role.IGNORED, axis.values) for key, axis in derived.items()]

    @cached_property
    def weights(self) -> Floats | None:
        """(features, 2); None if an axis does not follow from the features, so marks have no place."""
        if self.x.weights is None or self.y.weights is None:
            return None
        return np.column_stack([self.x.weights, self.y.weights])

    @property
    def decodes(self) -> bool:
        """Whether single positions have places, though it is not linear, as shapes need it to be."""
        can_place = all(axis.decoder or axis.weights is not None for axis in (self.x, self.y))
        return self.weights is None and self.z is None and can_place

    def place(self, scaled: Floats) -> Floats:
        if self.weights is None:
            return np.column_stack([self.x.place(scaled), self.y.place(scaled)])
        return np.asarray(scaled @ self.weights + np.array([self.x.offset, self.y.offset]))

    def outline(self, position: Floats, shape: Floats) -> Floats:
        """The place of a shape, given by its corners' offsets from a position."""
        return self.place(position + shape[:, : len(position)])

    def weights_at(self, position: Floats) -> Floats:
        """How the place changes around a position."""
        assert self.weights is not None
        return self.weights

    def as_cells(self, x: float, y: float) -> tuple[float, float]:
        """What the plotted columns would hold for a row at this place."""
        return x, y

    @cached_property
    def shows_everything(self) -> bool:
        """Whether no feature is hidden, so that circles, cells and regions are true."""
        if self.weights is None or len(self.weights) > 2 or self.z is not None:
            return False
        return bool(np.linalg.matrix_rank(self.weights / _lengths(self.weights)) == len(self.weights))

    def locate(self, placed: Floats) -> Floats:
        """The inverse of `place`, but for what the plane hides, which is taken as zero."""
        assert self.weights is not None
        lengths = _lengths(self.weights)
        shifted = (placed - np.array([self.x.offset, self.y.offset])) / lengths
        return np.asarray(shifted @ np.linalg.pinv(self.weights / lengths))

    def rows_within(self, left: float, right: float, bottom: float, top: float) -> Ints:
        rows = np.flatnonzero((self.x.values >= left) & (self.x.values <= right))
        heights = self.y.values[rows]
        return rows[(heights >= bottom) & (heights <= top)]


def _lengths(weights: Floats) -> Floats:
    """Dividing by these keeps an axis in tiny units from passing for rounding error."""
    lengths = np.abs(weights).max(axis=0)
    return np.where(lengths, lengths, 1.0)


@once_per_object
def axis_choices(table: Table) -> list[AxisKey]:
    features = sum(2 if each.is_categorical else 1 for each in table.having(Role.FEATURE)[:MOST_COMPONENTS])
    components = range(1, min(features, MOST_COMPONENTS) + 1) if features > 1 else ()
    embedded = [EmbeddedAxis(method, number) for method in PLOTTED_EMBEDDINGS for number in (1, 2, 3)]
    if table.layout.is_matrix:
        return [*sorted(embedded or [EmbeddedAxis("mds", 1)], key=lambda key: key.method != "mds")]
    return [
        *components,
        *(embedded if components else ()),
        *_plottable_names(table),
    ]


_plottable: WeakKeyDictionary[Table, list[str]] = WeakKeyDictionary()


def _plottable_names(table: Table) -> list[str]:
    """Remembered, as every change of the view asks, and a table may have thousands of columns."""
    if table not in _plottable:
        _plottable[table] = [
            each.name for each in table.columns if each.numbers is not None or _is_coded(each)
        ]
    return _plottable[table]


def choose_axes(table: Table, x: AxisKey | None, y: AxisKey | None) -> tuple[AxisKey, AxisKey]:
    """The axes asked for where the table has them; otherwise the features, or their principal components."""
    choices = axis_choices(table)
    features = [column.name for column in table.having(Role.FEATURE)[:3]]
    are_plain = len(features) in (1, 2) and set(features) <= set(choices) and not table.has_categories
    if table.picture and len(features) > 2:  # The first band and the last, such as red and blue.
        features, are_plain = [features[0], features[min(table.picture.bands, len(features)) - 1]], True
    if table.layout is Layout.PLACES and table.coordinates:
        features = [column.name for column in reversed(table.coordinates)]
    usual = [*(features if are_plain else choices), STRIP, STRIP]
    for asked in (x, y):
        if isinstance(asked, EmbeddedAxis) and asked in choices:
            usual = [EmbeddedAxis(asked.method, 1), EmbeddedAxis(asked.method, 2)]
    across = x if x is not None and x in choices else usual[1 if y == usual[0] and usual[1] != STRIP else 0]
    if y is not None and y in (*choices, STRIP):
        return across, y
    return across, next(key for key in usual if key != across or key == STRIP)


def usual_depth(table: Table, x: AxisKey, y: AxisKey) -> AxisKey | None:
    """The third axis that goes best with these two; None if the table has none to add."""
    if isinstance(x, EmbeddedAxis):
        return next(key for number in (3, 2, 1) if (key := replace(x, number=number)) not in (x, y))
    left: Iterator[AxisKey] = (
        key for key in axis_choices(table) if key not in (x, y) and not isinstance(key, EmbeddedAxis)
    )
    if isinstance(x, str):  # Components of the columns on show would add nothing.
        names = [key for key in left if isinstance(key, str)]
        left = chain((key for key in names if table.by_name[key].role is Role.FEATURE), names)
    return next(left, None) if y != STRIP else None


def are_components(keys: Sequence[AxisKey]) -> bool:
    return all(isinstance(key, int) and key != STRIP for key in keys)


def axis_name(key: AxisKey) -> Text | str:
    if isinstance(key, EmbeddedAxis):
        return Text("{method} {number}", method=EMBEDDINGS[key.method].name, number=key.number)
    if isinstance(key, str):
        return key
    return Text("None") if key == STRIP else Text("PC {number}", number=key)


def axis_word(key: AxisKey) -> str:
    """How a command and an exported table spell the axis, as in PC1 or TSNE2."""
    if isinstance(key, EmbeddedAxis):
        return f"{EMBEDDINGS[key.method].word}{key.number}"
    return key if isinstance(key, str) else f"{PrincipalComponents.word}{key}"


def recipes_for(keys: Sequence[AxisKey], distance: Distance | None) -> list[Recipe]:
    """The embeddings that these axes show. One that keeps only neighbors differs in 2-D and in 3-D."""
    recipes = []
    for method in PLOTTED_EMBEDDINGS:
        if any(isinstance(key, EmbeddedAxis) and key.method == method for key in keys):
            is_solid = EMBEDDINGS[method].keeps_distances or EmbeddedAxis(method, 3) in keys
            recipes.append(Recipe(method, 3 if is_solid else 2, distance))
    return recipes


def project(
    table: Table,
    data: Dataset | None,
    x: AxisKey,
    y: AxisKey,
    z: AxisKey | None = None,
    embedded: tuple[Embedded, ...] = (),
) -> Plane:
    """`data` is the table prepared, or None if it cannot be. An axis that `embedded` lacks has no values."""

    def coordinate(key: AxisKey) -> Coordinate:
        if isinstance(key, str):
            return column_coordinate(table, data, key)
        if key == STRIP:
            heights = _strip_heights(coordinate(x).values if x != STRIP else np.zeros(len(table)))
            return Coordinate(key, "", heights, None if data is None else np.zeros(len(data.axes)))
        if data is None:
            return Coordinate(key, axis_name(key), np.full(len(table), np.nan))
        if isinstance(key, EmbeddedAxis):
            return _embedded_coordinate(data, key, embedded)
        return _component_coordinate(data, key)

    return Plane(coordinate(x), coordinate(y), data, None if z is None else coordinate(z), embedded)


@once_per_object
def components_of(data: Dataset) -> Components:
    return principal_components(data.points, MOST_COMPONENTS)


def _component_coordinate(data: Dataset, number: int) -> Coordinate:
    components, values = components_of(data), np.full(len(data.table), np.nan)
    if number > len(components.directions):  # The points have fewer axes.
        values[data.rows] = 0.0
        return Coordinate(number, axis_name(number), values, np.zeros(len(data.axes)))
    weights = components.directions[number - 1]
    offset = -float(components.mean @ weights)
    values[data.rows] = data.points @ weights + offset
    title = Text("PC {number} ({share}%)", number=number, share=round(100 * components.shares[number - 1]))
    return Coordinate(number, title, values, weights, offset)


def _embedded_coordinate(data: Dataset, key: EmbeddedAxis, embedded: tuple[Embedded, ...]) -> Coordinate:
    title, values = axis_name(key), np.full(len(data.table), np.nan)
    for each in embedded:
        if each.method == key.method:
            values[data.rows] = each.places[:, key.number - 1]
            if not (isinstance(each.distance, Euclidean) or each.distance.is_given):
                title = Text("{axis} ({distance})", axis=title, distance=each.distance.name)
    return Coordinate(key, title, values)


def _strip_heights(values: Floats) -> Floats:
    """A few points lie on the line, where marks are drawn, with equal ones piled up; many are spread out."""
    if len(values) > TABLE_ROWS:
        # Golden-ratio steps fill the band evenly, and leave each row where it is when more are added.
        return as_floats((np.arange(len(values)) * 0.6180339887498949 + 0.5) % 1 - 0.5)
    equal_before = np.tril(values[:, None] == values, -1).sum(axis=1)
    return as_floats(equal_before * min(0.14, 0.9 / max(1, equal_before.max(initial=0))))


def _is_coded(column: Column) -> bool:
    return column.role is Role.FEATURE and column.is_categorical


def _category_coordinate(data: Dataset, name: str) -> Coordinate:
    values, spread = np.full(len(data.table), np.nan), np.random.default_rng(data.encoding.place_of(name))
    values[data.rows] = data.values_of(name) + spread.uniform(-_SPREAD, _SPREAD, len(data.table))[data.rows]
    return Coordinate(
        name, name, values, decoder=data.encoding.decoder(name), levels=data.encoding.levels[name].names
    )


def column_coordinate(table: Table, data: Dataset | None, name: str) -> Coordinate:
    if data is not None and name in data.encoding.levels:
        return _category_coordinate(data, name)
    if (values := table.find(name).numbers) is None:
        return Coordinate(name, name, np.full(len(table), np.nan))
    if data is None or name not in data.features:
        return Coordinate(name, name, values)
    if data.preparation.missing != "drop" and np.isnan(values).any():  # Plot what filled the gaps.
        values = values.copy()
        values[data.rows] = data.values_of(name)
    if line := data.encoding.line(name):
        return Coordinate(name, name, values, *line)
    return Coordinate(name, name, values, decoder=data.encoding.decoder(name))
