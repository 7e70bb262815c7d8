import numpy as np
import pytest
from scipy.spatial.distance import cdist

from cluster_gui import UserError
from cluster_gui.data.dataset import Dataset
from cluster_gui.data.distances import find_distance
from tests.support import SCIPY_METRICS


def fitted(points, metric, p=2.0):
    return find_distance(metric, p).fit(Dataset.of(points))


def scipy_distances(points, metric):
    options = {"minkowski": {"p": 3.5}, "mahalanobis": {"VI": np.linalg.inv(np.cov(points.T))}}
    return cdist(points, points, metric.replace("manhattan", "cityblock"), **options.get(metric, {}))


@pytest.mark.parametrize("metric", SCIPY_METRICS)
@pytest.mark.parametrize("columns", [3, 11])
def test_distances_and_neighbors_equal_scipys(metric, columns):
    points = np.random.default_rng(columns).normal(size=(400, columns)) * np.arange(1, columns + 1)
    geometry = fitted(points, metric, 3.5)
    expected = scipy_distances(points, metric)
    np.testing.assert_allclose(geometry.table(), expected, atol=1e-12)
    np.testing.assert_allclose(geometry.between([7, 2], np.arange(9)), expected[[7, 2], :9], atol=1e-12)
    distances, rows = geometry.search().neighbors(5, np.arange(400))
    np.testing.assert_allclose(distances, np.sort(expected)[:, :5], atol=1e-12)
    np.testing.assert_array_equal(rows, np.argsort(expected)[:, :5])


@pytest.mark.parametrize("p", range(3, 10))
@pytest.mark.parametrize("unit", [1.0, 1e-60, 1e60])
def test_whole_powers_equal_scipys_in_any_units(p, unit):
    points = np.random.default_rng(p).normal(size=(400, 5))
    geometry = fitted(points * unit, "minkowski", p)
    expected = cdist(points, points, "minkowski", p=p) * unit
    np.testing.assert_allclose(geometry.table(), expected, rtol=1e-12)
    np.testing.assert_allclose(
        geometry.search().neighbors(4, np.arange(400))[0],
        np.sort(expected)[:, :4],
        rtol=1e-12,
    )


def test_a_high_power_neither_overflows_nor_vanishes():
    geometry = fitted([[0, 0], [1e-9, 1e-9], [1e9, 1e9]], "minkowski", 100)
    np.testing.assert_allclose(geometry.table()[0], np.array([0, 1e-9, 1e9]) * 2**0.01)


@pytest.mark.parametrize(("metric", "row"), [("cosine", [0, 0, 0]), ("correlation", [0.1, 0.1, 0.1])])
def test_a_row_without_a_distance_is_named(metric, row):
    with pytest.raises(UserError, match="Row 2"):
        fitted([[1, 2, 4], row], metric)
