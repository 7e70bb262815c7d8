"""The evidence for a result as plain values, for `run --json` and for programs."""

import math
from collections.abc import Callable
from typing import Any

from cluster_gui.analysis.choice_of_k import choice_of_k
from cluster_gui.analysis.sensitivity import check_sensitivity
from cluster_gui.core.errors import UserError
from cluster_gui.core.progress import portion
from cluster_gui.core.text import show
from cluster_gui.data.settings import SCALE
from cluster_gui.methods.result import Result
from cluster_gui.summary.justification import (
    k_notes,
    k_verdict,
    preferences,
    sensitivity_findings,
    sensitivity_verdict,
)


def evidence_object(result: Result) -> dict[str, Any]:
    """A part that does not apply holds only its `reason`."""
    parts: dict[str, Callable[[Result], dict[str, Any]]] = {
        "k": _k_object,
        "sensitivity": _sensitivity_object,
    }
    found = {}
    for place, (key, part) in enumerate(parts.items()):
        try:
            with portion(place / len(parts), (place + 1) / len(parts)):
                found[key] = part(result)
        except UserError as error:
            found[key] = {"reason": str(error)}
    return found


def _k_object(result: Result) -> dict[str, Any]:
    choice = choice_of_k(result)
    columns = {each.id: each.values for each in choice.criteria}
    columns |= {f"{each.id}_se": each.errors for each in choice.criteria if each.errors is not None}
    return {
        "table": {"k": list(choice.ks)}
        | {key: list(map(_number, values)) for key, values in columns.items()},
        "preferred": {each.id: each.preferred for each in choice.criteria},
        "verdict": show((k_verdict(choice), *preferences(choice))),
        "notes": list(map(str, k_notes(choice, result))),
    }


def _sensitivity_object(result: Result) -> dict[str, Any]:
    sensitivity = check_sensitivity(result)
    names = {
        parameter: name for name, parameter in ({"scale": SCALE} | result.algorithm.parameters()).items()
    }
    table = [
        {
            "setting": names[each.parameter],
            "value": each.value,
            "clusters": each.cluster_count,
            "adjusted_rand": _number(each.agreement),
            "moved": _number(each.moved),
        }
        for each in sensitivity.variations
    ]
    verdict = show((sensitivity_verdict(sensitivity), *sensitivity_findings(sensitivity)))
    return {"table": table, "verdict": verdict, "notes": list(map(str, sensitivity.notes))}


def _number(value: float) -> float | None:
    return float(value) if math.isfinite(value) else None
