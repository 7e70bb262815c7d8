import numpy as np
import pytest
from scipy import ndimage
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score

from cluster_gui import UserError, cluster
from cluster_gui.data.dataset import Dataset
from tests.support import blobs, groups, watch

CORNERS = [[0, 0], [0.5, 0.5], [1, 0], [1.5, 0.5], [2, 1], [2.5, 1.5], [5, 5]]


@pytest.mark.parametrize("seed", range(20))
def test_clusters_are_the_components_of_a_full_histogram(seed):
    random = np.random.default_rng(seed)
    points, _ = blobs(random.choice([30, 3000]), random.integers(1, 4), count=5, seed=seed, spread=3)
    points = np.round(points) if seed % 2 else points
    size, least = random.integers(1, 5), random.integers(1, 6)
    cells = tuple(((points - points.min(axis=0)) // size).astype(int).T)
    counts = np.zeros([axis.max() + 1 for axis in cells])
    np.add.at(counts, cells, 1)
    expected = ndimage.label(counts >= least)[0][cells]
    labels = cluster(points, "grid", cell_size=size, min_samples=least).labels
    assert groups(labels) == sorted(groups(expected - 1))


def test_a_typed_decimal_on_a_line_belongs_to_the_upper_cell():
    labels = cluster([0, 0.1, 0.3, 0.4, 0.7], "grid", cell_size=0.1, min_samples=1).labels
    assert labels.tolist() == [0, 0, 1, 1, 2]


def test_a_far_outlier_below_does_not_blur_the_cells():
    labels = cluster([-1e18, 0, 0.1, 0.2, 10, 10.1, 10.2], "grid", cell_size=1, min_samples=2).labels
    assert labels.tolist() == [-1, 0, 0, 0, 1, 1, 1]


def test_cells_too_small_to_number_are_refused():
    with pytest.raises(UserError, match="too small"):
        cluster([0, 1e10], "grid", cell_size=1e-300)


@pytest.mark.parametrize("given", [{}, {"min_samples": 4}, {"cell_size": 0.7}])
def test_what_is_left_out_is_estimated_on_large_data(given):
    points, classes = make_blobs(30_000, centers=[[0, 0], [9, 0], [4, 8]], random_state=0)
    result = cluster(points, "grid", **given)
    assert adjusted_rand_score(classes, result.labels) > 0.9
    np.testing.assert_array_equal(cluster(points, "grid", **result.parameters).labels, result.labels)


def test_the_replay_names_cells_and_a_shared_corner_does_not_join():
    result, scenes = watch("grid", Dataset.of(CORNERS), cell_size=1, min_samples=2)
    assert scenes[0].table.values[:, 0].tolist() == [2, 2, 2, 1]
    assert str(scenes[1].caption).endswith("(1, 1), (2, 1), (3, 2).")
    assert str(scenes[2].caption).endswith("(1, 1), (2, 1). Their points form cluster 1: x1, x2, x3, x4.")
    assert scenes[-1].labels.tolist() == result.labels.tolist() == [0, 0, 0, 0, 1, 1, -1]
    assert result.marks[0].positions.tolist() == [[0, 0], [1, 0], [2, 1]]
    new = np.array([[2.9, 1.9], [5, 5], [-3, 0]])
    assert result.predict(new).tolist() == [1, -1, -1]
