"""Asking which shape of points to generate."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QCheckBox, QDialogButtonBox, QDoubleSpinBox, QSpinBox, QWidget

from cluster_gui.core.table import Table
from cluster_gui.core.text import tr
from cluster_gui.gui.dialogs.dialog import Dialog
from cluster_gui.gui.widgets.controls import Picker, named
from cluster_gui.gui.widgets.layouts import form
from cluster_gui.workspace.examples import SHAPES, generate


class GenerateDialog(Dialog):
    def __init__(self, parent: QWidget, *, can_add: bool) -> None:
        super().__init__(parent, tr("Generate points"))
        self.rows = named(QSpinBox(minimum=1, maximum=20_000_000, value=500, singleStep=100), tr("Points"))
        self.groups = named(QSpinBox(minimum=1, maximum=1000), tr("Groups"))
        self.jitter = named(QDoubleSpinBox(maximum=10, value=0.15, singleStep=0.05), tr("Jitter"))
        self.seed = named(QSpinBox(maximum=1_000_000), tr("Seed"))
        self.shape = Picker(tr("Shape"), self._suggest_groups)
        self.shape.offer([(shape_id, shape.name) for shape_id, shape in SHAPES.items()], None)
        self._suggest_groups(self.shape.currentData())
        self.adds = QCheckBox(tr("Add to the present points"))
        self.adds.setEnabled(can_add)
        self.buttons = QDialogButtonBox(
            QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel
        )
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        self.lay_out(
            form(self.shape, self.rows, self.groups, self.jitter, self.seed), self.adds, self.buttons
        )
        self.setMinimumWidth(320)

    def recipe(self) -> Callable[[], Table]:
        values = self.rows.value(), self.groups.value(), self.jitter.value(), self.seed.value()
        return partial(generate, self.shape.currentData(), *values)

    def _suggest_groups(self, shape_id: str) -> None:
        self.groups.setValue(SHAPES[shape_id].groups)
        self.groups.setEnabled(SHAPES[shape_id].groups > 0)
