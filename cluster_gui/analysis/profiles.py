"""What each cluster is like, in the table's own values and on all of its columns."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from cluster_gui.analysis.attributes import Attribute, Form, attributes_of
from cluster_gui.analysis.memo import once_per_result
from cluster_gui.core.arrays import NOISE, Flags, Floats, Ints, as_floats, as_ints
from cluster_gui.core.dates import format_days
from cluster_gui.core.readable import brief
from cluster_gui.core.sheet import percent
from cluster_gui.core.table import Column, Role
from cluster_gui.core.text import Text, tr
from cluster_gui.data.lexicons import NO_CLASS
from cluster_gui.kernels.moments import cluster_moments
from cluster_gui.methods.result import Result

ALL_ROWS = -1  # In place of a cluster.
NOTABLE = 0.2  # Standard deviations from the other rows: what Cohen calls a small effect.
_BEYOND_CHANCE = 3.0  # Standard errors, for a column that was not clustered on.
_BESIDE_FEATURES = 1 / 3  # Of the strongest feature's effect: what another column needs to displace one.
_ABSENCE = 0.5  # What a cluster lacks says less of it than what it has.
_FEWEST_FOR_A_FLAG = 20  # Among fewer rows, zeros and ones may well be coordinates.
_MOST_LEVELS = 50  # Rarer values are pooled.
_MOST_TALLIES = 2_000_000  # Of one category over all clusters.
_DAYS_FOR_MONTHS = 150  # Dates with a greater standard deviation are given without the day.


@dataclass(frozen=True, eq=False)
class Portrait:
    """One column in each cluster. Arrays end in an entry for ALL_ROWS, which includes the noise."""

    attribute: Attribute
    counts: Floats  # Of the rows that have a value.

    @property
    def name(self) -> str:
        return self.attribute.name

    @property
    def clustered(self) -> bool:
        return self.attribute.clustered

    @property
    def explained(self) -> float:
        """From 0 to 1, how well it tells the clusters apart; NaN if that is undefined."""
        raise NotImplementedError

    @property
    def quantities(self) -> list["Quantity"]:
        raise NotImplementedError


@dataclass(frozen=True, eq=False)
class Averages(Portrait):
    """Of amounts, dates or flags."""

    means: Floats
    deviations: Floats  # Of the sample, dividing by n - 1.
    scores: Floats  # A mean's distance from that of all rows, in their standard deviations.
    skewness: float

    @cached_property
    def explained(self) -> float:
        """The share of the variance that lies between the clusters."""
        between, within = self.squares
        return between / (between + within) if between + within > 0 else math.nan

    @cached_property
    def squares(self) -> tuple[float, float]:
        """The sums of squares between and within the clusters, in units of the variance."""
        present = np.flatnonzero(self.counts[:-1])
        if len(present) < 2 or not self.deviations[-1] > 0:
            return math.nan, math.nan
        counts, scores, known = self.counts[present], self.scores[present], self.counts[-1]
        between = counts @ np.square(scores - counts @ scores / counts.sum())
        within = np.nansum((counts - 1) * np.square(self.deviations[present] / self.deviations[-1]))
        return float(between), float(within * known / (known - 1))

    @property
    def quantities(self) -> list["Quantity"]:
        return [Quantity(self, None, self.means, self.scores)]

    def write(self, value: float, finer: float = 1.0) -> str:
        """With the digits that matter for this column, or for one that varies `finer` times less."""
        spread = self.deviations[-1] / finer
        if self.attribute.form is Form.FLAG:
            return percent(value)
        if self.attribute.form is Form.DATE and math.isfinite(value):
            day = format_days(value if spread < 1 else round(value))
            return day[: len("2000-01" if spread > _DAYS_FOR_MONTHS else "2000-01-01 00:00")]
        return brief(float(value), spread)


@dataclass(frozen=True, eq=False)
class Tallies(Portrait):
    """Of a category."""

    levels: Sequence[str | Text]  # In their order if they have one, else the commonest first.
    tallies: Floats  # By cluster and level.

    @cached_property
    def shares(self) -> Floats:
        with np.errstate(invalid="ignore"):
            return np.asarray(self.tallies / self.counts[:, None])

    @cached_property
    def explained(self) -> float:
        """The square of Cramér's V."""
        return Crossing.of(self.tallies[:-1]).explained

    @cached_property
    def quantities(self) -> list["Quantity"]:
        spreads = np.sqrt(self.shares[-1] * (1 - self.shares[-1]))
        scores = (self.shares - self.shares[-1]) / np.where(spreads > 0, spreads, 1.0)
        return [Quantity(self, *each) for each in zip(self.levels, self.shares.T, scores.T, strict=True)]


class Crossing(NamedTuple):
    """Pearson's chi-square of a table of counts, without its empty lines."""

    statistic: float
    degrees: int
    explained: float
    expected: Floats

    @classmethod
    def of(cls, counts: Floats) -> "Crossing":
        counts = counts[counts.any(axis=1)][:, counts.any(axis=0)]
        if min(counts.shape) < 2:
            return cls(math.nan, 0, math.nan, counts)
        expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
        statistic = float((np.square(counts - expected) / expected).sum())
        degrees = (counts.shape[0] - 1) * (counts.shape[1] - 1)
        return cls(statistic, degrees, statistic / counts.sum() / (min(counts.shape) - 1), expected)


class Quantity(NamedTuple):
    """One figure for each cluster and ALL_ROWS: a column's mean, or the share of one of its values."""

    portrait: Portrait
    level: str | Text | None
    means: Floats
    scores: Floats

    @property
    def name(self) -> str:
        if self.level is None:
            return self.portrait.name
        return tr("{column}: {value}", column=self.portrait.name, value=self.level)

    @property
    def is_share(self) -> bool:
        return self.portrait.attribute.form in (Form.FLAG, Form.CATEGORY)

    def cell(self, cluster: int) -> str:
        mean = self.means[cluster]
        return self.portrait.write(mean) if isinstance(self.portrait, Averages) else percent(mean)


@dataclass(frozen=True, eq=False)
class Profiles:
    sizes: Ints
    shares: Floats  # Of all rows used, noise included.
    portraits: Sequence[Portrait]  # In the table's order.

    @cached_property
    def ranking(self) -> list[Portrait]:
        """Those that tell the clusters apart best come first."""
        return sorted(self.portraits, key=lambda each: -each.explained if each.explained >= 0 else 1)

    @property
    def features(self) -> list[str]:
        """The names of the columns that were clustered on, in the same order."""
        return [portrait.name for portrait in self.ranking if portrait.clustered]

    @cached_property
    def quantities(self) -> list[Quantity]:
        return [quantity for portrait in self.portraits for quantity in portrait.quantities]

    @cached_property
    def strengths(self) -> Floats:
        """By quantity and cluster, how far it lies from the other rows; 0 if that is not worth a word."""
        if not (listed := self.quantities):
            return np.zeros((0, len(self.sizes)))
        counts = np.array([each.portrait.counts for each in listed])
        scores = np.array([each.scores[:-1] for each in listed])
        shares = np.flatnonzero([each.is_share for each in listed])
        if len(shares):  # Cohen's h, or two rows with a rare value would outweigh all else.
            angles = 2 * np.arcsin(np.sqrt(np.clip([listed[each].means for each in shares], 0, 1)))
            rises = angles[:, :-1] - angles[:, -1:]
            scores[shares] = np.where(rises > 0, rises, _ABSENCE * rises)
        # A category is told by what its rows are, and not by what they are not.
        told = np.array([each.level is None for each in listed])[:, None] | (scores > 0)
        told[[isinstance(each.level, Text) for each in listed]] = False
        with np.errstate(divide="ignore", invalid="ignore"):
            # Against the other rows, since a cluster that holds most rows is always near the overall mean.
            others = 1 - counts[:, :-1] / counts[:, -1:]
            strengths, errors = np.abs(scores) / others, np.abs(scores) * np.sqrt(counts[:, :-1] / others)
        chance = max(_BEYOND_CHANCE, math.sqrt(2 * math.log(len(listed))) + 1)
        notable = (
            told & (others > 0) & (strengths >= NOTABLE) & (self._clustered[:, None] | (errors >= chance))
        )
        return np.where(notable, strengths, 0.0)

    def traits(self, cluster: int, most: int) -> list[Quantity]:
        """What sets the cluster apart: features, and then at least one other column if any does."""
        strengths = self.strengths[:, cluster]
        own = self._strongest(np.where(self._clustered, strengths, 0), most)
        least = _BESIDE_FEATURES * strengths[self._clustered].max() if len(own) == most else 0
        others = self._strongest(np.where(self._clustered | (strengths < least), 0, strengths), most)
        return [*own[: most - 1 if others else most], *others][:most]

    def _strongest(self, strengths: Floats, most: int) -> list[Quantity]:
        """Each of another column."""
        found: dict[Portrait, Quantity] = {}
        for place in np.argsort(-strengths, kind="stable")[: np.count_nonzero(strengths)]:
            found.setdefault(self.quantities[place].portrait, self.quantities[place])
            if len(found) == most:
                break
        return list(found.values())

    @cached_property
    def _clustered(self) -> Flags:
        return np.array([each.portrait.clustered for each in self.quantities], np.bool_)


@once_per_result
def profile(result: Result) -> Profiles:
    """It calls kernels. What is left to compute in its answer is quick."""
    portraits = []
    for attribute in attributes_of(result.data):
        portrait = (_tally if attribute.form is Form.CATEGORY else _average)(attribute, result)
        if attribute.clustered or _varies(portrait):
            portraits.append(portrait)
    profiles = Profiles(result.sizes, result.sizes / len(result.data), portraits)
    _ = profiles.strengths
    return profiles


def _average(attribute: Attribute, result: Result) -> Portrait:
    values = attribute.at(result.data)
    found, skewness, binary = cluster_moments(values, as_ints(result.labels), result.cluster_count)
    counts, means, deviations, scores = found
    if binary and attribute.form is Form.AMOUNT and counts[-1] >= _FEWEST_FOR_A_FLAG and deviations[-1]:
        attribute = replace(attribute, form=Form.FLAG)
    return Averages(attribute, counts, means, deviations, scores, skewness)


def _tally(attribute: Attribute, result: Result) -> Portrait:
    codes, count = attribute.values[result.rows], result.cluster_count
    totals = np.bincount(codes - NO_CLASS, minlength=len(attribute.levels) + 1)[1:]
    most = min(_MOST_LEVELS, max(2, _MOST_TALLIES // (count + 1)), int(np.count_nonzero(totals)))
    kept = np.argsort(-totals, kind="stable")[:most]
    kept = np.sort(kept) if attribute.ordered else kept
    levels: list[str | Text] = [attribute.levels[code] for code in kept]
    if np.count_nonzero(totals) > most:
        levels.append(Text("others"))
    # After the levels comes a place for the gaps, and before the clusters one for the noise.
    places = np.append(np.full(len(totals), most), len(levels))
    places[kept] = np.arange(most)
    width = len(levels) + 1
    cells = np.bincount((result.labels - NOISE) * width + places[codes], minlength=(count + 1) * width)
    crossed = cells.reshape(-1, width)[:, :-1]
    tallies = as_floats(np.vstack([crossed[1:], crossed.sum(axis=0)]))
    return Tallies(attribute, tallies.sum(axis=1), levels, tallies)


def _varies(portrait: Portrait) -> bool:
    if isinstance(portrait, Averages):
        return bool(portrait.deviations[-1] > 0)
    return len(portrait.quantities) > 1


def has_transformed_centers(result: Result) -> bool:
    """Whether the centers were converted back through a transform, and so are no plain means."""
    data = result.data
    return (
        result.center_values is not None and data.encoding.reversible and data.preparation.transform != "none"
    )


@once_per_result
def center_columns(result: Result) -> list[Column]:
    """Each feature at the method's own centers, else at the means and modes. Then comes that of all rows."""
    data = result.data
    if data.is_matrix:
        return []
    own = result.center_values
    centers = data.typical_values(result.labels, result.cluster_count) if own is None else own
    overall = data.typical_values(np.zeros(len(data), np.int64), 1)[0]
    if has_transformed_centers(result):  # A geometric mean would look low beside an arithmetic one.
        bent = [data.preparation.transform_of(data.table.find(name)) != "none" for name in data.features]
        overall[bent] = data.encoding.decode(np.nanmean(data.points, axis=0))[bent]
    cells = data.encoding.cells(np.vstack([centers, overall]))
    return [
        Column(name, Role.FEATURE, texts=values)
        if isinstance(values[0], str)
        else Column(name, Role.FEATURE, as_floats(values))
        for name, values in zip(data.features, cells.T, strict=True)
    ]
