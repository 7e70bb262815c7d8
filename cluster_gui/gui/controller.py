"""The window's state, and the jobs that keep its result in step with its document."""

from collections import deque
from collections.abc import Callable
from dataclasses import replace
from enum import Enum, auto
from typing import Any
from weakref import WeakSet

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal

from cluster_gui.core.arrays import Ints
from cluster_gui.core.errors import UserError
from cluster_gui.core.parameters import Integer, Number
from cluster_gui.core.table import Table
from cluster_gui.core.text import Text
from cluster_gui.gui.bridge import Worker
from cluster_gui.methods.steps import Scene
from cluster_gui.workspace.clustering import Clustering, cluster_document
from cluster_gui.workspace.document import Document, View
from cluster_gui.workspace.edits import blank_table
from cluster_gui.workspace.history import History
from cluster_gui.workspace.runs import Runs, same_rows

Edit = Callable[[Document], Table]

_INSTANT_CELLS = 100_000  # A table this small is edited on the spot.
_GRACE_MS = 120  # A run this quick replaces the old colors without a gray flash in between.


class Tool(Enum):
    MOVE = auto()
    POINT = auto()
    SPRAY = auto()
    ERASE = auto()
    SELECT = auto()
    CENTERS = auto()  # Places the points of a parameter.


class Controller(QObject):
    """Connect its signals to methods of widgets only: a lambda would outlive a change of language."""

    document_changed = Signal()
    result_changed = Signal()  # `clustering` or `problem` is new, or a run is taking long enough to show it.
    view_changed = Signal()
    selection_changed = Signal()
    scene_changed = Signal()
    tool_changed = Signal()
    runs_changed = Signal()  # A run was pinned or unpinned.
    cancelled = Signal()  # The user wants all work stopped.
    watched_changed = Signal()  # One of `watched` started or ended.
    said = Signal(str)  # A passing remark for the status bar.

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.history = History(Document())
        self.view = View()
        self.selection: Ints = np.empty(0, np.int64)  # Table rows, in order.
        self.problem: Text | str = ""  # Why there is no result.
        self.runs_on_change = True
        self.latest: Clustering | None = None  # Perhaps of an earlier document: it lends its colors and work.
        self.previous: Clustering | None = None  # The last result of another algorithm.
        self.scene: Scene | None = None  # The step being replayed, which belongs to `clustering`.
        self.tool = Tool.MOVE
        self.placing = ""  # The parameter that the CENTERS tool sets.
        self.runs = Runs()
        self.watched: WeakSet[Worker] = WeakSet()  # Views' workers that the status bar follows.
        self.runner = Worker(self)
        self.loader = Worker(self)  # For opening and for any other job that the status bar should show.
        self._editor = Worker(self)
        self._selector = Worker(self)
        self._edits: deque[Edit] = deque()
        self._gesture: object = None
        self._changed_by: object = None  # The gesture that made the present document.
        self._dragged_to: dict[str, Any] | None = None
        self._grace = QTimer(self, singleShot=True, interval=_GRACE_MS)
        self._grace.timeout.connect(self.result_changed)

    @property
    def document(self) -> Document:
        return self.history.current

    @property
    def clustering(self) -> Clustering | None:
        """The result of the document as it is now; never a stale one."""
        return self.latest if self.latest and self.latest.document is self.document else None

    @property
    def editing(self) -> bool:
        return bool(self._edits)

    @property
    def dragging(self) -> bool:
        return self._gesture is not None

    def change(self, document: Document, gesture: object = None) -> None:
        """One step of undo, unless it continues a `gesture`."""
        before = self.document
        self.history.push(document, gesture)
        self._changed_by = gesture
        self._follow(before)

    def open(
        self, document: Document, view: View | None = None, clustering: Clustering | None = None
    ) -> None:
        """Show another document. With its `clustering`, nothing needs to run."""
        self._drop_edits()
        self.latest = clustering or self.latest
        self.view = view or View()
        self.change(document)
        if not (self.clustering or self.runner.busy or document.is_slow):
            self.run()
        self.view_changed.emit()

    def adopt(self, clustering: Clustering) -> None:
        """Take settings that were run elsewhere, together with their result."""
        if not same_rows(clustering.document, self.document):
            self._drop_edits()
        self.latest = clustering
        self.change(clustering.document)

    def undo(self) -> None:
        self._travel(self.history.undo)

    def redo(self) -> None:
        self._travel(self.history.redo)

    def edit_table(self, edit: Edit) -> None:
        """Edits apply in order, each to the document as the one before left it."""
        self._edits.append(edit)
        if len(self._edits) == 1:
            self._apply_next_edit()

    def drag_values(self, values: dict[str, Any], ended: bool) -> None:
        """Follow a handle. A run in hand may finish, so that the colors keep up however long the drag is."""
        self._gesture = self._gesture or object()
        self._dragged_to = values or self._dragged_to
        if ended or not self.runner.busy:
            self._apply_drag()
        if ended:
            self._gesture = None
            # The views have held still for the drag.
            if self.runner.busy:
                self._grace.start()
            else:
                self.result_changed.emit()

    def set_view(self, **changes: Any) -> None:
        self.view = replace(self.view, **changes)
        self.view_changed.emit()

    def select(self, rows: Ints) -> None:
        if len(rows) and rows[-1] >= len(self.document.table):  # From a view that has yet to follow an edit.
            return
        if len(rows) or len(self.selection):
            self.selection = rows
            self.selection_changed.emit()

    def select_found(self, find: Callable[[], Ints]) -> None:
        """Select rows that may take a while to find."""
        self._selector.start(find, self.select)

    def show_scene(self, scene: Scene | None) -> None:
        self.scene = scene
        self.scene_changed.emit()

    def set_tool(self, tool: Tool, placing: str = "") -> None:
        self.tool, self.placing = tool, placing
        if tool in (Tool.POINT, Tool.SPRAY) and not self.document.table.columns:
            self.open(Document(blank_table()))
        self.tool_changed.emit()

    def set_runs_on_change(self, enabled: bool) -> None:
        self.runs_on_change = enabled
        if enabled and not self.clustering:
            self._follow(self.document)

    def run(self) -> None:
        document, earlier = self.document, self.latest
        if not len(document.table):
            return
        self.problem = ""
        self.runner.start(lambda: cluster_document(document, earlier), self._take, self._fail)
        if not (self._grace.isActive() or self.dragging):
            self._grace.start()

    def restate_problem(self) -> None:
        """A refusal is worded when it is raised, so another language needs another run."""
        if self.problem and isinstance(self.problem, str):
            self.run()

    def watch(self, worker: Worker) -> None:
        self.watched.add(worker)
        worker.busy_changed.connect(self.watched_changed)

    def cancel(self) -> None:
        self.cancelled.emit()
        self.loader.cancel()
        if self.runner.busy:
            self.runner.cancel()
            self._settle("" if self.clustering else Text("Canceled. Press Run to start again."))

    def _travel(self, move: Callable[[], None]) -> None:
        before = self.document
        self._drop_edits()
        move()
        self._changed_by = None
        self._follow(before)

    def _follow(self, before: Document) -> None:
        document, latest = self.document, self.latest
        if len(document.table) != len(before.table) or document.lineage is not before.lineage:
            self._selector.cancel()
            self.selection = self.selection[:0]
        if self.tool is Tool.CENTERS and type(document.algorithm) is not type(before.algorithm):
            self.set_tool(Tool.MOVE)
        self.runner.cancel()
        self.scene, self.problem = None, ""
        if latest and latest.serves(document):
            self.latest = latest.renamed(document)
        else:
            self.problem = self._reason_to_wait()
            if not self.problem:
                self.run()
        self.document_changed.emit()
        if not self.runner.busy:
            self._settle(self.problem)

    def _reason_to_wait(self) -> Text | str:
        document, latest = self.document, self.latest
        reuses_work = (
            latest
            and latest.document.prepares_like(document)
            and document.algorithm.shares_work_with(latest.document.algorithm)
        )
        if reuses_work and (self.runs_on_change or self._gesture):
            return ""
        if document.is_slow:
            minutes = max(1, round(document.expected_seconds / 60))
            return Text(
                "This may take about {minutes} {minutes:minute|minutes}. Press Run to start.", minutes=minutes
            )
        return (
            ""
            if self.runs_on_change or self._gesture or not len(document.table)
            else Text("Press Run to cluster.")
        )

    def _take(self, clustering: Clustering) -> None:
        if self.latest and type(self.latest.result.algorithm) is not type(clustering.result.algorithm):
            self.previous = self.latest
        self.latest, self.scene = clustering, None
        self._settle("")
        self._apply_drag()

    def _fail(self, error: Exception) -> None:
        expected = isinstance(error, UserError)
        self._settle(str(error) if expected else Text("The run failed. Your data is unchanged."))
        self._apply_drag()
        if not expected:
            raise error

    def _settle(self, problem: Text | str) -> None:
        self._grace.stop()
        self.problem = problem
        if self.clustering:
            self.runs.record(self.clustering, self._changed_by)
        self.result_changed.emit()

    def _apply_drag(self) -> None:
        values, self._dragged_to = self._dragged_to, None
        declared = self.document.algorithm.parameters()
        if not values or not values.keys() <= declared.keys():
            return
        for name, value in values.items():
            parameter = declared[name]
            if isinstance(parameter, Integer | Number):
                values[name] = min(max(value, parameter.minimum), parameter.maximum)
                if isinstance(parameter, Number) and parameter.above_minimum and value <= parameter.minimum:
                    return
        document = self.document.with_values(**values)
        if document.algorithm != self.document.algorithm:
            self.change(document, self._gesture)

    def _apply_next_edit(self) -> None:
        edit, document = self._edits[0], self.document
        if len(document.table) * len(document.table.columns) > _INSTANT_CELLS:
            self._editor.start(
                lambda: edit(document), lambda table: self._take_edit(document, table), self._fail_edit
            )
            return
        try:
            table = edit(document)
        except Exception as error:
            self._fail_edit(error)
        else:
            self._take_edit(document, table)

    def _take_edit(self, edited: Document, table: Table) -> None:
        if edited.table is self.document.table:  # Otherwise a role changed meanwhile, and the edit is redone.
            self._edits.popleft()
            if table is not edited.table:
                self.change(self.document.with_table(table))
        if self._edits:
            self._apply_next_edit()

    def _fail_edit(self, error: Exception) -> None:
        self._drop_edits()
        raise error

    def _drop_edits(self) -> None:
        self._edits.clear()
        self._editor.cancel()
