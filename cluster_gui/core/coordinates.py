"""Latitudes and longitudes: how they are named, where they lie, and how they are written."""

import re
from collections.abc import Iterable

import numpy as np

from cluster_gui.core.arrays import Floats
from cluster_gui.core.text import format_number, format_point

_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])")
_LATITUDE = re.compile(r"(?i)latitud|(?<![a-z])(?:gps)?lat(?![a-z])|breitengrad|[纬緯]度|北[纬緯]")
_LONGITUDE = re.compile(
    r"(?i)longitud(?!in)|(?<![a-z])(?:gps)?(?:lon|long|lng)(?![a-z])|längengrad|[经經経][纬緯]?度|[东東][经經]"
)


def is_named_latitude(name: str) -> bool:
    return bool(_LATITUDE.search(words := _WORD_BREAK.sub(" ", name))) and not _LONGITUDE.search(words)


def is_named_longitude(name: str) -> bool:
    return bool(_LONGITUDE.search(words := _WORD_BREAK.sub(" ", name))) and not _LATITUDE.search(words)


def are_latitudes(values: Floats) -> bool:
    return _lie_within(values, -90, 90)


def are_longitudes(values: Floats) -> bool:
    """They may run from -180 to 180, or from 0 to 360."""
    return _lie_within(values, -180, 360)


def format_place(degrees: Iterable[float]) -> str:
    """To ten meters."""
    return format_point([format_number(round(each, 4), 7) for each in degrees])


def _lie_within(values: Floats, low: float, high: float) -> bool:
    return bool(np.fmin.reduce(values, initial=low) >= low and np.fmax.reduce(values, initial=high) <= high)
