"""Tables of numbers and categories."""

from functools import partial

import numpy as np

from benchmarks.data import labeled_flat_clusters
from benchmarks.measuring import verdict
from benchmarks.peers import Case, Contest, same_values
from benchmarks.rivals import ours

_CATEGORIES = 4  # The last columns.
_LEVELS = 5
_GAMMA = 0.5


def mixed_clusters(rows, columns):
    """Eight clusters, each with a favorite value in every category, which 70% of its rows have."""
    points, classes = labeled_flat_clusters(rows, columns, clusters=8, dimensions=3)
    random = np.random.default_rng(6)
    favorites = random.integers(_LEVELS, size=(8, _CATEGORIES))[classes]
    others = random.integers(_LEVELS, size=favorites.shape)
    points[:, -_CATEGORIES:] = np.where(random.random(favorites.shape) < 0.7, favorites, others)
    return points


def _on_frame(algorithm, points, **settings):
    import pandas as pd

    frame = pd.DataFrame(points).add_prefix("x")
    return ours(algorithm, frame, categories=list(frame.columns[-_CATEGORIES:]), **settings)


def our_prototypes(points, k):
    return _on_frame("kprototypes", points, answer=lambda result: result.model.total_cost, k=k, gamma=_GAMMA)


def kmodes_prototypes(points, k):
    """One start, against our ten."""
    from kmodes.kprototypes import KPrototypes

    categories = list(range(points.shape[1]))[-_CATEGORIES:]
    model = KPrototypes(k, gamma=_GAMMA, n_init=1, random_state=0)
    return lambda: model.fit(points, categorical=categories).cost_


def our_medoids(points, k):
    def answer(result):
        return points, result.labels, result.model.center_rows

    return _on_frame("kmedoids", points, answer=answer, k=k, metric="gower")


def our_average(points):
    def heights(result):
        return result.tree[:, 2]

    return _on_frame("agglomerative", points, answer=heights, k=8, linkage="average", metric="gower")


def _gower_table(points):
    from gower import gower_matrix

    is_category = np.arange(points.shape[1]) >= points.shape[1] - _CATEGORIES
    # It takes a column's range rightly only if its values are positive.
    return partial(gower_matrix, points - points.min(axis=0), cat_features=is_category)


def gower_fasterpam(points, k):
    from kmedoids import fasterpam

    table = _gower_table(points)
    return lambda: fasterpam(table(), k, random_state=0).loss


def gower_fastcluster(points):
    from fastcluster import linkage
    from scipy.spatial.distance import squareform

    table = _gower_table(points)
    return lambda: linkage(squareform(table(), checks=False), "average")[:, 2]


def no_more_cost(own, theirs):
    return f"{verdict(own < 1.001 * theirs)} ({own / theirs:.4f} of its cost)"


def no_more_distance(clustering, theirs):
    points, labels, medoids = clustering
    gaps = np.abs(points - points[medoids][labels])
    numbers = (gaps / np.ptp(points, axis=0))[:, :-_CATEGORIES].sum()
    return no_more_cost((numbers + np.count_nonzero(gaps[:, -_CATEGORIES:])) / points.shape[1], theirs)


KMODES = Contest("kmodes, 1 start", our_prototypes, kmodes_prototypes, no_more_cost)
FASTERPAM = Contest("gower, then FasterPAM", our_medoids, gower_fasterpam, no_more_distance)
AVERAGE = Contest("gower, then fastcluster", our_average, gower_fastcluster, same_values)

CASES = [
    Case("k-prototypes", 20_000, 10, KMODES, {"k": 8}, 50, mixed_clusters),
    Case("Gower k-medoids", 5000, 10, FASTERPAM, {"k": 8}, 4, mixed_clusters),
    Case("Gower average linkage", 5000, 10, AVERAGE, {}, 3, mixed_clusters),
]
