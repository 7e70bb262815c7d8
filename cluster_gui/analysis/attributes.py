"""Which of a table's columns describe its rows, and their values as numbers or codes."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from weakref import WeakKeyDictionary

import numpy as np

from cluster_gui.core.arrays import AnyArray, Floats, as_floats, sample_rows
from cluster_gui.core.dates import has_day_first, to_days
from cluster_gui.core.progress import checkpoint
from cluster_gui.core.table import Column, Measure, Role
from cluster_gui.data.dataset import Dataset
from cluster_gui.data.lexicons import NO_CLASS, encode_classes
from cluster_gui.files.reading.identifiers import find_identifiers
from cluster_gui.files.reading.signs import Signs
from cluster_gui.files.reading.vocabulary import Cue, cue_of

_SAMPLED_ROWS = 2000
_SEARCHED_FOR_IDS = 100  # The first columns. Farther right, only its name marks an id.
_MOST_CODES = 50
_MOST_DATES = 50_000  # Each is parsed by itself, so a column that is no feature is sampled.
_NO_AND_YES = [("0", "1"), ("no", "yes"), ("n", "y"), ("false", "true"), ("否", "是")]
_OUR_OWN = Cue.RESULT, Cue.BESIDE_RESULT


class Form(Enum):
    """How a column is summed up."""

    AMOUNT = auto()
    DATE = auto()  # In days.
    FLAG = auto()  # 0 or 1, so that its mean is a share.
    CATEGORY = auto()


@dataclass(frozen=True, eq=False)
class Attribute:
    """A column's value for each table row. A category has codes into `levels`, with NO_CLASS for a gap."""

    name: str
    form: Form
    values: AnyArray
    levels: tuple[str, ...] = ()
    ordered: bool = False  # It is ordinal.
    clustered: bool = False

    def at(self, data: Dataset) -> Floats:
        """A value or code for each point, and NaN for a gap unless the features' gaps count as zero."""
        own = self.values if len(data) == len(self.values) else self.values[data.rows]
        if self.form is Form.CATEGORY:
            return np.where(own == NO_CLASS, np.nan, own)
        as_zero = self.clustered and data.preparation.missing == "zero"
        return as_floats(np.nan_to_num(own) if as_zero else own)


# Reading texts takes a second for a few million, and columns outlive results.
_read: WeakKeyDictionary[Column, Attribute] = WeakKeyDictionary()


def attributes_of(data: Dataset) -> Iterator[Attribute]:
    """In the table's order: the features, and each column that is no id, name, remark or earlier result."""
    table = data.table
    sample = sample_rows(len(table), _SAMPLED_ROWS)
    numbers_aside = any(
        column.role is Role.IGNORED and column.numbers is not None
        for column in table.columns[:_SEARCHED_FOR_IDS]
    )
    leading = table.columns[:_SEARCHED_FOR_IDS] if numbers_aside else ()
    identifiers = find_identifiers([Signs(column, place, sample) for place, column in enumerate(leading)])
    for place, column in enumerate(table.columns):
        checkpoint(place / len(table.columns))
        if column.role is Role.FEATURE:
            if data.sphere and column.name != data.features[data.sphere.latitude]:
                unwrapped = replace(column, numbers=data.sphere.unwrapped(as_floats(column.values)))
                yield replace(_attribute(unwrapped), clustered=True)
            elif not data.is_matrix:
                yield replace(_attribute(column), clustered=True)
        elif column.is_categorical or _labels_rows(column) or place in identifiers:
            if _groups_rows(column, Signs(column, place, sample), is_identifier=place in identifiers):
                yield _attribute(column, as_category=True)
        elif column.numbers is None or cue_of(column.name) not in (Cue.ID, *_OUR_OWN):
            yield _attribute(column)


def _labels_rows(column: Column) -> bool:
    """Whether its role makes labels of its values. Dates stay dates even where they name the rows."""
    return column.role in (Role.CLASS, Role.NAME) and column.measure is not Measure.DATE


def _groups_rows(column: Column, signs: Signs, *, is_identifier: bool) -> bool:
    """Whether many rows share each value. Names and ids may repeat too, so of those there must be few."""
    if (
        signs.sparse
        or not signs.repeats
        or signs.cue in _OUR_OWN
        or (is_identifier and signs.counts_in_series)
    ):
        return False
    identifies = is_identifier or column.role is Role.NAME or signs.cue is Cue.ID
    return not identifies or signs.distinct <= _MOST_CODES


def _attribute(column: Column, *, as_category: bool = False) -> Attribute:
    is_category = as_category or column.is_categorical
    is_scale = column.measure is Measure.ORDINAL and column.texts is None and not column.order
    if column.numbers is not None and (is_scale or not is_category):
        return Attribute(column.name, Form.AMOUNT, column.numbers, ordered=is_scale)
    if column not in _read:
        is_date = column.measure is Measure.DATE and column.numbers is None
        _read[column] = _dates(column) if is_date else _categories(column)
    return _read[column]


def _categories(column: Column) -> Attribute:
    codes, levels = encode_classes(column)
    if tuple(map(str.casefold, levels)) in _NO_AND_YES:
        return Attribute(column.name, Form.FLAG, np.where(codes == NO_CLASS, np.nan, codes))
    if column.order:
        places = {level: place for place, level in enumerate(column.order)}
        codes = np.array([*(places.get(level, NO_CLASS) for level in levels), NO_CLASS])[codes]
        levels = column.order
    ordered = column.measure is Measure.ORDINAL
    return Attribute(column.name, Form.CATEGORY, codes.astype(np.int32), levels, ordered)


def _dates(column: Column) -> Attribute:
    count = len(column.values)
    rows = sample_rows(count, count if column.role is Role.FEATURE else _MOST_DATES)
    codes, cells = encode_classes(column.take(rows))
    day_first, parsed = has_day_first(cells), np.full(len(cells) + 1, np.nan)
    for code, cell in enumerate(cells):
        checkpoint()
        parsed[code] = to_days(cell, day_first=day_first)
    days = np.full(count, np.nan)
    days[rows] = parsed[codes]
    return Attribute(column.name, Form.DATE, days)
