"""Exercises from courses, with the figures of their working."""

import json
from pathlib import Path

import numpy as np
import pytest

from cluster_gui import UserError, cluster
from cluster_gui.algorithms import find_algorithm
from cluster_gui.analysis.stability import check_stability
from cluster_gui.files.reading import read_text
from cluster_gui.workspace.document import Document
from cluster_gui.workspace.placing import given_points
from cluster_gui.workspace.replay import record
from tests.support import groups

LISTED = json.loads((Path(__file__).parents[1] / "data" / "course_exercises.json").read_text("utf-8"))
EXERCISES = {each["name"]: each for each in LISTED}
NAMED = read_text(EXERCISES["k-means from centers given by name"]["table"])


def solved(name):
    exercise = EXERCISES[name]
    return cluster(read_text(exercise["table"]), exercise["algorithm"], **exercise["parameters"])


@pytest.mark.parametrize("name", EXERCISES)
def test_answer(name):
    exercise, result = EXERCISES[name], solved(name)
    assert (
        result.cluster_count == exercise.get("count") or sorted(groups(result.labels)) == exercise["groups"]
    )
    if "centers" in exercise:
        np.testing.assert_allclose(sorted(result.centers.tolist()), sorted(exercise["centers"]), atol=1e-6)


def distance_tables(name):
    tables = (scene.table for scene in record(solved(name)) if scene.table)
    return [table for table in tables if str(table.title) == "Distances to the centers"]


def test_the_working_of_k_means_uses_the_names_and_gives_j():
    tables = distance_tables("k-means from centers given by name")
    assert tables[0].row_names == ["A1", "A2", "A3", "B1", "B2", "B3", "C1", "C2"]
    scenes = record(solved("k-means from centers given by name"))
    assert [scene.criterion.value for scene in scenes if scene.criterion][:3] == pytest.approx(
        [67, 29, 19.6875]
    )


def test_the_working_of_k_means_measures_by_its_distance():
    assert distance_tables("The same with Manhattan distance")[0].values[0].tolist() == [0, 5, 9]


def test_pam_tables_every_swap_and_makes_the_first_best():
    result = solved("PAM on a distance table, from A and B")
    start, swap, *_ = record(result)
    assert "total distance of 7." in str(start.caption)
    assert swap.table.values.T.ravel().tolist() == [-2, -2, -1, -2, -2, -2]
    assert (swap.table.row_names, swap.table.lit) == (["C", "D", "E"], [(0, 0)])
    assert (str(swap.title), result.model.total_distance) == ("Swap A for C", 5)


def test_pam_from_points():
    result = solved("PAM from given medoids")
    start, swap, *_ = record(result)
    assert "total distance of 20." in str(start.caption)
    assert (20 + swap.table.values[swap.table.row_names.index("x7"), 1], result.model.total_distance) == (
        22,
        18,
    )


def test_the_loss_of_ordered_samples():
    assert solved("Ordered samples: yearly gain in weight").model.loss == pytest.approx(0.3675)


@pytest.mark.parametrize(
    ("present", "absent"), ["YN", "PN", ("yes", "no"), ("true", "false"), "10", "是否", "有无"]
)
def test_each_word_for_presence(present, absent):
    rows = {"Jack": "101000", "Jim": "110000", "Mary": "101010"}
    lines = [
        ",".join([name, *(present if each == "1" else absent for each in row)]) for name, row in rows.items()
    ]
    table = read_text("\n".join(["name,fever,cough,t1,t2,t3,t4", *lines]))
    result = cluster(table, "agglomerative", metric="jaccard", linkage="complete", k=2)
    assert result.tree[:, 2] == pytest.approx([1 / 3, 3 / 4])


@pytest.mark.parametrize("name", ["kmeans", "kmedoids", "isodata", "fuzzy_cmeans", "gaussian_mixture"])
def test_names_stand_for_their_rows_under_any_scaling_and_order(name):
    settings = {"scale": "zscore", "row_order": 2}
    named = cluster(NAMED, name, centers="B1; C1", **settings)
    np.testing.assert_allclose(named.centers, cluster(NAMED, name, centers="5,8; 1,2", **settings).centers)


@pytest.mark.parametrize(
    "typed",
    [
        *("B1, C1", "B1，C1", "B1、C1", "B1 C1", "B1和C1", "B1 and C1", "{B1, C1}", "b1; c1", "B₁; C_1"),
        *("Z1=B1, Z2=C1", "B1(5, 8), C1(1, 2)", "（5，8）、（1，2）", "Z1(1)=(5 8)T，Z2(1)=[1,2]^T"),
    ],
)
def test_centers_are_taken_as_a_problem_writes_them(typed):
    given = cluster(NAMED, "kmeans", k=2, centers=typed, max_iter=1)
    assert given.labels.tolist() == [0, 1, 0, 0, 0, 0, 1, 0]


def test_rows_are_found_by_the_numbers_that_name_them_and_by_their_labels():
    numbered = read_text("序号,a,b\n1,−1,1\n2,2,1\n3,1,2\n4,8,8\n5,9,8\n6,9,9")
    for typed in ("5; 1", "9,8; −1,1"):
        assert cluster(numbered, "kmeans", centers=typed).labels.tolist() == [1, 1, 1, 0, 0, 0]
    shared = read_text("name,x,y\nA,0,0\nB,1,1\nB,5,5\nC,6,6")
    assert cluster(shared, "kmeans", centers="B (3); A").labels.tolist() == [1, 1, 0, 0]


def test_centers_on_a_line_are_asked_for_a_semicolon():
    with pytest.raises(UserError, match="semicolon"):
        cluster([2, 4, 10, 12], "kmeans", centers="2, 4")


@pytest.mark.parametrize(
    "points",
    [[["Wuhan", "M"]], [["A B"], ["B (3)"]], [["and", "Z1=2"], ["甲、乙", "f(1, 2)"]], [[-1e-30, 2e30]]],
)
def test_written_points_read_back(points):
    parameter = find_algorithm("kmeans").parameters()["centers"]
    value = parameter.coerce("centers", points)
    assert parameter.coerce("centers", parameter.format(value)) == value


def test_an_exercise_s_vectors_are_not_scaled_in_any_number_of_dimensions():
    table = read_text("x1=(0,3,1,2,0), x2=(1,3,0,1,0), x3=(3,3,0,0,1), x4=(1,1,0,2,0), x5=(3,2,1,2,1)")
    result = cluster(table, "agglomerative", linkage="single", k=2, scale="auto")
    assert result.tree[:2, 2] ** 2 == pytest.approx([3, 5])


def test_unnamed_rows_go_by_number():
    assert cluster([[0], [1], [9]], "max_min", first="x3").centers[0] == 9
    assert cluster([[0, 0], [1, 1], [9, 9]], "kmeans", centers=["x3", "x1"]).labels.tolist() == [1, 1, 0]


@pytest.mark.parametrize(
    ("centers", "cause"),
    [
        ("A;Q", "No row is called “Q”"),
        ("A;B", "Several rows are called “B”"),
        ("A;D", "D is left out"),
        ("A,C;E,D", "semicolon"),
    ],
)
def test_a_name_that_gives_no_point_is_refused(centers, cause):
    table = read_text("name,x,y\nA,0,0\nB,1,1\nB,5,5\nC,6,6\nD,7,\nE,9,9\n")
    with pytest.raises(UserError, match=cause):
        cluster(table, "kmeans", centers=centers, missing="drop")


def test_the_plot_shows_named_centers():
    document = Document(NAMED, algorithm=find_algorithm("kmeans")(centers="A1;C1"))
    assert given_points(document)["centers"].tolist() == [[2, 10], [1, 2]]
    assert not given_points(document.with_values(centers="A1;Q"))


@pytest.mark.parametrize(
    "name", ["k-means from centers given by name", "PAM on a distance table, from A and B"]
)
def test_a_named_start_survives_the_samples_of_a_stability_check(name):
    assert check_stability(solved(name)).reruns
