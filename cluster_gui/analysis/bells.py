"""Evidence from the shape of a bell, for groups that overlap too much to show a dip or a neck.

Cutting one group in two leaves halves that two normal curves describe worse than one describes the whole.
Cutting a flat or winding shape leaves pieces without tails.
"""

import math
from typing import NamedTuple

import numpy as np

from cluster_gui.core.arrays import Floats, Ints, as_floats
from cluster_gui.kernels.distances import EUCLIDEAN
from cluster_gui.kernels.jit import summing_kernel
from cluster_gui.kernels.search.kdtree import build_tree
from cluster_gui.kernels.search.neighbors import nearest_neighbors

# Each counts for nothing up to its first figure, and in full from its second.
_GAIN = (-0.08, 0.1)  # The halves of one bell have -0.19.
_KURTOSIS = (2.3, 2.8)  # A flat shape has 1.8, and a bell 3.
_HAS_TAILS = 2.6  # The mean kurtosis of a mixture's pairs.
_LEAST_SEPARATION = 1.2  # Two components closer than this are one group's core and its halo.
_NEIGHBORS = 4
_VARIANCE_FLOOR = 1e-4  # Of the column's.
_LEAST_VARIANCE = 1e-9  # On the line, where the two means are 1 apart.
_OUTLIERS = 3.5  # A greater kurtosis counts as this, so that one far point does not make tails for all.


class Bells(NamedTuple):
    """For each pair of neighboring clusters, how they look on the line that parts them best."""

    separation: Floats  # Of the means, in standard deviations.
    gain: Floats  # In log-likelihood for each point, of a normal curve for each over one for both.
    kurtosis: Floats  # Of the two sides that face away, which the border has not cut.

    @property
    def strength(self) -> Floats:
        """From 0 to 1."""
        return as_floats(np.interp(self.gain, _GAIN, (0, 1)) * np.interp(self.kurtosis, _KURTOSIS, (0, 1)))

    @property
    def are_separate(self) -> bool:
        """Whether the clusters have tails, and centers of their own."""
        return bool(
            self.kurtosis.clip(max=_OUTLIERS).mean() > _HAS_TAILS
            and self.separation.min() > _LEAST_SEPARATION
        )


def surprise(points: Floats, labels: Ints, price: float) -> float:
    """Minus the log-likelihood for each point, of a normal curve for each cluster, at a price a parameter."""
    (rows, columns), count = points.shape, int(labels.max()) + 1
    floor, densities = np.diag(points.var(axis=0) * _VARIANCE_FLOOR), []
    for members in (points[labels == cluster] for cluster in range(count)):
        root = np.linalg.cholesky(np.cov(members.T, ddof=0) + floor)
        squares = np.square((points - members.mean(axis=0)) @ np.linalg.inv(root).T).sum(axis=1)
        densities.append(math.log(len(members) / rows) - squares / 2 - np.log(root.diagonal()).sum())
    likelihood = np.logaddexp.reduce(densities).mean() - columns / 2 * math.log(2 * math.pi)
    parameters = count * (1 + columns + columns * (columns + 1) // 2)
    return float(price * parameters / rows - likelihood)


def entropy(points: Floats) -> float:
    """The least surprise that any model can have, by Kozachenko and Leonenko's estimate."""
    rows, columns = points.shape
    radii = nearest_neighbors(build_tree(points), points, _NEIGHBORS + 1, EUCLIDEAN)[0][:, -1]
    ball = columns / 2 * math.log(math.pi) - math.lgamma(columns / 2 + 1)
    harmonic = (1 / np.arange(_NEIGHBORS, rows)).sum()  # The difference of two digammas.
    with np.errstate(divide="ignore"):
        return float(harmonic + ball + columns * np.log(radii).mean())


@summing_kernel
def bell_figures(points: Floats, bounds: Ints, means: Floats, pairs: Ints, directions: Floats) -> Floats:
    """The rows of `Bells`, for points that are grouped by cluster."""
    figures = np.zeros((3, len(pairs)))
    for pair in range(len(pairs)):
        total = tails = fourths = within = logs = variances = 0.0
        for side in range(2):
            total += bounds[pairs[pair, side] + 1] - bounds[pairs[pair, side]]
        length, product = 0.0, 1.0
        for axis in range(points.shape[1]):
            length += (means[pairs[pair, 1], axis] - means[pairs[pair, 0], axis]) * directions[pair, axis]
        if not length > 0:
            continue
        for side in range(2):
            cluster = pairs[pair, side]
            start, stop = bounds[cluster], bounds[cluster + 1]
            squares = outer = outer_squares = outer_fourths = 0.0
            for row in range(start, stop):
                offset = 0.0
                for axis in range(points.shape[1]):
                    offset += (points[row, axis] - means[cluster, axis]) * directions[pair, axis]
                offset /= length
                squares += offset**2
                if offset * (side - 0.5) > 0:
                    outer += 1
                    outer_squares += offset**2
                    outer_fourths += offset**4
            if outer_squares**2 > 0:
                tails += outer
                fourths += outer_fourths * outer**2 / outer_squares**2
            share, variance = (stop - start) / total, squares / max(1, stop - start - 1) + _LEAST_VARIANCE
            product *= share
            within += share * variance
            variances += variance
            logs += share * (math.log(share) - math.log(variance) / 2)
        figures[0, pair] = math.sqrt(2 / variances)
        figures[1, pair] = math.log(within + product) / 2 + logs
        figures[2, pair] = fourths / max(tails, 1.0)
    return figures
