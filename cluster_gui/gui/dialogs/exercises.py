"""Asking how many exercises to make, and where the sheets and their key go."""

from pathlib import Path

from PySide6.QtWidgets import QSpinBox

from cluster_gui.charts.course import save_answer_key, save_exercises
from cluster_gui.core.errors import UserError
from cluster_gui.core.parameters import Integer
from cluster_gui.core.progress import portion
from cluster_gui.core.text import tr
from cluster_gui.files.saving import same_file
from cluster_gui.gui.dialogs.dialog import Dialog
from cluster_gui.gui.dialogs.report import REPORT_KINDS
from cluster_gui.gui.dialogs.saving import Exporter
from cluster_gui.gui.widgets.controls import describe, hint_label, push_button
from cluster_gui.gui.widgets.layouts import STRETCH, form, row
from cluster_gui.methods.result import Result
from cluster_gui.workspace.exercises import POINTS, PROBLEMS, SERIES, Series, make_problems

_WIDTH = 400


class ExerciseDialog(Dialog):
    def __init__(self, exporter: Exporter, like: Result) -> None:
        super().__init__(exporter.window, tr("Export exercise sheets"))
        self._exporter, self._like = exporter, like
        self.problems = _spin_box(PROBLEMS, Series.problems)
        self.points = _spin_box(POINTS, Series.points)
        self.series = _spin_box(SERIES, Series.number)
        self.save = push_button(tr("Save…"), self._save)
        about = tr(
            "Problems for {name} with the present settings, on small whole numbers and without ties. "
            "You will be asked for two files: the sheets, and then the answer key.",
            name=like.algorithm.about.name,
        )
        self.lay_out(
            hint_label(about),
            form(self.problems, self.points, self.series),
            row(STRETCH, self.save, self.cancel_button()),
        )
        self.save.setDefault(True)
        self.setMinimumWidth(_WIDTH)
        self.resize(_WIDTH, self.heightForWidth(_WIDTH))

    def _save(self) -> None:
        exporter, like = self._exporter, self._like
        sheets = exporter.ask_path(tr("Export exercise sheets"), tr("exercises"), REPORT_KINDS)
        if sheets is None:
            return
        kinds = {suffix: REPORT_KINDS[suffix] for suffix in (sheets.suffix.lower(), *REPORT_KINDS)}
        key = exporter.ask_path(tr("Export the answer key"), tr("answer key"), kinds)
        if key is None:
            return
        if same_file(key, sheets):
            raise UserError(tr("“{name}” is given for two outputs. Give each its own name.", name=key.name))
        series = Series(self.problems.value(), self.points.value(), self.series.value())

        def write(path: Path) -> None:
            with portion(0, 0.6):
                problems = make_problems(like, series)
            with portion(0.6, 0.8):
                save_exercises(path, problems, series.number)
            with portion(0.8, 1):
                save_answer_key(key, problems, series.number)

        self.accept()
        exporter.write(sheets, write)


def _spin_box(declared: Integer, value: int) -> QSpinBox:
    box = QSpinBox(minimum=declared.minimum, maximum=declared.maximum, value=value)
    describe(box, declared.label, declared.help)
    return box
