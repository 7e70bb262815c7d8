"""Redraw the manual's pictures from the real window, on a scratch profile."""

import os
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))

import numpy as np  # noqa: E402
import pandas as pd  # noqa: E402
from PIL import Image, ImageQt  # noqa: E402
from PySide6.QtCore import QEventLoop, QSettings, QTimer  # noqa: E402
from PySide6.QtWidgets import QApplication  # noqa: E402

from cluster_gui.gui.settings import settings  # noqa: E402
from cluster_gui.gui.window import MainWindow  # noqa: E402
from cluster_gui.workspace.examples import example_groups  # noqa: E402
from cluster_gui.workspace.jobs import any_busy  # noqa: E402

IMAGES = ROOT / "docs" / "images"
STEP_MS = 1400
CHINESE_HEADINGS = ("编号", "年龄", "收入", "学历", "酒类", "水产", "到店次数", "渠道", "入会日期")
Source = tuple[int, int] | Path  # An example's group and its place in it, or a file.


def settle() -> None:
    """In an event loop, as `QTest.qWait` would starve the workers."""
    loop, poll = QEventLoop(), QTimer(interval=300)
    poll.timeout.connect(lambda: any_busy() or loop.quit())
    poll.start()
    loop.exec()
    poll.stop()


@contextmanager
def opened(language: str, source: Source) -> Iterator[MainWindow]:
    settings().setValue("language", language)
    window = MainWindow()
    window.showNormal()
    window.resize(1366, 730)
    if isinstance(source, Path):
        window.opener.open_file(source)
    else:
        window.opener.load(list(example_groups().values())[source[0]][source[1]].load)
    settle()
    yield window
    window.shut_down()
    window.hide()


def shoot(name: str, language: str, source: Source, *, step: int | None = None, tab: str = "") -> None:
    with opened(language, source) as window:
        if step is not None:
            window.workspace.player.go(step)
        if tab:
            window.workbench.turn_to(getattr(window.workbench, tab))
        settle()
        window.grab().save(str(IMAGES / f"{name}.png"))


def film(name: str, language: str, source: Source) -> None:
    """A replay, a frame to a step."""
    frames = []
    with opened(language, source) as window:
        for step in range(len(window.workspace.player.replay)):
            window.workspace.player.go(step)
            settle()
            settle()  # The centers glide.
            frames.append(ImageQt.fromqpixmap(window.grab()).convert("RGB"))
    # One palette for all, so that a frame need hold only what has changed.
    strip = Image.fromarray(np.vstack(frames)).quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=1000)
    width, height = frames[0].size
    first, *rest = (strip.crop((0, top, width, top + height)) for top in range(0, strip.height, height))
    pauses = [STEP_MS] * len(rest) + [2 * STEP_MS]
    first.save(IMAGES / f"{name}.gif", save_all=True, append_images=rest, duration=pauses, loop=0)


def customers(folder: Path, headings: Sequence[str] = ()) -> Path:
    """A made-up table with the usual troubles."""
    random, count = np.random.default_rng(1), 1200
    wealth = random.choice([-0.7, 0.1, 0.8], count) + random.normal(0, 0.15, count)
    table = pd.DataFrame(
        {
            "ID": np.arange(count) + 5001,
            "Age": np.r_[128, 121, random.normal(45, 9, count - 2).round()],
            "Income": np.where(random.random(count) < 0.01, np.nan, (52_000 + 25_000 * wealth).round(-1)),
            "Education": random.choice(
                ["School", "Bachelor", "Master", "PhD"], count, p=[0.2, 0.5, 0.2, 0.1]
            ),
            "Wine": np.exp(5 + wealth + random.normal(0, 0.6, count)).round(),
            "Fish": np.exp(3 + wealth + random.normal(0, 0.7, count)).round(),
            "Visits": random.poisson(9 - 4 * wealth),
            "Channel": random.choice([1, 2], count, p=[0.7, 0.3]),
            "Joined": np.datetime64("2023-01-01") + random.integers(0, 700, count).astype("m8[D]"),
        }
    )
    table.to_csv(
        path := folder / "customers.csv", header=list(headings) or True, index=False, encoding="utf-8"
    )
    return path


if __name__ == "__main__":
    application = QApplication([])
    with tempfile.TemporaryDirectory() as profile:
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, profile)
        shoot("window", "en", (1, 1))
        shoot("window-zh", "zh_CN", (1, 1))
        shoot("replay", "en", (0, 0), step=4)
        shoot("profiles", "en", (1, 1), tab="profiles")
        shoot("replay-zh", "zh_CN", (0, 0), step=4)
        film("replay", "en", (0, 5))
        film("replay-zh", "zh_CN", (0, 5))
        shoot("data", "en", customers(Path(profile)), tab="data_page")
        shoot("data-zh", "zh_CN", customers(Path(profile), CHINESE_HEADINGS), tab="data_page")
