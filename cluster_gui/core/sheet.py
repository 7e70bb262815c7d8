"""Tables to show. A cell becomes text only when it is shown, so a million rows cost nothing."""

import csv
import io
import math
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from cluster_gui.core.arrays import AnyArray, Flags, Ints
from cluster_gui.core.progress import checkpoint
from cluster_gui.core.text import DASH, show

_BLOCK = 20_000  # Texts handled between two checkpoints, during which the GIL is held.
_SORTED_CHARACTERS = 40


@dataclass(frozen=True, eq=False)
class Field:
    """A column: `cell` writes one line's value, and lines sort by `numbers`, or else by that text."""

    title: object
    cell: Callable[[int], str]
    numbers: AnyArray | None = None
    texts: AnyArray | None = None  # Cells that are not None here are searched as text.
    names: Callable[[int], str] | None = None  # For `numbers` that are codes: what each is called.
    color: Callable[[int], int | None] | None = None  # Of a dot before the cell.
    shade: Callable[[int], float] | None = None  # From 0 to 1.
    lit: Collection[int] = ()  # The lines whose cell stands out.
    tip: object = ""
    line_tip: Callable[[int], str] | None = None
    written: Callable[[int], str] | None = None  # The cell in full, if it may be typed over.

    @property
    def is_numeric(self) -> bool:
        return self.numbers is not None and self.names is None


@dataclass(frozen=True, eq=False)
class Sheet:
    """A table for the window, the terminal or a file to render. Its first field names its lines."""

    count: int
    fields: Sequence[Field]
    title: object = ""
    excerpt: Sequence[int] | None = None  # The lines to print, if not all.

    @property
    def lines(self) -> Sequence[int]:
        return range(self.count) if self.excerpt is None else self.excerpt

    def header(self) -> list[str]:
        return [str(field.title) for field in self.fields]

    def row(self, line: int) -> list[str]:
        return [field.cell(line) for field in self.fields]

    def sorted_by(self, place: int, lines: Ints, *, descending: bool) -> Ints:
        """Equal values keep their order, and empty cells come last either way."""
        field = self.fields[place]
        if field.numbers is None:
            texts = _mapped(lambda line: field.cell(line)[:_SORTED_CHARACTERS].casefold(), lines, str)
            keys = np.where(texts == "", np.nan, np.unique(texts, return_inverse=True)[1])
        else:
            keys = field.numbers[lines].astype(np.float64)
        return lines[np.argsort(-keys if descending else keys, kind="stable")]

    def search(self, query: str) -> Flags:
        """The lines with a text that contains the query, or a number that rounds to it."""
        query, found = query.strip().casefold(), np.zeros(self.count, np.bool_)
        for field in self.fields:
            checkpoint()
            if field.numbers is not None and field.names:
                codes = np.unique(field.numbers).tolist()
                found |= np.isin(field.numbers, [code for code in codes if _names(query, field.names(code))])
            elif field.numbers is not None:
                found |= _rounds_to(field.numbers, query)
            if field.texts is not None:
                found |= _mapped(lambda text: bool(text) and query in text.casefold(), field.texts, bool)
        return found

    def as_text(self, lines: Ints) -> str:
        """The lines with tabs between their cells, as spreadsheets paste them."""
        written = io.StringIO()
        writer = csv.writer(written, csv.excel_tab, lineterminator="\n")
        writer.writerow(self.header())
        for place, line in enumerate(lines.tolist()):
            checkpoint(place / len(lines))
            writer.writerow(self.row(line))
        return written.getvalue()


def listing(title: object, header: Sequence[object], rows: Sequence[Sequence[object]]) -> Sheet:
    """A short sheet, given row by row. A number stays a number, and None is an empty cell."""

    def field(name: object, *values: object) -> Field:
        numbers = np.array([value if isinstance(value, Real) else np.nan for value in values], np.float64)
        cells = ["" if value is None else show(value) for value in values]
        texts = np.array(
            [None if isinstance(value, Real | None) else show(value) for value in values], object
        )
        return Field(name, cells.__getitem__, None if np.isnan(numbers).all() else numbers, texts)

    return Sheet(len(rows), list(map(field, header, *rows)), title)


def number_field(
    title: object, values: AnyArray, write: Callable[[float], str] = show, tip: object = ""
) -> Field:
    return Field(title, lambda line: write(values[line]), values, tip=tip)


def text_field(title: object, texts: Sequence[object]) -> Field:
    return Field(title, lambda line: str(texts[line]))


def decimals(value: float, places: int = 2) -> str:
    return DASH if math.isnan(value) else f"{round(value, places) + 0.0:.{places}f}"


def percent(share: float) -> str:
    if math.isnan(share):
        return DASH
    return "<1%" if 0 < share < 0.005 else ">99%" if 0.995 <= share < 1 else f"{share:.0%}"


def _mapped(function: Callable[[Any], object], values: AnyArray, kind: type) -> AnyArray:
    blocks: list[AnyArray] = [np.array([], kind)]
    for start in range(0, len(values), _BLOCK):
        checkpoint(start / len(values))
        blocks.append(np.array(list(map(function, values[start : start + _BLOCK].tolist())), kind))
    return np.concatenate(blocks)


def _names(query: str, name: str) -> bool:
    """Asking for cluster 1 does not find cluster 12."""
    name = name.casefold()
    return name.endswith(query) and not query.isdecimal() if query[-1:].isdecimal() else query in name


def _rounds_to(numbers: AnyArray, query: str) -> Flags:
    with suppress(ValueError):
        if math.isfinite(wanted := float(query)):
            places = len(query.partition(".")[2])
            return np.asarray(np.abs(numbers - wanted) <= (0.5 * 10.0**-places if places else 0))
    return np.zeros(len(numbers), np.bool_)
