"""Every algorithm, distance and index on data that it was not tuned to, with the worst cases first."""

import sys
import traceback
from contextlib import suppress
from itertools import groupby
from typing import NamedTuple

import numpy as np

from benchmarks.data import AWKWARD_SHAPES, shaped, size_name
from benchmarks.defaults import methods, run_method
from benchmarks.measuring import Failed, Watch, duration, isolated, print_table
from cluster_gui import UserError, score
from cluster_gui.algorithms import find_algorithm
from cluster_gui.analysis.scores import INDICES
from cluster_gui.data.distances import DISTANCES

# Shape, rows and columns.
_DATA = [
    *(("blobs", 20, columns) for columns in (2, 500)),
    ("blobs", 100, 20_000),
    *(("blobs", 10_000, columns) for columns in (1, 2, 3, 8, 50, 500)),
    *(("blobs", 100_000, columns) for columns in (1, 2, 8, 50)),
    *((shape, 100_000, 2) for shape in AWKWARD_SHAPES),
    *((shape, 10_000, 8) for shape in AWKWARD_SHAPES),
]
_DATA_FOR_VARIANTS = [("blobs", 10_000, 8), ("blobs", 100_000, 3)]
_MANY_CLUSTERS = 3000
_EXTREMES = {
    "k": [_MANY_CLUSTERS],
    "prototypes": [200],
    "theta": [0.005],
    **{name: [0.01, 1e6] for name in ("threshold", "eps", "cutoff", "cell_size", "bandwidth", "radius")},
    "resolution": [0.01, 100],
    "n_neighbors": [2, 200],
    "branching": [2],
    "chunk_size": [10],
    "rows": [100],
    "covariance": ["diag", "tied", "spherical"],
    "min_samples": [1000],
    "min_cluster_size": [2],
}
_NOTICEABLE = 0.1  # A wrong estimate of a shorter time misleads nobody.


class Case(NamedTuple):
    subject: str
    id: str  # Of an algorithm or an index.
    parameters: dict
    shape: str
    rows: int
    columns: int

    def __str__(self):
        settings = [f"{name}={value}" for name, value in self.parameters.items() if name != "linkage"]
        return ", ".join([self.subject, *settings, f"{self.shape} {size_name(self.rows, self.columns)}"])


class Finding(NamedTuple):
    case: Case
    watch: Watch
    remark: str

    @property
    def overrun(self):
        """The time taken over the algorithm's own estimate; a lower bound if it was cancelled."""
        case = self.case
        if case.id in INDICES or self.remark.startswith("refused"):
            return 0.0
        algorithm = find_algorithm(case.id)().with_values(**case.parameters)
        return self.watch.seconds / algorithm.cost(case.rows, case.columns).seconds


def report(plan):
    findings, failures = [], []
    for subject, group in groupby(
        filter(lambda case: plan.wants(str(case)), _cases(plan)), lambda c: c.subject
    ):
        cases = list(group)
        print(f"{subject}: {len(cases)} cases", file=sys.stderr)
        found = isolated(_measure_all, cases, plan, timeout=60 + 10 * plan.cap * len(cases))
        if isinstance(found, Failed):
            failures.append((subject, found))
        else:
            findings += found
    failures += [(each.case, each.remark) for each in findings if isinstance(each.remark, Failed)]
    print_table("Failures", ["Case", "Cause"], failures)
    orders = {
        f"The slowest of {len(findings)} cases": lambda each: (
            each.watch.seconds / (1 if each.watch.finished else max(each.watch.fraction, 0.01))
        ),
        "The longest gaps between cancel checks": lambda each: each.watch.longest_gap,
        "The most underestimated": lambda each: each.overrun * (each.watch.seconds > _NOTICEABLE),
    }
    for title, badness in orders.items():
        worst = sorted(filter(badness, findings), key=badness, reverse=True)[: plan.worst]
        print_table(
            title, ["Case", "Time", "Over its estimate", "Longest cancel gap", "Result"], map(_line, worst)
        )


def _line(finding):
    overrun = f"{finding.overrun:.2f}x" if finding.overrun else ""
    return finding.case, finding.watch, overrun, duration(finding.watch.longest_gap), finding.remark


def _cases(plan):
    distances = [
        {"metric": metric} | ({"p": 3} if metric == "minkowski" else {})
        for metric, kind in DISTANCES.items()
        if not (kind.is_given or metric in ("euclidean", "haversine"))  # The default; two need other data.
    ]

    def cases(subject, identifier, parameters, variants):
        for data, settings in [(_DATA, [{}]), (_DATA_FOR_VARIANTS, variants)]:
            for shape, rows, columns in data:
                for each in settings:
                    if each.get("k", 0) < plan.rows(rows):
                        yield Case(subject, identifier, parameters | each, shape, plan.rows(rows), columns)

    for name, identifier, parameters in methods():
        algorithm = find_algorithm(identifier)(**parameters)
        declared = algorithm.parameters()
        variants = [{each: value} for each in _EXTREMES if each in declared for value in _EXTREMES[each]]
        takes_distances = "metric" in declared and algorithm.applies("metric")
        yield from cases(name, identifier, parameters, variants + distances if takes_distances else variants)
    for index in INDICES:
        other_distances = distances if index in ("silhouette", "dunn") else []
        yield from cases(index, index, {}, [{"k": _MANY_CLUSTERS}, *other_distances])


def _measure_all(cases, plan):
    with suppress(UserError):  # Loads the libraries and most of the kernels.
        _work(cases[0]._replace(rows=1500, columns=2, shape="blobs"))()
    return [_measure(case, plan) for case in cases]


def _measure(case, plan):
    work, watch = _work(case), Watch(plan.cap, plan.clock)
    try:
        return Finding(case, watch, watch.run(work) or "cancelled")
    except UserError as error:
        watch.finished = True
        return Finding(case, watch, f"refused: {error}")
    except Exception as error:
        traceback.print_exc()
        return Finding(case, watch, Failed(repr(error)))


def _work(case):
    points, classes = shaped(case.shape, case.rows, case.columns)
    if case.id not in INDICES:
        return lambda: f"{run_method(case.id, case.parameters, points, classes).cluster_count} clusters"
    options = dict(case.parameters)
    labels = np.arange(case.rows) % options.pop("k") if "k" in options else classes
    if INDICES[case.id].against_classes:
        options["classes"] = np.roll(labels, 1)
    return lambda: f"{score(points, labels, case.id, **options):.3g}"
