"""Among noise, the methods that chain points find the groups, and not specks."""

import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from sklearn.metrics import adjusted_rand_score

from benchmarks.data import labeled_blobs
from cluster_gui import cluster

CHAINS = [("agglomerative", {"linkage": "single"}), ("fuzzy_closure", {})]
LINE = [0, 1, 2, 3, 10, 11, 12, 13, 40, 90]


def blobs_in_noise(seed):
    random = np.random.default_rng(seed)
    classes = np.arange(900) % 3
    points = random.normal(np.array([[0, 0], [12, 0], [5, 11]])[classes])
    return np.vstack([points, random.uniform(-30, 40, (60, 2))]), classes


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("name", "values"), CHAINS)
def test_with_nothing_set_strays_are_noise(name, values, seed):
    points, classes = blobs_in_noise(seed)
    result = cluster(points, name, **values)
    assert result.parameters["k"] == result.cluster_count == 3
    assert adjusted_rand_score(classes, result.labels[:900]) > 0.99
    assert result.noise_count > 30
    assert (cluster(points, name, **result.parameters).labels == result.labels).all()
    assert "noise" in str(result.explain(result.labels.argmin()))
    assert (result.predict(points) == result.labels).all()
    assert all(scene().caption for scene in result.closing_scenes())


def test_a_given_k_counts_strays_as_scipy_does():
    points, _ = blobs_in_noise(0)
    labels = cluster(points, "agglomerative", linkage="single", k=3).labels
    assert adjusted_rand_score(fcluster(linkage(points), 3, "maxclust"), labels) == 1


@pytest.mark.parametrize("cut", [{"k": 2}, {"k": 3}, {"height": 5}, {}])
def test_branches_under_the_smallest_size_are_noise(cut):
    result = cluster(LINE, "agglomerative", linkage="single", min_size=4, **cut)
    assert result.labels.tolist() == [0, 0, 0, 0, 1, 1, 1, 1, -1, -1]
    assert bool(result.notes) == (cut == {"k": 3})


def test_in_an_exercise_strays_are_clusters():
    assert cluster(LINE, "agglomerative", linkage="single").sizes.tolist() == [4, 4, 1, 1]


def test_the_smallest_size_leaves_other_linkages_alone():
    assert cluster(LINE, "agglomerative", linkage="average", k=3, min_size=4).sizes.tolist() == [8, 1, 1]


@pytest.mark.parametrize(("name", "values"), [CHAINS[0], ("mean_shift", {})])
def test_the_libraries_repeat_it(name, values):
    points = blobs_in_noise(0)[0][::4]
    result = cluster(points, name, **values)
    assert result.parameters["min_size"] > 1
    equivalent, scope = result.equivalent(), {"X": points, "np": np}
    exec("\n".join([*equivalent.imports, *equivalent.lines]), scope)
    assert adjusted_rand_score(scope["labels"], result.labels) == 1
    assert ((scope["labels"] < 0) == (result.labels < 0)).all()


@pytest.mark.parametrize("name", ["dbscan", "optics"])
def test_among_many_rows_chance_makes_no_specks(name):
    assert 8 <= cluster(labeled_blobs(100_000, 2)[0], name).cluster_count <= 16


def test_a_given_radius_gets_the_usual_min_samples():
    assert cluster(labeled_blobs(40_000, 2)[0], "dbscan", eps=1).parameters["min_samples"] == 5


@pytest.mark.parametrize("name", ["dbscan", "optics"])
def test_a_few_rows_have_room_for_two_clusters(name):
    assert cluster(LINE, name).labels[:8].tolist() == [0, 0, 0, 0, 1, 1, 1, 1]


def test_mean_shift_drops_the_modes_of_strays_unless_the_bandwidth_is_given():
    points, _ = labeled_blobs(1000, 10)
    result = cluster(points, "mean_shift")
    assert result.cluster_count == 16
    assert (cluster(points, "mean_shift", **result.parameters).labels == result.labels).all()
    assert cluster(points, "mean_shift", bandwidth=result.parameters["bandwidth"]).cluster_count > 40
