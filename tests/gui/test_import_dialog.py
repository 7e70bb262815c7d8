"""The import dialog, worked with mouse and keys."""

import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QFileDialog

from cluster_gui.core.table import ReadOptions
from cluster_gui.files.reading import formats
from cluster_gui.gui.dialogs.import_options import ImportDialog
from tests.files.reading.helpers import cells, names, saved


@pytest.fixture
def user(user):
    user.workspace.set_runs_on_change(False)
    return user


def dialog_of(user):
    user.wait()
    dialog = QApplication.activeModalWidget()
    assert isinstance(dialog, ImportDialog)
    return dialog


def first_row(dialog):
    model = dialog.table.model()
    return [model.index(0, column).data() for column in range(model.columnCount())]


def test_an_ambiguous_paste_asks_and_the_preview_follows_the_answer(user):
    user.paste("x\ty\n1,234\t5,678\n2,345\t6,789")
    dialog = dialog_of(user)
    assert "may set off decimals or thousands" in dialog.problem.text()
    assert not dialog.open_button.isEnabled()
    assert not dialog.pickers["encoding"].isVisible()
    user.choose(dialog.pickers["decimal"], ".")
    assert first_row(dialog) == ["1234", "5678"]
    user.choose(dialog.pickers["decimal"], ",")
    assert (first_row(dialog), dialog.problem.isVisible()) == (["1.234", "5.678"], False)
    user.click(dialog.open_button)
    assert cells(user.workspace.document.table) == [[1.234, 5.678], [2.345, 6.789]]
    user.press("read_again")
    assert dialog_of(user).options() == ReadOptions(decimal=",")
    user.key(dialog_of(user), Qt.Key.Key_Escape)


def test_the_encoding_link_mends_garbled_names(user, tmp_path):
    user.open(saved(tmp_path, "Рост,x\n1,2\n3,4\n".encode("cp1251")))
    guess = user.bench.data.import_link.text()
    assert guess in ("GBK", "Windows-1252")
    user.click(user.bench.data.import_link)
    dialog = dialog_of(user)
    assert dialog.pickers["encoding"].currentText() == f"Auto ({guess})"
    user.choose(dialog.pickers["encoding"], "cp1251")
    user.click(dialog.open_button)
    assert names(user.workspace.document.table) == ["Рост", "x"]
    assert user.bench.data.import_link.text() == "Windows-1251"


def test_a_guessed_encoding_that_gives_no_table_is_named_and_can_be_changed(user, tmp_path):
    user.open(saved(tmp_path, "1.5，2\n3，4\n5，6\n".encode("gbk") * 20))
    dialog = dialog_of(user)
    assert "read as Windows-1252" in dialog.problem.text()
    user.choose(dialog.pickers["encoding"], "gb18030")
    user.click(dialog.open_button)
    assert cells(user.workspace.document.table) == [[1.5, 2], [3, 4], [5, 6]] * 20


def test_sheet_header_and_skipped_lines(user, tmp_path, monkeypatch):
    with pd.ExcelWriter(path := tmp_path / "a.xlsx") as book:
        pd.DataFrame({"a": range(9)}).to_excel(book, sheet_name="first", index=False)
        pd.DataFrame([[1, 2], [3, 4], [5, 6]]).to_excel(book, sheet_name="第二", index=False, header=False)
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(path), ""))
    user.press("open_with")
    dialog = dialog_of(user)
    assert not dialog.pickers["separator"].isVisible()
    user.choose(dialog.pickers["sheet"], "第二")
    user.choose(dialog.pickers["header"], True)
    for _ in range(2):
        user.key(dialog.skip, Qt.Key.Key_Up)
    assert dialog.options() == ReadOptions(header=True, skip=1, sheet="第二")
    user.click(dialog.open_button)
    table = user.workspace.document.table
    assert (names(table), cells(table)) == (["3", "4"], [[5, 6]])


def test_a_fault_beyond_the_preview_is_shown_and_cancel_keeps_the_document(user, tmp_path, monkeypatch):
    user.paste("1,2\n3,4")
    document = user.workspace.document
    monkeypatch.setattr(formats, "CHUNK_BYTES", 10_000)
    user.open(saved(tmp_path, "北京,1\n".encode() * 5000 + "天津,2\n".encode("gbk")))
    dialog = dialog_of(user)
    assert "Choose another encoding" in dialog.problem.text()
    assert (first_row(dialog), dialog.open_button.isEnabled()) == (["北京", "1"], False)
    user.click(dialog.buttons.button(dialog.buttons.StandardButton.Cancel))
    assert user.workspace.document is document
    assert QApplication.activeModalWidget() is None
