"""The radius or cell size of a density method, from the data alone.

The method is run on a sample at a ladder of scales. The best one puts many points in clusters, keeps any
cluster from swallowing the rest, and has few *near misses*: neighbors that lie in different clusters
although twice the scale would span them. Those are the mark of one group that has broken up by chance.
"""

import math
from collections.abc import Callable

import numpy as np

from cluster_gui.core.arrays import Flags, Floats, Ints, sample_rows
from cluster_gui.core.progress import checkpoint
from cluster_gui.data.geometry import Geometry, Search
from cluster_gui.kernels.distinct import FEW_PILES
from cluster_gui.methods.necks import has_many_columns

_CURVE_POINTS = 2000
_MOST_NEIGHBORS = 64
_JUDGED_NEIGHBORS = 15
_PLACES_PER_NEIGHBOR = 20
_LUMPING_WEIGHT = 0.65
_LUMPING_IN_MANY_COLUMNS = 1.5  # So that a single cluster is worth next to nothing.
_NEAR_MISS_WEIGHT = 10.0
_MOST_SCALES = 120
_AS_GOOD = 0.002
_LONGEST_PLATEAU = 12
USUAL_MIN_SAMPLES = 5
_MANY_ROWS = 8000  # Among more, that many points often gather by chance.


def estimate_min_samples(rows: int) -> int:
    """The usual MinPts; less if that would leave no room for three clusters, and more among many rows."""
    grown = int(USUAL_MIN_SAMPLES * math.sqrt(max(1, rows / _MANY_ROWS)))
    return max(2, min(grown, math.ceil(rows / 3)))


def estimate_min_size(rows: int) -> int:
    """The fewest points that are a cluster, rather than a few strays."""
    return max(2, math.ceil(math.sqrt(rows) / 2))


def k_distances(geometry: Geometry, min_samples: int, search: Search | None = None) -> Floats:
    """For a sample of the points, in rising order, the least radius that makes each a core point."""
    rows = len(geometry)
    count = min(max(min_samples, 2), rows)
    if count > _MOST_NEIGHBORS:  # Fewer neighbors among as many times fewer points lie as far away.
        search = geometry.take(sample_rows(rows, rows * _MOST_NEIGHBORS // count)).search()
    search = search or geometry.search()
    queries = search.order[sample_rows(len(search.order), _CURVE_POINTS)]
    return np.sort(search.neighbors(min(count, _MOST_NEIGHBORS), queries)[0][:, -1])


def trial_size(rows: int, columns: int) -> int:
    """As many rows as can be clustered a few dozen times in an instant."""
    return min(rows, 8000 if columns <= 3 else max(400, int(8000 / math.sqrt(columns))))


def trial_rows(points: Floats) -> Ints:
    return sample_rows(len(points), trial_size(*points.shape))


def thinned(min_samples: int, share: float) -> int:
    """What stands for `min_samples` in a sample; too small a count would measure chance alone."""
    return max(min(min_samples, 5), round(min_samples * share))


def carry_over(scale: float, sample_radii: Floats, radii: Floats) -> float:
    """The scale at which as large a share of all points is dense as of the sample, by their k-distances."""
    # One quantile would not do: it may fall on either side of the jump from clusters to noise.
    shares = np.linspace(0.7, 1.0, 9) * np.clip(np.mean(sample_radii <= scale), 0.1, 0.98)
    before, after = np.quantile(sample_radii, shares), np.quantile(radii, shares)
    return float(scale * np.median(after / before)) if before.all() and after.all() else scale


def best_scale(sample: Geometry, min_samples: int, labels_at: Callable[[float], Ints]) -> float:
    """Of equally good scales, the middle one, which leaves a margin both ways."""
    firsts, _, counts = sample.distinct()
    places = np.arange(len(firsts))
    gaps, neighbors = sample.take(firsts).search().neighbors(min(_JUDGED_NEIGHBORS + 1, len(places)), places)
    gaps, neighbors = gaps[:, 1:], neighbors[:, 1:]
    if not gaps.any():
        return 1.0
    piles = counts >= max(min_samples, 2)
    if piles.sum() <= FEW_PILES and counts[piles].sum() >= 0.9 * len(sample):
        return float(gaps[gaps > 0].min() / 2)  # A few values, each often repeated, are the clusters.
    radii = gaps[:, min(max(min_samples - 2, 0), gaps.shape[1] - 1)] if not piles.any() else gaps[:, 0]
    least = float(np.quantile(radii[radii > 0] if radii.any() else gaps[gaps > 0], 0.1))
    if min_samples > len(sample):
        return least
    ratio = 2 ** (1 / 8 if sample.points.shape[1] <= 4 else 1 / 16)  # Distances bunch up in many columns.
    judged = max(2, len(places) // _PLACES_PER_NEIGHBOR)  # Among few points, the 15th nearest is no neighbor.
    # In many columns, twice the scale spans every neighbor, and one cluster soon takes all.
    reach, weight = (1, _LUMPING_IN_MANY_COLUMNS) if has_many_columns(sample.points) else (2, 1)
    scales, scores = [least], []
    for _ in range(_MOST_SCALES):
        checkpoint()
        labels = labels_at(scale := scales[-1])
        clustered, lumped = np.mean(labels >= 0), weight * lumping(labels)
        misses = _near_misses(labels[firsts], neighbors[:, :judged], gaps[:, :judged] <= reach * scale)
        scores.append(clustered - lumped - _NEAR_MISS_WEIGHT * misses)
        good = np.flatnonzero(np.array(scores) >= max(scores) - _AS_GOOD)
        # Clusters only grow with the scale, so the lumping so far bounds every later score.
        if 1 - lumped < max(scores) - _AS_GOOD or (len(good) > _LONGEST_PLATEAU and clustered > 0.9):
            break
        # While many points are noise, skip the scales that would reach none of them.
        unreached = radii[radii > scale] if clustered <= 0.9 else radii[:0]
        scales.append(max(scale * ratio, float(unreached.min()) if len(unreached) else 0.0))
    return scales[int(good[(len(good) - 1) // 2])]


def lumping(labels: Ints) -> float:
    """A penalty that is greatest for a single cluster, and falls as the clusters get more and more even."""
    return _LUMPING_WEIGHT * float(np.linalg.norm(np.bincount(labels[labels >= 0]))) / len(labels)


def _near_misses(labels: Ints, neighbors: Ints, near: Flags) -> float:
    own, theirs = labels[:, None], labels[neighbors]
    clustered = near & (own >= 0) & (theirs >= 0)
    return float(np.count_nonzero(clustered & (own != theirs)) / max(1, int(np.count_nonzero(clustered))))
