"""Asking for a report's format, language, title and sections, and then saving it."""

import math
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QGridLayout, QLineEdit

from cluster_gui.charts.illustrations import save_report
from cluster_gui.core.text import LANGUAGES, Text, language, speaking, tr
from cluster_gui.gui.dialogs.dialog import Dialog
from cluster_gui.gui.dialogs.saving import Exporter
from cluster_gui.gui.settings import settings
from cluster_gui.gui.widgets.controls import Picker, label, named, push_button
from cluster_gui.gui.widgets.layouts import STRETCH, form, row
from cluster_gui.summary.report import SECTIONS, SOLUTION, Section
from cluster_gui.workspace.clustering import Clustering

REPORT_KINDS = {".docx": Text("Word document"), ".html": Text("Web page")}
_EXERCISE_ROWS = 20  # With more, a worked solution runs to dozens of pages.


class ReportDialog(Dialog):
    def __init__(self, exporter: Exporter, clustering: Clustering) -> None:
        super().__init__(exporter.window, tr("Export report"))
        self._exporter, self._clustering, self._view = exporter, clustering, exporter.workspace.view
        self.kind, self.language = Picker(tr("Format")), Picker(tr("Language"))
        self.kind.offer(REPORT_KINDS.items(), ".docx")
        self.language.offer(LANGUAGES.items(), language())
        self.title = named(QLineEdit(placeholderText=tr("Auto")), tr("Title"))
        self.boxes = {
            each: QCheckBox(str(each.title)) for each in SECTIONS if each.applies(clustering.result)
        }
        is_exercise = len(clustering.result.data) <= _EXERCISE_ROWS or exporter.workspace.scene is not None
        ticks = QGridLayout()
        ticks.setVerticalSpacing(5)
        for place, (section, box) in enumerate(self.boxes.items()):
            box.setChecked(is_exercise if section is SOLUTION else _was_ticked(section))
            box.toggled.connect(self._allow_saving)
            column, line = divmod(place, math.ceil(len(self.boxes) / 2))
            ticks.addWidget(box, line, column)
        self.save = push_button(tr("Save…"), self._save)
        buttons = row(STRETCH, self.save, self.cancel_button())
        self.lay_out(
            form(self.kind, self.language, self.title), label(tr("Sections"), "strong"), ticks, buttons
        )
        self.save.setDefault(True)
        self.setMinimumWidth(440)
        self._allow_saving()

    def _allow_saving(self) -> None:
        self.save.setEnabled(any(box.isChecked() for box in self.boxes.values()))

    def _save(self) -> None:
        clustering, view, code = self._clustering, self._view, self.language.currentData()
        title = self.title.text().strip()
        sections = [section for section, box in self.boxes.items() if box.isChecked()]

        def write(path: Path) -> None:
            with speaking(code):
                save_report(path, clustering, view, title=title, sections=sections)

        kinds = {suffix: REPORT_KINDS[suffix] for suffix in (self.kind.currentData(), *REPORT_KINDS)}
        if path := self._exporter.ask_path(tr("Export report"), tr("Report"), kinds):
            for section in self.boxes.keys() - {SOLUTION}:  # Whether that is wanted depends on the data.
                settings().setValue(f"report/{section.id}", section in sections)
            self.accept()
            self._exporter.write(path, write)


def _was_ticked(section: Section) -> bool:
    return bool(settings().value(f"report/{section.id}", section.usual, bool))
