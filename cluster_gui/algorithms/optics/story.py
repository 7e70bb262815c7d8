"""How the replay shows OPTICS."""

import numpy as np

from cluster_gui.algorithms.optics.kernels import Walk
from cluster_gui.core.arrays import NOISE, Floats, Ints
from cluster_gui.core.marks import MOST_MARKS, Highlight, Links, Mark
from cluster_gui.core.text import Text
from cluster_gui.data.dataset import TABLE_ROWS, Dataset
from cluster_gui.methods.captions import join
from cluster_gui.methods.steps import Scene, StepTable, unread

_CORES, _NEXT, _VALLEYS = range(3)
_WALK = Text("The walk")
_VISITED = {0: Text("Visited")}


def _table(data: Dataset, walk: Walk, lit: list[tuple[int, int]]) -> StepTable | None:
    if len(data) > TABLE_ROWS:
        return None
    places = np.full(len(data), np.nan)
    places[walk.order[: walk.done]] = np.arange(walk.done) + 1
    values = np.column_stack([walk.cores, walk.reach, places])
    columns = [Text("Core distance"), Text("Reachability"), Text("Place in the order")]
    return StepTable(
        Text("The walk so far"), data.names(), columns, np.where(np.isinf(values), np.nan, values), lit
    )


def cores_scene(data: Dataset, walk: Walk, min_samples: int) -> Scene:
    caption = Text(
        "A point's core distance is the least radius that holds {count} points, itself included.",
        count=min_samples,
    )
    return Scene(Text("Core distances"), caption, unread(data), _CORES, table=_table(data, walk, []))


def walk_scene(data: Dataset, walk: Walk, start: int) -> Scene:
    walked, labels = walk.order[: walk.done], unread(data)
    labels[walked], point = 0, int(walked[-1])
    reached = walked[walk.predecessors[walked] != NOISE][-MOST_MARKS:]
    sources = data.points[walk.predecessors[reached]]
    marks: list[Mark] = [Links(sources, data.points[reached], labels[reached], dashed=False)]
    if walk.done - start > 1:
        title = Text("Places {first} to {last}", first=start + 1, last=walk.done)
        caption = Text("The walk always goes on to the waiting point of least reachability.")
        return Scene(title, caption, labels, _NEXT, marks, phase=_WALK, legend=_VISITED, revealed=walked)
    marks.append(Highlight(data.points[[point]]))
    if np.isfinite(walk.cores[point]):
        marks += data.geometry.balls(data.points[[point]], labels[[point]], walk.cores[point])
    lowered = np.flatnonzero(walk.predecessors == point)
    effect = (
        Text("It lowers the reachability of {count} waiting {count:point|points}.", count=len(lowered))
        if len(lowered)
        else Text("It lowers no waiting point's reachability.")
    )
    caption, table = (
        join([arrival(data, walk.predecessors, walk.reach, point), effect]),
        _table(data, walk, [(each, 1) for each in lowered.tolist()]),
    )
    return Scene(
        Text("Visit {point}", point=data.located(point)),
        caption,
        labels,
        _NEXT,
        marks,
        table,
        phase=_WALK,
        legend=_VISITED,
        revealed=walked,
    )


def arrival(data: Dataset, predecessors: Ints, reach: Floats, point: int) -> Text:
    if predecessors[point] == NOISE:
        return Text("{point} starts the walk, so it has no reachability.", point=data.name(point))
    return Text(
        "{point} is reached from {source} at {reach}, the greater of their distance and the core distance of "
        "{source}.",
        point=data.name(point),
        source=data.name(predecessors[point]),
        reach=reach[point],
    )


def valleys_scene(labels: Ints, eps: float | None, xi: float | None) -> Scene:
    rule = (
        Text("Each valley of the reachability plot below ε = {eps} is a cluster.", eps=eps)
        if xi is None
        else Text("Each innermost valley whose walls are as steep as ξ = {xi} is a cluster.", xi=xi)
    )
    sentences = [rule]
    if count := labels.max() + 1:
        sentences.append(Text("That gives {count} {count:cluster|clusters}.", count=count))
    if noise := np.count_nonzero(labels == NOISE):
        sentences.append(Text("{count} {count:point is|points are} noise.", count=noise))
    return Scene(Text("Find the valleys"), join(sentences), labels, _VALLEYS, phase=Text("Clusters"))
