"""k-means and the Gaussian mixture."""

from functools import partial

import numpy as np

from benchmarks.data import flat_clusters, photo, stretched_blobs, thick_clusters
from benchmarks.measuring import verdict
from benchmarks.peers import DAAL, SKLEARN, Case, Contest, same_clusters
from benchmarks.rivals import ours

_ROUNDS = 20


def _spread_rows(points, k):
    return points[:: len(points) // k][:k]


def our_rounds(points, k):
    return ours("kmeans", points, centers=_spread_rows(points, k), max_iter=_ROUNDS)


def faiss_rounds(points, k):
    import faiss

    singles = points.astype(np.float32)

    def run():
        kmeans = faiss.Kmeans(points.shape[1], k, niter=_ROUNDS, max_points_per_centroid=len(points))
        kmeans.train(singles, init_centroids=_spread_rows(singles, k))
        return kmeans.assign(singles)[1]

    return run


def sklearn_rounds(points, k):
    from sklearn.cluster import KMeans

    return lambda: KMeans(k, init=_spread_rows(points, k), max_iter=_ROUNDS, tol=0).fit(points).labels_


def our_defaults(points, k):
    return ours("kmeans", points, answer=lambda result: (points, result.labels, result.centers), k=k)


def sklearn_defaults(points, k, starts):
    from sklearn.cluster import KMeans

    return lambda: KMeans(k, n_init=starts, random_state=0).fit(points).inertia_


def no_more_error(clustering, theirs):
    points, labels, centers = clustering
    ratio = np.square(points - centers[labels]).sum() / theirs
    return f"{verdict(ratio < 1 + 1e-9)} ({ratio:.4f} of its error)"


FAISS = Contest("faiss", our_rounds, faiss_rounds, same_clusters)
SKLEARN_ROUNDS = Contest("scikit-learn", our_rounds, sklearn_rounds, same_clusters)
ONE_START = Contest("scikit-learn, 1 start", our_defaults, partial(sklearn_defaults, starts=1), no_more_error)
TEN_STARTS = Contest(
    "scikit-learn, 10 starts", our_defaults, partial(sklearn_defaults, starts=10), no_more_error
)

CASES = [
    Case("k-means", 200_000, 12, SKLEARN, {"k": 32}, 2.5, stretched_blobs),
    Case("k-means", 200_000, 16, SKLEARN, {"k": 32}, 2.5, stretched_blobs),
    Case("k-means", 100_000, 64, FAISS, {"k": 10}, 1.5, flat_clusters),
    Case("k-means", 100_000, 64, FAISS, {"k": 100}, 2, flat_clusters),
    Case("k-means", 30_000, 784, FAISS, {"k": 10}, 2, thick_clusters),
    Case("k-means", 30_000, 784, FAISS, {"k": 100}, 2.5, thick_clusters),
    Case("k-means with default starts", 30_000, 784, TEN_STARTS, {"k": 10}, 2, flat_clusters),
    Case("k-means", 12_000_000, 3, SKLEARN_ROUNDS, {"k": 16}, 3, photo),
    Case("k-means with default starts", 12_000_000, 3, ONE_START, {"k": 16}, 2, photo),
    Case("Gaussian mixture", 200_000, 2, DAAL, {"k": 8, "variance": 100.0}, 2, stretched_blobs),
    Case("Gaussian mixture", 50_000, 32, DAAL, {"k": 10, "variance": 1.0}, 1.8, flat_clusters),
]
