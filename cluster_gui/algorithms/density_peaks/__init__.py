"""Density peaks: centers are dense points that lie far from any denser one."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated

import numpy as np

from cluster_gui.algorithms.density_peaks.estimates import estimate_cutoff, estimate_peak_count
from cluster_gui.algorithms.density_peaks.graph import Decision, Graph
from cluster_gui.algorithms.density_peaks.story import DENSITY, DecisionScenes, GraphScenes, reason
from cluster_gui.core.arrays import NOISE, Ints, is_permutation
from cluster_gui.core.charts import Chart, DecisionGraph
from cluster_gui.core.marks import Mark
from cluster_gui.core.parameters import Choice, Flag, Number
from cluster_gui.core.progress import portion
from cluster_gui.core.text import Text
from cluster_gui.data.dataset import TABLE_ROWS, Dataset
from cluster_gui.data.geometry import Need
from cluster_gui.kernels.search.peaks import NO_PARENT
from cluster_gui.methods.algorithm import About, Algorithm, Cost, Family
from cluster_gui.methods.captions import OUTPUT, FormulaLine, join
from cluster_gui.methods.center_scenes import center_marks
from cluster_gui.methods.common_parameters import METRIC, POWER, WINDOW, K
from cluster_gui.methods.model import CenterModel, Extent, NumberPerPoint, Size
from cluster_gui.methods.notes import too_few_distinct
from cluster_gui.methods.steps import Scene, Step, Steps, unread

CUTOFF = Number(
    Text("Cutoff dc"),
    Text("The distance over which density is measured."),
    above_minimum=True,
    data_units=True,
)
KERNEL = Choice(
    Text("Density"),
    Text("Gaussian weighs every point by its distance; cutoff counts the points within dc."),
    options={"gaussian": Text("Gaussian kernel"), "cutoff": Text("Cutoff kernel")},
)
_DENSITIES = {
    "gaussian": "ρ_i = Σ_{j≠i} exp(−(d_{ij} / d_c)^2)",
    "cutoff": "ρ_i = |{j ≠ i : d_{ij} ≤ d_c}|",
}
MIN_DENSITY = Number(
    Text("Least ρ"), Text("A center is at least this dense."), data_units=True, late=True, clears=("k",)
)
MIN_DELTA = Number(
    Text("Least δ"),
    Text("A center is farther than this from any denser point."),
    data_units=True,
    late=True,
    clears=("k",),
)
WITH_HALO = Flag(
    Text("Halo is noise"), Text("Points less dense than their cluster's border become noise."), late=True
)


@dataclass(frozen=True, eq=False, kw_only=True)
class PeakModel(CenterModel):
    cutoff: float
    density: NumberPerPoint
    delta: NumberPerPoint
    parent: Annotated[Ints, Extent(Size.POINTS, indexes=Size.POINTS, least=NO_PARENT)]
    by_density: Annotated[Ints, Extent(Size.POINTS, indexes=Size.POINTS)]
    peaks: Annotated[Ints, Extent(Size.ITEMS, indexes=Size.POINTS)]  # Those that are all halo too.

    @property
    def graph(self) -> Graph:
        return Graph(self.density, self.delta, self.parent, self.by_density)

    def is_sound(self) -> bool:
        """Labels are handed down from parents in the order of density."""
        ranks = np.full(len(self.parent) + 1, -1)  # The last stands for "no parent".
        ranks[self.by_density] = np.arange(len(self.parent))
        return is_permutation(self.by_density) and bool((ranks[self.parent] < ranks[:-1]).all())


@dataclass(frozen=True, kw_only=True)
class DensityPeaks(Algorithm[PeakModel]):
    about = About(
        Text("Density peaks"),
        Family.DENSITY,
        Text("Centers are dense points far from any denser one. Pick them on the decision graph."),
        "Rodriguez and Laio (2014). Clustering by fast search and find of density peaks. "
        "Science 344(6191), 1492-1496.",
        (
            Text("Compute each point's local density ρ"),
            FormulaLine(
                Text("Compute δ, its distance to the nearest denser point"), "δ_i = min {d_{ij} : ρ_j > ρ_i}"
            ),
            FormulaLine(Text("Points with both large ρ and large δ are the centers"), "γ_i = ρ_i δ_i"),
            Text("Densest first, each other point follows its nearest denser point"),
            Text("If asked, make each cluster's halo noise"),
            OUTPUT,
        ),
        needs=Need.DISSIMILARITIES,
    )

    cutoff: float | None = CUTOFF.default(None)
    kernel: str = KERNEL.default("gaussian")
    k: int | None = replace(K, late=True, clears=("min_density", "min_delta")).default(None)
    min_density: float | None = MIN_DENSITY.default(None)
    min_delta: float | None = MIN_DELTA.default(None)
    halo: bool = WITH_HALO.default(False)
    metric: str | None = METRIC.default(None)
    p: float = POWER.default(2.0)
    window: int | None = WINDOW.default(None)

    def steps(self, data: Dataset) -> Steps[PeakModel]:
        cutoff = self.cutoff or estimate_cutoff(data.geometry, self.kernel == "gaussian")
        with portion(0.0, 0.95):
            graph = Graph.of(data.geometry, cutoff, self.kernel == "gaussian")
        story = GraphScenes(data, graph)
        measured = cutoff, self.kernel == "gaussian"
        if len(data) <= TABLE_ROWS:
            yield from (Step(0.95, partial(story.density_of, point, *measured)) for point in range(len(data)))
            yield from (Step(0.95, partial(story.delta_of, rank)) for rank in range(len(data)))
        else:
            yield Step(0.95, partial(story.densities, cutoff))
            yield Step(0.95, story.deltas)
        peaks = np.empty(0, np.int64)
        return PeakModel(
            labels=unread(data), centers=data.points[peaks], peaks=peaks, cutoff=cutoff, **graph._asdict()
        )

    def finish(self, data: Dataset, model: PeakModel) -> PeakModel:
        graph, cutoff = model.graph, model.cutoff
        decision, chosen = self._decide(data, graph, cutoff)
        notes = []
        if not len(decision.peaks):
            notes.append(Text("No point is above both minimums, so all are noise. Lower one of them."))
        elif len(decision.peaks) < chosen.get("k", 0):
            notes.append(too_few_distinct(len(decision.peaks), int(chosen["k"])))
        peaks = decision.peaks
        if self.halo:
            decision = graph.without_halo(decision, data.geometry, cutoff)
            if len(decision.peaks) < len(peaks):
                notes.append(
                    Text(
                        "Clusters left out because they are all halo: {count}.",
                        count=len(peaks) - len(decision.peaks),
                    )
                )
        return replace(
            model,
            labels=decision.labels,
            centers=data.points[decision.peaks],
            peaks=peaks,
            estimates=self.estimated(cutoff=cutoff, **chosen),
            notes=notes,
        )

    def marks(self, data: Dataset, model: PeakModel) -> Sequence[Mark]:
        return center_marks(model.centers)

    def charts(self, data: Dataset, model: PeakModel) -> Sequence[Chart]:
        if self.min_delta is None:
            corner = model.graph.corner_around(model.peaks)
        else:
            corner = self.min_density or 0.0, self.min_delta
        return [DecisionGraph(model.density, model.delta, model.peaks, corner)]

    def closing_scenes(self, data: Dataset, model: PeakModel) -> Sequence[Callable[[], Scene]]:
        graph = model.graph
        decision, chosen = self._decide(data, graph, model.cutoff)
        story = DecisionScenes(data, graph, decision)
        box = None if "k" in chosen else (chosen["min_density"], chosen["min_delta"])
        scenes = [partial(story.centers, box)]
        scenes += [partial(story.following, *span) for span in data.spans(len(data))]
        return [*scenes, partial(story.halo, model.labels, model.centers)] if self.halo else scenes

    def _decide(self, data: Dataset, graph: Graph, cutoff: float) -> tuple[Decision, dict[str, float]]:
        """The clusters before any halo is removed, and the values that chose their centers."""
        if self.min_density is None and self.min_delta is None:
            k = self.k or estimate_peak_count(graph, data.geometry, cutoff)
            return graph.top(k), {"k": k}
        min_density, min_delta = self.min_density or 0.0, self.min_delta
        if min_delta is None:
            min_delta = graph.corner_around(
                graph.top(estimate_peak_count(graph, data.geometry, cutoff)).peaks
            )[1]
        return graph.boxed(min_density, min_delta), {"min_density": min_density, "min_delta": min_delta}

    def formulas(self, data: Dataset) -> Mapping[int, str]:
        return {DENSITY: _DENSITIES[self.kernel]}

    def explain(self, data: Dataset, model: PeakModel, point: int) -> Text:
        graph = model.graph
        decision = self._decide(data, graph, model.cutoff)[0]
        sentences = [reason(data, graph, decision, point)]
        if model.labels[point] == NOISE != decision.labels[point]:
            sentences.append(
                Text("But it is less dense than that cluster's border, so it is in the halo: noise.")
            )
        return join(sentences)

    def cost(self, rows: int, columns: int) -> Cost:
        distance = self.distance()
        seconds = distance.table_seconds(rows, columns) + distance.search_seconds(rows, columns, 1)
        if distance.offers >= Need.NORM:
            # The Gaussian kernel reaches about five cutoffs.
            neighbors = (
                150 * 5 ** min(columns, 8) if self.kernel == "gaussian" else 150 * 2 ** min(columns, 20)
            )
            on_a_tree = rows * min(rows, neighbors) * (distance.pair_cost(columns) + 2) * 2e-10
            seconds = min(seconds, on_a_tree)
        width = distance.coordinates(columns)
        return Cost(seconds + rows * (2e-6 + width * 3e-8), rows * (4 * width + 20) * 8)
