"""Cutting a finished tree into clusters: what the agglomerative and the divisive method share."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Self, TypeVar

import numpy as np

from cluster_gui.core.arrays import NOISE, Floats, Ints
from cluster_gui.core.charts import Chart, Dendrogram
from cluster_gui.core.parameters import Integer, Number
from cluster_gui.core.text import Text
from cluster_gui.data.dataset import Dataset
from cluster_gui.data.geometry import Need
from cluster_gui.data.matrices import Dissimilarity
from cluster_gui.kernels.distances import TOLERANCE
from cluster_gui.kernels.labels import number_by_first_row
from cluster_gui.kernels.merges import HEIGHT, LEFT, RIGHT, SIZE, branch_tops, cut_tree
from cluster_gui.methods.algorithm import Algorithm
from cluster_gui.methods.captions import CUT_PHASE, join
from cluster_gui.methods.center_scenes import list_members
from cluster_gui.methods.common_parameters import K
from cluster_gui.methods.estimate_cut import Stretches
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

MIN_SIZE = Integer(
    Text("Smallest cluster"),
    Text(
        "Branches of fewer points are noise, and do not count toward k. If k or the cut is given, Auto is 1."
    ),
    late=True,
    advanced=True,
)


Grown = TypeVar("Grown", bound=TreeModel)


class TreeMethod(Algorithm[Grown]):
    """A method whose `steps` grow a whole tree, and whose late parameters cut it."""

    @abstractmethod
    def _cut(self, model: Grown) -> tuple[int | None, float | None]:
        """The number of clusters or the height that is asked for."""

    def _min_size(self) -> int | None:
        """The fewest points of a branch that is a cluster, if that is asked for."""
        return None

    def implied(self) -> dict[str, int]:
        """A cut that is given counts every branch, as the textbooks do."""
        given = {name for name, value in self.values().items() if value is not None}
        late = {name for name, parameter in self.parameters().items() if parameter.late}
        counts_all = "min_size" in late - given and self.applies("min_size") and late & given
        return {"min_size": 1} if counts_all else {}

    def finish(self, data: Dataset, model: Grown) -> Grown:
        estimates = {}
        distinct = len(data) - _merges_within(model.tree[:, HEIGHT], data.geometry.limit(0.0))
        if self._cut(model) == (None, None):
            estimates = self.estimated(**self._estimate_cut(data, model.tree))
            estimates["k"] = min(estimates["k"], distinct)
        settled = self.with_values(**estimates)
        kept = max(settled._wanted_merges(model), len(data) - distinct)  # Equal points are never parted.
        labels, notes = cut_tree(model.tree, kept), []
        (k, _), min_size = settled._cut(model), settled._min_size() or 1
        if min_size > 1:
            labels = number_by_first_row(np.where(np.bincount(labels)[labels] < min_size, NOISE, labels))
        if k and (count := int(labels.max()) + 1) < k:
            too_small = Text(
                "No cut gives more than {count} {count:cluster|clusters} of at least {size} points.",
                count=count,
                size=min_size,
            )
            notes.append(too_small if min_size > 1 else too_few_distinct(count, k))
        return replace(model, labels=labels, estimates=estimates, notes=notes)

    def _wanted_merges(self, model: Grown) -> int:
        (k, height), min_size = self._cut(model), self._min_size() or 1
        if height is not None:
            return _merges_within(model.tree[:, HEIGHT], height)
        assert k
        undone = Stretches.of(model.tree, min_size).cut_into(k) if min_size > 1 else k - 1
        return len(model.tree) - undone

    def _kept_merges(self, model: Grown) -> int:
        """How many lie below the cut."""
        if model.labels.min() == NOISE:
            return self._wanted_merges(model)
        return len(model.tree) - int(model.labels.max())

    def charts(self, data: Dataset, model: Grown) -> Sequence[Chart]:
        if not len(model.tree):
            return ()
        _, height = self._cut(model)
        line = _line_after(model.tree[:, HEIGHT], self._kept_merges(model)) if height is None else height
        return [Dendrogram(model.tree, line)]

    def closing_scenes(self, data: Dataset, model: Grown) -> Sequence[Callable[[], Scene]]:
        return [partial(self._cut_scene, data, model)] if len(model.tree) else []

    def _cut_scene(self, data: Dataset, model: Grown) -> Scene:
        kept, heights = self._kept_merges(model), model.tree[:, HEIGHT]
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
        if model.labels.min() == NOISE:
            clusters = Text(
                "Each branch of at least {size} points is a cluster, and the rest is noise.",
                size=self._min_size(),
            )
        else:
            members = list_members(data, model.labels, len(data) - kept)
            clusters = Text("Each branch below it is a cluster: {members}.", members=members)
        caption = join([where, clusters])
        title, line = Text("Cut the tree"), len(self.about.pseudocode) - 1
        return Scene(title, caption, model.labels, line, phase=CUT_PHASE, shows_cut=True)

    def predict(self, data: Dataset, model: Grown, points: Floats) -> Ints:
        """A new row goes to the nearest cluster mean, or medoid where there are no means."""
        if model.labels.min() == NOISE:  # Then it goes with its nearest point, which may be a stray.
            return super().predict(data, model, points)
        return data.geometry.place(points, data.geometry.middles(data.points, model.labels))

    def _estimate_cut(self, data: Dataset, tree: Floats) -> dict[str, int]:
        """k, and any other late parameter that goes with it."""
        return {"k": estimate_k(data.geometry.points)}

    def explain(self, data: Dataset, model: Grown, point: int) -> Text:
        tree, label = model.tree, model.labels[point]
        if label == NOISE:
            return Text(
                "Below the cut, the branch of {point} has fewer than {size} points, so it is noise.",
                point=data.name(point),
                size=self._min_size(),
            )
        kept = self._kept_merges(model)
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

    def in_library_terms(self, data: Dataset, model: TreeModel) -> Self:
        """SciPy cannot count sizable branches, but it can cut where they were found."""
        if self.height is not None or (self._min_size() or 1) == 1 or not len(model.tree):
            return self
        return self.with_values(height=_line_after(model.tree[:, HEIGHT], self._kept_merges(model)))


def uncut(tree: Floats) -> TreeModel:
    return TreeModel(labels=np.zeros(len(tree) + 1, np.int64), tree=tree)


def _merges_within(heights: Floats, height: float) -> int:
    """How many merges come before the first one above `height`."""
    return int(np.argmax(np.append(heights > height * (1.0 + TOLERANCE), True)))


def _line_after(heights: Floats, kept: int) -> float:
    """Midway between the merges that are kept and the first that is not; a little above a whole tree."""
    below = float(heights[:kept].max(initial=0.0))
    return below * 1.03 if kept == len(heights) else (below + float(heights[kept])) / 2


def _parent_row(tree: Floats, node: int) -> int:
    return int(np.argmax((tree[:, LEFT] == node) | (tree[:, RIGHT] == node)))
