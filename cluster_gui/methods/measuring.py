"""Rows measured against centers Z1, Z2, ...: the sentences, marks and tables that replays make of it."""

from collections.abc import Callable, Sequence

import numpy as np

from cluster_gui.core.arrays import Floats, Ints
from cluster_gui.core.marks import Highlight, Links, Mark
from cluster_gui.core.parameters import Points, Purpose
from cluster_gui.core.text import Text
from cluster_gui.data.dataset import TABLE_ROWS, Dataset
from cluster_gui.kernels.distances import TIE
from cluster_gui.methods.center_scenes import center_marks, center_name, point_table
from cluster_gui.methods.steps import StepTable

FIRST = Points(
    Text("First center"),
    Text("The row nearest to this point is the first center. Left out, it is the first row."),
    single=True,
    purpose=Purpose.FIRST_CENTER,
)
_MOST_CIRCLES = 300
_MOST_QUOTED = 6


def first_center(data: Dataset, first: Sequence[float] | None, taken: Ints | None = None) -> int:
    """The free row nearest to the point `first`, by plain distance if that point has no direction."""
    if first is None:
        return 0
    distances = data.geometry.distances(np.array([first]), data.points)[0]
    if np.isnan(distances[0]):
        distances = np.linalg.norm(data.points - first, axis=1)
    if taken is not None:
        distances[taken] = np.inf
    return int((distances <= distances.min() * (1.0 + TIE)).argmax())


def threshold_marks(data: Dataset, centers: Floats, threshold: float = 0.0) -> list[Mark]:
    """The centers, each with its circle where that shows the threshold truly."""
    if threshold and len(centers) <= _MOST_CIRCLES:
        return data.geometry.balls(centers, np.arange(len(centers)), threshold) + center_marks(centers)
    return center_marks(centers)


def measuring_marks(point: Floats, centers: Floats, distances: Floats) -> list[Mark]:
    """A ring on the point, and its distances to the centers that `quote_distances` names."""
    quoted = _quoted(distances)
    lines = Links(np.tile(point, (len(quoted), 1)), centers[quoted], quoted, distances[quoted])
    return [lines, Highlight(point[None])]


def quote_distances(name: str, distances: Floats, naming: Callable[[int], str] = center_name) -> Text:
    parts = [
        Text("{distance} from {center}", distance=distances[center], center=naming(center))
        for center in _quoted(distances)
    ]
    if len(parts) < len(distances):
        return Text("{point} is {distances}, and no nearer to the rest.", point=name, distances=parts)
    return Text("{point} is {distances}.", point=name, distances=parts)


def _quoted(distances: Floats) -> Ints:
    return np.sort(np.argsort(distances, kind="stable")[:_MOST_QUOTED])


def nearest_center_reason(data: Dataset, centers: Floats, point: int, label: int) -> Text:
    return Text(
        "{measured} The nearest is {center}, so it is in cluster {cluster}.",
        measured=quote_distances(data.name(point), data.geometry.distances(data.points[[point]], centers)[0]),
        center=center_name(label),
        cluster=label + 1,
    )


def distances_table(data: Dataset, centers: Floats, labels: Ints) -> StepTable | None:
    if len(data) > TABLE_ROWS:
        return None
    return point_table(
        Text("Distances to the centers"), data, data.geometry.distances(data.points, centers), labels
    )
