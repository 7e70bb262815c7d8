"""Each piece of work twice: through our public functions, and through its fastest peer.

A function takes the points and returns the call to be timed, so that imports and conversions are not.
"""

import numpy as np


def ours(algorithm, points, *, answer=lambda result: result.labels, **parameters):
    from cluster_gui import cluster

    return lambda: answer(cluster(points, algorithm, **parameters))


def our_kmeans(points, k):
    return ours("kmeans", points, centers=points[:k], max_iter=50)


def mlpack_kmeans(points, k):
    from mlpack import kmeans

    options = {"algorithm": "pelleg-moore", "max_iterations": 50, "labels_only": True}
    return lambda: kmeans(k, points, initial_centroids=points[:k].copy(), **options)["output"].ravel()


def sklearn_kmeans(points, k):
    from sklearn.cluster import KMeans

    return lambda: KMeans(k, init=points[:k], n_init=1, max_iter=50, tol=0).fit(points).labels_


def our_mixture(points, k, variance=25.0):
    start = {"centers": points[:k], "start_variance": variance}
    return ours("gaussian_mixture", points, answer=lambda result: result.centers, max_iter=20, tol=0, **start)


def daal_mixture(points, k, variance=25.0):
    from daal4py import em_gmm

    start = np.full((1, k), 1 / k), points[:k], [variance * np.eye(points.shape[1]) for _ in range(k)]
    return lambda: em_gmm(k, maxIterations=20, accuracyThreshold=0.0).compute(points, *start).means


def our_dbscan(points, eps):
    return ours("dbscan", points, eps=eps, min_samples=10)


def wang_dbscan(points, eps):
    from dbscan import DBSCAN

    return lambda: DBSCAN(points, eps=eps, min_samples=10)[0]


def intel_dbscan(points, eps):
    from sklearnex.cluster import DBSCAN

    return lambda: DBSCAN(eps, min_samples=10).fit(points).labels_


def our_linkage(points, linkage):
    return ours("agglomerative", points, answer=lambda result: result.tree[:, 2], linkage=linkage, k=16)


def fastcluster_linkage(points, linkage):
    import fastcluster

    link = fastcluster.linkage_vector if linkage in ("ward", "median") else fastcluster.linkage
    return lambda: link(points, linkage)[:, 2]


def quitefast_tree(points, linkage):
    from quitefastmst import mst_euclid

    return lambda: mst_euclid(points)[0]


def our_hdbscan(points):
    return ours("hdbscan", points, min_cluster_size=100, min_samples=10)


def fast_hdbscan(points):
    from fast_hdbscan import HDBSCAN

    # It does not count a point among its own neighbors.
    return lambda: HDBSCAN(min_cluster_size=100, min_samples=9).fit(points).labels_


def our_peaks(points, cutoff):
    def densities(result):
        return result.charts[0].density

    return ours("density_peaks", points, answer=densities, cutoff=cutoff, k=16)


def pydpc_peaks(points, cutoff):
    from pydpc import Cluster

    return lambda: Cluster(points, autoplot=False, kernel_size=cutoff).density


def our_one_pass(points, threshold):
    return ours("one_pass", points, threshold=threshold)


def pyclustering_bsas(points, threshold):
    from pyclustering.cluster.bsas import bsas

    rows = points.tolist()
    return lambda: _labels(bsas(rows, len(rows), threshold).process().get_clusters(), len(rows))


def our_cure(points):
    return ours("cure", points, k=16, representatives=5, shrink=0.5, sample=len(points))


def pyclustering_cure(points):
    from pyclustering.cluster.cure import cure

    rows = points.tolist()
    return lambda: _labels(cure(rows, 16, 5, 0.5).process().get_clusters(), len(rows))


def our_silhouette(points):
    from cluster_gui import score

    labels = _squares(points)
    return lambda: score(points, labels, "silhouette")


def genie_silhouette(points):
    from genieclust.cluster_validity import silhouette_index

    labels = _squares(points)
    return lambda: silhouette_index(points, labels)


def _squares(points):
    return np.unique((points // 25).clip(0, 3) @ [4, 1], return_inverse=True)[1]


def _labels(clusters, count):
    labels = np.empty(count, np.int64)
    for label, members in enumerate(clusters):
        labels[members] = label
    return labels


def our_optics(points, eps):
    return ours("optics", points, eps=eps, min_samples=10)


def pyclustering_optics(points, eps):
    from pyclustering.cluster.optics import optics

    listed = points.tolist()

    def work():
        labels = np.full(len(points), -1)
        for label, members in enumerate(
            optics(listed, eps, 9).process().get_clusters()
        ):  # It counts others only.
            labels[members] = label
        return labels

    return work


def our_mean_shift(points, bandwidth):
    return ours("mean_shift", points, bandwidth=bandwidth)


def mlpack_mean_shift(points, bandwidth):
    from mlpack import mean_shift

    return lambda: mean_shift(points, radius=bandwidth, labels_only=True)["output"].ravel()


def our_affinity(points, preference):
    return ours("affinity_propagation", points, preference=preference, damping=0.9)


def sklearn_affinity(points, preference):
    from sklearn.cluster import AffinityPropagation

    return lambda: (
        AffinityPropagation(preference=preference, damping=0.9, max_iter=1000, random_state=0)
        .fit(points)
        .labels_
    )


def our_birch(points, threshold):
    return ours("birch", points, threshold=threshold, k=16)


def sklearn_birch(points, threshold):
    from sklearn.cluster import Birch

    return lambda: Birch(threshold=threshold, n_clusters=16).fit(points).labels_


def our_feature_tree(points, threshold):
    from cluster_gui.algorithms.birch.kernels import FeatureTree

    def work():
        tree = FeatureTree(points, threshold, 50)
        tree.insert(0, len(points))
        return len(tree.leaves())

    return work


def betulars_tree(points, threshold):
    from betulars import Betula

    settings = {"capacity": 50, "maxleaves": len(points), "absorption": "radius"}
    return lambda: Betula(points, threshold=threshold**2, **settings).num_clusters


def our_map(points, side):
    def answer(result):
        return points, result.model.units[result.model.nearest_unit]

    return ours("som", points, answer=answer, rows=side, cols=side, epochs=1, k=16)


def minisom_map(points, side):
    from minisom import MiniSom
    from scipy.spatial import KDTree

    def work():
        net = MiniSom(side, side, points.shape[1], sigma=side / 2, random_seed=0)
        net.train(points, len(points), random_order=True)
        return KDTree(net.get_weights().reshape(side * side, -1)).query(points)[0]

    return work
