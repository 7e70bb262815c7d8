"""A result in a project file. One codec serves every algorithm's model, by the types of its fields."""

from dataclasses import fields
from typing import get_type_hints

import numpy as np

from cluster_gui.core.arrays import NOISE, Ints
from cluster_gui.core.errors import UserError
from cluster_gui.data.dataset import Dataset
from cluster_gui.methods.algorithm import Algorithm
from cluster_gui.methods.model import Extent, Model, Size
from cluster_gui.methods.reading import Reading
from cluster_gui.methods.result import Result
from cluster_gui.workspace.project.archive import Reader, Writer
from cluster_gui.workspace.project.arrays import Arrays
from cluster_gui.workspace.project.messages import dump_message, load_message
from cluster_gui.workspace.project.nodes import Damaged, Json, Node, dump_number

_OUTER_ARRAYS = ("labels", "centers", "tree", "memberships")  # The rest are among the details.


def dump_result(result: Result, writer: Writer) -> Json:
    model = result.model
    arrays = {name: writer.add(getattr(model, name)) for name in model.arrays()}
    numbers = {name: dump_number(getattr(model, name)) for name in _number_fields(type(model))}
    outcome: Json = {name: arrays.pop(name, None) for name in _OUTER_ARRAYS}
    outcome["figures"] = {figure.key: numbers.pop(figure.key) for figure in model.figures()}
    outcome["details"] = arrays | numbers
    outcome["estimates"] = {name: dump_number(value) for name, value in model.estimates.items()}
    outcome["notes"] = list(map(dump_message, model.notes))
    return {"rows": writer.add(result.reading.data.rows), "outcome": outcome, "seconds": result.seconds}


def load_result(node: Node, reader: Reader, algorithm: Algorithm, data: Dataset) -> Result:
    node.require(not algorithm.refusal(data.usual_distance))
    data = data.under(algorithm.suited_to(data.usual_distance).distance())
    sizes = {Size.POINTS: len(data), Size.FEATURES: len(data.axes), Size.CLASSES: len(data.class_names)}
    rows = Arrays(reader, sizes).get(node["rows"], Ints, Extent(Size.POINTS))
    node["rows"].require(np.array_equal(np.sort(rows), data.rows))
    reading = Reading.of(data, np.searchsorted(data.rows, rows))
    model = _load_model(node["outcome"], Arrays(reader, sizes), algorithm)
    return Result(algorithm, data, reading, model, model, node["seconds"].finite())


def _load_model(node: Node, arrays: Arrays, algorithm: Algorithm) -> Model:
    kind = algorithm.model_type()
    labels = arrays.get(node["labels"], Ints, Extent(Size.POINTS, indexes=Size.POINTS, least=NOISE))
    sizes = np.bincount(labels - NOISE)[1:]
    node["labels"].require(sizes.all())
    arrays.sizes[Size.CLUSTERS] = len(sizes)
    values: Json = {}
    for name, declared in kind.arrays().items():
        values[name] = arrays.get(node[name] if name in _OUTER_ARRAYS else node["details"][name], *declared)
    for name, is_reported in _number_fields(kind).items():
        values[name] = node["figures"][name].number() if is_reported else node["details"][name].finite()
        if not is_reported and get_type_hints(kind)[name] is int:
            values[name] = int(values[name])
    estimates = {name: value.number() for name, value in node["estimates"].entries()}
    try:
        algorithm.with_values(**estimates)
    except UserError as error:
        raise Damaged(node["estimates"].place) from error
    estimates = {name: value for name, value in estimates.items() if name not in algorithm.implied()}
    model = kind(**values, estimates=estimates, notes=list(map(load_message, node["notes"].each())))
    node["details"].require(model.is_sound())
    return model


def _number_fields(kind: type[Model]) -> dict[str, bool]:
    """By name, whether each is reported."""
    return {each.name: bool(each.metadata) for each in fields(kind) if each.type in (int, float)}
