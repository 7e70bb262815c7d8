"""Seeing to it that no work is lost: what is saved where, what is unsaved, and its recovery copies."""

import hashlib
import os
import secrets
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Self
from weakref import WeakKeyDictionary, ref

from cluster_gui.core.table import Table
from cluster_gui.core.text import tr
from cluster_gui.core.windows import reachable
from cluster_gui.workspace.document import Document
from cluster_gui.workspace.jobs import Alarm, Post, Worker
from cluster_gui.workspace.project import Project
from cluster_gui.workspace.project.contents import load_project, save_project
from cluster_gui.workspace.recovery import Recovery

_COPY_SECONDS = 1.5  # From a change to its recovery copy.
_CELLS_PER_SECOND = 500_000  # A large table is copied less often.
_STAMP_BYTES = 2**16  # A project ends in the checksums of all its parts, so its end tells it from any other.


@dataclass(frozen=True)
class Baseline:
    """How some data was when it was opened or last saved. It keeps no table alive."""

    state: tuple[object, ...]
    is_saved: bool

    @classmethod
    def of(cls, project: Project, *, is_saved: bool) -> Self:
        document = project.document
        state: tuple[object, ...] = (
            _same_cells(document.table),
            # What the Data tab holds is work too, unlike the few choices beside it.
            replace(document.preparation, scale="none", missing="drop", row_order=0, signed=False),
            {slot: name.text for slot, name in document.names.items()},
            [
                (_Same(run.document.table), run.document.preparation, run.document.algorithm)
                for run in project.pinned
            ],
        )
        if is_saved:  # In a project, the settings are part of the work.
            roles = [
                (column.name, column.role, column.measure, column.order) for column in document.table.columns
            ]
            state += (roles, document.table.feature_order, document.preparation, document.algorithm)
        return cls(state, is_saved)

    def lacks(self, project: Project) -> bool:
        return len(project.document.table) > 0 and self != self.of(project, is_saved=self.is_saved)


NOTHING = Baseline((), False)  # For work that is in no file, such as what was recovered.


class _Same:
    """Equal to another for the very same objects, while those live."""

    def __init__(self, *values: object) -> None:
        self.refs = list(map(ref, values))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, _Same) or len(self.refs) != len(other.refs):
            return False
        return all(this() is that() is not None for this, that in zip(self.refs, other.refs, strict=True))


_cells: WeakKeyDictionary[Table, _Same] = WeakKeyDictionary()


def _same_cells(table: Table) -> _Same:
    """Remembered, as every change asks, and a table may have thousands of columns."""
    if table not in _cells:
        _cells[table] = _Same(*(column.values for column in table.columns))
    return _cells[table]


class FileChanged(Exception):
    """A project's file is not the one that its work was read from or written to."""


@dataclass(eq=False)
class Work:
    """One opened table, with all that was edited from it."""

    baseline: Baseline
    path: Path | None = None
    stamp: bytes | None = None  # Of the file, when this work was last read from it or written to it.
    unsaved: Project | None = None
    recovery: Recovery | None = None
    is_copied: bool = False  # Whether the recovery file holds what is unsaved.

    def forget_changes(self) -> None:
        self.unsaved = None
        if self.recovery:
            self.recovery.discard()


def read_work(path: Path) -> tuple[Project, Work]:
    """A saved project, and its record. For workers."""
    stamp = _stamp(path)  # First, so that a change during the reading counts as one after it.
    project = load_project(path)
    return project, Work(Baseline.of(project, is_saved=True), path.absolute(), stamp)


def write_work(project: Project, path: Path, known: bytes | None) -> bytes | None:
    """Save a project and return the file's stamp. For workers.

    It replaces only the file with the `known` stamp, or else the one that is there as it starts.
    """
    expected, written = known or _stamp(path), None

    def approve(new_file: Path) -> None:
        nonlocal written
        written = _stamp(new_file)
        if _stamp(path) not in (None, expected):
            raise FileChanged

    save_project(project, path, approve=approve)
    return written


def _stamp(path: Path) -> bytes | None:
    """What tells one version of a project's file from another, whatever their times; None if it is gone."""
    with suppress(OSError):
        if reachable(path).is_file():
            with reachable(path).open("rb") as file:
                file.seek(max(0, (size := file.seek(0, os.SEEK_END)) - _STAMP_BYTES))
                return b"%d:" % size + hashlib.sha256(file.read()).digest()
    return None


class Keeper:
    """The record of every work that was open. Opening asks nothing, so some may be unsaved and not shown."""

    def __init__(
        self, post: Post, folder: Path, say: Callable[[str], object], changed: Callable[[], object]
    ) -> None:
        self.folder = folder  # Of the recovery copies.
        self.shown = Work(NOTHING)
        self._say, self._changed = say, changed
        self._works: dict[object, Work] = {}  # By lineage.
        self._project = Project(Document())
        self._copier = Worker(post)
        self._copy_due = Alarm(post, self._copy)

    @property
    def name(self) -> str:
        return self.shown.path.name if self.shown.path else self._project.document.table.title

    @property
    def unsaved(self) -> list[Work]:
        """The shown one first, then the latest."""
        return [work for work in dict.fromkeys([self.shown, *reversed(self._works.values())]) if work.unsaved]

    def admit(self, project: Project, work: Work) -> bool:
        """Record the work that a project belongs to. False if it is known already."""
        is_new = project.document.lineage not in self._works
        self._works.setdefault(project.document.lineage, work)
        return is_new

    def follow(self, project: Project, *, is_newest: bool = False) -> None:
        """Take note of the project on show, which `is_newest` unless undo led to it."""
        self.admit(project, Work(Baseline.of(project, is_saved=False)))
        left, work = self.shown, self._works[project.document.lineage]
        if is_newest and left is not work and left.unsaved:
            self._say(
                tr("“{name}” is not saved. Undo brings it back.", name=left.unsaved.document.table.title)
            )
        self.shown, self._project = work, project
        if not work.baseline.lacks(project):
            work.forget_changes()
        elif project is not work.unsaved:
            work.unsaved, work.is_copied = project, False
        self._schedule_copy()
        self._changed()

    def note_saved(self, project: Project, path: Path, stamp: bytes | None) -> None:
        work = self._works[project.document.lineage]
        work.baseline = Baseline.of(project, is_saved=True)
        work.path, work.stamp = path, stamp
        if work.unsaved and not work.baseline.lacks(work.unsaved):  # It may no longer be on show.
            work.forget_changes()
        self.follow(self._project)

    def give_up(self, *works: Work) -> None:
        """Let the changes to these works go unsaved."""
        for work in works:
            work.forget_changes()
            work.baseline = Baseline.of(self._project, is_saved=False) if work is self.shown else NOTHING

    def shut_down(self) -> None:
        self._copy_due.stop()
        for work in self._works.values():
            work.forget_changes()

    def _uncopied(self) -> Work | None:
        return next((work for work in self.unsaved if not work.is_copied), None)

    def _schedule_copy(self) -> None:
        if not self._copier.busy and (work := self._uncopied()) and work.unsaved:
            table = work.unsaved.document.table
            self._copy_due.set(_COPY_SECONDS + len(table) * len(table.columns) / _CELLS_PER_SECOND)

    def _copy(self) -> None:
        if not ((work := self._uncopied()) and work.unsaved):
            return
        work.is_copied = True
        work.recovery = work.recovery or Recovery(self.folder / secrets.token_hex(8))

        def ended(error: Exception | None) -> None:
            if error and work.unsaved:
                self._say(tr("No recovery copy could be kept. Save your work."))
            self._schedule_copy()

        if work.recovery.claim():
            copy = partial(save_project, work.unsaved, work.recovery.path, portable=False)
            self._copier.start(copy, ended, ended)
        else:
            ended(OSError())
