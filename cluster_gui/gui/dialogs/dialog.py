"""What the dialogs have in common."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QPushButton, QWidget

from cluster_gui.core.text import tr
from cluster_gui.gui.widgets.controls import push_button
from cluster_gui.gui.widgets.layouts import LayoutItem, column


class Dialog(QDialog):
    """A dialog that is deleted when it closes."""

    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

    def lay_out(self, *items: LayoutItem) -> None:
        self.setLayout(column(*items, margins=(16, 16, 16, 14), spacing=12))

    def cancel_button(self) -> QPushButton:
        return push_button(tr("Cancel"), self.reject)
