"""Cells in a column of numbers that are not what they seem: codes for a gap, bounds and stray words."""

import re
from dataclasses import replace

import numpy as np

from cluster_gui.core.arrays import Floats, sample_rows
from cluster_gui.core.progress import checkpoint
from cluster_gui.core.table import Column, Role
from cluster_gui.core.text import Text
from cluster_gui.files.reading.cells import Kind, kind_of
from cluster_gui.files.reading.columns import stray_rows
from cluster_gui.files.reading.listing import quoted

_GAP_CODES = (-99, -999, -9999, -99999, -99.9, -999.9, -9999.9, -99.99, -999.99)
_DOUBTFUL_CODES = (999, 9999, 99999)  # Prices and counts reach these too.
_FAR = 2  # Standard deviations between a code and the nearest other value.
_WITH_UNIT = re.compile(r"-?\d[\d.,]* ?(?:[kcm]?[gml]|°[CF]?|℃|[万亿]?[元人吨]|[万亿岁分米]|公[斤里])")
_SAMPLE_ROWS = 200
_WORDS_FOR_A_NUMBER = 4  # With more words than this to each number, a column is plainly text.


def without_gap_codes(column: Column, name: str, notes: list[Text]) -> Column:
    """The column with codes such as -999 as missing values. They keep their text, and each adds a note."""
    checkpoint()
    while column.numbers is not None and (code := float(np.fmin.reduce(column.numbers))) in _GAP_CODES:
        coded = column.numbers == code
        if not _is_far_below(code, column.numbers[column.numbers > code], int(coded.sum())):
            break
        texts = np.empty(len(coded), object) if column.texts is None else column.texts.copy()
        texts[coded] = text = column.cell(int(coded.argmax()))
        column = replace(column, numbers=np.where(coded, np.nan, column.numbers), texts=texts)
        notes.append(
            Text(
                "In column “{name}”, {code} lies far outside the other values, and was read as missing in "
                "{count} {count:row|rows}.",
                name=name,
                code=text,
                count=np.count_nonzero(coded),
            )
        )
    return column


def _is_far_below(code: float, others: Floats, count: int) -> bool:
    others = others[~np.isin(others, _GAP_CODES)]
    if len(others) < 2 or 2 * others.min() < code:  # A longitude of -99 among others of -80 is a value.
        return False
    gap = others.min() - code
    spread = others.std()
    if others.min() >= 0:  # Being the only negative value sets it apart, too.
        return bool(count > 1 or gap > spread)
    return bool(gap > _FAR * spread)


def notes_on_cells(column: Column) -> list[Text]:
    """What the user should know about a column that holds both numbers and something else."""
    if column.numbers is None:
        found = [] if column.role is Role.CLASS else [_numbers_in_text(column)]
    else:
        found = [_stray_words(column), _bounds(column), _doubtful_code(column, column.numbers)]
    return [note for note in found if note]


def _stray_words(column: Column) -> Text | None:
    if column.texts is None:
        return None
    codes = set(map(str, _GAP_CODES))
    strays = [row for row in stray_rows(column).tolist() if column.cell(row) not in codes]
    if not strays:
        return None
    return Text(
        "Column “{name}” has {count} {count:cell that is not a number|cells that are not numbers}, read "
        "as missing. The first is {text} in row {row}.",
        name=column.name,
        count=len(strays),
        text=quoted([column.cell(strays[0])]),
        row=strays[0] + 1,
    )


def _bounds(column: Column) -> Text | None:
    if column.texts is None:
        return None
    written = np.flatnonzero(column.texts.astype(np.bool_) & ~column.missing)
    rows = [row for row in written.tolist() if not column.texts[row].isdecimal()]
    if not rows:
        return None
    return Text(
        "Column “{name}” has {count} {count:bound|bounds}, each read as its number: "
        "{text} counts as {number}.",
        name=column.name,
        count=len(rows),
        text=quoted([column.cell(rows[0])]),
        number=float(column.values[rows[0]]),
    )


def _doubtful_code(column: Column, numbers: Floats) -> Text | None:
    if column.role is not Role.FEATURE or (code := float(np.fmax.reduce(numbers))) not in _DOUBTFUL_CODES:
        return None
    others = numbers[numbers < code]
    if len(others) < 2 or _FAR * np.abs(others).max() > code:
        return None
    return Text(
        "In column “{name}”, {code} lies far outside the other values. If it stands for a missing value, "
        "empty those cells.",
        name=column.name,
        code=str(int(code)),
    )


def _numbers_in_text(column: Column) -> Text | None:
    rows = sample_rows(len(column.values), _SAMPLE_ROWS).tolist()
    cells = [column.cell(row) for row in rows]
    if len(cells) > 2 and all(map(_WITH_UNIT.fullmatch, cells)):
        return Text(
            "Column “{name}” was read as text, as its numbers carry a unit, such as “{text}”. "
            "To cluster on it, remove the unit.",
            name=column.name,
            text=cells[0],
        )
    kinds = list(map(kind_of, cells))
    plain = [kind is Kind.NUMBER and "," not in cell for cell, kind in zip(cells, kinds, strict=True)]
    odd = [row for row, cell, is_plain in zip(rows, cells, plain, strict=True) if cell and not is_plain]
    if not odd or _WORDS_FOR_A_NUMBER * kinds.count(Kind.NUMBER) < kinds.count(Kind.WORD):
        return None
    return Text(
        "Column “{name}” was read as text, as it holds cells such as {text} in row {row}.",
        name=column.name,
        text=quoted([column.cell(odd[0])]),
        row=odd[0] + 1,
    )
