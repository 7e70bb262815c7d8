"""Overriding how a file or pasted text is read, with a live preview of its head."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QDialogButtonBox, QSpinBox, QWidget

from cluster_gui.core.table import ReadOptions, Table
from cluster_gui.core.text import Text, show, tr
from cluster_gui.files.reading import Preview, encoding_name, preview
from cluster_gui.gui.bridge import worker_of
from cluster_gui.gui.dialogs.dialog import Dialog
from cluster_gui.gui.dialogs.import_preview import PreviewCells, PreviewGrid, PreviewLines
from cluster_gui.gui.widgets.controls import Picker, describe, hint_label, label, show_text
from cluster_gui.gui.widgets.layouts import STRETCH, column, form, holding, row

ENCODINGS = ["utf-8", "gb18030", "utf-16", "cp1252", "big5", "shift_jis", "euc-kr", "cp1250", "cp1251"]
_CHOICES: dict[str, dict[object, Text]] = {
    "separator": {
        ",": Text("comma"),
        "\t": Text("tab"),
        ";": Text("semicolon"),
        " ": Text("spaces"),
        "，": Text("full-width comma"),
        "|": Text("vertical bar"),
    },
    "decimal": {".": Text("point, 1.5"), ",": Text("comma, 1,5")},
    "header": {True: Text("column names"), False: Text("data")},
    "layout": {
        "points": Text("points"),
        "distances": Text("distance matrix"),
        "similarities": Text("similarity matrix"),
        "places": Text("places"),
    },
    "transpose": {False: Text("in rows"), True: Text("in columns")},
}


class ImportDialog(Dialog):
    """The options for a file, or for pasted text if `source` is a str. `problem` says why it opened."""

    def __init__(self, source: Path | str, options: ReadOptions, problem: str, parent: QWidget) -> None:
        name = source.name if isinstance(source, Path) else tr("Pasted text")
        super().__init__(parent, tr("Import options: {name}", name=name))
        self._source, self._options = source, options
        self._refused = {options: problem}  # The cause may lie beyond the head, where no preview sees it.
        self._worker = worker_of(self)
        self.problem = label(kind="warning", wrap=True, selectable=True)
        self.notes = hint_label()
        self.lines, self.table = PreviewGrid(tr("As it is written")), PreviewGrid(tr("As it will be read"))
        self.lines.horizontalHeader().hide()
        self.lines.horizontalHeader().setStretchLastSection(True)
        self.lines.setShowGrid(False)
        self.lines.setFixedHeight(140)
        self.buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.open_button = self.buttons.addButton(tr("Open"), QDialogButtonBox.ButtonRole.AcceptRole)
        self.open_button.setDefault(True)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        self._written = holding(column(label(tr("As it is written"), "heading"), self.lines, 4))
        # The problem stands over the previews, so that the options stay under the mouse as it comes and goes.
        previews = column(
            self.problem, self._written, label(tr("As it will be read"), "heading"), self.table, self.notes
        )
        previews.setStretchFactor(self.table, 1)
        body = row(self._settings(), previews, spacing=18)
        self.setLayout(column(body, self.buttons, margins=(16, 14, 16, 14), spacing=12))
        self.resize(960, 580)
        self._show(Preview(None, "", ReadOptions(), (), []))
        self._choose()

    def options(self) -> ReadOptions:
        return self._options

    def done(self, result: int) -> None:
        self._worker.cancel()
        super().done(result)

    def _settings(self) -> QWidget:
        self.pickers = {
            option: Picker(name, partial(self._pick, option), tip)
            for option, name, tip in [
                (
                    "sheet",
                    tr("Sheet"),
                    tr("The sheet of a workbook, or the variable of a .mat or .npz file."),
                ),
                ("encoding", tr("Encoding"), tr("Choose another if the names look garbled.")),
                ("separator", tr("Separator"), tr("What stands between the cells of a line.")),
                ("decimal", tr("Decimal mark"), tr("The other mark then separates thousands.")),
                ("header", tr("First row"), tr("Whether the table starts with the names of its columns.")),
                ("layout", tr("Layout"), tr("What the numbers stand for.")),
                ("transpose", tr("Samples"), tr("Whether each row or each column is a sample.")),
            ]
        }
        self.skip = QSpinBox(minimum=-1, maximum=100_000)  # -1 leaves it to the reader.
        self.skip.setValue(-1 if self._options.skip is None else self._options.skip)
        self.skip.valueChanged.connect(self._pick_skip)
        describe(self.skip, tr("Skip lines"), tr("How many lines, such as titles, stand above the table."))
        self._form = form(*self.pickers.values(), self.skip, gaps=(10, 8))
        panel = holding(column(label(tr("Options"), "heading"), self._form, STRETCH))
        panel.setFixedWidth(290)
        return panel

    def _pick(self, option: str, value: object) -> None:
        self._choose(**{option: value})

    def _pick_skip(self, lines: int) -> None:
        self._choose(skip=None if lines < 0 else lines)

    def _choose(self, **changes: Any) -> None:
        self._options = replace(self._options, **changes)
        self._worker.start(partial(preview, self._source, self._options), self._show)

    def _show(self, found: Preview) -> None:
        problem = found.problem or self._refused.get(self._options, "")
        show_text(self.problem, problem)
        self.open_button.setEnabled(found.table is not None and not problem)
        show_text(self.notes, "\n".join(map(str, found.table.notes[:3])) if found.table else "")
        self._offer_choices(found)
        self._written.setVisible(bool(found.lines))
        self.lines.display(PreviewLines(found.lines, found.used.skip or 0))
        self.table.display(PreviewCells(found.table or Table()))

    def _offer_choices(self, found: Preview) -> None:
        """Only what applies to the format, with the reader's own choice named beside Auto."""
        for option, picker in self.pickers.items():
            asked, used = getattr(self._options, option), getattr(found.used, option)
            values = {"sheet": found.sheets, "encoding": ENCODINGS}.get(option) or _CHOICES.get(option, {})
            offered = dict.fromkeys([*values, *[asked] * (asked is not None)])
            auto = _auto(None if asked is not None or used is None else _name(option, used))
            picker.offer([(None, auto), *((value, _name(option, value)) for value in offered)], asked)
        with QSignalBlocker(self.skip):
            self.skip.setSpecialValueText(_auto(found.used.skip))
        is_text = isinstance(self._source, str) or found.used.encoding is not None
        is_grid = is_text or bool(found.lines)
        shown = [
            bool(found.sheets),
            found.used.encoding is not None,
            is_text,
            is_grid,
            is_grid,
            True,
            True,
            is_grid,
        ]
        for place, visible in enumerate(shown):
            self._form.setRowVisible(place, visible)


def _auto(found: object) -> str:
    return tr("Auto") if found is None else tr("Auto ({value})", value=found)


def _name(option: str, value: object) -> str:
    if option == "encoding":
        return encoding_name(str(value))
    return show(_CHOICES.get(option, {}).get(value, value))
