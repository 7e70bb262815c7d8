"""Setting a parameter's points by hand: on the plot, from rows, or from another result. In original units."""

import numpy as np

from cluster_gui.core.arrays import AnyArray, Ints, as_floats
from cluster_gui.core.errors import UserError
from cluster_gui.core.parameters import Points
from cluster_gui.core.table import Role
from cluster_gui.core.text import tr
from cluster_gui.data.lexicons import gaps_of
from cluster_gui.data.row_names import rows_named
from cluster_gui.methods.result import Result
from cluster_gui.workspace.document import Document

MOST_POINTS = 1000


def given_points(document: Document) -> dict[str, AnyArray]:
    """The points that parameters hold, by the parameter's name, if they fit the features."""
    features, algorithm = len(document.table.having(Role.FEATURE)), document.algorithm
    names = [name for name, parameter in algorithm.parameters().items() if isinstance(parameter, Points)]
    given = {name: np.array(value, object, ndmin=2) for name in names if (value := getattr(algorithm, name))}
    given = {name: _positions(document, points) for name, points in given.items()}
    return {name: points for name, points in given.items() if points.shape[1] == features}


def _positions(document: Document, points: AnyArray) -> AnyArray:
    """The points, or those of the rows that they name. The run says what is wrong with a name."""
    try:
        rows = rows_named(document.table, points.tolist())
        return points if rows is None else points_of_rows(document, rows).astype(object)
    except UserError:
        return points[:, :0]


def with_points(document: Document, name: str, points: AnyArray) -> Document:
    """A parameter that holds one point takes the last."""
    parameter = document.algorithm.parameters()[name]
    if len(points) > MOST_POINTS:
        raise UserError(tr("At most {count} points can be given by hand.", count=MOST_POINTS))
    single = isinstance(parameter, Points) and parameter.single
    return document.with_values(**{name: (points[-1] if single else points) if len(points) else None})


def points_of_rows(document: Document, rows: Ints) -> AnyArray:
    features = [column.take(rows) for column in document.table.having(Role.FEATURE)]
    if any(gaps_of(column).any() for column in features):
        raise UserError(tr("A row with a missing value cannot be a center."))
    return np.column_stack([(each.as_texts() if each.is_categorical else each).values for each in features])


def centers_of(result: Result) -> AnyArray:
    """Its centers, or else its clusters' means and modes, without the digits that are only rounding."""
    centers = result.center_values
    if centers is None:
        centers = result.data.typical_values(result.labels, result.cluster_count)
    rounded = [[float(f"{value:.12g}") for value in center] for center in centers[: MOST_POINTS + 1]]
    return result.data.encoding.cells(as_floats(rounded).reshape(-1, len(result.data.features)))
