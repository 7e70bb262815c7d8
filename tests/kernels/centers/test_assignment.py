import numpy as np
import pytest
from scipy.spatial.distance import cdist

from cluster_gui.kernels.centers.assignment import center_gaps, nearest_centers
from cluster_gui.kernels.distances import Norm


@pytest.mark.parametrize(
    ("columns", "count"), [(1, 1), (1, 400), (2, 7), (2, 700), (5, 40), (50, 9), (70, 1), (70, 300)]
)
@pytest.mark.parametrize(("p", "metric"), [(2.0, "euclidean"), (1.0, "cityblock"), (np.inf, "chebyshev")])
def test_ties_go_to_the_lowest_center(columns, count, p, metric):
    random = np.random.default_rng(count)
    points, centers = random.integers(30, size=(900, columns)), random.integers(30, size=(count, columns))
    labels, distances = nearest_centers(points, centers, Norm(p))
    table = cdist(points, centers, metric)
    np.testing.assert_array_equal(labels, table.argmin(axis=1))
    np.testing.assert_allclose(distances, table.min(axis=1))


@pytest.mark.parametrize("scale", [1e-100, 1.0, 1e25, 1e100])
def test_calls_too_close_for_single_precision(scale):
    random = np.random.default_rng(0)
    points = random.normal(size=(1000, 64))
    centers = np.repeat(points[:5], 4, axis=0) + 1e-7 * random.normal(size=(20, 64))
    points[500] = centers[7] = 1e20
    labels, distances = nearest_centers(points * scale, centers * scale)
    table = cdist(points, centers)
    np.testing.assert_array_equal(labels, table.argmin(axis=1))
    np.testing.assert_allclose(distances, table.min(axis=1) * scale, rtol=1e-6)


def test_no_points_give_no_labels():
    assert nearest_centers(np.empty((0, 2)), np.ones((3, 2)))[0].shape == (0,)


def test_gaps_are_to_the_nearest_other_center():
    np.testing.assert_array_equal(center_gaps(np.array([[0.0], [3], [3], [10]])), [3, 0, 0, 7])
