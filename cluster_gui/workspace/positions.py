"""A pixel's position as a feature beside its bands, with one weight for both axes."""

import math

from cluster_gui.analysis.pixels import band_range
from cluster_gui.core.table import Column, Role, Table
from cluster_gui.workspace.document import Document


def position_share(document: Document) -> float:
    """How much the picture's longer side counts, as a share of a band's range. It is 0 if it does not."""
    x, _ = _positions(document.table)
    if x.role is not Role.FEATURE:
        return 0.0
    return round(math.sqrt(document.preparation.weight_of(x)) / _range_per_pixel(document.table), 2)


def with_position_share(document: Document, share: float) -> Document:
    table, positions = document.table, _positions(document.table)
    weight = float(f"{(share * _range_per_pixel(table)) ** 2:.4g}") if share else 1.0
    table = table.with_role(positions, Role.FEATURE if share else Role.IGNORED)
    return document.with_data(table, document.preparation.with_weight(positions, weight))


def _positions(table: Table) -> tuple[Column, ...]:
    assert table.picture
    return table.columns[table.picture.bands :][:2]


def _range_per_pixel(table: Table) -> float:
    assert table.picture
    low, high = band_range(table, 0)
    return (high - low) / max(table.picture.height, table.picture.width)
