"""The replay's slider, drawn as its phases. A click on another phase skips to its first step."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSignalBlocker, Qt
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QSlider

from cluster_gui.core.arrays import Floats, as_floats
from cluster_gui.core.text import tr
from cluster_gui.gui.theme import theme
from cluster_gui.gui.widgets.controls import describe
from cluster_gui.workspace.player import Player
from cluster_gui.workspace.replay import ReplayPhase

_NARROWEST = 2.6  # In font sizes, on average. Where phases would get less, several share a box.
_NAMES_SHARE = 0.75  # Of the width goes by names, not steps, so that a phase of one step can be read.
_GAP = 3


class PhaseSlider(QSlider):
    def __init__(self, player: Player) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self._player = player
        self.phases: tuple[ReplayPhase, ...] = ()
        self._pressed_at = QPointF()
        describe(
            self,
            tr("Timeline"),
            tr("Replay the algorithm. The arrow keys step; Page Up and Page Down skip a phase."),
        )
        self.valueChanged.connect(self._slide)

    def follow_player(self) -> None:
        player, replay = self._player, self._player.replay
        phases = replay.phases if replay else ()
        stride = 1 + int(len(phases) * _NARROWEST * self.font().pixelSize() / max(1, self.width()))
        self.phases = (*phases[:1], *phases[1:-1:stride], *phases[1:][-1:])
        with QSignalBlocker(self):
            self.setMaximum(len(replay) - 1 if replay else 1)
            self.setValue(player.step if replay else not player.waiting)
        self.setAccessibleDescription(str(self.phases[self._phase_of(self.value())].name) if phases else "")
        self.update()

    def box_of(self, phase: int) -> QRectF:
        left, right = self._edges()[phase : phase + 2]
        return QRectF(left, 1, right - left - _GAP, self.height() - 2)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.follow_player()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.phases:
            super().paintEvent(event)
            return
        colors, current = theme(), self._phase_of(self.value())
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for index, phase in enumerate(self.phases):
                box = self.box_of(index)
                painter.setPen(
                    QColor(colors.text) if index == current and self.hasFocus() else Qt.PenStyle.NoPen
                )
                painter.setBrush(QColor(colors.tint if index <= current else colors.grid))
                painter.drawRoundedRect(box, 4, 4)
                if index == current:
                    done = float(np.interp(self.value() + 1, self._firsts(), self._edges())) - box.left()
                    bar = QRectF(box.left(), box.bottom() - box.height() / 7, 0, box.height() / 7)
                    painter.fillRect(bar.adjusted(0, 0, max(2, done - _GAP), 0), QColor(colors.accent))
                painter.setPen(QColor(colors.accent if index == current else colors.muted))
                painter.drawText(
                    box.adjusted(0, -2, 0, 0), Qt.AlignmentFlag.AlignCenter, self._label(phase, box)
                )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if not self.phases:
            super().mousePressEvent(event)
            return
        self._pressed_at, step = event.position(), self._step_at(event.position())
        phase = self._phase_of(step)
        self.setValue(step if phase == self._phase_of(self.value()) else self.phases[phase].first)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not self.phases:
            super().mouseMoveEvent(event)
        elif event.buttons() and (
            self.isSliderDown() or abs(event.position().x() - self._pressed_at.x()) > _GAP
        ):
            self.setSliderDown(True)
            self.setValue(self._step_at(event.position()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        self.setSliderDown(False)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.phases and event.key() == Qt.Key.Key_PageDown:
            self.setValue(self._firsts()[self._phase_of(self.value()) + 1])
        elif self.phases and event.key() == Qt.Key.Key_PageUp:
            self.setValue(self._firsts()[self._phase_of(max(0, self.value() - 1))])
        else:
            super().keyPressEvent(event)

    def _slide(self, step: int) -> None:
        self._player.playing = False
        self._player.go(step)

    def _label(self, phase: ReplayPhase, box: QRectF) -> str:
        """Its name or its number; of a name, as much as fits."""
        metrics, room = self.fontMetrics(), int(box.width()) - 2
        text = _names(phase)[self._form()]
        if metrics.horizontalAdvance(text) <= room:
            return text
        return "" if phase.name.values else metrics.elidedText(text, Qt.TextElideMode.ElideRight, room)

    def _form(self) -> int:
        """Which of `_names` all phases go by."""
        return 0 if self._name_edges(0)[-1] <= _NAMES_SHARE * self.width() else -1

    def _name_edges(self, form: int) -> Floats:
        width_of = self.fontMetrics().horizontalAdvance
        return as_floats(np.cumsum([0, *(width_of(_names(phase)[form]) + 3 * _GAP for phase in self.phases)]))

    def _firsts(self) -> list[int]:
        return [*(phase.first for phase in self.phases), self.maximum() + 1]

    def _edges(self) -> Floats:
        by_steps = np.array(self._firsts()) / (self.maximum() + 1)
        names = self._name_edges(self._form())
        by_names = names / names[-1]
        return as_floats(1 + (self.width() - 1) * (_NAMES_SHARE * by_names + (1 - _NAMES_SHARE) * by_steps))

    def _phase_of(self, step: int) -> int:
        return sum(phase.first <= step for phase in self.phases) - 1

    def _step_at(self, position: QPointF) -> int:
        return min(self.maximum(), int(np.interp(position.x(), self._edges(), self._firsts())))


def _names(phase: ReplayPhase) -> list[str]:
    """In full, and then by its number alone if it has one."""
    return [str(phase.name), *map(str, phase.name.values.values())]
