"""What sets each cluster apart: its means, raw and standardized, and the F statistic of each feature."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np

from cluster_gui.analysis.memo import once_per_result
from cluster_gui.core.arrays import NOISE, Floats, Ints, as_floats
from cluster_gui.core.progress import checkpoint
from cluster_gui.core.table import Column, Role
from cluster_gui.core.text import Text, language
from cluster_gui.data.dataset import Dataset
from cluster_gui.kernels.labels import cluster_means
from cluster_gui.methods.result import Result

NOTABLE = 0.5  # Standard deviations between a cluster's mean and that of all other rows.
MOST_TRAITS = 3


@dataclass(frozen=True, eq=False)
class Profiles:
    """Tables have a row for each cluster and a column for each feature, in the original units.

    In all but the centers, each value of a category counts as a feature of its own, whose mean is its share.
    """

    features: tuple[str, ...]
    sizes: Ints
    shares: Floats  # Of all rows used, noise included.
    centers: list[
        Column
    ]  # The method's own if it has any, else means and modes. Then comes that of all rows.
    means: Floats
    overall: Floats  # The mean of all rows used.
    standardized: Floats  # A mean's distance from `overall`, in standard deviations of all rows used.
    f: Floats  # One-way ANOVA without the noise. Descriptive only: the clusters were fitted to these values.
    degrees: tuple[int, int]
    explained: Floats  # The share of a feature's variance that lies between the clusters.

    @property
    def ranking(self) -> Ints:
        """The features, those that tell the clusters apart best first."""
        return np.argsort(-self.f, kind="stable")

    @property
    def p(self) -> Floats:
        from scipy.special import fdtrc

        return as_floats(fdtrc(*self.degrees, self.f))

    def statement(self, cluster: int) -> str:
        """The sentence, standing alone."""
        sentence = str(self.sentence(cluster))
        return sentence[0].upper() + sentence[1:] if language() == "en" else sentence

    def sentence(self, cluster: int) -> Text:
        """It reads on from the cluster's name and a colon."""
        if self.shares[cluster] == 1:
            return Text("holds every row.")
        scores = self.standardized[cluster]
        # Against the other rows, since a cluster that holds most rows is always near the overall mean.
        notable = np.abs(scores) >= max(0.05, NOTABLE * (1 - self.shares[cluster]))
        if not notable.any():
            return Text("close to the average on every feature.")
        strongest = np.argsort(-np.abs(scores), kind="stable")[: min(MOST_TRAITS, int(notable.sum()))]
        named = [(self.features[axis], f"{scores[axis]:+.1f}", scores[axis] > 0) for axis in strongest]
        if len(scores) > MOST_TRAITS and notable.all() and np.ptp(np.sign(scores)) == 0:
            leaders = [
                Text("{feature} ({score} sd)", feature=name, score=score) for name, score, _ in named[:2]
            ]
            if scores[0] > 0:
                return Text("high on every feature, above all {features}.", features=leaders)
            return Text("low on every feature, above all {features}.", features=leaders)
        traits = [
            Text("high {feature} ({score} sd)", feature=name, score=score)
            if high
            else Text("low {feature} ({score} sd)", feature=name, score=score)
            for name, score, high in named
        ]
        return Text("{traits}.", traits=traits)


@once_per_result
def profile(result: Result) -> Profiles:
    data, sizes, count = result.data, result.sizes, result.cluster_count
    clustered = result.labels != NOISE
    measured = quantities(data)
    labels, columns = result.labels[clustered], len(measured)
    means, standardized = np.zeros((2, count, columns))
    origin, overall, between, within = np.zeros((4, columns))
    for axis, values_of in enumerate(measured.values()):
        checkpoint(axis / columns)
        values = values_of()
        origin[axis] = values[0]  # So that a large offset costs no digits.
        values -= origin[axis]
        means[:, axis] = cluster_means(as_floats(values[:, None]), result.labels, count)[0][:, 0]
        overall[axis] = values.mean()
        span = 2.0 ** math.frexp(np.abs(values).max())[1]  # The squares of tiny values would vanish.
        values /= span
        offsets = means[:, axis] / span
        standardized[:, axis] = (offsets - values.mean()) / (values.std() or 1.0)
        if count:
            between[axis] = sizes @ (offsets - np.average(offsets, weights=sizes)) ** 2
            within[axis] = ((values[clustered] - offsets[labels]) ** 2).sum()
    degrees = count - 1, len(labels) - count
    with np.errstate(divide="ignore", invalid="ignore"):
        f = (between / degrees[0]) / (within / degrees[1]) if min(degrees) > 0 else np.full(columns, np.nan)
        explained = between / (between + within)
    means, overall = means + origin, overall + origin
    centers = _center_columns(result, means, overall)
    return Profiles(
        tuple(measured),
        sizes,
        sizes / len(data),
        centers,
        means,
        overall,
        standardized,
        f,
        degrees,
        explained,
    )


def quantities(data: Dataset) -> dict[str, Callable[[], Floats]]:
    """By name, how to get each feature's values. A category gives 1 or 0 for each of its values."""
    values_of = lru_cache(maxsize=1)(data.values_of)

    def indicator(feature: str, code: int) -> Floats:
        return as_floats(values_of(feature) == code)

    found: dict[str, Callable[[], Floats]] = {}
    for feature in data.features:
        if levels := data.encoding.levels.get(feature):
            found |= {
                f"{feature} = {name}": partial(indicator, feature, code)
                for code, name in enumerate(levels.names)
            }
        else:
            found[feature] = partial(data.values_of, feature)
    return found


def _center_columns(result: Result, means: Floats, overall: Floats) -> list[Column]:
    data = result.data
    if data.encoding.levels:
        means = data.typical_values(result.labels, result.cluster_count)
        [overall] = data.typical_values(np.zeros(len(data), np.int64), 1)
    own = result.center_values
    cells = data.encoding.cells(np.vstack([means if own is None else own, overall]))
    return [
        Column(name, Role.FEATURE, texts=values)
        if isinstance(values[0], str)
        else Column(name, Role.FEATURE, as_floats(values))
        for name, values in zip(data.features, cells.T, strict=True)
    ]
