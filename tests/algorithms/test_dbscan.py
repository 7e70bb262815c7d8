import json

import numpy as np
import pytest
from sklearn.cluster import DBSCAN

from cluster_gui import cluster
from cluster_gui.core.arrays import UNREAD
from cluster_gui.core.marks import Circles, Symbols
from cluster_gui.core.resources import RESOURCES
from cluster_gui.data.dataset import Dataset
from tests.support import blobs, watch

EXAMPLES = json.loads((RESOURCES / "samples" / "textbook.json").read_text("utf-8"))
[WATERMELON] = [example for example in EXAMPLES if example["algorithm"] == "dbscan"]


def assert_as_scikit_learn(points, eps, min_samples, **metric):
    result = cluster(points, "dbscan", eps=eps, min_samples=min_samples, **metric)
    expected = DBSCAN(eps=eps * (1 + 1e-9), min_samples=min_samples, **metric).fit(points)
    np.testing.assert_array_equal(result.labels, expected.labels_)
    np.testing.assert_array_equal(np.flatnonzero(result.model.core), expected.core_sample_indices_)


@pytest.mark.parametrize("seed", range(40))
def test_labels_equal_scikit_learns(seed):
    random = np.random.default_rng(seed)
    columns = random.choice([1, 2, 2, 3, 8, 14])
    points, _ = blobs(random.choice([20, 290, 310, 2000]), columns, count=6, seed=seed, spread=2)
    if seed % 3 == 0:
        points = np.round(points)  # Ties and duplicates.
    if seed % 4 == 0:
        points[0] = 1e6
    eps = max(1, np.round(columns**0.8)) if seed % 3 == 0 else random.uniform(0.1, 0.7) * columns**1.1
    assert_as_scikit_learn(points, eps, random.choice([1, 2, 5, 12, 50]))


@pytest.mark.parametrize(
    ("metric", "eps"),
    [("manhattan", 1.5), ("chebyshev", 0.8), ("minkowski", 0.9), ("cosine", 2e-4), ("correlation", 2e-4)],
)
def test_other_distances_equal_scikit_learns(metric, eps):
    assert_as_scikit_learn(blobs(900, 4)[0], eps, 6, metric=metric, p=3)


def test_a_huge_radius_and_equal_points_make_one_cluster():
    assert not cluster(blobs(100_000)[0], "dbscan", eps=1e300).labels.any()
    assert not cluster(np.ones((100_000, 2)), "dbscan").labels.any()


def test_no_core_point_gives_noise_and_a_note():
    result = cluster(blobs(50)[0], "dbscan", eps=1e-6)
    assert result.noise_count == 50
    assert "Raise ε" in result.notes[0]


def test_the_watermelon_replay_is_the_worked_solution():
    data = Dataset.of(WATERMELON["points"])
    result, scenes = watch("dbscan", data, **WATERMELON["parameters"])
    assert "x3, x5, x6, x8, x9, x13, x14, x18, x19, x24, x25, x28, x29." in str(scenes[0].caption)
    assert (scenes[0].labels == UNREAD).all()
    assert scenes[0].table.values[0, 2] == 5
    assert str(scenes[1].caption) == (
        "Core point x3 has no cluster yet, so it starts cluster 1. "
        "Its neighborhood, all directly reachable from it: x3, x4, x5, x13, x14. "
        "New in cluster 1, being reachable from x3: x4, x5, x13, x14. Core points in the queue: x5, x13, x14."
    )
    assert [str(scene.title) for scene in scenes[2:6]] == [f"Expand x{row}" for row in (5, 13, 14, 9)]
    assert "cluster 1 is complete: x3, x4, x5, x7, x9, x13, x14, x16, x17, x21." in str(scenes[5].caption)
    assert scenes[1].marks[0].radius == 0.11
    assert isinstance(scenes[1].marks[0], Circles)
    assert "Noise: x11, x15." in str(scenes[-1].caption)
    [border] = result.marks
    assert len(border.positions) == 30 - 13 - 2
    assert "border point of cluster 1" in str(result.explain(6))
    assert "noise" in str(result.explain(10))


def test_the_frontier_moves_along_a_line_on_large_data():
    result, scenes = watch("dbscan", Dataset.of(np.arange(5000.0)[:, None]), eps=2, min_samples=3)
    fronts = [
        mark.positions.max() for scene in scenes[1:-5] for mark in scene.marks if isinstance(mark, Symbols)
    ]
    assert fronts == sorted(fronts)
    assert len(set(fronts)) > 50
    for scene in scenes:
        assert ((scene.labels == result.labels) | (scene.labels == UNREAD)).all()


def test_the_curve_gives_the_radius_at_which_each_point_turns_core():
    points, _ = blobs(200)
    result = cluster(points, "dbscan")
    [curve] = result.curves()
    assert curve.handle_on_y
    assert cluster(points, "dbscan", eps=curve.y[119]).model.core.sum() == (curve.y <= curve.y[119]).sum()


def test_a_new_row_out_of_reach_is_noise():
    result = cluster([0, 1, 2, 10, 11, 12], "dbscan", eps=1, min_samples=2)
    assert result.predict(np.array([[3.0], [6], [9.5]])).tolist() == [
        0,
        -1,
        1,
    ]


def test_a_crowd_of_chance_clusters_comes_with_advice():
    result = cluster(np.random.default_rng(0).random((12_000, 2)), "dbscan", eps=0.008)
    assert "raise MinPts" in result.notes[0]


def test_on_few_rows_a_lone_cluster_comes_with_advice():
    assert "Try a lower one" in cluster([0, 1, 2, 10, 11, 12, 20, 21], "dbscan", min_samples=5).notes[0]
