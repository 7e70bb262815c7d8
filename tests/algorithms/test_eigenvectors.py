import numpy as np
import pytest
from scipy import sparse
from scipy.sparse.linalg import eigsh
from sklearn.neighbors import kneighbors_graph

from cluster_gui.algorithms.spectral.kernels import lowest_eigenvectors
from tests.support import blobs

RANDOM = np.random.default_rng(0)
SHAPES = {
    "small": RANDOM.random((100, 2)),
    "flat": RANDOM.random((4000, 2)) * [1, 1.7],
    "thin": RANDOM.random((4000, 2)) * [1, 200],
    "pieces": blobs(1500, 8, count=4)[0] * np.linspace(1, 3, 8),
    "a small cluster, barely attached": np.vstack(
        [RANDOM.random((4000, 2)), RANDOM.normal(1.1, 1e-3, (10, 2))]
    ),
}


@pytest.mark.parametrize("points", SHAPES.values(), ids=SHAPES)
def test_eigenpairs_equal_scipys(points):
    graph = kneighbors_graph(points, 10)
    weights = sparse.csr_array(graph + graph.T)
    laplacian = sparse.csgraph.laplacian(weights, normed=True).tocsc()
    values, vectors = lowest_eigenvectors(weights, 8)
    expected = np.sort(eigsh(laplacian, 8, sigma=-1e-4, v0=np.ones(len(points)))[0])
    np.testing.assert_allclose(values, expected, rtol=0.01, atol=1e-10)
    np.testing.assert_allclose(vectors.T @ vectors, np.eye(8), atol=1e-6)
    np.testing.assert_allclose(vectors.T @ laplacian @ vectors, np.diag(values), atol=1e-6)


def test_a_star_is_solved_without_a_dense_matrix():
    spokes = sparse.csr_array(
        (np.ones(99_999), (np.zeros(99_999, int), np.arange(1, 100_000))), (100_000,) * 2
    )
    np.testing.assert_allclose(lowest_eigenvectors(spokes + spokes.T, 3)[0], [0, 1, 1], atol=1e-6)
