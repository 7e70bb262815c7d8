"""HDBSCAN: the most stable clusters over all of DBSCAN's radii."""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np

from cluster_gui.algorithms.hdbscan.kernels import WHOLE, Condensed, condense, highest_kept, weigh
from cluster_gui.core.arrays import NOISE, Flags, Floats, Ints
from cluster_gui.core.charts import Dendrogram
from cluster_gui.core.errors import UserError
from cluster_gui.core.marks import MOST_MARKS, Links
from cluster_gui.core.parameters import Integer
from cluster_gui.core.progress import checkpoint
from cluster_gui.core.text import Text, tr
from cluster_gui.data.dataset import TABLE_ROWS, Dataset
from cluster_gui.data.normed import measure
from cluster_gui.kernels.distances import Norm, distance_table
from cluster_gui.kernels.distinct import FEW_PILES, Distinct, distinct_rows
from cluster_gui.kernels.labels import number_by_first_row
from cluster_gui.kernels.merges import (
    HEIGHT,
    first_rows_after,
    linkage_matrix,
    snapped,
    steady_labels,
)
from cluster_gui.kernels.search.spanning_tree import SpanningTree
from cluster_gui.kernels.search.vicinity import search_seconds
from cluster_gui.methods.algorithm import About, Algorithm, Cost, Family
from cluster_gui.methods.captions import join, name_members
from cluster_gui.methods.common_parameters import METRIC, POWER
from cluster_gui.methods.steps import Outcome, Scene, Step, Steps, StepTable, unread
from cluster_gui.methods.stored import NUMBER_PER_POINT, Shape, Stored

_CORES, _REACH, _SPAN, _CONDENSE, _CHOOSE = range(5)

_MIN_CLUSTER_SIZE = Integer(Text("Smallest cluster"), Text("Smaller groups are not clusters."), minimum=2)
_MIN_SAMPLES = Integer(
    Text("MinPts"),
    Text(
        "Density is measured by the distance that takes in this many points, counting the point itself. "
        "More gives more noise."
    ),
)


@dataclass(frozen=True, kw_only=True)
class HDBSCAN(Algorithm):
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
            Text("From the leaves up, keep a cluster if it is as stable as those below it"),
        ),
    )
    stored = Stored(
        parts=("tree",),
        details={"core_distance": NUMBER_PER_POINT, "exit_height": Shape("f", "n", gaps=True)},
    )

    min_cluster_size: int | None = _MIN_CLUSTER_SIZE.default(None)
    min_samples: int | None = _MIN_SAMPLES.default(None)
    metric: str = METRIC.default("euclidean")
    p: float = POWER.default(2.0)

    def steps(self, data: Dataset) -> Steps:
        space, points = measure(data, self.metric, self.p)
        distinct = distinct_rows(points)
        sizes = self._estimate_sizes(points, distinct, space.norm)
        min_size, min_samples = sizes.values()
        if min_samples > len(data):
            raise UserError(
                tr(
                    "MinPts is {count}, but there {rows:is|are} only {rows} {rows:row|rows}. Lower it.",
                    count=min_samples,
                    rows=len(data),
                )
            )
        spanning = SpanningTree(points, distinct, min_samples, space.norm)
        cores = spanning.cores
        yield Step(0.3, partial(_core_scene, data, cores, min_samples))
        if len(data) <= TABLE_ROWS:
            yield Step(0.3, partial(_reach_scene, data, points, cores, space.norm))
        for known in spanning.rounds():
            yield Step(0.3 + 0.6 * spanning.progress, partial(_round_scene, data, spanning, known))
        tree = linkage_matrix(spanning.merges())
        checkpoint()
        condensed = condense(tree, min_size)
        below, kept = weigh(condensed.parents, condensed.stabilities)
        replay = _Replay(data, tree, condensed, below, kept)
        splits, firstborn = np.unique(condensed.parents[1:], return_index=True)
        in_order = splits[np.argsort(firstborn)]
        for _, stop in data.spans(len(splits)):
            yield Step(0.95, partial(replay.split, in_order[stop - 1]))
        for _, stop in data.spans(len(splits[1:])):
            yield Step(1.0, partial(replay.choice, splits[-stop]))
        chosen = highest_kept(condensed.parents, kept)[condensed.homes]
        unsplit = Text(
            "The data never splits into two dense groups of {size} points or more, so every point is noise. "
            "Try a smaller “Smallest cluster” or MinPts.",
            size=min_size,
        )
        return Outcome(
            number_by_first_row(chosen),
            tree=tree,
            estimates=self.estimated(**sizes),
            details={"core_distance": cores, "exit_height": condensed.exits},
            notes=[] if kept.any() else [unsplit],
            charts=[Dendrogram(tree, None, None)] if len(tree) else [],
        )

    def explain(self, data: Dataset, outcome: Outcome, point: int) -> Text:
        facts = {
            "point": data.name(point),
            "core": outcome.details["core_distance"][point],
            "height": outcome.details["exit_height"][point],
        }
        if outcome.labels[point] == NOISE:
            return Text(
                "{point} has core distance {core}. It drops out at height {height}, before any of the chosen "
                "clusters forms around it, so it is noise.",
                **facts,
            )
        return Text(
            "{point} has core distance {core}. It is in cluster {cluster} when that forms, and stays linked "
            "to a large enough group down to height {height}.",
            cluster=outcome.labels[point] + 1,
            **facts,
        )

    def cost(self, rows: int, columns: int) -> Cost:
        neighbors = min(rows, self._sizes(rows, columns)["min_samples"])
        seconds = 2 * search_seconds(rows, columns, neighbors) + rows * (1e-6 + neighbors * 5e-8)
        return Cost(seconds, memory=rows * (columns * 48 + 300))

    def _estimate_sizes(self, points: Floats, distinct: Distinct, norm: Norm) -> dict[str, int]:
        """On few rows, the usual sizes shrink until the data splits, if it ever does."""
        repeats = int(np.quantile(distinct.counts, 0.9)) if len(distinct.counts) > FEW_PILES else 1
        usual = self._sizes(len(points), points.shape[1], repeats)
        if self.min_cluster_size or self.min_samples or not 1 < len(points) <= TABLE_ROWS:
            return usual
        for size in range(usual["min_cluster_size"], 1, -1):
            tree = linkage_matrix(SpanningTree(points, distinct, size, norm).grown())
            if len(condense(tree, size).sizes) > 1:
                return dict.fromkeys(usual, size)
        return usual

    def _sizes(self, rows: int, columns: int, repeats: int = 1) -> dict[str, int]:
        """Both parameters. A given smallest cluster is also the default MinPts, as in scikit-learn."""
        size = max(2, min(rows // 4, 5), round(math.sqrt(rows) / 2))
        samples = min(size, 100 if columns == 1 else 10)  # On a line, any chance gap cuts a cluster in two.
        if repeats > 1:  # In rounded data, each value would be a peak of its own.
            samples = max(samples, min(3 * repeats, rows // 10))
        return {
            "min_cluster_size": self.min_cluster_size or max(size, samples),
            "min_samples": self.min_samples or min(rows, self.min_cluster_size or samples),
        }


def _core_scene(data: Dataset, cores: Floats, min_samples: int) -> Scene:
    caption = Text(
        "A point's core distance is the radius that holds {count} {count:point|points}, counting itself. "
        "It runs from {low} at {densest} to {high} at {sparsest}.",
        count=min_samples,
        low=cores.min(),
        densest=data.name(int(cores.argmin())),
        high=cores.max(),
        sparsest=data.name(int(cores.argmax())),
    )
    title, table = Text("Core distances"), None
    if len(data) <= TABLE_ROWS:
        table = StepTable(title, data.names(), [Text("Core distance")], cores[:, None])
    return Scene(title, caption, unread(data), _CORES, table=table)


def _reach_scene(data: Dataset, points: Floats, cores: Floats, norm: Norm) -> Scene:
    title, names = Text("Mutual reachability distances"), data.names()
    reaches = np.maximum(distance_table(points, points, norm), np.maximum.outer(cores, cores))
    np.fill_diagonal(reaches, math.nan)
    caption = Text(
        "Each distance is raised to the core distances of its two points, which pushes sparse points away."
    )
    return Scene(title, caption, unread(data), _REACH, table=StepTable(title, names, names, reaches))


def _round_scene(data: Dataset, spanning: SpanningTree, known: int) -> Scene:
    """One round of Borůvka's method, before which there were `known` edges."""
    edges, done = spanning.edges, spanning.done
    these, those, weights = edges.these[:done], edges.those[:done], edges.heights[:done]
    labels = steady_labels(first_rows_after(edges, done))
    caption = Text(
        "Each part takes its lightest edge to another. That adds {count} {count:edge|edges}, weighing {low} "
        "to {high}, and leaves {parts} {parts:part|parts}.",
        count=done - known,
        low=weights[known:].min(),
        high=weights[known:].max(),
        parts=len(data) - done,
    )
    shown = slice(0 if done <= MOST_MARKS else known, None)
    links = Links(data.points[these[shown]], data.points[those[shown]], labels[these[shown]], dashed=False)
    table = None
    if len(data) <= TABLE_ROWS:
        names = [f"{data.name(this)} – {data.name(that)}" for this, that in zip(these, those, strict=True)]
        lit = [(edge, 0) for edge in range(known, done)]
        table = StepTable(Text("Edges"), names, [Text("Weight")], weights[:, None], lit)
    marks = [links] if len(links.starts) <= MOST_MARKS else []
    return Scene(Text("Grow the spanning tree"), caption, labels, _SPAN, marks, table)


@dataclass(frozen=True, eq=False)
class _Replay:
    """Scenes about the condensed tree, whose clusters are called C1, C2 and so on. A batch shows its last."""

    data: Dataset
    tree: Floats
    condensed: Condensed
    below: Floats
    kept: Flags

    def split(self, cluster: int) -> Scene:
        parents, births, sizes, _, homes, exits = self.condensed
        children = np.flatnonzero(parents[1:] == cluster) + 1
        height = self.tree[births[children[0]], HEIGHT]
        caption = Text(
            "At height {height}, where λ = 1 / height = {density}, {cluster} splits into {children}, with "
            "{sizes} points. {dropped} {dropped:point|points} dropped out of it on the way.",
            height=height,
            density=1 / height,
            cluster=_name(cluster),
            children=list(map(_name, children.tolist())),
            sizes=list(sizes[children]),
            dropped=sizes[cluster] - sizes[children].sum(),
        )
        clusters, youngest = np.arange(len(parents)), children[-1]
        alive = (clusters <= youngest) & ~np.isin(clusters, parents[1 : youngest + 1])
        labels = np.where(
            snapped(exits) >= snapped(np.array([height])), NOISE, highest_kept(parents, alive)[homes]
        )
        if len(self.data) <= TABLE_ROWS:
            members = [
                f"{_name(child)} = {name_members(self.data, np.flatnonzero(labels == child))}"
                for child in children.tolist()
            ]
            caption = join([caption, Text("Clusters: {members}.", members=members)])
        title = Text("Split {cluster}", cluster=_name(cluster))
        return Scene(
            title, caption, labels, _CONDENSE, table=self._table(children), tree_row=int(births[children[0]])
        )

    def choice(self, cluster: int) -> Scene:
        parents = self.condensed.parents
        figures = {
            "cluster": _name(cluster),
            "own": self.condensed.stabilities[cluster],
            "below": self.below[cluster],
        }
        if self.kept[cluster]:
            caption = Text(
                "{cluster} has stability {own}, and the best clusters below it {below} together, so it "
                "replaces them.",
                **figures,
            )
        else:
            caption = Text(
                "{cluster} has stability {own}, but the best clusters below it {below} together, so they "
                "stay.",
                **figures,
            )
        decided = self.kept.copy()
        decided[:cluster] &= self.below[:cluster] == 0
        labels = highest_kept(parents, decided)[self.condensed.homes]
        title = Text("Weigh {cluster}", cluster=_name(cluster))
        return Scene(title, caption, labels, _CHOOSE, table=self._table(np.array([cluster])))

    def _table(self, lit: Ints) -> StepTable | None:
        _, births, sizes, stabilities, _, _ = self.condensed
        if len(sizes) > TABLE_ROWS:
            return None
        values = np.column_stack([sizes, self.tree[births, HEIGHT], stabilities, self.below])[WHOLE + 1 :]
        values[:, 1] = 1 / values[:, 1]  # The whole has no birth, and so no λ.
        return StepTable(
            Text("Stability = Σ (λ on leaving − λ at birth)"),
            list(map(_name, range(WHOLE + 1, len(sizes)))),
            [Text("Size"), Text("Birth λ"), Text("Stability"), Text("Below")],
            values,
            [(int(cluster) - 1, 2) for cluster in lit],
        )


def _name(cluster: int) -> str:
    return f"C{cluster + 1}"
