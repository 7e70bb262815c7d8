"""Tables from what a program already holds: arrays, nested lists and DataFrames."""

import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from numbers import Real
from os import PathLike
from types import SimpleNamespace
from typing import Any

import numpy as np

from cluster_gui.core.arrays import AnyArray, Floats, as_floats
from cluster_gui.core.errors import UserError
from cluster_gui.core.table import LARGEST_VALUE, Column, Role, Table
from cluster_gui.core.text import tr
from cluster_gui.files.reading.assembly import distinct_names, finish
from cluster_gui.files.reading.frames import frame_columns, index_column, objects_column
from cluster_gui.files.reading.pictures import picture_table
from cluster_gui.files.reading.problems import check_shape, refuse_complex


def clean_points(points: Any) -> Floats | None:
    """An array that needs no preparation, without a copy, so that a memory-mapped one stays on disk."""
    if type(points) not in (np.ndarray, np.memmap) or points.dtype.kind not in "fiu":
        return None
    if points.ndim != 2 or not points.size:
        return None
    if not -LARGEST_VALUE <= float(points.min()) <= float(points.max()) <= LARGEST_VALUE:
        return None
    if isinstance(points, np.memmap):
        # Kernels take only arrays flagged as writable, though none writes to the points.
        interface = points.__array_interface__ | {"data": (points.ctypes.data, False)}
        return as_floats(np.asarray(SimpleNamespace(__array_interface__=interface, owner=points)))
    return as_floats(points)


def as_table(points: Any, columns: Sequence[str | int] | None = None, classes: Any = None) -> Table:
    """A table in which `columns`, if given, are the features and `classes` the known classes."""
    table = _table(points)
    if isinstance(classes, str | int):
        table = table.with_role([table.find(classes)], Role.CLASS)
    elif classes is not None:
        name = distinct_names([*(column.name for column in table.columns), "class"])[-1]
        known = replace(class_column(classes, len(table)), name=name)
        table = replace(table, columns=(*table.columns, known)).with_role([known], Role.CLASS)
    if columns is not None:
        keys = [columns] if isinstance(columns, str | int) else columns
        table = table.with_features([table.find(key) for key in keys])
    return table


def class_column(classes: Any, rows: int) -> Column:
    values = classes.to_numpy(object, na_value=None) if _is_pandas(classes) else np.asarray(classes)
    if values.dtype == object and all(isinstance(value, Real | None) for value in values.flat):
        values = values.astype(np.float64)
    if values.shape != (rows,):
        raise UserError(tr("There must be one class for each of the {rows} rows.", rows=rows))
    if values.dtype.kind in "fiub":
        return Column("class", Role.CLASS, numbers=as_floats(values))
    texts = [None if value is None or value != value else str(value) for value in values.tolist()]
    return Column("class", Role.CLASS, texts=np.array(texts, dtype=object))


def _is_pandas(value: object) -> bool:
    """Whoever holds a DataFrame or a Series has imported pandas already."""
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(value, pandas.DataFrame | pandas.Series)


def _table(points: Any) -> Table:
    if isinstance(points, Table):
        return points
    if isinstance(points, str | PathLike):
        raise UserError(tr("To cluster a file, pass read_table(path) instead of its path."))
    if _is_pandas(points):
        return _from_frame(points if points.ndim == 2 else points.to_frame(points.name or ""))
    if isinstance(points, Mapping):
        return _from_mapping(points)
    return _from_array(points)


def _from_mapping(columns: Mapping[Any, Any]) -> Table:
    """Every column is a feature."""
    arrays = [np.array(values, object) for values in columns.values()]
    if len({values.shape for values in arrays}) > 1 or any(values.ndim != 1 for values in arrays):
        raise UserError(tr("The columns must be lists, all of the same length."))
    return Table(tuple(map(_feature, distinct_names(list(map(str, columns))), arrays)))


def _feature(name: str, values: AnyArray) -> Column:
    """Numbers, or else texts."""
    try:
        return Column(name, Role.FEATURE, _numbers(values))
    except UserError:
        if values.dtype.kind not in "OU":
            raise
        cells = [None if cell is None or cell != cell or cell == "" else cell for cell in values.tolist()]
        if not all(cell is None or isinstance(cell, str) for cell in cells):
            raise
        return Column(name, Role.FEATURE, texts=np.array(cells, object))


def _from_array(points: Any) -> Table:
    """Every column is a feature. None, NaN and masked cells are missing."""
    try:
        array = points if np.ma.isMaskedArray(points) else np.asarray(_listed(points))
    except (TypeError, ValueError) as error:
        raise _not_rows() from error
    if array.ndim == 1 and array.dtype.names:
        return _guessed([_column(name, array[name]) for name in array.dtype.names])
    if array.ndim == 3:
        return picture_table(array)
    if array.ndim not in (1, 2):
        raise _not_rows()
    check_shape(0, array.shape[1] if array.ndim == 2 else 1)
    by_column = array[None, :] if array.ndim == 1 else array.T
    names = distinct_names([""] * len(by_column))
    return Table(tuple(map(_feature, names, by_column)))


def _listed(points: Any) -> Any:
    if hasattr(points, "toarray"):  # A sparse matrix.
        return points.toarray()
    return list(points) if isinstance(points, Iterator) else points


def _not_rows() -> UserError:
    return UserError(tr("The points must be rows of numbers, all of the same length."))


def _numbers(values: AnyArray) -> Floats:
    refuse_complex(values)
    if values.dtype.kind not in "fiubOUS":
        raise _not_rows()
    try:
        return np.asarray(np.ma.filled(values.astype(np.float64, copy=False), np.nan))
    except (TypeError, ValueError, OverflowError) as error:
        raise _not_rows() from error


def _from_frame(frame: Any) -> Table:
    """Roles are guessed as for a file. An index of texts supplies the names, as a last column."""
    columns = frame_columns(frame)
    if frame.index.dtype.kind not in "iuf":
        return _guessed([*columns, index_column(frame)], {len(columns): Role.NAME})
    return _guessed(columns)


def _column(name: str, values: AnyArray) -> Column:
    if values.ndim != 1:
        raise _not_rows()
    if values.dtype.kind in "fiubc":
        return Column(name, Role.FEATURE, _numbers(values))
    return objects_column(name, values.astype(str) if values.dtype.kind == "S" else values)


def _guessed(columns: list[Column], declared: Mapping[int, Role] | None = None) -> Table:
    return finish(columns, declared or {}) if columns and len(columns[0].values) else Table()
