import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from cluster_gui import cluster
from cluster_gui.kernels.centers.starts import trial_shape
from cluster_gui.workspace.replay import record

LARGE = [(4000, 300), (60, 20_000), (210_000, 2)]


def groups_and_a_stray(rows, columns):
    """The stray differs in a column in which no other row does."""
    random = np.random.default_rng(1)
    classes = np.arange(rows) % 5
    points = random.normal(size=(rows, columns))
    points[:, 1:] += 12 * random.permuted(np.tile(np.arange(5.0)[:, None], columns - 1), axis=0)[classes]
    points[:, 0] = 0
    points[17, 0], classes[17] = 1e6, 5
    return points, classes


@pytest.mark.parametrize("shape", LARGE)
@pytest.mark.parametrize(("factor", "offset"), [(1, 0), (1e-9, 0), (1, 1.7e9)])
def test_rough_trials_find_every_group(shape, factor, offset):
    assert trial_shape(*shape, 6) != shape
    points, classes = groups_and_a_stray(*shape)
    result = cluster(points * factor + offset, "kmeans", k=6)
    assert adjusted_rand_score(classes, result.labels) == 1


def test_the_replay_shows_rough_trials_on_the_whole_table():
    points, _ = groups_and_a_stray(4000, 300)
    scenes = list(record(cluster(points, "kmeans", k=6, n_init=2)))
    assert "4000 × 32" in str(scenes[0].caption)
    assert len(scenes[0].labels) == 4000
    assert "goes on from its means" in str(scenes[2].caption)


def test_a_wide_table_of_few_distinct_rows_gives_as_many_clusters():
    points = np.eye(400)[np.arange(3000) % 3]
    np.testing.assert_array_equal(cluster(points, "kmeans", k=8).labels, np.arange(3000) % 3)
