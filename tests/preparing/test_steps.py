"""Each step of a preparation, against NumPy, SciPy and scikit-learn."""

import numpy as np
import pytest
from scipy import stats
from sklearn.decomposition import PCA

from cluster_gui import UserError, cluster, score
from cluster_gui.data.conditions import Condition
from cluster_gui.data.keywords import dataset_from

VALUES = np.random.default_rng(0).lognormal(size=(40, 4)).round(1) + 0.1
PEOPLE = {
    "age": [20, 30, 40, None, 60],
    "city": ["Wuhan", "a = b", "Wuhan", "Xi'an", None],
    "size": ["L", "S", "M", "S", "L"],
    "joined": ["2020-01-05", "2019-12-31", "2021-03-01", "2020-01-01", None],
    "x<y": [1, 2, 3, 4, 2500],
}


def points(values=VALUES, **keywords):
    return dataset_from(values, keywords).points


def clr(values):
    return np.log(values / stats.gmean(values, axis=1, keepdims=True))


@pytest.mark.parametrize(
    ("keywords", "expected"),
    [
        ({"transform": "log"}, np.log(VALUES)),
        ({"transform": {2: "sqrt"}}, VALUES ** [1, 0.5, 1, 1]),
        ({"transform": "rank"}, stats.rankdata(VALUES, axis=0)),
        ({"per_row": "zscore"}, stats.zscore(VALUES, axis=1)),
        ({"per_row": "share"}, VALUES / VALUES.sum(axis=1, keepdims=True)),
        ({"per_row": "clr"}, clr(VALUES)),
        (
            {"weights": {"V1": 4, "V4": 0}, "scale": "zscore", "per_row": "clr", "transform": "sqrt"},
            stats.zscore(clr(np.sqrt(VALUES))) * [2, 1, 1, 0],
        ),
    ],
)
def test_steps_and_their_order(keywords, expected):
    given = VALUES.copy()
    np.testing.assert_allclose(points(given, **keywords), expected, atol=1e-12)
    np.testing.assert_array_equal(given, VALUES)


def test_zeros_under_logarithms():
    values = np.array([[0, 2, 4], [1, 0, 8], [3, 5, 6]])
    np.testing.assert_allclose(points(values, transform="log"), np.log(np.add(values, [1, 1, 0])))
    gaps = np.where(values, values, np.nan)
    np.testing.assert_allclose(
        points(gaps, missing="zero", per_row="clr"), clr(np.where(values, values, [0.65, 1.3, 0]))
    )


@pytest.mark.parametrize("wanted", [2, 0.6, 0.95])
def test_components(wanted):
    expected = PCA(wanted).fit_transform(VALUES * [3, 1, 1, 1])
    np.testing.assert_allclose(np.abs(points(components=wanted, weights={1: 9})), np.abs(expected), atol=1e-9)


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"transform": "log", "leave_out": [0]}, "Row 3 of column “V2”: A negative"),
        ({"transform": "sqrt"}, "Row 3 of column “V2”: A negative"),
        ({"per_row": "clr"}, "Row 3 of column “V2”: A negative"),
        ({"per_row": "share"}, "Row 3: .* sum to zero"),
        ({"per_row": "share", "columns": [1]}, "two features"),
        ({"weights": {"V1": -1}}, "weights must be"),
        ({"weights": {1: 0, 2: 0}}, "weight of 0"),
        ({"weights": {"age": 2}}, "no column “age”"),
        ({"weights": [2, 1]}, "column's name"),
        ({"components": 1.5}, "whole number"),
        ({"where": "V1 > 9"}, "no rows.*V1 > 9"),
        ({"where": "V1 > 0 and __import__('os')"}, "holds numbers"),
        ({"only": [3]}, "3 rows"),
        ({"ordinal": {"V1": [1, 2]}}, "Row 3 of column “V1”: “3” is not in the order 1 < 2"),
        ({"categories": [1], "transform": {1: "log"}}, "no transform"),
    ],
)
def test_refusals_name_their_cause(keywords, message):
    with pytest.raises(UserError, match=message):
        points([[1, 1], [2, 5], [3, -3]], **keywords)


@pytest.mark.parametrize(
    ("where", "rows"),
    [
        (["age >= 30"], [1, 2, 4]),
        (["age≥30", "age ＜ 60"], [1, 2]),
        (["age != 30"], [0, 2, 4]),
        (["city == Wuhan"], [0, 2]),
        (["city != 'Wuhan'"], [1, 3]),
        (["city = a = b"], [1]),
        (["city = Xi'an"], [3]),
        (["size > S"], [0, 2, 4]),
        (["joined < 2020-01-05"], [1, 3]),
        (["x<y > 2,000"], [4]),
        (["1 = 20"], [0]),
    ],
)
def test_conditions(where, rows):
    result = cluster(PEOPLE, "kmeans", k=1, columns=["x<y"], where=where, ordinal={"size": ["S", "M", "L"]})
    assert result.rows.tolist() == rows
    assert np.flatnonzero(result.predict(PEOPLE) == 0).tolist() == rows
    assert all(Condition.parse(str(each)) == each for each in result.data.preparation.where)


def test_rows_are_counted_once_for_the_first_reason():
    result = cluster(
        PEOPLE, "kmeans", k=1, columns=["age"], only=[1, 2, 3, 4], where="x<y < 9", leave_out=[0, 1]
    )
    assert result.rows.tolist() == [2]
    assert [note.split(" ", 1)[0] for note in result.notes] == ["1"] * 4


@pytest.mark.parametrize(
    "keywords",
    [
        {"transform": "log", "scale": "zscore", "weights": {1: 3}},
        {"transform": "rank", "scale": "minmax"},
        {"per_row": "clr"},
        {"per_row": "zscore", "components": 2},
        {"weights": {2: 0}},
    ],
)
def test_new_rows_and_centers_are_in_the_original_units(keywords):
    result = cluster(VALUES, "kmeans", k=3, **keywords)
    np.testing.assert_array_equal(result.predict(VALUES[::3]), result.labels[::3])
    if result.data.encoding.reversible:
        again = cluster(VALUES, "kmeans", centers=result.centers, **keywords)
        assert again.labels.tolist() == result.labels.tolist()
        assert again.model.rounds == 2
    else:
        np.testing.assert_allclose(
            result.centers, [VALUES[result.labels == each].mean(axis=0) for each in range(3)]
        )
    for medoid in cluster(VALUES, "kmedoids", k=3, **keywords).centers:
        assert np.isclose(VALUES, medoid).all(axis=1).any()
    assert score(VALUES, result.labels, "sse", **keywords) == pytest.approx(
        score(result.data.points, result.labels, "sse")
    )


def named(values, names):
    return dict(zip(names, np.transpose(values), strict=True))


RANDOM = np.random.default_rng(1)
NORMAL = RANDOM.normal(size=(200, 24))
PIXELS = (RANDOM.integers(0, 256, (200, 40)) * (RANDOM.random((200, 40)) < np.linspace(0.01, 1, 40))).astype(
    float
)
CURVES = np.cumsum(NORMAL, axis=1) + 500 + np.arange(24) * 40


@pytest.mark.parametrize(
    ("data", "scale"),
    [
        (PIXELS, "none"),
        (RANDOM.integers(1, 6, (60, 5)), "none"),
        (named(CURVES, range(2000, 2024)), "none"),
        (named(NORMAL[:, :2] * [1, 6] + [0, 900], "xy"), "none"),
        (named(NORMAL[:, :3] * [1, 4, 2] + [20, 0, 9], ["a (cm)", "b (cm)", "c (cm)"]), "none"),
        (named(NORMAL[:, :2] * [1, 600], "xy"), "zscore"),
        (named(NORMAL[:, :2] * [10, 8] + [170, 65], ["height", "weight"]), "zscore"),
        (
            named(NORMAL[:, :6] * [500, 150, 120, 90, 200, 60] + 1000, [f"x{n}" for n in range(1, 7)]),
            "zscore",
        ),
        (np.column_stack([RANDOM.integers(0, 2, (200, 20)), NORMAL[:, 0] * 12 + 40]), "zscore"),
        ({"a": NORMAL[:, 0], "b": ["u", "v"] * 100}, "zscore"),
    ],
)
def test_auto_leaves_one_unit_alone(data, scale):
    np.testing.assert_array_equal(points(data, scale="auto"), points(data, scale=scale))
