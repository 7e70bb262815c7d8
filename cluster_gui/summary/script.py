"""A Python script, or a command line, that repeats a document's clustering."""

import json
import math
import re
import shlex
import sys
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from cluster_gui.core.errors import UserError
from cluster_gui.core.table import Column, ReadOptions, Role, Table
from cluster_gui.core.text import tr
from cluster_gui.data.preparation import encode_classes
from cluster_gui.data.settings import Preparation
from cluster_gui.files.reading import read_table
from cluster_gui.files.saving import replacing
from cluster_gui.files.writing.delimited import write_csv
from cluster_gui.workspace.document import Document

INLINE_CELLS = 10_000  # Up to here, points that are in no file are written into the script.
_LISTED_COLUMNS = 20  # More features than this go unnamed if the reader picks them by itself.
_PRINTED_LABELS = 10_000
_WIDTH = 100
_SEPARATOR_WORDS = {"\t": "tab", " ": "space"}


@dataclass(frozen=True)
class DataFile:
    """A file that is known to hold a document's values, and the table that it gives."""

    path: Path
    options: ReadOptions
    table: Table


def find_data(table: Table) -> DataFile | None:
    """The table's own file, read again to be sure that it is still there and unchanged."""
    if table.edits or not (table.source and table.source.path and table.source.path.is_file()):
        return None
    try:
        return _verified(table, table.source.path, table.source.asked)
    except UserError:
        return None


def write_data(table: Table, path: Path) -> DataFile:
    """Give a drawn, pasted or edited table a file."""
    write_csv(table, path)
    found = _verified(table, path, ReadOptions()) or _verified(
        table, path, ReadOptions("utf-8-sig", ",", ".", True, 0)
    )
    if found is None:
        raise UserError(
            tr(
                "“{name}” does not read back as the same table, so a script cannot use it. "
                "Save a project instead.",
                name=path.name,
            )
        )
    return found


def fits_inline(table: Table) -> bool:
    return len(table) * len(table.having(Role.FEATURE)) <= INLINE_CELLS


def save_script(document: Document, path: Path) -> None:
    """Data that is in no file, and too large for the script itself, goes into a new file beside it."""
    data = find_data(document.table)
    with replacing(path) as temporary:
        if data is None and not fits_inline(document.table):
            data = write_data(document.table, _unused(path.with_name(f"{path.stem}-data.csv")))
        temporary.write_text(python_script(document, data), "utf-8")


def python_script(document: Document, data: DataFile | None) -> str:
    """Without `data`, the script holds the points."""
    table, arguments = document.table, _changed_settings(document)
    if data is None:
        lines = ["from cluster_gui import cluster", "", *_inline_data(document)]
        given = ["points", _literal(document.algorithm.id())] + ["classes=classes"] * bool(
            _needed_classes(document)
        )
    else:
        reading = [_literal(data.path.absolute().as_posix()), *_keywords(_asked(data))]
        lines = ["from cluster_gui import cluster, read_table", "", _call("table = read_table", reading)]
        given = ["table", _literal(document.algorithm.id())]
        if features := _features_to_name(table, data):
            given.append(f"columns={_literal([column.name for column in features])}")
        given += [f"classes={_literal(column.name)}" for column in _needed_classes(document)]
    lines += [
        _call("result = cluster", given + _keywords(arguments)),
        "",
        "# "
        + tr("The cluster of each row used, counted from 0; -1 is noise. result.rows lists the rows used."),
        "labels = result.labels",
        "print(labels.tolist())" if len(table) <= _PRINTED_LABELS else "print(labels)",
    ]
    return "\n".join(lines) + "\n"


def command_line(document: Document, data: DataFile, windows: bool = sys.platform == "win32") -> str:
    flags: dict[str, object] = _asked(data)
    if data.options.separator:
        flags["separator"] = _SEPARATOR_WORDS.get(data.options.separator, data.options.separator)
    header = flags.pop("header", None)
    if features := _features_to_name(document.table, data):
        flags["columns"] = _column_list(features, data.table)
    for column in document.table.having(Role.CLASS):
        if any(column.name == other.name and other.role is not Role.CLASS for other in data.table.columns):
            flags["class_column"] = _column_list([column], data.table)
    declared = document.algorithm.parameters()
    for name, value in _changed_settings(document).items():
        flags[name] = declared[name].format(value) if name in declared else value
    flags["labels"] = _unused(data.path.with_name(f"{data.path.stem}-labels.csv")).absolute()
    words = ["cluster-gui", "run", document.algorithm.id(), str(data.path.absolute())]
    words += [] if header is None else ["--header" if header else "--no-header"]
    for name, value in flags.items():
        flag = "--" + name.replace("_", "-")
        words += [f"{flag}={value}"] if str(value).startswith("-") else [flag, str(value)]
    return " ".join(map(_quoted_for_windows if windows else shlex.quote, words))


def _verified(table: Table, path: Path, options: ReadOptions) -> DataFile | None:
    read = read_table(path, **asdict(options))
    by_name = {column.name: column for column in read.columns}
    for column in table.having(Role.FEATURE):
        found = by_name.get(column.name)
        if (
            not found
            or found.numbers is None
            or not np.array_equal(found.numbers, column.values, equal_nan=True)
        ):
            return None
    for column in table.having(Role.CLASS):
        found = by_name.get(column.name)
        if found and not np.array_equal(encode_classes(found)[0], encode_classes(column)[0]):
            return None
        if not (found or column.missing.all()):  # The reader leaves an empty column out.
            return None
    return DataFile(path, options, read)


def _unused(path: Path) -> Path:
    """The user did not choose this name, so it must not be that of a file."""
    candidate, number = path, 1
    while candidate.exists():
        number += 1
        candidate = path.with_stem(f"{path.stem}-{number}")
    return candidate


def _asked(data: DataFile) -> dict[str, Any]:
    return {name: value for name, value in asdict(data.options).items() if value is not None}


def _changed_settings(document: Document) -> dict[str, Any]:
    """What was left to be estimated stays so: the estimates are seeded, and come out the same."""
    usual = type(document.algorithm)().values() | asdict(Preparation())
    chosen = document.algorithm.values() | asdict(document.preparation)
    return {name: value for name, value in chosen.items() if value != usual[name]}


def _features_to_name(table: Table, data: DataFile) -> list[Column]:
    features, guessed = table.having(Role.FEATURE), data.table.having(Role.FEATURE)
    as_guessed = [column.name for column in features] == [column.name for column in guessed]
    return [] if as_guessed and len(features) > _LISTED_COLUMNS else features


def _needed_classes(document: Document) -> list[Column]:
    return document.table.having(Role.CLASS) if document.algorithm.about.needs_classes else []


def _inline_data(document: Document) -> list[str]:
    features = document.table.having(Role.FEATURE)
    rows = np.column_stack([column.values for column in features]).tolist()
    lines = [f"# {_literal([column.name for column in features])}", _list("points", rows)]
    for column in _needed_classes(document):
        mixed = column.numbers is not None and column.texts is not None
        lines.append(_list("classes", (column.as_texts() if mixed else column).values.tolist()))
    return lines


def _list(name: str, items: list[Any]) -> str:
    lines = [""]
    for item in map(_literal, items):
        if lines[-1] and len(lines[-1]) + len(item) > _WIDTH - 6:
            lines.append("")
        lines[-1] += f" {item},"
    return "\n".join([f"{name} = [", *(f"   {line}" for line in lines), "]"])


def _call(function: str, arguments: list[str]) -> str:
    line = f"{function}({', '.join(arguments)})"
    return (
        line
        if len(line) <= _WIDTH
        else "\n".join([f"{function}(", *(f"    {each}," for each in arguments), ")"])
    )


def _keywords(values: dict[str, Any]) -> list[str]:
    return [f"{name}={_literal(value)}" for name, value in values.items()]


def _literal(value: object) -> str:
    match value:
        case list() | tuple():
            return f"[{', '.join(map(_literal, value))}]"
        case float():
            return "None" if math.isnan(value) else repr(value).removesuffix(".0")
        case str() if value.isprintable():
            return json.dumps(value, ensure_ascii=False)
        case _:
            return repr(value)


def _column_list(columns: list[Column], table: Table) -> str:
    """By name, but by number where a comma or a shell would break the name up."""
    numbers = {column.name: number for number, column in enumerate(table.columns, 1)}

    def key(name: str) -> str:
        if name == name.strip() and name.isprintable() and not re.search(r'[,，"“”„$`%!\\]', name):
            return name
        number = str(numbers[name])
        while number in numbers:  # A column of that name would be taken first.
            number = "0" + number
        return number

    listed = ",".join(key(column.name) for column in columns)
    return f" {listed}" if len(columns) > 1 and listed in numbers else listed


def _quoted_for_windows(word: str) -> str:
    """For both cmd and PowerShell where one spelling suits both; otherwise for PowerShell."""
    if re.fullmatch(r"--[\w-]+|\w[\w.:\\/-]*", word):
        return word
    if re.search(r'["“”„$`]|%.*%|\\$', word):
        return "'" + re.sub("['‘’‚‛]", r"\g<0>\g<0>", word) + "'"
    return f'"{word}"'
