"""A document with its history, and the jobs that keep its result in step with it."""

from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Any

from cluster_gui.core.errors import UserError
from cluster_gui.core.parameters import Integer, Number, Parameter, Purpose
from cluster_gui.core.table import Table
from cluster_gui.core.text import Text
from cluster_gui.workspace.alternatives import chosen_clustering
from cluster_gui.workspace.clustering import Clustering, cluster_document
from cluster_gui.workspace.document import Chooser, Document
from cluster_gui.workspace.history import History
from cluster_gui.workspace.jobs import Alarm, Post, Worker
from cluster_gui.workspace.runs import Runs, same_rows
from cluster_gui.workspace.topics import Observable, Topic

Edit = Callable[[Document], Table]
_INSTANT_CELLS = 100_000  # A table this small is edited on the spot.
_GRACE_SECONDS = 0.12  # A run this quick replaces the old colors without a gray flash in between.
_CHOOSING_GRACE_SECONDS = 0.8  # Choosing the method again takes some dozens of runs.


class LiveDocument(Observable):
    """The part of a workspace that decides when to run."""

    def __init__(self, post: Post) -> None:
        super().__init__()
        self.history = History(Document())
        self.runs = Runs()
        self.runs_on_change = True
        self.problem: Text | str = ""  # Why there is no result.
        self.latest: Clustering | None = None  # Perhaps of an earlier document: it lends its colors and work.
        self.previous: Clustering | None = None  # The last result of another algorithm.
        self.runner = Worker(post, partial(self.notify, Topic.JOBS))
        self.editor = Worker(post)
        self._edits: deque[Edit] = deque()
        self._gesture: object = None
        self._dragged_to: dict[str, Any] | None = None
        self._awaiting: Callable[[Clustering], object] | None = None
        self._grace = Alarm(post, partial(self.notify, Topic.RESULT))

    @property
    def document(self) -> Document:
        return self.history.current

    @property
    def table(self) -> Table:
        return self.document.table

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

    @property
    def _is_choosing(self) -> bool:
        return self.document.chooser is Chooser.SUGGEST

    def change(self, document: Document, gesture: object = None) -> None:
        """One step of undo, unless it continues a `gesture`."""
        before = self.document
        self.history.push(document, gesture)
        self._follow(before)

    def adopt(self, document: Document, clustering: Clustering | None = None) -> None:
        """Go to a document that the user asked for. With its `clustering`, nothing needs to run."""
        if not same_rows(document, self.document):
            self._drop_edits()
        self.latest = clustering or self.latest
        self.change(document)
        if not (self.clustering or self.runner.busy or document.is_slow):
            self.run()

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
                self._grace.set(_GRACE_SECONDS)
            else:
                self.notify(Topic.RESULT)

    def set_runs_on_change(self, enabled: bool) -> None:
        self.runs_on_change = enabled
        if enabled and not self.clustering:
            self._follow(self.document)

    def run(self) -> None:
        if len(self.table):
            self.problem = ""
            work = chosen_clustering if self._is_choosing else cluster_document
            self.runner.start(partial(work, self.document, self.latest), self._take, self._fail)
            is_choosing_again = (
                self._is_choosing and self.latest and self.latest.document.lineage is self.document.lineage
            )
            if not self.dragging:
                self._grace.set(_CHOOSING_GRACE_SECONDS if is_choosing_again else _GRACE_SECONDS)

    def with_result(self, use: Callable[[Clustering], object]) -> None:
        """Use the result at once, or when the run in hand ends, unless the document changes first."""
        if self.clustering:
            use(self.clustering)
        elif self.runner.busy:
            self._awaiting = use

    def restate_problem(self) -> None:
        """Run again if the last run was refused, since a refusal keeps the language that it was raised in."""
        if self.problem and isinstance(self.problem, str):
            self.run()

    def cancel(self) -> None:
        if self.runner.busy:
            self.runner.cancel()
            self._settle("" if self.clustering else Text("Canceled. Press Run to start again."))

    def _travel(self, move: Callable[[], None]) -> None:
        before = self.document
        self._drop_edits()
        move()
        self._follow(before)

    def _follow(self, before: Document) -> None:
        self.runner.cancel()
        self.problem = ""
        self._awaiting = None
        if self.latest and self.latest.serves(self.document) and not self._is_choosing:
            self.latest = self.latest.renamed(self.document)
        elif reason := self._reason_to_wait():
            self.problem = reason
        else:
            self.run()
        self.notify(Topic.DOCUMENT)
        if not self.runner.busy:
            self._settle(self.problem)

    def _reason_to_wait(self) -> Text | None:
        document, latest = self.document, self.latest
        wanted = self.runs_on_change or self.dragging or not len(self.table)
        reuses_work = (
            latest
            and latest.document.prepares_like(document)
            and document.algorithm.shares_work_with(latest.document.algorithm)
        )
        if not (wanted and reuses_work) and document.is_slow:
            minutes = max(1, round(document.expected_seconds / 60))
            return Text(
                "This may take about {minutes} {minutes:minute|minutes}. Press Run to start.", minutes=minutes
            )
        return None if wanted else Text("Press Run to cluster.")

    def _take(self, clustering: Clustering) -> None:
        if self.latest and type(self.latest.result.algorithm) is not type(clustering.result.algorithm):
            self.previous = self.latest
        self.latest = clustering
        if self._is_choosing:
            self.history.amend(clustering.document)
            self.notify(Topic.DOCUMENT)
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
        use, self._awaiting = self._awaiting, None
        if self.clustering:
            self.runs.record(self.clustering, self.history.gesture)
        self.notify(Topic.RESULT)
        if use and self.clustering:
            use(self.clustering)

    def _apply_drag(self) -> None:
        values, self._dragged_to = self._dragged_to, None
        declared = self.document.algorithm.parameters()
        if not values or not values.keys() <= declared.keys():
            return
        values = {name: within_range(declared[name], value) for name, value in values.items()}
        if None not in values.values():
            self.set_values(values, self._gesture)

    def set_values(self, values: dict[str, Any], gesture: object = None) -> None:
        """Set parameters of the algorithm. Values that it has already make no step of undo."""
        document = self.document.with_values(**values)
        if document.algorithm != self.document.algorithm:
            self.change(document.with_values(**self._estimates_to_keep(document, values)), gesture)

    def _estimates_to_keep(self, changed: Document, values: dict[str, Any]) -> dict[str, float]:
        """Those that would jump to a default, as MinPts on a large table when the radius is dragged."""
        estimates = self.clustering.result.model.estimates if self.clustering else {}
        settled = {*values, changed.algorithm.name_for(Purpose.CLUSTER_COUNT)}
        return {
            name: estimates[name]
            for name, implied in changed.algorithm.implied().items()
            if name not in settled and estimates.get(name, implied) != implied
        }

    def set_preparation(self, **values: Any) -> None:
        self.change(self.document.with_preparation(**values))

    def _apply_next_edit(self) -> None:
        edit, document = self._edits[0], self.document
        if len(self.table) * len(self.table.columns) > _INSTANT_CELLS:
            self.editor.start(partial(edit, document), partial(self._take_edit, document), self._fail_edit)
            return
        try:
            table = edit(document)
        except Exception as error:
            self._fail_edit(error)
        else:
            self._take_edit(document, table)

    def _take_edit(self, edited: Document, table: Table) -> None:
        if edited.table is self.table:  # Otherwise a role changed meanwhile, and the edit is redone.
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
        self.editor.cancel()


def within_range(parameter: Parameter, value: float) -> float | None:
    """The nearest value that the parameter takes; None at or below a minimum that it excludes."""
    if isinstance(parameter, Number) and parameter.above_minimum and value <= parameter.minimum:
        return None
    assert isinstance(parameter, Integer | Number)
    return min(max(value, parameter.minimum), parameter.maximum)
