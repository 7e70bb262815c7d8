"""A result in a project file: its outcome, checked against what its algorithm declares as `stored`."""

import numpy as np

from cluster_gui.core.arrays import NOISE, UNREAD
from cluster_gui.core.errors import UserError
from cluster_gui.data.dataset import Dataset
from cluster_gui.methods.algorithm import Algorithm
from cluster_gui.methods.result import Result
from cluster_gui.methods.steps import Outcome
from cluster_gui.methods.stored import Shape
from cluster_gui.workspace.project.archive import Reader, Writer
from cluster_gui.workspace.project.arrays import Arrays
from cluster_gui.workspace.project.drawings import dump_chart, dump_mark, load_chart, load_mark
from cluster_gui.workspace.project.messages import dump_message, load_message
from cluster_gui.workspace.project.nodes import Damaged, Json, Node, dump_number

_MOST_DRAWINGS = 100


def dump_result(result: Result, writer: Writer) -> Json:
    unfinished = None if result.unfinished is result.outcome else _dump_outcome(result.unfinished, writer)
    return {
        "rows": writer.add(result.rows),
        "outcome": _dump_outcome(result.outcome, writer),
        "unfinished": unfinished,
        "seconds": result.seconds,
    }


def load_result(node: Node, reader: Reader, algorithm: Algorithm, data: Dataset) -> Result:
    sizes = {"n": len(data), "N": len(data) + 1, "d": len(data.features), "c": len(data.class_names), "1": 1}
    data = _in_stored_order(node["rows"], Arrays(reader, sizes), data)
    outcome = _load_outcome(node["outcome"], Arrays(reader, sizes).scope(), algorithm, NOISE)
    unfinished = node["unfinished"].optional(
        lambda early: _load_outcome(early, Arrays(reader, sizes).scope(), algorithm, UNREAD)
    )
    return Result(algorithm, data, outcome, unfinished or outcome, node["seconds"].finite())


def _in_stored_order(node: Node, arrays: Arrays, data: Dataset) -> Dataset:
    """Another version of NumPy may shuffle differently from the same seed."""
    rows = arrays.get(node, Shape("i", "n"))
    if np.array_equal(rows, data.rows):
        return data
    order = np.argsort(data.rows)
    node.require(np.array_equal(np.sort(rows), data.rows[order]))
    return data.take(order[np.searchsorted(data.rows[order], rows)])


def _dump_outcome(outcome: Outcome, writer: Writer) -> Json:
    return {
        "labels": writer.add(outcome.labels),
        "centers": writer.add(outcome.centers),
        "tree": writer.add(outcome.tree),
        "memberships": writer.add(outcome.memberships),
        "estimates": {name: dump_number(value) for name, value in outcome.estimates.items()},
        "figures": {name: dump_number(value) for name, value in outcome.figures.items()},
        "details": {name: writer.add(values) for name, values in outcome.details.items()},
        "notes": list(map(dump_message, outcome.notes)),
        "marks": [dump_mark(mark, writer) for mark in outcome.marks],
        "charts": [dump_chart(chart, writer) for chart in outcome.charts],
    }


def _load_outcome(node: Node, arrays: Arrays, algorithm: Algorithm, least_label: int) -> Outcome:
    labels = arrays.get(node["labels"], Shape("i", "n", below="n", least=least_label))
    sizes = np.bincount(labels - UNREAD)[-UNREAD:]
    node["labels"].require(sizes.all())
    arrays.sizes["k"] = len(sizes)
    stored = algorithm.stored
    for part in stored.parts:
        node[part].require(node[part].value is not None)
    node["labels"].require("centers" not in stored.parts or labels.min() > NOISE)
    parameters = algorithm.parameters()
    marks = [load_mark(mark, arrays.scope()) for mark in node["marks"].each(_MOST_DRAWINGS)]
    charts = [load_chart(chart, arrays.scope(), parameters) for chart in node["charts"].each(_MOST_DRAWINGS)]
    outcome = Outcome(
        labels,
        arrays.optional(node["centers"], Shape("f", "kd")),
        node["tree"].optional(arrays.tree),
        arrays.optional(node["memberships"], Shape("f", "nk")),
        _load_estimates(node["estimates"], algorithm),
        {name: value.number() for name, value in node["figures"].entries()},
        {name: arrays.get(node["details"][name], shape) for name, shape in stored.details.items()},
        list(map(load_message, node["notes"].each())),
        [mark for mark in marks if mark],
        [chart for chart in charts if chart],
    )
    node["details"].require(stored.check(outcome))
    return outcome


def _load_estimates(node: Node, algorithm: Algorithm) -> dict[str, float]:
    estimates = {name: value.number() for name, value in node.entries() if name in algorithm.parameters()}
    try:
        values = algorithm.with_values(**estimates).values()
    except UserError as error:
        raise Damaged(node.place) from error
    node.require(all(values[name] is not None for name in algorithm.stored.settled))
    return estimates
