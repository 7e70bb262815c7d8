"""What a project holds, and saving and loading it as a whole."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import numpy as np

from cluster_gui.analysis.naming import Name
from cluster_gui.core.arrays import Ints
from cluster_gui.core.errors import UserError
from cluster_gui.core.progress import portion
from cluster_gui.core.table import Role, Table
from cluster_gui.data.dataset import Dataset
from cluster_gui.data.embedding.atlas import Atlas
from cluster_gui.data.preparation import prepare
from cluster_gui.data.settings import Preparation
from cluster_gui.files.saving import replacing
from cluster_gui.methods.model import Extent, Size
from cluster_gui.workspace.clustering import Clustering
from cluster_gui.workspace.document import Document, View
from cluster_gui.workspace.project import documents, version1
from cluster_gui.workspace.project.archive import Reader, Writer, check_memory, reading
from cluster_gui.workspace.project.arrays import Arrays
from cluster_gui.workspace.project.embeddings import dump_embeddings, load_embedding
from cluster_gui.workspace.project.nodes import Damaged, Json, Node
from cluster_gui.workspace.project.results import dump_result, load_result

Zoom = tuple[float, float, float, float]  # The scatter's left, right, bottom and top.

_SPARE_SLOTS = 2**24  # A named cluster keeps its slot, however many rows are erased around it.


@dataclass(frozen=True, eq=False)
class Project:
    document: Document
    view: View = field(default_factory=View)
    clustering: Clustering | None = None  # Of the document.
    zoom: Zoom | None = None
    pinned: Sequence[Clustering] = ()  # Of the same data, perhaps before an edit.
    lost_results: int = 0  # Stored results that this version cannot use.


def save_project(
    project: Project, path: Path, *, portable: bool = True, approve: Callable[[Path], object] = lambda _: None
) -> None:
    """Write the file. A `portable` one does not tell where its source lies, and so who saved it."""
    writer = Writer()
    tables: dict[Table, int] = {}

    def dump_run(document: Document, clustering: Clustering | None) -> Json:
        return {
            "table": tables.setdefault(document.table, len(tables)),
            "preparation": documents.dump_preparation(document.preparation, writer),
            "algorithm": documents.dump_algorithm(document.algorithm),
            "names": [
                {"slot": int(slot), "name": name.text, "ids": writer.add(name.ids), "next_id": name.next_id}
                for slot, name in document.names.items()
            ],
            "slots": clustering and writer.add(clustering.slots),
            "result": clustering and dump_result(clustering.result, writer),
        }

    contents = {
        "current": dump_run(project.document, project.clustering),
        "pinned": [dump_run(clustering.document, clustering) for clustering in project.pinned],
        "embeddings": dump_embeddings(project.document, writer),
        "tables": [
            documents.dump_table(table, writer, path.parent if portable else None) for table in tables
        ],
    }
    view = documents.dump_view(project.view) | {"zoom": project.zoom}
    with replacing(path, approve) as temporary:
        writer.write(temporary, {"view": view}, contents)


def load_project(path: Path) -> Project:
    with portion(0, 0.8), reading(path) as reader:
        view, pinned = reader.manifest["view"], reader.contents["pinned"].each()
        if reader.version == 1:
            version1.upgrade(reader)
        runs = _Runs(reader, path.absolute().parent)
        document, clustering = runs.load(reader.contents["current"])
        runs.load_embeddings(reader.contents["embeddings"], document)
        kept = [clustering for _, clustering in map(runs.load, pinned) if clustering]
        return Project(
            document, documents.load_view(view), clustering, view["zoom"].optional(_zoom), kept, runs.lost
        )


class _Runs:
    """Runs that shared a table, or its prepared points, do so again."""

    def __init__(self, reader: Reader, folder: Path) -> None:
        self.lost = 0
        self._reader = reader
        self._tables = [
            documents.load_table(table, reader, folder) for table in reader.contents["tables"].each()
        ]
        self._lineage = object()
        self._atlas = Atlas()
        self._prepared = cache(_prepared)

    def load(self, node: Node) -> tuple[Document, Clustering | None]:
        """A result can be computed again, so one that does not suit this version must not cost the data."""
        document = Document(
            self._tables[node["table"].integer(0, len(self._tables) - 1)],
            documents.load_preparation(node["preparation"], self._reader),
            documents.load_algorithm(node["algorithm"]),
            {each["slot"].integer(0, 2 * _SPARE_SLOTS): self._name(each) for each in node["names"].each()},
            self._lineage,
            self._atlas,
        )
        if node["result"].value is None:
            return document, None
        slots = self._slots(node["slots"], len(document.table))
        try:
            data = self._prepared(document.table, document.preparation)
            result = load_result(node["result"], self._reader, document.algorithm, data)
            node["slots"].require(len(slots) == result.cluster_count)
            return document, Clustering.of(document, result, slots)
        except (Damaged, UserError):
            self.lost += 1
            return document, None

    def load_embeddings(self, node: Node, document: Document) -> None:
        """One that does not suit this version is worked out again when it is shown."""
        for each in node.each():
            with suppress(Damaged, UserError):
                load_embedding(
                    each, self._reader, document, self._prepared(document.table, document.preparation)
                )

    def _name(self, node: Node) -> Name:
        next_id = node["next_id"].integer()
        return Name(node["name"].text(), Arrays(self._reader).ids(node["ids"], next_id), next_id)

    def _slots(self, node: Node, rows: int) -> Ints:
        slots = Arrays(self._reader, {Size.ITEMS: rows + _SPARE_SLOTS}).get(
            node, Ints, Extent(Size.CLUSTERS, indexes=Size.ITEMS)
        )
        node.require(len(np.unique(slots)) == len(slots))
        return slots


def _prepared(table: Table, preparation: Preparation) -> Dataset:
    check_memory(8 * len(table) * (len(table.having(Role.FEATURE)) + 4))
    return prepare(table, preparation)


def _zoom(node: Node) -> Zoom:
    node.require(len(node.each()) == 4)
    left, right, bottom, top = (edge.finite() for edge in node.each())
    node.require(1e-300 < right - left < 1e300 and 1e-300 < top - bottom < 1e300)
    return left, right, bottom, top
