"""k-means as exercises vary it: points go to centers by any distance, and centers to the means.

A mean is the best center under the Euclidean distance alone. Under another, the rounds may go in a circle.
"""

import hashlib
from collections.abc import Generator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from cluster_gui.algorithms.kmeans.story import ASSIGN, MOVE, START, STOP, with_changes
from cluster_gui.core.arrays import Floats, Ints
from cluster_gui.core.text import Text
from cluster_gui.data.dataset import TABLE_ROWS, Dataset
from cluster_gui.kernels.labels import cluster_means, without_empty
from cluster_gui.kernels.merges import snapped
from cluster_gui.methods.asking import mean_questions, nearest_questions
from cluster_gui.methods.captions import join
from cluster_gui.methods.center_scenes import (
    assign_scene,
    center_marks,
    center_table,
    list_centers,
    start_scene,
)
from cluster_gui.methods.measuring import distances_table
from cluster_gui.methods.steps import Objective, Scene, Step


class Ending(NamedTuple):
    labels: Ints
    centers: Floats
    rounds: int
    is_cut_short: bool
    is_circling: bool


def rounds_by_distance(
    data: Dataset, centers: Floats, max_iter: int, done: float
) -> Generator[Step, None, Ending]:
    """Rounds until a partition returns. `done` is the progress so far."""
    path: list[Floats] = []
    seen: list[bytes] = []
    earlier: Ints | None = None
    yield Step(done, partial(start_scene, data, centers, START))
    while True:
        progress = done + (1 - done) * len(path) / (len(path) + 20)
        labels = data.geometry.place(data.points, centers)
        digest = hashlib.sha256(labels.data).digest()
        returns, is_circling = digest in seen, digest in seen[:-1]
        seen.append(digest)
        yield Step(
            progress, partial(_assignment_scene, data, labels, centers, path, earlier, returns, is_circling)
        )
        earlier = labels if len(data) <= TABLE_ROWS else None
        if returns or len(path) == max_iter:
            labels, filled = without_empty(labels, len(centers))
            return Ending(labels, centers[filled], min(len(seen), max_iter), not returns, is_circling)
        path.append(centers)
        labels = _refilled(data, labels, centers)
        means, sizes = cluster_means(data.points, labels, len(centers))
        centers = np.where(sizes[:, None] > 0, means, centers)
        yield Step(progress, partial(_means_scene, data, labels, centers, path))


def _own_distances(data: Dataset, labels: Ints, centers: Floats) -> Floats:
    distances = np.zeros(len(labels))
    for cluster in np.unique(labels):
        members = labels == cluster
        distances[members] = data.geometry.distances(data.points[members], centers[[cluster]])[:, 0]
    return np.nan_to_num(distances)


def _refilled(data: Dataset, labels: Ints, centers: Floats) -> Ints:
    """Each emptied cluster takes the point that is farthest from its own center."""
    sizes = np.bincount(labels, minlength=len(centers))
    if sizes.all():
        return labels
    labels, distances = labels.copy(), _own_distances(data, labels, centers)
    farthest = np.argsort(-snapped(distances), kind="stable")
    for cluster, point in zip(np.flatnonzero(sizes == 0), farthest, strict=False):
        if distances[point] > data.geometry.limit(0.0):
            labels[point] = cluster
    return labels


def _assignment_scene(
    data: Dataset,
    labels: Ints,
    centers: Floats,
    path: list[Floats],
    earlier: Ints | None,
    returns: bool,
    is_circling: bool,
) -> Scene:
    scene = assign_scene(data, len(path) + 1, labels, centers, ASSIGN, path)
    total = Objective(Text("Criterion J"), float(_own_distances(data, labels, centers).sum()))
    scene = replace(
        scene,
        caption=join([scene.caption, Text("J = {value} is the sum of distances.", value=total.value)]),
        table=distances_table(data, centers, labels),
        criterion=total,
        questions=nearest_questions(data, centers, labels),
    )
    if not returns:
        return scene if earlier is None else with_changes(scene, data, earlier)
    ending = (
        Text("This partition has come before, so more rounds would only go in a circle.")
        if is_circling
        else Text(
            "No point changes cluster, so the centers stay at {centers}: k-means has converged.",
            centers=list_centers(centers),
        )
    )
    return replace(scene, caption=join([scene.caption, ending]), line=STOP)


def _means_scene(data: Dataset, labels: Ints, centers: Floats, path: list[Floats]) -> Scene:
    title = Text("Round {round}: move the centers", round=len(path))
    caption = Text("The means are {centers}.", centers=list_centers(centers))
    table = center_table(data, centers, [(Text("Points"), np.bincount(labels, minlength=len(centers)))])
    return Scene(
        title,
        caption,
        labels,
        MOVE,
        center_marks(centers, path),
        table,
        questions=mean_questions(data, centers, labels),
    )
