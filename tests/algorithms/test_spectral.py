import numpy as np
import pytest
from sklearn.cluster import spectral_clustering
from sklearn.datasets import make_blobs, make_circles, make_moons
from sklearn.metrics import adjusted_rand_score
from sklearn.neighbors import kneighbors_graph

from cluster_gui import UserError, cluster
from cluster_gui.data.dataset import Dataset
from tests.support import benchmark, groups, watch

TEN = [[0, 0], [3, 8], [1, 1], [2, 2], [5, 3], [4, 8], [6, 3], [5, 4], [6, 4], [7, 5]]


@pytest.mark.parametrize("name", ["chainlink", "linked_rings"])
def test_recovers_the_chain_links(name):
    points, classes = benchmark(name)
    assert adjusted_rand_score(classes, cluster(points, "spectral", k=2).labels) == 1


@pytest.mark.parametrize("make", [make_moons, lambda rows, **more: make_circles(rows, factor=0.5, **more)])
@pytest.mark.parametrize("rows", [200, 3000])
def test_finds_curved_shapes_and_their_number(make, rows):
    points, classes = make(rows, noise=0.04, random_state=1)
    assert adjusted_rand_score(classes, cluster(points, "spectral").labels) == 1


@pytest.mark.parametrize("columns", [2, 10])
def test_cuts_a_connected_graph_as_scikit_learn_does(columns):
    points, _ = make_blobs(1500, centers=np.eye(3, columns) * 5.5, random_state=0)
    graph = kneighbors_graph(points, 10)
    expected = spectral_clustering(graph + graph.T, n_clusters=3, random_state=0)
    assert adjusted_rand_score(expected, cluster(points, "spectral", k=3).labels) > 0.95


def test_a_long_line_is_cut_in_the_middle():
    labels = cluster(np.arange(20_000.0), "spectral", k=2).labels
    assert np.count_nonzero(np.diff(labels)) == 1
    assert abs(labels.sum() - 10_000) < 200


def test_spare_pieces_join_the_nearest_large_one():
    points = np.concatenate([np.arange(20), 100 + np.arange(5), 120 + np.arange(20)])
    result = cluster(points, "spectral", k=2, n_neighbors=3)
    assert result.sizes.tolist() == [20, 25]
    assert "3 pieces" in result.notes[0]


def test_the_replays_tables_follow_from_one_another():
    result, scenes = watch("spectral", Dataset.of(TEN), k=3)
    assert groups(result.labels) == [[1, 3, 4], [2, 6], [5, 7, 8, 9, 10]]
    weights, laplacian, embedding = (scene.table.values for scene in scenes[:3])
    degrees = weights.sum(axis=1)
    np.testing.assert_allclose(laplacian, np.eye(10) - weights / np.sqrt(np.outer(degrees, degrees)))
    vectors = np.linalg.eigh(laplacian)[1][:, :3]
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    np.testing.assert_allclose(embedding @ embedding.T, vectors @ vectors.T, atol=1e-7)
    assert "S2 = {x2, x6}" in str(scenes[-1].caption)


def test_a_k_that_would_need_a_huge_dense_solve_is_refused():
    with pytest.raises(UserError, match="at most 250"):
        cluster(np.random.default_rng(0).normal(size=(3000, 2)), "spectral", k=1000)
