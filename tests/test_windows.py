"""What Windows does differently, with stand-ins for its parts, so that it is tested on any system."""

import errno
import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from cluster_gui.cli import CLOSED_PIPE, commands, main
from cluster_gui.core import windows
from cluster_gui.core.resources import PACKAGE
from cluster_gui.core.windows import reachable
from cluster_gui.files.saving import replacing, same_file


def python(code, *arguments, **environment):
    words = [sys.executable, "-c", code, *map(str, arguments)]
    return subprocess.run(
        words, cwd=PACKAGE.parent, env=os.environ | environment, capture_output=True, encoding="utf-8"
    )


@pytest.mark.parametrize("module", ["gui.application", "charts.looks"])
def test_the_systems_icu_is_loaded_before_qt(module):
    code = f"""
import ctypes, os, sys, cluster_gui.core.windows
ctypes.WinDLL = lambda dll: exit(print(os.path.basename(dll), "System32" in dll, "PySide6" in sys.modules))
sys.platform = "win32"
import cluster_gui.{module}"""
    assert python(code, SYSTEMROOT="Windows").stdout.split() == ["icuuc.dll", "True", "False"]


WITHOUT_A_CONSOLE = """
import ctypes, pathlib, platformdirs, sys, types
from cluster_gui import desktop
platformdirs.user_log_path = lambda *_, folder=sys.argv.pop(1), **__: pathlib.Path(folder)
screen, sys.stdout, sys.stderr = sys.stdout, None, None
desktop.show_alert = lambda _, text: screen.write(text)
{fault}
sys.exit(desktop.main())"""


@pytest.mark.parametrize(
    ("fault", "cause"),
    [("sys.modules['numpy'] = None", "import of numpy halted"), ("", "“没有.csv” is neither a file")],
    ids=["a broken library", "a missing file"],
)
def test_a_failure_without_a_console_is_shown_and_logged(tmp_path, fault, cause):
    log = tmp_path / "日志" / "cluster-gui.log"
    ran = python(WITHOUT_A_CONSOLE.format(fault=fault), log.parent, "没有.csv", PYTHONUTF8="1")
    assert ran.returncode
    assert cause in ran.stdout and str(log) in ran.stdout
    assert cause in log.read_text("utf-8")


def test_a_failure_is_shown_even_if_no_log_can_be_written(tmp_path):
    (tmp_path / "file").touch()
    code = WITHOUT_A_CONSOLE.format(fault="sys.modules['numpy'] = None")
    assert "import of numpy halted" in python(code, tmp_path / "file", PYTHONUTF8="1").stdout


def test_icons_install_no_fonts(qapp):
    from cluster_gui.gui import theme

    image = theme.icon("square", "#ff0000").pixmap(32).toImage()
    side = range(image.width())
    red = [(x, y) for x in side for y in side if image.pixelColor(x, y).name() == "#ff0000"]
    assert len(red) > len(side) ** 2 / 4
    assert [sum(places) / len(red) for places in zip(*red, strict=True)] == [side[-1] / 2] * 2
    assert "qtawesome" not in sys.modules  # It is what would install them.


def test_menus_and_tables_take_the_chosen_text_size(monkeypatch):
    """On the system's own platform, since Qt's offscreen one has no fonts of its own for them."""
    monkeypatch.delenv("QT_QPA_PLATFORM")
    code = """
from cluster_gui.gui import application, theme
from PySide6.QtWidgets import QMenu, QTableView
qt = application.application(on_screen=False)
with theme.themed("light", "larger"):
    widgets = QMenu(), QTableView()
for widget in widgets:
    widget.ensurePolished()
    print(widget.font().pixelSize() == theme.text_pixels())"""
    assert python(code).stdout.split() == ["True", "True"]


def test_a_closed_pipe_is_an_invalid_argument_there(monkeypatch, tmp_path):
    def fail(_):
        monkeypatch.setattr(sys, "platform", "win32")
        raise OSError(errno.EINVAL, "Invalid argument", *names)

    monkeypatch.setattr(commands, "print_json", fail)
    with (tmp_path / "pipe").open("w", encoding="utf-8") as pipe:
        monkeypatch.setattr(sys, "stdout", pipe)
        names = []
        assert main(["list", "--json"]) == CLOSED_PIPE
        names = ["a?.csv"]
        with pytest.raises(OSError, match=r"a\?\.csv"):
            main(["list", "--json"])


def test_output_under_a_chinese_code_page_loses_no_character(tmp_path):
    (tmp_path / "表.csv").write_text("高度😀,Å²\n1,2\n3,4\n", "utf-8")
    code = "from cluster_gui.cli import main; main()"
    ran = python(code, "inspect", tmp_path / "表.csv", PYTHONIOENCODING="cp936")
    assert "高度😀" in ran.stdout and "Å²" in ran.stdout


def test_a_drive_that_cannot_be_asked_for_links_is_written_to(monkeypatch, tmp_path):
    def refuse(*_, **__):
        raise OSError(errno.EINVAL, "The volume does not contain a recognized file system")

    with monkeypatch.context() as patch:
        patch.setattr(os.path, "realpath", refuse)
        assert same_file(tmp_path / "a.txt", tmp_path / "b" / ".." / "a.txt")
        assert not same_file(tmp_path / "a.txt", tmp_path / "b.txt")
        with replacing(tmp_path / "a.txt") as draft:
            draft.write_bytes(b"saved")
    assert (tmp_path / "a.txt").read_bytes() == b"saved"


LONG = "文件夹\\" * 70 + "a.csv"


@pytest.mark.parametrize(
    ("given", "spelled"),
    [
        ("C:\\数据\\a.csv", "C:\\数据\\a.csv"),
        (f"C:/x/../{LONG}", f"\\\\?\\C:\\{LONG}"),
        (f"\\\\server\\share\\{LONG}", f"\\\\?\\UNC\\server\\share\\{LONG}"),
        (f"\\\\?\\C:\\{LONG}", f"\\\\?\\C:\\{LONG}"),
        ("C:\\" + "😀" * 130, "\\\\?\\C:\\" + "😀" * 130),
    ],
    ids=["short", "long", "on a server", "spelled out already", "long in UTF-16"],
)
def test_a_long_path_is_spelled_so_that_it_opens(monkeypatch, given, spelled):
    monkeypatch.setattr(windows, "sys", SimpleNamespace(platform="win32"))
    assert str(reachable(Path(given))) == spelled
