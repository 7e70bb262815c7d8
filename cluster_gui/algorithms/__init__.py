"""One folder for each algorithm; the folder's name is its id."""

import importlib
import pkgutil
from functools import cache

from cluster_gui.core.errors import UserError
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
