"""What Windows needs done differently. On other systems these do nothing."""

import ctypes
import errno
import ntpath
import os
import sys
from contextlib import suppress
from pathlib import Path

_MAX_PATH = 260  # In UTF-16 units, with the closing null.
_EXTENDED = "\\\\?\\"
_ERROR_ICON = 0x10


def load_system_icu() -> None:
    """Have Qt bind to Windows' own ICU. Anaconda has a library of the same name, on which Qt cannot start."""
    if sys.platform == "win32":
        with suppress(OSError):  # An old Windows has none, and an old Qt needs none.
            ctypes.WinDLL(str(Path(os.environ["SYSTEMROOT"], "System32", "icuuc.dll")))


def show_alert(title: str, text: str) -> None:
    """A message box that needs no Qt."""
    if sys.platform == "win32":
        ctypes.windll.user32.MessageBoxW(None, text, title, _ERROR_ICON)


def is_closed_pipe(error: OSError) -> bool:
    """Windows calls a write to a closed pipe an invalid argument."""
    is_invalid_write = error.errno == errno.EINVAL and error.filename is None
    return isinstance(error, BrokenPipeError) or (sys.platform == "win32" and is_invalid_write)


def reachable(path: Path, spare: int = 0) -> Path:
    """The path, spelled so that it opens however long it is, even with `spare` characters more."""
    if sys.platform == "win32":
        whole = ntpath.abspath(path)
        units = len(whole.encode("utf-16-le", "surrogatepass")) // 2
        if units + spare >= _MAX_PATH and not whole.startswith(_EXTENDED):
            return Path(_EXTENDED + ("UNC" + whole[1:] if whole.startswith("\\\\") else whole))
    return path
