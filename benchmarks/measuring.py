"""Clocks, memory gauges and tables. Light to import, since the window's launch is timed through it."""

import multiprocessing
import os
import sys
import time
import traceback
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple


@dataclass(frozen=True)
class Plan:
    only: tuple[str, ...] = ()
    quick: bool = False
    cap: float = 5.0
    worst: int = 30
    one_thread: bool = False

    @property
    def clock(self):
        """With one thread, CPU time, which other programs do not lengthen."""
        return time.process_time if self.one_thread else time.perf_counter

    def wants(self, name):
        words = name.lower().replace(",", " ").split()
        return not self.only or any(set(each.lower().split()) <= set(words) for each in self.only)

    def rows(self, full):
        return min(full, max(1000, full // 50)) if self.quick else full


class Failed(str):
    """Why a case gave no figures."""


class Timing(NamedTuple):
    seconds: float
    memory: int  # The whole process's peak, in bytes.
    answer: Any = None


def isolated(function, *arguments, timeout=900):
    """The function's answer from a fresh process, or Failed."""
    context = multiprocessing.get_context("spawn")
    receiver, sender = context.Pipe(duplex=False)
    process = context.Process(target=_answer, args=(sender, function, arguments))
    process.start()
    sender.close()
    try:
        return receiver.recv() if receiver.poll(timeout) else Failed(f"no answer in {timeout:.0f} s")
    except (EOFError, BrokenPipeError):
        return Failed("crashed")
    finally:
        process.kill()
        process.join()


def _answer(sender, function, arguments):
    os.dup2(2, 1)  # What a library prints must not end up in a table.
    try:
        sender.send(function(*arguments))
    except ModuleNotFoundError as error:
        sender.send(Failed(f"absent ({error.name})"))
    except Exception as error:
        traceback.print_exc()
        sender.send(Failed(f"failed ({type(error).__name__})"))


def compile_kernels():
    from cluster_gui.workspace.warmup import is_warm, warm_up

    if not is_warm():
        print("Compiling the kernels.", file=sys.stderr)
        warm_up()


def peak_memory():
    if sys.platform == "win32":
        import psutil

        return psutil.Process().memory_info().peak_wset
    if sys.platform == "linux":  # There getrusage would count the parent's peak too.
        return 1024 * int(Path("/proc/self/status").read_text("utf-8").partition("VmHWM:")[2].split()[0])
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


def best_of(work, *, most=7, patience=2.0, clock=time.perf_counter):
    """The least time of several runs; of a single one, if that outlasts the `patience` in seconds."""
    times = []
    while len(times) < most and sum(times) < patience:
        answer = None  # Or it would count toward the next run's memory.
        started = clock()
        answer = work()
        times.append(clock() - started)
    return Timing(min(times), peak_memory(), answer)


class Watch:
    """As a Monitor, it times the gaps between cancel checks, and cancels after `cap` seconds."""

    on_progress = give_way = None

    def __init__(self, cap, clock=time.perf_counter):
        self.fraction = self.longest_gap = self.seconds = 0.0
        self.finished = False
        self._cap = cap
        self._clock = clock

    @property
    def cancelled(self):
        now = self._clock() - self._started
        self.longest_gap, self.seconds = max(self.longest_gap, now - self.seconds), now
        return now > self._cap

    def run(self, work):
        """The work's answer, or None if it was cancelled."""
        from cluster_gui.core.errors import Cancelled
        from cluster_gui.core.progress import monitored

        answer, self._started = None, self._clock()
        with monitored(self), suppress(Cancelled):
            answer = work()
            self.finished = True
        _ = self.cancelled  # The last stretch is a gap too.
        return answer

    def __str__(self):
        return duration(self.seconds) if self.finished else f"over {self._cap:g} s ({self.fraction:.0%} done)"


def duration(seconds):
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


def megabytes(size):
    return f"{size / 1e6:,.0f} MB"


def verdict(met):
    return "yes" if met else "**no**"


def print_table(title, headings, lines):
    """Each line appears as soon as it is measured, and a table without any does not appear."""
    for number, line in enumerate(lines):
        if not number:
            print(f"\n### {title}\n\n| {' | '.join(headings)} |\n{'|---' * len(headings)}|")
        cells = [*map(str, line), *[""] * (len(headings) - len(line))]
        print(f"| {' | '.join(cells)} |")
