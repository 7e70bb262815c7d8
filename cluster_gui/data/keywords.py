"""The keywords with which `cluster`, `score`, `suggest`, `embed` and the command choose and prepare data."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields, replace
from typing import Any, TypedDict

import numpy as np
from numpy.typing import ArrayLike

from cluster_gui.core.arrays import as_ints
from cluster_gui.core.errors import UserError
from cluster_gui.core.table import Column, Layout, Measure, Role, Table
from cluster_gui.core.text import tr
from cluster_gui.data.dataset import Dataset
from cluster_gui.data.preparation import choose_rows, prepare
from cluster_gui.data.settings import Preparation, RowSet, Subset, by_column
from cluster_gui.files.memory import as_table, clean_points

Key = str | int  # A column's name, else its number counted from 1.


class DataKeywords(TypedDict, total=False):
    """Each is described in docs/preparing.md."""

    columns: Sequence[Key] | None
    classes: Any
    layout: str | None
    categories: Sequence[Key] | None
    ordinal: Mapping[Key, Sequence[object]] | None
    where: Sequence[str] | str | None
    only: ArrayLike | None  # Rows, counted from 0 as `Result.rows` are.
    leave_out: ArrayLike | None
    missing: str
    transform: str | Mapping[Key, str] | None
    per_row: str
    scale: str
    weights: Mapping[Key, float] | None
    components: float | None
    signed: bool
    row_order: int


def split_keywords(given: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """Those of the data, and the rest."""
    own = {name: value for name, value in given.items() if name in DataKeywords.__annotations__}
    return own, {name: value for name, value in given.items() if name not in own}


def for_metric(keywords: Mapping[str, Any], metric: object) -> dict[str, Any]:
    """Whoever asks for the great-circle distance says that the rows are places."""
    is_implied = isinstance(metric, str) and metric == "haversine" and not keywords.get("layout")
    return {**keywords, "layout": Layout.PLACES.value} if is_implied else dict(keywords)


def dataset_from(points: Any, keywords: Mapping[str, Any]) -> Dataset:
    """An array that needs nothing done to it is not copied."""
    needed = {name for name, value in keywords.items() if value is not None} - {
        "missing",
        "row_order",
        "scale",
    }
    if not needed and keywords.get("scale", "none") == "none" and (clean := clean_points(points)) is not None:
        data = Dataset.of(clean)
        return replace(data, preparation=configure(data.table, keywords)[1])
    return prepare(*configure(points, keywords))


def configure(points: Any, keywords: Mapping[str, Any]) -> tuple[Table, Preparation]:
    """The table with the roles and measures that the keywords give it, and its preparation."""
    given, unknown = split_keywords(keywords)
    for name in unknown:
        known = list(DataKeywords.__annotations__)
        raise UserError(tr("There is no keyword “{name}”. Choose from: {names}.", name=name, names=known))
    given = {name: value for name, value in given.items() if value is not None}
    table = _with_measures(as_table(points, given.get("columns"), given.get("classes")), given)
    if "layout" in given:
        table = table.with_layout(Layout.named(given["layout"]))
    settings = {each.name: given[each.name] for each in fields(Preparation) if each.name in given}
    if "weights" in given:
        settings["weights"] = _by_feature(table, "weights", given["weights"])
    if not isinstance(given.get("transform", ""), str):
        settings["transform"] = _by_feature(table, "transform", given["transform"])
        for name, transform in settings["transform"].items():
            if table.by_name[name].measure is not Measure.NUMBER and transform != "none":
                raise UserError(tr("Column “{name}” holds no amounts, so it takes no transform.", name=name))
    preparation = Preparation(**settings)
    where = tuple(replace(each, column=table.find(each.column).name) for each in preparation.where)
    preparation = replace(
        preparation, where=where, left_out=_rows(table, "leave_out", given.get("leave_out", ()))
    )
    if "only" in given:
        preparation = preparation.within(Subset("", _rows(table, "only", given["only"])))
    return table, preparation


def keywords_for(table: Table, preparation: Preparation, read: Table | None = None) -> dict[str, Any]:
    """The keywords, beside `columns` and `classes`, that repeat a preparation on the table as `read`."""
    features = table.having(Role.FEATURE)
    compared = [table.find(each.column) for each in preparation.where]
    ranked = [column for column in compared if column.order]
    recast = [
        column
        for column in dict.fromkeys([*features, *ranked])
        if column.is_categorical and not _is_read_so(column, read)
    ]
    amounts = [column for column in features if column.measure is Measure.NUMBER]
    transforms = {each.name: kind for each in amounts if (kind := preparation.transform_of(each)) != "none"}
    kinds = set(transforms.values())
    subset = choose_rows(table, Preparation(subsets=preparation.subsets))[0]
    if read:
        is_implied = table.declared_layout is read.declared_layout
    else:
        is_implied = table.layout is Layout.POINTS and not table.coordinates
    keywords = {
        "layout": None if is_implied else table.layout.value,
        "categories": [column.name for column in recast if column.measure is Measure.CATEGORY],
        "ordinal": {each.name: list(each.order) for each in recast if each.measure is Measure.ORDINAL},
        "where": list(map(str, preparation.where)),
        "only": np.flatnonzero(subset).tolist() if preparation.subsets else None,
        "leave_out": table.rows_of(preparation.left_out.ids).tolist(),
        "missing": preparation.missing,
        "transform": kinds.pop() if len(kinds) == 1 and len(transforms) == len(amounts) else transforms,
        "per_row": preparation.per_row,
        "scale": preparation.scale,
        "weights": {each.name: weight for each in features if (weight := preparation.weight_of(each)) != 1},
        "components": preparation.components,
        "signed": preparation.signed,
        "row_order": preparation.row_order,
    }
    return {name: value for name, value in keywords.items() if value and value not in ("none", "drop")}


def _is_read_so(column: Column, read: Table | None) -> bool:
    plain = (read.by_name.get(column.name) if read else None) or replace(column, declared=None, order=())
    return (plain.measure, plain.order) == (column.measure, column.order)


def _with_measures(table: Table, given: Mapping[str, Any]) -> Table:
    """Unless the features are listed, a column that is given a measure becomes one."""
    listed = given.get("categories", [])
    named = [table.find(key).name for key in ([listed] if isinstance(listed, Key) else listed)]
    table = table.with_measure([table.by_name[name] for name in named], Measure.CATEGORY) if named else table
    for key, order in by_column("ordinal", given.get("ordinal")).items():
        named.append(table.find(key).name)
        table = table.with_measure([table.find(key)], Measure.ORDINAL, _order(named[-1], order))
    if "columns" in given or not named:
        return table
    known = table.having(Role.CLASS) if "classes" in given else []
    return table.with_role(
        [table.by_name[name] for name in named if table.by_name[name] not in known], Role.FEATURE
    )


def _order(name: str, order: Any) -> list[str]:
    if isinstance(order, Iterable) and not isinstance(order, str):
        cells = [each if isinstance(each, str) else str(each).removesuffix(".0") for each in order]
        if len(set(cells)) == len(cells):
            return cells
    raise UserError(tr("The order of column “{name}” must list each value once, lowest first.", name=name))


def _by_feature(table: Table, keyword: str, given: Any) -> dict[str, Any]:
    values = {table.find(key): value for key, value in by_column(keyword, given).items()}
    for column in values:
        if column.role is not Role.FEATURE:
            raise UserError(
                tr("{keyword} names column “{name}”, which is no feature.", keyword=keyword, name=column.name)
            )
    return {column.name: value for column, value in values.items()}


def _rows(table: Table, keyword: str, given: Any) -> RowSet:
    """From row numbers, or a flag for each row."""
    rows = np.atleast_1d(given)
    if rows.dtype == np.bool_ and rows.shape == (len(table),):
        rows = np.flatnonzero(rows)
    is_valid = rows.ndim == 1 and rows.dtype.kind in "iu" and ((rows >= 0) & (rows < len(table))).all()
    if rows.size and not is_valid:
        raise UserError(
            tr("{keyword} must list some of the table's {count} rows.", keyword=keyword, count=len(table))
        )
    return RowSet.of(table.ids_of(as_ints(rows)))
