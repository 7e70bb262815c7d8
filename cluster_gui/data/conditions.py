"""Conditions on rows, such as “age >= 30”. They are compared, and never evaluated as code."""

import operator
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from cluster_gui.core.arrays import Flags
from cluster_gui.core.errors import UserError
from cluster_gui.core.table import Column, Measure
from cluster_gui.core.text import tr
from cluster_gui.data.lexicons import encode_classes, lexicon_of

OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_SPELLINGS = {"==": "=", "<>": "!=", "≠": "!=", "≤": "<=", "≥": ">="}
_NARROW = str.maketrans("＝！＜＞", "=!<>")
_OPERATOR = r"[<>!=＜＞！＝][=＝]|<>|[<>=＜＞＝≠≤≥]"
_QUOTED = r"\"[^\"]*\"|'[^']*'|“[^”]*”"
# A name may hold an operator's sign itself, so quotes decide first, and then blanks around the operator.
_FORMS = [
    re.compile(form, re.DOTALL)
    for form in (
        rf"({_QUOTED})\s*({_OPERATOR})(.+)",
        rf"(.+?)\s({_OPERATOR})\s(.+)",
        rf"(.+?)({_OPERATOR})(.+)",
    )
]
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?")


@dataclass(frozen=True)
class Condition:
    """A column, one of `OPERATORS`, and a value as it was typed."""

    column: str
    operator: str
    value: str

    @classmethod
    def parse(cls, text: object) -> Self:
        for form in _FORMS if isinstance(text, str) else ():
            if parts := form.fullmatch(str(text).strip()):
                sign = parts[2].translate(_NARROW)
                return cls(_unquoted(parts[1]), _SPELLINGS.get(sign, sign), _unquoted(parts[3]))
        raise UserError(
            tr(
                "“{text}” is no condition. Write a column, one of = != < <= > >=, and a value, "
                "such as age >= 30.",
                text=str(text)[:60],
            )
        )

    def __str__(self) -> str:
        return f"{_quoted(self.column)} {self.operator} {_quoted(self.value)}"

    def holds(self, column: Column) -> Flags:
        """For each row. An empty cell meets no condition."""
        compare, rows = OPERATORS[self.operator], np.arange(len(column.values))
        equates = self.operator in ("=", "!=")
        is_long_code = equates and column.texts is not None and self.value in column.texts
        if column.numbers is not None and self.number is not None and not (column.order or is_long_code):
            return np.asarray(compare(column.numbers, self.number) & ~column.missing)
        if equates and column.texts is not None and column.measure is not Measure.DATE:
            codes, cells = encode_classes(column)
            return np.array([*(compare(cell, self.value) for cell in cells), False])[codes]  # Gaps are -1.
        if column.order or (column.numbers is None and column.measure is not Measure.CATEGORY):
            lexicon = lexicon_of(column, rows)
            assert lexicon is not None
            numbers = lexicon.read(column, rows)
            return np.asarray(compare(numbers, lexicon.number(self.value)) & ~np.isnan(numbers))
        if column.numbers is None:
            raise UserError(
                tr("Column “{name}” holds text with no order, so it takes only = and !=.", name=column.name)
            )
        raise UserError(
            tr("Column “{name}” holds numbers, and “{value}” is none.", name=column.name, value=self.value)
        )

    @property
    def number(self) -> float | None:
        try:
            number = float(self.value.replace(",", "") if _GROUPED.fullmatch(self.value) else self.value)
        except ValueError:
            return None
        return None if np.isnan(number) else number


def _unquoted(text: str) -> str:
    text = text.strip()
    return text[1:-1] if re.fullmatch(_QUOTED, text) else text


def _quoted(text: str) -> str:
    if text and text == _unquoted(text) and not re.search(_OPERATOR, text):
        return text
    quotes = next((pair for pair in ('""', "''") if pair[0] not in text), "“”")
    return quotes[0] + text + quotes[1]
