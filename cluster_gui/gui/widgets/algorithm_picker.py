"""The list of algorithms: by family, searchable by typing, and gray where one cannot run."""

from collections.abc import Callable
from itertools import groupby

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, Qt
from PySide6.QtGui import QColor, QKeyEvent, QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QListView

from cluster_gui.algorithms import all_algorithms
from cluster_gui.charts.looks import font
from cluster_gui.core.text import Text, tr
from cluster_gui.gui.theme import text_pixels, theme
from cluster_gui.gui.widgets.controls import Picker, plain_tip
from cluster_gui.methods.algorithm import Algorithm
from cluster_gui.workspace.document import Document

_ID = Qt.ItemDataRole.UserRole


class AlgorithmPicker(Picker):
    """The list's first line shows what has been typed."""

    def __init__(self, picked: Callable[[str], object]) -> None:
        super().__init__(tr("Algorithm"), picked)
        self.setMaxVisibleItems(40)
        self._typed = ""
        self._subject: object = None
        self._model = QStandardItemModel(self)
        self._prompt = _caption("", theme().muted, bold=False)
        self._model.appendRow(self._prompt)
        self._families: list[tuple[QStandardItem, dict[type[Algorithm], QStandardItem]]] = []
        for family, kinds in groupby(all_algorithms(), lambda kind: kind.about.family):
            items = {kind: QStandardItem(str(kind.about.name)) for kind in kinds}
            self._families.append((_caption(str(family.value), theme().accent, bold=True), items))
            self._model.appendRow(self._families[-1][0])
            for kind, item in items.items():
                item.setData(kind.id(), _ID)
                self._model.appendRow(item)
        with QSignalBlocker(self):
            self.setModel(self._model)
        self.view().installEventFilter(self)

    def show_for(self, document: Document) -> None:
        """Name the document's algorithm, and gray those that cannot run on its data."""
        chosen = type(document.algorithm)
        subject = chosen, document.usual_distance
        if subject == self._subject and self.currentData() == chosen.id():
            return
        self._subject = subject
        with QSignalBlocker(self):
            for _, items in self._families:
                for kind, item in items.items():
                    refusal = document.obstacle(kind)
                    name = kind.about.name
                    if refusal and kind is not chosen and document.table.layout.is_matrix:
                        name = Text("{name} (needs coordinates)", name=name)
                    item.setEnabled(not refusal)
                    item.setText(str(name))
                    item.setToolTip(plain_tip(refusal or kind.about.summary))
            self.setCurrentIndex(self.findData(chosen.id()))

    def showPopup(self) -> None:
        self._search("")
        super().showPopup()

    def hidePopup(self) -> None:
        super().hidePopup()
        self._search("")  # The arrow keys skip no algorithm.

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if _typed_by(event).strip():
            self.showPopup()
            self._search(event.text())
        else:
            super().keyPressEvent(event)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            if event.key() == Qt.Key.Key_Backspace:
                self._search(self._typed[:-1])
                return True
            if (self._typed + _typed_by(event)).strip() != self._typed.strip() or (
                self._typed and event.text() == " "
            ):
                self._search(self._typed + event.text())
                return True
        return super().eventFilter(watched, event)

    def _search(self, typed: str) -> None:
        view, self._typed = self.view(), typed
        assert isinstance(view, QListView)
        words, found = list(map(_letters, typed.split())), []
        for heading, items in self._families:
            for kind, item in items.items():
                about = kind.about
                known = _letters(f"{kind.id()} {about.name} {about.name.template} {about.family.value}")
                view.setRowHidden(item.row(), not all(word in known for word in words))
                if not view.isRowHidden(item.row()) and item.isEnabled():
                    found.append((not _letters(about.name.template).startswith("".join(words)), item.row()))
            view.setRowHidden(heading.row(), all(view.isRowHidden(item.row()) for item in items.values()))
        self._prompt.setText(tr("Search: {typed}", typed=typed) if typed else tr("Type to search"))
        if typed and found:
            view.setCurrentIndex(self._model.index(min(found)[1], 0))


def _caption(text: str, ink: str, *, bold: bool) -> QStandardItem:
    item = QStandardItem(text)
    item.setFlags(Qt.ItemFlag.NoItemFlags)
    item.setFont(font(text_pixels() - 1, bold=bold))
    item.setForeground(QColor(ink))
    return item


def _typed_by(event: QKeyEvent) -> str:
    is_command = event.modifiers() & (Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier)
    return event.text() if event.text().isprintable() and not is_command else ""


def _letters(text: str) -> str:
    """So that kmeans finds k-means."""
    return "".join(filter(str.isalnum, text.casefold()))
