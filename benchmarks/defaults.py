"""Every algorithm as a first click runs it, estimates included, against the limits of time and memory."""

from benchmarks.data import labeled_blobs, size_name
from benchmarks.measuring import (
    Failed,
    Watch,
    duration,
    isolated,
    megabytes,
    peak_memory,
    print_table,
    verdict,
)
from cluster_gui import cluster
from cluster_gui.algorithms import all_algorithms, find_algorithm

_QUADRATIC = {"complete", "average", "weighted", "divisive", "spectral", "optics", "ordered"}
_MOST_BYTES = 1e9
_LONGEST_GAP = 0.2


def methods():
    """Each algorithm, and each linkage, as a name, an id and parameters."""
    for kind in all_algorithms():
        if linkages := kind.parameters().get("linkage"):
            yield from ((f"{kind.id()} {each}", kind.id(), {"linkage": each}) for each in linkages.options)
        else:
            yield kind.id(), kind.id(), {}


def run_method(algorithm, parameters, points, classes):
    needed = classes if find_algorithm(algorithm).about.needs_classes else None
    return cluster(points, algorithm, classes=needed, **parameters)


def report(plan):
    print_table(
        "Default parameters",
        [
            "Algorithm",
            "Size",
            "Clusters",
            "Time",
            "Limit",
            "Memory",
            "Met",
            "Longest cancel gap",
            "Under 200 ms",
        ],
        (_line(plan, *method) for method in methods() if plan.wants(method[0])),
    )


def _line(plan, name, algorithm, parameters):
    rows, limit = (50_000, 60) if _QUADRATIC.intersection(name.split()) else (1_000_000, 10)
    if algorithm == "affinity_propagation":
        rows, limit = 5000, 60
    size = size_name(plan.rows(rows), 2)
    measured = isolated(_measure, algorithm, parameters, plan.rows(rows), 3 * limit, timeout=6 * limit)
    if isinstance(measured, Failed):
        return name, size, "", measured
    watch, memory, clusters = measured
    return (
        *(name, size, clusters, watch, f"{limit} s, 1 GB", megabytes(memory)),
        verdict(watch.seconds <= limit and memory <= _MOST_BYTES),
        *(duration(watch.longest_gap), verdict(watch.longest_gap <= _LONGEST_GAP)),
    )


def _measure(algorithm, parameters, rows, cap):
    run_method(algorithm, parameters, *labeled_blobs(1500, 2))
    data, watch = labeled_blobs(rows, 2), Watch(cap)
    result = watch.run(lambda: run_method(algorithm, parameters, *data))
    return watch, peak_memory(), result.cluster_count if result else ""
