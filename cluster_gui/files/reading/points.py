"""Points copied from code or a slide: `data = [[0, 0], [3, 8]]`, `x1 = (0, 0)`, `[0 0; 3 8]`.

The text is only matched against patterns, never evaluated.
"""

import re
import unicodedata
from collections import Counter
from itertools import zip_longest

from cluster_gui.core.errors import UserError
from cluster_gui.core.progress import checkpoint
from cluster_gui.core.table import Column
from cluster_gui.core.text import Text, tr
from cluster_gui.files.reading.attempt import Attempt
from cluster_gui.files.reading.cells import has_number, says_something
from cluster_gui.files.reading.listing import few, quoted, skipped
from cluster_gui.files.reading.records import from_rows, named_lists, named_points

_NOISE = re.compile(
    r"""(?mx) ("[^"\n]*" | '[^'\n]*'(?=\s*[,:\])}]))  # Quoted text is kept.
    | (?:\#|//|(?<!\d)%|```).*  # A comment.
    | (?<=\w)(?:\[\d*\])+(?=[ ]*=)  # The size of an array in C.
    | \.reshape\([^()]*\) | \^\{?[Tt]\}? | \\(?:left|right) | \\(?=[{}])
    | ^[ ]*(?:\d+[.、):]|\(\d+\))(?=[ ]*[^\W\d]*\d*[ =]*[(\[])  # The number of a list item.
    | \b(?:np|numpy)\.(?:float|int)\d+\(([^()]*)\) | _\{(\w+)\}"""
)
# The innermost brackets, with the name that stands before them.
_GROUP = re.compile(
    r"""(?x) (?: (?:(?<!\w)|(?<=\d)(?=个))(?P<name>[^\W\d]\w{0,40}+)["']?[ ]*+
        (?: (?:=|:|<-)[ ]*+ (?P<call>[\w.]++\(?(?=[(\[]))? )? )?
    (?P<bracket>[(\[{]) (?P<inside>[^()\[\]{}]*+) [)\]}]"""
)
_COORDINATES = r"[-+.\d]++(?:[, ]++[-+.\d]++)++"
_BARE_POINT = re.compile(rf"([^\W\d]\w*+) *+[:=] *+({_COORDINATES})")  # x1: 0, 0
_BARE_POINTS = re.compile(rf"(?m)^(?: *+{_BARE_POINT.pattern}[ ,;。]*+)++$")
_BARE_MATRIX = re.compile(rf"{_COORDINATES}(?: *+; *+{_COORDINATES})++;?")  # 0, 0; 3, 8
# How MATLAB prints a matrix, perhaps under a factor that all its values share.
_PRINTED_MATRIX = re.compile(
    r"(?:>>.*\s++)?\w+ =[ ]*\n\s*+(?:1\.0e(?P<power>[-+]\d+) \*)?(?P<rows>(?:[-\d.\s]|NaN)++)"
)
_CELL = re.compile(r"""\"([^"]*)"|'([^']*)'|([^\s,、]+)""")
_PROSE = re.compile(r".*[\u4e00-\u9fff](?=[A-Za-z]\d*$)")
_LOOSE_NUMBER = re.compile(r"(?<![\w.])\d[\d.]*+(?!\w)")
_COLUMN_VECTOR = re.compile(r"[\])）】] ?(?:\^\{?[Tt]|[Tᵀ])(?![A-Za-z=])")  # How textbooks write a sample.
# Numbered lists are samples if they are many and short. `x1` and `x2` with 50 values each are variables.
_FEWEST_NUMBERED_SAMPLES = 3
_MOST_VALUES_IN_A_SAMPLE = 10
_MOST_COORDINATES = 3


def are_points(head: str) -> bool:
    """Whether nearly all numbers of the text are in brackets."""
    text = _tidy(head)
    if not re.search(r"[(\[{]", text):
        return False
    if re.match(r"\s*(?:[\w.]+\s*=\s*)?(?:[\w.]+\()?\[[\[\s]*+[-+.]*+\d[-+.\d\s,;eE\[\]]*+$", text):
        return True  # Even if the brackets close only beyond the head, or never.
    groups = _groups(text)
    loose = len(_LOOSE_NUMBER.findall(_GROUP.sub(" ", text)))
    several = sum(len(_cells(group["inside"])) > 1 for group in groups)
    if not several:
        return len(groups) > 1 and not loose
    return loose < max(several, min(3, several + 1)) / 2 or loose <= min(3, several - 1)


def read_points(text: str, attempt: Attempt) -> list[Column]:
    are_marked = bool(_COLUMN_VECTOR.search(text))
    text = _tidy(text)
    if sum(map(text.count, "([{")) > sum(map(text.count, ")]}")):
        raise UserError(tr("A bracket opens and never closes. The text may be truncated."))
    groups = _groups(text)
    # In code, flat lists and calls beside a nested list are something else.
    if re.search(r"\[\s*[\[(]", text):
        groups = [group for group in groups if not group["name"]] or groups
    attempt.notes += skipped(_unused_lines(text, groups))
    if len(groups) == 1:
        return from_rows(_as_marked(_matrix(groups[0]["inside"], groups[0]["bracket"]), text), attempt)
    rows = [_cells(group["inside"].replace(";", " ")) for group in groups]
    names = _without_prose([group["name"] or "" for group in groups])
    distinct = dict.fromkeys(zip(names, map(tuple, rows), strict=True))
    if all(names) and 1 < len(distinct) == len(set(names)) < len(names):  # As when some are the centers.
        again = [name for name, count in Counter(names).items() if count > 1]
        attempt.notes.append(Text("Points that are named again were read once: {names}.", names=few(again)))
        names, rows = [name for name, _ in distinct], [list(row) for _, row in distinct]
    # `data = [(0, 0), ...` names the list and not its first point, and `Point(0, 0), Point(3, 8)` names none.
    if len(set(names)) < len(names) or not all(names):
        return from_rows(_as_marked(rows, text), attempt)
    vectors = dict(zip(names, rows, strict=True))
    are_axes = set(names) <= set("xyzXYZ") and len(rows[0]) > _MOST_COORDINATES
    are_lists = all(group["bracket"] == "[" or group["call"] for group in groups)
    if are_lists and (are_marked or _are_numbered_samples(vectors)):
        attempt.notes.append(Text("Each of the vectors {names} was read as one sample.", names=few(names)))
    elif are_lists or (are_axes and not are_marked):
        return named_lists(vectors, attempt)
    return named_points(vectors, attempt)


def _without_prose(names: list[str]) -> list[str]:
    """Chinese has no blanks, so a sentence runs into the name that ends it, as in “已知样本A1”."""
    if not any(map(str.isascii, filter(None, names))):
        return names  # They may all be Chinese names, such as 城市A.
    return [_PROSE.sub("", name) for name in names]


def _are_numbered_samples(vectors: dict[str, list[str]]) -> bool:
    stems = {name.rstrip("0123456789") for name in vectors}
    are_numbered = len(stems) == 1 and stems.isdisjoint(vectors)
    are_short = max(map(len, vectors.values())) <= _MOST_VALUES_IN_A_SAMPLE
    return are_numbered and are_short and len(vectors) >= _FEWEST_NUMBERED_SAMPLES


def _unused_lines(text: str, groups: list[re.Match[str]]) -> list[str]:
    """The whole lines between the groups, but for those that only open a list."""
    text = f"\n{text}\n"
    starts = [0, *(group.end() + 1 for group in groups)]
    ends = [*(group.start() + 1 for group in groups), len(text)]
    lines = (
        line for start, end in zip(starts, ends, strict=True) for line in text[start:end].split("\n")[1:-1]
    )
    return [quoted([line]) for line in lines if says_something([line]) and line.rstrip()[-1] not in "([{="]


def _tidy(text: str) -> str:
    # In runs of whole lines, as a pattern holds the GIL while it searches.
    text = "".join(_tidy_lines(run[0]) for run in re.finditer(r"(?s).{1,100000}[^\r\n]*", text)).strip()
    if printed := _PRINTED_MATRIX.fullmatch(text):
        return "[" + re.sub(r"[\d.]+", rf"\g<0>e{printed['power'] or 0}", printed["rows"]) + "]"
    return f"[{text}]" if _BARE_MATRIX.fullmatch(text) else text


def _tidy_lines(text: str) -> str:
    checkpoint()
    text = unicodedata.normalize("NFKC", text).replace("【", "[").replace("】", "]").replace("\r", "\n")
    text = _NOISE.sub(lambda match: match[1] or match[2] or match[3] or "", text)
    return _BARE_POINTS.sub(lambda line: _BARE_POINT.sub(r"\1(\2)", line[0]), text)


def _groups(text: str) -> list[re.Match[str]]:
    groups = []
    for group in _GROUP.finditer(text):
        checkpoint()
        if has_number(_cells(group["inside"][:1000].replace(";", " "))):
            groups.append(group)
    return groups


def _cells(text: str) -> list[str]:
    return [cell[1] or cell[2] or cell[3] or "" for cell in _CELL.finditer(text)]


def _as_marked(rows: list[list[str]], text: str) -> list[list[str]]:
    """The rows, transposed if the matrix ends in MATLAB's `'` or NumPy's `.T`."""
    if len(rows[0]) > 1 and re.search(r"\](?:\.?'|\)\.T)[;\s]*$", text[-20:]) and "'[" not in text:
        return [list(row) for row in zip_longest(*rows, fillvalue="")]
    return rows


def _matrix(inside: str, bracket: str) -> list[list[str]]:
    """One pair of brackets holds MATLAB's rows, one point, or the values of one column."""
    rows = [cells for line in re.split(r";|(?<![,\s])[ \t]*\n", inside) if (cells := _cells(line))]
    if len(rows) > 1 or (bracket == "(" and len(rows[0]) <= _MOST_COORDINATES):
        return rows
    return [[cell] for cell in rows[0]]
