"""Features that follow one another, as hours, years and wavelengths do."""

import re
from collections.abc import Sequence

import numpy as np

from cluster_gui.core.arrays import Floats, as_floats
from cluster_gui.core.dates import is_date
from cluster_gui.core.memo import once_per_object
from cluster_gui.core.table import Column, Layout, Measure, Role, Table
from cluster_gui.data.units import names_a_time

_NUMBER = re.compile(r"(?:^-)?\d+(?:\.\d+)?")
_ANY_VARIABLE = re.compile(r"(?i)[xvfq]|var|feature|attr|item|pc|特征|指标|变量")
_FEWEST_POINTS = 4
_FEWEST_VARIABLES = 12  # Fewer columns called x1, x2, ... are a textbook's variables.


def curve_columns(table: Table) -> list[Column]:
    """The features of numbers, in the file's order."""
    return [each for each in table.columns if each.role is Role.FEATURE and each.measure is Measure.NUMBER]


@once_per_object
def is_sequence(table: Table) -> bool:
    """Whether the features are named by times, or by one word and numbers in order."""
    names = [column.name for column in curve_columns(table)]
    if table.layout is not Layout.POINTS or len(names) < _FEWEST_POINTS:
        return False
    if numbers_in(names) is None:
        return all(names_a_time(name) or is_date(name) for name in names)
    is_generic = _ANY_VARIABLE.fullmatch(_NUMBER.sub("", names[0]).strip(" _."))
    return not is_generic or len(names) >= _FEWEST_VARIABLES


def numbers_in(names: Sequence[str]) -> Floats | None:
    """The one number by which the names differ, if it steadily rises or falls."""
    found = list(map(_NUMBER.findall, names))
    if any(len(numbers) != 1 for numbers in found) or len({_NUMBER.sub("", name) for name in names}) > 1:
        return None
    numbers = as_floats([float(number) for (number,) in found])
    return numbers if abs(np.sign(np.diff(numbers)).sum()) == len(names) - 1 else None
