"""The questions about saving, closing and recovering work."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer

from cluster_gui.core.errors import UserError
from cluster_gui.core.text import tr
from cluster_gui.gui.bridge import worker_of
from cluster_gui.gui.dialogs.messages import ButtonRole, Reply, ask, report_error
from cluster_gui.gui.dialogs.saving import Exporter
from cluster_gui.gui.settings import remember_file
from cluster_gui.workspace.keeping import NOTHING, FileChanged, Work, read_work, write_work
from cluster_gui.workspace.project.archive import PROJECT_SUFFIX
from cluster_gui.workspace.project.contents import Project, load_project
from cluster_gui.workspace.recovery import Recovery, orphans

Then = Callable[[], object]


class Projects:
    def __init__(self, exporter: Exporter) -> None:
        self._exporter, self._window, self._workspace = exporter, exporter.window, exporter.workspace
        self._keeper = exporter.workspace.keeper
        self._orphans: list[Recovery] = []
        self._recoverer = worker_of(exporter.window)

    def open(self, path: Path) -> None:
        def show(opened: tuple[Project, Work]) -> None:
            self._show(*opened)
            remember_file(path)

        self._workspace.loader.start(partial(read_work, path), show)

    def save(self, then: Then = lambda: None) -> None:
        work = self._keeper.shown
        if work.path:
            self._save_to(work.path, work.stamp, then)
        else:
            self.save_as(then)

    def save_as(self, then: Then = lambda: None) -> None:
        kinds = {PROJECT_SUFFIX: tr("Cluster Workbench project")}
        if path := self._exporter.ask_path(tr("Save project"), "", kinds):
            self._save_to(path, None, then)

    def may_close(self) -> bool:
        """Whether all work is saved. If not, the user is asked about each piece, and the window closes."""
        if not (unsaved := self._keeper.unsaved):
            return True
        if unsaved[0] is not self._keeper.shown and unsaved[0].unsaved:
            self._show(unsaved[0].unsaved, unsaved[0])

        def close(*given_up: Work) -> None:
            self._keeper.give_up(*given_up)
            QTimer.singleShot(0, self._window, self._window.close)  # Once the progress dialog has gone.

        replies: list[Reply] = [
            (tr("Save"), ButtonRole.AcceptRole, partial(self.save, close)),
            (tr("Don't save"), ButtonRole.DestructiveRole, partial(close, unsaved[0])),
        ]
        if len(unsaved) > 1:
            everything = tr("Discard all {count}", count=len(unsaved))
            replies.append((everything, ButtonRole.DestructiveRole, partial(close, *unsaved)))
        question = tr("Save “{name}” before closing?", name=self._keeper.name)
        detail = tr("A project keeps the points, settings, results and cluster names.")
        ask(self._window, question, detail, *replies, _cancel())
        return False

    def offer_recovery(self) -> None:
        self._orphans += orphans(self._keeper.folder)
        self._offer_next()

    def shut_down(self) -> None:
        for recovery in self._orphans:
            recovery.release()

    def _show(self, project: Project, work: Work) -> None:
        self._workspace.open_project(project, work)
        if project.lost_results:
            message = tr(
                "This version cannot use a result stored in the project. "
                "The data and settings are intact, so it can be run again."
            )
            report_error(self._window, UserError(message))

    def _save_to(self, path: Path, known: bytes | None, then: Then) -> None:
        project = self._workspace.project

        def saved(stamp: bytes | None) -> None:
            self._keeper.note_saved(project, path, stamp)
            remember_file(path)
            then()

        def fail(error: Exception) -> None:
            if not isinstance(error, FileChanged):
                raise error
            ask(
                self._window,
                tr("“{name}” has changed since this work was opened or last saved.", name=path.name),
                tr("Replacing it would lose what was saved there since. Choose another name to keep both."),
                (tr("Save as…"), ButtonRole.AcceptRole, partial(self.save_as, then)),
                (tr("Replace"), ButtonRole.DestructiveRole, partial(self._save_to, path, None, then)),
                _cancel(),
            )

        self._exporter.write(path, partial(write_work, project, known=known), saved, fail)

    def _offer_next(self) -> None:
        if not self._orphans:
            return
        recovery = self._orphans[0]

        def settle(act: Then) -> None:
            self._orphans.remove(recovery)
            act()
            self._offer_next()

        discard = tr("Discard"), ButtonRole.DestructiveRole, partial(settle, recovery.discard)
        put_off = tr("Not now"), ButtonRole.RejectRole, partial(settle, recovery.release)

        def offer(project: Project) -> None:
            show = partial(self._show, project, Work(NOTHING, recovery=recovery))
            recover = tr("Recover"), ButtonRole.AcceptRole, partial(settle, show)
            question = tr("Recover “{name}”?", name=project.document.table.title)
            detail = tr(
                "Cluster Workbench ended before it was saved. "
                "A copy with {count} {count:row|rows} was kept at {time}.",
                count=len(project.document.table),
                time=recovery.written.strftime("%Y-%m-%d %H:%M"),
            )
            ask(self._window, question, detail, recover, discard, put_off)

        def fail(error: Exception) -> None:
            problem = tr("Unsaved work was found, but it cannot be opened.")
            ask(self._window, problem, str(error), put_off, discard)

        self._recoverer.start(partial(load_project, recovery.path), offer, fail)


def _cancel() -> Reply:
    return tr("Cancel"), ButtonRole.RejectRole, lambda: None
