"""The nearest-neighbor and one-pass methods, against a plain transcription of their rules."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.metrics import adjusted_rand_score

from cluster_gui import cluster
from cluster_gui.core.arrays import UNREAD
from cluster_gui.core.marks import Circles, Links
from cluster_gui.data.dataset import Dataset
from cluster_gui.kernels.search.center_index import FEW_CENTERS
from tests.support import benchmark, blobs, shared_file, watch

TEN = [[0, 0], [3, 8], [1, 1], [2, 2], [5, 3], [4, 8], [6, 3], [5, 4], [6, 4], [7, 5]]
both = pytest.mark.parametrize("name", ["nearest_neighbor", "one_pass"])


def by_the_rules(name, points, threshold, metric="euclidean", first=0, **options):
    centers, members, labels = points[[first]], [[]], []
    for point in points:
        distances = cdist([point], centers, metric, **options)[0]
        label = distances.argmin()
        if distances[label] > threshold * (1 + 1e-9):
            label, centers = len(centers), np.vstack([centers, point])
            members.append([])
        members[label].append(point)
        labels.append(label)
        if name == "one_pass":
            centers[label] = np.mean(members[label], axis=0)
    return labels, centers


def assert_follows_the_rules(name, points, threshold):
    labels, centers = by_the_rules(name, points, threshold)
    result = cluster(points, name, threshold=threshold)
    np.testing.assert_array_equal(result.labels, labels)
    np.testing.assert_allclose(result.centers, centers, atol=1e-12)
    return result


@both
@pytest.mark.parametrize(("columns", "threshold"), [(1, 0.0008), (2, 0.025), (3, 0.1), (8, 0.55), (50, 2.1)])
@pytest.mark.parametrize("order", ["shuffled", "sorted", "outlier"])
def test_many_clusters_follow_the_rules(name, columns, threshold, order):
    points = np.random.default_rng(columns).random((1700, columns))
    if order == "sorted":
        points = points[points[:, 0].argsort()]
    if order == "outlier":
        points[5] = 1e12
    assert assert_follows_the_rules(name, points, threshold).cluster_count > FEW_CENTERS


@pytest.mark.parametrize("threshold", [0, 1, 2, 5])
def test_ties_go_to_the_earliest_center(threshold):
    points = np.random.default_rng(0).integers(50, size=(3000, 2)).astype(float)
    assert_follows_the_rules("nearest_neighbor", points, threshold)


@both
@pytest.mark.parametrize("rows", [FEW_CENTERS - 1, FEW_CENTERS, FEW_CENTERS + 1, 385, 769])
def test_every_row_can_be_its_own_cluster(name, rows):
    np.testing.assert_array_equal(cluster(np.arange(rows), name, threshold=0.5).labels, np.arange(rows))


@both
@pytest.mark.parametrize(
    ("metric", "scipy_name", "threshold"),
    [
        ("manhattan", "cityblock", 2.0),
        ("chebyshev", "chebyshev", 0.8),
        ("minkowski", "minkowski", 1.0),
        ("cosine", "cosine", 0.03),
        ("correlation", "correlation", 0.01),
        ("mahalanobis", "mahalanobis", 1.0),
    ],
)
def test_each_distance_follows_the_rules(name, metric, scipy_name, threshold):
    points = np.random.default_rng(1).normal(size=(700, 4)) * [1, 2, 1, 3]
    options = {"minkowski": {"p": 3}, "mahalanobis": {"VI": np.linalg.inv(np.cov(points.T))}}.get(metric, {})
    labels, centers = by_the_rules(name, points, threshold, scipy_name, **options)
    result = cluster(points, name, threshold=threshold, metric=metric, p=3)
    np.testing.assert_array_equal(result.labels, labels)
    np.testing.assert_allclose(result.centers, centers, atol=1e-12)


def test_a_mean_without_a_direction_keeps_its_cluster():
    result, _ = watch("one_pass", Dataset.of([[1, 0], [-1, 0], [0, 1]]), threshold=2, metric="cosine")
    assert result.labels.tolist() == [0, 0, 0]


def test_a_chosen_first_center_and_final_assignment():
    points = np.random.default_rng(2).random((1500, 2))
    _, centers = by_the_rules("nearest_neighbor", points, 0.04, first=700)
    result = cluster(points, "nearest_neighbor", threshold=0.04, first=points[700] + 1e-6, assign="final")
    np.testing.assert_array_equal(result.centers, centers)
    np.testing.assert_array_equal(result.labels, cdist(points, centers).argmin(axis=1))


@both
def test_a_typed_decimal_threshold_is_inside(name):
    assert cluster([0.1, 0.4], name, threshold=0.3).cluster_count == 1


@both
def test_a_new_row_beyond_the_threshold_joins_no_cluster(name):
    result = cluster([0, 10], name, threshold=2)
    placed = result.predict(np.array([[2.0], [5], [9]]))
    assert placed.tolist() == [0, -1, 1]


def test_chinese_cities_fall_into_temperature_bands():
    points = np.loadtxt(shared_file("tables/c2.txt"), delimiter=",", usecols=(3, 4), encoding="utf-8-sig")
    sizes = cluster(points, "one_pass", threshold=9).sizes
    assert sizes.tolist() == [295, 609, 314, 36, 817, 10, 64, 19, 94, 35]


def test_the_replay_is_the_worked_solution():
    _, scenes = watch("nearest_neighbor", Dataset.of(TEN), threshold=4.5)
    assert len(scenes) == 10
    fifth = scenes[4]
    assert str(fifth.title) == "Read x5 = (5, 3)"
    assert (
        str(fifth.caption) == "x5 is 5.831 from Z1, 5.385 from Z2. 5.385 > T = 4.5, so x5 becomes center Z3."
    )
    assert fifth.labels.tolist() == [0, 1, 0, 0, 2] + [UNREAD] * 5
    marks = {type(mark): mark for mark in fifth.marks}
    assert marks[Circles].radius == 4.5
    np.testing.assert_allclose(marks[Links].lengths, np.sqrt([34, 29]))
    np.testing.assert_allclose(fifth.table.values[3:] ** 2, [[8, 37, np.nan], [34, 29, 0]])


def test_one_pass_tells_of_the_centroids_as_they_stood():
    result, scenes = watch("one_pass", Dataset.of([[0], [10], [1], [2]]), threshold=3)
    told = (
        "x4 is 1.5 from Z1, 8 from Z2. 1.5 ≤ T = 3, so x4 joins Z1. Z1 moves to the mean of its 3 rows, (1)."
    )
    assert str(scenes[-1].caption) == told
    assert told in str(result.explain(3))


def test_the_final_assignment_names_the_rows_that_move():
    _, scenes = watch("nearest_neighbor", Dataset.of([[0], [3], [5]]), threshold=4, assign="final")
    assert "x2 → Z2" in str(scenes[-1].caption)


@both
def test_the_estimate_finds_the_textbook_groups(name):
    assert cluster(TEN, name).labels.tolist() == [0, 1, 0, 0, 2, 1, 2, 2, 2, 2]


@both
@pytest.mark.parametrize("columns", [2, 30])
def test_the_estimate_is_not_led_astray_by_an_outlier(name, columns):
    points, classes = blobs(20_000, columns, seed=3)
    points[17] = 1e9
    assert adjusted_rand_score(classes, cluster(points, name).labels) > 0.95


@both
@pytest.mark.parametrize("data", ["hepta", "s1", "unbalance", "fifteen_blobs", "unequal_blobs"])
def test_the_estimate_suits_public_benchmarks(name, data):
    points, classes = benchmark(data)
    assert adjusted_rand_score(classes, cluster(points, name).labels) > 0.7
