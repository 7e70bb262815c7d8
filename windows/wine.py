"""A Wine that passes for Windows 10. Every workaround for Wine 8 is here, and none is shipped."""

import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from windows.tools import COMPILER, HERE, run

_GAPS = ["bcryptprimitives.dll", "icuuc.dll", "mscms.dll", "windows.ui.dll"]  # All made of wine_gaps.c.
_OVERRIDES = [
    "mscoree,mshtml,winemenubuilder.exe,winedbg.exe=d",  # No downloads, host menu entries or crash dialogs.
    "ucrtbase,mscms=n,b",  # Wine's own C library lacks the complex functions of NumPy.
    "_wmi.pyd=d",  # Wine aborts in it. Without it, `platform` asks the registry.
]
_UI_SETTINGS = (
    r"HKLM\Software\Microsoft\WindowsRuntime\ActivatableClassId\Windows.UI.ViewManagement.UISettings"
)
# A line for a .pth file. Wine aborts in this function, and `shutil` does without it.
PYTHON_PATCH = "import _winapi; vars(_winapi).pop('CopyFile2', None)"
_FONTS = ["DejaVu Sans", "DejaVu Sans:bold", "Noto Sans CJK SC"]


def windows_path(path: Path) -> str:
    return "Z:" + str(path).replace("/", "\\")


@dataclass(frozen=True)
class Wine:
    prefix: Path

    def set_up(self, python: Path) -> None:
        """Make the prefix, unless it is there. conda-forge's `python` brings Microsoft's C library."""
        done, windows = self.prefix / "ready", self.prefix / "drive_c" / "windows"
        if done.exists():
            return
        self.check("wineboot", "--init")
        self.check("winecfg", "-v", "win10")
        self.check("reg", "add", _UI_SETTINGS, "/v", "DllPath", "/d", "windows.ui.dll", "/f")
        for link in filter(Path.is_symlink, list(windows.parent.glob("users/*/*"))):
            link.unlink()  # Documents and the like lead to the real home folder.
            link.mkdir()
        for name in _GAPS:
            run(COMPILER, "-shared", "-s", HERE / "wine_gaps.c", "-o", windows / "system32" / name)
        (windows / "system32" / "ucrtbase.dll").unlink()
        shutil.copy(python / "ucrtbase.dll", windows / "system32")
        for font in _FONTS:  # Qt's offscreen platform, which the tests use, looks nowhere else.
            file = subprocess.check_output(["fc-match", "--format=%{file}", font], encoding="utf-8")
            shutil.copy(file, windows / "Fonts" / f"{Path(file).stem}.ttf")  # It passes over a .ttc.
        done.touch()

    def call(
        self, *words: str | Path, cwd: Path | None = None, variables: dict[str, str] | None = None
    ) -> int:
        """The exit status of a Windows program. Paths among the words are given as Windows spells them."""
        environment = os.environ | {
            "WINEPREFIX": str(self.prefix),
            "WINEDLLOVERRIDES": ";".join(_OVERRIDES),
            "WINEDEBUG": "-all",
        }
        environment |= variables or {}
        spelled = [windows_path(word) if isinstance(word, Path) else word for word in words]
        # Through a pipe, since under Wine 8 Python refuses a file as its output. Wine's services inherit
        # the pipe and outlive the program, so its end is not waited for.
        relay = subprocess.Popen(["cat"], stdin=subprocess.PIPE)
        assert relay.stdin
        with relay.stdin:
            return subprocess.call(
                ["wine", *spelled],
                cwd=cwd,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=relay.stdin,
                stderr=relay.stdin,
            )

    def check(self, *words: str | Path, **variables: str) -> None:
        if status := self.call(*words, variables=variables):
            sys.exit(f"Under Wine, {words[0]} ended with status {status}.")
