"""The public functions, as the manual describes them."""

import pickle

import numpy as np
import pandas as pd
import pytest

from cluster_gui import UserError, cluster, score, suggest
from cluster_gui.files.reading import read_text
from tests.support import blobs

POINTS = blobs(90, seed=3)[0]
FRAME = pd.DataFrame({"a": POINTS[:, 0], "b": 1000 * POINTS[:, 1]})


def test_score_takes_the_labels_of_a_shuffled_run():
    plain, shuffled = (cluster(POINTS, "kmeans", k=3, row_order=seed).labels for seed in (0, 1))
    assert score(POINTS, shuffled, "silhouette") == pytest.approx(score(POINTS, plain, "silhouette"))
    assert score(POINTS, shuffled, "silhouette", row_order=1) > 0.8


@pytest.mark.parametrize("given", [POINTS.tolist(), FRAME, POINTS[:, 0]], ids=["lists", "frame", "flat"])
def test_score_takes_whatever_cluster_takes(given):
    labels = cluster(given, "kmeans", k=3).labels
    assert score(given, labels, "sse") > 0
    assert score(iter(POINTS.tolist()), labels, "sse") == score(POINTS, labels, "sse")


def test_the_notes_name_the_file_and_the_rows_left_out():
    gappy = POINTS.copy()
    gappy[:20, 0] = np.nan
    result = cluster(gappy, "kmeans", k=3)
    assert (len(result.labels), result.notes) == (70, ["20 rows are left out for missing values."])
    assert "oops" in cluster(read_text("x,y\n1,2\n2,oops\n3,3\n8,9\n9,9"), "kmeans", k=2).notes[0]
    assert suggest(gappy)[0].notes[0] == result.notes[0]


def test_new_rows_are_in_the_original_units_by_name_or_by_place():
    result = cluster(FRAME, "kmeans", k=3, scale="zscore", columns=["b", "a"])
    assert result.predict(result.centers).tolist() == [0, 1, 2]
    assert result.predict(result.centers[2]).tolist() == [2]
    assert result.predict(FRAME.assign(other="x")).tolist() == result.labels.tolist()
    assert (
        cluster(FRAME.to_numpy(), "kmeans", k=3, scale="zscore").predict(FRAME).tolist()
        == result.labels.tolist()
    )


def test_an_array_may_keep_the_columns_that_were_not_used():
    wide = np.column_stack([np.arange(90), POINTS])
    result = cluster(wide, "kmeans", k=3, columns=[3, 2])
    assert result.predict(wide).tolist() == result.labels.tolist()
    with pytest.raises(UserError, match="needs 2 values"):
        result.predict(np.ones((2, 5)))


def test_a_new_row_with_a_gap_is_filled_or_left_without_a_cluster():
    new = [[np.nan], [90]]
    for missing, labels in {"drop": [-1, 2], "mean": [1, 2], "median": [0, 2]}.items():
        result = cluster([0, 0, 0, 20, 80], "kmeans", centers=[0, 20, 80], missing=missing)
        assert result.predict(new).tolist() == labels


@pytest.mark.parametrize("name", ["agglomerative", "divisive"])
def test_a_trees_new_rows_go_to_the_nearest_mean(name):
    result = cluster([0, 1, 2, 3, 4, 20], name, k=2)  # The means are 2 and 20.
    assert result.predict([10.9, 11.1]).tolist() == [0, 1]


def test_a_far_new_row_is_noise_to_hdbscan():
    assert cluster(POINTS, "hdbscan").predict([[500, 500]]).tolist() == [-1]


def test_k_is_no_estimate_where_the_centers_are_given():
    result = cluster(POINTS, "kmeans", centers=POINTS[:4])
    assert (result.parameters["k"], result.model.estimates) == (4, {})


@pytest.mark.parametrize("metric", ["euclidean", "correlation", "mahalanobis"])
def test_a_result_can_come_back_from_another_process(metric):
    result = cluster(blobs(30, 3)[0], "kmedoids", k=2, metric=metric)
    assert pickle.loads(pickle.dumps(result)).predict(result.centers).tolist() == [0, 1]


@pytest.mark.parametrize("kind", [dict, pd.Series])
def test_one_new_row_may_be_a_record(kind):
    people = {"age": [20, 22, 60, 63], "city": ["a", "a", "b", "b"], "paid": [1, 1, 1, 1]}
    result = cluster(people, "kprototypes", k=2, columns=["age", "city"], where=["paid > 0"])
    assert result.predict(kind({"city": "b", "age": 58, "paid": 1})).tolist() == [result.labels[2]]
    assert result.predict(kind({"city": "b", "age": 58, "paid": 0})).tolist() == [-1]
