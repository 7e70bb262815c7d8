import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import is_valid_linkage
from scipy.spatial.distance import pdist, squareform

from cluster_gui import cluster
from cluster_gui.algorithms.divisive import kernels as splinter
from cluster_gui.data.dataset import Dataset
from cluster_gui.methods.driver import run
from tests.support import SCIPY_METRICS, blobs, groups, shared_file, watch


def textbook_splits(distances):
    """Each split's height and the clusters after it."""
    clusters = [list(range(len(distances)))]

    def mean(point, others):
        others = [other for other in others if other != point]
        return distances[point, others].mean() if others else 0.0

    def diameter(rows):
        return distances[np.ix_(rows, rows)].max()

    while height := diameter(rest := max(sorted(clusters), key=lambda rows: round(diameter(rows), 10))):
        moved = []
        while len(rest) > 1:
            gains = [round(mean(point, rest) - mean(point, moved), 10) for point in rest]
            if max(gains) <= 0:
                break
            moved.append(rest.pop(np.argmax(gains)))
        clusters.append(sorted(moved))
        yield height, sorted([row + 1 for row in rows] for rows in clusters)


def assert_follows_the_textbook(points, distances, **parameters):
    result = cluster(points, "divisive", k=1, **parameters)
    assert is_valid_linkage(result.tree)
    for k, (height, expected) in enumerate(textbook_splits(squareform(distances)), 2):
        assert result.tree[1 - k, 2] == pytest.approx(height)
        assert groups(run(result.algorithm.with_values(k=k), result.data, previous=result).labels) == expected


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 3)), min_size=2, max_size=16))
def test_ties_and_duplicates(points):
    points = np.array(points) / 10
    assert_follows_the_textbook(points, pdist(points))


@pytest.mark.parametrize("metric", SCIPY_METRICS)
def test_every_distance(metric):
    points = np.random.default_rng(2).normal(size=(40, 4))
    options = {"p": 3} if metric == "minkowski" else {}
    distances = pdist(points, metric.replace("manhattan", "cityblock"), **options)
    assert_follows_the_textbook(points, distances, metric=metric, **options)


@pytest.mark.parametrize("columns", [1, 2, 30])
def test_far_outliers_cost_no_digits_and_pauses_change_nothing(columns, monkeypatch):
    monkeypatch.setattr(splinter, "_WORK_IN_A_CALL", 100)
    points = np.vstack([blobs(70, columns, spread=5)[0], np.full((3, columns), [[1e18], [-1e12], [1e7]])])
    assert_follows_the_textbook(points, pdist(points))


@pytest.mark.parametrize("name", ["diana_agriculture", "diana_ruspini"])
def test_r_diana_is_reproduced(name):
    cases = json.loads(shared_file("oracles/r_cluster.json").read_text("utf-8"))
    [case] = [case for case in cases if case["name"] == name]
    points = np.loadtxt(shared_file(f"oracles/{case['data']}"), skiprows=1, usecols=(1, 2))
    for k, expected in case["groups"].items():
        result = cluster(points, "divisive", k=k[1:])
        assert groups(result.labels) == expected
        np.testing.assert_allclose(result.tree[:, 2], case["heights"], atol=1e-5)


def test_a_great_many_equal_points():
    result = cluster(np.full((300_000, 2), 0.1), "divisive", k=2)
    assert result.cluster_count == 1
    assert not result.tree[:, 2].any()


def test_the_replay_gives_each_move_with_its_mean_distances():
    _, scenes = watch("divisive", Dataset.of([[0], [1], [3], [10], [12]]), k=2)
    _, seed, move, split = scenes[:4]
    assert str(seed.caption) == (
        "Cluster 1 is the widest, with diameter 12. "
        "In it, x5 has the greatest mean distance to the others, 8.5."
    )
    np.testing.assert_allclose(move.table.values[3], [26 / 3, 2, 20 / 3])
    assert (seed.labels.tolist(), move.labels.tolist()) == ([0, 0, 0, 0, 1], [0, 0, 0, 1, 1])
    assert (split.table.values[:, 2] < 0).all()
    assert "It keeps {x1, x2, x3}, of diameter 3; cluster 2 is {x4, x5}, of diameter 2." in str(split.caption)
    assert (split.tree_row, scenes[-2].tree_row) == (3, 0)
