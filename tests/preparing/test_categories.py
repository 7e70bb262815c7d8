from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist
from sklearn.metrics import adjusted_rand_score

from cluster_gui import UserError, cluster, read_table, suggest
from cluster_gui.algorithms import algorithm_ids, find_algorithm
from cluster_gui.core.table import Measure
from cluster_gui.data.keywords import dataset_from
from cluster_gui.files.memory import as_table
from cluster_gui.methods.common_parameters import CENTERS
from cluster_gui.workspace.replay import record
from tests.support import shared_file


def survey(rows=45, seed=0):
    random = np.random.default_rng(seed)
    kinds = np.arange(rows) % 3

    def answers(options):
        return np.array(options)[np.where(random.random(rows) < 0.85, kinds, random.integers(3, size=rows))]

    columns = {
        "age": (kinds * 3 + random.normal(0, 0.5, rows)).round(2),
        "city": answers(["New York", "Wuhan", "a,b"]),
        "owner": answers(["yes", "no", "no"]),
        "size": answers(["S", "M", "L"]),
    }
    return columns, kinds


SURVEY, KINDS = survey()
SIZES = {"size": ["S", "M", "L"]}
ROWS = [list(row) for row in zip(*(values.tolist() for values in SURVEY.values()), strict=True)]


def test_two_categories_are_one_apart_whatever_the_scaling():
    data = dataset_from(SURVEY, {"columns": ["city", "owner"], "scale": "zscore", "weights": {"city": 4}})
    expected = [
        np.sqrt(4 * (one[1] != other[1]) + (one[2] != other[2])) for one, other in combinations(ROWS, 2)
    ]
    np.testing.assert_allclose(pdist(data.points), expected)


def test_codes_are_the_same_as_words():
    codes = np.unique(SURVEY["city"], return_inverse=True)[1] * 10 + 1
    result = cluster(SURVEY | {"city": codes}, "kmeans", k=3, categories=["city"])
    assert result.labels.tolist() == cluster(SURVEY, "kmeans", k=3).labels.tolist()
    assert set(result.centers[:, 1]) == {1, 11, 21}


@pytest.mark.parametrize(("missing", "filled"), [("mean", "b"), ("median", "b"), ("zero", "")])
def test_gaps_in_a_category(missing, filled):
    data = dataset_from({"c": ["a", "b", None, "b", "c"]}, {"missing": missing})
    assert data.encoding.cells(data.encoding.decode(data.points))[:, 0].tolist() == [
        "a",
        "b",
        filled,
        "b",
        "c",
    ]


@pytest.mark.parametrize(
    ("cells", "days"),
    [
        (["2020-02-28", "2020-03-01 12:00"], 2.5),
        (["2/28/20", "3/1/20"], 2),
        (["28-02-2020", "01-03-2020"], 2),
        (["2020年2月28日", "2020年3月1日"], 2),
    ],
)
def test_dates_count_in_days(cells, days):
    assert as_table({"day": cells}).columns[0].measure is Measure.DATE
    assert np.ptp(dataset_from({"day": cells}, {}).points) == days


def test_a_center_is_a_whole_date():
    days = {"day": ["2020-02-28", "2020-02-29", "2020-03-03"]}
    assert cluster(days, "kmeans", k=1).centers.tolist() == [["2020-03-01"]]


def test_noise_alone_has_no_modes():
    result = cluster(SURVEY, "dbscan", min_samples=100)
    assert result.data.typical_values(result.labels, 0).shape == (0, 4)


def test_a_column_of_names_is_refused_as_a_category():
    with pytest.raises(UserError, match="“name” has 1001 different"):
        cluster({"name": [f"n{row}" for row in range(1001)]}, "kmeans")


@pytest.mark.parametrize("name", algorithm_ids())
def test_every_method_runs_explains_and_predicts(name):
    result = cluster(SURVEY, name, ordinal=SIZES, classes=KINDS)
    assert (result.predict(ROWS) == result.labels).mean() > 0.75
    shown = " ".join(
        [str(result.explain(0)), *(f"{scene.title} {scene.caption}" for scene in record(result))]
    )
    assert "0.7071," not in shown
    if result.centers is not None:
        assert set(result.centers[:, 1]) <= set(SURVEY["city"])
        assert set(result.centers[:, 3]) <= set(SURVEY["size"])


def test_new_rows_in_any_form_and_with_new_categories():
    result = cluster(pd.DataFrame(SURVEY), "kprototypes", k=3, columns=list(SURVEY))
    assert result.predict(pd.DataFrame(SURVEY).iloc[:1, ::-1]).tolist() == [result.labels[0]]
    assert result.predict(ROWS[1]).tolist() == [result.labels[1]]
    assert result.predict([[6.0, "Paris", "maybe", "XL"], [6.0, None, "no", "L"]]).tolist() == [
        result.labels[2],
        -1,
    ]


def huang(rows, centers, gamma):
    """The algorithm, written plainly for one number and some categories."""
    labels = None
    while True:
        costs = [
            [
                (row[0] - center[0]) ** 2
                + gamma * sum(a != b for a, b in zip(row[1:], center[1:], strict=True))
                for center in centers
            ]
            for row in rows
        ]
        if labels == (labels := np.argmin(costs, axis=1).tolist()):
            return labels, centers, np.min(costs, axis=1).sum()
        members = [
            list(zip(*(row for row, label in zip(rows, labels, strict=True) if label == each), strict=True))
            for each in range(len(centers))
        ]
        centers = [
            [np.mean(numbers), *(max(sorted(set(cells)), key=cells.count) for cells in rest)]
            for numbers, *rest in members
        ]


@pytest.mark.parametrize("gamma", [0.3, 4, 40])
def test_kprototypes_follows_huang(gamma):
    start = [ROWS[0], ROWS[3], ROWS[1]]
    labels, centers, cost = huang(ROWS, start, gamma)
    result = cluster(
        ROWS, "kprototypes", centers=CENTERS.format(CENTERS.coerce("centers", start)), gamma=gamma
    )
    assert result.labels.tolist() == labels
    assert result.centers[:, 1:].tolist() == [center[1:] for center in centers]
    assert result.model.total_cost == pytest.approx(cost)


def test_kprototypes_finds_the_groups_and_shows_modes():
    columns, kinds = survey(6000)
    assert adjusted_rand_score(kinds, cluster(columns, "kprototypes").labels) > 0.95
    modes = cluster(SURVEY, "kprototypes", k=3, columns=["city", "owner", "size"])
    assert sorted(modes.centers.tolist()) == [
        ["New York", "yes", "S"],
        ["Wuhan", "no", "M"],
        ["a,b", "no", "L"],
    ]
    scene = next(scene for scene in record(modes) if "most common" in str(scene.caption))
    assert "(New York, yes, S)" in str(scene.caption)
    assert "Wuhan" in scene.table.words[0]


@pytest.mark.parametrize(
    ("centers", "message"), [("1,Paris,no,S", "“Paris” is no value"), ("x,Wuhan,no,S", "“x”")]
)
def test_given_centers_take_only_known_values(centers, message):
    with pytest.raises(UserError, match=message):
        cluster(SURVEY, "kprototypes", centers=centers)


def test_suggest():
    columns, kinds = survey(200)
    results = suggest(columns, scale="auto")
    assert adjusted_rand_score(kinds, results[0].labels) > 0.7
    assert find_algorithm("kprototypes") in {type(result.algorithm) for result in results}


def test_penguins_and_customers():
    penguins = read_table(shared_file("jobs/penguins_lter.csv"))
    columns = ["Island", *(column.name for column in penguins.columns if "mm" in column.name[-4:])]
    result = cluster(penguins, "kprototypes", k=3, columns=columns, scale="auto")
    assert adjusted_rand_score(penguins.find("Species").values[result.rows], result.labels) > 0.85
    customers = read_table(shared_file("jobs/marketing_campaign.csv"))
    result = cluster(
        customers,
        "kprototypes",
        k=4,
        columns=["Income", "MntWines", "MntMeatProducts", "Education", "Dt_Customer"],
        where=["Income < 200000"],
        transform={"MntWines": "log", "MntMeatProducts": "log"},
        scale="auto",
    )
    assert result.sizes.min() > 200
    assert result.predict(customers)[result.rows].tolist() == result.labels.tolist()
