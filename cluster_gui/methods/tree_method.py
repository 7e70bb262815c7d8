"""Cutting a finished tree into clusters: what the agglomerative and the divisive method share."""

from abc import abstractmethod
from dataclasses import dataclass, replace

import numpy as np

from cluster_gui.core.arrays import Floats
from cluster_gui.core.charts import Dendrogram
from cluster_gui.core.parameters import Number
from cluster_gui.core.text import Text
from cluster_gui.data.dataset import Dataset
from cluster_gui.kernels.distances import ANGLE_ROUNDING, TOLERANCE, Norm
from cluster_gui.kernels.merges import HEIGHT, LEFT, RIGHT, SIZE, branch_tops, cut_tree
from cluster_gui.methods.algorithm import Algorithm
from cluster_gui.methods.captions import join
from cluster_gui.methods.common_parameters import K
from cluster_gui.methods.notes import too_few_distinct
from cluster_gui.methods.steps import Outcome
from cluster_gui.methods.stored import Shape, Stored

SINGLE_STEPS = 40  # Even on large data, a replay shows this many at the top of the tree one by one.

_CUT_HEIGHT = Number(
    Text("Cut height"),
    Text("Cut the tree at this distance, instead of giving the number of clusters."),
    data_units=True,
    late=True,
    clears=("k",),
)


@dataclass(frozen=True, kw_only=True)
class Hierarchy(Algorithm):
    """A method whose `steps` return `uncut(tree, norm)`."""

    stored = Stored(parts=("tree",), details={"distinct": Shape("i", "1", below="N", least=1)})

    k: int | None = replace(K, late=True, clears=("height",)).default(None)
    height: float | None = _CUT_HEIGHT.default(None)

    def finish(self, data: Dataset, outcome: Outcome) -> Outcome:
        assert outcome.tree is not None
        tree, heights, distinct = outcome.tree, outcome.tree[:, HEIGHT], int(outcome.details["distinct"][0])
        estimates, notes = {}, []
        if self.height is not None:
            line, kept = self.height, max(_merges_within(heights, self.height), len(data) - distinct)
        else:
            k = self.k
            if k is None:
                k = estimates["k"] = min(distinct, self._estimate_k(data, tree))
            if k > distinct:
                notes.append(too_few_distinct(distinct, k))
            kept = len(data) - min(k, distinct)
            line = _line_after(heights, kept)
        charts = [Dendrogram(tree, line)] if len(tree) else []
        return replace(outcome, labels=cut_tree(tree, kept), estimates=estimates, notes=notes, charts=charts)

    @abstractmethod
    def _estimate_k(self, data: Dataset, tree: Floats) -> int:
        """Called only when neither `k` nor `height` is given."""

    def explain(self, data: Dataset, outcome: Outcome, point: int) -> Text:
        assert outcome.tree is not None
        tree, label = outcome.tree, outcome.labels[point]
        kept = len(data) - int(outcome.labels.max()) - 1
        node = branch_tops(tree, kept)[point]
        name, cluster = data.name(point), label + 1
        if node == point:
            inside = Text("{point} is alone in cluster {cluster}.", point=name, cluster=cluster)
        else:
            inside = Text(
                "{point} joins the tree at height {joined}, in a branch that has {size} points at height "
                "{height}. That branch is cluster {cluster}.",
                point=name,
                joined=tree[_parent_row(tree, point), HEIGHT],
                size=int(tree[node - len(data), SIZE]),
                height=tree[node - len(data), HEIGHT],
                cluster=cluster,
            )
        if kept == len(tree):
            return inside
        outside = Text(
            "It meets the next branch only at height {height}, beyond the cut.",
            height=tree[_parent_row(tree, node), HEIGHT],
        )
        return join([inside, outside])


def uncut(tree: Floats, norm: Norm) -> Outcome:
    count = len(tree) + 1
    distinct = count - _merges_within(tree[:, HEIGHT], ANGLE_ROUNDING if norm.angular else 0.0)
    return Outcome(np.zeros(count, np.int64), tree=tree, details={"distinct": np.array([distinct])})


def _merges_within(heights: Floats, height: float) -> int:
    """How many merges come before the first one above `height`."""
    return int(np.argmax(np.append(heights > height * (1.0 + TOLERANCE), True)))


def _line_after(heights: Floats, kept: int) -> float:
    """Midway between the merges that are kept and the first that is not; a little above a whole tree."""
    below = float(heights[:kept].max(initial=0.0))
    return below * 1.03 if kept == len(heights) else (below + float(heights[kept])) / 2


def _parent_row(tree: Floats, node: int) -> int:
    return int(np.argmax((tree[:, LEFT] == node) | (tree[:, RIGHT] == node)))
