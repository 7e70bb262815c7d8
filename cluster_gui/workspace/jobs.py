"""Work in background threads, whose answers come back on the thread that owns the workspace."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from typing import Any, ClassVar, NamedTuple, TypeVar
from weakref import WeakSet, ref

from cluster_gui.core.errors import UserError
from cluster_gui.core.progress import Monitor, checkpoint, monitored
from cluster_gui.core.text import Text

Answer = TypeVar("Answer")
# Has the owner's thread call a function after so many seconds. Any thread may call it.
Post = Callable[[Callable[[], object], float], object]
_PATIENCE_SECONDS = 0.05
OUT_OF_MEMORY = Text("There is not enough memory for this. Close other programs, or use fewer rows.")


class Job(NamedTuple):
    monitor: Monitor
    future: Future[Any]
    done: Callable[[Any], object]
    failed: Callable[[Exception], object] | None


class Worker:
    """A thread that does one job at a time: a new one cancels the old, whose answer is never delivered."""

    give_way: ClassVar[Callable[[], object] | None] = None  # For an owner whose events keep running.

    def __init__(self, post: Post, changed: Callable[[], object] = lambda: None) -> None:
        """`changed` is called whenever a job has started or ended."""
        self.job: Job | None = None
        self._post = post
        self._changed = changed
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="job")
        _workers.add(self)

    @property
    def busy(self) -> bool:
        return self.job is not None

    @property
    def progress(self) -> float:
        return self.job.monitor.fraction if self.job else 0.0

    def start(
        self,
        work: Callable[[], Answer],
        done: Callable[[Answer], object],
        failed: Callable[[Exception], object] | None = None,
    ) -> None:
        """Without `failed`, an error is raised on the owner's thread."""
        self.abandon()
        monitor = Monitor(give_way=Worker.give_way)
        self.job = Job(monitor, self._thread.submit(_run, work, monitor), done, failed)
        # The thread holds neither job nor worker, so that it is never the one to free their callbacks.
        worker, post = ref(self), self._post

        def deliver() -> None:
            if alive := worker():
                alive._deliver(monitor)

        self.job.future.add_done_callback(lambda _: post(deliver, 0))
        self._changed()

    def cancel(self) -> None:
        self.abandon()
        self._changed()

    def abandon(self) -> None:
        """Cancel, and tell no one. It returns at once; the thread unwinds at its next checkpoint."""
        job, self.job = self.job, None
        if job:
            job.monitor.cancelled = True
            job.future.cancel()

    def _deliver(self, monitor: Monitor) -> None:
        if (job := self.job) is None or job.monitor is not monitor:
            return
        self.job = None
        try:
            if job.failed and isinstance(error := job.future.exception(), Exception):
                job.failed(error)
            else:
                job.done(job.future.result())
        finally:
            self._changed()


class Alarm:
    """A call that is made after a while, unless it is stopped first."""

    def __init__(self, post: Post, ring: Callable[[], object]) -> None:
        self._post = post
        self._ring = ring
        self._due: object = None

    def set(self, seconds: float) -> None:
        """An alarm that is set already keeps its time."""
        if self._due is None:
            due = self._due = object()
            self._post(lambda: self._go_off(due), seconds)

    def stop(self) -> None:
        self._due = None

    def _go_off(self, due: object) -> None:
        if due is self._due:
            self.stop()
            self._ring()


_workers: WeakSet[Worker] = WeakSet()


def any_busy() -> bool:
    return any(worker.busy for worker in _workers)


def outwait(jobs: Sequence[Job]) -> None:
    """Work that lasts until other jobs have ended."""
    futures = [job.future for job in jobs]
    while not all(future.done() for future in futures):
        checkpoint()
        wait(futures, _PATIENCE_SECONDS)


def abandon_all() -> None:
    for worker in list(_workers):
        worker.abandon()


def _run(work: Callable[[], object], monitor: Monitor) -> object:
    with monitored(monitor), suppress(MemoryError):
        checkpoint()
        return work()
    raise UserError(str(OUT_OF_MEMORY))  # Only here, where the failed work's arrays have been freed.
