"""The evidence for the number of clusters: every index for each k, and the k that each prefers."""

import math
from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from cluster_gui.analysis.gap import Gap, gap_statistic
from cluster_gui.analysis.indices import Undefined
from cluster_gui.analysis.memo import once_per_key
from cluster_gui.analysis.scores import EXTERNAL, INDICES, Score
from cluster_gui.analysis.sweep import USUAL_LAST_K, quick_scorer, size_if_sampled, sweep_k, sweep_key
from cluster_gui.core.arrays import Floats, Ints, as_floats, as_ints
from cluster_gui.core.errors import UserError
from cluster_gui.core.parameters import Purpose
from cluster_gui.core.progress import portion
from cluster_gui.core.text import Text, tr
from cluster_gui.methods.model import Reported
from cluster_gui.methods.result import Result

_ROWS_FOR_A_CLUSTER = 2  # With fewer on average, every index rewards clusters of one.


@dataclass(frozen=True, eq=False)
class Criterion:
    """One column of the evidence."""

    id: str
    name: Text | str
    meaning: Text
    higher_is_better: bool
    values: Floats  # For each k; NaN where it is undefined.
    preferred: int | None = None
    reason: Text | None = None  # Why it has no values, or prefers no k.
    errors: Floats | None = None
    sampled_rows: int | None = None
    votes: bool = True  # Known classes do not: a clustering must stand without them.

    @property
    def is_defined(self) -> bool:
        return bool(np.isfinite(self.values).any())

    @property
    def spoken_name(self) -> Text | str:
        """As one that prefers a k."""
        return Text("SSE elbow") if self.id == "sse" else self.name


@dataclass(frozen=True, eq=False)
class ChoiceOfK:
    ks: Sequence[int]
    found: Ints  # The number of clusters that each k gave, which some methods take as a wish.
    criteria: Sequence[Criterion]
    gap: Gap | None

    def criterion(self, key: str) -> Criterion:
        return next(each for each in self.criteria if each.id == key)

    @property
    def voters(self) -> list[Criterion]:
        return [each for each in self.criteria if each.votes and each.preferred]

    @property
    def votes(self) -> Counter[int]:
        return Counter(each.preferred for each in self.voters if each.preferred)

    @property
    def favorites(self) -> list[int]:
        """The values of k that most criteria prefer."""
        votes = self.votes
        return sorted(k for k, count in votes.items() if count == max(votes.values()))


def present_k(result: Result) -> int:
    """The k that was asked for or estimated; for a cut by height, the number of clusters."""
    return int(result.settled.value_for(Purpose.CLUSTER_COUNT) or result.cluster_count)


def _last_k(result: Result) -> float:
    """It stays put while k is taken from the table. Beyond that the table shows the whole sweep."""
    usual = min(USUAL_LAST_K, max(3, len(result.data) // _ROWS_FOR_A_CLUSTER))
    return usual if present_k(result) <= usual else math.inf


def _key(result: Result) -> Hashable:
    return sweep_key(result), _last_k(result)


@once_per_key(_key)
def choice_of_k(result: Result) -> ChoiceOfK:
    """A UserError says why there is none."""
    with portion(0, 0.2):
        sweep = sweep_k(result)
    partitions = [each for each in sweep.partitions if each.k <= _last_k(result)]
    if len(partitions) < 2:
        raise UserError(tr("There are too few rows to compare values of k."))
    ks, sample = [each.k for each in partitions], result.data.take(sweep.points)
    scored = size_if_sampled(len(sample), result.data)
    scorers = [quick_scorer(sample, each.labels) for each in partitions]

    def measured(index: str) -> Criterion:
        return _from_scores(ks, [each.score(index) for each in scorers], scored)

    criteria = [
        _from_scores(ks, [each.sse for each in partitions], scored),
        _from_scores(ks, [each.silhouette for each in partitions], scored),
        *map(measured, ["calinski_harabasz", "davies_bouldin", "dunn"]),
    ]
    if figures := [each.criterion for each in partitions if each.criterion]:
        criteria.append(_from_figures(ks, figures, size_if_sampled(sweep.clustered_rows, result.data)))
    with portion(0.2, 1):
        gap, column = _gap(result, ks)
    criteria.append(column)
    if sample.classes is not None:
        criteria.append(measured("adjusted_rand"))
    return ChoiceOfK(ks, as_ints([each.labels.max() + 1 for each in partitions]), criteria, gap)


def elbow(ks: Sequence[int], errors: Floats) -> int | None:
    """The k at which the curve lies farthest below the line between its ends."""
    known = np.isfinite(errors)
    x, y = as_floats(ks)[known], errors[known]
    if len(x) < 3:
        return None
    below = np.interp(x, x[[0, -1]], y[[0, -1]]) - y
    return int(x[below.argmax()]) if below.max() > 0 else None


def _best(ks: Sequence[int], merits: Floats) -> int | None:
    """A tie goes to the least k. A single value is no preference."""
    return ks[int(np.nanargmax(merits))] if np.isfinite(merits).sum() > 1 else None


def _from_scores(ks: Sequence[int], scores: Sequence[Score], rows: int | None) -> Criterion:
    key, values = scores[0].id, as_floats([each.value for each in scores])
    index = INDICES[key]
    meaning, preferred = index.meaning, _best(ks, values if index.higher_is_better else -values)
    if key == "sse":
        meaning = Text("The sum of squared distances to the cluster means. Its elbow is where it levels off.")
        preferred = elbow(ks, values)
    return Criterion(
        key,
        index.name,
        meaning,
        index.higher_is_better,
        values,
        preferred,
        reason=None if preferred else scores[-1].reason,
        sampled_rows=min(filter(None, (each.sampled_rows for each in scores)), default=rows),
        votes=key not in EXTERNAL,
    )


def _from_figures(ks: Sequence[int], figures: Sequence[Reported], rows: int | None) -> Criterion:
    values = as_floats([each.value for each in figures])
    meaning = Text("The model's misfit, with a penalty for its size.")
    name = str(figures[0].name).removesuffix(" ↓")
    return Criterion(figures[0].key, name, meaning, False, values, _best(ks, -values), sampled_rows=rows)


def _gap(result: Result, ks: Sequence[int]) -> tuple[Gap | None, Criterion]:
    meaning = Text(
        "How much tighter the clusters are than those of uniform data, with its standard error. It prefers "
        "the least k that is within one standard error of the next."
    )
    column = partial(Criterion, "gap", Text("Gap statistic"), meaning, True)
    try:
        gap = gap_statistic(result, ks)
    except Undefined as undefined:
        return None, column(np.full(len(ks), math.nan), reason=undefined.reason)
    reason = None if gap.preferred else Text("It is still rising at the last k for which it is defined.")
    return gap, column(gap.values, gap.preferred, reason, gap.errors, gap.sampled_rows)
