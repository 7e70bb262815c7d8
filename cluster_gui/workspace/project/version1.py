"""The contents of a project of format version 1, rewritten in place as those of the present version."""

from contextlib import suppress

import numpy as np

from cluster_gui.core.arrays import Ints
from cluster_gui.core.coordinates import is_named_latitude
from cluster_gui.core.table import Layout
from cluster_gui.methods.model import Extent, Size
from cluster_gui.workspace.project.archive import Reader
from cluster_gui.workspace.project.arrays import Arrays
from cluster_gui.workspace.project.nodes import Damaged, Node

# Version 1 cannot tell which rows of two edited tables are the same, so each gets ids of its own.
_IDS_OF_A_TABLE = 2**40
_SETTLED = ("eps", "threshold", "cutoff", "cell_size", "radius")  # Parameters that models now hold.


def upgrade(reader: Reader) -> None:
    contents = reader.contents
    tables = contents["tables"].each()
    ids = _give_ids(tables, reader)
    for table in tables:  # Its latitudes are plain numbers, and its radii are in their units.
        if any(is_named_latitude(column["name"].text()) for column in table["columns"].each()):
            table.set("layout", Layout.POINTS.value)
    for run in [contents["current"], *contents["pinned"].each()]:
        _tie_names(run, ids[run["table"].integer(0, len(tables) - 1)], reader)
        if run["result"].value is not None:
            with suppress(Damaged):  # Loading will find it so, and keep the data.
                _complete_details(run, reader)


def _give_ids(tables: list[Node], reader: Reader) -> list[Ints]:
    """Tables that share their first column have the same rows. One with a source is as it was read."""
    starts: dict[str, int] = {}
    given = []
    for table in tables:
        table["columns"].require(table["columns"].each())
        first = table["columns"].each()[0]
        member = first["texts"] if first["numbers"].value is None else first["numbers"]
        count = reader.member(member).size
        start = 0
        if table["source"].value is None and len(tables) > 1:
            start = starts.setdefault(member.text(), (len(starts) + 1) * _IDS_OF_A_TABLE)
        given.append(start + np.arange(count))
        if start:
            changed = reader.keep(given[-1][:0])
            table.set(
                "edits",
                {"ids": reader.keep(given[-1]), "opened": 0, "issued": start + count, "changed": changed},
            )
    return given


def _tie_names(run: Node, ids: Ints, reader: Reader) -> None:
    """A name had its rows, or else those of the cluster with its slot."""
    rows_of_table = Extent(Size.ITEMS, indexes=Size.POINTS)
    for name in run["names"].each():
        arrays, rows = Arrays(reader, {Size.POINTS: len(ids)}), np.empty(0, np.int64)
        with suppress(Damaged):
            if run["result"].value is None:
                rows = arrays.get(name["rows"], Ints, rows_of_table)
            else:
                used = arrays.get(run["result"]["rows"], Ints, rows_of_table)
                labels = arrays.get(run["result"]["outcome"]["labels"], Ints, Extent(Size.ITEMS))
                rows = used[
                    np.isin(labels, np.flatnonzero(reader.member(run["slots"]) == name["slot"].integer()))
                ]
        name.set("ids", reader.keep(ids[np.unique(rows)]))
        name.set("next_id", int(ids.max(initial=-1)) + 1)


def _complete_details(run: Node, reader: Reader) -> None:
    """Some of what a model holds was among the parameters, the marks or the charts."""
    outcome = run["result"]["outcome"]
    details = outcome["details"]
    for name in _SETTLED:
        given = run["algorithm"]["parameters"][name].value
        details.set(name, outcome["estimates"][name].value if given is None else given)
    for chart in outcome["charts"].each():
        details.set("peaks", chart["peaks"].value)
    if run["algorithm"]["id"].text() == "bfr":
        nothing = reader.keep(np.empty((0, *reader.member(outcome["centers"]).shape[1:])))
        shapes = {
            mark["shape"].optional(Node.text): mark["positions"].value for mark in outcome["marks"].each()
        }
        details.set("retained", shapes.get("cross", nothing))
        details.set("compressed", shapes.get("square", nothing))
        # The compressed set's ellipses were the first mark.
        variances = outcome["marks"].each()[0]["covariances"].value if "square" in shapes else nothing
        details.set("compressed_variances", variances)
