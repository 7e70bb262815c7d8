"""A table as the user has it: named columns with roles, and where it came from."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from cluster_gui.core.arrays import Flags, Floats, Ints, Texts, as_floats
from cluster_gui.core.coordinates import are_latitudes, are_longitudes, is_named_latitude, is_named_longitude
from cluster_gui.core.dates import is_date
from cluster_gui.core.errors import UserError
from cluster_gui.core.text import Text, tr

ABSENT = -1  # In place of a row.
LARGEST_VALUE = 1e100  # Of a feature. Squares and their sums stay finite below it.

_LONGEST_LABEL = 40
_TRIED_AS_DATES = 20  # The first cells of a text column.


class Role(StrEnum):
    FEATURE = "feature"
    NAME = "name"
    CLASS = "class"
    IGNORED = "ignored"


class Measure(StrEnum):
    """What a column's values are."""

    NUMBER = "number"
    CATEGORY = "category"  # Equal or different, and no more.
    ORDINAL = "ordinal"  # Categories in an order.
    DATE = "date"


class Layout(StrEnum):
    """What a table's features stand for."""

    POINTS = "points"
    DISTANCES = "distances"  # A matrix: the features are in the order of the rows, one for each.
    SIMILARITIES = "similarities"
    PLACES = "places"  # One latitude and one longitude.
    PICTURE = "picture"  # The rows are pixels.

    @classmethod
    def named(cls, name: object) -> Self:
        if str(name) not in list(cls):
            raise UserError(
                tr(
                    "There is no layout “{name}”. Choose from: {names}.",
                    name=str(name),
                    names=list(map(str, cls)),
                )
            )
        return cls(str(name))

    @property
    def is_matrix(self) -> bool:
        return self in (Layout.DISTANCES, Layout.SIMILARITIES)

    @property
    def has_own_units(self) -> bool:
        """Whether its distances are what they are, so that no scaling or transform applies."""
        return self.is_matrix or self is Layout.PLACES


@dataclass(frozen=True, eq=False)
class Column:
    """Numbers (NaN where missing), texts (None where missing), or both.

    A number column has texts as well only where floats lose something: zero-padded or 18-digit ids, or a
    stray word. A text that is not None is then the cell as it was written.
    """

    name: str
    role: Role
    numbers: Floats | None = None
    texts: Texts | None = None
    declared: Measure | None = None  # By the file or the user.
    order: tuple[str, ...] = ()  # An ordinal column's values, lowest first. If empty, they are sorted.

    @cached_property
    def measure(self) -> Measure:
        if self.declared or self.numbers is not None:
            return self.declared or Measure.NUMBER
        first = list(islice(filter(None, self.values), _TRIED_AS_DATES))
        return Measure.DATE if first and all(map(is_date, first)) else Measure.CATEGORY

    @property
    def is_categorical(self) -> bool:
        return self.measure in (Measure.CATEGORY, Measure.ORDINAL)

    @property
    def measures(self) -> list[Measure]:
        """Those that it can be given."""
        plain = replace(self, declared=None).measure if self.numbers is None else Measure.NUMBER
        return [each for each in Measure if each in (plain, self.measure, Measure.CATEGORY, Measure.ORDINAL)]

    @property
    def values(self) -> Floats | Texts:
        values = self.texts if self.numbers is None else self.numbers
        assert values is not None
        return values

    @property
    def missing(self) -> Flags:
        if self.numbers is None:
            return np.asarray(np.equal(self.values, np.array(None)), dtype=np.bool_)
        return np.isnan(self.numbers)

    def cell(self, row: int) -> str:
        """The cell at full precision; empty if it is missing."""
        if self.texts is not None and self.texts[row] is not None:
            return str(self.texts[row])
        if self.numbers is None or math.isnan(self.numbers[row]):
            return ""
        return repr(float(self.numbers[row])).removesuffix(".0")

    def is_shared(self, row: int, name: str) -> bool:
        """Whether another row's cell is `name`, which is this row's or stands in for its empty one."""
        if not self.cell(row):
            return self._counts[name] > 0
        is_written = self.texts is not None and self.texts[row] is not None
        return self._counts[name if is_written else self.values[row]] > 1

    @cached_property
    def _counts(self) -> Counter[object]:
        return Counter(
            chain.from_iterable(each.tolist() for each in (self.numbers, self.texts) if each is not None)
        )

    def as_texts(self) -> Self:
        """The cells as they were written, for names and classes such as 1, 2 and "noise"."""
        cells = (self.cell(row) or None for row in range(len(self.values)))
        return replace(self, numbers=None, texts=np.fromiter(cells, object))

    def take(self, rows: Ints | Flags) -> Self:
        return replace(
            self,
            numbers=None if self.numbers is None else self.numbers[rows],
            texts=None if self.texts is None else self.texts[rows],
        )


@dataclass(frozen=True)
class ReadOptions:
    """How to read a file. None leaves the choice to the reader."""

    encoding: str | None = None
    separator: str | None = None  # " " stands for any run of blanks.
    decimal: str | None = None
    header: bool | None = None
    skip: int | None = None  # Lines or sheet rows above the table.
    sheet: str | None = None  # A workbook's sheet, or a variable of a .mat or .npz file.
    layout: str | None = None
    transpose: bool | None = None  # Whether the samples are in the columns.


@dataclass(frozen=True)
class Source:
    path: Path | None  # None for pasted text.
    asked: ReadOptions  # The user's overrides: enough to read the file this way again.
    used: ReadOptions  # With every choice that applies to the format filled in.
    sheets: tuple[str, ...] = ()
    text: str = ""  # What was pasted.


class PixelGrid(NamedTuple):
    """A picture's shape. A row's id numbers its pixel, line by line. The bands come first, then x and y."""

    height: int
    width: int
    bands: int


@dataclass(frozen=True, eq=False)
class Edits:
    """How a table's rows differ from those that it was opened with. Ids are in rising order."""

    ids: Ints  # Of the present rows.
    opened: int  # The rows that it was opened with have the ids below this.
    issued: int  # The next id. That of an erased row is never given again.
    changed: Ints  # The rows whose values were edited.


@dataclass(frozen=True, eq=False)
class Table:
    """Columns of equal length with distinct names. Edits make a new table that shares what is unchanged."""

    columns: tuple[Column, ...] = ()
    title: str = ""
    source: Source | None = None
    notes: tuple[Text, ...] = ()
    feature_order: tuple[str, ...] = ()  # Names that come first among the features; given centers follow it.
    edits: Edits | None = None
    declared_layout: Layout | None = None  # By the reader or the user.
    pixel_grid: PixelGrid | None = None

    def __len__(self) -> int:
        return len(self.columns[0].values) if self.columns else 0

    @cached_property
    def layout(self) -> Layout:
        """Places come and go with the choice of features."""
        if self.declared_layout not in (None, Layout.PLACES):
            return self.declared_layout or Layout.POINTS
        is_place = self.coordinates and {*self.coordinates} == {*self.having(Role.FEATURE)}
        return Layout.PLACES if is_place else Layout.POINTS

    @cached_property
    def coordinates(self) -> tuple[Column, Column] | None:
        """The latitude and the longitude among the features. Declared places need no telling names."""
        features = [column for column in self.having(Role.FEATURE) if column.measure is Measure.NUMBER]
        north = [column for column in features if is_named_latitude(column.name)]
        east = [column for column in features if is_named_longitude(column.name)]
        pairs = [(north[0], east[0])] if len(north) == len(east) == 1 else []
        if not pairs and self.declared_layout is Layout.PLACES and len(features) == 2:
            pairs = [(features[0], features[1]), (features[1], features[0])]
            pairs = pairs[::-1] if features[0] in east or features[1] in north else pairs
        for latitude, longitude in pairs:
            if are_latitudes(as_floats(latitude.values)) and are_longitudes(as_floats(longitude.values)):
                return latitude, longitude
        return None

    @property
    def picture(self) -> PixelGrid | None:
        return self.pixel_grid if self.layout is Layout.PICTURE else None

    def with_layout(self, layout: Layout) -> Self:
        """The same cells with another meaning. Of places, only the coordinates stay features."""
        table = replace(self, declared_layout=layout)
        if layout is not Layout.PLACES:
            return table
        if not table.coordinates:
            raise UserError(
                tr(
                    "Places need one latitude from -90 to 90 and one longitude from -180 to 360. "
                    "Name the two columns so, or leave out the others."
                )
            )
        return table.with_role(table.coordinates, Role.FEATURE, only=True)

    @property
    def ids(self) -> Ints:
        """Each row's identity, which it keeps through every edit."""
        return self.edits.ids if self.edits else np.arange(len(self))

    def ids_of(self, rows: Ints) -> Ints:
        return self.edits.ids[rows] if self.edits else rows

    def rows_of(self, ids: Ints) -> Ints:
        """The rows with these ids, of those that are still there."""
        rows = self.locate(ids)
        return np.compress(rows != ABSENT, rows)

    def locate(self, ids: Ints) -> Ints:
        """The row with each id, or ABSENT."""
        if not (self.edits and len(self)):
            return np.where(ids < len(self), ids, ABSENT)
        rows = np.minimum(np.searchsorted(self.edits.ids, ids), len(self) - 1)
        return np.where(self.edits.ids[rows] == ids, rows, ABSENT)

    @property
    def next_id(self) -> int:
        return self.edits.issued if self.edits else len(self)

    @property
    def unedited_source(self) -> Source | None:
        """The source, as long as reading it again would give these rows."""
        return None if self.edits else self.source

    @property
    def edit_note(self) -> Text | None:
        """How the rows differ from those of the file or example; None for a drawing."""
        if not (self.edits and self.edits.opened):
            return None
        kept = int(np.searchsorted(self.edits.ids, self.edits.opened))
        edited = len(self.rows_of(self.edits.changed[self.edits.changed < self.edits.opened]))
        changes = [
            Text("{count} {count:row|rows} edited", count=edited),
            Text("{count} {count:row|rows} deleted", count=self.edits.opened - kept),
            Text("{count} {count:row|rows} added", count=len(self) - kept),
        ]
        made = [change for change in changes if change.values["count"]]
        return Text("The data was changed after it was opened: {changes}.", changes=made) if made else None

    @cached_property
    def by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    @cached_property
    def _by_role(self) -> dict[Role, list[Column]]:
        rank = {name: place for place, name in enumerate(self.feature_order)}
        ranked = sorted(self.columns, key=lambda column: rank.get(column.name, len(rank)))
        return {role: [column for column in ranked if column.role is role] for role in Role}

    def having(self, role: Role) -> list[Column]:
        return self._by_role[role].copy()

    def find(self, key: str | int) -> Column:
        """The column of this name, else of this number counted from 1."""
        if str(key) in self.by_name:
            return self.by_name[str(key)]
        if str(key).isdecimal() and 1 <= int(key) <= len(self.columns):
            return self.columns[int(key) - 1]
        names = [column.name for column in self.columns[:30]]
        raise UserError(tr("There is no column “{name}”. The columns are: {names}.", name=key, names=names))

    def with_role(self, chosen: Sequence[Column], role: Role, *, only: bool = False) -> Self:
        """Give `role` to the chosen columns. With `only`, and always for the class, others give it up."""
        recipients = set(chosen)

        def recast(column: Column) -> Column:
            if column in recipients:
                return replace(column, role=role)
            if column.role is role and (only or role is Role.CLASS):
                return replace(column, role=Role.IGNORED)
            return column

        return replace(self, columns=tuple(map(recast, self.columns)))

    def with_features(self, chosen: Sequence[Column]) -> Self:
        """Cluster on exactly these columns, in this order."""
        return replace(
            self.with_role(chosen, Role.FEATURE, only=True),
            feature_order=tuple(column.name for column in chosen),
        )

    def with_measure(self, chosen: Sequence[Column], measure: Measure, order: Sequence[str] = ()) -> Self:
        """Give `measure` to the chosen columns; to ordinal ones, also the order of their values."""
        for column in chosen:
            if measure not in column.measures:
                raise UserError(tr("Column “{name}” holds other values than that.", name=column.name))
        recipients = set(chosen)
        columns = (
            replace(column, declared=measure, order=tuple(order)) if column in recipients else column
            for column in self.columns
        )
        return replace(self, columns=tuple(columns))

    @cached_property
    def has_categories(self) -> bool:
        """Whether a feature is a category or ordinal."""
        return any(column.role is Role.FEATURE and column.is_categorical for column in self.columns)

    def row_name(self, row: int) -> str:
        """The row's cell in the first name column, else x1, x2, ..."""
        return (self._name_column.cell(row) if self._name_column else "") or f"x{row + 1}"

    def row_label(self, row: int) -> str:
        """A short name that no other row has: its own, with its number if that is needed."""
        name = self.row_name(row)
        if not self._name_column:
            return name
        if len(name) > _LONGEST_LABEL:
            return f"{name[: _LONGEST_LABEL - 1]}… ({row + 1})"
        return f"{name} ({row + 1})" if self._name_column.is_shared(row, name) else name

    @cached_property
    def _name_column(self) -> Column | None:
        if not (names := self.having(Role.NAME)) and self.layout.is_matrix:  # Rows go by their columns.
            headers = [column.name for column in self.columns if column.role is Role.FEATURE]
            names = (
                [Column("", Role.NAME, texts=np.array(headers, object))] if len(headers) == len(self) else []
            )
        return names[0] if names else None
