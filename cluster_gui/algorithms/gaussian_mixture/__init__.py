"""A mixture of Gaussians, fitted by expectation and maximization."""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np

from cluster_gui.algorithms.gaussian_mixture.kernels import (
    Mixture,
    classify,
    expect,
    maximize,
    variance_floor,
)
from cluster_gui.core.arrays import Floats, Ints, as_floats
from cluster_gui.core.marks import Ellipses, Mark
from cluster_gui.core.parameters import Choice, Number, PointList
from cluster_gui.core.text import Text
from cluster_gui.data.dataset import TABLE_ROWS, Dataset
from cluster_gui.kernels.centers.assignment import nearest_centers
from cluster_gui.kernels.centers.lloyd import Lloyd, best_start, kmeans_seconds
from cluster_gui.methods.algorithm import About, Algorithm, Cost, Family
from cluster_gui.methods.captions import OUTPUT, join
from cluster_gui.methods.center_scenes import (
    LISTED_CENTERS,
    center_marks,
    center_names,
    center_table,
    explain_memberships,
    list_centers,
    list_memberships,
    membership_sheet,
)
from cluster_gui.methods.common_parameters import CENTERS, INIT, MAX_ITER, SEED, K
from cluster_gui.methods.estimate_k import settle_k
from cluster_gui.methods.notes import closing_notes
from cluster_gui.methods.steps import Outcome, Scene, Step, Steps, StepTable, unread
from cluster_gui.methods.stored import Shape, Stored

START, EXPECT, MAXIMIZE, STOP = range(4)
_MOST_ELLIPSE_VALUES = 1_000_000
_TABLE_COVARIANCE_COLUMNS = 4  # On more, the table lists the variances alone.


def _is_a_density(outcome: Outcome) -> bool:
    weights, covariances = outcome.details["weights"], outcome.details["covariances"]
    if covariances.ndim == 2:
        return bool((weights > 0).all() and (covariances > 0).all())
    try:
        np.linalg.cholesky(covariances)
    except np.linalg.LinAlgError:
        return False
    return bool((weights > 0).all())


@dataclass(frozen=True, kw_only=True)
class GaussianMixture(Algorithm):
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
            Text("E step: find each point's posterior probability γ for each component"),
            Text("M step: estimate α, μ and Σ from those probabilities"),
            Text("Repeat until the log-likelihood stops rising"),
            OUTPUT,
        ),
        figures={"log_likelihood": Text("Log-likelihood"), "bic": "BIC ↓", "aic": "AIC ↓"},
    )
    stored = Stored(
        parts=("centers", "memberships"),
        details={"weights": Shape("f", "k"), "covariances": Shape("f", "kdd kd")},
        check=_is_a_density,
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
    init: str = INIT.default("kmeans++")
    centers: PointList | None = CENTERS.default(None)
    start_variance: float | None = Number(
        Text("Start variance"),
        Text(
            "Start with equal weights and this variance on every axis, instead of the k-means clusters' own."
        ),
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

    def steps(self, data: Dataset) -> Steps:
        k = settle_k(data.points, self.k, self.centers, self.seed)
        mixture, floor = self._start(data.points, k)
        yield Step(0.0, partial(_start_scene, data, mixture, self.start_variance))
        path: list[Floats] = []
        previous, converged = -math.inf, False
        while not converged and len(path) < self.max_iter:
            moments, likelihood = expect(data.points, mixture)
            progress = len(path) / (len(path) + 20)
            yield Step(progress, partial(_expect_scene, data, mixture, path, likelihood))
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
                progress, partial(_maximize_scene, data, earlier, mixture, path, stop if converged else None)
            )
        labels, memberships, likelihood = classify(data.points, mixture)
        figures = self._figures(likelihood, len(data), mixture)
        winning = np.bincount(labels, minlength=len(mixture.means)) > 0
        if not winning.all():
            weights, means, covariances = (values[winning] for values in mixture)
            mixture = Mixture(weights / weights.sum(), means, covariances)
            labels, memberships, _ = classify(data.points, mixture)
        return Outcome(
            labels,
            mixture.means,
            memberships=memberships,
            estimates=self.estimated(k=k),
            figures=figures,
            details={"weights": mixture.weights, "covariances": mixture.covariances},
            notes=closing_notes(converged, self.max_iter, data, mixture.means, k),
            marks=_marks(mixture),
        )

    def _start(self, points: Floats, k: int) -> tuple[Mixture, Floats]:
        """The first mixture, and the floor under its variances."""
        if self.centers and self.start_variance:
            means = as_floats(self.centers)
            labels = nearest_centers(points, means)[0]
        else:
            lloyd = Lloyd(points)
            lloyd.run(as_floats(self.centers) if self.centers else best_start(lloyd, k, self.init, self.seed))
            labels, means = lloyd.clusters()
        count, columns = means.shape
        unit = np.eye(columns) if self.covariance in ("full", "tied") else np.ones(columns)
        mixture = Mixture(
            np.full(count, 1 / count), means, np.stack([unit * (self.start_variance or 1.0)] * count)
        )
        floor = variance_floor(points, labels, count)
        if self.start_variance is None:
            mixture = maximize(mixture, expect(points, mixture, labels)[0], self.covariance, floor)
        return mixture, floor

    def _figures(self, likelihood: float, rows: int, mixture: Mixture) -> dict[str, float]:
        k, columns = mixture.means.shape
        triangle = columns * (columns + 1) // 2
        shapes = {"full": k * triangle, "tied": triangle, "diag": k * columns, "spherical": k}
        free = shapes[self.covariance] + k * columns + k - 1
        return {
            "log_likelihood": likelihood,
            "bic": free * math.log(rows) - 2 * likelihood,
            "aic": 2 * free - 2 * likelihood,
        }

    def explain(self, data: Dataset, outcome: Outcome, point: int) -> Text:
        assert outcome.memberships is not None
        return explain_memberships(data, outcome.memberships, point, outcome.labels[point])

    def predict(self, data: Dataset, outcome: Outcome, points: Floats) -> Ints:
        assert outcome.centers is not None
        mixture = Mixture(outcome.details["weights"], outcome.centers, outcome.details["covariances"])
        return classify(as_floats(points), mixture, keep=False)[0]

    def cost(self, rows: int, columns: int) -> Cost:
        k = len(self.centers) if self.centers else min(self.k or 16, rows)
        width = columns if self.covariance in ("full", "tied") else 1
        round_seconds = k * (rows * (columns * width + 4 * columns + 12) + width**3) * 1e-10
        seconds = kmeans_seconds(rows, columns, k) + min(self.max_iter, 50) * round_seconds
        return Cost(seconds, memory=8 * (rows * (k + columns + 10) + 16 * k * columns * width))


def _marks(mixture: Mixture, path: list[Floats] | None = None) -> list[Mark]:
    marks = center_marks(mixture.means, path or (), center_names(len(mixture.means), "μ"))
    if marks and mixture.covariances.size <= _MOST_ELLIPSE_VALUES:
        marks.insert(0, Ellipses(mixture.means, np.arange(len(mixture.means)), mixture.covariances))
    return marks


def _parameter_table(data: Dataset, mixture: Mixture) -> StepTable | None:
    covariances, columns = mixture.covariances, len(data.features)
    extra: list[tuple[Text | str, Floats | Ints]] = [("α", mixture.weights)]
    for axis in range(columns):
        whole = covariances.ndim == 3 and columns <= _TABLE_COVARIANCE_COLUMNS
        for other in range(axis, columns if whole else axis + 1):
            values = covariances[:, axis, other] if covariances.ndim == 3 else covariances[:, axis]
            extra.append((f"Σ({axis + 1},{other + 1})", values))
    return center_table(data, mixture.means, extra, "μ")


def _describe(mixture: Mixture) -> Text:
    weights: list[object] = [*mixture.weights[:LISTED_CENTERS]]
    return Text(
        "The means are {means}, with weights α = {weights}.",
        means=list_centers(mixture.means, "μ"),
        weights=weights + ["…"] * (len(mixture.weights) > len(weights)),
    )


def _start_scene(data: Dataset, mixture: Mixture, variance: float | None) -> Scene:
    if variance is None:
        caption = Text(
            "Each component starts as one cluster of a k-means result. {rest}", rest=_describe(mixture)
        )
    else:
        caption = Text(
            "Every covariance starts as {variance} × I. {rest}", variance=variance, rest=_describe(mixture)
        )
    table = _parameter_table(data, mixture)
    return Scene(Text("Starting mixture"), caption, unread(data), START, _marks(mixture), table)


def _expect_scene(data: Dataset, mixture: Mixture, path: list[Floats], likelihood: float) -> Scene:
    small = len(data) <= TABLE_ROWS
    labels = classify(data.points, mixture, keep=False)[0]
    memberships = classify(data.points if small else data.points[:1], mixture)[1]
    caption = Text(
        "Each point is shared out in proportion to α × density: {point} has posterior probabilities of "
        "{shares}. The log-likelihood is {likelihood}.",
        point=data.name(0),
        shares=list_memberships(memberships[0]),
        likelihood=likelihood,
    )
    title = Text("Round {round}: E step", round=len(path) + 1)
    table = membership_sheet(Text("Posterior probabilities"), data, memberships, "γ") if small else None
    return Scene(title, caption, labels, EXPECT, _marks(mixture, path), table)


def _maximize_scene(
    data: Dataset, earlier: Mixture, mixture: Mixture, path: list[Floats], stop: Text | None
) -> Scene:
    caption = _describe(mixture) if stop is None else join([_describe(mixture), stop])
    labels = classify(data.points, earlier, keep=False)[0]
    title, line = Text("Round {round}: M step", round=len(path)), MAXIMIZE if stop is None else STOP
    return Scene(title, caption, labels, line, _marks(mixture, path), _parameter_table(data, mixture))
