"""An outcome's marks and charts in a project file."""

from collections.abc import Collection
from typing import Literal

from cluster_gui.core.arrays import UNREAD, Floats, Ints
from cluster_gui.core.charts import Chart, Curve, DecisionGraph, Dendrogram
from cluster_gui.core.marks import Cells, Centers, Circles, Ellipses, Highlight, Links, Mark, Symbols
from cluster_gui.methods.stored import Shape
from cluster_gui.workspace.project.archive import Writer
from cluster_gui.workspace.project.arrays import Arrays
from cluster_gui.workspace.project.messages import dump_message, load_message
from cluster_gui.workspace.project.nodes import Json, Node, dump_number

_SYMBOLS: list[Literal["diamond", "square", "triangle", "cross", "hollow"]] = [
    "diamond",
    "square",
    "triangle",
    "cross",
    "hollow",
]


def dump_mark(mark: Mark, writer: Writer) -> Json:
    if isinstance(mark, Highlight):
        return {"kind": "highlight", "positions": writer.add(mark.positions)}
    own: Json
    match mark:
        case Centers():
            own = {"kind": "centers", "names": mark.names}
        case Symbols():
            own = {"kind": "symbols", "shape": mark.shape, "meaning": dump_message(mark.meaning)}
        case Circles():
            own = {"kind": "circles", "radius": dump_number(mark.radius), "p": dump_number(mark.p)}
        case Ellipses():
            own = {
                "kind": "ellipses",
                "covariances": writer.add(mark.covariances),
                "deviations": dump_number(mark.deviations),
            }
        case Cells():
            own = {"kind": "cells", "size": dump_number(mark.size)}
        case Links():
            own = {
                "kind": "links",
                "ends": writer.add(mark.ends),
                "lengths": writer.add(mark.lengths),
                "dashed": mark.dashed,
            }
    positions = mark.starts if isinstance(mark, Links) else mark.positions
    return own | {"positions": writer.add(positions), "clusters": writer.add(mark.clusters)}


def load_mark(node: Node, arrays: Arrays) -> Mark | None:
    """None for a kind that a later version has added."""

    def positions(key: str = "positions") -> Floats:
        return arrays.get(node[key], Shape("f", "md"))

    def placed() -> tuple[Floats, Ints]:
        return positions(), arrays.get(node["clusters"], Shape("i", "m", below="k", least=UNREAD))

    match node["kind"].text():
        case "centers":
            node.require(len(node["names"].texts()) in (0, len(positions())))
            return Centers(*placed(), node["names"].texts())
        case "symbols":
            return Symbols(*placed(), node["shape"].one_of(_SYMBOLS), load_message(node["meaning"]))
        case "circles":
            node.require(node["radius"].number() >= 0 and node["p"].number() >= 1)
            return Circles(*placed(), float(node["radius"].number()), float(node["p"].number()))
        case "ellipses":
            covariances = arrays.get(node["covariances"], Shape("f", "mdd md"))
            return Ellipses(*placed(), covariances, node["deviations"].finite())
        case "cells":
            return Cells(*placed(), node["size"].finite())
        case "links":
            lengths = arrays.optional(node["lengths"], Shape("f", "m"))
            return Links(positions(), positions("ends"), placed()[1], lengths, node["dashed"].flag())
        case "highlight":
            return Highlight(positions())
    return None


def dump_chart(chart: Chart, writer: Writer) -> Json:
    match chart:
        case Dendrogram():
            height = None if chart.height is None else dump_number(chart.height)
            return {
                "kind": "dendrogram",
                "tree": writer.add(chart.tree),
                "height": height,
                "parameter": chart.parameter,
            }
        case DecisionGraph():
            return {
                "kind": "decision_graph",
                "density": writer.add(chart.density),
                "delta": writer.add(chart.delta),
                "peaks": writer.add(chart.peaks),
                "corner": list(map(dump_number, chart.corner)),
                "parameters": chart.parameters,
            }
        case Curve():
            return {
                "kind": "curve",
                "title": dump_message(chart.title),
                "x": writer.add(chart.x),
                "y": writer.add(chart.y),
                "x_label": dump_message(chart.x_label),
                "y_label": dump_message(chart.y_label),
                "parameter": chart.parameter,
                "handle_on_y": chart.handle_on_y,
                "stepped": chart.stepped,
                "sampled_rows": chart.sampled_rows,
            }


def load_chart(node: Node, arrays: Arrays, parameters: Collection[str]) -> Chart | None:
    """None for a kind that a later version has added. A handle must set one of `parameters`."""

    def parameter(name: Node) -> str:
        return name.one_of(list(parameters))

    match node["kind"].text():
        case "dendrogram":
            node.require(arrays.sizes["n"] > 1)
            return Dendrogram(
                arrays.tree(node["tree"]),
                node["height"].optional(Node.finite),
                node["parameter"].optional(parameter),
            )
        case "decision_graph":
            corner, names = node["corner"].each(), node["parameters"].each()
            node.require(len(corner) == len(names) == 2)
            return DecisionGraph(
                arrays.get(node["density"], Shape("f", "n")),
                arrays.get(node["delta"], Shape("f", "n")),
                arrays.get(node["peaks"], Shape("i", "m", below="n")),
                (corner[0].finite(), corner[1].finite()),
                (parameter(names[0]), parameter(names[1])),
            )
        case "curve":
            return Curve(
                load_message(node["title"]),
                arrays.get(node["x"], Shape("f", "m")),
                arrays.get(node["y"], Shape("f", "m")),
                load_message(node["x_label"]),
                load_message(node["y_label"]),
                parameter(node["parameter"]),
                node["handle_on_y"].flag(),
                node["stepped"].flag(),
                node["sampled_rows"].optional(Node.integer),
            )
    return None
