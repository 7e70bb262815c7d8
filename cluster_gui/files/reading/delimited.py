"""Delimited text: settle its form on the first lines, then parse its blocks on all cores."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, islice, zip_longest
from typing import Any

from cluster_gui.core.progress import cancelable, portion
from cluster_gui.core.table import Column
from cluster_gui.core.text import Text, tr
from cluster_gui.files.reading.attempt import PREVIEW_ROWS, Attempt
from cluster_gui.files.reading.blocks import PANDAS_COLUMNS, Fault, LineForm, Parsed, parse_block
from cluster_gui.files.reading.cells import COMMENT_MARK, MISSING_NUMBERS, is_content
from cluster_gui.files.reading.columns import is_verbatim
from cluster_gui.files.reading.decimals import decimal_marks, leave_the_point_open
from cluster_gui.files.reading.declared import arff_header, arff_splitter, is_arff
from cluster_gui.files.reading.dialect import choose_splitter, sample_rows
from cluster_gui.files.reading.grids import join_columns, lay_out
from cluster_gui.files.reading.listing import few, skipped
from cluster_gui.files.reading.outline import Outline
from cluster_gui.files.reading.problems import AmbiguousTable, check_shape
from cluster_gui.files.reading.splitting import BLANKS
from cluster_gui.kernels.parallel import THREADS, in_parts

_LINE = re.compile(rb"[^\r\n]*+(?:\r\n?|\n)|[^\r\n]++")
_SEPARATOR_LINE = re.compile(r'(?i)"?sep=([^"\r\n])"?[,;\t]*\s*')
_TWO_POINTS = re.compile(rb"\.\d{3}\.\d{3}")
_SAMPLE_LINES = 120
_SAMPLE_BYTES = 40_000  # Ends the sample of a wide table early, though not before _FEWEST_LINES.
_FEWEST_LINES = 12
_HEAD_LINES = 200_000  # A table must start within these.
_FEWEST_BLOCKS = 8  # In a batch.
PARSING_SHARE = 0.9


def read_delimited(blocks: Iterator[bytes], attempt: Attempt) -> list[Column]:
    head = _Head(blocks)
    form, names, body = _settle(head, attempt)
    if attempt.preview:
        rest: Iterator[bytes] = iter(["".join(head.sample(body, PREVIEW_ROWS)).encode()])
    else:
        rest = head.after(body)
    with portion(0, PARSING_SHARE):
        parsed = _parse(rest, form, attempt)
    _report(parsed, form, body, attempt)
    with portion(PARSING_SHARE, 1):
        return join_columns(names, [part for block in parsed for part in block.take_parts()], form.marks)


class _Head:
    """The first lines of a stream of blocks, read as far as they are needed."""

    def __init__(self, blocks: Iterator[bytes]) -> None:
        self._blocks = blocks
        self._read: list[bytes] = []
        self._lines: list[bytes] = []
        self._unread = islice(self._split(), _HEAD_LINES)

    def _split(self) -> Iterator[bytes]:
        for block in self._blocks:
            self._read.append(block)
            yield from (line[0] for line in _LINE.finditer(block))

    def lines(self, start: int = 0) -> Iterator[str]:
        for place in range(start, _HEAD_LINES):
            self._lines.extend(islice(self._unread, max(0, place + 1 - len(self._lines))))
            if place >= len(self._lines):
                return
            yield self._lines[place].decode()

    def sample(self, start: int, count: int = _SAMPLE_LINES) -> list[str]:
        """Lines from `start` on, until `count` of them are neither blank nor comments."""
        lines, found, size = [], 0, 0
        for line in self.lines(start):
            lines.append(line)
            if line.strip(" \t\r\n,;") and not (COMMENT_MARK.match(line) and len(lines) < 5000):
                found, size = found + 1, size + len(line)
            if found >= count or (found >= _FEWEST_LINES and size > _SAMPLE_BYTES):
                break
        return lines

    def later_lines(self) -> list[str]:
        """If the first block's unread lines hold a point, a sample of them that favors those that do."""
        rest = self._read[0][sum(map(len, self._lines)) :]
        lines = rest.splitlines(keepends=True) if b"." in rest else []
        pointed = [line for line in lines if b"." in line]
        groups = (list(filter(_TWO_POINTS.search, pointed))[:1], pointed, lines)
        return [line.decode() for group in groups for line in group[:: len(group) // _SAMPLE_LINES + 1]]

    def after(self, line: int) -> Iterator[bytes]:
        """The blocks from this line on."""
        offset = sum(map(len, self._lines[:line]))
        for block in chain(self._read, self._blocks):
            if offset < len(block):
                yield block[offset:]
            offset = max(0, offset - len(block))


def _settle(head: _Head, attempt: Attempt) -> tuple[LineForm, list[str], int]:
    """How to parse the body, the columns' names, and the number of lines above the body."""
    asked = attempt.asked
    skip, separator = asked.skip or 0, asked.separator
    lines = head.sample(skip)
    if lines and (given := _SEPARATOR_LINE.fullmatch(lines[0])):
        skip, separator, lines = skip + 1, separator or given[1], lines[1:]
    if is_arff("".join(lines)):
        declared = arff_header(head.lines(skip))
        skip, attempt.roles = skip + declared.body, declared.roles
        lines = head.sample(skip)
        splitter = arff_splitter(lines, separator)
        starts, rows = sample_rows(splitter, lines)
        outline = Outline(0, 0, declared.names, len(declared.names))
        attempt.use(separator=splitter.separator, header=True, skip=asked.skip or 0)
    else:
        splitter = choose_splitter(lines, separator, asked.decimal)
        attempt.use(separator=splitter.separator)
        starts, rows = sample_rows(splitter, lines)
        outline = lay_out(rows, attempt, by_blanks=splitter.separator == BLANKS)
        attempt.use(skip=skip + starts[outline.top])
    body = [row for row in rows[outline.body :] if is_content(row)]
    witnesses = body
    if asked.decimal is None and leave_the_point_open(body):
        later = sample_rows(splitter, head.later_lines())[1]
        witnesses = body + [row for row in later if len(row) == len(outline.names) and is_content(row)]
    marks = decimal_marks(witnesses, splitter.separator, asked.decimal, attempt.notes)
    attempt.use(decimal=marks[0])
    width = len(outline.names)
    columns = cancelable(islice(zip_longest(*body, fillvalue=""), width))
    verbatim = frozenset(column for column, cells in enumerate(columns) if is_verbatim(cells, marks))
    gaps = frozenset(cell for row in body for cell in row if cell.lower() in MISSING_NUMBERS)
    form = LineForm(splitter, marks, width, outline.fields, verbatim, gaps | {"", "NA", "NaN"})
    return form, outline.names, skip + [*starts, len(lines)][outline.body]


def _parse(blocks: Iterator[bytes], form: LineForm, attempt: Attempt) -> list[Parsed]:
    def next_batch() -> list[bytes]:
        return list(islice(blocks, max(_FEWEST_BLOCKS, 4 * THREADS)))

    parsed: list[Parsed] = []
    rows = 0
    batch = next_batch()
    while batch:
        share = attempt.share
        done, batch = _parse_batch(batch, form, next_batch)
        parsed += done
        rows += sum(block.rows for block in done)
        # A file far beyond the limit is refused long before its end.
        check_shape(max(rows, int(0.7 * rows / share)), form.width)
    return parsed


def _parse_batch(
    blocks: list[bytes], form: LineForm, next_batch: Callable[[], list[bytes]]
) -> tuple[list[Parsed], list[bytes]]:
    """And the next batch, which one core reads while the others parse."""
    if form.width > PANDAS_COLUMNS:  # Python parses these on one core, and each holds few rows.
        return [parse_block(b"".join(blocks), form)], next_batch()
    tasks: list[Callable[[], Any]] = [next_batch, *(partial(parse_block, block, form) for block in blocks)]
    following, *parsed = in_parts(lambda start, _: tasks[start](), len(tasks), 1)
    return parsed, following


def _report(parsed: list[Parsed], form: LineForm, line: int, attempt: Attempt) -> None:
    """Refuse lines that do not fit, unless the user has vouched for the separator; note the others."""
    found: dict[Fault, list[int]] = {fault: [] for fault in Fault}
    for block in parsed:
        for fault, place in block.faults:
            found[fault].append(line + place + 1)
        line += block.lines
    if found[Fault.OPEN_QUOTE] and not attempt.preview:
        raise AmbiguousTable(
            tr(
                "A quote opens in line {line} and never closes. The file may be truncated.",
                line=found[Fault.OPEN_QUOTE][0],
            )
        )
    if attempt.asked.separator is None:
        if found[Fault.LONG]:
            raise AmbiguousTable(
                tr(
                    "Line {line} has more than the {width} cells of the other lines. "
                    "Mend it, or choose the separator to leave such lines out.",
                    line=found[Fault.LONG][0],
                    width=form.fields,
                )
            )
        if found[Fault.CUT] and not found[Fault.SHORT]:
            raise AmbiguousTable(
                tr(
                    "The file ends in the middle of line {line}, so it may be truncated. "
                    "Choose the separator to read it as it is.",
                    line=found[Fault.CUT][0],
                )
            )
    if lines := found[Fault.LONG]:
        attempt.notes.append(Text("Lines with too many cells were left empty: {lines}.", lines=few(lines)))
    if lines := found[Fault.SHORT] + found[Fault.CUT]:
        attempt.notes.append(
            Text("Lines with too few cells were filled up with missing values: {lines}.", lines=few(lines))
        )
    attempt.notes += skipped([remark for block in parsed for remark in block.remarks])
