"""The flags that choose and prepare the data, and the keywords that they stand for."""

import csv
import re
from argparse import ArgumentParser, Namespace
from typing import Any

import numpy as np

from cluster_gui.analysis.checks import Check
from cluster_gui.core.arrays import Flags
from cluster_gui.core.errors import UserError
from cluster_gui.core.table import Role, Table
from cluster_gui.core.text import tr
from cluster_gui.data.keywords import DataKeywords, keywords_for
from cluster_gui.data.settings import (
    COMPONENTS,
    MISSING,
    PER_ROW,
    ROW_ORDER,
    SCALE,
    SIGNED,
    TRANSFORM,
    Preparation,
)
from cluster_gui.summary.script import keyword_flags


def add_data_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("data (a column is a name, else a number counted from 1)").add_argument
    add("--columns", metavar="A,B", help="the columns to cluster on")
    add("--class-column", dest="classes", metavar="C", help="the column of known classes")
    add("--categories", action="append", metavar="A,B", help="columns whose numbers are codes, not amounts")
    add("--ordinal", action="append", metavar="A=S,M,L", help="a column's values, lowest first; repeatable")
    add("--where", action="append", metavar="CONDITION", help="such as “age >= 30”; repeatable")
    add("--only", metavar="ROWS", help="cluster only these rows, counted from 1, such as 1-50,72")
    add("--leave-out", metavar="ROWS", help="leave out these rows")
    add("--missing", choices=MISSING.options, help=str(MISSING.help))
    add("--transform", metavar="|".join(TRANSFORM.options), help="of every number, or such as A=log,B=sqrt")
    add("--per-row", choices=PER_ROW.options, help=str(PER_ROW.help))
    add("--scale", choices=SCALE.options, help=str(SCALE.help))
    add("--weights", metavar="A=2,B=0.5", help="each multiplies its column's term in the distance")
    add("--components", metavar="N", help=str(COMPONENTS.help))
    add("--signed", action="store_true", default=None, help=str(SIGNED.help))
    add("--row-order", metavar="SEED", help=str(ROW_ORDER.help))


def data_keywords(options: Namespace, table: Table) -> dict[str, Any]:
    keywords = {
        name: value for name in DataKeywords.__annotations__ if (value := getattr(options, name)) is not None
    }
    for name, value in keywords.items():
        match name:
            case "columns":
                keywords[name] = _columns(value, table)
            case "categories":
                keywords[name] = [key for text in value for key in _columns(text, table)]
            case "ordinal":
                keywords[name] = dict(map(_ordinal, value))
            case "only" | "leave_out":
                keywords[name] = _rows(name, value, len(table))
            case "weights":
                keywords[name] = _pairs(name, value)
            case "transform" if "=" in value:
                keywords[name] = _pairs(name, value)
    return keywords


def remedy_flags(check: Check, table: Table, preparation: Preparation, read: Table) -> list[str]:
    """What to add to the command, or to give in place of the flag that it has. `read` is the file's table."""

    def keywords(table: Table, preparation: Preparation) -> dict[str, Any]:
        names = [column.name for column in table.having(Role.FEATURE)]
        return {"columns": names} | keywords_for(table, preparation, read)

    before, after = keywords(table, preparation), keywords(*check.remedy(table, preparation))
    return keyword_flags({name: value for name, value in after.items() if value != before.get(name)}, table)


def _columns(text: str, table: Table) -> list[str]:
    return [text] if text in table.by_name else _split(text)


def _split(text: str) -> list[str]:
    return [part.strip() for part in re.split("[,，]", text)]


def _ordinal(text: str) -> tuple[str, list[str]]:
    """A value with a comma in it is quoted."""
    name, _, order = text.partition("=")
    if '"' in order:
        return name.strip(), next(csv.reader([order.replace("\n", " ")], skipinitialspace=True))
    return name.strip(), _split(order) if order else []


def _pairs(name: str, text: str) -> dict[str, str]:
    parts = [part.rpartition("=") for part in _split(text)]
    if not all(column for column, _, _ in parts):
        raise UserError(tr("{name} must give each value with its column's name.", name=name))
    return {column.strip(): value.strip() for column, _, value in parts}


def _rows(name: str, text: str, count: int) -> Flags:
    chosen = np.zeros(count, np.bool_)
    for part in _split(text):
        ends = re.fullmatch(r"(\d{1,12})(?:-(\d{1,12}))?", part)
        first, last = (int(ends[1]), int(ends[2] or ends[1])) if ends else (0, 0)
        if not 1 <= first <= last <= count:
            raise UserError(
                tr("{keyword} must list some of the table's {count} rows.", keyword=name, count=count)
            )
        chosen[first - 1 : last] = True
    return chosen
