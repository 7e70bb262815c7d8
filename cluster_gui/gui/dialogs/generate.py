"""Asking which shape of points to generate."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QDoubleSpinBox,
    QFormLayout,
    QSpinBox,
    QWidget,
)

from cluster_gui.core.table import Table
from cluster_gui.core.text import tr
from cluster_gui.gui.widgets.controls import Picker, column
from cluster_gui.workspace.shapes import SHAPES, generate


class GenerateDialog(QDialog):
    def __init__(self, parent: QWidget, *, can_add: bool) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Generate points"))
        self.rows = QSpinBox(minimum=1, maximum=20_000_000, value=500, singleStep=100)
        self.groups = QSpinBox(minimum=1, maximum=1000)
        self.jitter = QDoubleSpinBox(minimum=0, maximum=10, value=0.15, singleStep=0.05)
        self.seed = QSpinBox(maximum=1_000_000)
        self.shape = Picker(tr("Shape"), self._suggest_groups)
        self.shape.offer([(shape_id, shape.name) for shape_id, shape in SHAPES.items()], None)
        self._suggest_groups(self.shape.currentData())
        self.adds = QCheckBox(tr("Add to the present points"))
        self.adds.setEnabled(can_add)
        form = QFormLayout(horizontalSpacing=12, verticalSpacing=7)
        fields = {
            tr("Shape"): self.shape,
            tr("Points"): self.rows,
            tr("Groups"): self.groups,
            tr("Jitter"): self.jitter,
            tr("Seed"): self.seed,
        }
        for name, field in fields.items():
            form.addRow(name, field)
            field.setAccessibleName(name)
        self.buttons = QDialogButtonBox(
            QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel
        )
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        self.setLayout(column(form, self.adds, self.buttons, margins=(16, 16, 16, 14), spacing=12))
        self.setMinimumWidth(320)

    def recipe(self) -> Callable[[], Table]:
        values = self.rows.value(), self.groups.value(), self.jitter.value(), self.seed.value()
        return partial(generate, self.shape.currentData(), *values)

    def _suggest_groups(self, shape_id: str) -> None:
        self.groups.setValue(SHAPES[shape_id].groups)
        self.groups.setEnabled(SHAPES[shape_id].groups > 0)
