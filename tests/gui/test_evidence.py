"""The evidence for a result in the window: the Quality tab, and what the Export menu takes from it."""

import runpy

import pandas as pd
import pytest
from PySide6.QtCore import Qt
from scipy.optimize import linear_sum_assignment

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
    user.workspace.change(user.workspace.document.with_preparation(scale="none"))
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
    page = visit(author, "sensitivity")
    shown = cells(page.grid)
    assert set(shown["Choice"]) == {"Scaling", "Linkage"}
    assert shown["Verdict"][shown["Changed to"].index("Average")] == "identical"
    moving = [float(share.strip("<%")) for share in shown["Rows that move"]]
    assert moving[0] < max(moving)
    assert shown["Changed to"][moving.index(max(moving))] in page.caption.text()


def test_memberships_and_the_standalone_script_are_saved(author, name_file):
    dialog, saved = opened(author, "export_memberships", MembershipDialog), name_file("each.csv")
    dialog.greatest.selectAll()
    author.qtbot.keyClicks(dialog.greatest, "4")
    author.key(dialog.greatest, Qt.Key.Key_Return)
    written = pd.read_csv(saved)
    assert list(written) == [*FEATURES, "CLU2_1", "CLU3_1", "CLU4_1"]
    assert (written["CLU4_1"] - 1).tolist() == cluster(POINTS, "agglomerative", k=4).labels.tolist()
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
    assert "Stability of each cluster" in page and "Choice of k" not in page
    dialog = opened(author, "export_report", ReportDialog)
    assert ticked() == ["stability"]
    dialog.reject()


def test_a_line_of_the_sensitivity_shows_the_rows_that_move(author):
    page = visit(author, "sensitivity")
    line = cells(page.grid)["Changed to"].index("Single (nearest)")
    author.click(page.grid.viewport(), page.grid.visualRect(page.grid.model().index(line, 1)).center())
    author.click(page.select_button)
    table = pd.crosstab(author.result.labels, cluster(POINTS, "agglomerative", k=5, linkage="single").labels)
    staying = table.to_numpy()[linear_sum_assignment(table, maximize=True)].sum()
    assert len(author.workspace.selection) == 60 - staying > 0
    assert page.caption.text() == f"With Linkage = Single (nearest), {60 - staying} rows change cluster."
