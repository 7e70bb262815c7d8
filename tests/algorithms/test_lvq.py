"""Learning vector quantization, against a plain transcription of its rules."""

import json
from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from cluster_gui import UserError, cluster
from cluster_gui.core.resources import RESOURCES
from cluster_gui.data.dataset import Dataset
from cluster_gui.data.lexicons import NO_CLASS
from tests.support import benchmark, blobs, watch


def labeled(points, classes):
    names = tuple(f"c{each}" for each in range(max(classes) + 1))
    return replace(Dataset.of(points), classes=np.array(classes), class_names=names)


def by_the_rules(points, classes, start, rate, epochs):
    prototypes, stands_for = start.copy(), classes[cdist(start, points).argmin(axis=1)]
    for epoch in range(epochs):
        for point, kind in zip(points, classes, strict=True):
            winner = cdist([point], prototypes).argmin()
            move = rate * (1 - epoch / epochs) * (point - prototypes[winner])
            prototypes[winner] += move if stands_for[winner] == kind else -move
            prototypes[winner] = prototypes[winner].clip(points.min(axis=0), points.max(axis=0))
    return prototypes


def accuracy(result, classes):
    return (result.model.prototype_classes[result.labels] == classes - classes.min()).mean()


@pytest.mark.parametrize("columns", [1, 2, 9])
@pytest.mark.parametrize("spread", [1, 30])
def test_it_follows_the_rules(columns, spread):
    points, classes = blobs(400, columns, spread=spread)
    expected = by_the_rules(points, classes, points[:7], 0.3, 3)
    result = cluster(
        points, "lvq", classes=classes, centers=points[:7], learning_rate=0.3, epochs=3, shuffle=False
    )
    used, labels = np.unique(cdist(points, expected).argmin(axis=1), return_inverse=True)
    np.testing.assert_allclose(result.centers, expected[used])
    np.testing.assert_array_equal(result.labels, labels)


def test_the_first_step_on_the_watermelons_moves_the_fifth_prototype():
    cases = json.loads((RESOURCES / "samples" / "textbook.json").read_text("utf-8"))
    [case] = [case for case in cases if case.get("algorithm") == "lvq"]
    _, scenes = watch("lvq", labeled(case["points"], case["classes"]), **case["parameters"])
    assert len(scenes) == 32
    assert "p5 = (0.725, 0.445) + 0.1 × (x1 − p5) = (0.7222, 0.4465)" in str(scenes[1].caption)
    np.testing.assert_allclose(scenes[1].table.values[4, :2], [0.725, 0.445])  # Where it was measured.
    np.testing.assert_allclose(scenes[1].table.values[:, 2], [0.283, 0.506, 0.434, 0.260, 0.032], atol=5e-4)


def test_a_pushed_prototype_stops_at_the_edge_of_the_data():
    result, scenes = watch("lvq", labeled([[0], [10]], [0, 1]), centers="0", epochs=1, shuffle=False)
    assert result.centers.tolist() == [[0]]
    assert "= (-1). The edge of the data stops it at (0)." in str(scenes[2].caption)


def test_rows_without_a_class_teach_nothing_but_are_clustered():
    result, _ = watch("lvq", labeled([[0], [3], [10], [8]], [0, NO_CLASS, 1, NO_CLASS]))
    assert result.centers.tolist() == [[0], [10]]
    assert result.labels.tolist() == [0, 0, 1, 1]


def test_without_a_known_class_it_says_so():
    with pytest.raises(UserError, match="known class"):
        cluster([0, 1], "lvq")
    with pytest.raises(UserError, match="known class"):
        watch("lvq", labeled([[0], [1]], [NO_CLASS, NO_CLASS]))


def test_a_prototype_without_rows_is_left_out_with_a_note():
    result = cluster([0, 1, 10], "lvq", classes=[0, 0, 1], centers="0;500;10")
    assert result.labels.tolist() == [0, 0, 1]
    assert "1 prototype" in result.notes[0]


def test_several_prototypes_cover_a_class_in_pieces():
    points, corners = blobs(400, count=4, seed=4)
    result = cluster(points, "lvq", classes=corners % 2, prototypes=2)
    assert result.cluster_count == 4
    assert accuracy(result, corners % 2) > 0.98


@pytest.mark.parametrize("name", ["iris", "s1", "d31", "fifteen_blobs"])
def test_the_defaults_classify_public_benchmarks(name):
    points, classes = benchmark(name)
    assert accuracy(cluster(points, "lvq", classes=classes), classes) > 0.88
