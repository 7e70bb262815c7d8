"""Density peaks: centers are dense points that lie far from any denser one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from cluster_gui.algorithms.density_peaks.estimates import estimate_cutoff, estimate_peak_count
from cluster_gui.algorithms.density_peaks.graph import Decision, Graph
from cluster_gui.algorithms.density_peaks.story import DecisionScenes, GraphScenes, peak_marks, reason
from cluster_gui.core.arrays import NOISE, is_permutation
from cluster_gui.core.charts import DecisionGraph
from cluster_gui.core.parameters import Choice, Flag, Number
from cluster_gui.core.progress import portion
from cluster_gui.core.text import Text
from cluster_gui.data.dataset import TABLE_ROWS, Dataset
from cluster_gui.data.normed import measure
from cluster_gui.methods.algorithm import About, Algorithm, Cost, Family
from cluster_gui.methods.captions import OUTPUT, join
from cluster_gui.methods.common_parameters import METRIC, POWER, K
from cluster_gui.methods.notes import too_few_distinct
from cluster_gui.methods.steps import Outcome, Scene, Step, Steps, unread
from cluster_gui.methods.stored import NUMBER_PER_POINT, Shape, Stored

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


def _parents_come_first(outcome: Outcome) -> bool:
    """Labels are handed down from parents in the order of density."""
    graph = Graph(**outcome.details)
    ranks = np.full(len(graph.parent) + 1, -1)  # The last stands for "no parent".
    ranks[graph.by_density] = np.arange(len(graph.parent))
    return is_permutation(graph.by_density) and bool((ranks[graph.parent] < ranks[:-1]).all())


@dataclass(frozen=True, kw_only=True)
class DensityPeaks(Algorithm):
    about = About(
        Text("Density peaks"),
        Family.DENSITY,
        Text("Centers are dense points far from any denser one. Pick them on the decision graph."),
        "Rodriguez and Laio (2014). Clustering by fast search and find of density peaks. "
        "Science 344(6191), 1492-1496.",
        (
            Text("Compute each point's local density ρ"),
            Text("Compute δ, its distance to the nearest denser point"),
            Text("Points with both large ρ and large δ are the centers"),
            Text("Densest first, each other point follows its nearest denser point"),
            Text("If asked, make each cluster's halo noise"),
            OUTPUT,
        ),
    )
    stored = Stored(
        settled=("cutoff",),
        details={
            "density": NUMBER_PER_POINT,
            "delta": NUMBER_PER_POINT,
            "parent": Shape("i", "n", below="n", least=-1),
            "by_density": Shape("i", "n", below="n"),
        },
        check=_parents_come_first,
    )

    cutoff: float | None = CUTOFF.default(None)
    kernel: str = KERNEL.default("gaussian")
    k: int | None = replace(K, late=True, clears=("min_density", "min_delta")).default(None)
    min_density: float | None = MIN_DENSITY.default(None)
    min_delta: float | None = MIN_DELTA.default(None)
    halo: bool = WITH_HALO.default(False)
    metric: str = METRIC.default("euclidean")
    p: float = POWER.default(2.0)

    def steps(self, data: Dataset) -> Steps:
        space, points = measure(data, self.metric, self.p)
        cutoff = self.cutoff or estimate_cutoff(points, space.norm)
        with portion(0.0, 0.95):
            graph = Graph.of(points, space.norm, cutoff, self.kernel == "gaussian")
        replay = GraphScenes(data, graph)
        measured = space, cutoff, self.kernel == "gaussian"
        if len(data) <= TABLE_ROWS:
            yield from (
                Step(0.95, partial(replay.density_of, point, *measured)) for point in range(len(data))
            )
            yield from (Step(0.95, partial(replay.delta_of, rank)) for rank in range(len(data)))
        else:
            yield Step(0.95, partial(replay.densities, cutoff))
            yield Step(0.95, replay.deltas)
        return Outcome(unread(data), estimates=self.estimated(cutoff=cutoff), details=graph._asdict())

    def finish(self, data: Dataset, outcome: Outcome) -> Outcome:
        graph, cutoff = Graph(**outcome.details), self.cutoff or outcome.estimates["cutoff"]
        decision, chosen = self._decide(data, graph, cutoff)
        notes = []
        if not len(decision.peaks):
            notes.append(Text("No point is above both minimums, so all are noise. Lower one of them."))
        elif len(decision.peaks) < chosen.get("k", 0):
            notes.append(too_few_distinct(len(decision.peaks), int(chosen["k"])))
        corner = (
            graph.corner_around(decision.peaks)
            if "k" in chosen
            else (chosen["min_density"], chosen["min_delta"])
        )
        chart = DecisionGraph(graph.density, graph.delta, decision.peaks, corner)
        if self.halo:
            space, points = measure(data, self.metric, self.p)
            decision = graph.without_halo(decision, points, space.norm, cutoff)
            if len(decision.peaks) < len(chart.peaks):
                notes.append(
                    Text(
                        "Clusters left out because they are all halo: {count}.",
                        count=len(chart.peaks) - len(decision.peaks),
                    )
                )
        return replace(
            outcome,
            labels=decision.labels,
            centers=data.points[decision.peaks],
            estimates={**outcome.estimates, **self.estimated(**chosen)},
            notes=notes,
            marks=peak_marks(data, decision),
            charts=(chart,),
        )

    def closing_scenes(self, data: Dataset, outcome: Outcome) -> Sequence[Callable[[], Scene]]:
        assert self.cutoff is not None
        graph = Graph(**outcome.details)
        decision, chosen = self._decide(data, graph, self.cutoff)
        replay = DecisionScenes(data, graph, decision)
        box = None if "k" in chosen else (chosen["min_density"], chosen["min_delta"])
        scenes = [partial(replay.centers, box)]
        scenes += [partial(replay.following, *span) for span in data.spans(len(data))]
        return scenes + [partial(replay.halo, outcome)] * self.halo

    def _decide(self, data: Dataset, graph: Graph, cutoff: float) -> tuple[Decision, dict[str, float]]:
        """The clusters before any halo is removed, and the values that chose their centers."""
        if self.min_density is None and self.min_delta is None:
            k = self.k or self._estimate_k(data, graph, cutoff)
            return graph.top(k), {"k": k}
        min_density, min_delta = self.min_density or 0.0, self.min_delta
        if min_delta is None:
            min_delta = graph.corner_around(graph.top(self._estimate_k(data, graph, cutoff)).peaks)[1]
        return graph.boxed(min_density, min_delta), {"min_density": min_density, "min_delta": min_delta}

    def _estimate_k(self, data: Dataset, graph: Graph, cutoff: float) -> int:
        space, points = measure(data, self.metric, self.p)
        return estimate_peak_count(graph, points, space.norm, cutoff)

    def explain(self, data: Dataset, outcome: Outcome, point: int) -> Text:
        assert self.cutoff is not None
        graph = Graph(**outcome.details)
        decision = self._decide(data, graph, self.cutoff)[0]
        sentences = [reason(data, graph, decision, point)]
        if outcome.labels[point] == NOISE != decision.labels[point]:
            sentences.append(
                Text("But it is less dense than that cluster's border, so it is in the halo: noise.")
            )
        return join(sentences)

    def cost(self, rows: int, columns: int) -> Cost:
        # The Gaussian kernel reaches about five cutoffs.
        neighbors = 150 * 5 ** min(columns, 8) if self.kernel == "gaussian" else 150 * 2 ** min(columns, 20)
        return Cost(
            rows * (2e-6 + min(rows, neighbors) * (columns + 4) * 2e-10), rows * (4 * columns + 20) * 8
        )
