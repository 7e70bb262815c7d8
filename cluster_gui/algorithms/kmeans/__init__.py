"""k-means: Lloyd's rounds from the best of several starts."""

from collections.abc import Generator, Mapping
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from cluster_gui.algorithms.kmeans.other_distances import Ending, rounds_by_distance
from cluster_gui.algorithms.kmeans.story import (
    STOP,
    best_start_scene,
    move_scene,
    partition_scene,
    round_scene,
    trial_scene,
)
from cluster_gui.core.arrays import Floats, Ints, as_floats, as_ints
from cluster_gui.core.errors import UserError
from cluster_gui.core.parameters import Integer, Labels, PointList, Purpose
from cluster_gui.core.progress import checkpoint
from cluster_gui.core.text import Text, tr
from cluster_gui.data.dataset import DETAILED_ROWS, TABLE_ROWS, Dataset
from cluster_gui.data.distances import DISTANCES, misfit
from cluster_gui.data.geometry import Need
from cluster_gui.kernels.centers.lloyd import MAX_ROUNDS, Lloyd, Phase
from cluster_gui.kernels.centers.seeding import RANDOM_INITS
from cluster_gui.kernels.centers.starts import N_INIT, Start, Trials, kmeans_seconds, least_error
from cluster_gui.kernels.labels import cluster_means, without_empty
from cluster_gui.methods.algorithm import About, Cost, Family
from cluster_gui.methods.captions import OUTPUT, FormulaLine
from cluster_gui.methods.center_method import CenterMethod, IteratedModel
from cluster_gui.methods.common_parameters import CENTERS, INIT, MAX_ITER, METRIC, POWER, SEED, WINDOW, K
from cluster_gui.methods.equivalent import Equivalent, fitted, kmeans_arguments, start_caveat
from cluster_gui.methods.estimate_k import settle_k
from cluster_gui.methods.measuring import nearest_center_reason
from cluster_gui.methods.notes import closing_notes
from cluster_gui.methods.steps import Step, Steps

_NO_START_GIVEN = {"centers": [None], "partition": [None]}
_ROUNDS_BY_DISTANCE = 30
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
            FormulaLine(Text("Repeat until no point changes cluster"), "J = Σ_j Σ |x − Z_j|^2"),
            OUTPUT,
        ),
        seeks_least_sse=True,
    )

    k: int | None = K.default(None)
    init: str = replace(INIT, when=_NO_START_GIVEN).default("kmeans++")
    centers: PointList | None = replace(CENTERS, clears=("partition",)).default(None)
    n_init: int = Integer(
        Text("Starts"),
        Text("Try this many random starts, and keep the one with the least squared error."),
        advanced=True,
        when={**_NO_START_GIVEN, "init": RANDOM_INITS},
    ).default(N_INIT)
    max_iter: int = MAX_ITER.default(MAX_ROUNDS)
    seed: int = SEED.default(0)
    partition: tuple[int, ...] | None = Labels(
        Text("Partition", context="to start from"),
        Text("A starting cluster for each row, such as 1,1,2,2. Their means are the starting centers."),
        purpose=Purpose.STARTING_PARTITION,
        advanced=True,
        clears=("centers",),
    ).default(None)
    metric: str | None = replace(
        METRIC,
        help=Text("Points go to the nearest center by this distance. Centers are means all the same."),
        advanced=True,
    ).default(None)
    p: float = replace(POWER, advanced=True).default(2.0)
    window: int | None = replace(WINDOW, advanced=True).default(None)

    def steps(self, data: Dataset) -> Steps[IteratedModel]:
        if self._is_varied and np.isnan(data.points).any():
            raise UserError(
                tr("This method takes means, so it cannot skip gaps. Fill them, or leave those rows out.")
            )
        lloyd = Lloyd(data.points)
        tried: list[Start] = []
        is_rough = False
        k = settle_k(data.points, self.k or self.given_count() or None, self.centers, self.seed)
        if self.partition:
            given, start = self._partition_means(data)
            yield Step(0.0, partial(partition_scene, data, given, start))
        elif self.centers:
            start = as_floats(self.centers)
        else:
            trials = Trials(lloyd, k, self.init, self.seed, self.n_init)
            tried = yield from self._try_starts(trials, is_shown=len(data) > DETAILED_ROWS)
            start = least_error(tried).centers()
            is_rough = trials.are_rough
        done = _TRIALS_SHARE if len(tried) > 1 else 0.0
        if self._is_varied:
            return self._varied_model(
                data, k, (yield from rounds_by_distance(data, start, self.max_iter, done))
            )
        path: list[Floats] = []
        earlier: Ints | None = None  # The last round's labels, where a caption can name those that change.
        for phase in lloyd.phases(start, self.max_iter):
            progress = done + (1 - done) * lloyd.rounds / (lloyd.rounds + 20)
            if phase is Phase.STARTED:
                yield Step(progress, partial(best_start_scene, data, start, tried, is_rough))
            elif phase is Phase.ASSIGNED:
                yield Step(progress, partial(round_scene, data, lloyd, path, earlier))
                earlier = lloyd.labels.copy() if len(data) <= TABLE_ROWS else None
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

    @property
    def _is_varied(self) -> bool:
        """Whether its distance is other than the Euclidean."""
        return self.distance().offers is not Need.MEANS

    def _partition_means(self, data: Dataset) -> tuple[Ints, Floats]:
        """The given label of each point, and their means."""
        assert self.partition
        count = self.given_count()
        if len(self.partition) != len(data.table):
            raise UserError(
                tr(
                    "The partition has {given} labels, but the table has {rows} rows. Give one for each.",
                    given=len(self.partition),
                    rows=len(data.table),
                )
            )
        if self.k not in (None, count):
            raise UserError(
                tr(
                    "k is {k}, but the partition has {count} {count:cluster|clusters}. "
                    "Leave out one or the other.",
                    k=self.k,
                    count=count,
                )
            )
        labels, _ = without_empty(as_ints(self.partition)[data.rows] - 1, count)
        return labels, cluster_means(data.points, labels, int(labels.max()) + 1)[0]

    def _varied_model(self, data: Dataset, k: int, ending: Ending) -> IteratedModel:
        notes = closing_notes(not ending.is_cut_short, self.max_iter, data, ending.centers, k)
        if ending.is_circling:
            notes.append(
                Text("The partitions went round in a circle, so the run stopped at the first that returned.")
            )
        return IteratedModel(
            labels=ending.labels,
            centers=ending.centers,
            rounds=ending.rounds,
            estimates=self.estimated(k=k),
            notes=notes,
        )

    def refusal(self, usual_distance: str = "euclidean") -> Text | None:
        """Any distance serves that can be measured to a mean."""
        distance = self.suited_to(usual_distance).distance()
        if distance.is_given or DISTANCES[usual_distance].is_given:
            return super().refusal(usual_distance)
        return misfit(distance, usual_distance)

    def formulas(self, data: Dataset) -> Mapping[int, str]:
        return {STOP: "J = Σ_j Σ d(x, Z_j)"} if self._is_varied else {}

    def explain(self, data: Dataset, model: IteratedModel, point: int) -> Text:
        if self._is_varied:
            return nearest_center_reason(data, model.centers, point, model.labels[point])
        return super().explain(data, model, point)

    def equivalent(self, data: Dataset) -> Equivalent:
        if self._is_varied:
            raise UserError(
                tr("A script for scikit-learn cannot repeat k-means with any distance but the Euclidean.")
            )
        start = self._partition_means(data)[1] if self.partition else self.centers
        k = self.k if start is None else len(start)
        arguments = kmeans_arguments(k, self.init, start, self.n_init, self.seed)
        return fitted(
            "cluster", "KMeans", [*arguments, f"max_iter={self.max_iter}"], start_caveat(self.init, start)
        )

    def cost(self, rows: int, columns: int) -> Cost:
        k = self.given_count() or min(self.k or 16, rows)
        trials = self.n_init if self.applies("n_init") else 0
        seconds = kmeans_seconds(rows, columns, k, trials)
        if self._is_varied:
            seconds += _ROUNDS_BY_DISTANCE * rows * (k * self.distance().pair_cost(columns) * 1e-10 + 3e-8)
        return Cost(seconds, memory=rows * (columns + 10) * 8)
