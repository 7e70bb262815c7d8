"""Compiling every kernel ahead of its first use, in a process of its own.

A thread would hold the GIL and numba's compiler lock, and so keep the window's own first calls waiting.
"""

import hashlib
import os
import subprocess
import sys
import threading
from functools import cache
from pathlib import Path

from cluster_gui.core.resources import PACKAGE
from cluster_gui.kernels.cache import cache_folder, digest, remove_unused_kernels
from cluster_gui.kernels.jit import HAS_OWN_DISPATCHER
from cluster_gui.kernels.precompiled import kernel_folders

_PACKAGES_WITH_KERNELS = ("core", "kernels", "data", "methods", "algorithms", "analysis")


def start_warm_up() -> subprocess.Popen[bytes] | None:
    """The process, which ends when this one does; None if there is nothing to compile or nowhere to keep it.

    Numba's own cache is not safe for two processes, so with it each kernel is compiled at its first use.
    """
    if not HAS_OWN_DISPATCHER or is_warm() or not os.access(cache_folder(), os.W_OK):
        return None
    return subprocess.Popen(
        [sys.executable, "-m", "cluster_gui.workspace.warmup", str(os.getpid())],
        cwd=PACKAGE.parent,  # Python looks for modules there first, so it must not be a folder of the user's.
        env=os.environ | {"NUMBA_CACHE_DIR": str(cache_folder().parent)},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )


def is_warm() -> bool:
    return HAS_OWN_DISPATCHER and any((folder / _finished_mark()).exists() for folder in kernel_folders())


def warm_up() -> None:
    """Compile the kernels that are not in the cache, and load the others, which marks them as in use."""
    from cluster_gui.workspace.rehearsal import rehearse

    rehearse()
    remove_unused_kernels()
    if HAS_OWN_DISPATCHER:
        (cache_folder() / _finished_mark()).touch()


def preload() -> None:
    """Load the libraries and kernels that the first table will need, unless that would mean compiling."""
    if is_warm():
        from cluster_gui.workspace.rehearsal import rehearse_opening

        rehearse_opening()


def _finished_mark() -> str:
    """One for each processor, since a profile may roam between machines."""
    from cluster_gui.kernels.dispatcher import processor

    return f"complete-{digest(_source_digest(), processor())}"


@cache
def _source_digest() -> str:
    """Of the source, or of the bytecode that is installed in its place."""
    found = [path for name in _PACKAGES_WITH_KERNELS for path in sorted((PACKAGE / name).rglob("*.py*"))]
    files = [path for path in found if path.parent.name != "__pycache__"]
    return hashlib.sha256(b"".join(map(Path.read_bytes, files))).hexdigest()[:16]


def _serve(window_id: int) -> None:
    import psutil

    def end_with_window() -> None:
        window.wait()
        os._exit(0)

    window = psutil.Process(window_id)
    psutil.Process().nice(getattr(psutil, "IDLE_PRIORITY_CLASS", 19))
    threading.Thread(target=end_with_window, daemon=True).start()
    warm_up()


if __name__ == "__main__":
    _serve(int(sys.argv[1]))
