"""The start of the process, which an icon on Windows gives no console, so that a failure would go unseen.

Whatever is imported at the top could fail unseen too, so that is only the standard library.
"""

import faulthandler
import gc
import io
import sys
import traceback
from contextlib import suppress
from pathlib import Path
from typing import TextIO

from cluster_gui.core.windows import show_alert

_MOST_LOG_BYTES = 2**20
# In both languages, since the catalog may be what failed.
_FAILED = "Cluster Workbench could not run.\n聚类工作台无法运行。"
_DETAILS = "Details 详细信息:"


def main() -> int:
    if sys.stderr is not None:
        return _command()
    log, path = _open_log()
    sys.stdout = sys.stderr = log
    start = log.tell()
    try:
        status = _command()
    except Exception:
        traceback.print_exc()
        status = 1
    if status:
        log.seek(start)
        cause = log.read().strip().rpartition("\n")[2]
        where = f"{_DETAILS}\n{path}" if path else ""
        show_alert("Cluster Workbench", "\n\n".join(filter(None, [_FAILED, cause, where])))
    return status


def _command() -> int:
    # Imports make many objects that last, and searching them for garbage would add a fifth to a small run.
    gc.disable()
    from cluster_gui import cli

    gc.freeze()
    gc.enable()
    return cli.main()


def _open_log() -> tuple[TextIO, Path | None]:
    """The log, which also takes the trace of a crash. It is kept in memory if no file can be written."""
    with suppress(ImportError, OSError):
        from platformdirs import user_log_path

        path = user_log_path("cluster-gui", appauthor=False) / "cluster-gui.log"
        path.parent.mkdir(parents=True, exist_ok=True)
        is_full = path.exists() and path.stat().st_size > _MOST_LOG_BYTES
        log = path.open("w+" if is_full else "a+", buffering=1, encoding="utf-8", errors="replace")
        faulthandler.enable(log)
        return log, path
    return io.StringIO(), None
