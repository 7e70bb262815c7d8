"""Ours beside the fastest peer, on the same points, each in a process of its own."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from benchmarks import rivals
from benchmarks.data import blobs, size_name
from benchmarks.measuring import Failed, best_of, duration, isolated, megabytes, print_table, verdict

_WARMING_ROWS, _WARMING_PART = 2000, 5  # The run that loads and compiles has at most a fifth of the rows.


def same_clusters(ours, theirs):
    from cluster_gui import score

    if np.array_equal(ours, theirs):
        return "yes (equal)"
    index = score(np.zeros(len(ours)), ours, "adjusted_rand", classes=theirs)
    return f"{verdict(index > 0.99)} (ARI {index:.4f})"


def differing(cause, agreement=same_clusters):
    return lambda ours, theirs: f"{agreement(ours, theirs)}; {cause}"


def same_values(ours, theirs):
    ours, theirs = np.sort(ours, axis=None), np.sort(theirs, axis=None)
    error = np.abs(ours - theirs).max() / np.abs(theirs).max()
    return f"{verdict(error < 1e-4)} (to {error:.0e})"


def as_many_entries(ours, theirs):
    return f"{verdict(abs(ours - theirs) < 0.1 * theirs)} ({ours} and {theirs} leaf entries)"


def as_near_to_units(ours, theirs):
    ratio = np.linalg.norm(np.subtract(*ours), axis=1).mean() / theirs.mean()
    return f"{verdict(ratio < 1.001)} ({ratio:.3f} of its quantization error)"


class Contest(NamedTuple):
    peer: str
    ours: Callable
    theirs: Callable | None = None
    agreement: Callable | None = None


class Case(NamedTuple):
    work: str
    rows: int
    columns: int
    contest: Contest
    parameters: dict
    target: float  # How many times faster we mean to be; without a peer, the most seconds.
    data: Callable = blobs  # Makes the points from the rows and columns.


MLPACK = Contest("mlpack", rivals.our_kmeans, rivals.mlpack_kmeans, same_clusters)
SKLEARN = Contest("scikit-learn", rivals.our_kmeans, rivals.sklearn_kmeans, same_clusters)
DAAL = Contest(
    "daal4py",
    rivals.our_mixture,
    rivals.daal_mixture,
    differing("it puts no floor under the variances", same_values),
)
WANG = Contest("dbscan (Wang)", rivals.our_dbscan, rivals.wang_dbscan, same_clusters)
INTEL = Contest("scikit-learn-intelex", rivals.our_dbscan, rivals.intel_dbscan, same_clusters)
FASTCLUSTER = Contest("fastcluster", rivals.our_linkage, rivals.fastcluster_linkage, same_values)
QUITEFAST = Contest("quitefastmst (tree only)", rivals.our_linkage, rivals.quitefast_tree, same_values)
FAST_HDBSCAN = Contest("fast_hdbscan", rivals.our_hdbscan, rivals.fast_hdbscan, same_clusters)
PYDPC = Contest("pydpc", rivals.our_peaks, rivals.pydpc_peaks, same_values)
BSAS = Contest(
    "pyclustering BSAS",
    rivals.our_one_pass,
    rivals.pyclustering_bsas,
    differing("its C++ core departs from its Python code, which gives our labels"),
)
CURE = Contest(
    "pyclustering",
    rivals.our_cure,
    rivals.pyclustering_cure,
    differing("equal when ours, like it, keeps groups of outliers"),
)
OPTICS = Contest(
    "pyclustering", rivals.our_optics, rivals.pyclustering_optics, differing("it looks no farther than eps")
)
MEAN_SHIFT = Contest(
    "mlpack", rivals.our_mean_shift, rivals.mlpack_mean_shift, differing("it seeds and merges otherwise")
)
AFFINITY = Contest("scikit-learn", rivals.our_affinity, rivals.sklearn_affinity, same_clusters)
BIRCH = Contest("scikit-learn", rivals.our_birch, rivals.sklearn_birch, same_clusters)
BETULA = Contest("betulars (trees only)", rivals.our_feature_tree, rivals.betulars_tree, as_many_entries)
MINISOM = Contest("MiniSom", rivals.our_map, rivals.minisom_map, as_near_to_units)
GENIE = Contest("genieclust", rivals.our_silhouette, rivals.genie_silhouette, same_values)

CASES = [
    Case("k-means", 1_000_000, 2, MLPACK, {"k": 16}, 6),
    Case("k-means", 1_000_000, 2, MLPACK, {"k": 100}, 10),
    Case("k-means", 200_000, 16, SKLEARN, {"k": 32}, 2.5),
    Case("Gaussian mixture", 200_000, 2, DAAL, {"k": 8}, 2),
    Case("DBSCAN", 1_000_000, 2, WANG, {"eps": 0.1}, 4),
    Case("DBSCAN", 50_000, 8, INTEL, {"eps": 6.0}, 3),
    Case("Ward linkage", 100_000, 2, FASTCLUSTER, {"linkage": "ward"}, 50),
    Case("Ward linkage", 10_000, 16, FASTCLUSTER, {"linkage": "ward"}, 2.5),
    Case("Median linkage", 10_000, 16, FASTCLUSTER, {"linkage": "median"}, 2.5),
    Case("Average linkage", 20_000, 2, FASTCLUSTER, {"linkage": "average"}, 10),
    Case("Complete linkage", 20_000, 2, FASTCLUSTER, {"linkage": "complete"}, 5),
    Case("Average linkage", 10_000, 16, FASTCLUSTER, {"linkage": "average"}, 1.5),
    Case("Complete linkage", 10_000, 16, FASTCLUSTER, {"linkage": "complete"}, 1.5),
    Case("Single linkage", 100_000, 2, QUITEFAST, {"linkage": "single"}, 2),
    Case("HDBSCAN", 200_000, 2, FAST_HDBSCAN, {}, 3),
    Case("Density peaks", 10_000, 2, PYDPC, {"cutoff": 2.0}, 20),
    Case("One-pass", 200_000, 2, BSAS, {"threshold": 8.0}, 30),
    Case("CURE", 5000, 2, CURE, {}, 5),
    Case("OPTICS", 20_000, 2, OPTICS, {"eps": 1.0}, 5),
    Case("Mean shift", 20_000, 2, MEAN_SHIFT, {"bandwidth": 8.0}, 3),
    Case("Mean shift", 100_000, 3, MEAN_SHIFT, {"bandwidth": 10.0}, 2),
    Case("Affinity propagation", 2000, 2, AFFINITY, {"preference": -2500.0}, 4),
    Case("BIRCH", 200_000, 2, BIRCH, {"threshold": 2.0}, 40),
    Case("BIRCH tree", 200_000, 2, BETULA, {"threshold": 2.0}, 1.5),
    Case("Self-organizing map", 50_000, 8, MINISOM, {"side": 15}, 20),
    Case("Silhouette", 30_000, 2, GENIE, {}, 8),
]


def report(plan):
    compare("Beside the fastest peer", CASES, plan)


def compare(title, cases, plan):
    print_table(
        title,
        [
            "Work",
            "Peer",
            "Ours",
            "Theirs",
            "Ratio",
            "Target",
            "Met",
            "Results agree",
            "Memory",
            "Peer's memory",
        ],
        _lines(cases, plan),
    )


def _lines(cases, plan):
    for work, rows, columns, contest, parameters, target, data in cases:
        settings = [f"{name}={value:g}" for name, value in parameters.items() if not isinstance(value, str)]
        if data is not blobs:
            settings.append(data.__name__.replace("_", " "))
        name = ", ".join([f"{work} {size_name(plan.rows(rows), columns)}", *settings])
        if plan.wants(f"{name} {contest.peer}"):
            task = data, plan.rows(rows), columns, parameters, plan
            yield name, contest.peer, *_figures(contest, target, task)


def _figures(contest, target, task):
    ours = isolated(_time, contest.ours, *task)
    if isinstance(ours, Failed):
        return (ours,)
    if not contest.theirs:
        met = verdict(ours.seconds <= target)
        return duration(ours.seconds), "", "", duration(target), met, "", megabytes(ours.memory)
    theirs = isolated(_time, contest.theirs, *task)
    if isinstance(theirs, Failed):
        return duration(ours.seconds), theirs, "", f"{target}x"
    ratio = theirs.seconds / ours.seconds
    return (
        *(duration(ours.seconds), duration(theirs.seconds)),
        *(f"{ratio:.1f}x", f"{target}x", verdict(ratio >= target)),
        contest.agreement(ours.answer, theirs.answer),
        *(megabytes(ours.memory), megabytes(theirs.memory)),
    )


def _time(prepare, data, rows, columns, parameters, plan):
    points = data(rows, columns)
    prepare(points[: min(_WARMING_ROWS, rows // _WARMING_PART)], **parameters)()
    clock = plan.clock
    return best_of(prepare(points, **parameters), most=1 if plan.quick else 7, clock=clock)
