"""Where to cut a tree of single linkage."""

import math

import numpy as np

from cluster_gui.core.arrays import Floats, sample_rows
from cluster_gui.data.dataset import Dataset
from cluster_gui.kernels.distinct import distinct_rows
from cluster_gui.kernels.merges import HEIGHT, LEFT, RIGHT, SIZE, snapped

_STRAY_COST = 0.2
CREDIBLE_CLUSTERS = 12
_CLEAR_RISE = 1.6  # Single linkage gives more clusters than are credible only for a split this much higher.


def single_linkage_k(data: Dataset, tree: Floats) -> int:
    """Cut below the split into two sizable branches that stands highest above the next such split.

    Stray points part first and count as clusters, so a cut far down the tree must stand out all the more.
    """
    if (values := distinct_rows(data.points[sample_rows(len(data), 3000)])).are_clusters:
        return len(values.firsts)
    splits = tree[tree[:, HEIGHT] > 0][::-1]
    if not len(splits):  # Distinct points may all have one direction.
        return 1
    sizes = np.append(np.ones(len(data)), tree[:, SIZE])
    smaller = sizes[splits[:, [LEFT, RIGHT]].astype(np.int64)].min(axis=1)
    sizable = np.flatnonzero(smaller[: len(splits) // 2] >= max(2, math.sqrt(len(data)) / 2))
    heights = splits[np.append(sizable, len(splits) // 2), HEIGHT]
    rises, branches, clusters = heights[:-1] / heights[1:], np.arange(len(sizable)) + 2, sizable + 2
    merits = np.log(rises) * np.sqrt(branches) - _STRAY_COST * np.log(clusters / branches)
    clear = rises >= _CLEAR_RISE
    clear[-1:] &= clusters[-1:] <= 2 * branches[-1:]  # The last has only the median height to rise above.
    credible = np.flatnonzero((clusters <= CREDIBLE_CLUSTERS) | clear)
    return int(clusters[credible[snapped(merits[credible]).argmax()]]) if len(credible) else 2
