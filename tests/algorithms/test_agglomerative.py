import json
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist, squareform
from sklearn.metrics import adjusted_rand_score

from cluster_gui import UserError, cluster
from cluster_gui.core.arrays import UNREAD
from cluster_gui.data.dataset import Dataset
from cluster_gui.kernels.linkage import by_matrix
from cluster_gui.kernels.linkage.linkages import LINKAGES
from cluster_gui.methods import agglomeration
from cluster_gui.methods.driver import run
from tests.support import SCIPY_METRICS, blobs, groups, shared_file, watch

LINE = [[0], [1], [3], [7], [15]]


@pytest.fixture(params=["matrix", "search"])
def method(request, monkeypatch):
    """Lets small data take the way that large data does."""
    if request.param == "search":
        monkeypatch.setattr(agglomeration, "FEW_CLUSTERS", 8)
        monkeypatch.setattr(agglomeration, "MOST_IN_A_MATRIX", 8)
        monkeypatch.setattr(by_matrix, "_WORK_IN_A_STRIPE", 5000)
    return request.param


def tree_of(points, linkage, **parameters):
    tree = cluster(points, "agglomerative", linkage=linkage, k=1, **parameters).tree
    assert hierarchy.is_valid_linkage(tree)
    return tree


def textbook_tree(points, linkage):
    """Every distance from its definition, and the first of the closest pairs by their first rows."""
    between = squareform(pdist(points))
    clusters = [(row, np.eye(len(points))[row]) for row in range(len(points))]  # Node, and members' weights.

    def distance(one, other):
        pairs, sizes = between[np.ix_(one > 0, other > 0)], np.array([(one > 0).sum(), (other > 0).sum()])
        centers = np.linalg.norm((one - other) @ points)
        return {
            "single": pairs.min(),
            "complete": pairs.max(),
            "average": pairs.mean(),
            "weighted": one @ between @ other,
            "ward": centers * np.sqrt(2 * sizes.prod() / sizes.sum()),
        }.get(linkage, centers)

    tree = []
    while len(clusters) > 1:
        pairs = combinations(range(len(clusters)), 2)
        height, i, j = min((round(distance(clusters[i][1], clusters[j][1]), 9), i, j) for i, j in pairs)
        (one, these), (other, those) = clusters[i], clusters.pop(j)
        inside = these + those > 0
        weights = (these + those) / 2 if linkage in ("median", "weighted") else inside / inside.sum()
        clusters[i] = len(points) + len(tree), weights
        tree.append([min(one, other), max(one, other), height, inside.sum()])
    return np.array(tree)


@pytest.mark.parametrize("linkage", LINKAGES)
@pytest.mark.parametrize("columns", [1, 2, 5, 40])
def test_the_tree_is_scipys(method, linkage, columns):
    points, _ = blobs(400, columns, count=5, seed=columns, spread=4)
    np.testing.assert_allclose(tree_of(points, linkage), hierarchy.linkage(points, linkage), rtol=1e-7)


@pytest.mark.parametrize("linkage", LINKAGES)
def test_large_data_with_a_far_outlier_gives_scipys_tree(linkage):
    points = np.vstack([[1e12, -1e12], blobs(2500, spread=3)[0]])
    np.testing.assert_allclose(tree_of(points, linkage), hierarchy.linkage(points, linkage), rtol=1e-7)


@pytest.mark.parametrize("linkage", ["single", "complete", "average", "weighted"])
@pytest.mark.parametrize("metric", SCIPY_METRICS)
def test_every_distance_gives_scipys_tree(method, linkage, metric):
    points = np.random.default_rng(1).normal(size=(200, 4))
    if metric == "canberra":  # Rows of opposite signs would all tie at 4.
        points = np.abs(points)
    options = {"p": 3} if metric == "minkowski" else {}
    expected = hierarchy.linkage(pdist(points, metric.replace("manhattan", "cityblock"), **options), linkage)
    np.testing.assert_allclose(tree_of(points, linkage, metric=metric, **options), expected, rtol=1e-7)


@given(
    st.lists(st.tuples(st.integers(0, 4), st.integers(0, 3)), min_size=2, max_size=12),
    st.sampled_from(LINKAGES),
)
def test_ties_among_typed_decimals_go_to_the_first_rows(points, linkage):
    points = np.array(points) / 10
    np.testing.assert_allclose(tree_of(points, linkage), textbook_tree(points, linkage), atol=1e-7)


@pytest.mark.parametrize("linkage", sorted(set(LINKAGES) - {"single"}))
@pytest.mark.parametrize("seed", range(3))
def test_searching_breaks_ties_as_the_matrix_does(linkage, seed, monkeypatch):
    points = np.random.default_rng(seed).integers(18, size=(500, 2))
    expected = tree_of(points, linkage)
    monkeypatch.setattr(agglomeration, "FEW_CLUSTERS", 8)
    np.testing.assert_allclose(tree_of(points, linkage), expected, atol=1e-9)


def test_single_linkage_on_large_data_takes_tied_pairs_of_points_in_order():
    points = np.random.default_rng(0).integers(45, size=(1100, 2))
    distances, (these, those) = pdist(points), np.triu_indices(1100, 1)
    nodes, expected = np.arange(1100), []
    for pair in np.argsort(distances, kind="stable")[:20_000]:
        one, other = sorted(nodes[[these[pair], those[pair]]])
        if one != other:
            nodes[(nodes == one) | (nodes == other)] = 1100 + len(expected)
            expected.append([one, other, distances[pair]])
    np.testing.assert_allclose(tree_of(points, "single")[:, :3], expected)


@pytest.mark.parametrize("linkage", LINKAGES)
def test_units_do_not_change_the_tree(method, linkage):
    points = np.round(blobs(300, spread=3)[0] * 2**20) / 2**20
    expected = tree_of(points, linkage)
    np.testing.assert_allclose(tree_of(points + 1.7e9, linkage), expected, rtol=1e-9)
    np.testing.assert_allclose(tree_of(points * 1e-9, linkage), expected * [1, 1, 1e-9, 1], rtol=1e-7)


@pytest.mark.parametrize("linkage", LINKAGES)
@pytest.mark.parametrize("values", [1, 3])
def test_a_great_many_equal_points(linkage, values):
    rows = np.arange(200_000) % values
    result = cluster(rows**2 * 0.1, "agglomerative", linkage=linkage, k=4)
    np.testing.assert_array_equal(result.labels, rows)
    assert result.notes


def test_r_agnes_is_reproduced():
    [case] = [
        case
        for case in json.loads(shared_file("oracles/r_cluster.json").read_text("utf-8"))
        if case["name"] == "agnes_agriculture"
    ]
    points = np.loadtxt(shared_file(f"oracles/{case['data']}"), skiprows=1, usecols=(1, 2))
    for k, expected in case["groups"].items():
        result = cluster(points, "agglomerative", linkage="average", k=k[1:])
        assert groups(result.labels) == expected
        np.testing.assert_allclose(result.tree[:, 2], case["heights"], atol=1e-5)


def test_euclidean_linkages_refuse_other_distances():
    with pytest.raises(UserError, match="Euclidean"):
        cluster(LINE, "agglomerative", linkage="ward", metric="manhattan")


def test_cuts_equal_scipys():
    points, _ = blobs(200, spread=5)
    for k in (1, 2, 17, 200):
        result = cluster(points, "agglomerative", k=k)
        assert adjusted_rand_score(result.labels, hierarchy.cut_tree(result.tree, k)[:, 0]) == 1
        line = result.charts[0].height
        np.testing.assert_array_equal(cluster(points, "agglomerative", height=line).labels, result.labels)


def test_the_line_lies_midway_between_two_merges():
    assert cluster(LINE, "agglomerative", linkage="single", k=3).charts[0].height == 3


def test_a_merge_at_the_typed_height_is_kept():
    assert cluster([0.1, 0.4, 0.7, 2], "agglomerative", linkage="single", height=0.3).cluster_count == 2


def test_a_height_cut_stops_at_the_first_merge_above_it():
    inverted = [[0, 0], [2, 0], [1, 1.8]]
    assert cluster(inverted, "agglomerative", linkage="centroid", height=1.9).cluster_count == 3


def test_parallel_rows_are_one_point_under_cosine():
    points = np.outer([1, 3, 7, 0.1], [0.3, 0.7, 1.1])
    assert cluster(points, "agglomerative", linkage="average", metric="cosine", k=2).cluster_count == 1


def test_moving_the_cut_keeps_the_tree():
    first = cluster(LINE, "agglomerative", linkage="single", k=2)
    moved = run(first.algorithm.with_values(height=2.5), first.data, previous=first)
    assert moved.tree is first.tree
    assert moved.parameters["k"] is None
    assert groups(moved.labels) == [[1, 2, 3], [4], [5]]


def test_the_replay_shows_the_shrinking_matrix():
    _, scenes = watch("agglomerative", Dataset.of(LINE), linkage="average", k=2)
    start, first, second, _, last, cut = scenes
    np.testing.assert_array_equal(start.table.values[4], [15, 14, 12, 8, 0])
    assert [list(scene.table.lit) for scene in scenes[:-1]] == [[]] + [[(1, 0)]] * 4
    assert "between the joins at 5.667 and 12.25" in str(cut.caption)
    assert second.table.row_names == ["G1", "x3", "x4", "x5"]
    np.testing.assert_array_equal(second.table.values[:, 0], [0, 2.5, 6.5, 14.5])
    assert first.labels.tolist() == [0, 0, UNREAD, UNREAD, UNREAD]
    assert str(second.caption) == (
        "The least distance is D(G1, x3) = 2.5, so they merge into G2 = {x1, x2, x3}. "
        "For every other cluster K, D(K, G2) = (2 D(K, G1) + D(K, x3)) / 3."
    )
    assert (second.tree_row, last.tree_row) == (1, 3)


def test_a_point_is_explained_by_its_branch():
    result = cluster(LINE, "agglomerative", linkage="single", k=3)
    assert str(result.explain(0)) == (
        "x1 joins the tree at height 1, in a branch that has 3 points at height 2. That branch is cluster 1. "
        "It meets the next branch only at height 4, beyond the cut."
    )


def test_the_first_click_of_single_linkage_looks_past_stray_points():
    points, classes = blobs(900, seed=3, spread=0.5)
    strays = [[-12, 10], [45, 45], [10, 48]]
    labels = cluster(np.vstack([points, strays]), "agglomerative", linkage="single").labels
    assert adjusted_rand_score(classes, labels[:900]) == 1


@pytest.mark.parametrize(("name", "options"), [("agglomerative", {"linkage": "average"}), ("divisive", {})])
def test_k_is_estimated_under_the_chosen_distance(name, options):
    random, classes = np.random.default_rng(0), np.arange(300) % 3
    rays = (np.eye(3)[classes] + random.normal(0, 0.03, (300, 3))) * random.uniform(1, 100, (300, 1))
    np.testing.assert_array_equal(cluster(rays, name, metric="cosine", **options).labels, classes)


@pytest.mark.parametrize("linkage", ["ward", "single"])
def test_large_data_ends_with_single_merges(linkage):
    points, classes = blobs(1500, seed=3)
    _, scenes = watch("agglomerative", Dataset.of(points), linkage=linkage, k=3)
    assert adjusted_rand_score(scenes[-4].labels, classes) == 1
    for size in np.bincount(classes)[[0, 2]]:
        assert f" {size} " in str(scenes[-3].caption)
