"""Parsing one block of lines whose form is known.

Row by row in Python defines the result. pandas gives the same for a large, regular block, many times faster.
"""

import io
import re
from dataclasses import dataclass, field
from enum import Enum, auto

import numpy as np

from cluster_gui.core.progress import checkpoint
from cluster_gui.files.reading.cells import (
    REMARK,
    has_comment_mark,
    has_number,
    is_blank,
    is_comment,
    says_something,
)
from cluster_gui.files.reading.columns import (
    BATCH_CELLS,
    EXACT_INTEGERS,
    Piece,
    compact_columns,
    to_grid,
)
from cluster_gui.files.reading.listing import quoted
from cluster_gui.files.reading.splitting import BLANKS, Splitter, UnclosedQuote

PANDAS_BYTES = 300_000  # A smaller block is parsed sooner than pandas is imported.
ROWS_IN_A_PIECE = 100  # At least, or a wide table's pieces would cost more than their cells.
PANDAS_COLUMNS = 2000  # Beyond these, its cost for each column outweighs its speed.
_COMMENT_LINE = re.compile(rb"[\r\n][ \t]*(?:#(?!N/A)|%|//|```|~~~)")


@dataclass(frozen=True)
class LineForm:
    splitter: Splitter
    marks: str  # Decimal marks, the likelier first.
    width: int
    fields: int  # The fewest cells of a complete row.
    verbatim: frozenset[int]  # Columns of words or codes.
    gaps: frozenset[str]  # How missing values are spelled in the first lines.


class Fault(Enum):
    REMARK = auto()
    SHORT = auto()
    CUT = auto()  # Short, and the file ends in it.
    LONG = auto()
    OPEN_QUOTE = auto()


@dataclass
class Parsed:
    lines: int
    rows: int = 0
    parts: list[list[Piece]] = field(default_factory=list)
    faults: list[tuple[Fault, int]] = field(default_factory=list)  # With the line, from 0 in this block.
    remarks: list[str] = field(default_factory=list)  # The lines that are no rows, quoted.

    def add(self, pieces: list[Piece]) -> None:
        self.parts.append(pieces)
        self.rows += len(pieces[0])

    def take_parts(self) -> list[list[Piece]]:
        parts, self.parts = self.parts, []
        return parts


def parse_block(block: bytes, form: LineForm) -> Parsed:
    parsed = Parsed(_count(block, "\n") or _count(block, "\r"))
    if _suits_pandas(block, form) and (pieces := _by_pandas(block, form)):
        parsed.add(pieces)
    else:
        _by_rows(block, form, parsed)
    return parsed


def _count(block: bytes, character: str) -> int:
    """Faster than `bytes.count`, and without the GIL."""
    return int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord(character)))


def _by_rows(block: bytes, form: LineForm, parsed: Parsed) -> None:
    rows: list[list[str]] = []
    lines_between_checks = max(1, BATCH_CELLS // form.width)

    def flush() -> None:
        parsed.add(_to_compact_pieces(rows, form))
        rows.clear()

    try:
        for line, row in form.splitter.rows(io.TextIOWrapper(io.BytesIO(block), "utf-8", newline="")):
            if line % lines_between_checks == 0:
                checkpoint()
            if is_blank(row):
                continue
            fault = _fault(row, form)
            if fault is Fault.REMARK:
                if says_something(row):
                    parsed.remarks.append(quoted(row))
                continue
            if fault:
                cut = fault is Fault.SHORT and block[-1] not in b"\r\n"
                parsed.faults.append((Fault.CUT if cut else fault, line))
            rows.append([] if fault is Fault.LONG else row[: form.width])
            if len(rows) * form.width >= BATCH_CELLS and len(rows) >= ROWS_IN_A_PIECE:
                flush()
    except UnclosedQuote as quote:
        parsed.faults.append((Fault.OPEN_QUOTE, quote.line))
    flush()


def _to_compact_pieces(rows: list[list[str]], form: LineForm) -> list[Piece]:
    grid = to_grid(rows, form.width)
    plain = [column for column in range(form.width) if column not in form.verbatim and form.marks[0] == "."]
    pieces: dict[int, Piece] = {}
    step = max(1, BATCH_CELLS // max(1, len(rows)))
    for start in range(0, len(plain), step):
        checkpoint()
        columns = plain[start : start + step]
        pieces.update(zip(columns, compact_columns(grid.take(columns, axis=1), form.gaps), strict=True))
    return [pieces[column] if column in pieces else grid[:, column].copy() for column in range(form.width)]


def _fault(row: list[str], form: LineForm) -> Fault | None:
    if is_comment(row):
        return Fault.REMARK
    extra = row[form.width :]
    if len(row) >= form.fields and (is_blank(extra) or extra[0].startswith("#")):
        return None
    if not has_number(row) or REMARK.match(row[0]) or has_comment_mark(row):
        return Fault.REMARK
    return Fault.LONG if extra else Fault.SHORT


def _suits_pandas(block: bytes, form: LineForm) -> bool:
    if len(block) < PANDAS_BYTES or form.width > PANDAS_COLUMNS or form.splitter.for_pandas is None:
        return False
    if form.splitter.separator == form.marks[0]:
        return False
    if (
        form.splitter.separator == BLANKS
        and not block.isascii()
        and re.search(r"[^\S \t\r\n]", block.decode())
    ):
        return False
    return not (any(mark in block for mark in b"#%/`~") and _COMMENT_LINE.search(b"\n" + block))


def _by_pandas(block: bytes, form: LineForm) -> list[Piece] | None:
    """The block's pieces, or None if some line in it is irregular."""
    pieces = _read_csv(block, form)
    if pieces is None or len(pieces) < form.fields:
        return None
    gaps = [np.isnan(piece) for piece in pieces if piece.dtype != object]
    if np.all(gaps, axis=0).any():  # Rows without a number: those of separators alone are no data.
        separator = re.escape(form.splitter.separator.encode())
        tidy = re.sub(rb'\n(?:[ \t%s]|"")++(?=[\r\n])' % separator, b"\n", b"\n" + block)
        if b"\n" not in block:
            return None
        if len(tidy) <= len(block):
            return _by_pandas(tidy, form)
    if not all(map(_is_empty, pieces[form.width :])) or _has_short_line(block, form, pieces):
        return None
    padding = [np.full(len(pieces[0]), np.nan)] * (form.width - len(pieces))
    return pieces[: form.width] + padding


def _read_csv(block: bytes, form: LineForm) -> list[Piece] | None:
    import pandas as pd

    try:
        frame = pd.read_csv(
            io.BytesIO(block),
            sep=form.splitter.for_pandas,
            decimal=form.marks[0],
            quotechar=form.splitter.quote,
            escapechar=form.splitter.escape,
            skipinitialspace=b" " in block,
            header=None,
            index_col=False,
            low_memory=False,
            dtype=dict.fromkeys(form.verbatim, object),
            keep_default_na=False,
            na_values={column: form.gaps for column in range(form.width + 1) if column not in form.verbatim},
        )
    except (ValueError, OverflowError):
        return None
    pieces = []
    for _, series in frame.items():
        values = series.to_numpy()
        if values.dtype.kind == "f" or (values.dtype.kind == "i" and np.abs(values).max() < EXACT_INTEGERS):
            pieces.append(values.astype(np.float64, copy=False))
        elif values.dtype == object and pd.api.types.infer_dtype(values) == "string":
            pieces.append(values)
        else:  # Truth values or huge integers, whose spelling is lost.
            return None
    return pieces


def _is_empty(piece: Piece) -> bool:
    return piece.dtype != object and bool(np.isnan(piece).all())


def _has_short_line(block: bytes, form: LineForm, pieces: list[Piece]) -> bool:
    """pandas pads short lines silently, so where the last column has gaps, the separators are counted."""
    last = pieces[form.fields - 1]
    if not ((last != last) | (last == "") if last.dtype == object else np.isnan(last)).any():
        return False
    if form.splitter.separator == BLANKS:
        return len(block.split()) < len(last) * len(pieces)
    return _count(block, form.splitter.separator) < len(last) * (len(pieces) - 1)
