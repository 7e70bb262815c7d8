"""A script that repeats a result with numpy, pandas and scikit-learn or SciPy, and nothing of ours."""

import textwrap
import warnings
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

from cluster_gui.core.errors import UserError
from cluster_gui.core.python_source import call, keywords, listed, literal
from cluster_gui.core.table import Column, Role, Table
from cluster_gui.core.text import Text, printable, tr
from cluster_gui.data.distances import Euclidean, SqEuclidean
from cluster_gui.files.saving import replacing
from cluster_gui.files.writing.delimited import write_csv
from cluster_gui.methods.algorithm import Algorithm
from cluster_gui.methods.equivalent import Equivalent
from cluster_gui.methods.result import Result
from cluster_gui.summary.script import unused_path
from cluster_gui.summary.standalone_preparation import columns_read, preparation_lines

_COMMENT_WIDTH = 96
_LAST_DIGITS = 1e-14  # Some versions of pandas round a long number's last digits another way.


def has_equivalent(algorithm: Algorithm) -> bool:
    return type(algorithm).equivalent is not Algorithm.equivalent


def equivalent_of(result: Result) -> Equivalent:
    """A UserError says why there is none."""
    equivalent = result.equivalent()
    if equivalent is None:
        raise UserError(
            tr(
                "Neither scikit-learn nor SciPy has {name}. "
                "Export the script that uses Cluster Workbench instead.",
                name=result.algorithm.about.name,
            )
        )
    distance = result.suited.distance()
    if not (result.data.encoding.is_unweighted or isinstance(distance, Euclidean | SqEuclidean)):
        raise UserError(
            tr(
                "With weights or categories, the {name} distance is not that of scikit-learn or SciPy. "
                "Export the script that uses Cluster Workbench instead.",
                name=distance.name,
            )
        )
    return equivalent


def save_standalone_script(result: Result, path: Path) -> None:
    """Write the script. Unless pandas reads the data's own file as we do, a clean copy goes beside it."""
    equivalent, steps = equivalent_of(result), preparation_lines(result.data)
    columns = columns_read(result.data)
    imports = ["import numpy as np", "import pandas as pd", *equivalent.imports]
    with replacing(path) as temporary:
        if own := _readable_file(result.data.table, columns):
            reading = [_reading(literal(own.absolute().as_posix()), columns)]
        else:
            reading = _reading_of_copy(columns, unused_path(path.with_name(f"{path.stem}-data.csv")))
            imports = ["from pathlib import Path", "", *imports]
        parts = _heading(result, equivalent), imports, reading, steps, _clustering(result, equivalent)
        temporary.write_text("\n\n".join(map("\n".join, parts)) + "\n", "utf-8")


def comment(text: object) -> list[str]:
    return [f"# {line}" for line in textwrap.wrap(printable(str(text)), _COMMENT_WIDTH)]


def _heading(result: Result, equivalent: Equivalent) -> list[str]:
    lines = comment(
        tr(
            "{name}, as run in Cluster Workbench, where it found {count} {count:cluster|clusters}.",
            name=result.algorithm.about.name,
            count=result.cluster_count,
        )
    )
    for caveat in Text("The clusters may be numbered differently."), *equivalent.caveats:
        lines += comment(caveat)
    return lines


def _clustering(result: Result, equivalent: Equivalent) -> list[str]:
    lines = list(equivalent.lines)
    if (order := result.reading.order) is not None:
        shuffle = [
            *comment(tr("The order in which the rows were read.")),
            listed("order", order.tolist()),
            "X = X[order][:, order]" if result.data.is_matrix else "X = X[order]",
        ]
        lines = [*shuffle, *lines, "labels = labels[np.argsort(order)]"]
    return [
        *lines,
        "",
        *comment(tr("The cluster of each row used, counted from 0; -1 is noise.")),
        'table["label"] = labels',
        'print(table["label"].value_counts().sort_index())',
    ]


def _options_for(columns: list[Column]) -> dict[str, Any]:
    """Text stays text, even if it looks like a number or says NA."""
    texts = {column.name: "str" for column in columns if column.numbers is None}
    return {"dtype": texts, "keep_default_na": False, "na_values": [""]} if texts else {}


def _reading(location: str, columns: list[Column], **options: object) -> str:
    return call("table = pd.read_csv", [location, *keywords(options | _options_for(columns))])


def _reading_of_copy(columns: list[Column], path: Path) -> list[str]:
    """Write the copy. Its rows are numbered, so that none is blank, and formulas in it start with a tab."""
    names = [column.name for column in columns]
    row = next(name for name in ("row" + "_" * more for more in count()) if name not in names)
    numbers = Column(row, Role.IGNORED, np.arange(float(len(columns[0].values))))
    write_csv(Table((numbers, *columns)), path)
    location = f"Path(__file__).with_name({literal(path.name)})"
    lines = [_reading(location, columns, header=0, names=[row, *names], index_col=0)]
    if texts := [column.name for column in columns if column.numbers is None]:
        lines += [f"for name in {literal(texts)}:", '    table[name] = table[name].str.removeprefix("\\t")']
    return lines


def _readable_file(table: Table, columns: list[Column]) -> Path | None:
    import pandas as pd

    source = table.unedited_source
    if not (source and source.path and source.path.suffix.lower() == ".csv"):
        return None
    with suppress(OSError, ValueError, KeyError), warnings.catch_warnings(action="ignore"):
        frame = pd.read_csv(source.path, **_options_for(columns))
        numbered = frame.index.equals(pd.RangeIndex(len(table)))
        if numbered and all(_is_same(frame[column.name], column) for column in columns):
            return source.path
    return None


def _is_same(series: Any, column: Column) -> bool:
    if column.numbers is None:
        return bool(series.astype(object).where(series.notna(), None).tolist() == column.values.tolist())
    read = series.to_numpy()
    return read.dtype.kind in "if" and np.allclose(read, column.numbers, _LAST_DIGITS, 0, equal_nan=True)
