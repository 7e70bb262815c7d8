"""A Python script, or a command line, that repeats a result."""

import re
import shlex
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from itertools import chain, count
from pathlib import Path
from typing import Any

import numpy as np

from cluster_gui.core.errors import UserError
from cluster_gui.core.parameters import Purpose
from cluster_gui.core.python_source import call, keywords, listed, literal
from cluster_gui.core.table import Column, ReadOptions, Role, Table
from cluster_gui.core.text import tr
from cluster_gui.core.windows import reachable
from cluster_gui.data.dataset import Dataset
from cluster_gui.data.embedding.atlas import Recipe
from cluster_gui.data.keywords import keywords_for
from cluster_gui.data.lexicons import encode_classes
from cluster_gui.data.projection import AxisKey, EmbeddedAxis, axis_word
from cluster_gui.files.reading import read_table
from cluster_gui.files.saving import replacing
from cluster_gui.files.writing.delimited import write_csv
from cluster_gui.methods.algorithm import Algorithm
from cluster_gui.methods.result import Result

INLINE_CELLS = 10_000  # Up to here, points that are in no file are written into the script.
_LISTED_COLUMNS = 20  # More features than this go unnamed if the reader picks them by itself.
_PRINTED_LABELS = 10_000
_LONGEST_COMMAND = 32_000  # Characters; Windows starts none that is longer.
_SEPARATOR_WORDS = {"\t": "tab", " ": "space"}


@dataclass(frozen=True)
class DataFile:
    """A file that is known to hold a table's values, and the table that it gives."""

    path: Path
    options: ReadOptions
    table: Table


def find_data(table: Table) -> DataFile | None:
    """The table's own file, read again to be sure that it is still there and unchanged."""
    source = table.unedited_source
    if source and source.path and reachable(source.path).is_file():
        with suppress(UserError):
            return _verified(table, source.path, source.asked)
    return None


def write_data(table: Table, path: Path) -> DataFile:
    """Give a drawn, pasted or edited table a file."""
    write_csv(table, path)
    layout = table.layout.value if table.layout.is_matrix else None
    for options in ReadOptions(layout=layout), ReadOptions("utf-8-sig", ",", ".", True, 0, layout=layout):
        if found := _verified(table, path, options):
            return found
    raise UserError(
        tr(
            "“{name}” does not read back as the same table, so a script cannot use it. "
            "Save a project instead.",
            name=path.name,
        )
    )


def fits_inline(table: Table) -> bool:
    return len(table) * len(table.having(Role.FEATURE)) <= INLINE_CELLS


def save_script(result: Result, path: Path, recipes: Sequence[Recipe] = ()) -> None:
    """Write the script. Data that is in no file, and too large for the script, goes into a file beside it."""
    data = find_data(result.data.table)
    with replacing(path) as temporary:
        if data is None and not fits_inline(result.data.table):
            data = write_data(result.data.table, unused_path(path.with_name(f"{path.stem}-data.csv")))
        temporary.write_text(python_script(result, data, recipes), "utf-8")


def python_script(result: Result, data: DataFile | None, recipes: Sequence[Recipe] = ()) -> str:
    """The script's text, which also makes these embeddings. Without `data`, it holds the points."""
    table, algorithm, distance = result.data.table, result.algorithm, result.data.distance
    classes = (
        table.having(Role.CLASS)
        if algorithm.about.needs_classes or (distance and distance.needs_classes)
        else []
    )
    source, given = "table" if data else "points", []
    importing = "from cluster_gui import cluster, embed" if recipes else "from cluster_gui import cluster"
    settings = keywords_for(table, result.data.preparation, data.table if data else None)
    if data is None:
        lines = [importing, "", *_inline_points(result.data, settings)]
        if any(table.find(each.column).role is not Role.FEATURE for each in result.data.preparation.where):
            given.append(f"columns={literal([column.name for column in table.having(Role.FEATURE)])}")
        for column in classes:
            lines.append(listed("classes", _cells(column)))
            given.append("classes=classes")
    else:
        reading = [literal(data.path.absolute().as_posix()), *keywords(_changed(data.options))]
        lines = [f"{importing}, read_table", "", call("table = read_table", reading)]
        if features := _features_to_name(table, data):
            given.append(f"columns={literal([column.name for column in features])}")
        given += [f"classes={literal(column.name)}" for column in classes]
    remark = tr("The cluster of each row used, counted from 0; -1 is noise. result.rows lists the rows used.")
    lines += [
        call(
            "result = cluster",
            [source, literal(algorithm.id()), *given, *keywords(_changed(algorithm) | settings)],
        ),
        "",
        f"# {remark}",
        "labels = result.labels",
        "print(labels.tolist())" if len(table) <= _PRINTED_LABELS else "print(labels)",
    ]
    for recipe in recipes:
        own: dict[str, Any] = {"dimensions": recipe.dimensions}
        if chosen := recipe.distance:
            own["metric"] = algorithm.value_for(Purpose.DISTANCE)
            own |= {name: getattr(chosen, name) for name in chosen.settings}
        own |= settings
        lines += [
            "",
            call(f"{recipe.method} = embed", [source, literal(recipe.method), *given, *keywords(own)]),
        ]
    return "\n".join(lines) + "\n"


def command_line(
    result: Result, data: DataFile, windows: bool = sys.platform == "win32", axes: Sequence[AxisKey] = ()
) -> str:
    """With embedded `axes`, the table that it writes has their coordinates too."""
    table, flags = result.data.table, _changed(data.options)
    if data.options.separator:
        flags["separator"] = _SEPARATOR_WORDS.get(data.options.separator, data.options.separator)
    if features := _features_to_name(table, data):
        flags["columns"] = _column_list(features, data.table)
    for column in table.having(Role.CLASS):
        if (read := data.table.by_name.get(column.name)) and read.role is not Role.CLASS:
            flags["class_column"] = _column_list([column], data.table)
    labels = unused_path(data.path.with_name(f"{data.path.stem}-labels.csv")).absolute()
    words = ["cluster-gui", "run", result.algorithm.id(), str(data.path.absolute()), *_flags(flags)]
    words += keyword_flags(keywords_for(table, result.data.preparation, data.table), data.table)
    words += parameter_flags(result.algorithm)
    words += _flags(
        {
            flag: axis_word(key)
            for flag, key in zip("xyz", axes, strict=False)
            if isinstance(key, EmbeddedAxis)
        }
    )
    words += ["--labels", str(labels)]
    if len(line := shell_line(words, windows)) > _LONGEST_COMMAND:
        raise UserError(tr("These settings are too long for a command line. Save a script instead."))
    return line


def shell_line(words: list[str], windows: bool = sys.platform == "win32") -> str:
    return " ".join(map(_quoted_for_windows if windows else shlex.quote, words))


def keyword_flags(settings: dict[str, Any], table: Table) -> list[str]:
    """What to give `run` for keywords of the data."""

    def key(name: str) -> str:
        return _column_list([table.by_name[name]], table)

    words = []
    for name, value in settings.items():
        match name, value:
            case "where", _:
                texts = value
            case "ordinal", _:
                texts = [f"{key(column)}={_comma_list(order)}" for column, order in value.items()]
            case "columns" | "categories", _:
                texts = [_column_list([table.by_name[column] for column in value], table)]
            case "only" | "leave_out", _:
                texts = [_row_ranges(value)]
            case _, dict():
                texts = [
                    ",".join(
                        f"{key(column)}={str(each).removesuffix('.0')}" for column, each in value.items()
                    )
                ]
            case _:
                texts = [value]
        words += [word for text in texts for word in _flags({name: text})]
    return words


def _comma_list(cells: list[str]) -> str:
    quoted = (
        '"{}"'.format(cell.replace('"', '""')) if re.search(r'[,，"]', cell) else cell for cell in cells
    )
    return ",".join(quoted)


def _row_ranges(rows: list[int]) -> str:
    """Counted from 1, such as 3,7-12."""
    runs = np.split(np.array(rows) + 1, np.flatnonzero(np.diff(rows) > 1) + 1)
    return ",".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


def flag_of(name: str) -> str:
    return "--" + name.replace("_", "-")


def parameter_flags(algorithm: Algorithm) -> list[str]:
    """What to give `run` for these settings."""
    declared = algorithm.parameters()
    return _flags({name: declared[name].format(value) for name, value in _changed(algorithm).items()})


def _flags(values: dict[str, Any]) -> list[str]:
    words = []
    for name, value in values.items():
        if isinstance(value, bool):
            words.append(flag_of(name if value else f"no_{name}"))
        elif str(value).startswith("-"):
            words.append(f"{flag_of(name)}={value}")
        else:
            words += [flag_of(name), str(value)]
    return words


def _changed(settings: Algorithm | ReadOptions) -> dict[str, Any]:
    """The values that are not defaults. Estimates stay out: they are seeded, and come out the same."""
    defaults = asdict(type(settings)())
    return {name: value for name, value in asdict(settings).items() if value != defaults[name]}


def _verified(table: Table, path: Path, options: ReadOptions) -> DataFile | None:
    read = read_table(path, **asdict(options))
    for column in table.having(Role.FEATURE):
        found = read.by_name.get(column.name)
        if not (found and _hold_the_same(column, found)):
            return None
    for column in table.having(Role.CLASS):
        found = read.by_name.get(column.name)
        if found and not np.array_equal(encode_classes(found)[0], encode_classes(column)[0]):
            return None
        if not (found or column.missing.all()):  # The reader leaves an empty column out.
            return None
    return DataFile(path, options, read)


def _hold_the_same(column: Column, other: Column) -> bool:
    if column.numbers is None:
        return np.array_equal(
            column.values, other.as_texts().values if other.numbers is not None else other.values
        )
    return other.numbers is not None and np.array_equal(column.numbers, other.numbers, equal_nan=True)


def unused_path(path: Path) -> Path:
    """This name or a numbered one that no file has, since the user did not choose it."""
    numbered = (path.with_stem(f"{path.stem}-{number}") for number in count(2))
    return next(each for each in chain([path], numbered) if not reachable(each).exists())


def _features_to_name(table: Table, data: DataFile) -> list[Column]:
    features, guessed = table.having(Role.FEATURE), data.table.having(Role.FEATURE)
    as_guessed = [column.name for column in features] == [column.name for column in guessed]
    # Unless the features are listed, a column that is given an order for a condition becomes one.
    has_order = any(column.order for column in table.columns)
    is_needless = len(features) > _LISTED_COLUMNS or table.layout.is_matrix
    return [] if as_guessed and is_needless and not has_order else features


def _inline_points(data: Dataset, settings: dict[str, Any]) -> list[str]:
    """Rows of numbers; or columns by name, if there are texts or a keyword names a column."""
    table = data.table
    names = dict.fromkeys(
        column.name
        for column in (
            *table.having(Role.FEATURE),
            *(table.find(each.column) for each in data.preparation.where),
        )
    )
    if (
        data.encoding.lexicons
        or data.sphere
        or data.preparation.where
        or any(isinstance(each, dict) for each in settings.values())
    ):
        return [
            "points = {}",
            *(listed(f"points[{literal(name)}]", _cells(table.by_name[name])) for name in names),
        ]
    rows = np.column_stack([table.by_name[name].values for name in names]).tolist()
    return [f"# {literal(list(names))}", listed("points", rows)]


def _cells(column: Column) -> list[Any]:
    has_words = column.texts is not None and (column.is_categorical or column.role is Role.CLASS)
    return list((column.as_texts() if has_words else column).values.tolist())


def _column_list(columns: list[Column], table: Table) -> str:
    """The value of a flag for these columns: by name, but by number where a comma or shell would split it."""
    numbers = {column.name: number for number, column in enumerate(table.columns, 1)}

    def key(name: str) -> str:
        if name == name.strip() and name.isprintable() and not re.search(r'[,，="“”„$`%!\\]', name):
            return name
        number = str(numbers[name])
        while number in numbers:  # A column of that name would be taken first.
            number = "0" + number
        return number

    joined = ",".join(key(column.name) for column in columns)
    return f" {joined}" if len(columns) > 1 and joined in numbers else joined


def _quoted_for_windows(word: str) -> str:
    """For both cmd and PowerShell where one spelling suits both; otherwise for PowerShell."""
    if re.fullmatch(r"--[\w-]+|\w[\w.:\\/-]*", word):
        return word
    if re.search(r'["“”„$`]|%.*%|\\$', word):
        return "'" + re.sub("['‘’‚‛]", r"\g<0>\g<0>", word) + "'"
    return f'"{word}"'
