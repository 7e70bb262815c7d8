"""Asking for a report's format, language and title, and then saving it."""

from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QLineEdit

from cluster_gui.charts.illustrations import save_report
from cluster_gui.core.text import LANGUAGES, Text, language, speaking, tr
from cluster_gui.data.dataset import TABLE_ROWS
from cluster_gui.gui.dialogs.dialog import Dialog
from cluster_gui.gui.dialogs.saving import Exporter
from cluster_gui.gui.widgets.controls import Picker, hint_label, named, push_button
from cluster_gui.gui.widgets.layouts import STRETCH, form, row
from cluster_gui.summary.solution import has_worked_solution
from cluster_gui.workspace.clustering import Clustering

_KINDS = {".docx": Text("Word document"), ".html": Text("Web page")}
_EXERCISE_ROWS = 20  # With more, a worked solution runs to dozens of pages.


class ReportDialog(Dialog):
    def __init__(self, exporter: Exporter, clustering: Clustering) -> None:
        super().__init__(exporter.window, tr("Export report"))
        self._exporter, self._clustering, self._view = exporter, clustering, exporter.workspace.view
        self.kind, self.language = Picker(tr("Format")), Picker(tr("Language"))
        self.kind.offer(_KINDS.items(), ".docx")
        self.language.offer(LANGUAGES.items(), language())
        self.title = named(QLineEdit(placeholderText=tr("Auto")), tr("Title"))
        self.worked = QCheckBox(tr("Worked solution, step by step (up to {count} rows)", count=TABLE_ROWS))
        self.worked.setEnabled(has_worked_solution(clustering.result))
        is_exercise = len(clustering.result.data) <= _EXERCISE_ROWS or exporter.workspace.scene is not None
        self.worked.setChecked(self.worked.isEnabled() and is_exercise)
        self.save = push_button(tr("Save…"), self._save)
        about = hint_label(tr("The data, the method, figures, clusters and indices, in one file."))
        buttons = row(STRETCH, self.save, self.cancel_button())
        self.lay_out(about, form(self.kind, self.language, self.title), self.worked, buttons)
        self.save.setDefault(True)
        self.setMinimumWidth(440)

    def _save(self) -> None:
        clustering, view, code = self._clustering, self._view, self.language.currentData()
        title, worked = self.title.text().strip(), self.worked.isChecked()

        def write(path: Path) -> None:
            with speaking(code):
                save_report(path, clustering, view, title=title, worked=worked)

        kinds = {suffix: _KINDS[suffix] for suffix in (self.kind.currentData(), *_KINDS)}
        if path := self._exporter.ask_path(tr("Export report"), tr("Report"), kinds):
            self.accept()
            self._exporter.write(path, write)
