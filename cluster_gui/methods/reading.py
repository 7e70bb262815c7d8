"""A dataset in the order in which an algorithm reads it, and the way back to the table's order."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from cluster_gui.core.arrays import AnyArray, Floats, Ints, as_ints
from cluster_gui.core.charts import Chart, DecisionGraph, Dendrogram, Reachability, RowOrder
from cluster_gui.data.dataset import Dataset
from cluster_gui.methods.captions import spelled
from cluster_gui.methods.steps import Scene


@dataclass(frozen=True, eq=False)
class Reading:
    data: Dataset
    order: Ints | None = None  # The point of the original dataset in each place, if they are shuffled.

    @classmethod
    def of(cls, data: Dataset, order: Ints | None = None) -> Self:
        if order is None and (seed := data.preparation.row_order):
            order = np.random.default_rng(seed).permutation(len(data))
        if order is None or (np.diff(order) > 0).all():
            return cls(data)
        return cls(data.take(order), order)

    @cached_property
    def _places(self) -> Ints | None:
        return None if self.order is None else np.argsort(self.order)

    def place_of(self, point: int) -> int:
        return point if self._places is None else int(self._places[point])

    def values(self, by_place: AnyArray) -> AnyArray:
        return by_place if self._places is None else by_place[self._places]

    def tree(self, tree: Floats) -> Floats:
        if self.order is None:
            return tree
        nodes = np.append(self.order, np.arange(len(tree)) + len(self.order))
        return np.column_stack([np.sort(nodes[as_ints(tree[:, :2])], axis=1), tree[:, 2:]])

    def scene(self, make: Callable[[], Scene]) -> Scene:
        scene = make()
        title, caption = spelled(scene.title, self.data), spelled(scene.caption, self.data)
        return replace(scene, title=title, caption=caption, labels=self.values(scene.labels))

    def chart(self, chart: Chart) -> Chart:
        if isinstance(chart, Dendrogram):
            return replace(chart, tree=self.tree(chart.tree))
        if isinstance(chart, DecisionGraph) and self.order is not None:
            density, delta = self.values(chart.density), self.values(chart.delta)
            return replace(chart, density=density, delta=delta, peaks=self.order[chart.peaks])
        if isinstance(chart, Reachability | RowOrder) and self.order is not None:
            return replace(chart, order=self.order[chart.order])
        return chart
