import itertools
import json
import math
from pathlib import Path

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn import metrics

from cluster_gui import UserError, score
from cluster_gui.analysis.scores import INDICES, Scorer
from cluster_gui.core.errors import Cancelled
from cluster_gui.core.progress import Monitor, monitored
from cluster_gui.data.dataset import Dataset
from cluster_gui.kernels import all_pairs
from tests.support import blobs

HARD_CASES = json.loads((Path(__file__).parents[1] / "data" / "hard_cases.json").read_text("utf-8"))
METRICS = ["euclidean", "manhattan", "chebyshev", "minkowski", "cosine", "correlation", "mahalanobis"]
INTERNAL = [name for name, index in INDICES.items() if not index.against_classes]


def all_distances(points, metric):
    table = cdist(
        points,
        points,
        metric.replace("manhattan", "cityblock"),
        **({"p": 3} if metric == "minkowski" else {}),
    )
    if metric == "mahalanobis":
        table = cdist(points, points, metric, VI=np.linalg.inv(np.cov(points.T)))
    np.fill_diagonal(table, 0)
    return table


@pytest.mark.parametrize(
    "case", [case for case in HARD_CASES if "index" in case], ids=lambda case: case["name"]
)
def test_hard_case(case):
    expected = math.nan if case["value"] is None else case["value"]
    assert score(case["points"], case["labels"], case["index"]) == pytest.approx(
        expected, abs=1e-6, nan_ok=True
    )


@pytest.mark.parametrize("metric", METRICS)
def test_silhouette_and_dunn_with_every_distance(metric):
    points, labels = blobs(150, 4, 4, spread=6)
    table, same = all_distances(points, metric), labels[:, None] == labels
    expected = metrics.silhouette_score(table, labels, metric="precomputed")
    assert score(points, labels, "silhouette", metric=metric, p=3) == pytest.approx(expected)
    assert score(points, labels, "dunn", metric=metric, p=3) == pytest.approx(
        table[~same].min() / table[same].max()
    )


@pytest.mark.parametrize("work", [1, 300_000, 10**9])
@pytest.mark.parametrize("sizes", [[700, 600], [1, 2, 900, 1, 1, 30, 5, 200], [3] * 200, [1, 1, 2]])
def test_each_silhouette_however_the_bands_fall(monkeypatch, work, sizes):
    monkeypatch.setattr(all_pairs, "_WORK_IN_A_PART", work)
    random = np.random.default_rng(1)
    labels = random.permutation(np.repeat(np.arange(len(sizes)), sizes))
    points = random.integers(0, 9, (len(labels), 3)) + labels[:, None] % 4.0
    table, same = all_distances(points, "euclidean"), labels[:, None] == labels
    found = Scorer(Dataset.of(points), labels).silhouettes.values
    np.testing.assert_allclose(
        found, metrics.silhouette_samples(table, labels, metric="precomputed"), atol=1e-12
    )
    assert score(points, labels, "dunn") == pytest.approx(table[~same].min() / table[same].max())


@pytest.mark.parametrize("columns", [1, 2, 30])
def test_indices_about_the_means(columns):
    points, labels = blobs(200, columns, 5, spread=4)
    squares = sum(
        ((points[labels == each] - points[labels == each].mean(axis=0)) ** 2).sum() for each in range(5)
    )
    assert score(points, labels, "sse") == pytest.approx(squares)
    assert score(points, labels, "davies_bouldin") == pytest.approx(
        metrics.davies_bouldin_score(points, labels)
    )
    assert score(points, labels, "calinski_harabasz") == pytest.approx(
        metrics.calinski_harabasz_score(points, labels)
    )


@pytest.mark.parametrize("index", INTERNAL)
def test_offsets_scales_noise_and_names_change_nothing(index):
    points, labels = blobs(120, spread=3)
    points = points.round()
    expected = pytest.approx(score(points, labels, index), rel=1e-9)
    assert score(points + 1.7e9, labels, index) == expected
    assert score(points * 1e-9, labels, index) * (1e18 if index == "sse" else 1) == expected
    assert score(np.vstack([[1e12, 0], points]), [-1, *labels * 7 + 3], index) == expected
    assert score(points, np.array(["b", "a", "丙"])[labels], index) == expected
    gappy = np.vstack([[math.nan, 0], points])
    assert score(gappy, labels, index) == score(gappy, [None, *labels], index) == expected


@pytest.mark.parametrize("seed", range(4))
def test_external_indices(seed):
    random = np.random.default_rng(seed)
    classes = random.integers(-1, 3, 60)
    labels = np.where(random.random(60) < 0.5, classes, random.integers(-1, 5, 60))
    pairs = [
        (classes[i] == classes[j], labels[i] == labels[j]) for i, j in itertools.combinations(range(60), 2)
    ]
    expected = {
        "rand": metrics.rand_score(classes, labels),
        "adjusted_rand": metrics.adjusted_rand_score(classes, labels),
        "jaccard": sum(map(all, pairs)) / sum(map(any, pairs)),
        "fowlkes_mallows": metrics.fowlkes_mallows_score(classes, labels),
        "nmi": metrics.normalized_mutual_info_score(classes, labels),
        "purity": metrics.cluster.contingency_matrix(classes, labels).max(axis=0).sum() / 60,
    }
    assert {
        index: score(np.zeros(60), labels, index, classes=classes) for index in expected
    } == pytest.approx(expected)


def test_pair_counts_do_not_overflow():
    labels = np.arange(400_000) % 2
    assert score(np.zeros((len(labels), 1)), labels, "adjusted_rand", classes=labels) == 1


def test_rows_without_a_class_are_left_out():
    assert score([0, 1, 2, 3, 4], [0, 0, 1, 1, 1], "rand", classes=["a", "a", "b", "b", None]) == 1


@pytest.mark.parametrize(
    ("points", "labels", "undefined"),
    [
        ([0, 1, 2], [-1, -1, -1], INTERNAL),
        ([0, 1, 2], [0, 0, 0], set(INTERNAL) - {"sse"}),
        ([0, 1, 2], [0, 1, 2], set(INTERNAL) - {"sse"}),
        ([0, 0, 1, 1], [0, 0, 1, 1], {"dunn", "calinski_harabasz"}),
    ],
)
def test_an_undefined_index_is_nan_with_a_reason(points, labels, undefined):
    scorer = Scorer(Dataset.of(np.array(points)[:, None]), np.array(labels))
    scores = [scorer.score(index) for index in INTERNAL]
    assert {each.id for each in scores if math.isnan(each.value) and each.reason} == set(undefined)


@pytest.mark.parametrize(
    "call",
    [
        {"index": "best"},
        {"index": "nmi"},
        {"labels": [0, 1]},
        {"metric": "taxi"},
        {"p": 0},
        {"labels": [None] * 3},
    ],
)
def test_mistakes_are_refused(call):
    with pytest.raises(UserError):
        score(**{"points": [0, 1, 2], "labels": [0, 0, 1], "index": "silhouette"} | call)


@pytest.mark.parametrize("count", [4, 1500])
def test_a_sampled_silhouette_is_close_and_says_so(count):
    points, labels = blobs(6000, count=count, spread=4 if count == 4 else 0.2)
    labels[:3] = count
    labels = np.unique(labels, return_inverse=True)[1]
    exact, sampled = Scorer(Dataset.of(points), labels), Scorer(Dataset.of(points), labels, budget=4e6)
    assert exact.score("silhouette").sampled_rows is None
    assert sampled.score("silhouette").sampled_rows < 2000
    assert sampled.score("dunn").sampled_rows < 2000
    assert sampled.silhouettes.mean == pytest.approx(exact.silhouettes.mean, abs=0.04)
    if count == 4:
        assert np.abs(sampled.every_silhouette() - exact.every_silhouette()).mean() < 0.02
        np.testing.assert_allclose(sampled.silhouettes.by_cluster, exact.silhouettes.by_cluster, atol=0.05)


def test_the_silhouette_can_be_cancelled():
    monitor = Monitor(on_progress=lambda _: setattr(monitor, "cancelled", True))
    with monitored(monitor), pytest.raises(Cancelled):
        score(*blobs(5000), "silhouette")


def test_ragged_labels_are_a_mistake():
    with pytest.raises(UserError, match="one label for each"):
        score([[0], [1], [9]], [[0], [0, 1], 1], "silhouette")
