"""What every export of the window shares: asking for a file, and working with progress and Cancel."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFileDialog, QWidget

from cluster_gui.core.errors import UserError
from cluster_gui.core.text import tr
from cluster_gui.core.windows import reachable
from cluster_gui.files.saving import same_file
from cluster_gui.gui.bridge import worker_of
from cluster_gui.gui.dialogs.dialog import Dialog
from cluster_gui.gui.dialogs.file_labels import label_next_file_dialog
from cluster_gui.gui.settings import documents_folder, last_folder, settings
from cluster_gui.gui.widgets.controls import ProgressBar, label
from cluster_gui.gui.widgets.layouts import STRETCH, row
from cluster_gui.workspace.jobs import Answer
from cluster_gui.workspace.workspace import Workspace

_POLL_MS = 250
_LONGEST_STEM = 60


@dataclass(frozen=True)
class Exporter:
    window: QWidget
    workspace: Workspace

    def save(
        self, title: str, topic: object, kinds: Mapping[str, str], write: Callable[[Path], object]
    ) -> None:
        """Ask for a file, and `write` it in a worker. `kinds` names each suffix, the usual one first."""
        if path := self.ask_path(title, topic, kinds):
            self.write(path, write)

    def ask_path(
        self, title: str, topic: object, kinds: Mapping[str, object], spared: Path | None = None
    ) -> Path | None:
        """A file with one of the suffixes, but not the table's nor `spared`. `topic` ends its name."""
        table = self.workspace.table
        stem = f"{table.title.rsplit('.', 1)[0][:_LONGEST_STEM]} {topic}"
        stem = re.sub(r'[\\/:*?"<>|\s]+', " ", stem).strip()
        suffixes = {f"{name} (*{suffix})": suffix for suffix, name in kinds.items()}
        folder = Path(str(settings().value("export_folder", last_folder())))
        offered = (folder if folder.is_dir() else documents_folder()) / (stem + next(iter(kinds)))
        label_next_file_dialog(self.window)
        name, kind = QFileDialog.getSaveFileName(self.window, title, str(offered), ";;".join(suffixes))
        if not name:
            return None
        path = Path(name)
        if path.suffix.lower() not in kinds:
            path = path.with_name(path.name + suffixes.get(kind, offered.suffix))
            if reachable(path).exists():  # The dialog has not asked about this name.
                raise UserError(
                    tr("“{name}” exists. To replace it, choose it by its full name.", name=path.name)
                )
        if any(same_file(path, source) for source in (spared, table.source and table.source.path) if source):
            raise UserError(
                tr("“{name}” is the file that the data came from. Choose another name.", name=path.name)
            )
        settings().setValue("export_folder", str(path.parent))
        return path

    def write(
        self,
        path: Path,
        write: Callable[[Path], Answer],
        done: Callable[[Answer], object] = lambda _: None,
        failed: Callable[[Exception], object] | None = None,
    ) -> None:
        def written(answer: Answer) -> None:
            self.workspace.say(tr("Saved {path}", path=path))
            done(answer)

        doing = tr("Saving “{name}”…", name=path.name)
        Progress(self.window, doing).worker.start(partial(write, path), written, failed)

    def run(self, doing: str, work: Callable[[], Answer], done: Callable[[Answer], object]) -> None:
        """Do work in a worker of its own, so that nothing but Cancel stops it."""
        Progress(self.window, doing).worker.start(work, done)

    def unfinished(self) -> "Progress | None":
        return next((each for each in self.window.findChildren(Progress) if each.worker.busy), None)


class Progress(Dialog):
    """A job's progress, which appears once it has taken a moment, and goes when it is done."""

    def __init__(self, parent: QWidget, doing: str) -> None:
        super().__init__(parent, tr("Export"))
        self.setWindowModality(Qt.WindowModality.WindowModal)
        self.worker = worker_of(self, self._end_if_idle)
        self._bar = ProgressBar()
        self.cancel = self.cancel_button()
        self.cancel.setAutoDefault(False)
        self.rejected.connect(lambda: self.worker.cancel())
        self.lay_out(label(doing, wrap=True), self._bar, row(STRETCH, self.cancel))
        self.setMinimumWidth(360)
        self._poll = QTimer(self, interval=_POLL_MS)
        self._poll.timeout.connect(self._show_progress)
        self._poll.start()

    def _show_progress(self) -> None:
        self._bar.show_fraction(self.worker.progress)
        self.show()

    def _end_if_idle(self) -> None:
        if not self.worker.busy:
            self._poll.stop()
            self.hide()
            self.deleteLater()
