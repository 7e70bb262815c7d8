"""Stepping through a result's replay."""

from collections.abc import Callable
from functools import partial

from cluster_gui.methods.result import Result
from cluster_gui.methods.steps import Scene
from cluster_gui.workspace.clustering import Clustering
from cluster_gui.workspace.jobs import Alarm, Post, Worker
from cluster_gui.workspace.replay import Replay, record
from cluster_gui.workspace.topics import Topic

SPEEDS = (0.5, 1.0, 2.0, 4.0, 16.0, 64.0)  # Steps a second.
_RECORDED_UNASKED_ROWS = 5000
_RECORDED_UNASKED_SECONDS = 2.0
_FRAME_SECONDS = 0.03


class Player:
    """A replay and the place in it. Small runs are recorded at once, large ones when a step is asked for."""

    def __init__(self, post: Post, notify: Callable[[Topic], object]) -> None:
        self.replay: Replay | None = None
        self.scene: Scene | None = None  # None at the last step, which is the result itself.
        self.step = 0
        self.speed = 1.0
        self.playing = False
        self.recorder = Worker(post)
        self._notify = notify
        self._result: Result | None = None
        self._wanted: int | None = None
        self._kept: Replay | None = None  # Serves again while only late parameters change.
        self._beat = Alarm(post, self._advance)

    @property
    def waiting(self) -> bool:
        """Whether the user has asked for a step that is not recorded yet."""
        return self._wanted is not None

    def load(self, clustering: Clustering | None, *, may_record: bool) -> None:
        self._result = clustering.result if clustering else None
        self.replay = self.scene = None
        self.stop()
        if clustering is None:
            return
        if self._kept and self._kept.result.unfinished is not clustering.result.unfinished:
            self._kept = None
        quick = self._kept is not None or (
            len(clustering.result.data) <= _RECORDED_UNASKED_ROWS
            and clustering.document.expected_seconds <= _RECORDED_UNASKED_SECONDS
        )
        if quick and may_record:
            self._record()

    def go(self, step: int) -> None:
        """Show a step. A negative one counts from the end."""
        if self.replay is None:
            self._wanted = step if self._result else None
            self._record()
        else:
            last = len(self.replay) - 1
            self.step = min(step, last) if step >= 0 else max(0, last + 1 + step)
            self.playing = self.playing and self.step < last
            self.scene = None if self.step == last else self.replay[self.step]
            self._notify(Topic.SCENE)
        self._publish()

    def move(self, by: int) -> None:
        self.playing = False
        if self.replay:
            self.go(max(0, self.step + by))
        else:  # From the step that is awaited, or else from the end.
            start = -1 if self._wanted is None else self._wanted
            self.go(max(0, start + by) if start >= 0 else min(-1, start + by))

    def toggle(self) -> None:
        self.playing = not self.playing and self._result is not None
        if self.playing and self.scene is None:
            self.go(0)
        self._publish()

    def set_speed(self, speed: float) -> None:
        self.speed = speed
        self._beat.stop()
        self._publish()

    def stop(self) -> None:
        self.recorder.cancel()
        self.playing, self._wanted = False, None
        self._publish()

    def _advance(self) -> None:
        self._keep_time()  # First, so that showing a step does not delay the next.
        self.go(self.step + max(1, round(self.speed * _FRAME_SECONDS)))

    def _keep_time(self) -> None:
        if self.playing and self.replay:
            self._beat.set(max(_FRAME_SECONDS, 1 / self.speed))
        else:
            self._beat.stop()

    def _publish(self) -> None:
        self._keep_time()
        self._notify(Topic.REPLAY)

    def _record(self) -> None:
        if self._result and not self.recorder.busy:
            make = self._kept.ending_in if self._kept else record
            self.recorder.start(partial(make, self._result), self._take, self._fail)

    def _take(self, replay: Replay) -> None:
        self.replay = self._kept = replay
        self.step = len(replay) - 1
        wanted, self._wanted = self._wanted, None
        if wanted is None:
            self._publish()
        else:
            self.go(wanted)

    def _fail(self, error: Exception) -> None:
        self.stop()
        raise error
