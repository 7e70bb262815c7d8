"""The analysis tabs and the results panel, worked with mouse and keys."""

import threading

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit
from scipy import stats
from scipy.cluster.hierarchy import linkage, to_tree
from sklearn import datasets, metrics

from cluster_gui.charts.catalog import CHARTS
from cluster_gui.charts.figure import Style
from cluster_gui.charts.page import render
from cluster_gui.core.progress import checkpoint
from cluster_gui.gui.dialogs.assignment import AssignmentDialog
from cluster_gui.gui.pages import quality
from cluster_gui.gui.pages.charts import TreePage
from cluster_gui.gui.pages.compare import ClassesPage, TwoRunsPage
from cluster_gui.gui.pages.evidence import ChoiceOfKPage, SensitivityPage
from cluster_gui.gui.pages.features import MatrixPage, VariablesPage
from cluster_gui.gui.pages.gallery import GalleryPage, SuggestionsPage
from cluster_gui.gui.pages.page import PageGroup
from cluster_gui.gui.pages.profiles import (
    CentersPage,
    ClusteredPage,
    ComparisonPage,
    TypicalPage,
)
from cluster_gui.gui.pages.quality import SilhouettePage, StabilityPage
from cluster_gui.gui.pages.table import RowsPage, SchedulePage
from cluster_gui.workspace.document import View

FEATURES = ["height", "weight", "age"]
KINDS = np.arange(60) % 3
POINTS = (
    np.array([[0, 0, 5], [6, 0, 5], [0, 9, 5]])[KINDS] + np.random.default_rng(0).normal(size=(60, 3))
).round(2)
PAGES = {
    "centers": CentersPage,
    "comparison": ComparisonPage,
    "typical": TypicalPage,
    "clustered": ClusteredPage,
    "matrix": MatrixPage,
    "variables": VariablesPage,
    "silhouette": SilhouettePage,
    "stability": StabilityPage,
    "k": ChoiceOfKPage,
    "sensitivity": SensitivityPage,
    "suggestions": SuggestionsPage,
    "gallery": GalleryPage,
    "two_runs": TwoRunsPage,
    "rows": RowsPage,
    "classes": ClassesPage,
    "schedule": SchedulePage,
}
VIEWS = [name for name in PAGES if name not in ("classes", "schedule", "k", "sensitivity")]


@pytest.fixture
def analyst(user):
    names = [f"<b>人{row}" for row in range(60)]
    frame = pd.DataFrame(
        {"name": names, **dict(zip(FEATURES, POINTS.T, strict=True)), "class": np.array(list("abc"))[KINDS]}
    )
    user.paste(frame.to_csv(index=False))
    user.workspace.change(user.workspace.document.with_preparation(scale="none"))
    user.use("kmeans", k=3)
    return user


def visit(user, name):
    """Click the view's tab, and then its pill."""
    view, bench = user.bench.findChild(PAGES[name]), user.bench
    [place] = [place for place, page in enumerate(bench.pages) if page is view or page.isAncestorOf(view)]
    user.click(bench.tabs.tabBar(), bench.tabs.tabBar().tabRect(place).center())
    if isinstance(group := bench.page, PageGroup) and not group.pills.isTabVisible(group.pages.index(view)):
        pick(user, group.more, str(view.title))
    elif isinstance(group, PageGroup):
        user.click(group.pills, group.pills.tabRect(group.pages.index(view)).center())
    assert view.isVisible()
    return view


def pick(user, button, text):
    """Choose from a button's menu. A click on the button would not return until the menu had closed."""
    menu = button.menu()
    menu.popup(button.mapToGlobal(QPoint()))
    [action] = [each for each in menu.actions() if each.text() == text]
    user.click(menu, menu.actionGeometry(action).center())


def cells(grid):
    """The texts shown, by heading."""
    model = grid.model()
    return {
        model.headerData(place, Qt.Orientation.Horizontal): [
            model.index(line, place).data() for line in range(model.rowCount())
        ]
        for place in range(model.columnCount())
    }


def assert_shown(texts, expected, within=0.006):
    np.testing.assert_allclose([float(text) for text in texts], expected, atol=within, rtol=1e-3)


def click_cell(user, grid, line, place=0, modifier=Qt.KeyboardModifier.NoModifier):
    at = grid.visualRect(grid.model().index(line, place)).center()
    user.qtbot.mouseClick(grid.viewport(), Qt.MouseButton.LeftButton, modifier, at)
    user.wait()


def click_heading(user, grid, title):
    header = grid.horizontalHeader()
    user.click(
        header.viewport(), QPoint(header.sectionViewportPosition(list(cells(grid)).index(title)) + 15, 8)
    )


def by_cluster(values, labels):
    return [values[labels == cluster] for cluster in range(labels.max() + 1)]


def test_the_panel_shows_sizes_and_every_index(analyst):
    labels, listed = analyst.result.labels, cells(analyst.bench.clusters.list)
    assert_shown(listed["Size"], np.bincount(labels))
    expected = [
        metrics.silhouette_score(POINTS, labels),
        metrics.davies_bouldin_score(POINTS, labels),
        metrics.calinski_harabasz_score(POINTS, labels),
        metrics.adjusted_rand_score(KINDS, labels),
    ]
    assert_shown(cells(analyst.bench.quality.grid)["Value"], expected, 0.0006)
    analyst.click(analyst.bench.quality.more)
    assert cells(analyst.bench.quality.grid)["Index"][4::7] == ["SSE ↓", "Rounds"]


def test_an_undefined_index_is_a_dash_with_its_reason(analyst):
    analyst.set("k", 1)
    assert cells(analyst.bench.quality.grid)["Value"][0] == "–"
    assert "at least two clusters" in analyst.bench.quality.remark.text()
    assert "at least two clusters" in visit(analyst, "silhouette").notice.text()


def test_a_cluster_is_selected_described_and_renamed(analyst):
    panel, cluster = analyst.bench.clusters, int(analyst.result.labels[2])
    click_cell(analyst, panel.list, cluster)
    assert analyst.workspace.selection.tolist() == np.flatnonzero(analyst.result.labels == cluster).tolist()
    own, overall = POINTS[KINDS == 2, 1].mean(), POINTS[:, 1].mean()
    assert panel.sentence.text().startswith(f"weight {own:.1f}, against {overall:.1f} overall.")
    assert panel.sentence.text().endswith("class: 100% are c, against 33%.")
    nearest = 2 + 3 * np.linalg.norm(POINTS[2::3] - POINTS[2::3].mean(axis=0), axis=1).argmin()
    assert panel.members.text().startswith(f"Most typical: <b>人{nearest},")
    analyst.key(panel.list, Qt.Key.Key_F2)
    analyst.type(panel.list.findChild(QLineEdit), "<i>heavy")
    assert panel.name.text() == cells(visit(analyst, "rows").grid)["Cluster"][2] == "<i>heavy"
    analyst.press("undo")
    assert panel.name.text() == f"Cluster {cluster + 1}"


def test_profiles_are_in_original_units_whatever_the_scaling(analyst):
    analyst.workspace.change(analyst.workspace.document.with_preparation(scale="minmax"))
    analyst.wait()
    members = by_cluster(POINTS, analyst.result.labels)
    means, f = np.array([each.mean(axis=0) for each in members]), stats.f_oneway(*members).statistic
    assert_shown(cells(visit(analyst, "centers").grid)["weight"], means[:, 1])
    grid = visit(analyst, "comparison").grid
    assert cells(grid)["Column"][:4] == ["height*", "weight*", "age*", "class"]
    pick(analyst, analyst.bench.profiles.columns, "By importance")
    table = cells(grid)
    assert table["Column"][4:] == ["weight*", "height*", "age*"]
    assert_shown([text.removeprefix("F = ") for text in table["Test"][4:]], f[[1, 0, 2]], 0.5)
    assert table["Explained"][4] == f"{2 * f[1] / (2 * f[1] + 57):.0%}"


def test_a_click_on_a_card_or_a_column_selects_its_cluster(analyst):
    group = analyst.bench.profiles
    analyst.click(
        analyst.bench.tabs.tabBar(),
        analyst.bench.tabs.tabBar().tabRect(analyst.bench.pages.index(group)).center(),
    )
    plot = group.lines.plot
    analyst.drag(plot, (0.5, 0.1))
    assert set(analyst.result.labels[analyst.workspace.selection]) == {1}
    assert [segment.faded for segment in plot.figure.segments] == [True, False, True]
    analyst.click(group.pills, group.pills.tabRect(group.pages.index(group.heat_map)).center())
    analyst.drag(group.heat_map.plot, (0.25, 0.8))
    assert set(analyst.result.labels[analyst.workspace.selection]) == {0}


def test_no_figure_of_the_table_or_the_list_is_cut(analyst):
    analyst.set("k", 8)
    for grid, first in (visit(analyst, "comparison").grid, 0), (analyst.bench.clusters.list, 1):
        for place in range(first, len(grid.sheet.fields)):
            assert grid.sizeHintForColumn(place) <= grid.columnWidth(place)


def test_views_that_have_nothing_to_show_are_not_offered(user):
    user.paste("x y\n0 0\n1 1\n8 8\n9 7")
    visit(user, "comparison")
    pills = user.bench.profiles.pills
    offered = [pills.tabText(place) for place in range(pills.count()) if pills.isTabVisible(place)]
    assert offered == ["Lines", "Bars", "Boxes", "Heat map", "Table"]


def test_typical_rows_and_cells_of_the_clustered_heat_map_select_their_rows(analyst):
    grid = visit(analyst, "typical").grid
    click_cell(analyst, grid, 5)
    assert analyst.workspace.selection.tolist() == [int(cells(grid)["Row"][5]) - 1]
    labels, row = analyst.result.labels, analyst.workspace.selection[0]
    distances = np.linalg.norm(
        POINTS - np.array([each.mean(axis=0) for each in by_cluster(POINTS, labels)])[labels], axis=1
    )
    assert row == np.where(labels == 1, distances, np.inf).argmin()
    assert_shown(cells(visit(analyst, "rows").grid)["To center"], distances)
    plot = visit(analyst, "clustered").plot
    analyst.drag(plot, (1, 7))
    assert analyst.workspace.selection.tolist() == [plot.figure.rows[7]]


def test_a_cell_of_the_scatter_matrix_opens_in_the_plot(analyst):
    page = visit(analyst, "matrix")
    assert np.corrcoef(page.plot.figure.x[:60], POINTS[:, 1])[0, 1] == pytest.approx(1)
    page.menu.actions()[1].trigger()
    analyst.wait()
    assert page.plot.figure.features == ["weight", "age"]
    analyst.drag(page.plot, (0, 0))
    assert analyst.canvas.isVisible()
    assert (analyst.workspace.view.x, analyst.workspace.view.y) == ("weight", "age")


def test_the_tree_of_variables_is_cut_by_dragging(analyst):
    page = visit(analyst, "variables")
    assert cells(page.groups)["Members"] == ["height, weight", "age"]
    analyst.drag(page.plot, (page.plot.figure.handle.x, 1), (0.2, 1), (0.1, 1))
    assert cells(page.groups)["Members"] == FEATURES


def test_a_bar_of_the_silhouette_plot_selects_its_row(analyst):
    plot, expected = (
        visit(analyst, "silhouette").plot,
        metrics.silhouette_samples(POINTS, analyst.result.labels),
    )
    np.testing.assert_allclose(plot.figure.widths, expected[plot.figure.rows])
    assert sorted(plot.figure.rows) == list(range(60))
    analyst.drag(plot, (0.1, plot.figure.levels[plot.figure.widths.argmin()]))
    assert analyst.workspace.selection.tolist() == [expected.argmin()]


def test_stability_tells_real_clusters_from_slices(analyst):
    page = visit(analyst, "stability")
    assert cells(page.grid)["Verdict"] == ["stable"] * 3
    analyst.set("k", 9)
    assert "stable" in page.verdict.text() and "Every" not in page.verdict.text()
    analyst.click(page.select_button)
    assert (
        len(analyst.workspace.selection)
        == sum(int(text.split()[0]) for text in cells(page.grid)["Points that move"])
        > 0
    )


def test_work_waits_for_its_tab_and_can_be_cancelled(analyst, monkeypatch):
    started, check = threading.Event(), quality.check_stability

    def endless(result):
        started.set()
        while True:
            checkpoint()

    monkeypatch.setattr(quality, "check_stability", endless)
    analyst.set("k", 4)
    assert not started.is_set()
    page = analyst.bench.findChild(StabilityPage)
    analyst.bench.turn_to(page)
    analyst.qtbot.waitUntil(analyst.window.status.cancel.isVisible)
    analyst.click(analyst.window.status.cancel)
    assert page.notice.text() == "Canceled."
    monkeypatch.setattr(quality, "check_stability", check)
    analyst.click(page.start_button)
    assert page.grid.isVisible() and len(page.grid.lines) == 4


def test_suggest_adopts_the_best_and_a_card_another(user):
    points, classes = datasets.make_moons(300, noise=0.05, random_state=0)
    user.paste(pd.DataFrame(points, columns=["x", "y"]).to_csv(index=False))
    user.click(user.bench.algorithm.suggest)
    cards = user.bench.suggestions.cards
    assert metrics.adjusted_rand_score(classes, user.result.labels) == 1
    assert cards[0].property("current") and "clear gaps" in cards[0].remark.text()
    user.key(cards[2], Qt.Key.Key_Space)
    assert user.workspace.document.algorithm == cards[2].algorithm
    assert [card.property("current") for card in cards[:3]] == [False, False, True]


def test_the_gallery_runs_every_method_in_matching_colors(analyst):
    colors = analyst.workspace.clustering.slots[analyst.result.labels]
    cards = {card.algorithm.id(): card for card in visit(analyst, "gallery").cards}
    assert "lvq" in cards and all(card.alternative.clustering for card in cards.values())
    analyst.click(cards["agglomerative"])
    assert analyst.result.algorithm.id() == "agglomerative"
    assert (analyst.workspace.clustering.slots[analyst.result.labels] == colors).mean() > 0.95
    assert (
        f"{metrics.silhouette_score(POINTS, analyst.result.labels):.2f}"
        in cards["agglomerative"].figures.text()
    )


def test_runs_are_pinned_compared_and_returned_to(analyst):
    runs, three = analyst.bench.runs.list, analyst.result

    def click_run(place, x):
        analyst.click(runs.viewport(), QPoint(x, runs.visualItemRect(runs.topLevelItem(place)).center().y()))

    click_run(0, 12)
    analyst.set("k", 2)
    two = analyst.result
    click_run(0, 12)
    for k in range(4, 14):
        analyst.set("k", k)
    assert cells(runs)["k"] == [*map(str, range(13, 5, -1)), "2", "3"]
    page = visit(analyst, "two_runs")
    assert "20 of 60 rows (33%)" in page.verdict.text()
    assert f"{metrics.adjusted_rand_score(two.labels, three.labels):.2f}" in page.verdict.text()
    analyst.click(page.select_button)
    assert len(analyst.workspace.selection) == 20
    analyst.key(runs, Qt.Key.Key_End)
    assert analyst.result is three
    runs.scrollToTop()
    click_run(1, 90)
    assert analyst.result.cluster_count == 12


def test_the_confusion_matrix(analyst):
    analyst.set("k", 4)
    page, expected = (
        visit(analyst, "classes"),
        metrics.cluster.contingency_matrix(KINDS, analyst.result.labels),
    )
    assert_shown(np.ravel(list(cells(page.matrix).values())[1:-1]), expected.T.ravel(), 0)
    cluster = int(expected[1].argmax())
    click_cell(analyst, page.matrix, 1, cluster + 1)
    assert (
        analyst.workspace.selection.tolist()
        == np.flatnonzero((KINDS == 1) & (analyst.result.labels == cluster)).tolist()
    )


def test_the_table_sorts_searches_selects_and_copies(analyst):
    analyst.use("fuzzy_cmeans")
    page, widths = visit(analyst, "rows"), metrics.silhouette_samples(POINTS, analyst.result.labels)
    assert_shown(cells(page.grid)["Membership"], analyst.result.memberships.max(axis=1))
    click_heading(analyst, page.grid, "Silhouette")
    assert_shown(cells(page.grid)["Silhouette ▴"], np.sort(widths))
    click_cell(analyst, page.grid, 0)
    click_cell(analyst, page.grid, 2, modifier=Qt.KeyboardModifier.ShiftModifier)
    assert analyst.workspace.selection.tolist() == sorted(widths.argsort()[:3])
    analyst.key(page.grid, Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    assert [line.split("\t")[0] for line in QApplication.clipboard().text().splitlines()] == [
        "Row",
        *map(str, widths.argsort()[:3] + 1),
    ]
    analyst.click(page.selected_only, QPoint(6, page.selected_only.height() // 2))
    assert page.state.text() == "3 of 60 rows"
    analyst.key(page.selected_only, Qt.Key.Key_Space)
    analyst.type(page.search, "cluster 2")
    assert sorted(page.grid.lines) == np.flatnonzero(analyst.result.labels == 1).tolist()


def test_the_schedule_is_offered_for_trees_only(analyst):
    assert not analyst.bench.findChild(SchedulePage).applies()
    analyst.use("agglomerative")
    assert_shown(cells(visit(analyst, "schedule").grid)["Height"], linkage(POINTS, "ward")[:, 2])


@pytest.mark.parametrize("sideways", [False, True])
def test_a_branch_of_the_dendrogram_selects_its_rows_in_the_table(analyst, sideways):
    analyst.use("agglomerative")
    page = analyst.bench.findChild(TreePage)
    analyst.bench.turn_to(page)
    page.sideways.setChecked(sideways)
    analyst.wait()
    layout, branch = page.plot.figure.layout, to_tree(linkage(POINTS, "ward"), rd=True)[1][-3]
    analyst.drag(page.plot, (layout.places[branch.id], branch.dist)[:: -1 if sideways else 1])
    rows = visit(analyst, "rows")
    analyst.key(rows.selected_only, Qt.Key.Key_Space)
    assert rows.grid.lines.tolist() == sorted(branch.pre_order())


def test_another_file_is_assigned_and_saved(analyst, tmp_path, monkeypatch):
    source, target = tmp_path / "新.csv", tmp_path / "out.csv"
    source.write_text("age,weight,height\n5.5,9.1,0.2\n5.1,,1.5\n4.5,0.3,6.1\n", "utf-8")
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(source), ""))
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(target), ""))
    visit(analyst, "rows")
    analyst.click(analyst.bench.assign)
    dialog, (first, last) = analyst.window.findChild(AssignmentDialog), analyst.result.labels[[2, 1]] + 1
    assert cells(dialog.grid)["Cluster"] == [f"Cluster {first}", "Left out", f"Cluster {last}"]
    assert dialog.summary.text().endswith("Left out: 1")
    analyst.click(dialog.save)
    np.testing.assert_array_equal(pd.read_csv(target)["cluster"], [first, np.nan, last])


@pytest.mark.parametrize(
    ("text", "algorithm", "parameters"),
    [
        ("x,y\n1.5,2.5\n", "kmeans", {}),
        ("x\n" + "2.5\n" * 8, "agglomerative", {}),
        ("x,y\n0.5,1\n9,\n20,1\n40.5,1\n", "dbscan", {"eps": 1}),
        (
            "x,y\n" + "".join(f"{row // 2 * 9.5},{row % 2 * 0.5}\n" for row in range(300)),
            "dbscan",
            {"eps": 1, "min_samples": 2},
        ),
    ],
    ids=["one row", "equal rows", "all noise", "many clusters"],
)
def test_every_view_shows_something_or_says_why_not(user, text, algorithm, parameters):
    user.paste(text)
    user.use(algorithm, **parameters)
    others = [user.bench.findChild(PAGES[name]) for name in VIEWS]
    for view in dict.fromkeys([*user.bench.profiles.pages, *others]):
        user.bench.turn_to(view)
        user.wait()
        view.grab()
        assert not view.isVisible() or view.content.isVisible() or view.notice.text(), view.title


@pytest.mark.parametrize("chart", ["profiles", "silhouette", "scatter-matrix", "variables"])
def test_charts_can_be_drawn_without_their_view(analyst, chart):
    image = QImage(500, 300, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        render(painter, CHARTS[chart](analyst.workspace.clustering, View()), 500, 300, Style())
    assert len(np.unique(np.frombuffer(image.constBits(), np.uint32))) > 50
