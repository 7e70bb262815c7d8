"""Text whose rows list only the values that are not zero: LIBSVM and sparse ARFF."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, islice

import numpy as np

from cluster_gui.core.errors import UserError
from cluster_gui.core.progress import checkpoint
from cluster_gui.core.table import Column, Role
from cluster_gui.core.text import Text, tr
from cluster_gui.files.reading.attempt import PREVIEW_ROWS, Attempt
from cluster_gui.files.reading.columns import join
from cluster_gui.files.reading.declared import QUOTED, Declaration, arff_header, unquoted
from cluster_gui.files.reading.delimited import read_delimited
from cluster_gui.files.reading.problems import check_shape

_NUMBER = r"[-+]?(?:(?:\d++\.?\d*+|\.\d++)(?:e[-+]?\d++)?|nan|inf)"
_LIBSVM_ROW = re.compile(
    rf"(?ai)\s*+([^\s:#]++(?!:))?(?:\s++qid:\d++)?((?:\s*+\d{{1,18}}:{_NUMBER}(?![^\s#]))*+)\s*+(?:#.*)?"
)
_TIMES_OF_DAY = re.compile(r"(?:\s*\d\d?:[0-5]\d)*")

_ARFF_DATA = re.compile(rb"(?im)(?:^|\r)[ \t]*@data[^\r\n]*")
_ARFF_COMMENT = re.compile(rf"({QUOTED})|[ \t]*%(?![ \t]*[,\r\n])[^\r\n]*".encode())  # Unlike in 12%.
_ARFF_WEIGHT = re.compile(rb"(?m),[ \t]*\{[ \t]*[\d.eE+-]+[ \t]*\}[ \t]*(?=\r|$)")
_ARFF_CELL = re.compile(rf"""(?:{QUOTED}|[^,])++""")
_ARFF_ENTRY = re.compile(r"\s*(\d{1,9})\s+(.+)")


def is_libsvm(head: str) -> bool:
    """Whether the lines are like `+1 1:0.5 3:2`, and their pairs are not all times such as 12:30."""
    whole_pairs = head[: max(map(head.rfind, " \t\r\n")) + 1]
    if ":" not in whole_pairs:
        return False
    rows = [_LIBSVM_ROW.fullmatch(line) for line in whole_pairs.splitlines()]
    return all(rows) and not all(row and _TIMES_OF_DAY.fullmatch(row[2]) for row in rows)


def read_libsvm(blocks: Iterator[bytes], attempt: Attempt) -> list[Column]:
    """The features, then the label, so that the feature of index 1 is V1."""
    labels: list[str] = []
    pairs = []
    for number, line in _content(blocks, 0, "#", attempt):
        if not (row := _LIBSVM_ROW.fullmatch(line)):
            raise _damaged("LIBSVM", number)
        labels.append(row[1] or "")
        pairs.append(np.fromstring(row[2].replace(":", " "), sep=" ").reshape(-1, 2))
    rows = np.repeat(np.arange(len(pairs)), list(map(len, pairs)))
    indices, values = np.concatenate(pairs).T
    places = indices.astype(np.int64) - (0 if 0 in indices else 1)
    width = int(places.max(initial=0)) + 1
    check_shape(len(labels), width)
    by_column = np.zeros((width, len(labels)))
    by_column[places, rows] = values
    label = join("label", [np.array(labels, dtype=object)])
    is_quantity = label.numbers is not None and bool((label.numbers % 1 > 0).any())
    attempt.roles = {width: Role.IGNORED if is_quantity else Role.CLASS}
    return [*(join("", [values]) for values in by_column), label]


def read_arff(blocks: Iterator[bytes], attempt: Attempt) -> list[Column]:
    """Sparse rows, or else dense ones as delimited text, without their comments and weights."""
    header = []
    for block in blocks:
        if data := _ARFF_DATA.search(block):
            header.append(block[: data.end()])
            blocks = chain([block[data.end() :] + next(blocks, b"")], blocks)
            break
        header.append(block)
    lines = re.split(r"\r\n?|\n", b"".join(header).decode())
    declared = arff_header(lines)
    check_shape(0, len(declared.names))
    body = _plain_rows(blocks, attempt)
    first = next(body, b"")
    if re.search(rb"[\r\n][ \t]*\{", first):
        attempt.roles = declared.roles
        return _read_sparse(_content(chain([first], body), len(lines) - 1, "%", attempt), declared)
    return read_delimited(chain([b"".join(header) + first], body), attempt)


def _plain_rows(blocks: Iterator[bytes], attempt: Attempt) -> Iterator[bytes]:
    is_weighted = False
    for block in blocks:
        if b"%" in block:
            block = _ARFF_COMMENT.sub(rb"\1", block)
        if b"{" in block:
            block, weights = _ARFF_WEIGHT.subn(b"", block)
            if weights and not is_weighted:
                is_weighted = True
                attempt.notes.append(Text("The rows' weights were left out, so each row counts once."))
        yield block


def _read_sparse(content: Iterator[tuple[int, str]], declared: Declaration) -> list[Column]:
    lines = []
    for line in content:  # Counted first, so that a refusal comes early.
        lines.append(line)
        check_shape(len(lines), len(declared.names))
    rows: dict[int, list[int]] = defaultdict(list)
    cells: dict[int, list[str]] = defaultdict(list)
    for row, (number, text) in enumerate(lines):
        checkpoint()
        for place, cell in _entries(text, number, len(declared.names)):
            rows[place].append(row)
            cells[place].append(cell)
    columns = []
    for place, (name, omitted) in enumerate(zip(declared.names, declared.omitted, strict=True)):
        written = join(name, [np.array([omitted, *cells[place]], dtype=object)])
        sources = np.zeros(len(lines), np.int64)
        sources[rows[place]] = np.arange(1, len(rows[place]) + 1)
        columns.append(written.take(sources))
    return columns


def _entries(line: str, number: int, width: int) -> Iterator[tuple[int, str]]:
    """The columns and cells of a row such as `{1 5, 3 2}`, or of a dense row among such."""
    if not line.startswith("{"):
        if len(cells := _ARFF_CELL.findall(line)) != width:
            raise _damaged("ARFF", number)
        yield from enumerate(map(unquoted, cells))
        return
    if not line.endswith("}"):
        raise _damaged("ARFF", number)
    for cell in _ARFF_CELL.findall(line[1:-1].strip()):
        if not (entry := _ARFF_ENTRY.fullmatch(cell)) or int(entry[1]) >= width:
            raise _damaged("ARFF", number)
        yield int(entry[1]), unquoted(entry[2])


def _content(
    blocks: Iterable[bytes], above: int, comment: str, attempt: Attempt
) -> Iterator[tuple[int, str]]:
    """The lines that are neither blank nor comments, with their numbers."""
    lines = (line.decode().strip() for block in blocks for line in block.splitlines())
    numbered = enumerate(lines, above + 1)
    content = ((number, line) for number, line in numbered if line and not line.startswith(comment))
    return islice(content, PREVIEW_ROWS if attempt.preview else None)


def _damaged(format_name: str, line: int) -> UserError:
    return UserError(
        tr("Line {line} of this {format} file is damaged or truncated.", line=line, format=format_name)
    )
