"""k-means: Lloyd's rounds from the best of several starts."""

from collections.abc import Generator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from cluster_gui.core.arrays import Floats, as_floats
from cluster_gui.core.marks import Highlight
from cluster_gui.core.parameters import Integer, PointList
from cluster_gui.core.text import Text
from cluster_gui.data.dataset import Dataset
from cluster_gui.kernels.centers.lloyd import (
    MAX_ROUNDS,
    N_INIT,
    Lloyd,
    Phase,
    Trial,
    best_trial,
    kmeans_seconds,
    trials,
)
from cluster_gui.kernels.centers.seeding import RANDOM_INITS
from cluster_gui.methods.algorithm import About, Cost, Family
from cluster_gui.methods.captions import OUTPUT, join
from cluster_gui.methods.center_method import CenterMethod
from cluster_gui.methods.center_scenes import (
    LISTED_CENTERS,
    assign_scene,
    center_marks,
    center_table,
    list_centers,
    start_scene,
)
from cluster_gui.methods.common_parameters import CENTERS, INIT, MAX_ITER, SEED, K
from cluster_gui.methods.estimate_k import settle_k
from cluster_gui.methods.notes import closing_notes
from cluster_gui.methods.steps import Outcome, Scene, Step, Steps

TRY, START, ASSIGN, MOVE, STOP = range(5)
_TRIALS_SHARE = 0.8  # Of the progress bar.


@dataclass(frozen=True, kw_only=True)
class KMeans(CenterMethod):
    about = About(
        name=Text("k-means"),
        family=Family.PROTOTYPE,
        summary=Text(
            "Moves k centers to the means of their nearest points. Best for round clusters of like size."
        ),
        source="S. P. Lloyd, Least squares quantization in PCM, IEEE Trans. Information Theory 28 (1982).",
        pseudocode=(
            Text("If the start is random, try several and keep the best"),
            Text("Take k starting centers"),
            Text("Give each point to its nearest center"),
            Text("Move each center to the mean of its points"),
            Text("Repeat until no point changes cluster"),
            OUTPUT,
        ),
        figures={"rounds": Text("Rounds")},
    )

    k: int | None = K.default(None)
    init: str = INIT.default("kmeans++")
    centers: PointList | None = CENTERS.default(None)
    n_init: int = Integer(
        Text("Starts"),
        Text("Try this many random starts, and keep the one with the least squared error."),
        advanced=True,
        when={"centers": [None], "init": RANDOM_INITS},
    ).default(N_INIT)
    max_iter: int = MAX_ITER.default(MAX_ROUNDS)
    seed: int = SEED.default(0)

    def steps(self, data: Dataset) -> Steps:
        lloyd = Lloyd(data.points)
        tried: list[Trial] = []
        k = settle_k(data.points, self.k, self.centers, self.seed)
        if self.centers:
            start = as_floats(self.centers)
        else:
            tried = yield from self._try_starts(lloyd, k)
            start = data.points[best_trial(tried).rows]
        done = _TRIALS_SHARE if len(tried) > 1 else 0.0
        path: list[Floats] = []
        for phase in lloyd.phases(start, self.max_iter):
            progress = done + (1 - done) * lloyd.rounds / (lloyd.rounds + 20)
            if phase is Phase.STARTED:
                yield Step(progress, partial(_start_scene, data, start, tried))
            elif phase is Phase.ASSIGNED:
                yield Step(progress, partial(_assign_scene, data, lloyd, path))
                path.append(lloyd.centers)
            else:
                yield Step(progress, partial(_move_scene, data, lloyd, path))
        labels, centers = lloyd.clusters()
        return Outcome(
            labels,
            centers,
            estimates=self.estimated(k=k),
            figures={"rounds": lloyd.rounds},
            notes=closing_notes(lloyd.converged, self.max_iter, data, centers, k),
            marks=center_marks(centers),
        )

    def _try_starts(self, lloyd: Lloyd, k: int) -> Generator[Step, None, list[Trial]]:
        tried = []
        for trial in trials(lloyd, k, self.init, self.n_init, self.max_iter, self.seed):
            tried.append(trial)
            if not np.isnan(trial.sse):
                progress = _TRIALS_SHARE * len(tried) / self.n_init
                yield Step(progress, partial(_trial_scene, lloyd, tried, self.n_init))
        return tried

    def cost(self, rows: int, columns: int) -> Cost:
        k = len(self.centers) if self.centers else min(self.k or 16, rows)
        runs = self.n_init + 1 if self.applies("n_init") else 1
        return Cost(seconds=kmeans_seconds(rows, columns, k, runs), memory=rows * (columns + 10) * 8)


def _trial_scene(lloyd: Lloyd, tried: list[Trial], total: int) -> Scene:
    caption = Text(
        "After {rounds} {rounds:round|rounds}, this start has a sum of squared errors of {sse}. "
        "The least so far is {least}.",
        rounds=lloyd.rounds,
        sse=tried[-1].sse,
        least=best_trial(tried).sse,
    )
    title = Text("Trial start {number} of {total}", number=len(tried), total=total)
    marks = center_marks(lloyd.centers, [lloyd.points[tried[-1].rows]])
    return Scene(title, caption, lloyd.labels, TRY, marks)


def _start_scene(data: Dataset, start: Floats, tried: list[Trial]) -> Scene:
    scene = start_scene(data, start, START)
    if len(tried) < 2:
        return scene
    best = best_trial(tried)
    number = [trial is best for trial in tried].index(True) + 1
    caption = Text(
        "Start {number} did best; here it is round by round. {start}", number=number, start=scene.caption
    )
    return replace(scene, caption=caption)


def _assign_scene(data: Dataset, lloyd: Lloyd, path: list[Floats]) -> Scene:
    scene = assign_scene(data, len(path) + 1, lloyd.labels, lloyd.centers, ASSIGN, path)
    if lloyd.converged:
        ending = Text(
            "No point changes cluster, so the centers stay at {centers}: k-means has converged.",
            centers=list_centers(lloyd.centers),
        )
        return replace(scene, caption=join([scene.caption, ending]), line=STOP)
    changes = (
        [Text("{count} {count:point changes|points change} cluster.", count=lloyd.changed)] if path else []
    )
    return replace(scene, caption=join([scene.caption, *changes]))


def _move_scene(data: Dataset, lloyd: Lloyd, path: list[Floats]) -> Scene:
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
    return Scene(
        Text("Round {round}: move the centers", round=lloyd.rounds), caption, labels, MOVE, marks, table
    )
