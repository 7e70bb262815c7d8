"""Reading JSON that cannot be trusted: each value is asked for by its type."""

import math
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from cluster_gui.core.errors import UserError
from cluster_gui.core.progress import checkpoint
from cluster_gui.core.text import tr

Json = dict[str, Any]
Value = TypeVar("Value")

_MOST_ITEMS = 1_000_000
_NOT_FINITE = ("nan", "inf", "-inf")


class Damaged(Exception):
    """Its argument is the place in the file."""


@dataclass(frozen=True)
class Node:
    value: object
    place: str

    def require(self, condition: object) -> None:
        if not condition:
            raise Damaged(self.place)

    def __getitem__(self, key: str) -> "Node":
        """A key that is absent counts as null."""
        return Node(self._typed(dict).get(key), f"{self.place}/{key}")

    def set(self, key: str, value: object) -> None:
        self._typed(dict)[key] = value

    def entries(self) -> list[tuple[str, "Node"]]:
        return [] if self.value is None else [(key, self[key]) for key in self._typed(dict)]

    def each(self, most: int = _MOST_ITEMS) -> list["Node"]:
        values = [] if self.value is None else self._typed(list)
        self.require(len(values) <= most)
        checkpoint()
        return [Node(value, f"{self.place}/{index}") for index, value in enumerate(values)]

    def optional(self, read: Callable[["Node"], Value]) -> Value | None:
        return None if self.value is None else read(self)

    def text(self) -> str:
        return self._typed(str)

    def texts(self) -> tuple[str, ...]:
        return tuple(node.text() for node in self.each())

    def one_of(self, words: Sequence[Value]) -> Value:
        """Any other word is taken for one that a later version has added."""
        if self.text() not in words:
            raise from_newer_version()
        return words[words.index(self.value)]

    def only(self, keys: Collection[str]) -> Json:
        """The settings that are given. All must be known, as passing one over would change the result."""
        given = {key: node.value for key, node in self.entries()}
        if any(key not in keys and value is not None for key, value in given.items()):
            raise from_newer_version()
        return {key: value for key, value in given.items() if key in keys}

    def flag(self) -> bool:
        return self._typed(bool)

    def integer(self, low: int = 0, high: int = 2**62) -> int:
        self.require(low <= self._typed(int) <= high)
        return self._typed(int)

    def number(self) -> float:
        """An integer stays one, as it is shown differently."""
        if self.value in _NOT_FINITE:
            return float(self.text())
        return self.integer(-(2**62)) if type(self.value) is int else self._typed(float)

    def finite(self) -> float:
        self.require(math.isfinite(self.number()))
        return float(self.number())

    def _typed(self, kind: type[Value]) -> Value:
        if type(self.value) is not kind:
            raise Damaged(self.place)
        return self.value


def dump_number(number: Any) -> float | str:
    """JSON has no NaN or infinity, so those are strings."""
    if not math.isfinite(number):
        return str(float(number))
    return int(number) if hasattr(number, "__index__") else float(number)


def from_newer_version() -> UserError:
    return UserError(
        tr("This project was saved by a newer version of Cluster Workbench. Update the program to open it.")
    )
