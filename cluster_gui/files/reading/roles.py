"""Guessing which columns are features, names and the known class.

A column of numbers stays a feature unless there is real evidence against it, which a note then gives.
"""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from cluster_gui.core.arrays import sample_rows
from cluster_gui.core.progress import checkpoint
from cluster_gui.core.table import Column, Measure, Role
from cluster_gui.core.text import Text
from cluster_gui.files.reading.identifiers import Identifier, find_identifiers
from cluster_gui.files.reading.listing import few
from cluster_gui.files.reading.signs import Signs
from cluster_gui.files.reading.vocabulary import Cue

# The sample shrinks as the table widens, so that a wide one is judged quickly.
_SAMPLE_CELLS = 2_000_000
_FEWEST_SAMPLED = 200
_MOST_SAMPLED = 5000
_PLOT_AXIS = re.compile(r"(PC|TSNE|UMAP|MDS)\d( \(\d+\))?")
_NAMED_COLUMNS = 30  # In one note.
_MOST_CLASSES = 50
_MOST_LONE_CLASSES = 10  # More rows that all differ in their "label" are named by it, not classed.
# What it takes to call unnamed small integers a class.
_RICHER = 3  # The measurements have this many times more values.
_COMPARED_COLUMNS = 50
_ROWS_IN_A_RUN = 3
_ROWS_IN_A_CLASS = 5
_FEWEST_SORTED = 6
_FEWEST_BESIDE_FRACTIONS = 20
_FEWEST_BESIDE_INTEGERS = 30
_FEWEST_IN_FIRST_COLUMN = 50


def guess_roles(
    columns: Sequence[Column], names: Sequence[str], declared: Mapping[int, Role]
) -> tuple[list[Role], set[str], list[Text]]:
    """A role for each column, the names of the numbers that are dates, and a note. Declared roles come first.

    Unnamed columns must have empty names; the note calls them by `names`.
    """
    size = max(_FEWEST_SAMPLED, min(_MOST_SAMPLED, _SAMPLE_CELLS // len(columns)))
    rows = sample_rows(len(columns[0].values), size)
    signs = []
    for place, column in enumerate(columns):
        checkpoint()
        signs.append(Signs(column, place, rows))
    end = _start_of_result(signs, declared)
    identifiers = find_identifiers(signs[:end])
    roles = _cast(signs[:end], declared, identifiers) + [Role.IGNORED] * (len(signs) - end)
    if end < len(signs) and Role.CLASS not in roles:
        roles[max(place for place in range(end, len(signs)) if signs[place].cue is Cue.RESULT)] = Role.CLASS
    dates = {names[place] for place, kind in identifiers.items() if kind is Identifier.DATE}
    return roles, dates, _notes(signs, names, roles, identifiers)


def _start_of_result(columns: list[Signs], declared: Mapping[int, Role]) -> int:
    """An exported table ends in its result, which must not sway the guesses about the columns before it."""
    end = len(columns)
    while end > 1 and end - 1 not in declared and _PLOT_AXIS.fullmatch(columns[end - 1].name):
        end -= 1
    if columns[end - 1].cue is not Cue.BESIDE_RESULT:  # Then such coordinates are the data itself.
        end = len(columns)
    while end > 1 and end - 1 not in declared and columns[end - 1].cue in (Cue.RESULT, Cue.BESIDE_RESULT):
        end -= 1
    has_clusters = any(column.cue is Cue.RESULT for column in columns[end:])
    has_data = any(_is_category(column) or not (column.is_text or column.sparse) for column in columns[:end])
    return end if has_clusters and has_data else len(columns)


def _cast(
    columns: list[Signs], declared: Mapping[int, Role], identifiers: Mapping[int, Identifier]
) -> list[Role]:
    roles = [
        Role.IGNORED
        if place in identifiers or column.is_text or column.sparse or _is_named_class(column)
        else Role.FEATURE
        for place, column in enumerate(columns)
    ]
    for place, role in declared.items():
        roles[place] = role if role is Role.CLASS or columns[place].is_text else Role.IGNORED
    if Role.FEATURE not in roles:
        _cast_categories(columns, roles, declared)
    if Role.CLASS not in roles:
        free = [place for place in range(len(columns)) if place not in declared and place not in identifiers]
        free = [place for place in free if not (columns[place].is_text and roles[place] is Role.FEATURE)]
        if (known := _find_class(columns, free)) is not None:
            roles[known] = Role.CLASS
    if Role.FEATURE not in roles:  # Whatever they look like, these are the only numbers.
        numbers = [place for place, column in enumerate(columns) if not column.is_text and len(column.values)]
        plain = [place for place in numbers if place not in identifiers and roles[place] is not Role.CLASS]
        for place in plain or numbers:
            roles[place] = Role.FEATURE
    if Role.NAME not in roles:
        free = [place for place, role in enumerate(roles) if role is Role.IGNORED and place not in declared]
        for place in _find_names(columns, free, identifiers):
            roles[place] = Role.NAME
    return roles


def _cast_categories(columns: list[Signs], roles: list[Role], declared: Mapping[int, Role]) -> None:
    """With no measurements, the categories are the features, but for a class that is named so."""
    found = [place for place, column in enumerate(columns) if _is_category(column) and place not in declared]
    has_numbers = not all(column.is_text or column.sparse for column in columns)
    if len(found) < 2 and has_numbers:  # The numbers may only look like an id, and the text be their class.
        return
    named = [place for place in found if _is_named_class(columns[place])]
    known = min(named, key=lambda place: columns[place].cue is not Cue.CLASS, default=None)
    for place in [place for place in found if place != known] or found:
        roles[place] = Role.FEATURE


def _is_category(column: Signs) -> bool:
    """Whether it holds words that repeat, and that are neither dates nor names with a few namesakes."""
    if not column.is_text or column.sparse or column.column.measure is Measure.DATE:
        return False
    return column.distinct < len(column.values) and (column.repeats or column.distinct <= _MOST_LONE_CLASSES)


def _is_named_class(column: Signs) -> bool:
    if column.cue in (Cue.CLASS, Cue.RESULT):
        return not (column.unique and len(column.rows) > _MOST_LONE_CLASSES)
    return column.cue is Cue.GROUP and column.repeats and column.distinct <= _MOST_CLASSES


def _find_class(columns: list[Signs], free: list[int]) -> int | None:
    """A column named so, else labels at either end of the table, else the clusters of an earlier run."""
    named = {columns[place].cue: place for place in reversed(free) if _is_named_class(columns[place])}
    if Cue.CLASS in named or Cue.GROUP in named:
        return named.get(Cue.CLASS, named.get(Cue.GROUP))
    free = [place for place in free if not _is_named_class(columns[place])]
    for place in free[-1:] + free[:1]:
        column = columns[place]
        is_last = place == free[-1]
        if column.is_text:
            are_labels = column.repeats and column.distinct > 1 and column.column.measure is not Measure.DATE
            if is_last and are_labels and not column.sparse:
                return place
        elif not column.name:
            others = [columns[other] for other in free if other != place and not columns[other].is_text]
            if _holds_class_numbers(column, others, is_last=is_last):
                return place
    return named.get(Cue.RESULT)


def _holds_class_numbers(column: Signs, others: list[Signs], *, is_last: bool) -> bool:
    """Whether small consecutive integers are evidently unlike the measurements beside them."""
    rows = len(column.rows)
    classes = column.distinct
    if len(others) < 2 or not column.repeats or classes < 2 or len(column.values) < rows:
        return False
    if column.values.min() not in (-1, 0, 1) or column.span > classes:
        return False
    in_runs = np.count_nonzero(np.diff(column.values)) < 2 * classes and rows >= _ROWS_IN_A_RUN * classes
    poorer = np.median([other.distinct for other in others[:_COMPARED_COLUMNS]]) >= _RICHER * classes
    if not is_last:
        return bool(in_runs and poorer and rows >= _FEWEST_IN_FIRST_COLUMN)
    beside_fractions = not all(other.whole for other in others)
    if in_runs and beside_fractions and rows >= _FEWEST_SORTED:
        return True
    fewest = _FEWEST_BESIDE_FRACTIONS if beside_fractions else _FEWEST_BESIDE_INTEGERS
    return bool(poorer and rows >= max(_ROWS_IN_A_CLASS * classes, fewest))


def _find_names(columns: list[Signs], free: list[int], identifiers: Mapping[int, Identifier]) -> list[int]:
    """The texts and labels that tell rows apart, else the id that does so best, else any text."""
    texts = [place for place in free if columns[place].is_text and not columns[place].sparse]
    telling = [
        place
        for place in free
        if columns[place].tells_rows_apart or identifiers.get(place) is Identifier.LABEL
    ]
    # An unnamed count of the rows says no more than their numbers do.
    ids = [
        place
        for place in free
        if place in identifiers and (columns[place].name or columns[place].written)
        if identifiers[place] is Identifier.ID or columns[place].unique
    ]
    ids.sort(key=lambda place: not columns[place].nearly_unique)
    if ids:  # Dates that repeat only happen to tell most rows apart.
        telling = [
            each
            for each in telling
            if columns[each].unique or columns[each].column.measure is not Measure.DATE
        ]
    return telling or ids[:1] or texts[:1]


def _notes(
    columns: list[Signs], names: Sequence[str], roles: list[Role], identifiers: Mapping[int, Identifier]
) -> list[Text]:
    """One note that names every column of numbers that is no feature, with the reason."""
    aside = [
        Text("{name} ({reason})", name=name, reason=_reason(column, role, identifiers.get(place)))
        for place, (column, name, role) in enumerate(zip(columns, names, roles, strict=True))
        if not column.is_text and role is not Role.FEATURE
    ]
    if not aside:
        return []
    return [Text("Set aside when read: {columns}.", columns=few(aside, _NAMED_COLUMNS))]


def _reason(column: Signs, role: Role, identifier: Identifier | None) -> Text:
    if role is Role.CLASS:
        return Text("the known class")
    if identifier is Identifier.DATE:
        return Text("a date")
    if identifier:
        return Text("an id or code")
    if column.sparse:
        return Text("nearly empty")
    if column.cue in (Cue.CLASS, Cue.GROUP, Cue.RESULT, Cue.BESIDE_RESULT):
        return Text("a grouping of the rows")
    if _PLOT_AXIS.fullmatch(column.name):
        return Text("an axis of a plot")
    return Text("marked so in the file")
