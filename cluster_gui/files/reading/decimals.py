"""Whether a point or a comma marks decimals. Each column's own cells decide, wherever they can."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import filterfalse
from statistics import median

from cluster_gui.core.progress import cancelable
from cluster_gui.core.text import Text, tr
from cluster_gui.files.reading.cells import PLAIN_NUMBER, Kind, Row, kind_of, to_number
from cluster_gui.files.reading.columns import CHOICES
from cluster_gui.files.reading.problems import AmbiguousTable

_DWARFED = 10  # Beside an integer this many times larger, 1,234 is hardly 1.234.
_FEWEST_GROUPED = 3  # Cells such as 1.234 beside integers that cast doubt on the point.
_STAND_INS = {0, 99, 999}  # Written bare even among decimals, for nothing or for a gap.
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}\.\d{3}")


@dataclass
class _Spelling:
    """How the numbers of one column are written."""

    proofs: dict[str, list[str]] = field(default_factory=lambda: {".": [], ",": []})  # Only this mark fits.
    doubtful: list[str] = field(default_factory=list)  # Such as 1,234.
    integers: list[float] = field(default_factory=list)

    def add(self, cell: str) -> None:
        point, comma = to_number(cell, "."), to_number(cell, ",")
        if point is None and comma is None:  # A latitude and a longitude.
            return
        if point is None or comma is None:
            self.proofs["," if point is None else "."].append(cell)
        elif point == comma:
            self.integers.append(abs(point))
        else:
            self.doubtful.append(cell)

    @property
    def mark(self) -> str | None:
        """The decimal mark that its cells prove."""
        mark = max(self.proofs, key=lambda mark: len(self.proofs[mark]))
        return mark if self.proofs[mark] else None

    @property
    def may_be_choices(self) -> bool:
        return self.mark == "," and not self.doubtful and all(map(CHOICES.fullmatch, self.proofs[","]))

    @property
    def doubtful_mark(self) -> str:
        return "," if "," in self.doubtful[0] else "."

    @property
    def looks_grouped(self) -> bool:
        as_decimals = median(abs(to_number(cell, self.doubtful_mark) or 0) for cell in self.doubtful)
        return max(self.integers, default=0) > _DWARFED * as_decimals

    def doubts_the_point(self, among_semicolons: bool) -> bool:
        """Whether cells such as 12.400 stand beside whole numbers as they would if the point grouped digits.

        A writer of decimals pads all with zeros, or none. One that groups leaves only those below 1000 bare.
        """
        bare = max(set(self.integers) - _STAND_INS, default=0)
        if not 0 < bare < 1000:
            return False
        is_padded = any(cell.endswith("0") for cell in self.doubtful)
        are_many = len(self.doubtful) >= _FEWEST_GROUPED
        if among_semicolons:
            return is_padded or are_many or self.looks_grouped
        is_above_all = bare >= 100 and all(abs(to_number(cell) or 0) < bare for cell in self.doubtful)
        return is_above_all and (is_padded or (are_many and self.looks_grouped))


def leave_the_point_open(rows: Sequence[Row]) -> bool:
    """Whether no plain number among the cells shows a point to mark decimals, as 0.5 and 1234.567 do."""
    pointed = (cell for row in rows for cell in row if isinstance(cell, str) and "." in cell)
    return all(map(_GROUPED.fullmatch, filter(PLAIN_NUMBER.fullmatch, pointed)))


def decimal_marks(rows: Sequence[Row], separator: str | None, asked: str | None, notes: list[Text]) -> str:
    """The decimal marks to try on each column. The first holds where a column reads as well with either."""
    if asked is not None:
        return asked
    texts = [cell for row in rows for cell in row if isinstance(cell, str)]
    may_group = leave_the_point_open(rows) and any(map(_GROUPED.fullmatch, texts))
    spelled = filterfalse(PLAIN_NUMBER.fullmatch, cancelable(texts))
    if separator != ";" and not may_group and Kind.NUMBER not in map(kind_of, spelled):
        return ".,"  # Nothing speaks for the comma.
    spellings: dict[int, _Spelling] = defaultdict(_Spelling)
    for row in rows:
        for place, cell in enumerate(cancelable(row)):
            if isinstance(cell, str) and kind_of(cell) is Kind.NUMBER:
                spellings[place].add(cell.strip())
    columns = list(spellings.values())
    # Semicolons come from where commas mark decimals. Elsewhere, 1,2 may be two answers and proves nothing.
    proven = [
        column.mark for column in columns if column.mark and (separator == ";" or not column.may_be_choices)
    ]
    has_choices = any(column.may_be_choices for column in columns)
    undecided = [column for column in columns if column.doubtful and not column.mark]
    if not undecided:
        if "." in proven and "," not in proven and separator in (",", "，") and has_choices:
            return "."
        written = [column.mark for column in columns]
        return ",." if written.count(",") > written.count(".") else ".,"
    marks = {_settle(column, set(proven), separator, has_choices) for column in undecided}
    if len(marks) > 1:
        raise _unclear(undecided[0])
    if "," in marks:
        return ",."
    if separator == ";" and not proven:
        notes.append(
            Text(
                "The point in “{cell}” was read as a decimal mark. "
                "If it sets off thousands, choose the comma as the decimal mark.",
                cell=undecided[0].doubtful[0],
            )
        )
    return "." if has_choices and "," not in proven else ".,"


def _settle(column: _Spelling, proven: set[str], separator: str | None, has_choices: bool) -> str:
    """The decimal mark of a column with three digits after every mark. Others have `proven` theirs."""
    by_commas = separator in (",", "，")
    if len(proven) > 1:
        raise _unclear(column)
    if column.doubtful_mark == ",":
        if "," in proven or (separator == ";" and not proven):
            if column.looks_grouped:
                raise _unclear(column)
            return ","
        # Decimals beside bare integers would hardly all have three digits.
        if proven or column.integers or by_commas:
            return "."
        raise _unclear(column)
    if proven:
        return "," if "," in proven else "."
    if column.doubts_the_point(separator == ";") or (has_choices and not by_commas):
        raise _unclear(column)
    return "."


def _unclear(column: _Spelling) -> AmbiguousTable:
    return AmbiguousTable(
        tr(
            "The mark in “{cell}” may set off decimals or thousands. Choose the decimal mark.",
            cell=column.doubtful[0],
        )
    )
