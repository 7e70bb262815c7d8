"""The two programs that start the bundle, and the pictures of both and of the installer."""

from pathlib import Path

from PIL import Image, ImageQt
from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

from windows.runtime import PROJECT
from windows.tools import COMPILER, HERE, PYTHON_VERSION, RESOURCE_COMPILER, ROOT, run

_PROGRAMS = {"Cluster Workbench.exe": "-mwindows", "cluster-gui.exe": "-mconsole"}
_ICON_SIZES = (256, 64, 48, 40, 32, 24, 20, 16)
_SIDE_SIZE = (328, 628)  # Of the installer's last page, at 200%.
_SIDE_COLOR = "#0072b2"


def draw_icon(path: Path) -> None:
    largest, *others = map(_logo, _ICON_SIZES)
    largest.save(path, sizes=[(size, size) for size in _ICON_SIZES], append_images=others)


def draw_side_picture(path: Path) -> None:
    picture, margin = Image.new("RGB", _SIDE_SIZE, _SIDE_COLOR), _SIDE_SIZE[0] // 4
    logo = _logo(2 * margin)
    picture.paste(logo, (margin, margin), logo)
    picture.save(path)


def compile_launchers(bundle: Path, python: Path, icon: Path) -> None:
    resources, version = icon.with_name("launcher.o"), PROJECT["version"]
    defined = [f'-DVERSION=\\"{version}\\"', f"-DVERSION_NUMBERS={version.replace('.', ',')}"]
    run(RESOURCE_COMPILER, *defined, "-I", HERE, "-I", icon.parent, HERE / "launcher.rc", resources)
    library = "python{}{}.dll".format(*PYTHON_VERSION.split("."))
    options = ["-O2", "-s", "-Wall", "-municode", f'-DPYTHON_LIBRARY=L"{library}"']
    for name, kind in _PROGRAMS.items():
        sources = [HERE / "launcher.c", resources]
        run(COMPILER, *options, kind, "-I", python / "include", *sources, "-o", bundle / name)


def _logo(size: int) -> Image.Image:
    reader = QImageReader(str(ROOT / "resources" / "icons" / "app.svg"))
    reader.setScaledSize(QSize(size, size))
    return ImageQt.fromqimage(reader.read())
