"""How an algorithm says what scikit-learn or SciPy calls it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from cluster_gui.core.errors import UserError
from cluster_gui.core.python_source import call, keywords, literal
from cluster_gui.core.text import Text, tr
from cluster_gui.data.distances import DISTANCES
from cluster_gui.kernels.distances import EARTH_RADIUS

RANDOM_STARTS = Text(
    "scikit-learn draws other random starts, so where clusters overlap it may settle on another partition."
)
TIES = Text("Where distances are exactly equal, the tie may be broken another way.")
_SCIPY_NAMES = {"manhattan": "cityblock"}
_AS_IN_SCIPY = {"euclidean", "chebyshev", "minkowski", "cosine", "correlation", "mahalanobis"}
_AS_IN_SCIPY |= {"sqeuclidean", "canberra", "braycurtis", "precomputed"}


class Equivalent(NamedTuple):
    """Python that takes the prepared array `X` to `labels`, counted from 0, with -1 for noise."""

    imports: Sequence[str]
    lines: Sequence[str]
    caveats: Sequence[Text]  # Why its partition may differ from ours.


class Metric(NamedTuple):
    """A distance as the two libraries take it."""

    source: str  # Python expressions, as the options are.
    options: dict[str, str]

    @property
    def for_scipy(self) -> list[str]:
        return [f"metric={self.source}", *(f"{key}={value}" for key, value in self.options.items())]

    @property
    def for_sklearn(self) -> list[str]:
        entries = ", ".join(f'"{key}": {value}' for key, value in self.options.items())
        return [f"metric={self.source}", *([f"metric_params={{{entries}}}"] if entries else [])]


def library_metric(metric: str | None, p: float) -> Metric:
    """A UserError if the libraries do not have this distance."""
    metric = metric or "euclidean"
    if metric == "haversine":  # The libraries' own takes radians, and gives no kilometers.
        diameter = 2 * EARTH_RADIUS
        return Metric(f"lambda a, b: {diameter} * np.arcsin(min(np.linalg.norm(a - b) / {diameter}, 1))", {})
    if metric not in _AS_IN_SCIPY and metric not in _SCIPY_NAMES:
        name = DISTANCES[metric].name
        raise UserError(
            tr(
                "A script for scikit-learn or SciPy cannot repeat the {name} distance. Choose another.",
                name=name,
            )
        )
    options = {
        "minkowski": {"p": repr(p)},
        "mahalanobis": {"VI": "np.linalg.pinv(np.atleast_2d(np.cov(X.T)))"},
    }
    return Metric(literal(_SCIPY_NAMES.get(metric, metric)), options.get(metric, {}))


def fitted(module: str, estimator: str, arguments: Sequence[str], *caveats: Text) -> Equivalent:
    """The usual case: one estimator of scikit-learn."""
    lines = [call(f"model = {estimator}", arguments), "labels = model.fit_predict(X)"]
    return Equivalent([f"from sklearn.{module} import {estimator}"], lines, caveats)


def kmeans_arguments(
    k: int | None, init: str, centers: ArrayLike | None, starts: int, seed: int
) -> list[str]:
    """For scikit-learn's KMeans. It has no max-min start, to which k-means++ is nearest."""
    if centers is not None or init == "first":
        start = f"X[:{k}]" if centers is None else array_of(centers)
        return [f"n_clusters={k}", f"init={start}", "n_init=1", "tol=0"]
    init = "random" if init == "random" else "k-means++"
    return keywords({"n_clusters": k, "init": init, "n_init": starts, "tol": 0, "random_state": seed})


def start_caveat(init: str, centers: ArrayLike | None) -> Text:
    return TIES if centers is not None or init == "first" else RANDOM_STARTS


def array_of(points: ArrayLike) -> str:
    return f"np.array({np.asarray(points).tolist()})"
