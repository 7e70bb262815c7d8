import numpy as np
import pytest
from scipy import stats

from cluster_gui.analysis.profiles import profile
from tests.analysis.support import labeled
from tests.support import blobs


@pytest.mark.parametrize("scale", ["none", "zscore", "robust"])
def test_means_and_anova_in_original_units(scale):
    points, labels = blobs(90, 4, spread=12)
    labels[:7] = -1
    found = profile(labeled(points, labels, scale=scale))
    members = [labels == cluster for cluster in range(3)]
    anova = stats.f_oneway(*(points[each] for each in members))
    centers = np.column_stack([column.values for column in found.centers])
    np.testing.assert_allclose(centers[:-1], [points[each].mean(axis=0) for each in members])
    np.testing.assert_allclose(
        found.standardized, [stats.zscore(points)[each].mean(axis=0) for each in members]
    )
    np.testing.assert_allclose(found.overall, points.mean(axis=0))
    np.testing.assert_allclose(found.shares, [each.mean() for each in members])
    np.testing.assert_allclose(found.f, anova.statistic)
    np.testing.assert_allclose(found.p, anova.pvalue)


def test_a_constant_feature_has_no_f_and_a_large_offset_costs_nothing():
    found = profile(labeled(np.array([[0.1, 0], [0.1, 2], [0.1, 10], [0.1, 12]]) + 1.7e9, [0, 0, 1, 1]))
    np.testing.assert_array_equal(found.f, [np.nan, 50])
    assert not found.standardized[:, 0].any()


@pytest.mark.parametrize("labels", [[-1, -1, -1], [0, 0, 0], [0, 1, 2]])
def test_f_is_undefined_without_two_kinds_of_variance(labels):
    found = profile(labeled([1, 2, 4], labels))
    assert np.isnan(found.f).all() and np.isnan(found.p).all()


def test_sentences():
    def sentences(points, labels):
        found = profile(labeled(points, labels))
        return [str(found.sentence(cluster)) for cluster in range(len(found.sizes))]

    assert sentences(
        [[0, 5, 1], [0, 5, 2], [1, 4, 2], [1, 4, 1], [2, 3, 1], [2, 3, 2]], [0, 0, 1, 1, 2, 2]
    ) == [
        "low V1 (-1.2 sd), high V2 (+1.2 sd).",
        "close to the average on every feature.",
        "high V1 (+1.2 sd), low V2 (-1.2 sd).",
    ]
    assert sentences([[0] * 4] * 9 + [[1] * 4], [0] * 9 + [1]) == [
        "low on every feature, above all V1 (-0.3 sd), V2 (-0.3 sd).",
        "high on every feature, above all V1 (+3.0 sd), V2 (+3.0 sd).",
    ]
    assert sentences([1, 2], [0, 0]) == ["holds every row."]
