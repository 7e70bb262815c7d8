"""Asking for a report's format, language and title, and then saving it."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QDialog, QFormLayout, QLineEdit, QPushButton

from cluster_gui.charts.illustrations import save_report
from cluster_gui.core.text import LANGUAGES, Text, language, speaking, tr
from cluster_gui.data.dataset import TABLE_ROWS
from cluster_gui.gui.dialogs.saving import Exporter
from cluster_gui.gui.widgets.controls import STRETCH, Picker, column, label, row
from cluster_gui.summary.solution import has_worked_solution
from cluster_gui.workspace.clustering import Clustering

_KINDS = {".docx": Text("Word document"), ".html": Text("Web page")}
_EXERCISE_ROWS = 20  # With more, a worked solution runs to dozens of pages.


class ReportDialog(QDialog):
    def __init__(self, exporter: Exporter, clustering: Clustering) -> None:
        super().__init__(exporter.window)
        self._exporter, self._clustering, self._view = exporter, clustering, exporter.controller.view
        self.setWindowTitle(tr("Export report"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.kind, self.language = (
            Picker(tr("Format"), lambda _: None),
            Picker(tr("Language"), lambda _: None),
        )
        self.kind.offer(_KINDS.items(), ".docx")
        self.language.offer(LANGUAGES.items(), language())
        self.title = QLineEdit(placeholderText=tr("Auto"))
        self.title.setAccessibleName(tr("Title"))
        self.worked = QCheckBox(tr("Worked solution, step by step (up to {count} rows)", count=TABLE_ROWS))
        self.worked.setEnabled(has_worked_solution(clustering))
        is_exercise = len(clustering.result.data) <= _EXERCISE_ROWS or exporter.controller.scene is not None
        self.worked.setChecked(self.worked.isEnabled() and is_exercise)
        form = QFormLayout(horizontalSpacing=12, verticalSpacing=7)
        for field in (self.kind, self.language, self.title):
            form.addRow(field.accessibleName(), field)
        self.save, cancel = QPushButton(tr("Save…")), QPushButton(tr("Cancel"))
        self.save.clicked.connect(self._save)
        cancel.clicked.connect(self.reject)
        about = label(
            tr("The data, the method, figures, clusters and indices, in one file."), "muted", wrap=True
        )
        buttons = row(STRETCH, self.save, cancel)
        self.setLayout(column(about, form, self.worked, buttons, margins=(16, 16, 16, 14), spacing=12))
        self.save.setDefault(True)
        self.setMinimumWidth(440)

    def _save(self) -> None:
        clustering, view, code = self._clustering, self._view, self.language.currentData()
        title, worked = self.title.text().strip(), self.worked.isChecked()

        def write(path: Path) -> None:
            with speaking(code):
                save_report(path, clustering, view, title=title, worked=worked)

        kinds = {suffix: str(_KINDS[suffix]) for suffix in (self.kind.currentData(), *_KINDS)}
        if path := self._exporter.ask_path(tr("Export report"), tr("Report"), kinds):
            self.accept()
            self._exporter.write(path, write)
