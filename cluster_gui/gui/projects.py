"""Saving and opening projects, and seeing to it that no work is lost unasked."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QMessageBox

from cluster_gui.charts.figure import Limits
from cluster_gui.core.errors import UserError
from cluster_gui.core.text import tr
from cluster_gui.gui.bridge import Worker
from cluster_gui.gui.controller import Tool
from cluster_gui.gui.dialogs.messages import report_error
from cluster_gui.gui.recovery import Recovery, orphans
from cluster_gui.gui.settings import remember_file
from cluster_gui.workspace.project import PROJECT_SUFFIX, Project, load_project, save_project
from cluster_gui.workspace.unsaved import NOTHING, Baseline

if TYPE_CHECKING:
    from cluster_gui.gui.window import MainWindow

Role = QMessageBox.ButtonRole
Answers = list[tuple[str, Role, Callable[[], object]]]

_COPY_MS = 1500  # From a change to its recovery copy.
_CELLS_PER_MS = 500  # A large table is copied less often.


@dataclass(eq=False)
class _Work:
    """One opened table, with all that was edited from it."""

    baseline: Baseline
    path: Path | None = None
    unsaved: Project | None = None
    recovery: Recovery = field(default_factory=Recovery)
    copied: Project | None = None  # What the recovery file holds.


class Projects(QObject):
    """Opening asks nothing, as it can be undone. Work that it leaves behind is asked about on closing."""

    changed = Signal()

    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window, self._controller = window, window.controller
        self._works: dict[object, _Work] = {}  # By lineage.
        self._shown: _Work | None = None
        self._orphans: list[Recovery] = []
        self._copier, self._recoverer = Worker(self), Worker(self)
        self._copy_timer = QTimer(self, singleShot=True)
        self._copy_timer.timeout.connect(self._copy)
        controller = self._controller
        for signal in (
            controller.document_changed,
            controller.result_changed,
            controller.view_changed,
            controller.runs_changed,
        ):
            signal.connect(self._follow)

    @property
    def title(self) -> str:
        work = self._works.get(self._controller.document.lineage)
        name = work.path.name if work and work.path else self._controller.document.table.title
        return name + "*" * bool(work and work.unsaved)

    def open(self, path: Path) -> None:
        def show(project: Project) -> None:
            self._show(project, _Work(Baseline.of(project, is_saved=True), path.absolute()))
            remember_file(path)

        self._controller.loader.start(partial(load_project, path), show)

    def save(self, then: Callable[[], object] | None = None) -> None:
        if path := self._work().path:
            self._save_to(path, then)
        else:
            self.save_as(then)

    def save_as(self, then: Callable[[], object] | None = None) -> None:
        kinds = {PROJECT_SUFFIX: tr("Cluster Workbench project")}
        if path := self._window.exporter.ask_path(tr("Save project"), "", kinds):
            self._save_to(path, then)

    def may_close(self) -> bool:
        """If not, the user is asked about each piece of unsaved work, after which the window closes."""
        unsaved = [work for work in (self._work(), *reversed(self._works.values())) if work.unsaved]
        if not unsaved:
            return True
        work, others = unsaved[0], len(set(unsaved)) - 1
        if work is not self._work() and work.unsaved:
            self._show(work.unsaved, work)

        def discard(*works: _Work) -> None:
            for each in works:
                each.unsaved = None
                each.recovery.discard()
                each.baseline = Baseline.of(self._project(), is_saved=False) if each is work else NOTHING
            self._close()

        answers: Answers = [
            (tr("Save"), Role.AcceptRole, partial(self.save, self._close)),
            (tr("Don't save"), Role.DestructiveRole, partial(discard, work)),
        ]
        if others:
            answers.append(
                (
                    tr("Discard all {count}", count=others + 1),
                    Role.DestructiveRole,
                    partial(discard, *unsaved),
                )
            )
        self._ask(
            tr("Save “{name}” before closing?", name=self.title.removesuffix("*")),
            tr("A project keeps the points, settings, results and cluster names."),
            [*answers, (tr("Cancel"), Role.RejectRole, lambda: None)],
        )
        return False

    def offer_recovery(self) -> None:
        self._orphans += orphans()
        self._offer_next()

    def shut_down(self) -> None:
        self._copy_timer.stop()
        for work in self._works.values():
            work.recovery.discard()
        for recovery in self._orphans:
            recovery.release()

    def _project(self) -> Project:
        controller, canvas = self._controller, self._window.workbench.plot_page.canvas
        zoom = canvas.limits if canvas.shows(controller.document.lineage) else None
        pinned = controller.runs.pinned(controller.document)
        return Project(controller.document, controller.view, controller.clustering, zoom, pinned)

    def _work(self) -> _Work:
        lineage = self._controller.document.lineage
        if lineage not in self._works:
            self._works[lineage] = _Work(Baseline.of(self._project(), is_saved=False))
        return self._works[lineage]

    def _follow(self) -> None:
        work, project = self._work(), self._project()
        opened = self._shown is not work and not self._controller.history.can_redo
        if opened and self._shown and (left := self._shown.unsaved):
            self._controller.said.emit(
                tr("“{name}” is not saved. Undo brings it back.", name=left.document.table.title)
            )
        self._shown = work
        work.unsaved = project if work.baseline.lacks(project) else None
        if not work.unsaved:
            work.copied = None
            work.recovery.discard()
        self._schedule_copy()
        self.changed.emit()

    def _show(self, project: Project, work: _Work) -> None:
        lineage = project.document.lineage
        if lineage not in self._works:
            self._works[lineage] = work
            self._controller.runs.restore(project.pinned)
        self._window.workbench.plot_page.canvas.awaited_zoom = (
            (lineage, Limits(*project.zoom)) if project.zoom else None
        )
        self._controller.open(project.document, project.view, project.clustering)
        self._controller.set_tool(Tool.MOVE)
        if project.lost_results:
            message = tr(
                "This version cannot use a result stored in the project. "
                "The data and settings are intact, so it can be run again."
            )
            report_error(self._window, UserError(message))

    def _save_to(self, path: Path, then: Callable[[], object] | None) -> None:
        work, project = self._work(), self._project()

        def saved(_: None) -> None:
            work.baseline, work.path = Baseline.of(project, is_saved=True), path
            if work.unsaved and not work.baseline.lacks(work.unsaved):  # It may no longer be on screen.
                work.unsaved = work.copied = None
                work.recovery.discard()
            self._follow()
            remember_file(path)
            self._controller.said.emit(tr("Saved {path}", path=path))
            if then:
                then()

        self._window.exporter.run(
            tr("Saving “{name}”…", name=path.name), partial(save_project, project, path), saved
        )

    def _close(self) -> None:
        QTimer.singleShot(0, self, self._window.close)  # Once the progress dialog has gone.

    def _uncopied(self) -> list[tuple[_Work, Project]]:
        return [
            (work, work.unsaved)
            for work in self._works.values()
            if work.unsaved and work.unsaved is not work.copied
        ]

    def _schedule_copy(self) -> None:
        if not (self._copy_timer.isActive() or self._copier.busy) and (waiting := self._uncopied()):
            table = waiting[0][1].document.table
            self._copy_timer.start(_COPY_MS + len(table) * len(table.columns) // _CELLS_PER_MS)

    def _copy(self) -> None:
        if not (waiting := self._uncopied()):
            return
        work, project = waiting[0]
        work.copied = project

        def ended(error: Exception | None) -> None:
            if error and work.unsaved:
                self._controller.said.emit(tr("No recovery copy could be kept. Save your work."))
            self._schedule_copy()

        if work.recovery.claim():
            self._copier.start(partial(save_project, project, work.recovery.path), ended, ended)
        else:
            ended(OSError())

    def _offer_next(self) -> None:
        if not self._orphans:
            return
        recovery = self._orphans[0]

        def settle(act: Callable[[], object]) -> None:
            self._orphans.remove(recovery)
            act()
            self._offer_next()

        def offer(project: Project) -> None:
            recover = partial(self._show, project, _Work(NOTHING, recovery=recovery))
            self._ask(
                tr("Recover “{name}”?", name=project.document.table.title),
                tr(
                    "Cluster Workbench ended before it was saved. "
                    "A copy with {count} {count:row|rows} was kept at {time}.",
                    count=len(project.document.table),
                    time=recovery.written.strftime("%Y-%m-%d %H:%M"),
                ),
                [
                    (tr("Recover"), Role.AcceptRole, partial(settle, recover)),
                    (tr("Discard"), Role.DestructiveRole, partial(settle, recovery.discard)),
                    (tr("Not now"), Role.RejectRole, partial(settle, recovery.release)),
                ],
            )

        def fail(error: Exception) -> None:
            self._ask(
                tr("Unsaved work was found, but it cannot be opened."),
                str(error),
                [
                    (tr("Not now"), Role.RejectRole, partial(settle, recovery.release)),
                    (tr("Discard"), Role.DestructiveRole, partial(settle, recovery.discard)),
                ],
            )

        self._recoverer.start(partial(load_project, recovery.path), offer, fail)

    def _ask(self, question: str, detail: str, answers: Answers) -> None:
        """The first answer is the default, and Escape gives the one that rejects."""
        box = QMessageBox(QMessageBox.Icon.Question, tr("Cluster Workbench"), "", parent=self._window)
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setText(f"{question}\n\n{detail}")
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        buttons = [box.addButton(text, role) for text, role, _ in answers]
        box.setDefaultButton(buttons[0])
        acts = {button.text(): act for button, (_, _, act) in zip(buttons, answers, strict=True)}
        box.buttonClicked.connect(lambda button: QTimer.singleShot(0, self, acts[button.text()]))
        box.open()
