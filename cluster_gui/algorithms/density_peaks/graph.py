"""The decision graph of density-peak clustering, and the choice of centers on it."""

from typing import NamedTuple, Self

import numpy as np

from cluster_gui.core.arrays import NOISE, UNREAD, Floats, Ints, as_floats
from cluster_gui.core.progress import checkpoint, portion
from cluster_gui.data.geometry import Geometry
from cluster_gui.kernels.distances import TOLERANCE
from cluster_gui.kernels.jit import kernel
from cluster_gui.kernels.merges import snapped
from cluster_gui.kernels.search.peaks import NO_PARENT

_KEPT_BITS = 32  # Densities are rounded to these, so that the order of a sum breaks no tie.


class Decision(NamedTuple):
    peaks: Ints  # In falling order of density times delta.
    labels: Ints


class Graph(NamedTuple):
    """By row. Of two equally dense points, the lower row counts as the denser."""

    density: Floats
    delta: Floats
    parent: Ints  # The nearest denser point, or NO_PARENT.
    by_density: Ints  # The rows, densest first.

    @classmethod
    def of(cls, geometry: Geometry, cutoff: float, gaussian: bool) -> Self:
        firsts, groups, counts = geometry.distinct()
        search = geometry.take(firsts).search()
        with portion(0.0, 0.8):
            density = _rounded(search.densities(counts, cutoff, gaussian))[groups]
        by_density, ranks = np.argsort(-density, kind="stable"), np.empty(len(geometry), np.int64)
        ranks[by_density] = np.arange(len(geometry))
        delta, parent = np.zeros(len(geometry)), firsts[groups]
        with portion(0.8, 1.0):
            delta[firsts], denser = search.nearest_denser(ranks[firsts])
        parent[firsts] = firsts[denser]
        top = by_density[0]
        delta[top], parent[top] = geometry.between([top]).max(), NO_PARENT
        return cls(density, delta, parent, by_density)

    def top(self, k: int) -> Decision:
        """The `k` greatest products; a duplicate of a denser point is never among them."""
        rows = np.flatnonzero((self.delta > 0) | (self.parent == NO_PARENT))
        if k < len(rows):
            products = self.density[rows] * self.delta[rows]
            rows = rows[products >= np.partition(products, -k)[-k] * (1 - TOLERANCE)]
        return self._decide(self._by_product(rows)[:k], np.empty(0, np.int64))

    def boxed(self, min_density: float, min_delta: float) -> Decision:
        apart = self.delta > min_delta * (1 + TOLERANCE)
        dense = self.density >= min_density * (1 - TOLERANCE)
        return self._decide(self._by_product(np.flatnonzero(apart & dense)), np.flatnonzero(apart & ~dense))

    def corner_around(self, peaks: Ints) -> tuple[float, float]:
        """The minimums of a box that holds these peaks with some room, but no more points than it must."""
        density, delta = self.density[peaks].min(), self.delta[peaks].min()
        next_delta = self.delta[self.delta < delta].max(initial=0.0)
        min_delta = (delta + next_delta) / 2
        next_density = self.density[(self.delta > min_delta) & (self.density < density)].max(initial=0.0)
        return float((density + next_density) / 2), float(min_delta)

    def without_halo(self, decision: Decision, geometry: Geometry, cutoff: float) -> Decision:
        """A cluster that is all halo, its peak included, is no cluster."""
        peaks, labels = decision
        rows = np.flatnonzero((labels != NOISE) & ((self.delta > 0) | (self.parent == NO_PARENT)))
        if not len(rows):
            return decision
        borders = np.zeros(len(peaks))
        by_point = geometry.take(rows).search().border_densities(self.density[rows], labels[rows], cutoff)
        np.maximum.at(borders, labels[rows], by_point)
        core = (labels != NOISE) & (self.density >= borders[labels])
        kept = np.bincount(labels[core], minlength=len(peaks)) > 0
        return Decision(peaks[kept], np.where(core, np.cumsum(kept)[labels] - 1, NOISE))

    def _by_product(self, rows: Ints) -> Ints:
        return rows[np.argsort(-snapped(self.density[rows] * self.delta[rows]), kind="stable")]

    def _decide(self, peaks: Ints, outliers: Ints) -> Decision:
        checkpoint()
        labels = np.full(len(self.delta), UNREAD)
        labels[peaks], labels[outliers] = np.arange(len(peaks)), NOISE
        _follow_parents(self.by_density, self.parent, labels)
        return Decision(peaks, labels)


def _rounded(densities: Floats) -> Floats:
    fractions, exponents = np.frexp(densities)
    return as_floats(np.ldexp(np.round(np.ldexp(fractions, _KEPT_BITS)), exponents - _KEPT_BITS))


@kernel
def _follow_parents(by_density: Ints, parents: Ints, labels: Ints) -> None:
    """Each point that is still UNREAD takes the label of its parent, which comes earlier in `by_density`."""
    for point in by_density:
        if labels[point] == UNREAD:
            labels[point] = NOISE if parents[point] == NO_PARENT else labels[parents[point]]
