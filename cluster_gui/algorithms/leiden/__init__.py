"""Leiden: the communities of greatest modularity in the graph of shared neighbors."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from cluster_gui.algorithms.leiden.rounds import PASSES, rounds
from cluster_gui.algorithms.leiden.story import end_scene, graph_scene, move_scene, refine_scene
from cluster_gui.core.parameters import Number
from cluster_gui.core.text import Text
from cluster_gui.data.dataset import Dataset
from cluster_gui.data.geometry import Geometry, Need
from cluster_gui.kernels.labels import number_by_first_row
from cluster_gui.methods.algorithm import About, Algorithm, Cost, Family
from cluster_gui.methods.captions import FormulaLine
from cluster_gui.methods.common_parameters import METRIC, N_NEIGHBORS, POWER, SEED, WINDOW
from cluster_gui.methods.estimate_scale import trial_rows, trial_size
from cluster_gui.methods.graph_scenes import neighbors_alongside
from cluster_gui.methods.model import Model, reported
from cluster_gui.methods.necks import Necks
from cluster_gui.methods.shared_neighbors import (
    RESOLUTIONS,
    SharedNeighbors,
    modularity,
    neighbors_among,
    resolution_for_more_rows,
)
from cluster_gui.methods.steps import Step, Steps

_RESOLUTION = Number(
    Text("Resolution"),
    Text("More gives more and smaller communities. At 1, the aim is the usual modularity."),
    above_minimum=True,
)

_USUAL_NEIGHBORS = 20
_EACH_ALONE = 100.0  # A resolution at which none of a few nodes joins another.


@dataclass(frozen=True, eq=False, kw_only=True)
class LeidenModel(Model):
    modularity: float = reported(Text("Modularity"))


@dataclass(frozen=True, kw_only=True)
class Leiden(Algorithm[LeidenModel]):
    about = About(
        Text("Communities (Leiden)"),
        Family.GRAPH_AND_GRID,
        Text("Finds groups of points that share their neighbors. Needs no k, and suits many columns."),
        "Traag, Waltman and van Eck (2019). From Louvain to Leiden: guaranteeing well-connected communities. "
        "Scientific Reports 9, 5233.",
        (
            Text("Link each point to its nearest neighbors, weighted by the neighbors they share"),
            FormulaLine(
                Text("Move each node to the community where it raises the modularity most"),
                "Q = Σ_c (w_c / m − γ (d_c / 2m)^2)",
            ),
            Text("Split each community into well connected parts, and make each part a node"),
            Text("Repeat until no nodes join; then make a second pass from that result"),
        ),
        needs=Need.DISSIMILARITIES,
    )

    resolution: float | None = _RESOLUTION.default(None)
    n_neighbors: int | None = N_NEIGHBORS.default(None)
    metric: str | None = METRIC.default(None)
    p: float = POWER.default(2.0)
    window: int | None = WINDOW.default(None)
    seed: int = SEED.default(0)

    def steps(self, data: Dataset) -> Steps[LeidenModel]:
        n_neighbors = self.n_neighbors or neighbors_among(
            len(data.geometry.distinct().firsts), _USUAL_NEIGHBORS
        )
        shared = SharedNeighbors.of(data.geometry, n_neighbors)
        yield Step(0.4, partial(graph_scene, data, shared, min(n_neighbors, len(shared.rows) - 1)))
        resolution = self.resolution or self._estimate_resolution(data.geometry, shared, n_neighbors)
        for done in rounds(shared.graph, resolution, self.seed):
            progress = 0.4 + 0.6 * (done.number_of_pass + 1 - done.nodes / len(shared.rows)) / PASSES
            yield Step(progress, partial(move_scene, data, shared, done, resolution))
            if done.parts.max() + 1 < done.nodes:
                yield Step(progress, partial(refine_scene, data, shared, done))
        labels = number_by_first_row(done.parts[shared.node_of_row])
        yield Step(1.0, partial(end_scene, data, shared, labels))
        return LeidenModel(
            labels=labels,
            modularity=modularity(shared.graph, done.parts, resolution),
            estimates=self.estimated(resolution=resolution, n_neighbors=n_neighbors),
        )

    def _estimate_resolution(self, geometry: Geometry, shared: SharedNeighbors, n_neighbors: int) -> float:
        """Of several, the one whose communities in a sample are best parted by necks."""
        rows, sample = trial_rows(geometry.points), geometry
        if len(rows) < len(geometry):
            sample = geometry.take(rows)
            shared = SharedNeighbors.of(sample, n_neighbors)
        if sample.distinct().are_clusters:
            return _EACH_ALONE
        necks, merits = Necks(sample), []
        for resolution in RESOLUTIONS:
            *_, last = rounds(shared.graph, resolution, self.seed)
            merits.append(necks.merit(last.parts[shared.node_of_row]))
        best = RESOLUTIONS[int(np.argmax(merits))] if any(merits) else RESOLUTIONS[-1]
        return resolution_for_more_rows(best, len(geometry) / len(sample), geometry.points.shape[1])

    def explain(self, data: Dataset, model: LeidenModel, point: int) -> Text:
        assert self.n_neighbors
        same, count = neighbors_alongside(data, model.labels, point, self.n_neighbors)
        return Text(
            "{name} is in the community that is cluster {cluster}, with {same} of its {count} "
            "nearest points.",
            name=data.name(point),
            cluster=model.labels[point] + 1,
            same=same,
            count=count,
        )

    def cost(self, rows: int, columns: int) -> Cost:
        linked, distance = min(rows, self.n_neighbors or _USUAL_NEIGHBORS), self.distance()
        seconds = distance.search_seconds(rows, columns, linked) + rows * linked * (6e-7 + linked * 2e-9)
        seconds += 0 if self.resolution else trial_size(rows, columns) * 6e-5
        return Cost(seconds, memory=rows * (distance.coordinates(columns) * 32 + linked * 40 + 200))
