"""What every export of the window shares: asking for a file, and working with progress and Cancel."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtWidgets import QDialog, QFileDialog, QPushButton, QWidget

from cluster_gui.core.errors import UserError
from cluster_gui.core.text import tr
from cluster_gui.files.saving import same_file
from cluster_gui.gui.bridge import Worker
from cluster_gui.gui.controller import Controller
from cluster_gui.gui.settings import last_folder, settings
from cluster_gui.gui.widgets.controls import STRETCH, ProgressBar, column, label, row

Answer = TypeVar("Answer")

_POLL_MS = 250
_LONGEST_STEM = 60


class Exporter(QObject):
    def __init__(self, window: QWidget, controller: Controller) -> None:
        super().__init__(window)
        self.window, self.controller = window, controller
        self._sources: dict[object, Path] = {}  # By lineage, as an edited table no longer names its file.
        controller.document_changed.connect(self._note_source)

    def _note_source(self) -> None:
        document = self.controller.document
        if document.table.source and document.table.source.path:
            self._sources[document.lineage] = document.table.source.path

    def save(
        self, title: str, topic: object, kinds: Mapping[str, str], write: Callable[[Path], object]
    ) -> None:
        """Ask for a file, and `write` it in a worker. `kinds` names each suffix, the usual one first."""
        if path := self.ask_path(title, topic, kinds):
            self.write(path, write)

    def ask_path(self, title: str, topic: object, kinds: Mapping[str, str]) -> Path | None:
        """The name offered is the table's, followed by `topic`. The answer has one of the suffixes."""
        table = self.controller.document.table
        stem = re.sub(
            r'[\\/:*?"<>|\s]+', " ", f"{table.title.rsplit('.', 1)[0][:_LONGEST_STEM]} {topic}"
        ).strip()
        suffixes = {f"{name} (*{suffix})": suffix for suffix, name in kinds.items()}
        folder = Path(str(settings().value("export_folder", last_folder())))
        offered = (folder if folder.is_dir() else Path.home()) / (stem + next(iter(kinds)))
        name, kind = QFileDialog.getSaveFileName(self.window, title, str(offered), ";;".join(suffixes))
        if not name:
            return None
        path = Path(name)
        if path.suffix.lower() not in kinds:
            path = path.with_name(path.name + suffixes.get(kind, offered.suffix))
            if path.exists():  # The dialog has not asked about this name.
                raise UserError(
                    tr("“{name}” exists. To replace it, choose it by its full name.", name=path.name)
                )
        if (source := self._sources.get(self.controller.document.lineage)) and same_file(path, source):
            raise UserError(
                tr("“{name}” is the file that the data came from. Choose another name.", name=path.name)
            )
        settings().setValue("export_folder", str(path.parent))
        return path

    def write(self, path: Path, write: Callable[[Path], object]) -> None:
        self.run(
            tr("Saving “{name}”…", name=path.name),
            lambda: write(path),
            lambda _: self.controller.said.emit(tr("Saved {path}", path=path)),
        )

    def run(self, doing: str, work: Callable[[], Answer], done: Callable[[Answer], object]) -> None:
        """Each export has a worker of its own, so that nothing but Cancel stops it."""
        Progress(self.window, doing).worker.start(work, done)

    def unfinished(self) -> "Progress | None":
        return next((each for each in self.window.findChildren(Progress) if each.worker.busy), None)


class Progress(QDialog):
    """Appears once its worker has taken a moment, and goes when it is done."""

    def __init__(self, parent: QWidget, doing: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Export"))
        self.setWindowModality(Qt.WindowModality.WindowModal)
        self.worker = Worker(self)
        self._bar = ProgressBar()
        self.cancel = QPushButton(tr("Cancel"), autoDefault=False)
        self.cancel.clicked.connect(self.reject)
        self.rejected.connect(self.worker.cancel)
        self.worker.busy_changed.connect(self._end_if_idle)
        self.setLayout(
            column(
                label(doing, wrap=True),
                self._bar,
                row(STRETCH, self.cancel),
                margins=(16, 16, 16, 14),
                spacing=12,
            )
        )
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
