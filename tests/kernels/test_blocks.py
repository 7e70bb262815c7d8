import numpy as np
import pytest

from cluster_gui.kernels.blocks import count_up_to, first_nearest, least_value, lowest_up_to, mask_up_to
from cluster_gui.kernels.distances import short_squares


@pytest.mark.parametrize("count", [1, 7, 8, 9, 63, 64, 65, 150])
def test_answers_are_numpys_and_ignore_what_lies_past_the_count(count):
    random = np.random.default_rng(count)
    values, rows = random.integers(1, 9, count).astype(float), random.permutation(count)
    block, limit = np.append(values, np.zeros(8)), max(3.0, values.min())
    within = np.flatnonzero(values <= limit)
    assert least_value(block, count) == values.min()
    assert first_nearest(block, count) == values.argmin()
    assert count_up_to(block, count, limit) == len(within)
    assert mask_up_to(block, 0, count, limit) % 2**64 == sum(1 << int(at) for at in within[within < 64])
    assert lowest_up_to(block, 0, count, limit, rows, 0) == within[rows[within].argmin()]


def test_of_values_that_differ_by_rounding_the_first_is_the_nearest():
    assert first_nearest(np.array([1.0, 0.1 + 0.2, 0.3]), 3) == 1


@pytest.mark.parametrize("count", [0, 3, 8, 21])
def test_squares_have_every_digit_of_a_plain_sum_and_stay_in_their_block(count):
    points, out = np.random.default_rng(0).normal(size=(30, 3)), np.full(40, -1.0)
    short_squares(points, 1, points.T.copy(), 5, 5 + count, out)
    expected = sum(np.square(points[1] - points[5 : 5 + count]).T)
    np.testing.assert_array_equal(out, np.append(expected, np.full(40 - count, -1.0)))
