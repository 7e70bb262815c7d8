"""Everything that a window shows and keeps, without the window."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from enum import Enum, auto
from functools import partial
from pathlib import Path
from typing import Any
from weakref import WeakSet

import numpy as np

from cluster_gui.algorithms import find_algorithm
from cluster_gui.core.arrays import Ints
from cluster_gui.core.parameters import Purpose
from cluster_gui.core.table import Role
from cluster_gui.core.text import tr
from cluster_gui.data.projection import AxisKey, usual_depth
from cluster_gui.data.settings import RowSet, Subset
from cluster_gui.methods.algorithm import Algorithm
from cluster_gui.methods.steps import Scene
from cluster_gui.workspace.adviser import Adviser
from cluster_gui.workspace.clustering import Clustering
from cluster_gui.workspace.document import Chooser, Document, Turn, View
from cluster_gui.workspace.edits import blank_table, remove_rows
from cluster_gui.workspace.embedder import Embedder
from cluster_gui.workspace.jobs import Post, Worker, abandon_all
from cluster_gui.workspace.keeping import Keeper, Work
from cluster_gui.workspace.live_document import LiveDocument
from cluster_gui.workspace.player import Player
from cluster_gui.workspace.practice import Practice
from cluster_gui.workspace.project.contents import Project, Zoom
from cluster_gui.workspace.runs import Run
from cluster_gui.workspace.topics import Topic


class Tool(Enum):
    MOVE = auto()
    POINT = auto()
    SPRAY = auto()
    ERASE = auto()
    SELECT = auto()
    CENTERS = auto()  # Places the points of a parameter.


DRAWING_TOOLS = (Tool.POINT, Tool.SPRAY, Tool.ERASE)
SNAPPING_TOOLS = (Tool.POINT, Tool.CENTERS)


class Workspace(LiveDocument):
    """A live document, with how it is looked at, replayed and saved. It belongs to the thread of `post`."""

    def __init__(self, post: Post, recovery_folder: Path) -> None:
        super().__init__(post)
        self.view = View()
        self.zoom: Zoom | None = None
        self.choices: dict[str, Any] = {}  # Whatever else the user has set in a view, under that view's key.
        self.selection: Ints = np.arange(0)  # The present rows that are selected, in order.
        self.tool = Tool.MOVE
        self.placing = ""  # The parameter that the CENTERS tool sets.
        self.known_class: str | None = None  # What new points are painted with.
        self.remark = ""  # The last passing one, for a status bar.
        self.player = Player(post, self.notify)
        self.practice = Practice(self.player, self)
        self.keeper = Keeper(post, recovery_folder, self.say, partial(self.notify, Topic.SAVED))
        self.loader = Worker(post, partial(self.notify, Topic.JOBS))  # Opens files and examples.
        self.embedder = Embedder(
            post, partial(self.notify, Topic.PLACES), partial(self.notify, Topic.JOBS), self.say
        )
        self.adviser = Adviser(post, partial(self.notify, Topic.ADVICE))
        self.watched: WeakSet[Worker] = WeakSet()  # Views' workers that the user waits for too.
        self._selector = Worker(post)
        self._selected_ids = self.selection
        self._left_at: dict[object, tuple[Hashable, Algorithm]] = {}  # Each algorithm, and its units.
        self.observe(Topic.DOCUMENT, lambda: self.adviser.follow(self.document))
        self.observe(Topic.DOCUMENT | Topic.VIEW, self._embed)
        self.observe(Topic.DOCUMENT | Topic.RESULT, self._load_player)
        self.observe(Topic.DOCUMENT | Topic.RESULT | Topic.VIEW | Topic.PINS, self._keep)

    @property
    def scene(self) -> Scene | None:
        """The step being replayed, which belongs to `clustering`."""
        return self.practice.scene or self.player.scene

    @property
    def axes(self) -> tuple[AxisKey, ...]:
        return self.view.axes(self.table)

    @property
    def project(self) -> Project:
        return Project(self.document, self.view, self.clustering, self.zoom, self.runs.pinned(self.document))

    @property
    def awaited(self) -> Worker | None:
        """The worker that the user is waiting for."""
        workers = [self.loader, self.runner, self.embedder.worker, *self.watched]
        if self.player.waiting:
            workers.append(self.player.recorder)
        return next((worker for worker in workers if worker.busy), None)

    def open(
        self, document: Document, view: View | None = None, clustering: Clustering | None = None
    ) -> None:
        self.view = view or View()
        self.adopt(document, clustering)
        self.notify(Topic.VIEW)
        self.set_tool(Tool.MOVE)

    def open_project(self, project: Project, work: Work) -> None:
        if self.keeper.admit(project, work):
            self.runs.restore(project.pinned)
        self.open(project.document, project.view, project.clustering)
        self.zoom = project.zoom

    def choose_algorithm(self, algorithm_id: str) -> None:
        """Switch to another algorithm, as it was last left on these features. A chosen k carries over."""
        document, left = replace(self.document, chooser=Chooser.USER, reason=None), self.document.algorithm
        data = document.lineage, tuple(column.name for column in self.table.having(Role.FEATURE))
        self._left_at[data, left.id()] = document.units, left
        units, algorithm = self._left_at.get((data, algorithm_id)) or (None, find_algorithm(algorithm_id)())
        changed = replace(document, algorithm=algorithm)
        if changed.units != units:
            changed = replace(document, algorithm=algorithm.without_data_units())
        count, counter = left.value_for(Purpose.CLUSTER_COUNT), algorithm.name_for(Purpose.CLUSTER_COUNT)
        self.change(changed.with_values(**{counter: count}) if count and counter else changed)

    def set_view(self, **changes: Any) -> None:
        self.view = replace(self.view, **changes)
        self.notify(Topic.VIEW)

    def set_axis(self, place: int, key: AxisKey) -> None:
        self.view = self.view.with_axis(self.table, place, key)
        self.notify(Topic.VIEW)

    def toggle_depth(self) -> None:
        """Go from a flat view to a 3-D one, or back."""
        x, y, *depth = self.axes
        if depth:
            self.set_view(x=x, y=y, z=None)
        else:
            self.set_view(z=usual_depth(self.table, x, y))

    def turn_view(self, turn: Turn) -> None:
        self.view = replace(self.view, turn=turn)
        self.notify(Topic.TURN)

    def select(self, rows: Ints) -> None:
        if len(rows) and rows[-1] >= len(self.table):  # From a view that has yet to follow an edit.
            return
        self._selected_ids = self.table.ids_of(rows)
        if len(rows) or len(self.selection):
            self.selection = rows
            self.notify(Topic.SELECTION)

    def select_found(self, find: Callable[[], Ints]) -> None:
        """Select rows that may take a while to find."""
        self._selector.start(find, self.select)

    def delete_selection(self) -> None:
        ids = self._selected_ids
        self.edit_table(lambda document: remove_rows(document.table, document.table.rows_of(ids)))

    def leave_out_selection(self) -> None:
        document, ids = self.document, self._selected_ids
        self._choose_rows(lambda: document.prepared_by(document.preparation.leaving_out(ids)))

    def take_back_selection(self) -> None:
        document, ids = self.document, self._selected_ids
        self._choose_rows(lambda: document.prepared_by(document.preparation.taking_back(ids)))

    def cluster_only_selection(self) -> None:
        document, clustering, rows = self.document, self.clustering, self.selection

        def narrowed() -> Document:
            if clustering and (cluster := clustering.cluster_of(rows)) is not None:
                return clustering.only_cluster(cluster)
            return document.within(Subset(tr("Selection"), RowSet.of(document.table.ids_of(rows))))

        self._choose_rows(narrowed)

    def cluster_only(self, cluster: int) -> None:
        if clustering := self.clustering:
            self._choose_rows(partial(clustering.only_cluster, cluster))

    def go_up(self, levels: int = 1) -> None:
        """The way back from clustering only some rows."""
        self.change(self.document.prepared_by(self.document.preparation.up(levels)))

    def _choose_rows(self, choose: Callable[[], Document]) -> None:
        before = self.document

        def take(document: Document) -> None:
            if self.document is before:
                self.select(self.selection[:0])
                self.change(document)

        self._selector.start(choose, take)

    def set_tool(self, tool: Tool, placing: str = "") -> None:
        if tool in (Tool.POINT, Tool.SPRAY) and not self.table.columns:
            self.open(Document(blank_table()))
        self.tool, self.placing = tool, placing
        self.notify(Topic.TOOL)

    @property
    def snaps(self) -> bool:
        """Whether a point or a center that is placed now goes to the grid."""
        return self.tool in SNAPPING_TOOLS and bool(self.choices.get("snap"))

    def set_snapping(self, snaps: bool) -> None:
        self.choices["snap"] = snaps
        self.notify(Topic.TOOL)

    def toggle_pin(self, run: Run) -> None:
        run.pinned = not run.pinned
        self.notify(Topic.PINS)

    def toggle_practice(self) -> None:
        if self.practice.is_on:
            self.practice.stop()
        else:
            self.set_tool(Tool.MOVE)
            self.select(self.selection[:0])
            self.practice.start()

    def say(self, remark: str) -> None:
        self.remark = remark
        self.notify(Topic.REMARK)

    def run(self) -> None:
        super().run()
        self._embed()

    def cancel(self) -> None:
        self.notify(Topic.CANCEL)
        self.loader.cancel()
        if self.embedder.worker.busy:
            self.view = self.embedder.way_back(self.view)
            self.notify(Topic.VIEW)
            self.embedder.cancel()  # Even the usual axes may be those of an embedding.
        super().cancel()
        self.player.stop()

    def back_out(self) -> None:
        """End the most recent kind of engagement: work, then replay, selection and tool."""
        if self.awaited:
            self.cancel()
        elif self.scene:
            self.player.go(-1)
        elif len(self.selection):
            self.select(self.selection[:0])
        else:
            self.set_tool(Tool.MOVE)

    def shut_down(self) -> None:
        self._grace.stop()
        self.player.stop()
        abandon_all()
        self.keeper.shut_down()

    def _follow(self, before: Document) -> None:
        if self.document.lineage is not before.lineage:
            self._selected_ids = self.selection[:0]
            self.zoom = None
        if self.table is not before.table or self.document.lineage is not before.lineage:
            self._selector.cancel()
            self.selection = self.table.rows_of(self._selected_ids)
        if self.tool is Tool.CENTERS and type(self.document.algorithm) is not type(before.algorithm):
            self.set_tool(Tool.MOVE)
        if self.tool in DRAWING_TOOLS and self.table.layout.is_matrix:
            self.set_tool(Tool.MOVE)
        super()._follow(before)

    def _embed(self) -> None:
        self.embedder.follow(self.document, self.view)

    def _load_player(self) -> None:
        self.player.load(self.clustering, may_record=not self.dragging)

    def _keep(self) -> None:
        self.keeper.follow(self.project, is_newest=not self.history.can_redo)
