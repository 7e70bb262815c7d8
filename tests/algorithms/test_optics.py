import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.cluster import OPTICS, cluster_optics_dbscan, cluster_optics_xi

from cluster_gui import cluster
from tests.support import blobs, groups


@pytest.mark.parametrize(("seed", "metric"), [(0, "euclidean"), (1, "manhattan"), (2, "canberra")])
def test_the_walk_and_both_cuts_are_scikit_learns(seed, metric):
    points = blobs(130, 3, count=4, seed=seed, spread=3)[0]
    matrix = cdist(points, points, metric.replace("manhattan", "cityblock"))  # Or rounding breaks its ties.
    theirs = OPTICS(min_samples=4 + seed, metric="precomputed").fit(matrix)
    walk = {"reachability": theirs.reachability_, "ordering": theirs.ordering_}
    settings = {"min_samples": 4 + seed, "metric": metric}
    eps = np.quantile(theirs.core_distances_, 0.7) * 1.0001
    result = cluster(points, "optics", eps=eps, **settings)
    np.testing.assert_array_equal(result.model.order, theirs.ordering_)
    np.testing.assert_allclose(result.model.reachability, theirs.reachability_)
    expected = cluster_optics_dbscan(core_distances=theirs.core_distances_, eps=eps, **walk)
    assert sorted(groups(result.labels)) == sorted(groups(expected))
    for xi in (0.01, 0.05, 0.15, 0.3):
        expected, _ = cluster_optics_xi(predecessor=theirs.predecessor_, min_samples=4 + seed, xi=xi, **walk)
        assert sorted(groups(cluster(points, "optics", xi=xi, **settings).labels)) == sorted(groups(expected))


def test_the_plot_follows_the_tables_rows_in_any_reading_order():
    result = cluster(blobs(60)[0], "optics", row_order=4)
    [chart] = result.charts
    walked = result.labels[chart.order]
    assert np.count_nonzero(np.diff(walked[walked >= 0])) == result.cluster_count - 1


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev"])
@pytest.mark.parametrize("min_samples", [2, 9])
def test_postponed_offers_change_nothing_even_among_ties_and_repeats(metric, min_samples):
    points = np.round(3 * blobs(900, 2, count=6, seed=min_samples)[0])
    matrix = cdist(points, points, metric.replace("manhattan", "cityblock"))
    cores = np.sort(matrix, axis=1)[:, min_samples - 1]
    reach, predecessors = np.full(len(points), np.inf), np.full(len(points), -1)
    waiting, order = np.arange(len(points)), []
    while len(waiting):
        order.append(waiting[reach[waiting].argmin()])
        waiting, offers = waiting[waiting != order[-1]], np.maximum(matrix[order[-1]], cores[order[-1]])
        lowered = waiting[offers[waiting] < reach[waiting]]
        reach[lowered], predecessors[lowered] = offers[lowered], order[-1]
    model = cluster(points, "optics", min_samples=min_samples, eps=1, metric=metric).model
    np.testing.assert_array_equal(model.order, order)
    np.testing.assert_array_equal(model.predecessors, predecessors)
    np.testing.assert_allclose(model.reachability, reach)
