"""Messages in the user's language, and numbers as people read them.

A template names its values in braces. `{n:row|rows}` picks a word by the value of `n`. A `context` tells
apart two messages that are equal in English alone.
"""

import math
import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache

import numpy as np

from cluster_gui.core.resources import RESOURCES

LANGUAGES = {"en": "English", "zh_CN": "简体中文"}
PLACEHOLDER = re.compile(r"\{(\w+)(?::([^{}|]*)\|([^{}|]*))?\}")
DASH = "–"

_language = "en"
_override: ContextVar[str | None] = ContextVar("language", default=None)


def language() -> str:
    return _override.get() or _language


def set_language(code: str) -> None:
    global _language
    _language = code


@contextmanager
def speaking(code: str) -> Iterator[None]:
    """Use another language in this thread only, as a report does."""
    token = _override.set(code)
    try:
        yield
    finally:
        _override.reset(token)


@cache
def _catalog(code: str) -> dict[tuple[str, str], str]:
    if code == "en":
        return {}
    import polib

    return {
        (entry.msgid, entry.msgctxt or ""): entry.msgstr
        for entry in polib.pofile(str(RESOURCES / f"{code}.po"))
    }


class Text:
    """A message that is translated when shown, so that it follows a change of language."""

    __slots__ = ("context", "template", "values")

    def __init__(self, template: str, /, *, context: object = "", **values: object) -> None:
        self.context = str(context)
        self.template = template
        self.values = values

    def __str__(self) -> str:
        translated = _catalog(language()).get((self.template, self.context))
        return PLACEHOLDER.sub(self._fill, translated or self.template)

    def __repr__(self) -> str:
        return f"Text({str(self)!r})"

    def _fill(self, placeholder: re.Match[str]) -> str:
        name, singular, plural = placeholder.groups()
        if singular is None:
            return show(self.values[name])
        return str(singular if self.values[name] == 1 else plural)


def tr(template: str, /, **values: object) -> str:
    """A message, translated now."""
    return str(Text(template, **values))


def show(value: object) -> str:
    """A value in a message: an array is a point, a list an enumeration, a tuple a run of sentences."""
    match value:
        case float() | np.floating():
            return format_number(float(value))
        case int() | np.integer():
            return f"{value:,}" if abs(int(value)) >= 10_000 else str(value)
        case np.ndarray():
            return format_point(value.tolist())
        case list():
            return tr(", ").join(map(show, value))
        case tuple():
            return (" " if language() == "en" else "").join(map(show, value))
        case _:
            return str(value)


def printable(text: str) -> str:
    """A blank for each character that would steer a terminal, or that XML cannot hold."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]", " ", text)


def format_number(value: float, digits: int = 4) -> str:
    """`digits` significant digits, but never fewer than the whole part, so timestamps stay apart."""
    if math.isnan(value):
        return DASH
    if 10 ** (digits - 1) <= abs(value) < 1e15:
        return f"{value:.0f}"
    return f"{value + 0.0:.{digits}g}"


def format_point(coordinates: Sequence[float | str], limit: int = 6) -> str:
    shown = [each if isinstance(each, str) else format_number(each) for each in coordinates[:limit]]
    return f"({', '.join(shown)}{', …' if len(coordinates) > limit else ''})"


def shown_width(text: str) -> int:
    """In a font of fixed width, where a Chinese character takes two places."""
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in text)
