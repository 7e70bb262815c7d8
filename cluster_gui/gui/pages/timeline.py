"""The replay's buttons and slider."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QSlider, QWidget

from cluster_gui.core.text import format_number, tr
from cluster_gui.gui.controller import Controller
from cluster_gui.gui.player import SPEEDS, Player
from cluster_gui.gui.theme import icon
from cluster_gui.gui.widgets.controls import Picker, describe, label, plain_tip, row, tool_button


class Timeline(QWidget):
    def __init__(self, controller: Controller, player: Player) -> None:
        super().__init__()
        self._controller, self._player = controller, player
        self.first = tool_button("skip-previous", tr("First step"), lambda: player.go(0))
        self.back = tool_button("chevron-left", tr("Step back"), lambda: player.move(-1))
        self.play = tool_button("play", tr("Play or pause"), player.toggle)
        self.forward = tool_button("chevron-right", tr("Step forward"), lambda: player.move(1))
        self.last = tool_button("skip-next", tr("Last step"), lambda: player.go(-1))
        self.slider = QSlider(Qt.Orientation.Horizontal)
        describe(
            self.slider, tr("Timeline"), tr("Replay the algorithm. Home, End and the arrow keys work here.")
        )
        self.slider.valueChanged.connect(self._slide)
        self.position = label(kind="muted")
        self.position.setMinimumWidth(112)
        self.position.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.speed = Picker(tr("Speed"), player.set_speed, tr("Steps a second"))
        self.speed.offer([(speed, f"{format_number(speed)}×") for speed in SPEEDS], player.speed)
        self.speed.setFixedWidth(66)
        buttons = [self.first, self.back, self.play, self.forward, self.last]
        for button in buttons:
            button.clicked.connect(self.slider.setFocus)  # So that the arrow keys carry on from a click.
        self.setLayout(
            row(*buttons, 6, self.slider, 6, self.position, 6, self.speed, margins=(10, 0, 10, 4), spacing=2)
        )
        player.changed.connect(self._refresh)
        self._refresh()

    def _slide(self, step: int) -> None:
        self._player.playing = False
        self._player.go(step)

    def _refresh(self) -> None:
        player, replay = self._player, self._player.replay
        self.setEnabled(self._controller.clustering is not None)
        self.play.setIcon(icon("pause" if player.playing else "play"))
        with QSignalBlocker(self.slider):
            self.slider.setMaximum(len(replay) - 1 if replay else 1)
            self.slider.setValue(player.step if replay else not player.waiting)
        text, tip = tr("Recording…") if player.waiting else tr("Replay"), ""
        if replay and replay.batched:
            text = tr("Batch {step} of {count}", step=player.step + 1, count=len(replay))
            tip = tr("On large data, each step of the replay covers a batch of the algorithm's steps.")
        elif replay:
            text = tr("Step {step} of {count}", step=player.step + 1, count=len(replay))
        self.position.setText(text)
        self.position.setToolTip(plain_tip(tip))
