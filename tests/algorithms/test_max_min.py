"""The max-min distance method, against a plain transcription of its rules."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from cluster_gui import cluster
from cluster_gui.data.dataset import Dataset
from tests.support import watch

TEN = [[0, 0], [3, 8], [1, 1], [2, 2], [5, 3], [4, 8], [6, 3], [5, 4], [6, 4], [7, 5]]


def by_the_rules(points, theta, metric="euclidean", first=0):
    rows, table = [first], [cdist(points[[first]], points, metric)[0]]
    least = table[0]
    threshold = theta * least.max()
    while len(rows) == 1 or least.max() > threshold * (1 + 1e-9):
        rows.append(least.argmax())
        table.append(cdist(points[rows[-1:]], points, metric)[0])
        least = np.minimum(least, table[-1])
    return np.argmin(table, axis=0), points[rows]


def assert_equal(result, expected):
    np.testing.assert_array_equal(result.labels, expected[0])
    np.testing.assert_array_equal(result.centers, expected[1])


@pytest.mark.parametrize(("columns", "theta"), [(1, 0.003), (2, 0.03), (2, 1), (8, 0.4), (50, 0.7)])
@pytest.mark.parametrize("shape", ["uniform", "ties", "outlier"])
def test_it_follows_the_rules(columns, theta, shape):
    points = np.random.default_rng(columns).random((2500, columns)) * 20
    if shape == "ties":
        points = points.round()
    if shape == "outlier":
        points[9], theta = 1e12, theta * 2e-11
    assert_equal(cluster(points, "max_min", theta=theta), by_the_rules(points, theta))


@pytest.mark.parametrize("metric", ["manhattan", "chebyshev", "cosine", "correlation"])
def test_each_distance_from_a_chosen_first_center(metric):
    points = np.random.default_rng(0).normal(size=(1500, 4))
    result = cluster(points, "max_min", theta=0.15, metric=metric, first=points[77])
    assert_equal(result, by_the_rules(points, 0.15, metric.replace("manhattan", "cityblock"), 77))


def test_the_replay_is_the_worked_solution():
    result, (_, second, third, stop, assignment) = watch("max_min", Dataset.of(TEN))
    assert "x6 is the farthest from Z1, at 8.944" in str(second.caption)
    assert "T = 0.5 × 8.944 = 4.472" in str(second.caption)
    assert "x7 is the farthest from its nearest center: 5.385 > T = 4.472, so it becomes center Z3" in str(
        third.caption
    )
    np.testing.assert_allclose(third.table.values[:, 2] ** 2, [0, 1, 2, 8, 26, 0, 29, 17, 20, 18])
    assert third.table.lit == [(6, 2)]
    assert "2.828 ≤ T = 4.472" in str(stop.caption)
    np.testing.assert_array_equal(assignment.labels, result.labels)


def test_thousands_of_centers_make_few_steps():
    result, scenes = watch("max_min", Dataset.of(np.random.default_rng(0).random((5000, 2))), theta=0.005)
    assert result.cluster_count > 3000
    assert len(scenes) < 200
