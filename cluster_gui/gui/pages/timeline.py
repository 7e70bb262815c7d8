"""The replay's buttons and slider."""

from cluster_gui.core.text import format_number, tr
from cluster_gui.gui.theme import icon, text_pixels
from cluster_gui.gui.widgets.controls import ALIGN_RIGHT, Picker, label, plain_tip, tool_button
from cluster_gui.gui.widgets.layouts import row
from cluster_gui.gui.widgets.lazy import LazyWidget
from cluster_gui.gui.widgets.phase_slider import PhaseSlider
from cluster_gui.workspace.player import SPEEDS
from cluster_gui.workspace.topics import Topic
from cluster_gui.workspace.workspace import Workspace


class Timeline(LazyWidget):
    follows = Topic.REPLAY

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        player = workspace.player
        self.first = tool_button("skip-previous", tr("First step"), lambda: player.go(0))
        self.back = tool_button("chevron-left", tr("Step back"), lambda: player.move(-1))
        self.play = tool_button("play", tr("Play or pause"), player.toggle)
        self.forward = tool_button("chevron-right", tr("Step forward"), lambda: player.move(1))
        self.last = tool_button("skip-next", tr("Last step"), lambda: player.go(-1))
        self.slider = PhaseSlider(player)
        self.slider.setFixedHeight(text_pixels() + 11)
        self.position = label(kind="muted")
        self.position.setMinimumWidth(112)
        self.position.setAlignment(ALIGN_RIGHT)
        self.speed = Picker(tr("Speed"), player.set_speed, tr("Steps a second"))
        self.speed.offer([(speed, f"{format_number(speed)}×") for speed in SPEEDS], player.speed)
        self.speed.setFixedWidth(40 + 2 * text_pixels())
        buttons = [self.first, self.back, self.play, self.forward, self.last]
        for button in buttons:
            button.clicked.connect(self.slider.setFocus)  # So that the arrow keys carry on from a click.
        self.setLayout(
            row(*buttons, 6, self.slider, 6, self.position, 6, self.speed, margins=(10, 0, 10, 4), spacing=2)
        )

    def refresh(self) -> None:
        player, replay = self.workspace.player, self.workspace.player.replay
        self.setEnabled(self.workspace.clustering is not None)
        self.play.setIcon(icon("pause" if player.playing else "play"))
        self.slider.follow_player()
        text, tip = tr("Recording…") if player.waiting else tr("Replay"), ""
        if replay and replay.batched:
            text = tr("Batch {step} of {count}", step=player.step + 1, count=len(replay))
            tip = tr("On large data, each step of the replay covers a batch of the algorithm's steps.")
        elif replay:
            text = tr("Step {step} of {count}", step=player.step + 1, count=len(replay))
        self.position.setText(text)
        self.position.setToolTip(plain_tip(tip))
