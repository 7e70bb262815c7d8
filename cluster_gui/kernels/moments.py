"""One column's mean and spread within each cluster, without its gaps."""

import math

import numpy as np

from cluster_gui.core.arrays import Floats, Ints
from cluster_gui.kernels.jit import kernel


@kernel
def cluster_moments(values: Floats, labels: Ints, count: int) -> tuple[Floats, float, bool]:
    """Rows of counts, means, sample deviations and standardized means; the skewness; whether all are 0 or 1.

    The rows have an entry for each cluster, and a last one for all values, the noise's too.
    """
    largest, origin, binary = 0.0, np.nan, True
    for value in values:
        if math.isfinite(value):
            largest = max(largest, abs(value))
            binary = binary and (value == 0 or value == 1)
            if math.isnan(origin):
                origin = value
    # In these units no square overflows or vanishes, and a large offset costs no digits.
    unit = 2.0 ** math.floor(math.log2(max(largest, 1e-300)))
    shrink, offset = 1 / unit, origin / unit
    counts, means, squares = np.zeros(count + 1), np.zeros(count + 1), np.zeros(count + 1)
    known, total = 0, 0.0
    for row, label in enumerate(labels):
        if math.isfinite(values[row]):
            value = values[row] * shrink - offset
            known += 1
            total += value
            if label >= 0:
                counts[label] += 1
                means[label] += value
    counts[count], means[count] = known, total
    means /= counts
    second, third = 0.0, 0.0
    for row, label in enumerate(labels):
        if math.isfinite(values[row]):
            value = values[row] * shrink - offset
            away = value - means[count]
            second += away * away
            third += away * away * away
            if label >= 0:
                squares[label] += (value - means[label]) ** 2
    squares[count] = second
    spread = math.sqrt(second / known) if second else 1.0
    found = np.empty((4, count + 1))
    for group in range(count + 1):
        found[0, group] = counts[group]
        found[1, group] = (means[group] + offset) * unit
        found[2, group] = (
            math.sqrt(squares[group] / (counts[group] - 1)) * unit if counts[group] > 1 else np.nan
        )
        found[3, group] = (means[group] - means[count]) / spread
    return found, third / max(known, 1) / spread**3, binary
