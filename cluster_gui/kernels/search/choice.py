"""Whether a search is done sooner on a k-d tree or by matrix products over all pairs.

It is decided by how many pairs a tree rules out, never by a clock, so that results repeat.
"""

import math
from collections.abc import Callable

import numpy as np

from cluster_gui.core.arrays import Floats, sample_rows
from cluster_gui.core.progress import checkpoint
from cluster_gui.kernels.all_pairs import LONG_ROW, pair_cost
from cluster_gui.kernels.distances import EUCLIDEAN, Norm
from cluster_gui.kernels.search.kdtree import KDTree, build_tree
from cluster_gui.kernels.search.neighbors import nearest_neighbors

# For each kind of search, the most that products may lag at finding neighbors and still be the faster at it.
RADII = 0.2  # A tree stops as soon as a point has enough neighbors.
NEIGHBORS = 0.6
SPANNING = 2.5  # A tree searches again in every round.

_FEWEST_COLUMNS, _FEWEST_ROWS = 7, 600  # Below either, the tree wins, unless the rows are long.
# Before so brief a search, or in so many columns, a trial on a sample is all that is worth its time.
_BRIEF_SECONDS, _MANY_COLUMNS = 0.5, 100
_SAMPLE_ROWS, _HOPELESS_SHARE = 1024, 0.7
_TRIAL_QUERIES, _TRIAL_NEIGHBORS, _TRIAL_LEAF = 32, 10, 64


def lag_of_products(points: Floats, norm: Norm, tree: Callable[[], KDTree] | None = None) -> float:
    """How many times as long as a tree they would take to find every point's neighbors.

    `tree` gives that of the points, if the caller would keep it.
    """
    rows, columns = points.shape
    if not _may_screen(rows, columns, norm):
        return math.inf
    if rows < _FEWEST_ROWS:
        return 0.0
    seconds = _screening_seconds(rows, columns)
    hasty = seconds < _BRIEF_SECONDS or columns > _MANY_COLUMNS
    if (
        hasty
        and _compared_share(build_tree(points[sample_rows(rows, _SAMPLE_ROWS)], _TRIAL_LEAF))
        > _HOPELESS_SHARE
    ):
        return 0.0
    share = _compared_share(tree() if tree else build_tree(points, _TRIAL_LEAF))
    return seconds / _tree_seconds(rows, columns, rows * share, norm)


def search_seconds(rows: int, columns: int, neighbors: int, norm: Norm) -> float:
    """A rough time for finding each row's neighbors on two cores. It calls no kernel."""
    compared = min(
        rows, (neighbors + 32) * 2.2 ** min(columns, 30)
    )  # Each column lets a tree rule out fewer.
    seconds = _tree_seconds(rows, columns, compared, norm)
    if _may_screen(rows, columns, norm):
        seconds = min(seconds, _screening_seconds(rows, columns))
    return seconds / 2 + rows * (5e-7 + columns * 2e-8)


def _may_screen(rows: int, columns: int, norm: Norm) -> bool:
    return norm.p == 2.0 and columns >= _FEWEST_COLUMNS and (rows >= _FEWEST_ROWS or columns >= LONG_ROW)


def _compared_share(tree: KDTree) -> float:
    """Of all points, those with which a search on the tree compares each."""
    queries = tree.points[sample_rows(len(tree.points), _TRIAL_QUERIES)]
    radii = nearest_neighbors(tree, queries, _TRIAL_NEIGHBORS, EUCLIDEAN)[0][:, -1]
    low, high = tree.low[tree.first_leaf :], tree.high[tree.first_leaf :]
    reached = 0
    for query, radius in zip(queries, radii, strict=True):
        checkpoint()
        # A box that only touches is skipped, as among duplicates.
        gaps = np.linalg.norm(query.clip(low, high) - query, axis=1)
        reached += max(1, int(np.count_nonzero(gaps < radius)))
    return reached / (len(queries) * len(low))


def _tree_seconds(rows: int, columns: int, compared: float, norm: Norm) -> float:
    return rows * compared * (pair_cost(columns, norm) + 2) * 2.5e-10


def _screening_seconds(rows: int, columns: int) -> float:
    return rows**2 * (columns + 60) * 0.45e-11
