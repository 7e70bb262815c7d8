import numpy as np
import pytest
from scipy.spatial.distance import cdist

from cluster_gui import UserError
from cluster_gui.data.dataset import Dataset
from cluster_gui.data.normed import measure
from cluster_gui.kernels.distances import distance_table
from cluster_gui.kernels.search.kdtree import build_tree
from cluster_gui.kernels.search.neighbors import nearest_neighbors
from cluster_gui.methods.common_parameters import METRIC


def scipy_distances(points, metric):
    options = {"minkowski": {"p": 3.5}, "mahalanobis": {"VI": np.linalg.inv(np.cov(points.T))}}
    return cdist(points, points, metric.replace("manhattan", "cityblock"), **options.get(metric, {}))


@pytest.mark.parametrize("metric", METRIC.options)
@pytest.mark.parametrize("columns", [3, 11])
def test_distances_and_neighbors_equal_scipys(metric, columns):
    points = np.random.default_rng(columns).normal(size=(300, columns)) * np.arange(1, columns + 1)
    space, mapped = measure(Dataset.of(points), metric, 3.5)
    expected = scipy_distances(points, metric)
    np.testing.assert_allclose(distance_table(mapped, mapped, space.norm), expected, atol=1e-12)
    distances, rows = nearest_neighbors(build_tree(mapped, 8), mapped, 5, space.norm)
    np.testing.assert_allclose(distances, np.sort(expected)[:, :5], atol=1e-12)
    np.testing.assert_array_equal(rows, np.argsort(expected)[:, :5])


@pytest.mark.parametrize("p", range(3, 10))
@pytest.mark.parametrize("unit", [1.0, 1e-60, 1e60])
def test_whole_powers_equal_scipys_in_any_units(p, unit):
    points = np.random.default_rng(p).normal(size=(100, 5))
    space, mapped = measure(Dataset.of(points * unit), "minkowski", p)
    expected = cdist(points, points, "minkowski", p=p) * unit
    np.testing.assert_allclose(distance_table(mapped, mapped, space.norm), expected, rtol=1e-12)
    np.testing.assert_allclose(
        nearest_neighbors(build_tree(mapped, 8), mapped, 4, space.norm)[0],
        np.sort(expected)[:, :4],
        rtol=1e-12,
    )


def test_a_high_power_neither_overflows_nor_vanishes():
    space, mapped = measure(Dataset.of([[0, 0], [1e-9, 1e-9], [1e9, 1e9]]), "minkowski", 100)
    np.testing.assert_allclose(
        distance_table(mapped, mapped, space.norm)[0], np.array([0, 1e-9, 1e9]) * 2**0.01
    )


@pytest.mark.parametrize(("metric", "row"), [("cosine", [0, 0, 0]), ("correlation", [0.1, 0.1, 0.1])])
def test_a_row_without_a_distance_is_named(metric, row):
    with pytest.raises(UserError, match="Row 2"):
        measure(Dataset.of([[1, 2, 4], row]), metric)
