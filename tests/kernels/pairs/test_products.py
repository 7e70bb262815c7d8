"""The searches by matrix products, against brute force on points that strain single precision."""

import numpy as np
import pytest
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import cdist, pdist, squareform
from sklearn.cluster import DBSCAN
from sklearn.metrics import silhouette_score

from cluster_gui import cluster, score
from cluster_gui.data.normed import Normed
from cluster_gui.kernels import parallel
from cluster_gui.kernels.distances import EUCLIDEAN
from cluster_gui.kernels.pairs import products, shadows, tiles
from cluster_gui.kernels.search import choice
from cluster_gui.methods import agglomeration

RANDOM = np.random.default_rng(0)
PLAIN = RANDOM.normal(size=(300, 24)) + 2 * RANDOM.normal(size=(4, 24))[RANDOM.integers(0, 4, 300)]
SHAPES = {
    "plain": PLAIN,
    "ties": RANDOM.integers(0, 2, PLAIN.shape).astype(float),
    "equidistant": np.eye(120),
    "duplicates": PLAIN[RANDOM.integers(0, 70, 300)],
    "offset": PLAIN + 1.7e9,
    "tiny": PLAIN * 1e-100,
    "huge": PLAIN * 1e95,
    "far outlier": np.vstack([PLAIN, np.full(24, 1e45)]),
    "far halves": PLAIN + 1e7 * (np.arange(300) % 2)[:, None],
    "mixed scales": PLAIN * 10.0 ** RANDOM.integers(-30, 30, (300, 1)),
    "wide": RANDOM.normal(size=(90, 700)),
}
every_shape = pytest.mark.parametrize("points", SHAPES.values(), ids=SHAPES)


@pytest.fixture
def use_products(monkeypatch):
    """Lets few rows take the paths of many: products, in several bands."""

    def use(wanted):
        monkeypatch.setattr(choice, "lag_of_products", lambda *_: 0.0 if wanted else np.inf)

    monkeypatch.setattr(products, "_FEW_ROWS", 0)
    monkeypatch.setattr(tiles, "_WIDEST_BAND", 56)
    monkeypatch.setattr(agglomeration, "FEW_CLUSTERS", 10)
    use(True)
    return use


@every_shape
@pytest.mark.parametrize("step", [1, 7])
def test_neighbors_are_the_nearest_and_of_those_the_lowest(points, step, use_products):
    asked = np.arange(0, len(points), step)
    distances, rows = Normed(points).search().neighbors(9, asked)
    table = cdist(points[asked], points)
    np.testing.assert_allclose(distances, np.sort(table)[:, :9], rtol=1e-13)
    np.testing.assert_allclose(np.take_along_axis(table, rows, 1), distances, rtol=1e-13)
    if (points == points.round()).all() and points.max() < 2:
        np.testing.assert_array_equal(rows, np.argsort(table, kind="stable")[:, :9])


@every_shape
@pytest.mark.parametrize(("share", "min_samples"), [(0.005, 1), (0.02, 5), (0.2, 60)])
def test_dbscan_is_scikit_learns(points, share, min_samples, use_products):
    distances = pdist(points)
    eps = np.quantile(distances[distances > 0], share, method="lower")
    expected = DBSCAN(eps * (1 + 1e-9), min_samples=min_samples, metric="precomputed").fit(
        squareform(distances)
    )
    np.testing.assert_array_equal(
        cluster(points, "dbscan", eps=eps, min_samples=min_samples).labels, expected.labels_
    )


@every_shape
@pytest.mark.parametrize("min_samples", [1, 6, 80])
def test_the_spanning_tree_is_the_lightest(points, min_samples, use_products):
    table, geometry = cdist(points, points), Normed(points)
    cores = np.sort(table)[:, min_samples - 1]
    reach = np.maximum(table, np.maximum.outer(cores, cores))
    these, those, heights = geometry.spanning_tree(geometry.distinct(), min_samples).grown()
    np.testing.assert_allclose(heights, linkage(squareform(reach, checks=False), "single")[:, 2], rtol=1e-10)
    np.testing.assert_allclose(reach[these, those], heights, rtol=1e-10)


@every_shape
def test_tables_and_indices_keep_their_digits(points, use_products):
    table, labels = cdist(points, points), np.arange(len(points)) % 3
    np.testing.assert_allclose(Normed(points).table(), table, rtol=1e-11)
    assert score(points, labels, "silhouette") == pytest.approx(
        silhouette_score(table, labels, metric="precomputed")
    )
    together = labels[:, None] == labels
    assert score(points, labels, "dunn") == pytest.approx(
        table[~together].min() / table[together].max(), rel=1e-10, abs=0
    )


@pytest.mark.parametrize("shape", ["plain", "offset", "tiny", "huge", "far halves", "wide"])
@pytest.mark.parametrize("rule", ["ward", "average"])
def test_linkages_are_scipys(shape, rule, use_products):
    tree = cluster(SHAPES[shape], "agglomerative", linkage=rule, k=2).tree
    np.testing.assert_allclose(tree, linkage(SHAPES[shape], rule), rtol=1e-8)


@pytest.mark.parametrize("shape", ["plain", "ties", "equidistant", "duplicates"])
@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("agglomerative", {"linkage": "ward"}),
        ("agglomerative", {"linkage": "single"}),
        ("hdbscan", {"min_cluster_size": 5}),
        ("hdbscan", {"min_cluster_size": 5, "metric": "sqeuclidean"}),
        ("density_peaks", {"k": 4, "halo": True}),
        ("density_peaks", {"k": 4, "kernel": "cutoff"}),
    ],
    ids=str,
)
def test_neither_the_engine_nor_the_cores_change_a_result(shape, name, settings, use_products, monkeypatch):
    results = [cluster(SHAPES[shape], name, **settings)]
    monkeypatch.setattr(parallel, "THREADS", 1)
    results.append(cluster(SHAPES[shape], name, **settings))
    use_products(False)
    expected = cluster(SHAPES[shape], name, **settings)
    for result in results:
        np.testing.assert_array_equal(result.labels, expected.labels)
        if expected.tree is not None:
            np.testing.assert_allclose(result.tree, expected.tree, rtol=1e-10)


@every_shape
def test_shadows_lose_no_neighbor(points, use_products, monkeypatch):
    axes = np.linalg.qr(np.random.default_rng(0).normal(size=(points.shape[1], 20)))[0]
    expected = Normed(points).search().neighbors(9, np.arange(len(points)))
    monkeypatch.setattr(products, "useful_axes", lambda *_: axes)
    np.testing.assert_array_equal(Normed(points).search().neighbors(9, np.arange(len(points))), expected)


def test_shadows_are_cast_only_where_a_few_axes_hold_the_points(monkeypatch):
    monkeypatch.setattr(shadows, "_WORTHWHILE", 0)
    noise = np.random.default_rng(0).normal(size=(1000, 200))
    assert shadows.useful_axes(noise, np.zeros(200)) is None
    assert shadows.useful_axes(noise[:, :10] @ noise[:10] + noise / 10, np.zeros(200)).shape == (200, 24)


def test_a_tree_is_kept_where_it_rules_out_most_pairs():
    cloud = np.random.default_rng(0).normal(size=(20_000, 12))
    assert choice.lag_of_products(cloud, EUCLIDEAN) < choice.NEIGHBORS
    assert choice.lag_of_products(cloud[:, :2] @ cloud[:2], EUCLIDEAN) > choice.SPANNING
    assert choice.lag_of_products(cloud, EUCLIDEAN._replace(p=1.0)) == np.inf
