"""The ways in which a line of text can be cut into cells."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain, groupby

from cluster_gui.files.reading.cells import Kind, has_number, kind_of

BLANKS = " "
_END = "\ud800"  # Decoded text cannot hold it.
_UNIT = "\x1f"  # Stands in for a separator that is not one character.


class UnclosedQuote(Exception):
    def __init__(self, line: int) -> None:
        self.line = line


@dataclass(frozen=True)
class Splitter:
    separator: str  # As the user knows it.
    pattern: str | None = None  # What separates cells, if not just that one character.
    mend: Callable[[list[str]], list[str]] | None = None
    quote: str = '"'
    escape: str | None = None

    @property
    def for_pandas(self) -> str | None:
        """The separator with which pandas' C parser cuts lines in the same way, if there is one."""
        if self.mend is None and self.pattern in (None, _BLANK_RUN):
            return r"\s+" if self.pattern else self.separator
        return None

    def rows(self, lines: Iterable[str]) -> Iterator[tuple[int, list[str]]]:
        """Each row with the number of lines before it. The lines must keep their ends."""
        reader = csv.reader(
            chain(self._unified(lines), [_END]),
            delimiter=_UNIT if self.pattern else self.separator,
            quotechar=self.quote,
            escapechar=self.escape,
            skipinitialspace=True,
        )
        line = 0
        try:
            for row in reader:
                if row == [_END]:
                    return
                if row and row[-1].endswith(_END):
                    break
                yield line, self.mend(row) if self.mend else row
                line = reader.line_num
        except csv.Error:  # The cell outgrew the module's limit.
            pass
        raise UnclosedQuote(line)

    def _unified(self, lines: Iterable[str]) -> Iterator[str]:
        separators = re.compile(f"({self.quote}[^{self.quote}]*{self.quote})|{self.pattern}")
        for line in lines:
            if line.startswith(("# ", "% ", "##", "//")):  # A quote in a comment opens no cell.
                line = line.replace(self.quote, "") if line.count(self.quote) % 2 else line
            if self.pattern:
                line = separators.sub(lambda match: match[1] or _UNIT, line.strip()) + "\n"
            yield line


def _join_words(row: list[str]) -> list[str]:
    """Keep `New York 3 4` at three cells. A header has no numbers to go by."""
    if not has_number(row):
        return row
    runs = groupby(row, lambda cell: kind_of(cell) is Kind.WORD)
    return [cell for words, run in runs for cell in ([" ".join(run)] if words else run)]


def _join_name(row: list[str], values: int) -> list[str]:
    if len(row) <= values or not has_number(row[-values:]):
        return row
    return [" ".join(row[:-values]), *row[-values:]]


def _inside_bars(row: list[str]) -> list[str]:
    """A Markdown table's rule is a blank row."""
    return [] if all(re.fullmatch(r"\s*(:?-+:?\s*)?", cell) for cell in row) else row


_BLANK_RUN = r"\s+"
# Of two that fit a text equally well, the earlier is meant.
SPLITTERS = (
    Splitter("\t"),
    Splitter(";"),
    Splitter(","),
    Splitter("，", "[，,]"),
    Splitter("；", "[；;]"),
    Splitter("、", "、"),
    Splitter("|"),
    Splitter("|", mend=_inside_bars),
    Splitter(BLANKS, _BLANK_RUN),
    Splitter(BLANKS, r"\s{2,}|\t"),
    Splitter(BLANKS, _BLANK_RUN, _join_words),
)


def with_row_names(values: int) -> Splitter:
    """Cuts at blanks, and takes all that stands before the last `values` cells for a name: `Datsun 710`."""
    return Splitter(BLANKS, _BLANK_RUN, partial(_join_name, values=values))


def splitters_for(separator: str) -> list[Splitter]:
    known = [splitter for splitter in SPLITTERS if splitter.separator == separator]
    plain = len(separator) == 1 and separator.isascii()
    return known or [Splitter(separator, None if plain else re.escape(separator))]
