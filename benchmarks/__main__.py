"""Measure speed and memory, and print Markdown tables. For the peers: pip install -e ".[bench]" first."""

import argparse
import importlib
import os
import platform
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import psutil

from benchmarks.measuring import Failed, Plan, compile_kernels, isolated

PARTS = ("peers", "wide", "defaults", "cliffs", "files", "window")


def main():
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)}; all if none is named")
    parser.add_argument(
        "--only", action="append", default=[], metavar="WORDS", help="cases whose names have all these words"
    )
    parser.add_argument(
        "--quick", action="store_true", help="small sizes, to check the benchmarks themselves"
    )
    parser.add_argument("--cap", type=float, default=5, metavar="SECONDS", help="for each case of cliffs")
    parser.add_argument("--worst", type=int, default=30, metavar="N", help="lines in each table of cliffs")
    parser.add_argument(
        "--one-thread", action="store_true", help="time peers and cliffs by CPU time, for a busy machine"
    )
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"there is no part {unknown.pop()}")
    for name in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE", "PYTHONDONTWRITEBYTECODE"):
        os.environ.pop(name, None)  # They would slow the peers and the imports of every measuring process.
    if options.one_thread:
        pools = "OMP", "OPENBLAS", "NUMBA", "PARLAY", "RAYON"
        os.environ.update({f"{pool}_NUM_THREADS": "1" for pool in pools})
    sys.stdout.reconfigure(encoding="utf-8", line_buffering=True)
    print(f"`python -m benchmarks {subprocess.list2cmdline(sys.argv[1:])}".strip() + f"` on {hardware()}.")
    if options.quick:
        print("\nSizes are shrunk, so the targets do not apply.")
    if not options.one_thread and isinstance(failure := isolated(compile_kernels), Failed):
        sys.exit(f"The kernels did not compile: {failure}")
    plan = Plan(tuple(options.only), options.quick, options.cap, options.worst, options.one_thread)
    for part in options.parts or PARTS:
        importlib.import_module(f"benchmarks.{part}").report(plan)


def hardware():
    described = Path("/proc/cpuinfo")
    lines = described.read_text("utf-8").splitlines() if described.exists() else []
    names = [line.partition(":")[2].strip() for line in lines if line.startswith("model name")]
    return (
        f"{names[0] if names else platform.processor()}, {os.cpu_count()} cores, "
        f"{psutil.virtual_memory().total / 2**30:.0f} GB, {platform.system()}, "
        f"Python {platform.python_version()}, numpy {version('numpy')}, numba {version('numba')}"
    )


if __name__ == "__main__":
    main()
