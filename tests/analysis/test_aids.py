"""The parameter aids, against direct runs and scikit-learn."""

import numpy as np
import pytest
from sklearn.metrics import silhouette_score
from sklearn.mixture import GaussianMixture

from cluster_gui import cluster
from cluster_gui.algorithms import algorithm_ids
from cluster_gui.analysis.aids import aid_key, parameter_curves
from cluster_gui.core.errors import Cancelled
from cluster_gui.core.progress import Monitor, monitored
from cluster_gui.methods.driver import run
from tests.algorithms.center_cases import watch_example
from tests.support import blobs

TEN = [[0, 0], [3, 8], [1, 1], [2, 2], [5, 3], [4, 8], [6, 3], [5, 4], [6, 4], [7, 5]]


def curves_of(points, name, **parameters):
    return {str(curve.title): curve for curve in parameter_curves(cluster(points, name, **parameters))}


def squared_error(points, labels):
    return sum(
        np.square(points[labels == each] - points[labels == each].mean(0)).sum() for each in set(labels)
    )


def test_the_steps_of_the_count_lie_at_the_distances_that_decide():
    [curve] = curves_of(TEN, "nearest_neighbor", threshold=4.5).values()
    assert (curve.parameter, curve.stepped, curve.sampled_rows) == ("threshold", True, None)
    steps = np.flatnonzero(np.diff(curve.y))
    assert [curve.y[0], *curve.y[steps + 1]] == [10, 7, 5, 3, 2, 1]
    for side in (steps, steps + 1):
        np.testing.assert_allclose(curve.x[side], np.sqrt([1, 2, 8, 34, 80]), rtol=2e-4)


@pytest.mark.parametrize(
    ("name", "parameters"),
    [
        ("one_pass", {"metric": "cosine"}),
        ("max_min", {}),
        ("nearest_neighbor", {"first": "9,9", "scale": "zscore"}),
    ],
)
def test_each_count_is_what_that_value_gives(name, parameters):
    points, _ = blobs(150)
    [curve] = curves_of(points, name, **parameters).values()
    assert curve.y.max() > 10
    for value, count in zip(curve.x[::9], curve.y[::9], strict=True):
        assert cluster(points, name, **parameters, **{curve.parameter: value}).cluster_count == count


def test_an_outlier_does_not_stretch_the_axis():
    [curve] = curves_of(np.vstack([blobs(100)[0], [1e12, 0]]), "one_pass").values()
    assert curve.x.max() < 200


@pytest.mark.parametrize(
    ("name", "metric"), [("kmeans", {}), ("agglomerative", {}), ("kmedoids", {"metric": "manhattan"})]
)
def test_elbow_and_silhouette_are_those_of_each_k(name, metric):
    points, _ = blobs(120, count=4)
    curves = curves_of(points, name, **metric)
    assert list(curves) == ["Elbow", "Silhouette"]
    elbow, silhouette = curves.values()
    assert (elbow.x.tolist(), silhouette.x.tolist()) == (list(range(1, 21)), list(range(2, 21)))
    for k in (2, 4, 11):
        labels = cluster(points, name, k=k, **metric).labels
        assert elbow.y[k - 1] == pytest.approx(squared_error(points, labels))
        assert silhouette.y[k - 2] == pytest.approx(silhouette_score(points, labels, **metric))


def test_a_mixture_has_its_bic():
    points, _ = blobs(300)
    curve = curves_of(points, "gaussian_mixture")["BIC"]
    assert curve.x[curve.y.argmin()] == 3
    assert curve.y[2] == pytest.approx(GaussianMixture(3, random_state=0).fit(points).bic(points), rel=1e-4)


def test_given_centers_are_left_out_of_the_sweep():
    given = curves_of(TEN, "kmeans", centers="0,0;1,1")["Elbow"]
    np.testing.assert_array_equal(given.y, curves_of(TEN, "kmeans")["Elbow"].y)


def test_the_curve_reaches_a_large_k():
    assert curves_of(blobs(400)[0], "agglomerative", k=90)["Elbow"].x.max() >= 90


def test_large_data_is_sampled_and_says_so():
    points, classes = blobs(30_000)
    curves = curves_of(points, "kmeans", k=3, n_init=1) | curves_of(points, "one_pass")
    assert all(0 < curve.sampled_rows < len(points) for curve in curves.values())
    assert curves["Elbow"].y[2] == pytest.approx(squared_error(points, classes), rel=0.1)


@pytest.mark.parametrize("name", algorithm_ids())
def test_moving_a_handle_changes_neither_the_key_nor_the_curves(name):
    points, classes = blobs(16)
    result = cluster(points, name, classes=classes)
    curves = parameter_curves(result)
    for curve in curves[:1]:
        value = (curve.y if curve.handle_on_y else curve.x)[len(curve.x) // 2]
        moved = run(result.algorithm.with_values(**{curve.parameter: value}), result.data)
        assert {aid_key(moved)} == {aid_key(result)}
        for old, new in zip(curves, parameter_curves(moved), strict=True):
            np.testing.assert_array_equal([old.x, old.y], [new.x, new.y])


def test_cutting_a_tree_by_height_keeps_the_key():
    assert aid_key(cluster(TEN, "agglomerative", height=3)) == aid_key(cluster(TEN, "agglomerative", k=2))


@pytest.mark.parametrize(
    ("name", "change"),
    [("dbscan", {"min_samples": 3}), ("one_pass", {"metric": "manhattan"}), ("kmeans", {"seed": 1})],
)
def test_any_other_setting_changes_the_key(name, change):
    assert aid_key(cluster(TEN, name, **change)) != aid_key(cluster(TEN, name))


@pytest.mark.parametrize("name", ["one_pass", "max_min", "kmeans", "agglomerative"])
@pytest.mark.parametrize("points", [[[1, 2]], [[1, 2], [3, 4]], [[1, 2]] * 9], ids=["one", "two", "equal"])
def test_degenerate_data_has_drawable_curves_or_none(name, points):
    for curve in curves_of(points, name).values():
        assert len(curve.x) == len(curve.y) >= 2
        assert np.isfinite([curve.x, curve.y]).all()


@pytest.mark.parametrize("name", ["one_pass", "kmeans", "agglomerative"])
def test_curves_can_be_cancelled(name):
    result = cluster(TEN, name)
    with pytest.raises(Cancelled), monitored(Monitor(cancelled=True)):
        parameter_curves(result)


def test_the_elbow_falls_although_the_result_has_a_fixed_start():
    points = watch_example("twenty points, k-means")[0].data.points
    assert (np.diff(curves_of(points, "kmeans", k=2, init="first")["Elbow"].y) <= 1e-9).all()
