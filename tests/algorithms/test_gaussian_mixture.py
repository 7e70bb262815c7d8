from types import SimpleNamespace

import numpy as np
import psutil
import pytest
from scipy.stats import multivariate_normal
from sklearn.metrics import adjusted_rand_score
from sklearn.mixture import GaussianMixture

from cluster_gui import cluster
from cluster_gui.core.errors import UserError
from tests.algorithms.center_cases import watch_example
from tests.support import blobs

KINDS = ["full", "diag", "tied", "spherical"]


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("rows", "columns", "tol"), [(200, 1, 0), (700, 2, 1e-3), (40_000, 3, 0), (900, 11, 0), (1500, 22, 0)]
)
def test_equal_starts_give_scikit_learns_answer(kind, rows, columns, tol):
    points, classes = blobs(rows, columns, seed=3, spread=6)
    start, unit = points[np.unique(classes, return_index=True)[1]], np.eye(columns)
    precisions = {
        "full": np.stack([unit] * 3),
        "diag": np.ones((3, columns)),
        "tied": unit,
        "spherical": np.ones(3),
    }
    settings = {"tol": tol, "max_iter": 50 if tol else 6}
    ours = cluster(points, "gaussian_mixture", covariance=kind, centers=start, start_variance=20, **settings)
    theirs = GaussianMixture(
        3,
        covariance_type=kind,
        means_init=start,
        weights_init=[1 / 3] * 3,
        precisions_init=precisions[kind] / 20,
        init_params="random",
        **settings,
    ).fit(points)
    np.testing.assert_allclose(ours.centers, theirs.means_, atol=1e-4)
    np.testing.assert_allclose(ours.memberships, theirs.predict_proba(points), atol=1e-4)
    expected = {
        "log_likelihood": theirs.score(points) * rows,
        "bic": theirs.bic(points),
        "aic": theirs.aic(points),
    }
    assert {each.key: each.value for each in ours.model.figures()} == pytest.approx(expected, rel=1e-6)


def test_the_watermelon_replay_prints_the_books_figures():
    _, (start, expected, maximized) = watch_example("watermelon, Gaussian mixture, one round")
    np.testing.assert_allclose(start.table.values[0], [0.403, 0.237, 1 / 3, 0.1, 0, 0.1])
    np.testing.assert_allclose(expected.table.values[0], [0.219, 0.404, 0.377], atol=5e-4)
    np.testing.assert_allclose(maximized.table.values[:, 2], [0.361, 0.323, 0.316], atol=5e-4)


def test_long_clusters_that_k_means_cuts_across():
    random = np.random.default_rng(0)
    classes = random.integers(2, size=600)
    points = random.normal(size=(600, 2)) * [4, 0.3] + np.outer(classes, [4, 3])
    assert adjusted_rand_score(classes, cluster(points, "kmeans", k=2).labels) < 0.5
    assert adjusted_rand_score(classes, cluster(points, "gaussian_mixture", k=2).labels) > 0.99


@pytest.mark.parametrize("kind", KINDS)
def test_a_far_outlier_does_not_raise_the_floor_under_the_others(kind):
    points, classes = blobs(300, seed=3)
    result = cluster(np.vstack([points, [1e12, -1e12]]), "gaussian_mixture", k=4, covariance=kind)
    assert adjusted_rand_score([*classes, 3], result.labels) > 0.97
    assert result.model.covariances.max() < 2


@pytest.mark.parametrize("kind", KINDS)
def test_clusters_without_any_spread_stay_apart_beside_an_outlier(kind):
    result = cluster([[0, 7]] * 5 + [[1, 7]] * 5 + [[1e12, 7]], "gaussian_mixture", k=3, covariance=kind)
    assert sorted(result.sizes) == [1, 5, 5]


@pytest.mark.parametrize("kind", KINDS)
def test_a_component_that_wins_no_point_is_dropped_with_a_note(kind):
    centers = [[0], [1e9], [10]]
    result = cluster(
        [0, 1, 2, 10, 11, 12], "gaussian_mixture", centers=centers, start_variance=1, covariance=kind
    )
    np.testing.assert_allclose(result.centers, [[1], [11]])
    assert result.notes == ["The run ended with 2 clusters, fewer than k = 3."]


def test_densities_on_hundreds_of_columns_are_scipys():
    points, _ = blobs(900, 150, count=2)
    result = cluster(points, "gaussian_mixture", k=2)
    parts = zip(*result.model.mixture, strict=True)
    logs = [
        np.log(weight) + multivariate_normal(mean, spread).logpdf(points) for weight, mean, spread in parts
    ]
    assert result.model.log_likelihood == pytest.approx(np.logaddexp(*logs).sum())
    np.testing.assert_allclose(
        result.model.covariances[0], np.cov(points[result.labels == 0].T, ddof=0), atol=1e-4
    )


def test_too_many_columns_for_full_covariances_get_advice_that_works(monkeypatch):
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=16e9))
    points, classes = blobs(12, 20_000)
    with pytest.raises(UserError, match=r"20,?000 columns.*diag"):
        cluster(points, "gaussian_mixture")
    assert (
        adjusted_rand_score(classes, cluster(points, "gaussian_mixture", k=3, covariance="diag").labels) == 1
    )
