"""The labels that Qt's Chinese catalog lacks in its own file dialog, which some Linux desktops get."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFileDialog, QWidget

from cluster_gui.core.text import tr


def label_next_file_dialog(window: QWidget) -> None:
    """Qt's ready-made dialogs can be reached only once they are running."""

    def relabel() -> None:
        for dialog in window.findChildren(QFileDialog):
            dialog.setLabelText(QFileDialog.DialogLabel.LookIn, tr("&Look in:"))
            dialog.setLabelText(QFileDialog.DialogLabel.FileType, tr("Files of &type:"))

    QTimer.singleShot(0, window, relabel)
