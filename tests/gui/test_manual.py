"""F1, and the window that shows the manual."""

import re
import shutil
import tomllib
from urllib.parse import unquote

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QTextCursor

from cluster_gui.algorithms import algorithm_ids
from cluster_gui.core.resources import MANUAL, RESOURCES
from cluster_gui.core.text import set_language
from cluster_gui.gui.dialogs.manual import ManualWindow
from cluster_gui.gui.pages.page import Page
from cluster_gui.workspace import manual
from cluster_gui.workspace.manual import CONTENTS, read_page, split_address


def leads_somewhere(address, page=""):
    name, anchor = split_address(address)
    return (MANUAL / f"{name or page}.md").exists() and (
        not anchor or read_page(name or page).find(anchor) is not None
    )


def shown_manual(user):
    [window] = [each for each in user.window.findChildren(ManualWindow) if each.isVisible()]
    return window


def press_f1(user):
    user.window.activateWindow()
    user.qtbot.waitUntil(user.window.isActiveWindow)
    user.key(user.window, Qt.Key.Key_F1)
    return shown_manual(user)


def top_line(window):
    return window.reader.cursorForPosition(QPoint(30, 8)).block().text()


@pytest.fixture
def translated(tmp_path, monkeypatch):
    """A manual in which only the analysis page is translated."""
    folder = shutil.copytree(MANUAL, tmp_path / "手册", ignore=shutil.ignore_patterns("*.zh-CN.md", "images"))
    text = re.sub(r"(?m)^(#+) (.*)", lambda found: f"{found[1]} 第{found[2][::-1]}节", _english("analysis"))
    (folder / "analysis.zh-CN.md").write_text(text, "utf-8")
    monkeypatch.setattr(manual, "MANUAL", folder)
    return folder


def _english(name):
    return (MANUAL / f"{name}.md").read_text("utf-8")


@pytest.mark.parametrize("language", ["en", "zh_CN"])
def test_every_algorithm_and_link_has_its_section(language):
    set_language(language)
    assert [each for each in algorithm_ids() if not leads_somewhere(f"algorithms.md#{each}")] == []
    for name in {split_address(file.name)[0] for file in MANUAL.glob("*.md")} | set(CONTENTS):
        links = map(unquote, re.findall(r'href="(?!https?:)(.*?)"', read_page(name).html))
        assert [link for link in links if not leads_somewhere(link, name)] == [], name


def test_f1_opens_at_the_algorithm_or_the_view(user):
    assert [page for page in user.window.findChildren(Page) if not leads_somewhere(page.manual)] == []
    assert top_line(press_f1(user)) == "Getting data in"
    user.open(RESOURCES / "samples" / "iris.csv")
    user.use("dbscan")
    assert top_line(press_f1(user)) == "DBSCAN (dbscan)"
    user.bench.turn_to(user.bench.profiles.typical)
    user.bench.tabs.setFocus()
    assert top_line(press_f1(user)) == "Distances and outliers"
    user.bench.algorithm.picker.setFocus()
    assert top_line(press_f1(user)) == "DBSCAN (dbscan)"
    user.window.activateWindow()
    user.qtbot.waitUntil(user.bench.algorithm.picker.hasFocus)
    bar = user.bench.tabs.tabBar()
    user.click(bar, bar.tabRect(bar.count() - 1).center())
    assert top_line(press_f1(user)) == "The table"


def test_links_contents_search_and_back(user):
    user.press("guide")
    window = shown_manual(user)
    user.type(window.search, "as it was saved")
    link = window.reader.textCursor()
    link.movePosition(QTextCursor.MoveOperation.Left, n=3)
    link.movePosition(QTextCursor.MoveOperation.Right, n=5)
    scrolled = window.reader.verticalScrollBar().value()
    user.click(window.reader.viewport(), window.reader.cursorRect(link).center())
    assert window.reader.toPlainText().startswith("File formats")
    [entry] = window.contents.findItems("Values", Qt.MatchFlag.MatchRecursive)
    user.click(window.contents.viewport(), window.contents.visualItemRect(entry).center())
    assert top_line(window) == "Values"
    user.click(window.back)
    user.click(window.back)
    assert (window.page, window.reader.verticalScrollBar().value()) == ("guide", scrolled)
    assert not window.back.isEnabled()
    user.type(window.search, "no such words")
    assert window.search.property("invalid")


def test_a_search_starts_from_the_section_on_show(user):
    user.window.show_manual("algorithms.md#dbscan")
    window = shown_manual(user)
    user.qtbot.keyClicks(window.search, "core point")
    assert window.reader.textCursor().block().previous().text() == "DBSCAN (dbscan)"
    user.window.show_manual("algorithms.md#optics")
    user.key(window.search, Qt.Key.Key_Return)
    assert top_line(window) == "OPTICS (optics)"


def test_a_chinese_page_is_preferred_and_found_by_its_english_anchors(user, translated):
    user.window.show_manual("analysis.md#sensitivity")
    user.press("language:zh_CN")
    user.qtbot.waitUntil(lambda: top_line(shown_manual(user)) == "第ytivitisneS节")
    user.window.show_manual("guide.md#the-plot")
    assert top_line(shown_manual(user)) == "The plot"


def test_a_translation_out_of_step_opens_at_its_top_rather_than_at_a_wrong_section(translated):
    (translated / "guide.zh-CN.md").write_text("# 指南\n\n## 按键\n", "utf-8")
    set_language("zh_CN")
    assert (read_page("guide").find("getting-data-in"), read_page("guide").find("按键")) == (None, 1)


def test_a_wheel_carries_the_manual():
    project = tomllib.loads((MANUAL.parent / "pyproject.toml").read_text("utf-8"))
    wheel = project["tool"]["hatch"]["build"]["targets"]["wheel"]
    assert "docs" in wheel["only-include"] and wheel["sources"]["docs"] == "cluster_gui/docs"
