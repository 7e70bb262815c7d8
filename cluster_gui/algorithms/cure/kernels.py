"""CURE's merging of the two clusters whose representatives are closest.

A cluster is named by its first point. It remembers the nearest cluster at the time it last looked, so every
pair is covered by its younger member, and an entry whose partner has changed is still a lower bound.
"""

import math
from typing import NamedTuple

import numpy as np

from cluster_gui.core.arrays import NOISE, Floats, Ints, as_floats
from cluster_gui.core.progress import checkpoint
from cluster_gui.kernels.distances import TOLERANCE, reduced_distance, reduced_to_block
from cluster_gui.kernels.jit import inline_kernel, kernel
from cluster_gui.kernels.merges import pair_rank, snap
from cluster_gui.kernels.tournament import TOP, Tournament, build_tournament, precedes, set_key

_TERMS_IN_A_CALL = 30_000_000


class _Clusters(NamedTuple):
    """By point, or by the cluster that the point names."""

    owners: Ints  # NOISE once dropped.
    following: Ints  # Members form a chain from `heads`, with the scattered ones first.
    shrunk: Floats  # Where a scattered point's representative is.
    heads: Ints
    lengths: Ints  # Distinct members; 0 once the cluster is gone.
    weights: Floats
    means: Floats
    partners: Ints
    partner_lengths: Ints


class _Roster(NamedTuple):
    """The remaining clusters, packed for a fast scan."""

    places: Ints  # By cluster; the rest is by place.
    clusters: Ints
    means: Floats  # A row for each axis.
    radii: Floats  # No representative is farther from the mean.


class Merge(NamedTuple):
    kept: int
    absorbed: int
    distance: float


class Merging:
    """Distinct `points`, each of which stands for `counts` rows, on their way to fewer clusters."""

    def __init__(self, points: Floats, counts: Ints, representatives: int, shrink: float) -> None:
        self.count = size = len(points)
        self.last = Merge(0, 0, 0.0)
        # An offset would cost the means digits.
        self._origin = np.quantile(points, 0.5, axis=0, method="lower")
        self._points = as_floats(points - self._origin)
        self._most, self._shrink = representatives, shrink
        each = np.arange(size)
        self._clusters = _Clusters(
            owners=each.copy(),
            following=each.copy(),
            shrunk=self._points.copy(),
            heads=each.copy(),
            lengths=np.ones(size, np.int64),
            weights=as_floats(counts),
            means=self._points.copy(),
            partners=each.copy(),
            partner_lengths=np.full(size, -1),  # So that each looks for its nearest cluster first.
        )
        self._roster = _Roster(each.copy(), each.copy(), self._points.T.copy(), np.zeros(size))
        self._queue = build_tournament(np.full(size, -1.0), each)

    @property
    def owners(self) -> Ints:
        """The cluster of each point, or NOISE if it was dropped."""
        return self._clusters.owners

    def remaining(self) -> tuple[Ints, Floats]:
        """The clusters in rising order, and their numbers of rows."""
        clusters = np.flatnonzero(self._clusters.lengths)
        return clusters, self._clusters.weights[clusters]

    def merge_down_to(self, count: int) -> None:
        while self.count > count:
            checkpoint()
            self.count, self.last = _merge(
                self._points,
                self._clusters,
                self._roster,
                self._queue,
                self._most,
                self._shrink,
                self.count,
                count,
            )

    def drop(self, clusters: Ints) -> None:
        self.owners[np.isin(self.owners, clusters)] = NOISE
        for cluster in clusters.tolist():
            self.count -= 1
            _retire(self._clusters.lengths, self._roster, self._queue, cluster, self.count)

    def representatives(self) -> tuple[Floats, Ints]:
        """Their positions, and the cluster of each, in rising order."""
        clusters = self.remaining()[0]
        members, found = self._clusters.heads[clusters], []
        for rank in range(min(self._most, self._clusters.lengths.max())):
            found.append(members[self._clusters.lengths[clusters] > rank])
            members = self._clusters.following[members]
        points = np.concatenate(found)
        points = points[np.argsort(self.owners[points], kind="stable")]
        return self._clusters.shrunk[points] + self._origin, self.owners[points]


@kernel
def _merge(
    points: Floats,
    clusters: _Clusters,
    roster: _Roster,
    queue: Tournament,
    most: int,
    shrink: float,
    count: int,
    goal: int,
) -> tuple[int, Merge]:
    """Toward `goal` clusters. Gives how many are left, and the last merge."""
    lengths, partners, partner_lengths = clusters.lengths, clusters.partners, clusters.partner_lengths
    block, members = np.empty(len(points)), np.empty(len(points), np.int64)
    kept, absorbed, distance, work = 0, 0, 0.0, 0
    while count > goal and work < _TERMS_IN_A_CALL:
        cluster = queue.items[TOP]
        partner = partners[cluster]
        if lengths[partner] == partner_lengths[cluster]:
            kept = min(cluster, partner)
            absorbed = max(cluster, partner)
            distance = math.sqrt(queue.keys[TOP])
            radius = _unite(points, clusters, kept, absorbed, most, shrink, members, block)
            count, cluster, place = count - 1, kept, roster.places[kept]
            roster.radii[place] = radius
            for axis in range(points.shape[1]):
                roster.means[axis, place] = clusters.means[kept, axis]
            _retire(lengths, roster, queue, absorbed, count)
            work += lengths[kept] * min(most, lengths[kept]) * points.shape[1] * 4
        reduced, partner, measured = _nearest(clusters, roster, count, cluster, most, block)
        partners[cluster], partner_lengths[cluster] = partner, lengths[partner]
        set_key(queue, cluster, reduced, pair_rank(cluster, partner))
        work += (count + 4 * measured) * points.shape[1]
    return count, Merge(kept, absorbed, distance)


@kernel
def _retire(lengths: Ints, roster: _Roster, queue: Tournament, cluster: int, last: int) -> None:
    """The cluster in the roster's `last` place takes this one's."""
    place, moved = roster.places[cluster], roster.clusters[last]
    roster.places[moved], roster.clusters[place], roster.radii[place] = place, moved, roster.radii[last]
    for axis in range(len(roster.means)):
        roster.means[axis, place] = roster.means[axis, last]
    lengths[cluster] = 0
    set_key(queue, cluster, math.inf, 0)


@inline_kernel
def _unite(
    points: Floats,
    clusters: _Clusters,
    kept: int,
    absorbed: int,
    most: int,
    shrink: float,
    members: Ints,
    gaps: Floats,
) -> float:
    """Merge, and choose scattered points afresh. Gives the radius of the new representatives."""
    owners, following, shrunk, heads, lengths, weights, means, _, _ = clusters
    size = 0
    for part in (kept, absorbed):
        member = heads[part]
        for _ in range(lengths[part]):
            members[size], owners[member] = member, kept
            member, size = following[member], size + 1
    lengths[kept], weights[kept] = size, weights[kept] + weights[absorbed]
    for axis in range(points.shape[1]):
        means[kept, axis] += (means[absorbed, axis] - means[kept, axis]) * weights[absorbed] / weights[kept]
    for place in range(size):
        gaps[place] = snap(reduced_distance(points, members[place], means, kept, 2.0))
    radius = 0.0
    for rank in range(min(most, size)):
        farthest = rank
        for place in range(rank + 1, size):
            if precedes(-gaps[place], members[place], -gaps[farthest], members[farthest]):
                farthest = place
        chosen = members[farthest]
        members[farthest], gaps[farthest], members[rank] = members[rank], gaps[rank], chosen
        for place in range(rank + 1, size):
            gap = snap(reduced_distance(points, members[place], points, chosen, 2.0))
            gaps[place] = min(gaps[place], gap) if rank else gap
        for axis in range(points.shape[1]):
            shrunk[chosen, axis] = points[chosen, axis] + shrink * (means[kept, axis] - points[chosen, axis])
        radius = max(radius, reduced_distance(shrunk, chosen, means, kept, 2.0))
    heads[kept] = members[0]
    for place in range(size - 1):
        following[members[place]] = members[place + 1]
    return math.sqrt(radius)


@inline_kernel
def _nearest(
    clusters: _Clusters, roster: _Roster, count: int, cluster: int, most: int, block: Floats
) -> tuple[float, int, int]:
    """The squared distance to the nearest cluster, which it is, and how many distances were measured."""
    _, following, shrunk, heads, lengths, _, means, _, _ = clusters
    reduced_to_block(means, cluster, roster.means, 0, count, 2.0, block)
    own, radii = roster.places[cluster], roster.radii
    least, nearest, bound, measured = math.inf, cluster, math.inf, 0
    # Starting beside its own place finds a near cluster early when the rows are sorted.
    for first, last in ((own + 1, count), (0, own)):
        for place in range(np.uint64(first), np.uint64(last)):
            if block[place] > (bound + radii[place]) ** 2:
                continue
            other, reduced, mine = roster.clusters[place], math.inf, heads[cluster]
            for _ in range(min(most, lengths[cluster])):
                theirs = heads[other]
                for _ in range(min(most, lengths[other])):
                    reduced = min(reduced, reduced_distance(shrunk, mine, shrunk, theirs, 2.0))
                    theirs, measured = following[theirs], measured + 1
                mine = following[mine]
            if precedes(snap(reduced), other, least, nearest):
                least, nearest = snap(reduced), other
                bound = (math.sqrt(reduced) + radii[own]) * (1 + TOLERANCE)
    return least, nearest, measured
