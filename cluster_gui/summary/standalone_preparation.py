"""A preparation, written with pandas and numpy."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from cluster_gui.core.python_source import listed, literal
from cluster_gui.core.table import Column, Measure, Role
from cluster_gui.data.conditions import Condition
from cluster_gui.data.dataset import Dataset
from cluster_gui.data.preparation import choose_rows
from cluster_gui.data.stages import Filling

_SCALED = {
    "zscore": ("X.mean()", "X.std(ddof=0)"),
    "minmax": ("X.min()", "X.max() - X.min()"),
    "robust": (
        "X.median()",
        "(X.quantile(0.75) - X.quantile(0.25)).replace(0, np.nan).fillna(X.std(ddof=0))",
    ),
}
_FILLED = {"mean": "X.mean()", "keep": "X.mean()", "median": "X.median()", "zero": "0"}
_TRANSFORMED = {
    "log": "{X}.apply(lambda x: np.log(x) if x.min() > 0 else np.log1p(x))",
    "sqrt": "np.sqrt({X})",
    "rank": "{X}.rank()",
}
_RELATIVE = {
    "zscore": ["R = R.sub(R.mean(axis=1), axis=0).div(R.std(axis=1, ddof=0).replace(0, 1), axis=0)"],
    "share": ["R = R.div(R.sum(axis=1), axis=0)"],
    "clr": [
        "least = R[R > 0].min()",
        "R = np.log(R.where(R > 0, 0.65 * least.fillna(min(least.min(), 1)), axis=1))",
        "R = R.sub(R.mean(axis=1), axis=0)",
    ],
}


def columns_read(data: Dataset) -> list[Column]:
    """The features, with categories as their codes and dates as days, and the numbers in conditions."""
    columns = {}
    for column in data.table.having(Role.FEATURE):
        columns[column.name] = column
        if lexicon := data.encoding.lexicons.get(column.name):
            numbers = np.full(len(data.table), np.nan)
            numbers[data.rows] = lexicon.read(column, data.rows)
            columns[column.name] = Column(column.name, column.role, numbers)
    return list(
        ({each.column: data.table.find(each.column) for each in _comparisons(data)} | columns).values()
    )


def preparation_lines(data: Dataset) -> list[str]:
    """From the DataFrame `table` to its rows that are used, and their points `X`."""
    lines = [listed("features", list(data.features)), *_choosing(data), *_filling(data), *_transforming(data)]
    categories = [name for name, levels in data.encoding.levels.items() if not levels.ordered]
    if data.encoding.scale != "none":
        shift, spread = _SCALED[data.encoding.scale]
        scaled = f"(X - {shift}) / spread.where(X.max() > X.min(), 1)"
        lines.append(f"spread = {spread}")
        if categories:
            lines += [listed("categories", categories), f"X.update(({scaled}).drop(columns=categories))"]
        else:
            lines.append(f"X = {scaled}")
    weights = {name: data.preparation.weight_of(data.table.by_name[name]) for name in data.features}
    if one_hot := [name for name in categories if len(data.encoding.levels[name].names) > 2]:
        coded = "pd.get_dummies(X[name]) * 0.5**0.5 if name in one_hot else X[name]"
        lines += [listed("one_hot", one_hot), f"parts = [{coded} for name in features]"]
        lines.append(listed("weights", list(weights.values())))
        lines.append("X = pd.concat([part * weight**0.5 for part, weight in zip(parts, weights)], axis=1)")
    else:
        lines += [
            f"X[{literal(name)}] *= np.sqrt({literal(each)})" for name, each in weights.items() if each != 1
        ]
    lines.append("X = X.to_numpy(float)" if one_hot else "X = X.to_numpy()")
    if data.preparation.components:
        lines += [
            "X = X - X.mean(axis=0)",
            f"directions = np.linalg.svd(X, full_matrices=False).Vh[:{len(data.axes)}]",
            "X = X @ (directions.T * np.sign([max(each, key=abs) for each in directions]))",
        ]
    return lines


def _comparisons(data: Dataset) -> list[Condition]:
    """The conditions that compare plain numbers."""
    plain = {each.name for each in data.table.columns if each.texts is None and not each.is_categorical}
    return [each for each in data.preparation.where if each.column in plain and np.isfinite(each.number or 0)]


def _choosing(data: Dataset) -> Iterator[str]:
    comparisons = _comparisons(data)
    others = tuple(each for each in data.preparation.where if each not in comparisons)
    chosen, _ = choose_rows(data.table, replace(data.preparation, where=others))
    if not chosen.all():
        yield listed("left_out", np.flatnonzero(~chosen).tolist())
        yield "table = table.drop(index=left_out)"
    for each in comparisons:
        column, sign = f"table[{literal(each.column)}]", "==" if each.operator == "=" else each.operator
        known = f" & {column}.notna()" if sign == "!=" else ""
        yield f"table = table[({column} {sign} {literal(each.number)}){known}].copy()"


def _filling(data: Dataset) -> Iterator[str]:
    missing, filling = data.preparation.missing, data.encoding.stage(Filling)
    if filling is None:
        yield "table = table.dropna(subset=features)"
    yield "X = table[features].astype(float)"
    if filling is None:
        return
    if codes := {name: float(filling.values[data.encoding.place_of(name)]) for name in data.encoding.levels}:
        yield f"X = X.fillna({literal(codes)})"
    yield f"X = X.fillna({_FILLED[missing]})"


def _transforming(data: Dataset) -> Iterator[str]:
    features, preparation = data.table.having(Role.FEATURE), data.preparation
    for kind, template in _TRANSFORMED.items():
        if names := [column.name for column in features if preparation.transform_of(column) == kind]:
            yield listed("chosen", names)
            yield f"X[chosen] = {template.format(X='X[chosen]')}"
    if preparation.per_row != "none":
        yield listed("amounts", [column.name for column in features if column.measure is Measure.NUMBER])
        yield from ["R = X[amounts]", *_RELATIVE[preparation.per_row], "X[amounts] = R"]
