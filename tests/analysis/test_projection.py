from itertools import combinations

import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.preprocessing import scale

from cluster_gui.analysis.colors import PALETTE_SIZE, appearances, palette
from cluster_gui.data.preparation import prepare
from cluster_gui.data.projection import STRIP, choose_axes, project
from cluster_gui.data.settings import Preparation
from cluster_gui.files.memory import as_table
from tests.support import blobs


@pytest.mark.parametrize(("rows", "columns"), [(80, 5), (6, 30)])
def test_components_equal_scikit_learns(rows, columns):
    points, _ = blobs(rows, columns)
    table = as_table(points)
    plane = project(table, prepare(table, Preparation("zscore", row_order=4)), 1, 2)
    expected = PCA(2, svd_solver="full").fit(scale(points))
    np.testing.assert_allclose(
        np.c_[plane.x.values, plane.y.values], expected.transform(scale(points)), atol=1e-9
    )
    assert f"{expected.explained_variance_ratio_[0]:.0%}" in str(plane.x.title)


def test_marks_are_placed_in_original_units_and_located_again():
    points = blobs(50)[0] * [1e-9, 1e6] + [0, 1.7e9]
    table = as_table(points)
    data = prepare(table, Preparation("minmax"))
    plane = project(table, data, "V2", "V1")
    assert plane.shows_everything
    np.testing.assert_allclose(plane.place(data.points), points[:, ::-1])
    np.testing.assert_allclose(plane.locate(points[:, ::-1]), data.points, atol=1e-9)


def test_the_usual_axes():
    tables = [as_table(blobs(9, columns)[0]) for columns in (1, 2, 3)]
    assert [choose_axes(table, None, "gone") for table in tables] == [("V1", STRIP), ("V1", "V2"), (1, 2)]


def test_colors_stay_apart_under_color_blindness():
    assert len(set(palette())) == PALETTE_SIZE
    looks = appearances(palette()[:16])
    assert (
        min(np.linalg.norm(looks[:, a] - looks[:, b], axis=1).min() for a, b in combinations(range(16), 2))
        > 0.05
    )


def test_no_two_of_the_first_colors_are_shades_of_one_hue():
    tints = appearances(palette()[:12])[0] * [0.5, 1, 1]
    assert min(np.linalg.norm(a - b) for a, b in combinations(tints, 2)) > 0.085
