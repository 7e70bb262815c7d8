"""What the user chooses about how a table becomes points."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from cluster_gui.core.arrays import Ints, as_ints
from cluster_gui.core.errors import UserError
from cluster_gui.core.parameters import Choice, Flag, Integer, Number, Parameter
from cluster_gui.core.table import Column, Measure, Role, Table
from cluster_gui.core.text import Text, tr
from cluster_gui.data.conditions import Condition

_GREATEST_WEIGHT = 1e12  # Far more than makes one feature decide alone, and far from overflow.

SCALE = Choice(
    Text("Scaling"),
    Text("Put the features on a common scale, so that none outweighs the others by its units alone."),
    options={
        "auto": Text("Auto"),
        "none": Text("None"),
        "zscore": Text("z-score"),
        "minmax": Text("Min-max"),
        "robust": Text("Robust"),
    },
)
MISSING = Choice(
    Text("Missing"),
    Text("What to do with a row that lacks a feature's value."),
    options={
        "drop": Text("Leave rows out"),
        "mean": Text("Fill with the mean"),
        "median": Text("Fill with the median"),
        "zero": Text("Count as zero"),
        "keep": Text("Skip gaps (Gower)"),
    },
)
ROW_ORDER = Integer(
    Text("Row order"),
    Text("Read the rows in the shuffled order of this seed; 0 keeps their order."),
    minimum=0,
)
TRANSFORM = Choice(
    Text("Transform"),
    Text("Draw in a feature's long tail, so that a few large values do not decide the clusters."),
    options={
        "none": Text("None"),
        "log": Text("Logarithm"),
        "sqrt": Text("Square root"),
        "rank": Text("Rank"),
    },
)
PER_ROW = Choice(
    Text("Each row"),
    Text("Compare the rows by their shape or composition, whatever their size."),
    options={
        "none": Text("As it is"),
        "zscore": Text("z-scores"),
        "share": Text("Shares"),
        "clr": Text("Centered log-ratios"),
    },
)
WEIGHT = Number(
    Text("Weight"), Text("It multiplies the feature's term in the distance."), maximum=_GREATEST_WEIGHT
)
COMPONENTS = Number(
    Text("Components"),
    Text("Cluster on this many principal components, or on those that hold this share of the variance."),
    above_minimum=True,
)

SIGNED = Flag(
    Text("Keep the sign"), Text("In a matrix of correlations, the distance is 1 - r rather than 1 - |r|.")
)


@dataclass(frozen=True)
class RowSet:
    """Some rows, by their ids. Equal sets are equal, and can be hashed."""

    packed: bytes = field(default=b"", repr=False)

    @classmethod
    def of(cls, ids: ArrayLike) -> Self:
        rising = np.sort(as_ints(ids))
        return cls(rising[np.diff(rising, prepend=-1) > 0].tobytes())

    @property
    def ids(self) -> Ints:
        return np.frombuffer(self.packed, np.int64)

    def __len__(self) -> int:
        return len(self.ids)


@dataclass(frozen=True)
class Subset:
    """Rows that are clustered on their own: a selection, or a cluster with the others that were beside it."""

    name: str
    rows: RowSet
    beside: tuple["Subset", ...] = ()


@dataclass(frozen=True)
class Preparation:
    """Which rows are clustered, and what is done to their values. Columns go by name.

    It also takes its values as `cluster` does: conditions as text, and mappings for pairs.
    """

    scale: str = "none"
    missing: str = "drop"
    row_order: int = 0
    where: tuple[Condition, ...] = ()
    transform: str | tuple[tuple[str, str], ...] = "none"  # For every number, or by column.
    per_row: str = "none"
    weights: tuple[tuple[str, float], ...] = ()
    components: float | None = None  # A count, or a share below 1.
    signed: bool = False  # In a matrix of correlations, opposite objects are far apart.
    left_out: RowSet = RowSet()  # By hand.
    subsets: tuple[Subset, ...] = ()  # Each lies within the one before it. The last is clustered.

    def __post_init__(self) -> None:
        checked = {
            "scale": SCALE.coerce("scale", self.scale),
            "missing": MISSING.coerce("missing", self.missing),
            "row_order": ROW_ORDER.coerce("row_order", self.row_order),
            "where": _conditions(self.where),
            "transform": _transforms(self.transform),
            "per_row": PER_ROW.coerce("per_row", self.per_row),
            "weights": _pairs("weights", self.weights, WEIGHT, usual=1.0),
            "components": _components(self.components),
            "signed": SIGNED.coerce("signed", self.signed),
        }
        for name, value in checked.items():
            object.__setattr__(self, name, value)

    def transform_of(self, column: Column) -> str:
        """Only numbers are transformed."""
        if column.measure is not Measure.NUMBER:
            return "none"
        return (
            self.transform if isinstance(self.transform, str) else self._transforms.get(column.name, "none")
        )

    def weight_of(self, column: Column) -> float:
        return self._weights.get(column.name, 1.0)

    @cached_property
    def _transforms(self) -> dict[str, str]:
        return {} if isinstance(self.transform, str) else dict(self.transform)

    @cached_property
    def _weights(self) -> dict[str, float]:
        return dict(self.weights)

    def with_transform(self, table: Table, chosen: Sequence[Column], transform: str) -> Self:
        """The table's other columns keep theirs."""
        present = self._transforms or {
            each.name: self.transform_of(each) for each in table.having(Role.FEATURE)
        }
        return replace(self, transform=tuple((present | {each.name: transform for each in chosen}).items()))

    def with_weight(self, chosen: Sequence[Column], weight: float) -> Self:
        return replace(self, weights=tuple((self._weights | {each.name: weight for each in chosen}).items()))

    def leaving_out(self, ids: Ints) -> Self:
        return replace(self, left_out=RowSet.of(np.append(self.left_out.ids, ids)))

    def taking_back(self, ids: Ints) -> Self:
        return replace(self, left_out=RowSet.of(self.left_out.ids[~np.isin(self.left_out.ids, ids)]))

    def within(self, subset: Subset) -> Self:
        """Cluster only these."""
        return replace(self, subsets=(*self.subsets, subset))

    def up(self, levels: int = 1) -> Self:
        """The way back from `within`."""
        return replace(self, subsets=self.subsets[: max(0, len(self.subsets) - levels)])

    def renaming(self, old: str, new: str) -> Self:
        """For a table in which a column has been renamed."""

        def renamed(pairs: Iterable[tuple[str, Any]]) -> tuple[tuple[str, Any], ...]:
            return tuple((new if name == old else name, value) for name, value in pairs)

        return replace(
            self,
            where=tuple(replace(each, column=new) if each.column == old else each for each in self.where),
            transform=self.transform if isinstance(self.transform, str) else renamed(self.transform),
            weights=renamed(self.weights),
        )


def _conditions(given: Any) -> tuple[Condition, ...]:
    listed = given if isinstance(given, list | tuple) else [given]
    parsed = (
        each if isinstance(each, Condition) else Condition.parse(each) for each in listed if each is not None
    )
    return tuple(dict.fromkeys(parsed))


def _transforms(given: Any) -> str | tuple[tuple[str, str], ...]:
    if isinstance(given, str):
        return TRANSFORM.coerce("transform", given)
    return _pairs("transform", given, TRANSFORM, usual="none") or "none"


def _pairs(name: str, given: Any, parameter: Parameter, usual: object) -> tuple[tuple[str, Any], ...]:
    """Sorted, and without the usual value, so that settings with equal effects are equal."""
    values = {str(column): parameter.coerce(name, value) for column, value in by_column(name, given).items()}
    return tuple(sorted((column, value) for column, value in values.items() if value != usual))


def by_column(name: str, given: Any) -> dict[Any, Any]:
    """A setting that holds a value for each of some columns."""
    try:
        return {} if given is None else dict(given)
    except (TypeError, ValueError) as error:
        raise UserError(tr("{name} must give each value with its column's name.", name=name)) from error


def _components(given: Any) -> float | None:
    if given is None:
        return None
    number = COMPONENTS.coerce("components", given)
    if number > 1 and not number.is_integer():
        raise UserError(tr("components must be a whole number, or a share below 1 such as 0.9."))
    return number if number < 1 else int(number)
