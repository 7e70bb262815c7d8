import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans

from cluster_gui import cluster
from cluster_gui.kernels import parallel
from cluster_gui.kernels.centers.lloyd import Lloyd, Phase
from cluster_gui.kernels.centers.starts import kmeans_labels
from cluster_gui.kernels.distinct import heavy_repeats
from tests.support import blobs

SHAPES = {
    "blobs": lambda points: points,
    "ties": np.round,
    "offset": lambda points: points + 1.7e9,
    "tiny": lambda points: points * 1e-9,
    "beyond single precision": lambda points: points * 1e60,
    "below single precision": lambda points: points * 1e-60,
    "far apart": lambda points: points + 1e7 * (np.arange(len(points)) % 2)[:, None],
    "sorted": lambda points: points[points[:, 0].argsort()],
    "outlier": lambda points: np.vstack([points, np.full(points.shape[1], 1e9)]),
    "huge outlier": lambda points: np.insert(points, 20, 1e40, axis=0),
    "nearly all equal": lambda points: np.where(np.arange(len(points))[:, None] % 3001 == 7, points, 1.0),
}


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(
    ("rows", "columns"), [(300, 2), (21_000, 1), (33_000, 2), (21_000, 3), (4000, 9), (9000, 7), (700, 90)]
)
def test_boxes_and_bounds_skip_nothing_that_matters(rows, columns, shape):
    points = SHAPES[shape](blobs(rows, columns, count=5, spread=4)[0])
    lloyd = Lloyd(points)
    lloyd.run(points[-3:], max_iter=2)  # A run must leave nothing behind for the next.
    for phase in lloyd.phases(points[:12], max_iter=6):
        if phase is Phase.ASSIGNED:
            np.testing.assert_array_equal(
                lloyd.labels, cdist(points, lloyd.centers, "sqeuclidean").argmin(axis=1)
            )
        elif phase is Phase.MOVED and not lloyd.refills:
            for label in np.flatnonzero(lloyd.sizes):
                offsets = points[lloyd.labels == label] - lloyd.centers[label]
                assert np.abs(offsets.mean(axis=0)).max() <= 1e-13 * np.abs(points).max()


def test_the_shortcut_is_the_algorithm():
    points, _ = blobs(2000, count=8, spread=4)
    labels, centers = kmeans_labels(points, 8, seed=5)
    result = cluster(points, "kmeans", k=8, seed=5)
    np.testing.assert_array_equal(labels, result.labels)
    np.testing.assert_array_equal(centers, result.centers)


@pytest.mark.parametrize("columns", [3, 8])
def test_repeated_rows_count_as_often_as_they_occur(columns):
    random = np.random.default_rng(0)
    colors = random.uniform(0, 255, (25_000 if columns == 3 else 500, columns))
    points = colors[(len(colors) * random.random(150_000) ** 2).astype(int)]
    assert heavy_repeats(points)
    start = np.vstack([points[:5], np.full(columns, 1e4)])  # The last is emptied at once.
    lloyd = Lloyd(points)
    lloyd.run(start, max_iter=8)
    theirs = KMeans(6, init=start, max_iter=8, tol=0).fit(points)
    np.testing.assert_array_equal(lloyd.labels, theirs.labels_)
    np.testing.assert_array_equal(lloyd.sizes, np.bincount(theirs.labels_))
    assert lloyd.sse() == pytest.approx(theirs.inertia_)


def test_many_columns_give_scikit_learns_labels_on_any_number_of_cores(monkeypatch):
    points = np.random.default_rng(0).normal(size=(6000, 100))
    results = [cluster(points, "kmeans", centers=points[:9])]
    monkeypatch.setattr(parallel, "THREADS", 1)
    results.append(cluster(points, "kmeans", centers=points[:9]))
    np.testing.assert_array_equal(results[0].centers, results[1].centers)
    np.testing.assert_array_equal(results[0].labels, KMeans(9, init=points[:9], tol=0).fit(points).labels_)
