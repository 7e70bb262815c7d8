"""How the replay shows BIRCH: the tree as a table, and its leaf entries as circles."""

import numpy as np

from cluster_gui.algorithms.birch.kernels import FeatureTree
from cluster_gui.core.marks import MOST_MARKS, Circles, Highlight, Mark, Symbols
from cluster_gui.core.text import Text
from cluster_gui.data.dataset import DETAILED_ROWS, TABLE_ROWS, Dataset
from cluster_gui.kernels.centers.assignment import nearest_centers
from cluster_gui.methods.captions import join
from cluster_gui.methods.steps import Scene, StepTable, unread

_ABSORB, _START, _SPLIT = range(3)
ENTRY = Text("Leaf entry")


def _tree_table(data: Dataset, tree: FeatureTree) -> StepTable | None:
    if max(data.points.shape) > TABLE_ROWS:
        return None
    entries = tree.entries()
    values = [
        [size, *(size * mean), error + size * (mean @ mean), np.sqrt(error / size)]
        for _, size, mean, error in entries
    ]
    names = ["CF " + ".".join(map(str, entry.path)) for entry in entries]
    columns: list[Text | str] = ["N", *(f"LS {axis}" for axis in data.axes), "SS", Text("Radius")]
    return StepTable(Text("CF tree: 1.2 is the second entry under 1"), names, columns, np.array(values))


def insertion_scene(data: Dataset, tree: FeatureTree, threshold: float, start: int, stop: int) -> Scene:
    means = tree.leaves()
    labels, shown = unread(data), means[:MOST_MARKS]
    labels[:stop] = nearest_centers(data.points[:stop], means)[0]
    marks: list[Mark] = [Symbols(shown, np.arange(len(shown)), "diamond", ENTRY)]
    if len(means) <= DETAILED_ROWS:
        marks.insert(0, Circles(means, np.arange(len(means)), threshold))
    size = Text(
        "The tree has {count} leaf {count:entry|entries} in {nodes} {nodes:node|nodes}.",
        count=len(means),
        nodes=tree.node_count,
    )
    if stop - start > 1:
        return Scene(
            Text("Insert rows {first} to {last}", first=start + 1, last=stop),
            size,
            labels,
            _ABSORB,
            marks,
            phase=Text("CF tree"),
            legend={},
        )
    facts = {"point": data.name(start), "radius": tree.last_radius, "threshold": threshold}
    if not start:
        line, sentences = _START, [Text("{point} starts the first entry.", point=data.name(start))]
    elif tree.last_was_absorbed:
        line = _ABSORB
        sentences = [
            Text("{point} joins its nearest entry, whose radius becomes {radius} ≤ {threshold}.", **facts)
        ]
    else:
        line = _START
        sentences = [
            Text(
                "{point} would widen its nearest entry to {radius} > {threshold}, so it starts a new one.",
                **facts,
            )
        ]
    if tree.last_made_split:
        line = _SPLIT
        sentences.append(Text("Its node overflows, and splits around its two farthest entries."))
    marks.append(Highlight(data.points[[start]]))
    title = Text("Insert {point}", point=data.located(start))
    return Scene(
        title,
        join([*sentences, size]),
        labels,
        line,
        marks,
        _tree_table(data, tree),
        phase=Text("CF tree"),
        legend={},
    )
