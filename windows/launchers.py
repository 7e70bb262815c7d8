"""The two programs that start the bundle, and their icon."""

from pathlib import Path

from PIL import Image, ImageQt
from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

from windows.runtime import PROJECT
from windows.tools import COMPILER, HERE, PYTHON_VERSION, RESOURCE_COMPILER, ROOT, run

_PROGRAMS = {"Cluster Workbench.exe": "-mwindows", "cluster-gui.exe": "-mconsole"}
_ICON_SIZES = (256, 64, 48, 40, 32, 24, 20, 16)


def draw_icon(path: Path) -> None:
    def drawn(size: int) -> Image.Image:
        reader = QImageReader(str(ROOT / "resources" / "icons" / "app.svg"))
        reader.setScaledSize(QSize(size, size))
        return ImageQt.fromqimage(reader.read())

    largest, *others = map(drawn, _ICON_SIZES)
    largest.save(path, sizes=[(size, size) for size in _ICON_SIZES], append_images=others)


def compile_launchers(bundle: Path, python: Path, icon: Path) -> None:
    resources, version = icon.with_name("launcher.o"), PROJECT["version"]
    defined = [f'-DVERSION=\\"{version}\\"', f"-DVERSION_NUMBERS={version.replace('.', ',')}"]
    run(RESOURCE_COMPILER, *defined, "-I", HERE, "-I", icon.parent, HERE / "launcher.rc", resources)
    library = "python{}{}.dll".format(*PYTHON_VERSION.split("."))
    options = ["-O2", "-s", "-Wall", "-municode", "-DMS_WIN64", f'-DPYTHON_LIBRARY=L"{library}"']
    for name, kind in _PROGRAMS.items():
        sources = [HERE / "launcher.c", resources]
        run(COMPILER, *options, kind, "-I", python / "include", *sources, "-o", bundle / name)
