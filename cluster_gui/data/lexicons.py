"""How the cells of a column that holds no amounts become numbers, and those numbers cells again."""

import heapq
import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from cluster_gui.core.arrays import Flags, Floats, Ints, as_floats
from cluster_gui.core.dates import format_days, has_day_first, to_days
from cluster_gui.core.errors import UserError
from cluster_gui.core.progress import checkpoint
from cluster_gui.core.table import Column, Measure
from cluster_gui.core.text import tr

Cell = float | str

NO_CLASS = -1
UNSEEN = -1.0  # The code of a category that the clustered rows did not have.
BLANK = ""  # The category of the gaps, where they count as zero.
MOST_LEVELS = 1000  # Each category is a coordinate of every point.
_SORTED_AT_ONCE = 100_000


class Lexicon(ABC):
    """The number that stands for each cell of one feature."""

    @abstractmethod
    def number(self, cell: str) -> float:
        """For a cell that is not empty."""

    @abstractmethod
    def cell(self, number: float) -> Cell: ...

    def read(self, column: Column, rows: Ints) -> Floats:
        """The numbers of these rows, with NaN for the gaps."""
        codes, cells = encode_classes(column.take(rows))
        numbers = np.full(len(cells) + 1, np.nan)  # NO_CLASS takes the last.
        for code, cell in enumerate(cells):
            checkpoint()
            try:
                numbers[code] = self.number(cell)
            except UserError as error:
                row = rows[(codes == code).argmax()] + 1
                raise UserError(
                    tr("Row {row} of column “{name}”: {problem}", row=row, name=column.name, problem=error)
                ) from error
        return numbers[codes]


@dataclass(frozen=True, eq=False)
class Levels(Lexicon):
    """The values of a category or an ordinal column. Each is coded by its place, from 0."""

    names: tuple[str, ...]
    ordered: bool = False
    numeric: bool = False  # They are numbers, such as the codes 1 and 2.
    declared: bool = False  # Their order was given, not found by sorting.

    @classmethod
    def fit(cls, column: Column, rows: Ints, *, gaps_are_zero: bool) -> Self:
        used = column.take(rows)
        codes, found = encode_classes(used)
        names = column.order or found
        ordered = column.measure is Measure.ORDINAL
        if len(names) > MOST_LEVELS and not ordered:
            raise UserError(
                tr(
                    "Column “{name}” has {count} different values, and a category may have {most}. "
                    "Cluster without it.",
                    name=column.name,
                    count=len(names),
                    most=MOST_LEVELS,
                )
            )
        if gaps_are_zero and "0" not in names and (codes == NO_CLASS).any():
            names = (BLANK if column.numbers is None else "0", *names)
        return cls(
            names,
            ordered,
            numeric=used.texts is None and all(map(_is_number, names)),
            declared=bool(column.order),
        )

    @cached_property
    def _codes(self) -> dict[str, float]:
        return {name: float(code) for code, name in enumerate(self.names)}

    @property
    def zero(self) -> float:
        """The code of a gap that counts as zero."""
        return self._codes.get("0", self._codes.get(BLANK, 0.0 if self.ordered else UNSEEN))

    def number(self, cell: str) -> float:
        if self.ordered and cell not in self._codes:
            return self._rank_between(cell)
        return self._codes.get(cell, UNSEEN)

    def _rank_between(self, cell: str) -> float:
        """A number that is new among rising numbers has a place all the same."""
        if self.numeric and not self.declared and _is_number(cell):
            return float(np.interp(float(cell), as_floats(self.names), np.arange(len(self.names))))
        raise UserError(
            tr("“{value}” is not in the order {order}.", value=cell, order=" < ".join(self.names[:30]))
        )

    def cell(self, number: float) -> Cell:
        """A mean rank gives the nearest value."""
        name = self.names[min(max(math.floor(number + 0.5), 0), len(self.names) - 1)]
        return float(name) if self.numeric else name


@dataclass(frozen=True, eq=False)
class Calendar(Lexicon):
    """Dates that are written as text count in days."""

    day_first: bool
    has_times: bool

    @classmethod
    def fit(cls, column: Column) -> Self:
        first = next(filter(None, column.values), "")
        return cls(has_day_first(filter(None, column.values)), ":" in first)

    def number(self, cell: str) -> float:
        if math.isnan(days := to_days(cell, day_first=self.day_first)):
            raise UserError(tr("“{value}” is not a date.", value=cell))
        return days

    def cell(self, number: float) -> Cell:
        return format_days(number if self.has_times else round(number))


def lexicon_of(column: Column, rows: Ints, *, gaps_are_zero: bool = False) -> Lexicon | None:
    """That of these rows; None for a column of amounts."""
    if column.is_categorical:
        return Levels.fit(column, rows, gaps_are_zero=gaps_are_zero)
    return Calendar.fit(column) if column.numbers is None else None


def gaps_of(column: Column) -> Flags:
    """The rows in which a feature has no value. Among codes, a word is a category like the others."""
    if column.is_categorical and column.texts is not None:
        return np.asarray(column.missing & np.equal(column.texts, np.array(None)))
    return column.missing


def encode_classes(column: Column) -> tuple[Ints, tuple[str, ...]]:
    """A code for each row, NO_CLASS where the cell is empty, and the classes' names in sorted order."""
    if column.numbers is not None and column.texts is not None:  # A word among numbers is a class too.
        column = column.as_texts()
    known = np.flatnonzero(~column.missing)
    codes = np.full(len(column.values), NO_CLASS)
    if column.numbers is not None:
        _, firsts, codes[known] = np.unique(column.numbers[known], return_index=True, return_inverse=True)
        return codes, tuple(column.cell(row) for row in known[firsts])
    # Sorting millions of Python strings would hold the GIL for seconds.
    seen: dict[str, int] = {}
    arrival = np.fromiter((seen.setdefault(text, len(seen)) for text in column.values[known]), np.int64)
    distinct = list(seen)
    runs = [
        sorted(distinct[start : start + _SORTED_AT_ONCE])
        for start in range(0, len(distinct), _SORTED_AT_ONCE)
    ]
    names = list(heapq.merge(*runs))
    codes[known] = np.argsort(np.fromiter((seen[name] for name in names), np.int64))[arrival]
    return codes, tuple(names)


def _is_number(cell: str) -> bool:
    try:
        return math.isfinite(float(cell))
    except ValueError:
        return False
