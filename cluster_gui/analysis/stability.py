"""Whether the clusters come back when the rows, their order or the seed change (after Hennig 2007)."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum

import numpy as np

from cluster_gui.analysis.agreement import Contingency
from cluster_gui.analysis.comparison import NO_PARTNER, agreement_of
from cluster_gui.analysis.memo import once_per_result
from cluster_gui.core.arrays import NOISE, Flags, Floats, Ints
from cluster_gui.core.errors import UserError
from cluster_gui.core.parameters import Purpose
from cluster_gui.core.progress import portion
from cluster_gui.core.text import Text, tr
from cluster_gui.methods.algorithm import Algorithm
from cluster_gui.methods.driver import run
from cluster_gui.methods.result import Result

STABILITY_SOURCE = (
    "Hennig (2007). Cluster-wise assessment of cluster stability. "
    "Computational Statistics & Data Analysis 52(1), 258-271."
)
KEPT_SHARE = 0.8
STABLE, DOUBTFUL = 0.85, 0.6  # Mean Jaccard similarities from which a cluster gets these verdicts.
RESTLESS = 0.2  # A point that moves in this share of its reruns is marked.
_SLOW_SECONDS = 1.0


class Change(Enum):
    ROWS = Text("Resampled")
    ORDER = Text("Other orders")
    SEED = Text("Other seeds")


@dataclass(frozen=True, eq=False)
class Stability:
    reruns: dict[Change, int]
    similarity: dict[Change, Floats]  # Each cluster's mean Jaccard similarity to its best match in a rerun.
    moved: Floats  # For each point, the share of its reruns in which it was not in its cluster's best match.
    agreement: float  # The mean adjusted Rand index between the result and a rerun.

    @property
    def by_cluster(self) -> Floats:
        """The least of the similarities: a cluster must survive every kind of change."""
        return np.asarray(np.fmin.reduce(list(self.similarity.values())))

    @property
    def restless(self) -> Flags:
        return self.moved >= RESTLESS

    def verdict(self, cluster: int) -> Text:
        similarity = np.fmin.reduce([each[cluster] for each in self.similarity.values()])
        if similarity >= STABLE:
            return Text("stable")
        return Text("doubtful") if similarity >= DOUBTFUL else Text("unstable")

    def summary(self) -> Text:
        count, stable = len(self.by_cluster), int((self.by_cluster >= STABLE).sum())
        if stable == count:
            return Text("Every cluster is stable: it comes back when the data is disturbed.")
        if not stable:
            return Text("No cluster is stable. Try another number of clusters, or another method.")
        return Text(
            "{stable} of {count} clusters {stable:is|are} stable; do not rely on the others.",
            stable=stable,
            count=count,
        )


def planned_reruns(result: Result) -> dict[Change, int]:
    """Fewer for a slow method. Large data is not sampled, as thresholds would not carry over."""
    algorithm = result.settled
    each = 2 if algorithm.cost(*result.data.points.shape).seconds > _SLOW_SECONDS else 5
    reruns = {Change.ROWS: 4 * each, Change.ORDER: each}
    if (seed := algorithm.name_for(Purpose.SEED)) and algorithm.applies(seed):
        reruns[Change.SEED] = each
    return reruns


@once_per_result
def check_stability(result: Result) -> Stability:
    """Rerun with the result's own parameters, the estimated ones held fixed."""
    if not result.cluster_count:
        raise UserError(tr("There are no clusters to check."))
    if result.sizes[0] == len(result.data):
        raise UserError(tr("One cluster holds every row, so there is nothing to check."))
    reruns, count = planned_reruns(result), result.cluster_count
    totals, seen = ({change: np.zeros(count) for change in reruns} for _ in range(2))
    moves, appearances = np.zeros((2, len(result.data)))
    agreements, total = [], sum(reruns.values())
    for done, (change, algorithm, points) in enumerate(_trials(result, reruns)):
        with portion(done / total, (done + 1) / total):
            labels = run(algorithm, result.data.take(points)).labels
        original = result.labels[points]
        table = Contingency.of(original, labels)
        matches, similarities = best_matches(table, count)
        totals[change] += similarities
        seen[change] += np.bincount(original - NOISE, minlength=count + 1)[1:] > 0
        moves[points] += matches[original] != labels
        appearances[points] += 1
        agreements.append(agreement_of(table))
    with np.errstate(invalid="ignore"):
        similarity = {change: totals[change] / seen[change] for change in reruns}
    return Stability(reruns, similarity, moves / appearances, float(np.mean(agreements)))


def best_matches(table: Contingency, count: int) -> tuple[Ints, Floats]:
    """For each of `count` classes, the most similar cluster and their Jaccard index. Noise matches noise."""
    jaccard = table.counts / (table.totals(table.classes) + table.totals(table.clusters) - table.counts)
    cells = np.flatnonzero((table.classes != NOISE) & (table.clusters != NOISE))
    cells = cells[np.argsort(-jaccard[cells], kind="stable")]
    cells = cells[np.unique(table.classes[cells], return_index=True)[1]]
    matches, similarities = np.append(np.full(count, NO_PARTNER), NOISE), np.zeros(count)
    matches[table.classes[cells]], similarities[table.classes[cells]] = table.clusters[cells], jaccard[cells]
    return matches, similarities


def _trials(result: Result, reruns: dict[Change, int]) -> Iterator[tuple[Change, Algorithm, Ints]]:
    algorithm, count, random = result.settled, len(result.data), np.random.default_rng(0)
    for _ in range(reruns[Change.ROWS]):
        yield (
            Change.ROWS,
            algorithm,
            np.sort(random.choice(count, math.ceil(KEPT_SHARE * count), replace=False)),
        )
    for _ in range(reruns[Change.ORDER]):
        yield Change.ORDER, algorithm, random.permutation(count)
    for _ in range(reruns.get(Change.SEED, 0)):
        yield (
            Change.SEED,
            algorithm.with_value_for(Purpose.SEED, random.integers(1, 2**31 - 1)),
            np.arange(count),
        )
