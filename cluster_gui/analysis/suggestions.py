"""Suggest: try center, tree, density and graph methods over their parameters, and rank what they find."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from cluster_gui.algorithms import find_algorithm
from cluster_gui.analysis.agreement import Contingency
from cluster_gui.analysis.comparison import agreement_of
from cluster_gui.analysis.evidence import Evidence, Judge
from cluster_gui.core.arrays import Ints
from cluster_gui.core.errors import UserError
from cluster_gui.core.progress import checkpoint, portion
from cluster_gui.core.text import Text, tr
from cluster_gui.data.dataset import Dataset
from cluster_gui.data.distances import find_distance
from cluster_gui.kernels.labels import number_by_first_row
from cluster_gui.kernels.parallel import one_blas_thread
from cluster_gui.methods.algorithm import Algorithm
from cluster_gui.methods.captions import join
from cluster_gui.methods.driver import run
from cluster_gui.methods.estimate_k import estimate_k
from cluster_gui.methods.estimate_scale import k_distances
from cluster_gui.methods.result import Result
from cluster_gui.methods.shared_neighbors import RESOLUTIONS, resolution_for_more_rows

MOST_SUGGESTIONS = 6
_MOST_OF_A_METHOD = 3
_MOST_CLUSTERS = 100
_SAME = 0.9  # Two results with this adjusted Rand index are one suggestion.
_MOSTLY_SAME = 0.5  # And with this, one division with its borders drawn otherwise.
_NEARLY_AS_GOOD = 0.8  # Of the merit.
_AS_GOOD = 0.99
_FAINT_NECK, _CLEAR_NECK = 0.3, 0.42
_WIDE = 200  # In more columns, one radius parts nothing and a mixture adds nothing to k-means.
_SAMPLE_CELLS = 20_000
_NEVER_SAMPLED = 2500  # Rows, unless they are wide. A sample would save less than running again on all costs.
_MOST_SECONDS = 30  # For rerunning a suggestion on all rows.
_QUICK_SECONDS = 1.5  # For a rerun that nobody has asked for,
_QUICK_CELLS = 1_000_000  # or in proportion on a table of more cells than this,
_LONGEST_QUICK = 5.0  # up to these seconds.
_MOST_CORE_NEIGHBORS = 50
_MOST_EIGENVECTORS = 12
_MOST_FULL_COVARIANCE_COLUMNS = 20


@dataclass(frozen=True, eq=False)
class Suggestion:
    algorithm: Algorithm  # The settings for all rows.
    result: Result  # On the sample, if the data was sampled.
    reason: Text
    sampled_rows: int | None

    def on_all_rows(self, data: Dataset, previous: Result | None) -> Result:
        """With the reason as its last note. Where all rows would take minutes, it is the sample's result."""
        result, notes = self.result, [self.reason]
        if self.sampled_rows and self.algorithm.cost(*data.points.shape).seconds <= _MOST_SECONDS:
            result = run(self.algorithm, data, previous=previous)
            notes.insert(
                0, Text("The settings were chosen on a sample of {rows} rows.", rows=self.sampled_rows)
            )
        elif self.sampled_rows:
            notes.insert(0, Text("Only a sample of {rows} rows was clustered.", rows=self.sampled_rows))
        return replace(result, remarks=tuple(notes))

    def is_quick(self, data: Dataset) -> bool:
        """Whether its result for all rows is at hand, or soon will be."""
        return not self.sampled_rows or _is_quick(self.algorithm, data)


@dataclass(frozen=True, eq=False)
class _Candidate:
    result: Result
    labels: Ints  # Numbered without gaps.
    evidence: Evidence
    is_true_mixture: bool = False

    @property
    def shows_groups(self) -> bool:
        return self.is_true_mixture or self.evidence.shows_groups


def suggestions(data: Dataset) -> list[Suggestion]:
    """Distinct clusterings, the most convincing first. Known classes play no part."""
    is_small = len(data) <= _NEVER_SAMPLED and not _is_wide(data)
    sample = data if is_small else data.sample(_SAMPLE_CELLS)
    if len(sample) < 3 or not np.ptp(sample.points, axis=0).any():
        raise UserError(tr("There is nothing to suggest: it takes at least three rows, not all equal."))
    with one_blas_thread():  # Its other threads would only spin, on matrices so small.
        ranked = _Search(sample.under(find_distance(data.usual_distance))).ranked()
    has_groups = any(candidate.shows_groups for candidate in ranked[:1])
    sampled_rows = None if sample is data else len(sample)

    def for_all_rows(candidate: _Candidate) -> Algorithm:
        return _for_more_rows(candidate.result.algorithm, len(data) / len(sample), data.points.shape[1])

    found: list[Suggestion] = []
    for candidate in ranked:
        result = candidate.result
        of_its_method = sum(type(each.algorithm) is type(result.algorithm) for each in found)
        if of_its_method >= _MOST_OF_A_METHOD or any(_alike(result, each.result) for each in found):
            continue
        as_many = (other for other in ranked if other.result.cluster_count == result.cluster_count)
        agreeing = [other for other in as_many if _alike(result, other.result)]
        # Of the ways to much the same clusters, one whose centers hold modes tells most about categories.
        candidate = next(
            (each for each in agreeing if each.result.algorithm.id() == "kprototypes"), candidate
        )
        if sampled_rows:  # And a quick one is best.
            quick = (each for each in [candidate, *agreeing] if _is_quick(for_all_rows(each), data))
            candidate = _with_margin(next(quick, candidate), agreeing)
        methods = len({type(each.result.algorithm) for each in agreeing})
        reason = _reason(candidate, methods) if has_groups else _no_groups(candidate)
        found.append(Suggestion(for_all_rows(candidate), candidate.result, reason, sampled_rows))
        if len(found) == MOST_SUGGESTIONS:
            break
    return found


def results_on_all_rows(found: list[Suggestion], data: Dataset) -> list[Result]:
    """Two cuts of one tree grow it once."""
    results: list[Result] = []
    for suggestion in found:
        kin = (each for each in results if each.algorithm.shares_work_with(suggestion.algorithm))
        results.append(suggestion.on_all_rows(data, next(kin, None)))
    return results


class _Search:
    def __init__(self, data: Dataset) -> None:
        self._data = data
        with portion(0.0, 0.05):
            self._judge = Judge(data.geometry.points)
        self._weighed: dict[bytes, Evidence] = {}
        self._latest: Result | None = None
        self._likely = estimate_k(data.geometry.points)

    def ranked(self) -> list[_Candidate]:
        """By merit. Without any groups that would be chance, so the plainest division comes first."""
        candidates = self._candidates()
        ranked = sorted(candidates, key=lambda candidate: -candidate.evidence.merit)
        if not ranked:
            return []
        leader = ranked[0]
        if not self._judge.has_many_columns:
            leader = self._true_mixture(ranked) or self._best_border(ranked)
        # In many columns a faint neck is often all that groups show, and still a better guide than none.
        has_lead = self._judge.has_many_columns and leader.evidence.mean_neck > _FAINT_NECK
        if not (leader.shows_groups or has_lead):
            leader = next((each for each in candidates if each.result.cluster_count == self._likely), leader)
        return [leader, *(each for each in ranked if each.result is not leader.result)]

    def _true_mixture(self, ranked: list[_Candidate]) -> _Candidate | None:
        """The likeliest mixture, if the points look drawn from it. Then its components are the groups."""
        mixtures = [each for each in ranked if each.result.algorithm.id() == "gaussian_mixture"]
        best = min(mixtures, key=lambda each: self._judge.bic(each.labels), default=None)
        if best and best.evidence.are_bells and self._judge.is_true_mixture(best.labels, ranked[0].labels):
            return replace(best, is_true_mixture=True)
        return None

    def _best_border(self, ranked: list[_Candidate]) -> _Candidate:
        """Of the near-equal versions of the best division, the one that cuts the fewest links."""
        best = ranked[0]
        versions = [
            each
            for each in ranked[1:]
            if each.result.cluster_count == best.result.cluster_count
            and each.result.noise_count <= best.result.noise_count  # Noise would hide its border.
            and each.evidence.merit >= _NEARLY_AS_GOOD * best.evidence.merit
            and each.shows_groups
            and _MOSTLY_SAME < _agreement(best.result, each.result) < _SAME
        ]
        return min([best, *versions], key=lambda each: self._judge.normalized_cut(each.labels))

    def _candidates(self) -> list[_Candidate]:
        """Simpler methods come first, and so win ties."""
        data, likely = self._data, self._likely
        most = min(len(data) - 1, max(math.isqrt(len(data)) + 2, likely), _MOST_CLUSTERS)
        counts = sorted(
            {
                *range(2, min(most, 20) + 1),
                *range(max(2, likely - 3), min(most, likely + 3) + 1),
                *range(22, min(most, 41), 3),
            }
        )
        ward = self._try("agglomerative", [{"k": k} for k in counts], 0.05, 0.2)
        peaks = self._try("density_peaks", [{"k": k} for k in counts], 0.2, 0.35)
        # Trees and peaks give every k for the price of one. The others try only those that look promising.
        promising = {likely, *_best_counts(ward, 3), *_best_counts(peaks, 2)}
        near = {k + step for k in _best_counts(ward + peaks, 1) for step in (-1, 1)}
        tried = [k for k in sorted({*range(2, 7), *promising, *near}) if 2 <= k <= most]
        kmeans = self._try("kmedoids" if data.is_matrix else "kmeans", [{"k": k} for k in tried], 0.35, 0.55)
        if data.encoding.coding.counts:
            kmeans = self._try("kprototypes", [{"k": k} for k in tried], 0.55, 0.55) + kmeans
        covariance = "full" if len(data.axes) <= _MOST_FULL_COVARIANCE_COLUMNS else "diag"
        tried = [k for k in sorted({2, 3, 4, *_best_counts(kmeans + ward + peaks, 2)}) if k <= most]
        if data.encoding.coding.counts or _is_wide(
            data
        ):  # A Gaussian collapses onto one value of a category.
            tried = []
        mixtures = self._try(
            "gaussian_mixture", [{"k": k, "covariance": covariance} for k in tried], 0.55, 0.65
        )
        dense = list(self._by_density())
        communities = self._try("leiden", [{"resolution": each} for each in RESOLUTIONS], 0.81, 0.9)
        tried = sorted({2, *(k for k in _best_counts(kmeans + ward + peaks, 1) if k <= _MOST_EIGENVECTORS)})
        counted = [] if _is_wide(data) else [{"k": k} for k in tried]
        spectral = self._try("spectral", [{}, *counted], 0.9, 1.0)
        return [*kmeans, *ward, *mixtures, *dense, *peaks, *spectral, *communities]

    def _by_density(self) -> Iterator[_Candidate]:
        rows = len(self._data)
        for neighbors, shares, start in [
            (min(5, max(2, rows // 4)), (0.01, 0.05), 0.65),
            (15, (0.02,), 0.73),
        ]:
            if neighbors == 15 and rows < 100:
                return
            sizes = sorted({max(neighbors, round(share * rows)) for share in shares})
            settings = [{"min_samples": neighbors, "min_cluster_size": size} for size in sizes]
            yield from self._try("hdbscan", settings, start, start + 0.04)
            if _is_wide(self._data):
                return
            radii = np.quantile(k_distances(self._data.geometry, neighbors), [0.7, 0.8, 0.87, 0.93, 0.98])
            short = sorted({float(f"{radius:.3g}") for radius in radii if radius > 0})
            yield from self._try(
                "dbscan",
                [{"eps": eps, "min_samples": neighbors} for eps in short],
                start + 0.04,
                start + 0.08,
            )

    def _try(
        self, method: str, settings: list[dict[str, Any]], start: float, stop: float
    ) -> list[_Candidate]:
        found, default = [], find_algorithm(method)()
        if default.refusal(self._data.usual_distance):
            return []
        fractions = np.linspace(start, stop, len(settings), endpoint=False)
        for values, done in zip(settings, fractions, strict=True):
            checkpoint(done)
            with portion(done, done):
                result = run(default.with_values(**values), self._data, previous=self._latest)
            self._latest = result
            if 2 <= result.cluster_count <= _MOST_CLUSTERS:
                labels = number_by_first_row(result.labels)
                key = labels.tobytes()
                self._weighed[key] = self._weighed.get(key) or self._judge.weigh(labels)
                found.append(_Candidate(result, labels, self._weighed[key]))
        return found


def is_worth_waiting_for(data: Dataset) -> bool:
    """Whether a quick suggestion may beat k-means. On a wide table that takes communities."""
    return not _is_wide(data) or _is_quick(find_algorithm("leiden")().with_values(resolution=1.0), data)


def _is_wide(data: Dataset) -> bool:
    return not data.is_matrix and data.points.shape[1] > _WIDE


def _with_margin(candidate: _Candidate, agreeing: list[_Candidate]) -> _Candidate:
    """Of the resolutions that do as well on a sample, the middle one, which is likeliest to suit all rows."""
    equals = {
        resolution: each
        for each in agreeing
        if (resolution := each.result.parameters.get("resolution"))
        and each.evidence.merit >= _AS_GOOD * candidate.evidence.merit
    }
    return equals[sorted(equals)[len(equals) // 2]] if candidate in equals.values() else candidate


def _best_counts(candidates: list[_Candidate], count: int) -> list[int]:
    ranked = sorted(candidates, key=lambda candidate: -candidate.evidence.merit)
    return list(dict.fromkeys(candidate.result.cluster_count for candidate in ranked))[:count]


def _agreement(one: Result, other: Result) -> float:
    return agreement_of(Contingency.of(one.labels, other.labels))


def _alike(one: Result, other: Result) -> bool:
    return _agreement(one, other) >= _SAME


def _is_quick(algorithm: Algorithm, data: Dataset) -> bool:
    seconds = algorithm.suited_to(data.usual_distance).cost(*data.points.shape).seconds
    return seconds <= min(_QUICK_SECONDS * max(1, data.points.size / _QUICK_CELLS), _LONGEST_QUICK)


def _for_more_rows(algorithm: Algorithm, ratio: float, columns: int) -> Algorithm:
    """Counts of points grow with the rows, so that they stand for the same densities."""
    values = algorithm.values()
    counts = {
        name: round(values[name] * ratio) for name in ("min_samples", "min_cluster_size") if name in values
    }
    if "min_cluster_size" in counts:
        counts["min_samples"] = min(counts["min_samples"], _MOST_CORE_NEIGHBORS)
    if "resolution" in values:
        return algorithm.with_values(
            resolution=resolution_for_more_rows(values["resolution"], ratio, columns)
        )
    return algorithm.with_values(**counts)


def _reason(candidate: _Candidate, methods: int) -> Text:
    result, evidence = candidate.result, candidate.evidence
    count, distinct = result.cluster_count, int((evidence.distinct >= 0.5).sum())
    if (evidence.by_gap >= 0.8).all():
        parts = [Text("{count} clusters with clear gaps between them.", count=count)]
    elif distinct == count:
        parts = [Text("{count} clusters with dips in density between them.", count=count)]
    elif candidate.is_true_mixture or (evidence.by_bell >= 0.5).all():
        parts = [Text("{count} bell-shaped clusters, some of which overlap.", count=count)]
    elif 2 * distinct >= count or (evidence.by_gap >= 0.8).any():  # Chance alone makes a dip or two.
        parts = [
            Text("{count} clusters, {distinct} of them clearly set off.", distinct=distinct, count=count)
        ]
    elif evidence.distinct.mean() >= 0.3:
        parts = [Text("{count} clusters that overlap, with only shallow dips between them.", count=count)]
    elif evidence.mean_neck > _CLEAR_NECK:
        parts = [Text("{count} clusters that touch, but share few neighbors.", count=count)]
    else:
        parts = [Text("{count} clusters without clear gaps: they merely divide the data.", count=count)]
    if percent := round(100 * result.noise_count / len(result.labels)):
        parts.append(Text("{percent}% is noise.", percent=percent))
    if methods > 1:
        parts.append(Text("{count} methods agree.", count=methods))
    return join(parts)


def _no_groups(candidate: _Candidate) -> Text:
    return Text(
        "No clear groups were found: these {count} clusters merely divide the data.",
        count=candidate.result.cluster_count,
    )
