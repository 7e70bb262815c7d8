import numpy as np
import pytest
from sklearn.impute import SimpleImputer
from sklearn.preprocessing import MinMaxScaler, RobustScaler, StandardScaler

from cluster_gui import UserError
from cluster_gui.data.lexicons import NO_CLASS, encode_classes
from cluster_gui.data.preparation import prepare
from cluster_gui.data.settings import Preparation
from cluster_gui.files.memory import as_table
from cluster_gui.files.reading import read_text
from cluster_gui.methods.reading import Reading

SCALERS = {"zscore": StandardScaler, "minmax": MinMaxScaler, "robust": RobustScaler}


def with_gaps(seed):
    random = np.random.default_rng(seed)
    points = random.lognormal(size=(40, 3)) * [1e-6, 1, 1e6] + [0, -50, 1e9]
    return np.where(random.random(points.shape) < 0.1, np.nan, points)


@pytest.mark.parametrize("missing", ["drop", "mean", "median"])
@pytest.mark.parametrize("scale", SCALERS)
def test_agrees_with_scikit_learn(scale, missing):
    for seed in range(5):
        points = with_gaps(seed)
        table = as_table(points.copy())
        data = prepare(table, Preparation(scale, missing))
        rows = np.flatnonzero(~np.isnan(points).any(axis=1) | (missing != "drop"))
        filled = points[rows] if missing == "drop" else SimpleImputer(strategy=missing).fit_transform(points)
        assert np.array_equal(data.rows, rows)
        np.testing.assert_allclose(data.points, SCALERS[scale]().fit_transform(filled), atol=1e-9)
        np.testing.assert_allclose(data.encoding.decode(data.points), filled)
        np.testing.assert_array_equal(data.encoding.encode(points[rows]), data.points)
        np.testing.assert_array_equal([column.numbers for column in table.columns], points.T)


@pytest.mark.parametrize("scale", SCALERS)
def test_a_constant_column_becomes_zeros(scale):
    points = [[0.1, row] for row in range(7)] + [[None, 7]]
    assert not prepare(as_table(points), Preparation(scale, "mean")).points[:, 0].any()


@pytest.mark.parametrize("unit", [1e-200, 1e-9, 1e90])
@pytest.mark.parametrize("scale", SCALERS)
def test_units_do_not_matter(scale, unit):
    points = np.array([[0, 1], [0, 2], [0, 4], [0, 8], [0, 9], [5.0, 3]])
    scaled = [prepare(as_table(points * factor), Preparation(scale)).points for factor in (1, unit)]
    np.testing.assert_allclose(*scaled, atol=1e-12)


def test_a_shuffle_keeps_points_and_classes_with_their_rows():
    points = with_gaps(0)
    data = Reading.of(prepare(as_table(points, classes=np.arange(40) % 3), Preparation(row_order=7))).data
    assert not np.array_equal(data.rows, np.sort(data.rows))
    assert np.array_equal(data.points, points[data.rows])
    assert np.array_equal(data.classes, data.rows % 3)


def test_a_word_among_class_numbers_is_a_class():
    column = read_text("x,kind\n1,2\n2,noise\n3,1\n4,\n5,2").find("kind")
    codes, class_names = encode_classes(column)
    assert (codes.tolist(), class_names) == ([1, 2, 0, NO_CLASS, 1], ("1", "2", "noise"))


@pytest.mark.parametrize(
    ("points", "missing", "message"),
    [
        ([[1, None], [None, 2]], "drop", "Every row lacks"),
        ([[1, None], [2, None]], "mean", "is empty"),
        ([[1, None], [2, 5], [3, np.inf]], "mean", "Row 3"),
        ([[1, 2]], "guess", "missing"),
    ],
)
def test_refusals(points, missing, message):
    with pytest.raises(UserError, match=message):
        prepare(as_table(points), Preparation(missing=missing))
