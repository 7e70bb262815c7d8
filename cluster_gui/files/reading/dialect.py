"""The scorer that picks a separator from a sample."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

from cluster_gui.core.progress import checkpoint
from cluster_gui.core.text import shown_width, tr
from cluster_gui.files.reading.cells import (
    Kind,
    has_comment_mark,
    has_number,
    has_repeats,
    is_content,
    kind_of,
)
from cluster_gui.files.reading.problems import AmbiguousTable
from cluster_gui.files.reading.splitting import (
    BLANKS,
    SPLITTERS,
    Splitter,
    UnclosedQuote,
    splitters_for,
    with_row_names,
)

_SEPARATORS = re.compile(r"[\t;,，；、|]")
_LONE_COLUMN = 0.5  # Any text is an even table of one column.
_WORDS = 0.9  # A reading that finds numbers, and is as even, wins over one of words alone.
_SCORED_CELLS = 200  # Of each row.


def choose_splitter(lines: Sequence[str], separator: str | None, decimal: str | None) -> Splitter:
    """The splitter that cuts the lines into the most even rows of the cleanest cells."""
    if separator is not None:
        candidates = splitters_for(separator)
    elif _is_one_column(lines, decimal):
        candidates = splitters_for("\t")
    else:
        present = {*"".join(lines), "\t", BLANKS}
        candidates = [splitter for splitter in SPLITTERS if splitter.separator in present]
    if (separator or BLANKS) == BLANKS and (values := _values_in_printed_frame(lines)):
        return with_row_names(values)
    return max(candidates, key=lambda splitter: _score(sample_rows(splitter, lines)[1]))


def _values_in_printed_frame(lines: Sequence[str]) -> int | None:
    """How many values follow row names with blanks in them, in flush lines as R and pandas print them."""
    table = [line.rstrip() for line in lines if is_content([line]) and not line.startswith((">", "["))]
    if len(table) < 2 or "\t" in table[0]:
        return None
    header, *rows = map(str.split, table)
    values = len(header)
    if min(map(len, rows)) <= values or max(map(len, rows)) == values + 1 or has_number(header):
        return None
    if len(set(map(shown_width, table[1:]))) > 1 or any(kind_of(row[0]) is not Kind.WORD for row in rows):
        return None
    if table[0][0] == " " and shown_width(table[0]) == shown_width(table[1]):
        return values
    # Copying tends to lose the blanks before the header.
    are_numbers = not any(Kind.WORD in map(kind_of, row[-values:]) for row in rows)
    return values if are_numbers and min(map(len, rows)) == values + 1 else None


def _is_one_column(lines: Sequence[str], decimal: str | None) -> bool:
    """Lines such as `1,75` are two numbers, unless others among them have no comma."""
    first, *others = [line.strip() for line in lines if is_content([line])] or [""]
    if not others or not all(re.fullmatch(r"-?\d+(,\d+)?", line) for line in others):
        return False
    if "," in first and kind_of(first) is Kind.WORD:
        return False
    if decimal == "," or any("," not in line for line in others[:-1]):
        return True
    if decimal is None and "," in others[0] and re.fullmatch(r"[A-Za-zÀ-ÿ_]+", first):  # A name, or a title?
        raise AmbiguousTable(
            tr(
                "“{line}” may be two numbers, or one with a decimal comma. Choose the separator.",
                line=others[0],
            )
        )
    return False


def sample_rows(splitter: Splitter, lines: Sequence[str]) -> tuple[list[int], list[list[str]]]:
    """The line at which each row starts, and the rows. The sample may well end inside a quoted cell."""
    checkpoint()
    starts, rows = [], []
    with suppress(UnclosedQuote):
        for start, row in splitter.rows(lines):
            starts.append(start)
            rows.append(row)
    return starts, rows


def _score(rows: list[list[str]]) -> tuple[float, int]:
    """The share of rows that have the usual width, times the share of their cells that are not glued.

    Of two equal scores, that is better which gives more rows a name, as it may for `% urban 3 4`.
    """
    rows = [row for row in rows if is_content(row)]
    kinds = [list(map(kind_of, row[:_SCORED_CELLS])) for row in rows]
    widths: Counter[int] = Counter()
    for row, found in zip(rows, kinds, strict=True):
        widths[len(row)] += Kind.NUMBER in found
    width = max(widths, key=lambda width: (widths[width], width), default=0)
    if not widths[width]:
        return _score_of_words(rows), 0
    # A line without any number counts for half: it may be the header, or a title that happens to fit.
    fitting = [(row, found) for row, found in zip(rows, kinds, strict=True) if len(row) == width]
    misfits = sum(len(row) != width and not has_comment_mark(row) for row in rows)
    even = sum(1 if Kind.NUMBER in found else 0.5 for _, found in fitting) / (len(fitting) + misfits)
    cells = [
        pair for row, found in fitting for pair in zip(row, found, strict=False) if pair[1] is not Kind.EMPTY
    ]
    glued = sum(kind is Kind.WORD and _is_glued(cell) for cell, kind in cells)
    named = sum(found[0] is Kind.WORD and Kind.NUMBER in found for _, found in fitting)
    score = even * (1 - glued / len(cells)) * (_LONE_COLUMN if width == 1 else 1)
    return score, named if 2 * named > len(fitting) else 0


def _score_of_words(rows: list[list[str]]) -> float:
    """For rows without a number, which are a table only if some of their words recur."""
    [(width, count)] = Counter(map(len, rows)).most_common(1) or [(0, 0)]
    fitting = [row[:_SCORED_CELLS] for row in rows if len(row) == width]
    if not any(has_repeats(column) for column in zip(*fitting, strict=True)):
        return 0.0
    cells = [cell for row in fitting for cell in row]
    glued = sum(_is_glued(cell) for cell in cells) / len(cells)
    return _WORDS * count / len(rows) * (1 - glued) * (_LONE_COLUMN if width == 1 else 1)


def _is_glued(cell: str) -> bool:
    """Whether a cell that is no number looks like several that another separator would free."""
    if re.search(r'"[\s,;|]+"', cell):
        return True
    if len(parts := _SEPARATORS.split(cell, 8)) > 1 and Kind.NUMBER in map(kind_of, parts):
        return True
    return [kind_of(part) for part in cell.split(None, 8)].count(Kind.NUMBER) > 1
