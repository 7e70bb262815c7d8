"""Stepping through the current result's replay."""

from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from cluster_gui.gui.bridge import Worker
from cluster_gui.gui.controller import Controller
from cluster_gui.workspace.replay import Replay, record

SPEEDS = (0.5, 1.0, 2.0, 4.0, 16.0, 64.0)  # Steps a second.
_RECORDED_UNASKED_ROWS = 5000
_RECORDED_UNASKED_SECONDS = 2.0
_FRAME_MS = 30


class Player(QObject):
    """Small runs are recorded at once, large ones when the timeline is first touched."""

    changed = Signal()

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.replay: Replay | None = None
        self.step = 0
        self.speed = 1.0
        self.playing = False
        self.recorder = Worker(self)
        self._controller = controller
        self._wanted: int | None = None
        self._kept: Replay | None = None  # Serves again while only late parameters change.
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._advance)
        controller.document_changed.connect(self._reset)
        controller.result_changed.connect(self._reset)

    @property
    def waiting(self) -> bool:
        """Whether the user has asked for a step that is not recorded yet."""
        return self._wanted is not None

    def go(self, step: int) -> None:
        """A negative step counts from the end."""
        if self.replay is None:
            self._wanted = step if self._controller.clustering else None
            self._record()
        else:
            last = len(self.replay) - 1
            self.step = min(step, last) if step >= 0 else max(0, last + 1 + step)
            self.playing &= self.step < last
            self._controller.show_scene(None if self.step == last else self.replay[self.step])
        self._publish()

    def move(self, by: int) -> None:
        self.playing = False
        self.go(max(0, self.step + by) if self.replay else min(-1, by - 1))

    def toggle(self) -> None:
        self.playing = not self.playing and self._controller.clustering is not None
        if self.playing and self._controller.scene is None:
            self.go(0)
        self._publish()

    def set_speed(self, speed: float) -> None:
        self.speed = speed
        self._timer.stop()
        self._publish()

    def stop(self) -> None:
        self.recorder.cancel()
        self.playing, self._wanted = False, None
        self._publish()

    def _advance(self) -> None:
        self.go(self.step + max(1, round(self.speed * _FRAME_MS / 1000)))

    def _publish(self) -> None:
        if not (self.playing and self.replay):
            self._timer.stop()
        elif not self._timer.isActive():
            self._timer.start(max(_FRAME_MS, round(1000 / self.speed)))
        self.changed.emit()

    def _reset(self) -> None:
        clustering, self.replay = self._controller.clustering, None
        self.stop()
        if clustering is None:
            return
        result = clustering.result
        if self._kept and self._kept.result.unfinished is not result.unfinished:
            self._kept = None
        quick = self._kept is not None or (
            len(result.data) <= _RECORDED_UNASKED_ROWS
            and clustering.document.expected_seconds <= _RECORDED_UNASKED_SECONDS
        )
        if quick and not self._controller.dragging:
            self._record()

    def _record(self) -> None:
        clustering = self._controller.clustering
        if clustering and not self.recorder.busy:
            make = self._kept.ending_in if self._kept else record
            self.recorder.start(partial(make, clustering.result), self._take, self._fail)

    def _take(self, replay: Replay) -> None:
        self.replay = self._kept = replay
        wanted, self._wanted, self.step = self._wanted, None, len(replay) - 1
        if wanted is None and self._controller.scene is None:
            self._publish()
        else:
            self.go(-1 if wanted is None else wanted)

    def _fail(self, error: Exception) -> None:
        self.stop()
        raise error
