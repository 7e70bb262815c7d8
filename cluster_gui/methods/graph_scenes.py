"""What the methods on a graph of neighbors show and say alike."""

import numpy as np

from cluster_gui.core.arrays import NOISE, Ints
from cluster_gui.core.marks import MOST_MARKS, Links, Mark
from cluster_gui.data.dataset import Dataset


def edge_marks(data: Dataset, these: Ints, those: Ints, labels: Ints | None = None) -> list[Mark]:
    """For edges that are listed from both ends. With `labels`, those between two clusters are dashed."""
    if len(these) > 2 * MOST_MARKS:
        return []
    these, those = these[these < those], those[these < those]
    labels = np.full(len(data), NOISE) if labels is None else labels
    cut = labels[these] != labels[those]
    return [
        Links(data.points[these[~cut]], data.points[those[~cut]], labels[these[~cut]], dashed=False),
        Links(data.points[these[cut]], data.points[those[cut]], np.full(np.count_nonzero(cut), NOISE)),
    ]


def neighbors_alongside(data: Dataset, labels: Ints, point: int, n_neighbors: int) -> tuple[int, int]:
    """How many of a point's nearest are in its cluster, and of how many."""
    [distances] = data.geometry.between([point])
    others = np.delete(np.arange(len(data)), point)
    count = min(n_neighbors, len(others))
    nearest = others[np.argpartition(distances[others], count - 1)[:count]] if count else others
    return int(np.count_nonzero(labels[nearest] == labels[point])), count
