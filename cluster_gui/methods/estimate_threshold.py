"""The threshold of a sequential pass, from trial passes over a sample."""

import math
from collections.abc import Callable

import numpy as np

from cluster_gui.core.arrays import Floats, Ints, sample_rows
from cluster_gui.data.geometry import Geometry
from cluster_gui.kernels.centers.sequential import Pass
from cluster_gui.methods.estimate_k import estimate_k

_TRIAL_ROWS = 4000
_OPENING_ROWS = 100
_JUDGED_ROWS = 400
_CANDIDATES = 36
_MOST_STRAYS = 0.25  # The share of the rows that may be in tiny clusters.
_LEAST_VARIANCE = 1e-4  # So that clusters of equal rows have a finite merit.


def estimate_threshold(
    geometry: Geometry, first: int = 0, start_pass: Callable[[Ints, float], Pass] | None = None
) -> float:
    """Of thresholds that span the usual distances between rows, the one whose clusters have most merit.

    `start_pass(rows, threshold)` begins a trial on some rows, if the centers are to move.
    """
    # The opening rows found most of the centers, so a trial on a sample must begin as the real pass does.
    opening = np.append(np.arange(min(len(geometry), _OPENING_ROWS)), first)
    rows = np.union1d(sample_rows(len(geometry), _TRIAL_ROWS), opening)
    sample, first = geometry.take(rows), int(np.searchsorted(rows, first))
    judged = sample_rows(len(sample), _JUDGED_ROWS)
    table = sample.between(judged, judged)
    apart = table[table > sample.limit(0.0)]
    if not apart.size:
        # Nearly all rows are equal, and whichever differ should stand apart from them.
        return float(sample.between(judged[:1]).max()) / 2 or 1.0
    low, high = np.quantile(apart, [0.01, 0.95])
    candidates = np.geomspace(high, low / 2, _CANDIDATES)
    scores, expected = np.zeros(_CANDIDATES), estimate_k(sample.points)
    for trial, threshold in enumerate(candidates):
        reader = start_pass(rows, threshold) if start_pass else sample.leaders(threshold, first)
        if not reader.read_while_few():
            break
        scores[trial] = _merit(table, reader.labels[judged], expected)
    best = candidates[scores >= scores.max() * (1 - 1e-9)]
    # With nothing to tell the candidates apart, the widest gives the fewest clusters.
    return float(best[len(best) // 2] if scores.max() > 0 else candidates[0])


def _merit(table: Floats, labels: Ints, expected: int) -> float:
    """The silhouette squared, which alone lumps close clusters, times the variance ratio, which alone splits.

    Rows of tiny clusters score 0 and are no one's neighbors, or splitting off an outlier would win.
    """
    sizes = np.bincount(labels)
    kept = np.flatnonzero(sizes >= max(2, len(labels) // 100))
    strays = 1 - sizes[kept].sum() / len(labels)
    if not 2 <= len(kept) <= 2 * math.sqrt(len(labels)) or strays > _MOST_STRAYS:
        return 0.0
    count, members = np.count_nonzero(sizes), labels[:, None] == kept
    rows, own = np.nonzero(members)
    own_sizes, totals, squares = sizes[kept][own], (table @ members)[rows], (table**2 @ members)[rows]
    own_cells = np.arange(len(rows)), own
    within = totals[own_cells] / (own_sizes - 1)
    totals[own_cells] = math.inf
    between = (totals / sizes[kept]).min(axis=1)
    silhouette = np.sum((between - within) / np.maximum(between, within).clip(np.finfo(float).tiny)) / len(
        labels
    )
    unexplained = max(np.sum(squares[own_cells] / own_sizes) / (squares.sum() / len(rows)), _LEAST_VARIANCE)
    ratio = (1 / unexplained - 1) * (len(rows) - len(kept)) / (count - 1)
    # In long, thin shapes the ratio grows with the count even where there are no clusters.
    return float(max(silhouette, 0.0) ** 2 * ratio / max(1.0, count / expected) ** 2)
