"""Preparing a table in the window: columns, checks, rows and cells."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QInputDialog, QLabel, QLineEdit, QToolButton

from cluster_gui import cluster
from cluster_gui.core.table import Measure, Role
from cluster_gui.gui.dialogs.condition import ConditionDialog
from cluster_gui.gui.dialogs.messages import open_messages
from cluster_gui.gui.dialogs.ordering import OrderDialog
from cluster_gui.gui.pages.table import RowsPage
from cluster_gui.gui.widgets.column_model import Aspect, ColumnModel

CONTROL = Qt.KeyboardModifier.ControlModifier
RANDOM = np.random.default_rng(0)
CUSTOMERS = {
    "age": RANDOM.normal(45, 9, 200).round(),
    "wine": np.exp(RANDOM.normal(5, 1.3, 200)).round(1),
    "meat": np.exp(RANDOM.normal(4, 1.3, 200)).round(1),
    "size": RANDOM.choice(["S", "M", "L"], 200),
}


@pytest.fixture
def page(user, tmp_path):
    lines = [CUSTOMERS, *zip(*CUSTOMERS.values(), strict=True)]
    (tmp_path / "customers.csv").write_text("\n".join(",".join(map(str, line)) for line in lines), "utf-8")
    user.open(tmp_path / "customers.csv")
    user.use("kmeans", k=3)
    user.click(user.bench.data.to_check)
    assert user.bench.page is user.bench.data_page
    return user.bench.data_page


def pick(user, start):
    """From the open menu."""
    menu = QApplication.activePopupWidget()
    [action] = [each for each in menu.actions() if each.text().startswith(start)]
    user.click(menu, menu.actionGeometry(action).center())


def button(parent, name):
    return next(
        each
        for each in parent.findChildren(QToolButton)
        if each.isVisible() and each.accessibleName() == name
    )


def texts(parent):
    return [each.text() for each in parent.findChildren(QLabel) if each.isVisible()]


def editor(view):
    return next(each for each in view.findChildren(QLineEdit) if each.isVisible())


def test_a_remedy_is_one_click_and_one_undo_and_its_advice_goes_with_its_cause(user, page):
    assert any("wine and meat are heavily skewed" in text for text in texts(page.advice))
    user.click(button(page.advice, "Take logarithms"))
    assert user.workspace.document.preparation.transform == (("meat", "log"), ("wine", "log"))
    assert user.workspace.keeper.shown.unsaved
    assert not page.advice.box.isVisible() and not user.bench.data.to_check.isVisible()
    user.press("undo")
    user.click(button(page.advice, "Dismiss"))
    assert not any("skewed" in text for text in texts(page.advice))
    assert user.workspace.document.preparation.transform == "none"


def test_a_table_that_loses_most_rows_to_blanks_opens_at_the_remedy_once(user, tmp_path):
    values = RANDOM.uniform(1, 9, (24, 4)).round(2).astype(str)
    values[np.arange(22), np.arange(22) % 4] = ""
    (tmp_path / "gaps.csv").write_text("\n".join(["a,b,c,d", *map(",".join, values)]), "utf-8")
    user.open(tmp_path / "gaps.csv")
    assert user.bench.page is user.bench.data_page
    assert button(user.bench.data_page, "Fill with the median")
    user.bench.turn_to(user.bench.plot_page)
    user.choose(user.bench.data.scale, "minmax")
    assert user.bench.page is user.bench.plot_page


def test_the_list_of_sheets_is_not_repeated_in_a_note(user, tmp_path):
    with pd.ExcelWriter(tmp_path / "two.xlsx") as book:
        for name in ("north", "south"):
            pd.DataFrame(CUSTOMERS).to_excel(book, sheet_name=name, index=False)
    user.open(tmp_path / "two.xlsx")
    assert "south" in str(user.workspace.table.notes[0])
    assert user.bench.data.sheet.isVisible()
    assert not user.bench.data.notes.isVisible()


def test_selected_columns_change_together_and_give_the_result_of_the_api(user, page):
    user.click_column(page.columns, "wine", x=60)
    user.click_column(page.columns, "meat", modifier=CONTROL, x=60)
    user.click_column(page.columns, "meat", Aspect.TRANSFORM)
    pick(user, "Square root")
    user.click_column(page.columns, "wine", Aspect.WEIGHT)
    user.type(editor(page.columns), "4")
    expected = cluster(
        CUSTOMERS,
        "kmeans",
        k=3,
        columns=["age", "wine", "meat"],
        scale="auto",
        transform={"wine": "sqrt", "meat": "sqrt"},
        weights={"wine": 4, "meat": 4},
    )
    np.testing.assert_array_equal(user.result.labels, expected.labels)
    user.click_column(page.columns, "meat")
    assert [column.name for column in user.workspace.table.having(Role.FEATURE)] == ["age"]


def test_a_column_shows_its_range_or_its_count_of_values(user, page):
    user.qtbot.waitUntil(lambda: bool(page.columns.listed.index(3, 3).data()))
    low, high = CUSTOMERS["age"].min(), CUSTOMERS["age"].max()
    assert page.columns.listed.index(0, 3).data() == f"{low:.0f} to {high:.0f}"
    assert page.columns.listed.index(3, 3).data() == "3 values"


def test_a_found_column_is_renamed_and_a_taken_name_refused(user, page):
    user.type(page.search, "MEA")
    user.click_column(page.columns, "meat", x=60)
    for name in ("age", "<b>beef"):
        user.key(page.columns, Qt.Key.Key_F2)
        user.type(editor(page.columns), name)
    assert open_messages(user.window) == ["There is already a column “age”."]
    assert list(user.workspace.table.by_name) == ["age", "wine", "<b>beef", "size"]


def test_text_gets_its_order_in_a_dialog(user, page):
    user.click_column(page.columns, "size", Aspect.MEASURE)
    pick(user, "ordinal")
    dialog = page.findChild(OrderDialog)
    for control in (dialog.down, dialog.down):  # L, M, S becomes M, S, L.
        user.click(control)
    dialog.values.setCurrentRow(1)
    user.click(dialog.up)
    user.click(dialog.ok)
    size = user.workspace.table.find("size")
    assert (size.measure, size.order) == (Measure.ORDINAL, ("S", "M", "L"))


def test_a_condition_is_counted_before_it_applies_and_its_chip_takes_it_back(user, page):
    user.click(page.rows.add)
    dialog = page.findChild(ConditionDialog)
    user.type(dialog.value.lineEdit(), "old")
    assert dialog.isVisible() and "“old” is none" in dialog.outcome.text()
    user.type(dialog.value.lineEdit(), "50")
    np.testing.assert_array_equal(user.result.rows, np.flatnonzero(CUSTOMERS["age"] < 50))
    assert "age < 50" in texts(page.rows)
    user.click(button(page.rows, "Take these rows back"))
    assert len(user.result.rows) == 200


def test_rows_and_components_are_chosen_from_lists(user, page):
    user.choose(page.per_row, "share")
    user.choose(page.components, 2)
    assert user.result.data.points.shape == (200, 2) and user.result.data.preparation.per_row == "share"


def test_a_cluster_is_clustered_on_its_own_with_a_way_back(user, page):
    whole = user.result
    user.click(user.bench.clusters.only_these)
    np.testing.assert_array_equal(user.result.rows, whole.rows[whole.labels == 0])
    assert "Only “Cluster 1”" in texts(page.rows)
    assert whole in [run.clustering.result for run in user.workspace.runs.of(user.workspace.document)]
    user.click(user.bench.clusters.back)
    np.testing.assert_array_equal(user.result.labels, whole.labels)


def test_a_selection_is_left_out_taken_back_or_clustered_alone(user, page):
    user.workspace.select(np.arange(30))
    user.click(user.window.status.for_selection["leave_out"])
    assert user.result.rows.tolist() == list(range(30, 200)) and len(user.workspace.table) == 200
    assert "30 left out by hand" in texts(page.rows)
    user.workspace.select(np.arange(10))
    user.press("take_back")
    user.workspace.select(np.arange(40))
    user.click(user.window.status.for_selection["only"])
    assert user.result.rows.tolist() == [*range(10), *range(30, 40)]


def test_a_wide_table_costs_only_the_lines_in_sight(user, tmp_path, monkeypatch):
    np.save(tmp_path / "genes.npy", RANDOM.normal(size=(12, 3000)) * np.r_[[9] * 20, [1] * 2980])
    user.open(tmp_path / "genes.npy")
    asked, flags = set(), ColumnModel.flags
    monkeypatch.setattr(
        ColumnModel, "flags", lambda model, index: asked.add(index.row()) or flags(model, index)
    )
    user.click(user.bench.data.all_columns)
    page = user.bench.data_page
    page.columns.setFocus()
    user.key(page.columns, Qt.Key.Key_A, CONTROL)
    page.grab()
    assert 0 < len(asked) < 60 and not len(user.workspace.selection)
    user.click(page.most_variable)
    user.type(page.findChild(QInputDialog).findChild(QLineEdit), "20")
    assert user.workspace.table.having(Role.FEATURE) == list(user.workspace.table.columns[:20])


def test_an_exercise_is_typed_in_and_corrected(user):
    user.press("new")
    page = user.bench.findChild(RowsPage)
    user.bench.turn_to(page)
    user.wait()
    for x, y in [("0", "0"), ("3", "8.2"), ("-1", "2")]:
        user.click(page.add)
        user.qtbot.keyClicks(editor(page.grid), x)
        user.key(editor(page.grid), Qt.Key.Key_Tab)
        user.type(editor(page.grid), y)
    assert user.result.data.points.tolist() == [[0, 0], [3, 8.2], [-1, 2]]
    place = page.grid.sheet.header().index("y")
    for typed in ("8", "eight"):
        page.grid.setCurrentIndex(page.grid.model().index(1, place))
        user.key(page.grid, Qt.Key.Key_F2)
        user.type(editor(page.grid), typed)
    assert user.result.data.points.tolist() == [[0, 0], [3, 8], [-1, 2]]
    assert open_messages(user.window) == ["Column “y” holds numbers, and “eight” is none."]


def test_tab_goes_on_to_the_next_point_and_adds_it_if_need_be(user):
    user.press("new")
    page = user.bench.findChild(RowsPage)
    user.bench.turn_to(page)
    user.wait()
    user.click(page.add)

    def type_on(*values):
        for value in values:
            user.qtbot.keyClicks(editor(page.grid), value)
            user.key(editor(page.grid), Qt.Key.Key_Tab)

    type_on("0", "1")
    assert not user.bench.data.layout_choices.transpose.isVisible()
    type_on("3")
    user.type(editor(page.grid), "8")
    assert user.result.data.points.tolist() == [[0, 1], [3, 8]]
    page.grid.type_in(0)
    type_on("5", "6", "7")
    user.type(editor(page.grid), "9")
    assert user.result.data.points.tolist() == [[5, 6], [7, 9]]


def test_keys_that_are_typed_before_a_new_row_appears_go_into_it(user):
    user.press("new")
    page = user.bench.findChild(RowsPage)
    user.bench.turn_to(page)
    user.wait()
    page.add_row()
    for key in "1\t2\t30\t4\t5\t6":  # With no turn of the event loop, in which a row could appear.
        press = QKeyEvent(
            QEvent.Type.KeyPress, Qt.Key.Key_Tab if key == "\t" else ord(key), Qt.NoModifier, key
        )
        QApplication.sendEvent(page.grid.focusWidget(), press)
    user.wait()
    user.key(editor(page.grid), Qt.Key.Key_Return)
    assert user.result.data.points.tolist() == [[1, 2], [30, 4], [5, 6]]


def test_the_drawing_tools_fold_into_a_menu_on_a_file(user, page):
    def shown(name):
        return user.window.toolbar.widgetForAction(user.window.commands.by_id[name]) is not None

    assert shown("draw") and not shown("spray")
    user.example("Iris")
    assert shown("spray") and not shown("draw")


def test_esc_takes_back_the_row_that_tab_added_and_no_other(user):
    user.press("new")
    page = user.bench.findChild(RowsPage)
    user.bench.turn_to(page)
    user.wait()
    user.click(page.add)
    for value in "12":
        user.qtbot.keyClicks(editor(page.grid), value)
        user.key(editor(page.grid), Qt.Key.Key_Tab)
    assert len(user.workspace.table) == 2
    for _ in range(2):
        user.key(editor(page.grid), Qt.Key.Key_Escape)
        assert len(user.workspace.table) == 1
        page.grid.type_in(0)
