"""Every command of the window, as a table."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtGui import QKeySequence

from cluster_gui.core.text import LANGUAGES, tr
from cluster_gui.gui.actions import SEPARATOR, Command, Entry, Menu, literal
from cluster_gui.gui.controller import Controller, Tool
from cluster_gui.gui.dialogs.assignment import assign_file
from cluster_gui.gui.export_menu import export_menu
from cluster_gui.gui.settings import chosen, recent_files
from cluster_gui.workspace.edits import remove_rows
from cluster_gui.workspace.examples import example_groups

if TYPE_CHECKING:
    from cluster_gui.gui.window import MainWindow

Keys = QKeySequence.StandardKey

TOOLBAR = [
    "open",
    "paste",
    "examples",
    SEPARATOR,
    "move",
    "point",
    "spray",
    "erase",
    "select",
    SEPARATOR,
    "undo",
    "redo",
    SEPARATOR,
    "shuffle",
    SEPARATOR,
    "export",
]
TOOLBAR_END = ["left_panel", "right_panel"]


def menu_table(window: "MainWindow") -> list[Menu]:
    return [
        Menu("file", tr("&File"), _file(window)),
        Menu("edit", tr("&Edit"), _edit(window)),
        Menu("tools", tr("&Tools"), _tools(window.controller)),
        Menu("cluster", tr("&Cluster"), _cluster(window)),
        Menu("view", tr("&View"), _view(window)),
        Menu("help", tr("&Help"), [Command("about", tr("About Cluster Workbench"), window.show_about)]),
    ]


def _file(window: "MainWindow") -> list[Entry]:
    opener = window.opener

    def recent() -> list[Entry]:
        files = [
            Command(f"recent:{index}", literal(path), partial(opener.open_file, path))
            for index, path in enumerate(recent_files())
        ]
        return [*files] or [Command("recent:0", tr("No recent files"), lambda: None, enabled=lambda: False)]

    return [
        Command("new", tr("New drawing"), opener.new_drawing, icon="draw", keys=Keys.New),
        Command(
            "open",
            tr("Open…"),
            opener.choose_file,
            icon="folder-open-outline",
            keys=Keys.Open,
            tip=tr("Open a table"),
        ),
        Command("open_with", tr("Open with options…"), partial(opener.choose_file, with_options=True)),
        Command(
            "read_again",
            tr("Import options…"),
            opener.read_again,
            enabled=lambda: window.controller.document.table.unedited_source,
        ),
        Menu("recent", tr("Open recent"), recent),
        Menu(
            "examples",
            tr("Examples"),
            partial(_examples, window),
            icon="book-open-outline",
            tip=tr("Textbook examples, real data and generated shapes"),
        ),
        SEPARATOR,
        Command(
            "save",
            tr("Save project"),
            window.projects.save,
            icon="content-save-outline",
            keys=Keys.Save,
            enabled=_has_rows(window.controller),
        ),
        Command(
            "save_as",
            tr("Save project as…"),
            window.projects.save_as,
            keys="Ctrl+Shift+S",
            enabled=_has_rows(window.controller),
        ),
        export_menu(window),
        SEPARATOR,
        Command("quit", tr("Quit"), window.close, keys="Ctrl+Q"),
    ]


def _examples(window: "MainWindow") -> list[Entry]:
    entries: list[Entry] = []
    for group, examples in example_groups().items():
        commands = [
            Command(f"example:{example.name}", str(example.name), partial(window.opener.load, example.load))
            for example in examples
        ]
        entries += (
            commands
            if len(commands) <= 2
            else [Menu(f"examples:{group}", str(group), partial(list, commands))]
        )
    return [
        *entries,
        SEPARATOR,
        Command("generate", tr("Generate points…"), window.opener.generate, icon="shape-outline"),
    ]


def _edit(window: "MainWindow") -> list[Entry]:
    controller = window.controller

    def delete() -> None:
        rows, count = controller.selection, len(controller.document.table)
        # An edit in hand may renumber the rows, which ends the selection.
        controller.edit_table(
            lambda document: remove_rows(document.table, rows if len(document.table) == count else rows[:0])
        )

    def select_all() -> None:
        controller.select(np.arange(len(controller.document.table)))

    return [
        Command(
            "undo",
            tr("Undo"),
            controller.undo,
            icon="undo",
            keys=Keys.Undo,
            enabled=lambda: controller.history.can_undo,
        ),
        Command(
            "redo",
            tr("Redo"),
            controller.redo,
            icon="redo",
            keys="Ctrl+Y; Ctrl+Shift+Z",
            enabled=lambda: controller.history.can_redo,
        ),
        SEPARATOR,
        Command(
            "paste",
            tr("Paste"),
            window.opener.paste,
            icon="clipboard-text-outline",
            keys=Keys.Paste,
            tip=tr("Paste cells or points as a new table"),
        ),
        SEPARATOR,
        Command(
            "select_all", tr("Select all"), select_all, keys=Keys.SelectAll, enabled=_has_rows(controller)
        ),
        Command(
            "delete",
            tr("Delete selected points"),
            delete,
            icon="delete-outline",
            keys="Del; Backspace",
            enabled=lambda: len(controller.selection) and not controller.editing,
        ),
    ]


def _tools(controller: Controller) -> list[Entry]:
    def tool(which: Tool, text: str, icon: str, keys: str, tip: str) -> Command:
        choose = partial(controller.set_tool, which)
        return Command(
            which.name.lower(),
            text,
            choose,
            icon=icon,
            keys=keys,
            tip=tip,
            checked=lambda: controller.tool is which,
        )

    return [
        tool(Tool.MOVE, tr("Move"), "cursor-move", "Ctrl+1", tr("Pan the plot, or drag points and centers")),
        tool(Tool.POINT, tr("Point"), "vector-point-plus", "Ctrl+2", tr("Click to add a point")),
        tool(Tool.SPRAY, tr("Spray"), "spray", "Ctrl+3", tr("Hold the button to spray points")),
        tool(Tool.ERASE, tr("Erase"), "eraser", "Ctrl+4", tr("Drag over points to erase them")),
        tool(
            Tool.SELECT,
            tr("Select"),
            "lasso",
            "Ctrl+5",
            tr("Draw around points to select them; hold Shift to add more"),
        ),
    ]


def _cluster(window: "MainWindow") -> list[Entry]:
    controller, player = window.controller, window.player

    def order_rows(seed: int) -> None:
        controller.change(controller.document.with_preparation(row_order=seed))

    def order() -> int:
        return controller.document.preparation.row_order

    def replay(action_id: str, text: str, act: Callable[[], None], keys: str) -> Command:
        return Command(action_id, text, act, keys=keys, enabled=lambda: controller.clustering)

    return [
        Command(
            "run",
            tr("Run"),
            controller.run,
            icon="play-outline",
            keys="F5; Ctrl+R",
            enabled=_has_rows(controller),
        ),
        Command("cancel", tr("Cancel"), window.back_out, keys="Esc"),
        SEPARATOR,
        Command(
            "suggest",
            tr("Suggest"),
            lambda: window.workbench.suggest(),
            icon="lightbulb-on-outline",
            keys="Ctrl+G",
            enabled=_has_rows(controller),
        ),
        Command(
            "assign",
            tr("Assign another file…"),
            lambda: assign_file(window.exporter),
            icon="table-arrow-left",
            enabled=lambda: controller.clustering,
        ),
        SEPARATOR,
        Command(
            "shuffle",
            tr("Shuffle"),
            lambda: order_rows(order() + 1),
            icon="shuffle-variant",
            keys="Ctrl+L",
            tip=tr("Read the rows in another order, to see whether the method cares"),
            enabled=_has_rows(controller),
        ),
        Command("unshuffle", tr("Restore the row order"), partial(order_rows, 0), enabled=order),
        SEPARATOR,
        replay("play", tr("Play or pause"), player.toggle, "F6"),
        replay("first", tr("First step"), partial(player.go, 0), "Shift+F7"),
        replay("back", tr("Step back"), partial(player.move, -1), "F7"),
        replay("forward", tr("Step forward"), partial(player.move, 1), "F8"),
        replay("last", tr("Last step"), partial(player.go, -1), "Shift+F8"),
    ]


def _view(window: "MainWindow") -> list[Entry]:
    def choices(key: str, options: dict[str, str]) -> list[Entry]:
        def command(value: str, text: str) -> Command:
            return Command(
                f"{key}:{value}",
                text,
                partial(window.prefer, key, value),
                checked=lambda: chosen(key) == value,
            )

        return [
            command(value, text) for value, text in {"system": tr("Follow the system"), **options}.items()
        ]

    def panel(name: str, text: str, icon: str, keys: str, *, needs_data: bool = True) -> Command:
        return Command(
            name,
            text,
            partial(window.toggle_part, name),
            icon=icon,
            keys=keys,
            enabled=lambda: not needs_data or window.controller.document.table.columns,
            checked=lambda: name not in window.folded,
        )

    return [
        Command("fit", tr("Show everything"), window.fit_plots, icon="fit-to-screen-outline", keys="Ctrl+0"),
        SEPARATOR,
        panel("left_panel", tr("Settings panel"), "dock-left", "F9", needs_data=False),
        panel("right_panel", tr("Results panel"), "dock-right", "Shift+F9"),
        panel("charts", tr("Chart under the plot"), "dock-bottom", "Ctrl+F9"),
        SEPARATOR,
        # In both languages, so that it can be found from either.
        Menu("language", "Language 语言", choices("language", LANGUAGES), icon="translate"),
        Menu(
            "theme",
            tr("Theme"),
            choices("theme", {"light": tr("Light"), "dark": tr("Dark")}),
            icon="theme-light-dark",
        ),
    ]


def _has_rows(controller: Controller) -> Callable[[], int]:
    return lambda: len(controller.document.table)
