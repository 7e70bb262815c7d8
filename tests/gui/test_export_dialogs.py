"""The Export menu's pictures and reports, as a user gets them."""

import time

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from cluster_gui import read_table
from cluster_gui.algorithms import find_algorithm
from cluster_gui.charts.figure import Limits
from cluster_gui.cli import main
from cluster_gui.core.errors import UserError
from cluster_gui.core.progress import checkpoint
from cluster_gui.files.saving import replacing
from cluster_gui.gui.dialogs.image import ImageDialog
from cluster_gui.gui.dialogs.report import ReportDialog
from cluster_gui.gui.dialogs.saving import Progress
from cluster_gui.workspace.document import Document
from tests.support import blobs


@pytest.fixture
def table(user, tmp_path):
    path = tmp_path / "points.csv"
    np.savetxt(path, blobs(60)[0], delimiter=",", header="x,y", comments="")
    user.workspace.open(Document(read_table(path), algorithm=find_algorithm("agglomerative")(k=3)))
    user.wait()
    return path


def opened(user, action, kind):
    user.press(action)
    user.qtbot.waitUntil(lambda: any(each.isVisible() for each in user.window.findChildren(kind)))
    user.wait()
    return next(each for each in user.window.findChildren(kind) if each.isVisible())


def pixels(path):
    with Image.open(path) as image:
        return np.asarray(image)


def test_nothing_is_offered_without_data(user):
    names = ["export_image", "copy_image", "export_report", "export_animation"]
    assert not any(user.window.commands.by_id[name].isEnabled() for name in names)


def test_two_clicks_give_the_commands_picture_even_in_the_dark_theme(user, table, name_file, tmp_path):
    user.press("theme:dark")
    saved = name_file("window.png")
    user.click(opened(user, "export_image", ImageDialog).save)
    main(["run", "agglomerative", str(table), "--k", "3", "--image", str(tmp_path / "command.png")])
    assert np.array_equal(pixels(saved), pixels(tmp_path / "command.png"))


def test_the_dialogs_settings_are_the_commands(user, table, name_file, tmp_path):
    saved, dialog = name_file("window.png"), opened(user, "export_image", ImageDialog)
    first = dialog.preview.image
    user.choose(dialog.chart, 1)
    user.choose(dialog.unit, "px")
    for field, value in zip(
        [*dialog.sides, dialog.dpi, dialog.font_size], ["1200", "500", "150", "7"], strict=True
    ):
        user.type(field, value)
    user.qtbot.keyClicks(dialog.title, "Tree")
    user.key(dialog.flags["transparent"], Qt.Key.Key_Space)
    preview = dialog.preview.image
    assert preview.width() / preview.height() == pytest.approx(2.4, abs=0.02)
    assert (first.pixelColor(0, 0).alpha(), preview.pixelColor(0, 0).alpha()) == (255, 0)
    assert not saved.exists()
    user.click(dialog.save)
    options = "--k 3 --chart dendrogram --size 1200x500 --dpi 150 --font-size 7 --title Tree --transparent"
    main(["run", "agglomerative", str(table), *options.split(), "--image", str(tmp_path / "command.png")])
    assert np.array_equal(pixels(saved), pixels(tmp_path / "command.png"))


def test_a_size_in_centimeters_outlasts_a_change_of_dpi(user, table):
    dialog = opened(user, "export_image", ImageDialog)
    user.type(dialog.sides[0], "12.7")
    user.type(dialog.dpi, "600")
    assert (dialog.paper.width, dialog.sides[0].value()) == (3000, 12.7)
    user.choose(dialog.unit, "in")
    assert dialog.sides[0].value() == 5
    user.click(dialog.refit)
    assert dialog.paper.width == round(16 / 2.54 * 600)


def test_the_dialog_says_when_leaf_names_are_lost(user, table):
    dialog = opened(user, "export_image", ImageDialog)
    user.choose(dialog.chart, 1)
    assert not dialog.warning.isVisible()
    user.type(dialog.font_size, "9.5")
    user.type(dialog.sides[0], "8")
    assert "do not fit" in dialog.warning.text()


def test_the_zoom_is_exported(user, table):
    user.canvas.show_limits(Limits(1, 2, 3, 4))
    assert opened(user, "export_image", ImageDialog).figure.bounds == (1, 2, 3, 4)


def test_an_export_waits_for_the_chart_to_follow_a_change(user, table):
    user.workspace.change(user.workspace.document.with_values(k=5))
    user.window.commands.by_id["export_image"].triggered.emit()
    assert user.window.exporter.unfinished()  # So the user sees why, and can cancel.
    user.wait()
    assert len(user.window.findChild(ImageDialog).figure.legend) == 5


def test_one_key_copies_the_chart_at_its_printed_size(user, table):
    QApplication.clipboard().clear()
    user.key(
        user.window, Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier
    )
    user.qtbot.waitUntil(lambda: not QApplication.clipboard().image().isNull())
    image = QApplication.clipboard().image()
    assert image.width() / image.dotsPerMeterX() == pytest.approx(0.16, abs=1e-3)


def test_a_report_in_the_other_language(user, table, name_file):
    dialog = opened(user, "export_report", ReportDialog)
    user.choose(dialog.kind, ".html")
    user.choose(dialog.language, "zh_CN")
    folder = name_file("report v1.2").parent
    user.click(dialog.save)
    page = (folder / "report v1.2.html").read_text("utf-8")
    assert 'lang="zh-CN"' in page
    assert "簇 3" in page
    assert "Cluster 3" not in page
    assert user.window.status.currentMessage().startswith("Saved")


def test_the_animation(user, name_file):
    user.paste("0 0\n1 0\n9 9")
    user.use("one_pass", threshold=3)
    saved = name_file("steps.gif")
    user.press("export_animation")
    with Image.open(saved) as gif:
        assert gif.n_frames == 4


def test_no_file_is_replaced_unasked(user, table, name_file):
    name_file("other.csv").touch()
    for name, complaint in {"points.csv": "the data came from", "other": "exists"}.items():
        name_file(name)
        with pytest.raises(UserError, match=complaint):
            user.window.exporter.ask_path("", "", {".csv": "CSV"})


def test_cancel_leaves_the_old_file(user, tmp_path):
    old = tmp_path / "out" / "old.txt"
    old.parent.mkdir()
    old.write_bytes(b"old")

    def endless(path):
        with replacing(path) as temporary:
            temporary.write_bytes(b"new")
            while True:
                checkpoint(0.5)
                time.sleep(0.01)

    user.window.exporter.write(old, endless)
    progress = user.window.findChild(Progress)
    user.qtbot.waitUntil(progress.isVisible)
    user.click(progress.cancel)
    user.qtbot.waitUntil(lambda: list(old.parent.iterdir()) == [old])
    assert old.read_bytes() == b"old"
