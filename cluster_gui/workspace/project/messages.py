"""Notes, stored as their English templates and values so that they follow the reader's language."""

from collections import Counter

import numpy as np

from cluster_gui.core.text import PLACEHOLDER, Text
from cluster_gui.workspace.project.nodes import Json, Node, dump_number

_DEEPEST = 6
_MOST_USES = 5


def dump_message(message: Text) -> Json:
    values = {name: _dump_value(value) for name, value in message.values.items()}
    return {"template": message.template, "context": message.context or None, "values": values}


def load_message(node: Node, depth: int = 0) -> Text:
    template, values = node["template"].text(), dict(node["values"].entries())
    used = [found[1] for found in PLACEHOLDER.finditer(template)]
    node.require(depth < _DEEPEST and set(used) <= values.keys())
    # Messages that repeat the messages within them would swell without bound.
    for name, count in Counter(used).items():
        nests = isinstance(values[name].value, dict) and values[name]["number"].value is None
        node.require(count <= (2 if nests else _MOST_USES))
    message = Text(template, context=node["context"].optional(Node.text) or "")
    message.values = {name: _load_value(value, depth + 1) for name, value in values.items()}
    return message


def _dump_value(value: object) -> object:
    match value:
        case Text():
            return dump_message(value)
        case list():
            return {"list": list(map(_dump_value, value))}
        case tuple():
            return {"sentences": list(map(_dump_value, value))}
        case np.ndarray():
            return {"point": list(map(dump_number, value.tolist()))}
        case int() | float() | np.number():
            return {"number": dump_number(value)}
        case _:
            return str(value)


def _load_value(node: Node, depth: int) -> object:
    node.require(depth < _DEEPEST)
    match node.value:
        case {"template": _}:
            return load_message(node, depth)
        case {"list": _}:
            return [_load_value(item, depth + 1) for item in node["list"].each()]
        case {"sentences": _}:
            return tuple(_load_value(item, depth + 1) for item in node["sentences"].each())
        case {"point": _}:
            return np.array([item.number() for item in node["point"].each()], np.float64)
        case {"number": _}:
            return node["number"].number()
        case _:
            return node.text()
