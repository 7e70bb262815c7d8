import numpy as np
import pytest
from scipy.spatial.distance import cdist

from cluster_gui import cluster
from cluster_gui.kernels.centers.lloyd import Lloyd, Phase
from cluster_gui.kernels.centers.starts import kmeans_labels
from tests.support import blobs

SHAPES = {
    "blobs": lambda points: points,
    "ties": np.round,
    "offset": lambda points: points + 1.7e9,
    "tiny": lambda points: points * 1e-9,
    "sorted": lambda points: points[points[:, 0].argsort()],
    "outlier": lambda points: np.vstack([points, np.full(points.shape[1], 1e9)]),
    "nearly all equal": lambda points: np.where(np.arange(len(points))[:, None] % 3001 == 7, points, 1.0),
}


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(("rows", "columns"), [(300, 2), (21_000, 1), (33_000, 2), (21_000, 3), (4000, 9)])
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
