"""The user's folder of compiled kernels."""

import hashlib
import os
import sys
import time
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path

import numpy as np
import platformdirs

NUMBA_VERSION = version("numba")
_KEPT_SECONDS = 30 * 24 * 3600


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


@cache
def cache_folder() -> Path:
    """One for each set of versions of Python, numba and NumPy."""
    root = os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_path("cluster-gui", appauthor=False)
    folder = Path(root).absolute() / f"compiled-{digest(sys.version, NUMBA_VERSION, np.__version__)}"
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    return folder


def remove_unused_kernels() -> None:
    """Delete what has not been loaded for a month, such as the kernels of earlier versions."""
    for folder in cache_folder().parent.glob("compiled-" + "[0-9a-f]" * 16):
        with suppress(OSError):
            for file in folder.iterdir():
                if file.stat().st_mtime < time.time() - _KEPT_SECONDS:
                    file.unlink()
            if folder != cache_folder():
                folder.rmdir()  # Fails unless it is empty.
