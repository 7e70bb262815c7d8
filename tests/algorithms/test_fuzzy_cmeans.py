import numpy as np
import pytest
from scipy.spatial.distance import cdist

from cluster_gui import cluster
from cluster_gui.core.text import format_number
from cluster_gui.data.dataset import Dataset
from tests.algorithms.center_cases import finds_every_cluster
from tests.support import benchmark, blobs, watch


def memberships(points, centers, m):
    distances = cdist(points, centers)
    return 1 / ((distances[:, :, None] / distances[:, None, :]) ** (2 / (m - 1))).sum(axis=2)


@pytest.mark.parametrize("m", [1.2, 2, 3.5])
@pytest.mark.parametrize(("rows", "columns"), [(30, 1), (500, 2), (60_000, 2), (300, 13)])
def test_rounds_follow_bezdeks_formulas(m, rows, columns):
    points, classes = blobs(rows, columns, seed=3, spread=3)
    centers = points[np.unique(classes, return_index=True)[1]] + 0.5
    result, scenes = watch(
        "fuzzy_cmeans", Dataset.of(points), centers=centers, fuzziness=m, max_iter=4, tol=0
    )
    objective = (memberships(points, centers, m) ** m * cdist(points, centers) ** 2).sum()
    assert f"J is {format_number(objective)}" in str(scenes[1].caption)
    for _ in range(4):
        weights = memberships(points, centers, m) ** m
        centers = weights.T @ points / weights.sum(axis=0)[:, None]
    np.testing.assert_allclose(result.centers, centers)
    np.testing.assert_allclose(result.memberships, memberships(points, centers, m))
    np.testing.assert_array_equal(result.labels, result.memberships.argmax(axis=1))


def test_a_point_on_a_center_is_all_its_own():
    _, scenes = watch("fuzzy_cmeans", Dataset.of([[0], [1], [4]]), centers=[[0], [4]])
    np.testing.assert_allclose(scenes[1].table.values, [[1, 0], [0.9, 0.1], [0, 1]])


def test_equal_first_rows_do_not_cost_a_cluster():
    assert cluster([0, 0, 1, 10, 11], "fuzzy_cmeans", k=2, init="first").labels.tolist() == [0, 0, 0, 1, 1]


@pytest.mark.parametrize("m", [1.000001, 100])
def test_extreme_fuzziness_stays_finite(m):
    result = cluster(blobs(200, seed=3)[0], "fuzzy_cmeans", k=3, fuzziness=m)
    assert np.isfinite(result.centers).all()
    np.testing.assert_allclose(result.memberships.sum(axis=1), 1)


def test_centers_that_run_together_are_reported():
    result = cluster(np.random.default_rng(0).random((500, 30)), "fuzzy_cmeans", k=3)
    assert any("run together" in note for note in result.notes)


@pytest.mark.parametrize("name", ["s1", "fifteen_blobs"])
def test_each_of_fifteen_clusters_is_found(name):
    points, classes = benchmark(name)
    assert finds_every_cluster(cluster(points, "fuzzy_cmeans", k=15).centers, points, classes)
