"""Telling the user that something went wrong."""

import traceback

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget

from cluster_gui.core.errors import UserError
from cluster_gui.core.text import tr


def report_error(parent: QWidget, error: BaseException) -> None:
    """A message that does not block the caller. A fault that repeats, as in painting, shows only once."""
    if isinstance(error, UserError):
        text = str(error)
    elif isinstance(error, MemoryError):
        text = tr("There is not enough memory for this. Close other programs, or use fewer rows.")
    else:
        text = tr(
            "Something went wrong inside the program. Your data is unchanged, and you can go on working. "
            "The details help to find the fault."
        )
    if any(box.isVisible() and box.text() == text for box in parent.findChildren(QMessageBox)):
        return
    box = QMessageBox(
        QMessageBox.Icon.Warning, tr("Cluster Workbench"), "", QMessageBox.StandardButton.Ok, parent
    )
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    if not isinstance(error, UserError):
        box.setDetailedText("".join(traceback.format_exception(error)))
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.open()
