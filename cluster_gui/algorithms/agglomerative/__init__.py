"""Agglomerative hierarchical clustering (AGNES), with the seven classic linkages."""

import math
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import numpy as np

from cluster_gui.algorithms.agglomerative.by_search import compared
from cluster_gui.algorithms.agglomerative.kernels import Agglomeration, matrix_size
from cluster_gui.algorithms.agglomerative.linkages import LINKAGES
from cluster_gui.core.arrays import NOISE, Floats, Ints, sample_rows
from cluster_gui.core.errors import UserError
from cluster_gui.core.marks import Highlight, Links
from cluster_gui.core.parameters import Choice
from cluster_gui.core.text import Text, tr
from cluster_gui.data.dataset import DETAILED_ROWS, TABLE_ROWS, Dataset
from cluster_gui.data.normed import measure
from cluster_gui.kernels.all_pairs import pair_cost
from cluster_gui.kernels.distances import Norm
from cluster_gui.kernels.distinct import distinct_rows
from cluster_gui.kernels.merges import (
    HEIGHT,
    LEFT,
    RIGHT,
    SIZE,
    first_rows_after,
    least_cell,
    snapped,
    steady_labels,
)
from cluster_gui.methods.algorithm import About, Cost, Family
from cluster_gui.methods.captions import join, name_members
from cluster_gui.methods.common_parameters import METRIC, POWER
from cluster_gui.methods.estimate_k import estimate_k
from cluster_gui.methods.steps import Scene, Step, Steps, StepTable, unread
from cluster_gui.methods.tree_method import SINGLE_STEPS, Hierarchy, uncut

_LINKAGE = Choice(
    Text("Linkage"),
    Text("How the distance between two clusters is measured. Ward, centroid and median are Euclidean only."),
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
_ANY_METRIC = ["single", "complete", "average", "weighted"]
_STRAY_COST = 0.2
_FEW_CLUSTERS, _CLEAR_RISE = 12, 1.6  # Single linkage gives more clusters only for a split this much higher.
_START, _MERGE = range(2)  # Lines of the pseudocode.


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
            Text("Merge the two closest clusters and update the matrix, until one cluster is left"),
            Text("Cut the tree at k clusters or at a height"),
        ),
    )

    linkage: str = _LINKAGE.default("ward")
    metric: str = METRIC.default("euclidean")
    p: float = POWER.default(2.0)

    def steps(self, data: Dataset) -> Steps:
        if self.metric != "euclidean" and self.linkage not in _ANY_METRIC:
            raise UserError(
                tr(
                    "Ward, centroid and median linkage need the Euclidean distance. Choose that distance, "
                    "or single, complete, average or weighted linkage."
                )
            )
        space, points = measure(data, self.metric, self.p)
        run = Agglomeration(points, LINKAGES.index(self.linkage), space.norm)
        yield Step(0.0, partial(_start_scene, data, run))
        batched = max(0, len(data) - 1 - SINGLE_STEPS)
        for start, stop in [*data.spans(batched), *pairwise(range(batched, len(data)))]:
            run.advance(stop)
            if stop - start == 1 and len(data) <= DETAILED_ROWS:
                yield Step(stop / len(data), partial(self._merge_scene, data, run, start))
            else:
                yield Step(stop / len(data), partial(_batch_scene, data, run, start, stop))
        return uncut(run.tree(), space.norm)

    def cost(self, rows: int, columns: int) -> Cost:
        in_matrix = min(rows, matrix_size(LINKAGES.index(self.linkage), columns))
        pair = pair_cost(columns, Norm(self.p if self.metric == "minkowski" else 2.0)) * 1e-10
        seconds = (
            rows * 4e-6
            + 6 * (rows - in_matrix) * compared(rows, columns) * pair
            + in_matrix**2 * (pair + 2e-8)
        )
        if self.linkage in ("complete", "average", "weighted"):
            seconds += (rows**2 - in_matrix**2) * pair * min(columns + 2, 30)
        return Cost(seconds, memory=rows * (columns * 72 + 300) + in_matrix**2 * 4)

    def _estimate_k(self, data: Dataset, tree: Floats) -> int:
        if self.linkage == "single":
            return _single_linkage_k(data, tree)
        return estimate_k(measure(data, self.metric, self.p)[1])

    def _merge_scene(self, data: Dataset, run: Agglomeration, merge: int) -> Scene:
        before, after = first_rows_after(run.merges, merge), first_rows_after(run.merges, merge + 1)
        pair = run.merges.these[merge], run.merges.those[merge]
        one, other = (np.flatnonzero(before == first) for first in pair)
        names, union, height = _names(data, run, merge), f"G{merge + 1}", run.merges.heights[merge]
        a, b = names[pair[0]], names[pair[1]]
        members = np.union1d(one, other)
        sentences = [
            Text(
                "The least distance is D({a}, {b}) = {height}, so they merge into {union} = {members}.",
                a=a,
                b=b,
                height=height,
                union=union,
                members=name_members(data, members),
            )
        ]
        if merge + 2 < len(data):
            sentences.append(_update_rule(self.linkage, union, a, b, len(one), len(other)))
        start, end = self._measured_ends(data, one, other)
        return Scene(
            Text("Merge {a} and {b}", a=a, b=b),
            join(sentences),
            steady_labels(after),
            _MERGE,
            [Links(start, end, np.array([NOISE]), np.array([height])), Highlight(data.points[members])],
            _matrix(data, run, merge + 1),
            tree_row=merge,
        )

    def _measured_ends(self, data: Dataset, one: Ints, other: Ints) -> tuple[Floats, Floats]:
        """The pair of points that decides single or complete linkage; otherwise the two means."""
        these, those = data.points[one], data.points[other]
        if self.linkage not in ("single", "complete"):
            return these.mean(axis=0, keepdims=True), those.mean(axis=0, keepdims=True)
        table = measure(data, self.metric, self.p)[0].distances(these, those)
        this, that = divmod(int(table.argmin() if self.linkage == "single" else table.argmax()), len(those))
        return these[[this]], those[[that]]


def _single_linkage_k(data: Dataset, tree: Floats) -> int:
    """Cut below the split into two sizable branches that stands highest above the next such split.

    Stray points part first and count as clusters, so a cut far down the tree must stand out all the more.
    """
    if (values := distinct_rows(data.points[sample_rows(len(data), 3000)])).are_clusters:
        return len(values.firsts)
    splits = tree[tree[:, HEIGHT] > 0][::-1]
    if not len(splits):  # Distinct points may all have one direction.
        return 1
    sizes = np.append(np.ones(len(data)), tree[:, SIZE])
    smaller = sizes[splits[:, [LEFT, RIGHT]].astype(np.int64)].min(axis=1)
    sizable = np.flatnonzero(smaller[: len(splits) // 2] >= max(2, math.sqrt(len(data)) / 2))
    heights = splits[np.append(sizable, len(splits) // 2), HEIGHT]
    rises, branches, clusters = heights[:-1] / heights[1:], np.arange(len(sizable)) + 2, sizable + 2
    merits = np.log(rises) * np.sqrt(branches) - _STRAY_COST * np.log(clusters / branches)
    clear = rises >= _CLEAR_RISE
    clear[-1:] &= clusters[-1:] <= 2 * branches[-1:]  # The last has only the median height to rise above.
    credible = np.flatnonzero((clusters <= _FEW_CLUSTERS) | clear)
    return int(clusters[credible[snapped(merits[credible]).argmax()]]) if len(credible) else 2


def _update_rule(linkage: str, union: str, a: str, b: str, a_size: int, b_size: int) -> Text:
    """The formula of Lance and Williams, with this merge's names and sizes."""
    new = f"D(K, {union})"
    to_a = f"D(K, {a})"
    to_b = f"D(K, {b})"
    between = f"D({a}, {b})"
    size = a_size + b_size
    formulas = {
        "single": f"{new} = min({to_a}, {to_b})",
        "complete": f"{new} = max({to_a}, {to_b})",
        "average": f"{new} = ({a_size} {to_a} + {b_size} {to_b}) / {size}",
        "weighted": f"{new} = ({to_a} + {to_b}) / 2",
        "centroid": f"{new}² = ({a_size} {to_a}² + {b_size} {to_b}²) / {size} "
        f"− {a_size * b_size} {between}² / {size**2}",
        "median": f"{new}² = ({to_a}² + {to_b}²) / 2 − {between}² / 4",
        "ward": f"{new}² = ((|K| + {a_size}) {to_a}² + (|K| + {b_size}) {to_b}² "
        f"− |K| {between}²) / (|K| + {size})",
    }
    return Text("For every other cluster K, {formula}.", formula=formulas[linkage])


def _names(data: Dataset, run: Agglomeration, done: int) -> dict[int, str]:
    """Each remaining cluster's name, by its first row: G3 is the one that the third merge made."""
    names = dict(enumerate(data.names()))
    for merge in range(done):
        names[int(run.merges.these[merge])] = f"G{merge + 1}"
        del names[int(run.merges.those[merge])]
    return names


def _matrix(data: Dataset, run: Agglomeration, done: int) -> StepTable | None:
    """With its least entry lit: the pair that merges next."""
    if len(data) > TABLE_ROWS:
        return None
    names, values = list(_names(data, run, done).values()), run.distances()
    return StepTable(Text("Distance matrix D({step})", step=done), names, names, values, least_cell(values))


def _start_scene(data: Dataset, run: Agglomeration) -> Scene:
    return Scene(
        Text("Each point is a cluster"),
        Text("There {count:is|are} {count} {count:cluster|clusters} of one point.", count=len(data)),
        unread(data),
        _START,
        table=_matrix(data, run, 0),
    )


def _batch_scene(data: Dataset, run: Agglomeration, start: int, stop: int) -> Scene:
    heights, count = run.merges.heights[start:stop], len(data) - stop
    if stop - start == 1:
        before = first_rows_after(run.merges, start)
        sizes = np.bincount(before)
        title = Text("Merge {number}", number=stop)
        caption = Text(
            "The closest clusters, of {one} and {other} points, merge at distance {height}, which leaves "
            "{count} {count:cluster|clusters}.",
            one=sizes[before[run.merges.these[start]]],
            other=sizes[before[run.merges.those[start]]],
            height=heights[0],
            count=count,
        )
    else:
        title = Text("Merges {first} to {last}", first=start + 1, last=stop)
        caption = Text(
            "The closest clusters merge at distances from {low} to {high}, which leaves {count} "
            "{count:cluster|clusters}.",
            low=heights.min(),
            high=heights.max(),
            count=count,
        )
    labels = steady_labels(first_rows_after(run.merges, stop))
    return Scene(title, caption, labels, _MERGE, table=_matrix(data, run, stop), tree_row=stop - 1)
