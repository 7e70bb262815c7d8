"""HDBSCAN's condensed tree of clusters, and the choice among them by excess of mass."""

import math
from typing import NamedTuple

import numpy as np

from cluster_gui.core.arrays import NOISE, Flags, Floats, Ints
from cluster_gui.kernels.distances import TOLERANCE
from cluster_gui.kernels.jit import kernel
from cluster_gui.kernels.merges import HEIGHT, LEFT, RIGHT, SIZE, snap

WHOLE = 0  # The cluster of all points, which is never chosen.


class Condensed(NamedTuple):
    """Clusters in order of birth, so that a parent precedes its children. λ is 1 / height."""

    parents: Ints
    births: Ints  # The row of the linkage matrix at which it parts from its parent.
    sizes: Ints
    stabilities: Floats  # Over its points, the sum of λ on leaving it minus λ at its birth.
    homes: Ints  # For each point, the last cluster that it is in.
    exits: Floats  # For each point, the height at which it leaves that cluster.


@kernel
def condense(tree: Floats, min_size: int) -> Condensed:
    """Undo the merges from the top. Parts smaller than `min_size` drop out of their cluster as loose points.

    Merges of equal height form one level and are undone together. A point that bridges two clusters has
    equal edges to both; as in scikit-learn, it stays with the one that it merged with first.
    """
    count = len(tree) + 1
    large_parts = np.zeros(count - 1, np.int64)  # That a merge and those below it on its level fall into.
    for row in range(count - 1):
        for side in range(LEFT, RIGHT + 1):
            below = int(tree[row, side]) - count
            if below >= 0:
                level = snap(tree[below, HEIGHT]) == snap(tree[row, HEIGHT])
                large_parts[row] += large_parts[below] if level else int(tree[below, SIZE] >= min_size)
    most = 2 * (count // min_size) + 1
    parents, births, sizes = np.zeros(most, np.int64), np.zeros(most, np.int64), np.zeros(most, np.int64)
    stabilities, sizes[WHOLE], clusters = np.zeros(most), count, 1
    homes, exits = np.zeros(2 * count - 1, np.int64), np.full(2 * count - 1, math.nan)  # For each node.
    for row in range(count - 2, -1, -1):
        home, height = homes[count + row], tree[row, HEIGHT]
        for side in range(LEFT, RIGHT + 1):
            node = int(tree[row, side])
            homes[node], exits[node], below = home, exits[count + row], node - count
            if not math.isnan(exits[node]):
                continue
            if below >= 0 and snap(tree[below, HEIGHT]) == snap(height):
                large_parts[below] = large_parts[row]
                continue
            size = int(tree[below, SIZE]) if below >= 0 else 1
            if size < min_size:
                exits[node] = height
            elif large_parts[row] > 1:
                parents[clusters], births[clusters], sizes[clusters], homes[node] = home, row, size, clusters
                clusters += 1
            else:
                continue
            stabilities[home] += size * (1.0 / height - (1.0 / tree[births[home], HEIGHT] if home else 0.0))
        for side in range(LEFT, RIGHT + 1):
            node, sibling = int(tree[row, side]), int(tree[row, LEFT + RIGHT - side])
            if homes[sibling] != home and not math.isnan(exits[node]):
                homes[node] = homes[sibling]
    return Condensed(
        parents[:clusters],
        births[:clusters],
        sizes[:clusters],
        stabilities[:clusters],
        homes[:count],
        exits[:count],
    )


@kernel
def weigh(parents: Ints, stabilities: Floats) -> tuple[Floats, Flags]:
    """For each cluster, the greatest total stability to be had below it, and whether its own is as great."""
    below, kept = np.zeros(len(parents)), np.zeros(len(parents), np.bool_)
    for cluster in range(len(parents) - 1, WHOLE, -1):
        kept[cluster] = stabilities[cluster] >= below[cluster] * (1.0 - TOLERANCE)
        below[parents[cluster]] += max(stabilities[cluster], below[cluster])
    return below, kept


@kernel
def highest_kept(parents: Ints, kept: Flags) -> Ints:
    """For each cluster, the highest kept one among itself and its ancestors, or NOISE."""
    chosen = np.full(len(parents), NOISE)
    for cluster in range(WHOLE + 1, len(parents)):
        above = chosen[parents[cluster]]
        chosen[cluster] = cluster if above == NOISE and kept[cluster] else above
    return chosen
