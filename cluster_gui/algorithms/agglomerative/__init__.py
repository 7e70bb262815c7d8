"""Agglomerative hierarchical clustering (AGNES), with the seven classic linkages."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from typing import Self

import numpy as np

from cluster_gui.algorithms.agglomerative.story import (
    batch_scene,
    merge_formulas,
    merge_scene,
    singletons_scene,
)
from cluster_gui.core.arrays import Floats
from cluster_gui.core.parameters import Choice, Purpose
from cluster_gui.core.python_source import call
from cluster_gui.core.text import Text
from cluster_gui.data.dataset import DETAILED_ROWS, Dataset
from cluster_gui.data.geometry import Need
from cluster_gui.kernels.distances import TOLERANCE
from cluster_gui.kernels.linkage.by_search import compared
from cluster_gui.kernels.linkage.linkages import EUCLIDEAN_ONLY, LINKAGES
from cluster_gui.kernels.merges import (
    LEFT,
    RIGHT,
    SIZE,
)
from cluster_gui.methods.agglomeration import FEW_CLUSTERS, Agglomeration, matrix_size
from cluster_gui.methods.algorithm import About, Cost, Family
from cluster_gui.methods.captions import FormulaLine
from cluster_gui.methods.common_parameters import METRIC, POWER, WINDOW
from cluster_gui.methods.equivalent import TIES, Equivalent, library_metric
from cluster_gui.methods.estimate_cut import single_linkage_cut
from cluster_gui.methods.model import TreeModel
from cluster_gui.methods.steps import Step, Steps
from cluster_gui.methods.tree_method import MIN_SIZE, SINGLE_STEPS, Hierarchy, uncut

_LINKAGE = Choice(
    Text("Linkage"),
    Text(
        "How the distance between two clusters is measured. Ward, centroid and median are Euclidean only. "
        "Left out, it is Ward under the Euclidean distance and average under any other."
    ),
    purpose=Purpose.VARIANT,
    options={
        "ward": Text("Ward"),
        "single": Text("Single (nearest)"),
        "complete": Text("Complete (farthest)"),
        "average": Text("Average"),
        "weighted": Text("Weighted average"),
        "centroid": Text("Centroid"),
        "median": Text("Median linkage"),
    },
)
_TREE_COLUMNS = 6  # In more, Ward's merges may be found by matrix products.
_STRAY_SHARE = 0.03  # Of the rows. A smaller branch is a few strays, and no group.
_CREDIBLE_CLUSTERS = 12


@dataclass(frozen=True, kw_only=True)
class Agglomerative(Hierarchy):
    about = About(
        name=Text("Agglomerative (AGNES)"),
        family=Family.HIERARCHY,
        summary=Text(
            "Merges the two closest clusters again and again. Cut the resulting tree where you like."
        ),
        source="Lance and Williams (1967). A general theory of classificatory sorting strategies: "
        "1. Hierarchical systems. The Computer Journal 9(4), 373-380.",
        pseudocode=(
            Text("Make each point a cluster; compute the distance matrix"),
            FormulaLine(
                Text("Merge the two closest clusters and update the matrix, until one cluster is left"),
                "D_{pq} = min D_{ij}",
            ),
            Text("Cut the tree at k clusters or at a height"),
        ),
        needs=Need.DISSIMILARITIES,
    )

    linkage: str | None = _LINKAGE.default(None)
    min_size: int | None = replace(MIN_SIZE, when={"linkage": ["single"]}).default(None)
    metric: str | None = METRIC.default(None)
    p: float = POWER.default(2.0)
    window: int | None = WINDOW.default(None)

    def steps(self, data: Dataset) -> Steps[TreeModel]:
        run = Agglomeration(data.geometry, LINKAGES.index(self._rule))
        yield Step(0.0, partial(singletons_scene, self._rule, data))
        batched = max(0, len(data) - 1 - SINGLE_STEPS)
        for start, stop in [*data.spans(batched), *pairwise(range(batched, len(data)))]:
            run.advance(stop)
            if stop - start == 1 and len(data) <= DETAILED_ROWS:
                yield Step(stop / len(data), partial(merge_scene, self._rule, data, run, start))
            else:
                yield Step(stop / len(data), partial(batch_scene, self._rule, data, run, start, stop))
        return uncut(run.tree())

    @property
    def _rule(self) -> str:
        """The linkage, chosen or not."""
        return self.linkage or ("ward" if self.distance().offers is Need.MEANS else "average")

    def suited_to(self, usual_distance: str) -> Self:
        suited = super().suited_to(usual_distance)
        return suited.with_values(linkage=suited._rule)

    def needs(self) -> Need:
        return Need.MEANS if self.linkage in EUCLIDEAN_ONLY else Need.DISSIMILARITIES

    def refusal(self, usual_distance: str = "euclidean") -> Text | None:
        """A matrix is taken to be Euclidean if the linkage needs that, as SciPy takes it."""
        distance = self.suited_to(usual_distance).distance()
        if distance.is_given or distance.offers >= self.needs():
            return super().refusal(usual_distance)
        return Text(
            "Ward, centroid and median linkage need the Euclidean distance. Choose that distance, "
            "or single, complete, average or weighted linkage."
        )

    def formulas(self, data: Dataset) -> Mapping[int, str]:
        return merge_formulas(self._rule, data)

    def merge_coefficients(self, heights: Floats) -> tuple[Floats, Text]:
        """SPSS squares the distances of the three Euclidean linkages."""
        if self._rule == "ward":
            return np.cumsum(heights**2 / 2), Text(
                "The coefficient is the total within-cluster sum of squares."
            )
        if self._rule in ("centroid", "median"):
            return heights**2, Text("The coefficient is the squared distance between the two centers.")
        return super().merge_coefficients(heights)

    def equivalent(self, data: Dataset) -> Equivalent:
        """SciPy's own cuts give fewer clusters than asked for where heights are tied or inverted."""
        metric = library_metric(self.metric, self.p)
        kept = f"len(X) - {self.k}"
        if self.height is not None:
            kept = f"np.argmax(np.append(tree[:, 2] > {self.height!r} * (1 + {TOLERANCE}), True))"
        lines = [
            "distances = X[np.triu_indices(len(X), 1)]"
            if data.is_matrix
            else call("distances = pdist", ["X", *metric.for_scipy]),
            f'tree = linkage(distances, method="{self.linkage}")',
            f"merges = {kept}",
            "stages = np.column_stack([tree[:, :2], np.arange(1, len(X)), tree[:, 3]])",
            'labels = fcluster(stages, merges, criterion="distance") - 1',
        ]
        if (min_size := self._min_size() or 1) > 1:
            lines += [
                f"sizable = np.bincount(labels) >= {min_size}",
                "labels = np.where(sizable, np.cumsum(sizable) - 1, -1)[labels]",
            ]
        imports = ["from scipy.cluster.hierarchy import fcluster, linkage"]
        if not data.is_matrix:
            imports.append("from scipy.spatial.distance import pdist")
        return Equivalent(imports, lines, [TIES])

    def cost(self, rows: int, columns: int) -> Cost:
        distance, rule = self.distance(), self._rule
        table = 0 if rule == "single" else distance.table_bytes(rows)
        in_matrix = rows if table else min(rows, matrix_size(LINKAGES.index(rule), columns))
        pair = distance.pair_cost(columns) * 1e-10
        searching = 3 * (rows - in_matrix) * compared(rows, columns) * pair
        if rule == "single":
            searching = 2 * distance.search_seconds(rows, columns, 1)
        elif rule == "ward" and not table and columns > _TREE_COLUMNS:
            searching, in_matrix = 6 * distance.search_seconds(rows, columns, 1), min(rows, FEW_CLUSTERS)
        elif rule not in EUCLIDEAN_ONLY:
            searching += (rows**2 - in_matrix**2) * pair * min(columns + 2, 6)
        width = distance.coordinates(columns)
        seconds = (
            rows * (4e-6 + width * 3e-8)
            + searching
            + distance.table_seconds(in_matrix, columns)
            + in_matrix**2 * 1e-8
        )
        return Cost(seconds, memory=rows * (width * 72 + 300) + in_matrix**2 * 4 + table)

    def _min_size(self) -> int | None:
        return self.min_size if self.applies("min_size") else None

    def _estimate_cut(self, data: Dataset, tree: Floats) -> dict[str, int]:
        if self._rule == "single":
            return single_linkage_cut(data, tree, self.min_size)
        k = super()._estimate_cut(data, tree)["k"]
        return {"k": max(k, _past_strays(tree)) if k > 1 and data.is_matrix else k}


def _past_strays(tree: Floats) -> int:
    """How many clusters it takes to part two groups, as a few stray points may leave the tree first."""
    sizes = np.append(np.ones(len(tree) + 1), tree[:, SIZE])
    smaller = sizes[tree[::-1][:_CREDIBLE_CLUSTERS, [LEFT, RIGHT]].astype(np.int64)].min(axis=1)
    return int(np.argmax(smaller >= _STRAY_SHARE * (len(tree) + 1))) + 2
