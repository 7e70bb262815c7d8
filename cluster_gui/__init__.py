"""Cluster Workbench. Importing this package loads no Qt."""

from cluster_gui.api import cluster, score, suggest
from cluster_gui.core.errors import UserError
from cluster_gui.core.table import Table
from cluster_gui.files.reading import read_table
from cluster_gui.methods.result import Result

__all__ = ["Result", "Table", "UserError", "cluster", "read_table", "score", "suggest"]
