"""How the replay shows mean shift: the seeds' paths uphill."""

from dataclasses import replace

import numpy as np

from cluster_gui.algorithms.mean_shift.kernels import Climb
from cluster_gui.core.arrays import NOISE, Floats, Ints
from cluster_gui.core.marks import MOST_MARKS, Circles, Links, Mark, Symbols
from cluster_gui.core.text import Text
from cluster_gui.data.dataset import TABLE_ROWS, Dataset
from cluster_gui.kernels.merges import snapped
from cluster_gui.methods.captions import join, round_phase
from cluster_gui.methods.center_scenes import (
    center_marks,
    center_table,
    distance_sheet,
    list_centers,
    nearest_caption,
    spokes,
)
from cluster_gui.methods.measuring import threshold_marks
from cluster_gui.methods.steps import Scene, unread

_SEED, _SHIFT, _MERGE, _ASSIGN = range(4)
FOLLOWED_SEEDS = 150


def _seed_marks(path: list[Floats]) -> list[Mark]:
    gray = np.full(len(path[0]), NOISE)
    marks: list[Mark] = [Symbols(path[-1], gray, "diamond", Text("Climbing seed"))]
    if trail := path[-(MOST_MARKS // len(gray)) : -1]:
        ends = np.vstack([*trail[1:], path[-1]])
        marks.insert(0, Links(np.vstack(trail), ends, np.tile(gray, len(trail)), dashed=False))
    return marks


def seeds_scene(data: Dataset, count: int, path: list[Floats], bandwidth: float) -> Scene:
    caption = Text(
        "{count} {count:seed starts|seeds start}, each with a window of radius {bandwidth}.",
        count=count,
        bandwidth=bandwidth,
    )
    marks = [Circles(path[0][:1], np.array([NOISE]), bandwidth), *_seed_marks(path)]
    return Scene(Text("Place the seeds"), caption, unread(data), _SEED, marks)


def shift_scene(data: Dataset, climb: Climb, followed: Ints, path: list[Floats], bandwidth: float) -> Scene:
    farthest = int(snapped(np.linalg.norm(path[-1] - path[-2], axis=1)).argmax())
    caption = Text(
        "The window at {old} holds {count} {count:point|points}, so its seed moves to their mean, {new}. "
        "{moving} {moving:seed is|seeds are} still moving.",
        old=path[-2][farthest],
        count=climb.counts[followed[farthest]],
        new=path[-1][farthest],
        moving=len(climb.moving),
    )
    marks, table = [Circles(path[-2][[farthest]], np.array([NOISE]), bandwidth), *_seed_marks(path)], None
    if len(data) <= TABLE_ROWS and (
        table := center_table(data, path[-1], [(Text("In the window"), climb.counts)])
    ):
        table = replace(table, title=Text("Each point's seed"), row_names=data.names())
    return Scene(
        Text("Round {round}: shift", round=len(path) - 1),
        caption,
        unread(data),
        _SHIFT,
        marks,
        table,
        phase=round_phase(len(path) - 1),
    )


def modes_scene(data: Dataset, centers: Floats, path: list[Floats], bandwidth: float, dropped: int) -> Scene:
    caption = Text(
        "Of the seeds within one window, the most crowded stays. The modes are {centers}.",
        centers=list_centers(centers),
    )
    if dropped:
        caption = join([caption, Text("{count} more had too few points.", count=dropped)])
    marks = [*_seed_marks(path), *threshold_marks(data, centers, bandwidth)]
    return Scene(Text("Merge the seeds"), caption, unread(data), _MERGE, marks, center_table(data, centers))


def nearest_mode_scene(data: Dataset, centers: Floats, labels: Ints) -> Scene:
    caption, table = nearest_caption(data, labels, len(centers)), distance_sheet(data, labels, centers)
    marks = [*spokes(data, labels, centers), *center_marks(centers)]
    return Scene(Text("Give each point to its nearest mode"), caption, labels, _ASSIGN, marks, table)
