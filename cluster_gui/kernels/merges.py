"""A hierarchy as the list of its merges, and as SciPy's linkage matrix."""

from typing import NamedTuple

import numpy as np

from cluster_gui.core.arrays import UNREAD, Floats, Ints
from cluster_gui.core.progress import checkpoint
from cluster_gui.kernels.jit import inline_kernel, kernel
from cluster_gui.kernels.labels import find_root, number_by_first_row

LEFT, RIGHT, HEIGHT, SIZE = range(4)  # The columns of a linkage matrix.
_MERGES_AT_ONCE = 200_000  # About 50 ms.
_SPLITTER = 2.0**16 + 1


class Merges(NamedTuple):
    """Merge i joins the clusters that hold the rows `these[i]` and `those[i]`."""

    these: Ints
    those: Ints
    heights: Floats


def empty_merges(count: int) -> Merges:
    return Merges(np.zeros(count, np.int64), np.zeros(count, np.int64), np.zeros(count))


@inline_kernel
def snap(distance: float) -> float:
    """A finite distance rounded to 11 digits (Veltkamp's split), so that ties on paper are ties here."""
    scaled = distance * _SPLITTER
    return scaled - (scaled - distance)


@kernel
def snapped(distances: Floats) -> Floats:
    rounded = np.empty_like(distances)
    for item, distance in enumerate(distances):
        rounded[item] = snap(distance)
    return rounded


@inline_kernel
def pair_rank(row: int, other: int) -> int:
    """Orders tied pairs by their lower row, then by their higher one."""
    return min(row, other) << 32 | max(row, other)


@kernel
def pair_ranks(rows: Ints, others: Ints) -> Ints:
    ranks = np.empty_like(rows)
    for item, row in enumerate(rows):
        ranks[item] = pair_rank(row, others[item])
    return ranks


def merge_duplicates(firsts: Ints, merges: Merges) -> int:
    """Begin `merges` by joining each row to the first that equals it. Returns how many merges that takes."""
    repeats = np.flatnonzero(firsts != np.arange(len(firsts)))
    repeats = np.sort(firsts[repeats] * len(firsts) + repeats)
    merges.these[: len(repeats)], merges.those[: len(repeats)] = np.divmod(repeats, len(firsts))
    return len(repeats)


def in_order(merges: Merges) -> Merges:
    """From the lowest on, equal ones by their rows."""
    these, those, heights = merges
    keys = snapped(heights)
    order = np.argsort(keys)
    checkpoint()
    ranked = keys[order]
    repeated = np.r_[False, ranked[1:] == ranked[:-1]]
    tied = np.flatnonzero(repeated | np.roll(repeated, -1))[: len(order)]
    edges = order[tied]
    order[tied] = edges[np.lexsort((pair_ranks(these[edges], those[edges]), keys[edges]))]
    checkpoint()
    return Merges(these[order], those[order], np.maximum.accumulate(heights[order]))


def linkage_matrix(merges: Merges) -> Floats:
    """Rows are nodes 0 to n - 1, and merge i makes node n + i."""
    count = len(merges.heights) + 1
    tree = np.empty((count - 1, 4))
    parents, nodes, sizes = np.arange(count), np.arange(count), np.ones(count, np.int64)
    for start in range(0, count - 1, _MERGES_AT_ONCE):
        _link(merges, start, min(start + _MERGES_AT_ONCE, count - 1), tree, parents, nodes, sizes)
        checkpoint()
    return tree


@kernel
def _link(
    merges: Merges, start: int, stop: int, tree: Floats, parents: Ints, nodes: Ints, sizes: Ints
) -> None:
    """A cluster's root holds its node and its size."""
    for merge in range(start, stop):
        one, other = find_root(parents, merges.these[merge]), find_root(parents, merges.those[merge])
        if sizes[one] < sizes[other]:
            one, other = other, one
        tree[merge, LEFT], tree[merge, RIGHT] = min(nodes[one], nodes[other]), max(nodes[one], nodes[other])
        parents[other], nodes[one] = one, len(nodes) + merge
        sizes[one] += sizes[other]
        tree[merge, HEIGHT], tree[merge, SIZE] = merges.heights[merge], sizes[one]


@kernel
def first_rows_after(merges: Merges, done: int) -> Ints:
    """For each row, the first row of its cluster once `done` merges are made."""
    parents = np.arange(len(merges.heights) + 1)
    for merge in range(done):
        one, other = find_root(parents, merges.these[merge]), find_root(parents, merges.those[merge])
        parents[max(one, other)] = min(one, other)
    for row in range(len(parents)):
        parents[row] = parents[parents[row]]
    return parents


def steady_labels(firsts: Ints) -> Ints:
    """For a replay: a cluster keeps the color of its first row, and a point on its own has none yet."""
    return np.where(np.bincount(firsts)[firsts] > 1, firsts, UNREAD)


def cut_tree(tree: Floats, kept: int) -> Ints:
    """The labels when only the first `kept` merges are made."""
    return number_by_first_row(branch_tops(tree, kept))


@kernel
def branch_tops(tree: Floats, kept: int) -> Ints:
    """For each leaf, its highest ancestor among the first `kept` merges."""
    count = len(tree) + 1
    tops = np.arange(count + kept)
    for merge in range(kept - 1, -1, -1):
        tops[int(tree[merge, LEFT])] = tops[int(tree[merge, RIGHT])] = tops[count + merge]
    return tops[:count]
