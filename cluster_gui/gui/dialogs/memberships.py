"""Asking for the range of k whose memberships are exported."""

from collections.abc import Callable

from PySide6.QtWidgets import QSpinBox, QWidget

from cluster_gui.analysis.sweep import MOST_KS, usual_ks
from cluster_gui.core.text import tr
from cluster_gui.gui.dialogs.dialog import Dialog
from cluster_gui.gui.widgets.controls import hint_label, named, push_button
from cluster_gui.gui.widgets.layouts import STRETCH, form, row
from cluster_gui.methods.result import Result


class MembershipDialog(Dialog):
    def __init__(self, parent: QWidget, result: Result, export: Callable[[range], object]) -> None:
        super().__init__(parent, tr("Export the clusters for each k"))
        self._export, self._rows = export, len(result.data)
        usual = usual_ks(result)
        self.least = named(QSpinBox(minimum=1, maximum=self._rows, value=usual[0]), tr("Least k"))
        self.greatest = named(QSpinBox(maximum=self._rows, value=usual[-1]), tr("Greatest k"))
        self.least.valueChanged.connect(self._bound_greatest)
        self._bound_greatest()
        self.save = push_button(tr("Save…"), self._save)
        about = hint_label(tr("The table gains a column for each k, such as CLU3_1, as it does in SPSS."))
        self.lay_out(about, form(self.least, self.greatest), row(STRETCH, self.save, self.cancel_button()))
        self.save.setDefault(True)
        self.setMinimumWidth(380)

    def _bound_greatest(self) -> None:
        self.greatest.setRange(self.least.value(), min(self._rows, self.least.value() + MOST_KS - 1))

    def _save(self) -> None:
        ks = range(self.least.value(), self.greatest.value() + 1)
        self.accept()
        self._export(ks)
