"""The evidence for a result in the window: the Quality tab, and what the Export menu takes from it."""

import runpy

import pandas as pd
import pytest
from PySide6.QtCore import Qt

from cluster_gui import cluster
from cluster_gui.gui.dialogs.memberships import MembershipDialog
from cluster_gui.gui.dialogs.report import ReportDialog
from cluster_gui.gui.pages.evidence import ChoiceOfKPage
from cluster_gui.summary.report import find_sections
from tests.gui.test_analysis_views import FEATURES, POINTS, cells, visit
from tests.gui.test_export_dialogs import opened
from tests.support import groups


@pytest.fixture
def author(user):
    user.paste(pd.DataFrame(POINTS, columns=FEATURES).to_csv(index=False))
    user.use("agglomerative", k=5)
    return user


def test_a_click_on_a_k_adopts_it_and_the_table_stays(author):
    page = visit(author, "k")
    before, hidden = cells(page.grid), []
    assert page.verdict.text() == "k = 3 has the most support: 6 of 6 criteria."
    page.say = lambda *said: hidden.append(said)
    author.click(page.grid.viewport(), page.grid.visualRect(page.grid.model().index(2, 1)).center())
    assert author.result.cluster_count == page.plot.figure.present == 3
    _, _, panel = page.plot.figure.panels(page.plot.frame)[4]
    author.click(page.plot.viewport(), panel.point(7, panel.limits.top).toPoint())
    assert author.result.cluster_count == 7
    assert (cells(page.grid), hidden) == (before, [])
    author.press("undo")
    assert page.plot.figure.present == 3


def test_what_a_method_lacks_is_not_offered(author):
    visit(author, "k")
    author.use("grid")
    assert not author.bench.findChild(ChoiceOfKPage).isVisible()
    assert not author.bench.page.pills.isTabVisible(1)
    assert not any(
        author.window.commands.by_id[key].isEnabled() for key in ("export_memberships", "export_sklearn")
    )


def test_sensitivity_lists_the_alternatives(author):
    author.set("k", 3)
    shown = cells(visit(author, "sensitivity").grid)
    assert set(shown["Choice"]) == {"Scaling", "Linkage"}
    assert shown["Verdict"][shown["Changed to"].index("Average")] == "identical"


def test_memberships_and_the_standalone_script_are_saved(author, name_file):
    dialog, saved = opened(author, "export_memberships", MembershipDialog), name_file("each.csv")
    dialog.greatest.selectAll()
    author.qtbot.keyClicks(dialog.greatest, "4")
    author.key(dialog.greatest, Qt.Key.Key_Return)
    written = pd.read_csv(saved)
    assert list(written) == [*FEATURES, "CLU2_1", "CLU3_1", "CLU4_1"]
    scale = author.workspace.document.preparation.scale
    assert (written["CLU4_1"] - 1).tolist() == cluster(
        POINTS, "agglomerative", k=4, scale=scale
    ).labels.tolist()
    script = name_file("ward.py")
    author.press("export_sklearn")
    assert sorted(groups(runpy.run_path(str(script))["labels"])) == sorted(groups(author.result.labels))


def test_a_reports_sections_are_ticked_and_remembered(author, name_file):
    def ticked():
        return [section.id for section, box in dialog.boxes.items() if box.isChecked()]

    dialog, saved = opened(author, "export_report", ReportDialog), name_file("report.html")
    assert ticked() == ["data", "method", "notes", "k", "results", "quality", "schedule"]
    for box in dialog.boxes.values():
        if box.isChecked():
            author.key(box, Qt.Key.Key_Space)
    assert not dialog.save.isEnabled()
    author.key(dialog.boxes[find_sections("stability")[0]], Qt.Key.Key_Space)
    author.click(dialog.save)
    page = saved.read_text("utf-8")
    assert "Stability of each cluster" in page and "Number of clusters" not in page
    dialog = opened(author, "export_report", ReportDialog)
    assert ticked() == ["stability"]
    dialog.reject()
