import numpy as np
import pytest

from cluster_gui.kernels.distinct import distinct_rows, heavy_repeats


@pytest.mark.parametrize("shape", [(1, 1), (500, 1), (5000, 3), (3000, 400), (90_000, 4)])
def test_groups_equal_a_dictionarys(shape):
    points = np.round(np.random.default_rng(0).normal(0, 3 / shape[1] ** 0.5, shape))  # With both 0 and -0.
    numbers = {}
    expected = [numbers.setdefault(tuple(row), len(numbers)) for row in points.tolist()]
    firsts, groups, counts = distinct_rows(points)
    assert groups.tolist() == expected
    np.testing.assert_array_equal(
        [firsts, counts], np.unique(expected, return_index=True, return_counts=True)[1:]
    )


def test_one_common_row_among_unique_ones_is_not_worth_merging():
    points = np.random.default_rng(0).normal(size=(60_000, 2))
    points[::3] = 0
    assert heavy_repeats(points) is None
    assert heavy_repeats(points.round(1)).counts.sum() == 60_000
