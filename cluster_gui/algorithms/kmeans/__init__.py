"""k-means: Lloyd's rounds from the best of several starts."""

from collections.abc import Generator
from dataclasses import dataclass
from functools import partial

import numpy as np

from cluster_gui.algorithms.kmeans.story import best_start_scene, move_scene, round_scene, trial_scene
from cluster_gui.core.arrays import Floats, as_floats
from cluster_gui.core.parameters import Integer, PointList
from cluster_gui.core.progress import checkpoint
from cluster_gui.core.text import Text
from cluster_gui.data.dataset import DETAILED_ROWS, Dataset
from cluster_gui.kernels.centers.lloyd import MAX_ROUNDS, Lloyd, Phase
from cluster_gui.kernels.centers.seeding import RANDOM_INITS
from cluster_gui.kernels.centers.starts import N_INIT, Start, Trials, kmeans_seconds, least_error
from cluster_gui.methods.algorithm import About, Cost, Family
from cluster_gui.methods.captions import OUTPUT, FormulaLine
from cluster_gui.methods.center_method import CenterMethod, IteratedModel
from cluster_gui.methods.common_parameters import CENTERS, INIT, MAX_ITER, SEED, K
from cluster_gui.methods.equivalent import Equivalent, fitted, kmeans_arguments, start_caveat
from cluster_gui.methods.estimate_k import settle_k
from cluster_gui.methods.notes import closing_notes
from cluster_gui.methods.steps import Step, Steps

_TRIALS_SHARE = 0.8  # Of the progress bar.


@dataclass(frozen=True, kw_only=True)
class KMeans(CenterMethod[IteratedModel]):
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
            FormulaLine(Text("Give each point to its nearest center"), "j = argmin_l d(x, Z_l)"),
            FormulaLine(Text("Move each center to the mean of its points"), "Z_j = (1/N_j) Σ x"),
            Text("Repeat until no point changes cluster"),
            OUTPUT,
        ),
        seeks_least_sse=True,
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

    def steps(self, data: Dataset) -> Steps[IteratedModel]:
        lloyd = Lloyd(data.points)
        tried: list[Start] = []
        is_rough = False
        k = settle_k(data.points, self.k, self.centers, self.seed)
        if self.centers:
            start = as_floats(self.centers)
        else:
            trials = Trials(lloyd, k, self.init, self.seed, self.n_init)
            tried = yield from self._try_starts(trials, is_shown=len(data) > DETAILED_ROWS)
            start = least_error(tried).centers()
            is_rough = trials.are_rough
        done = _TRIALS_SHARE if len(tried) > 1 else 0.0
        path: list[Floats] = []
        for phase in lloyd.phases(start, self.max_iter):
            progress = done + (1 - done) * lloyd.rounds / (lloyd.rounds + 20)
            if phase is Phase.STARTED:
                yield Step(progress, partial(best_start_scene, data, start, tried, is_rough))
            elif phase is Phase.ASSIGNED:
                yield Step(progress, partial(round_scene, data, lloyd, path))
                path.append(lloyd.centers)
            else:
                yield Step(progress, partial(move_scene, data, lloyd, path))
        labels, centers = lloyd.clusters()
        return IteratedModel(
            labels=labels,
            centers=centers,
            rounds=lloyd.rounds,
            estimates=self.estimated(k=k),
            notes=closing_notes(lloyd.converged, self.max_iter, data, centers, k),
        )

    def _try_starts(self, trials: Trials, *, is_shown: bool) -> Generator[Step, None, list[Start]]:
        """On small data a lesson is about the rounds, so the replay begins at the start that won."""
        tried = []
        for trial in trials.run(self.max_iter):
            tried.append(trial)
            checkpoint()
            if is_shown and not np.isnan(trial.sse):
                progress = _TRIALS_SHARE * len(tried) / self.n_init
                yield Step(progress, partial(trial_scene, trials, tried, self.n_init))
        return tried

    def equivalent(self, data: Dataset) -> Equivalent:
        arguments = kmeans_arguments(self.k, self.init, self.centers, self.n_init, self.seed)
        caveat = start_caveat(self.init, self.centers)
        return fitted("cluster", "KMeans", [*arguments, f"max_iter={self.max_iter}"], caveat)

    def cost(self, rows: int, columns: int) -> Cost:
        k = len(self.centers) if self.centers else min(self.k or 16, rows)
        trials = self.n_init if self.applies("n_init") else 0
        return Cost(seconds=kmeans_seconds(rows, columns, k, trials), memory=rows * (columns + 10) * 8)
