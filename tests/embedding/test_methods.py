import numpy as np
import pytest
from scipy.optimize import brentq, curve_fit
from scipy.spatial.distance import cdist, pdist
from scipy.stats import entropy
from sklearn.datasets import load_digits, load_wine
from sklearn.manifold import ClassicalMDS, trustworthiness
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import scale

from cluster_gui import UserError, embed
from cluster_gui.core.errors import Cancelled
from cluster_gui.core.progress import Monitor, monitored
from cluster_gui.data.embedding import EMBEDDINGS, arranging, scaling, tsne, umap
from cluster_gui.data.normed import Normed
from cluster_gui.data.pairwise import Pairwise
from cluster_gui.kernels import parallel
from cluster_gui.kernels.search.kdtree import build_tree
from tests.support import blobs

BY_NEIGHBORS = ["tsne", "umap"]


def dense(graph, order):
    """The graph's weights, by the points' own numbers."""
    matrix = np.zeros((len(order), len(order)))
    np.add.at(matrix, (np.repeat(order, np.diff(graph.starts)), order[graph.ends]), graph.weights)
    return matrix


def purity(places, classes):
    """The share of rows whose nearest other row in the picture is of their class."""
    nearest = KNeighborsClassifier(1).fit(places, classes).kneighbors(return_distance=False)[:, 0]
    return (classes[nearest] == classes).mean()


# The last column is what scikit-learn 1.9 and umap-learn 0.6 reach with their defaults and seed 0.
@pytest.mark.parametrize(
    ("method", "data", "dimensions", "peers"),
    [
        ("tsne", "digits", 2, 0.9950),
        ("umap", "digits", 2, 0.9897),
        ("umap", "digits", 3, 0.9937),
        ("tsne", "wine", 2, 0.9667),
        ("umap", "wine", 2, 0.9561),
    ],
)
def test_neighbors_are_kept_as_well_as_by_the_peers(method, data, dimensions, peers):
    points = load_digits().data if data == "digits" else scale(load_wine().data)
    assert trustworthiness(points, embed(points, method, dimensions=dimensions)) > peers - 0.005


def test_tsne_affinities_have_the_perplexity_asked_for():
    points = blobs(120, 5)[0]
    squares, expected = cdist(points, points, "sqeuclidean"), np.zeros((120, 120))
    for row, near in enumerate(squares.argsort(axis=1)[:, 1:31]):

        def shares(sharpness, beyond=squares[row, near] - squares[row, near[0]]):
            return np.exp(-sharpness * beyond) / np.exp(-sharpness * beyond).sum()

        sharpness = brentq(lambda each: entropy(shares(each)) - np.log(10), 0, 1e3)
        expected[row, near] = shares(sharpness)
    search = Normed(points).search()
    np.testing.assert_allclose(
        dense(tsne._affinities(search, 10), search.order), expected + expected.T, atol=1e-4
    )


def test_umap_memberships_are_the_fuzzy_union():
    points = blobs(120, 5)[0]
    distances, expected = cdist(points, points), np.zeros((120, 120))
    for row, near in enumerate(distances.argsort(axis=1)[:, 1:8]):
        beyond = distances[row, near] - distances[row, near[0]]
        width = brentq(lambda each, beyond=beyond: np.exp(-beyond / each).sum() - 3, 1e-6, 1e3)
        expected[row, near] = np.exp(-beyond / width)
    search = Normed(points).search()
    union = 1 - (1 - expected) * (1 - expected.T)
    np.testing.assert_allclose(dense(umap._memberships(search, 8), search.order), union, atol=1e-3)


@pytest.mark.parametrize("min_dist", [0, 0.1, 1])
def test_umaps_curve_is_the_least_squares_one(min_dist):
    lengths = np.linspace(0, 3, 300)[1:]
    wanted = np.where(lengths < min_dist, 1, np.exp(min_dist - lengths))
    expected, _ = curve_fit(lambda length, a, b: 1 / (1 + a * length ** (2 * b)), lengths, wanted)
    np.testing.assert_allclose(umap._closeness_curve(min_dist), expected, rtol=1e-4)


def test_tsne_forces_are_those_of_all_pairs():
    points = blobs(700, 3, count=6)[0]
    graph = tsne._affinities(Normed(points).search(), 30)
    places = np.pad(points, ((0, 0), (0, 1))).astype(np.float32)
    pull, push = np.zeros((2, 700, 4), np.float32)
    total = tsne._forces(graph, build_tree(points, 8), places, pull, push)
    gaps, closeness = points[:, None] - points, 1 / (1 + cdist(points, points, "sqeuclidean"))
    exact_push = np.einsum("ij,ijk->ik", closeness**2, gaps)
    exact_pull = np.einsum("ij,ijk->ik", dense(graph, np.arange(700)) * closeness, gaps)
    np.testing.assert_allclose(pull[:, :3], exact_pull, atol=1e-4)
    assert np.linalg.norm(push[:, :3] - exact_push) < 0.02 * np.linalg.norm(exact_push)
    assert total == pytest.approx(closeness.sum() - 700, rel=0.01)


@pytest.mark.parametrize("method", BY_NEIGHBORS)
def test_a_seed_gives_one_picture_on_any_number_of_cores(method, monkeypatch):
    monkeypatch.setattr(tsne, "_GROUPS_IN_A_PART", 1)
    monkeypatch.setattr(umap, "_NODES_IN_A_PART", 60)
    points, pictures = blobs(140, 6)[0], []
    for threads, seed in [(1, 0), (4, 0), (1, 1)]:
        monkeypatch.setattr(parallel, "THREADS", threads)
        pictures.append(embed(points, method, seed=seed))
    assert np.array_equal(pictures[0], pictures[1])
    assert not np.array_equal(pictures[0], pictures[2])


@pytest.mark.parametrize("method", EMBEDDINGS)
@pytest.mark.parametrize(("rows", "columns"), [(1, 3), (2, 1), (3, 2), (5, 40)])
def test_tiny_tables_keep_their_rows_apart_and_equal_rows_together(method, rows, columns):
    points = np.tile(blobs(rows, columns)[0], (2, 1))
    places = embed(points, method, dimensions=3)
    assert places.shape == (2 * rows, 3)
    np.testing.assert_allclose(places[:rows], places[rows:], atol=1e-12)
    assert (pdist(places[:rows]) > 1e-3).all()


def test_rows_that_are_all_equally_far_apart_do_not_shrink_to_a_dot():
    assert pdist(embed(np.eye(12), "tsne")).min() > 1e-3


@pytest.mark.parametrize("method", BY_NEIGHBORS)
@pytest.mark.parametrize("trouble", ["outlier", "tiny", "huge", "piles"])
def test_groups_stay_apart_in_awkward_data(method, trouble):
    points, classes = blobs(150, 4)
    points = {
        "outlier": np.vstack([points[:-1], np.full(4, 1e12)]),
        "tiny": points * 1e-100,
        "huge": points * 1e90 + 1e95,
        "piles": np.round(points / 3),
    }[trouble]
    assert purity(embed(points, method), classes) > 0.97


@pytest.mark.parametrize("method", BY_NEIGHBORS)
def test_rows_past_the_limit_lie_beside_their_nearest(method, monkeypatch):
    monkeypatch.setattr(arranging, "MOST_ARRANGED", 100)
    points, classes = blobs(450, 6)
    places = embed(points, method)
    assert purity(places, classes) == 1
    assert len(np.unique(places, axis=0)) == 450


@pytest.mark.parametrize("method", ["mds", *BY_NEIGHBORS])
def test_a_table_of_distances_is_enough(method):
    points, classes = blobs(90, 6)
    assert purity(embed(cdist(points, points, "canberra"), method, metric="precomputed"), classes) > 0.97


@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
def test_mds_equals_scikit_learns(metric):
    points = blobs(70, 5, count=5)[0]
    expected = ClassicalMDS(3, metric=metric).fit_transform(points)
    np.testing.assert_allclose(pdist(embed(points, "mds", dimensions=3, metric=metric)), pdist(expected))


def test_landmarks_restore_distances_that_fit_the_picture(monkeypatch):
    for name in ("_EXACT_POINTS", "_LANDMARKS", "_POINTS_IN_A_BLOCK"):
        monkeypatch.setattr(scaling, name, 20)
    points = blobs(90, 2)[0]
    np.testing.assert_allclose(
        pdist(scaling.Mds().places(Pairwise.of(cdist(points, points)), 2)), pdist(points)
    )


@pytest.mark.parametrize("method", BY_NEIGHBORS)
def test_the_points_can_be_watched_and_stopped(method, monkeypatch):
    monkeypatch.setattr(arranging, "_SECONDS_BETWEEN_LOOKS", -1)
    looks, monitor = [], Monitor()

    def watch(places):
        looks.append(places)
        monitor.cancelled = len(looks) == 30

    with monitored(monitor), pytest.raises(Cancelled):
        EMBEDDINGS[method]().places(Normed(blobs(60, 4)[0]), 2, watch=watch)
    assert len({look.tobytes() for look in looks[1:]}) >= len(looks) - 2 == 28
    assert 0 < monitor.fraction < 0.5


def test_embed_prepares_the_rows_as_cluster_does():
    points = blobs(40, 4)[0] * [1, 10, 100, 1000]
    points[7, 1] = np.nan
    expected = embed(scale(np.delete(points, 7, axis=0)[:, :3]), "pca")
    np.testing.assert_allclose(embed(points, "pca", columns=[1, 2, 3], scale="zscore", row_order=3), expected)


@pytest.mark.parametrize(
    ("method", "settings", "named"),
    [
        ("isomap", {}, "pca, mds, tsne, umap"),
        ("tsne", {"dimensions": 4}, "dimensions"),
        ("pca", {"dimensions": 0}, "dimensions"),
        ("tsne", {"perplexity": 0}, "perplexity"),
        ("umap", {"perplexity": 5}, "perplexity"),
        ("umap", {"seed": -1}, "seed"),
    ],
)
def test_a_wrong_setting_is_named(method, settings, named):
    with pytest.raises(UserError, match=named):
        embed(blobs(10, 5)[0], method, **settings)
