import numpy as np
import pytest
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist
from sklearn import datasets
from sklearn.metrics import adjusted_rand_score

from cluster_gui import cluster
from cluster_gui.data.dataset import Dataset
from tests.support import blobs, watch


def shared_neighbor_weights(points, n_neighbors, metric="euclidean"):
    hoods = [set(row[: n_neighbors + 1]) for row in cdist(points, points, metric).argsort(axis=1)]
    weights = np.zeros((len(points), len(points)))
    for point, hood in enumerate(hoods):
        for other in hood - {point}:
            weights[point, other] = len(hood & hoods[other]) / len(hood | hoods[other])
    return (weights + weights.T) / 2


def newman_modularity(weights, labels, resolution):
    degrees, labels = weights.sum(axis=1), np.asarray(labels)
    excess = weights - resolution * np.outer(degrees, degrees) / degrees.sum()
    return (excess * (labels[..., :, None] == labels[..., None, :])).sum(axis=(-2, -1)) / degrees.sum()


def every_partition(count):
    partitions = [[0]]
    for _ in range(count - 1):
        partitions = [[*each, label] for each in partitions for label in range(max(each) + 2)]
    return partitions


@pytest.mark.parametrize("resolution", [0.5, 1, 2])
def test_it_mostly_finds_the_best_of_all_partitions(resolution):
    partitions, shortfalls = every_partition(8), []
    for seed in range(10):
        points = np.random.default_rng(seed).normal(size=(8, 2))
        best = newman_modularity(shared_neighbor_weights(points, 3), partitions, resolution).max()
        found = cluster(points, "leiden", n_neighbors=3, resolution=resolution)
        shortfalls.append(best - found.model.modularity)
    assert np.count_nonzero(np.abs(shortfalls) < 1e-12) >= 8
    assert min(shortfalls) > -1e-12


@pytest.mark.parametrize(("seed", "metric"), [(0, "euclidean"), (1, "cosine"), (2, "canberra")])
@pytest.mark.parametrize("resolution", [0.2, 1, 4])
def test_communities_are_connected_and_no_two_would_gain_by_joining(seed, metric, resolution):
    points = np.random.default_rng(seed).normal(size=(200, 4))
    weights = shared_neighbor_weights(points, 6, metric)
    result = cluster(points, "leiden", n_neighbors=6, resolution=resolution, metric=metric, seed=seed)
    labels, count = result.labels, result.cluster_count
    assert result.model.modularity == pytest.approx(newman_modularity(weights, labels, resolution))
    assert connected_components(weights * (labels[:, None] == labels))[0] == count
    members = np.eye(count)[labels]
    between = members.T @ weights @ members
    gains = between - resolution * np.outer(between.sum(axis=1), between.sum(axis=1)) / between.sum()
    assert np.triu(gains, 1).max() < 1e-9


def test_more_resolution_gives_more_communities():
    points, _ = blobs(400, 5, 4, spread=6)
    counts = [cluster(points, "leiden", resolution=each).cluster_count for each in (0.1, 2, 10)]
    assert counts[0] < counts[1] < counts[2]


def test_the_first_click_reads_handwritten_digits():
    points, classes = datasets.load_digits(return_X_y=True)
    assert adjusted_rand_score(classes, cluster(points, "leiden").labels) > 0.75


def test_a_resolution_from_a_sample_serves_all_rows():
    points, classes = blobs(9000, 6, 5, spread=2)
    assert adjusted_rand_score(classes, cluster(points, "leiden").labels) > 0.95


def test_a_few_repeated_values_are_the_clusters():
    assert cluster(np.repeat([0.0, 1, 2, 9], 20), "leiden").sizes.tolist() == [20] * 4


def test_the_replay_shows_the_weights_and_each_phase():
    points, _ = blobs(30)
    result, scenes = watch("leiden", Dataset.of(points), n_neighbors=4)
    np.testing.assert_allclose(scenes[0].table.values, shared_neighbor_weights(points, 4))
    assert {scene.line for scene in scenes} == {0, 1, 2, 3}
    assert scenes[-1].labels.tolist() == result.labels.tolist()


def test_cutting_the_work_into_parts_changes_nothing(monkeypatch):
    points = blobs(300, 3, count=5, spread=3)[0]
    whole = cluster(points, "leiden", resolution=1)
    monkeypatch.setattr("cluster_gui.methods.shared_neighbors._LINKS_IN_A_PART", 200)
    monkeypatch.setattr("cluster_gui.methods.shared_neighbors._LISTED_AT_ONCE", 500)
    parted = cluster(points, "leiden", resolution=1)
    np.testing.assert_array_equal(parted.labels, whole.labels)
    assert parted.model.modularity == whole.model.modularity
