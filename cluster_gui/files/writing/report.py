"""What a report holds, in plain text that is already in its language, whatever file it goes to."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from pathlib import Path

from cluster_gui.files.saving import replacing

# In digits of a table's font.
_PAGE = 100
_CELL_GAP, _DOT = 3, 3
_NARROWEST_TEXT, _NARROWEST_TABLE = 16, 45


@dataclass(frozen=True)
class Heading:
    text: str
    level: int = 1


@dataclass(frozen=True)
class Paragraph:
    text: str
    note: bool = False  # Small print.


@dataclass(frozen=True)
class Listing:
    """Numbered lines."""

    lines: Sequence[str]


@dataclass(frozen=True)
class Picture:
    caption: str
    png: bytes = field(repr=False)
    inches: float  # Its width.


@dataclass(frozen=True)
class Grid:
    """A table whose first column names its rows."""

    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    words: Collection[int] = (0,)  # The columns of text; the rest are figures, set to the right.
    lit: Collection[tuple[int, int]] = ()  # Row and column.
    colors: Mapping[int, int] = field(default_factory=dict)  # 0xRRGGBB of a dot before a row's name.

    @cached_property
    def widths(self) -> list[float]:
        """Each column's share of a page. Until all fit, text wraps, the longest first; then headings do."""
        cells = [
            max((_width(row[column]) for row in self.rows), default=0) for column in range(len(self.header))
        ]
        cells[0] += _DOT * bool(self.colors)
        whole = [_width(name) for name in self.header]
        by_words = [max(map(_width, name.split()), default=0) for name in self.header]
        for headings, widest in product([whole, by_words], range(_PAGE, _NARROWEST_TEXT, -1)):
            widths = [min(max(both), widest) + _CELL_GAP for both in zip(cells, headings, strict=True)]
            if sum(widths) <= _PAGE:
                break
        return [width / _PAGE * max(1, _NARROWEST_TABLE / sum(widths)) for width in widths]

    def parts(self) -> Iterator["Grid"]:
        """Itself, or several tables that each fit a page and repeat the rows' names."""
        start, used = 1, self.widths[0]
        for column in range(1, len(self.header)):
            if column > start and used + self.widths[column] > 1.001:
                yield self._columns(start, column)
                start, used = column, self.widths[0]
            used += self.widths[column]
        yield self._columns(start, len(self.header))

    def _columns(self, start: int, stop: int) -> "Grid":
        """Without the rows that are empty there, as half of a distance matrix is."""
        columns = {old: new for new, old in enumerate([0, *range(start, stop)])}
        filled = (old for old, row in enumerate(self.rows) if start == 1 or any(row[start:stop]))
        rows = {old: new for new, old in enumerate(filled)}
        return Grid(
            self.caption if start == 1 else "",
            [self.header[column] for column in columns],
            [[self.rows[row][column] for column in columns] for row in rows],
            words={columns[old] for old in self.words if old in columns},
            lit={
                (rows[row], columns[column]) for row, column in self.lit if row in rows and column in columns
            },
            colors={rows[row]: color for row, color in self.colors.items() if row in rows},
        )


Block = Heading | Paragraph | Listing | Picture | Grid


@dataclass(frozen=True)
class Report:
    title: str
    subtitle: str
    language: str  # As a BCP 47 tag, such as zh-CN.
    blocks: Sequence[Block]


def _width(text: str) -> float:
    """A generous guess, in digits, that holds in bold too."""
    return sum(
        2.1 if each > "\u2000" or each in "MW%" else 1.6 if each.isupper() or each in "mw" else 1
        for each in text[:_PAGE]
    )


def write_report(path: Path, report: Report) -> None:
    """As Word if the name ends in .docx, else as HTML."""
    from cluster_gui.files.writing.html import html_bytes
    from cluster_gui.files.writing.word import word_bytes

    with replacing(path) as temporary:
        temporary.write_bytes(word_bytes(report) if path.suffix.lower() == ".docx" else html_bytes(report))
