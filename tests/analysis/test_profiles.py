import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from scipy.cluster import hierarchy
from scipy.spatial.distance import cdist

from cluster_gui import cluster
from cluster_gui.analysis import two_way
from cluster_gui.analysis.differences import Method, difference
from cluster_gui.analysis.profiles import center_columns, profile
from cluster_gui.analysis.remoteness import remoteness
from cluster_gui.core.readable import brief
from cluster_gui.core.text import show, speaking
from cluster_gui.summary.portraits import comparison_sheet, traits_in_words
from tests.analysis.support import customers, labeled, with_names
from tests.support import blobs


def portraits_of(result):
    return {portrait.name: portrait for portrait in profile(result).portraits}


def frame_of(result):
    return pd.DataFrame({column.name: column.values for column in result.data.table.columns})


@pytest.mark.parametrize("scale", ["none", "zscore", "robust"])
def test_means_and_anova_in_original_units(scale):
    points, labels = blobs(90, 4, spread=12)
    labels[:7] = -1
    result = labeled(points, labels, scale=scale)
    groups = [*(labels == cluster for cluster in range(3)), np.full(90, True)]
    for values, portrait, center in zip(
        points.T, profile(result).portraits, center_columns(result), strict=True
    ):
        np.testing.assert_allclose(portrait.means, [values[each].mean() for each in groups])
        np.testing.assert_allclose(center.values, portrait.means)
        np.testing.assert_allclose(portrait.deviations, [values[each].std(ddof=1) for each in groups])
        np.testing.assert_allclose(
            portrait.scores, [stats.zscore(values)[each].mean() for each in groups], atol=1e-12
        )
        assert portrait.skewness == pytest.approx(stats.skew(values))
        test = difference(result, portrait)
        np.testing.assert_allclose(
            [test.statistic, test.p], stats.f_oneway(*(values[each] for each in groups[:3]))
        )


def test_ids_names_remarks_constants_and_earlier_results_are_not_profiled():
    assert list(portraits_of(customers())) == [
        "Income",
        "Age",
        "Wine",
        "Sex",
        "Size",
        "Response",
        "Member",
        "Joined",
    ]


@pytest.mark.parametrize(
    ("name", "method"),
    [
        ("Income", Method.ANOVA),
        ("Wine", Method.RANKS),
        ("Size", Method.RANKS),
        ("Sex", Method.CHI_SQUARE),
        ("Response", Method.CHI_SQUARE),
        ("Member", Method.CHI_SQUARE),
    ],
)
def test_each_column_gets_its_test_without_gaps_or_noise(name, method):
    result = customers()
    values = frame_of(result)[name][result.labels >= 0].dropna()
    values, labels = (
        values.map({"S": 0, "M": 1, "L": 2}) if name == "Size" else values,
        result.labels[values.index],
    )
    if method is Method.CHI_SQUARE:
        expected = stats.chi2_contingency(pd.crosstab(labels, values.to_numpy()), correction=False)
    else:
        oracle = stats.f_oneway if method is Method.ANOVA else stats.kruskal
        expected = oracle(*(values[labels == cluster] for cluster in range(3)))
    test = difference(result, portraits_of(result)[name])
    assert test.method is method
    np.testing.assert_allclose([test.statistic, test.p], [expected.statistic, expected.pvalue])


@pytest.mark.parametrize(("factor", "offset"), [(1, 1.7e9), (1e-200, 0), (1e90, 0)])
def test_a_constant_feature_has_no_f_and_the_units_cost_nothing(factor, offset):
    result = labeled(np.array([[0.1, 0], [0.1, 2], [0.1, 10], [0.1, 12]]) * factor + offset, [0, 0, 1, 1])
    portraits = profile(result).portraits
    np.testing.assert_allclose([difference(result, each).statistic for each in portraits], [np.nan, 50])
    assert not portraits[0].scores.any()


@pytest.mark.parametrize("labels", [[-1, -1, -1], [0, 0, 0], [0, 1, 2]])
def test_f_is_undefined_without_two_kinds_of_variance(labels):
    result = labeled([1, 2, 4], labels)
    test = difference(result, profile(result).portraits[0])
    assert np.isnan([test.statistic, test.p]).all()


def test_sentences_use_real_units_and_other_columns():
    result = customers()
    frame, own = frame_of(result), result.labels == 0
    women, income = frame.Sex == "women", frame.Income
    said = list(map(str, traits_in_words(profile(result), 0)))
    assert said[0] == f"Income {income[own].mean() / 1000:.0f}k, against {income.mean() / 1000:.0f}k overall."
    assert "Joined 2012-06, against 2013-06." in said
    everything = {each.name: each.cell(0) for each in profile(result).traits(0, 9)}
    assert everything["Sex: women"] == f"{women[own].mean():.0%}"
    assert not {"Sex: men", "Member"} & set(everything)
    with speaking("zh_CN"):
        assert str(traits_in_words(profile(result), 0)[0]) == (
            f"Income：{income[own].mean() / 1e4:.1f}万，总体为 {income.mean() / 1e4:.1f}万。"
        )


def test_a_slight_difference_in_another_column_displaces_no_feature():
    random, second = np.random.default_rng(0), np.arange(4000) % 2
    frame = pd.DataFrame(random.normal(size=(4000, 3)) + 9 * second[:, None], columns=["a", "b", "c"])
    frame["slight"] = random.normal(size=4000) + 0.5 * second
    found = profile(cluster(frame, "kmeans", k=2, columns=["a", "b", "c"]))
    assert {trait.name for trait in found.traits(0, 3)} == {"a", "b", "c"}
    assert found.traits(0, 4)[-1].name == "slight"


def test_sentences_of_clusters_with_no_traits():
    assert show(traits_in_words(profile(labeled([1, 2], [0, 0])), 0)) == "Holds every row."
    middle = traits_in_words(profile(labeled([0, 0, 1, 1, 2, 2], [0, 0, 1, 1, 2, 2])), 1)
    assert show(middle) == "Close to the average on every column."


def test_the_table_of_every_column():
    result = customers()
    sheet = comparison_sheet(with_names(result, "Rich"), profile(result).portraits)
    rows = {sheet.row(line)[0].strip(): sheet.row(line)[1:] for line in sheet.lines}
    own = frame_of(result)[result.labels == 0]
    assert sheet.header()[1].split() == ["Rich", "(n", "=", "97)"]
    assert rows["Age*"][0] == f"{own.Age.mean():.1f} ± {own.Age.std():.1f}"
    assert rows["women"][0] == f"{(own.Sex == 'women').mean():.0%} ({(own.Sex == 'women').sum()})"
    assert [name for name in rows if name in "SML"] == ["S", "M", "L"]
    assert rows["Sex"][4].startswith("χ²(2) = ") and rows["Sex"][5] == "<0.001"


@pytest.mark.parametrize(
    ("value", "spread", "english", "chinese"),
    [
        (76_012, 25_000, "76k", "7.6万"),
        (-52_247, 25_000, "-52k", "-5.2万"),
        (999_700, 300_000, "1.00M", "100万"),
        (123_456_789, 6e7, "123M", "1.2亿"),
        (101_325, 50, "101,325", "101,325"),
        (1968.8, 12, "1969", "1969"),
        (611.7, 337, "612", "612"),
        (3.94, 1.9, "3.9", "3.9"),
        (116.4074, 0.08, "116.41", "116.41"),
        (-1e-17, 1, "0", "0"),
        (3.21e-9, 1e-9, "3.2e-09", "3.2e-09"),
        (3, 0, "3", "3"),
        (np.nan, 1, "–", "–"),
    ],
)
def test_brief_numbers(value, spread, english, chinese):
    assert brief(value, spread) == english
    with speaking("zh_CN"):
        assert brief(value, spread) == chinese


@given(st.floats(-1e100, 1e100), st.floats(1e-100, 1e100))
def test_a_brief_number_is_near_its_value(value, spread):
    text = (
        brief(value, spread)
        .replace(",", "")
        .translate(str.maketrans({"k": "e3", "M": "e6", "B": "e9", "T": "e12"}))
    )
    assert abs(float(text) - value) <= max(0.11 * spread, abs(value) * 1e-13)


@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
def test_distances_outliers_and_typical_rows(metric):
    points = np.vstack(
        [np.random.default_rng(0).normal(size=(120, 2)) + np.arange(120)[:, None] % 2 * 40, [[0, -9]]]
    )
    result = cluster(points, "agglomerative", k=2, linkage="average", metric=metric)
    means = [points[result.labels == each].mean(axis=0) for each in range(2)]
    expected = cdist(points, means, "cityblock" if metric == "manhattan" else metric).min(axis=1)
    found = remoteness(result)
    np.testing.assert_allclose(found.distances, expected)
    assert np.flatnonzero(found.outliers).tolist() == [120]
    assert found.typical(1).tolist() == [row for row in expected.argsort() if result.labels[row] == 1][:5]


def test_noise_is_outlying_and_a_medoid_is_the_most_typical():
    found = remoteness(labeled([0, 1, 2, 50], [0, 0, 0, -1]))
    assert found.outliers.tolist() == [False, False, False, True] and found.typical(0).tolist() == [1, 0, 2]
    points = np.array([[0.0], [1], [3], [20], [24], [25]])
    result = cluster(cdist(points, points), "agglomerative", k=2, metric="precomputed")
    assert remoteness(result).distances.tolist() == [1, 0, 2, 4, 0, 1]
    assert not profile(result).portraits


def test_both_trees_are_wards(monkeypatch):
    points, labels = blobs(40, 7)
    found = two_way.cluster_both_ways(labeled(points, labels))
    np.testing.assert_allclose(found.scores, stats.zscore(points), atol=1e-6)
    np.testing.assert_allclose(found.column_tree[:, 2], hierarchy.ward(stats.zscore(points).T)[:, 2])
    heights = hierarchy.ward(points)[:, 2]
    np.testing.assert_allclose(found.row_tree[:, 2] / found.row_tree[-1, 2], heights / heights[-1])
    monkeypatch.setattr(two_way, "MOST_LEAVES", 5)
    assert two_way.cluster_both_ways(labeled(points, labels)).scores.shape == (5, 5)
