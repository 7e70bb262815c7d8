"""The kernels that come ready with the Windows installer, compiled for each of two kinds of processor."""

import os
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from cluster_gui.core.resources import PACKAGE
from cluster_gui.kernels.cache import cache_folder

PRECOMPILED = PACKAGE / "precompiled"  # Absent from a checkout and from the wheel.
# Levels of x86-64 and what each adds, the best first. NumPy itself needs the last.
PROCESSOR_LEVELS = {
    "x86-64-v3": ("avx", "avx2", "bmi", "bmi2", "f16c", "fma", "lzcnt", "movbe"),
    "x86-64-v2": ("popcnt", "sse4.2"),
}


def kernel_folders() -> tuple[Path, Path]:
    """Where to look for a kernel. Only the user's folder is ever written to."""
    return PRECOMPILED / cache_folder().name, cache_folder()


def best_level(features: Mapping[str, bool]) -> str:
    usable = (level for level, needs in PROCESSOR_LEVELS.items() if all(map(features.get, needs)))
    return next(usable, "generic")


@cache
def target_precompiled_level() -> None:
    """Have numba compile for a level and not for this very processor, which no ready kernel would match."""
    if not PRECOMPILED.is_dir():
        return
    import numba
    from llvmlite import binding

    level = os.environ.setdefault("NUMBA_CPU_NAME", best_level(binding.get_host_cpu_features()))
    if level in PROCESSOR_LEVELS:
        os.environ["NUMBA_CPU_FEATURES"] = ",".join(f"+{name}" for name in PROCESSOR_LEVELS[level])
    numba.config.reload_config()
