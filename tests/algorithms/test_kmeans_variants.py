"""k-means with any distance, or from a partition."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans

from cluster_gui import UserError, cluster
from cluster_gui.algorithms import find_algorithm
from cluster_gui.analysis.sweep import with_k
from cluster_gui.data.distances import DISTANCES
from cluster_gui.files.memory import as_table
from cluster_gui.workspace.document import Document
from cluster_gui.workspace.replay import record
from tests.summary.test_standalone_script import repeated
from tests.support import blobs

POINTS = np.abs(blobs(50, 3, spread=9)[0])
THIRDS = np.arange(50) % 3


def plain_rounds(points, centers, metric):
    """The labels, and whether they went in a circle."""
    seen = []
    while (labels := cdist(points, centers, metric).argmin(axis=1).tolist()) not in seen:
        seen.append(labels)
        centers = [points[np.equal(labels, each)].mean(axis=0) for each in range(len(centers))]
    return labels, labels != seen[-1]


@pytest.mark.parametrize("metric", ["manhattan", "chebyshev", "cosine", "correlation", "canberra"])
def test_the_rounds_are_those_written_plainly(metric):
    result = cluster(POINTS, "kmeans", centers=POINTS[:3], metric=metric)
    assert (
        result.labels.tolist()
        == plain_rounds(POINTS, POINTS[:3], metric.replace("manhattan", "cityblock"))[0]
    )
    np.testing.assert_array_equal(result.predict(POINTS), result.labels)
    with pytest.raises(UserError, match="any distance but the Euclidean"):
        result.equivalent()


@pytest.mark.parametrize("metric", sorted(DISTANCES.keys() - {"precomputed", "haversine"}))
def test_every_distance_runs_from_a_random_start(metric):
    result = cluster(POINTS.round() % 7, "kmeans", k=3, metric=metric, classes=THIRDS)
    assert result.sizes.all()
    assert "x1" in str(result.explain(0))
    assert len(record(result))


def test_a_circle_of_partitions_ends_with_a_note():
    points = np.random.default_rng(53).normal(size=(20, 2))
    labels, is_circling = plain_rounds(points, points[:3], "canberra")
    result = cluster(points, "kmeans", centers=points[:3], metric="canberra")
    assert is_circling
    assert result.labels.tolist() == labels
    assert "circle" in result.notes[0]


def test_an_emptied_cluster_takes_the_farthest_point():
    result = cluster([0, 1, 2, 9], "kmeans", centers=[1, 100], metric="manhattan")
    assert result.labels.tolist() == [0, 0, 0, 1]


def test_a_partition_starts_from_its_means_in_any_reading_order(tmp_path):
    result = cluster(POINTS, "kmeans", partition=np.array(["a", "b", "c"])[THIRDS], row_order=5)
    means = np.array([POINTS[each::3].mean(axis=0) for each in range(3)])
    np.testing.assert_array_equal(result.labels, KMeans(3, init=means, n_init=1, tol=0).fit(POINTS).labels_)
    assert result.parameters["k"] == 3
    assert cluster(POINTS, "kmeans", **result.parameters).cluster_count == 3
    assert with_k(result.algorithm, 5).partition is None
    repeated(result, tmp_path)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"partition": "1,2"}, "2 labels, but the table has 50 rows"),
        ({"partition": THIRDS, "k": 2}, "partition has 3 clusters"),
        ({"partition": THIRDS, "centers": POINTS[:3]}, "not both"),
        ({"partition": [[1, 2], [1, 2]]}, "labels such as"),
    ],
)
def test_a_partition_that_does_not_fit_is_refused(settings, cause):
    with pytest.raises(UserError, match=cause):
        cluster(POINTS, "kmeans", **settings)


def test_in_the_window_the_value_just_set_wins():
    document = Document(as_table(POINTS[:4]), algorithm=find_algorithm("kmeans")(k=3))
    parted = document.with_values(partition=(1, 1, 2, 2))
    assert parted.algorithm.k is None
    assert parted.with_values(k=3).algorithm.partition is None
    assert parted.with_table(as_table(POINTS[:5])).algorithm.partition is None
