"""Principal components, t-SNE and UMAP."""

from functools import partial

import numpy as np

from benchmarks.data import flat_clusters
from benchmarks.measuring import verdict
from benchmarks.peers import Case, Contest

_NEIGHBORS = 5
_JUDGED_ROWS = 1000


def ours(points, method):
    from cluster_gui import embed

    return lambda: (points, embed(points, method))


def sklearn_components(points):
    from sklearn.decomposition import PCA

    return lambda: PCA(2, random_state=0).fit_transform(points)


def sklearn_tsne(points):
    from sklearn.manifold import TSNE

    return lambda: TSNE(random_state=0, n_jobs=-1).fit_transform(points)


def open_tsne(points):
    from numba import get_num_threads
    from openTSNE import TSNE

    return lambda: np.array(TSNE(random_state=0, n_jobs=get_num_threads()).fit(points))


def umap_learn(points, classic=True):
    from umap import UMAP

    model = partial(UMAP, compatibility_layout=classic)
    # It compiles its approximate search only for larger data than the warming run has.
    model(n_epochs=11, force_approximation_algorithm=True).fit(points[:500])
    return lambda: model().fit_transform(points)  # A seed would hold it to one thread.


def trustworthiness(points, places):
    """Venna and Kaski's measure, over a sample of the rows."""
    from scipy.spatial.distance import cdist

    count, judged = len(points), slice(None, None, max(1, len(points) // _JUDGED_ROWS))
    ranks = cdist(points[judged], points).argsort(axis=1).argsort(axis=1)
    shown = cdist(places[judged], places).argsort(axis=1)[:, 1 : _NEIGHBORS + 1]
    intrusion = (np.take_along_axis(ranks, shown, axis=1) - _NEIGHBORS).clip(0).mean()
    return 1 - 2 * intrusion / (2 * count - 3 * _NEIGHBORS - 1)


def as_trustworthy(answer, theirs):
    points, places = answer
    own, peers = trustworthiness(points, places), trustworthiness(points, theirs)
    return f"{verdict(own > peers - 0.005)} (trustworthiness {own:.4f} and {peers:.4f})"


def as_much_variance(answer, theirs):
    ratio = answer[1].var(axis=0).sum() / theirs.var(axis=0).sum()
    return f"{verdict(ratio > 1 - 1e-9)} ({ratio:.4f} of its variance)"


def digits(rows, columns):
    from sklearn.datasets import load_digits

    return load_digits().data[:rows, :columns].copy()


COMPONENTS = Contest("scikit-learn", partial(ours, method="pca"), sklearn_components, as_much_variance)
SKLEARN_TSNE = Contest("scikit-learn", partial(ours, method="tsne"), sklearn_tsne, as_trustworthy)
OPEN_TSNE = Contest("openTSNE", partial(ours, method="tsne"), open_tsne, as_trustworthy)
UMAP_LEARN = Contest("umap-learn", partial(ours, method="umap"), umap_learn, as_trustworthy)
NEWER_UMAP = UMAP_LEARN._replace(
    peer="umap-learn, its optional newer layout", theirs=partial(umap_learn, classic=False)
)

CASES = [
    Case("Principal components", 100, 20_000, COMPONENTS, {}, 3, flat_clusters),
    Case("Principal components", 60_000, 784, COMPONENTS, {}, 2, flat_clusters),
    Case("t-SNE", 1797, 64, SKLEARN_TSNE, {}, 8, digits),
    Case("t-SNE", 20_000, 50, OPEN_TSNE, {}, 6, flat_clusters),
    Case("UMAP", 1797, 64, UMAP_LEARN, {}, 4, digits),
    Case("UMAP", 20_000, 50, UMAP_LEARN, {}, 4, flat_clusters),
    Case("UMAP", 20_000, 50, NEWER_UMAP, {}, 2, flat_clusters),
]
