"""How the replay shows k-means."""

from dataclasses import replace

import numpy as np

from cluster_gui.core.arrays import Floats, Ints
from cluster_gui.core.marks import Highlight
from cluster_gui.core.text import Text
from cluster_gui.data.dataset import Dataset
from cluster_gui.kernels.centers.lloyd import Lloyd
from cluster_gui.kernels.centers.starts import Start, Trials, least_error
from cluster_gui.methods.asking import mean_questions, nearest_questions
from cluster_gui.methods.captions import START_PHASE, TRIALS_CRITERION, cluster_name, join
from cluster_gui.methods.center_scenes import (
    LISTED_CENTERS,
    assign_scene,
    center_marks,
    center_table,
    list_centers,
    list_members,
    spokes,
    start_scene,
)
from cluster_gui.methods.steps import Objective, Scene

TRY, START, ASSIGN, MOVE, STOP = range(5)
_MOST_EXPLAINED = 2  # More points that change cluster are only named.


def trial_scene(trials: Trials, tried: list[Start], total: int) -> Scene:
    lloyd, rows = trials.lloyd, tried[-1].rows
    caption = Text(
        "After {rounds} {rounds:round|rounds}, this start has a sum of squared errors of {sse}. "
        "The least so far is {least}.",
        rounds=lloyd.rounds,
        sse=tried[-1].sse,
        least=least_error(tried).sse,
    )
    title = Text("Trial start {number} of {total}", number=len(tried), total=total)
    if trials.are_rough:
        remark = Text(
            "The table is large, so trials see a stand-in for it of {rows} × {columns} values.",
            rows=len(lloyd.points),
            columns=lloyd.points.shape[1],
        )
        caption = join([caption, remark])
    labels, centers = trials.in_full(rows, lloyd.centers)
    marks, criterion = (
        center_marks(centers, [trials.points[rows]]),
        Objective(TRIALS_CRITERION, tried[-1].sse),
    )
    return Scene(title, caption, labels, TRY, marks, phase=Text("Trials"), criterion=criterion)


def best_start_scene(data: Dataset, start: Floats, tried: list[Start], is_rough: bool) -> Scene:
    scene = start_scene(data, start, START)
    if len(tried) < 2:
        return scene
    best = least_error(tried)
    number = [trial is best for trial in tried].index(True) + 1
    if is_rough:
        caption = Text(
            "Start {number} did best; it goes on from its means, on the whole table. {start}",
            number=number,
            start=scene.caption,
        )
    else:
        caption = Text(
            "Start {number} of {total} did best; here it is round by round. {start}",
            number=number,
            total=len(tried),
            start=scene.caption,
        )
    return replace(scene, caption=caption)


def partition_scene(data: Dataset, labels: Ints, centers: Floats) -> Scene:
    caption = Text(
        "The given clusters are {members}. Their means are the starting centers.",
        members=list_members(data, labels, len(centers)),
    )
    marks = [*spokes(data, labels, centers), *center_marks(centers)]
    return Scene(
        Text("Starting partition"),
        caption,
        labels,
        START,
        marks,
        center_table(data, centers),
        phase=START_PHASE,
    )


def round_scene(data: Dataset, lloyd: Lloyd, path: list[Floats], earlier: Ints | None) -> Scene:
    scene = assign_scene(data, len(path) + 1, lloyd.labels, lloyd.centers, ASSIGN, path)
    criterion = Objective(Text("Criterion J"), lloyd.sse())
    error = Text("J = {value} is the sum of squared distances.", value=criterion.value)
    scene = replace(scene, caption=join([scene.caption, error]), criterion=criterion)
    scene = replace(scene, questions=nearest_questions(data, lloyd.centers, lloyd.labels))
    if lloyd.converged:
        ending = Text(
            "No point changes cluster, so the centers stay at {centers}: k-means has converged.",
            centers=list_centers(lloyd.centers),
        )
        return replace(scene, caption=join([scene.caption, ending]), line=STOP)
    if earlier is not None:
        return with_changes(scene, data, earlier)
    changes = (
        [Text("{count} {count:point changes|points change} cluster.", count=lloyd.changed)] if path else []
    )
    return replace(scene, caption=join([scene.caption, *changes]))


def with_changes(scene: Scene, data: Dataset, earlier: Ints) -> Scene:
    """A round's scene, in which the points that change cluster are ringed and told of."""
    moved = np.flatnonzero(earlier != scene.labels)
    if not len(moved):
        return scene
    if len(moved) <= _MOST_EXPLAINED and scene.table:
        told = [
            Text(
                "{point} moves to {cluster}: it is {near} from Z{new} and {far} from Z{old}.",
                point=data.name(row),
                cluster=cluster_name(data, scene.labels[row]),
                new=scene.labels[row] + 1,
                old=earlier[row] + 1,
                near=scene.table.values[row, scene.labels[row]],
                far=scene.table.values[row, earlier[row]],
            )
            for row in moved.tolist()
        ]
    else:
        moves = _moves(data, moved, earlier, scene.labels)
        told = [
            Text(
                "{count} {count:point changes|points change} cluster: {moves}.", count=len(moved), moves=moves
            )
        ]
    marks = [*scene.marks, Highlight(data.points[moved])]
    return replace(scene, caption=join([scene.caption, *told]), marks=marks)


def _moves(data: Dataset, moved: Ints, before: Ints, after: Ints) -> list[str]:
    """The points that go the same way are named together: x2, x4 (S2 → S1)."""
    ways: dict[str, list[str]] = {}
    for row in moved.tolist():
        way = f"{cluster_name(data, before[row])} → {cluster_name(data, after[row])}"
        ways.setdefault(way, []).append(data.name(row))
    return [f"{', '.join(names)} ({way})" for way, names in ways.items()]


def move_scene(data: Dataset, lloyd: Lloyd, path: list[Floats]) -> Scene:
    shifts = np.linalg.norm(lloyd.centers - path[-1], axis=1)
    caption = Text(
        "The means are {centers}. The longest move is {shift}.",
        centers=list_centers(lloyd.centers),
        shift=shifts.max(),
    )
    labels, marks = lloyd.labels.copy(), center_marks(lloyd.centers, path)
    for cluster, row in lloyd.refills:
        labels[row] = cluster
    for cluster, row in reversed(lloyd.refills[:LISTED_CENTERS]):
        caption = Text(
            "Z{cluster} has no points, so it takes {point}, the farthest from its own center. {rest}",
            cluster=cluster + 1,
            point=data.name(row),
            rest=caption,
        )
        marks.append(Highlight(data.points[row : row + 1]))
    sizes = np.bincount(labels, minlength=len(lloyd.centers))
    table = center_table(data, lloyd.centers, [(Text("Points"), sizes), (Text("Moved by"), shifts)])
    title = Text("Round {round}: move the centers", round=lloyd.rounds)
    questions = [] if lloyd.refills else mean_questions(data, lloyd.centers, labels)
    return Scene(title, caption, labels, MOVE, marks, table, questions=questions)
