"""The functions that read a file, pasted text, or the head of either."""

import io
from dataclasses import dataclass, replace
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import Any

from cluster_gui.core.errors import UserError
from cluster_gui.core.table import Layout, ReadOptions, Source, Table
from cluster_gui.core.text import tr
from cluster_gui.core.windows import reachable
from cluster_gui.files.reading.attempt import Attempt
from cluster_gui.files.reading.formats import read_stream

_SPELLED_OUT = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";", "point": "."}
_OPTION_TYPES: dict[str, type] = {
    "encoding": str,
    "separator": str,
    "decimal": str,
    "header": bool,
    "skip": Integral,
    "layout": str,
    "transpose": bool,
}


@dataclass(frozen=True)
class Preview:
    """The first rows under some options, or why there are none, and what was found on the way."""

    table: Table | None
    problem: str
    used: ReadOptions
    sheets: tuple[str, ...]
    lines: list[str]


def read_table(
    path: str | PathLike[str],
    *,
    encoding: str | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    header: bool | None = None,
    skip: int | None = None,
    sheet: str | None = None,
    layout: str | None = None,
    transpose: bool | None = None,
) -> Table:
    """Read a file of any supported format, and guess its columns' roles and whatever option is not given.

    A `separator` of " " is any run of blanks. `skip` counts the lines above the header, or above the data if
    there is no header. `sheet` names a sheet or a variable. `layout` is points, distances, similarities or
    places. With `transpose`, each column is a sample.
    """
    if not isinstance(path, str | PathLike) or "\0" in str(path):
        raise UserError(tr("read_table needs the path of a file. Pass data in memory straight to cluster."))
    options = ReadOptions(encoding, separator, decimal, header, skip, sheet, layout, transpose)
    return _read(Path(path), Attempt(options))


def read_text(text: str, **options: Any) -> Table:
    """Read pasted text, with the options of `read_table`."""
    return _read(text, Attempt(ReadOptions(**options)))


def preview(source: Path | str, options: ReadOptions) -> Preview:
    """Read the head of a file, or of pasted text if `source` is a str."""
    attempt = Attempt(options, preview=True)
    try:
        table, problem = _read(source, attempt), ""
    except UserError as error:
        table, problem = None, str(error)
    return Preview(table, problem, attempt.used, attempt.sheets, attempt.lines)


def _read(source: Path | str, attempt: Attempt) -> Table:
    asked = attempt.asked = _checked(attempt.asked)
    if isinstance(source, str):
        attempt.name_heading = tr("name")
    if isinstance(source, str):
        if not source.strip():
            raise UserError(tr("There is no text to read. Copy some cells or points first."))
        attempt.asked = replace(asked, encoding="utf-8")
        try:
            table = read_stream(io.BytesIO(f"{source}\n".encode(errors="replace")), "", attempt)
        finally:
            attempt.use(encoding=None)
        return replace(
            table, title=tr("Pasted text"), source=Source(None, asked, attempt.used, attempt.sheets, source)
        )
    try:
        with reachable(source).open("rb") as stream:
            table = read_stream(stream, source.suffix.lower(), attempt)
    except OSError as error:
        raise UserError(
            tr("“{path}” cannot be opened: {reason}.", path=source, reason=error.strerror or error)
        ) from error
    except MemoryError as error:
        raise UserError(tr("The table does not fit in the memory. Save a part of it.")) from error
    return replace(table, title=source.name, source=Source(source, asked, attempt.used, attempt.sheets))


def _checked(options: ReadOptions) -> ReadOptions:
    for name, kind in _OPTION_TYPES.items():
        if (value := getattr(options, name)) is not None and not isinstance(value, kind):
            raise UserError(
                tr(
                    "The option {name} has the wrong type: {value}. See help(read_table).",
                    name=name,
                    value=repr(value),
                )
            )
    separator, decimal = (
        mark and _SPELLED_OUT.get(mark, mark) for mark in (options.separator, options.decimal)
    )
    if separator is not None and (not separator or set(separator) & set('"\r\n\0')):
        raise UserError(tr("The separator must be a character other than a quote or a line end."))
    if decimal not in (None, ".", ","):
        raise UserError(tr("The decimal mark must be a point or a comma."))
    if options.skip is not None and options.skip < 0:
        raise UserError(tr("The number of lines to skip cannot be negative."))
    if options.layout is not None:
        Layout.named(options.layout)
    return replace(options, separator=separator, decimal=decimal)
