"""Values and calls, written as Python for the exported scripts."""

import json
import math
from collections.abc import Sequence
from typing import Any

LINE_WIDTH = 100


def call(function: str, arguments: Sequence[str]) -> str:
    line = f"{function}({', '.join(arguments)})"
    broken = "\n".join([f"{function}(", *(f"    {each}," for each in arguments), ")"])
    return line if len(line) <= LINE_WIDTH else broken


def keywords(values: dict[str, Any]) -> list[str]:
    return [f"{name}={literal(value)}" for name, value in values.items()]


def literal(value: object) -> str:
    match value:
        case list() | tuple():
            return f"[{', '.join(map(literal, value))}]"
        case dict():
            return "{" + ", ".join(f"{literal(key)}: {literal(each)}" for key, each in value.items()) + "}"
        case float():
            return "None" if math.isnan(value) else repr(value).removesuffix(".0")
        case str() if value.isprintable():
            return json.dumps(value, ensure_ascii=False)
        case _:
            return repr(value)


def listed(name: str, items: list[Any]) -> str:
    lines = [""]
    for item in map(literal, items):
        if lines[-1] and len(lines[-1]) + len(item) > LINE_WIDTH - 6:
            lines.append("")
        lines[-1] += f" {item},"
    return "\n".join([f"{name} = [", *(f"   {line}" for line in lines), "]"])
