import numpy as np
import pytest
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from cluster_gui.kernels.distances import EUCLIDEAN
from cluster_gui.kernels.search.kdtree import build_tree
from cluster_gui.kernels.search.neighbors import nearest_neighbors
from cluster_gui.kernels.search.vicinity import count_neighbors

RANDOM = np.random.default_rng(0)
SHAPES = {
    "one point": np.ones((1, 3)),
    "few": RANDOM.normal(size=(7, 2)),
    "large": RANDOM.normal(size=(20_001, 2)),
    "sorted": np.arange(9000.0)[:, None],
    "duplicates": RANDOM.integers(3, size=(9000, 3)).astype(float),
    "equal": np.ones((500, 2)),
    "wide": RANDOM.normal(size=(300, 40)),
}
pytestmark = pytest.mark.parametrize("points", SHAPES.values(), ids=SHAPES)


@pytest.mark.parametrize("leaf_size", [2, 32])
def test_boxes_are_tight_and_siblings_lie_apart(points, leaf_size):
    tree = build_tree(points, leaf_size)
    np.testing.assert_array_equal(np.sort(tree.order), np.arange(len(points)))
    np.testing.assert_array_equal(tree.points, points[tree.order])
    np.testing.assert_array_equal(tree.axes.T, tree.points)
    assert 1 <= min(sizes := (tree.stop - tree.start)[tree.first_leaf :]) <= max(sizes) <= leaf_size
    assert (tree.high[2::2] <= tree.low[3::2]).any(axis=1).all()
    for node in range(1, len(tree.start), 1 + len(tree.start) // 200):
        inside = tree.points[tree.start[node] : tree.stop[node]]
        np.testing.assert_array_equal(
            [tree.low[node], tree.high[node]], [inside.min(axis=0), inside.max(axis=0)]
        )


def test_nearest_neighbors_equal_scipys(points):
    count, queries = min(6, len(points)), points[:200] + 0.25
    distances, rows = nearest_neighbors(build_tree(points), queries, count, EUCLIDEAN)
    np.testing.assert_allclose(distances, KDTree(points).query(queries, range(1, count + 1))[0])
    np.testing.assert_allclose(np.linalg.norm(points[rows] - queries[:, None], axis=2), distances)


def test_neighbors_are_counted_exactly_up_to_enough(points):
    tree = build_tree(points)
    expected = (cdist(tree.points[::50], points, "cityblock") <= 1).sum(axis=1)
    counts = count_neighbors(tree, 1.0, 1.0, 900)[0][::50]
    np.testing.assert_array_equal(np.minimum(counts, 900), np.minimum(expected, 900))
