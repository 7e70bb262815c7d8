"""Cutting a finished tree into clusters: what the agglomerative and the divisive method share."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

import numpy as np

from cluster_gui.core.arrays import Floats, Ints
from cluster_gui.core.charts import Chart, Dendrogram
from cluster_gui.core.parameters import Number
from cluster_gui.core.text import Text
from cluster_gui.data.dataset import Dataset
from cluster_gui.data.geometry import Need
from cluster_gui.data.matrices import Dissimilarity
from cluster_gui.kernels.distances import TOLERANCE
from cluster_gui.kernels.merges import HEIGHT, LEFT, RIGHT, SIZE, branch_tops, cut_tree
from cluster_gui.methods.algorithm import Algorithm
from cluster_gui.methods.captions import CUT_PHASE, join
from cluster_gui.methods.center_scenes import list_members
from cluster_gui.methods.common_parameters import K
from cluster_gui.methods.estimate_k import estimate_k
from cluster_gui.methods.model import TreeModel
from cluster_gui.methods.notes import too_few_distinct
from cluster_gui.methods.steps import Scene

SINGLE_STEPS = 40  # Even on large data, a replay shows this many at the top of the tree one by one.

_CUT_HEIGHT = Number(
    Text("Cut height"),
    Text("Cut the tree at this distance, instead of giving the number of clusters."),
    data_units=True,
    late=True,
    clears=("k",),
)


Grown = TypeVar("Grown", bound=TreeModel)


class TreeMethod(Algorithm[Grown]):
    """A method whose `steps` grow a whole tree, and whose late parameters cut it."""

    @abstractmethod
    def _cut(self, model: Grown) -> tuple[int | None, float | None]:
        """The number of clusters or the height that is asked for."""

    def _dendrogram(self, model: Grown, height: float) -> Dendrogram:
        return Dendrogram(model.tree, height)

    def finish(self, data: Dataset, model: Grown) -> Grown:
        k, height = self._cut(model)
        heights, estimates, notes = model.tree[:, HEIGHT], {}, []
        distinct = len(data) - _merges_within(heights, data.geometry.limit(0.0))
        if height is not None:
            kept = max(_merges_within(heights, height), len(data) - distinct)
        else:
            if k is None:
                k = estimates["k"] = min(distinct, self._estimate_k(data, model.tree))
            if k > distinct:
                notes.append(too_few_distinct(distinct, k))
            kept = len(data) - min(k, distinct)
        return replace(model, labels=cut_tree(model.tree, kept), estimates=estimates, notes=notes)

    def charts(self, data: Dataset, model: Grown) -> Sequence[Chart]:
        if not len(model.tree):
            return ()
        _, height = self._cut(model)
        line = _line_after(model.tree[:, HEIGHT], _kept_merges(model)) if height is None else height
        return [self._dendrogram(model, line)]

    def closing_scenes(self, data: Dataset, model: Grown) -> Sequence[Callable[[], Scene]]:
        return [partial(self._cut_scene, data, model)] if len(model.tree) else []

    def _cut_scene(self, data: Dataset, model: Grown) -> Scene:
        kept, heights = _kept_merges(model), model.tree[:, HEIGHT]
        if self.needs() is not Need.MEANS and (likeness := data.encoding.stage(Dissimilarity)):
            heights = likeness.undo(heights)
        if kept == len(heights):
            where = Text("The cut passes above the whole tree.")
        elif kept:
            where = Text(
                "The cut passes between the joins at {below} and {above}.",
                below=heights[kept - 1],
                above=heights[kept],
            )
        else:
            where = Text("The cut passes below the first join, at {above}.", above=heights[0])
        members = list_members(data, model.labels, len(data) - kept)
        caption = join([where, Text("Each branch below it is a cluster: {members}.", members=members)])
        title, line = Text("Cut the tree"), len(self.about.pseudocode) - 1
        return Scene(title, caption, model.labels, line, phase=CUT_PHASE, shows_cut=True)

    def predict(self, data: Dataset, model: Grown, points: Floats) -> Ints:
        """A new row goes to the nearest cluster mean, or medoid where there are no means."""
        return data.geometry.place(points, data.geometry.middles(data.points, model.labels))

    def _estimate_k(self, data: Dataset, tree: Floats) -> int:
        return estimate_k(data.geometry.points)

    def explain(self, data: Dataset, model: Grown, point: int) -> Text:
        tree, label = model.tree, model.labels[point]
        kept = _kept_merges(model)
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


@dataclass(frozen=True, kw_only=True)
class Hierarchy(TreeMethod[TreeModel]):
    """A method whose `steps` return `uncut(tree)`."""

    k: int | None = replace(K, late=True, clears=("height",)).default(None)
    height: float | None = _CUT_HEIGHT.default(None)

    def _cut(self, model: TreeModel) -> tuple[int | None, float | None]:
        return self.k, self.height


def uncut(tree: Floats) -> TreeModel:
    return TreeModel(labels=np.zeros(len(tree) + 1, np.int64), tree=tree)


def _kept_merges(model: TreeModel) -> int:
    return len(model.tree) - int(model.labels.max())


def _merges_within(heights: Floats, height: float) -> int:
    """How many merges come before the first one above `height`."""
    return int(np.argmax(np.append(heights > height * (1.0 + TOLERANCE), True)))


def _line_after(heights: Floats, kept: int) -> float:
    """Midway between the merges that are kept and the first that is not; a little above a whole tree."""
    below = float(heights[:kept].max(initial=0.0))
    return below * 1.03 if kept == len(heights) else (below + float(heights[kept])) / 2


def _parent_row(tree: Floats, node: int) -> int:
    return int(np.argmax((tree[:, LEFT] == node) | (tree[:, RIGHT] == node)))
