"""Points as they are typed into a field or a flag: `0,0; 1,0`, `Z1=(2, 10), Z2=(5, 8)`, or `A1, B1`."""

import re
from collections.abc import Sequence

_QUOTED = r'"(?:[^"]|"")*"'
_IN_A_CELL = r"[^,，、;；()\[\]（）{}]"
_TOKEN = re.compile(
    rf"""(?x) \s*+ (?: (?P<quoted>{_QUOTED}) | (?P<ending>[;；)\]）}}])
    | (?P<label>{_IN_A_CELL}+[ ]\(\d+\))  # A shared name with its row: B (3)
    | (?P<plain>{_IN_A_CELL}+) )"""
)
# What a problem writes around its points, and is no part of them.
_ORNAMENT = re.compile(
    rf"""(?x) ({_QUOTED})
    | \b[A-Za-z]\d+(?:\(\d\))?[ ]*=  # Z1=, or Z1(1)= with its round
    | \b[^\W\d]\w*[ ]*=?(?=[ ]*[(\[（][-−－+.\d ]+[,，、 ][ ]*[-−－+.\d])  # The name before coordinates
    | (?<=[)\]）])\^?[Tᵀ](?![A-Za-z\d])  # The mark of a column vector"""
)
_MINUS = re.compile(r"^[−－–]")
_BETWEEN_WORDS = re.compile(r"\band\b|[\s和与]")
_NUMBER = re.compile(r"[-−－–+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")
_SHORT_NAME = re.compile(r"[A-Za-z]_?[\d₀-₉]*")


def typed_points(text: str, *, several: bool) -> list[list[str]]:
    """Each point's cells. Where `several` are wanted, words with no semicolon among them are each a name."""
    rows = _rows(text)
    if several and _is_one_row_of_words(rows) and not re.search("[;；]", re.sub(_QUOTED, "", text)):
        return [[name] for name in rows[0]]
    return rows


def written_points(points: Sequence[Sequence[float | str]], *, several: bool) -> str:
    """The text that `typed_points` reads back as these."""
    text = ";".join(",".join(map(spelled, point)) for point in points)
    return text if len(typed_points(text, several=several)) == len(points) else f"{text};"


def spelled(cell: float | str) -> str:
    if not isinstance(cell, str):
        return repr(cell).removesuffix(".0")
    return cell if _rows(cell) == [[cell]] else '"{}"'.format(cell.replace('"', '""'))


def _rows(text: str) -> list[list[str]]:
    """Quotes keep any text together."""
    rows: list[list[str]] = [[]]
    for token in _TOKEN.finditer(_ORNAMENT.sub(lambda found: found[1] or "", text)):
        if token["ending"]:
            rows.append([])
        elif token["quoted"]:
            rows[-1].append(token["quoted"][1:-1].replace('""', '"'))
        else:
            rows[-1] += [token["label"]] if token["label"] else _cells(token["plain"])
    return [row for row in rows if row]


def _cells(plain: str) -> list[str]:
    """Blanks and “and” part numbers and short names as commas do, but not other words."""
    words = [word for word in _BETWEEN_WORDS.split(plain) if word]
    if all(map(_NUMBER.fullmatch, words)):
        return [_MINUS.sub("-", word) for word in words]
    return words if all(map(_SHORT_NAME.fullmatch, words)) else [plain.strip()]


def _is_one_row_of_words(rows: list[list[str]]) -> bool:
    return len(rows) == 1 and not any(map(_NUMBER.fullmatch, rows[0]))
