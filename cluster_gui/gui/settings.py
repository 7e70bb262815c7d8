"""What the window remembers between launches."""

from pathlib import Path

from PySide6.QtCore import QLocale, QSettings, QStandardPaths

from cluster_gui.core.text import LANGUAGES

MOST_RECENT = 10


def settings() -> QSettings:
    return QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "cluster-gui", "cluster-gui")


def chosen(key: str) -> str:
    """The choice of "language", "theme" or "text_size"."""
    return str(settings().value(key, "system"))


def preferred_language() -> str:
    if chosen("language") in LANGUAGES:
        return chosen("language")
    return "zh_CN" if QLocale.system().uiLanguages()[0].startswith("zh") else "en"


def recent_files() -> list[Path]:
    stored = settings().value("recent", [], list)
    return [Path(name) for name in stored] if isinstance(stored, list) else []


def remember_file(path: Path) -> None:
    newest_first = dict.fromkeys([path.absolute(), *recent_files()])
    settings().setValue("recent", [str(each) for each in newest_first][:MOST_RECENT])


def last_folder() -> Path:
    return next((path.parent for path in recent_files()), documents_folder())


def documents_folder() -> Path:
    """Where a first file is offered. Windows' Explorer has no short way to the home folder."""
    folder = Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation))
    return folder if folder.is_dir() else Path.home()


def recovery_folder() -> Path:
    return Path(settings().fileName()).with_name("recovery")
