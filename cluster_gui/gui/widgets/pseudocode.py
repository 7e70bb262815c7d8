"""An algorithm's pseudocode, with its formulas and one line lit."""

import html

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtWidgets import QLabel, QWidget

from cluster_gui.core.text import Text
from cluster_gui.gui.theme import theme
from cluster_gui.gui.widgets.controls import label, set_kind
from cluster_gui.gui.widgets.layouts import column
from cluster_gui.methods.captions import FormulaLine, typeset


class Pseudocode(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.lines: list[QLabel] = []
        self._code: tuple[Text, ...] = ()
        self._column = column(spacing=0)
        self.setLayout(self._column)

    def show_code(self, code: tuple[Text, ...], lit: int) -> None:
        if code is not self._code:
            self._code = code
            for line in self.lines:
                line.hide()
                line.deleteLater()
            self.lines = [label(kind="code", wrap=True) for _ in code]
            for line in self.lines:
                line.setIndent(0)  # Qt would allow for one in a line's height, and then not draw it.
                self._column.addWidget(line)
                line.show()
            self._write()
        for index, line in enumerate(self.lines):
            set_kind(line, "lit" if index == lit else "code")

    def keep_within(self, room: QSize, lit: int) -> None:
        """Show the lit line, and as many of those nearest to it as fit."""
        taken = 0
        for index in sorted(range(len(self.lines)), key=lambda index: abs(index - lit)):
            taken += self.lines[index].heightForWidth(room.width())
            self.lines[index].setVisible(index == lit or taken <= room.height())

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self._write()

    def _write(self) -> None:
        """The number hangs to the left, and a line that wraps keeps its indentation."""
        em, height = self.fontMetrics().horizontalAdvance("m"), round(1.5 * self.font().pixelSize())
        cell = f"line-height: {height}px; -qt-line-height-type: fixed"
        for number, (line, text) in enumerate(zip(self.lines, self._code, strict=True), 1):
            words = str(text).lstrip()
            indent = (len(str(text)) - len(words)) * em // 4
            formula = text.formula if isinstance(text, FormulaLine) else ""
            markup = html.escape(words)
            if formula:
                markup += f"&nbsp;&nbsp; <span style='color: {theme().accent}'>{typeset(formula)}</span>"
            line.setTextFormat(Qt.TextFormat.RichText)
            line.setText(
                f"<table cellspacing=0><tr><td width={3 * em // 2 + indent} style='{cell}'>{number}.</td>"
                f"<td style='{cell}'>{markup}</td></tr></table>"
            )
            line.setAccessibleName(f"{number}. {words} {formula}".rstrip())
