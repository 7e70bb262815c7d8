"""How the replay shows density-peak clustering."""

from dataclasses import dataclass

import numpy as np

from cluster_gui.algorithms.density_peaks.graph import Decision, Graph
from cluster_gui.core.arrays import NOISE, UNREAD, Floats, Ints
from cluster_gui.core.marks import MOST_MARKS, Highlight, Links, Mark
from cluster_gui.core.text import Text, show
from cluster_gui.data.dataset import DETAILED_ROWS, TABLE_ROWS, Dataset
from cluster_gui.kernels.search.peaks import NO_PARENT
from cluster_gui.methods.captions import cut_off, join, listing
from cluster_gui.methods.center_scenes import center_marks
from cluster_gui.methods.steps import Scene, StepTable, unread

DENSITY, DELTA, CHOOSE, FOLLOW, HALO = range(5)  # Lines of the pseudocode.
_DENSITIES, _DELTAS = Text("Density ρ"), Text("Distance δ")


def peak_marks(data: Dataset, decision: Decision) -> list[Mark]:
    return center_marks(data.points[decision.peaks])


def reason(data: Dataset, graph: Graph, decision: Decision, point: int) -> Text:
    label, parent = decision.labels[point], graph.parent[point]
    figures = Text(
        "{name} has ρ = {density} and δ = {delta}.",
        name=data.name(point),
        density=graph.density[point],
        delta=graph.delta[point],
    )
    if point in decision.peaks:
        verdict = Text("It is the center of cluster {cluster}.", cluster=label + 1)
    elif label != NOISE:
        verdict = Text(
            "It follows {parent}, its nearest denser point, into cluster {cluster}.",
            parent=data.name(parent),
            cluster=label + 1,
        )
    elif parent != NO_PARENT and decision.labels[parent] == NOISE:
        verdict = Text(
            "Its nearest denser point, {parent}, is noise, and so is it.", parent=data.name(parent)
        )
    else:
        verdict = Text("It is no center and has no denser point near enough to follow, so it is noise.")
    return join([figures, verdict])


@dataclass(frozen=True, eq=False)
class GraphScenes:
    """How ρ and δ are found."""

    data: Dataset
    graph: Graph

    def density_of(self, point: int, cutoff: float, gaussian: bool) -> Scene:
        here, density, name = self.data.points[[point]], self.graph.density[point], self.data.name(point)
        [distances] = self.data.geometry.between([point])
        others = np.argsort(distances, kind="stable")
        others = others[others != point]
        if gaussian:
            terms = [f"exp(−({show(distance)}/{show(cutoff)})²)" for distance in distances[others[:3]]]
            caption = Text(
                "Summed over the other points, nearest first: ρ({name}) = {terms} = {density}.",
                name=name,
                terms=" + ".join(cut_off(terms, len(others))) or "0",
                density=density,
            )
        else:
            caption = Text(
                "Other points within dc = {cutoff}: {names}. So ρ({name}) = {density}.",
                cutoff=cutoff,
                names=listing(np.sort(others[: int(density)]), self.data.name),
                name=name,
                density=density,
            )
        circle = self.data.geometry.balls(here, np.array([NOISE]), cutoff)
        table = self._table(np.arange(point + 1), np.arange(0), [(point, 0)])
        return Scene(
            Text("Density of {name}", name=name),
            caption,
            unread(self.data),
            DENSITY,
            [*circle, Highlight(here)],
            table,
            phase=_DENSITIES,
        )

    def delta_of(self, rank: int) -> Scene:
        point, done = int(self.graph.by_density[rank]), self.graph.by_density[: rank + 1]
        name, delta, parent = self.data.name(point), self.graph.delta[point], self.graph.parent[point]
        if parent == NO_PARENT:
            caption = Text(
                "{name} is the densest point, so δ is its greatest distance to any point: {delta}.",
                name=name,
                delta=delta,
            )
        else:
            caption = Text(
                "The nearest point denser than {name} (ρ = {density}) is {parent} (ρ = {denser}), so δ = "
                "{delta}.",
                name=name,
                density=self.graph.density[point],
                parent=self.data.name(parent),
                denser=self.graph.density[parent],
                delta=delta,
            )
        marks = [
            *self._links(done[:-1]),
            *self._links(done[-1:], measured=True),
            Highlight(self.data.points[[point]]),
        ]
        table = self._table(self.graph.by_density, done, [(point, 1)])
        return Scene(
            Text("δ of {name}", name=name),
            caption,
            unread(self.data),
            DELTA,
            marks,
            table,
            phase=_DELTAS,
            revealed=done,
        )

    def densities(self, cutoff: float) -> Scene:
        top = int(self.graph.by_density[0])
        caption = Text(
            "With dc = {cutoff}, ρ runs from {low} to {high}. The densest point is {name}.",
            cutoff=cutoff,
            low=self.graph.density.min(),
            high=self.graph.density[top],
            name=self.data.name(top),
        )
        return Scene(
            Text("Local densities"),
            caption,
            unread(self.data),
            DENSITY,
            [Highlight(self.data.points[[top]])],
            phase=_DENSITIES,
        )

    def deltas(self) -> Scene:
        caption = Text(
            "Each point links to its nearest denser point. Half the links are at most {median} long; "
            "long ones leave a peak.",
            median=np.median(self.graph.delta),
        )
        longest = np.argsort(self.graph.delta)[-MOST_MARKS:]
        return Scene(
            Text("Distances to denser points"),
            caption,
            unread(self.data),
            DELTA,
            self._links(longest),
            phase=_DELTAS,
            revealed=range(len(self.data)),
        )

    def _links(self, points: Ints, labels: Ints | None = None, measured: bool = False) -> list[Mark]:
        points = points[self.graph.parent[points] != NO_PARENT]
        starts, ends = self.data.points[points], self.data.points[self.graph.parent[points]]
        clusters = np.full(len(points), NOISE) if labels is None else labels[points]
        return [
            Links(starts, ends, clusters, self.graph.delta[points] if measured else None, dashed=measured)
        ]

    def _table(self, with_density: Ints, with_delta: Ints, lit: list[tuple[int, int]]) -> StepTable | None:
        if len(self.data) > TABLE_ROWS:
            return None
        density, delta = np.full((2, len(self.data)), np.nan)
        density[with_density] = self.graph.density[with_density]
        delta[with_delta] = self.graph.delta[with_delta]
        names = self.data.names()
        return StepTable(
            Text("Decision values"),
            names,
            ["ρ", "δ", "ρ × δ"],
            np.column_stack([density, delta, density * delta]),
            lit,
        )


@dataclass(frozen=True, eq=False)
class DecisionScenes(GraphScenes):
    """How centers are chosen and clusters follow from them."""

    decision: Decision

    def centers(self, box: tuple[float, float] | None) -> Scene:
        peaks, labels, graph = self.decision.peaks, unread(self.data), self.graph
        labels[peaks] = np.arange(len(peaks))
        described = listing(peaks, self._product)
        caption = (
            Text("The centers are the points with the greatest ρ × δ: {peaks}.", peaks=described)
            if box is None
            else Text(
                "The centers have ρ ≥ {min_density} and δ > {min_delta}: {peaks}.",
                peaks=described,
                min_density=box[0],
                min_delta=box[1],
            )
        )
        table = self._table(graph.by_density, graph.by_density, [(int(peak), 2) for peak in peaks])
        return Scene(
            Text("Choose the centers"),
            caption,
            labels,
            CHOOSE,
            peak_marks(self.data, self.decision),
            table,
            phase=Text("Clusters"),
        )

    def following(self, start: int, stop: int) -> Scene:
        order, labels = self.graph.by_density, self.decision.labels.copy()
        labels[order[stop:]] = UNREAD
        labels[self.decision.peaks] = np.arange(len(self.decision.peaks))
        marks, point = peak_marks(self.data, self.decision), int(order[stop - 1])
        if stop - start > 1:
            caption = Text(
                "Points down to ρ = {density} have followed their nearest denser points.",
                density=self.graph.density[point],
            )
            return Scene(Text("The {count} densest points", count=stop), caption, labels, FOLLOW, marks)
        if len(self.data) <= DETAILED_ROWS:
            marks += self._links(np.setdiff1d(order[:stop], self.decision.peaks), labels)
        return Scene(
            Text("Place {name}", name=self.data.name(point)),
            reason(self.data, self.graph, self.decision, point),
            labels,
            FOLLOW,
            [*marks, Highlight(self.data.points[[point]])],
            self._table(order, order, [(point, 0), (point, 1)]),
        )

    def halo(self, labels: Ints, centers: Floats) -> Scene:
        halo = np.flatnonzero((labels == NOISE) & (self.decision.labels != NOISE))
        caption = Text(
            "Less dense than their cluster's border, and so noise: {names}.",
            names=listing(halo, self.data.name),
        )
        return Scene(Text("Halo"), caption, labels, HALO, center_marks(centers))

    def _product(self, peak: int) -> str:
        density, delta = self.graph.density[peak], self.graph.delta[peak]
        return f"{self.data.name(peak)} ({show(density)} × {show(delta)} = {show(density * delta)})"
