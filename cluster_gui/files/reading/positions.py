"""A latitude and a longitude in one cell, such as `30.5883, 104.0688`."""

import re
from collections.abc import Sequence

import numpy as np

from cluster_gui.core.arrays import Floats, sample_rows
from cluster_gui.core.coordinates import are_latitudes, are_longitudes
from cluster_gui.core.progress import checkpoint
from cluster_gui.core.table import Column, Layout, Role
from cluster_gui.core.text import Text
from cluster_gui.files.reading.attempt import Attempt
from cluster_gui.files.reading.cells import POSITION, is_position, to_number
from cluster_gui.files.reading.columns import BATCH_CELLS

_NAME = re.compile(r"(?i)gps|geo|loca|posi|coord|place|lat|位置|坐标|座標|定位|经纬|地点")
_LONGITUDE_FIRST = re.compile(r"(?i)(lon|lng).*lat|经度.*纬度")
_SAMPLED_ROWS = 100
_MOSTLY = 0.8


def names_positions(head: str) -> bool:
    """Whether a text's header has a column for positions, and they stand in brackets below it."""
    header, _, body = head.lstrip().partition("\n")
    is_named = _NAME.search(header) and not re.search(r"[=\d]", header)
    return bool(is_named and (first := re.search(r"\(.*?\)", body)) and is_position(first[0]))


def with_positions_split(columns: Sequence[Column], attempt: Attempt) -> list[Column]:
    """A column of positions gives way to its latitudes and longitudes."""
    split = []
    for column in columns:
        if not (pair := _positions(column, asked=attempt.asked.layout == Layout.PLACES)):
            split.append(column)
            continue
        names = ("纬度", "经度") if re.search(r"[\u4e00-\u9fff]", column.name) else ("latitude", "longitude")
        split += [Column(name, Role.FEATURE, values) for name, values in zip(names, pair, strict=True)]
        attempt.notes.append(
            Text("Column “{name}” was split into a latitude and a longitude.", name=column.name)
        )
    return split


def _positions(column: Column, *, asked: bool) -> tuple[Floats, Floats] | None:
    if column.numbers is not None:
        return None
    sample = list(filter(None, column.values[sample_rows(len(column.values), _SAMPLED_ROWS)]))
    pairs = list(filter(POSITION.fullmatch, sample))
    is_precise = 2 * sum(map(is_position, pairs)) > len(pairs)
    if len(pairs) <= _MOSTLY * len(sample) or not (is_precise or asked):
        return None
    values = np.full((2, len(column.values)), np.nan)
    for row, cell in enumerate(column.values):
        if row % BATCH_CELLS == 0:
            checkpoint()
        if cell and (found := POSITION.fullmatch(cell)):
            values[:, row] = to_number(found[1]), to_number(found[2])
    sides = {cell.rstrip(" )]）")[-1] for cell in pairs}
    is_longitude_first = sides & {"N", "S"} or _LONGITUDE_FIRST.search(column.name)
    first, second = values[::-1] if is_longitude_first and not sides & {"E", "W"} else values
    is_said = asked or _NAME.search(column.name) or sides & set("NSEW")
    if not is_said and are_latitudes(first) and are_latitudes(second):
        return None  # Any two small numbers.
    for latitudes, longitudes in (first, second), (second, first):
        if are_latitudes(latitudes) and are_longitudes(longitudes):
            return latitudes, longitudes
    return None
