"""How the replay shows EM."""

import numpy as np

from cluster_gui.algorithms.gaussian_mixture.kernels import Mixture, classify
from cluster_gui.core.arrays import Floats, Ints
from cluster_gui.core.marks import Ellipses, Mark
from cluster_gui.core.text import Text
from cluster_gui.data.dataset import TABLE_ROWS, Dataset
from cluster_gui.methods.captions import cut_off, join, round_phase
from cluster_gui.methods.center_scenes import (
    LISTED_CENTERS,
    center_marks,
    center_names,
    center_table,
    list_centers,
    list_memberships,
    membership_sheet,
)
from cluster_gui.methods.steps import Objective, Scene, StepTable, unread

START, EXPECT, MAXIMIZE, STOP = range(4)
_MOST_ELLIPSE_VALUES = 1_000_000
_TABLE_COVARIANCE_COLUMNS = 4  # On more, the table lists the variances alone.


def mixture_marks(mixture: Mixture, path: list[Floats] | None = None) -> list[Mark]:
    marks = center_marks(mixture.means, path or (), center_names(len(mixture.means), "μ"))
    if marks and mixture.covariances.size <= _MOST_ELLIPSE_VALUES:
        marks.insert(0, Ellipses(mixture.means, np.arange(len(mixture.means)), mixture.covariances))
    return marks


def _parameter_table(data: Dataset, mixture: Mixture) -> StepTable | None:
    covariances, columns = mixture.covariances, len(data.axes)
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
        weights=cut_off(weights, len(mixture.weights)),
    )


def first_mixture_scene(data: Dataset, mixture: Mixture, variance: float | None) -> Scene:
    if variance is None:
        caption = Text(
            "Each component starts as one cluster of a k-means result. {rest}", rest=_describe(mixture)
        )
    else:
        caption = Text(
            "Every covariance starts as {variance} × I. {rest}", variance=variance, rest=_describe(mixture)
        )
    table = _parameter_table(data, mixture)
    return Scene(Text("Starting mixture"), caption, unread(data), START, mixture_marks(mixture), table)


def expect_scene(data: Dataset, mixture: Mixture, path: list[Floats], likelihood: float) -> Scene:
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
    return Scene(
        title,
        caption,
        labels,
        EXPECT,
        mixture_marks(mixture, path),
        table,
        phase=round_phase(len(path) + 1),
        criterion=Objective(Text("Log-likelihood"), likelihood),
    )


def maximize_scene(
    data: Dataset, earlier: Mixture, mixture: Mixture, path: list[Floats], stop: Text | None
) -> Scene:
    caption = _describe(mixture) if stop is None else join([_describe(mixture), stop])
    labels = classify(data.points, earlier, keep=False)[0]
    title, line = Text("Round {round}: M step", round=len(path)), MAXIMIZE if stop is None else STOP
    return Scene(title, caption, labels, line, mixture_marks(mixture, path), _parameter_table(data, mixture))
