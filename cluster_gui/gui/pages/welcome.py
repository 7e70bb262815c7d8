"""What an empty window shows."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QFrame, QToolButton, QWidget

from cluster_gui.core.text import tr
from cluster_gui.gui.actions import Actions
from cluster_gui.gui.theme import icon, theme
from cluster_gui.gui.widgets.controls import label, text_button
from cluster_gui.gui.widgets.layouts import STRETCH, column, row


class Welcome(QWidget):
    def __init__(self, actions: Actions) -> None:
        super().__init__()
        self.tiles = [
            _tile("folder-open-outline", tr("Open a file"), actions, "open"),
            _tile("clipboard-text-outline", tr("Paste points"), actions, "paste"),
            _tile("draw", tr("Draw points"), actions, "new"),
            _tile("book-open-outline", tr("Pick an example"), actions, "examples"),
        ]
        title = label(tr("Drop a table here"), "title")
        formats = label(tr("CSV, text, Excel, ARFF, NumPy, MATLAB or JSON, just as it was saved"), "muted")
        for text in (title, formats):
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        frame = QFrame()
        frame.setProperty("kind", "drop")
        frame.setLayout(
            column(STRETCH, title, formats, 22, row(STRETCH, *self.tiles, STRETCH, spacing=12), STRETCH)
        )
        self.setLayout(column(frame, margins=(20, 20, 20, 20)))


def _tile(icon_name: str, text: str, actions: Actions, action_id: str) -> QToolButton:
    tile = text_button("tile", text)
    tile.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
    tile.setIcon(icon(icon_name, theme().accent))
    tile.setIconSize(QSize(36, 36))
    if menu := actions.menus.get(action_id):
        tile.setMenu(menu)
        tile.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    else:
        actions.bind(action_id, tile)
    return tile
