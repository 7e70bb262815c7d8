"""The validity indices of a clustering: exact, or within a budget of work for the window and the command."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from cluster_gui.analysis import agreement, indices
from cluster_gui.analysis.agreement import Contingency
from cluster_gui.analysis.indices import Undefined
from cluster_gui.analysis.memo import once_per_result
from cluster_gui.core.arrays import NOISE, Floats, Ints, sample_rows
from cluster_gui.core.progress import checkpoint
from cluster_gui.core.text import Text
from cluster_gui.data.dataset import Dataset
from cluster_gui.data.geometry import Geometry
from cluster_gui.data.lexicons import NO_CLASS
from cluster_gui.kernels.all_pairs import pair_cost
from cluster_gui.kernels.distances import EUCLIDEAN
from cluster_gui.methods.result import Result

# Work for one quadratic index, in the units of `pair_cost`: 20,000 rows of two columns are exact.
BUDGET = 8e8
_LEAST_FROM_A_CLUSTER = 30


class Index(NamedTuple):
    name: Text
    meaning: Text
    higher_is_better: bool = True
    against_classes: Callable[[Contingency], float] | None = None


INDICES = {
    "silhouette": Index(
        Text("Silhouette"),
        Text(
            "How much nearer a point is to its own cluster than to the next, from -1 to 1. "
            "It favors round clusters."
        ),
    ),
    "davies_bouldin": Index(
        Text("Davies-Bouldin"),
        Text(
            "The clusters' spread over the distance between their centers. Spread is the mean distance to "
            "the center; Zhou's Machine Learning takes the mean distance between members, which is greater."
        ),
        False,
    ),
    "calinski_harabasz": Index(
        Text("Calinski-Harabasz"), Text("The variance between clusters over that within them.")
    ),
    "dunn": Index(
        Text("Dunn"), Text("The narrowest gap between clusters over the widest cluster's diameter.")
    ),
    "sse": Index(
        Text("SSE"),
        Text("The sum of squared distances to the cluster means. More clusters always lower it."),
        False,
    ),
    "adjusted_rand": Index(
        Text("Adjusted Rand"),
        Text("Agreement with the known classes: 1 is perfect, 0 is chance."),
        against_classes=agreement.adjusted_rand,
    ),
    "rand": Index(
        Text("Rand"),
        Text("The share of pairs of points on which clusters and classes agree."),
        against_classes=agreement.rand,
    ),
    "jaccard": Index(
        Text("Jaccard"),
        Text("Of the pairs that share a class or a cluster, the share that share both."),
        against_classes=agreement.jaccard,
    ),
    "fowlkes_mallows": Index(
        Text("Fowlkes-Mallows"),
        Text("The geometric mean of precision and recall over pairs of points."),
        against_classes=agreement.fowlkes_mallows,
    ),
    "nmi": Index(
        Text("NMI"),
        Text("Normalized mutual information: how much the clusters tell about the classes, from 0 to 1."),
        against_classes=agreement.nmi,
    ),
    "purity": Index(
        Text("Purity"),
        Text("The share of points that belong to their cluster's commonest class."),
        against_classes=agreement.purity,
    ),
}
EXTERNAL = [name for name, index in INDICES.items() if index.against_classes]


@dataclass(frozen=True)
class Score:
    id: str
    value: float  # NaN if the index is undefined, for `reason`.
    reason: Text | None = None
    sampled_rows: int | None = None

    @property
    def name(self) -> Text:
        return INDICES[self.id].name

    @property
    def sample_note(self) -> Text | None:
        if not self.sampled_rows:
            return None
        return Text("{name} is estimated on a sample of {rows} rows.", name=self.name, rows=self.sampled_rows)

    @property
    def higher_is_better(self) -> bool:
        return INDICES[self.id].higher_is_better


@dataclass(frozen=True, eq=False)
class Silhouettes:
    points: Ints  # The dataset's points that were scored: all but noise, or a sample.
    values: Floats
    by_cluster: Floats  # NaN for a cluster that the sample missed.
    mean: float
    sampled_rows: int | None


@dataclass(frozen=True, eq=False)
class Scorer:
    """Scores one labeling, whose clusters are consecutive. Without a budget, everything is exact.

    The silhouette and Dunn's index use the data's distance.
    """

    data: Dataset
    labels: Ints
    budget: float = math.inf

    @classmethod
    def of(cls, result: Result, budget: float = BUDGET) -> Self:
        return cls(result.data, result.labels, budget)

    def score(self, index: str) -> Score:
        checkpoint()
        try:
            value, sampled_rows = self._measure(index)
        except Undefined as undefined:
            return Score(index, math.nan, undefined.reason)
        return Score(index, value, sampled_rows=sampled_rows)

    @cached_property
    def silhouettes(self) -> Silhouettes:
        """Raises Undefined. A sample takes its share of each cluster, so that small ones are scored too."""
        geometry = self._geometry()
        labels, clustered = self.labels[self._clustered], self._clustered
        sizes, pairs = np.bincount(labels), self._affordable_pairs
        pairs /= 1 + min(8, len(sizes) / 500)  # Tiny clusters leave vector instructions idle.
        if len(labels) ** 2 / 2 <= pairs:
            values = indices.silhouettes(geometry, labels)
            return Silhouettes(
                clustered, values, np.bincount(labels, values) / sizes, float(values.mean()), None
            )
        references = _stratified_sample(labels, math.isqrt(int(pairs)))
        covers_all = len(references) ** 2 <= 4 * pairs
        wanted = (
            references if covers_all else sample_rows(len(labels), max(100, int(pairs / len(references))))
        )
        values = indices.estimated_silhouettes(geometry, labels, wanted, references)
        scored = labels[wanted]
        with np.errstate(invalid="ignore"):
            by_cluster = np.bincount(scored, values, len(sizes)) / np.bincount(scored, None, len(sizes))
        mean = np.average(by_cluster, weights=sizes) if covers_all else values.mean()
        return Silhouettes(clustered[wanted], values, by_cluster, float(mean), len(wanted))

    def every_silhouette(self) -> Floats:
        """One for each point, NaN for noise; estimates if `silhouettes` is sampled. Raises Undefined."""
        values = np.full(len(self.labels), math.nan)
        if self.silhouettes.sampled_rows:
            geometry = self._geometry()
            labels = self.labels[self._clustered]
            references = _stratified_sample(labels, max(500, int(10 * self._affordable_pairs / len(labels))))
            everyone = np.arange(len(labels))
            values[self._clustered] = indices.estimated_silhouettes(geometry, labels, everyone, references)
        values[self.silhouettes.points] = self.silhouettes.values
        return values

    def _measure(self, index: str) -> tuple[float, int | None]:
        if against_classes := INDICES[index].against_classes:
            return against_classes(self._contingency), None
        if index == "silhouette":
            return self.silhouettes.mean, self.silhouettes.sampled_rows
        labels = self.labels[self._clustered]
        if index == "dunn":
            indices.comparable_clusters(labels)
            geometry = self._geometry()
            sample = sample_rows(len(labels), int(min(len(labels), math.sqrt(2 * self._affordable_pairs))))
            value = indices.dunn(geometry.take(sample), np.unique(labels[sample], return_inverse=True)[1])
            return value, len(sample) if len(sample) < len(labels) else None
        if index == "sse":
            return indices.sse(self._dispersion()), None
        count, dispersion = indices.comparable_clusters(labels), self._dispersion()
        if index == "davies_bouldin":
            affordable = self.budget / pair_cost(dispersion.means.shape[1], EUCLIDEAN) / count / 4
            sample = sample_rows(count, int(min(count, 100 + affordable)))
            sampled_rows = int(np.bincount(labels)[sample].sum()) if len(sample) < count else None
            return indices.davies_bouldin(dispersion, sample), sampled_rows
        return indices.calinski_harabasz(dispersion), None

    @property
    def _clustered(self) -> Ints:
        return np.flatnonzero(self.labels != NOISE)

    def _dispersion(self) -> indices.Dispersion:
        clustered, points = self._clustered, self.data.points
        if not len(clustered):
            raise Undefined(Text("Every point is noise."))
        if self.data.is_matrix:
            return indices.Dispersion.of_matrix(self._geometry(), self.labels[clustered])
        return indices.Dispersion.of(
            points if len(clustered) == len(points) else points[clustered], self.labels[clustered]
        )

    def _geometry(self) -> Geometry:
        """Without the noise, which still counts toward a Mahalanobis covariance as it did in the run."""
        clustered = self._clustered
        return self.data.geometry if len(clustered) == len(self.data) else self.data.geometry.take(clustered)

    @property
    def _affordable_pairs(self) -> float:
        return self.budget / self.data.geometry.pair_cost

    @cached_property
    def _contingency(self) -> Contingency:
        assert self.data.classes is not None
        known = self.data.classes != NO_CLASS
        return Contingency.of(self.data.classes[known], self.labels[known])


@once_per_result
def scorer(result: Result) -> Scorer:
    """The one scorer of this result, so that every view shares its silhouettes."""
    return Scorer.of(result)


def score_result(result: Result, wanted: Iterable[str] = INDICES) -> list[Score]:
    """The internal indices, then the external ones if the data has known classes."""
    return [scorer(result).score(index) for index in applicable(wanted, result.data.classes is not None)]


def applicable(wanted: Iterable[str], has_classes: bool) -> list[str]:
    return [index for index in wanted if has_classes or index not in EXTERNAL]


def silhouettes_of(result: Result) -> Silhouettes | None:
    """None where the silhouette is undefined."""
    try:
        return scorer(result).silhouettes
    except Undefined:
        return None


@once_per_result
def every_silhouette(result: Result) -> Floats | None:
    return scorer(result).every_silhouette() if silhouettes_of(result) else None


def _stratified_sample(labels: Ints, size: int) -> Ints:
    """About `size` points, in order: each cluster's share, and never fewer than two of one that has two."""
    sizes = np.bincount(labels)
    least = np.clip(size // (2 * len(sizes)), 2, _LEAST_FROM_A_CLUSTER)
    quotas = np.minimum(sizes, np.maximum(least, sizes * size // len(labels)))
    # Only points with a low draw can be among their cluster's first, which saves sorting the rest.
    draws = np.random.default_rng(0).random(len(labels))
    likely = np.flatnonzero(draws < ((2 * quotas + 50) / sizes)[labels])
    likely = likely[np.lexsort((draws[likely], labels[likely]))]
    ranks = np.arange(len(likely)) - np.searchsorted(labels[likely], labels[likely])
    return np.sort(likely[ranks < quotas[labels[likely]]])
