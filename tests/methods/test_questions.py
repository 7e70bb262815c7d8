"""The questions of practice, against answers worked out on paper or by SciPy."""

import numpy as np
import pytest
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import cdist

from cluster_gui import cluster
from cluster_gui.core.errors import UserError
from cluster_gui.methods.questions import Pick, PickBest, TypePoint
from cluster_gui.workspace.replay import record

LINE = [[0, 0], [1, 0], [3, 0], [10, 0], [14, 0]]


def asked(points, algorithm, **settings):
    replay = record(cluster(points, algorithm, **settings))
    return [question for scene in replay.steps for question in scene.questions]


def answers(questions):
    return [" ".join(str(each.options[at].name) for at in sorted(each.answer)) for each in questions]


@pytest.mark.parametrize(
    ("algorithm", "settings", "expected"),
    [
        ("nearest_neighbor", {"threshold": 3.5}, ["Z1", "Z1", "New cluster", "New cluster"]),
        ("one_pass", {"threshold": 2.6}, ["Z1", "Z1", "New cluster", "New cluster"]),
        ("max_min", {"theta": 0.25}, ["x5", "x4", "No further center", "Z1", "Z1"]),
        ("agglomerative", {"linkage": "single"}, ["x1 x2", "G1 x3", "x4 x5"]),
        ("dbscan", {"eps": 2, "min_samples": 3}, ["x2", "x1 x3"]),
    ],
)
def test_the_answers_on_a_line(algorithm, settings, expected):
    assert answers(asked(LINE, algorithm, **settings))[: len(expected)] == expected


def test_a_wrong_answer_is_met_with_both_figures():
    verdict = asked(LINE, "agglomerative", linkage="single")[0].judge([3, 2])
    assert not verdict.is_right
    assert str(verdict.reason) == (
        "The entry for x3 and x4 is 7. The answer is x1, x2. The entry for x1 and x2 is 1."
    )
    verdict = asked(LINE, "dbscan", eps=2, min_samples=3)[0].judge([0, 1])
    assert (verdict.is_right, str(verdict.reason)) == (False, "The answer is x2. x1 has 2 points within ε.")


def test_either_side_of_a_tie_is_right():
    question = asked([[0], [1], [5], [6]], "agglomerative", linkage="single")[0]
    assert question.is_tied
    assert [question.judge(pair).is_right for pair in ([0, 1], [2, 3], [1, 2])] == [True, True, False]


def test_pam_asks_for_the_medoids_with_the_least_total():
    points = np.random.default_rng(3).random((12, 2))
    distances = cdist(points, points)
    first = distances.sum(axis=1).argmin()
    second = np.minimum(distances, distances[first]).sum(axis=1).argmin()
    assert answers(asked(points, "kmedoids", k=2)[:2]) == [f"x{first + 1}", f"x{second + 1}"]


@pytest.mark.parametrize("rule", ["average", "ward"])
def test_merges_quote_scipys_heights(rule):
    points = np.random.default_rng(0).random((8, 2))
    questions = asked(points, "agglomerative", linkage=rule)
    quoted = [each.judge(each.answer).reason.values["value"] for each in questions]
    assert quoted == pytest.approx(linkage(points, rule)[:-1, 2])
    assert not any(each.given.lit or each.is_tied for each in questions)


@pytest.mark.parametrize("algorithm", ["nearest_neighbor", "one_pass", "max_min", "kmeans", "kmedoids"])
def test_the_algorithms_own_choice_is_the_best_by_the_questions_figures(algorithm):
    for seed in range(6):
        points = np.random.default_rng(seed).integers(0, 6, (10, 2))
        picks = [each for each in asked(points, algorithm, row_order=seed) if isinstance(each, Pick)]
        assert picks or algorithm in ("kmeans", "kmedoids")
        assert all(each.is_best(*each.answer) for each in picks if isinstance(each, PickBest))


def test_kmeans_asks_by_its_own_distance():
    which, mean, *_ = asked([[2, 2], [3, 0], [0, 0]], "kmeans", centers="x1;x2", metric="manhattan")
    assert str(which.judge([0]).reason) == "x3 is 4 from Z1. The answer is Z2. x3 is 3 from Z2."
    assert mean.judge("1.5, 0").is_right


def test_a_typed_mean():
    questions = asked(LINE, "kmeans", centers=[[0, 0], [14, 0]])
    question = next(each for each in questions if isinstance(each, TypePoint))
    for typed in ["4/3, 0", "(1.33, 0)", "1.3 0.0", "（１.３３３，０）", "8 / 6; -0"]:
        assert question.judge(typed).is_right, typed
    for typed in ["1, 0", "1.4, 0", "1.34, 0", "0, 1.33", "5/4, 0"]:
        assert not question.judge(typed).is_right, typed
    for typed in ["", "1.33", "1, 2, 3", "a, b", "1/0, 0", "., 0", "nan, 0"]:
        with pytest.raises(UserError, match="Type 2 numbers"):
            question.judge(typed)
    assert str(question.working) == "Z1 = (4, 0) / 3 = (1.333, 0)."


def test_large_data_has_no_questions():
    assert not asked(np.random.default_rng(0).random((51, 2)), "agglomerative")
