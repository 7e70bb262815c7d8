"""How near the first answer comes to known classes, by the adjusted Rand index with nothing set.

FOLDER holds labeled/real, labeled/shapes and benchmarks: CSV files whose last column is the class, with 0 for
noise, or ARFF files with a class called noise. Constants are chosen on the first, third, ... file of each, in
sorted order. The others are held out.
"""

import argparse
from pathlib import Path

import numpy as np

from benchmarks.measuring import print_table
from cluster_gui import cluster, read_table, suggest
from cluster_gui.analysis.agreement import Contingency, adjusted_rand
from cluster_gui.core.table import Role

FIGURES = [
    ("labeled/real", "Suggest", 0.56),
    ("labeled/real", "k-means", 0.45),
    ("labeled/shapes", "Suggest", 0.80),
    ("benchmarks", "Suggest", 0.90),
]
HALVES = {"tuning": slice(0, None, 2), "held-out": slice(1, None, 2)}
_REAL_BENCHMARKS = {"iris", "wine"}


def labeled_set(path):
    """The points, their classes with 0 for noise, and the scaling to ask for."""
    is_real = path.parent.name == "real" or path.stem in _REAL_BENCHMARKS
    scale = "auto" if is_real else "none"
    if path.suffix == ".csv":
        values = np.loadtxt(path, delimiter=",", skiprows=1, encoding="utf-8")
        return values[:, :-1], values[:, -1].astype(np.int64), scale
    table = read_table(path)
    names = np.array([table.having(Role.CLASS)[0].cell(row) for row in range(len(table))])
    classes = np.where(names == "noise", 0, np.unique(names, return_inverse=True)[1] + 1)
    return np.column_stack([column.values for column in table.having(Role.FEATURE)]), classes, scale


def accuracy(classes, labels):
    known = classes != 0
    return adjusted_rand(Contingency.of(classes[known], labels[known]))


def first_answer(path, what):
    points, classes, scale = labeled_set(path)
    result = suggest(points, scale=scale)[0] if what == "Suggest" else cluster(points, "kmeans", scale=scale)
    return accuracy(classes, result.labels), result.algorithm.id(), result.cluster_count


def main():
    parser = argparse.ArgumentParser("python -m benchmarks.accuracy", description=__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--half", choices=HALVES, help="measure only this one")
    parser.add_argument("--each", action="store_true", help="also list every set")
    options = parser.parse_args()
    halves = [options.half] if options.half else list(HALVES)
    means, details = [], []
    for folder, what, target in FIGURES:
        paths = sorted((options.folder / folder).glob("*.*"))
        if not paths:
            parser.error(f"there are no sets in {options.folder / folder}")
        scores = {half: [] for half in halves}
        for half in halves:
            for path in paths[HALVES[half]]:
                score, method, count = first_answer(path, what)
                scores[half].append(score)
                details.append([f"{folder}/{path.stem}", half, what, method, count, f"{score:.3f}"])
        parts = [*scores.values(), np.concatenate(list(scores.values()))]
        means.append([folder, what, *(f"{np.mean(part):.3f}" for part in parts), f"{target:.2f}"])
    if options.each:
        print_table("Each set", ["Set", "Half", "What", "Method", "Clusters", "Index"], details)
    print_table("Mean adjusted Rand index", ["Sets", "What", *map(str.title, halves), "All", "Target"], means)


if __name__ == "__main__":
    main()
