"""Whether a column differs between the clusters, by the test that suits it. The noise is left out."""

import math
from enum import Enum
from typing import NamedTuple

import numpy as np

from cluster_gui.analysis.attributes import Attribute, Form
from cluster_gui.analysis.profiles import Averages, Crossing, Portrait, Tallies
from cluster_gui.core.arrays import NOISE, Floats
from cluster_gui.core.text import Text
from cluster_gui.methods.result import Result

HEAVY_SKEW = 2.0  # Beyond this skewness a few rows decide the means, so ranks are compared.
# Cochran's rule for when chi-square's p can be trusted.
_SMALL_COUNT, _MOST_SMALL_CELLS = 5, 0.2


class Method(Enum):
    """A test's statistic and name."""

    ANOVA = "F", Text("One-way ANOVA")
    RANKS = "H", Text("Kruskal-Wallis test")
    CHI_SQUARE = "χ²", Text("Chi-square test")


class Difference(NamedTuple):
    method: Method
    statistic: float  # NaN if there is nothing to compare.
    degrees: tuple[int, ...]
    rough: bool = False  # The expected counts are too small for an exact p.

    @property
    def p(self) -> float:
        from scipy.special import chdtrc, fdtrc

        return float((fdtrc if self.method is Method.ANOVA else chdtrc)(*self.degrees, self.statistic))


def difference(result: Result, portrait: Portrait) -> Difference:
    attribute = portrait.attribute
    if isinstance(portrait, Tallies):
        return _ranks(result, attribute) if attribute.ordered else _chi_square(portrait.tallies[:-1])
    assert isinstance(portrait, Averages)
    if attribute.form is Form.FLAG:
        ones = np.nan_to_num(portrait.means * portrait.counts).round()
        return _chi_square(np.column_stack([ones, portrait.counts - ones])[:-1])
    if attribute.ordered or abs(portrait.skewness) > HEAVY_SKEW:
        return _ranks(result, attribute)
    groups, (between, within) = int(np.count_nonzero(portrait.counts[:-1])), portrait.squares
    degrees = groups - 1, int(portrait.counts[:-1].sum()) - groups
    with np.errstate(divide="ignore", invalid="ignore"):
        f = np.divide(between, within) * degrees[1] / degrees[0] if min(degrees) > 0 else math.nan
    return Difference(Method.ANOVA, float(f), degrees)


def _chi_square(counts: Floats) -> Difference:
    crossing = Crossing.of(counts)
    rough = bool(crossing.degrees) and (crossing.expected < _SMALL_COUNT).mean() > _MOST_SMALL_CELLS
    return Difference(Method.CHI_SQUARE, crossing.statistic, (crossing.degrees,), bool(rough))


def _ranks(result: Result, attribute: Attribute) -> Difference:
    """With ties, H is n - 1 times the share of the ranks' variance that lies between the clusters."""
    values = attribute.at(result.data)
    used = np.isfinite(values) & (result.labels != NOISE)
    _, places, ties = np.unique(values[used], return_inverse=True, return_counts=True)
    ranks = (np.cumsum(ties) - ties / 2 - len(places) / 2)[places]  # Around 0.
    sizes, sums = np.bincount(result.labels[used]), np.bincount(result.labels[used], ranks)
    degrees = int(np.count_nonzero(sizes)) - 1
    if degrees < 1 or len(ties) < 2:
        return Difference(Method.RANKS, math.nan, (0,))
    between = (np.square(sums) / np.maximum(sizes, 1)).sum()
    return Difference(Method.RANKS, float((len(ranks) - 1) * between / np.square(ranks).sum()), (degrees,))
