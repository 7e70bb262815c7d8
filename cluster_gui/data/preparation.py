"""From a table to the points that are clustered: which rows, their encoding, and their classes."""

import heapq
from dataclasses import replace

import numpy as np

from cluster_gui.core.arrays import Ints, as_floats, sample_rows
from cluster_gui.core.errors import UserError
from cluster_gui.core.table import LARGEST_VALUE, Column, Role, Table
from cluster_gui.core.text import tr
from cluster_gui.data.dataset import NO_CLASS, Dataset
from cluster_gui.data.encoding import Encoding, feature_values
from cluster_gui.data.settings import Preparation

_SORTED_AT_ONCE = 100_000


def prepare(table: Table, preparation: Preparation) -> Dataset:
    """The table's features as points. The table itself is never changed."""
    features = table.having(Role.FEATURE)
    if not len(table):
        raise UserError(tr("There are no rows to cluster."))
    if not features:
        raise UserError(tr("No column is a feature. Choose at least one column of numbers to cluster on."))
    rows = _usable_rows(features, preparation.missing)
    points = feature_values(features, rows)
    encoding = Encoding.fit(tuple(column.name for column in features), points, preparation)
    data = Dataset(points, rows, table, encoding, preparation, gaps=len(table) - len(rows))
    for column in table.having(Role.CLASS):
        classes, class_names = encode_classes(column)
        return replace(data, classes=classes[rows], class_names=class_names)
    return data


def encode_classes(column: Column) -> tuple[Ints, tuple[str, ...]]:
    """A code for each row, NO_CLASS where the cell is empty, and the classes' names in sorted order."""
    if column.numbers is not None and column.texts is not None:  # A word among numbers is a class too.
        column = column.as_texts()
    known = np.flatnonzero(~column.missing)
    codes = np.full(len(column.values), NO_CLASS)
    if column.numbers is not None:
        _, firsts, codes[known] = np.unique(column.numbers[known], return_index=True, return_inverse=True)
        return codes, tuple(column.cell(row) for row in known[firsts])
    # Sorting millions of Python strings would hold the GIL for seconds.
    seen: dict[str, int] = {}
    arrival = np.fromiter((seen.setdefault(text, len(seen)) for text in column.values[known]), np.int64)
    distinct = list(seen)
    runs = [
        sorted(distinct[start : start + _SORTED_AT_ONCE])
        for start in range(0, len(distinct), _SORTED_AT_ONCE)
    ]
    names = list(heapq.merge(*runs))
    codes[known] = np.argsort(np.fromiter((seen[name] for name in names), np.int64))[arrival]
    return codes, tuple(names)


def spreads_differ(table: Table) -> bool:
    """Whether one feature's standard deviation is over ten times another's, so that scaling is advisable."""
    sample = sample_rows(len(table), 100_000)
    columns = [as_floats(column.values[sample]) for column in table.having(Role.FEATURE)]
    known = [values[np.abs(values) <= LARGEST_VALUE] for values in columns]
    spreads = [values.std() for values in known if len(values) and np.ptp(values) > 0]
    return bool(spreads and max(spreads) > 10 * min(spreads))


def _usable_rows(features: list[Column], missing: str) -> Ints:
    complete = np.ones(len(features[0].values), np.bool_)
    for column in features:
        gaps = column.missing
        if gaps.all():
            raise UserError(tr("Column “{name}” is empty, so it cannot be a feature.", name=column.name))
        if missing == "drop":
            complete &= ~gaps
    if not complete.any():
        raise UserError(
            tr("Every row lacks some value. Fill the gaps with the mean or median, or choose fewer features.")
        )
    return np.flatnonzero(complete)
