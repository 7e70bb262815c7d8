"""What one cell means: a number however it is spelled, a missing value, or a word."""

import math
import re
import unicodedata
from collections.abc import Iterable, Sequence
from enum import Enum, auto

Cell = str | float
Row = Sequence[Cell]

# Among names, "None", "Na" and "-" may well be meant.
MISSING_TEXTS = frozenset({"", "?", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "<NA>", "\\N"})
MISSING_NUMBERS = MISSING_TEXTS | {
    *("na", "n.a.", "n.a", "n.d.", "-nan", "np.nan", "none", "None", "nil", "missing", "<na>", "#n/a", "\\n"),
    *("-", "--", "---", "–", "—", "——", ".", "..", "...", "/", "*"),
    *("#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"),
    *("无", "空", "缺", "缺失", "暂无", "未知", "空值", "无数据"),
}
# Why a sample has no value. These are reported, as the reader cannot be sure of them.
NO_VALUE = re.compile(
    r"(?i)n[./]?d\.?|bdl|lo[dq]|[<>≤≥＜＞].+|absent|pending|tbd|not? (?!of ).+|[未缺免弃].{1,2}|.假"
)
YEARS = range(1800, 2101)
COMMENT_MARK = re.compile(r"#+|%+|//+|```|~~~")
REMARK = re.compile(
    r"(?i)(?:notes?|sources?|data sources?)\b|注|备注|说明|(?:数据|资料)?来源|.*[:：](?!\d)|.{60}"
    r"|\[\d+ rows x"  # The size that pandas prints under a frame.
)

PLAIN_NUMBER = re.compile(r"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?")
_SPELLED = {
    decimal: re.compile(
        rf"""(?P<sign>[-+]?) (?:[$€£¥]\ ?)? (?P<late_sign>-?)
        (?P<whole> \d* | [1-9]\d{{0,2}} (?P<group>[{group}\ '’]) (?:\d{{3}}(?P=group)|\d\d,)* \d{{3}} )
        (?:[{decimal}](?P<fraction>\d*))? (?:(?:[eE]|[dD](?=[-+]))(?P<exponent>[-+]?\d{{1,4}}))?
        \ ?(?P<suffix>[-%$€£¥]?)""",
        re.VERBOSE,
    )
    for decimal, group in (".,", ",.")
}
# Excel's accounting format writes a negative in parentheses, and zero as a dash.
_ACCOUNTING = re.compile(r"[$€£¥] *(?:(?P<negative>\(.*\))|-)|- *[$€£¥]")
_BOUND = re.compile(r"(?:[<>]=?|[≤≥⩽⩾]|[小大低高]于)(.+)|(.+?) ?(?:\+|[及或]?以[上下]|or (?:more|less))")
# `% urban` or `# of beds`, unlike `# S3` and `# Size: 20`.
_SIGNED_NAME = re.compile(r"(?:% +|# of )(?:\d+ ?)?(?:[^\W\d]|\+)[^:=]*|# +[^\W\d][^:=\d]*")
_DIGIT = re.compile(r"\d")

_PART = r"(\d+(?:\.\d+)?)"
_ANGLE = re.compile(rf"""([-+]?){_PART} ?° ?(?:{_PART}['′’] ?(?:{_PART}(?:["”]|['′’]{{2}}))?)? ?([NSEW])?""")
_DEGREES = r"([-+]?\d{1,3}(?:\.\d+)?(?:°(?: ?[NSEW])?)?)"
POSITION = re.compile(rf"[(\[（]? *{_DEGREES}(?: *[,;，；] *| +){_DEGREES} *[)\]）]?")
_PRECISE = re.compile(r"\.\d{3}.*\.\d{3}")  # To a hundred meters, unlike a blood pressure or a size.


class Kind(Enum):
    EMPTY = auto()
    MISSING = auto()
    NUMBER = auto()
    WORD = auto()


def to_number(cell: Cell, decimal: str = ".") -> float | None:
    """The cell's value, NaN if it is missing, or None if it is a word."""
    if not isinstance(cell, str):
        return cell
    if not cell:
        return math.nan
    if decimal == "." and PLAIN_NUMBER.fullmatch(cell):
        return float(cell)
    if cell[0].isalpha() and cell.isascii():  # As most names are.
        return math.nan if cell.strip().lower() in MISSING_NUMBERS else None
    text = unicodedata.normalize("NFKC", cell).strip().replace("−", "-").replace("–", "-")
    if accounting := _ACCOUNTING.fullmatch(text):
        text = accounting["negative"] or "0"
    if text.lower() in MISSING_NUMBERS:
        return math.nan
    if not _DIGIT.search(text):
        return None
    if "°" in text:
        return _to_degrees(text, decimal)
    if text[0] == "(" and text[-1] == ")":  # An accountant's negative.
        text = "-" + text[1:-1]
    parts = _SPELLED[decimal].fullmatch(text)
    if not parts or not (parts["whole"] or parts["fraction"]):
        return None
    minuses = (parts["sign"] + parts["late_sign"] + parts["suffix"]).count("-")
    if minuses > 1:
        return None
    whole = re.sub(r"\D", "", parts["whole"])
    exponent = int(parts["exponent"] or 0) - 2 * (parts["suffix"] == "%")
    return float(f"{'-' * minuses}0{whole}.{parts['fraction'] or 0}e{exponent}")


def _to_degrees(text: str, decimal: str) -> float | None:
    """The value of `30.5°` or `114°18′30″E`. South and west are negative."""
    angle = _ANGLE.fullmatch(text.replace(decimal, "."))
    if not angle:
        return None
    sign, degrees, minutes, seconds, side = angle.groups("")
    value = float(degrees) + float(minutes or 0) / 60 + float(seconds or 0) / 3600
    return -value if sign == "-" or side in ("S", "W") else value


def to_bound(cell: str, decimal: str) -> float | None:
    """The number in a cell such as `<0.01` or `5+`."""
    bound = _BOUND.fullmatch(unicodedata.normalize("NFKC", cell).strip())
    value = to_number(bound[1] or bound[2], decimal) if bound else None
    return value if value is not None and math.isfinite(value) else None


def any_number(cell: Cell) -> float | None:
    """The value under whichever decimal mark gives one."""
    value = to_number(cell)
    return to_number(cell, ",") if value is None else value


def is_position(cell: str) -> bool:
    """Whether a cell may hold a latitude and a longitude."""
    return bool(POSITION.fullmatch(cell) and _PRECISE.search(cell))


def kind_of(cell: Cell) -> Kind:
    if isinstance(cell, str) and PLAIN_NUMBER.fullmatch(cell):
        return Kind.NUMBER
    if isinstance(cell, str) and not cell.strip():
        return Kind.EMPTY
    value = any_number(cell)
    if value is None:
        return Kind.NUMBER if is_position(str(cell).strip()) else Kind.WORD
    return Kind.MISSING if math.isnan(value) else Kind.NUMBER


def to_text(cell: Cell) -> str:
    if isinstance(cell, str):
        return unicodedata.normalize("NFC", cell.strip())
    return "" if math.isnan(cell) else repr(float(cell)).removesuffix(".0")


def has_number(row: Row) -> bool:
    return any(kind_of(cell) is Kind.NUMBER for cell in row)


def has_repeats(cells: Iterable[Cell]) -> bool:
    written = [cell for cell in map(to_text, cells) if cell]
    return len(set(written)) < len(written)


def is_blank(row: Row) -> bool:
    return all(isinstance(cell, str) and not cell.strip() for cell in row)


def says_something(row: Row) -> bool:
    """Whether a row is more than a rule, a bare comment mark or the fence around code."""
    text = "".join(map(to_text, row))
    return any(map(str.isalnum, text)) and not text.startswith(("```", "~~~"))


def has_comment_mark(row: Row) -> bool:
    first = row[0] if row else ""
    return isinstance(first, str) and bool(COMMENT_MARK.match(first.lstrip())) and kind_of(first) is Kind.WORD


def is_signed_name(cell: str) -> bool:
    return bool(_SIGNED_NAME.fullmatch(cell))


def is_comment(row: Row) -> bool:
    """A row that is a comment wherever it stands. `% urban,3` and `#12,3` are judged by their column."""
    if not has_comment_mark(row):
        return False
    first = to_text(row[0])
    may_be_name = is_signed_name(first) or COMMENT_MARK.sub("", first, 1)[:1].isalnum()
    return not (may_be_name and any(map(_is_value, row[1:])))


def _is_value(cell: Cell) -> bool:
    return kind_of(cell) in (Kind.NUMBER, Kind.MISSING) or bool(NO_VALUE.fullmatch(to_text(cell)))


def is_content(row: Row) -> bool:
    starts_with_number = bool(row) and not isinstance(row[0], str)  # The quick answer, for most of a sheet.
    return starts_with_number or not (is_blank(row) or is_comment(row))
