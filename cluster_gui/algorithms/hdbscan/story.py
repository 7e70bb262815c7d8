"""How the replay shows HDBSCAN."""

import math
from dataclasses import dataclass

import numpy as np

from cluster_gui.algorithms.hdbscan.kernels import WHOLE, Condensed, highest_kept
from cluster_gui.core.arrays import NOISE, Flags, Floats, Ints
from cluster_gui.core.marks import MOST_MARKS, Links
from cluster_gui.core.text import Text
from cluster_gui.data.dataset import TABLE_ROWS, Dataset
from cluster_gui.kernels.merges import HEIGHT, first_rows_after, snapped, steady_labels
from cluster_gui.kernels.search.spanning_tree import SpanningTree
from cluster_gui.methods.captions import free_letter, join, name_members
from cluster_gui.methods.steps import Scene, StepTable, unread

_CORES, _REACH, _SPAN, _CONDENSE, _CHOOSE = range(5)


def core_scene(data: Dataset, cores: Floats, min_samples: int) -> Scene:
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
    return Scene(
        title, caption, unread(data), _CORES, table=table, phase=Text("Distances", context="a phase")
    )


def reach_scene(data: Dataset, cores: Floats) -> Scene:
    title, names = Text("Mutual reachability distances"), data.names()
    reaches = np.maximum(data.geometry.table(), np.maximum.outer(cores, cores))
    np.fill_diagonal(reaches, math.nan)
    caption = Text(
        "Each distance is raised to the core distances of its two points, which pushes sparse points away."
    )
    return Scene(title, caption, unread(data), _REACH, table=StepTable(title, names, names, reaches))


def round_scene(data: Dataset, spanning: SpanningTree, known: int) -> Scene:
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
    return Scene(
        Text("Grow the spanning tree"),
        caption,
        labels,
        _SPAN,
        marks,
        table,
        phase=Text("Spanning tree", context="a phase"),
        legend={},
    )


@dataclass(frozen=True, eq=False)
class CondensingStory:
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
            "{sizes} points.",
            height=height,
            density=1 / height,
            cluster=self._name(cluster),
            children=list(map(self._name, children.tolist())),
            sizes=list(sizes[children]),
        )
        if dropped := sizes[cluster] - sizes[children].sum():
            loss = Text("{count} {count:point|points} dropped out of it on the way.", count=dropped)
            caption = join([caption, loss])
        clusters, youngest = np.arange(len(parents)), children[-1]
        alive = (clusters <= youngest) & ~np.isin(clusters, parents[1 : youngest + 1])
        labels = np.where(
            snapped(exits) >= snapped(np.array([height])), NOISE, highest_kept(parents, alive)[homes]
        )
        if len(self.data) <= TABLE_ROWS:
            members = [
                f"{self._name(child)} = {name_members(self.data, np.flatnonzero(labels == child))}"
                for child in children.tolist()
            ]
            caption = join([caption, Text("Clusters: {members}.", members=members)])
        title = Text("Split {cluster}", cluster=self._name(cluster))
        return Scene(
            title,
            caption,
            labels,
            _CONDENSE,
            table=self._table(children),
            tree_row=int(births[children[0]]),
            phase=Text("Splits", context="a phase"),
        )

    def choice(self, cluster: int) -> Scene:
        parents = self.condensed.parents
        figures = {
            "cluster": self._name(cluster),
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
        title = Text("Weigh {cluster}", cluster=self._name(cluster))
        return Scene(
            title,
            caption,
            labels,
            _CHOOSE,
            table=self._table(np.array([cluster])),
            phase=Text("Choice", context="a phase"),
        )

    def _table(self, lit: Ints) -> StepTable | None:
        _, births, sizes, stabilities, _, _ = self.condensed
        if len(sizes) > TABLE_ROWS:
            return None
        values = np.column_stack([sizes, self.tree[births, HEIGHT], stabilities, self.below])[WHOLE + 1 :]
        values[:, 1] = 1 / values[:, 1]  # The whole has no birth, and so no λ.
        return StepTable(
            Text("Stability = Σ (λ on leaving − λ at birth)"),
            list(map(self._name, range(WHOLE + 1, len(sizes)))),
            [Text("Size"), Text("Birth λ"), Text("Stability"), Text("Below")],
            values,
            [(int(cluster) - 1, 2) for cluster in lit],
        )

    def _name(self, cluster: int) -> str:
        return f"{free_letter(self.data, 'CGH')}{cluster + 1}"
