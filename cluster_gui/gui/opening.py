"""Getting data into the window: files, drops, the clipboard, examples and generators."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QFileDialog, QWidget

from cluster_gui.charts.images import as_pillow
from cluster_gui.core.errors import UserError
from cluster_gui.core.table import Layout, Measure, ReadOptions, Role, Table
from cluster_gui.core.text import tr
from cluster_gui.data.projection import axis_choices
from cluster_gui.data.sequences import is_sequence
from cluster_gui.files.reading import SUFFIXES, AmbiguousTable, read_table, read_text
from cluster_gui.files.reading.pictures import check_picture, picture_table
from cluster_gui.gui.dialogs.file_labels import label_next_file_dialog
from cluster_gui.gui.dialogs.generate import GenerateDialog
from cluster_gui.gui.dialogs.import_options import ImportDialog
from cluster_gui.gui.projects import Projects
from cluster_gui.gui.settings import last_folder, remember_file
from cluster_gui.workspace.document import Document
from cluster_gui.workspace.edits import add_shape, blank_table
from cluster_gui.workspace.layouts import in_other_layout, other_layout, turned
from cluster_gui.workspace.project import PROJECT_SUFFIX, is_project
from cluster_gui.workspace.workspace import Tool, Workspace


def ask_table_path(window: QWidget, title: str, *, or_project: bool = False) -> Path | None:
    patterns = " ".join(f"*{suffix}" for suffix in ((*SUFFIXES, PROJECT_SUFFIX) if or_project else SUFFIXES))
    known, anything = tr("Tables and projects") if or_project else tr("Tables"), tr("All files")
    kinds = f"{known} ({patterns});;{anything} (*)"
    label_next_file_dialog(window)
    name, _ = QFileDialog.getOpenFileName(window, title, str(last_folder()), kinds)
    return Path(name) if name else None


class Opener:
    """The commands that open data. What fails to load leaves the document as it was; all can be undone."""

    def __init__(self, window: QWidget, workspace: Workspace, projects: Projects) -> None:
        self._window, self._workspace, self._projects = window, workspace, projects

    def choose_file(self, *, with_options: bool = False) -> None:
        path = ask_table_path(self._window, tr("Open"), or_project=True)
        if path and with_options and not is_project(path):
            self._ask_options(path, ReadOptions())
        elif path:
            self.open_file(path)

    def open_file(self, path: Path) -> None:
        if is_project(path):
            self._projects.open(path)
        else:
            self._read(path, ReadOptions())

    def read_again(self) -> None:
        if source := self._workspace.table.unedited_source:
            self._ask_options(source.path or source.text, source.asked)

    def open_sheet(self, sheet: str) -> None:
        if (source := self._workspace.table.source) and source.path:
            self._read(source.path, ReadOptions(sheet=sheet))

    def change_layout(self) -> None:
        """Places keep their settings, but a matrix starts afresh."""
        current = self._workspace.document
        table = current.table
        if (other := other_layout(table)) is Layout.PLACES or table.layout is Layout.PLACES:
            self._workspace.change(current.with_table(table.with_layout(other or Layout.POINTS)))
            self._workspace.set_view(x=None, y=None, z=None)
        else:
            self.load(lambda: current.opening(in_other_layout(table)))

    def transpose(self) -> None:
        current = self._workspace.document
        self.load(lambda: current.opening(turned(current.table)))

    def paste(self) -> None:
        self.open_mime(QGuiApplication.clipboard().mimeData())

    def open_mime(self, mime: QMimeData | None) -> None:
        files = [url.toLocalFile() for url in mime.urls() if url.isLocalFile()] if mime else []
        if files:
            self.open_file(Path(files[0]))
        elif mime and mime.hasImage() and re.fullmatch(r"\s*(\w+://\S+\s*)?", mime.text()):
            # Copied cells come with a picture of themselves, and a browser's picture with its address.
            image, current = QImage(mime.imageData()), self._workspace.document
            self.load(lambda: current.opening(_pasted_picture(image)))
        elif mime and (text := mime.text()).strip():
            self._read(text, ReadOptions())
        else:
            raise UserError(tr("The clipboard holds no text or picture. Copy some cells or points first."))

    def new_drawing(self) -> None:
        self._workspace.open(self._workspace.document.opening(blank_table()))
        self._workspace.set_tool(Tool.POINT)

    def generate(self) -> None:
        current = self._workspace.document
        features = [column.name for column in current.table.having(Role.FEATURE)]
        are_numbers = all(current.table.by_name[name].measure is Measure.NUMBER for name in features)
        dialog = GenerateDialog(self._window, can_add=len(features) == 2 and are_numbers)

        def accept() -> None:
            make = dialog.recipe()
            if dialog.adds.isChecked():
                self._workspace.loader.start(make, lambda made: self._append(made, features))
            else:
                self.load(lambda: current.opening(make()))

        dialog.accepted.connect(accept)
        dialog.open()

    def load(self, make: Callable[[], Document]) -> None:
        self._workspace.loader.start(make, self._show)

    def _read(self, source: Path | str, options: ReadOptions) -> None:
        """A str is pasted text."""
        current = self._workspace.document
        read = partial(read_table, source) if isinstance(source, Path) else partial(read_text, source)

        def fail(error: Exception) -> None:
            if not isinstance(error, AmbiguousTable):
                raise error
            self._ask_options(source, options, str(error))

        self._workspace.loader.start(
            lambda: current.opening(_studied(read(**vars(options)))), self._show, fail
        )

    def _ask_options(self, source: Path | str, options: ReadOptions, problem: str = "") -> None:
        dialog = ImportDialog(source, options, problem, self._window)
        dialog.accepted.connect(lambda: self._read(source, dialog.options()))
        dialog.open()

    def _append(self, made: Table, features: list[str]) -> None:
        self._workspace.edit_table(lambda document: add_shape(document.table, made, features))

    def _show(self, document: Document) -> None:
        self._workspace.open(document)
        if (source := document.table.source) and source.path:
            remember_file(source.path)


def _studied(table: Table) -> Table:
    """With what the window first asks about it worked out and remembered, which is slow on a wide table."""
    is_sequence(table)
    axis_choices(table)
    _ = table.by_name, table.has_categories
    return table


def _pasted_picture(image: QImage) -> Table:
    check_picture(image.height(), image.width(), 3)
    pixels = np.asarray(as_pillow(image, "RGBA"))
    return replace(picture_table(pixels[:, :, :3], pixels[:, :, 3] > 0), title=tr("Pasted picture"))
