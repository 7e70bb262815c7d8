"""Matrices and places in exercises, the command, scripts and projects."""

import json
import runpy
from pathlib import Path

import numpy as np
import pytest

from cluster_gui import cluster, read_table
from cluster_gui.cli import main
from cluster_gui.files.reading import read_text
from cluster_gui.summary.script import save_script
from cluster_gui.summary.standalone_script import save_standalone_script
from cluster_gui.workspace.project import load_project
from tests.files.reading.helpers import saved
from tests.kinds.test_matrices import CORRELATIONS, TOWNS

EXERCISES = json.loads((Path(__file__).parents[1] / "data" / "kind_exercises.json").read_text("utf-8"))
PORTS = "port,lon,lat\nA,79.9,60.1\nB,80.9,60.1\nC,79.9,60.7\nD,20.5,-10\nE,21,-10.2\nF,20.7,-11"
CASES = {
    "distances": (TOWNS, {}),
    "gaps": (TOWNS.replace("9", "-1").replace("C,2,5", "C,2,6"), {}),
    "correlations": (CORRELATIONS, {"signed": True}),
    "overridden": (TOWNS, {"layout": "points"}),
    "places": (PORTS, {}),
    "plain places": (PORTS, {"layout": "points"}),
}


@pytest.mark.parametrize("exercise", EXERCISES, ids=lambda exercise: exercise["name"])
def test_exercise(exercise):
    result = cluster(read_text(exercise["table"]), exercise["algorithm"], **exercise["parameters"])
    assert sorted(result.tree[:, 2]) == pytest.approx(exercise["heights"])
    groups = sorted((np.flatnonzero(result.labels == each) + 1).tolist() for each in set(result.labels))
    assert groups == exercise.get("groups", groups)


@pytest.mark.parametrize("pasted", [False, True])
@pytest.mark.parametrize("case", CASES)
def test_scripts_repeat_the_tree(case, pasted, tmp_path):
    text, keywords = CASES[case]
    table = read_text(text) if pasted else read_table(saved(tmp_path, text, "data.csv"))
    result = cluster(table, "agglomerative", k=2, **keywords)
    save_script(result, tmp_path / "ours.py")
    assert runpy.run_path(tmp_path / "ours.py")["result"].tree == pytest.approx(result.tree)
    save_standalone_script(result, tmp_path / "theirs.py")
    assert runpy.run_path(tmp_path / "theirs.py")["tree"][:, 2] == pytest.approx(result.tree[:, 2])


def test_scikit_learn_measures_eps_in_kilometers_too(tmp_path):
    result = cluster(read_text(PORTS), "dbscan", eps=60, min_samples=2)
    assert result.labels.tolist() == [0, 0, -1, 1, 1, -1]
    save_standalone_script(result, tmp_path / "theirs.py")
    assert runpy.run_path(tmp_path / "theirs.py")["labels"].tolist() == result.labels.tolist()


@pytest.mark.parametrize("case", CASES)
def test_the_command_saves_projects_reports_and_charts(case, tmp_path, capsys, qapp):
    text, keywords = CASES[case]
    flags = [f"--{name}" if value is True else f"--{name}={value}" for name, value in keywords.items()]
    path, project = saved(tmp_path, text), tmp_path / "saved.cgproj"
    chart = "matrix" if read_text(text).layout.is_matrix and "layout" not in keywords else "scatter"
    outputs = [f"--project={project}", f"--report={tmp_path / 'r.html'}", f"--image={tmp_path / 'c.svg'}"]
    assert not main(
        ["run", "agglomerative", str(path), "--k=2", *flags, *outputs, "--chart", chart, "--json"]
    )
    expected = cluster(read_text(text), "agglomerative", k=2, **keywords)
    printed = json.loads(capsys.readouterr().out)["labels"]
    assert [label for label in printed if label is not None] == expected.labels.tolist()
    document = load_project(project).document
    assert document.dataset().points == pytest.approx(expected.data.points)
    assert ("kilometers" in (tmp_path / "r.html").read_text("utf-8")) == (case == "places")
