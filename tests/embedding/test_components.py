import numpy as np
import pytest
from sklearn.decomposition import PCA

from cluster_gui.data import components
from cluster_gui.data.components import principal_components


def fading(rows, columns):
    random = np.random.default_rng(0)
    return random.normal(size=(rows, 20)) * 0.8 ** np.arange(20) @ random.normal(size=(20, columns)) + 1e4


@pytest.mark.parametrize("in_pieces", [False, True])
@pytest.mark.parametrize("shape", [(3000, 70), (60, 900), (80, 80)])
@pytest.mark.parametrize("wanted", [4, 0.9])
def test_components_of_all_rows_equal_scikit_learns(shape, wanted, in_pieces, monkeypatch):
    if in_pieces:
        for name in ("_CACHED_VALUES", "_LEAST_DEPTH", "_PANEL", "_WHOLE_SPECTRUM"):
            monkeypatch.setattr(components, name, 32)
    points = fading(*shape)
    expected = PCA(wanted, svd_solver="full").fit(points)
    found = principal_components(points, 4) if wanted == 4 else principal_components(points, share=wanted)
    np.testing.assert_allclose(found.directions, expected.components_, atol=1e-9)
    np.testing.assert_allclose(found.shares, expected.explained_variance_ratio_)
    np.testing.assert_allclose(found.scores(points), expected.transform(points), atol=1e-7)


@pytest.mark.parametrize("shape", [(1, 1), (1, 6), (7, 3), (3, 7)])
def test_equal_points_have_no_variance(shape):
    points = np.full(shape, 0.1)
    for found in (principal_components(points, 5), principal_components(points, share=0.9)):
        assert not found.shares.any()
        assert not found.scores(points).any()


def test_there_are_no_more_directions_than_the_rows_give():
    found = principal_components(fading(3, 9), 5)
    np.testing.assert_allclose(np.linalg.norm(found.directions, axis=1), [1, 1, 0, 0, 0])
    assert len(principal_components(fading(3, 9), share=1.0).shares) == 2


@pytest.mark.parametrize("kind", ["plain", "one huge column", "rank one", "far outlier", "tiny"])
def test_a_start_in_single_precision_loses_no_digits(kind, monkeypatch):
    monkeypatch.setattr(components, "_ROUGH_SIDES", range(100))
    points = fading(2000, 40)
    match kind:
        case "one huge column":
            points[:, 3] *= 1e3
        case "rank one":
            points[:, 1:] = 7.0
        case "far outlier":
            points[1] *= 1e30
        case "tiny":
            points *= 1e-25
    expected = PCA(3, svd_solver="full").fit(points)
    real = expected.explained_variance_ratio_ > 1e-9
    found = principal_components(points, 3)
    np.testing.assert_allclose(found.directions[real], expected.components_[real], atol=1e-10)
    np.testing.assert_allclose(found.shares, expected.explained_variance_ratio_, atol=1e-13)
    if kind == "plain":
        assert components._corrected_axes(points, found.mean, 3)


def test_a_start_in_single_precision_misses_none_of_equally_wide_axes(monkeypatch):
    monkeypatch.setattr(components, "_ROUGH_SIDES", range(100))
    axes = np.diag([5.0, 5.0, 5.0, *np.linspace(2, 1, 37)])
    points = np.tile(np.vstack([axes, -axes]), (20, 1))
    np.testing.assert_allclose(principal_components(points, 3).shares, 25 / np.square(axes).sum())
