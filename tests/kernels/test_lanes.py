import math

import numpy as np
import pytest

from cluster_gui.kernels.jit import kernel
from cluster_gui.kernels.lanes import (
    at_most,
    count_bits,
    equal_to,
    greater,
    greatest_lane,
    lane_of,
    least_lane,
    lesser,
    load,
    lowest_bit,
    spread,
    store,
    where,
)


def every_operation(values, integers, count, out):
    one, other = load(values, (0, 1), count, math.nan), load(values, (1, 2), count, 0.5)
    low, high, mask = lesser(one, other), greater(one, other), at_most(one, other)
    store(out, (1,), count, where(mask, low * high + other, (high - low) / spread(3.0)))
    twos = equal_to(load(integers, (3,), count, 0.0), 2)
    bits = mask, twos, lowest_bit(twos | 256), count_bits(-1 - mask)
    return bits, least_lane(low), greatest_lane(high), lane_of(other, 5)


compiled = kernel(every_operation)


@pytest.mark.parametrize("count", [0, 1, 5, 8, 11])
def test_the_instructions_do_what_numpy_does(count):
    random = np.random.default_rng(count)
    given = random.normal(size=(2, 16)), random.integers(1, 4, 16), count
    found, expected = np.full((2, 16), -1.0)
    assert compiled(*given, found) == every_operation(*given, expected)
    np.testing.assert_array_equal(found, expected)
