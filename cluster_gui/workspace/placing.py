"""Setting a parameter's points by hand: on the plot, from rows, or from another result. In original units."""

import numpy as np

from cluster_gui.core.arrays import Floats, Ints, as_floats
from cluster_gui.core.errors import UserError
from cluster_gui.core.parameters import Points
from cluster_gui.core.table import Role
from cluster_gui.core.text import tr
from cluster_gui.kernels.labels import cluster_means
from cluster_gui.methods.result import Result
from cluster_gui.workspace.document import Document

MOST_POINTS = 1000


def given_points(document: Document) -> dict[str, Floats]:
    """The points that parameters hold, by the parameter's name, if they fit the features."""
    features, algorithm = len(document.table.having(Role.FEATURE)), document.algorithm
    names = [name for name, parameter in algorithm.parameters().items() if isinstance(parameter, Points)]
    given = {name: as_floats(np.atleast_2d(value)) for name in names if (value := getattr(algorithm, name))}
    return {name: points for name, points in given.items() if points.shape[1] == features}


def with_points(document: Document, name: str, points: Floats) -> Document:
    """A parameter that holds one point takes the last."""
    parameter = document.algorithm.parameters()[name]
    if len(points) > MOST_POINTS:
        raise UserError(tr("At most {count} points can be given by hand.", count=MOST_POINTS))
    single = isinstance(parameter, Points) and parameter.single
    return document.with_values(**{name: (points[-1] if single else points) if len(points) else None})


def points_of_rows(document: Document, rows: Ints) -> Floats:
    points = as_floats(
        np.column_stack([column.values[rows] for column in document.table.having(Role.FEATURE)])
    )
    if np.isnan(points).any():
        raise UserError(tr("A row with a missing value cannot be a center."))
    return points


def centers_of(result: Result) -> Floats:
    """Its centers, or else its clusters' means, without the digits that are only rounding."""
    centers = result.centers
    if centers is None:
        centers = result.data.encoding.decode(
            cluster_means(result.data.points, result.labels, result.cluster_count)[0]
        )
    return as_floats([[float(f"{value:.12g}") for value in center] for center in centers[: MOST_POINTS + 1]])
