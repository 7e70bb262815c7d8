import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import is_valid_linkage, linkage
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import pdist, squareform
from sklearn.cluster import HDBSCAN
from sklearn.metrics import adjusted_rand_score

from cluster_gui import UserError, cluster
from cluster_gui.data.dataset import Dataset
from tests.support import SCIPY_METRICS, benchmark, blobs, groups, watch


def mutual_reachability(distances, min_samples):
    distances = squareform(distances)
    cores = np.sort(distances)[:, min_samples - 1]
    return np.maximum(distances, np.maximum.outer(cores, cores))


def published_clusters(reach, min_size, rows, birth=None):
    """The best total stability within a cluster, and the clusters that give it, as the paper defines them."""
    stability, left = 0.0, rows
    for height in np.unique(reach[np.ix_(rows, rows)])[::-1]:
        count, labels = connected_components(reach[np.ix_(left, left)] < height)
        large = [part for label in range(count) if len(part := left[labels == label]) >= min_size]
        density = 1 / height if height else np.inf
        stability += (len(left) - (len(large[0]) if len(large) == 1 else 0)) * (density - (birth or 0))
        if len(large) != 1:
            break
        [left] = large
    below = [published_clusters(reach, min_size, part, density) for part in large]
    best = sum(value for value, _ in below)
    if birth and stability >= best * (1 - 1e-9):
        return stability, [(rows + 1).tolist()]
    return best, [group for _, found in below for group in found]


def assert_follows_the_paper(result, reach, size):
    """The paper makes noise of the points that bridge two clusters, which here stay with one of them."""
    _, expected = published_clusters(reach, size, np.arange(len(reach)))
    labels = np.full(len(reach), -1)
    for group in expected:
        rows = np.array(group) - 1
        labels[rows] = result.labels[rows]
    assert sorted(groups(labels)) == sorted(expected)
    for row in np.flatnonzero(labels != result.labels):
        linked = connected_components(reach <= result.model.exit_height[row] * (1 + 1e-9))[1]
        assert len(set(result.labels[linked == linked[row]]) - {-1}) > 1


@given(
    st.lists(st.tuples(st.integers(0, 12), st.integers(0, 6)), min_size=5, max_size=60),
    st.integers(2, 5),
    st.integers(1, 5),
)
def test_ties_and_duplicates(points, size, samples):
    result = cluster(np.array(points) / 10, "hdbscan", min_cluster_size=size, min_samples=samples)
    assert_follows_the_paper(result, mutual_reachability(pdist(points) / 10, samples), size)


@pytest.mark.parametrize("metric", SCIPY_METRICS)
def test_every_distance(metric):
    points, _ = blobs(45, 4, count=4, spread=4)
    options = {"p": 3} if metric == "minkowski" else {}
    distances = pdist(points, metric.replace("manhattan", "cityblock"), **options)
    result = cluster(points, "hdbscan", min_cluster_size=6, min_samples=4, metric=metric, **options)
    reach = mutual_reachability(distances, 4)
    np.testing.assert_allclose(result.tree[:, 2], linkage(squareform(reach, checks=False), "single")[:, 2])
    assert_follows_the_paper(result, reach.round(11), 6)


@pytest.mark.parametrize("columns", [1, 2, 3, 12])
def test_the_spanning_tree_is_minimal(columns):
    points = np.vstack([blobs(1500, columns, count=8, spread=2)[0].round(1), np.full(columns, 1e12)])
    tree = cluster(points, "hdbscan", min_samples=7).tree
    assert is_valid_linkage(tree)
    reach = squareform(mutual_reachability(pdist(points), 7), checks=False)
    np.testing.assert_allclose(tree[:, 2], linkage(reach, "single")[:, 2])


@pytest.mark.parametrize("columns", [1, 2, 10])
def test_without_ties_the_labels_are_scikit_learns(columns):
    points, _ = blobs(1500, columns, count=10, spread=3)
    expected = HDBSCAN(12, min_samples=1, copy=True).fit(points).labels_
    labels = cluster(points, "hdbscan", min_cluster_size=12, min_samples=1).labels
    assert groups(labels) == sorted(groups(expected))


def test_with_tied_core_distances_the_labels_are_close_to_scikit_learns():
    points, _ = blobs(2000, count=10, spread=1.5)
    result = cluster(points, "hdbscan", min_cluster_size=20)
    assert result.parameters["min_samples"] == 20
    assert adjusted_rand_score(result.labels, HDBSCAN(20, copy=True).fit(points).labels_) > 0.99


@pytest.mark.parametrize("seed", range(6))
def test_an_outlier_that_bridges_two_clusters_is_no_noise_as_in_scikit_learn(seed):
    random = np.random.default_rng(seed)
    points = np.vstack([random.normal(0, 1, (60, 2)), random.normal(40, 1, (60, 2)), [[19, 20], [-90, 70]]])
    labels = cluster(points, "hdbscan", min_cluster_size=10).labels
    np.testing.assert_array_equal(labels < 0, HDBSCAN(10, copy=True).fit(points).labels_ < 0)
    assert labels[-2:].tolist() in ([0, -1], [1, -1])


def test_on_few_rows_the_sizes_shrink_until_the_data_splits():
    points = np.append(np.arange(27), [100, 101, 102, 103])
    assert cluster(points, "hdbscan").sizes.tolist() == [27, 4]


def test_the_order_of_rows_decides_only_where_bridges_go():
    points = blobs(2000, count=10, spread=2)[0].round(1)
    forward, backward = (
        cluster(rows, "hdbscan", min_cluster_size=5).labels for rows in (points, points[::-1])
    )
    assert forward.max() == backward.max()
    assert adjusted_rand_score(forward, backward[::-1]) > 0.98


@pytest.mark.parametrize(
    "name",
    [
        "chainlink",
        "chameleon_t4_8k",
        "hepta",
        "s1",
        "target",
        "unbalance",
        "fifteen_blobs",
        "linked_rings",
        "unequal_blobs",
    ],
)
def test_the_first_click_on_benchmarks(name):
    points, classes = benchmark(name)
    assert adjusted_rand_score(classes[classes > 0], cluster(points, "hdbscan").labels[classes > 0]) > 0.9


def test_the_first_click_on_ten_rows():
    assert groups(cluster([0, 1, 2, 3, 4, 20, 21, 22, 23, 24], "hdbscan").labels) == [
        [1, 2, 3, 4, 5],
        [6, 7, 8, 9, 10],
    ]


def test_a_great_many_equal_points():
    rows = np.arange(200_000) % 2
    np.testing.assert_array_equal(cluster(rows, "hdbscan").labels, rows)


def test_data_that_never_splits_is_noise_with_a_note():
    result = cluster(np.arange(30), "hdbscan")
    assert result.noise_count == 30
    assert "never splits" in result.notes[0]


def test_more_neighbors_than_rows_are_refused():
    with pytest.raises(UserError, match="only 3 rows"):
        cluster([1, 2, 3], "hdbscan", min_samples=4)


def test_the_replay_gives_cores_edges_and_stabilities():
    data = Dataset.of([[0], [1], [3], [4], [12], [13], [40]])
    result, scenes = watch("hdbscan", data, min_cluster_size=2)
    cores, reach, *_, edges, first, second, choice = scenes
    assert cores.table.values[:, 0].tolist() == [1, 1, 1, 1, 1, 1, 27]
    assert reach.table.values[0, 3] == 4
    assert sorted(edges.table.values[:, 0]) == [1, 1, 1, 2, 8, 27]
    assert "At height 8, where λ = 1 / height = 0.125, C1 splits" in str(first.caption)
    assert groups(second.labels)[-2:] == [[1, 2], [3, 4]]
    assert "stability 1.5, but the best clusters below it 2 together" in str(choice.caption)
    assert result.labels.tolist() == [0, 0, 1, 1, 2, 2, -1]


@pytest.mark.parametrize(("columns", "decimals"), [(1, 9), (1, 0), (2, 0)])
def test_the_first_click_on_one_column_and_on_rounded_values(columns, decimals):
    classes = np.arange(3000) % 4
    points = classes[:, None] * 12 + np.random.default_rng(0).normal(0, 1.5, (3000, columns))
    assert adjusted_rand_score(classes, cluster(points.round(decimals), "hdbscan").labels) > 0.9


@pytest.mark.parametrize("samples", [2, 40, 300])
def test_core_distances_count_every_duplicate(samples):
    points = blobs(300, spread=3)[0].round()
    cores = cluster(points, "hdbscan", min_samples=samples).model.core_distance
    np.testing.assert_allclose(cores, np.sort(squareform(pdist(points)))[:, samples - 1])


@pytest.mark.filterwarnings("error")
def test_the_replay_names_members_and_takes_duplicates():
    _, scenes = watch("hdbscan", Dataset.of([[2], [2], [1], [2], [1]]))
    assert "C2 = {x1, x2, x4}, C3 = {x3, x5}" in str(scenes[-1].caption)
