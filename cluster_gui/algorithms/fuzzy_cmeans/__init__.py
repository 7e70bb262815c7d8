"""Fuzzy c-means: every point belongs to every cluster by degrees."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from cluster_gui.algorithms.fuzzy_cmeans.kernels import memberships_of, weighted_means
from cluster_gui.algorithms.fuzzy_cmeans.story import START, move_scene, share_scene
from cluster_gui.core.arrays import Floats, as_floats
from cluster_gui.core.parameters import Number, PointList
from cluster_gui.core.text import Text
from cluster_gui.data.dataset import Dataset
from cluster_gui.kernels.centers.assignment import (
    center_gaps,
    nearest_centers,
)
from cluster_gui.kernels.centers.lloyd import Lloyd
from cluster_gui.kernels.centers.seeding import without_twins
from cluster_gui.kernels.centers.starts import best_start, kmeans_seconds
from cluster_gui.kernels.labels import without_empty
from cluster_gui.methods.algorithm import About, Cost, Family
from cluster_gui.methods.captions import OUTPUT, FormulaLine
from cluster_gui.methods.center_method import CenterMethod, IteratedModel, usual_soft_rounds
from cluster_gui.methods.center_scenes import (
    explain_memberships,
    start_scene,
)
from cluster_gui.methods.common_parameters import CENTERS, INIT, MAX_ITER, SEED, K
from cluster_gui.methods.estimate_k import settle_k
from cluster_gui.methods.model import SoftModel
from cluster_gui.methods.notes import closing_notes
from cluster_gui.methods.steps import Step, Steps

_COLLAPSED = 0.01  # Centers this close, relative to the clusters' radius, have run together.


@dataclass(frozen=True, eq=False, kw_only=True)
class FuzzyModel(SoftModel, IteratedModel):
    pass


@dataclass(frozen=True, kw_only=True)
class FuzzyCMeans(CenterMethod[FuzzyModel]):
    about = About(
        name=Text("Fuzzy c-means"),
        family=Family.PROTOTYPE,
        summary=Text(
            "Like k-means, but each point belongs to every cluster by degrees. "
            "Shows which points lie between clusters."
        ),
        source="J. C. Bezdek, Pattern Recognition with Fuzzy Objective Function Algorithms (1981).",
        pseudocode=(
            Text("Take k starting centers"),
            FormulaLine(
                Text("Give each point a membership in each cluster"),
                "u_{ij} = 1 / Σ_l (d_{ij} / d_{il})^{2/(m−1)}",
            ),
            FormulaLine(
                Text("Move each center to the weighted mean of all points"),
                "Z_j = Σ_i u_{ij}^m x_i / Σ_i u_{ij}^m",
            ),
            FormulaLine(Text("Repeat until the centers stop moving"), "J = Σ_i Σ_j u_{ij}^m d_{ij}^2"),
            OUTPUT,
        ),
    )

    k: int | None = K.default(None)
    fuzziness: float = Number(
        Text("Fuzziness m"),
        Text("Near 1, clusters are as crisp as in k-means; higher values blur them."),
        minimum=1.0,
        maximum=100.0,
        above_minimum=True,
    ).default(2.0)
    init: str = INIT.default("kmeans++")
    centers: PointList | None = CENTERS.default(None)
    max_iter: int = MAX_ITER.default(300)
    tol: float = Number(
        Text("Tolerance"),
        Text("Stop once no center moves by more than this share of the clusters' radius."),
        advanced=True,
    ).default(1e-4)
    seed: int = SEED.default(0)

    def steps(self, data: Dataset) -> Steps[FuzzyModel]:
        points = data.points
        k = settle_k(points, self.k, self.centers, self.seed)
        start = (
            as_floats(self.centers) if self.centers else best_start(Lloyd(points), k, self.init, self.seed)
        )
        centers = without_twins(points, start)
        yield Step(0.0, partial(start_scene, data, centers, START))
        path: list[Floats] = []
        converged = False
        while not converged and len(path) < self.max_iter:
            means, objective, radius = weighted_means(points, centers, self.fuzziness)
            progress = len(path) / (len(path) + 40)
            yield Step(progress, partial(share_scene, data, centers, path, objective, self.fuzziness))
            path.append(centers)
            centers = means
            converged = bool(np.linalg.norm(centers - path[-1], axis=1).max() <= self.tol * radius)
            yield Step(progress, partial(move_scene, data, centers, path, converged))
        collapsed = center_gaps(centers).min() < _COLLAPSED * radius
        labels, winning = without_empty(nearest_centers(points, centers)[0], len(centers))
        centers = centers[winning]
        notes = closing_notes(converged, self.max_iter, data, centers, k)
        if collapsed:
            notes.append(
                Text(
                    "Some centers have run together, so their clusters mean little. Lower the fuzziness or k."
                )
            )
        memberships = memberships_of(points, centers, self.fuzziness)
        return FuzzyModel(
            labels=labels,
            centers=centers,
            memberships=memberships,
            rounds=len(path),
            estimates=self.estimated(k=k),
            notes=notes,
        )

    def explain(self, data: Dataset, model: FuzzyModel, point: int) -> Text:
        return explain_memberships(data, model.memberships, point, model.labels[point])

    def cost(self, rows: int, columns: int) -> Cost:
        k = len(self.centers) if self.centers else min(self.k or 16, rows)
        round_seconds = rows * k * (columns + (2 if self.fuzziness == 2 else 30)) * 4e-10
        seconds = (
            kmeans_seconds(rows, columns, k) + min(self.max_iter, usual_soft_rounds(columns)) * round_seconds
        )
        return Cost(seconds, memory=8 * rows * (k + columns + 10))
