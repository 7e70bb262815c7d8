"""Telling ids, codes and dates from measurements, by a column's values, place and name together."""

import re
from collections.abc import Sequence
from enum import Enum, auto

from cluster_gui.files.reading.columns import CODE
from cluster_gui.files.reading.signs import Signs
from cluster_gui.files.reading.vocabulary import Cue

_LONG_DIGITS = 5  # Shorter numbers of one width are everyday measurements, such as years or grams.
_DRAWN_DIGITS = 6  # Shorter numbers in no order may well be incomes.
_PHONE_DIGITS = 7
_SERIAL_DIGITS = 4  # Enough where the name and the place agree too.
_PEER_DIGITS = 1  # A column whose numbers are as long, give or take this, may measure the same thing.
_FEWEST_ROWS = 8  # In fewer rows, values that repeat or do not are chance.
_FEWEST_BATCHES = 5  # Sorted values of fewer kinds may be stages, such as visits 1, 1, 2, 2, 3, 3.
_MOST_LEADING_IDS = 10  # Each is compared with all other columns.
_MOST_CODES = 50
_ROWS_FOR_A_CODE = 3
_ROOM_FOR_A_CODE = 20  # Codes lie apart, while readings such as a pressure in pascals fill their range.
_LOWEST_SERIAL = 100  # A count that starts above 1 and below this may be an age or an hour.
# A few typed points may well start with 1, 2, 3, so a first column must count this many rows.
_COUNTED_BESIDE_FRACTIONS = 6
_COUNTED_BESIDE_INTEGERS = 12
_COUNTED_BESIDE_ONE_COLUMN = 30
_SUFFIXED = re.compile(r"\d+[-_ ]?(?![及或]?以[上下]|or )[^\W\d].*")  # 3a or 03部位1, but no bound.


class Identifier(Enum):
    ID = auto()
    LABEL = auto()  # An id that is not all digits.
    DATE = auto()


def find_identifiers(columns: Sequence[Signs]) -> dict[int, Identifier]:
    """The columns of numbers that measure nothing, by their places."""
    numbers = {place: column for place, column in enumerate(columns) if not (column.is_text or column.sparse)}
    found = {place: kind for place, column in numbers.items() if (kind := _anywhere(column, len(numbers)))}
    undecided = [place for place in numbers if place not in found]
    # Left of every measurement, less evidence will do.
    for rank, place in enumerate(undecided[:_MOST_LEADING_IDS]):
        others = [columns[other] for other in undecided[rank + 1 :]]
        if not (kind := _at_the_left(place, columns, others)):
            break
        found[place] = kind
    return found


def _anywhere(column: Signs, numeric_columns: int) -> Identifier | None:
    if column.cue in (Cue.CLASS, Cue.RESULT, Cue.GROUP) and column.repeats:
        return None
    if _holds_dates(column, numeric_columns):
        return Identifier.DATE
    if column.whole and (_name_agrees(column) or _is_padded(column) or _holds_repeated_codes(column)):
        return Identifier.LABEL if _has_suffixes(column) else Identifier.ID
    return None


def _at_the_left(place: int, columns: Sequence[Signs], others: list[Signs]) -> Identifier | None:
    """`others` are the columns that may be measurements. All stand to its right."""
    column = columns[place]
    if not column.whole or column.cue is Cue.COORDINATE:
        return None
    if column.cue is Cue.YEAR and column.holds_years and (column.unique_by_design or column.is_schedule):
        return Identifier.DATE
    is_in_order = column.distinct == len(column.values) and column.ascending
    if is_in_order and _has_suffixes(column) and column.cue is not Cue.QUANTITY:
        return Identifier.LABEL
    is_id = (
        _is_numbered_by_name(column)
        or (place == 0 and _is_row_label(columns))
        or _is_row_number(column, others, is_first=place == 0)
        or _is_serial_number(place, columns, others)
        or _is_count_with_gaps(column, others)
    )
    return Identifier.ID if is_id else None


def _holds_dates(column: Signs, numeric_columns: int) -> bool:
    is_axis = numeric_columns <= 2  # Beside a lone measurement, a clock is what it is plotted against.
    if column.cue is Cue.DATE or (column.cue is Cue.TIME and not is_axis and column.may_hold_moments):
        return True
    return column.holds_days and column.distinct > 1


def _name_agrees(column: Signs) -> bool:
    """Whether the name is an id's, and the values are as much like one as that name needs."""
    if column.cue is Cue.PHONE:
        return column.digits >= _PHONE_DIGITS and column.one_width and not column.rounded
    if column.cue is Cue.NUMBERING and column.distinct > 1:
        is_long = column.digits >= _LONG_DIGITS and column.one_width and not column.rounded
        return is_long or column.counts_in_series or column.unique_by_design
    return column.cue is Cue.ID


def _is_padded(column: Signs) -> bool:
    """Whether it holds codes such as 007. Two digits that repeat may be months or hours."""
    codes = [text for text in column.written if CODE.fullmatch(text)]
    return bool(codes) and (column.distinct == len(column.values) > 1 or min(map(len, codes)) >= _LONG_DIGITS)


def _has_suffixes(column: Signs) -> bool:
    return any(_SUFFIXED.fullmatch(text) for text in column.written)


def _holds_repeated_codes(column: Signs) -> bool:
    """Whether a few long numbers of one width recur, as postal codes do."""
    return (
        column.cue not in (Cue.QUANTITY, Cue.COORDINATE)
        and column.digits >= _LONG_DIGITS
        and len(column.values) >= _FEWEST_ROWS
        and 1 < column.distinct <= min(_MOST_CODES, len(column.values) / _ROWS_FOR_A_CODE)
        and column.span > _ROOM_FOR_A_CODE * column.distinct
        and column.one_width
        and not column.rounded
    )


def _is_numbered_by_name(column: Signs) -> bool:
    """Whether a name such as "Subject" stands over values that are in order, or long and distinct."""
    if column.cue is not Cue.NUMBERING:
        return False
    if column.ascending:
        return column.unique or column.distinct >= _FEWEST_BATCHES
    is_one_word = column.name.rstrip(".").isalpha() or column.name == "#"
    return column.unique and column.digits >= (_SERIAL_DIGITS - 1 if is_one_word else _SERIAL_DIGITS)


def _is_row_label(columns: Sequence[Signs]) -> bool:
    """Whether an unnamed first column is the index of R or pandas, or numbers the names beside it."""
    first, *others = columns
    if first.name or not first.unique or not others:
        return False
    if all(other.name for other in others):
        return True
    return others[0].tells_rows_apart and first.ascending and len(first.rows) > 2 and len(others) > 1


def _is_row_number(column: Signs, others: list[Signs], *, is_first: bool) -> bool:
    if not (is_first and column.counts_rows):
        return False
    start = column.values[0] - column.rows[0]
    is_serial = start >= _LOWEST_SERIAL and not column.holds_years and column.cue is not Cue.QUANTITY
    if column.name and start not in (0, 1) and not is_serial:
        return False
    if len(others) < 2:
        return len(column.rows) >= _COUNTED_BESIDE_ONE_COLUMN
    if all(other.whole for other in others):
        return len(column.rows) >= _COUNTED_BESIDE_INTEGERS
    return len(column.rows) >= _COUNTED_BESIDE_FRACTIONS


def _is_count_with_gaps(column: Signs, others: list[Signs]) -> bool:
    """Whether close numbers never tie, as ids do after some rows were deleted or all were shuffled."""
    return (
        column.cue is not Cue.QUANTITY
        and bool(column.name)
        and len(others) > 1
        and len(column.rows) >= _COUNTED_BESIDE_ONE_COLUMN
        and column.values.min() >= _LOWEST_SERIAL
        and column.unique_by_design
        and not (column.holds_years or column.rounded)
    )


def _is_serial_number(place: int, columns: Sequence[Signs], others: list[Signs]) -> bool:
    """Whether long, distinct numbers were handed out rather than measured, under a name that says neither."""
    column = columns[place]
    if column.cue is Cue.QUANTITY or len(column.rows) < _FEWEST_ROWS or not others:
        return False
    if column.digits < _LONG_DIGITS or not column.nearly_unique or column.rounded:
        return False
    rows_are_named = any(other.tells_rows_apart for other in columns[:place])
    is_in_order = column.one_width and column.ascending and not rows_are_named
    if is_in_order and column.name:
        return True
    if any(other.whole and abs(other.digits - column.digits) <= _PEER_DIGITS for other in others):
        return False
    if is_in_order or column.narrow:
        return True
    if rows_are_named or column.digits < _DRAWN_DIGITS:
        return False
    if column.name:
        return column.one_width and column.evenly_spread
    dwarfs_all = all(column.digits - other.digits >= _DRAWN_DIGITS for other in others)
    return column.evenly_spread or dwarfs_all or columns[place + 1].is_text
