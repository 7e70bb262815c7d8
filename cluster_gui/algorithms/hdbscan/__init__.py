"""HDBSCAN: the most stable clusters over all of DBSCAN's radii."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Annotated

import numpy as np

from cluster_gui.algorithms.hdbscan.kernels import condense, highest_kept, weigh
from cluster_gui.algorithms.hdbscan.story import CondensingStory, core_scene, reach_scene, round_scene
from cluster_gui.core.arrays import NOISE, Floats, Ints
from cluster_gui.core.charts import Chart, Dendrogram
from cluster_gui.core.errors import UserError
from cluster_gui.core.parameters import Integer
from cluster_gui.core.python_source import keywords
from cluster_gui.core.text import Text, tr
from cluster_gui.data.dataset import TABLE_ROWS, Dataset
from cluster_gui.data.geometry import Geometry, Need
from cluster_gui.kernels.distinct import FEW_PILES, Distinct
from cluster_gui.kernels.labels import number_by_first_row
from cluster_gui.kernels.merges import (
    linkage_matrix,
)
from cluster_gui.methods.algorithm import About, Algorithm, Cost, Family
from cluster_gui.methods.captions import FormulaLine
from cluster_gui.methods.common_parameters import METRIC, POWER, WINDOW
from cluster_gui.methods.equivalent import TIES, Equivalent, fitted, library_metric
from cluster_gui.methods.model import Extent, NumberPerPoint, Size, TreeModel
from cluster_gui.methods.steps import Step, Steps

_LARGEST_PILE = 60  # More copies of a row are a cluster in their own right.

_MIN_CLUSTER_SIZE = Integer(Text("Smallest cluster"), Text("Smaller groups are not clusters."), minimum=2)
_MIN_SAMPLES = Integer(
    Text("MinPts"),
    Text(
        "Density is measured by the distance that takes in this many points, counting the point itself. "
        "More gives more noise."
    ),
)


@dataclass(frozen=True, eq=False, kw_only=True)
class HdbscanModel(TreeModel):
    core_distance: NumberPerPoint
    exit_height: Annotated[Floats, Extent(Size.POINTS, finite=False)]


@dataclass(frozen=True, kw_only=True)
class HDBSCAN(Algorithm[HdbscanModel]):
    about = About(
        Text("HDBSCAN"),
        Family.DENSITY,
        Text(
            "Tries every radius of DBSCAN at once and keeps the clusters that last longest. "
            "Densities may differ."
        ),
        "Campello, Moulavi and Sander (2013). Density-based clustering based on hierarchical density "
        "estimates. PAKDD 2013, 160-172.",
        (
            Text("Find each point's core distance: the radius that holds MinPts points"),
            Text("Let reach(a, b) = max(core(a), core(b), d(a, b))"),
            Text("Build the minimum spanning tree under reach"),
            Text("Remove its edges from the heaviest down; parts that are too small drop out"),
            FormulaLine(
                Text("From the leaves up, keep a cluster if it is as stable as those below it"),
                "S(C) = Σ_{x∈C} (λ_x − λ_C),  λ = 1 / reach",
            ),
        ),
        needs=Need.DISSIMILARITIES,
    )

    min_cluster_size: int | None = _MIN_CLUSTER_SIZE.default(None)
    min_samples: int | None = _MIN_SAMPLES.default(None)
    metric: str | None = METRIC.default(None)
    p: float = POWER.default(2.0)
    window: int | None = WINDOW.default(None)

    def steps(self, data: Dataset) -> Steps[HdbscanModel]:
        distinct = data.geometry.distinct()
        sizes = self._estimate_sizes(data.geometry, distinct)
        min_size, min_samples = sizes.values()
        if min_samples > len(data):
            raise UserError(
                tr(
                    "MinPts is {count}, but there {rows:is|are} only {rows} {rows:row|rows}. Lower it.",
                    count=min_samples,
                    rows=len(data),
                )
            )
        spanning = data.geometry.spanning_tree(distinct, min_samples)
        cores = spanning.cores
        yield Step(0.3, partial(core_scene, data, cores, min_samples))
        if len(data) <= TABLE_ROWS:
            yield Step(0.3, partial(reach_scene, data, cores))
        for known in spanning.rounds():
            yield Step(0.3 + 0.6 * spanning.progress, partial(round_scene, data, spanning, known))
        tree = linkage_matrix(spanning.merges())
        condensed = condense(tree, min_size)
        below, kept = weigh(condensed.parents, condensed.stabilities)
        story = CondensingStory(data, tree, condensed, below, kept)
        splits, firstborn = np.unique(condensed.parents[1:], return_index=True)
        in_order = splits[np.argsort(firstborn)]
        for _, stop in data.spans(len(splits)):
            yield Step(0.95, partial(story.split, in_order[stop - 1]))
        for _, stop in data.spans(len(splits[1:])):
            yield Step(1.0, partial(story.choice, splits[-stop]))
        chosen = highest_kept(condensed.parents, kept)[condensed.homes]
        unsplit = Text(
            "The data never splits into two dense groups of {size} points or more, so every point is noise. "
            "Try a smaller “Smallest cluster” or MinPts.",
            size=min_size,
        )
        return HdbscanModel(
            labels=number_by_first_row(chosen),
            tree=tree,
            core_distance=cores,
            exit_height=condensed.exits,
            estimates=self.estimated(**sizes),
            notes=[] if kept.any() else [unsplit],
        )

    def charts(self, data: Dataset, model: HdbscanModel) -> Sequence[Chart]:
        return [Dendrogram(model.tree, None, None)] if len(model.tree) else []

    def predict(self, data: Dataset, model: HdbscanModel, points: Floats) -> Ints:
        """A new row joins its nearest point's cluster, unless it is farther than any link in that cluster."""
        nearest, distances = data.geometry.nearest_to_new(points)
        labels, longest = model.labels[nearest], np.zeros(model.labels.max() + 2)
        np.fmax.at(longest, model.labels, model.exit_height)
        return np.where(distances <= longest[labels], labels, NOISE)

    def equivalent(self, data: Dataset) -> Equivalent:
        sizes = {"min_cluster_size": self.min_cluster_size, "min_samples": self.min_samples, "copy": True}
        arguments = [*keywords(sizes), *library_metric(self.metric, self.p).for_sklearn]
        return fitted("cluster", "HDBSCAN", arguments, TIES)

    def explain(self, data: Dataset, model: HdbscanModel, point: int) -> Text:
        facts = {
            "point": data.name(point),
            "core": model.core_distance[point],
            "height": model.exit_height[point],
        }
        if model.labels[point] == NOISE:
            return Text(
                "{point} has core distance {core}. It drops out at height {height}, before any of the chosen "
                "clusters forms around it, so it is noise.",
                **facts,
            )
        return Text(
            "{point} has core distance {core}. It is in cluster {cluster} when that forms, and stays linked "
            "to a large enough group down to height {height}.",
            cluster=model.labels[point] + 1,
            **facts,
        )

    def cost(self, rows: int, columns: int) -> Cost:
        neighbors = min(rows, self._sizes(rows, columns)["min_samples"])
        seconds = 2 * self.distance().search_seconds(rows, columns, neighbors) + rows * (
            1e-6 + neighbors * 5e-8
        )
        return Cost(seconds, memory=rows * (self.distance().coordinates(columns) * 48 + 300))

    def _estimate_sizes(self, geometry: Geometry, distinct: Distinct) -> dict[str, int]:
        """On few rows, the usual sizes shrink until the data splits, if it ever does."""
        repeats = int(np.quantile(distinct.counts, 0.9)) if len(distinct.counts) > FEW_PILES else 1
        # A row that is entered many times is infinitely dense, unless MinPts reaches beyond its copies.
        piles = distinct.counts[distinct.counts <= min(_LARGEST_PILE, len(geometry) // 6)]
        pile = int(piles.max(initial=1)) if len(distinct.counts) > FEW_PILES else 1
        usual = self._sizes(len(geometry), geometry.points.shape[1], repeats, pile)
        if self.min_cluster_size or self.min_samples or not 1 < len(geometry) <= TABLE_ROWS:
            return usual
        for size in range(usual["min_cluster_size"], 1, -1):
            tree = linkage_matrix(geometry.spanning_tree(distinct, size).grown())
            if len(condense(tree, size).sizes) > 1:
                return dict.fromkeys(usual, size)
        return usual

    def _sizes(self, rows: int, columns: int, repeats: int = 1, pile: int = 1) -> dict[str, int]:
        """Both parameters. A given smallest cluster is also the default MinPts, as in scikit-learn."""
        size = max(2, min(rows // 4, 5), round(math.sqrt(rows) / 2))
        samples = min(size, 100 if columns == 1 else 10)  # On a line, any chance gap cuts a cluster in two.
        if repeats > 1:  # In rounded data, each value would be a peak of its own.
            samples = max(samples, min(3 * repeats, rows // 10))
        samples = max(samples, pile + pile // 2)
        return {
            "min_cluster_size": self.min_cluster_size or max(size, samples),
            "min_samples": self.min_samples or min(rows, self.min_cluster_size or samples),
        }
