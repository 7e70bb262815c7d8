"""What keeps a random start from two traps: tied values, and long clusters side by side."""

import numpy as np

from cluster_gui.algorithms.gaussian_mixture.kernels import Mixture, expect, maximize
from cluster_gui.core.arrays import Floats, Ints, as_floats, sample_rows
from cluster_gui.core.progress import portion
from cluster_gui.kernels.centers.starts import kmeans_labels
from cluster_gui.kernels.labels import cluster_means

_SAMPLE = 1000
_MOST_LEVELS = 12  # A column with no more values holds answers or counts,
_ROWS_IN_A_LEVEL = 5  # if they are repeated this often on average.
_MOST_WHITENED = 16  # Columns, and clusters. Among more, whitening mostly magnifies noise.
_ROWS_IN_A_DIMENSION = 5  # For each cluster. With fewer, a likelihood can be high by chance.
_TRIAL_ROUNDS = 8
_CLEARLY_LIKELIER = 0.1  # In log-likelihood for each point.


def rounding_variances(points: Floats) -> Floats:
    """For each column of a few tied values, the variance of rounding to its least step; 0 for the others."""
    steps = np.diff(np.sort(points[sample_rows(len(points), _SAMPLE)], axis=0), axis=0)
    levels = np.count_nonzero(steps, axis=0) + 1
    is_tied = (levels > 1) & (levels <= min(_MOST_LEVELS, len(points) // _ROWS_IN_A_LEVEL))
    least = steps.min(axis=0, where=steps > 0, initial=np.inf)
    return as_floats(np.where(is_tied, least, 0.0) ** 2 / 12)


def fitted_to(points: Floats, labels: Ints, means: Floats, kind: str, floor: Floats) -> Mixture:
    """The mixture with a component for each cluster."""
    mixture = round_mixture(means, kind, 1.0)
    return maximize(mixture, expect(points, mixture, labels)[0], kind, floor)


def round_mixture(means: Floats, kind: str, variance: float) -> Mixture:
    count, columns = means.shape
    unit = np.eye(columns) if kind in ("full", "tied") else np.ones(columns)
    return Mixture(np.full(count, 1 / count), means, np.stack([unit * variance] * count))


def likelier_start(points: Floats, usual: Mixture, kind: str, floor: Floats, seed: int) -> Mixture:
    """The usual start, unless k-means on a whitened sample, which keeps long clusters, leads higher."""
    count, columns = usual.means.shape
    sample = as_floats(points[sample_rows(len(points), _SAMPLE, seed)])
    smooth = sample[:, rounding_variances(sample) == 0]  # Whitened, a rare answer would be the widest gap.
    is_small = min(count, smooth.shape[1]) > 1 and max(count, columns) <= _MOST_WHITENED
    if not is_small or kind == "spherical" or len(sample) < _ROWS_IN_A_DIMENSION * count * columns:
        return usual
    directions, spreads, _ = np.linalg.svd(smooth - smooth.mean(axis=0), full_matrices=False)
    with portion(0.0, 0.0):
        labels, _ = kmeans_labels(as_floats(directions[:, spreads >= 1e-6 * spreads[0]]), count, seed)
    means, sizes = cluster_means(sample, labels, count)
    if sizes.min() < _ROWS_IN_A_DIMENSION * columns:
        return usual

    def outlook(mixture: Mixture) -> float:
        for _ in range(_TRIAL_ROUNDS):
            moments, likelihood = expect(sample, mixture)
            mixture = maximize(mixture, moments, kind, floor)
        return likelihood / len(sample)

    rival = fitted_to(sample, labels, means, kind, floor)
    return rival if outlook(rival) > outlook(usual) + _CLEARLY_LIKELIER else usual
