"""Redraw the manual's pictures from the real window, on a scratch profile."""

import os
import sys
import tempfile
from pathlib import Path

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))

from PySide6.QtCore import QEventLoop, QSettings, QTimer  # noqa: E402
from PySide6.QtWidgets import QApplication  # noqa: E402

from cluster_gui.gui.settings import settings  # noqa: E402
from cluster_gui.gui.window import MainWindow  # noqa: E402
from cluster_gui.workspace.examples import example_groups  # noqa: E402
from cluster_gui.workspace.jobs import any_busy  # noqa: E402


def settle() -> None:
    """In an event loop, as `QTest.qWait` would starve the workers."""
    loop, poll = QEventLoop(), QTimer(interval=300)
    poll.timeout.connect(lambda: any_busy() or loop.quit())
    poll.start()
    loop.exec()
    poll.stop()


def shoot(
    name: str, language: str, group: int, example: int, *, step: int | None = None, profiles: bool = False
) -> None:
    settings().setValue("language", language)
    window = MainWindow()
    window.showNormal()
    window.resize(1366, 730)
    window.opener.load(list(example_groups().values())[group][example].load)
    settle()
    if step is not None:
        window.workspace.player.go(step)
    if profiles:
        window.workbench.turn_to(window.workbench.profiles)
    settle()
    window.grab().save(str(ROOT / "docs" / "images" / f"{name}.png"))
    window.shut_down()
    window.hide()


if __name__ == "__main__":
    application = QApplication([])
    with tempfile.TemporaryDirectory() as profile:
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, profile)
        shoot("window", "en", group=1, example=1)
        shoot("replay", "en", group=0, example=0, step=4)
        shoot("profiles", "en", group=1, example=1, profiles=True)
        shoot("replay-zh", "zh_CN", group=0, example=0, step=4)
