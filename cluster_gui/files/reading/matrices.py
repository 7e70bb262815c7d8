"""Choosing the data among a file's arrays, and reading NumPy's files. Nothing is ever unpickled."""

import io
import math
import re
import zipfile
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import IO, Any, Self, cast

import numpy as np

from cluster_gui.core.arrays import AnyArray
from cluster_gui.core.errors import UserError
from cluster_gui.core.progress import checkpoint
from cluster_gui.core.table import Column
from cluster_gui.core.text import Text, tr
from cluster_gui.files.reading.attempt import PREVIEW_ROWS, Attempt
from cluster_gui.files.reading.columns import join
from cluster_gui.files.reading.listing import few
from cluster_gui.files.reading.pictures import check_picture
from cluster_gui.files.reading.problems import (
    MAX_STREAMED_BYTES,
    AmbiguousTable,
    check_shape,
    check_size,
    refuse_complex,
    unpacking,
)

_CHUNK_BYTES = 2**22
_NAME = r"(?i)(?:.*[_.]|train|test|true)?(?:{})(?:_.*|\d*|train|test)"
_CLASSES = "y|labels?|targets?|class(?:es)?|gnd|gt|truth"
_NAME_OF_CLASSES = re.compile(_NAME.format(_CLASSES))
_NAME_OF_LABELS = re.compile(_NAME.format(_CLASSES + "|ids?|idx|ind|index|indices|neighbou?rs|masks?"))
_MOST_INSPECTED_CELLS = 2_000_000  # A larger table is not loaded just to see whether it is the data.
_OFF_CENTER = 0.2  # Indices point at all rows alike: their mean is the middle row, give or take this share.


@dataclass(frozen=True)
class Variable:
    """An array in a file, which is loaded only if it is needed."""

    shape: tuple[int, ...]
    load: Callable[[], Any]  # Gives an array, dense or sparse.
    is_numeric: bool = True

    @classmethod
    def of(cls, array: Any) -> Self:
        return cls(array.shape, lambda: array)

    @property
    def axes(self) -> list[int]:
        """The lengths other than 1, so that a row vector is one column."""
        return [length for length in self.shape if length != 1]

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    def values(self) -> AnyArray:
        check_shape(self.size, 1)
        array = self.load()
        if not isinstance(array, np.ndarray):
            if hasattr(array, "check_format"):  # SciPy trusts the indices, and crashes on wrong ones.
                array.check_format()
            array = array.toarray()
        refuse_complex(array)
        return np.reshape(array, [length for length in array.shape if length != 1] or [1])


def read_npy(stream: IO[bytes], attempt: Attempt) -> list[Column]:
    with unpacking("NumPy"):
        shape = _npy_header(stream)[0]
        stream.seek(0)
        return _columns(Variable(shape, partial(_load_npy, stream, attempt.preview)), attempt)


def read_npz(archive: zipfile.ZipFile, attempt: Attempt) -> list[Column]:
    def load(member: str) -> AnyArray:
        with archive.open(member) as stream:
            return _load_npy(stream)

    variables = {}
    for member in archive.namelist():
        with archive.open(member) as stream:
            shape, _, dtype = _npy_header(stream)
        is_numeric = dtype.kind in "fiub" or bool(dtype.names and not dtype.hasobject)
        variables[member.removesuffix(".npy")] = Variable(shape, partial(load, member), is_numeric)
    if {"data", "shape"} <= variables.keys() and variables.keys() & {"format", "indptr"}:
        return _columns(_sparse_matrix(variables), attempt)
    return read_variables(variables, attempt)


def read_variables(variables: Mapping[str, Variable], attempt: Attempt) -> list[Column]:
    """The variable that was asked for, else the largest table that holds no labels or indices."""
    names = attempt.candidates([name for name, variable in variables.items() if variable.is_numeric])
    if not names:
        raise AmbiguousTable(tr("No variable in this file is an array of numbers."))
    most_axes = max(len(variable.axes) for variable in variables.values())
    labels = {name for name, variable in variables.items() if _holds_labels(name, variable, most_axes)}
    scenes = [variable.axes[:2] for variable in variables.values() if len(variable.axes) == 3]
    counts = {  # A scene's class map labels its pixels, not its lines.
        variable.axes[0]
        for name, variable in variables.items()
        if len(variable.axes) == 1
        or (name in labels and len(variable.axes) == 2 and variable.axes not in scenes)
    }
    tables = {name: _unstacked(variables[name], counts) for name in names}
    # A table with a row for each image holds its features, or the same pixels.
    heights = {variables[name].axes[0] for name in set(names) - labels if len(variables[name].axes) == 2}

    def merit(name: str) -> tuple[bool, bool, int]:
        table = tables[name]
        is_copy = table is not variables[name] and table.shape[0] in heights
        return name not in labels, len(table.axes) <= 2 and not is_copy, table.size

    best = max(names, key=merit)
    rivals = [name for name in names if name != best and name not in labels and len(tables[name].axes) == 2]
    if described := [name for name in rivals if _describes_rows(tables[best], tables[name].axes[0])]:
        best = max(described, key=merit)
    read = [name for name in names if tables[name].axes == tables[best].axes]
    if len(tables[best].axes) == 1 and len(read) > 1:  # Vectors of one length are the columns of a table.
        check_shape(tables[best].size, len(read))
        columns = [column for name in read for column in _columns(tables[name], attempt, name)]
    else:
        read = [best]
        attempt.use(sheet=best)
        if attempt.asked.transpose is None and _has_labeled_columns(tables[best], variables, labels):
            attempt.use(transpose=True)
            attempt.notes.append(
                Text("“{name}” has a column for each label, so its columns were read as samples.", name=best)
            )
            columns = _columns(Variable.of(tables[best].values().T), attempt)
        else:
            columns = _columns(tables[best], attempt)
    if tables[best] is not variables[best]:
        attempt.notes.append(Text("“{name}” is a stack of images, and each was read as a row.", name=best))
    if others := [name for name in names if name not in read]:
        attempt.notes.append(
            Text("Read from the file: {read}. It also has: {others}.", read=few(read), others=few(others))
        )
    return columns


def _holds_labels(name: str, variable: Variable, most_axes: int) -> bool:
    """Whether it is one value, or whole numbers that are named like labels or lie beside a richer array."""
    if variable.size <= 1 or not variable.is_numeric:
        return True
    is_lesser_vector = len(variable.axes) == 1 < most_axes
    if len(variable.axes) > 2 or not (is_lesser_vector or _NAME_OF_LABELS.fullmatch(name)):
        return False
    try:
        values = variable.values()
    except UserError:  # Too large or complex, which matters only if it is chosen.
        return False
    return values.dtype.kind in "iub" or (values.dtype.kind == "f" and not (np.modf(values)[0] > 0).any())


def _describes_rows(table: Variable, count: int) -> bool:
    """Whether it holds one-hot classes of so many rows, or indices of them, such as their neighbors."""
    if len(table.axes) != 2 or table.size > _MOST_INSPECTED_CELLS:
        return False
    values = table.values()
    if values.dtype.kind not in "fiub" or not values.size or values.min() not in (0, 1):
        return False
    if values.max() == 1:
        is_one_hot = (np.count_nonzero(values, axis=1) == 1).all() and values.sum() == len(values)
        return bool(is_one_hot and len(values) == count)
    spans_rows = values.max() in (count - 1, count) and abs(values.mean() - count / 2) < _OFF_CENTER * count
    return bool(spans_rows and (values % 1 == 0).all())


def _has_labeled_columns(table: Variable, variables: Mapping[str, Variable], labels: set[str]) -> bool:
    """Whether there is a class for each column and nothing for each row, as MATLAB's toolboxes have it."""
    if len(table.axes) != 2 or any(other.axes == table.axes[:1] for other in variables.values()):
        return False
    return any(
        _NAME_OF_CLASSES.fullmatch(name)
        and variables[name].is_numeric
        and variables[name].axes == table.axes[1:]
        and 2 * len(np.unique(variables[name].values())) <= table.axes[1]
        for name in labels
    )


def _unstacked(variable: Variable, counts: set[int]) -> Variable:
    """A stack, which has an image for each label, as rows. NumPy counts them first, and MATLAB last."""
    for axis in (0, -1) if len(variable.axes) > 2 and variable.size else ():
        if (count := variable.axes[axis]) in counts:
            return Variable((count, variable.size // count), partial(_as_rows, variable, axis))
    return variable


def _as_rows(stack: Variable, axis: int) -> AnyArray:
    return np.moveaxis(stack.values(), axis, 0).reshape(stack.axes[axis], -1)


def _sparse_matrix(parts: Mapping[str, Variable]) -> Variable:
    """The matrix that SciPy's `save_npz` took apart."""
    from scipy import sparse

    def load(name: str) -> Any:
        return parts[name].load()

    layout = load("format").astype(str).item() if "format" in parts else "csr"
    shape = tuple(load("shape").tolist())
    check_shape(math.prod(shape), 1)
    if layout == "coo":
        places = [tuple(load("coords")) if "coords" in parts else (load("row"), load("col"))]
    else:
        places = [load(name) for name in (["offsets"] if layout == "dia" else ["indices", "indptr"])]
    return Variable.of(getattr(sparse, f"{layout}_array")((load("data"), *places), shape=shape))


def _npy_header(stream: IO[bytes]) -> tuple[tuple[int, ...], bool, np.dtype[np.generic]]:
    first = np.lib.format.read_magic(stream) == (1, 0)
    return (np.lib.format.read_array_header_1_0 if first else np.lib.format.read_array_header_2_0)(stream)


def _load_npy(stream: IO[bytes], only_head: bool = False) -> AnyArray:
    shape, by_column, dtype = _npy_header(stream)
    if dtype.hasobject:
        raise UserError(
            tr("This array holds Python objects, which are not safe to load. Save it as an array of numbers.")
        )
    if only_head and len(shape) == 2 and shape[0] > 1 and not by_column:
        shape = (min(shape[0], PREVIEW_ROWS), shape[1])
    size = math.prod(shape) * dtype.itemsize
    check_size(size, MAX_STREAMED_BYTES)
    raw = np.empty(size, np.uint8)
    for start in range(0, size, _CHUNK_BYTES):
        checkpoint(0.5 * start / size)
        chunk = raw[start : start + _CHUNK_BYTES].data
        if (got := cast(io.BufferedIOBase, stream).readinto(chunk)) < len(chunk):
            raise EOFError(f"{start + got} / {size} B")
    return raw.view(dtype).reshape(shape, order="F" if by_column else "C")


def _columns(variable: Variable, attempt: Attempt, name: str = "") -> list[Column]:
    if len(variable.axes) == 3:
        check_picture(*variable.axes)
        attempt.pixels = variable.values()
        return []
    if len(variable.axes) > 3:
        raise UserError(
            tr(
                "The array has the shape {shape}, but a table has only rows and columns. Reshape it.",
                shape=" × ".join(map(str, variable.shape)),
            )
        )
    rows, width = [*variable.axes, 1, 1][:2]
    check_shape(rows, width)
    array = variable.values()[: PREVIEW_ROWS if attempt.preview else None]
    if array.dtype.names:
        named = [(field, array[field].reshape(array.size)) for field in array.dtype.names]
    else:
        named = [(name, values) for values in array.reshape(len(array), width).T]
    return [join(name, [_piece(values)]) for name, values in named]


def _piece(values: AnyArray) -> AnyArray:
    refuse_complex(values)
    if values.dtype.kind in "fiub":
        with np.errstate(all="ignore"):
            return values.astype(np.float64, copy=False)
    return values.astype(str).astype(object)
