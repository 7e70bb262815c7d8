"""Ward's merges in many columns: in each round, every two clusters that are each other's nearest merge.

A union is never nearer to a third cluster than its nearer part was. So these are the textbook's merges in
another order, and only clusters whose nearest has merged must look again, which they do together.
"""

import math

import numpy as np

from cluster_gui.core.arrays import AnyArray, Floats, Ints
from cluster_gui.core.progress import checkpoint
from cluster_gui.kernels.distances import EUCLIDEAN
from cluster_gui.kernels.jit import borrowing_kernel
from cluster_gui.kernels.linkage.linkages import Clusters, ward_factor
from cluster_gui.kernels.merges import Merges, snap
from cluster_gui.kernels.pairs.products import ProductPairs
from cluster_gui.kernels.pairs.tiles import SHUT, Band, Tile, cross, gate_for, measured, passing
from cluster_gui.kernels.tournament import precedes

_UNSEEN = -1
_MOST_LOOKS = 8  # For each cluster. Where nearly all distances tie, a round merges too few to be worth it.
_LEAST_LOOKS = 50  # A round costs as much as these, however few look.
_SLACK = np.float32(1.00001)  # Covers ties, and the rounding of a gate in single precision.


def merge_in_rounds(clusters: Clusters, merges: Merges, done: int, few: int) -> tuple[Clusters, int]:
    """Merge toward `few` clusters, whose centers lie around 0. Gives the rest, and the merges so far."""
    firsts, sizes, centers = clusters  # In the order of their first rows, as they stay.
    nearest, costs = np.full(len(sizes), _UNSEEN), np.empty(len(sizes))
    looks_left = _MOST_LOOKS * len(sizes)
    while len(sizes) > few and looks_left > 0:
        checkpoint(0.9 * done / len(merges.heights))
        looking = np.flatnonzero(nearest == _UNSEEN)
        _look(Clusters(firsts, sizes, centers), looking, nearest, costs)
        looks_left -= max(len(looking), _LEAST_LOOKS)
        everyone = np.arange(len(sizes))
        kept = np.flatnonzero((nearest[nearest] == everyone) & (everyone < nearest))
        gone, made = nearest[kept], slice(done, done + len(kept))
        merges.these[made], merges.those[made], merges.heights[made] = (
            firsts[kept],
            firsts[gone],
            np.sqrt(costs[kept]),
        )
        done += len(kept)
        sizes[kept] += sizes[gone]
        centers[kept] += (centers[gone] - centers[kept]) * (sizes[gone] / sizes[kept])[:, None]
        merged, stays = np.zeros(len(sizes), np.bool_), np.ones(len(sizes), np.bool_)
        merged[kept] = merged[gone] = True
        stays[gone] = False
        nearest = np.where(merged[nearest], _UNSEEN, (np.cumsum(stays) - 1)[nearest])[stays]
        firsts, sizes, centers, costs = firsts[stays], sizes[stays], centers[stays], costs[stays]
    return Clusters(firsts, sizes, centers), done


def _look(clusters: Clusters, looking: Ints, nearest: Ints, costs: Floats) -> None:
    """Find the nearest to each cluster that is `looking`, and the square of Ward's distance to it."""
    _, sizes, centers = clusters
    pairs = ProductPairs(centers, EUCLIDEAN, briefly=True)
    bands, halves = pairs.bands(np.arange(len(sizes))), (0.5 / sizes).astype(np.float32)
    costs[looking] = math.inf

    def visit(these: Band, those: Band) -> None:
        _offer_clusters(pairs.tile(these, those), sizes, halves[those.span], nearest, costs)

    cross(pairs, looking, bands, visit)


@borrowing_kernel
def _offer_clusters(tile: Tile, sizes: Floats, halves: AnyArray, nearest: Ints, costs: Floats) -> None:
    """Ward's factor for two clusters is 1 over the sum of their `halves`, which are 1 / (2 size)."""
    for row, own in enumerate(tile.these):
        gate, half = gate_for(tile, costs[own]) * _SLACK, np.float32(0.5 / sizes[own])
        for column in range(np.uint64(len(halves))):
            tile.gates[column] = gate * (half + halves[column])
        for hit in range(passing(tile, row, SHUT)):
            column = tile.passed[hit]
            other = tile.those[column]
            if other != own and tile.bounds[row, column] <= gate * (half + halves[column]):
                cost = measured(tile, row, column) * ward_factor(sizes[own], sizes[other])
                if nearest[own] == _UNSEEN or precedes(
                    snap(math.sqrt(cost)), other, snap(math.sqrt(costs[own])), nearest[own]
                ):
                    nearest[own], costs[own] = other, cost
                    gate = gate_for(tile, cost) * _SLACK
