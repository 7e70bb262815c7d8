"""The programs of the build machine that both scripts call."""

import argparse
import os
import shutil
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
PYTHON_VERSION = "3.13.15"
COMPILER = "x86_64-w64-mingw32-gcc"
RESOURCE_COMPILER = "x86_64-w64-mingw32-windres"
INSPECTOR = "x86_64-w64-mingw32-objdump"
# Wheels for Windows, whatever system uv runs on.
_FOR_WINDOWS = ["--python-version", PYTHON_VERSION, "--python-platform", "x86_64-pc-windows-msvc"]


def command_line(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, allow_abbrev=False)
    parser.add_argument(
        "--folder",
        type=lambda text: Path(text).resolve(),
        default=ROOT / "build" / "windows",
        help="where the build is kept (default: build/windows)",
    )
    return parser


def require(*programs: str) -> None:
    if missing := [program for program in programs if not shutil.which(program)]:
        sys.exit(f"Not found: {', '.join(missing)}. docs/windows.md says what to install.")


def run(*words: str | Path, cwd: Path | None = None) -> None:
    if subprocess.call(words, cwd=cwd):
        sys.exit(f"{words[0]} failed; its reason is above.")


def install_packages(target: Path, *wanted: str | Path) -> None:
    options = ["--quiet", "--python", sys.executable, "--link-mode=copy", *_FOR_WINDOWS]
    run("uv", "pip", "install", *options, "--constraints", HERE / "versions.txt", "--target", target, *wanted)
    remove(target, "bin", ".lock")  # Commands for the build machine, and uv's own file.


def remove(folder: Path, *patterns: str) -> None:
    for pattern in patterns:
        for path in list(folder.glob(pattern)):
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink(missing_ok=True)


def link_copy(source: Path, target: Path) -> None:
    """Replace `target` by a copy that takes no space. Its files must be replaced, never written into."""
    remove(target.parent, target.name)
    shutil.copytree(source, target, copy_function=os.link)
