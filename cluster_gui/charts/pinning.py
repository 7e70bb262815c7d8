"""Marks on axes that are not linear, such as an embedding, which has places for the rows alone."""

from collections.abc import Sequence
from dataclasses import replace

from cluster_gui.core.arrays import Floats, as_floats, as_ints
from cluster_gui.core.marks import Centers, Highlight, Links, Mark, Symbols
from cluster_gui.data.dataset import Dataset
from cluster_gui.data.fingerprints import fingerprints_of
from cluster_gui.data.projection import EmbeddedAxis, Plane


def placeable_marks(marks: Sequence[Mark], plane: Plane) -> Sequence[Mark]:
    """Those that have a true place. Where the plane has no weights, each position becomes a table row."""
    unweighted = [axis.key for axis in plane.axes if axis.weights is None]
    if not unweighted:
        return marks
    if plane.decodes:  # On a category's axis, a row is not drawn at its own position.
        kinds = Centers if plane.x.levels or plane.y.levels else Centers | Symbols | Highlight | Links
        return [mark for mark in marks if isinstance(mark, kinds)]
    # Equal points share their place in an embedding, but not in a column that is no feature.
    if plane.data is None or not all(isinstance(key, EmbeddedAxis) for key in unweighted):
        return ()
    return [pinned for mark in marks if (pinned := _pinned(mark, plane.data))]


def plotted(positions: Floats, plane: Plane) -> tuple[Floats, Floats]:
    """Where the positions of a placeable mark are, on the plane's two axes."""
    if plane.weights is None and not plane.decodes:
        rows = as_ints(positions[:, 0])
        return plane.x.values[rows], plane.y.values[rows]
    x, y = plane.place(positions).T
    return x, y


def _pinned(mark: Mark, data: Dataset) -> Mark | None:
    def rows_at(positions: Floats) -> Floats | None:
        points = fingerprints_of(data).find(positions)
        return None if points is None else as_floats(data.rows[points, None])

    match mark:
        case Links():
            starts, ends = rows_at(mark.starts), rows_at(mark.ends)
            return None if starts is None or ends is None else replace(mark, starts=starts, ends=ends)
        case Centers() | Symbols() | Highlight() if (rows := rows_at(mark.positions)) is not None:
            return replace(mark, positions=rows)
    return None
