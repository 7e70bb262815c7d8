"""Taking a table for another kind of data, or turning it on its side."""

from dataclasses import replace
from typing import Any

from cluster_gui.core.memo import once_per_object
from cluster_gui.core.table import Layout, Role, Table
from cluster_gui.core.windows import reachable
from cluster_gui.data.sequences import is_sequence
from cluster_gui.files.reading.assembly import transposed
from cluster_gui.files.reading.opening import read_table, read_text
from cluster_gui.files.reading.problems import AmbiguousTable


@once_per_object
def other_layout(table: Table) -> Layout | None:
    """What else it may well be. DISTANCES stands for whichever matrix the reader finds."""
    if table.layout is not Layout.POINTS:
        return Layout.POINTS if table.layout.has_own_units else None
    if table.coordinates:
        return Layout.PLACES
    features = table.having(Role.FEATURE)
    if len(features) != len(table) or len(table) <= 2:
        return None
    has_zeros = all(column.cell(row) == "0" for row, column in enumerate(features))
    return Layout.DISTANCES if has_zeros or table.declared_layout is Layout.POINTS else None


def invites_transposing(table: Table) -> bool:
    """Whether it is wide, or has been transposed. A drawing's first point does not make it wide."""
    if table.source and table.source.used.transpose:
        return True
    is_wide = table.layout is Layout.POINTS and len(table.having(Role.FEATURE)) > len(table) > 0
    return (is_wide and table.source is not None) or is_sequence(table)


def in_other_layout(table: Table) -> Table:
    """For workers. A matrix is read again if it can be, as the reader has completed it."""
    if other_layout(table) is Layout.POINTS:
        return _read_again(table, layout=Layout.POINTS.value) or table.with_layout(Layout.POINTS)
    try:
        again = _read_again(table, layout=None)
    except AmbiguousTable:
        again = None
    if again and again.layout.is_matrix:
        return again
    is_zero = table.having(Role.FEATURE)[0].cell(0) in ("", "0")
    return table.with_layout(Layout.DISTANCES if is_zero else Layout.SIMILARITIES)


def turned(table: Table) -> Table:
    """For workers. The way back is to read the file again, which loses nothing."""
    source = table.unedited_source
    if source and source.used.transpose:
        return _read_again(table, transpose=False) or transposed(table)
    if source:
        asked, used = (replace(each, transpose=True) for each in (source.asked, source.used))
        source = replace(source, asked=asked, used=used)
    return replace(transposed(table), source=source)


def _read_again(table: Table, **changes: Any) -> Table | None:
    source = table.unedited_source
    if source is None or not (source.path is None or reachable(source.path).is_file()):
        return None
    options = vars(replace(source.asked, **changes))
    return read_table(source.path, **options) if source.path else read_text(source.text, **options)
