"""Columns from a DataFrame, and the formats that libraries read into one: SPSS, Stata and Parquet."""

import io
import re
import struct
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import IO, Any

import numpy as np

from cluster_gui.core.arrays import AnyArray
from cluster_gui.core.progress import checkpoint
from cluster_gui.core.table import Column, Measure, Role
from cluster_gui.core.text import Text
from cluster_gui.files.reading.attempt import PREVIEW_ROWS, Attempt
from cluster_gui.files.reading.columns import EXACT_INTEGERS, join
from cluster_gui.files.reading.listing import few
from cluster_gui.files.reading.problems import (
    MAX_STREAMED_BYTES,
    check_shape,
    check_size,
    refuse_complex,
    unpacking,
    wrong_encoding,
)

_BATCH_CELLS = 2_000_000  # Arrow decodes this many between checkpoints.
_UNICODE_STATA = re.compile(rb"<stata_dta><header><release>(?!117)")  # Earlier files name no encoding.
_SPSS_HEADER_BYTES = 176
_SPSS_VARIABLE, _SPSS_LABELS = 2, 3  # Types of records.
_CELLS_IN_A_BYTE = {"SPSS": 1000, "Stata": 1}  # At most. SPSS may deflate its cells.


def frame_columns(frame: Any) -> list[Column]:
    check_shape(0, frame.shape[1])
    return [_series_column(_label(label), series) for label, series in frame.items()]


def index_column(frame: Any) -> Column:
    return _series_column(_label(frame.index.name or "index"), frame.index.to_flat_index().to_series())


def objects_column(name: str, values: AnyArray) -> Column:
    cells = [
        "" if cell is None else cell if isinstance(cell, float) else str(cell) for cell in values.tolist()
    ]
    return join(name, [np.array(cells, dtype=object)])


def read_statistics(stream: IO[bytes], program: str, attempt: Attempt) -> list[Column]:
    """A file of "SPSS" or "Stata". The values that it declares as missing are missing."""
    import pyreadstat

    def read(**options: Any) -> Any:
        stream.seek(0)
        reader: Any = pyreadstat.read_sav if program == "SPSS" else pyreadstat.read_dta
        watched = _Watched(stream, size)
        try:
            return reader(watched, encoding=attempt.asked.encoding, **options)
        except (pyreadstat.ReadstatError, UnicodeError) as error:
            if watched.interruption:
                raise watched.interruption from None
            if not re.search("encoding|character set|decode", str(error)):
                raise
            attempt.use(encoding=attempt.used.encoding or "utf-8")
            raise wrong_encoding(attempt.used.encoding) from error

    size = stream.seek(0, io.SEEK_END)
    stream.seek(0)
    is_old_stata = program == "Stata" and not _UNICODE_STATA.match(stream.read(40))
    attempt.use(encoding=attempt.asked.encoding or ("cp1252" if is_old_stata else None))
    with unpacking(program):
        if program == "SPSS":
            _check_variables(stream)
        about = read(metadataonly=True)[1]
        rows = about.number_rows or 0  # Some writers leave it open.
        check_shape(rows, about.number_columns)
        if rows * about.number_columns > size * _CELLS_IN_A_BYTE[program]:
            raise EOFError(f"{rows} rows in {size} B")
        frame = read(row_limit=PREVIEW_ROWS if attempt.preview else 0)[0]
        if coded := _categories(frame, about):
            attempt.notes.append(Text("Codes were read as their labels in: {names}.", names=few(coded)))
        for name in coded:
            frame[name] = frame[name].map(about.variable_value_labels[name])
        return _finite(frame_columns(frame))


def read_parquet(stream: IO[bytes], attempt: Attempt) -> list[Column]:
    """An index that pandas saved names the rows, unless it only numbers them."""
    import pyarrow as pa
    from pyarrow import parquet

    with unpacking("Parquet"):
        file = parquet.ParquetFile(stream, pre_buffer=False)
        about = file.metadata
        check_shape(about.num_rows, about.num_columns)
        groups = [about.row_group(place) for place in range(about.num_row_groups)]
        check_size(sum(group.total_byte_size for group in groups), MAX_STREAMED_BYTES)
        # A column of lists has more values than rows.
        cells = sum(group.column(place).num_values for group in groups for place in range(about.num_columns))
        check_shape(cells, 1)
        size = PREVIEW_ROWS if attempt.preview else _BATCH_CELLS * about.num_rows // max(1, cells) + 1
        batches = []
        for batch in file.iter_batches(size, use_threads=False):
            batches.append(batch)
            checkpoint(0.5 * min(1, len(batches) * size / max(1, about.num_rows)))
            if attempt.preview:
                break
        frame = pa.Table.from_batches(batches, file.schema_arrow).flatten().to_pandas(use_threads=False)
        columns = [column for label, series in frame.items() for column in _spread(_label(label), series)]
        check_shape(len(frame), len(columns))
        if frame.index.name is not None or frame.index.dtype.kind not in "iu":
            attempt.roles = {0: Role.NAME}
            columns.insert(0, index_column(frame))
        return _finite(columns)


class _Watched:
    """A stream that reports its progress, and lets other threads run while a library reads it."""

    def __init__(self, stream: IO[bytes], size: int) -> None:
        self.seek = stream.seek
        self.tell = stream.tell
        self._stream = stream
        self._size = size
        self.interruption: BaseException | None = None  # The library takes it for damage.

    def read(self, count: int = -1) -> bytes:
        try:
            checkpoint(0.8 * self.tell() / self._size)
            return self._stream.read(count)
        except BaseException as error:
            self.interruption = error
            raise


def _check_variables(stream: IO[bytes]) -> None:
    """The library crashes the whole process on a wrong width of an SPSS variable, or on labels for none."""

    def integers(count: int, skipped: int = 0) -> tuple[int, ...]:
        return struct.unpack(f"{order}{count}i{skipped}x", stream.read(4 * count + skipped))

    stream.seek(0)
    order = "<" if stream.read(_SPSS_HEADER_BYTES)[64] else ">"  # Byte 64 starts a small integer.
    slots = 0  # Of eight bytes each.
    starts = set()
    owed = 0  # The slots that the latest text still lacks.
    while (kind := integers(1)[0]) == _SPSS_VARIABLE:
        width, has_label, missing_values = integers(3, 16)
        if (width == -1) != (owed > 0) or not -1 <= width <= 255:
            raise ValueError(f"width {width}")
        slots += 1
        if not owed:
            starts.add(slots)
        owed = owed - 1 if owed else max(0, width - 1) // 8
        label_bytes = abs(integers(1)[0]) if has_label else 0
        stream.seek(-(-label_bytes // 4) * 4 + 8 * abs(missing_values), io.SEEK_CUR)
    if owed:
        raise ValueError("width")
    while kind == _SPSS_LABELS:
        for _ in range(integers(1)[0]):
            stream.read(stream.read(9)[8] // 8 * 8 + 7)
        count = integers(2)[1]
        if not 0 <= count <= slots or not starts.issuperset(integers(count)):
            raise ValueError("value labels")
        (kind,) = integers(1)


def _categories(frame: Any, about: Any) -> list[str]:
    """The variables whose numbers only stand for their labels, as 1 and 2 do for male and female.

    Answers on a scale stay numbers: they are declared as such, or several questions share their labels.
    """
    labels = about.variable_value_labels
    uses = Counter(frozenset(pairs.items()) for pairs in labels.values())
    numeric = [name for name, series in frame.items() if series.dtype.kind in "fiu"]
    coded = [
        name
        for name in numeric
        if name in labels
        and about.variable_measure.get(name) not in ("ordinal", "scale")
        and uses[frozenset(labels[name].items())] == 1
        and frame[name].dropna().isin(labels[name]).all()
    ]
    # Where hardly any other numbers remain, the codes are what there is to cluster.
    return coded if len(numeric) - len(coded) >= 2 else []


def _spread(name: str, series: Any) -> Iterator[Column]:
    """A column of lists of one length, such as embeddings, gives name.1, name.2 and so on."""
    known = series.dropna() if series.dtype == object else series.head(0)
    lengths = {
        len(cell) if isinstance(cell, np.ndarray) and cell.dtype.kind in "fiu" else 0 for cell in known
    }
    if len(lengths) != 1 or 0 in lengths:
        yield _series_column(name, series)
        return
    check_shape(len(series), width := lengths.pop())
    values = np.full((len(series), width), np.nan)
    values[series.notna().to_numpy()] = known.tolist()
    for place in range(width):
        yield Column(f"{name}.{place + 1}", Role.FEATURE, values[:, place].copy())


def _finite(columns: list[Column]) -> list[Column]:
    """In a file, an infinity counts as missing, with a note."""
    return [
        join(column.name, [column.values])
        if column.texts is None and np.isinf(column.values).any()
        else column
        for column in columns
    ]


def _label(label: object) -> str:
    return " ".join(map(str, label)).strip() if isinstance(label, tuple) else str(label)


def _series_column(name: str, series: Any) -> Column:
    checkpoint()
    if series.dtype.kind in "fiub":
        numbers = series.to_numpy(np.float64, na_value=np.nan)
        if series.dtype.kind == "f" or not (np.abs(numbers) >= EXACT_INTEGERS).any():
            return Column(name, Role.FEATURE, numbers)
    refuse_complex(series)
    cells = np.array(series.astype(object))
    cells[series.isna().to_numpy()] = None
    column = objects_column(name, cells)
    if getattr(series.dtype, "ordered", False):  # An ordered Categorical.
        order = objects_column(name, np.array(series.dtype.categories, object)).as_texts().values
        return replace(column, declared=Measure.ORDINAL, order=tuple(dict.fromkeys(filter(None, order))))
    return column
