"""The manual's pages, read from their Markdown in the present language.

A translation lies beside its page, as `guide.zh-CN.md`, and has the same headings in the same order. So a
link or a view names a section once, in English, and finds it in any language.
"""

import re
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING

from cluster_gui.core.resources import MANUAL
from cluster_gui.core.text import language

if TYPE_CHECKING:
    from markdown_it.token import Token

CONTENTS = (
    *("guide", "teaching", "algorithms", "preparing", "analysis", "exporting", "file-formats"),
    *("command-and-api", "performance"),
)


@dataclass(frozen=True)
class ManualHeading:
    level: int
    title: str
    anchors: frozenset[str] = frozenset()


@dataclass(frozen=True)
class ManualPage:
    """A page as HTML, in which the heading with index 3 is the anchor `3`."""

    html: str
    headings: tuple[ManualHeading, ...]

    def find(self, anchor: str) -> int | None:
        return next((index for index, each in enumerate(self.headings) if anchor in each.anchors), None)


def read_page(name: str) -> ManualPage:
    return _rendered(_file_of(name), MANUAL / f"{name}.md")


def title_of(name: str) -> str:
    return _file_of(name).read_text("utf-8").partition("\n")[0].lstrip("# ")


def split_address(address: str) -> tuple[str, str]:
    """The page's name and the anchor in a link such as `analysis.md#stability`. Either may be empty."""
    file, _, anchor = address.partition("#")
    return file.partition(".")[0], anchor


def _file_of(name: str) -> Path:
    translated = MANUAL / f"{name}.{language().replace('_', '-')}.md"
    return translated if translated.exists() else MANUAL / f"{name}.md"


@cache
def _rendered(file: Path, english: Path) -> ManualPage:
    from markdown_it import MarkdownIt

    markdown = MarkdownIt("commonmark").enable("table")
    tokens = markdown.parse(file.read_text("utf-8"))
    found = _headings(tokens)
    originals = found if file == english else _headings(markdown.parse(english.read_text("utf-8")))
    if [opening.tag for opening, _ in originals] != [opening.tag for opening, _ in found]:
        originals = found  # The translation is out of step, and only its own anchors can be trusted.
    headings = []
    for index, ((opening, text), (_, original)) in enumerate(zip(found, originals, strict=True)):
        opening.attrSet("id", str(index))
        title = re.sub(r"\s*[(（]`\w+`[)）]", "", text).replace("`", "")
        headings.append(ManualHeading(int(opening.tag[1]), title, _anchors(text) | _anchors(original)))
    return ManualPage(markdown.renderer.render(tokens, markdown.options, {}), tuple(headings))


def _headings(tokens: "list[Token]") -> "list[tuple[Token, str]]":
    return [(token, after.content) for token, after in pairwise(tokens) if token.type == "heading_open"]


def _anchors(heading: str) -> frozenset[str]:
    """The anchor that GitHub gives a heading, and the id of the algorithm that it names in brackets."""
    slug = re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")
    return frozenset([slug, *re.findall(r"[(（]`(\w+)`[)）]", heading)])
