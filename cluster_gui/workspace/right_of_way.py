"""Precedence for the owner's thread. Beside busy jobs, each of its calls from Qt has to win the GIL back."""

from collections.abc import Callable
from threading import Event
from time import monotonic

_PATIENCE_SECONDS = 0.015
_LONGEST_PAUSE_SECONDS = 0.2  # The owner's thread may be waiting for the job.


class RightOfWay:
    """Jobs keep asking the owner's thread for a sign of life, and pause while one is overdue."""

    def __init__(self, post: Callable[[Callable[[], object], float], object]) -> None:
        self._post = post
        self._asked = 0.0
        self._answered = Event()
        self._answered.set()

    def give(self) -> None:
        waited = monotonic() - self._asked
        if waited < _PATIENCE_SECONDS:
            return
        if self._answered.is_set():
            self._answered.clear()
            self._asked = monotonic()
            self._post(self._answered.set, 0)
        elif waited < _LONGEST_PAUSE_SECONDS:
            self._answered.wait(_LONGEST_PAUSE_SECONDS - waited)
