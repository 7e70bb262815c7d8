"""Copies of unsaved work that outlive a crash.

Each is in a folder of its own, with a lock that its window holds. A lock that can be taken marks an orphan.
"""

import shutil
import sqlite3
from datetime import datetime
from pathlib import Path

from cluster_gui.workspace.project.archive import PROJECT_SUFFIX


class Recovery:
    def __init__(self, folder: Path) -> None:
        self.path = folder / f"work{PROJECT_SUFFIX}"
        self._lock: sqlite3.Connection | None = None

    def claim(self) -> bool:
        """Take the folder. False if another window has it, or if it cannot be written to."""
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            if self._lock is None:
                # The one lock of the standard library that every system frees when its process dies.
                self._lock = sqlite3.connect(self.path.with_name("lock"), timeout=0)
                self._lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
        except (OSError, sqlite3.Error):
            self.release()
        return self._lock is not None

    @property
    def written(self) -> datetime:
        return datetime.fromtimestamp(self.path.stat().st_mtime)

    def release(self) -> None:
        """Leave it for another time."""
        if self._lock:
            self._lock.close()
        self._lock = None

    def discard(self) -> None:
        if self._lock:
            self.release()
            shutil.rmtree(self.path.parent, ignore_errors=True)


def orphans(root: Path) -> list[Recovery]:
    """The copies that crashed windows have left, claimed, oldest first."""
    claimed = [recovery for recovery in map(Recovery, list(root.glob("*/"))) if recovery.claim()]
    for recovery in claimed:
        if not recovery.path.exists():  # Its first copy was never finished.
            recovery.discard()
    return sorted((each for each in claimed if each.path.exists()), key=lambda each: each.written)
