"""The variables that MATLAB and Octave save, in binary or as text."""

import io
import math
import re
import struct
import warnings
import zlib
from collections.abc import Iterator
from functools import cache, partial
from typing import IO, Any

import numpy as np

from cluster_gui.core.errors import UserError
from cluster_gui.core.progress import checkpoint
from cluster_gui.core.table import Column
from cluster_gui.core.text import tr
from cluster_gui.files.reading.assembly import distinct_names
from cluster_gui.files.reading.attempt import Attempt
from cluster_gui.files.reading.matrices import Variable, read_variables
from cluster_gui.files.reading.problems import MAX_LOADED_BYTES, MAX_STREAMED_BYTES, check_size, unpacking

_NUMBERS = ("double", "single", "int", "uint", "logical", "sparse")
_LISTED_CELLS = 100  # A larger cell array holds values, not variables.
# The binary format's types of parts, and its classes of arrays.
_HEADER_BYTES = 128
_PLAIN_TYPES = {1, 2, 3, 4, 5, 6, 7, 9, 12, 13, 16, 17, 18}
_ARRAY_TYPE = 14
_COMPRESSED_TYPE = 15
_SPARSE_CLASS = 5
_OPAQUE_CLASS = 17
_CONTAINER_CLASSES = {1, 2, 3, 16, _OPAQUE_CLASS}
_COMPLEX_FLAG = 0x800

_OCTAVE_VARIABLE = re.compile(r"[#%] name: (\S+)\r?\n[#%] type: (.*?)\r?\n((?:[#%] (?!name:).*\n)*)")
_OCTAVE_NUMBERS = re.compile(r"(?:global )?(?:sparse )?(?:(?:float|bool|u?int\d+) )?matrix")


def read_mat(stream: IO[bytes], attempt: Attempt) -> list[Column]:
    from scipy.io import matlab

    @cache
    def load(place: int, name: str, limit: int) -> Any:
        if version == 1:
            _check_parts(stream, place, limit)
        return matlab.loadmat(stream, variable_names=[name], spmatrix=False)[name]

    with unpacking("MATLAB"), warnings.catch_warnings(action="ignore"):
        if (version := matlab.matfile_version(stream)[0]) == 2:
            raise UserError(
                tr("MAT files of version 7.3 cannot be read. In MATLAB, save it with the option -v7.")
            )
        listed = matlab.whosmat(stream)
        variables = {}
        for place, (name, shape, kind) in enumerate(listed):
            if kind.startswith(_NUMBERS) and not name.startswith("__"):
                variables[name] = Variable(shape, partial(load, place, name, MAX_STREAMED_BYTES))
            elif kind == "struct" or (kind == "cell" and math.prod(shape) <= _LISTED_CELLS):
                variables.update(_inside(name, load(place, name, MAX_LOADED_BYTES)))
            elif kind == "cell":
                variables[name] = Variable(shape, list, is_numeric=False)
        return read_variables(variables, attempt)


def is_octave(head: str) -> bool:
    return head.startswith(("#", "%")) and bool(_OCTAVE_VARIABLE.search(head))


def read_octave(text: str, attempt: Attempt) -> list[Column]:
    _, *parts = _OCTAVE_VARIABLE.split(text)
    names = distinct_names(parts[::4])
    with unpacking("Octave"):
        variables = {
            name: Variable.of(_octave_matrix(header, body))
            for name, kind, header, body in zip(names, parts[1::4], parts[2::4], parts[3::4], strict=True)
            if _OCTAVE_NUMBERS.fullmatch(kind)
        }
        return read_variables(variables, attempt)


def _octave_matrix(header: str, body: str) -> Any:
    checkpoint()
    sizes = {key: int(value) for key, value in re.findall(r"(\w+): (\d+)", header)}
    numbers = np.fromstring(body.replace("NA", "nan").strip(), sep=" ")
    if axes := sizes.get("ndims"):
        return numbers[axes:].reshape(numbers[:axes].astype(int), order="F")
    shape = (sizes["rows"], sizes["columns"])
    if "nnz" not in sizes:
        return numbers.reshape(shape)
    from scipy import sparse

    rows, columns, values = numbers.reshape(sizes["nnz"], 3).T
    return sparse.coo_array((values, (rows.astype(int) - 1, columns.astype(int) - 1)), shape=shape)


def _inside(name: str, value: Any) -> Iterator[tuple[str, Variable]]:
    """The arrays in structs and cells, named as MATLAB spells them."""
    checkpoint()
    if value.dtype.kind in "fiub":
        yield name, Variable.of(value)
    elif type(value) is not np.ndarray:  # An object or a function.
        return
    elif value.dtype.names:
        for field in value.dtype.names:
            yield from _inside(f"{name}.{field}", value[field].item() if value.size == 1 else value[field])
    elif value.dtype == object:
        items = [item for item in value.ravel("F") if item is not None]
        if items and all(_is_row(item) and item.shape == items[0].shape for item in items):
            yield name, Variable.of(np.vstack(items).reshape(*value.shape[::-1], -1).swapaxes(0, 1))
        elif len(items) <= _LISTED_CELLS:
            for place, item in enumerate(items, 1):
                yield from _inside(f"{name}{{{place}}}", item)


def _is_row(item: Any) -> bool:
    return isinstance(item, np.ndarray) and item.dtype.kind in "fiub" and item.shape == (1, item.size)


def _check_parts(stream: IO[bytes], variable: int, limit: int) -> None:
    """SciPy crashes the whole process on a part of an unknown type, and believes any shape."""
    stream.seek(_HEADER_BYTES - 2)
    order = "<" if stream.read(2) == b"IM" else ">"
    tag = struct.Struct(f"{order}II")
    for _ in range(variable):
        stream.seek(tag.unpack(stream.read(tag.size))[1], io.SEEK_CUR)
    kind, size = tag.unpack(data := stream.read(tag.size))
    if kind == _COMPRESSED_TYPE:
        inflater = zlib.decompressobj()
        data = inflater.decompress(stream.read(size), tag.size)
        check_size(size := tag.unpack(data)[1], limit)
        data += inflater.decompress(inflater.unconsumed_tail, size + 1)
    else:
        data += stream.read(size)
    start = 0
    owed = 0  # The plain parts that the current array still lacks.
    while start < len(data) or owed:
        kind, size = tag.unpack_from(data, start)
        start += tag.size
        if kind & 0xFFFF in _PLAIN_TYPES:
            owed = max(0, owed - 1)
            start += 0 if kind >> 16 else -(-size // 8) * 8  # A small part lies inside its tag.
        elif kind != _ARRAY_TYPE or owed:
            raise ValueError(f"type {kind & 0xFFFF}")
        elif size:
            checkpoint()
            flags = tag.unpack_from(data, start + tag.size)[0]
            start += 2 * tag.size  # SciPy takes the flags for this long, whatever their tag says.
            array_class = flags & 0xFF
            owed = 2  # The shape and the name.
            if array_class not in _CONTAINER_CLASSES:
                owed += (3 if array_class == _SPARSE_CLASS else 1) + (1 if flags & _COMPLEX_FLAG else 0)
            if array_class not in (_SPARSE_CLASS, _OPAQUE_CLASS):
                axes = tag.unpack_from(data, start)[1] // 4
                shape = struct.unpack_from(f"{order}{axes}I", data, start + tag.size)
                if math.prod(shape) > len(data):
                    raise ValueError(f"shape {shape}")
