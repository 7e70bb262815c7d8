import numpy as np
import pytest

from cluster_gui import UserError, cluster
from cluster_gui.analysis.agreement import Contingency
from cluster_gui.analysis.stability import Change, best_matches, check_stability
from tests.support import blobs


def test_best_matches_equal_a_comparison_of_sets():
    one, other = np.random.default_rng(0).integers(-1, 5, (2, 80))
    matches, similarities = best_matches(Contingency.of(one, other), 5)
    table = np.array(
        [
            [((one == a) & (other == b)).sum() / ((one == a) | (other == b)).sum() for b in range(5)]
            for a in range(5)
        ]
    )
    assert matches.tolist() == [*table.argmax(axis=1), -1]
    np.testing.assert_allclose(similarities, table.max(axis=1))


def test_one_cluster_of_all_rows_is_not_called_stable():
    with pytest.raises(UserError, match="nothing to check"):
        check_stability(cluster(blobs(30)[0], "kmeans", k=1))


def test_real_clusters_always_come_back():
    found = check_stability(cluster(blobs(90)[0], "kmeans", k=3))
    assert list(found.reruns) == list(Change)
    assert found.by_cluster.tolist() == [1, 1, 1]
    assert found.agreement == 1
    assert not found.moved.any()
    assert str(found.verdict(0)) == "stable"


def test_slices_of_one_blob_do_not_come_back_but_a_far_cluster_does():
    random = np.random.default_rng(0)
    points = np.vstack([random.normal(size=(200, 6)), random.normal(30, 0.1, (40, 6))])
    result = cluster(points, "kmeans", k=5)
    found = check_stability(result)
    assert [str(found.verdict(each)) == "stable" for each in range(5)] == [
        each == result.labels[-1] for each in range(5)
    ]
    assert found.restless[:200].mean() > 0.3
    assert not found.restless[200:].any()


def test_a_method_that_depends_on_row_order_is_seen_to():
    found = check_stability(cluster(np.arange(60.0), "nearest_neighbor", threshold=14))
    assert Change.SEED not in found.reruns
    assert found.similarity[Change.ORDER].max() < 0.85


def test_all_noise_is_refused():
    with pytest.raises(UserError):
        check_stability(cluster([0, 5, 10], "dbscan", eps=1))
