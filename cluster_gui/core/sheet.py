"""Tables to look at. A cell becomes text only when it is shown, so a million rows cost nothing."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from cluster_gui.core.arrays import AnyArray, Flags, Floats, Ints
from cluster_gui.core.progress import checkpoint
from cluster_gui.core.text import DASH, format_number, show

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
    tip: object = ""
    line_tip: Callable[[int], object] | None = None

    @property
    def is_numeric(self) -> bool:
        return self.numbers is not None and self.names is None


@dataclass(frozen=True, eq=False)
class Sheet:
    count: int
    fields: Sequence[Field]

    def sorted_by(self, place: int, lines: Ints, *, descending: bool) -> Ints:
        """Equal values keep their order, and empty cells come last either way."""
        field = self.fields[place]
        if field.numbers is None:
            texts = _as_array(field, lines)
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
                codes = [
                    code for code in np.unique(field.numbers).tolist() if _names(query, field.names(code))
                ]
                found |= np.isin(field.numbers, codes)
            elif field.numbers is not None:
                found |= _rounds_to(field.numbers, query)
            if field.texts is not None:
                found |= _contain(field.texts, query)
        return found

    def as_text(self, lines: Ints) -> str:
        """With tabs between the cells, as spreadsheets paste it."""
        written = ["\t".join(_quoted(str(field.title)) for field in self.fields)]
        for line in lines.tolist():
            checkpoint(len(written) / len(lines))
            written.append("\t".join(_quoted(field.cell(line)) for field in self.fields))
        return "\n".join(written) + "\n"


def number_field(
    title: object, values: AnyArray, write: Callable[[float], str] = show, tip: object = ""
) -> Field:
    return Field(title, lambda line: write(values[line]), values, tip=tip)


def text_field(title: object, texts: Sequence[object]) -> Field:
    return Field(title, lambda line: str(texts[line]))


def decimals(value: float, places: int = 2) -> str:
    return DASH if math.isnan(value) else f"{round(value, places) + 0.0:.{places}f}"


def percent(share: float) -> str:
    return "<1%" if 0 < share < 0.005 else ">99%" if 0.995 <= share < 1 else f"{share:.0%}"


def index_value(value: float) -> str:
    return decimals(value, 3) if 0.01 <= abs(value) < 10 else format_number(value, 3 if abs(value) < 1 else 4)


def spread_over(count: int, lines: Ints, values: Floats) -> Floats:
    """NaN for the other lines."""
    spread = np.full(count, np.nan)
    spread[lines] = values
    return spread


def _as_array(field: Field, lines: Ints) -> AnyArray:
    blocks = [np.array([], str)]
    for start in range(0, len(lines), _BLOCK):
        checkpoint(start / len(lines))
        cells = map(field.cell, lines[start : start + _BLOCK].tolist())
        blocks.append(np.array([cell[:_SORTED_CHARACTERS].casefold() for cell in cells]))
    return np.concatenate(blocks)


def _contain(texts: AnyArray, query: str) -> Flags:
    found = np.zeros(len(texts), np.bool_)
    for start in range(0, len(texts), _BLOCK):
        checkpoint()
        block = texts[start : start + _BLOCK].tolist()
        found[start : start + _BLOCK] = [text is not None and query in text.casefold() for text in block]
    return found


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


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"' if set(text) & set('\t\r\n"') else text
