"""How a table was read, as plain data."""

import math
from typing import Any

import numpy as np

from cluster_gui.core.table import Column, Table


def describe(table: Table) -> dict[str, Any]:
    """The object that `inspect --json` prints."""
    return {
        "rows": len(table),
        "layout": table.layout.value,
        "sheets": list(table.source.sheets) if table.source else [],
        "columns": [
            {
                "name": column.name,
                "kind": "text" if column.numbers is None else "number",
                "measure": column.measure.value,
                "role": column.role.value,
                "missing": int(column.missing.sum()),
                "mean": _mean(column),
            }
            for column in table.columns
        ],
    }


def _mean(column: Column) -> float | None:
    if column.numbers is None or not len(known := column.numbers[~column.missing]):
        return None
    with np.errstate(all="ignore"):
        mean = float(known.mean())
    return mean if math.isfinite(mean) else None
