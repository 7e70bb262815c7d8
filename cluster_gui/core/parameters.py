"""The kinds of parameter. A form field, a flag, its help and its checks all derive from one declaration."""

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping
from dataclasses import KW_ONLY, dataclass, field
from enum import Enum, auto
from typing import Any, NoReturn, cast

import numpy as np

from cluster_gui.core.errors import UserError
from cluster_gui.core.text import Text, tr
from cluster_gui.core.typed_points import spelled, typed_points, written_points

Point = tuple[float, ...]
PointList = tuple[Point, ...]


class Purpose(Enum):
    """What a parameter is for, where code outside its algorithm needs to find it."""

    CLUSTER_COUNT = auto()
    SEED = auto()
    START = auto()  # How the starting centers are chosen.
    STARTING_CENTERS = auto()
    STARTING_PARTITION = auto()
    STARTING_VARIANCE = auto()
    FIRST_CENTER = auto()
    DISTANCE = auto()
    POWER = auto()
    WINDOW = auto()
    VARIANT = auto()  # A choice that makes it a method with a name of its own, as a linkage does.


@dataclass(frozen=True, eq=False)
class Parameter(ABC):
    """A setting of an algorithm. With a default of None it may be left out: "Auto" in the window."""

    label: Text
    help: Text
    _: KW_ONLY
    purpose: Purpose | None = None
    late: bool = False  # Only `finish` reads it, so changing it reuses the costly part.
    advanced: bool = False  # Folded away in the form.
    clears: tuple[str, ...] = ()  # Parameters that cannot be set together with this one.
    when: Mapping[str, Collection[object]] = field(default_factory=dict)  # It applies for these values only.

    def default(self, value: object) -> Any:
        """The dataclass field that carries this declaration."""
        return field(default=value, metadata={"parameter": self})

    @abstractmethod
    def coerce(self, name: str, value: Any) -> Any:
        """The value, given as itself or as typed text, in its one canonical type; or a UserError."""

    def format(self, value: Any) -> str:
        """Text that `coerce` reads back exactly."""
        return str(value)

    def describe(self, value: Any) -> str:
        """The value as a reader is told it, in their language. Numbers keep every digit."""
        return self.format(value)


@dataclass(frozen=True, eq=False, kw_only=True)
class Integer(Parameter):
    minimum: int = 1
    maximum: int = 2**31 - 1

    def coerce(self, name: str, value: Any) -> int:
        number = _to_float(value)
        if not (number.is_integer() and self.minimum <= number <= self.maximum):
            _refuse(
                name, value, tr("a whole number from {low} to {high}", low=self.minimum, high=self.maximum)
            )
        return int(number)


@dataclass(frozen=True, eq=False, kw_only=True)
class Number(Parameter):
    minimum: float = 0.0
    maximum: float = math.inf
    above_minimum: bool = False  # The minimum itself is not allowed.
    data_units: bool = False  # A distance: it no longer holds once the data or its scaling changes.
    sweep: bool = False  # Chart the number of clusters against it.

    def coerce(self, name: str, value: Any) -> float:
        number = _to_float(value)
        too_low = number <= self.minimum if self.above_minimum else number < self.minimum
        if too_low or not math.isfinite(number):
            low = self.minimum
            wanted = (
                tr("a number above {low}", low=low) if self.above_minimum else tr("{low} or more", low=low)
            )
            _refuse(name, value, wanted)
        if number > self.maximum:
            _refuse(name, value, tr("{high} or less", high=self.maximum))
        return number

    def format(self, value: float) -> str:
        return repr(value).removesuffix(".0")


@dataclass(frozen=True, eq=False, kw_only=True)
class Choice(Parameter):
    options: Mapping[str, Text]

    def coerce(self, name: str, value: Any) -> str:
        if not isinstance(value, str) or value not in self.options:
            _refuse(name, value, tr("one of {options}", options=list(self.options)))
        return str(value)

    def describe(self, value: str) -> str:
        return str(self.options[value])


@dataclass(frozen=True, eq=False, kw_only=True)
class Flag(Parameter):
    def coerce(self, name: str, value: Any) -> bool:
        word = str(value).lower()
        if word not in {"true", "on", "yes", "1", "false", "off", "no", "0"}:
            _refuse(name, value, tr("true or false"))
        return word in {"true", "on", "yes", "1"}

    def format(self, value: bool) -> str:
        return str(value).lower()

    def describe(self, value: bool) -> str:
        return tr("yes") if value else tr("no")


@dataclass(frozen=True, eq=False, kw_only=True)
class Points(Parameter):
    """Positions in the original units, which the driver encodes before the algorithm sees them.

    Until then, a coordinate may be a text: the value of a category, or a date.
    """

    single: bool = False  # A Point rather than a PointList.
    counted_by: str | None = None  # A parameter that must be their number, or be left out.

    def coerce(self, name: str, value: Any) -> Point | PointList:
        try:
            cells = np.array(self._rows(value), object, ndmin=1)
        except ValueError:
            cells = np.empty(0)
        if cells.ndim == 1:
            cells = cells[None, :] if self.single else cells[:, None]
        listed: Any = tuple(tuple(map(_coordinate, point)) for point in cells.tolist())
        if (
            cells.ndim > 2
            or not cells.size
            or any(None in point for point in listed)
            or (self.single and len(listed) > 1)
        ):
            _refuse(name, value, tr("a point such as 0,0") if self.single else tr("points such as 0,0; 1,0"))
        return cast(Point | PointList, listed[0] if self.single else listed)

    def format(self, value: Any) -> str:
        points = [value] if self.single else value
        return written_points(points, several=not self.single)

    def describe(self, value: Any) -> str:
        points = [value] if self.single else value
        if all(len(point) == 1 for point in points):  # Rows by name, or places on a line.
            return ", ".join(spelled(cell) for [cell] in points)
        return " ".join(f"({', '.join(map(spelled, point))})" for point in points)

    def _rows(self, value: Any) -> Any:
        return typed_points(value, several=not self.single) if isinstance(value, str) else value


@dataclass(frozen=True, eq=False, kw_only=True)
class Labels(Parameter):
    """A label for each row of the table. They are kept as whole numbers from 1, in their sorted order."""

    def coerce(self, name: str, value: Any) -> tuple[int, ...]:
        cells = re.findall(r"[^\s,，;；()\[\]（）]+", value) if isinstance(value, str) else value
        cells = np.array(cells, object, ndmin=1)
        labels: list[Any] = [*map(_coordinate, cells.tolist())]
        if not labels or None in labels:
            _refuse(name, value, tr("labels such as 1,1,2,2"))
        distinct = sorted(set(labels), key=lambda label: (isinstance(label, str), label))
        numbers = {label: number for number, label in enumerate(distinct, 1)}
        return tuple(numbers[label] for label in labels)

    def format(self, value: tuple[int, ...]) -> str:
        return ",".join(map(str, value))


def _coordinate(cell: Any) -> float | str | None:
    """None if it is neither a finite number nor a text. A code such as 007 stays a text."""
    try:
        number = float(cell)
    except (TypeError, ValueError, OverflowError):
        return str(cell) if isinstance(cell, str) else None
    if isinstance(cell, str) and re.fullmatch(r"0\d+", cell):
        return str(cell)
    return number if math.isfinite(number) else None


def _to_float(value: Any) -> float:
    try:
        return math.nan if isinstance(value, bool) else float(value)
    except (TypeError, ValueError, OverflowError):
        return math.nan


def _refuse(name: str, value: object, wanted: str) -> NoReturn:
    raise UserError(
        tr("{name} must be {wanted}, not “{value}”.", name=name, wanted=wanted, value=str(value)[:60])
    )
