"""From a table to the points that are clustered: missing values, scaling and row order."""

import heapq
from dataclasses import dataclass

import numpy as np

from cluster_gui.core.arrays import Floats, Ints, as_floats, sample_rows
from cluster_gui.core.errors import UserError
from cluster_gui.core.parameters import Choice, Integer
from cluster_gui.core.progress import checkpoint
from cluster_gui.core.table import Column, Role, Table
from cluster_gui.core.text import Text, tr
from cluster_gui.data.dataset import NO_CLASS, Dataset, Scaling

SCALE = Choice(
    Text("Scaling"),
    Text("Put the features on a common scale, so that none outweighs the others by its units alone."),
    options={
        "none": Text("None"),
        "zscore": Text("z-score"),
        "minmax": Text("Min-max"),
        "robust": Text("Robust"),
    },
)
MISSING = Choice(
    Text("Missing"),
    Text("What to do with a row that lacks a feature's value."),
    options={
        "drop": Text("Leave rows out"),
        "mean": Text("Fill with the mean"),
        "median": Text("Fill with the median"),
    },
)
ROW_ORDER = Integer(
    Text("Row order"),
    Text("Read the rows in the shuffled order of this seed; 0 keeps their order."),
    minimum=0,
)
_SORTED_AT_ONCE = 100_000
LARGEST_VALUE = 1e100  # Squares and their sums stay finite below it.


@dataclass(frozen=True)
class Preparation:
    scale: str = "none"
    missing: str = "drop"
    row_order: int = 0

    def __post_init__(self) -> None:
        for name, parameter in {"scale": SCALE, "missing": MISSING, "row_order": ROW_ORDER}.items():
            object.__setattr__(self, name, parameter.coerce(name, getattr(self, name)))


def prepare(table: Table, preparation: Preparation) -> Dataset:
    """The table's features as points. The table itself is never changed."""
    features = table.having(Role.FEATURE)
    if not len(table):
        raise UserError(tr("There are no rows to cluster."))
    if not features:
        raise UserError(tr("No column is a feature. Choose at least one column of numbers to cluster on."))
    rows = _usable_rows(features, preparation.missing)
    if preparation.row_order:
        rows = np.random.default_rng(preparation.row_order).permutation(rows)
    as_given = len(rows) == len(table) and not preparation.row_order
    points = np.empty((len(rows), len(features)))
    shift, spread = np.zeros(len(features)), np.ones(len(features))
    for axis, column in enumerate(features):
        checkpoint()
        chosen = slice(None) if as_given else rows
        check_magnitude(as_floats(column.values[chosen]), rows, column.name)
        values = _filled(column, preparation.missing)[chosen]
        if preparation.scale != "none":
            shift[axis], spread[axis] = _shift_and_spread(values, preparation.scale)
            values = (values - shift[axis]) / spread[axis]
        points[:, axis] = values
    scaling = None if preparation.scale == "none" else Scaling(shift, spread)
    names = tuple(column.name for column in features)
    for column in table.having(Role.CLASS):
        classes, class_names = encode_classes(column)
        return Dataset(points, rows, names, scaling, classes[rows], class_names)
    return Dataset(points, rows, names, scaling)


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


def check_magnitude(values: Floats, rows: Ints, name: str) -> None:
    if max(np.fmax.reduce(values), -np.fmin.reduce(values)) > LARGEST_VALUE:
        worst = np.nanargmax(np.abs(values))
        raise UserError(
            tr(
                "Row {row} of column “{name}” holds {value}, which is too large to measure distances with.",
                row=rows[worst] + 1,
                name=name,
                value=values[worst],
            )
        )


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


def _filled(column: Column, missing: str) -> Floats:
    assert column.numbers is not None
    if missing == "drop" or not (gaps := column.missing).any():
        return column.numbers
    known = column.numbers[~gaps]
    # Measured from a known value, so that a constant column stays exactly constant.
    filling = known[0] + (known - known[0]).mean() if missing == "mean" else np.median(known)
    return np.where(gaps, filling, column.numbers)


def _shift_and_spread(values: Floats, scale: str) -> tuple[float, float]:
    low, high = values.min(), values.max()
    if low == high:
        return low, 1.0
    if scale == "minmax":
        return low, high - low
    # Measured on a range of 1, as the squares of tiny values would vanish.
    deviation = ((values - low) / (high - low)).std() * (high - low)
    if scale == "zscore":
        return values.mean(), deviation
    lower, median, upper = np.percentile(values, [25, 50, 75])
    # A column that is mostly one value has no quartile range, yet its units must still not matter.
    return median, (upper - lower) or deviation
