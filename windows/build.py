"""Build the Windows installer and the portable zip. A second run reuses all that has not changed."""

import shutil
import sys
import tempfile
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from cluster_gui.kernels.precompiled import PRECOMPILED, PROCESSOR_LEVELS
from windows import tools
from windows.launchers import compile_launchers, draw_icon, draw_side_picture
from windows.runtime import PROJECT, SITE, compile_bytecode, fetch_python, gather_licenses, prepare_runtime
from windows.tools import HERE, ROOT, install_packages, link_copy, remove, run
from windows.wine import Wine, windows_path

BUNDLE = "Cluster Workbench"
_LONGEST_PATH = 259  # That Windows takes by default.
_WARM_UP = "from cluster_gui.workspace.warmup import warm_up; warm_up()"
# On a machine with no kernels of its own. It also shows a module that needs something that was left out.
_FIRST_USE = """
import importlib, pkgutil, cluster_gui
from cluster_gui.workspace import rehearsal, warmup
for module in pkgutil.walk_packages(cluster_gui.__path__, "cluster_gui."):
    if module.name != "cluster_gui.__main__":
        importlib.import_module(module.name)
assert warmup.is_warm()
rehearsal.rehearse()"""


def main() -> None:
    parser = tools.command_line(__doc__)
    parser.add_argument("--quick", action="store_true", help="for a trial: a larger installer, and no zip")
    options = parser.parse_args()
    tools.require("micromamba", "uv", "wine", "makensis", "fc-match", tools.COMPILER)
    folder, name = options.folder, f"ClusterWorkbench-{PROJECT['version']}"
    bundle = assemble(folder)

    _say("Packing")
    remove(folder, "ClusterWorkbench-*")
    with ThreadPoolExecutor() as pool:
        jobs = [pool.submit(write_installer, bundle, folder / f"{name}-setup.exe", options.quick)]
        if not options.quick:
            jobs.append(pool.submit(write_zip, bundle, folder / f"{name}-portable.zip"))
    for path in (job.result() for job in jobs):
        _say(f"{path}: {path.stat().st_size / 1e6:.0f} MB")


def assemble(folder: Path) -> Path:
    """The folder that both the installer and the zip hold."""
    _say("Python, Wine and the libraries")
    folder.mkdir(parents=True, exist_ok=True)
    python, wine, bundle = fetch_python(folder), Wine(folder / "wine"), folder / BUNDLE
    wine.set_up(python)
    runtime = bundle / "runtime"
    remove(folder, BUNDLE)
    link_copy(prepare_runtime(folder, python, wine), runtime)

    _say("The program")
    options = ["--quiet", "--wheel", "--clear", "--python", sys.executable]
    run("uv", "build", *options, "-o", folder / "wheel", ROOT)
    install_packages(runtime / SITE, "--no-deps", *(folder / "wheel").glob("*.whl"))
    remove(runtime / SITE, "cluster_gui-*/direct_url.json", "cluster_gui-*/uv_*")  # They name this machine.
    compile_bytecode(runtime, runtime / SITE / "cluster_gui", wine)
    draw_icon(folder / "app.ico")
    compile_launchers(bundle, python, folder / "app.ico")
    gather_licenses(python, runtime, bundle / "licenses")

    _say("Kernels")
    precompile_kernels(runtime, folder / "kernels", wine)
    return bundle


def precompile_kernels(runtime: Path, cache: Path, wine: Wine) -> None:
    """Ship the kernels that a warm-up compiles or loads. `cache` keeps them from build to build."""

    def for_each_level(code: str, cache: Path) -> None:
        python = partial(wine.check, runtime / "python.exe", "-I", "-B", NUMBA_CACHE_DIR=windows_path(cache))
        with ThreadPoolExecutor() as pool:
            list(pool.map(lambda level: python("-c", code, NUMBA_CPU_NAME=level), PROCESSOR_LEVELS))

    shipped, start = runtime / SITE / "cluster_gui" / PRECOMPILED.name, time.time()
    shipped.mkdir()
    for_each_level(_WARM_UP, cache)
    for file in cache.glob("*/*"):
        if file.stat().st_mtime >= start:
            (shipped / file.parent.name).mkdir(exist_ok=True)
            shutil.copy(file, shipped / file.parent.name)
    with tempfile.TemporaryDirectory() as empty:
        for_each_level(_FIRST_USE, Path(empty))
        if compiled := sorted(file.name for file in Path(empty).glob("*/*")):
            sys.exit(f"These kernels would be compiled on the user's machine: {', '.join(compiled)}.")


def write_installer(bundle: Path, path: Path, quick: bool) -> Path:
    contents = sorted(bundle.rglob("*"), reverse=True)  # A folder comes after what it holds.
    listing = path.with_name("installed-files.txt")
    lines = [f"{each.relative_to(bundle)}\n".replace("/", "\\") for each in contents]
    listing.write_text("".join(lines), "utf-16-le")
    draw_side_picture(path.with_name("side.bmp"))
    defined = {
        "BUNDLE": bundle,
        "LISTING": listing,
        "ICON": path.with_name("app.ico"),
        "SIDE_PICTURE": path.with_name("side.bmp"),
        "OUTPUT": path,
        "VERSION": PROJECT["version"],
        "KILOBYTES": sum(each.stat().st_size for each in contents) // 1024,
        "LONGEST_FOLDER": _LONGEST_PATH - max(map(len, lines)),
        "COMPRESSOR": "zlib" if quick else "/SOLID lzma",
    }
    options = ["-V2", "-WX", "-INPUTCHARSET", "UTF8", *(f"-D{key}={value}" for key, value in defined.items())]
    run("makensis", *options, HERE / "installer.nsi")
    return path


def write_zip(bundle: Path, path: Path) -> Path:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for file in sorted(bundle.rglob("*")):
            archive.write(file, file.relative_to(bundle.parent))
    return path


def _say(step: str) -> None:
    print(time.strftime("%H:%M:%S"), step, flush=True)


if __name__ == "__main__":
    main()
