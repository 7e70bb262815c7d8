"""Running work off the GUI thread, and getting its answer back on it."""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar
from weakref import WeakSet

from PySide6.QtCore import QObject, Qt, Signal

from cluster_gui.workspace.jobs import Job, Lane

Answer = TypeVar("Answer")

_lanes: WeakSet[Lane] = WeakSet()


class _Courier(QObject):
    """Outlives every worker, so that a thread never signals an object that is gone."""

    finished = Signal(object)


@cache
def _courier() -> _Courier:
    return _Courier()


class Worker(QObject):
    """One job at a time: a new one cancels the old, whose answer is never delivered.

    The work must touch no widget. Its job ends with the worker's parent.
    """

    busy_changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._lane = lane = Lane()
        self._done: Callable[[Any], object] | None = None
        self._failed: Callable[[Exception], object] | None = None
        _lanes.add(lane)
        _courier().finished.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        self.destroyed.connect(lambda: lane.cancel())

    @property
    def busy(self) -> bool:
        return self._lane.job is not None

    @property
    def progress(self) -> float:
        return self._lane.job.monitor.fraction if self._lane.job else 0.0

    def start(
        self,
        work: Callable[[], Answer],
        done: Callable[[Answer], object],
        failed: Callable[[Exception], object] | None = None,
    ) -> None:
        """Without `failed`, an error is raised on the GUI thread, where the window reports it."""
        self._done, self._failed = done, failed
        job, courier = self._lane.submit(work), _courier()
        # Naming the job in the callback would make a cycle that keeps its answer alive.
        monitor = job.monitor
        job.future.add_done_callback(lambda _: courier.finished.emit(monitor))
        self.busy_changed.emit()

    def cancel(self) -> None:
        self._lane.cancel()
        self._done = self._failed = None
        self.busy_changed.emit()

    def _deliver(self, monitor: object) -> None:
        job: Job | None = self._lane.job
        if job is None or job.monitor is not monitor:
            return
        done, failed, error = self._done, self._failed, job.future.exception()
        self._lane.job = self._done = self._failed = None
        try:
            if failed and isinstance(error, Exception):
                failed(error)
            elif done:
                done(job.future.result())
        finally:
            self.busy_changed.emit()


def any_busy() -> bool:
    return any(lane.job for lane in _lanes)


def cancel_all() -> None:
    for lane in list(_lanes):
        lane.cancel()
