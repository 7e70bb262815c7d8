"""A preparation in pandas and numpy: from the DataFrame `table` to its rows in use and their `X`."""

from collections.abc import Iterator

import numpy as np

from cluster_gui.core.arrays import Flags, Ints
from cluster_gui.core.errors import UserError
from cluster_gui.core.python_source import listed, literal
from cluster_gui.core.table import Column, Role
from cluster_gui.core.text import tr
from cluster_gui.data import stages
from cluster_gui.data.conditions import OPERATORS, Condition
from cluster_gui.data.dataset import Dataset
from cluster_gui.data.lexicons import encode_classes
from cluster_gui.data.preparation import choose_rows
from cluster_gui.data.sphere import Sphere
from cluster_gui.kernels.distances import EARTH_RADIUS

_SCALED = {
    "zscore": ("part.mean()", "part.std(ddof=0)"),
    "minmax": ("part.min()", "part.max() - part.min()"),
    "robust": (
        "part.median()",
        "(part.quantile(0.75) - part.quantile(0.25)).replace(0, np.nan).fillna(part.std(ddof=0))",
    ),
}
_CENTERED = "part.sub(part.mean(axis=1), axis=0)"
# What each of these stages makes of `part`, the features that it applies to.
_FORMULAS: dict[type[stages.Stage], list[str]] = {
    stages.Roots: ["np.sqrt(part)"],
    stages.Ranks: ["part.rank()"],
    stages.RowShares: ["part.div(part.sum(axis=1), axis=0)"],
    stages.RowScores: [
        "spread = part.std(axis=1, ddof=0).where(part.max(axis=1) > part.min(axis=1), 1)",
        f"{_CENTERED}.div(spread, axis=0)",
    ],
    stages.LogRatios: [
        "least = part[part > 0].min()",
        f"part = np.log(part[part > 0].fillna({stages.ZERO_SHARE} * least.fillna(min(least.min(), 1))))",
        _CENTERED,
    ],
}


def columns_read(data: Dataset) -> list[Column]:
    """The features and the conditions' columns as the script takes them: each all numbers, or all text."""
    if data.is_matrix:
        return _distances(data)
    table = data.table
    wanted = [*data.features, *(table.find(each.column).name for each in data.preparation.where)]
    return [_plain(table.by_name[name], data) for name in dict.fromkeys(wanted)]


def preparation_lines(data: Dataset) -> list[str]:
    """It follows the encoding's stages. A UserError says that one of them cannot be written."""
    if data.is_matrix:
        objects = listed("objects", _objects(data))
        return [
            objects,
            "table = table.dropna(subset=objects)",
            "X = table[objects].to_numpy(float, copy=True)",
        ]
    encoding = data.encoding
    lines = [*_choosing_rows(data), listed("features", list(data.features))]
    if data.preparation.missing == "drop":
        lines.append("table = table.dropna(subset=features)")
    elif data.preparation.missing == "keep":
        lines.append('table = table.dropna(subset=features, how="all")')
    lines.append("X = table[features].copy()")
    if encoding.levels:
        lines += [
            "levels = {",
            *(f"    {literal(name)}: {literal(each.names)}," for name, each in encoding.levels.items()),
            "}",
            "for name, values in levels.items():",
            "    X[name] = X[name].map({value: code for code, value in enumerate(values)})",
        ]
    lines.append("X = X.astype(float)")
    for stage in encoding.stages:
        if not isinstance(stage, stages.Coding | stages.Weighting | stages.Reduction):
            lines += _stage_lines(stage, data)
    return [*lines, *_as_array(data), *_components(encoding.stage(stages.Reduction))]


def _objects(data: Dataset) -> list[str]:
    assert data.own_columns is not None
    return [data.features[column] for column in data.own_columns]


def _distances(data: Dataset) -> list[Column]:
    """The matrix that was clustered, whatever the file held: similarities, say, or one triangle."""
    cells = np.full((len(data), len(data.table)), np.nan)
    cells[:, data.rows] = data.geometry.table()
    return [Column(name, Role.FEATURE, values) for name, values in zip(_objects(data), cells, strict=True)]


def _plain(column: Column, data: Dataset) -> Column:
    name, lexicon = column.name, data.encoding.lexicons.get(column.name)
    if lexicon and name not in data.encoding.levels:  # Dates count in days.
        days = np.full(len(column.values), np.nan)
        days[data.rows] = lexicon.read(column, data.rows)
        return Column(name, Role.FEATURE, days)
    if column.numbers is not None and not column.is_categorical:
        return Column(name, Role.FEATURE, column.numbers)
    codes, cells = encode_classes(column)
    return Column(name, Role.FEATURE, texts=np.array([*cells, None], object)[codes])


def _choosing_rows(data: Dataset) -> Iterator[str]:
    """Conditions stay conditions where pandas can test them. Other rows are chosen by their numbers."""
    table, left = data.table, np.ones(len(data.table), np.bool_)
    for condition in data.preparation.where:
        column = table.find(condition.column)
        meets = condition.holds(column)
        if test := _test(condition, _plain(column, data), meets):
            left &= meets
            yield f"table = table[{test}]"
    chosen, _ = choose_rows(table, data.preparation)
    dropped, kept = np.flatnonzero(left & ~chosen).tolist(), np.flatnonzero(chosen).tolist()
    if len(dropped) > len(kept):
        yield from (listed("chosen", kept), "table = table.loc[chosen]")
    elif dropped:
        yield from (listed("left_out", dropped), "table = table.drop(index=left_out)")


def _test(condition: Condition, column: Column, meets: Flags) -> str | None:
    cells = f"table[{literal(column.name)}]"
    if column.numbers is None:
        return f"{cells}.isin({literal(list(dict.fromkeys(column.values[meets])))})"
    number, sign = condition.number, condition.operator
    if number is None or not np.isfinite(number):
        return None
    if ((OPERATORS[sign](column.numbers, number) & ~column.missing) != meets).any():  # As for a long code.
        return None
    test = f"{cells} {'==' if sign == '=' else sign} {literal(number)}"
    return f"{cells}.notna() & ({test})" if sign == "!=" else test


def _stage_lines(stage: stages.Stage, data: Dataset) -> list[str]:
    encoding = data.encoding

    def applied(features: Ints, formula: list[str]) -> list[str]:
        if not len(features):
            return []
        if len(features) == len(data.features):
            return [line.replace("part", "X") for line in [*formula[:-1], f"X = {formula[-1]}"]]
        names = listed("names", [data.features[feature] for feature in features])
        return [names, "part = X[names]", *formula[:-1], f"X[names] = {formula[-1]}"]

    match stage:
        case stages.Filling():
            codes = {name: float(stage.values[encoding.place_of(name)]) for name in encoding.levels}
            typical = {"zero": "0", "median": "X.median()"}.get(data.preparation.missing, "X.mean()")
            by_code = [f"X = X.fillna({literal(codes)})"] if codes else []
            return [*by_code, f"X = X.fillna({typical})"]
        case stages.Logarithms():
            positive = stage.least > 0
            plain = applied(stage.features[positive], ["np.log(part)"])
            return plain + applied(stage.features[~positive], ["np.log1p(part)"])
        case stages.Transform() | stages.PerRow() if type(stage) in _FORMULAS:
            return applied(stage.features, _FORMULAS[type(stage)])
        case Sphere():
            names = [data.features[stage.latitude], data.features[1 - stage.latitude]]
            return [
                f"north, east = np.radians(X[{literal(names)}].to_numpy()).T",
                "X = np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)",
                listed("frame", stage.frame.tolist()),
                f"X = pd.DataFrame((np.transpose(X) - frame[2]) @ np.transpose(frame) * {EARTH_RADIUS})",
            ]
        case stages.Scaling():
            shift, spread = _SCALED[encoding.scale]
            scaled = np.flatnonzero([name not in _categories(data) for name in data.features])
            division = f"(part - {shift}) / spread.where(part.max() > part.min(), 1)"
            return applied(scaled, [f"spread = {spread}", division])
    raise UserError(
        tr("This preparation cannot be repeated without Cluster Workbench. Export its own script.")
    )


def _categories(data: Dataset) -> dict[str, int]:
    """The number of values of each feature whose values have no order."""
    return {name: len(each.names) for name, each in data.encoding.levels.items() if not each.ordered}


def _as_array(data: Dataset) -> list[str]:
    """A category of more than two values gets an axis for each, so that any two lie 1 apart."""
    several = [name for name, count in _categories(data).items() if count > 2]
    weights = {name: weight for name, weight in data.preparation.weights if name in data.features}
    if not (several or weights):
        return ["X = X.to_numpy()"]
    lines = ["axes = {name: X[[name]].to_numpy() for name in features}"]
    if several:
        lines += [
            f"for name in {literal(several)}:",
            "    axes[name] = (axes[name] == np.arange(len(levels[name]))) * np.sqrt(0.5)",
        ]
    if weights:
        lines += [
            f"for name, weight in {literal(weights)}.items():",
            "    axes[name] = axes[name] * np.sqrt(weight)",
        ]
    return [*lines, "X = np.hstack(list(axes.values()))"]


def _components(reduction: stages.Reduction | None) -> list[str]:
    if reduction is None:
        return []
    return [
        "X = X - X.mean(axis=0)",
        f"directions = np.linalg.svd(X, full_matrices=False)[2][:{len(reduction.components.directions)}]",
        "directions *= np.sign([each[np.abs(each).argmax()] for each in directions])[:, None]",
        "X = X @ directions.T",
    ]
