"""The mixture in scikit-learn, which is handed our kind of start, since its own is a single k-means run."""

from cluster_gui.algorithms.gaussian_mixture.kernels import FLOOR
from cluster_gui.core.parameters import PointList
from cluster_gui.core.python_source import call, keywords
from cluster_gui.core.text import Text
from cluster_gui.kernels.centers.seeding import RANDOM_INITS
from cluster_gui.kernels.centers.starts import N_INIT
from cluster_gui.methods.equivalent import Equivalent, array_of, fitted, kmeans_arguments, start_caveat

_PRECISIONS = {
    "full": "np.linalg.inv(covariances)",
    "tied": "np.linalg.inv(np.average(covariances, axis=0, weights=weights))",
    "diag": "1 / covariances.diagonal(axis1=1, axis2=2)",
    "spherical": "1 / covariances.diagonal(axis1=1, axis2=2).mean(axis=1)",
}
_OTHER_FLOOR = Text(
    "The least variance that a component may have differs, which shows in very tight clusters "
    "and in columns of a few tied values."
)
_ONE_START = Text(
    "From a random start we also try k-means on whitened points, which suits long clusters better."
)


def given_start(centers: PointList) -> Equivalent:
    return Equivalent([], [f"means = {array_of(centers)}"], [])


def kmeans_start(k: int | None, init: str, centers: PointList | None, seed: int) -> Equivalent:
    arguments = kmeans_arguments(k, init, centers, N_INIT, seed)
    lines = [call("start = KMeans", arguments) + ".fit(X)", "means = start.cluster_centers_"]
    caveats = [start_caveat(init, centers)]
    if init in RANDOM_INITS and not centers:
        caveats.append(_ONE_START)
    return Equivalent(["from sklearn.cluster import KMeans"], lines, caveats)


def mixture_from(
    start: Equivalent, variance: float | None, covariance: str, max_iter: int, tol: float
) -> Equivalent:
    lines = [*start.lines, f"floor = {FLOOR} * min(X.var(axis=0)[np.ptp(X, axis=0) > 0], default=1)"]
    if variance:
        lines += [
            "weights = np.full(len(means), 1 / len(means))",
            f"covariances = np.array([{variance!r} * np.eye(X.shape[1])] * len(means))",
        ]
    else:
        lines += [
            "groups = [X[start.labels_ == each] - mean for each, mean in enumerate(means)]",
            "weights = np.array([len(group) / len(X) for group in groups])",
            "covariances = np.array([group.T @ group / len(group) for group in groups])",
            "covariances += floor * np.eye(X.shape[1])",
        ]
    arguments = [
        "n_components=len(means)",
        *keywords({"covariance_type": covariance, "max_iter": max_iter, "tol": tol}),
        "reg_covar=floor",
        "weights_init=weights",
        "means_init=means",
        f"precisions_init={_PRECISIONS[covariance]}",
    ]
    fit = fitted("mixture", "GaussianMixture", arguments)
    return Equivalent([*start.imports, *fit.imports], [*lines, *fit.lines], [*start.caveats, _OTHER_FLOOR])
