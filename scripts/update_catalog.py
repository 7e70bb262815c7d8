"""Bring the Chinese catalog in line with the source: add new messages untranslated, drop unused ones."""

import ast
from pathlib import Path

import polib

ROOT = Path(__file__).resolve().parent.parent
CATALOG = ROOT / "resources" / "zh_CN.po"

Message = tuple[str, str]  # The template and its context.


def source_messages() -> set[Message]:
    found = set()
    for path in (ROOT / "cluster_gui").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            match node:
                case ast.Call(ast.Name("tr" | "Text"), [ast.Constant(str(template))], keywords):
                    context = next((each.value.value for each in keywords if each.arg == "context"), "")
                    found.add((template, context))
    return found


def read_catalog() -> dict[Message, str]:
    return {(entry.msgid, entry.msgctxt or ""): entry.msgstr for entry in polib.pofile(str(CATALOG))}


def write_catalog(translations: dict[Message, str], path: Path = CATALOG) -> None:
    catalog = polib.POFile(wrapwidth=0)
    catalog.metadata = {"Language": "zh_CN", "Content-Type": "text/plain; charset=UTF-8"}
    catalog.extend(
        polib.POEntry(msgid=template, msgctxt=context or None, msgstr=text)
        for (template, context), text in sorted(translations.items())
    )
    catalog.save(str(path), newline="\n")


if __name__ == "__main__":
    known = read_catalog()
    write_catalog({message: known.get(message, "") for message in source_messages()})
