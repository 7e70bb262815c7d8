"""How a result changes with other choices, against direct runs and scikit-learn."""

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from cluster_gui import cluster, evidence
from cluster_gui.analysis import sensitivity
from cluster_gui.summary.findings import _sensitivity_object
from tests.support import blobs


def weighed(*arguments, **settings):
    return _sensitivity_object(cluster(*arguments, **settings))


def test_each_line_is_a_run_with_that_one_choice_changed():
    points = blobs(70, 3, spread=9)[0] * [1, 30, 1]
    points[5, 1] = np.nan
    settings = {"linkage": "average", "scale": "minmax"}
    result = cluster(points, "agglomerative", height=0.55, **settings)
    found = _sensitivity_object(result)
    assert [line["setting"] for line in found["table"]] == ["scale"] * 3 + ["linkage"] * 6 + ["metric"] * 3
    for line in found["table"]:
        changed = settings | {line["setting"]: line["value"]}
        other = cluster(points, "agglomerative", k=result.cluster_count, **changed)
        assert line["adjusted_rand"] == pytest.approx(adjusted_rand_score(result.labels, other.labels))
    assert "Scaling: the clusters change with “None”" in found["verdict"]


def test_clear_clusters_hold_and_what_cannot_run_is_named():
    found = weighed(blobs(60, spread=0.3)[0], "agglomerative", k=3)
    assert found["verdict"].startswith("The clusters hold under every alternative")
    assert {line["moved"] for line in found["table"]} == {0}
    assert found["notes"][0].startswith("Distance: Manhattan, Chebyshev, Cosine cannot be used")


def test_a_radius_is_not_carried_into_other_units():
    found = weighed(blobs(150, spread=0.3)[0] * 1000, "dbscan", eps=1000)
    assert all(line["adjusted_rand"] > 0.8 for line in found["table"] if line["setting"] == "scale")
    assert "estimated anew" in found["notes"][0]


def test_a_sample_is_compared_with_itself_and_says_so(monkeypatch):
    monkeypatch.setattr(sensitivity, "_MOST_ROWS", 200)
    found = weighed(np.random.default_rng(0).random((900, 1)), "agglomerative", k=7)
    assert [line["moved"] for line in found["table"][:3]] == [0, 0, 0]  # No scaling reorders one column.
    assert "sample of 200 rows" in found["notes"][-1]


def test_one_cluster_has_nothing_to_compare():
    assert "two clusters" in evidence(cluster([[0], [1]], "kmeans", k=1))["sensitivity"]["reason"]
