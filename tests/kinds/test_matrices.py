"""Clustering a table that is a matrix."""

from itertools import combinations

import numpy as np
import pytest
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import pdist, squareform

from cluster_gui import UserError, cluster, suggest
from cluster_gui.data.matrices import fewest_covering
from cluster_gui.files.reading import read_text
from cluster_gui.workspace.edits import add_blank_row, remove_rows, set_cell
from cluster_gui.workspace.replay import record

TOWNS = ",A,B,C,D,E\nA,0,7,2,9,3\nB,7,0,5,4,6\nC,2,5,0,8,1\nD,9,4,8,0,5\nE,3,6,1,5,0"
LIKENESSES = "a 1\nb .1 1\nc .4 .6 1\nd .5 .3 .9 1"
CORRELATIONS = "a 1\nb -.9 1\nc .2 .1 1\nd .3 -.1 .7 1"


def heights(table, **keywords):
    return cluster(table, "agglomerative", **keywords).tree[:, 2].tolist()


def scenes(result):
    replay = record(result)
    return [replay[step] for step in range(len(replay))]


def test_average_linkage_is_the_default_and_scaling_does_not_apply():
    table = read_text(TOWNS)
    expected = linkage([7, 2, 9, 3, 5, 4, 6, 8, 1, 5], "average")[:, 2]
    assert heights(table) == heights(table, scale="zscore") == pytest.approx(expected)
    assert cluster(table, "agglomerative").parameters["metric"] == "precomputed"


def test_what_needs_coordinates_is_refused():
    table = read_text(TOWNS)
    with pytest.raises(UserError, match=r"needs coordinates.*These can run: .*kmedoids"):
        cluster(table, "kmeans")
    with pytest.raises(UserError, match="no transforms"):
        cluster(table, "dbscan", transform="log")
    with pytest.raises(UserError, match="each of its 5 rows"):
        cluster(table, "dbscan", columns=["A", "B"])
    assert cluster(table, "kmeans", k=2, layout="points").centers.shape == (2, 5)
    assert all(result.data.is_matrix for result in suggest(table))


def test_similarities_are_shown_as_such_and_cut_as_distances():
    result = cluster(read_text(LIKENESSES), "agglomerative", linkage="single", height=0.4)
    assert result.tree[:, 2].tolist() == [0.1, 0.4, 0.5]
    assert result.labels.tolist() == [0, 1, 1, 1]
    first = scenes(result)[1]
    assert "S(c, d) = 0.9" in str(first.caption)
    assert "max(S(K, c), S(K, d))" in str(first.caption)
    assert np.tril(scenes(result)[2].table.values).tolist() == [[1, 0, 0], [0.1, 1, 0], [0.5, 0.6, 1]]


def test_opposite_correlations_are_alike_unless_the_sign_is_kept():
    table = read_text(CORRELATIONS)
    assert heights(table, linkage="single") == [0.1, 0.3, 0.7]
    assert heights(table, linkage="single", signed=True) == [0.3, 0.7, 0.9]


@pytest.mark.parametrize("unknown", ["", "-1"])
def test_unknown_distances_leave_out_the_fewest_rows(unknown):
    square = squareform(pdist(np.random.default_rng(0).normal(size=(7, 2))).round(2))
    cells = square.astype(str).astype(object)
    cells[[1, 1, 1, 3, 4, 5], [3, 4, 5, 1, 1, 1]] = unknown
    cells[2, 6] = unknown  # Its mirror is known.
    result = cluster(read_text("\n".join(map(",".join, cells))), "agglomerative")
    assert result.rows.tolist() == [0, 2, 3, 4, 5, 6]
    known = squareform(square[np.ix_(result.rows, result.rows)])
    assert result.tree[:, 2] == pytest.approx(linkage(known, "average")[:, 2])
    assert "Some distances are unknown, so 1 row is left out: x2." in result.notes


@pytest.mark.parametrize("seed", range(25))
def test_no_fewer_rows_would_do(seed):
    random = np.random.default_rng(seed)
    unknown = squareform(random.random(45) < random.uniform(0.05, 0.6))

    def suffices(rows):
        return not np.delete(np.delete(unknown, rows, 0), rows, 1).any()

    lost = fewest_covering(unknown)
    assert suffices(lost)
    assert not len(lost) or not any(suffices(list(rows)) for rows in combinations(range(10), len(lost) - 1))


def test_many_unknowns_that_two_rows_explain():
    unknown = np.zeros((500, 500), bool)
    unknown[[7, 300]] = unknown[:, [7, 300]] = True
    np.fill_diagonal(unknown, False)
    assert fewest_covering(unknown).tolist() == [7, 300]


def test_an_outlier_does_not_use_up_an_estimated_cluster():
    points = np.random.default_rng(0).normal(size=(100, 2))
    points[:40, 0] += 12
    points[-1] = 6, 13
    result = cluster(squareform(pdist(points)), "agglomerative", layout="distances")
    assert result.sizes.tolist() == [40, 59, 1]


def test_a_stray_pair_is_named():
    result = cluster(read_text(TOWNS.replace("C,2,5", "C,2,6")), "agglomerative", linkage="complete")
    assert "B to C is 5, and back 6" in " ".join(result.notes)
    assert result.data.points[1, 2] == result.data.points[2, 1] == 5.5


def test_edits_keep_it_a_matrix():
    table = remove_rows(read_text(TOWNS), np.array([2]))
    assert list(table.by_name) == ["name", "A", "B", "D", "E"]
    assert heights(table, linkage="single") == [3, 4, 5]
    assert heights(set_cell(table, 0, table.find("E"), "1"), linkage="single") == [1, 4, 5]
    assert heights(read_text(TOWNS), linkage="single", leave_out=[2]) == [3, 4, 5]
    with pytest.raises(UserError, match="A to itself must be 0"):
        heights(set_cell(table, 0, table.find("A"), "1"))
    with pytest.raises(UserError, match="no new rows"):
        add_blank_row(table)


def test_unnamed_objects_keep_their_names_when_one_is_deleted():
    table = remove_rows(read_text("0\n1 0\n4 3 0\n9 8 5 0"), np.array([1]))
    assert cluster(table, "agglomerative").data.names() == list(table.by_name) == ["x1", "x3", "x4"]


def test_the_matrix_shrinks_in_the_users_names():
    steps = scenes(cluster(read_text(TOWNS), "agglomerative", linkage="single"))
    assert [list(step.table.row_names) for step in steps[1:4]] == [
        list("ABCDE"),
        ["A", "B", "G1", "D"],
        ["G2", "B", "D"],
    ]
    assert "G1 = {C, E}" in str(steps[1].caption)
    numbered = read_text("G1 0\nG2 1 0\nG3 4 3 0\nG4 9 8 5 0")
    assert "G5 = {G1, G2}" in str(scenes(cluster(numbered, "agglomerative"))[1].caption)


def test_names_are_the_rows_own_and_distinct():
    table = read_text(
        f"name,x,y\nx0,1.5,2\nLi,2.5,3\nLi,3.5,1\n,4.5,7\nx4,5.5,2\n,6.5,1\n{'long' * 20},1.5,9"
    )
    assert cluster(table, "kmeans", k=2).data.names() == [
        *("x0", "Li (2)", "Li (3)", "x4 (4)", "x4", "x6"),
        "long" * 9 + "lon… (7)",
    ]
