"""Tables, settings and the view in a project file."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path, PureWindowsPath

import numpy as np

from cluster_gui.algorithms import algorithm_ids, find_algorithm
from cluster_gui.core.arrays import Floats, Texts
from cluster_gui.core.errors import UserError
from cluster_gui.core.parameters import Choice, Parameter
from cluster_gui.core.table import Column, Edits, Layout, Measure, PixelGrid, ReadOptions, Role, Source, Table
from cluster_gui.data.conditions import OPERATORS, Condition
from cluster_gui.data.projection import PLOTTED_EMBEDDINGS, AxisKey, EmbeddedAxis
from cluster_gui.data.settings import (
    COMPONENTS,
    MISSING,
    PER_ROW,
    ROW_ORDER,
    SCALE,
    SIGNED,
    TRANSFORM,
    Preparation,
    RowSet,
    Subset,
)
from cluster_gui.files.reading.pictures import MAX_PIXELS, check_picture
from cluster_gui.files.saving import real_path
from cluster_gui.methods.algorithm import Algorithm
from cluster_gui.methods.model import Extent, Size
from cluster_gui.workspace.document import ORDERS, PROFILED, Turn, View
from cluster_gui.workspace.project.archive import Reader, Writer
from cluster_gui.workspace.project.arrays import Arrays
from cluster_gui.workspace.project.messages import dump_message, load_message
from cluster_gui.workspace.project.nodes import Damaged, Json, Node, Value

_PLAIN_SETTINGS: dict[str, Parameter] = {
    "scale": SCALE,
    "missing": MISSING,
    "row_order": ROW_ORDER,
    "per_row": PER_ROW,
    "components": COMPONENTS,
    "signed": SIGNED,
}
_READ_OPTIONS = {
    "encoding": Node.text,
    "separator": Node.text,
    "decimal": Node.text,
    "header": Node.flag,
    "skip": lambda node: node.integer(0, 2**31 - 1),
    "sheet": Node.text,
    "layout": lambda node: str(node.one_of(list(Layout))),
    "transpose": Node.flag,
}


def dump_table(table: Table, writer: Writer, folder: Path | None) -> Json:
    """With the project's `folder`, the path of the source tells nothing of what lies outside it."""
    columns = [
        {
            "name": each.name,
            "role": each.role.value,
            "numbers": writer.add(each.numbers),
            "texts": writer.add(each.texts),
            "measure": each.declared,
            "order": each.order,
        }
        for each in table.columns
    ]
    return {
        "title": table.title,
        "columns": columns,
        "feature_order": table.feature_order,
        "notes": list(map(dump_message, table.notes)),
        "source": table.source and _dump_source(table.source, writer, folder),
        "edits": table.edits and _dump_edits(table.edits, writer),
        "layout": table.declared_layout,
        "pixel_grid": table.pixel_grid,
    }


def load_table(node: Node, reader: Reader, folder: Path) -> Table:
    arrays = Arrays(reader)
    columns = tuple(_load_column(column, arrays) for column in node["columns"].each())
    node["columns"].require(0 < len(columns) == len({column.name for column in columns}))
    node["columns"].require(sum(column.role is Role.CLASS for column in columns) <= 1)
    return Table(
        columns,
        node["title"].text(),
        node["source"].optional(lambda source: _load_source(source, reader, folder)),
        tuple(map(load_message, node["notes"].each())),
        node["feature_order"].texts(),
        node["edits"].optional(lambda edits: _load_edits(edits, arrays)),
        node["layout"].optional(lambda layout: layout.one_of(list(Layout))),
        node["pixel_grid"].optional(lambda grid: _load_pixel_grid(grid, columns)),
    )


def dump_preparation(preparation: Preparation, writer: Writer) -> Json:
    def dump_subset(subset: Subset) -> Json:
        return {
            "name": subset.name,
            "ids": writer.add(subset.rows.ids),
            "beside": list(map(dump_subset, subset.beside)),
        }

    transform = preparation.transform
    return {name: getattr(preparation, name) for name in _PLAIN_SETTINGS} | {
        "where": list(map(asdict, preparation.where)),
        "transform": transform if isinstance(transform, str) else dict(transform),
        "weights": dict(preparation.weights),
        "left_out": writer.add(preparation.left_out.ids) if preparation.left_out else None,
        "subsets": list(map(dump_subset, preparation.subsets)),
    }


def load_preparation(node: Node, reader: Reader) -> Preparation:
    def rows(ids: Node) -> RowSet:
        return RowSet.of(Arrays(reader).ids(ids, 2**62))

    def subset(part: Node, beside: Sequence[Node] = ()) -> Subset:
        return Subset(part["name"].text(), rows(part["ids"]), tuple(map(subset, beside)))

    def transform(word: Node) -> str:
        return word.one_of(list(TRANSFORM.options))

    by_column = isinstance(node["transform"].value, dict)
    loaded = {
        "where": [
            Condition(each["column"].text(), each["operator"].one_of(list(OPERATORS)), each["value"].text())
            for each in node["where"].each()
        ],
        "transform": {name: transform(word) for name, word in node["transform"].entries()}
        if by_column
        else node["transform"].optional(transform) or "none",
        "weights": {name: weight.finite() for name, weight in node["weights"].entries()},
        "left_out": node["left_out"].optional(rows) or RowSet(),
        "subsets": tuple(subset(each, each["beside"].each()) for each in node["subsets"].each()),
    }
    return _settings(Preparation, node, _PLAIN_SETTINGS, loaded)


def dump_algorithm(algorithm: Algorithm) -> Json:
    return {"id": algorithm.id(), "parameters": algorithm.values()}


def load_algorithm(node: Node) -> Algorithm:
    kind = find_algorithm(node["id"].one_of(algorithm_ids()))
    return _settings(kind, node["parameters"], kind.parameters())


def _settings(
    kind: Callable[..., Value], node: Node, declared: Mapping[str, Parameter], loaded: Json | None = None
) -> Value:
    """A setting that the file lacks has its default. Those that are `loaded` already are only passed on."""
    loaded = loaded or {}
    given = node.only([*declared, *loaded]) | loaded
    for name, parameter in declared.items():
        if isinstance(parameter, Choice) and isinstance(given.get(name), str):
            node[name].one_of(list(parameter.options))
    try:
        return kind(**given)
    except (UserError, OverflowError) as error:
        raise Damaged(node.place) from error


def dump_view(view: View) -> Json:
    return asdict(view)


def load_view(node: Node) -> View:
    def axis(key: Node) -> AxisKey:
        if isinstance(key.value, dict):
            return EmbeddedAxis(key["method"].one_of(PLOTTED_EMBEDDINGS), key["number"].integer(1, 3))
        return key.text() if isinstance(key.value, str) else key.integer()

    def turn(angles: Node) -> Turn:
        angles.require(len(angles.each()) == 2)
        return Turn(0.0, 0.0).by(*(angle.finite() for angle in angles.each()))

    return View(
        node["x"].optional(axis),
        node["y"].optional(axis),
        node["color"].optional(Node.text),
        bool(node["regions"].optional(Node.flag)),
        node["z"].optional(axis),
        node["turn"].optional(turn) or Turn(),
        bool(node["directions"].optional(Node.flag)),
        node["order"].optional(lambda word: word.one_of(list(ORDERS))) or View.order,
        node["profiled"].optional(lambda word: word.one_of(list(PROFILED))) or View.profiled,
    )


def _load_column(node: Node, arrays: Arrays) -> Column:
    role = node["role"].one_of(list(Role))
    numbers = arrays.optional(node["numbers"], Floats, Extent(Size.POINTS, finite=False))
    texts = arrays.optional(node["texts"], Texts, Extent(Size.POINTS))
    node.require(numbers is not None or texts is not None)
    measure, order = node["measure"].optional(lambda word: word.one_of(list(Measure))), node["order"].texts()
    node["measure"].require(numbers is not None or measure is not Measure.NUMBER)
    node["order"].require(len(set(order)) == len(order) and (measure is Measure.ORDINAL or not order))
    return Column(node["name"].text(), role, numbers, texts, measure, order)


def _load_pixel_grid(node: Node, columns: Sequence[Column]) -> PixelGrid:
    node.require(len(node.each()) == 3)
    grid = PixelGrid(*(size.integer(1, MAX_PIXELS) for size in node.each()))
    check_picture(*grid)
    node.require(sum(column.numbers is not None for column in columns[: grid.bands + 2]) == grid.bands + 2)
    return grid


def _dump_edits(edits: Edits, writer: Writer) -> Json:
    ids, changed = writer.add(edits.ids), writer.add(edits.changed)
    return {"ids": ids, "opened": edits.opened, "issued": edits.issued, "changed": changed}


def _load_edits(node: Node, arrays: Arrays) -> Edits:
    issued = node["issued"].integer()
    ids = arrays.ids(node["ids"], issued)
    node["ids"].require(len(ids) == arrays.sizes[Size.POINTS])
    return Edits(ids, node["opened"].integer(0, issued), issued, arrays.ids(node["changed"], issued))


def _stored_path(path: Path, folder: Path | None) -> str:
    if folder is None:
        return str(path.absolute())
    path, folder = real_path(path), real_path(folder)
    return path.relative_to(folder).as_posix() if path.is_relative_to(folder) else path.name


def _found_path(stored: str, folder: Path) -> Path:
    """Of a full path from another kind of system, the name alone."""
    is_foreign = PureWindowsPath(stored).anchor and not Path(stored).is_absolute()
    return folder / (PureWindowsPath(stored).name if is_foreign else stored)


def _dump_source(source: Source, writer: Writer, folder: Path | None) -> Json:
    return {
        "path": source.path and _stored_path(source.path, folder),
        "asked": {name: getattr(source.asked, name) for name in _READ_OPTIONS},
        "used": {name: getattr(source.used, name) for name in _READ_OPTIONS},
        "sheets": source.sheets,
        "pasted": writer.add(np.array(source.text.splitlines(keepends=True), object))
        if source.text
        else None,
    }


def _load_source(node: Node, reader: Reader, folder: Path) -> Source:
    def options(given: Node) -> ReadOptions:
        values: Json = {name: given[name].optional(read) for name, read in _READ_OPTIONS.items()}
        return ReadOptions(**values)

    path, pasted = (
        node["path"].optional(Node.text),
        Arrays(reader).optional(node["pasted"], Texts, Extent(Size.ITEMS)),
    )
    node["path"].require("\0" not in (path or ""))
    return Source(
        _found_path(path, folder) if path else None,
        options(node["asked"]),
        options(node["used"]),
        node["sheets"].texts(),
        "" if pasted is None else "".join(filter(None, pasted)),
    )
