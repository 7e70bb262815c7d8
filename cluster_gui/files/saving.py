"""Writing a file so that, whatever goes wrong, it is either the old one or the whole new one."""

import errno
import os
import platform
import re
import secrets
import shutil
import stat
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from cluster_gui.core.errors import UserError
from cluster_gui.core.progress import checkpoint
from cluster_gui.core.text import tr
from cluster_gui.core.windows import reachable

_TEMPORARY = re.compile(
    r"\.~cluster-gui-(?P<machine>[0-9a-f]{8})-(?P<process>\d{1,10})-[0-9a-f]{8}(\.[^.]*)?"
)
_TEMPORARY_LENGTH = 42  # Of its name at most, before the suffix.
_ABANDONED_SECONDS = 7 * 24 * 3600  # No export pauses for a week.


@contextmanager
def replacing(path: Path, approve: Callable[[Path], object] = lambda _: None) -> Iterator[Path]:
    """Yield an empty file beside `path`, with its suffix, that becomes `path` if the block ends well.

    The block must close the file. An OSError in it becomes a UserError. `approve` sees the finished file at
    the last moment, and may raise to keep the old one.
    """
    try:
        target = reachable(real_path(path), _TEMPORARY_LENGTH)  # A link stays a link.
        _check_replaceable(target)
        _remove_abandoned(target.parent)
        temporary = target.with_name(
            f".~cluster-gui-{_machine()}-{os.getpid()}-{secrets.token_hex(4)}{path.suffix}"
        )
        temporary.touch(exist_ok=False)
        try:
            if target.exists():
                with suppress(OSError):  # Some drives have no permissions.
                    shutil.copymode(target, temporary)
            yield temporary
            with temporary.open("r+b") as written:
                os.fsync(written.fileno())
            checkpoint()
            approve(temporary)
            temporary.replace(target)
        finally:
            temporary.unlink(missing_ok=True)
    except OSError as error:
        raise UserError(tr("“{name}” was not saved. {cause}", name=path.name, cause=_cause(error))) from error


def same_file(one: Path, other: Path) -> bool:
    """Whether writing one would overwrite the other, even through a link or another spelling."""
    try:
        return reachable(one).samefile(reachable(other))
    except OSError:
        return real_path(one) == real_path(other)


def real_path(path: Path) -> Path:
    """The absolute path, through any links. On Windows, some virtual drives cannot be asked for links."""
    try:
        return Path(os.path.realpath(path))
    except OSError:
        return Path(os.path.abspath(path))  # noqa: PTH100  (`absolute` would keep each "..")


def _machine() -> str:
    """Tells apart the computers that share a folder, without naming them."""
    return f"{zlib.crc32(platform.node().encode(errors='replace')):08x}"


def _remove_abandoned(folder: Path) -> None:
    """Delete the temporary files of writers that were killed. On another machine, only their age tells."""
    for path in folder.glob(".~cluster-gui-*"):
        if writer := _TEMPORARY.fullmatch(path.name):
            import psutil

            with suppress(OSError, OverflowError):
                if writer["machine"] == _machine():
                    is_abandoned = not psutil.pid_exists(int(writer["process"]))
                else:
                    is_abandoned = time.time() - path.stat().st_mtime > _ABANDONED_SECONDS
                if is_abandoned:
                    path.unlink()


def _check_replaceable(target: Path) -> None:
    """A rename would pass over a read-only flag, and would find a lock only after all the work."""
    if not target.exists():
        return
    if not target.is_file():
        raise IsADirectoryError
    if not target.stat().st_mode & stat.S_IWUSR:
        raise PermissionError
    target.open("r+b").close()


def _cause(error: OSError) -> str:
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return tr("The disk is full. Free some space, or save to another disk.")
    if isinstance(error, PermissionError) or error.errno == errno.EROFS:
        return tr(
            "The file or its folder is read-only, or another program has the file open. "
            "Close it there, or choose another name or folder."
        )
    if isinstance(error, FileNotFoundError | NotADirectoryError):
        return tr("Its folder does not exist. Create the folder, or choose another.")
    if isinstance(error, IsADirectoryError):
        return tr("That is the name of a folder or a device. Choose another name.")
    return tr("The system reports: {reason}. Choose another name or folder.", reason=error.strerror or error)
