"""Made-up problems, checked for ties and solved again without the package."""

import re

import numpy as np
import pytest
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import cdist, pdist

from cluster_gui import cluster
from cluster_gui.core.errors import UserError
from cluster_gui.files.writing.report import Paragraph
from cluster_gui.summary.handouts import Worked, solution_report, statement
from cluster_gui.workspace.exercises import Series, make_problems
from cluster_gui.workspace.replay import record

POINTS = np.array([[2, 10], [2, 5], [8, 4], [5, 8], [7, 5], [6, 4], [1, 2], [4, 9]])
THREE = Series(3)


def results(algorithm, series=THREE, points=POINTS, **settings):
    return [each.clustering.result for each in make_problems(cluster(points, algorithm, **settings), series)]


def test_kmeans_is_given_its_start_and_takes_a_few_rounds_without_a_tie():
    found = results("kmeans", Series(8), k=3)
    assert len({result.data.points.tobytes() for result in found}) == 8
    for result in found:
        points, centers, history = result.data.points, np.array(result.algorithm.centers), []
        assert points.shape == (8, 2)
        assert set(points.ravel()) <= set(range(1, 10))
        while len(history) < 2 or history[-1] != history[-2]:
            distances = cdist(points, centers)
            assert (np.diff(np.sort(distances)[:, :2]) > 1e-6).all()
            labels = distances.argmin(axis=1)
            centers = np.array([points[labels == each].mean(axis=0) for each in range(3)])
            history.append(labels.tolist())
        assert 3 <= len(history) <= 5
        assert history[-1] == result.labels.tolist()


def test_a_matrix_gives_matrices_whose_merges_never_tie():
    matrix = cdist(POINTS, POINTS)
    for result in results("agglomerative", Series(2, 6), matrix, metric="precomputed", linkage="complete"):
        distances, groups = result.data.points, [[row] for row in range(6)]
        while len(groups) > 2:
            pairs = [(distances[np.ix_(a, b)].max(), a, b) for a in groups for b in groups if a < b]
            (least, a, b), (second, *_), *_ = sorted(pairs)
            assert least < second
            groups = [a + b, *(each for each in groups if each not in (a, b))]


def test_single_linkage_has_distinct_heights():
    for result in results("agglomerative", Series(2, 6), linkage="single", metric="manhattan"):
        assert len(set(linkage(pdist(result.data.points, "cityblock"))[:, 2])) == 5


def test_no_border_point_is_within_reach_of_two_clusters():
    for result in results("dbscan", Series(6, 12), eps=2, min_samples=4):
        assert (result.algorithm.eps, result.algorithm.min_samples) == (2, 4)
        near = cdist(result.data.points, result.data.points) <= 2
        core = near.sum(axis=1) >= 4
        assert all(len(set(result.labels[row & core])) <= 1 for row in near)


def test_settings_that_suit_other_data_are_replaced_by_round_ones():
    for result in [*results("dbscan"), *results("dbscan", eps=0.11)]:
        assert (2 * result.algorithm.eps).is_integer()
        assert (result.algorithm.min_samples, result.model.estimates) == (3, {})


def test_a_partition_is_drawn_for_the_new_points():
    [result] = results("kmeans", Series(1, 6), partition="1,1,1,2,2,2,1,2", metric="manhattan")
    assert (sorted(result.algorithm.partition), result.algorithm.metric) == ([1, 1, 1, 2, 2, 2], "manhattan")


def test_a_series_repeats_and_another_differs():
    one, again, other = (results("max_min", Series(1, number=each))[0].data.points for each in (1, 1, 2))
    assert one.tolist() == again.tolist() != other.tolist()


def test_what_cannot_be_made_is_refused():
    with pytest.raises(UserError, match="too few problems of 5 points"):
        results("kmedoids", Series(1, 5), k=6)
    with pytest.raises(UserError, match="from 1 to 100"):
        Series(0)


@pytest.mark.parametrize(
    ("name", "cause"),
    [("som", "random steps"), ("bfr", "random sample"), ("affinity_propagation", "5 or fewer")],
)
def test_a_method_that_cannot_be_worked_by_hand_says_why(name, cause):
    with pytest.raises(UserError, match=cause):
        results(name)


def test_density_peaks_gives_problems():
    assert len(results("density_peaks", Series(1), k=2)) == 1


def test_a_problem_states_its_distance():
    assert "Distance = Euclidean" in next(statement(results("kmeans", Series(1), k=2)[0])).text


def test_no_two_problems_share_their_answer():
    matrix = cdist(POINTS, POINTS)
    found = results("agglomerative", Series(2), matrix, metric="precomputed", linkage="single", k=2)
    assert found[0].labels.tolist() != found[1].labels.tolist()


def test_a_problem_states_an_estimate_as_its_working_does():
    text = next(statement(cluster(POINTS, "density_peaks", k=3))).text
    assert "= 3.606 (estimated from the data)" in text


def test_a_solution_of_many_rounds_gives_the_first_two_and_the_last():
    replay = record(cluster(POINTS, "fuzzy_cmeans", k=3))
    rounds = replay.result.model.rounds
    blocks = solution_report(Worked(replay.result, list(replay))).blocks
    told = " ".join(f"{each.lead} {each.text}" for each in blocks if isinstance(each, Paragraph))
    assert set(re.findall(r"Round (\d+)", told)) == {"1", "2", str(rounds)}
    assert f"Steps 6 to {2 * rounds - 1} are not listed." in told


def test_a_shortened_solution_has_whole_rounds():
    replay = record(cluster(POINTS, "affinity_propagation", preference=-10))
    blocks = solution_report(Worked(replay.result, list(replay))).blocks
    leads = " ".join(each.lead for each in blocks if isinstance(each, Paragraph))
    last = str(replay.result.model.rounds)
    assert re.findall(r"Round (\d+)", leads) == ["1", "1", "2", "2", last, last]


def test_a_problem_states_where_to_start():
    assert "The first center is x1." in next(statement(results("max_min", Series(1))[0])).text
    assert "first center is" not in next(statement(cluster(POINTS, "max_min", first=POINTS[2]))).text
    [mixture] = results("gaussian_mixture", Series(1), k=2, max_iter=2)
    assert "Start variance = 4" in next(statement(mixture)).text
