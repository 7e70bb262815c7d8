"""Where to cut a tree from which stray points keep falling off, as they do under single linkage."""

from typing import NamedTuple, Self

import numpy as np

from cluster_gui.core.arrays import Floats, Ints, sample_rows
from cluster_gui.data.dataset import TABLE_ROWS, Dataset
from cluster_gui.kernels.distinct import distinct_rows
from cluster_gui.kernels.merges import HEIGHT, LEFT, RIGHT, SIZE
from cluster_gui.methods.estimate_scale import estimate_min_size

_SAMPLE = 3000
_DIGITS = 9  # Persistences that agree in these are tied, in any unit.
_CLEAR = 0.5  # A persistence that leaves no doubt. Of such cuts, the finest tells most.


class Stretches(NamedTuple):
    """The ranges of height, from the top down, over which a tree has the same number of sizable branches."""

    branches: Ints  # How many are sizable.
    undone: Ints  # The merges above the range.
    persistence: Floats  # The range's length in logarithms, times the share of the points in those branches.

    @classmethod
    def of(cls, tree: Floats, min_size: int) -> Self:
        splits, rows = tree[tree[:, HEIGHT] > 0][::-1], len(tree) + 1
        sizes = np.append(np.ones(rows), tree[:, SIZE])
        sizable = np.where(sizes >= min_size, sizes, 0)
        parts = sizable[splits[:, [LEFT, RIGHT]].astype(np.int64)]
        wholes = np.where(splits[:, SIZE] >= min_size, splits[:, SIZE], 0)
        branches = np.cumsum(np.append(1, np.count_nonzero(parts, axis=1) - np.sign(wholes))).astype(np.int64)
        held = np.cumsum(np.append(rows, parts.sum(axis=1) - wholes)) / rows
        lengths = np.zeros(len(branches))  # Those above the top and below the lowest merge have no end.
        lengths[1:-1] = -np.diff(np.log(splits[:, HEIGHT]))
        starts = np.flatnonzero(np.diff(branches, prepend=-1))
        return cls(branches[starts], starts, np.add.reduceat(lengths * held, starts).round(_DIGITS))

    def cut_into(self, count: int) -> int:
        """The merges to undo for the most persistent `count` branches, or as many as there ever are."""
        fitting = np.flatnonzero(self.branches == min(count, self.branches.max()))
        return int(self.undone[fitting[self.persistence[fitting].argmax()]])


def single_linkage_cut(data: Dataset, tree: Floats, min_size: int | None) -> dict[str, int]:
    """The k whose sizable branches persist clearly, and `min_size` if there are strays besides.

    In a table small enough to be worked by hand, strays are clusters, as in the textbooks.
    """
    if (values := distinct_rows(data.points[sample_rows(len(data), _SAMPLE)])).are_clusters:
        return {"k": len(values.firsts)}
    sizable = min_size or estimate_min_size(len(data))
    branches, undone, persistence = Stretches.of(tree, sizable)
    best = np.where(branches > 1, branches * np.minimum(persistence, _CLEAR) ** 2, -1).argmax()
    has_strays = branches[best] <= undone[best] or branches[best] == 1
    if min_size is None and (len(data) <= TABLE_ROWS or not has_strays):
        return {"k": max(2, int(undone[best]) + 1)}
    return {"k": max(1, int(branches[best])), "min_size": sizable}
