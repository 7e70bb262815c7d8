import numpy as np
import pytest
from sklearn.cluster import MeanShift
from sklearn.metrics import adjusted_rand_score

from cluster_gui import cluster
from tests.support import blobs, groups


@pytest.mark.parametrize(("columns", "bandwidth"), [(1, 1.0), (2, 2.5), (5, 9.0)])
def test_the_modes_are_scikit_learns(columns, bandwidth):
    points = blobs(80, columns, count=4, seed=columns, spread=3)[0]
    result, theirs = (
        cluster(points, "mean_shift", bandwidth=bandwidth),
        MeanShift(bandwidth=bandwidth).fit(points),
    )
    assert sorted(groups(result.labels)) == sorted(groups(theirs.labels_))
    np.testing.assert_allclose(result.centers[result.labels], theirs.cluster_centers_[theirs.labels_])


@pytest.mark.parametrize("columns", [2, 12])
def test_binned_seeds_and_the_estimate_find_many_groups(columns):
    points, classes = blobs(2500, columns, count=8, seed=1, spread=0.7)
    assert adjusted_rand_score(classes, cluster(points, "mean_shift").labels) > 0.9
