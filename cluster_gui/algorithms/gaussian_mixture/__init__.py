"""A mixture of Gaussians, fitted by expectation and maximization."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated

import numpy as np

from cluster_gui.algorithms.gaussian_mixture.equivalent import given_start, kmeans_start, mixture_from
from cluster_gui.algorithms.gaussian_mixture.kernels import (
    Mixture,
    classify,
    expect,
    maximize,
    variance_floor,
)
from cluster_gui.algorithms.gaussian_mixture.starts import (
    fitted_to,
    likelier_start,
    round_mixture,
    rounding_variances,
)
from cluster_gui.algorithms.gaussian_mixture.story import (
    MAXIMIZE,
    expect_scene,
    first_mixture_scene,
    maximize_scene,
    mixture_marks,
)
from cluster_gui.core.arrays import Floats, Ints, as_floats
from cluster_gui.core.marks import Mark
from cluster_gui.core.parameters import Choice, Number, PointList, Purpose
from cluster_gui.core.text import Text
from cluster_gui.data.dataset import Dataset
from cluster_gui.kernels.centers.assignment import nearest_centers
from cluster_gui.kernels.centers.lloyd import Lloyd
from cluster_gui.kernels.centers.starts import best_start, kmeans_seconds
from cluster_gui.methods.algorithm import About, Algorithm, Cost, Family
from cluster_gui.methods.captions import OUTPUT, FormulaLine
from cluster_gui.methods.center_method import usual_soft_rounds
from cluster_gui.methods.center_scenes import (
    explain_memberships,
)
from cluster_gui.methods.common_parameters import CENTERS, INIT, MAX_ITER, SEED, K
from cluster_gui.methods.equivalent import Equivalent
from cluster_gui.methods.estimate_k import settle_k
from cluster_gui.methods.model import Extent, Size, SoftModel, reported
from cluster_gui.methods.notes import closing_notes
from cluster_gui.methods.steps import Step, Steps

_WEIGHTS_AND_MEANS = "n_j = Σ_i γ_{ij},  α_j = n_j / n,  μ_j = Σ_i γ_{ij} x_i / n_j"
_COVARIANCES = {
    "full": "Σ_j = Σ_i γ_{ij} (x_i − μ_j)(x_i − μ_j)^T / n_j",
    "diag": "Σ_j = diag Σ_i γ_{ij} (x_i − μ_j)^2 / n_j",
    "tied": "Σ_j = Σ_{i,l} γ_{il} (x_i − μ_l)(x_i − μ_l)^T / n",
    "spherical": "Σ_j = I · Σ_i γ_{ij} |x_i − μ_j|^2 / (n_j dim x)",
}


@dataclass(frozen=True, eq=False, kw_only=True)
class MixtureModel(SoftModel):
    weights: Annotated[Floats, Extent(Size.CLUSTERS)]
    covariances: Annotated[
        Floats, Extent(Size.CLUSTERS, Size.FEATURES, Size.FEATURES), Extent(Size.CLUSTERS, Size.FEATURES)
    ]
    log_likelihood: float = reported(Text("Log-likelihood"))
    bic: float = reported("BIC ↓", chooses_k=True)
    aic: float = reported("AIC ↓")

    @property
    def mixture(self) -> Mixture:
        return Mixture(self.weights, self.centers, self.covariances)

    def is_sound(self) -> bool:
        variances = self.covariances if self.covariances.ndim == 2 else 1.0
        try:
            if self.covariances.ndim == 3:
                np.linalg.cholesky(self.covariances)
        except np.linalg.LinAlgError:
            return False
        return super().is_sound() and bool((self.weights > 0).all() and np.all(variances > 0))


@dataclass(frozen=True, kw_only=True)
class GaussianMixture(Algorithm[MixtureModel]):
    about = About(
        name=Text("Gaussian mixture"),
        family=Family.PROTOTYPE,
        summary=Text(
            "Fits k Gaussians by EM. Clusters may be stretched and may overlap; "
            "each point gets probabilities."
        ),
        source="A. P. Dempster, N. M. Laird and D. B. Rubin, Maximum likelihood from incomplete data via the "
        "EM algorithm, J. Royal Statistical Society B 39 (1977).",
        pseudocode=(
            Text("Start with k weights α, means μ and covariances Σ"),
            FormulaLine(
                Text("E step: find each point's posterior probability γ for each component"),
                "γ_{ij} ∝ α_j N(x_i | μ_j, Σ_j)",
            ),
            Text("M step: estimate α, μ and Σ from those probabilities"),
            FormulaLine(
                Text("Repeat until the log-likelihood stops rising"), "LL = Σ_i ln Σ_j α_j N(x_i | μ_j, Σ_j)"
            ),
            OUTPUT,
        ),
    )

    k: int | None = K.default(None)
    covariance: str = Choice(
        Text("Covariance"),
        Text("The shapes that clusters may take."),
        options={
            "full": Text("Any ellipse (full)"),
            "diag": Text("Along the axes (diag)"),
            "tied": Text("All alike (tied)"),
            "spherical": Text("Round (spherical)"),
        },
    ).default("full")
    init: str = replace(INIT, advanced=True).default("kmeans++")
    centers: PointList | None = CENTERS.default(None)
    start_variance: float | None = Number(
        Text("Start variance"),
        Text(
            "Start with equal weights and this variance on every axis, instead of the k-means clusters' own."
        ),
        purpose=Purpose.STARTING_VARIANCE,
        above_minimum=True,
        data_units=True,
        advanced=True,
    ).default(None)
    max_iter: int = MAX_ITER.default(200)
    tol: float = Number(
        Text("Tolerance"),
        Text("Stop once a round changes the log-likelihood per point by less than this."),
        advanced=True,
    ).default(1e-4)
    seed: int = SEED.default(0)

    def steps(self, data: Dataset) -> Steps[MixtureModel]:
        k = settle_k(data.points, self.k, self.centers, self.seed)
        mixture, floor = self._start(data, k)
        yield Step(0.0, partial(first_mixture_scene, data, mixture, self.start_variance))
        path: list[Floats] = []
        previous, converged = -math.inf, False
        while not converged and len(path) < self.max_iter:
            moments, likelihood = expect(data.points, mixture)
            progress = len(path) / (len(path) + 20)
            yield Step(progress, partial(expect_scene, data, mixture, path, likelihood))
            path.append(mixture.means)
            earlier, mixture = mixture, maximize(mixture, moments, self.covariance, floor)
            change, previous = abs(likelihood - previous) / len(data), likelihood
            converged = change < self.tol
            stop = Text(
                "The log-likelihood per point changed by {change} < {tol}, so EM stops.",
                change=change,
                tol=self.tol,
            )
            yield Step(
                progress, partial(maximize_scene, data, earlier, mixture, path, stop if converged else None)
            )
        labels, memberships, likelihood = classify(data.points, mixture)
        free = self._free_values(*mixture.means.shape)
        winning = np.bincount(labels, minlength=len(mixture.means)) > 0
        if not winning.all():
            weights, means, covariances = (values[winning] for values in mixture)
            mixture = Mixture(weights / weights.sum(), means, covariances)
            labels, memberships, _ = classify(data.points, mixture)
        return MixtureModel(
            labels=labels,
            centers=mixture.means,
            memberships=memberships,
            weights=mixture.weights,
            covariances=mixture.covariances,
            log_likelihood=likelihood,
            bic=free * math.log(len(data)) - 2 * likelihood,
            aic=2 * free - 2 * likelihood,
            estimates=self.estimated(k=k),
            notes=closing_notes(converged, self.max_iter, data, mixture.means, k),
        )

    def _start(self, data: Dataset, k: int) -> tuple[Mixture, Floats]:
        """The first mixture, and the floor under its variances."""
        points = data.points
        if self.centers and self.start_variance:
            means = as_floats(self.centers)
            labels = nearest_centers(points, means)[0]
        else:
            lloyd = Lloyd(points)
            lloyd.run(as_floats(self.centers) if self.centers else best_start(lloyd, k, self.init, self.seed))
            labels, means = lloyd.clusters()
        floor = variance_floor(points, labels, len(means))
        is_random = self.starts_at_random(data)  # A fixed start is an exercise, with the textbook's answer.
        if is_random:
            floor = np.maximum(floor, rounding_variances(points))
        if self.start_variance:
            return round_mixture(means, self.covariance, self.start_variance), floor
        mixture = fitted_to(points, labels, means, self.covariance, floor)
        if is_random:
            mixture = likelier_start(points, mixture, self.covariance, floor, self.seed)
        return mixture, floor

    def _free_values(self, k: int, columns: int) -> int:
        triangle = columns * (columns + 1) // 2
        shapes = {"full": k * triangle, "tied": triangle, "diag": k * columns, "spherical": k}
        return shapes[self.covariance] + k * columns + k - 1

    def formulas(self, data: Dataset) -> Mapping[int, str]:
        return {MAXIMIZE: f"{_WEIGHTS_AND_MEANS},  {_COVARIANCES[self.covariance]}"}

    def marks(self, data: Dataset, model: MixtureModel) -> Sequence[Mark]:
        return mixture_marks(model.mixture)

    def equivalent(self, data: Dataset) -> Equivalent:
        if self.centers and self.start_variance:
            start = given_start(self.centers)
        else:
            start = kmeans_start(self.k, self.init, self.centers, self.seed)
        return mixture_from(start, self.start_variance, self.covariance, self.max_iter, self.tol)

    def explain(self, data: Dataset, model: MixtureModel, point: int) -> Text:
        return explain_memberships(data, model.memberships, point, model.labels[point])

    def predict(self, data: Dataset, model: MixtureModel, points: Floats) -> Ints:
        return classify(as_floats(points), model.mixture, keep=False)[0]

    def cost(self, rows: int, columns: int) -> Cost:
        k = len(self.centers) if self.centers else min(self.k or 16, rows)
        width = columns if self.covariance in ("full", "tied") else 1
        round_seconds = k * (rows * (columns * (width + 12) + 30) + 4 * width**3) * 2.5e-11
        seconds = (
            kmeans_seconds(rows, columns, k) + min(self.max_iter, usual_soft_rounds(columns)) * round_seconds
        )
        advice = Text("Set Covariance to “Along the axes (diag)”, or use fewer columns.")
        return Cost(
            seconds, 8 * (rows * (k + columns + 10) + 16 * k * columns * width), advice if width > 1 else None
        )
