"""Dates that are written as text, such as 2019-03-04, 4/3/19 or 2019年3月4日 08:30."""

import math
import re
from collections.abc import Iterable
from datetime import datetime, timedelta

_DATE = re.compile(
    r"(\d{4}|\d\d?)([-/.年])(\d\d?)[-/.月](\d{4}|\d\d?)日?(?:[ T]+(\d\d?):(\d\d)(?::(\d\d))?[\d.:+Z-]*)?"
)
_EPOCH = datetime(1970, 1, 1)
_PIVOT_YEAR = 69  # Two-digit years from here on are of the 1900s, as in POSIX.
_MONTHS = 12


def is_date(text: str) -> bool:
    return not (math.isnan(to_days(text, day_first=True)) and math.isnan(to_days(text, day_first=False)))


def has_day_first(texts: Iterable[str]) -> bool:
    """For dates that end in the year. If no day above 12 tells, slashes mean the American order."""
    separator = ""
    for parts in filter(None, map(_DATE.fullmatch, texts)):
        if len(parts[1]) < 4 and max(int(parts[1]), int(parts[3])) > _MONTHS:
            return int(parts[1]) > _MONTHS
        separator = parts[2]
    return separator != "/"


def to_days(text: str, *, day_first: bool) -> float:
    """The days since 1970, or NaN if it is no date."""
    if not (parts := _DATE.fullmatch(text)):
        return math.nan
    first, middle, last, hour, minute, second = (int(part or 0) for part in parts.group(1, 3, 4, 5, 6, 7))
    if len(parts[1]) == 4:
        year, month, day = first, middle, last
    elif len(parts[4]) == 4 or (len(parts[4]) == 2 and parts[2] != "."):  # 1.2.10 is a version.
        year = last if len(parts[4]) == 4 else last + (1900 if last >= _PIVOT_YEAR else 2000)
        month, day = (middle, first) if day_first else (first, middle)
    else:
        return math.nan
    try:
        return (datetime(year, month, day, hour, minute, second) - _EPOCH) / timedelta(days=1)
    except ValueError:
        return math.nan


def format_days(days: float) -> str:
    """The date, with the time of day unless that is midnight."""
    first, last = (datetime.min - _EPOCH).days, (datetime.max - _EPOCH).days
    moment = _EPOCH + timedelta(seconds=round(min(max(days, first), last) * 86_400))
    return moment.isoformat(" ").removesuffix(" 00:00:00")
