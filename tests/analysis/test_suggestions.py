import json
import shlex
from itertools import combinations

import numpy as np
import pytest
from scipy.cluster.hierarchy import cophenet, linkage
from scipy.spatial.distance import pdist, squareform
from sklearn import datasets, metrics

from benchmarks.accuracy import first_answer
from benchmarks.data import labeled_blobs, labeled_flat_clusters
from cluster_gui import UserError, cluster, suggest
from cluster_gui.analysis import evidence
from cluster_gui.analysis.suggestions import suggestions
from cluster_gui.cli import main
from cluster_gui.data.dataset import Dataset
from tests.support import blobs, shared_file

random = np.random.default_rng(7)
GRID = np.repeat([(x, y) for x in range(5) for y in range(5)], 30, axis=0)
SHAPES = {
    "moons": datasets.make_moons(500, noise=0.06, random_state=1),
    "rings": datasets.make_circles(600, noise=0.04, factor=0.5, random_state=1),
    "many touching blobs": (GRID * 5.5 + random.normal(size=GRID.shape), GRID @ [5, 1]),
    "stripes": (
        random.normal(size=(600, 2)) * [6, 0.4] + np.outer(np.arange(600) % 3, [0, 3]),
        np.arange(600) % 3,
    ),
    "pairs of blobs": (
        random.normal(size=(400, 1)) + np.array([[0], [7], [60], [67]] * 100),
        np.arange(400) % 4,
    ),
    "more columns than rows": datasets.make_blobs(150, 200, centers=5, cluster_std=9, random_state=1),
    "far more columns than rows": datasets.make_blobs(24, 3000, centers=3, cluster_std=12, random_state=1),
    "a large blob and two small": datasets.make_blobs(
        [1000, 50, 50], centers=[[0, 0], [6, 0], [0, 7]], cluster_std=[1, 0.5, 0.6], random_state=1
    ),
    "whole numbers": (blobs(600)[0].round(), blobs(600)[1]),
    "a far outlier": (np.vstack([blobs(300)[0], [1e4, 1e4]]), np.append(blobs(300)[1], 3)),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_the_first_suggestion_finds_the_groups(shape):
    points, classes = SHAPES[shape]
    assert metrics.adjusted_rand_score(classes, suggest(points)[0].labels) > 0.9


@pytest.mark.parametrize("seed", [2, 3])
def test_overlapping_groups_in_many_columns_win_over_their_two_clear_families(seed):
    centers = np.eye(6, 10) * 2.4
    centers[:3, -1] = 12
    points = centers[np.arange(480) % 6] + np.random.default_rng(seed).normal(size=(480, 10))
    assert suggest(points)[0].cluster_count == 6


def test_handwritten_digits_are_told_apart():
    points, classes = datasets.load_digits(return_X_y=True)
    assert metrics.adjusted_rand_score(classes, suggest(points, scale="auto")[0].labels) > 0.8


def test_the_public_benchmarks():
    paths = sorted(shared_file("benchmarks").iterdir())
    assert np.mean([first_answer(path, "Suggest")[0] for path in paths]) > 0.9


def test_suggestions_differ_and_their_settings_repeat_them():
    points, _ = SHAPES["moons"]
    results = suggest(points)
    assert len(results) == 6
    assert all(metrics.adjusted_rand_score(a.labels, b.labels) < 0.9 for a, b in combinations(results, 2))
    assert results[0].notes[-1].startswith("2 clusters with clear gaps")
    for result in results:
        assert (cluster(points, result.algorithm.id(), **result.parameters).labels == result.labels).all()


def test_units_and_offsets_do_not_matter():
    points, classes = blobs(200)
    for changed in (points * 1e-9, points + 1.7e9, np.column_stack([points, np.ones(200)])):
        assert metrics.adjusted_rand_score(classes, suggest(changed)[0].labels) == 1


@pytest.mark.parametrize("columns", [2, 10])
def test_one_blob_is_not_passed_off_as_groups(columns):
    first = suggest(np.random.default_rng(0).normal(size=(600, columns)))[0]
    assert first.notes[-1].startswith("No clear groups")
    assert first.cluster_count <= 5


def test_large_data_is_searched_on_a_sample_and_labeled_in_full(monkeypatch):
    monkeypatch.setattr("cluster_gui.data.dataset._LARGEST_SAMPLE", 500)
    points, classes = datasets.make_moons(4000, noise=0.06, random_state=1)
    first = suggest(points)[0]
    assert metrics.adjusted_rand_score(classes, first.labels) > 0.9
    assert "sample of 500 rows" in first.notes[-2]


@pytest.mark.parametrize(
    "points", [[0, 1, 9], [0, 0, 0, 5], [0] * 150 + [1] * 150, [[0, 0], [0, 1], [5, 5], [5, 6]]]
)
def test_tiny_and_repeated_data(points):
    assert suggest(points)[0].cluster_count == 2


@pytest.mark.parametrize("points", [[1], [1, 2], [3] * 20])
def test_too_little_is_refused(points):
    with pytest.raises(UserError, match="three rows"):
        suggest(points)


def test_path_distances_are_single_linkage_heights_of_mutual_reachability():
    points, witnesses = blobs(80, spread=4)[0], np.arange(0, 80, 3)
    table = squareform(pdist(points))
    cores = np.sort(table)[:, 4]
    reach = np.maximum(table, np.maximum.outer(cores, cores))
    expected = squareform(cophenet(linkage(squareform(reach, checks=False), "single")))
    np.testing.assert_allclose(
        evidence._path_distances(points, witnesses), expected[np.ix_(witnesses, witnesses)]
    )


def test_the_command_prints_settings_that_run_takes(tmp_path, capsys):
    path = tmp_path / "moons.csv"
    np.savetxt(path, SHAPES["moons"][0], delimiter=",")
    assert main(["suggest", str(path), "--json"]) == 0
    first = json.loads(capsys.readouterr().out)[0]
    assert "clear gaps" in first["reason"]
    main(["suggest", str(path)])
    arguments = shlex.split(capsys.readouterr().out.split("  ")[1])
    main(["run", *arguments, str(path), "--json"])
    assert json.loads(capsys.readouterr().out)["labels"] == first["labels"]


def test_iris_gets_its_three_species():
    points, classes = datasets.load_iris(return_X_y=True)
    first = suggest(points, scale="auto")[0]
    assert metrics.adjusted_rand_score(classes, first.labels) > 0.85
    assert first.notes[-1].startswith("3 bell-shaped clusters")


@pytest.mark.parametrize("seed", range(3))
def test_streaks_that_cross_off_center_are_a_mixture(seed):
    classes = np.arange(600) % 2
    along, across = np.random.default_rng(seed).normal(size=(2, 600)) * [[3], [0.3]]
    points = np.where(
        classes[:, None], np.column_stack([along, across]), np.column_stack([across, along]) + 2
    )
    assert metrics.adjusted_rand_score(classes, suggest(points)[0].labels) > 0.7


@pytest.mark.parametrize("unit", [1e-90, 1e90])
def test_a_mixture_is_weighed_in_any_unit_and_on_a_line(unit):
    points, classes = blobs(200)
    line = np.outer(classes * 9 + np.random.default_rng(0).normal(size=200), [1, 2])
    for each in (points, line):
        assert metrics.adjusted_rand_score(classes, suggest(each * unit)[0].labels) == 1


def test_faint_necks_still_lead_in_many_columns():
    points, classes = labeled_flat_clusters(600, 100)
    assert metrics.adjusted_rand_score(classes, suggest(points)[0].labels) > 0.5


def test_a_wide_table_is_searched_without_radii_and_mixtures():
    points, classes = datasets.make_blobs(200, 300, centers=4, cluster_std=6, random_state=1)
    results = suggest(points)
    assert metrics.adjusted_rand_score(classes, results[0].labels) == 1
    assert not {"dbscan", "gaussian_mixture"} & {result.algorithm.id() for result in results}


def test_a_resolution_found_on_a_sample_suits_all_rows():
    data = Dataset.of(labeled_blobs(10_000, 100)[0])
    assert suggestions(data)[0].on_all_rows(data, None).cluster_count == 16
