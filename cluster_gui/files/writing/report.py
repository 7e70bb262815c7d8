"""What a report holds, whatever file it goes to, and how its sheets fit a page."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import product

from cluster_gui.core.sheet import Field, Sheet

# In digits of a table's font.
_PAGE = 100
_CELL_GAP, _DOT = 3, 3
_NARROWEST_TEXT, _NARROWEST_TABLE = 16, 45
_LONGEST_WORD = 30  # A longer one, such as an address, may be broken.
_WORDS = re.compile(r"[\u2e80-\uffef]{1,4}|[^ \u2e80-\uffef]+")  # Chinese breaks anywhere.


@dataclass(frozen=True)
class Heading:
    text: str
    level: int = 1
    new_page: bool = False


@dataclass(frozen=True)
class Paragraph:
    text: str
    note: bool = False  # Small print.
    lead: str = ""  # Bold words that open it, in place of a heading.


@dataclass(frozen=True)
class Listing:
    """Numbered lines."""

    lines: Sequence[str]


@dataclass(frozen=True)
class Picture:
    title: str
    png: bytes = field(repr=False)
    inches: float  # Its width.


Block = Heading | Paragraph | Listing | Picture | Sheet


@dataclass(frozen=True)
class Report:
    title: str
    subtitle: str
    language: str  # As a BCP 47 tag, such as zh-CN.
    blocks: Sequence[Block]
    has_contents: bool = True  # A web page begins with links to its headings.


@dataclass(frozen=True)
class Slide:
    title: str
    caption: str
    line: int  # Of the pseudocode.
    pictures: Sequence[Picture]
    sheet: Sheet | None


@dataclass(frozen=True)
class Slides:
    """A replay, for a page that shows a step at a time."""

    front: Report  # Its blocks state the problem.
    pseudocode: Sequence[tuple[str, str]]  # Each line's words, and its formula as markup.
    slides: Sequence[Slide]


def widths(sheet: Sheet) -> list[float]:
    """Each field's share of a page. Until all fit, text wraps, the longest first; then headings do."""
    cells = [max(map(_width, map(each.cell, sheet.lines)), default=0) for each in sheet.fields]
    unbroken = [_widest_word(" ".join(map(each.cell, sheet.lines))) for each in sheet.fields]
    if sheet.fields[0].color:
        cells[0] += _DOT
    whole = [_width(name) for name in sheet.header()]
    by_words = list(map(_widest_word, sheet.header()))
    for headings, widest in product([whole, by_words], range(_PAGE, _NARROWEST_TEXT, -1)):
        fitted = [
            max(min(max(cell, heading), widest), min(word, _LONGEST_WORD)) + _CELL_GAP
            for cell, heading, word in zip(cells, headings, unbroken, strict=True)
        ]
        if sum(fitted) <= _PAGE:
            break
    return [width / _PAGE * max(1, _NARROWEST_TABLE / sum(fitted)) for width in fitted]


def parts(sheet: Sheet) -> Iterator[Sheet]:
    """The sheet, or several that each fit a page and repeat the lines' names."""
    (names, first), *others = zip(sheet.fields, widths(sheet), strict=True)
    groups: list[list[Field]] = [[]]
    used = first
    for each, width in others:
        if groups[-1] and used + width > 1.001:
            groups.append([])
            used = first
        groups[-1].append(each)
        used += width
    yield replace(sheet, fields=[names, *groups[0]])
    for group in groups[1:]:  # Without the lines that are empty there, as half of a distance matrix is.
        filled = [line for line in sheet.lines if any(each.cell(line) for each in group)]
        yield Sheet(sheet.count, [names, *group], excerpt=filled)


def _widest_word(text: str) -> float:
    return max(map(_width, set(_WORDS.findall(text))), default=0)


def _width(text: str) -> float:
    """A generous guess, in digits, that holds in bold too."""
    return sum(map(_letter_width, text[:_PAGE]))


def _letter_width(letter: str) -> float:
    if letter > "\u2000" or letter in "MW%":
        return 2.1
    return 1.6 if letter.isupper() or letter in "mw" else 0.6 if letter in " .," else 1
