"""The rows and the features, each in the order of a tree of its own."""

from dataclasses import dataclass

import numpy as np

from cluster_gui.algorithms import find_algorithm
from cluster_gui.core.arrays import AnyArray, Floats, Ints, as_floats, sample_rows
from cluster_gui.core.progress import portion
from cluster_gui.data.components import principal_components
from cluster_gui.data.dataset import Dataset
from cluster_gui.methods.driver import run
from cluster_gui.methods.result import Result

MOST_LEAVES = 20_000
_MOST_CELLS = 40_000_000
_MOST_PRODUCTS = 4e9  # Pairs of leaves times their coordinates: a few seconds.
_FEWEST_COMPONENTS = 10


@dataclass(frozen=True, eq=False)
class TwoWay:
    points: Ints  # Those shown, which are the leaves of `row_tree`.
    axes: Ints  # The same for `column_tree`.
    scores: AnyArray  # By point and axis, standardized down each axis.
    row_tree: Floats
    column_tree: Floats


def cluster_both_ways(result: Result) -> TwoWay | None:
    """The rows keep the method's tree if it has one. Other trees are Ward's. None without two of each."""
    data = result.data
    axes = np.flatnonzero(np.ptp(data.points, axis=0) > 0)
    if len(axes) < 2:
        return None
    if len(axes) > MOST_LEAVES:
        axes = np.sort(np.argsort(-data.points.var(axis=0), kind="stable")[:MOST_LEAVES])
    points = sample_rows(len(data), min(MOST_LEAVES, _MOST_CELLS // len(axes)))
    values = data.points[np.ix_(points, axes)]
    values -= values[0].copy()
    values /= np.abs(values).max() or 1.0  # The squares of tiny values would vanish.
    own_tree = result.tree if len(points) == len(data) else None
    with portion(0, 0.5):
        row_tree = _ward(values) if own_tree is None else own_tree
    values -= values.mean(axis=0)
    spreads = values.std(axis=0)
    values /= np.where(spreads > 0, spreads, 1.0)
    with portion(0.5, 1):
        column_tree = _ward(as_floats(values.T))
    return TwoWay(points, axes, values.astype(np.float32), row_tree, column_tree)


def _ward(leaves: Floats) -> Floats:
    """On the leaves' principal components, if all their coordinates would take too long."""
    affordable = max(_FEWEST_COMPONENTS, int(_MOST_PRODUCTS / len(leaves) ** 2))
    if leaves.shape[1] > affordable:
        leaves = principal_components(leaves, affordable).scores(leaves)
    tree = run(find_algorithm("agglomerative")(), Dataset.of(leaves)).tree
    assert tree is not None
    return tree
