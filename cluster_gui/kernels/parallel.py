"""Spreading kernels over the cores, in parts that do not depend on how many there are."""

import os
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import copy_context
from functools import cached_property
from typing import Any, TypeVar

from cluster_gui.core.progress import checkpoint

Part = TypeVar("Part")


def _usable_cores() -> int:
    """Those that this process may run on, or fewer if NUMBA_NUM_THREADS says so."""
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    wanted = os.environ.get("NUMBA_NUM_THREADS", "")
    return max(1, min(cores, int(wanted))) if wanted.isdecimal() else cores


THREADS = _usable_cores()
_pool = ThreadPoolExecutor(THREADS, thread_name_prefix="kernel")


def in_parts(work: Callable[[int, int], Part], total: int, size: int) -> list[Part]:
    """`work(start, stop)` for each run of `size` items out of `total`, with the answers in order.

    A job can be cancelled between parts, so keep each under about 50 ms. The calling thread works too, so
    neither nesting nor a busy pool can block it.
    """
    if 0 < total <= size:  # Small tables come here thousands of times a second.
        checkpoint()
        return [work(0, total)]
    starts = range(0, total, size)
    waiting = deque(starts)
    answers: dict[int, Part] = {}

    def drain() -> None:
        while True:
            checkpoint()
            try:
                start = waiting.popleft()
            except IndexError:
                return
            answers[start] = work(start, min(start + size, total))

    helpers = [_pool.submit(copy_context().run, drain) for _ in range(min(THREADS, len(starts)) - 1)]
    try:
        drain()
    finally:
        waiting.clear()
        for helper in helpers:
            if not helper.cancel():
                helper.result()
    return [answers[start] for start in starts]


def products_in_parts(work: Callable[[int, int], Part], total: int, size: int) -> list[Part]:
    """`in_parts` for work that multiplies matrices with numpy, whose own threads would fight with ours."""
    with _blas.on_one_thread():
        return in_parts(work, total, size)


class _Blas:
    """Numpy's matrix library. Its thread count is the whole process's, so overlapping jobs share a limit."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._jobs = 0

    @cached_property
    def _controller(self) -> Any:
        from threadpoolctl import ThreadpoolController

        return ThreadpoolController()

    @contextmanager
    def on_one_thread(self) -> Iterator[None]:
        with self._lock:
            if not self._jobs:
                self._limit = self._controller.limit(limits=1, user_api="blas")
            self._jobs += 1
        try:
            yield
        finally:
            with self._lock:
                self._jobs -= 1
                if not self._jobs:
                    self._limit.restore_original_limits()


_blas = _Blas()
one_blas_thread = _blas.on_one_thread  # Also for results whose last digits must not depend on the cores.
