"""The window's commands, as tables."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtGui import QKeySequence

from cluster_gui.core.text import LANGUAGES, tr
from cluster_gui.gui.actions import SEPARATOR, Command, Entry, Menu, literal
from cluster_gui.gui.dialogs.saving import Exporter
from cluster_gui.gui.exports import assign_file
from cluster_gui.gui.opening import Opener
from cluster_gui.gui.projects import Projects
from cluster_gui.gui.settings import chosen, recent_files
from cluster_gui.gui.status import TOOL_HINTS
from cluster_gui.workspace.examples import example_groups
from cluster_gui.workspace.workspace import DRAWING_TOOLS, Tool, Workspace

Keys = QKeySequence.StandardKey
Act = Callable[[], object]
TOOLBAR = [
    ["open", "paste", "examples"],
    ["move", "select", "point", "spray", "erase"],
    ["undo", "redo"],
    ["shuffle"],
    ["export"],
]
FILE_TOOLBAR = [["open", "paste", "examples"], ["move", "select", "draw"], ["undo", "redo"], ["export"]]
TOOLBAR_END = ["left_panel", "right_panel"]


def file_menu(opener: Opener, projects: Projects, exports: Menu, close: Act) -> Menu:
    def recent() -> list[Command]:
        files = [
            Command(f"recent:{index}", literal(path), partial(opener.open_file, path))
            for index, path in enumerate(recent_files())
        ]
        return files or [Command("recent:0", tr("No recent files"), lambda: None, needs="never")]

    examples_tip = tr("Textbook examples, real data and generated shapes")
    entries: list[Entry] = [
        Command("new", tr("New drawing"), opener.new_drawing, "draw", Keys.New),
        Command(
            "open", tr("Open…"), opener.choose_file, "folder-open-outline", Keys.Open, tr("Open a table")
        ),
        Command("open_with", tr("Open with options…"), partial(opener.choose_file, with_options=True)),
        Command("read_again", tr("Import options…"), opener.read_again, needs="source"),
        Menu("recent", tr("Open recent"), recent),
        Menu("examples", tr("Examples"), partial(_examples, opener), "book-open-outline", examples_tip),
        SEPARATOR,
        Command("save", tr("Save project"), projects.save, "content-save-outline", Keys.Save, needs="rows"),
        Command("save_as", tr("Save project as…"), projects.save_as, keys="Ctrl+Shift+S", needs="rows"),
        exports,
        SEPARATOR,
        Command("quit", tr("Quit"), close, keys="Ctrl+Q"),
    ]
    return Menu("file", tr("&File"), entries)


def _examples(opener: Opener) -> list[Entry]:
    entries: list[Entry] = []
    for group, examples in example_groups().items():
        commands = [
            Command(f"example:{example.name}", str(example.name), partial(opener.load, example.load))
            for example in examples
        ]
        submenu = Menu(f"examples:{group}", str(group), partial(list, commands))
        entries += commands if len(commands) <= 2 else [submenu]
    return [
        *entries,
        SEPARATOR,
        Command("generate", tr("Generate points…"), opener.generate, "shape-outline"),
    ]


def edit_menu(workspace: Workspace, opener: Opener) -> Menu:
    def select_all() -> None:
        workspace.select_found(partial(np.arange, len(workspace.table)))

    paste_tip, delete = tr("Paste cells or points as a new table"), tr("Delete selected points")
    entries = [
        Command("undo", tr("Undo"), workspace.undo, "undo", Keys.Undo, needs="undo"),
        Command("redo", tr("Redo"), workspace.redo, "redo", "Ctrl+Y; Ctrl+Shift+Z", needs="redo"),
        SEPARATOR,
        Command("paste", tr("Paste"), opener.paste, "clipboard-text-outline", Keys.Paste, paste_tip),
        Command("transpose", tr("Transpose"), opener.transpose, "table-pivot", needs="points"),
        Command(
            "other_layout", tr("Read another way"), opener.change_layout, needs="other layout", vanishes=True
        ),
        SEPARATOR,
        Command("select_all", tr("Select all"), select_all, keys=Keys.SelectAll, needs="rows"),
        Command("leave_out", tr("Leave out"), workspace.leave_out_selection, needs="selection"),
        Command("take_back", tr("Take back"), workspace.take_back_selection, needs="left out", vanishes=True),
        Command("only", tr("Cluster only these"), workspace.cluster_only_selection, needs="selection"),
        Command("up", tr("Back up"), workspace.go_up, needs="subset", vanishes=True),
        Command(
            "delete",
            delete,
            workspace.delete_selection,
            "delete-outline",
            "Del; Backspace",
            needs="selection",
        ),
    ]
    return Menu("edit", tr("&Edit"), entries)


def tools_menu(workspace: Workspace) -> Menu:
    def command(tool: Tool, text: str, icon: str, keys: str, tip: object = "") -> Command:
        choose, tip = partial(workspace.set_tool, tool), str(tip or TOOL_HINTS[tool])
        needs = "canvas" if tool in DRAWING_TOOLS else "nothing"
        return Command(
            tool.name.lower(),
            text,
            choose,
            icon,
            keys,
            tip,
            needs,
            lambda: workspace.tool is tool,
            vanishes=True,
        )

    drawing = [
        command(Tool.POINT, tr("Point"), "vector-point-plus", "Ctrl+2"),
        command(Tool.SPRAY, tr("Spray"), "spray", "Ctrl+3"),
        command(Tool.ERASE, tr("Erase"), "eraser", "Ctrl+4"),
    ]
    entries: list[Entry] = [
        command(
            Tool.MOVE, tr("Move"), "cursor-move", "Ctrl+1", tr("Pan the plot, or drag points and centers")
        ),
        command(Tool.SELECT, tr("Select"), "lasso", "Ctrl+5"),
        Menu(
            "draw",
            tr("Draw"),
            drawing,
            "draw",
            needs="canvas",
            checked=lambda: workspace.tool in DRAWING_TOOLS,
        ),
    ]
    return Menu("tools", tr("&Tools"), entries)


def cluster_menu(exporter: Exporter, suggest: Act) -> Menu:
    workspace, player = exporter.workspace, exporter.workspace.player

    def order_rows(seed: int) -> None:
        workspace.set_preparation(row_order=seed)

    def shuffle() -> None:
        order_rows(workspace.document.preparation.row_order + 1)

    assign = partial(workspace.with_result, partial(assign_file, exporter))
    shuffle_tip = tr("Read the rows in another order, to see whether the method cares")
    entries = [
        Command("run", tr("Run"), workspace.run, "play-outline", "F5; Ctrl+R", needs="rows"),
        Command("cancel", tr("Cancel"), workspace.back_out, keys="Esc"),
        SEPARATOR,
        Command("suggest", tr("Suggest"), suggest, "lightbulb-on-outline", "Ctrl+G", needs="rows"),
        Command("assign", tr("Assign another file…"), assign, "table-arrow-left", needs="result"),
        SEPARATOR,
        Command("shuffle", tr("Shuffle"), shuffle, "shuffle-variant", "Ctrl+L", shuffle_tip, needs="rows"),
        Command("unshuffle", tr("Restore the row order"), partial(order_rows, 0), needs="shuffle"),
        SEPARATOR,
        Command("play", tr("Play or pause"), player.toggle, keys="F6", needs="result"),
        Command("first", tr("First step"), partial(player.go, 0), keys="Shift+F7", needs="result"),
        Command("back", tr("Step back"), partial(player.move, -1), keys="F7", needs="result"),
        Command("forward", tr("Step forward"), partial(player.move, 1), keys="F8", needs="result"),
        Command("last", tr("Last step"), partial(player.go, -1), keys="Shift+F8", needs="result"),
        Command(
            "practice",
            tr("Your turn"),
            workspace.toggle_practice,
            keys="Ctrl+T",
            needs="questions",
            checked=lambda: workspace.practice.is_on,
            vanishes=True,
        ),
    ]
    return Menu("cluster", tr("&Cluster"), entries)


def view_menu(
    workspace: Workspace,
    fit: Act,
    folded: set[str],
    fold: Callable[[str], None],
    prefer: Callable[[str, str], None],
    lecture: Act,
) -> Menu:
    def choice(key: str, value: str, text: str) -> Command:
        return Command(
            f"{key}:{value}", text, partial(prefer, key, value), checked=lambda: chosen(key) == value
        )

    def choices(key: str, options: dict[str, str]) -> list[Command]:
        return [choice(key, *option) for option in {"system": tr("Follow the system"), **options}.items()]

    def part(name: str, text: str, icon: str, keys: str, needs: str = "columns") -> Command:
        return Command(
            name, text, partial(fold, name), icon, keys, needs=needs, checked=lambda: name not in folded
        )

    themes = choices("theme", {"light": tr("Light"), "dark": tr("Dark")})
    sizes = {"system": tr("Normal", context="a text size"), "large": tr("Large"), "larger": tr("Larger")}
    entries: list[Entry] = [
        Command("lecture", tr("Lecture mode"), lecture, "presentation", "F11", needs="result"),
        SEPARATOR,
        Command("fit", tr("Show everything"), fit, "fit-to-screen-outline", "Ctrl+0"),
        Command(
            "depth",
            tr("3-D view"),
            workspace.toggle_depth,
            keys="Ctrl+Shift+D",
            needs="depth",
            checked=lambda: len(workspace.axes) == 3,
        ),
        Command(
            "directions",
            tr("Directions of the features"),
            lambda: workspace.set_view(directions=not workspace.view.directions),
            needs="components",
            checked=lambda: workspace.view.directions,
        ),
        SEPARATOR,
        part("left_panel", tr("Settings panel"), "dock-left", "F9", needs="nothing"),
        part("right_panel", tr("Results panel"), "dock-right", "Shift+F9"),
        part("charts", tr("Chart under the plot"), "dock-bottom", "Ctrl+F9"),
        SEPARATOR,
        # In both languages, so that it can be found from either.
        Menu("language", "Language 语言", choices("language", LANGUAGES), "translate"),
        Menu("theme", tr("Theme"), themes, "theme-light-dark"),
        Menu(
            "text_size",
            tr("Text size"),
            [choice("text_size", *size) for size in sizes.items()],
            "format-size",
        ),
    ]
    return Menu("view", tr("&View"), entries)


def help_menu(show_manual: Callable[[str], object], address: Callable[[], str], about: Act) -> Menu:
    entries = [
        Command("help_here", tr("Help on this"), lambda: show_manual(address()), "help-circle-outline", "F1"),
        Command("guide", tr("User guide"), partial(show_manual, "guide.md")),
        Command("which", tr("Which algorithm to pick"), partial(show_manual, "algorithms.md")),
        SEPARATOR,
        Command("about", tr("About Cluster Workbench"), about),
    ]
    return Menu("help", tr("&Help"), entries)
