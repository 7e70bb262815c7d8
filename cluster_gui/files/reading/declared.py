"""Headers that declare their columns: Weka's ARFF and Orange's .tab."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from cluster_gui.core.errors import UserError
from cluster_gui.core.table import Role
from cluster_gui.core.text import tr
from cluster_gui.files.reading.cells import Row, has_number, to_text
from cluster_gui.files.reading.dialect import choose_splitter
from cluster_gui.files.reading.splitting import Splitter

QUOTED = r"'(?:\\.|[^'\\\r\n])*+'|" + r'"(?:\\.|[^"\\\r\n])*+"'
_FIRST_LABEL = re.compile(rf"\{{\s*({QUOTED}|[^,}}]*)")
_ATTRIBUTE = re.compile(r"""(?i)\s*@attribute\s+(?:'((?:\\.|[^'\\])*)'|"([^"]*)"|([^\s{]+))\s*(.*)""")
_ORANGE_TYPES = {"c", "continuous", "d", "discrete", "s", "string", "text", "t", "time"}
_ORANGE_FLAGS = {
    **dict.fromkeys(["c", "class"], Role.CLASS),
    **dict.fromkeys(["m", "meta"], Role.NAME),
    **dict.fromkeys(["i", "ignore", "w", "weight"], Role.IGNORED),
}
_ORANGE_PREFIX = re.compile(r"(?=\w)([cmi]?)([CDST]?)#(\S.*)")


@dataclass(frozen=True)
class Declaration:
    names: list[str]
    roles: dict[int, Role]
    body: int  # How many lines or rows it takes.
    omitted: list[str] = field(default_factory=list)  # What a sparse row means by leaving out each column.


def is_arff(head: str) -> bool:
    return bool(re.match(r"(?i)(?:\s|%[^\r\n]*+)*+@(?:relation|attribute)\s", head))


def arff_header(lines: Iterable[str]) -> Declaration:
    names: list[str] = []
    types: list[str] = []
    for place, line in enumerate(lines):
        if attribute := _ATTRIBUTE.match(line):
            names.append(attribute[1] or attribute[2] or attribute[3] or "")
            types.append(attribute[4])
        elif line.strip().lower().startswith("@data") and names:
            # Weka takes the last attribute as the class. Some files list measurements as nominal values.
            is_class = len(names) > 1 and types[-1].startswith("{") and not re.search(r"\d\.\d", types[-1])
            roles = {len(names) - 1: Role.CLASS} if is_class else {}
            return Declaration(names, roles, place + 1, list(map(_omitted, types)))
    raise UserError(tr("This ARFF file has no @data section after its attributes. It may be truncated."))


def arff_splitter(data: Sequence[str], separator: str | None) -> Splitter:
    rows = "".join(line for line in data if not line.startswith("%"))
    quote = '"' if rows.count('"') > rows.count("'") else "'"
    splitter = choose_splitter(data, separator or ("," if "," in rows else None), ".")
    return replace(splitter, quote=quote, escape="\\")


def unquoted(cell: str) -> str:
    cell = cell.strip()
    return re.sub(r"\\(.)", r"\1", cell[1:-1]) if cell.startswith(("'", '"')) else cell


def _omitted(arff_type: str) -> str:
    if label := _FIRST_LABEL.match(arff_type):
        return unquoted(label[1])
    return "" if arff_type.lower().startswith(("string", "date")) else "0"


def orange_header(rows: Sequence[Row]) -> Declaration | None:
    """Three rows of names, types and flags, or one of names such as `cD#species`."""
    names, types, flags = ([to_text(cell) for cell in row] for row in [*rows[:3], (), (), ()][:3])
    prefixed = [_ORANGE_PREFIX.fullmatch(name) for name in names]
    # A lone prefix must not be a number sign, as in S#1, or part of a row of data.
    is_named = any(prefix and not prefix[3].isdecimal() for prefix in prefixed) and not has_number(names)
    if is_named or 2 * sum(map(bool, prefixed)) > len(names):
        flags = [prefix[1] if prefix else "" for prefix in prefixed]
        names = [prefix[3] if prefix else name for prefix, name in zip(prefixed, names, strict=True)]
        return Declaration(names, _orange_roles(flags), 1)
    # A discrete type may be given as the list of its values, and a flag as key=value.
    typed = _ORANGE_TYPES & set(types) and all(
        not cell or cell in _ORANGE_TYPES or " " in cell for cell in types
    )
    flagged = all(word in _ORANGE_FLAGS or "=" in word for cell in flags for word in cell.split()[:1])
    if len(rows) > 3 and typed and flagged and not has_number(types):
        return Declaration(names, _orange_roles(flags), 3)
    return None


def _orange_roles(flags: list[str]) -> dict[int, Role]:
    return {
        column: _ORANGE_FLAGS[word]
        for column, cell in enumerate(flags)
        for word in cell.split()
        if word in _ORANGE_FLAGS
    }
