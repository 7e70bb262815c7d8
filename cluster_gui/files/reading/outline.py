"""Where the table lies among the first rows of a file or a sheet: what is title, header and body."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from cluster_gui.core.progress import cancelable
from cluster_gui.core.text import Text
from cluster_gui.files.reading.cells import (
    COMMENT_MARK,
    NO_VALUE,
    REMARK,
    YEARS,
    Kind,
    Row,
    any_number,
    has_comment_mark,
    has_number,
    has_repeats,
    is_blank,
    is_content,
    kind_of,
    says_something,
    to_text,
)
from cluster_gui.files.reading.headings import (
    UNIT,
    UNITS_LABEL,
    are_column_numbers,
    are_units,
    are_years,
    merge_names,
)
from cluster_gui.files.reading.listing import few, quoted
from cluster_gui.files.reading.problems import NoNumbers, check_shape
from cluster_gui.files.reading.vocabulary import Cue, cue_of

_PREAMBLE_ROWS = 20
_MOST_HEADER_ROWS = 3
_LONGEST_NUMBERED_NAME = 8  # Digits.
_FEWEST_OTHER_NAMES = 3  # Fewer distinct words under a full header may be a sample's excuses.
_LONGEST_COUNT_LINE = 4  # Rows, columns, classes and perhaps a flag.
_CUT_SAMPLE_ROWS = 100  # With this many rows in the sample, the file may have any number more.
_SIGN_IN_A_NAME = re.compile(r"# of |% (?:of |\w{3})")


@dataclass(frozen=True)
class Outline:
    top: int  # The first row that belongs to the table.
    body: int  # Its first row of data.
    names: list[str]  # One for each column; empty where the file gives none.
    fields: int  # How many cells a complete row has, without the empty ones at its end.
    notes: tuple[Text, ...] = ()  # On the rows above the body that gave no names.

    @property
    def has_header(self) -> bool:
        return self.top < self.body


def find_outline(
    rows: Sequence[Row], header: bool | None, pinned: bool, *, by_blanks: bool = False
) -> Outline:
    """If `pinned`, the table starts at the first row. `by_blanks` means that titles are cut into words."""
    check_shape(0, max(map(len, rows), default=0))
    if outline := _outline_of_words(rows, header, pinned):
        return outline
    first = _FirstRows(rows, by_blanks)
    heads, body = first.pinned_header() if pinned else first.header_and_body()
    if header is False and heads:
        heads, body = [], next((row for row in heads if is_content(rows[row])), body)
    elif header and not heads:
        heads, body = [body], body + 1
    if heads and first.is_under_header(body, heads):
        body += 1
    names, named_by = first.names(heads)
    notes = _notes_on([row for place, row in enumerate(rows[:body]) if place not in named_by])
    names += [""] * (first.width - len(names))
    return Outline(heads[0] if heads else body, body, names, first.fields, notes)


def _notes_on(above: Sequence[Row]) -> tuple[Text, ...]:
    unused = [quoted(row) for row in above if says_something(row)]
    return (Text("Left out above the data: {lines}.", lines=few(unused)),) if unused else ()


def _outline_of_words(rows: Sequence[Row], header: bool | None, pinned: bool) -> Outline | None:
    """That of a table of categories, which has no column of numbers to tell its header from its body."""
    content = {place: list(map(to_text, row)) for place, row in enumerate(rows) if is_content(row)}
    worded = [row for row in content.values() if not has_number(row)]
    if 2 * len(worded) <= len(content):
        return None
    [(width, _)] = Counter(map(len, worded)).most_common(1)
    usual = median(sum(map(bool, row)) for row in worded if len(row) == width)
    full = [place for place, row in content.items() if len(row) == width and 2 * sum(map(bool, row)) > usual]
    top = next(iter(content)) if pinned else full[0]
    below = [row for place, row in content.items() if place > top]
    columns = list(zip(*(row for row in below if len(row) == width), strict=True))
    tallies = (Counter(map(kind_of, column)) for column in columns)
    if any(tally[Kind.NUMBER] >= max(1, tally[Kind.WORD]) for tally in tallies):
        return None
    if any(len(row) != width and has_number(row) for row in below) or not any(map(has_repeats, columns)):
        return None
    first = (content[top] + [""] * width)[:width]
    if header is None:  # A name does not recur below itself.
        recur = [
            cell in column
            for cell, column in zip(first, columns, strict=True)
            if cell and has_repeats(column)
        ]
        header = 2 * sum(recur) < len(recur)
    fields = max(_filled_width(content[place]) for place in full)
    return Outline(
        top, top + 1 if header else top, first if header else [""] * width, fields, _notes_on(rows[:top])
    )


def _filled_width(row: Sequence[str]) -> int:
    return next((place for place in range(len(row), 0, -1) if row[place - 1]), 0)


def _stem(label: str) -> str:
    """What S1 and S20 have in common."""
    return re.sub(r"\d+", "0", label)


class _FirstRows:
    """The first rows, with the shape that their data rows have in common."""

    def __init__(self, rows: Sequence[Row], by_blanks: bool) -> None:
        self.rows = [[to_text(cell) for cell in row] for row in rows]
        self.by_blanks = by_blanks
        self.content = [place for place, row in enumerate(rows) if is_content(row)]
        self.kinds = {place: list(map(kind_of, cancelable(rows[place]))) for place in self.content}
        counts = {place: count for place in self.content if (count := self.kinds[place].count(Kind.NUMBER))}
        if not counts:
            raise NoNumbers
        plain = [place for place in counts if not has_comment_mark(rows[place])] or list(counts)
        widths: Counter[int] = Counter()
        for place in plain:
            widths[len(rows[place])] += min(counts[place], 2)  # A title may hold one number.
        self.width = max(widths, key=lambda width: (widths[width], width))
        self.data = [place for place in plain if len(rows[place]) == self.width]
        self.fields = max(_filled_width(self.rows[place]) for place in self.data)
        self.usual_count = median(counts[place] for place in self.data)
        self.numeric = self._numeric_columns()
        self.has_labels = 0 not in self.numeric

    def _numeric_columns(self) -> list[int]:
        columns = zip(*(self.kinds[place] for place in self.data), strict=True)
        gaps = {
            column: kinds.count(Kind.EMPTY)
            for column, kinds in enumerate(columns)
            if kinds.count(Kind.NUMBER) >= max(1, kinds.count(Kind.WORD))
        }
        if not gaps:
            raise NoNumbers
        # A few numbers in a legend beside the table do not make a column of it.
        return [column for column in gaps if 2 * gaps[column] < len(self.data)] or list(gaps)

    # Finding the header.

    def pinned_header(self) -> tuple[list[int], int]:
        first = self.content[0]
        is_named = self._is_worded(first) and not self._is_sample(first, [])
        return ([first], first + 1) if is_named or self._is_numbered(first) else ([], first)

    def header_and_body(self) -> tuple[list[int], int]:
        """The header's rows, and the first row of data."""
        start = self._first_full_row()
        above = [place for place in self.content if place < start]
        heads = self._worded_header(above)
        if (not heads or "" in self._over_numbers(self.rows[heads[-1]])) and self._is_numbered(start):
            return [start], start + 1
        if heads:
            # A lone cell between the header and the data is a caption, such as a unit or a section's name.
            samples = (place for place in above if place > heads[-1] and self._is_row_with_gaps(place))
            return heads, next(samples, start)
        for place in reversed(above):
            is_short = len(self.rows[place]) < self.fields
            if (place == above[-1] or not is_short) and self._is_numbered(place):
                return [place], place + 1
            if self._is_unheaded_row(place):
                start = place
            elif not is_short:  # A short remark may stand among the rows, but a full line is a title.
                break
        if start and has_comment_mark(self.rows[start - 1]):
            comment = self._uncommented(start - 1)
            if len(comment) == self.fields and self._names_columns(comment):
                return [start - 1], start
        return [], start

    def _first_full_row(self) -> int:
        full = [
            place
            for place in self.data
            if 2 * self.kinds[place].count(Kind.NUMBER) > self.usual_count and not self._is_worded(place)
        ] or self.data
        if any(self._is_worded(place) for place in self.content if place < full[0]):
            return full[0]
        # Details of an export may look like data, but a blank row parts them from the header.
        for place in self.content[1:_PREAMBLE_ROWS]:
            later = [other for other in full if other > place]
            parted = is_blank(self.rows[place - 1]) and 2 * len(later) > len(full)
            if parted and self._is_worded(place) and not self._is_sample(place, full[:1]):
                return later[0]
        return full[0]

    def _worded_header(self, above: list[int]) -> list[int]:
        """The last adjacent rows of words, but for those that are samples without values."""
        heads: list[int] = []
        for place in filter(self._is_worded, above):
            if not self._is_sample(place, heads):
                heads = [*heads, place] if heads[-1:] == [place - 1] else [place]
            elif heads and not any(is_blank(row) for row in self.rows[place : above[-1]]):
                break
        return heads[-_MOST_HEADER_ROWS:]

    # Judging one row.

    def is_under_header(self, place: int, heads: list[int]) -> bool:
        """Whether the row after the header is no data either: units, a rule, or more names."""
        if place not in self.kinds or Kind.NUMBER in self.kinds[place]:
            return False
        is_rule = all(re.fullmatch(r"[-=_]*", cell) for cell in self.rows[place])
        is_names = self._is_worded(place) and not self._is_sample(place, heads)
        return is_rule or is_names or are_units(self._over_numbers(self.rows[place]))

    def _is_sample(self, place: int, heads: list[int]) -> bool:
        """Whether a row of words, such as `S1,ND,ND`, is data. `heads` are the header's rows above it."""
        row = self.rows[place]
        words = [cell for cell in self._over_numbers(row) if kind_of(cell) is Kind.WORD]
        if are_units(words) or (self.has_labels and UNITS_LABEL.fullmatch(row[0])):
            return False
        repeated = len(set(words)) < len(words)
        excuses = [bool(NO_VALUE.fullmatch(word)) for word in words]
        if self._words_recur(place, words) or (all(excuses) and (repeated or heads)):
            return True
        is_telling = repeated or any(excuses)
        if (is_telling or heads) and self._is_numbered_like_samples(place):
            return True
        if not heads or not self._is_complete_without(heads[-1], row):
            return False
        if is_telling or Kind.NUMBER in self.kinds[place]:
            return True
        # Distinct words may be a second header, or the header under a title.
        if self.by_blanks or any(map(is_blank, self.rows[heads[-1] : place])):
            return False
        is_translation = "".join(words).isascii() != "".join(self.rows[heads[-1]]).isascii()
        return len(words) == 1 or (
            self.has_labels and len(words) < _FEWEST_OTHER_NAMES and not is_translation
        )

    def _is_complete_without(self, head: int, row: list[str]) -> bool:
        """Whether a header tells all columns apart, and the row under it does not name the first again."""
        upper = self._aligned(self.rows[head])
        names = self._over_numbers(upper)
        if (
            len(upper) < self.fields
            or not all(names)
            or len(set(names)) < len(names)
            or REMARK.match(upper[0])
        ):
            return False
        return not (self.has_labels and (row[0] in ("", upper[0]) or cue_of(row[0]) is Cue.ID))

    def _words_recur(self, place: int, words: list[str]) -> bool:
        """Whether the words stand in for numbers further down too."""
        samples = (self.rows[other] for other in self.data if other > place and not self._is_worded(other))
        return not set(words).difference(*(map(row.__getitem__, self.numeric) for row in samples))

    def _is_numbered_like_samples(self, place: int) -> bool:
        stem = _stem(self.rows[place][0])
        alike = sum(_stem(self.rows[other][0]) == stem for other in self.data)
        return self.has_labels and "0" in stem and 2 * alike > len(self.data)

    def _is_row_with_gaps(self, place: int) -> bool:
        """Whether a row under the header is data, though it has few numbers."""
        kinds = self.kinds[place]
        if len(kinds) >= self.fields and (
            (self.has_labels and kinds[0] is Kind.WORD) or self._is_worded(place)
        ):
            return True
        return Kind.NUMBER in kinds or Kind.MISSING in kinds

    def _is_unheaded_row(self, place: int) -> bool:
        """Whether a row with few numbers is data and no title, where no header vouches for it."""
        row, kinds = self.rows[place], self.kinds[place]
        if len(row) < self.fields:
            return len(row) > 1 and set(kinds) == {Kind.NUMBER}
        if self._is_wide_count_line(place):
            return False
        if Kind.NUMBER in kinds or Kind.MISSING in kinds or self._is_worded(place):
            return True
        # A name without values is no longer than the other names, and no blank row sets it off.
        longest = max(len(self.rows[other][0]) for other in self.data)
        is_name = self.has_labels and 0 < len(row[0]) <= longest + 1
        return is_name and len(row) == self.width and not is_blank(self.rows[place + 1])

    def _is_wide_count_line(self, place: int) -> bool:
        """Whether a line with more cells than the data gives their number. `margins` finds the others."""
        cells = self.rows[place][: _filled_width(self.rows[place])]
        if not (self.width < len(cells) <= _LONGEST_COUNT_LINE and all(map(str.isdecimal, cells))):
            return False
        below = sum(other > place for other in self.content)
        return float(cells[0]) == below or float(cells[0]) > below >= _CUT_SAMPLE_ROWS

    def _is_numbered(self, place: int) -> bool:
        """Whether a row of numbers names the columns, as years or 0, 1, 2 do."""
        row = self._aligned(self.rows[place])
        columns = [column for column, cell in enumerate(row) if kind_of(cell) is Kind.NUMBER]
        below = [self.rows[other] for other in self.data if other > place]
        if not (columns and below):
            return False
        if not all(
            row[column].isdecimal() and len(row[column]) <= _LONGEST_NUMBERED_NAME for column in columns
        ):
            return False
        labels = [int(row[column]) for column in columns]
        cells = (other[column] for other in below for column in columns if column < self.width)
        under = [cell for cell in cells if kind_of(cell) is Kind.NUMBER]
        is_corner = not row[0] or not self.has_labels or cue_of(row[0]) in (Cue.ID, Cue.NUMBERING)
        has_corner = 0 not in columns and is_corner
        if all(label in YEARS for label in labels):
            return are_years(labels, under, has_corner=has_corner)
        if has_corner and not self.has_labels and len(self.rows[place]) < self.width:
            return len(labels) > 1 and labels == list(range(len(labels)))  # As pandas prints a frame.
        if has_corner and not all(other[0] for other in below):
            return False
        return are_column_numbers(labels, under, has_corner=has_corner)

    def _is_worded(self, place: int) -> bool:
        kinds = self.kinds[place]
        if len(kinds) == self.width and Kind.WORD not in map(kinds.__getitem__, self.numeric):
            return False  # Most rows end here, without a second look at their cells.
        return self._names_columns(self.rows[place])

    def _names_columns(self, row: list[str]) -> bool:
        """Whether words stand over most columns of numbers."""
        is_sentence = self.by_blanks and (len(row) > self.fields or any(cell.endswith(":") for cell in row))
        if is_sentence or len(row) < self.fields - 1:
            return False
        cells = self._over_numbers(self._aligned(row))
        kinds = list(map(kind_of, cells))
        words = kinds.count(Kind.WORD)
        if not words:
            return False
        numbers = [any_number(cell) for cell, kind in zip(cells, kinds, strict=True) if kind is Kind.NUMBER]
        if words <= len(numbers) and any(number not in YEARS for number in numbers):
            return False
        # Beside other names, "Na" and "None" are names too.
        named = words + len(numbers) + cells.count("Na") + cells.count("None")
        return 2 * named > len(cells) or (2 * named == len(cells) and len(row) - row.count("") > 1)

    # Reading the names.

    def names(self, heads: list[int]) -> tuple[list[str], list[int]]:
        """The names, chiefly from the row that tells the columns apart best, and the rows that gave them."""
        if not heads:
            return [], []
        options = {
            place: [" ".join(cell.split()) for cell in self._aligned(self._uncommented(place))]
            for place in reversed(heads)
        }

        def merit(place: int) -> tuple[bool, int]:
            given = [name for name in self._over_numbers(options[place]) if name]
            units = [name for name in given if UNIT.fullmatch(name)]
            return 2 * len(units) <= len(given), len(set(given))

        ranked = sorted(options, key=merit, reverse=True)
        names = merge_names([options[place] for place in ranked])
        written = {*names, *(word for name in names for word in name.split()), ""}
        return names, [place for place in heads if place == ranked[0] or written.issuperset(options[place])]

    def _over_numbers(self, row: list[str]) -> list[str]:
        return [row[column] if column < len(row) else "" for column in self.numeric]

    def _aligned(self, row: list[str]) -> list[str]:
        """A header that is one cell short leaves out the column of row names, if there is one."""
        if _filled_width(row) != self.fields - 1 or len(row) >= self.width:
            return row
        firsts = [first for place in self.data if (first := any_number(self.rows[place][0])) is not None]
        counts = all(a < b and b % 1 == 0 for a, b in pairwise(firsts))
        return ["", *row] if self.has_labels or counts else row

    def _uncommented(self, place: int) -> list[str]:
        """A header may be written as a comment, as NumPy does."""
        row = self.rows[place]
        if not has_comment_mark(row) or _SIGN_IN_A_NAME.match(row[0]):
            return row
        if first := COMMENT_MARK.sub("", row[0], 1).strip():
            return [first, *row[1:]]
        return row[1:] if self.by_blanks or len(row) > self.width else row
