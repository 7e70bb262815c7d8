"""Never write these files anew: they stand for the projects that users have."""

import json
import re
from pathlib import Path

import pytest

from cluster_gui.workspace.clustering import cluster_document
from cluster_gui.workspace.document import View
from cluster_gui.workspace.project import load_project
from cluster_gui.workspace.project.contents import save_project
from tests.workspace.project.support import unpack, use

FIXTURE = Path(__file__).parents[2] / "data" / "version1.cgproj"
PROJECTS = FIXTURE.with_name("projects")
EXPECTED = json.loads((PROJECTS / "expected.json").read_text("utf-8"))  # As release 0.1.0 showed them.


def test_the_document_result_and_view():
    project = load_project(FIXTURE)
    table, clustering = project.document.table, project.clustering
    assert [column.cell(5) for column in table.columns] == ["006", "西安", "oops", "3", "a"]
    assert [column.role for column in table.columns] == ["ignored", "name", "feature", "feature", "class"]
    assert "“oops” in row 6" in str(table.notes[0]) and table.source.text.startswith("id,city")
    assert (project.document.preparation.scale, project.document.algorithm.linkage) == ("minmax", "average")
    assert clustering.row_labels.tolist() == [1] * 5 + [-2] + [0] * 5
    assert (clustering.name(0), clustering.slots.tolist()) == ("南方", [4, 0])
    assert clustering.result.tree[-1].tolist() == pytest.approx([16, 17, 1.34482584, 10])
    assert (project.view, project.zoom) == (View("y", "x", "class"), (-5, 120, -1, 12))


def test_a_pinned_run_of_each_algorithm_is_still_usable():
    project = load_project(FIXTURE)
    assert (len({run.document.algorithm.id() for run in project.pinned}), project.lost_results) == (18, 0)
    for run in project.pinned:
        use(run)


def test_its_latitudes_and_longitudes_stay_plain_numbers():
    project = load_project(PROJECTS / "degrees.cgproj")
    assert (project.document.table.layout, project.lost_results) == ("points", 0)
    assert project.clustering.result.tree[0, 2] == pytest.approx(0.5385165)


def by_row_numbers(text, data):
    """The release called the rows x1, x2, ... whatever their names."""
    numbered = {data.name(point): f"x{row + 1}" for point, row in enumerate(data.rows)}
    return re.sub(r"\w+", lambda word: numbered.get(word[0], word[0]), text)


def shown(clustering):
    result = clustering.result
    return {
        "algorithm": result.algorithm.id(),
        "labels": clustering.row_labels.tolist(),
        "slots": clustering.slots.tolist(),
        "names": [clustering.name(cluster) for cluster in range(result.cluster_count)],
        "centers": None if result.centers is None else result.centers.round(9).tolist(),
        "marks": [type(mark).__name__ for mark in result.marks],
        "charts": [type(chart).__name__ for chart in result.charts],
        "first_row": by_row_numbers(str(result.explain(0)), result.data),
    }


@pytest.mark.parametrize("name", EXPECTED)
def test_every_run_shows_what_it_did_and_survives_a_new_save(name, tmp_path):
    old = load_project(PROJECTS / f"{name}.cgproj")
    save_project(old, tmp_path / "new.cgproj")
    for project in (old, load_project(tmp_path / "new.cgproj")):
        runs = [run for run in (project.clustering, *project.pinned) if run]
        assert (list(map(shown, runs)), project.lost_results) == (EXPECTED[name], 0)
        for run in runs:
            use(run)
            assert cluster_document(run.document, run).names == run.names
    assert "/home/li" not in str(unpack(tmp_path / "new.cgproj"))


def test_names_without_a_result_find_their_rows():
    clustering = cluster_document(load_project(PROJECTS / "no-result.cgproj").document)
    assert [clustering.name(cluster) for cluster in clustering.row_labels[:3]] == [
        "常客",
        "Cluster 3",
        "=big spenders",
    ]
