"""Small made-up tables on which a method can be followed by hand."""

import numpy as np
from numpy.typing import ArrayLike

from cluster_gui.core.arrays import as_floats
from cluster_gui.core.table import Column, Layout, Role, Table
from cluster_gui.core.text import tr
from cluster_gui.workspace.made_tables import MADE_UP


def _named(
    title: str, names: list[str], features: dict[str, ArrayLike], layout: Layout | None = None
) -> Table:
    columns = [Column(name, Role.FEATURE, as_floats(values)) for name, values in features.items()]
    named = Column(tr("name"), Role.NAME, texts=np.array(names, object))
    return Table((named, *columns), title, notes=(MADE_UP,), declared_layout=layout)


def lettered_points() -> Table:
    features: dict[str, ArrayLike] = {"x": [1, 2, 9, 2, 8, 5, 10, 4, 6], "y": [1, 3, 2, 0, 4, 9, 3, 8, 7]}
    return _named(tr("Nine points"), list("ABCDEFGHI"), features)


def tea_similarities() -> Table:
    names = list("ABCDEF")
    matrix = np.eye(len(names))
    matrix[np.tril_indices(len(names), -1)] = np.array([9, 4, 7, 2, 1, 3, 1, 2, 5, 8, 3, 1, 2, 4, 6]) / 10
    rows: dict[str, ArrayLike] = dict(zip(names, np.maximum(matrix, matrix.T), strict=True))
    return _named(tr("How alike six teas taste"), names, rows, Layout.SIMILARITIES)


def yearly_harvests() -> Table:
    harvests = [3.1, 3.4, 3.0, 3.3, 5.2, 5.6, 5.1, 5.4, 5.5, 3.8, 3.6, 4.0]
    return _named(tr("Twelve harvests"), [str(2011 + year) for year in range(12)], {tr("harvest"): harvests})
