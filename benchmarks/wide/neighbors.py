"""The methods that search for neighbors or measure all pairs."""

import numpy as np

from benchmarks import rivals
from benchmarks.data import flat_clusters, stretched_blobs, thick_clusters
from benchmarks.measuring import verdict
from benchmarks.peers import (
    FASTCLUSTER,
    QUITEFAST,
    WANG,
    Case,
    Contest,
    differing,
    same_clusters,
    same_values,
)


def our_hdbscan_tree(points):
    sizes = {"min_cluster_size": 100, "min_samples": 10}
    return rivals.ours("hdbscan", points, answer=lambda result: result.tree[:, 2], **sizes)


def quitefast_reach_tree(points):
    from quitefastmst import mst_euclid

    return lambda: mst_euclid(points, M=9)[0]  # It does not count a point among its own neighbors.


def fast_hdbscan_tree(points, linkage):
    from fast_hdbscan import HDBSCAN

    return lambda: HDBSCAN(min_cluster_size=2, min_samples=1).fit(points)._single_linkage_tree[:, 2]


def table_then_fastcluster(points, linkage):
    import fastcluster
    from scipy.spatial.distance import squareform
    from sklearn.metrics import euclidean_distances

    def run():
        distances = squareform(euclidean_distances(points), checks=False)
        return fastcluster.linkage(distances, linkage, preserve_input=False)[:, 2]

    return run


def sklearn_dbscan(points, eps):
    from sklearn.cluster import DBSCAN

    return lambda: DBSCAN(eps, min_samples=10).fit(points).labels_


def our_spectral(points, k):
    return rivals.ours("spectral", points, k=k)


def sklearn_spectral(points, k):
    from sklearn.cluster import SpectralClustering

    settings = {
        "affinity": "nearest_neighbors",
        "n_neighbors": 11,
        "eigen_solver": "lobpcg",
        "random_state": 0,
    }
    return lambda: SpectralClustering(k, **settings).fit(points).labels_


def _sixteen_groups(points):
    return (points[:, :4] > 0) @ [1, 2, 4, 8]


def our_silhouette(points):
    from cluster_gui import score

    labels = _sixteen_groups(points)
    return lambda: score(points, labels, "silhouette")


def sklearn_silhouette(points):
    from sklearn.metrics import silhouette_score

    labels = _sixteen_groups(points)
    return lambda: silhouette_score(points, labels)


def random_walks(rows, columns):
    return np.random.default_rng(5).normal(size=(rows, columns)).cumsum(axis=1)


def our_warping(points):
    return rivals.ours("agglomerative", points, answer=lambda result: result.tree[:, 2], metric="dtw", k=2)


def dtaidistance_warping(points):
    from dtaidistance import dtw
    from scipy.cluster.hierarchy import linkage

    return lambda: linkage(np.array(dtw.distance_matrix_fast(points, compact=True)), "average")[:, 2]


def no_heavier(ours, theirs):
    """An approximate tree may fall apart, and then stands its missing edges at a vast weight."""
    found = np.sort(theirs[theirs < 1e3 * ours.max()])
    ratio = ours[: len(found)].sum() / found.sum()
    return f"{verdict(ratio < 1 + 1e-6)} ({ratio:.4f} of its weight; edges missing: {len(ours) - len(found)})"


APPROXIMATE_TREE = Contest("fast_hdbscan", rivals.our_linkage, fast_hdbscan_tree, no_heavier)
APPROXIMATE_HDBSCAN = Contest(
    "fast_hdbscan", rivals.our_hdbscan, rivals.fast_hdbscan, differing("it is approximate")
)
REACH_TREE = Contest("quitefastmst (tree only)", our_hdbscan_tree, quitefast_reach_tree, same_values)
TABLE = Contest("a BLAS table, then fastcluster", rivals.our_linkage, table_then_fastcluster, same_values)
DBSCAN = Contest("scikit-learn", rivals.our_dbscan, sklearn_dbscan, same_clusters)
SPECTRAL = Contest("scikit-learn", our_spectral, sklearn_spectral, differing("its links have equal weights"))
SILHOUETTE = Contest("scikit-learn", our_silhouette, sklearn_silhouette, same_values)
WARPING = Contest("dtaidistance", our_warping, dtaidistance_warping, same_values)

CASES = [
    Case("Single linkage", 10_000, 128, QUITEFAST, {"linkage": "single"}, 15, flat_clusters),
    Case("Single linkage", 10_000, 128, APPROXIMATE_TREE, {"linkage": "single"}, 1, flat_clusters),
    Case("HDBSCAN", 20_000, 64, REACH_TREE, {}, 15, flat_clusters),
    Case("HDBSCAN", 20_000, 64, APPROXIMATE_HDBSCAN, {}, 1, flat_clusters),
    Case("Ward linkage", 10_000, 128, FASTCLUSTER, {"linkage": "ward"}, 6, flat_clusters),
    Case("Average linkage", 10_000, 128, TABLE, {"linkage": "average"}, 2, flat_clusters),
    Case("DBSCAN", 20_000, 64, DBSCAN, {"eps": 6.5}, 4, flat_clusters),
    Case("DBSCAN", 900_000, 2, WANG, {"eps": 0.1}, 4, stretched_blobs),
    Case("Spectral", 10_000, 64, SPECTRAL, {"k": 10}, 2, thick_clusters),
    Case("Silhouette", 20_000, 128, SILHOUETTE, {}, 3, flat_clusters),
    Case("All pairs by warping", 1000, 100, WARPING, {}, 10, random_walks),
]
