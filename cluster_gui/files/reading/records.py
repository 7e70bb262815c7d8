"""JSON, and Python's spelling of it: rows, records or columns."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, count, islice
from typing import Any

from cluster_gui.core.errors import UserError
from cluster_gui.core.progress import cancelable, checkpoint
from cluster_gui.core.table import Column, Role
from cluster_gui.core.text import tr
from cluster_gui.files.reading.attempt import Attempt
from cluster_gui.files.reading.cells import Cell, has_number, to_text
from cluster_gui.files.reading.columns import BATCH_CELLS, to_typed_pieces
from cluster_gui.files.reading.grids import join_columns
from cluster_gui.files.reading.problems import MAX_SHEET_CELLS, NoNumbers, check_shape, is_too_sparse

_PREAMBLE = r"(?:\s|(?://|\#|```)[^\n]*+)*+(?:\w+\s*=\s*)?(?:[\w.]+\()?"
_START = re.compile(_PREAMBLE + r"""(?=(?:\[\s*)?\{\s*["']|\[\s*\[\s*")""")
_BETWEEN = re.compile(r"(?:[\s,;)]|(?://|\#|```)[^\n]*+)*+")
_RELAXED = re.compile(
    r"""("(?:\\.|[^"\\])*+")|'([^'\n]*)'|\b(None|nan|True|False)\b|(?://|\#)[^\n]*|,(?=\s*[\]}])|([()])"""
)
_PYTHON = {"None": "null", "nan": "null", "True": "true", "False": "false", "(": "[", ")": "]"}
_DEEPEST = 4


def is_json(head: str) -> bool:
    """Whether the text starts with an object, or with rows that hold texts."""
    return bool(_START.match(head))


def read_json(text: str, attempt: Attempt) -> list[Column]:
    start = _START.match(text)
    offset = start.end() if start else 0
    wanted = 1 if re.search(r"=[\s\w.(]*$", text[:offset]) else None  # More code may follow an assignment.
    try:
        try:
            values = list(islice(_values(text, offset), wanted))
        except json.JSONDecodeError:
            relaxed = _RELAXED.sub(_as_json, text[offset:].rstrip(") \r\n"))
            values = list(islice(_values(text[:offset] + relaxed, offset), wanted))
    except json.JSONDecodeError as error:
        raise UserError(
            tr(
                "The JSON is damaged or truncated at line {line}, column {column}.",
                line=error.lineno,
                column=error.colno,
            )
        ) from error
    except RecursionError as error:
        raise UserError(tr("The JSON is nested too deeply to be a table.")) from error
    return _table(values[0] if len(values) == 1 else values, attempt, _DEEPEST)


def read_plain_json(text: str, attempt: Attempt) -> list[Column] | None:
    """Bracketed numbers, if they are valid JSON, which is much the fastest way to read them."""
    if not re.match(r"\s*\[", text):
        return None
    try:
        values = list(_values(text, 0))
    except (json.JSONDecodeError, RecursionError):
        return None
    return _table(values[0] if len(values) == 1 else values, attempt, _DEEPEST)


def from_rows(
    rows: Sequence[Sequence[Any]], attempt: Attempt, names: Sequence[str] | None = None
) -> list[Column]:
    """Columns from rows of equal length, of which the first may be a header."""
    if not rows or not rows[0]:
        raise NoNumbers
    width = len(rows[0])
    check_shape(len(rows), width)
    if names is None:
        first = [_cell(value) for value in rows[0]]
        header = attempt.asked.header
        header = all(first) and not has_number(first) if header is None else header
        attempt.use(header=header)
        names, rows = (list(map(str, first)), rows[1:]) if header else ([""] * width, rows)
    parts = []
    size = BATCH_CELLS // width + 1
    for start in range(0, len(rows), size):
        checkpoint()
        batch = rows[start : start + size]
        if set(map(type, chain.from_iterable(batch))) != {float}:
            batch = [[_cell(value) for value in row] for row in batch]
        for place, row in enumerate(batch, start + 1):
            if len(row) != len(names):
                raise UserError(
                    tr(
                        "Row {row} has a length of {length}, but the first has a length of {width}.",
                        row=place,
                        length=len(row),
                        width=len(names),
                    )
                )
        parts.append(to_typed_pieces(batch, width))
    return join_columns(names, parts, attempt.asked.decimal or ".,")


def named_lists(lists: Mapping[str, Sequence[Any]], attempt: Attempt) -> list[Column]:
    """`x = [...]` and `y = [...]` are columns, while many short lists such as `A = [0, 0]` are points."""
    lengths = {len(values) for values in lists.values()}
    if len(lengths) > 1:
        raise UserError(tr("The lists {names} differ in length.", names=list(lists)[:10]))
    if len(lists) > min(lengths) and not set(lists) <= set("xyzXYZ"):
        return named_points(lists, attempt)
    return from_rows(list(zip(*lists.values(), strict=True)), attempt, list(lists))


def named_points(points: Mapping[str, Sequence[Any]], attempt: Attempt) -> list[Column]:
    """The coordinates are V1, V2 and so on, as those of points without names are."""
    rows = [[name, *values] for name, values in points.items()]
    attempt.roles = {0: Role.NAME}
    return from_rows(
        rows, attempt, [attempt.name_heading, *(f"V{place}" for place in range(1, len(rows[0])))]
    )


def _as_json(match: re.Match[str]) -> str:
    if match[2] is not None:
        return json.dumps(match[2])
    return match[1] or _PYTHON.get(match[3] or match[4], "")


def _values(text: str, offset: int) -> Iterator[Any]:
    """Each value of the text: JSON Lines has one to a line."""
    counter = count()

    def number(written: str) -> Cell:
        # A call into Python lets other threads run, and the job be cancelled.
        if next(counter) % 10_000 == 0:
            checkpoint()
        return written if len(written) > 15 and written.isdecimal() else float(written)

    decoder = json.JSONDecoder(parse_float=number, parse_int=number, strict=False)
    while (gap := _BETWEEN.match(text, offset)) and gap.end() < len(text):
        value, offset = decoder.raw_decode(text, gap.end())
        yield value


def _cell(value: Any) -> Cell:
    if isinstance(value, str):
        return value if value.isascii() else value.encode(errors="replace").decode()  # Lone surrogates.
    if isinstance(value, float):
        return value
    return "" if value is None else "…" if isinstance(value, list | dict) else str(value)


def _table(value: Any, attempt: Attempt, depth: int) -> list[Column]:
    if not (value and depth and isinstance(value, list | dict)):
        raise NoNumbers
    if isinstance(value, list):
        if all(isinstance(item, dict) for item in value):
            return _from_records(value, attempt)
        return from_rows([item if isinstance(item, list) else [item] for item in value], attempt)
    if isinstance(value.get("columns"), list) and _holds(value.get("data"), list):  # pandas' "split".
        return from_rows(value["data"], attempt, [to_text(_cell(name)) for name in value["columns"]])
    if tables := [item for item in value.values() if _holds(item, list) or _holds(item, dict)]:
        return _table(max(tables, key=len), attempt, depth - 1)
    if lists := {str(_cell(key)): item for key, item in value.items() if isinstance(item, list)}:
        return named_lists(lists, attempt)
    inner = {key: item for key, item in value.items() if isinstance(item, dict)}
    if len(inner) == 1:
        return _table(next(iter(inner.values())), attempt, depth - 1)
    if not inner:
        return _from_records([value], attempt)
    keys = list(dict.fromkeys(key for item in inner.values() for key in item))
    if all(key.isdecimal() for key in keys) or len(keys) > len(inner):  # pandas' default, column by column.
        _check_filled(len(keys), len(inner), sum(map(len, inner.values())))
        inner = {key: {name: item.get(key) for name, item in inner.items()} for key in keys}
    named = not all(key.isdecimal() for key in inner)
    return _from_records([{"": key, **item} if named else item for key, item in inner.items()], attempt)


def _holds(value: Any, kind: type) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(item, kind) for item in value)


def _from_records(records: list[dict[str, Any]], attempt: Attempt) -> list[Column]:
    flat = [_flat(record) for record in cancelable(records)]
    names = list(dict.fromkeys(chain.from_iterable(cancelable(flat))))
    _check_filled(len(flat), len(names), sum(map(len, flat)))
    rows = [tuple(map(record.get, names)) for record in cancelable(flat)]
    return from_rows(rows, attempt, [str(_cell(name)) for name in names])


def _flat(record: dict[str, Any]) -> dict[str, Any]:
    is_flat = {dict, list}.isdisjoint(map(type, record.values()))
    return record if is_flat else dict(_flattened(record, "", _DEEPEST))


def _check_filled(rows: int, columns: int, values: int) -> None:
    check_shape(rows, columns, MAX_SHEET_CELLS)
    if is_too_sparse(rows * columns, values):
        raise UserError(
            tr(
                "The records share hardly any keys, so their {rows} rows and {columns} columns are past the "
                "limit for an almost empty table. Give each record the same keys.",
                rows=rows,
                columns=columns,
            )
        )


def _flattened(value: dict[str, Any] | list[Any], prefix: str, depth: int) -> Iterator[tuple[str, Any]]:
    """`{"at": [3, 8]}` gives the columns at.1 and at.2."""
    checkpoint()
    for key, item in value.items() if isinstance(value, dict) else enumerate(value, 1):
        if isinstance(item, dict | list) and depth:
            yield from _flattened(item, f"{prefix}{key}.", depth - 1)
        else:
            yield f"{prefix}{key}", item
