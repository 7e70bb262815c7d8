"""Tables, settings and the view in a project file."""

from pathlib import Path

import numpy as np

from cluster_gui.algorithms import algorithm_ids, find_algorithm
from cluster_gui.core.errors import UserError
from cluster_gui.core.table import Column, ReadOptions, Role, Source, Table
from cluster_gui.data.preparation import Preparation
from cluster_gui.data.projection import AxisKey
from cluster_gui.methods.algorithm import Algorithm
from cluster_gui.methods.stored import Shape
from cluster_gui.workspace.document import View
from cluster_gui.workspace.project.archive import Reader, Writer, from_newer_version
from cluster_gui.workspace.project.arrays import Arrays
from cluster_gui.workspace.project.messages import dump_message, load_message
from cluster_gui.workspace.project.nodes import Damaged, Json, Node

_READ_OPTIONS = {
    "encoding": Node.text,
    "separator": Node.text,
    "decimal": Node.text,
    "header": Node.flag,
    "skip": lambda node: node.integer(0, 2**31 - 1),
    "sheet": Node.text,
}


def dump_table(table: Table, writer: Writer) -> Json:
    columns = [
        {
            "name": each.name,
            "role": each.role.value,
            "numbers": writer.add(each.numbers),
            "texts": writer.add(each.texts),
        }
        for each in table.columns
    ]
    return {
        "title": table.title,
        "columns": columns,
        "feature_order": table.feature_order,
        "notes": list(map(dump_message, table.notes)),
        "source": table.source and _dump_source(table.source, writer),
    }


def load_table(node: Node, reader: Reader) -> Table:
    arrays = Arrays(reader)
    columns = tuple(_load_column(column, arrays) for column in node["columns"].each())
    node["columns"].require(0 < len(columns) == len({column.name for column in columns}))
    node["columns"].require(sum(column.role is Role.CLASS for column in columns) <= 1)
    return Table(
        columns,
        node["title"].text(),
        node["source"].optional(lambda source: _load_source(source, reader)),
        tuple(map(load_message, node["notes"].each())),
        node["feature_order"].texts(),
    )


def dump_preparation(preparation: Preparation) -> Json:
    return {"scale": preparation.scale, "missing": preparation.missing, "row_order": preparation.row_order}


def load_preparation(node: Node) -> Preparation:
    try:
        return Preparation(node["scale"].text(), node["missing"].text(), node["row_order"].integer())
    except UserError as error:
        raise Damaged(node.place) from error


def dump_algorithm(algorithm: Algorithm) -> Json:
    return {"id": algorithm.id(), "parameters": algorithm.values()}


def load_algorithm(node: Node) -> Algorithm:
    """A parameter that the file lacks has its default, and one that this version lacks is passed over."""
    if node["id"].text() not in algorithm_ids():
        raise from_newer_version()
    kind = find_algorithm(node["id"].text())
    given = dict(node["parameters"].entries())
    try:
        return kind(**{name: given[name].value for name in kind.parameters() if name in given})
    except (UserError, OverflowError) as error:
        raise Damaged(node["parameters"].place) from error


def dump_view(view: View) -> Json:
    return {"x": view.x, "y": view.y, "color": view.color, "regions": view.regions}


def load_view(node: Node) -> View:
    def axis(key: Node) -> AxisKey:
        return key.text() if isinstance(key.value, str) else key.integer()

    return View(
        node["x"].optional(axis),
        node["y"].optional(axis),
        node["color"].optional(Node.text),
        bool(node["regions"].optional(Node.flag)),
    )


def _load_column(node: Node, arrays: Arrays) -> Column:
    role = node["role"].one_of(list(Role))
    numbers = arrays.optional(node["numbers"], Shape("f", "n", gaps=True))
    texts = arrays.optional(node["texts"], Shape("O", "n"))
    node.require(numbers is not None or (texts is not None and role is not Role.FEATURE))
    return Column(node["name"].text(), role, numbers, texts)


def _dump_source(source: Source, writer: Writer) -> Json:
    return {
        "path": source.path and str(source.path.absolute()),
        "asked": {name: getattr(source.asked, name) for name in _READ_OPTIONS},
        "used": {name: getattr(source.used, name) for name in _READ_OPTIONS},
        "sheets": source.sheets,
        "pasted": writer.add(np.array(source.text.splitlines(keepends=True), object))
        if source.text
        else None,
    }


def _load_source(node: Node, reader: Reader) -> Source:
    def options(given: Node) -> ReadOptions:
        values: Json = {name: given[name].optional(read) for name, read in _READ_OPTIONS.items()}
        return ReadOptions(**values)

    path, pasted = node["path"].optional(Node.text), Arrays(reader).optional(node["pasted"], Shape("O", "m"))
    node["path"].require("\0" not in (path or ""))
    return Source(
        Path(path) if path else None,
        options(node["asked"]),
        options(node["used"]),
        node["sheets"].texts(),
        "" if pasted is None else "".join(filter(None, pasted)),
    )
