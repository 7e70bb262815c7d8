import numpy as np
from scipy.cluster.hierarchy import dendrogram, linkage

from cluster_gui.kernels.drawing import raster
from cluster_gui.kernels.drawing.raster import BEHIND, Viewport, count_points, paint_points, paint_rules
from cluster_gui.kernels.drawing.tree_layout import lay_out
from tests.support import blobs

PORT = Viewport(0.0, 40.0, 1.0, -1.0, 40, 40)


def test_counts_equal_a_histogram_however_the_work_is_split(monkeypatch):
    x, y = blobs(5000, spread=9)[0].T.copy()
    monkeypatch.setattr(raster, "_POINTS_IN_A_PART", 100)
    expected = np.histogram2d(y, x, bins=40, range=[[0, 40], [0, 40]])[0][::-1]
    np.testing.assert_array_equal(count_points(x, y, np.zeros(5000, np.uint8), PORT) >> 8, expected)


def test_noise_never_covers_a_cluster_and_a_lone_point_stays_visible():
    x = np.array([5.5] * 5000 + [30.5, np.nan])
    codes = np.array([1] + [BEHIND] * 4999 + [1, 1], np.uint8)
    image = paint_points(count_points(x, x, codes, PORT), np.arange(256) % 2 * 255, 1.0, shaded=True)
    assert image[34, 5] == 0xFF0000FF
    assert image[9, 30] >> 24 > 120
    assert np.count_nonzero(image) == 2


def test_rules_cover_the_same_pixels_as_drawing_each():
    levels, starts, stops = np.random.default_rng(0).uniform(-10, 50, (3, 60))
    image, expected = np.zeros((40, 40), np.uint32), np.zeros((40, 40), bool)
    paint_rules(levels, starts, stops, np.ones(60, np.int64), 1, image)
    for level, (low, high) in zip(levels, np.sort([starts, stops], axis=0).T, strict=True):
        if 0 <= level < 40 and high >= 0:
            expected[int(level), max(0, int(low)) : int(high) + 1] = True
    np.testing.assert_array_equal(image > 0, expected)


def test_the_layout_equals_scipys():
    tree = linkage(blobs(60)[0], "average")
    layout, expected = lay_out(tree), dendrogram(tree, no_plot=True)
    assert layout.leaves.tolist() == expected["leaves"]
    np.testing.assert_allclose(
        np.sort(layout.places[60:]), np.sort(np.mean(expected["icoord"], axis=1) / 10 - 0.5)
    )


def test_in_depth_each_pixel_shows_its_nearest_point_and_near_discs_cover_far_ones(monkeypatch):
    monkeypatch.setattr(raster, "_DEEP_POINTS_IN_A_PART", 100)
    random = np.random.default_rng(0)
    x, y = random.uniform(0, 40, (2, 3000))
    depth, codes = random.permutation(np.linspace(-1.7, 1.7, 3000)), random.integers(1, 200, 3000, np.uint8)
    cells, far_first = raster.count_deep_points(x, y, depth, codes, PORT)
    shown = np.zeros((40, 40), int)
    for point in np.lexsort((-depth, codes < BEHIND)):
        shown[int(40 - y[point]), int(x[point])] = codes[point]
    np.testing.assert_array_equal(cells >> 8, count_points(x, y, codes, PORT) >> 8)
    np.testing.assert_array_equal(cells & 255, shown)
    image = paint_points(cells, np.arange(256), 9.0, False, far_first)
    row, column = int(40 - y[point]), int(x[point])
    assert (image[max(0, row - 2) : row + 3, max(0, column - 2) : column + 3] & 255 == codes[point]).all()
