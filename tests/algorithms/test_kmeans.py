import numpy as np
import pytest
from sklearn.cluster import KMeans

from cluster_gui import UserError, cluster
from cluster_gui.algorithms import find_algorithm
from cluster_gui.data.dataset import Dataset
from cluster_gui.workspace.document import UNASKED_SECONDS
from tests.algorithms.center_cases import finds_every_cluster, watch_example
from tests.support import benchmark, blobs, groups, watch


@pytest.mark.parametrize(("rows", "columns"), [(40, 1), (500, 2), (25_000, 2), (21_000, 3), (3000, 16)])
@pytest.mark.parametrize("max_iter", [3, 300])
@pytest.mark.parametrize("empties", [False, True])
def test_equal_starts_give_scikit_learns_answer(rows, columns, max_iter, empties):
    points, _ = blobs(rows, columns, count=4, seed=rows, spread=5)
    start = points[:6].copy()
    start[2] += 500 * empties
    ours = cluster(points, "kmeans", centers=start, max_iter=max_iter)
    theirs = KMeans(6, init=start, tol=0, max_iter=max_iter).fit(points)
    np.testing.assert_array_equal(ours.labels, theirs.labels_)
    np.testing.assert_allclose(ours.centers, theirs.cluster_centers_)
    assert ours.model.rounds == theirs.n_iter_


def test_the_watermelon_replay_prints_the_books_figures():
    result, (start, assigned, moved, *_, last) = watch_example("watermelon, k-means")
    assert "Z1 = (0.403, 0.237)" in str(start.caption)
    np.testing.assert_allclose(assigned.table.values[0], [0.369, 0.506, 0.220], atol=1e-3)
    np.testing.assert_allclose(
        moved.table.values[:, :2], [[0.493, 0.207], [0.394, 0.066], [0.602, 0.396]], atol=5e-4
    )
    assert result.model.rounds == 5
    assert "Round 5" in str(last.title)
    assert "converged" in str(last.caption)


def test_the_twenty_point_replay_lists_the_clusters():
    _, (_, assigned, moved, *_) = watch_example("twenty points, k-means")
    assert "S1 = {x1, x3}" in str(assigned.caption)
    assert "Z1 = (0, 0.5), Z2 = (5.667, 5.333)" in str(moved.caption)


def test_the_replay_shows_each_trial_and_then_the_best():
    result, scenes = watch("kmeans", Dataset.of(blobs(400, count=6, spread=4)[0]), k=6, n_init=4)
    assert [scene.line for scene in scenes[:7]] == [0, 0, 0, 0, 1, 2, 3]
    winner = int(str(scenes[4].caption).split()[1]) - 1
    assert sorted(groups(scenes[winner].labels)) == sorted(groups(result.labels))
    assert "converged" in str(scenes[-1].caption)  # Its centers were put in the order of their sizes.
    np.testing.assert_array_equal(scenes[-1].labels, result.labels)


def test_the_replay_tells_of_an_emptied_cluster():
    _, scenes = watch("kmeans", Dataset.of([[0], [1], [10], [12]]), centers=[[0], [1], [100]])
    assert "Z3 has no points, so it takes x4" in str(scenes[2].caption)


@pytest.mark.parametrize(
    ("name", "least"),
    [("s1", 10), ("unbalance", 10), ("d31", 8), ("fifteen_blobs", 10), ("unequal_blobs", 10)],
)
def test_every_cluster_of_the_benchmarks_is_found(name, least):
    points, classes = benchmark(name)
    results = [cluster(points, "kmeans", k=classes.max(), seed=seed) for seed in range(10)]
    assert sum(finds_every_cluster(result.centers, points, classes) for result in results) >= least


def test_seeding_from_a_sample_still_sees_three_distant_points():
    points = np.vstack([blobs(200_000, seed=3)[0], [[1e5, 0], [1e5, 1], [1e5, 2]]])
    assert min(cluster(points, "kmeans", k=4, n_init=1).sizes) == 3


@pytest.mark.parametrize("init", ["kmeans++", "first", "random", "max_min"])
@pytest.mark.parametrize(("k", "count"), [(4, 4), (5, 4), (500, 4)])
def test_every_start_copes_with_duplicates(init, k, count):
    result = cluster(np.repeat([0.1, 0.7, 3.0, 9.0], 20), "kmeans", k=k, init=init)
    assert sorted(result.centers[:, 0]) == [0.1, 0.7, 3.0, 9.0]
    assert result.notes == ([f"There are only 4 distinct points, fewer than k = {k}."] if k > count else [])


def test_max_min_starts_from_the_first_row():
    _, [start, *_] = watch("kmeans", Dataset.of([[4], [0], [10], [5]]), k=3, init="max_min")
    np.testing.assert_array_equal(start.table.values, [[4], [10], [0]])


def test_a_run_cut_short_says_so():
    assert "Most rounds" in cluster(blobs(500, spread=9)[0], "kmeans", k=9, init="first", max_iter=1).notes[0]


def test_k_must_agree_with_the_centers():
    with pytest.raises(UserError, match="k is 3, but 2 centers"):
        cluster([0, 1, 5], "kmeans", k=3, centers=[[0], [5]])


@pytest.mark.parametrize("shape", [(60_000, 784), (100_000, 384), (100, 20_000)])
def test_many_columns_need_not_wait_for_run(shape):
    assert find_algorithm("kmeans")().cost(*shape).seconds < UNASKED_SECONDS
