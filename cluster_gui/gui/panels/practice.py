"""“Your turn”: a question about the hidden step, the means to answer it, and the verdict."""

from functools import partial
from itertools import pairwise

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QGridLayout, QLineEdit, QPushButton

from cluster_gui.core.errors import UserError
from cluster_gui.core.text import Text, show, tr
from cluster_gui.gui.actions import literal
from cluster_gui.gui.theme import icon, theme
from cluster_gui.gui.widgets.controls import (
    hint_label,
    label,
    named,
    push_button,
    set_kind,
    show_text,
    text_button,
    tool_button,
    verdict_label,
)
from cluster_gui.gui.widgets.layouts import STRETCH, card, column, holding, row
from cluster_gui.gui.widgets.lazy import LazyWidget
from cluster_gui.methods.questions import Pick, TypePoint
from cluster_gui.methods.steps import Question
from cluster_gui.workspace.topics import Topic
from cluster_gui.workspace.workspace import Workspace

_PANEL_EMS = 17  # What the panel has room for at its usual width.
_NARROWEST_EMS = 3.3  # Of an option's button.


class PracticePanel(LazyWidget):
    follows = Topic.PRACTICE
    refreshed = Signal()

    def __init__(self, workspace: Workspace, row_ems: int = _PANEL_EMS) -> None:
        super().__init__(workspace)
        self._row_ems = row_ems
        practice = self._practice = workspace.practice
        self._question: Question | None = None
        self.begin = text_button("link", tr("Your turn"), tr("Hide the next step, and work it out yourself."))
        self.begin.setIcon(icon("school-outline", theme().accent))
        self.begin.clicked.connect(lambda: workspace.toggle_practice())
        self.score = label(kind="muted")
        self.end = tool_button("close", tr("End the practice"), practice.stop)
        self.prompt = verdict_label()
        self.hint = hint_label()
        self.options: list[QPushButton] = []
        self._grid = QGridLayout()
        self._grid.setSpacing(3)
        self.typed = named(QLineEdit(), tr("Answer"))
        self.verdict = label(wrap=True, selectable=True)
        self.give_up = text_button("link", tr("Show the answer"))
        self.give_up.clicked.connect(lambda: practice.give_up())
        self.check = push_button(tr("Check"), self._check)
        self.next = push_button("", practice.go_on)
        for button in (self.check, self.next):
            set_kind(button, "primary")
        heading = row(label(tr("Your turn"), "heading"), STRETCH, self.score, self.end)
        buttons = row(self.give_up, STRETCH, self.check, self.next)
        asking = card(self.prompt, self.hint, self._grid, self.typed, self.verdict, buttons, spacing=6)
        self._body = holding(column(heading, asking, spacing=5))
        self.setLayout(column(row(self.begin, STRETCH), self._body, spacing=0))

    def refresh(self) -> None:
        practice = self._practice
        question, is_open = practice.question, practice.is_open
        self.begin.setVisible(practice.is_possible and not practice.is_on)
        self._body.setVisible(practice.is_on)
        is_new, self._question = question is not self._question, question
        if is_new:
            self._offer(question)
        right, tried = practice.score
        self.score.setText(tr("{right} of {tried} right", right=right, tried=tried) if tried else "")
        show_text(self.prompt, question.prompt if question else "")
        show_text(self.hint, _hint(question) if is_open or question is None else "")
        self._show_verdict()
        self.next.setText(tr("Next question") if practice.upcoming else tr("See the result"))
        self.next.setVisible(not is_open)
        if practice.verdict:
            self.next.setFocus()
        self.give_up.setVisible(is_open)
        self.check.setVisible(is_open and not (isinstance(question, Pick) and question.count))
        self.typed.setVisible(isinstance(question, TypePoint))
        self.typed.setReadOnly(not is_open)
        self._mark_options()
        if is_new and is_open:
            (self.options[0] if self.options else self.typed).setFocus()
        self.refreshed.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter presses the main button, or else the option in focus."""
        buttons = [self.check, self.next, *(each for each in self.options if each.hasFocus())]
        button = next((each for each in buttons if each.isVisible()), None)
        if button and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            button.click()
        else:
            super().keyPressEvent(event)

    def _offer(self, question: Question | None) -> None:
        self.typed.clear()
        for button in self.options:
            button.hide()
            button.deleteLater()
        names = [str(each.name) for each in question.options] if isinstance(question, Pick) else []
        self.options = [push_button("", partial(self._practice.choose, at)) for at in range(len(names))]
        metrics = self.fontMetrics()
        em = metrics.horizontalAdvance("m")
        # A last option in words, such as a new cluster, has a line of its own.
        listed = (
            names[:-1]
            if isinstance(question, Pick) and isinstance(question.options[-1].name, Text)
            else names
        )
        widest = max(map(metrics.horizontalAdvance, listed), default=0) + em
        room = self._row_ems * em
        columns = max(1, min(len(listed), int(room / max(widest, _NARROWEST_EMS * em))))
        for place, (button, name) in enumerate(zip(self.options, names, strict=True)):
            button.setText(literal(metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, room)))
            button.setAccessibleName(name)
            button.setCheckable(True)
            if place < len(listed):
                self._grid.addWidget(button, *divmod(place, columns))
            else:
                self._grid.addWidget(button, len(listed), 0, 1, columns)
            button.show()
        for one, other in pairwise([self.end, *self.options, self.typed]):
            self.setTabOrder(one, other)

    def _mark_options(self) -> None:
        practice = self._practice
        answer = practice.question.answer if practice.verdict and isinstance(practice.question, Pick) else ()
        for place, button in enumerate(self.options):
            button.setChecked(place in practice.chosen)
            button.setEnabled(practice.is_open)
            set_kind(button, "option")
            set_kind(button, place in answer, "answer")

    def _show_verdict(self) -> None:
        verdict = self._practice.verdict
        is_right = verdict.is_right if verdict else None
        word = {True: (tr("Right."),), False: (tr("Not quite."),), None: ()}[is_right]
        set_kind(self.verdict, "warning" if is_right is False else "lit")
        show_text(self.verdict, show((*word, verdict.reason)) if verdict else "")

    def _check(self) -> None:
        try:
            self._practice.check(self.typed.text())
        except UserError as error:
            set_kind(self.verdict, "warning")
            show_text(self.verdict, error)


def _hint(question: Question | None) -> str:
    match question:
        case Pick(count=1):
            return tr("Click it on the plot or below.")
        case Pick(count=2):
            return tr("Click both, on the plot or below.")
        case Pick():
            return tr("Click each on the plot or below, and then check.")
        case TypePoint():
            return tr("Decimals or fractions, with commas between them.")
        case _:
            return tr("The questions go on from the step on show.")
