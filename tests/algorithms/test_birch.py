import numpy as np
import pytest
from sklearn.cluster import Birch

from cluster_gui import cluster
from cluster_gui.workspace.replay import record
from tests.support import blobs, groups


@pytest.mark.parametrize(("threshold", "branching"), [(0.5, 3), (1.0, 5), (2.0, 50)])
def test_the_leaves_and_clusters_are_scikit_learns(threshold, branching):
    points = blobs(400, count=5, seed=branching, spread=3)[0]
    result = cluster(points, "birch", threshold=threshold, branching=branching, k=6)
    theirs = Birch(threshold=threshold, branching_factor=branching, n_clusters=6).fit(points)
    np.testing.assert_allclose(
        sorted(result.model.units.tolist()), sorted(theirs.subcluster_centers_.tolist())
    )
    assert sorted(groups(result.labels)) == sorted(groups(theirs.labels_))


def test_the_replay_shows_the_tree_with_n_ls_and_ss():
    scenes = record(cluster([1, 2, 10, 30], "birch", threshold=1, branching=2, k=2))
    assert "radius becomes 0.5 ≤ 1" in str(scenes[1].caption)
    assert "splits" in str(scenes[3].caption)
    assert scenes[3].table.row_names == ["CF 1", "CF 1.1", "CF 1.2", "CF 2", "CF 2.1"]
    expected = [[3, 13, 105], [2, 3, 5], [1, 10, 100], [1, 30, 900], [1, 30, 900]]
    np.testing.assert_allclose(scenes[3].table.values[:, :3], expected)
