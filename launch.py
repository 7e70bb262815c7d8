"""Set up a virtual environment beside this file, and open Cluster Workbench in it.

python launch.py [ARGUMENTS]         as the command cluster-gui
python launch.py test [ARGUMENTS]    run the tests; no display is needed
python launch.py lint                run ruff, mypy and import-linter
python launch.py oldest [ARGUMENTS]  run the algorithms' contract, or other tests, on the oldest libraries
"""

import ctypes
import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
PROGRAMS = "Scripts" if os.name == "nt" else "bin"
SIDE_BY_SIDE = ["--numprocesses=auto", "--maxprocesses=4", "--dist=loadfile"]
CONTRACT = ["tests/algorithms/test_contract.py", "tests/algorithms/test_released_runs.py"]

# The system libraries that Qt's wheels do not bring along on Linux, with their Debian packages.
QT_LIBRARIES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libxkbcommon.so.0": "libxkbcommon0",
}
WINDOW_LIBRARIES = {
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}


def main(arguments):
    if sys.version_info < (3, 11):  # noqa: UP036  (this script is what an older Python meets first)
        sys.exit("Cluster Workbench needs Python 3.11 or later.")
    task = arguments[0] if arguments[:1] in (["test"], ["lint"], ["oldest"]) else "app"
    if sys.platform == "linux" and task != "lint":
        install_libraries(QT_LIBRARIES | WINDOW_LIBRARIES if task == "app" else QT_LIBRARIES)
    programs = install_project(task)

    def run(program, *words, cwd=ROOT):
        return subprocess.call([str(programs / program), *words], cwd=cwd)

    if task == "app":
        return run("python", "-m", "cluster_gui", *arguments, cwd=None)
    if task == "lint":
        checks = [("ruff", "check"), ("ruff", "format", "--check"), ("mypy",), ("lint-imports",)]
        return max(run(*check) for check in checks)
    usual = [*SIDE_BY_SIDE, *CONTRACT] if task == "oldest" else SIDE_BY_SIDE
    return run("python", "-m", "pytest", *(arguments[1:] or usual))


def install_project(task):
    """The environment's folder of programs. It is set up again when the dependencies change or it moves."""
    environment = ROOT / (".venv-oldest" if task == "oldest" else ".venv")
    state = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()[:16]
    if any(environment.glob(f"installed-{'*' if task == 'app' else task}-{state}")):
        return environment / PROGRAMS
    print(
        f"Installing Cluster Workbench into {environment.name}. This takes a minute or two, once.",
        file=sys.stderr,
    )
    if subprocess.call([sys.executable, "-m", "venv", str(environment)]):
        sys.exit("Python could not make a virtual environment. On Debian or Ubuntu, install python3-venv.")
    wanted = [".[test]", *oldest_versions()] if task == "oldest" else ["." if task == "app" else f".[{task}]"]
    pip = [str(environment / PROGRAMS / "python"), "-m", "pip", "install", "--quiet", "--prefer-binary"]
    if subprocess.call([*pip, "--editable", *wanted], cwd=ROOT):
        sys.exit(
            "The installation failed; pip's reason is above. If it could not connect, check the network. "
            "If it found no matching version, or tried to compile one, a library has no wheel for this "
            "system or this version of Python: try Python 3.13, 64-bit."
        )
    # As pip does for all other packages. Where Python may not write bytecode, every start would compile it.
    subprocess.call([pip[0], "-m", "compileall", "-q", str(ROOT / "cluster_gui")])
    (environment / f"installed-{task}-{state}").touch()
    return environment / PROGRAMS


def oldest_versions():
    import tomllib

    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    return [dependency.replace(">=", "==") for dependency in project["dependencies"]]


def install_libraries(libraries):
    missing = [package for library, package in libraries.items() if not loads(library)]
    if not any(Path("/usr/share/fonts").rglob("*.[ot]t[fc]")):
        missing.append("fonts-noto-cjk")
    if not missing:
        return
    print("Qt needs system packages that are missing:", *missing, file=sys.stderr)
    as_root = [] if os.geteuid() == 0 else ["sudo"]
    if all(map(shutil.which, [*as_root, "apt-get"])):
        print("Installing them with apt.", file=sys.stderr)
        subprocess.call([*as_root, "apt-get", "update", "-qq"])
        if not subprocess.call([*as_root, "apt-get", "install", "-qq", "--yes", *missing]):
            return
    sys.exit("Install them, or your system's equivalents, and run this again.")


def loads(library):
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
