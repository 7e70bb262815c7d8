import numpy as np
import pytest
from sklearn.cluster import AffinityPropagation

from benchmarks.data import labeled_blobs
from cluster_gui import UserError, cluster
from tests.support import blobs


@pytest.mark.parametrize(("seed", "damping", "preference"), [(0, 0.5, -400), (1, 0.7, -90), (2, 0.9, -600)])
def test_the_exemplars_and_rounds_are_scikit_learns(seed, damping, preference):
    points, settings = (
        blobs(70, count=5, seed=seed, spread=3)[0],
        {"damping": damping, "preference": preference},
    )
    result = cluster(points, "affinity_propagation", **settings)
    theirs = AffinityPropagation(random_state=0, **settings).fit(points)
    np.testing.assert_array_equal(result.labels, theirs.labels_)
    np.testing.assert_array_equal(result.centers, theirs.cluster_centers_)
    assert result.model.rounds == theirs.n_iter_


def test_exact_ties_settle_on_the_earlier_row():
    result = cluster([[0], [1], [10], [11]], "affinity_propagation")
    assert (result.centers.tolist(), result.notes) == ([[0], [10]], [])


def test_messages_that_keep_swinging_are_damped_more():
    result = cluster(labeled_blobs(800, 2)[0], "affinity_propagation", preference=-2500)
    assert (result.parameters["damping"], result.notes) == (0.9, [])


def test_a_run_that_is_cut_short_says_so():
    assert "not settled" in cluster(blobs(30)[0], "affinity_propagation", max_iter=2).notes[0]


def test_too_many_rows_are_refused():
    with pytest.raises(UserError, match=r"at most 5,?000"):
        cluster(np.arange(5001.0), "affinity_propagation")
