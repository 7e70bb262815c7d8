"""What text files and sheets have in common once they are rows of cells."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from cluster_gui.core.progress import checkpoint
from cluster_gui.core.table import Column
from cluster_gui.files.reading.attempt import Attempt
from cluster_gui.files.reading.cells import Row, is_content, says_something
from cluster_gui.files.reading.columns import Piece, join
from cluster_gui.files.reading.declared import orange_header
from cluster_gui.files.reading.listing import quoted, skipped
from cluster_gui.files.reading.outline import Outline, find_outline
from cluster_gui.kernels.parallel import in_parts

_LONG_COLUMN = 2_000_000  # Copying so many rows takes long enough to share the columns among the cores.


def lay_out(rows: Sequence[Row], attempt: Attempt, *, by_blanks: bool = False) -> Outline:
    """Find the table in the first rows after those that the user skips."""
    asked = attempt.asked
    if asked.header is not False and (declared := orange_header(rows)):
        attempt.roles = declared.roles
        outline = Outline(0, declared.body, declared.names, len(declared.names))
    else:
        outline = find_outline(rows, asked.header, asked.skip is not None, by_blanks=by_blanks)
    attempt.use(header=outline.has_header)
    attempt.notes += outline.notes
    return outline


def content_rows(rows: Iterable[Row], attempt: Attempt) -> Iterator[Row]:
    """The rows that are neither blank nor comments. At their end, a note names the comments."""
    comments = []
    for row in rows:
        if is_content(row):
            yield row
        elif says_something(row):
            comments.append(quoted(row))
    attempt.notes += skipped(comments)


def join_columns(names: Sequence[str], parts: list[list[Piece]], marks: str) -> list[Column]:
    """`parts` has a piece of every column for each run of rows. It is emptied, to free the memory early."""
    by_column = dict(enumerate(zip(*parts, strict=True)))
    rows = sum(len(part[0]) for part in parts)
    parts.clear()

    def join_some(start: int, stop: int) -> list[Column]:
        columns = []
        for place in range(start, stop):
            checkpoint(place / len(names))
            columns.append(join(names[place], by_column.pop(place, ()), marks))
        return columns

    at_once = 1 if rows >= _LONG_COLUMN else max(1, len(names))
    return list(chain.from_iterable(in_parts(join_some, len(names), at_once)))
