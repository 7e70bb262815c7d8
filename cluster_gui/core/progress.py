"""Progress and cancellation for whatever runs in the current job, without passing anything down."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from itertools import islice
from typing import TypeVar

from cluster_gui.core.errors import Cancelled

Item = TypeVar("Item")


@dataclass
class Monitor:
    """Shared between a job and its owner, who reads `fraction` and may set `cancelled`."""

    on_progress: Callable[[float], object] | None = None
    fraction: float = 0.0
    cancelled: bool = False
    give_way: Callable[[], object] | None = None  # Called at each checkpoint, and may pause the job.


_monitor: ContextVar[Monitor | None] = ContextVar("monitor", default=None)
_share: ContextVar[tuple[float, float]] = ContextVar("share", default=(0.0, 1.0))


@contextmanager
def monitored(monitor: Monitor) -> Iterator[None]:
    token = _monitor.set(monitor)
    try:
        yield
    finally:
        _monitor.reset(token)


@contextmanager
def portion(start: float, stop: float) -> Iterator[None]:
    """Let the enclosed work's progress from 0 to 1 count as `start` to `stop` of the work around it."""
    token = _share.set((_overall(start), _overall(stop)))
    try:
        yield
    finally:
        _share.reset(token)


def checkpoint(fraction: float | None = None) -> None:
    """Stop here if the job was cancelled; otherwise record how far it has come. Call it every 100 ms."""
    monitor = _monitor.get()
    if monitor is None:
        return
    if monitor.give_way:
        monitor.give_way()
    if monitor.cancelled:
        raise Cancelled
    if fraction is not None:
        monitor.fraction = max(monitor.fraction, _overall(fraction))
        if monitor.on_progress:
            monitor.on_progress(monitor.fraction)


def cancelable(items: Iterable[Item]) -> Iterator[Item]:
    """The items of a long loop of brief steps, with a checkpoint before each hundred."""
    rest = iter(items)
    while batch := list(islice(rest, 100)):
        checkpoint()
        yield from batch


def _overall(fraction: float) -> float:
    start, stop = _share.get()
    return start + fraction * (stop - start)
