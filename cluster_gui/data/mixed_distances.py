"""Distances for categories, and for categories beside numbers."""

from dataclasses import dataclass
from functools import partial
from typing import ClassVar

import numpy as np

from cluster_gui.core.arrays import Flags, Floats, as_floats, as_ints
from cluster_gui.core.errors import UserError
from cluster_gui.core.text import Text, tr
from cluster_gui.data.dataset import Dataset, Distance
from cluster_gui.data.encoding import Encoding
from cluster_gui.data.geometry import Geometry, Need
from cluster_gui.data.lexicons import BLANK, NO_CLASS, Levels, gaps_of
from cluster_gui.data.normed import Normed
from cluster_gui.data.pairwise import LOOKUP_COST, Pairwise
from cluster_gui.kernels.dissimilarities import NO_WEIGHTS, mean_gap_table, relative_table
from cluster_gui.kernels.distances import Norm

_PRESENT = frozenset({"y", "p", "yes", "true", "是", "有", "1"})
_ABSENT = frozenset({"n", "no", "false", "否", "无", "没有", "0", BLANK})
_MANHATTAN = Norm(1.0)


class Gower(Distance):
    """The weighted mean of differences that are scaled by their range, and of mismatches."""

    name = Text("Gower")
    in_data_units = False
    ignores_scale = True
    skips_gaps = True

    def fit(self, data: Dataset) -> Geometry:
        encoding, low = data.encoding, data.points.min(axis=0)
        spans = np.where(encoding.coding.categorical, encoding.steps, data.points.max(axis=0) - low)
        terms = np.divide(encoding.mismatch_weights, spans, out=np.zeros(len(spans)), where=spans > 0)
        shares = _shares(encoding)
        if (gaps := _gaps(data)) is None:
            return Normed.over(data.points, _MANHATTAN, partial(_stretched, low, terms / shares.sum()))

        def measure(these: Floats, those: Floats) -> Floats:
            return mean_gap_table(these, those, terms, shares, False)

        return Pairwise.measuring(np.where(gaps, np.inf, data.points), measure, self.pair_cost(len(terms)))


class Hamming(Distance):
    """The share of the features in which two rows differ."""

    name = Text("Hamming")
    offers = Need.DISSIMILARITIES
    in_data_units = False
    ignores_scale = True

    def fit(self, data: Dataset) -> Geometry:
        encoding = data.encoding
        if encoding.coding.categorical.all() and _gaps(data) is None:  # Then it is a norm.
            return Gower().fit(data)
        shares = _shares(encoding)

        def measure(these: Floats, those: Floats) -> Floats:
            return mean_gap_table(these, those, encoding.mismatch_weights, shares, True)

        return Pairwise.measuring(data.points, measure, self.pair_cost(len(shares)))

    def pair_cost(self, columns: int) -> int:
        return LOOKUP_COST + 3 * columns


class Jaccard(Distance):
    """Of the things that either row has, the share that only one has."""

    name = Text("Jaccard", context="distance")
    offers = Need.DISSIMILARITIES
    in_data_units = False
    ignores_scale = True

    def fit(self, data: Dataset) -> Pairwise:
        encoding = data.encoding
        if not all(stage.reversible for stage in encoding.stages):
            raise UserError(
                tr(
                    "The Jaccard distance asks what is present, "
                    "which components and per-row values do not tell."
                )
            )
        weights = encoding.weights[encoding.coding.starts]
        things = {encoding.place_of(name): _things(levels) for name, levels in encoding.levels.items()}
        amounts = np.flatnonzero([place not in things for place in range(len(weights))])

        def presence(points: Floats) -> Floats:
            values = encoding.decode(points)
            had = [
                table[as_ints(values[:, place].round())] * weights[place] for place, table in things.items()
            ]
            return as_floats(np.hstack([(values[:, amounts] != 0) * weights[amounts], *had]))

        def measure(these: Floats, those: Floats) -> Floats:
            ratios = relative_table(presence(these), presence(those), NO_WEIGHTS)  # Bray and Curtis's.
            return 2 * ratios / (1 + ratios)

        return Pairwise.measuring(data.points, measure, self.pair_cost(len(weights)))

    def pair_cost(self, columns: int) -> int:
        return 2 * LOOKUP_COST + 3 * columns


@dataclass(frozen=True)
class VDM(Distance):
    """Zhou's MinkovDM: the Minkowski distance, with each category standing for its shares of the classes."""

    name = Text("Value difference (VDM)")
    in_data_units = False
    needs_classes = True
    settings: ClassVar[tuple[str, ...]] = ("p",)

    def fit(self, data: Dataset) -> Normed:
        encoding, coding = data.encoding, data.encoding.coding
        if coding.counts and (data.classes is None or (data.classes == NO_CLASS).all()):
            raise UserError(tr("The VDM distance needs known classes. Choose a class column."))
        factors = encoding.factors(self.p)
        blocks = []
        for feature in coding.counts:
            axes = slice(coding.starts[feature], coding.starts[feature] + coding.widths[feature])
            if weight := encoding.weights[axes.start]:
                shares = _class_shares(data, encoding.features[feature])
                by_axis = shares if coding.widths[feature] > 1 else shares[-1:] - shares[:1]
                blocks.append((axes, by_axis * weight ** (1 / self.p) / encoding.steps[axes.start]))

        def to_shares(points: Floats) -> Floats:
            numbers = (points * factors)[:, ~coding.categorical]
            return np.hstack([numbers, *(points[:, axes] @ block for axes, block in blocks)])

        return Normed.over(data.points, Norm(self.p), to_shares)


def _stretched(origin: Floats, factors: Floats, points: Floats) -> Floats:
    return (points - origin) * factors


def _gaps(data: Dataset) -> Flags | None:
    """For each point and axis, whether it is a gap that is to be skipped; None if there is none."""
    if data.preparation.missing != "keep" or data.preparation.components:
        return None
    gaps = np.column_stack([gaps_of(data.table.by_name[name].take(data.rows)) for name in data.features])
    return gaps.repeat(data.encoding.coding.widths, axis=1) if gaps.any() else None


def _things(levels: Levels) -> Flags:
    """What each value has. A yes/no column is one thing; in any other, each value is a thing of its own."""
    words = np.array([name.casefold() for name in levels.names])
    present, absent = np.isin(words, list(_PRESENT)), np.isin(words, list(_ABSENT))
    if (present | absent).all() or (present.any() and absent.any() and not levels.numeric):
        return present[:, None]
    return np.diag(~absent)


def _class_shares(data: Dataset, feature: str) -> Floats:
    """For each value, less those of all rows, so that a value without a known class lies in the middle."""
    assert data.classes is not None
    known = data.classes != NO_CLASS
    counts = np.zeros((len(data.encoding.levels[feature].names), len(data.class_names)))
    np.add.at(counts, (as_ints(data.values_of(feature)[known]), data.classes[known]), 1)
    totals = counts.sum(axis=1, keepdims=True)
    return as_floats(np.where(totals > 0, counts / totals.clip(1) - counts.sum(axis=0) / counts.sum(), 0.0))


def _shares(encoding: Encoding) -> Floats:
    """Each feature's weight, shared out among its axes."""
    return as_floats(encoding.weights / encoding.coding.widths.repeat(encoding.coding.widths))
