import json
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform
from sklearn.metrics import adjusted_rand_score, silhouette_score

from cluster_gui import UserError, cluster, score
from cluster_gui.data.distances import find_distance
from cluster_gui.data.keywords import dataset_from
from cluster_gui.files.reading import read_text
from tests.preparing.test_categories import KINDS, ROWS, SIZES, SURVEY
from tests.support import groups

EXERCISES = json.loads((Path(__file__).parents[1] / "data" / "preparation_exercises.json").read_text("utf-8"))
COUNTS = np.random.default_rng(0).integers(0, 3, (25, 6)) + np.eye(25, 6) + np.array([0, 0, 0, 0, 0, 0.5])
WEIGHTS = [2, 0.5, 1, 3, 0, 1]


def distances(points, metric, p=2, **keywords):
    return squareform(
        dataset_from(points, keywords).under(find_distance(metric, p)).geometry.table(), checks=False
    )


@pytest.mark.parametrize("case", EXERCISES, ids=[case["name"] for case in EXERCISES])
def test_exercises(case):
    result = cluster(read_text(case["table"]), case["algorithm"], **case["parameters"])
    if "heights" in case:
        np.testing.assert_allclose(np.sort(result.tree[:, 2]), case["heights"], atol=1e-6)
        assert sorted(groups(result.labels)) == case["groups"]
    else:
        known = [group for group, rows in enumerate(case["near_groups"]) for _ in rows]
        assert adjusted_rand_score(known, result.labels) >= case["adjusted_rand"]


@pytest.mark.parametrize(
    "metric",
    [
        "manhattan",
        "minkowski",
        "sqeuclidean",
        "cosine",
        "correlation",
        "canberra",
        "braycurtis",
        "hamming",
        "jaccard",
    ],
)
def test_weights_are_scipys(metric):
    values = COUNTS != 0 if metric == "jaccard" else COUNTS
    name, options = {"manhattan": ("cityblock", {}), "minkowski": (metric, {"p": 3})}.get(
        metric, (metric, {})
    )
    scale = "zscore" if metric in ("hamming", "jaccard") else "none"
    found = distances(COUNTS, metric, 3, weights=dict(enumerate(WEIGHTS, 1)), scale=scale)
    np.testing.assert_allclose(found, pdist(values, name, w=np.array(WEIGHTS), **options), atol=1e-12)


@pytest.mark.parametrize("metric", ["manhattan", "chebyshev", "minkowski", "hamming", "gower"])
def test_two_categories_are_one_apart_under_any_norm(metric):
    np.testing.assert_allclose(distances({"c": list("abca")}, metric, 3), [1, 1, 0, 1, 1, 1])


def daisy(rows, weights):
    ranks = {"S": 0, "M": 0.5, "L": 1}
    span = np.ptp([row[0] for row in rows if row[0] is not None])
    terms = [
        lambda a, b: abs(a - b) / span,
        lambda a, b: a != b,
        lambda a, b: a != b,
        lambda a, b: abs(ranks[a] - ranks[b]),
    ]
    for one, other in combinations(rows, 2):
        both = [place for place in range(4) if None not in (one[place], other[place])]
        yield np.average(
            [terms[place](one[place], other[place]) for place in both], weights=np.take(weights, both)
        )


@pytest.mark.parametrize("scale", ["none", "robust"])
def test_gower_skips_gaps_and_ignores_scaling(scale):
    rows = [
        [None if place == number % 7 else cell for place, cell in enumerate(row)]
        for number, row in enumerate(ROWS)
    ]
    keywords = {"missing": "keep", "ordinal": {4: SIZES["size"]}, "weights": {1: 2, 2: 0.5}, "scale": scale}
    expected = list(daisy(rows, [2, 0.5, 1, 1]))
    np.testing.assert_allclose(distances(rows, "gower", **keywords), expected, atol=1e-12)
    result = cluster([*rows, [None] * 4], "kmedoids", k=3, **keywords)
    assert result.parameters["metric"] == "gower"
    assert len(result.rows) == len(rows)
    silhouette = silhouette_score(squareform(expected), result.labels, metric="precomputed")
    assert score(rows, result.labels, "silhouette", **keywords) == pytest.approx(silhouette)


def test_jaccard_reads_presence():
    columns = {
        "a": ["是", "否", "是"],
        "b": ["Yes", "yes", None],
        "c": ["N", "N", "N"],
        "d": ["red", "blue", "red"],
    }
    np.testing.assert_allclose(distances(columns, "jaccard", missing="zero"), [3 / 4, 1 / 3, 1])


def test_a_method_that_needs_means_stays_euclidean():
    assert cluster(SURVEY, "agglomerative", k=3).parameters["linkage"] == "average"
    assert cluster(SURVEY, "agglomerative", k=3, linkage="ward").parameters["metric"] == "euclidean"


def test_vdm_needs_classes_and_places_new_rows():
    with pytest.raises(UserError, match="known classes"):
        cluster(SURVEY, "kmedoids", metric="vdm")
    result = cluster(SURVEY, "kmedoids", metric="vdm", p=1, k=3, classes=KINDS)
    assert result.predict(ROWS).tolist() == result.labels.tolist()


def test_a_moving_mean_cannot_skip_gaps():
    with pytest.raises(UserError, match="cannot skip gaps"):
        cluster([*ROWS, [1.0, None, "no", "S"]], "one_pass", missing="keep")
