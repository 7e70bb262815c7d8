"""The indices for each k and the gap statistic, against scikit-learn and R: see data/r_gap.R."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist, squareform
from sklearn import metrics

from cluster_gui import UserError, cluster, evidence, labels_by_k, read_table
from cluster_gui.analysis import sweep
from cluster_gui.analysis.aids import parameter_curves
from cluster_gui.analysis.choice_of_k import choice_of_k, elbow
from cluster_gui.analysis.gap import Gap, gap_statistic
from cluster_gui.core.errors import Cancelled
from cluster_gui.core.progress import Monitor, monitored
from cluster_gui.methods.driver import run
from cluster_gui.summary.justification import k_notes
from tests.support import shared_file

R = json.loads((Path(__file__).parents[1] / "data" / "r_gap.json").read_text("utf-8"))
POINTS, CLASSES = np.array(R["points"]), np.arange(60) % 3


@pytest.fixture(scope="module")
def ward():
    return cluster(POINTS, "agglomerative", k=4, classes=CLASSES)


def test_the_gap_is_rs_within_the_error_of_the_simulation(ward):
    gap = choice_of_k(ward).gap
    np.testing.assert_allclose(gap.observed - np.log(2), R["log_w"], atol=1e-8)  # R halves W.
    assert (np.abs(gap.values - R["gap"]) < 3 * np.array(R["se"]) / np.sqrt(len(gap.simulated))).all()
    np.testing.assert_allclose(gap.errors, R["se"], rtol=0.3)
    assert gap.preferred == R["preferred"] == 3


@pytest.mark.parametrize(
    ("values", "preferred"),
    [([0, 1, 1.1, 5], 2), ([0, 1, 1.2, 1.1], 3), ([1, 0, 5, 6], 1), ([0, 1, 2, 3], None)],
)
def test_the_rule_takes_the_first_k_within_one_standard_error_of_the_next(values, preferred):
    gap = Gap(np.arange(1, 5), -np.array(values), np.array([[-0.1] * 4, [0.1] * 4]), squared=True)
    assert gap.errors == pytest.approx([0.1 * 3**0.5] * 4)
    assert gap.preferred == preferred


def test_uniform_data_has_one_cluster():
    found = evidence(cluster(np.random.default_rng(0).random((80, 2)) * [3, 2], "agglomerative", k=3))["k"]
    assert found["preferred"]["gap"] == 1
    assert "uniform data" in found["notes"][0]


def test_another_distance_is_summed_as_it_is():
    result = cluster(POINTS, "agglomerative", k=3, linkage="average", metric="manhattan")
    within = sum(
        pdist(POINTS[result.labels == each], "cityblock").sum() / size
        for each, size in enumerate(result.sizes)
    )
    gap = gap_statistic(result, [1, 2, 3, 4])
    assert gap.observed[[0, 2]] == pytest.approx(np.log([pdist(POINTS, "cityblock").sum() / 60, within]))
    assert gap.preferred == 3


def test_each_index_is_that_of_a_run_with_that_k(ward):
    found = evidence(ward)["k"]
    assert found["table"]["k"] == list(range(1, 11))
    for k in (2, 3, 7):
        labels = cluster(POINTS, "agglomerative", k=k).labels
        for index in ("silhouette", "calinski_harabasz", "davies_bouldin"):
            assert found["table"][index][k - 1] == pytest.approx(
                getattr(metrics, f"{index}_score")(POINTS, labels)
            )
        assert found["table"]["adjusted_rand"][k - 1] == pytest.approx(
            metrics.adjusted_rand_score(CLASSES, labels)
        )
    assert found["table"]["silhouette"][0] is None
    assert set(found["preferred"].values()) == {3}
    assert found["verdict"].startswith("k = 3 has the most support: 6 of 6 criteria.")


def test_a_mixture_adds_its_bic():
    assert choice_of_k(cluster(POINTS[:12], "gaussian_mixture", k=2)).criterion("bic").name == "BIC"


def test_the_elbow_is_the_sharpest_bend_and_a_line_has_none():
    assert elbow([1, 2, 3, 4, 5], np.array([100, 60, 20, 18, 16.0])) == 3
    assert elbow([1, 2, 3], np.array([3, 2, 1.0])) is None


def test_the_aids_and_another_k_repeat_no_run(ward, monkeypatch):
    choice = choice_of_k(ward)
    monkeypatch.setattr(sweep, "run", None)
    other = run(ward.algorithm.with_values(k=7), ward.data)
    assert choice_of_k(other) is choice
    assert parameter_curves(other)[0].y[:10].tolist() == choice.criterion("sse").values.tolist()


def test_other_rows_of_the_same_table_are_not_taken_for_these(ward):
    part = run(ward.algorithm, ward.data.take(np.arange(30)))
    assert sweep.sweep_k(part).partitions[0].sse.value < 0.7 * sweep.sweep_k(ward).partitions[0].sse.value


def test_large_data_is_sampled_and_says_so():
    points = np.random.default_rng(0).normal(POINTS.repeat(100, axis=0))
    result = cluster(points, "agglomerative", k=3)
    found = choice_of_k(result)
    assert str(k_notes(found, result)[0]).startswith("Estimated on samples of at least 1000 rows: SSE, ")
    assert all(0 < each.sampled_rows < 6000 for each in found.criteria)
    assert found.gap.preferred == 3


def test_what_has_no_meaning_gives_its_reason():
    assert "itself" in evidence(cluster(POINTS, "dbscan"))["k"]["reason"]
    assert "too few rows" in evidence(cluster([[0], [1]], "kmeans", k=2))["k"]["reason"]
    equal = evidence(cluster([[1, 2]] * 9, "agglomerative", k=2))
    assert equal["k"]["verdict"] == "No criterion prefers any k."
    assert "too few distinct points" in equal["k"]["notes"][-1]
    json.dumps(equal, allow_nan=False)


def test_a_cancelled_analysis_leaves_nothing_behind():
    result, monitor = cluster(POINTS[:20], "agglomerative", k=2), Monitor()
    monitor.on_progress = lambda done: setattr(monitor, "cancelled", done > 0.5)
    with pytest.raises(Cancelled), monitored(monitor):
        choice_of_k(result)
    assert choice_of_k(result).gap.preferred == 3


def test_labels_for_each_k_keep_the_results_own():
    result = cluster(POINTS, "kmeans", centers=POINTS[[0, 3, 6]], max_iter=1)
    found = labels_by_k(result, range(2, 5))
    assert found[3] is result.labels
    assert found[4].tolist() == cluster(POINTS, "kmeans", k=4, max_iter=1).labels.tolist()
    with pytest.raises(UserError, match="at most 40"):
        labels_by_k(result, range(2, 10**9))


def test_a_matrix_has_the_indices_of_its_points_but_no_gap(ward):
    found = evidence(
        cluster(squareform(pdist(POINTS)), "agglomerative", k=3, linkage="ward", metric="precomputed")
    )
    for index in ("sse", "silhouette", "calinski_harabasz", "dunn"):
        assert found["k"]["table"][index][1:] == pytest.approx(choice_of_k(ward).criterion(index).values[1:])
    assert found["k"]["preferred"]["gap"] is None and "no space" in found["k"]["notes"][-1]
    assert {line["setting"] for line in found["sensitivity"]["table"]} == {"linkage"}


@pytest.mark.parametrize("name", ["agglomerative", "kprototypes"])
def test_categories_have_a_silhouette_but_no_gap(name):
    frame = pd.DataFrame({"x": POINTS[:, 0], "kind": np.array(list("abc"))[CLASSES]})
    found = evidence(cluster(frame, name, k=2, columns=["x", "kind"], scale="zscore"))["k"]
    assert (found["preferred"]["silhouette"], found["preferred"]["gap"]) == (3, None)
    assert "no meaning for categories" in " ".join(found["notes"])


def test_the_evidence_on_ancient_glass_is_for_its_two_types():
    path = shared_file("jobs/cumcm2022c.xlsx")
    glass, objects = read_table(path), read_table(path, sheet="表单1")
    types = {int(objects.columns[0].cell(row)): objects.find("类型").cell(row) for row in range(len(objects))}
    known = [types[int(glass.row_name(row)[:2])] for row in range(len(glass))]
    result = cluster(glass, "kmeans", k=2, missing="zero", per_row="clr")
    assert choice_of_k(result).favorites == [2]
    assert metrics.adjusted_rand_score(known, result.labels) >= 0.9
