"""k-prototypes: k-means for numbers and categories together, and k-modes for categories alone."""

from collections.abc import Generator
from dataclasses import dataclass
from functools import partial
from itertools import islice

import numpy as np

from cluster_gui.algorithms.kprototypes.prototypes import (
    MOST_ROUNDS,
    Move,
    Prototypes,
    stretched,
    usual_gamma,
)
from cluster_gui.algorithms.kprototypes.story import (
    START,
    assignment_scene,
    explain_costs,
    trial_scene,
    update_scene,
)
from cluster_gui.core.arrays import Floats, Ints, as_floats, sample_rows
from cluster_gui.core.parameters import Integer, Number, PointList
from cluster_gui.core.progress import checkpoint
from cluster_gui.core.text import Text
from cluster_gui.data.dataset import DETAILED_ROWS, Dataset
from cluster_gui.kernels.centers.assignment import nearest_centers
from cluster_gui.kernels.centers.seeding import starting_rows
from cluster_gui.kernels.distances import TOLERANCE
from cluster_gui.kernels.labels import without_empty
from cluster_gui.methods.algorithm import About, Cost, Family
from cluster_gui.methods.captions import OUTPUT, FormulaLine
from cluster_gui.methods.center_method import CenterMethod, IteratedModel
from cluster_gui.methods.center_scenes import start_scene
from cluster_gui.methods.common_parameters import CENTERS, SEED, K
from cluster_gui.methods.estimate_k import settle_k
from cluster_gui.methods.model import reported
from cluster_gui.methods.notes import shortfall_notes
from cluster_gui.methods.steps import Step, Steps

_TRIAL_ROWS = 4000  # Starts are compared on a sample of at least this many rows,
_TRIAL_ROWS_FOR_A_CENTER = 256  # and of this many for each center.
_TRIALS_SHARE = 0.5  # Of the progress bar.

_CUT_SHORT = Text("Stopped before converging, after {rounds} rounds.", rounds=MOST_ROUNDS)


@dataclass(frozen=True, eq=False, kw_only=True)
class PrototypeModel(IteratedModel):
    total_cost: float = reported(Text("Total cost"))
    gamma: float

    def is_sound(self) -> bool:
        return super().is_sound() and self.gamma >= 0


@dataclass(frozen=True, kw_only=True)
class KPrototypes(CenterMethod[PrototypeModel]):
    about = About(
        name=Text("k-prototypes"),
        family=Family.PROTOTYPE,
        summary=Text("k-means for numbers and categories together. On categories alone, it is k-modes."),
        source="Z. Huang, Extensions to the k-means algorithm for clustering large data sets with "
        "categorical values, Data Mining and Knowledge Discovery 2 (1998).",
        pseudocode=(
            Text("If the start is random, try several and keep the best"),
            Text("Take k starting centers"),
            FormulaLine(
                Text("Give each point to the center of least cost: squared error + γ × mismatches"),
                "|x − Z|^2 + γ Σ_l [x_l ≠ Z_l]",
            ),
            Text("Give each center its points' means and most common categories"),
            Text("Repeat until no point changes cluster"),
            OUTPUT,
        ),
    )

    k: int | None = K.default(None)
    gamma: float | None = Number(
        Text("Mismatch cost γ"),
        Text("What a differing category costs, beside the squared error of the numbers."),
        data_units=True,
        advanced=True,
    ).default(None)
    centers: PointList | None = CENTERS.default(None)
    n_init: int = Integer(
        Text("Starts"),
        Text("Try this many random starts, and keep the one with the least cost."),
        advanced=True,
        when={"centers": [None]},
    ).default(10)
    seed: int = SEED.default(0)

    def steps(self, data: Dataset) -> Steps[PrototypeModel]:
        run = Prototypes(data, usual_gamma(data) if self.gamma is None else self.gamma)
        k = settle_k(run.points, self.k, self.centers, self.seed)
        start = as_floats(self.centers) if self.centers else (yield from self._best_start(run, k))
        yield Step(_TRIALS_SHARE, partial(start_scene, data, start, START))
        path: list[Floats] = []
        for move in run.moves(start):
            progress = _TRIALS_SHARE + (1 - _TRIALS_SHARE) * run.rounds / (run.rounds + 20)
            if move is Move.ASSIGNED:
                yield Step(progress, partial(assignment_scene, run, path))
                path.append(run.centers)
            else:
                yield Step(progress, partial(update_scene, run, path))
        labels, filled = without_empty(run.labels, len(run.centers))
        return PrototypeModel(
            labels=labels,
            centers=run.centers[filled],
            rounds=run.rounds,
            total_cost=run.cost,
            gamma=run.gamma,
            estimates=self.estimated(k=k, gamma=run.gamma),
            notes=([_CUT_SHORT] if run.changed else []) + shortfall_notes(data, run.centers[filled], k),
        )

    def _best_start(self, run: Prototypes, k: int) -> Generator[Step, None, Floats]:
        """Rows by k-means++; or, if the trials ran on a sample, the centers at which the best one ended."""
        sample = sample_rows(len(run.data), max(_TRIAL_ROWS, _TRIAL_ROWS_FOR_A_CENTER * k), self.seed)
        trial = run if len(sample) == len(run.data) else Prototypes(run.data.take(sample), run.gamma)
        best, least = run.centers, np.inf
        for number, rows in enumerate(
            islice(starting_rows(run.points, k, "kmeans++", self.seed), self.n_init), 1
        ):
            start = run.data.points[rows]
            if self.n_init == 1:
                return start
            for _ in trial.moves(start):
                pass
            if trial.cost < least * (1.0 - TOLERANCE):
                best = start if trial is run else trial.centers
                least = trial.cost
            checkpoint()
            if len(run.data) > DETAILED_ROWS:  # On small data the replay begins at the start that won.
                scene = partial(trial_scene, run.data, trial, number, self.n_init, least)
                yield Step(_TRIALS_SHARE * number / self.n_init, scene)
        return best

    def starts_at_random(self, data: Dataset) -> bool:
        return not self.centers

    def explain(self, data: Dataset, model: PrototypeModel, point: int) -> Text:
        return explain_costs(data, model.centers, model.gamma, point, int(model.labels[point]))

    def predict(self, data: Dataset, model: PrototypeModel, points: Floats) -> Ints:
        these, centers = (stretched(data.encoding, each, model.gamma) for each in (points, model.centers))
        return nearest_centers(these, centers)[0]

    def cost(self, rows: int, columns: int) -> Cost:
        k = len(self.centers) if self.centers else min(self.k or 16, rows)
        return Cost(seconds=rows * columns * (k + 8) * 3e-8, memory=rows * (3 * columns + 6) * 16)
