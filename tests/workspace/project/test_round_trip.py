import re
from dataclasses import replace

import numpy as np
import pytest

from cluster_gui import read_table
from cluster_gui.algorithms import algorithm_ids, find_algorithm
from cluster_gui.core.parameters import Choice, Flag
from cluster_gui.core.text import Text, speaking
from cluster_gui.data.settings import Preparation
from cluster_gui.files.reading import read_text
from cluster_gui.workspace.clustering import Clustering, cluster_document
from cluster_gui.workspace.document import Document, View
from cluster_gui.workspace.edits import add_rows, blank_table, move_rows, remove_rows
from cluster_gui.workspace.project import Project, load_project, save_project
from tests.support import blobs
from tests.workspace.project.support import pack, plain, project_of, unpack


@pytest.fixture
def reopen(tmp_path):
    def saved_and_loaded(project):
        save_project(project, tmp_path / "项目.cgproj")
        again = load_project(tmp_path / "项目.cgproj")
        assert again.lost_results == 0
        assert plain(again) == plain(project)
        return again

    return saved_and_loaded


def test_a_drawn_scaled_and_renamed_clustering_reopens_identical(reopen):
    table = add_rows(blank_table(), dict(zip("xy", blobs(50)[0].T, strict=True)), "2")
    document = Document(table, Preparation("robust"), find_algorithm("kmeans")(k=3))
    clustering = Clustering.of(document, cluster_document(document).result, np.array([2, 5, 0]))
    document = clustering.naming({1: '=东 "1"'})
    clustering = clustering.renamed(document)
    again = reopen(Project(document, View("y", 1, "class", True), clustering, (-1.5, 1.7e9, 0.0, 1e-9)))
    assert again.clustering.name(1) == '=东 "1"' and again.clustering.document is again.document


@pytest.mark.parametrize("name", algorithm_ids())
def test_every_algorithm_reopens_with_each_of_its_choices(reopen, name):
    variants = [{}]
    for key, parameter in find_algorithm(name).parameters().items():
        if isinstance(parameter, Flag):
            variants += [{key: True}, {key: False}]
        elif isinstance(parameter, Choice):
            variants += [{key: option} for option in parameter.options]
    for values in variants:
        if values.get("metric") != "precomputed" and not find_algorithm(name)(**values).refusal():
            scale = "minmax" if "similarity" in values else "zscore"  # Max-min takes no negative values.
            reopen(project_of(name, blobs(30, 3, spread=4)[0], scale, **values))


@pytest.mark.parametrize("name", ["agglomerative", "kmedoids", "density_peaks"])
def test_a_result_on_a_matrix_reopens(reopen, name):
    points = blobs(30)[0]
    matrix = np.linalg.norm(points[:, None] - points, axis=2)
    reopen(project_of(name, matrix, scale="none", metric="precomputed"))


@pytest.mark.parametrize("name", algorithm_ids())
@pytest.mark.parametrize(
    "points", [[[1.0]], [[1.0, 2]] * 6, [[0.0], [1]], blobs(400)[0]], ids=["one", "equal", "two", "many"]
)
def test_odd_data_reopens(reopen, name, points):
    reopen(project_of(name, np.array(points)))


def test_a_project_needs_no_source_file_and_keeps_its_notes_translatable(reopen, tmp_path):
    (tmp_path / "in.csv").write_text("id;x;y;谁\n007;1,5;2;a\n008;oops;3;\n009;4;5;c\n010;4;6;d", "utf-8")
    table = read_table(tmp_path / "in.csv", separator=";")
    (tmp_path / "in.csv").unlink()
    document = Document(table.with_features(table.columns[2:0:-1]), algorithm=find_algorithm("kmeans")(k=9))
    again = reopen(Project(document, clustering=cluster_document(document)))
    with speaking("zh_CN"):
        notes = [*again.document.table.notes, *again.clustering.result.model.notes]
        assert len(notes) == 3 and all(re.search("[一-龥]{4}", str(note)) for note in notes)


def test_a_project_without_a_result_or_without_rows_reopens(reopen):
    reopen(Project(Document(read_text("x y\r\n1 2\r\n3 4"))))
    reopen(Project(Document(replace(blank_table(), title="\udce9"))))


def test_every_kind_of_value_in_a_note_reopens(reopen):
    project = project_of("gaussian_mixture", k=2)
    result = project.clustering.result
    note = Text("{a}{b}{c}", a=[1, 2.5, "x"], b=(Text("{d}", d=np.array([0.0, np.nan])),), c=-np.inf)
    model = replace(result.model, bic=np.nan, notes=[note, Text("Start", context="of the centers")])
    again = reopen(
        replace(project, clustering=replace(project.clustering, result=replace(result, model=model)))
    )
    assert again.clustering.result.model.notes[1].context == "of the centers"


@pytest.mark.parametrize("name", algorithm_ids())
def test_marks_and_charts_are_derived_and_not_stored(reopen, tmp_path, name):
    before = project_of(name)
    old, new = before.clustering.result, reopen(before).clustering.result
    assert plain([new.marks, new.charts]) == plain([old.marks, old.charts])
    assert (
        not {"marks", "charts"}
        & unpack(tmp_path / "项目.cgproj")["contents.json"]["current"]["result"]["outcome"].keys()
    )


def test_rows_keep_their_identity_and_their_edits(reopen):
    table = move_rows(
        remove_rows(read_text("x y\n1 2\n3 4\n5 7\n8 9"), np.array([0, 3])), np.array([0]), {"x": 1}
    )
    again = reopen(Project(Document(table))).document.table
    assert add_rows(again, {"x": np.zeros(1)}).ids.tolist() == [1, 2, 4]
    assert str(again.edit_note).endswith("1 row edited, 2 rows deleted.")


@pytest.mark.parametrize(("saved_in", "stored"), [("张三", "数据/in.csv"), ("elsewhere", "in.csv")])
def test_a_project_does_not_tell_whose_folder_it_came_from(tmp_path, saved_in, stored):
    source, path = tmp_path / "张三" / "数据" / "in.csv", tmp_path / saved_in / "a.cgproj"
    source.parent.mkdir(parents=True)
    path.parent.mkdir(exist_ok=True)
    source.write_text("x,y\n1,2\n3,5", "utf-8")
    save_project(Project(Document(read_table(source))), path)
    assert unpack(path)["contents.json"]["tables"][0]["source"]["path"] == stored
    assert "张三" not in str(unpack(path))
    assert load_project(path).document.table.source.path == path.parent / stored


def test_pinned_runs_share_their_table_again(reopen, tmp_path):
    project = project_of("agglomerative", k=2)
    other = replace(project.document, algorithm=find_algorithm("kmeans")(k=3))
    pinned = [project.clustering, cluster_document(other), project_of("dbscan").clustering]
    again = reopen(replace(project, pinned=pinned))
    assert [each.document.table is again.document.table for each in again.pinned] == [True, True, False]
    assert all(each.document.lineage is again.document.lineage for each in again.pinned)
    assert again.pinned[1].result.data.points is again.clustering.result.data.points


@pytest.mark.parametrize("name", ["agglomerative", "density_peaks"])
def test_a_late_parameter_reuses_the_stored_work(reopen, name):
    project = project_of(name, k=2)
    again = reopen(project)
    recut = cluster_document(again.document.with_values(k=4), again.clustering).result
    assert recut.unfinished is again.clustering.result.unfinished
    np.testing.assert_array_equal(recut.labels, project_of(name, k=4).clustering.result.labels)


def test_keys_that_change_no_result_are_passed_over(tmp_path):
    project = project_of("kmeans", k=3)
    save_project(project, path := tmp_path / "a.cgproj")
    members = unpack(path)
    run = members["contents.json"]["current"]
    run["algorithm"]["parameters"] = {"k": 3, "added_later": None}
    members["project.json"]["added_later"] = run["added_later"] = members["later.json"] = [1]
    assert plain(load_project(pack(members, path))) == plain(project)


def test_the_stored_row_order_wins_over_the_seed(tmp_path):
    project = project_of("kmeans", k=3)
    save_project(project, path := tmp_path / "a.cgproj")
    members = unpack(path)
    members["contents.json"]["current"]["preparation"]["row_order"] = 2
    again = load_project(pack(members, path)).clustering
    np.testing.assert_array_equal(again.row_labels, project.clustering.row_labels)
    np.testing.assert_array_equal(again.result.reading.order, project.clustering.result.reading.order)
