"""One folder for each algorithm; the folder's name is its id."""

import importlib
import pkgutil
from functools import cache
from typing import Any

from cluster_gui.core.errors import UserError
from cluster_gui.core.parameters import Purpose
from cluster_gui.core.text import tr
from cluster_gui.methods.algorithm import Algorithm, Family


@cache
def algorithm_ids() -> tuple[str, ...]:
    return tuple(module.name for module in pkgutil.iter_modules(__path__))


@cache
def find_algorithm(algorithm_id: str) -> type[Algorithm]:
    """Imports that one folder only, so that a small run starts quickly."""
    if algorithm_id not in algorithm_ids():
        raise UserError(
            tr(
                "There is no algorithm “{name}”. Choose from: {names}.",
                name=algorithm_id,
                names=list(algorithm_ids()),
            )
        )
    module = importlib.import_module(f"{__name__}.{algorithm_id}")
    [declared] = [
        value
        for value in vars(module).values()
        if isinstance(value, type) and issubclass(value, Algorithm) and value.__module__ == module.__name__
    ]
    return declared


def all_algorithms() -> list[type[Algorithm]]:
    """In the order of their families."""
    return sorted(
        map(find_algorithm, algorithm_ids()), key=lambda kind: list(Family).index(kind.about.family)
    )


def require_suitable(algorithm: Algorithm, usual_distance: str) -> None:
    """Raise a UserError if it cannot run on this kind of data, and name the algorithms that can."""
    if not (refusal := algorithm.refusal(usual_distance)):
        return
    distance = algorithm.value_for(Purpose.DISTANCE)
    others = [
        kind().with_value_for(Purpose.DISTANCE, distance)
        for kind in all_algorithms()
        if kind.name_for(Purpose.DISTANCE)
    ]
    able = [other.id() for other in others if not other.refusal(usual_distance)]
    if algorithm.id() in able or not able:  # Then a setting is at fault, which the refusal names.
        raise UserError(str(refusal))
    raise UserError(tr("{refusal} These can run: {names}.", refusal=refusal, names=able))


def configured(algorithm_id: str, parameters: dict[str, Any]) -> Algorithm:
    """The algorithm with these values. One that takes no distance is refused a matrix as any other is."""
    algorithm = find_algorithm(algorithm_id)()
    if parameters.get("metric") == "precomputed":
        require_suitable(algorithm, "precomputed")
    return algorithm.with_values(**parameters)
