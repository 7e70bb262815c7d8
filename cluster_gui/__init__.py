"""Cluster Workbench. Importing this package loads no Qt, and each name loads only what it needs."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from cluster_gui.api import cluster, embed, evidence, labels_by_k, score, suggest
    from cluster_gui.core.errors import UserError
    from cluster_gui.core.table import Table
    from cluster_gui.files.reading import read_table
    from cluster_gui.methods.result import Result

__all__ = [
    "Result",
    "Table",
    "UserError",
    "cluster",
    "embed",
    "evidence",
    "labels_by_k",
    "read_table",
    "score",
    "suggest",
]

_HOMES = {
    "Result": "methods.result",
    "Table": "core.table",
    "UserError": "core.errors",
    "read_table": "files.reading",
}


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES.get(name, 'api')}"), name)


def __dir__() -> list[str]:
    return __all__
