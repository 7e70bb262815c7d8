"""The real window, driven by a script on a display. Each scenario has its own process and profile."""

import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measuring import Failed, best_of, duration, isolated, print_table, verdict

# Functions of `scenarios`, with their rows.
SCENARIOS = {
    "launch": 0,
    "first_launch": 0,
    "pan": 10_000_000,
    "turn": 1_000_000,
    "embed": 20_000,
    "draw": 1_000_000,
    "drag_cut": 100_000,
    "drag_threshold": 100_000,
    "dendrogram": 1_000_000,
    "tabs": 1_000_000,
    "edit": 1_000_000,
    "select_all": 10_000_000,
    "open_wide": 100,
    "open_table": 100_000,
    "open_embeddings": 100_000,
    "open_digits": 60_000,
    "open_photo": 12_000_000,
    "cancel": 1_000_000,
}
_LAUNCHES = 3


def report(plan):
    print_table(
        "The window",
        ["Work", "Rows", "Time", "Target", "Met", "Longest freeze", "Limit", "Met"],
        _lines(plan),
    )


def _lines(plan):
    if plan.wants("command"):
        seconds = _time_command()
        yield "A small `cluster-gui run`", 150, duration(seconds), "1 s", verdict(seconds <= 1)
    for name, full in SCENARIOS.items():
        if not plan.wants(name):
            continue
        runs = [_play(name, plan.rows(full)) for _ in range(_LAUNCHES if name == "launch" else 1)]
        if isinstance(runs[-1], Failed):
            yield name, "", runs[-1]
            continue
        for work, seconds, target, freeze, limit in min(run for run in runs if not isinstance(run, Failed)):
            rows = f"{plan.rows(full):,}" if full else ""
            yield work, rows, *_against(seconds, target), *_against(freeze, limit)


def _against(seconds, target):
    if target is None:
        return duration(seconds), "", ""
    return duration(seconds), duration(target), verdict(seconds <= target)


def _time_command():
    from cluster_gui.core.resources import RESOURCES

    command = [sys.executable, "-m", "cluster_gui", "run", "kmeans", RESOURCES / "samples" / "iris.csv"]
    return best_of(lambda: subprocess.run(command, check=True, capture_output=True), patience=4).seconds


def _play(name, rows):
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        return isolated(_in_window, name, rows, Path(folder), time.time(), timeout=400)


def _in_window(name, rows, folder, started):
    if name == "first_launch":
        os.environ["NUMBA_CACHE_DIR"] = str(folder / "cache")
    import cluster_gui.cli  # noqa: F401  (a real launch goes through it)
    from benchmarks import scenarios
    from benchmarks.driver import drive

    return drive(lambda driver: list(getattr(scenarios, name)(driver, rows)), folder, started)
