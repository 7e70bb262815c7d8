"""Message boxes. None of them blocks its caller."""

import traceback
from collections.abc import Callable

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QMessageBox, QWidget

from cluster_gui.core.errors import UserError
from cluster_gui.core.text import tr
from cluster_gui.workspace.jobs import OUT_OF_MEMORY

Icon = QMessageBox.Icon
ButtonRole = QMessageBox.ButtonRole
Reply = tuple[str, ButtonRole, Callable[[], object]]


def message_box(parent: QWidget, text: str, kind: Icon = Icon.NoIcon) -> QMessageBox:
    box = QMessageBox(kind, tr("Cluster Workbench"), "", parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return box


def open_messages(parent: QWidget) -> list[str]:
    return [box.text() for box in parent.findChildren(QMessageBox) if box.isVisible()]


def ask(parent: QWidget, question: str, detail: str, *replies: Reply) -> None:
    """Put a question, unless it is open already. The first reply is the default; Escape rejects."""
    if (text := f"{question}\n\n{detail}") in open_messages(parent):
        return
    box = message_box(parent, text, Icon.Question)
    buttons = [box.addButton(name, role) for name, role, _ in replies]
    box.setDefaultButton(buttons[0])
    acts = {button.text(): act for button, (_, _, act) in zip(buttons, replies, strict=True)}
    box.buttonClicked.connect(lambda button: QTimer.singleShot(0, parent, acts[button.text()]))
    box.open()


def report_error(parent: QWidget, error: BaseException) -> None:
    """Say what went wrong. A fault that repeats, as in painting, shows only once."""
    expected = isinstance(error, UserError | MemoryError)
    text = tr(
        "Something went wrong inside the program. Your data is unchanged, and you can go on working. "
        "The details help to find the fault."
    )
    if expected:
        text = str(OUT_OF_MEMORY if isinstance(error, MemoryError) else error)
    if text not in open_messages(parent):
        box = message_box(parent, text, Icon.Warning)
        box.addButton(QMessageBox.StandardButton.Ok)
        box.setDetailedText("" if expected else "".join(traceback.format_exception(error)))
        box.open()
