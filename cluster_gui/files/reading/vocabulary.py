"""What a column's name suggests. A name is one sign among several, and is read by its grammar: the last word
says what a thing is, so `Customer Key` is a key and `Key accounts` are accounts.
"""

import re
import unicodedata
from enum import Enum, auto


class Cue(Enum):
    NONE = auto()
    CLASS = auto()
    RESULT = auto()  # The clusters of an earlier run.
    BESIDE_RESULT = auto()
    GROUP = auto()  # A class, if a few values repeat.
    ID = auto()  # Says outright that the column identifies.
    NUMBERING = auto()  # As fit for a count as for an id: "Sample Number", "Copy number".
    PHONE = auto()  # A number to call, or what is spent on calls.
    DATE = auto()
    TIME = auto()  # A moment, or a duration.
    YEAR = auto()
    COORDINATE = auto()
    QUANTITY = auto()


# Matched against the whole name, in lower case and with a blank between its words. The first that fits holds.
_PATTERNS = [
    (Cue.CLASS, r"((true|known) ?)?(class(es)?|labels?)( ?(label|id|name))?"),
    (Cue.CLASS, r"(真实|已知)?(类别|标签)(标签|编号)?|类|类标[号签]?|分类"),
    (Cue.RESULT, r"(cluster( ?(id|label))?|簇|簇号|聚类|聚类结果|qcl 1|clu\d+ \d+)( ?\(?\d+\)?)?"),
    (Cue.BESIDE_RESULT, r"(cluster (name|distance|outlier)|membership \d+|parent cluster( \d+)?)( \(\d+\))?"),
    (Cue.GROUP, r"target|species|variety|category|group|type|outcome|ground ?truth|y true"),
    (Cue.GROUP, r"品种|种类|类型|组别|分组"),
    (Cue.DATE, r"date|日期"),
    (Cue.TIME, r"date of .*"),
    (Cue.ID, r"id (of|for) .*"),
    (Cue.QUANTITY, r".+ (of|per|to|since|by) .*|.*\(.+\)"),  # A phrase, or a unit.
    (Cue.ID, r"(.* )?([gu]?u?id|code|zip|sku)( ?#| no| nr| number| \d)?|.+ key|name|unnamed: 0( \d+)?"),
    (Cue.ID, r"id (?!(count|score|total)s?$).*"),
    (Cue.ID, r"(zip|post|postal|bar) ?code|名称|.*([编序学工证卡单账帐考]号|[编代号]码|邮编)"),
    (Cue.PHONE, r"(.* )?((tele|cell)?phone|mobile|tel|fax)|.*(电话|手机|联系方式)"),
    (Cue.NUMBERING, r"(.* )?(no|nr|nbr|num|number|ref|serial)|.*#|.*[^信挂]号|.*[^尺鞋]码"),
    (Cue.NUMBERING, r".*nummer|isbn( ?1[03])?|ean|upc|fips|ssn|mrn|qq"),
    (
        Cue.NUMBERING,
        r"account|key|index|idx|row( ?names?)?|obs|sample|case|subject|participant|point|样本点?|样品",
    ),
    # As in "storeid", but not the endings of ordinary words such as paid, acid, lipid and humid.
    (Cue.NUMBERING, r"(?!.*([ao]|ac|[il]p|[ao]l|um|[bg]r|u|v|\bb|\bm)id$).+id|.+(code|key)"),
    (Cue.YEAR, r"year|年|年份|年度"),
    (Cue.TIME, r"month|(yy)?yymm|.*(date|time|stamp|日期|时间|时间戳|年月|月份|生日)"),
    (Cue.COORDINATE, r"[a-hu-z] ?\d*|.*坐标"),
    (
        Cue.QUANTITY,
        r"(.* )?(population|pop|income|salary|wage|revenue|price|cost|amount|total|count|value|gdp)( .*)?",
    ),
    (Cue.QUANTITY, r"(.* )?(area|age|score|volume|balance|limit|budget|density|spend\w*|\w+(ght|[gdp]th))"),
    (Cue.QUANTITY, r"(.* )?(mileage|distance|speed|mass|temperature|humidity|pressure|ph)"),
    (Cue.QUANTITY, r"(.* )?(attendance|enroll?ment|turnout|turnover|output|profit|asset|debt|traffic)"),
    (
        Cue.QUANTITY,
        r".*[^isu]s|.*([数量额率值价费度积重高龄长薪款]|里程|距离|资产|人口|收入|支出|工资|利润|成绩)",
    ),
]
_ANY_CUE = re.compile("|".join(f"(?P<rule{place}>{pattern})" for place, (_, pattern) in enumerate(_PATTERNS)))
_CUES: dict[str | None, Cue] = {f"rule{place}": cue for place, (cue, _) in enumerate(_PATTERNS)}
_BETWEEN_WORDS = re.compile(r"[\s_.-]+|(?<=[a-z])(?=[A-Z])|(?<=[\u4e00-\u9fff])(?=[A-Za-z])")
# A remark in brackets, as in "Customer ID (CRM)". A short word or a plural there is a unit: "Pipe ID (mm)".
_REMARKED = re.compile(r"(.+?) ?\((?!(?:[a-zμ.]{1,4}|(?i:[mc]m|in)|[a-z]+s|.?米|.?寸)\))[^()]+\)")
_TELLING_CHARACTERS = 100  # A longer name is a sentence, such as a survey's question.
_VARIABLE = re.compile(
    r"(?i)[xyz]|(?:[xyvf]|var(?:iable)?|feature|attr(?:ibute)?|dim|(?:特征|指标|属性|变量)x?)[ _]?[\d₀-₉]+"
)


def names_a_variable(name: str) -> bool:
    """As an exercise does, by a letter or a number alone: y, x1, V2, feature 3."""
    return bool(_VARIABLE.fullmatch(name))


def cue_of(name: str) -> Cue:
    name = unicodedata.normalize("NFKC", name[-_TELLING_CHARACTERS:])
    if (remarked := _REMARKED.fullmatch(name)) and cue_of(remarked[1]) is Cue.ID:
        return Cue.ID
    words = _BETWEEN_WORDS.sub(" ", name).strip().lower()
    match = _ANY_CUE.fullmatch(words)
    return _CUES[match.lastgroup] if match else Cue.NONE
