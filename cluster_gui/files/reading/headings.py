"""What a row above the numbers says: names, units, or the numbers of the columns."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate, chain, pairwise, repeat

from cluster_gui.files.reading.cells import YEARS, Kind, any_number, kind_of

UNIT = re.compile(
    r"""(?ix) [(（\[].*[)）\]] | [%‰$€¥-] | °.? | [kcmµμ]?[gml] | m?s | pp[mb] | usd | eur | units? | years
    | (?!n/).+/.{1,3} | [万亿千]?[元人吨个] | .*单位"""
)
UNITS_LABEL = re.compile(r"(?i)units?|.*单位")
_MOSTLY = 0.8
_LONGEST_YEAR_STEP = 20
# How many evenly spaced integers it takes to be names. Fewer will do the more the cells below differ.
_FEWEST_OVER_FRACTIONS = 4
_FEWEST_OVER_INTEGERS = 6
_FEWEST_ROWS_UNDER_0_1 = 10  # pandas numbers its columns from 0, but (0, 1) is a likely point too.


def are_years(labels: Sequence[int], under: Sequence[str], *, has_corner: bool) -> bool:
    """Whether integers in a row are years that name the numbers `under` them."""
    if not all(label in YEARS for label in labels):
        return False
    if sum(any_number(cell) in YEARS for cell in under) > _MOSTLY * len(under):
        return False
    steps = {second - first for first, second in pairwise(labels)}
    in_order = any(all(0 < way * step <= _LONGEST_YEAR_STEP for step in steps) for way in (1, -1))
    if len(labels) > 2:
        return in_order or are_fractions(under)
    return in_order and (len(labels) == 2 or has_corner or are_fractions(under))


def are_column_numbers(labels: Sequence[int], under: Sequence[str], *, has_corner: bool) -> bool:
    """Whether integers in a row, such as 0, 1, 2 or wavelengths, name the numbers `under` them.

    `has_corner` is whether the cell before them is empty or an id's name, above the names of the rows.
    """
    steps = {second - first for first, second in pairwise(labels)}
    if len(steps) != 1 or min(steps) <= 0:
        return False
    counting = steps == {1} and labels[0] in (0, 1)
    if has_corner:
        return counting or len(labels) >= _FEWEST_OVER_FRACTIONS
    if are_fractions(under):
        has_rows = len(under) >= _FEWEST_ROWS_UNDER_0_1 * len(labels)
        from_zero = counting and labels[0] == 0 and (len(labels) > 2 or has_rows)
        return from_zero or len(labels) >= _FEWEST_OVER_FRACTIONS
    beyond = sum((any_number(cell) or 0) > labels[-1] for cell in under)  # Unlike ranks and ratings.
    return counting and len(labels) >= _FEWEST_OVER_INTEGERS and beyond > _MOSTLY * len(under)


def are_fractions(cells: Sequence[str]) -> bool:
    return sum(not cell.lstrip("-").isdecimal() for cell in cells) > _MOSTLY * len(cells)


def are_units(cells: Sequence[str]) -> bool:
    return any(kind_of(cell) is Kind.WORD for cell in filter(UNIT.fullmatch, cells))


def merge_names(rows: list[list[str]]) -> list[str]:
    """The names of the first row, with its gaps filled from the others.

    Names that repeat are told apart by their group in the second row, which stands over its first column.
    """
    names = [
        next((row[column] for row in rows if column < len(row) and row[column]), "")
        for column in range(len(rows[0]))
    ]
    if len(rows) == 1:
        return names
    counts = Counter(names)
    groups = chain(accumulate(rows[1], lambda left, group: group or left), repeat(""))
    return [
        f"{group} {name}".strip() if name and counts[name] > 1 and group != name else name
        for name, group in zip(names, groups, strict=False)
    ]
