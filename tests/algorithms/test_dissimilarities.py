"""Methods on a matrix of distances, and under distances that are no norms."""

import numpy as np
import pytest
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import cdist, pdist, squareform
from sklearn import metrics
from sklearn.cluster import DBSCAN

from cluster_gui import UserError, cluster, score
from cluster_gui.algorithms import algorithm_ids, all_algorithms, find_algorithm
from cluster_gui.analysis.aids import parameter_curves
from cluster_gui.analysis.stability import check_stability
from cluster_gui.analysis.suggestions import suggestions
from cluster_gui.data import pairwise
from cluster_gui.data.dataset import Dataset
from cluster_gui.data.distances import find_distance
from cluster_gui.data.geometry import Need
from cluster_gui.data.mds import classical_mds
from cluster_gui.kernels.linkage.linkages import LINKAGES
from cluster_gui.workspace.replay import record
from tests.support import blobs

METHODS = [kind.id() for kind in all_algorithms() if kind.about.needs is Need.DISSIMILARITIES]
POINTS, CLASSES = blobs(60, 3, seed=2)
MATRIX = cdist(POINTS, POINTS)


def on_both(points, name, metric="euclidean", oracle=None, **parameters):
    matrix = cdist(points, points, oracle or metric)
    return (
        cluster(points, name, metric=metric, **parameters),
        cluster(matrix, name, metric="precomputed", **parameters),
    )


def variant(name):
    return {"agglomerative": {"linkage": "average"}, "density_peaks": {"halo": True}}.get(name, {})


def unruly_matrix(rows, seed):
    """Small whole numbers: many ties, zeros between rows that differ, and no triangle inequality."""
    return squareform(np.random.default_rng(seed).integers(0, 9, rows * (rows - 1) // 2) ** 2.0)


@pytest.mark.parametrize("name", METHODS)
@pytest.mark.parametrize("rows", [30, 530])
def test_points_and_their_matrix_give_one_result(name, rows):
    points = blobs(rows, 3, seed=rows, spread=2)[0]
    points[5:8] = points[0]
    direct, given = on_both(points, name, row_order=3, **variant(name))
    np.testing.assert_array_equal(given.labels, direct.labels)
    assert given.parameters == pytest.approx(direct.parameters | {"metric": "precomputed"})
    assert given.centers is None
    if direct.tree is not None:
        np.testing.assert_allclose(given.tree, direct.tree)


@pytest.mark.parametrize("name", METHODS)
@pytest.mark.parametrize("seed", range(2))
def test_ties_fall_alike_on_a_matrix_and_are_told_alike(name, seed):
    points = np.random.default_rng(seed).integers(0, 7, (24, 2))
    settings = cluster(points, name, metric="manhattan", **variant(name)).parameters
    del settings["metric"]
    direct, given = on_both(points, name, "manhattan", "cityblock", **settings)
    np.testing.assert_array_equal(given.labels, direct.labels)
    assert [str(each.caption) for each in record(given)] == [str(each.caption) for each in record(direct)]
    assert [str(given.explain(row)) for row in range(24)] == [str(direct.explain(row)) for row in range(24)]


@pytest.mark.parametrize("name", METHODS)
@pytest.mark.parametrize("metric", ["sqeuclidean", "canberra", "braycurtis"])
def test_a_distance_gives_the_result_of_scipys_matrix(name, metric):
    points = np.abs(POINTS)
    settings = cluster(points, name, metric=metric).parameters
    del settings["metric"]
    direct, given = on_both(points, name, metric, **settings)
    np.testing.assert_array_equal(given.labels, direct.labels)
    if metric != "sqeuclidean":  # Under which a tree's clusters have means.
        new = points + 0.3
        np.testing.assert_array_equal(given.predict(cdist(new, points, metric)), direct.predict(new))


@pytest.mark.parametrize("name", METHODS)
@pytest.mark.parametrize(
    "matrix", [np.zeros((1, 1)), np.zeros((6, 6)), *(unruly_matrix(n, n) for n in (2, 7, 40))], ids=len
)
def test_any_dissimilarities_give_a_result(name, matrix):
    result = cluster(matrix, name, metric="precomputed")
    assert result.sizes.all()
    assert len(record(result))
    assert len(result.predict(matrix)) == len(matrix)


@pytest.mark.parametrize("rule", LINKAGES)
def test_every_linkage_on_a_matrix_is_scipys(rule):
    distances = pdist(POINTS, "cityblock")
    tree = cluster(squareform(distances), "agglomerative", metric="precomputed", linkage=rule).tree
    np.testing.assert_allclose(tree, linkage(distances, rule))


def test_no_triangle_inequality_is_assumed():
    matrix = squareform(np.random.default_rng(0).random(1100 * 1099 // 2) ** 2)
    single = cluster(matrix, "agglomerative", metric="precomputed", linkage="single", k=2)
    np.testing.assert_allclose(single.tree, linkage(squareform(matrix), "single"))
    settings = {"eps": 3e-6, "min_samples": 4, "metric": "precomputed"}
    np.testing.assert_array_equal(
        cluster(matrix, "dbscan", **settings).labels, DBSCAN(**settings).fit(matrix).labels_
    )
    small, members = matrix[:80, :80], [[row] for row in range(80)]
    for left, right, height, _ in cluster(small, "divisive", metric="precomputed").tree:
        members.append(members[int(left)] + members[int(right)])
        assert height == small[np.ix_(members[-1], members[-1])].max()


def warped(one, other, window):
    sums = np.full((len(one) + 1, len(other) + 1), np.inf)
    sums[0, 0] = 0
    for i, j in np.ndindex(len(one), len(other)):
        if window is None or abs(i - j) <= window:
            sums[i + 1, j + 1] = (one[i] - other[j]) ** 2 + min(sums[i, j], sums[i, j + 1], sums[i + 1, j])
    return np.sqrt(sums[-1, -1])


@pytest.mark.parametrize("window", [None, 0, 1, 3, 50])
def test_warping_follows_its_recurrence(window):
    curves = np.random.default_rng(0).normal(size=(70, 8)).cumsum(axis=1)
    table = Dataset.of(curves).under(find_distance("dtw", window=window)).geometry.table()
    np.testing.assert_allclose(table[:2], cdist(curves[:2], curves, warped, window=window))
    np.testing.assert_array_equal(table, table.T)


def test_what_is_left_out_follows_the_data():
    def chosen(points, **parameters):
        used = cluster(points, "agglomerative", **parameters).parameters
        return used["metric"], used["linkage"]

    assert chosen(POINTS) == ("euclidean", "ward")
    assert chosen(POINTS, metric="manhattan") == ("manhattan", "average")
    assert chosen(MATRIX, metric="precomputed") == ("precomputed", "average")
    tree = find_algorithm("agglomerative")
    assert tree().suited_to("canberra") == tree(metric="canberra", linkage="average")
    assert tree(linkage="ward").suited_to("canberra").metric == "euclidean"
    assert find_algorithm("one_pass")().suited_to("canberra").metric == "euclidean"


@pytest.mark.parametrize("name", sorted(set(algorithm_ids()) - set(METHODS)))
def test_a_method_that_needs_coordinates_names_those_that_do_not(name):
    with pytest.raises(UserError, match=r"needs coordinates.*can run: .*kmedoids.*agglomerative"):
        cluster(MATRIX, name, metric="precomputed")


@pytest.mark.parametrize(
    ("matrix", "cause"),
    [
        (POINTS, "square, but this has 60 rows and 3 columns"),
        ([[0, 1, 2], [1, 0, 3], [2, 4, 0]], "symmetric, but row 2, column 3 holds 3"),
        ([[0, -1], [-1, 0]], "negative, but row 1, column 2"),
        ([[1, 0.5], [0.5, 1]], "similarities"),
        ([[0, 1, np.nan], [1, 0, 2], [np.nan, 2, 0]], "empty cells"),
    ],
)
def test_a_faulty_matrix_is_refused_with_its_cause(matrix, cause):
    with pytest.raises(UserError, match=cause):
        cluster(matrix, "agglomerative", metric="precomputed")
    with pytest.raises(UserError, match=cause):
        score(matrix, np.arange(len(matrix)) % 2, "silhouette", metric="precomputed")


def test_rounding_in_a_matrix_is_no_fault():
    noisy = MATRIX + np.random.default_rng(0).normal(0, 1e-9, MATRIX.shape)
    np.testing.assert_allclose(
        cluster(noisy, "agglomerative", metric="precomputed").tree, linkage(POINTS, "average")
    )


def test_opposite_rows_have_no_bray_curtis_distance():
    with pytest.raises(UserError, match="Rows 2 and 4"):
        cluster([[0, 0], [1, -2], [3, 3], [-1, 2]], "dbscan", metric="braycurtis")


def test_a_table_beyond_its_limit_is_refused():
    points = np.random.default_rng(0).random((pairwise.MOST_TABLE_ROWS + 1, 2))
    with pytest.raises(UserError, match=r"limited to|would fit"):
        cluster(points, "agglomerative", metric="canberra")


@pytest.mark.parametrize("index", ["silhouette", "dunn", "sse", "calinski_harabasz", "davies_bouldin"])
@pytest.mark.parametrize("clusters", [4, 150])
def test_an_index_on_a_euclidean_matrix_is_that_of_the_points(index, clusters):
    points = blobs(600, 3)[0]
    labels = [None, -1, *np.random.default_rng(0).integers(0, clusters, 598)]
    expected = score(points, labels, index)
    assert score(cdist(points, points), labels, index, metric="precomputed") == pytest.approx(expected)


def test_only_indices_without_means_are_defined_on_other_matrices():
    matrix = unruly_matrix(60, 0)
    expected = metrics.silhouette_score(matrix, CLASSES, metric="precomputed")
    assert score(matrix, CLASSES, "silhouette", metric="precomputed") == pytest.approx(expected)
    assert np.isnan(score(matrix, CLASSES, "sse", metric="precomputed"))


@pytest.mark.parametrize("name", ["kmedoids", "dbscan", "nearest_neighbor"])
def test_aids_and_stability_are_those_of_the_points(name):
    direct, given = on_both(POINTS, name)
    for theirs, ours in zip(parameter_curves(direct), parameter_curves(given), strict=True):
        # How finely a curve's steps are placed depends on the cost of a run.
        shared, here, there = np.intersect1d(ours.x.round(9), theirs.x.round(9), return_indices=True)
        assert len(shared) > 15
        np.testing.assert_allclose(ours.y[here], theirs.y[there])
    np.testing.assert_allclose(check_stability(given).by_cluster, check_stability(direct).by_cluster)


def test_suggest_finds_the_groups_of_a_matrix():
    best = suggestions(Dataset.of(MATRIX).as_matrix())[0].result
    assert metrics.adjusted_rand_score(CLASSES, best.labels) == 1


@pytest.mark.parametrize("rows", [3, 700])
def test_classical_scaling_gives_back_the_distances(rows):
    points = blobs(rows, 3)[0]
    matrix = cdist(points, points)
    positions = classical_mds(matrix, 5)
    np.testing.assert_allclose(pdist(positions), pdist(points))
    assert not positions[:, 3:].any()
    np.testing.assert_allclose(pdist(pairwise.Pairwise.of(matrix).points), pdist(points))
