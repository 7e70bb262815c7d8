"""Whether neighbors are found sooner on a k-d tree or by matrix products over all pairs."""

import numpy as np

from cluster_gui.core.arrays import Floats, sample_rows
from cluster_gui.core.progress import checkpoint
from cluster_gui.kernels.distances import EUCLIDEAN, Norm
from cluster_gui.kernels.search.kdtree import build_tree
from cluster_gui.kernels.search.neighbors import nearest_neighbors

_FEWEST_COLUMNS, _FEWEST_ROWS = 7, 600  # Below either, the tree always wins.
_SURE_COLUMNS, _BRIEF_SECONDS = 24, 0.5  # With that many columns, so brief a search is not worth a trial.
_TRIAL_QUERIES, _TRIAL_NEIGHBORS = 64, 10
_TRIAL_LEAF = 64


def prefers_products(points: Floats, norm: Norm) -> bool:
    """Decided by how many pairs a tree would rule out, never by a clock, so that results repeat."""
    rows, columns = points.shape
    if norm.p != 2.0 or columns < _FEWEST_COLUMNS or rows < _FEWEST_ROWS:
        return False
    if columns >= _SURE_COLUMNS and _screening_seconds(rows, columns) < _BRIEF_SECONDS:
        return True
    return _screening_seconds(rows, columns) < _tree_seconds(rows, columns, _compared(points))


def _compared(points: Floats) -> float:
    """With how many points a search on the tree compares each."""
    tree, queries = build_tree(points, _TRIAL_LEAF), points[sample_rows(len(points), _TRIAL_QUERIES)]
    radii = nearest_neighbors(tree, queries, _TRIAL_NEIGHBORS, EUCLIDEAN)[0][:, -1]
    low, high = tree.low[tree.first_leaf :], tree.high[tree.first_leaf :]
    shares = []
    for query, radius in zip(queries, radii, strict=True):
        checkpoint()
        shares.append(np.mean(np.linalg.norm(query.clip(low, high) - query, axis=1) <= radius))
    return float(np.mean(shares)) * len(points)


def _tree_seconds(rows: int, columns: int, compared: float) -> float:
    return rows * compared * (columns + 4) * 1.5e-10


def _screening_seconds(rows: int, columns: int) -> float:
    return rows**2 * (columns + 16) * 1e-11
