"""Sentences and enumerations for any method's captions. Long ones are cut short."""

import html
import re
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np

from cluster_gui.core.arrays import AnyArray, Ints
from cluster_gui.core.coordinates import format_place
from cluster_gui.core.memo import once_per_object
from cluster_gui.core.text import Text, format_point
from cluster_gui.data.dataset import DETAILED_ROWS, TABLE_ROWS, Dataset

Item = TypeVar("Item")

LISTED_ITEMS = 30
OUTPUT = Text("Output the clusters")  # A last line of pseudocode, which the result lights.
START_PHASE = Text("Start", context="a phase")
ASSIGN_PHASE = Text("Assignment", context="a phase")
GRAPH_PHASE = Text("Graph", context="a phase")
MERGE_PHASE = Text("Merges")
CUT_PHASE = Text("Cut", context="a phase")
TRIALS_CRITERION = Text("Criterion J of each trial")
# A short set or point, or an equals sign, with the blanks in it and around it.
_KEPT_TOGETHER = re.compile(r"\{[^{}]{0,24}\}|\([^()]{0,20}\)| = ")
_SCRIPT = re.compile(r"([_^])(?:\{([^{}]*)\}|(\w))")


class FormulaLine(Text):
    """A line of pseudocode with its formula, in which `_j` and `_{ij}` are lowered and `^` raises alike."""

    __slots__ = ("formula",)

    def __init__(self, words: Text, formula: str) -> None:
        super().__init__(words.template, context=words.context, **words.values)
        self.formula = formula


def typeset(formula: str) -> str:
    """As rich text, which breaks only after a comma between two formulas."""

    def script(found: re.Match[str]) -> str:
        tag = "sub" if found[1] == "_" else "sup"
        return f"<{tag}>{found[2] or found[3]}</{tag}>"

    joined = re.sub(r"[|/]", "\\g<0>\N{WORD JOINER}", formula)  # Qt would break after these even so.
    parts = re.split(r"(?<=,)  ", _SCRIPT.sub(script, html.escape(joined)))
    return " ".join(f"<nobr>{part}</nobr>" for part in parts)


def unbroken(sentences: str) -> str:
    """With blanks at which no line ends, inside the likes of S1 = {A1, B1}."""
    return _KEPT_TOGETHER.sub(lambda found: found[0].replace(" ", "\N{NO-BREAK SPACE}"), sentences)


def round_phase(number: int) -> Text:
    return Text("Round {round}", round=number)


def listing(items: AnyArray, describe: Callable[[Any], object]) -> list[object]:
    """Such as `listing(points, data.name)`, to be given as a value of a `Text`."""
    listed = [describe(item) for item in items[:LISTED_ITEMS]]
    if len(items) > LISTED_ITEMS:
        listed.append(Text("… ({count} in all)", count=len(items)))
    return listed or [Text("none")]


def cut_off(shown: list[Item], count: int) -> list[Item | str]:
    """The first of `count` items, and an ellipsis if there are more."""
    return [*shown, "…"] if count > len(shown) else [*shown]


def join(sentences: Sequence[Text]) -> Text:
    return Text("{sentences}", sentences=tuple(sentences))


def free_letter(data: Dataset, letters: str) -> str:
    """The first of these that names no row with a number, as S does in S12, or else the last."""
    return next((letter for letter in letters if letter not in _letters_of_rows(data)), letters[-1])


@once_per_object
def _letters_of_rows(data: Dataset) -> set[str]:
    names = data.names() if len(data) <= DETAILED_ROWS else ()
    return {name[0] for name in names if re.fullmatch(r"[A-Z]\d+", name)}


def cluster_name(data: Dataset, cluster: int) -> str:
    """S1, S2 and so on, unless rows have such names."""
    return f"{free_letter(data, 'SCG')}{cluster + 1}"


def name_members(data: Dataset, members: Ints) -> str:
    """A cluster as a textbook writes it: {x1, x4, x5}."""
    names = cut_off([*map(data.name, members[:TABLE_ROWS])], len(members))
    return f"{{{', '.join(names)}}}"


def spelled(text: Text, data: Dataset) -> Text:
    """The message with its points as the user knows them: categories by name, and places in degrees."""

    def spell(value: object) -> object:
        match value:
            case Text():
                return spelled(value, data)
            case list() | tuple():
                return type(value)(map(spell, value))
            case np.ndarray() if value.shape == (len(data.axes),) and data.sphere:
                return format_place(data.encoding.decode(value))
            case np.ndarray() if value.shape == (len(data.axes),):
                return format_point(data.encoding.shown(value[None])[1][0].tolist())
            case _:
                return value

    if not (data.encoding.levels or data.sphere):
        return text
    return Text(
        text.template, context=text.context, **{name: spell(each) for name, each in text.values.items()}
    )
