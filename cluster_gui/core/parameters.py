"""The kinds of parameter. A form field, a flag, its help and its checks all derive from one declaration."""

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping
from dataclasses import KW_ONLY, dataclass, field
from enum import Enum, auto
from typing import Any, NoReturn

import numpy as np

from cluster_gui.core.errors import UserError
from cluster_gui.core.text import Text, tr

Point = tuple[float, ...]
PointList = tuple[Point, ...]


class Purpose(Enum):
    """What a parameter is for, where code outside its algorithm needs to find it."""

    CLUSTER_COUNT = auto()
    SEED = auto()
    START = auto()  # How the starting centers are chosen.
    STARTING_CENTERS = auto()
    DISTANCE = auto()
    POWER = auto()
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
    """Positions in the original units, which the driver encodes before the algorithm sees them."""

    single: bool = False  # A Point rather than a PointList.
    counted_by: str | None = None  # A parameter that must be their number, or be left out.

    def coerce(self, name: str, value: Any) -> Point | PointList:
        rows = value
        if isinstance(value, str):
            rows = [re.findall(r"[^,，\s()\[\]（）]+", row) for row in re.split(r"[;；)\]）]", value)]
            rows = [row for row in rows if row]
        try:
            points = np.array(rows, dtype=np.float64, ndmin=1)
        except (TypeError, ValueError):
            points = np.empty(0)
        if points.ndim == 1:
            points = points[None, :] if self.single else points[:, None]
        if (
            points.ndim > 2
            or not points.size
            or not np.isfinite(points).all()
            or (self.single and points[1:].size)
        ):
            _refuse(name, value, tr("a point such as 0,0") if self.single else tr("points such as 0,0; 1,0"))
        listed = tuple(map(tuple, points.tolist()))
        return listed[0] if self.single else listed

    def format(self, value: Any) -> str:
        points = [value] if self.single else value
        return ";".join(",".join(repr(x).removesuffix(".0") for x in point) for point in points)

    def describe(self, value: Any) -> str:
        return " ".join(f"({point.replace(',', ', ')})" for point in self.format(value).split(";"))


def _to_float(value: Any) -> float:
    try:
        return math.nan if isinstance(value, bool) else float(value)
    except (TypeError, ValueError, OverflowError):
        return math.nan


def _refuse(name: str, value: object, wanted: str) -> NoReturn:
    raise UserError(
        tr("{name} must be {wanted}, not “{value}”.", name=name, wanted=wanted, value=str(value)[:60])
    )
