import runpy
import shlex

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from cluster_gui import cluster, embed, read_table
from cluster_gui.cli import main
from cluster_gui.core.table import Role
from cluster_gui.data.projection import EmbeddedAxis
from cluster_gui.summary.script import command_line, find_data
from cluster_gui.workspace.document import Turn
from cluster_gui.workspace.project import load_project
from tests.support import blobs

POINTS = blobs(50, 4)[0].round(3)
POINTS[3, 2] = np.nan
FEATURES = ["p", "q", "r", "s"]


@pytest.fixture(autouse=True)
def folder(qapp, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pd.DataFrame(POINTS, columns=FEATURES).to_csv("points.csv", index=False)


def run(flags):
    assert not main(["run", "kmedoids", "points.csv", "--k", "3", *flags.split()])


def features_of(path):
    return [column.name for column in read_table(path).having(Role.FEATURE)]


@pytest.mark.parametrize(
    ("flags", "method", "columns"),
    [
        ("--x TSNE1 --y TSNE2", "tsne", ["TSNE1", "TSNE2"]),
        ("--z umap3", "umap", ["UMAP1", "UMAP2", "UMAP3"]),
        ("--x MDS1", "mds", ["MDS1", "MDS2"]),
    ],
)
def test_the_table_the_script_and_the_project_hold_the_apis_coordinates(flags, method, columns):
    run(f"{flags} --metric manhattan --scale minmax --labels out.csv --script out.py --project out.cgproj")
    expected = embed(POINTS, method, len(columns), metric="manhattan", scale="minmax")
    written = pd.read_csv("out.csv").filter(regex="^[A-Z]")
    assert list(written) == columns
    assert written.iloc[3].isna().all()
    np.testing.assert_allclose(written.dropna(), expected)
    np.testing.assert_allclose(runpy.run_path("out.py")[method][:, : len(columns)], expected)
    assert features_of("out.csv") == FEATURES


def test_a_project_from_the_command_keeps_the_picture_and_the_turn(tmp_path):
    run("--z TSNE3 --turn 200,95 --project out.cgproj")
    project = load_project(tmp_path / "out.cgproj")
    assert project.view.turn == Turn(-160, 90)
    [recipe] = project.document.recipes(project.view)
    np.testing.assert_array_equal(project.document.glimpse(recipe).places, embed(POINTS, "tsne", 3))


def test_a_copied_command_names_the_embedded_axes():
    result = cluster(read_table("points.csv"), "kmeans", k=3)
    axes = EmbeddedAxis("umap", 1), EmbeddedAxis("umap", 2)
    main(shlex.split(command_line(result, find_data(result.data.table), windows=False, axes=axes))[1:])
    assert list(pd.read_csv("points-labels.csv"))[-2:] == ["UMAP1", "UMAP2"]


def test_coordinates_are_written_only_when_asked_for_and_stay_features_in_a_table_of_their_own():
    run("--labels out.csv")
    assert "PC1" not in pd.read_csv("out.csv")
    pd.DataFrame(POINTS, columns=["p", "PC1", "PC2", "PC3"]).assign(cluster=1).to_csv("own.csv", index=False)
    assert features_of("own.csv") == ["p", "PC1", "PC2", "PC3"]


def test_images_show_three_axes_and_reports_state_the_embedding(tmp_path):
    run("--z PC3 --directions --image out.svg")
    drawn = (tmp_path / "out.svg").read_text("utf-8")
    assert all(words in drawn for words in ["PC 1 (", "PC 2 (", "PC 3 (", ">q<"])
    run("--z s --x p --y q --animation out.gif")
    with Image.open("out.gif") as animation:
        assert animation.n_frames > 1
    run("--x TSNE1 --report out.html")
    assert "t-SNE (Distance: Euclidean, Perplexity: 30)" in (tmp_path / "out.html").read_text("utf-8")
